//! Takes the debug instructions out of a function.

use mird_isa::DebugValueLayout;
use mird_mir::{DebugLoc, Function, Inst, Operand};
use mird_target::op;
use rustc_hash::{FxHashMap, FxHashSet};

use super::scopes::{Scopes, inlined_at};
use super::track::{Location, Track, Value};
use super::{DebugVariables, Parked, Variable};
use crate::{LiveIntervals, SlotIndex};

/// What tells one variable from another: its name, its fragment and where it was inlined.
type Identity = (Operand, Option<(u64, u64)>, DebugLoc);

impl DebugVariables {
    /// In a function without debug information, debug instructions are dropped.
    pub(super) fn take(f: &mut Function, live: &LiveIntervals) -> DebugVariables {
        let mut taken = DebugVariables::default();
        let is_described = f.module.global(f.global).attachment("dbg").is_some();
        let (mut known, mut labels) = (FxHashMap::default(), FxHashSet::default());
        let debug = f.blocks().iter().flat_map(|block| f.bundles(*block)).filter(|inst| f.inst(*inst).is_debug());
        for inst in debug.collect::<Vec<_>>() {
            let (view, block) = (f.inst(inst), f.block_of(inst));
            let index = live.indexes.before(f, inst);
            let index = if live.indexes.inst_at(index).is_some() { index.reg() } else { index };
            let parked = Parked { inst, block, index };
            match (view.opcode(), view.operands()) {
                _ if !is_described => {}
                (op::DBG_VALUE | op::DBG_PHI | op::DBG_INSTR_REF, _)
                    if f.has(mird_mir::Properties::DEBUG_INSTR_REF) =>
                {
                    taken.references.push(parked);
                }
                (op::DBG_LABEL, &[label]) => {
                    taken
                        .labels
                        .extend(labels.insert((label, inlined_at(f, view.location()), index)).then_some(parked));
                }
                (op::DBG_VALUE | op::DBG_VALUE_LIST, _) => {
                    if taken.record(f, live, &mut known, inst, index).is_none() {
                        continue;
                    }
                }
                _ => continue,
            }
            f.detach(inst);
        }
        taken.complete(f, live);
        taken
    }

    /// Starts a value at `index`, in place of any other that starts there.
    fn record(
        &mut self,
        f: &mut Function,
        live: &LiveIntervals,
        known: &mut FxHashMap<Identity, usize>,
        inst: Inst,
        index: SlotIndex,
    ) -> Option<()> {
        let view = f.inst(inst);
        let layout = DebugValueLayout::of(view)?;
        let (name, &Operand::Expression(expression)) = (*f.operand(layout.variable), f.operand(layout.expression))
        else {
            return None;
        };
        let identity = (name, f.pools.expression(expression).fragment(), inlined_at(f, view.location()));
        let number = *known.entry(identity).or_insert(self.variables.len());
        if number == self.variables.len() {
            let (position, origin) = (view.location(), view.origin());
            self.variables.push(Variable { name, position, track: Track::default(), trimmed: Vec::new(), origin });
        }
        let locations = view.operands()[view.debug_operands()].iter().map(Location::of).collect();
        let is_indirect = layout.indirection.is_some_and(|at| f.operand(at).is_imm());
        let mut value = Value { locations, expression, is_indirect, is_list: layout.indirection.is_none() };
        let holds_value =
            |reg| live.virt.get(reg).is_some_and(|interval| interval.query(index).value_out_or_dead.is_some());
        let is_valid = value.locations.iter().filter_map(|location| location.virt()).all(holds_value);
        value.is_indirect &= is_valid;
        let value = value.map(&mut f.pools, |location| if is_valid { location } else { Location::Unknown });
        let track = &mut self.variables[number].track;
        track.spans.pop_if(|last| last.start == index);
        track.insert(index, live.indexes.next_slot(index), value);
        Some(())
    }

    /// Works out how far each value reaches.
    fn complete(&mut self, f: &mut Function, live: &LiveIntervals) {
        let mut scopes = None;
        for number in 0..self.variables.len() {
            let variable = &mut self.variables[number];
            variable.track.extend_all(f, live);
            // Without this, splits of heavily inlined code would give many debug values outside their scopes.
            if inlined_at(f, variable.position) != DebugLoc::None {
                let ranges = scopes.get_or_insert_with(|| Scopes::of(f, &live.indexes)).ranges(f, variable.position);
                variable.trimmed = variable.track.trim_to(ranges);
            }
            let spans = variable.track.spans.iter();
            let holders: Vec<_> = spans.flat_map(|span| &span.value.locations).filter_map(|it| it.virt()).collect();
            holders.into_iter().for_each(|reg| self.note_holder(reg, number));
        }
    }
}
