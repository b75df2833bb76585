//! Points in a function's linear order.

use std::fmt;

/// One of the four moments of an instruction, or of a block boundary.
///
/// It is an order key, so comparing two needs no table. It is not llc's number, which changes as
/// instructions come and go: [`SlotIndexes`](super::SlotIndexes) knows that, and the neighbours.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub struct SlotIndex(pub(super) u64);

impl std::hash::Hash for SlotIndex {
    /// Keys differ in their high bits, and a multiplying hash carries differences only upward.
    #[inline]
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.swap_bytes());
    }
}

impl SlotIndex {
    /// The start of the function.
    pub const ZERO: SlotIndex = SlotIndex(0);
    /// After every other index. It belongs to no instruction.
    pub const MAX: SlotIndex = SlotIndex(u64::MAX);

    /// The first moment (`B`): where a block starts and its PHI values begin.
    #[inline]
    pub fn base(self) -> SlotIndex {
        SlotIndex(self.0 & !3)
    }

    /// The second moment (`e`): where early-clobber outputs are written.
    #[inline]
    pub fn early(self) -> SlotIndex {
        SlotIndex(self.0 & !3 | 1)
    }

    /// The third moment (`r`): where inputs are read and ordinary outputs written.
    #[inline]
    pub fn reg(self) -> SlotIndex {
        SlotIndex(self.0 & !3 | 2)
    }

    /// The last moment (`d`): where outputs that nothing reads end.
    #[inline]
    pub fn dead(self) -> SlotIndex {
        SlotIndex(self.0 | 3)
    }

    /// The moment at which an output is written.
    #[inline]
    pub fn def(self, early_clobber: bool) -> SlotIndex {
        if early_clobber { self.early() } else { self.reg() }
    }

    /// Which of the four moments this is, from 0.
    #[inline]
    pub fn moment(self) -> u32 {
        self.0 as u32 & 3
    }

    /// The same moment of another instruction.
    #[inline]
    pub fn moved_to(self, other: SlotIndex) -> SlotIndex {
        SlotIndex(other.0 & !3 | self.0 & 3)
    }

    /// Whether this is a first moment.
    #[inline]
    pub fn is_block(self) -> bool {
        self.moment() == 0
    }

    /// Whether this is an early-clobber moment.
    #[inline]
    pub fn is_early(self) -> bool {
        self.moment() == 1
    }

    /// Whether this is a register moment.
    #[inline]
    pub fn is_reg(self) -> bool {
        self.moment() == 2
    }

    /// Whether this is a last moment.
    #[inline]
    pub fn is_dead(self) -> bool {
        self.moment() == 3
    }

    /// Whether both are moments of one instruction.
    #[inline]
    pub fn same_inst(self, other: SlotIndex) -> bool {
        self.base() == other.base()
    }

    /// Whether this is a moment of an instruction before that of `other`.
    #[inline]
    pub fn is_earlier_inst(self, other: SlotIndex) -> bool {
        self.base() < other.base()
    }

    /// A point before this one with no index in between. It is only good for searching and comparing.
    #[inline]
    pub fn just_before(self) -> SlotIndex {
        SlotIndex(self.0.saturating_sub(1))
    }

    /// The order key.
    #[inline]
    pub fn key(self) -> u64 {
        self.0
    }

    pub(super) fn letter(self) -> char {
        ['B', 'e', 'r', 'd'][self.moment() as usize]
    }
}

impl fmt::Debug for SlotIndex {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:#x}{}", self.0 >> 2, self.letter())
    }
}
