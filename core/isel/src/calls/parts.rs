//! Cuts a value into the parts that a convention passes, and puts it together again.

use mird_mir::{LowType, VReg};
use mird_target::{Opcode, op};

use super::convention::Shape;
use crate::emit::{Emitter, Regs, Target};
use crate::types::scalar;

impl Emitter<'_> {
    /// Says of a register that only its low `bits` are not known from an extension.
    pub(super) fn assert_extended(&mut self, extension: Option<Opcode>, reg: VReg, bits: u32) -> VReg {
        let Some(extension) = extension else { return reg };
        let opcode = if extension == op::G_SEXT { op::G_ASSERT_SEXT } else { op::G_ASSERT_ZEXT };
        self.apply_imm(opcode, self.ty(reg), reg, bits.into())
    }

    /// Makes `whole` from `parts`, which are not of its type.
    pub(super) fn assemble(&mut self, whole: VReg, shape: &Shape, parts: &[VReg]) {
        let (ty, part) = (shape.ty, self.ty(parts[0]));
        let total = part.bits() * parts.len() as u64;
        match *parts {
            [only] if total == ty.bits() => _ = self.apply(op::G_BITCAST, whole, &[only]),
            _ if part.is_vector() => self.assemble_from_pairs(whole, ty, parts),
            _ if ty.is_vector() => self.assemble_vector(whole, ty, parts),
            [only] => {
                let known = self.assert_extended(shape.passing.extension, only, ty.element.bits);
                self.apply(op::G_TRUNC, whole, &[known]);
            }
            _ => _ = self.merge(whole.into(), ty, parts),
        }
    }

    /// Joins scalars, and drops the bits beyond those of `ty`.
    fn merge(&mut self, target: Target, ty: LowType, parts: &[VReg]) -> VReg {
        let total = self.ty(parts[0]).bits() * parts.len() as u64;
        if total == ty.bits() {
            return self.apply(op::G_MERGE_VALUES, target, parts);
        }
        let wide = self.apply(op::G_MERGE_VALUES, scalar(total), parts);
        self.apply(op::G_TRUNC, target, &[wide])
    }

    fn assemble_from_pairs(&mut self, whole: VReg, ty: LowType, pairs: &[VReg]) {
        let padded = ty.with_elements(2 * pairs.len() as u32);
        if padded == ty {
            self.apply(op::G_CONCAT_VECTORS, whole, pairs);
        } else if ty.is_vector() {
            let joined = self.apply(op::G_CONCAT_VECTORS, padded, pairs);
            let elements = self.split(ty.element_type(), joined);
            self.apply(op::G_BUILD_VECTOR, whole, &elements[..ty.elements as usize]);
        } else {
            let unused = self.new_reg(ty);
            self.split_into(&[whole, unused], pairs[0]);
        }
    }

    fn assemble_vector(&mut self, whole: VReg, ty: LowType, parts: &[VReg]) {
        let (element, part, length) = (self.ty(whole).element_type(), self.ty(parts[0]), ty.elements as usize);
        if element.bits() >= part.bits() {
            let elements: Regs = parts
                .chunks(parts.len() / length)
                .map(|parts| match *parts {
                    [only] => {
                        self.f[only].ty = Some(element);
                        only
                    }
                    _ => self.merge(element.into(), element, parts),
                })
                .collect();
            self.apply(op::G_BUILD_VECTOR, whole, &elements);
            return;
        }
        let mut widened = Regs::from_slice(parts);
        if parts.len() < length {
            widened.clear();
            for &packed in parts {
                for narrow in self.split(element, packed) {
                    widened.push(self.apply(op::G_ANYEXT, part, &[narrow]));
                }
            }
        }
        let wide = self.apply(op::G_BUILD_VECTOR, part.with_elements(ty.elements), &widened[..length]);
        self.apply(op::G_TRUNC, whole, &[wide]);
    }

    /// Fills `parts` from `whole`, which is not of their type.
    pub(super) fn disassemble(&mut self, whole: VReg, shape: &Shape, parts: &[VReg]) {
        let (ty, part) = (shape.ty, self.ty(parts[0]));
        let extension = shape.passing.extension.unwrap_or(op::G_ANYEXT);
        let total = part.bits() * parts.len() as u64;
        let source = match *parts {
            [only] if !ty.is_vector() && !part.is_vector() => {
                self.apply(extension, only, &[whole]);
                return;
            }
            // Pairs of `bfloat`s. llc 22 passes one element a register, and loses those that are left over.
            _ if !part.is_vector() && parts.len() < ty.elements as usize => {
                let even = if total == ty.bits() {
                    whole
                } else {
                    self.pad_by_one(ty.with_elements(ty.elements + 1).into(), whole)
                };
                if let [only] = *parts {
                    self.apply(op::G_BITCAST, only, &[even]);
                    return;
                }
                self.apply(op::G_BITCAST, scalar(total), &[even])
            }
            _ if ty.is_vector() && !part.is_vector() && part.bits() > ty.element.bits.into() => {
                for (&part, element) in parts.iter().zip(self.split(ty.element_type(), whole)) {
                    self.apply(op::G_ANYEXT, part, &[element]);
                }
                return;
            }
            _ if total == ty.bits() => whole,
            [only] => {
                self.pad_by_one(only.into(), whole);
                return;
            }
            _ if part.is_vector() => self.pad_by_one(ty.with_elements(ty.elements + 1).into(), whole),
            _ if ty.is_vector() => {
                self.apply(op::G_ANYEXT, scalar(total / u64::from(ty.elements)).with_elements(ty.elements), &[whole])
            }
            _ => self.apply(extension, scalar(total), &[whole]),
        };
        self.split_into(parts, source);
    }

    /// Appends an undefined element to a vector or a scalar.
    fn pad_by_one(&mut self, target: Target, source: VReg) -> VReg {
        let ty = self.ty(source);
        let mut elements =
            if ty.is_vector() { self.split(ty.element_type(), source) } else { Regs::from_slice(&[source]) };
        elements.push(self.undef(ty.element_type()));
        self.apply(op::G_BUILD_VECTOR, target, &elements)
    }
}
