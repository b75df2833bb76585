//! Chooses where in a stretch of instructions a switch of mode goes.

use mird_mir::{At, InstRef};
use mird_target::{class, op, reg};

use super::Rewriter;

/// Whether the instruction does harm when it runs with no lane active.
pub fn minds_empty_exec(inst: InstRef) -> bool {
    let desc = inst.desc();
    (inst.may_store() && desc.is_smrd())
        || inst.is_return()
        || inst.is_call()
        || inst.is_inline_asm()
        || desc.is_exp()
        || desc.implicit_defs().contains(&reg::MODE)
        || matches!(
            inst.opcode(),
            op::S_SENDMSG
                | op::S_SENDMSGHALT
                | op::DS_ORDERED_COUNT
                | op::S_TRAP
                | op::S_WAIT_EVENT
                | op::S_BARRIER
                | op::S_BARRIER_INIT_IMM
                | op::S_BARRIER_INIT_M0
                | op::S_BARRIER_JOIN_IMM
                | op::S_BARRIER_LEAVE
                | op::S_BARRIER_SIGNAL_IMM
                | op::S_BARRIER_SIGNAL_ISFIRST_IMM
                | op::S_BARRIER_SIGNAL_ISFIRST_M0
                | op::S_BARRIER_SIGNAL_M0
                | op::S_BARRIER_WAIT
                | op::DS_GWS_INIT
                | op::DS_GWS_BARRIER
                | op::V_READFIRSTLANE_B32
                | op::V_READLANE_B32
                | op::V_WRITELANE_B32
                | op::SI_RESTORE_S32_FROM_VGPR
                | op::SI_SPILL_S32_TO_VGPR
        )
}

impl Rewriter<'_> {
    /// A place from `first` to `last`, as early or as `late` as can be, where SCC may be overwritten. If there
    /// is none, SCC is saved around the place.
    pub(super) fn place_clear_of_scc(&mut self, first: At, last: At, late: bool) -> At {
        let (mut at, mut is_live) = self.search_for_dead_scc(first, last, late);
        // The switch must follow any other write of EXEC there, whose SCC nothing reads.
        let writes_exec = |inst: InstRef| inst.defs().any(|(_, def)| def.reg == reg::EXEC || def.reg == reg::EXEC_LO);
        while let Some(inst) = at.inst().filter(|inst| at != last && writes_exec(self.f.inst(*inst))) {
            (at, is_live) = (self.f.after(inst), false);
        }
        if !is_live {
            return at;
        }
        let saved = self.f.new_vreg(class::SREG_32_XM0);
        let save = self.f.build(at, op::COPY).def(saved).read(reg::SCC).finish();
        let restore = self.f.build(at, op::COPY).def(reg::SCC).read(saved).finish();
        self.indexed(save);
        self.indexed(restore);
        self.refresh(saved.into());
        restore.into()
    }

    /// Steps over the values of SCC, and returns the place reached and whether one is still live there.
    fn search_for_dead_scc(&mut self, first: At, last: At, late: bool) -> (At, bool) {
        let live = self.analyses.intervals(self.f);
        live.ensure_units(self.f, reg::SCC);
        let (f, indexes) = (&*self.f, &live.indexes);
        let Some(scc) = live.units.get(reg::SCC.units().start) else { return (first, false) };
        let (earliest, latest) = (indexes.at_or_after(f, first), indexes.at_or_after(f, last));
        let mut index = if late { latest } else { earliest };
        while let Some(segment) = scc.segment_at(index) {
            let next = if late {
                Some(segment.start.base()).filter(|start| *start >= earliest && *start < index)
            } else {
                let after =
                    indexes.inst_at(segment.end).and_then(|end| f.skip_while(f.after(end), |it| it.is_debug()).inst());
                after.map(|after| indexes.of(f, after)).filter(|after| *after <= latest && *after > index)
            };
            let Some(next) = next else { break };
            index = next;
        }
        (indexes.inst_at(index).map_or(At::End(f.block_at(last)), At::Before), scc.live_at(index))
    }
}
