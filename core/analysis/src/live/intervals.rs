//! The liveness of all registers of a function.

use std::ops::{Index, IndexMut};

use mird_mir::{Block, Function, Inst, RegMask, VReg};
use mird_target::PhysReg;

use super::{LiveInterval, LiveRange, RangeCalculator, RangeOwners, Relabel, SlotIndex, SlotIndexes, UnitRanges};
use crate::{Analyses, Context, PassResult};

/// The intervals of virtual registers. Indexing by one that has none reads as empty, or gives it an empty one.
#[derive(Clone)]
pub struct VirtualIntervals {
    intervals: Vec<Option<LiveInterval>>,
    blank: LiveInterval,
}

impl VirtualIntervals {
    /// The interval of a register, if it has one.
    #[inline]
    pub fn get(&self, reg: VReg) -> Option<&LiveInterval> {
        self.intervals.get(reg.0 as usize)?.as_ref()
    }

    #[inline]
    fn entry(&mut self, reg: VReg) -> &mut Option<LiveInterval> {
        if self.intervals.len() <= reg.0 as usize {
            self.intervals.resize(reg.0 as usize + 1, None);
        }
        &mut self.intervals[reg.0 as usize]
    }

    /// Removes the interval of a register and returns it, or an empty one.
    #[inline]
    pub fn take(&mut self, reg: VReg) -> LiveInterval {
        self.entry(reg).take().unwrap_or_else(|| LiveInterval::new(reg))
    }

    /// Makes an interval that of its register.
    #[inline]
    pub fn put(&mut self, interval: LiveInterval) -> &mut LiveInterval {
        self.entry(interval.reg).insert(interval)
    }

    /// Every interval, by register number.
    pub fn iter(&self) -> impl Iterator<Item = &LiveInterval> {
        self.intervals.iter().flatten()
    }
}

impl Index<VReg> for VirtualIntervals {
    type Output = LiveInterval;

    #[inline]
    fn index(&self, reg: VReg) -> &LiveInterval {
        self.get(reg).unwrap_or(&self.blank)
    }
}

impl IndexMut<VReg> for VirtualIntervals {
    #[inline]
    fn index_mut(&mut self, reg: VReg) -> &mut LiveInterval {
        self.entry(reg).get_or_insert_with(|| LiveInterval::new(reg))
    }
}

/// Owners are register numbers, and stand for main ranges.
impl RangeOwners for VirtualIntervals {
    fn range_mut(&mut self, owner: usize) -> &mut LiveRange {
        &mut self[VReg(owner as u32)]
    }
}

/// Live intervals with the indexes that they rest on. Fields are public so that several can be borrowed
/// at once, and indexing by a virtual register is short for indexing `virt`.
#[derive(Clone)]
pub struct LiveIntervals {
    /// The order of instructions.
    pub indexes: SlotIndexes,
    /// The liveness of virtual registers.
    pub virt: VirtualIntervals,
    /// The liveness of those register units that were asked about.
    pub units: UnitRanges,
    /// Where calls clobber registers, in order.
    pub masks: Vec<(SlotIndex, RegMask)>,
    /// Scratch space. Reset it before use.
    pub calculator: RangeCalculator,
}

impl Index<VReg> for LiveIntervals {
    type Output = LiveInterval;

    #[inline]
    fn index(&self, reg: VReg) -> &LiveInterval {
        &self.virt[reg]
    }
}

impl IndexMut<VReg> for LiveIntervals {
    #[inline]
    fn index_mut(&mut self, reg: VReg) -> &mut LiveInterval {
        &mut self.virt[reg]
    }
}

impl LiveIntervals {
    /// Computes every virtual register's interval. One with a dead def is split into its connected parts.
    pub fn compute(f: &mut Function, indexes: SlotIndexes) -> LiveIntervals {
        let mut intervals = Vec::with_capacity(f.num_vregs() + f.num_vregs() / 2);
        intervals.resize_with(f.num_vregs(), || None);
        let virt = VirtualIntervals { intervals, blank: LiveInterval::new(VReg(0)) };
        let mut live = LiveIntervals {
            indexes,
            virt,
            units: Default::default(),
            masks: Vec::new(),
            calculator: Default::default(),
        };
        for reg in f.vregs() {
            if f.is_referenced(reg) && live.compute_interval(f, reg) {
                live.split_components(f, reg);
            }
        }
        for inst in f.blocks().iter().flat_map(|block| f.bundles(*block)) {
            live.masks.extend(f.inst(inst).masks().map(|mask| (live.indexes.of(f, inst).reg(), mask)));
        }
        live.compute_live_in_units(f);
        live
    }

    fn compute_interval(&mut self, f: &mut Function, reg: VReg) -> bool {
        let interval = self.virt.put(LiveInterval::new(reg));
        self.calculator.build_interval(f, &self.indexes, interval) && interval.mark_dead_values(f, &self.indexes, None)
    }

    /// Whether a register has an interval.
    #[inline]
    pub fn has(&self, reg: VReg) -> bool {
        self.virt.get(reg).is_some()
    }

    /// The interval of a register, computed if it has none.
    #[inline]
    pub fn ensure(&mut self, f: &mut Function, reg: VReg) -> &mut LiveInterval {
        if self.has(reg) { &mut self.virt[reg] } else { self.recompute(f, reg) }
    }

    /// Computes the interval of a register afresh.
    pub fn recompute(&mut self, f: &mut Function, reg: VReg) -> &mut LiveInterval {
        self.compute_interval(f, reg);
        &mut self.virt[reg]
    }

    /// Gives a register an empty interval.
    pub fn create_empty(&mut self, reg: VReg) -> &mut LiveInterval {
        self.virt.put(LiveInterval::new(reg))
    }

    /// Drops the interval of a register.
    pub fn remove(&mut self, reg: VReg) {
        *self.virt.entry(reg) = None;
    }

    /// Computes the main range of a register afresh from its sub-ranges.
    pub fn rebuild_main_range(&mut self, f: &mut Function, reg: VReg) {
        self.calculator.build_main_range(f, &self.indexes, &mut self.virt[reg]);
    }

    /// The first moment of an instruction, as [`SlotIndexes::of`] gives it.
    #[inline]
    pub fn index(&self, f: &Function, inst: Inst) -> SlotIndex {
        self.indexes.of(f, inst)
    }

    /// Takes the index from an instruction and erases it. No range changes.
    pub fn erase_inst(&mut self, f: &mut Function, inst: Inst) {
        self.indexes.remove(inst);
        if f.inst(inst).is_inside_bundle() { f.erase(inst) } else { f.erase_bundle(inst) }
    }

    /// Whether a range is live at the start of a block.
    #[inline]
    pub fn is_live_in(&self, range: &LiveRange, block: Block) -> bool {
        range.live_at(self.indexes.block_start(block))
    }

    /// Whether a range is live at the end of a block.
    #[inline]
    pub fn is_live_out(&self, range: &LiveRange, block: Block) -> bool {
        range.value_before(self.indexes.block_end(block)).is_some()
    }

    /// The one block that a range lies in, if it is neither live into it nor out of it.
    pub fn only_block(&self, range: &LiveRange) -> Option<Block> {
        let (start, end) = (range.start(), range.end());
        let block = (!start.is_block() && !end.is_block()).then(|| self.indexes.block_at(start))?;
        (end < self.indexes.block_end(block)).then_some(block)
    }

    /// The register masks from `start` up to `end`.
    pub fn masks_between(&self, start: SlotIndex, end: SlotIndex) -> &[(SlotIndex, RegMask)] {
        let later = &self.masks[self.masks.partition_point(|(index, _)| *index < start)..];
        &later[..later.partition_point(|(index, _)| *index < end)]
    }

    /// The register masks that a range is live across.
    pub fn masks_across<'a>(&'a self, range: &'a LiveRange) -> impl Iterator<Item = RegMask> + 'a {
        let segments = if self.masks.is_empty() { &[] } else { &range.segments[..] };
        segments.iter().flat_map(|segment| self.masks_between(segment.start, segment.end)).map(|(_, mask)| *mask)
    }

    /// Removes the value that is defined at `def` from the known ranges of a physical register.
    pub fn remove_physical_def_at(&mut self, reg: PhysReg, def: SlotIndex) {
        for unit in reg.units() {
            if let Some(range) = self.units.get_mut(unit) {
                range.remove_value_at(def);
            }
        }
    }

    /// Spreads the indexes out again. Any index that is held elsewhere must be put through the result.
    pub fn spread(&mut self) -> Relabel {
        let relabel = self.indexes.spread();
        let ranges = self.virt.intervals.iter_mut().flatten().flat_map(LiveInterval::ranges_mut);
        ranges.chain(self.units.ranges_mut()).for_each(|range| range.relabel(&relabel));
        self.masks.iter_mut().for_each(|(index, _)| relabel.apply(index));
        relabel
    }

    /// Calls [`LiveIntervals::spread`] if room is running out. Long passes do this between their steps.
    #[inline]
    pub fn spread_if_crowded(&mut self) -> Option<Relabel> {
        self.indexes.is_crowded().then(|| self.spread())
    }
}

impl Analyses {
    /// The live intervals, computed if they are absent.
    pub fn intervals(&mut self, f: &mut Function) -> &mut LiveIntervals {
        self.intervals.get_or_insert_with(|| {
            let indexes = self.bare_indexes.take().unwrap_or_else(|| SlotIndexes::compute(f));
            LiveIntervals::compute(f, indexes)
        })
    }

    /// The slot indexes, if they exist: those of the intervals, or those that outlived them.
    pub fn existing_indexes(&mut self) -> Option<&mut SlotIndexes> {
        self.intervals.as_mut().map(|live| &mut live.indexes).or(self.bare_indexes.as_mut())
    }

    /// The slot indexes, computed if they are absent.
    pub fn indexes(&mut self, f: &Function) -> &mut SlotIndexes {
        match &mut self.intervals {
            Some(live) => &mut live.indexes,
            None => self.bare_indexes.get_or_insert_with(|| SlotIndexes::compute(f)),
        }
    }

    /// Before a pass that works with the indexes: spreads them if many were inserted, unless another analysis
    /// holds some.
    pub fn settle_indexes(&mut self) {
        let are_held = self.matrix.is_some() || self.slot_ranges.is_some() || self.debug_variables.is_some();
        let is_due = |indexes: &mut SlotIndexes| indexes.is_crowded() || indexes.is_mostly_inserted();
        if !are_held && self.existing_indexes().is_some_and(is_due) {
            match &mut self.intervals {
                Some(live) => drop(live.spread()),
                None => drop(self.bare_indexes.as_mut().map(SlotIndexes::spread)),
            }
        }
    }

    /// Fails if a pass ran out of room for indexes.
    pub fn check_indexes(&mut self) -> PassResult {
        self.existing_indexes().map_or(Ok(()), |indexes| indexes.check_room())
    }
}

/// The pass `slotindexes`, which only computes them.
pub fn compute_indexes(f: &mut Function, cx: &mut Context) -> PassResult {
    cx.analyses.indexes(f);
    Ok(())
}

/// The pass `liveintervals`, which only computes them.
pub fn compute_intervals(f: &mut Function, cx: &mut Context) -> PassResult {
    cx.analyses.intervals(f);
    Ok(())
}
