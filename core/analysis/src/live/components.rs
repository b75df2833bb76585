//! Finds the parts of a live range that no value flows between, and gives each its own register.

use mird_mir::{Function, VReg};
use smallvec::SmallVec;

use super::{LiveInterval, LiveIntervals, LiveRange, Segment, SlotIndexes, ValueId};

/// Disjoint sets of small numbers.
#[derive(Clone, Default)]
pub struct Partition {
    /// For each number, a lower one of its set, or itself if it is the lowest.
    lower: SmallVec<[u32; 8]>,
}

impl Partition {
    /// The numbers below `len`, each alone.
    pub fn new(len: usize) -> Partition {
        Partition { lower: (0..len as u32).collect() }
    }

    fn lowest(&mut self, mut member: usize) -> usize {
        while self.lower[member] as usize != member {
            self.lower[member] = self.lower[self.lower[member] as usize];
            member = self.lower[member] as usize;
        }
        member
    }

    /// Unites the sets of two numbers.
    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.lowest(a), self.lowest(b));
        self.lower[a.max(b)] = a.min(b) as u32;
    }

    /// Numbers the sets in the order of their lowest members.
    pub fn finish(self) -> Components {
        let (mut of, mut count) = (self.lower, 0);
        for member in 0..of.len() {
            let lower = of[member] as usize;
            of[member] = if lower == member { count } else { of[lower] };
            count += u32::from(lower == member);
        }
        Components { of, count: count as usize }
    }
}

/// The component, numbered from 0, that each value belongs to.
#[derive(Clone)]
pub struct Components {
    of: SmallVec<[u32; 8]>,
    /// How many there are.
    pub count: usize,
}

impl Components {
    /// The component of the value, or other member, with this number.
    #[inline]
    pub fn of(&self, member: usize) -> usize {
        self.of[member] as usize
    }
}

impl LiveRange {
    /// Groups the values: a PHI value goes with its sources, and any other with the value that it overwrites.
    pub fn components(&self, f: &Function, indexes: &SlotIndexes) -> Components {
        let mut sets = Partition::new(self.num_values());
        for (value, def) in self.values() {
            let mut join = |end| self.value_before(end).map(|source| sets.join(value.index(), source.index()));
            if def.is_block() {
                for source in f[indexes.block_at(def)].predecessors() {
                    join(indexes.block_end(*source));
                }
            } else {
                join(def);
            }
        }
        let last_used = self.values().next_back().map_or(0, |(value, _)| value.index());
        self.value_ids().filter(|value| self.is_unused(*value)).for_each(|value| sets.join(value.index(), last_used));
        sets.finish()
    }

    /// Keeps the values of component 0, and returns those of the other `count - 1`, in their order.
    pub fn distribute(&mut self, count: usize, component: impl Fn(ValueId) -> usize) -> Vec<LiveRange> {
        let mut parts = vec![LiveRange::default(); count];
        let renamed: SmallVec<[ValueId; 8]> =
            self.value_ids().map(|value| parts[component(value)].new_value(self.def(value))).collect();
        for segment in &self.segments {
            parts[component(segment.value)]
                .segments
                .push(Segment { value: renamed[segment.value.index()], ..*segment });
        }
        *self = parts.remove(0);
        parts
    }
}

impl LiveInterval {
    fn rename_operands(&self, f: &mut Function, indexes: &SlotIndexes, reg_of: impl Fn(ValueId) -> VReg) {
        f.for_each_ref(self.reg, |f, at, operand| {
            let value = if f.inst(at.inst).is_debug() {
                self.query(indexes.before(f, at.inst)).value_out()
            } else {
                let query = self.query(indexes.of(f, at.inst));
                if operand.reads() { query.value_in } else { query.value_defined() }
            };
            if let Some(value) = value {
                f.set_reg(at, reg_of(value));
            }
        });
    }
}

impl LiveIntervals {
    /// Moves each component of a register but the first to a new register. Returns those.
    pub fn split_components(&mut self, f: &mut Function, reg: VReg) -> Vec<VReg> {
        if self[reg].num_values() <= 1 {
            return Vec::new();
        }
        let components = self[reg].components(f, &self.indexes);
        let regs: Vec<VReg> = (1..components.count).map(|_| f.clone_vreg(reg)).collect();
        if regs.is_empty() {
            return regs;
        }
        let component = |value: ValueId| components.of(value.index());
        let mut interval = self.virt.take(reg);
        interval.rename_operands(f, &self.indexes, |value| component(value).checked_sub(1).map_or(reg, |n| regs[n]));
        for sub in &mut interval.subranges {
            let owners: SmallVec<[usize; 8]> =
                sub.value_ids().map(|value| interval.main.value_at(sub.def(value)).map_or(0, component)).collect();
            let parts = sub.distribute(components.count, |value| owners[value.index()]);
            for (part, reg) in parts.into_iter().zip(&regs).filter(|(part, _)| part.num_values() > 0) {
                self.virt[*reg].add_subrange(sub.lanes, part);
            }
        }
        interval.remove_empty_subranges();
        for (part, reg) in interval.distribute(components.count, component).into_iter().zip(&regs) {
            self.virt[*reg].main = part;
        }
        self.virt.put(interval);
        regs
    }
}
