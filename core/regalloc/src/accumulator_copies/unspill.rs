//! Keeps spilled values in the VGPRs that have become free.

use std::cmp::Reverse;

use mird_analysis::allocation::{SlotRange, SlotRanges};
use mird_analysis::context::Cancel;
use mird_analysis::{LiveInterval, PassResult};
use mird_isa::is_vector_spill;
use mird_mir::{FrameIndex, Function, Inst, ObjectKind, VReg};
use mird_target::{PhysReg, op};
use rustc_hash::FxHashMap;

use super::Revision;

/// The instructions that name each stack object.
fn accesses(f: &Function) -> FxHashMap<FrameIndex, Vec<Inst>> {
    let mut accesses = FxHashMap::<_, Vec<_>>::default();
    for inst in f.blocks().iter().flat_map(|block| f.bundles(*block)) {
        f.operands(inst)
            .iter()
            .filter_map(|operand| operand.as_frame())
            .for_each(|slot| accesses.entry(slot).or_default().push(inst));
    }
    accesses
}

impl Revision<'_> {
    /// Replaces by a register each slot that one is free for, the longest-lived first.
    pub(super) fn unspill(&mut self, ranges: &SlotRanges, cancel: Cancel) -> PassResult {
        let mut accesses = accesses(self.f);
        accesses.retain(|slot, insts| {
            let object = &self.f.frame[*slot];
            object.kind == ObjectKind::SpillSlot
                && !object.is_dead
                && insts.iter().all(|it| is_vector_spill(self.f.inst(*it).opcode()))
        });
        let mut slots: Vec<_> =
            ranges.0.iter().filter(|(slot, life)| life.class.has_vgprs() && accesses.contains_key(slot)).collect();
        slots.sort_by_cached_key(|(_, life)| Reverse(life.range.size(&self.live.indexes)));
        for (slot, life) in slots {
            cancel.poll()?;
            let Some(phys) = self.free_for(life) else { continue };
            let reg = self.f.new_vreg(life.class);
            accesses[slot].iter().for_each(|access| self.replace_by_copy(*access, reg));
            self.matrix.assign(self.assignment, self.live.recompute(self.f, reg), phys);
            self.f.frame.remove(*slot);
        }
        Ok(())
    }

    fn free_for(&mut self, life: &SlotRange) -> Option<PhysReg> {
        let interval = LiveInterval { main: life.range.clone(), ..LiveInterval::new(VReg(self.f.num_vregs() as u32)) };
        self.orders.get(life.class).iter().copied().find(|&phys| {
            !self.live.masks_across(&life.range).any(|mask| self.f.pools.clobbers(mask, phys))
                && !phys.units().any(|unit| self.live.unit(self.f, unit).overlaps(&life.range))
                && !self.matrix.is_taken(&interval, phys)
        })
    }

    fn replace_by_copy(&mut self, access: Inst, reg: VReg) {
        let Some(data) = self.f.inst(access).reg_at(0) else { return };
        let copy = self.f.build(access, op::COPY).like(access);
        let copy = if data.is_def() { copy.operand(data).read(reg) } else { copy.def(reg).operand(data) }.finish();
        self.live.indexes.replace(access, copy);
        self.f.erase(access);
    }
}
