//! Keeps debug values from showing another register's value after a join.

use mird_analysis::live::Relabel;
use mird_analysis::{LiveInterval, LiveRange, SlotIndex, SlotIndexes};
use mird_isa::{debug_locations_of, set_debug_value_undefined};
use mird_mir::{Function, Inst, VReg};
use rustc_hash::FxHashMap;

use super::plan::{Fate, Value};

/// The debug values that named each register when the pass began, each with the index that follows it.
#[derive(Default)]
pub(super) struct DebugValues(FxHashMap<VReg, Vec<(SlotIndex, Inst)>>);

impl DebugValues {
    pub fn collect(f: &Function, indexes: &SlotIndexes) -> DebugValues {
        let mut values = DebugValues::default();
        for &block in f.blocks() {
            let mut next = indexes.block_end(block);
            for inst in f.bundles(block).rev().map(|inst| f.inst(inst)) {
                next = indexes.get(inst.id).unwrap_or(next);
                if inst.is_debug_value() {
                    for reg in inst.debug_operands().filter_map(|at| inst.reg_at(at)?.virt()) {
                        values.0.entry(reg).or_default().push((next, inst.id));
                    }
                }
            }
        }
        values
    }

    pub fn names(&self, reg: VReg) -> bool {
        self.0.contains_key(&reg)
    }

    pub fn relabel(&mut self, relabel: &Relabel) {
        self.0.values_mut().flatten().for_each(|(index, _)| relabel.apply(index));
    }

    /// Makes undefined the debug values of an interval where the `other` range is live and may prevail.
    pub fn drop_those_misled(&self, f: &mut Function, interval: &LiveInterval, values: &[Value], other: &LiveRange) {
        for &(index, inst) in self.0.get(&interval.reg).into_iter().flatten() {
            let next = interval.segments.get(interval.find(index));
            let prevails =
                next.is_some_and(|segment| matches!(values[segment.value.index()].fate, Fate::Keep | Fate::Erase));
            if !prevails && other.live_at(index) && !debug_locations_of(f.inst(inst), interval.reg.into()).is_empty() {
                set_debug_value_undefined(f, inst);
            }
        }
    }
}
