//! Keeps whichever liveness analyses exist in step with a pass's edits.

use mird_analysis::physical::LiveRegs;
use mird_analysis::{Analyses, Keep};
use mird_mir::{Block, Function, Inst, Reg};

/// Updates that do nothing for an analysis that is absent.
pub trait Upkeep {
    /// Notes new instructions, which get their indexes in the order given.
    fn inserted(&mut self, f: &Function, insts: &[Inst]);

    /// Gives `new` the index of `old`, and erases `old`.
    fn replace(&mut self, f: &mut Function, old: Inst, new: Inst);

    /// Erases an instruction or a bundle.
    fn erase(&mut self, f: &mut Function, inst: Inst);

    /// Notes that `new` is a last reader of `reg` if `old` was.
    fn move_kill(&mut self, reg: Reg, old: Inst, new: Inst);

    /// Computes afresh the intervals of registers whose operands changed.
    fn refresh(&mut self, f: &mut Function, regs: impl IntoIterator<Item = Reg>);

    /// Moves what follows `inst` to a new block, unless nothing does.
    fn split_after(&mut self, f: &mut Function, inst: Inst) -> Option<Block>;

    /// Drops the analyses of the control-flow graph.
    fn edges_changed(&mut self);
}

impl Upkeep for Analyses {
    fn inserted(&mut self, f: &Function, insts: &[Inst]) {
        if let Some(indexes) = self.existing_indexes() {
            for &inst in insts {
                indexes.insert(f, inst);
            }
        }
    }

    fn replace(&mut self, f: &mut Function, old: Inst, new: Inst) {
        if let Some(indexes) = self.existing_indexes() {
            indexes.replace(old, new);
        }
        f.erase_bundle(old);
    }

    fn erase(&mut self, f: &mut Function, inst: Inst) {
        if let Some(indexes) = self.existing_indexes() {
            indexes.remove(inst);
        }
        f.erase_bundle(inst);
    }

    fn move_kill(&mut self, reg: Reg, old: Inst, new: Inst) {
        if let Some(variables) = &mut self.live_variables {
            variables.move_end(reg, old, new);
        }
    }

    fn refresh(&mut self, f: &mut Function, regs: impl IntoIterator<Item = Reg>) {
        let Some(live) = &mut self.intervals else { return };
        live.spread_if_crowded();
        for reg in regs {
            if let Some(reg) = reg.virt() {
                live.recompute(f, reg);
            } else if let Some(reg) = reg.phys() {
                live.units.forget(reg);
            }
        }
    }

    fn split_after(&mut self, f: &mut Function, inst: Inst) -> Option<Block> {
        let (head, rest) = (f.block_of(inst), f.next_bundle(inst)?);
        let live_ins = LiveRegs::at(f, rest.into());
        let tail = f.split_block(rest.into());
        f[tail].ir_block = f[head].ir_block;
        live_ins.append_to_live_ins(f, tail);
        self.edges_changed();
        if let Some(indexes) = self.existing_indexes() {
            indexes.insert_block(f, tail);
        }
        if let Some(variables) = &mut self.live_variables {
            variables.split_block(f, head, tail);
        }
        Some(tail)
    }

    fn edges_changed(&mut self) {
        self.retain(Keep::all() - Keep::CFG);
    }
}
