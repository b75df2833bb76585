//! Arithmetic, casts, comparisons, selects, address arithmetic and aggregates.

use mird_analysis::alias::{Operation, Step};
use mird_ir::{Detail, Flags, FloatKind, Inst, Opcode, Predicate, Value};
use mird_mir::{InstFlags, LowType, Operand, VReg};
use mird_target::op;

use crate::emit::{Regs, Target, read};
use crate::translator::{Result, Translator, refuse};

const FLAGS: [(Flags, InstFlags); 15] = [
    (Flags::NUW, InstFlags::NO_UNSIGNED_WRAP),
    (Flags::NSW, InstFlags::NO_SIGNED_WRAP),
    (Flags::EXACT, InstFlags::EXACT),
    (Flags::DISJOINT, InstFlags::DISJOINT),
    (Flags::NNEG, InstFlags::NON_NEGATIVE),
    (Flags::SAME_SIGN, InstFlags::SAME_SIGN),
    (Flags::IN_BOUNDS, InstFlags::IN_BOUNDS),
    (Flags::NUSW, InstFlags::NO_UNSIGNED_SIGNED_WRAP),
    (Flags::NNAN, InstFlags::NO_NANS),
    (Flags::NINF, InstFlags::NO_INFS),
    (Flags::NSZ, InstFlags::NO_SIGNED_ZEROS),
    (Flags::ARCP, InstFlags::ALLOW_RECIPROCAL),
    (Flags::CONTRACT, InstFlags::CONTRACT),
    (Flags::AFN, InstFlags::APPROXIMATE_FUNCTIONS),
    (Flags::REASSOC, InstFlags::REASSOCIATE),
];

/// The generic instruction that does just what an IR instruction does.
pub(crate) fn counterpart(opcode: Opcode) -> Option<mird_target::Opcode> {
    Some(match opcode {
        Opcode::FNeg => op::G_FNEG,
        Opcode::Add => op::G_ADD,
        Opcode::FAdd => op::G_FADD,
        Opcode::Sub => op::G_SUB,
        Opcode::FSub => op::G_FSUB,
        Opcode::Mul => op::G_MUL,
        Opcode::FMul => op::G_FMUL,
        Opcode::UDiv => op::G_UDIV,
        Opcode::SDiv => op::G_SDIV,
        Opcode::FDiv => op::G_FDIV,
        Opcode::URem => op::G_UREM,
        Opcode::SRem => op::G_SREM,
        Opcode::FRem => op::G_FREM,
        Opcode::Shl => op::G_SHL,
        Opcode::LShr => op::G_LSHR,
        Opcode::AShr => op::G_ASHR,
        Opcode::And => op::G_AND,
        Opcode::Or => op::G_OR,
        Opcode::Xor => op::G_XOR,
        Opcode::Trunc => op::G_TRUNC,
        Opcode::ZExt => op::G_ZEXT,
        Opcode::SExt => op::G_SEXT,
        Opcode::FpToUi => op::G_FPTOUI,
        Opcode::FpToSi => op::G_FPTOSI,
        Opcode::UiToFp => op::G_UITOFP,
        Opcode::SiToFp => op::G_SITOFP,
        Opcode::FpTrunc => op::G_FPTRUNC,
        Opcode::FpExt => op::G_FPEXT,
        Opcode::PtrToInt | Opcode::PtrToAddr => op::G_PTRTOINT,
        Opcode::IntToPtr => op::G_INTTOPTR,
        Opcode::BitCast => op::G_BITCAST,
        Opcode::AddrSpaceCast => op::G_ADDRSPACE_CAST,
        _ => return None,
    })
}

/// The operand for a comparison's condition.
pub(crate) fn predicate_operand(predicate: Predicate, is_float: bool) -> Operand {
    let (names, first) = if is_float {
        (&Operand::FLOAT_PREDICATES[..], 0)
    } else {
        (&Operand::INT_PREDICATES[..], Operand::FIRST_INT_PREDICATE)
    };
    let index =
        names.iter().position(|name| *name == predicate.name()).expect("the reader checks that a predicate fits");
    Operand::Predicate(first + index as u8)
}

impl Translator<'_> {
    /// The flags of the instruction that computes `value`. A constant expression's are dropped.
    pub fn flags(&self, value: Value) -> InstFlags {
        let Some(inst) = self.ir.inst(value) else { return InstFlags::empty() };
        let mut flags: InstFlags = FLAGS.iter().filter(|pair| inst.flags.contains(pair.0)).map(|pair| pair.1).collect();
        flags.set(InstFlags::UNPREDICTABLE, self.ir.body.attachment(inst, "unpredictable").is_some());
        flags
    }

    /// Generic types do not tell `bfloat` from `half`, so llc refuses to compute with it.
    pub fn refuse_bfloat(&self, result: Value, operands: &[Value]) -> Result {
        let is_bfloat = |&value: &Value| self.types.float_kind(self.ir.ty(value)) == Some(FloatKind::BFloat);
        if is_bfloat(&result) || operands.iter().any(is_bfloat) {
            return refuse("computing with `bfloat` is not supported: generic instructions cannot tell it from `half`");
        }
        Ok(())
    }

    /// Computes `result` from `operands` by one generic instruction.
    pub fn direct(&mut self, opcode: mird_target::Opcode, result: Value, operands: &[Value]) -> Result {
        self.refuse_bfloat(result, operands)?;
        let (inputs, target) = (self.each_reg(operands)?, self.reg(result)?);
        self.out.apply_with(opcode, target, &inputs, self.flags(result));
        Ok(())
    }

    /// Translates an instruction or a constant expression that only computes.
    pub fn operation(&mut self, result: Value) -> Result {
        let operation = self.ir.operation(result).expect("only operations are translated");
        match (operation.opcode, &*operation.operands) {
            (Opcode::BitCast, &[source])
                if self.types.low(self.ir.ty(source))? == self.types.low(self.ir.ty(result))? =>
            {
                // A constant is cast to its own type to keep it from being folded.
                if self.ir.int(source).is_some() {
                    self.direct(op::G_CONSTANT_FOLD_BARRIER, result, &[source])
                } else {
                    self.forward(result, source)
                }
            }
            (Opcode::GetElementPtr, _) => self.element_pointer(result, &operation),
            (Opcode::ICmp | Opcode::FCmp, operands) => self.compare(result, operands, operation.opcode == Opcode::FCmp),
            (Opcode::Select, &[condition, yes, no]) => self.select(result, condition, yes, no),
            (Opcode::Freeze, &[source]) => {
                for (target, source) in self.regs(result)?.into_iter().zip(self.regs(source)?) {
                    self.out.apply(op::G_FREEZE, target, &[source]);
                }
                Ok(())
            }
            (Opcode::ExtractElement, &[vector, index]) => self.extract_element(result, vector, index),
            (Opcode::InsertElement, &[vector, element, index]) => self.insert_element(result, vector, element, index),
            (Opcode::ShuffleVector, &[left, right, mask]) => self.shuffle(result, [left, right], mask),
            (opcode, operands) => match counterpart(opcode) {
                Some(generic) => self.direct(generic, result, operands),
                None => refuse(format!("`{}` is not supported", opcode.name())),
            },
        }
    }

    fn compare(&mut self, result: Value, operands: &[Value], is_float: bool) -> Result {
        self.refuse_bfloat(result, operands)?;
        let (inputs, target) = (self.each_reg(operands)?, self.reg(result)?);
        let Some(&Detail::Compare(predicate)) = self.ir.inst(result).map(|inst| &inst.detail) else {
            return refuse("a comparison cannot be a constant expression");
        };
        if matches!(predicate, Predicate::False | Predicate::True) {
            let (module, ty) = (self.ir.module, self.ir.ty(result));
            let mut outcome = module.int_constant(mird_ir::TypeId::I1, (predicate == Predicate::True).into());
            if let Some(length) = module.vector_length(ty) {
                outcome =
                    module.intern_constant(ty, mird_ir::Constant::Aggregate(vec![outcome; length as usize].into()));
            }
            let outcome = self.reg(Value::Constant(outcome))?;
            self.out.copy(target, outcome);
        } else {
            let operands = [predicate_operand(predicate, is_float), read(inputs[0]), read(inputs[1])];
            self.out.compute(if is_float { op::G_FCMP } else { op::G_ICMP }, target, &operands, self.flags(result));
        }
        Ok(())
    }

    fn select(&mut self, result: Value, condition: Value, yes: Value, no: Value) -> Result {
        let condition = self.reg(condition)?;
        let (targets, yes, no) = (self.regs(result)?, self.regs(yes)?, self.regs(no)?);
        for ((target, yes), no) in targets.into_iter().zip(yes).zip(no) {
            self.out.apply_with(op::G_SELECT, target, &[condition, yes, no], self.flags(result));
        }
        Ok(())
    }

    /// `extractvalue` and `insertvalue` only pick among registers that exist.
    pub fn member(&mut self, result: Value, inst: &Inst) -> Result {
        let (Detail::Indices(path), operands) = (&inst.detail, self.ir.body.operands(inst)) else { return Ok(()) };
        let first = self.types.first_leaf(self.ir.ty(operands[0]), path)?;
        let mut regs = self.regs(operands[0])?;
        if let Some(&inserted) = operands.get(1) {
            for (place, reg) in regs.iter_mut().skip(first).zip(self.regs(inserted)?) {
                *place = reg;
            }
        } else {
            regs = regs.into_iter().skip(first).take(self.types.leaves(inst.ty)?.len()).collect::<Regs>();
        }
        if regs.len() != self.types.leaves(inst.ty)?.len() {
            return refuse("the aggregate is too large to address");
        }
        self.values.set(result, &regs);
        Ok(())
    }

    fn element_pointer(&mut self, result: Value, operation: &Operation) -> Result {
        let (ir, flags) = (self.ir, self.flags(result));
        let mut base = self.reg(operation.operands[0])?;
        let ty = self.types.low(ir.ty(result))?;
        if ty.is_vector() && !self.out.ty(base).is_vector() {
            base = self.out.splat(ty, base);
        }
        let mut offset = 0i64;
        for step in ir.steps(operation) {
            let (index, stride) = match step {
                Step::Field(bytes) => (Ok(1), bytes),
                Step::Element(index, stride) => {
                    (ir.int(index).and_then(|value| i64::try_from(value).ok()).ok_or(index), stride)
                }
            };
            match index {
                Ok(count) => offset = offset.wrapping_add(count.wrapping_mul(stride as i64)),
                Err(index) => {
                    if offset != 0 {
                        let constant = self.out.int(self.types.offset_type(ty), offset.into());
                        base = self.add_offset(ty.into(), base, constant, std::mem::take(&mut offset), flags);
                    }
                    let scaled = self.scaled_index(index, stride, self.types.offset_type(ty), flags)?;
                    base = self.out.apply_with(op::G_PTR_ADD, ty, &[base, scaled], flags);
                }
            }
        }
        let constant = (offset != 0).then(|| self.out.int(self.types.offset_type(ty), offset.into()));
        let target = self.reg(result)?;
        match constant {
            Some(constant) => self.add_offset(target.into(), base, constant, offset, flags),
            None => self.out.copy(target, base),
        };
        Ok(())
    }

    /// Adds `constant`, which holds `offset`. A step forwards that cannot wrap as signed cannot wrap at all.
    fn add_offset(&mut self, target: Target, base: VReg, constant: VReg, offset: i64, mut flags: InstFlags) -> VReg {
        if offset >= 0 && flags.contains(InstFlags::NO_UNSIGNED_SIGNED_WRAP) {
            flags |= InstFlags::NO_UNSIGNED_WRAP;
        }
        self.out.apply_with(op::G_PTR_ADD, target, &[base, constant], flags)
    }

    fn scaled_index(&mut self, index: Value, stride: u64, ty: LowType, flags: InstFlags) -> Result<VReg> {
        let mut index = self.reg(index)?;
        let own = self.out.ty(index);
        if own != ty {
            if ty.is_vector() && !own.is_vector() {
                index = self.out.splat(own.with_elements(ty.elements), index);
            }
            index = self.out.resize(op::G_SEXT, ty, index);
        }
        if stride == 1 {
            return Ok(index);
        }
        let mut no_wrap = flags & InstFlags::NO_UNSIGNED_WRAP;
        no_wrap.set(InstFlags::NO_SIGNED_WRAP, flags.contains(InstFlags::NO_UNSIGNED_SIGNED_WRAP));
        let stride = self.out.int(ty, stride.into());
        Ok(self.out.apply_with(op::G_MUL, ty, &[index, stride], no_wrap))
    }
}
