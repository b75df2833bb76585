//! Debug records: where a source variable's value is.

use mird_ir::{Constant, DebugRecordKind, Detail, Field, Inst, MetadataId, MetadataKind, Opcode, Value};
use mird_mir::{DebugLoc, DebugVariable, Expression, Operand, Reg, RegFlags, RegOperand, dwarf};
use mird_target::op;

use crate::translator::{Result, Translator, refuse};

/// The second operand of a `DBG_VALUE` whose first is the variable's address, or a constant.
const INDIRECT: Operand = Operand::Imm(0);

fn debug_read(reg: impl Into<Reg>) -> Operand {
    RegOperand::new(reg, RegFlags::DEBUG).into()
}

impl Translator<'_> {
    fn expression(&self, node: MetadataId) -> Result<Expression> {
        let Some(node) = self.ir.module.metadata(node).filter(|node| node.kind == MetadataKind::Expression) else {
            return refuse("expected a `!DIExpression`");
        };
        let word = |field: &Field| match field.as_int().or_else(|| dwarf::code(field.as_str()?)) {
            Some(word) => Ok(word),
            None => refuse(format!("`{}` is not supported in a `!DIExpression`", field.as_str().unwrap_or_default())),
        };
        node.fields.iter().map(word).collect::<Result<_>>().map(Expression)
    }

    pub fn debug_record(&mut self, inst: &Inst) -> Result {
        let Detail::DebugRecord { kind, is_list } = inst.detail else { return Ok(()) };
        self.out.cursor.location = inst.debug_location.map_or(DebugLoc::None, DebugLoc::Node);
        let (variable, expression, locations) = match *self.ir.body.operands(inst) {
            [Value::Metadata(label)] if kind == DebugRecordKind::Label => {
                self.out.append(op::DBG_LABEL, &[Operand::Metadata(label)]);
                return Ok(());
            }
            [Value::Metadata(variable), Value::Metadata(expression), ref locations @ ..] => {
                (variable, self.expression(expression)?, locations)
            }
            _ => return refuse("a debug record needs a variable and an expression"),
        };
        if expression.0.first() == Some(&dwarf::ENTRY_VALUE) {
            return refuse("`DW_OP_LLVM_entry_value` is not supported");
        }
        let location = locations.first().copied().filter(|location| location.as_metadata().is_none());
        match location {
            Some(address) if kind == DebugRecordKind::Declare => self.declare(variable, expression, address),
            None if kind == DebugRecordKind::Declare => Ok(()),
            Some(value) if !is_list => self.debug_value(variable, expression, value),
            _ => {
                self.append_debug_value([debug_read(Reg::NONE), INDIRECT], variable, expression);
                Ok(())
            }
        }
    }

    fn append_debug_value(&mut self, [place, indirection]: [Operand; 2], variable: MetadataId, expression: Expression) {
        let expression = Operand::Expression(self.out.f.pools.add_expression(expression));
        let inst = self.out.append(op::DBG_VALUE, &[place, indirection, Operand::Metadata(variable), expression]);
        // llc builds those of registers apart from other instructions, and does not mark them.
        if place.is_reg() && self.out.f.inst(inst).extras().is_some() {
            self.out.f.set_extras(inst, mird_mir::InstExtras::default());
        }
    }

    fn declare(&mut self, variable: MetadataId, expression: Expression, address: Value) -> Result {
        if let Some(index) = self.stack_object(address) {
            let expression = self.out.f.pools.add_expression(expression);
            self.out.f.frame[index].variable =
                Some(DebugVariable { variable, expression, location: self.out.cursor.location });
        } else if !matches!(self.ir.constant(address), Some(Constant::Undef | Constant::Poison)) {
            let address = self.reg(address)?;
            self.append_debug_value([debug_read(address), INDIRECT], variable, expression);
        }
        Ok(())
    }

    fn debug_value(&mut self, variable: MetadataId, mut expression: Expression, value: Value) -> Result {
        if value.as_constant().is_some() {
            let constant = self.debug_constant(value)?;
            self.append_debug_value([constant, INDIRECT], variable, expression);
        } else if let Some(index) =
            (expression.0.first() == Some(&dwarf::DEREF)).then(|| self.stack_object(value)).flatten()
        {
            // A stack slot outlives the register that holds its address.
            expression.0.remove(0);
            self.append_debug_value([index.into(), INDIRECT], variable, expression);
        } else {
            for reg in self.regs(value)? {
                self.append_debug_value([debug_read(reg), debug_read(Reg::NONE)], variable, expression.clone());
            }
        }
        Ok(())
    }

    /// A number as an immediate. Any other constant is dropped.
    fn debug_constant(&mut self, value: Value) -> Result<Operand> {
        let value = self
            .ir
            .operation(value)
            .filter(|cast| cast.opcode == Opcode::IntToPtr)
            .map_or(value, |cast| cast.operands[0]);
        Ok(match value.as_constant().map(|constant| self.number_operand(constant)).transpose()?.flatten() {
            Some(Operand::Int { bits: 1, value }) => Operand::Imm(value & 1),
            Some(Operand::Int { value, .. }) => Operand::Imm(value),
            Some(number) => number,
            None if self.ir.constant(value) == Some(&Constant::Null) => Operand::Imm(0),
            None => debug_read(Reg::NONE),
        })
    }
}
