//! Physical liveness as a set of register units.

use std::borrow::Cow;
use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use mird_mir::{Block, Function, InstRef, Operand, RegMask};
use mird_target::{PhysReg, UnitSet};

/// The units that a call with this mask may change.
pub fn clobbered_units(f: &Function, mask: RegMask) -> Cow<'static, UnitSet> {
    static NAMED: [OnceLock<UnitSet>; 32] = [const { OnceLock::new() }; 32];
    let compute = || UnitSet::clobbered_by(f.pools.mask_words(mask));
    match mask {
        RegMask::Named(named) => Cow::Borrowed(NAMED[usize::from(named.0)].get_or_init(compute)),
        RegMask::Custom(_) => Cow::Owned(compute()),
    }
}

/// The units that hold a value.
#[derive(Clone, Default, Debug)]
pub struct LiveUnits(UnitSet);

impl LiveUnits {
    /// What is live on entry to a block.
    pub fn at_start(f: &Function, block: Block) -> LiveUnits {
        let mut live = LiveUnits::untouched(f);
        live.add_live_ins(f, block);
        live
    }

    /// What is live after the last instruction of a block.
    pub fn at_end(f: &Function, block: Block) -> LiveUnits {
        let mut live = LiveUnits::untouched(f);
        for &successor in f[block].successors() {
            live.add_live_ins(f, successor);
        }
        if f.is_return_block(block) {
            live.extend(f.frame.callee_saves.iter().filter(|save| save.restored).map(|save| save.reg));
        }
        live
    }

    /// The callee-saved registers that the function does not save. They hold the caller's values throughout.
    fn untouched(f: &Function) -> LiveUnits {
        let mut live = LiveUnits::default();
        if f.frame.is_callee_saved_info_valid {
            live.extend(mird_isa::callee_saved(f).iter().copied());
            f.frame.callee_saves.iter().for_each(|save| live.remove(save.reg));
        }
        live
    }

    /// Adds the lanes that a block's live-in list names.
    pub fn add_live_ins(&mut self, f: &Function, block: Block) {
        for live in &f[block].live_ins {
            if live.lanes.is_all() { self.insert(live.reg) } else { self.insert_lanes(live.reg, live.lanes) }
        }
    }

    /// Whether no part of `reg` is live.
    #[inline]
    pub fn is_free(&self, reg: PhysReg) -> bool {
        !self.overlaps(reg)
    }

    /// Goes from after an instruction to before it. A bundle's head speaks for its members.
    pub fn step_back(&mut self, inst: InstRef<'_>) {
        for operand in inst.operands() {
            match *operand {
                Operand::Reg(operand) if operand.is_def() => self.remove(operand.phys().unwrap_or_default()),
                Operand::Mask(mask) => self.subtract(&clobbered_units(inst.function, mask)),
                _ => {}
            }
        }
        self.extend(inst.regs().filter(|(_, operand)| operand.reads()).filter_map(|(_, operand)| operand.phys()));
    }

    /// Adds everything that an instruction reads, writes or clobbers.
    pub fn add_touched(&mut self, inst: InstRef<'_>) {
        for operand in inst.operands() {
            match *operand {
                Operand::Reg(operand) if operand.is_def() || operand.reads() => self.extend(operand.phys()),
                Operand::Mask(mask) => self.union_with(&clobbered_units(inst.function, mask)),
                _ => {}
            }
        }
    }
}

impl Deref for LiveUnits {
    type Target = UnitSet;

    #[inline]
    fn deref(&self) -> &UnitSet {
        &self.0
    }
}

impl DerefMut for LiveUnits {
    #[inline]
    fn deref_mut(&mut self) -> &mut UnitSet {
        &mut self.0
    }
}

/// What a stretch of instructions reads and writes.
#[derive(Clone, Default, Debug)]
pub struct Footprint {
    /// The units of its inputs, undefined ones too.
    pub read: UnitSet,
    /// The units that it writes or clobbers.
    pub written: UnitSet,
}

impl Footprint {
    /// Adds the bundle that `head` starts.
    pub fn add(&mut self, head: InstRef<'_>) {
        let f = head.function;
        for operand in f.bundle(head.id).flat_map(|member| f.operands(member)) {
            match *operand {
                Operand::Reg(operand) if operand.is_use() => self.read.extend(operand.phys()),
                Operand::Reg(operand) => self.written.extend(operand.phys().filter(|reg| !reg.is_constant())),
                Operand::Mask(mask) => self.written.union_with(&clobbered_units(f, mask)),
                _ => {}
            }
        }
    }
}
