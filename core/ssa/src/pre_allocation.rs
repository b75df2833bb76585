//! `amdgpu-pre-ra-optimizations`: small rewrites that make values cheaper to allocate.
//!
//! Two constant halves of an SGPR pair become one move, which can be rematerialized. Where AGPRs cannot be
//! copied to each other, a copy reads the VGPR that its source was written from. Copies between halves and whole
//! VGPRs get hints. It needs live intervals, and keeps them up to date.
//!
//! ```text
//! undef %0.sub0 = S_MOV_B32 1
//! %0.sub1 = S_MOV_B32 2           %0 = S_MOV_B64_IMM_PSEUDO 8589934593
//! ```

use mird_analysis::{Context, LiveIntervals, PassResult};
use mird_mir::{Function, Hints, Inst, Operand, Reg, VReg};
use mird_target::{class, op, sub};
use smallvec::{SmallVec, smallvec};

/// Runs the pass.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    let live = cx.analyses.intervals(f);
    for reg in f.vregs() {
        match f.try_class(reg).filter(|_| live.has(reg)) {
            Some(class) if class.is_sgpr() && class.size_in_bits() == 64 => drop(join_constant_halves(f, live, reg)),
            Some(class) if class.is_agpr() && !f.subtarget.has_gfx90a_insts() => bypass_agpr_copies(f, live, reg),
            _ => continue,
        }
        cx.cancel.poll()?;
    }
    if f.subtarget.uses_real_true16() {
        let copies = f.blocks().iter().flat_map(|block| f.bundles(*block)).filter_map(|inst| f.inst(inst).as_copy());
        for (to, from) in copies.collect::<Vec<_>>() {
            hint_half_copy(f, to.reg, from.reg);
        }
    }
    Ok(())
}

fn join_constant_halves(f: &mut Function, live: &mut LiveIntervals, reg: VReg) -> Option<()> {
    let half = |def: Inst| match (f.inst(def).opcode(), f.operands(def)) {
        (op::S_MOV_B32, &[Operand::Reg(result), Operand::Imm(value)]) => Some((result.sub, def, value)),
        _ => None,
    };
    let halves: SmallVec<[_; 3]> = f.def_insts(reg).take(3).map(half).collect::<Option<_>>()?;
    let ([(sub::SUB0, a, low), (sub::SUB1, b, high)] | [(sub::SUB1, b, high), (sub::SUB0, a, low)]) = halves[..] else {
        return None;
    };
    if f.block_of(a) != f.block_of(b) {
        return None;
    }
    let first = if live.index(f, b) < live.index(f, a) { b } else { a };
    let joined =
        f.build(first, op::S_MOV_B64_IMM_PSEUDO).like(first).def(reg).imm(high << 32 | i64::from(low as u32)).finish();
    live.erase_inst(f, a);
    live.erase_inst(f, b);
    live.indexes.insert(f, joined);
    live.spread_if_crowded();
    live.recompute(f, reg);
    Some(())
}

fn bypass_agpr_copies(f: &mut Function, live: &mut LiveIntervals, reg: VReg) {
    let is_plain = |def: &Inst| matches!(f.inst(*def).opcode(), op::COPY | op::V_ACCVGPR_WRITE_B32_e64);
    let defs: SmallVec<[Inst; 8]> = f.def_insts(reg).take_while(is_plain).collect();
    let mut stale = SmallVec::<[VReg; 8]>::new();
    for &copy in &defs {
        let Some((_, from)) = f.inst(copy).as_copy() else { continue };
        let Some(source) = from.virt().filter(|source| f.class(*source).is_agpr()) else { continue };
        let write = f.def_insts(source).map(|def| f.inst(def)).find(|def| {
            def.opcode() == op::V_ACCVGPR_WRITE_B32_e64 && def.result().is_some_and(|result| result.sub == from.sub)
        });
        if let Some(written) = write.and_then(|write| write.reg_at(1))
            && let Some(vgpr) = written.virt()
        {
            let input = f.inst(copy).at(1);
            f.set_reg(input, vgpr);
            f.set_sub(input, written.sub);
            stale.extend([vgpr, source]);
        }
    }
    stale.sort_unstable();
    stale.dedup();
    for reg in stale {
        live.recompute(f, reg);
    }
}

fn hint_half_copy(f: &mut Function, to: Reg, from: Reg) {
    let is_half = |f: &Function, reg: Reg| reg.is_virtual() && f.class_of(reg) == Some(class::VGPR_16);
    let is_whole = |f: &Function, reg: Reg| f.class_of(reg) == Some(class::VGPR_32);
    let set_hint = |f: &mut Function, reg: Reg, kind, hint: Reg| {
        reg.virt().into_iter().for_each(|reg| f[reg].hints = Hints { kind, regs: smallvec![hint] });
    };
    let (half, whole) = if is_half(f, to) { (to, from) } else { (from, to) };
    if !is_half(f, half) || !is_whole(f, whole) {
        return;
    }
    if let Some(low) = whole.phys().and_then(|whole| whole.sub(sub::LO16)) {
        return set_hint(f, half, 0, low.into());
    }
    set_hint(f, half, Hints::HALF_OF, whole);
    if whole == to {
        set_hint(f, whole, Hints::WHOLE_OF, half);
    }
}
