//! Calls to intrinsics. Those with no generic instruction of their own become `G_INTRINSIC`.

mod retired;
mod table;

use mird_ir::{Flags, FloatKind, Inst, MetadataKind, Value};
use mird_mir::{Align, InstFlags, MemFlags, Operand, Properties};
use mird_target::{Feature, Intrinsic, Opcode, intrinsic, op};
use table::Shape;

use crate::emit::{def, implicit, read};
use crate::translator::{Result, Translator, refuse};

/// The rounding modes of `llvm.fptrunc.round`, with LLVM's numbers.
const ROUNDING_MODES: [(&str, i64); 6] = [
    ("round.towardzero", 0),
    ("round.tonearest", 1),
    ("round.upward", 2),
    ("round.downward", 3),
    ("round.tonearestaway", 4),
    ("round.dynamic", 7),
];

impl<'a> Translator<'a> {
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, result: Value, inst: &'a Inst) -> Result {
        let arguments = self.ir.body.arguments(inst);
        let Some(shape) = table::shape(intrinsic) else { return self.special_intrinsic(intrinsic, result, inst) };
        match (shape, arguments) {
            (Shape::Nothing, _) => Ok(()),
            (Shape::Identity, &[source, ..]) => self.apply_to_first(op::COPY, result, source),
            (Shape::Arithmetic(opcode), _) => self.direct(opcode, result, arguments),
            (Shape::Plain(opcode) | Shape::Flagged(opcode), _) => {
                if inst.call().is_some_and(|call| call.attributes.has_string("trap-func-name")) {
                    return refuse("`trap-func-name` is not supported");
                }
                let mut operands: Vec<_> = self.regs(result)?.into_iter().map(def).collect();
                self.add_arguments(intrinsic, arguments, &mut operands)?;
                let flags = if matches!(shape, Shape::Flagged(_)) { self.flags(result) } else { InstFlags::empty() };
                self.out.append_with(opcode, &operands, flags, &[]);
                Ok(())
            }
            (Shape::Strict(opcode), [values @ .., _rounding, exceptions]) => {
                let mut flags = self.flags(result);
                flags.set(InstFlags::NO_FP_EXCEPT, self.metadata_string(*exceptions) == Some("fpexcept.ignore"));
                let (inputs, target) = (self.each_reg(values)?, self.reg(result)?);
                self.out.apply_with(opcode, target, &inputs, flags);
                Ok(())
            }
            _ => refuse(format!("too few arguments for `{}`", intrinsic.name())),
        }
    }

    fn metadata_string(&self, value: Value) -> Option<&'a str> {
        self.ir.module.metadata(value.as_metadata()?)?.fields.first()?.as_str()
    }

    fn apply_to_first(&mut self, opcode: Opcode, result: Value, source: Value) -> Result {
        let (target, source) = (self.reg(result)?, self.reg(source)?);
        self.out.apply(opcode, target, &[source]);
        Ok(())
    }

    fn special_intrinsic(&mut self, intrinsic: Intrinsic, result: Value, inst: &'a Inst) -> Result {
        use intrinsic::*;
        let arguments = self.ir.body.arguments(inst);
        let zero_is_poison = || arguments.get(1).is_some_and(|&flag| self.ir.int(flag) != Some(0));
        match (intrinsic, arguments) {
            (CONVERT_TO_FP16, [_]) => self.direct(op::G_FPTRUNC, result, arguments),
            (CONVERT_FROM_FP16, [_]) => self.direct(op::G_FPEXT, result, arguments),
            (ABS, &[source, _]) => self.direct(op::G_ABS, result, &[source]),
            (CTLZ, &[source, ..]) => {
                self.apply_to_first(if zero_is_poison() { op::G_CTLZ_ZERO_UNDEF } else { op::G_CTLZ }, result, source)
            }
            (CTTZ, &[source, ..]) => {
                self.apply_to_first(if zero_is_poison() { op::G_CTTZ_ZERO_UNDEF } else { op::G_CTTZ }, result, source)
            }
            (FMULADD, [_, _, _]) => self.multiply_add(result, arguments),
            (FPTRUNC_ROUND, &[source, mode]) => self.truncate_with_rounding(result, source, mode),
            (VECTOR_REDUCE_FADD, &[start, vector]) => {
                self.reduce([op::G_FADD, op::G_VECREDUCE_FADD, op::G_VECREDUCE_SEQ_FADD], result, start, vector)
            }
            (VECTOR_REDUCE_FMUL, &[start, vector]) => {
                self.reduce([op::G_FMUL, op::G_VECREDUCE_FMUL, op::G_VECREDUCE_SEQ_FMUL], result, start, vector)
            }
            (VECTOR_EXTRACT, &[vector, index]) => self.subvector(result, vector, None, index),
            (VECTOR_INSERT, &[vector, part, index]) => self.subvector(result, vector, Some(part), index),
            (VECTOR_INTERLEAVE2, [_, _]) => self.interleave(result, arguments),
            (VECTOR_DEINTERLEAVE2, &[source]) => self.deinterleave(result, source),
            (MEMCPY, _) => self.bulk_memory(op::G_MEMCPY, inst),
            (MEMCPY_INLINE, _) => self.bulk_memory(op::G_MEMCPY_INLINE, inst),
            (MEMMOVE, _) => self.bulk_memory(op::G_MEMMOVE, inst),
            (MEMSET, _) => self.bulk_memory(op::G_MEMSET, inst),
            (PREFETCH, &[pointer, is_write, _, _]) => self.prefetch(pointer, is_write, arguments),
            (LIFETIME_START, &[.., object]) => self.lifetime(op::LIFETIME_START, object),
            (LIFETIME_END, &[.., object]) => self.lifetime(op::LIFETIME_END, object),
            (INVARIANT_START, _) => self.reg(result).map(|target| _ = self.out.undef(target)),
            (ALLOW_RUNTIME_CHECK | ALLOW_UBSAN_CHECK, _) => self.apply_to_first(
                op::COPY,
                result,
                Value::Constant(self.ir.module.int_constant(mird_ir::TypeId::I1, 1)),
            ),
            (FAKE_USE, _) => self.fake_use(arguments),
            (EXPERIMENTAL_CONVERGENCE_ANCHOR, _) => self.convergence_token(op::CONVERGENCECTRL_ANCHOR, result, inst),
            (EXPERIMENTAL_CONVERGENCE_ENTRY, _) => self.convergence_token(op::CONVERGENCECTRL_ENTRY, result, inst),
            (EXPERIMENTAL_CONVERGENCE_LOOP, _) => self.convergence_token(op::CONVERGENCECTRL_LOOP, result, inst),
            (
                OBJECTSIZE | IS_CONSTANT | VA_START | STACKGUARD | STACKPROTECTOR | LOCALESCAPE | EH_TYPEID_FOR
                | VSCALE | STEPVECTOR,
                _,
            ) => refuse(format!("`{}` is not supported", intrinsic.name())),
            _ => self.opaque_intrinsic(intrinsic, result, inst),
        }
    }

    /// Adds each argument as an immediate, as metadata or as a register.
    fn add_arguments(&mut self, intrinsic: Intrinsic, arguments: &[Value], operands: &mut Vec<Operand>) -> Result {
        for (index, &argument) in arguments.iter().enumerate() {
            operands.push(match argument {
                _ if intrinsic.is_immarg(index) => match argument
                    .as_constant()
                    .map(|constant| self.number_operand(constant))
                    .transpose()?
                    .flatten()
                {
                    Some(Operand::Int { value, .. }) => Operand::Imm(value),
                    Some(float @ Operand::Float { .. }) => float,
                    _ => return refuse(format!("argument {} of `{}` must be a constant", index + 1, intrinsic.name())),
                },
                Value::Metadata(node)
                    if self.ir.module.metadata(node).is_some_and(|node| node.kind != MetadataKind::String) =>
                {
                    Operand::Metadata(node)
                }
                Value::Metadata(_) => return refuse(format!("`{}` is not supported", intrinsic.name())),
                _ => read(self.reg(argument)?),
            });
        }
        Ok(())
    }

    pub fn opaque_intrinsic(&mut self, intrinsic: Intrinsic, result: Value, inst: &'a Inst) -> Result {
        let mut operands: Vec<_> = self.regs(result)?.into_iter().map(def).collect();
        operands.push(Operand::Intrinsic(intrinsic));
        self.add_arguments(intrinsic, self.ir.body.arguments(inst), &mut operands)?;
        operands.extend(self.controlling_token(inst)?.map(implicit));
        let has_side_effects = intrinsic.accesses_memory();
        let opcode = match (intrinsic.is_convergent(), has_side_effects) {
            (false, false) => op::G_INTRINSIC,
            (false, true) => op::G_INTRINSIC_W_SIDE_EFFECTS,
            (true, false) => op::G_INTRINSIC_CONVERGENT,
            (true, true) => op::G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS,
        };
        let access = self.intrinsic_access(intrinsic, inst);
        self.out.append_with(opcode, &operands, self.flags(result), access.as_slice());
        Ok(())
    }

    /// The register of the token in a call's `convergencectrl` bundle.
    pub fn controlling_token(&mut self, inst: &Inst) -> Result<Option<mird_mir::VReg>> {
        let bundle = inst.call().and_then(|call| call.bundles.iter().find(|(tag, _)| &**tag == "convergencectrl"));
        let token = bundle.and_then(|(_, range)| self.ir.body.operands(inst)[range.clone()].first());
        token.map(|&token| self.reg(token)).transpose()
    }

    fn convergence_token(&mut self, opcode: Opcode, result: Value, inst: &Inst) -> Result {
        let mut operands = vec![def(self.reg(result)?)];
        operands.extend(self.controlling_token(inst)?.map(read));
        self.out.append(opcode, &operands);
        Ok(())
    }

    /// Whether a fused multiply-add beats the two instructions, in this function's denormal mode.
    fn prefers_fused(&self, format: Option<FloatKind>) -> bool {
        let (subtarget, mode) = (&self.out.f.subtarget, self.out.f.info.mode);
        let (is_full_rate, has_accumulating_form) = (subtarget.has(Feature::FastFmaf), subtarget.has(Feature::DlInsts));
        match format {
            Some(FloatKind::Double) => true,
            Some(FloatKind::Half) => {
                subtarget.has_16bit_insts() && (mode.fp64_fp16_input_denormals || mode.fp64_fp16_output_denormals)
            }
            Some(FloatKind::Float) if !subtarget.has(Feature::MadMacF32Insts) => is_full_rate,
            // The unfused `mad` flushes denormals, so it competes only where they are flushed anyway.
            Some(FloatKind::Float) if mode.fp32_input_denormals || mode.fp32_output_denormals => {
                is_full_rate || has_accumulating_form
            }
            Some(FloatKind::Float) => is_full_rate && has_accumulating_form,
            _ => false,
        }
    }

    fn multiply_add(&mut self, result: Value, arguments: &[Value]) -> Result {
        let (target, inputs, flags) = (self.reg(result)?, self.each_reg(arguments)?, self.flags(result));
        if self.prefers_fused(self.types.float_kind(self.ir.ty(result))) {
            self.out.apply_with(op::G_FMA, target, &inputs, flags);
        } else {
            let product = self.out.apply_with(op::G_FMUL, self.out.ty(target), &inputs[..2], flags);
            self.out.apply_with(op::G_FADD, target, &[product, inputs[2]], flags);
        }
        Ok(())
    }

    fn truncate_with_rounding(&mut self, result: Value, source: Value, mode: Value) -> Result {
        let Some(&(_, mode)) = ROUNDING_MODES.iter().find(|known| Some(known.0) == self.metadata_string(mode)) else {
            return refuse("expected a rounding mode");
        };
        let (target, source) = (self.reg(result)?, self.reg(source)?);
        self.out.compute(
            op::G_INTRINSIC_FPTRUNC_ROUND,
            target,
            &[read(source), Operand::Imm(mode)],
            self.flags(result),
        );
        Ok(())
    }

    /// A floating-point reduction keeps its order unless it may be reassociated.
    fn reduce(
        &mut self,
        [scalar, unordered, ordered]: [Opcode; 3],
        result: Value,
        start: Value,
        vector: Value,
    ) -> Result {
        let (target, start, mut rest, flags) =
            (self.reg(result)?, self.reg(start)?, self.reg(vector)?, self.flags(result));
        if self.ir.inst(result).is_some_and(|inst| inst.flags.contains(Flags::REASSOC)) {
            rest = self.out.apply_with(unordered, self.out.ty(target), &[rest], flags);
        }
        self.out.apply_with(
            if self.out.ty(rest).is_vector() { ordered } else { scalar },
            target,
            &[start, rest],
            flags,
        );
        Ok(())
    }

    fn interleave(&mut self, result: Value, halves: &[Value]) -> Result {
        let (halves, target) = (self.each_reg(halves)?, self.reg(result)?);
        let length = self.out.ty(halves[0]).elements as i32;
        if length == 0 {
            return refuse("interleaving vectors of one element is not supported");
        }
        self.shuffle_regs(target, [halves[0], halves[1]], (0..length).flat_map(|lane| [lane, lane + length]));
        Ok(())
    }

    fn deinterleave(&mut self, result: Value, source: Value) -> Result {
        let source = self.reg(source)?;
        let unused = self.out.undef(self.out.ty(source));
        for (target, first) in self.regs(result)?.into_iter().zip(0..) {
            let length = self.out.ty(target).elements as i32;
            if length == 0 {
                return refuse("deinterleaving into vectors of one element is not supported");
            }
            self.shuffle_regs(target, [source, unused], (0..length).map(|lane| 2 * lane + first));
        }
        Ok(())
    }

    fn prefetch(&mut self, pointer: Value, is_write: Value, arguments: &[Value]) -> Result {
        let mut operands = Vec::new();
        self.add_arguments(intrinsic::PREFETCH, arguments, &mut operands)?;
        let flags = if self.ir.int(is_write) == Some(0) { MemFlags::LOAD } else { MemFlags::STORE };
        let access = self.access_through(pointer, None, flags, None, Align::default());
        self.out.append_with(op::G_PREFETCH, &operands, InstFlags::empty(), &[access]);
        Ok(())
    }

    /// Only stack coloring reads these, and only an optimized function has that.
    fn lifetime(&mut self, opcode: Opcode, object: Value) -> Result {
        if self.likelihood.is_some()
            && let Some(index) = self.stack_object(self.ir.strip_casts(object))
        {
            self.out.append(opcode, &[index.into()]);
        }
        Ok(())
    }

    fn fake_use(&mut self, arguments: &[Value]) -> Result {
        let mut operands = Vec::new();
        for &argument in arguments {
            operands.extend(self.regs(argument)?.into_iter().map(read));
        }
        self.out.append(op::FAKE_USE, &operands);
        self.out.f.properties |= Properties::HAS_FAKE_USES;
        Ok(())
    }
}
