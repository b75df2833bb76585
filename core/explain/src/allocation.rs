//! The allocation report: each value's places, and the spills by cost.

use std::collections::{BTreeMap, BTreeSet};

use mird_analysis::Analyses;
use mird_analysis::context::observer::{Place, Residence, Stretch};
use mird_mir::{Reg, VReg, print};
use mird_report::{Allocation, Location, RegisterFile, SavedRegister, Spill, SpillAccess, Value};
use mird_target::RegFile;

use crate::Trace;
use crate::positions::Positions;
use crate::source::{definition, source_line};
use crate::spill_code::{SpillCode, saved_register};

impl Trace {
    /// Where each value went, and what the spills cost.
    pub fn allocation(&self) -> Allocation {
        let mut by_value: BTreeMap<VReg, Vec<SpillAccess>> = BTreeMap::new();
        let mut by_register: BTreeMap<Reg, Vec<SpillAccess>> = BTreeMap::new();
        let mut other_accesses = Vec::new();
        for (code, access) in self.accesses() {
            match (code.value, saved_register(&self.after, code)) {
                (Some(value), _) => by_value.entry(value).or_default().push(access),
                (_, Some(reg)) => by_register.entry(reg.into()).or_default().push(access),
                _ => other_accesses.push(access),
            }
        }
        let values = self.values(&by_value);
        let mut spills: Vec<_> = by_value.into_iter().map(|(value, accesses)| self.spill(value, accesses)).collect();
        spills.sort_by(|a, b| b.cost.total_cmp(&a.cost));
        let callee_saves =
            by_register.into_iter().map(|(reg, accesses)| SavedRegister { register: reg.to_string(), accesses });
        Allocation {
            used: crate::usage::highest_registers(&self.after),
            values,
            spills,
            callee_saves: callee_saves.collect(),
            other_accesses,
        }
    }

    /// The registers that all spill code moves, each weighted by how often its block runs. Callee saves are left out.
    pub fn spill_cost(&self) -> f64 {
        self.accesses()
            .filter(|(code, _)| saved_register(&self.after, code).is_none())
            .fold(0.0, |total, (_, access)| total + cost(&access))
    }

    fn accesses(&self) -> impl Iterator<Item = (&SpillCode, SpillAccess)> {
        let f = &self.after;
        let (mut analyses, output) = (Analyses::default(), Positions::of(f));
        self.spill_code.iter().map(move |code| {
            let block = f.block_of(code.inst);
            let access = SpillAccess {
                is_store: code.is_store,
                target: code.home.target(f),
                place: code.home.name(f),
                registers: code.registers,
                output_position: output.inst(code.inst).unwrap_or_default(),
                position: self.positions.inst(code.inst),
                block: f[block].number,
                loop_depth: analyses.loops(f).depth(block),
                frequency: analyses.frequencies(f).relative(block),
                source: source_line(f, code.inst),
            };
            (code, access)
        })
    }

    fn spill(&self, value: VReg, accesses: Vec<SpillAccess>) -> Spill {
        let def = self.is_early(value).then(|| definition(&self.before, value)).flatten();
        let targets: BTreeSet<_> = accesses.iter().map(|access| access.target).collect();
        let cost = accesses.iter().map(cost).sum();
        let (stores, reloads) = accesses.into_iter().partition(|access| access.is_store);
        Spill {
            info: self.info(value),
            definition: def.map(|inst| print::inst(&self.before, inst)).unwrap_or_default(),
            position: def.and_then(|inst| self.positions.inst(inst)).unwrap_or_default(),
            targets: targets.into_iter().collect(),
            cost,
            stores,
            reloads,
        }
    }

    fn values(&self, accesses: &BTreeMap<VReg, Vec<SpillAccess>>) -> Vec<Value> {
        let mut residences: Vec<_> = self.observer.residences.iter().collect();
        residences.sort_by_key(|residence| residence.origin);
        let value = |pieces: &[&Residence]| {
            let value = pieces[0].origin;
            // Slots are renumbered and replaced after allocation, so the spill code says where the value really is.
            let spilled_to = accesses.get(&value).and_then(|accesses| accesses.first()).map(|access| &access.place);
            let mut locations: Vec<Location> = Vec::new();
            for location in pieces.iter().filter_map(|piece| self.location(piece, spilled_to)) {
                match locations.iter_mut().find(|known| known.place == location.place) {
                    Some(known) => known.ranges.extend(location.ranges),
                    None => locations.push(location),
                }
            }
            locations.iter_mut().for_each(|location| merge(&mut location.ranges));
            locations.sort_by_key(|location| location.ranges.first().copied());
            Value { info: self.info(value), locations }
        };
        residences.chunk_by(|a, b| a.origin == b.origin).map(value).collect()
    }

    fn location(&self, piece: &Residence, spilled_to: Option<&String>) -> Option<Location> {
        let ranges = piece.stretches.iter().filter_map(|stretch| self.range(stretch)).collect();
        Some(match piece.place {
            Place::Slot(_) => Location { place: spilled_to?.clone(), index: None, file: None, ranges },
            Place::Reg(reg) => {
                let file = match reg.file() {
                    RegFile::Sgpr => Some(RegisterFile::Sgpr),
                    RegFile::Vgpr => Some(RegisterFile::Vgpr),
                    RegFile::Agpr => Some(RegisterFile::Agpr),
                    _ => None,
                };
                Location { place: Reg::from(reg).to_string(), index: file.map(|_| reg.index()), file, ranges }
            }
        })
    }

    fn range(&self, stretch: &Stretch) -> Option<(u32, u32)> {
        let (start, end) = self.positions.block(stretch.block)?;
        let position = |inst: Option<_>| self.positions.inst(inst?);
        let first = position(stretch.from).unwrap_or(start);
        Some((first, position(stretch.to).unwrap_or(end).max(first)))
    }
}

fn cost(access: &SpillAccess) -> f64 {
    f64::from(access.registers) * access.frequency
}

/// Sorts ranges and joins those that touch.
fn merge(ranges: &mut Vec<(u32, u32)>) {
    ranges.sort_unstable();
    ranges.dedup_by(|next, kept| {
        let touches = next.0 <= kept.1 + 1;
        if touches {
            kept.1 = kept.1.max(next.1);
        }
        touches
    });
}
