//! Sets of a register's 16-bit lanes.

use std::{fmt, ops};

use bytemuck::{Pod, Zeroable};

/// Parts of a register: dword `n` is bits `2n` (its high half) and `2n + 1` (its low half).
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct LaneMask(pub u64);

impl LaneMask {
    /// No lane.
    pub const NONE: LaneMask = LaneMask(0);
    /// Every lane.
    pub const ALL: LaneMask = LaneMask(u64::MAX);

    /// Whether it has no lane.
    #[inline]
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    /// Whether it has a lane.
    #[inline]
    pub fn any(self) -> bool {
        self != Self::NONE
    }

    /// Whether it has all 64 lanes.
    #[inline]
    pub fn is_all(self) -> bool {
        self == Self::ALL
    }

    /// The number of lanes.
    #[inline]
    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// The number of dwords of which it has at least one half.
    #[inline]
    pub fn dwords(self) -> u32 {
        ((self.0 | self.0 >> 1) & 0x5555_5555_5555_5555).count_ones()
    }

    /// Whether the two share a lane.
    #[inline]
    pub fn overlaps(self, other: LaneMask) -> bool {
        (self & other).any()
    }

    /// Whether it has every lane of `other`.
    #[inline]
    pub fn contains(self, other: LaneMask) -> bool {
        (other & !self).is_empty()
    }
}

macro_rules! operator {
    ($op:ident $method:ident, $assign_op:ident $assign:ident) => {
        impl ops::$op for LaneMask {
            type Output = LaneMask;

            #[inline]
            fn $method(self, other: LaneMask) -> LaneMask {
                LaneMask(ops::$op::$method(self.0, other.0))
            }
        }

        impl ops::$assign_op for LaneMask {
            #[inline]
            fn $assign(&mut self, other: LaneMask) {
                ops::$assign_op::$assign(&mut self.0, other.0);
            }
        }
    };
}

operator!(BitAnd bitand, BitAndAssign bitand_assign);
operator!(BitOr bitor, BitOrAssign bitor_assign);
operator!(BitXor bitxor, BitXorAssign bitxor_assign);

impl ops::Not for LaneMask {
    type Output = LaneMask;

    #[inline]
    fn not(self) -> LaneMask {
        LaneMask(!self.0)
    }
}

/// Sixteen hexadecimal digits, as MIR prints them after `0x`.
impl fmt::Display for LaneMask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016X}", self.0)
    }
}

impl fmt::Debug for LaneMask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}", self.0)
    }
}
