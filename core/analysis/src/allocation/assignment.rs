//! Where each virtual register was put.

use cranelift_entity::SecondaryMap;
use mird_mir::{FrameIndex, Function, Reg, VReg};
use mird_target::PhysReg;

#[derive(Clone, Copy, Default)]
struct Entry {
    phys: PhysReg,
    slot: Option<FrameIndex>,
    split_from: Option<VReg>,
}

/// The physical registers and spill slots of one round of allocation.
///
/// Give and take registers through the [`Matrix`](super::Matrix), which keeps the two in step.
#[derive(Clone, Default)]
pub struct Assignment(SecondaryMap<VReg, Entry>);

impl Assignment {
    /// The register that `reg` was given.
    #[inline]
    pub fn phys(&self, reg: VReg) -> Option<PhysReg> {
        Some(self.0[reg].phys).filter(|phys| phys.is_some())
    }

    /// `reg` itself if it is physical, and otherwise the register that it was given.
    #[inline]
    pub fn resolve(&self, reg: Reg) -> Option<PhysReg> {
        reg.virt().map_or(reg.phys(), |reg| self.phys(reg))
    }

    /// Gives or takes a register without telling the matrix.
    #[inline]
    pub fn set_phys(&mut self, reg: VReg, phys: Option<PhysReg>) {
        self.0[reg].phys = phys.unwrap_or(PhysReg::NONE);
    }

    /// The spill slot of `reg`. All registers split from one share a slot.
    #[inline]
    pub fn slot(&self, reg: VReg) -> Option<FrameIndex> {
        self.0[reg].slot
    }

    /// Notes that `reg` lives in a spill slot.
    pub fn set_slot(&mut self, reg: VReg, slot: FrameIndex) {
        self.0[reg].slot = Some(slot);
    }

    /// The register from before this round that `reg` was split from, if it was.
    #[inline]
    pub fn split_from(&self, reg: VReg) -> Option<VReg> {
        self.0[reg].split_from
    }

    /// [`Assignment::split_from`], or else `reg` itself.
    #[inline]
    pub fn original(&self, reg: VReg) -> VReg {
        self.split_from(reg).unwrap_or(reg)
    }

    /// Notes that `reg` is a part of `original`.
    pub fn set_split_from(&mut self, reg: VReg, original: VReg) {
        self.0[reg].split_from = Some(original);
    }

    /// Whether the best hint of `reg` stands for a physical register by now.
    pub fn has_known_preference(&self, f: &Function, reg: VReg) -> bool {
        f[reg].hints.regs.first().is_some_and(|&hint| self.resolve(hint).is_some())
    }

    /// Whether `reg` was given the register of its best plain hint.
    pub fn follows_hint(&self, f: &Function, reg: VReg) -> bool {
        f[reg].hints.plain().is_some_and(|hint| self.resolve(hint) == self.phys(reg))
    }
}
