//! Sets of live virtual registers.

use mird_mir::{Function, VReg};
use mird_target::LaneMask;

use super::Pressure;
use crate::live::{LiveIntervals, LiveRange, SlotIndex};

/// Virtual registers, each with its live lanes.
pub type LiveLanes = Vec<(VReg, LaneMask)>;

/// The registers that are live at an index, by number.
pub fn live_at(f: &Function, live: &LiveIntervals, index: SlotIndex) -> LiveLanes {
    live_at_each(f, live, &[index]).pop().unwrap_or_default()
}

/// [`live_at`] for each of some indexes, which are in order, in one sweep over the intervals.
pub fn live_at_each(f: &Function, live: &LiveIntervals, sorted: &[SlotIndex]) -> Vec<LiveLanes> {
    let mut sets = vec![LiveLanes::new(); sorted.len()];
    let mut add = |reg: VReg, lanes: LaneMask, range: &LiveRange| {
        for segment in &range.segments {
            let first = sorted.partition_point(|index| *index < segment.start);
            let covered = sorted[first..].iter().take_while(|index| **index < segment.end).count();
            for set in &mut sets[first..first + covered] {
                match set.last_mut() {
                    Some((last, known)) if *last == reg => *known |= lanes,
                    _ => set.push((reg, lanes)),
                }
            }
        }
    };
    for interval in f.vregs().filter_map(|reg| live.virt.get(reg)) {
        if interval.has_subranges() {
            interval.subranges.iter().for_each(|part| add(interval.reg, part.lanes, &part.range));
        } else {
            add(interval.reg, f.lanes(interval.reg), &interval.main);
        }
    }
    sets
}

/// A changing set of live registers, with the pressure that it makes.
#[derive(Clone, Debug, Default)]
pub struct LiveSet {
    entries: LiveLanes,
    /// For each register, where its entry is if it has one.
    positions: Vec<u32>,
    pressure: Pressure,
}

impl LiveSet {
    /// Replaces the contents.
    pub fn reset(&mut self, f: &Function, live: &[(VReg, LaneMask)]) {
        self.entries.clear();
        self.positions.resize(f.num_vregs(), 0);
        self.pressure = Pressure::default();
        live.iter().for_each(|(reg, lanes)| self.set(f, *reg, *lanes));
    }

    #[inline]
    fn position(&self, reg: VReg) -> Option<usize> {
        let position = *self.positions.get(reg.0 as usize)? as usize;
        self.entries.get(position).is_some_and(|entry| entry.0 == reg).then_some(position)
    }

    /// The live lanes of a register.
    #[inline]
    pub fn lanes(&self, reg: VReg) -> LaneMask {
        self.position(reg).map_or(LaneMask::NONE, |position| self.entries[position].1)
    }

    /// Makes exactly `lanes` of a register live.
    pub fn set(&mut self, f: &Function, reg: VReg, lanes: LaneMask) {
        let old = match self.position(reg) {
            Some(position) if lanes.any() => std::mem::replace(&mut self.entries[position].1, lanes),
            Some(position) => {
                self.positions[self.entries[self.entries.len() - 1].0.0 as usize] = position as u32;
                self.entries.swap_remove(position).1
            }
            None if lanes.any() => {
                self.positions[reg.0 as usize] = self.entries.len() as u32;
                self.entries.push((reg, lanes));
                LaneMask::NONE
            }
            None => return,
        };
        if let Some(class) = f.try_class(reg) {
            self.pressure.change(class, old, lanes);
        }
    }

    /// The live registers, in no particular order.
    pub fn entries(&self) -> &[(VReg, LaneMask)] {
        &self.entries
    }

    /// The pressure that they make.
    #[inline]
    pub fn pressure(&self) -> Pressure {
        self.pressure
    }
}
