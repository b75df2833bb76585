//! A function's own arguments and its return.

use mird_ir::{Attr, CallingConv, LocalId, Opcode, Param, TypeId, Value};
use mird_mir::info::Input;
use mird_mir::{Align, LowType, MemFlags, MemOperand, Operand, Pointer, VReg, address_space};
use mird_target::{Os, PhysReg, op, reg};

use super::convention::{Allocator, Item, Passing, Shape};
use super::transfer::ArgumentArea;
use crate::emit::{def, implicit, read};
use crate::translator::{Result, Translator, refuse};
use crate::types::{CONSTANT_POINTER, PRIVATE_POINTER, S32, S64, as_integers};

/// The inputs that the dispatcher puts in a kernel's first SGPRs, with their sizes in dwords.
const KERNEL_INPUTS: [(Input, u32); 6] = [
    (Input::PrivateSegmentBuffer, 4),
    (Input::DispatchPtr, 2),
    (Input::QueuePtr, 2),
    (Input::KernargSegmentPtr, 2),
    (Input::DispatchId, 2),
    (Input::FlatScratchInit, 2),
];
const KERNEL_ARGUMENT_ALIGN: Align = Align::new(16);

/// A pixel shader's first VGPR arguments are inputs that the hardware supplies only if asked.
const PIXEL_INPUTS: u32 = 16;
const PERSPECTIVE_INPUTS: u32 = 0xf;
const INTERPOLATION_INPUTS: u32 = 0x7f;
const POSITION_W_INPUT: u32 = 1 << 11;

/// Whether the hardware would hang with just these pixel inputs on.
fn lacks_interpolation(inputs: u32) -> bool {
    inputs & INTERPOLATION_INPUTS == 0 || (inputs & PERSPECTIVE_INPUTS == 0 && inputs & POSITION_W_INPUT != 0)
}

/// The hidden argument that points to a result in memory.
pub(super) fn result_pointer(reg: VReg, passing: Passing) -> Item {
    Item { reg, shape: Shape { ty: S32, is_vector: false, format: None, address_space: None, passing }, source: None }
}

impl<'a> Translator<'a> {
    /// Each parameter that takes up space, with its value and whether anything uses it.
    fn parameters(&self) -> Vec<(Value, &'a Param, bool)> {
        let (module, body, params) = (self.ir.module, self.ir.body, &self.ir.function.params);
        let mut is_used = vec![false; params.len()];
        for (_, inst) in body.insts().filter(|(_, inst)| inst.opcode != Opcode::DebugRecord) {
            for local in body
                .operands(inst)
                .iter()
                .filter_map(|operand| operand.as_local())
                .filter(|local| local.index() < params.len())
            {
                is_used[local.index()] = true;
            }
        }
        let all = (0..)
            .zip(params)
            .zip(is_used)
            .map(|((index, param), is_used)| (Value::Local(LocalId(index)), param, is_used));
        all.filter(|(_, param, _)| module.store_size(param.ty) != 0).collect()
    }

    pub fn receive_arguments(&mut self) -> Result {
        let parameters = self.parameters();
        for &(value, param, _) in &parameters {
            if let Some(attr) =
                [Attr::SwiftSelf, Attr::SwiftError, Attr::Nest].into_iter().find(|&attr| param.attributes.has(attr))
            {
                return refuse(format!("`{}` arguments are not supported", attr.name()));
            }
            self.regs(value)?;
        }
        if self.out.f.calling_conv == CallingConv::AmdgpuKernel {
            self.load_kernel_arguments(&parameters)
        } else {
            self.receive_in_registers(&parameters)
        }
    }

    /// Where a kernel's own arguments start. With no runtime named, the sizes of the launch come first.
    pub(super) fn kernel_argument_start(&self) -> u64 {
        if matches!(self.out.f.subtarget.os(), Os::AmdHsa | Os::AmdPal | Os::Mesa3d) { 0 } else { 36 }
    }

    fn load_kernel_arguments(&mut self, parameters: &[(Value, &Param, bool)]) -> Result {
        let module = self.ir.module;
        let base = self.add_user_sgprs(&KERNEL_INPUTS, |_| ());
        let mut end = 0u64;
        for &(value, param, is_used) in parameters {
            if param.attributes.has_string("amdgpu-hidden-argument") {
                return refuse("preloaded hidden arguments are not supported");
            }
            let referent = param.attributes.ty(Attr::ByRef);
            let ty = referent.unwrap_or(param.ty);
            let align = referent.and(param.attributes.int(Attr::Align)).unwrap_or(module.abi_align(ty));
            let Some(base) = base.filter(|_| module.alloc_size(ty) != 0) else { continue };
            let start = Align::new(align).round_up(end);
            end = start.wrapping_add(module.alloc_size(ty));
            let offset = start.wrapping_add(self.kernel_argument_start());
            match referent {
                _ if !is_used => {}
                Some(_) => self.point_to_kernel_argument(value, base, offset)?,
                None => self.load_kernel_argument(value, base, offset)?,
            }
        }
        self.add_item_ids();
        self.add_system_sgprs(None);
        Ok(())
    }

    fn kernel_argument_address(&mut self, target: Option<VReg>, base: VReg, offset: u64) -> VReg {
        let target = target.unwrap_or_else(|| self.out.new_reg(CONSTANT_POINTER));
        let offset = self.out.int(S64, offset.into());
        self.out.apply(op::G_PTR_ADD, target, &[base, offset])
    }

    fn point_to_kernel_argument(&mut self, value: Value, base: VReg, offset: u64) -> Result {
        let target = self.reg(value)?;
        let address =
            self.kernel_argument_address((self.out.ty(target) == CONSTANT_POINTER).then_some(target), base, offset);
        if address != target {
            self.out.apply(op::G_ADDRSPACE_CAST, target, &[address]);
        }
        Ok(())
    }

    fn load_kernel_argument(&mut self, value: Value, base: VReg, offset: u64) -> Result {
        let ty = self.ir.ty(value);
        for (leaf, reg) in self.types.leaves(ty)?.iter().zip(self.regs(value)?) {
            let address = self.kernel_argument_address(None, base, offset.wrapping_add(leaf.offset));
            let loaded = if self.ir.module.is_aggregate(ty) { as_integers(leaf.ty) } else { leaf.ty };
            let flags = MemFlags::LOAD | MemFlags::DEREFERENCEABLE | MemFlags::INVARIANT;
            let align = KERNEL_ARGUMENT_ALIGN.at_offset(offset as i64).at_offset(leaf.offset as i64);
            self.out.load(
                reg,
                address,
                MemOperand::new(flags, Some(loaded), Pointer::ConstantPool, address_space::CONSTANT, align),
            );
        }
        Ok(())
    }

    fn receive_in_registers(&mut self, parameters: &[(Value, &Param, bool)]) -> Result {
        let (convention, function) = (self.out.f.calling_conv, self.ir.function);
        let mut allocator = self.allocator(convention, false)?;
        let inputs = [(Input::ImplicitBufferPtr, 2), (Input::FlatScratchInit, 2)];
        self.add_user_sgprs(&inputs[..if self.out.f.subtarget.is_amd_pal() { 1 } else { 2 }], |reg| {
            allocator.take(reg)
        });
        let mut items = Vec::new();
        let passing = self.passing([&function.return_attributes]);
        if self.returns_in_memory(convention, function.return_type, passing)? {
            items.push(result_pointer(*self.result_address.insert(self.out.new_reg(PRIVATE_POINTER)), passing));
        }
        self.add_declared_items(parameters, &mut items)?;
        if convention == CallingConv::AmdgpuPs {
            self.ensure_interpolation(&mut allocator);
        }
        if !convention.is_graphics() {
            self.add_callable_inputs(&mut allocator);
        }
        let placements = allocator.place_all(&items)?;
        if convention.is_entry() {
            self.out.f.info.num_wave_dispatch_sgprs = allocator.first_free(PhysReg::sgpr, 106);
            self.out.f.info.num_wave_dispatch_vgprs = allocator.first_free(PhysReg::vgpr, 256);
        }
        let preamble = self.preamble_block();
        self.out.cursor.at = self.out.f.start(preamble);
        for reg in self.receive(&items, &placements) {
            self.out.f[preamble].add_live_in(reg);
        }
        if convention.is_entry() {
            self.add_system_sgprs(Some(&mut allocator));
        }
        self.out.f.frame.max_align = self.out.f.frame.max_align.max(allocator.stack_align);
        self.out.f.info.bytes_in_stack_arg_area = allocator.stack_size as u32;
        self.out.check()
    }

    /// Adds the items of every parameter that the caller or the hardware passes.
    fn add_declared_items(&mut self, parameters: &[(Value, &Param, bool)], items: &mut Vec<Item>) -> Result {
        let mut pixel_inputs = (0..PIXEL_INPUTS)
            .filter(|_| self.out.f.calling_conv == CallingConv::AmdgpuPs)
            .collect::<Vec<_>>()
            .into_iter();
        for (index, &(value, param, is_used)) in parameters.iter().enumerate() {
            if index == 0 && self.out.f.info.is_whole_wave_function {
                let active_lanes = self.reg(value)?;
                self.out.append(op::G_AMDGPU_WHOLE_WAVE_FUNC_SETUP, &[def(active_lanes)]);
                continue;
            }
            let passing = self.passing([&param.attributes]);
            if let Some(input) = (!passing.in_sgprs).then(|| pixel_inputs.next()).flatten() {
                let info = &mut self.out.f.info;
                info.ps_input_addr |= u32::from(is_used) << input;
                info.ps_input_enable |= u32::from(is_used) << input;
                if info.ps_input_addr >> input & 1 == 0 {
                    self.regs(value)?.into_iter().for_each(|reg| _ = self.out.undef(reg));
                    continue;
                }
            }
            items.extend(self.items(value, passing)?);
        }
        Ok(())
    }

    fn ensure_interpolation(&mut self, allocator: &mut Allocator) {
        let f = &mut *self.out.f;
        if lacks_interpolation(f.info.ps_input_addr) {
            allocator.take(reg::VGPR0);
            allocator.take(reg::VGPR1);
            f.info.ps_input_addr |= 1;
            f.info.ps_input_enable |= 1;
        }
        // PAL's driver turns on no further inputs at run time.
        if f.subtarget.is_amd_pal() && lacks_interpolation(f.info.ps_input_addr & f.info.ps_input_enable) {
            f.info.ps_input_enable |= 1 << f.info.ps_input_addr.trailing_zeros();
        }
    }

    /// The lanes that were on when a whole-wave function was entered.
    pub(super) fn original_lanes(&mut self) -> Result<Option<VReg>> {
        match (self.out.f.info.is_whole_wave_function, self.ir.function.params.first()) {
            (false, _) => Ok(None),
            (true, Some(param)) if param.ty == TypeId::I1 => self.reg(Value::Local(LocalId(0))).map(Some),
            (true, _) => refuse("a whole-wave function's first argument must be an `i1`"),
        }
    }

    /// Translates `ret`.
    pub fn leave(&mut self, value: Option<Value>) -> Result {
        let value = value.filter(|&value| self.ir.module.store_size(self.ir.ty(value)) != 0);
        let convention = self.out.f.calling_conv;
        self.out.f.info.returns_void = value.is_none();
        if convention.is_kernel() || (convention.is_shader() && value.is_none()) {
            self.out.append(op::S_ENDPGM, &[Operand::Imm(0)]);
            return Ok(());
        }
        let mut operands: Vec<_> = self.original_lanes()?.map(read).into_iter().collect();
        let opcode = match convention {
            CallingConv::AmdgpuGfxWholeWave => op::G_AMDGPU_WHOLE_WAVE_FUNC_RETURN,
            _ if convention.is_shader() => op::SI_RETURN_TO_EPILOG,
            _ => op::SI_RETURN,
        };
        match (value, self.result_address) {
            (Some(value), Some(address)) => self.transfer_result(value, address, MemFlags::STORE, Pointer::Unknown)?,
            (Some(value), None) => operands.extend(self.return_in_registers(value)?.into_iter().map(implicit)),
            (None, _) => {}
        }
        self.out.append(opcode, &operands);
        Ok(())
    }

    fn return_in_registers(&mut self, value: Value) -> Result<Vec<PhysReg>> {
        let mut items = self.items(value, self.passing([&self.ir.function.return_attributes]))?;
        // An integer is returned as whole dwords.
        for Item { reg, shape, .. } in
            items.iter_mut().filter(|item| !item.shape.is_vector && item.shape.format.is_none())
        {
            let whole = LowType::scalar(shape.ty.element.bits.next_multiple_of(32));
            if whole != shape.ty {
                *reg = self.out.apply(shape.passing.extension.unwrap_or(op::G_ANYEXT), whole, &[*reg]);
                shape.ty = whole;
            }
        }
        let placements = self.allocator(self.out.f.calling_conv, true)?.place_all(&items)?;
        Ok(self.send(&items, &placements, ArgumentArea::Reused))
    }

    /// Stores or loads each leaf of a result that travels through memory at `base`.
    pub(super) fn transfer_result(&mut self, value: Value, base: VReg, flags: MemFlags, pointer: Pointer) -> Result {
        let ty = self.ir.ty(value);
        let align = Align::new(self.ir.module.preferred_align(ty));
        for (leaf, reg) in self.types.leaves(ty)?.iter().zip(self.regs(value)?) {
            let address = self.out.address_within(base, S32, leaf.offset);
            let access = MemOperand::new(
                flags,
                Some(leaf.ty),
                pointer,
                address_space::PRIVATE,
                align.at_offset(leaf.offset as i64),
            );
            if access.is_load() { self.out.load(reg, address, access) } else { self.out.store(reg, address, access) }
        }
        Ok(())
    }
}
