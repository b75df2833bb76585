//! Sub-register indexes.

use bytemuck::{Pod, Zeroable};

use crate::blob::Span;
use crate::names::Names;
use crate::tables::{self, MAX_TUPLE_DWORDS};
use crate::{LaneMask, NUM_SUB_REGS};

/// A part of a register, by LLVM's number. The constants are in [`sub`](crate::sub).
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct SubReg(pub u16);

display_by_name!(SubReg);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Row {
    lanes: LaneMask,
    forward: Span,
    reverse: Span,
    offset: u32,
    size: u32,
}

#[inline]
fn names() -> Names {
    Names(tables::sub_reg_name_starts(), tables::sub_reg_name_slots())
}

impl SubReg {
    /// The whole register.
    pub const NONE: SubReg = SubReg(0);

    /// Every index but [`NONE`](Self::NONE), in order.
    pub fn all() -> impl Iterator<Item = SubReg> {
        (1..NUM_SUB_REGS as u16).map(SubReg)
    }

    /// Whether it means the whole register.
    #[inline]
    pub fn is_none(self) -> bool {
        self.0 == 0
    }

    /// Whether it means a part.
    #[inline]
    pub fn is_some(self) -> bool {
        self.0 != 0
    }

    /// The name, as MIR spells it; empty for [`NONE`](Self::NONE).
    #[inline]
    pub fn name(self) -> &'static str {
        names().get(self.0)
    }

    /// The index that MIR spells so.
    #[inline]
    pub fn from_name(name: &str) -> Option<SubReg> {
        names().find(name).map(SubReg)
    }

    /// The index of `dwords` dwords from dword `first` on; [`NONE`](Self::NONE) if there is no such index.
    #[inline]
    pub fn from_channel(first: u32, dwords: u32) -> SubReg {
        if first >= MAX_TUPLE_DWORDS || dwords > MAX_TUPLE_DWORDS {
            return SubReg::NONE;
        }
        tables::sub_reg_channels()[(dwords * MAX_TUPLE_DWORDS + first) as usize]
    }

    /// Where the part starts, in bits.
    #[inline]
    pub fn offset(self) -> u32 {
        self.row().offset
    }

    /// The part's size in bits; 0 for [`NONE`](Self::NONE).
    #[inline]
    pub fn size(self) -> u32 {
        self.row().size
    }

    /// The lanes that it covers; all for [`NONE`](Self::NONE).
    #[inline]
    pub fn lanes(self) -> LaneMask {
        self.row().lanes
    }

    /// The index of part `inner` of this part. Meaningless if `inner` does not fit in it.
    #[inline]
    pub fn compose(self, inner: SubReg) -> SubReg {
        tables::sub_reg_compositions()[usize::from(self.0) * NUM_SUB_REGS + usize::from(inner.0)]
    }

    /// Turns lanes of this part into lanes of the whole register.
    #[inline]
    pub fn compose_lanes(self, lanes: LaneMask) -> LaneMask {
        rotate(self.row().forward, lanes)
    }

    /// Turns lanes of the whole register into lanes of this part.
    #[inline]
    pub fn reverse_compose_lanes(self, lanes: LaneMask) -> LaneMask {
        rotate(self.row().reverse, lanes)
    }

    #[inline]
    fn row(self) -> &'static Row {
        &tables::sub_regs()[usize::from(self.0)]
    }
}

#[inline]
fn rotate(steps: Span, lanes: LaneMask) -> LaneMask {
    let steps = steps.of(tables::lane_rotations()).iter();
    LaneMask(steps.fold(0, |result, &[mask, by]| result | (lanes.0 & mask).rotate_left(by as u32)))
}
