//! The registers of each IR value. Constants are made in the preamble when first asked for.

use std::ops::Range;

use mird_ir::{Body, ConstId, Constant, Value};
use mird_mir::{InstFlags, Operand, TargetFlags, VReg};
use mird_target::op;
use rustc_hash::FxHashMap;

use crate::emit::Regs;
use crate::fold::float_operand;
use crate::translator::{Result, Translator, refuse};

/// For each value that has registers, their range in one shared list.
pub(crate) struct ValueMap {
    regs: Vec<VReg>,
    locals: Vec<Option<Range<u32>>>,
    constants: FxHashMap<ConstId, Range<u32>>,
}

impl ValueMap {
    pub fn new(body: &Body) -> ValueMap {
        ValueMap {
            regs: Vec::with_capacity(body.local_count()),
            locals: vec![None; body.local_count()],
            constants: FxHashMap::default(),
        }
    }

    pub fn get(&self, value: Value) -> Option<&[VReg]> {
        let range = match value {
            Value::Local(local) => self.locals[local.index()].as_ref(),
            _ => self.constants.get(&value.as_constant()?),
        }?;
        Some(&self.regs[range.start as usize..range.end as usize])
    }

    pub fn set(&mut self, value: Value, regs: &[VReg]) {
        let range = self.regs.len() as u32..(self.regs.len() + regs.len()) as u32;
        self.regs.extend_from_slice(regs);
        match value {
            Value::Local(local) => self.locals[local.index()] = Some(range),
            _ => self.constants.extend(value.as_constant().map(|constant| (constant, range))),
        }
    }
}

impl Translator<'_> {
    /// The register of each leaf of a value.
    pub fn regs(&mut self, value: Value) -> Result<Regs> {
        if let Some(known) = self.values.get(value) {
            return Ok(Regs::from_slice(known));
        }
        let (module, ty) = (self.ir.module, self.ir.ty(value));
        let leaves = self.types.leaves(ty)?;
        let mut regs = Regs::new();
        match value.as_constant() {
            Some(constant) if module.is_aggregate(ty) && !leaves.is_empty() => {
                for member in
                    (0..module.member_count(ty).unwrap_or(0)).map_while(|index| module.constant_member(constant, index))
                {
                    regs.extend(self.regs(Value::Constant(member))?);
                }
                self.values.set(value, &regs);
            }
            constant => {
                regs.extend(leaves.iter().map(|leaf| self.out.new_reg(leaf.ty)));
                self.values.set(value, &regs);
                if let (Some(constant), &[reg]) = (constant, &*regs) {
                    self.in_preamble(|this| this.materialize(constant, reg))?;
                }
            }
        }
        Ok(regs)
    }

    /// The register of a scalar or a vector.
    pub fn reg(&mut self, value: Value) -> Result<VReg> {
        if let Some(&[known]) = self.values.get(value) {
            return Ok(known);
        }
        match *self.regs(value)? {
            [reg] => Ok(reg),
            _ => {
                refuse(format!("expected a scalar or a vector, not `{}`", self.ir.module.type_name(self.ir.ty(value))))
            }
        }
    }

    /// The register of each of several scalars or vectors.
    pub fn each_reg(&mut self, values: &[Value]) -> Result<Regs> {
        values.iter().map(|&value| self.reg(value)).collect()
    }

    /// The register of the integer constant `value` of `bits`.
    pub fn int_reg(&mut self, bits: u32, value: i128) -> Result<VReg> {
        let module = self.ir.module;
        self.reg(Value::Constant(module.int_constant(module.intern_type(mird_ir::Type::Int(bits)), value)))
    }

    /// Makes `result` the same as `source`: with no instruction, unless it has a register already.
    pub fn forward(&mut self, result: Value, source: Value) -> Result {
        let source = self.reg(source)?;
        match self.values.get(result) {
            Some(&[reg]) => _ = self.out.copy(reg, source),
            _ => self.values.set(result, &[source]),
        }
        Ok(())
    }

    /// A number as the operand of a `G_CONSTANT` or `G_FCONSTANT`. `None` for any other constant.
    pub fn number_operand(&mut self, constant: ConstId) -> Result<Option<Operand>> {
        let (module, ty) = (self.ir.module, self.ir.module.constant_type(constant));
        let bits = module.size_in_bits(ty) as u32;
        Ok(Some(match *module.constant(constant) {
            Constant::Int(_) if bits <= 64 => {
                Operand::Int { bits: bits as u8, value: module.signed_value(constant).unwrap_or(0) as i64 }
            }
            Constant::Int(_) | Constant::WideInt(_) => {
                let mut decimal = String::new();
                module.write_constant(&mut decimal, constant);
                self.out.wide_int(bits, decimal)
            }
            Constant::Float(bits) => match self.types.float_kind(ty).and_then(|format| float_operand(format, bits)) {
                Some(operand) => operand,
                None => return refuse(format!("`{}` constants are not supported", module.type_name(ty))),
            },
            _ => return Ok(None),
        }))
    }

    fn materialize(&mut self, constant: ConstId, reg: VReg) -> Result {
        let module = self.ir.module;
        if let Some(number) = self.number_operand(constant)? {
            let opcode = if matches!(number, Operand::Float { .. }) { op::G_FCONSTANT } else { op::G_CONSTANT };
            self.out.compute(opcode, reg, &[number], InstFlags::empty());
            return Ok(());
        }
        match *module.constant(constant) {
            Constant::Undef | Constant::Poison => self.out.undef(reg),
            Constant::Null if self.out.ty(reg).is_pointer() => self.out.int(reg, 0),
            Constant::Global(global) => {
                let address = Operand::Global { global, offset: 0, flags: TargetFlags::default() };
                self.out.compute(op::G_GLOBAL_VALUE, reg, &[address], InstFlags::empty())
            }
            Constant::Zero | Constant::Aggregate(_) => {
                let length = module.vector_length(module.constant_type(constant)).unwrap_or(0);
                let members: Vec<_> = (0..length.into())
                    .filter_map(|index| module.constant_member(constant, index))
                    .map(Value::Constant)
                    .collect();
                match *self.each_reg(&members)? {
                    [only] => self.out.copy(reg, only),
                    ref elements => self.out.apply(op::G_BUILD_VECTOR, reg, elements),
                }
            }
            Constant::Expr(_) => return self.operation(Value::Constant(constant)),
            _ => {
                let mut text = String::new();
                module.write_typed_constant(&mut text, constant);
                return refuse(format!("the constant `{text}` is not supported"));
            }
        };
        Ok(())
    }
}
