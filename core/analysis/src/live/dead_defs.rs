//! Erases instructions whose results nothing reads, and whatever that leaves dead in turn.

use indexmap::IndexSet;
use mird_isa::{as_any_copy, is_rematerializable, is_safe_to_move};
use mird_mir::{Function, Inst, OperandRef, RegOperand, VReg};
use mird_target::op;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{LiveInterval, LiveIntervals, LiveRange, SlotIndex};

/// What a pass wants to know, or has to say, while dead defs are erased.
#[allow(unused_variables)]
pub trait EditHooks {
    /// An instruction is about to be erased.
    fn will_erase(&mut self, f: &Function, inst: Inst) {}

    /// The interval of a register is about to lose segments.
    fn will_shrink(&mut self, f: &Function, live: &LiveIntervals, reg: VReg) {}

    /// Nothing names a register any more. Returns whether its interval may be dropped.
    fn may_drop_interval(&mut self, f: &Function, live: &mut LiveIntervals, reg: VReg) -> bool {
        true
    }

    /// A part of `old` that is no longer connected to the rest has become `new`.
    fn did_split_off(&mut self, f: &Function, live: &LiveIntervals, new: VReg, old: VReg) {}

    /// The register that `reg` was first split from, or itself, in a pass that wants dead defs of such
    /// registers kept so that their other parts can still be recomputed from them. Otherwise `None`.
    fn remat_original(&self, reg: VReg) -> Option<VReg> {
        None
    }

    /// Such a dead def of `old` was kept, and now writes `new`. The pass erases it when it is done.
    fn did_keep_for_remat(&mut self, live: &mut LiveIntervals, inst: Inst, new: VReg, old: VReg) {}
}

impl EditHooks for () {}

struct Sweep<'a> {
    f: &'a mut Function,
    live: &'a mut LiveIntervals,
    hooks: &'a mut dyn EditHooks,
    to_shrink: IndexSet<VReg, FxBuildHasher>,
}

/// What the inputs of a dead instruction say about erasing it.
#[derive(Default)]
struct Inputs {
    /// It reads a register that is not reserved, whose liveness cannot be shrunk.
    any_physical: bool,
    /// It reads a virtual register that will not be shrunk.
    any_unshrunk: bool,
}

impl LiveIntervals {
    /// Erases the `dead` instructions, last first, and shrinks the intervals that they read, until nothing
    /// more dies. An interval that falls apart is split, unless it is one of those `being_spilled`.
    pub fn eliminate_dead_defs(
        &mut self,
        f: &mut Function,
        dead: &mut Vec<Inst>,
        being_spilled: &[VReg],
        hooks: &mut dyn EditHooks,
    ) {
        let mut sweep = Sweep { f, live: self, hooks, to_shrink: IndexSet::default() };
        loop {
            while let Some(inst) = dead.pop() {
                sweep.eliminate(inst);
            }
            let Some(reg) = sweep.to_shrink.pop() else { return };
            sweep.hooks.will_shrink(sweep.f, sweep.live, reg);
            if sweep.live.shrink_to_uses(sweep.f, reg, Some(dead)) && !being_spilled.contains(&reg) {
                sweep.live[reg].renumber_values();
                for new in sweep.live.split_components(sweep.f, reg) {
                    sweep.hooks.did_split_off(sweep.f, sweep.live, new, reg);
                }
            }
        }
    }
}

fn is_last_read(interval: &LiveInterval, input: RegOperand, index: SlotIndex) -> bool {
    interval.query(index).is_kill
        || interval.subranges.iter().any(|sub| sub.lanes.overlaps(input.sub.lanes()) && sub.query(index).is_kill)
}

impl Sweep<'_> {
    fn eliminate(&mut self, inst: Inst) {
        let view = self.f.inst(inst);
        if self.f.try_block_of(inst).is_none()
            || view.is_bundled()
            || view.is_inline_asm()
            || !is_safe_to_move(view, false)
        {
            return;
        }
        let index = self.live.index(self.f, inst).reg();
        let original_result = self.original_result(inst, index);
        let mut emptied = SmallVec::new();
        let inputs = self.remove_liveness(inst, index, &mut emptied);
        match original_result {
            Some(result) if !inputs.any_unshrunk && is_rematerializable(self.f.inst(inst)) => {
                self.keep_for_remat(inst, index, result);
            }
            _ if inputs.any_physical => reduce_to_kill(self.f, inst),
            _ => {
                self.hooks.will_erase(self.f, inst);
                self.live.erase_inst(self.f, inst);
            }
        }
        for reg in emptied {
            if self.live.has(reg) && !self.f.is_referenced(reg) {
                self.to_shrink.shift_remove(&reg);
                if self.hooks.may_drop_interval(self.f, self.live, reg) {
                    self.live.remove(reg);
                }
            }
        }
    }

    /// The one output of an instruction, if it defined a value of the register before any splitting.
    fn original_result(&mut self, inst: Inst, index: SlotIndex) -> Option<RegOperand> {
        let result = self.f.inst(inst).result().filter(|_| self.f.inst(inst).desc().num_defs() == 1)?;
        let original = self.live.ensure(self.f, self.hooks.remat_original(result.virt()?)?);
        original.def(original.value_at(index)?).same_inst(index).then_some(result)
    }

    /// Removes the values that an instruction defines, and queues those of its inputs that may now end sooner.
    fn remove_liveness(&mut self, inst: Inst, index: SlotIndex, emptied: &mut SmallVec<[VReg; 2]>) -> Inputs {
        let mut inputs = Inputs::default();
        let operands: SmallVec<[RegOperand; 8]> = self.f.inst(inst).regs().map(|(_, operand)| operand).collect();
        for operand in operands {
            if let Some(reg) = operand.phys() {
                if operand.reads() && !self.f.is_reserved(reg) {
                    inputs.any_physical = true;
                } else if operand.is_def() {
                    self.live.remove_physical_def_at(reg, index);
                }
            }
            let Some(reg) = operand.virt() else { continue };
            let (interval, view) = (&*self.live.ensure(self.f, reg), self.f.inst(inst));
            // A register with many other uses is costly to shrink, and unlikely to change.
            if (view.reads_and_writes(reg).0 && (operand.is_def() || as_any_copy(view).is_some()))
                || (operand.reads() && (self.f.unique_use(reg).is_some() || is_last_read(interval, operand, index)))
            {
                self.to_shrink.insert(reg);
            } else {
                inputs.any_unshrunk |= operand.reads();
            }
            if operand.is_def() {
                if interval.live_at(index) {
                    self.hooks.will_shrink(self.f, self.live, reg);
                }
                self.live[reg].remove_def_at(index);
                emptied.extend(self.live[reg].is_empty().then_some(reg));
            }
        }
        inputs
    }

    fn keep_for_remat(&mut self, inst: Inst, index: SlotIndex, result: RegOperand) {
        let Some(old) = result.virt() else { return };
        let new = self.f.clone_vreg(old);
        let mut range = LiveRange::default();
        range.add_dead_def(index);
        if result.sub.is_some() {
            self.live[new].add_subrange(result.sub.lanes(), range.clone());
        }
        self.live[new].main = range;
        let places = self.f.inst(inst).regs().filter(|(_, operand)| operand.reg == old).map(|(at, _)| at);
        for at in places.collect::<SmallVec<[_; 2]>>() {
            self.f.set_reg(at, new);
        }
        self.hooks.did_keep_for_remat(self.live, inst, new, old);
    }
}

/// Leaves of an instruction only a `KILL` of its physical registers, so that their ranges still end at a read.
fn reduce_to_kill(f: &mut Function, inst: Inst) {
    f.set_opcode(inst, op::KILL);
    f.set_memory(inst, &[]);
    for index in (0..f.operands(inst).len()).rev() {
        if !f.operands(inst)[index].reg().is_physical() {
            f.remove_operand(OperandRef::new(inst, index));
        }
    }
}
