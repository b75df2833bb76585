//! The operands of `INLINEASM`: its text, its effects, then groups that each start with a flag word.

use bitflags::bitflags;
use mird_target::RegClass;

use crate::InstRef;

bitflags! {
    /// What a piece of inline assembly may do.
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    #[allow(missing_docs)]
    pub struct AsmEffects: i64 {
        const SIDE_EFFECTS = 1;
        const ALIGN_STACK = 2;
        const INTEL_DIALECT = 4;
        const MAY_LOAD = 8;
        const MAY_STORE = 16;
        const CONVERGENT = 32;
        const MAY_UNWIND = 64;
    }
}

/// What the operands of a group are.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub enum AsmKind {
    Invalid,
    Use,
    Def,
    EarlyClobberDef,
    Clobber,
    Imm,
    Mem,
    Func,
}

/// The flag word before a group of operands.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct AsmGroup(pub u32);

impl AsmGroup {
    /// The index of the first flag word.
    pub const FIRST: usize = 2;
    const TIED: u32 = 1 << 31;
    const FOLDABLE: u32 = 1 << 30;

    /// A group of `count` operands with no further constraint.
    pub fn new(kind: AsmKind, count: usize) -> AsmGroup {
        AsmGroup(kind as u32 | (count as u32) << 3)
    }

    /// The same group, with its registers in `class`.
    pub fn with_class(self, class: RegClass) -> AsmGroup {
        self.with_payload(u32::from(class.0) + 1)
    }

    /// The same group, tied to an earlier one.
    pub fn with_tie(self, group: usize) -> AsmGroup {
        AsmGroup(self.with_payload(group as u32).0 | Self::TIED)
    }

    /// The same group, with the code of a memory constraint or another raw payload.
    pub fn with_payload(self, payload: u32) -> AsmGroup {
        AsmGroup(self.0 & 0xffff | payload << 16)
    }

    /// What its operands are.
    pub fn kind(self) -> AsmKind {
        use AsmKind::*;
        [Invalid, Use, Def, EarlyClobberDef, Clobber, Imm, Mem, Func][self.0 as usize & 7]
    }

    /// How many operands follow the word.
    pub fn count(self) -> usize {
        (self.0 as usize & 0xffff) >> 3
    }

    /// The code of a memory constraint, or the raw class or tie.
    pub fn payload(self) -> u32 {
        (self.0 & !(Self::TIED | Self::FOLDABLE)) >> 16
    }

    /// The number of the group that this one is tied to.
    pub fn tied_to(self) -> Option<usize> {
        (self.0 & Self::TIED != 0).then(|| self.payload() as usize)
    }

    /// The class that its registers must be in.
    pub fn class(self) -> Option<RegClass> {
        let has_class = self.tied_to().is_none() && !matches!(self.kind(), AsmKind::Imm | AsmKind::Mem);
        let id = self.payload().checked_sub(1).filter(|id| has_class && (*id as usize) < mird_target::NUM_CLASSES)?;
        Some(RegClass(id as u16))
    }

    /// Whether a stack slot may stand in for its register.
    pub fn is_foldable(self) -> bool {
        self.0 & Self::FOLDABLE != 0
    }
}

impl<'f> InstRef<'f> {
    /// The effects of inline assembly. Empty for any other instruction.
    #[inline]
    pub fn asm_effects(self) -> AsmEffects {
        let word =
            if self.is_inline_asm() { self.operands().get(1).and_then(|operand| operand.as_imm()) } else { None };
        AsmEffects::from_bits_retain(word.unwrap_or(0))
    }

    /// The groups of inline assembly, each with the index of its flag word.
    pub fn asm_groups(self) -> impl Iterator<Item = (usize, AsmGroup)> + 'f {
        let operands = if self.is_inline_asm() { self.operands() } else { &[] };
        let group_at = move |index: usize| Some((index, AsmGroup(operands.get(index)?.as_imm()? as u32)));
        std::iter::successors(group_at(AsmGroup::FIRST), move |(index, group)| group_at(index + 1 + group.count()))
    }

    /// The group that an operand of inline assembly belongs to, with the index of its flag word.
    pub fn asm_group_of(self, operand: usize) -> Option<(usize, AsmGroup)> {
        self.asm_groups().find(|(index, group)| (*index..=index + group.count()).contains(&operand))
    }
}
