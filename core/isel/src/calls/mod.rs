//! Calls, and a function's own side of its calling convention.
//!
//! A result that does not fit the convention's registers is returned through memory. The caller makes
//! a stack object and passes its address before every other argument, and the callee stores to it:
//!
//! ```text
//! %1:_(p5) = G_FRAME_INDEX %stack.0
//! $vgpr0 = COPY %1(p5)
//! $sgpr30_sgpr31 = G_SI_CALL %2(p0), @callee, csr_amdgpu, implicit $vgpr0
//! %0:_(<33 x s32>) = G_LOAD %1(p5) :: (load (<33 x s32>) from %stack.0)
//! ```

mod convention;
mod entry;
mod inputs;
mod parts;
mod tail;
mod transfer;

use convention::Item;
use mird_ir::{Attr, Attributes, CallingConv, Constant, GlobalId, Inst, TailKind, Value};
use mird_mir::{
    FrameIndex, FrameObject, InstFlags, LowType, MemFlags, Operand, Pointer, RegFlags, RegMask, RegOperand,
    TargetFlags, VReg,
};
use mird_target::{Intrinsic, Opcode, intrinsic, op, reg};
use transfer::ArgumentArea;

use crate::emit::{def, implicit, read};
use crate::translator::{Result, Translator, refuse};
use crate::types::S32;

#[derive(Clone, Copy)]
enum Callee {
    Direct(GlobalId),
    Indirect(VReg),
}

/// A call whose arguments are in virtual registers.
struct Outgoing<'a> {
    inst: &'a Inst,
    callee: Callee,
    convention: CallingConv,
    arguments: Vec<Item>,
}

impl<'a> Translator<'a> {
    /// Whether `test` holds for the attributes of a call or of the function that it calls.
    pub fn call_has(&self, inst: &Inst, test: impl Fn(&Attributes) -> bool) -> bool {
        inst.call().is_some_and(|call| test(&call.attributes))
            || self.ir.callee(inst).is_some_and(|callee| test(&callee.attributes))
    }

    /// Translates any `call`. False if control does not come back from it.
    pub fn call(&mut self, result: Value, inst: &'a Inst) -> Result<bool> {
        let (module, body) = (self.ir.module, self.ir.body);
        let (arguments, callee) = (body.arguments(inst), body.callee(inst).expect("a call has a callee"));
        self.refuse_bfloat(result, arguments)?;
        if let Some(Constant::InlineAsm(asm)) = self.ir.constant(callee) {
            return self.inline_asm(asm, result, inst).map(|()| true);
        }
        let name = module
            .as_global(callee)
            .filter(|&global| module.is_intrinsic(global))
            .map(|global| &*module.global(global).name);
        match (name.and_then(Intrinsic::from_name), name, arguments) {
            (Some(intrinsic::AMDGCN_CS_CHAIN), ..) => self.chain_call(inst).map(|()| false),
            (Some(intrinsic::AMDGCN_CALL_WHOLE_WAVE), _, &[callee, ..]) => {
                self.function_call(result, inst, callee, Some(CallingConv::AmdgpuGfxWholeWave))
            }
            (Some(known), ..) => self.intrinsic(known, result, inst).map(|()| true),
            (None, Some(name), _) if let Some(outcome) = self.retired_intrinsic(name, result, inst) => {
                outcome.map(|()| true)
            }
            _ => self.function_call(result, inst, callee, None),
        }
    }

    /// The items of the arguments at `indexes`, once the result and every argument have registers.
    fn argument_items(&mut self, inst: &'a Inst, indexes: std::ops::Range<usize>) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        for (index, &argument) in self.ir.body.arguments(inst).iter().enumerate() {
            self.regs(argument)?;
            if indexes.contains(&index) {
                items.extend(self.items(argument, self.passing(self.ir.argument_attributes(inst, index)))?);
            }
        }
        Ok(items)
    }

    fn callee(&mut self, pointer: Value) -> Result<Callee> {
        let module = self.ir.module;
        match module.as_global(self.ir.strip_casts(pointer)).filter(|&global| module.variable(global).is_none()) {
            Some(global) => Ok(Callee::Direct(global)),
            None => self.reg(pointer).map(Callee::Indirect),
        }
    }

    /// `wrapped` is the callee's convention if the call is to an intrinsic whose first argument is the callee.
    fn function_call(
        &mut self,
        result: Value,
        inst: &'a Inst,
        pointer: Value,
        wrapped: Option<CallingConv>,
    ) -> Result<bool> {
        let (ir, call) = (self.ir, inst.call().expect("it is a call"));
        if wrapped.is_none()
            && matches!(ir.module.ty(call.function_type), mird_ir::Type::Function { variadic: true, .. })
        {
            return refuse("calls to variadic functions are not supported");
        }
        let convention = wrapped.unwrap_or(call.calling_conv);
        let passing = self.passing(ir.result_attributes(inst));
        let mut results = self.items(result, passing)?;
        let mut arguments = self.argument_items(inst, usize::from(wrapped.is_some())..usize::MAX)?;
        let own_passing = self.passing([&call.return_attributes]);
        let slot = self.returns_in_memory(call.calling_conv, inst.ty, own_passing)?.then(|| self.add_result_slot(inst));
        if let Some((_, address)) = slot {
            arguments.insert(0, entry::result_pointer(address, own_passing));
            results.clear();
        }
        let outgoing = Outgoing { inst, callee: self.callee(pointer)?, convention, arguments };
        let aligned = ir.result_number(inst, Attr::Align).filter(|&align| align > 1).zip(results.first_mut()).map(
            |(align, item)| {
                let unchecked = self.out.new_reg(self.out.ty(item.reg));
                (std::mem::replace(&mut item.reg, unchecked), unchecked, align)
            },
        );
        let may_jump = call.is_tail() && slot.is_none() && matches!(outgoing.callee, Callee::Direct(_));
        if may_jump
            && ir.function.attributes.string("disable-tail-calls") != Some("true")
            && self.is_in_tail_position(result, inst)?
            && self.can_jump(&outgoing, &results)?
        {
            return self.tail_call(&outgoing).map(|()| false);
        }
        if call.tail == Some(TailKind::MustTail) {
            return refuse("this `musttail` call cannot be a jump");
        }
        self.call_and_return(&outgoing, &results)?;
        if let Some((index, address)) = slot {
            self.transfer_result(result, address, MemFlags::LOAD, Pointer::Frame(index))?;
        }
        if let Some((target, unchecked, align)) = aligned {
            self.out.apply_imm(op::G_ASSERT_ALIGN, target, unchecked, align as i64);
        }
        Ok(true)
    }

    fn add_result_slot(&mut self, inst: &Inst) -> (FrameIndex, VReg) {
        let (size, align) =
            (self.ir.module.alloc_size(inst.ty), self.frame_align(self.ir.module.preferred_align(inst.ty)));
        let index = self.out.f.frame.add(FrameObject {
            size,
            align,
            is_aliased: true,
            is_return_slot: true,
            ..FrameObject::default()
        });
        (index, self.out.frame_address(index))
    }

    /// The callee's address, and its name or zero.
    fn callee_operands(&mut self, callee: Callee) -> [Operand; 2] {
        match callee {
            Callee::Indirect(address) => [read(address), Operand::Imm(0)],
            Callee::Direct(global) => {
                let name = Operand::Global { global, offset: 0, flags: TargetFlags::default() };
                let ty = LowType::pointer(self.ir.module.global(global).address_space, 64);
                [read(self.out.compute(op::G_GLOBAL_VALUE, ty, &[name], InstFlags::empty())), name]
            }
        }
    }

    /// Puts every argument and implicit input in place, and adds the mask and the registers that hold
    /// them to `operands`. Returns the bytes of stack that they take.
    fn pass_arguments(&mut self, call: &Outgoing, area: ArgumentArea, operands: &mut Vec<Operand>) -> Result<u64> {
        let mut allocator = self.allocator(call.convention, false)?;
        let Some(mask) = mird_isa::call_mask(&self.out.f.subtarget, call.convention) else {
            return refuse("a shader cannot be called");
        };
        operands.push(Operand::Mask(RegMask::Named(mask)));
        let mut inputs =
            if call.convention.is_graphics() { Vec::new() } else { self.forward_inputs(call.inst, &mut allocator) };
        let resource = (!self.out.f.subtarget.uses_flat_scratch()).then_some(self.out.f.info.scratch_rsrc_reg);
        // llc 22 hands these out for `inreg` arguments, and then overwrites them with the resource.
        if resource.is_some() && !call.convention.is_graphics() {
            allocator.take(reg::SGPR0_SGPR1_SGPR2_SGPR3);
        }
        let placements = allocator.place_all(&call.arguments)?;
        operands.extend(self.send(&call.arguments, &placements, area).into_iter().map(implicit));
        operands.extend(self.controlling_token(call.inst)?.map(implicit));
        if let Some(own) = resource {
            let target = if call.convention.is_chain() {
                reg::SGPR48_SGPR49_SGPR50_SGPR51
            } else {
                reg::SGPR0_SGPR1_SGPR2_SGPR3
            };
            inputs.insert(0, (target, self.out.copy(S32.with_elements(4), own)));
        }
        for (target, value) in inputs {
            self.out.append(op::COPY, &[def(target), read(value)]);
            operands.push(implicit(target));
        }
        self.out.f.frame.max_align = self.out.f.frame.max_align.max(allocator.stack_align);
        Ok(allocator.stack_size)
    }

    fn call_and_return(&mut self, call: &Outgoing, results: &[Item]) -> Result {
        self.out.append(op::ADJCALLSTACKUP, &[Operand::Imm(0), Operand::Imm(0)]);
        let mut operands = vec![def(reg::SGPR30_SGPR31)];
        operands.extend(self.callee_operands(call.callee));
        let stack_bytes = self.pass_arguments(call, ArgumentArea::Outgoing(None), &mut operands)?;
        let is_convergent = self.call_has(call.inst, |known| known.has(Attr::Convergent))
            || self.ir.intrinsic(call.inst).is_some_and(Intrinsic::is_convergent);
        let flags = if is_convergent { InstFlags::empty() } else { InstFlags::NO_CONVERGENT };
        let inst = self.out.append_with(op::G_SI_CALL, &operands, flags, &[]);
        let placements = self.allocator(call.convention, true)?.place_all(results)?;
        for reg in self.receive(results, &placements) {
            self.out.f.add_operand(inst, RegOperand::new(reg, RegFlags::IMPLICIT_DEF));
        }
        self.out.append(op::ADJCALLSTACKDOWN, &[Operand::Imm(0), Operand::Imm(stack_bytes as i64)]);
        Ok(())
    }

    fn tail_call(&mut self, call: &Outgoing) -> Result {
        let mut operands: Vec<_> = self.original_lanes()?.map(read).into_iter().collect();
        let opcode = match call.convention {
            _ if !operands.is_empty() => op::SI_TCRETURN_GFX_WholeWave,
            CallingConv::AmdgpuGfx | CallingConv::AmdgpuGfxWholeWave => op::SI_TCRETURN_GFX,
            _ => op::SI_TCRETURN,
        };
        operands.extend(self.callee_operands(call.callee));
        operands.push(Operand::Imm(0));
        self.jump(opcode, call, operands)
    }

    /// Ends the block with a jump whose leading operands are given.
    fn jump(&mut self, opcode: Opcode, call: &Outgoing, mut operands: Vec<Operand>) -> Result {
        // The jump is no generic instruction, so its registers need classes.
        for (index, operand) in operands.iter().enumerate() {
            let class =
                self.out.f.subtarget.operand_class(opcode, index).and_then(|class| class.allocatable_sub_class());
            if let Some((reg, class)) = operand.reg().virt().zip(class)
                && self.out.f.constrain_class(reg, class).is_none()
            {
                self.out.f.set_class(reg, class);
            }
        }
        self.pass_arguments(call, ArgumentArea::Reused, &mut operands)?;
        self.out.append(opcode, &operands);
        self.out.f.frame.has_tail_call = true;
        Ok(())
    }

    /// `llvm.amdgcn.cs.chain`: a jump that also sets EXEC, and may first ask for more VGPRs.
    fn chain_call(&mut self, inst: &'a Inst) -> Result {
        let [pointer, lanes, _sgprs, _vgprs, flags, ref reallocation @ ..] = *self.ir.body.arguments(inst) else {
            return refuse("too few arguments for `llvm.amdgcn.cs.chain`");
        };
        let wave_size = self.out.f.subtarget.wave_size();
        let opcode = match (self.ir.int(flags), reallocation.len(), wave_size) {
            _ if self.ir.module.size_in_bits(self.ir.ty(lanes)) != wave_size.into() => {
                return refuse("the EXEC mask must have a bit for each lane");
            }
            (Some(0), 0, 32) => op::SI_CS_CHAIN_TC_W32,
            (Some(0), 0, _) => op::SI_CS_CHAIN_TC_W64,
            (Some(1), 3, 32) => op::SI_CS_CHAIN_TC_W32_DVGPR,
            _ => return refuse("these flags and arguments of `llvm.amdgcn.cs.chain` are not supported"),
        };
        let (arguments, callee) = (self.argument_items(inst, 2..4)?, self.callee(pointer)?);
        let mut operands = self.callee_operands(callee).to_vec();
        if !reallocation.is_empty() {
            operands[1] = Operand::Imm(0);
        }
        operands.push(Operand::Imm(0));
        for &value in [lanes].iter().chain(reallocation) {
            operands.push(
                self.ir
                    .int(value)
                    .map_or_else(|| self.reg(value).map(read), |constant| Ok(Operand::Imm(constant as i64)))?,
            );
        }
        self.jump(opcode, &Outgoing { inst, callee, convention: CallingConv::AmdgpuCsChain, arguments }, operands)
    }
}
