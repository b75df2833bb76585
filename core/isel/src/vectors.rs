//! Moving elements in and out of vectors. A vector of one element is just a scalar.

use mird_ir::Value;
use mird_mir::{InstFlags, Operand, VReg};
use mird_target::op;

use crate::emit::{Regs, read};
use crate::translator::{Result, Translator, refuse};
use crate::types::S32;

impl Translator<'_> {
    fn length(&self, vector: Value) -> u32 {
        self.ir.module.vector_length(self.ir.ty(vector)).unwrap_or(1)
    }

    /// An element's index, as 32 bits.
    fn element_index(&mut self, index: Value) -> Result<VReg> {
        if let Some(&mird_ir::Constant::Int(value)) = self.ir.constant(index) {
            return self.int_reg(32, value as i128);
        }
        let index = self.reg(index)?;
        Ok(if self.out.ty(index) == S32 { index } else { self.out.resize(op::G_ZEXT, S32, index) })
    }

    pub fn extract_element(&mut self, result: Value, vector: Value, index: Value) -> Result {
        if self.length(vector) == 1 {
            return self.forward(result, vector);
        }
        let (target, inputs) = (self.reg(result)?, [self.reg(vector)?, self.element_index(index)?]);
        self.out.apply(op::G_EXTRACT_VECTOR_ELT, target, &inputs);
        Ok(())
    }

    pub fn insert_element(&mut self, result: Value, vector: Value, element: Value, index: Value) -> Result {
        if self.length(vector) == 1 {
            return self.forward(result, element);
        }
        let (target, inputs) = (self.reg(result)?, [self.reg(vector)?, self.reg(element)?, self.element_index(index)?]);
        self.out.apply(op::G_INSERT_VECTOR_ELT, target, &inputs);
        Ok(())
    }

    /// `llvm.vector.extract`, or `llvm.vector.insert` if there is a `part`.
    pub fn subvector(&mut self, result: Value, vector: Value, part: Option<Value>, index: Value) -> Result {
        if self.length(part.unwrap_or(result)) == 1 {
            self.reg(result)?;
            return match part {
                Some(part) => self.insert_element(result, vector, part, index),
                None => self.extract_element(result, vector, index),
            };
        }
        let Some(index) = self.ir.int(index) else { return refuse("a subvector's index must be a constant") };
        let target = self.reg(result)?;
        let mut inputs = vec![read(self.reg(vector)?)];
        inputs.extend(part.map(|part| self.reg(part)).transpose()?.map(read));
        inputs.push(Operand::Imm(index as i64));
        let opcode = if part.is_some() { op::G_INSERT_SUBVECTOR } else { op::G_EXTRACT_SUBVECTOR };
        self.out.compute(opcode, target, &inputs, InstFlags::empty());
        Ok(())
    }

    pub fn shuffle(&mut self, result: Value, sources: [Value; 2], mask: Value) -> Result {
        let module = self.ir.module;
        self.types.low(self.ir.ty(result))?;
        let lane = |index| module.unsigned_value(module.constant_member(mask.as_constant()?, index)?);
        let lanes: Vec<_> = (0..self.length(result).into()).map(|index| lane(index).map(|lane| lane as u32)).collect();
        match (&*lanes, self.length(sources[0])) {
            (&[Some(lane)], 1) => return self.forward(result, sources[lane as usize]),
            (&[None], _) => {
                let target = self.reg(result)?;
                self.out.undef(target);
            }
            (&[Some(lane)], length) => {
                let (target, source) = (self.reg(result)?, self.reg(sources[(lane / length) as usize])?);
                let index = self.out.int(S32, (lane % length).into());
                self.out.apply(op::G_EXTRACT_VECTOR_ELT, target, &[source, index]);
            }
            (_, 1) => self.gather_scalars(result, sources, &lanes)?,
            _ => {
                let (target, sources) = (self.reg(result)?, self.each_reg(&sources)?);
                self.shuffle_regs(
                    target,
                    [sources[0], sources[1]],
                    lanes.iter().map(|lane| lane.map_or(-1, |lane| lane as i32)),
                );
            }
        }
        Ok(())
    }

    /// A lane of -1 is undefined.
    pub fn shuffle_regs(&mut self, target: VReg, [left, right]: [VReg; 2], lanes: impl Iterator<Item = i32>) {
        let mask = Operand::Shuffle(self.out.f.pools.shuffles.push(lanes.collect()));
        self.out.compute(op::G_SHUFFLE_VECTOR, target, &[read(left), read(right), mask], InstFlags::empty());
    }

    fn gather_scalars(&mut self, result: Value, sources: [Value; 2], lanes: &[Option<u32>]) -> Result {
        let ty = self.types.low(self.ir.ty(sources[0]))?;
        let (mut elements, mut undefined) = (Regs::new(), None);
        for lane in lanes {
            elements.push(match *lane {
                Some(lane) => self.reg(sources[lane as usize])?,
                None => *undefined.get_or_insert_with(|| {
                    let reg = self.out.new_reg(ty);
                    self.out.undef(reg)
                }),
            });
        }
        let target = self.reg(result)?;
        self.out.apply(op::G_BUILD_VECTOR, target, &elements);
        Ok(())
    }
}
