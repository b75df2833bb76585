//! Call-frame directives.

use mird_target::PhysReg;

use super::cursor::Cursor;
use super::{Result, registers};
use crate::Cfi;

/// The arguments of a directive, which commas separate.
struct Arguments<'c, 't> {
    cursor: &'c mut Cursor<'t>,
    is_wave32: bool,
    is_first: bool,
}

impl Arguments<'_, '_> {
    fn separator(&mut self) -> Result<()> {
        if std::mem::take(&mut self.is_first) { Ok(()) } else { self.cursor.expect(b',') }
    }

    /// llc keeps only the DWARF number, so a register reads as the one that has that number.
    fn reg(&mut self) -> Result<Option<PhysReg>> {
        self.separator()?;
        if self.cursor.eat_prefix("<badreg>") {
            self.cursor.advance(0);
            return Ok(None);
        }
        let start = *self.cursor;
        let reg = registers::physical(self.cursor)?;
        let Some(number) = reg.dwarf_number(self.is_wave32) else {
            return start.error("the register has no DWARF number");
        };
        Ok(PhysReg::from_dwarf_number(number, self.is_wave32).or(Some(reg)))
    }

    fn offset(&mut self) -> Result<i64> {
        self.separator()?;
        self.cursor.signed()
    }

    fn count<T: TryFrom<u64>>(&mut self) -> Result<T> {
        self.separator()?;
        self.cursor.unsigned()
    }

    /// Reads at least one item, and more while a comma and then `start` follow.
    fn repeated<T>(&mut self, start: &[u8], read: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![read(self)?];
        while let mut ahead = *self.cursor
            && ahead.eat(b',')
            && start.contains(&ahead.peek())
        {
            items.push(read(self)?);
        }
        Ok(items)
    }
}

/// Reads the arguments of the directive called `word`, if there is one.
pub(super) fn directive(word: &str, is_wave32: bool, cursor: &mut Cursor<'_>) -> Result<Option<Cfi>> {
    let mut next = Arguments { cursor, is_wave32, is_first: true };
    Ok(Some(match word {
        "same_value" => Cfi::SameValue(next.reg()?),
        "remember_state" => Cfi::RememberState,
        "restore_state" => Cfi::RestoreState,
        "offset" => Cfi::Offset(next.reg()?, next.offset()?),
        "rel_offset" => Cfi::RelOffset(next.reg()?, next.offset()?),
        "def_cfa_register" => Cfi::DefCfaRegister(next.reg()?),
        "def_cfa_offset" => Cfi::DefCfaOffset(next.offset()?),
        "adjust_cfa_offset" => Cfi::AdjustCfaOffset(next.offset()?),
        "def_cfa" => Cfi::DefCfa(next.reg()?, next.offset()?),
        "llvm_def_aspace_cfa" => {
            Cfi::DefAddressSpaceCfa { reg: next.reg()?, offset: next.offset()?, address_space: next.count()? }
        }
        "restore" => Cfi::Restore(next.reg()?),
        "undefined" => Cfi::Undefined(next.reg()?),
        "register" => Cfi::Register(next.reg()?, next.reg()?),
        "escape" => Cfi::Escape(next.repeated(b"0", Arguments::count)?.into()),
        "window_save" => Cfi::WindowSave,
        "negate_ra_sign_state" => Cfi::NegateReturnAddressState,
        "llvm_register_pair" => {
            Cfi::RegisterPair { reg: next.reg()?, halves: [(next.reg()?, next.count()?), (next.reg()?, next.count()?)] }
        }
        "llvm_vector_registers" => Cfi::VectorRegisters {
            reg: next.reg()?,
            lanes: next.repeated(b"$<", |next| Ok((next.reg()?, next.count()?, next.count()?)))?.into(),
        },
        "llvm_vector_offset" => Cfi::VectorOffset {
            reg: next.reg()?,
            bits: next.count()?,
            mask: next.reg()?,
            mask_bits: next.count()?,
            offset: next.offset()?,
        },
        "llvm_vector_register_mask" => Cfi::VectorRegisterMask {
            reg: next.reg()?,
            copy: next.reg()?,
            bits: next.count()?,
            mask: next.reg()?,
            mask_bits: next.count()?,
        },
        _ => return Ok(None),
    }))
}
