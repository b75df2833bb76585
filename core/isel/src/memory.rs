//! Stack allocation, loads, stores, atomics and the intrinsics that copy or fill memory.

use mird_ir::{Access, AtomicOp, Attr, BlockId, Constant, Detail, Inst, LocalId, Opcode, Value};
use mird_mir::{
    Align, Frame, FrameIndex, FrameObject, InstFlags, LowType, MemFlags, MemOperand, ObjectKind, Operand, VReg,
};
use mird_target::op;

use crate::access::{is_dereferenceable, ordering};
use crate::emit::{def, read};
use crate::translator::{Result, Translator, refuse};

/// LLVM's number for each ordering. 3 is unused.
pub(crate) const ORDERING_CODES: [i64; 6] = [1, 2, 4, 5, 6, 7];

pub(crate) fn atomic_opcode(operation: AtomicOp) -> Result<mird_target::Opcode> {
    Ok(match operation {
        AtomicOp::Xchg => op::G_ATOMICRMW_XCHG,
        AtomicOp::Add => op::G_ATOMICRMW_ADD,
        AtomicOp::Sub => op::G_ATOMICRMW_SUB,
        AtomicOp::And => op::G_ATOMICRMW_AND,
        AtomicOp::Nand => op::G_ATOMICRMW_NAND,
        AtomicOp::Or => op::G_ATOMICRMW_OR,
        AtomicOp::Xor => op::G_ATOMICRMW_XOR,
        AtomicOp::Max => op::G_ATOMICRMW_MAX,
        AtomicOp::Min => op::G_ATOMICRMW_MIN,
        AtomicOp::UMax => op::G_ATOMICRMW_UMAX,
        AtomicOp::UMin => op::G_ATOMICRMW_UMIN,
        AtomicOp::FAdd => op::G_ATOMICRMW_FADD,
        AtomicOp::FSub => op::G_ATOMICRMW_FSUB,
        AtomicOp::FMax => op::G_ATOMICRMW_FMAX,
        AtomicOp::FMin => op::G_ATOMICRMW_FMIN,
        AtomicOp::FMaximum => op::G_ATOMICRMW_FMAXIMUM,
        AtomicOp::FMinimum => op::G_ATOMICRMW_FMINIMUM,
        AtomicOp::UIncWrap => op::G_ATOMICRMW_UINC_WRAP,
        AtomicOp::UDecWrap => op::G_ATOMICRMW_UDEC_WRAP,
        AtomicOp::USubCond => op::G_ATOMICRMW_USUB_COND,
        AtomicOp::USubSat => op::G_ATOMICRMW_USUB_SAT,
        AtomicOp::FMaximumNum | AtomicOp::FMinimumNum => {
            return refuse(format!("`atomicrmw {}` is not supported", operation.name()));
        }
    })
}

fn access_of(inst: &Inst) -> &Access {
    inst.access().expect("the reader gives one to every load, store and atomic")
}

impl Translator<'_> {
    /// An object's alignment, which the stack's limits if the function may not realign it.
    pub fn frame_align(&self, bytes: u64) -> Align {
        let align = Align::new(bytes);
        if self.ir.function.attributes.has_string("no-realign-stack") { align.min(Frame::STACK_ALIGN) } else { align }
    }

    /// The stack object of a value that is an `alloca` of a fixed size in the entry block.
    pub fn stack_object(&mut self, value: Value) -> Option<FrameIndex> {
        let (local, inst) = (value.as_local()?, self.ir.inst(value)?);
        let (size, align) =
            self.ir.allocation(value).filter(|_| inst.opcode == Opcode::Alloca && inst.block == BlockId(0))?;
        let object = FrameObject {
            size: size.max(1),
            align: self.frame_align(align?),
            is_aliased: true,
            alloca: Some(local),
            ..FrameObject::default()
        };
        Some(*self.stack_objects.entry(local).or_insert_with(|| self.out.f.frame.add(object)))
    }

    pub fn alloca(&mut self, id: LocalId, inst: &Inst) -> Result {
        let result = Value::Local(id);
        if let Some(index) = self.stack_object(result) {
            let target = self.reg(result)?;
            self.out.compute(op::G_FRAME_INDEX, target, &[index.into()], InstFlags::empty());
            return Ok(());
        }
        let Detail::Alloca { ty: element, align } = inst.detail else { return Ok(()) };
        let ty = LowType::scalar(self.types.low(inst.ty)?.element.bits);
        let mut count = self.reg(self.ir.body.operands(inst)[0])?;
        if self.out.ty(count) != ty {
            let resized = self.out.new_reg(ty);
            count = self.out.resize(op::G_ZEXT, resized, count);
        }
        let bytes = self.out.new_reg(ty);
        let stride = self.int_reg(ty.element.bits, self.ir.module.alloc_size(element).into())?;
        self.out.apply(op::G_MUL, bytes, &[count, stride]);
        // Rounded up, so that the stack pointer stays aligned.
        let slack = i128::from(Frame::STACK_ALIGN.bytes() - 1);
        let addend = self.out.int(ty, slack);
        let padded = self.out.apply_with(op::G_ADD, ty, &[bytes, addend], InstFlags::NO_UNSIGNED_WRAP);
        let mask = self.out.int(ty, !slack);
        let rounded = self.out.apply(op::G_AND, ty, &[padded, mask]);
        let align = if align > Frame::STACK_ALIGN.bytes() { align } else { 1 };
        let target = self.reg(result)?;
        self.out.apply_imm(op::G_DYN_STACKALLOC, target, rounded, align as i64);
        let align = self.frame_align(align);
        self.out.f.frame.add(FrameObject {
            kind: ObjectKind::VariableSized,
            align,
            is_aliased: true,
            alloca: Some(id),
            ..FrameObject::default()
        });
        Ok(())
    }

    /// The access of a load, store or atomic, yet without a type.
    fn access(&mut self, inst: &Inst, pointer: Value, flags: MemFlags) -> MemOperand {
        let access = access_of(inst);
        let scope = self.ir.body.sync_scope(access.sync_scope);
        MemOperand {
            sync_scope: (!scope.is_empty()).then(|| self.out.f.pools.add_text(scope)),
            ordering: access.ordering.map(ordering),
            failure_ordering: access.failure_ordering.map(ordering),
            ..self.access_through(pointer, Some(inst), flags, None, Align::new(access.align))
        }
    }

    /// Loads or stores each leaf of a value at its offset.
    fn transfer_leaves(&mut self, value: Value, pointer: Value, whole: MemOperand) -> Result {
        let leaves = self.types.leaves(self.ir.ty(value))?;
        if leaves.is_empty() {
            return Ok(());
        }
        let (regs, base) = (self.regs(value)?, self.reg(pointer)?);
        let offset_type = self.types.offset_type(self.out.ty(base));
        for (leaf, reg) in leaves.iter().zip(regs) {
            let address = self.out.address_within(base, offset_type, leaf.offset);
            let offset = leaf.offset as i64;
            let range = whole.range.filter(|_| leaves.len() == 1);
            let access = MemOperand {
                ty: Some(leaf.ty),
                offset,
                base_align: whole.base_align.at_offset(offset),
                range,
                ..whole
            };
            if whole.is_load() { self.out.load(reg, address, access) } else { self.out.store(reg, address, access) }
        }
        Ok(())
    }

    pub fn load(&mut self, result: Value, inst: &Inst) -> Result {
        let pointer = self.ir.body.operands(inst)[0];
        let mut flags = MemFlags::LOAD | self.marks(inst);
        let bytes = self.ir.module.store_size(inst.ty);
        flags.set(
            MemFlags::DEREFERENCEABLE,
            is_dereferenceable(self.ir, pointer, bytes, access_of(inst).align, inst.block),
        );
        if self.points_to_constants(pointer) {
            flags |= MemFlags::INVARIANT;
        }
        let access = MemOperand { range: self.ir.body.attachment(inst, "range"), ..self.access(inst, pointer, flags) };
        self.transfer_leaves(result, pointer, access)
    }

    pub fn store(&mut self, inst: &Inst) -> Result {
        let &[value, pointer] = self.ir.body.operands(inst) else { return Ok(()) };
        let access = self.access(inst, pointer, MemFlags::STORE | (self.marks(inst) - MemFlags::INVARIANT));
        self.transfer_leaves(value, pointer, access)
    }

    pub fn fence(&mut self, inst: &Inst) -> Result {
        let access = access_of(inst);
        let name = self.ir.body.sync_scope(access.sync_scope);
        let scope = self.ir.module.sync_scopes().iter().position(|known| *known == name).unwrap_or(0);
        let ordering = access.ordering.map_or(0, |ordering| ORDERING_CODES[ordering as usize]);
        self.out.append(op::G_FENCE, &[Operand::Imm(ordering), Operand::Imm(scope as i64)]);
        Ok(())
    }

    pub fn atomic(&mut self, result: Value, inst: &Inst) -> Result {
        let operands = self.ir.body.operands(inst);
        let opcode = access_of(inst).operation.map_or(Ok(op::G_ATOMIC_CMPXCHG_WITH_SUCCESS), atomic_opcode)?;
        let marks = self.marks(inst) - MemFlags::INVARIANT - MemFlags::NON_TEMPORAL;
        let access = self.access(inst, operands[0], MemFlags::LOAD | MemFlags::STORE | marks);
        self.read_modify_write(opcode, result, operands, access)
    }

    /// `operands` are the pointer and then the values.
    pub fn read_modify_write(
        &mut self,
        opcode: mird_target::Opcode,
        result: Value,
        operands: &[Value],
        access: MemOperand,
    ) -> Result {
        self.refuse_bfloat(result, operands)?;
        let (results, inputs) = (self.regs(result)?, self.each_reg(operands)?);
        let access = MemOperand { ty: inputs.last().map(|&value| self.out.ty(value)), ..access };
        let operands: Vec<_> = results.into_iter().map(def).chain(inputs.into_iter().map(read)).collect();
        self.out.append_with(opcode, &operands, InstFlags::empty(), &[access]);
        Ok(())
    }

    /// `llvm.memcpy`, `llvm.memmove` or `llvm.memset`.
    pub fn bulk_memory(&mut self, opcode: mird_target::Opcode, inst: &Inst) -> Result {
        let ir = self.ir;
        let &[destination, source, size, is_volatile] = ir.body.arguments(inst) else {
            return refuse("expected four arguments");
        };
        if matches!(ir.constant(source), Some(Constant::Undef | Constant::Poison)) {
            return Ok(());
        }
        let mut inputs = self.each_reg(&[destination, source, size])?;
        let pointer_bits = |reg: &VReg| Some(self.out.ty(*reg)).filter(|ty| ty.is_pointer()).map(|ty| ty.element.bits);
        let size_type = LowType::scalar(inputs.iter().filter_map(pointer_bits).min().unwrap_or(64));
        if self.out.ty(inputs[2]) != size_type {
            inputs[2] = self.out.resize(op::G_ZEXT, size_type, inputs[2]);
        }
        let mut operands: Vec<_> = inputs.into_iter().map(read).collect();
        let is_tail = inst.call().is_some_and(|call| call.is_tail());
        operands.extend((opcode != op::G_MEMCPY_INLINE).then_some(Operand::Imm(is_tail.into())));
        let volatile = if ir.int(is_volatile) == Some(0) { MemFlags::empty() } else { MemFlags::VOLATILE };
        let is_constant = ir.int(size).is_some() && self.points_to_constants(source);
        let constant = if is_constant { MemFlags::INVARIANT | MemFlags::DEREFERENCEABLE } else { MemFlags::empty() };
        let sides = [(destination, MemFlags::STORE), (source, MemFlags::LOAD | constant)];
        let accesses = sides.into_iter().enumerate().take(if opcode == op::G_MEMSET { 1 } else { 2 }).map(
            |(index, (pointer, flags))| {
                let align = inst.call().and_then(|call| call.argument_attributes(index).int(Attr::Align)).unwrap_or(1);
                self.access_through(pointer, Some(inst), flags | volatile, Some(LowType::scalar(8)), Align::new(align))
            },
        );
        let accesses: Vec<_> = accesses.collect();
        self.out.append_with(opcode, &operands, InstFlags::empty(), &accesses);
        Ok(())
    }
}
