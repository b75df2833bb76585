//! Call-frame directives and debug expressions.

use mird_target::PhysReg;

use super::Printer;
use crate::{Cfi, ExpressionId, dwarf};

impl Printer<'_> {
    fn cfi_reg(&mut self, reg: Option<PhysReg>) -> &mut Self {
        match reg {
            Some(reg) => self.reg(reg.into()),
            None => self.text("<badreg>"),
        }
    }

    fn and_reg(&mut self, reg: Option<PhysReg>) -> &mut Self {
        self.text(", ").cfi_reg(reg)
    }

    fn and(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.text(", ").number(number)
    }

    pub(super) fn cfi(&mut self, directive: &Cfi) {
        match *directive {
            Cfi::SameValue(reg) => self.text("same_value ").cfi_reg(reg),
            Cfi::RememberState => self.text("remember_state "),
            Cfi::RestoreState => self.text("restore_state "),
            Cfi::Offset(reg, offset) => self.text("offset ").cfi_reg(reg).and(offset),
            Cfi::RelOffset(reg, offset) => self.text("rel_offset ").cfi_reg(reg).and(offset),
            Cfi::DefCfaRegister(reg) => self.text("def_cfa_register ").cfi_reg(reg),
            Cfi::DefCfaOffset(offset) => self.text("def_cfa_offset ").number(offset),
            Cfi::AdjustCfaOffset(offset) => self.text("adjust_cfa_offset ").number(offset),
            Cfi::DefCfa(reg, offset) => self.text("def_cfa ").cfi_reg(reg).and(offset),
            Cfi::DefAddressSpaceCfa { reg, offset, address_space } => {
                self.text("llvm_def_aspace_cfa ").cfi_reg(reg).and(offset).and(address_space)
            }
            Cfi::Restore(reg) => self.text("restore ").cfi_reg(reg),
            Cfi::Undefined(reg) => self.text("undefined ").cfi_reg(reg),
            Cfi::Register(reg, copy) => self.text("register ").cfi_reg(reg).and_reg(copy),
            Cfi::Escape(ref bytes) => {
                self.text("escape ").list(bytes.iter(), |p, byte| _ = p.display(format_args!("0x{byte:02x}")));
                self
            }
            Cfi::WindowSave => self.text("window_save "),
            Cfi::NegateReturnAddressState => self.text("negate_ra_sign_state "),
            Cfi::RegisterPair { reg, halves } => {
                let start = self.text("llvm_register_pair ").cfi_reg(reg);
                halves.iter().fold(start, |p, (half, bits)| p.and_reg(*half).and(*bits))
            }
            Cfi::VectorRegisters { reg, ref lanes } => {
                let start = self.text("llvm_vector_registers ").cfi_reg(reg);
                lanes.iter().fold(start, |p, (vgpr, lane, bits)| p.and_reg(*vgpr).and(*lane).and(*bits))
            }
            Cfi::VectorOffset { reg, bits, mask, mask_bits, offset } => {
                self.text("llvm_vector_offset ").cfi_reg(reg).and(bits).and_reg(mask).and(mask_bits).and(offset)
            }
            Cfi::VectorRegisterMask { reg, copy, bits, mask, mask_bits } => self
                .text("llvm_vector_register_mask ")
                .cfi_reg(reg)
                .and_reg(copy)
                .and(bits)
                .and_reg(mask)
                .and(mask_bits),
        };
    }

    pub(super) fn expression(&mut self, id: ExpressionId) {
        let expression = self.f.pools.expression(id);
        self.text("!DIExpression(").list(expression.operations(), |p, (code, arguments)| {
            p.text(&dwarf::name(code).unwrap_or_else(|| code.to_string()));
            for (index, argument) in arguments.iter().enumerate() {
                let is_encoding = code == dwarf::CONVERT && index == 1;
                match dwarf::ENCODINGS.get((*argument as usize).wrapping_sub(1)).filter(|_| is_encoding) {
                    Some(name) => p.text(", DW_ATE_").text(name),
                    None => p.and(*argument),
                };
            }
        });
        self.text(")");
    }
}
