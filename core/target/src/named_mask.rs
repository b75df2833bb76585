//! The register masks that have names, and the callee-saved lists behind them.

use crate::names::Names;
use crate::{PhysReg, tables};

/// One of the target's register masks. The constants are in [`mask`](crate::mask).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NamedMask(pub u8);

display_by_name!(NamedMask);

fn names() -> Names {
    Names(tables::mask_name_starts(), tables::mask_name_slots())
}

impl NamedMask {
    /// Every mask, in order.
    pub fn all() -> impl Iterator<Item = NamedMask> {
        (0..tables::masks().len() as u8).map(NamedMask)
    }

    /// The name as MIR spells it.
    pub fn name(self) -> &'static str {
        names().get(self.0.into())
    }

    /// The mask that MIR spells so.
    pub fn from_name(name: &str) -> Option<NamedMask> {
        names().find(name).map(|id| NamedMask(id as u8))
    }

    /// A bit for each register, by its number: set if a call preserves it.
    #[inline]
    pub fn words(self) -> &'static [u32] {
        tables::masks()[usize::from(self.0)][0].of(tables::mask_words())
    }

    /// Whether a call with this mask leaves `reg` as it was.
    #[inline]
    pub fn preserves(self, reg: PhysReg) -> bool {
        self.words()[usize::from(reg.0 / 32)] >> (reg.0 % 32) & 1 != 0
    }

    /// The registers that a function of this convention saves, in LLVM's order.
    /// Empty for the masks that are no calling convention's list.
    pub fn callee_saved(self) -> &'static [PhysReg] {
        tables::masks()[usize::from(self.0)][1].of(tables::callee_saved())
    }
}
