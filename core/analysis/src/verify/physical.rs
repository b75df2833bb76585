//! A physical register is read only while some part of it holds a value.
//!
//! llc follows registers and not their units: a tuple stays live when each of its parts is killed by
//! itself. The set here does the same, so that it accepts the same code.

use mird_mir::{Function, InstRef, Operand, Properties, RegMask};
use mird_target::{NUM_REGS, PhysReg};

use super::Faults;

/// A bit for each register, laid out as a call's mask is.
#[derive(Clone)]
struct Live([u32; NUM_REGS.div_ceil(32)]);

impl Live {
    #[inline]
    fn contains(&self, reg: PhysReg) -> bool {
        self.0[usize::from(reg.0) / 32] & (1 << (reg.0 % 32)) != 0
    }

    /// Adds or removes a register and its parts.
    #[inline]
    fn set(&mut self, reg: PhysReg, is_live: bool) {
        for part in reg.sub_regs().chain([reg]) {
            let (word, bit) = (&mut self.0[usize::from(part.0) / 32], part.0 % 32);
            *word = (*word & !(1 << bit)) | (u32::from(is_live) << bit);
        }
    }
}

/// What a bundle does to the set. It takes effect once all its inputs have been checked.
#[derive(Default)]
struct Effects {
    ended: Vec<PhysReg>,
    masks: Vec<RegMask>,
    written: Vec<PhysReg>,
}

pub(super) fn check(f: &Function, faults: &mut Faults<'_>) {
    if !f.has(Properties::TRACKS_LIVENESS) {
        return;
    }
    let pristine = pristine(f);
    let mut effects = Effects::default();
    for &block in f.blocks() {
        let mut live = pristine.clone();
        f[block].live_ins.iter().for_each(|live_in| live.set(live_in.reg, true));
        for inst in f.insts(block).map(|inst| f.inst(inst)) {
            if !inst.is_debug() {
                read(inst, &live, &mut effects, faults);
            }
            if !inst.has(mird_mir::InstFlags::BUNDLED_NEXT) {
                effects.apply(f, &mut live);
            }
        }
        for live_in in f[block].successors().iter().flat_map(|successor| &f[*successor].live_ins) {
            let reg = live_in.reg;
            if !live.contains(reg) && is_lone_flag(f, reg) {
                faults.at_block(
                    block,
                    Err(format!("${} is live into a successor, but not out of the block", reg.name())),
                );
            }
        }
    }
}

/// The callee-saved registers that hold the caller's values throughout, since the prologue does not save them.
fn pristine(f: &Function) -> Live {
    let mut live = Live([0; _]);
    if f.frame.is_callee_saved_info_valid {
        let is_saved = |reg| f.frame.callee_saves.iter().any(|save| save.reg.contains(reg));
        mird_isa::callee_saved(f).iter().filter(|reg| !is_saved(**reg)).for_each(|reg| live.set(*reg, true));
    }
    live
}

/// Whether `reg` is like `$scc`: the only kind whose live-in lists can be trusted to be exact.
fn is_lone_flag(f: &Function, reg: PhysReg) -> bool {
    reg.is_some()
        && reg.units().len() == 1
        && !reg.in_allocatable_class()
        && !f.is_reserved(reg)
        && reg.super_regs().next().is_none()
}

#[inline]
fn read(inst: InstRef<'_>, live: &Live, effects: &mut Effects, faults: &mut Faults<'_>) {
    for operand in inst.operands() {
        match *operand {
            Operand::Mask(mask) => effects.masks.push(mask),
            Operand::Reg(operand) if let Some(reg) = operand.phys() => {
                if operand.is_def() {
                    if operand.is_dead() { &mut effects.ended } else { &mut effects.written }.push(reg);
                } else if operand.reads() {
                    effects.ended.extend(operand.is_kill().then_some(reg));
                    if !live.contains(reg) && !may_read(inst, reg, live) {
                        faults.at_inst(inst.id, Err(format!("${} is read, but holds no value", reg.name())));
                    }
                }
            }
            _ => {}
        }
    }
}

/// Whether a register that is not live as a whole may still be read.
#[inline]
fn may_read(inst: InstRef<'_>, reg: PhysReg, live: &Live) -> bool {
    // An implicit operand for a wider register is checked in this one's stead.
    let is_wider = |other: PhysReg| other != reg && other.contains(reg);
    inst.function.is_reserved(reg)
        || reg.sub_regs().any(|part| live.contains(part))
        || inst.regs().any(|(_, other)| other.is_implicit() && other.phys().is_some_and(is_wider))
}

impl Effects {
    #[inline]
    fn apply(&mut self, f: &Function, live: &mut Live) {
        while let Some(reg) = self.ended.pop() {
            live.set(reg, false);
        }
        while let Some(mask) = self.masks.pop() {
            live.0.iter_mut().zip(f.pools.mask_words(mask)).for_each(|(word, kept)| *word &= kept);
        }
        while let Some(reg) = self.written.pop() {
            live.set(reg, true);
        }
    }
}
