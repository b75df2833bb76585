//! The typed indices of a machine function.

use std::fmt;

use cranelift_entity::entity_impl;
use mird_target::PhysReg;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident $prefix:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);
        entity_impl!($name, $prefix);
    )*};
}

ids! {
    /// An instruction. Those of the input are numbered from 0 in the order of the text.
    Inst "inst";
    /// A basic block. Its printed number is [`BlockData::number`](crate::BlockData::number).
    Block "block";
    /// A virtual register, by its printed number.
    VReg "%";
    /// A string in [`Pools`](crate::Pools).
    TextId "text";
    /// A debug expression in [`Pools`](crate::Pools). Equal expressions have equal ids.
    ExpressionId "expression";
    /// A debug location that is written in place, in [`Pools`](crate::Pools).
    LocationId "location";
    /// A call-frame directive in [`Pools`](crate::Pools).
    CfiId "cfi";
    /// A custom register mask in [`Pools`](crate::Pools).
    MaskId "mask";
    /// A shuffle mask in [`Pools`](crate::Pools).
    ShuffleId "shuffle";
    /// An integer of more than 64 bits in [`Pools`](crate::Pools).
    WideIntId "wide";
}

/// A stack object. Fixed objects, such as incoming arguments, count down from -1.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct FrameIndex(pub i32);

impl FrameIndex {
    /// Whether the object's place is set by the calling convention.
    pub fn is_fixed(self) -> bool {
        self.0 < 0
    }
}

/// A physical register, a virtual one, or `$noreg`. Physical registers sort before virtual ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct Reg(u32);

impl Reg {
    /// `$noreg`.
    pub const NONE: Reg = Reg(0);
    const VIRTUAL: u32 = 1 << 31;

    /// The given physical register, for use in constants.
    pub const fn physical(reg: PhysReg) -> Reg {
        Reg(reg.0 as u32)
    }

    /// The virtual register, if this is one.
    #[inline]
    pub fn virt(self) -> Option<VReg> {
        self.is_virtual().then_some(VReg(self.0 & !Self::VIRTUAL))
    }

    /// The physical register, if this is one.
    #[inline]
    pub fn phys(self) -> Option<PhysReg> {
        self.is_physical().then_some(PhysReg(self.0 as u16))
    }

    /// Whether this is a virtual register.
    #[inline]
    pub fn is_virtual(self) -> bool {
        self.0 & Self::VIRTUAL != 0
    }

    /// Whether this is a physical register.
    #[inline]
    pub fn is_physical(self) -> bool {
        self.0 as i32 > 0
    }

    /// Whether this is `$noreg`.
    #[inline]
    pub fn is_none(self) -> bool {
        self.0 == 0
    }

    /// Whether the two are the same virtual register, or physical registers that share a unit.
    #[inline]
    pub fn overlaps(self, other: impl Into<Reg>) -> bool {
        let other = other.into();
        self == other || matches!((self.phys(), other.phys()), (Some(a), Some(b)) if a.overlaps(b))
    }

    /// Whether `other` is this register or, for physical registers, a part of it.
    #[inline]
    pub fn contains(self, other: impl Into<Reg>) -> bool {
        let other = other.into();
        self == other || matches!((self.phys(), other.phys()), (Some(a), Some(b)) if a.contains(b))
    }

    /// The number that LLVM gives this register, for the tie-breaks that depend on it.
    pub fn number(self) -> u32 {
        self.0
    }
}

impl From<PhysReg> for Reg {
    #[inline]
    fn from(reg: PhysReg) -> Reg {
        Reg::physical(reg)
    }
}

impl From<VReg> for Reg {
    #[inline]
    fn from(reg: VReg) -> Reg {
        Reg(reg.0 | Reg::VIRTUAL)
    }
}

impl PartialEq<PhysReg> for Reg {
    #[inline]
    fn eq(&self, other: &PhysReg) -> bool {
        *self == Reg::from(*other)
    }
}

impl PartialEq<VReg> for Reg {
    #[inline]
    fn eq(&self, other: &VReg) -> bool {
        *self == Reg::from(*other)
    }
}

impl fmt::Display for Reg {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.virt(), self.phys()) {
            (Some(reg), _) => write!(out, "{reg}"),
            (_, Some(reg)) => write!(out, "${}", reg.name()),
            _ => out.write_str("$noreg"),
        }
    }
}

impl fmt::Debug for Reg {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
