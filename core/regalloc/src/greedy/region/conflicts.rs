//! Where, in each of some blocks, a physical register is first and last needed by others.

use mird_analysis::allocation::{Matrix, gallop};
use mird_analysis::{LiveIntervals, SlotIndex};
use mird_mir::{Function, RegMask};
use mird_target::PhysReg;
use rustc_hash::FxHashMap;

use crate::greedy::split::Bounds;

/// The start of the first claim on a register that touches a block, and the end of the last.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Conflict {
    pub first: SlotIndex,
    pub last: SlotIndex,
}

impl Conflict {
    pub const NONE: Conflict = Conflict { first: SlotIndex::MAX, last: SlotIndex::ZERO };

    #[inline]
    pub fn is_none(self) -> bool {
        self.first == SlotIndex::MAX
    }

    #[inline]
    fn add(&mut self, other: Conflict) {
        *self = Conflict { first: self.first.min(other.first), last: self.last.max(other.last) };
    }
}

/// Whose claims a row of the table has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Claimant {
    Column(usize),
    Unit(usize),
}

/// The conflicts in a list of blocks. Each column's are worked out once, however many tuples share it.
pub struct Conflicts {
    /// In order.
    blocks: Vec<(SlotIndex, SlotIndex)>,
    /// For each distinct mask, the conflicts that the calls with it cause.
    calls: Vec<(RegMask, Vec<Conflict>)>,
    starts: FxHashMap<Claimant, usize>,
    table: Vec<Conflict>,
    combined: Vec<Conflict>,
}

impl Conflicts {
    pub fn new(live: &LiveIntervals, blocks: impl Iterator<Item = Bounds>) -> Conflicts {
        let blocks: Vec<_> = blocks.map(|bounds| (bounds.start, bounds.end)).collect();
        let mut calls: Vec<(RegMask, Vec<Conflict>)> = Vec::new();
        for (position, &(start, end)) in blocks.iter().enumerate() {
            for &(index, mask) in live.masks_between(start, end) {
                let row = calls.iter().position(|(known, _)| *known == mask).unwrap_or_else(|| {
                    calls.push((mask, vec![Conflict::NONE; blocks.len()]));
                    calls.len() - 1
                });
                calls[row].1[position].add(Conflict { first: index, last: index.dead() });
            }
        }
        Conflicts { blocks, calls, starts: FxHashMap::default(), table: Vec::new(), combined: Vec::new() }
    }

    /// The conflict in each block.
    pub fn of(&mut self, f: &mut Function, live: &mut LiveIntervals, matrix: &Matrix, phys: PhysReg) -> &[Conflict] {
        self.combined.clear();
        self.combined.resize(self.blocks.len(), Conflict::NONE);
        for number in matrix.columns_of(phys) {
            let tenancies = matrix.column(number).after(SlotIndex::ZERO);
            self.include(Claimant::Column(number), tenancies, |tenancy| (tenancy.start, tenancy.end));
        }
        if matrix.named_units().overlaps(phys) {
            for unit in phys.units().filter(|unit| matrix.named_units().contains_unit(*unit)) {
                self.include(Claimant::Unit(unit), &live.unit(f, unit).segments, |segment| {
                    (segment.start, segment.end)
                });
            }
        }
        for (_, row) in self.calls.iter().filter(|(mask, _)| f.pools.clobbers(*mask, phys)) {
            self.combined.iter_mut().zip(row).for_each(|(all, conflict)| all.add(*conflict));
        }
        &self.combined
    }

    #[inline]
    fn include<T>(&mut self, claimant: Claimant, mut claims: &[T], span: impl Fn(&T) -> (SlotIndex, SlotIndex)) {
        if claims.is_empty() {
            return;
        }
        let row = *self.starts.entry(claimant).or_insert_with(|| {
            self.table.extend(self.blocks.iter().map(|&(start, end)| {
                claims = &claims[gallop(claims, |claim| span(claim).1 <= start)..];
                match &claims[..gallop(claims, |claim| span(claim).0 < end)] {
                    [] => Conflict::NONE,
                    within => Conflict { first: span(&within[0]).0, last: span(&within[within.len() - 1]).1 },
                }
            }));
            self.table.len() - self.blocks.len()
        });
        self.combined.iter_mut().zip(&self.table[row..]).for_each(|(all, conflict)| all.add(*conflict));
    }
}
