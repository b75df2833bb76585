//! The implicit inputs: where a function gets them, and how it hands them on to a callee.

use mird_ir::Inst;
use mird_mir::info::{Argument, Arguments, Input};
use mird_mir::{FunctionLiveIn, InstFlags, LowType, VReg};
use mird_target::{Feature, PhysReg, RegClass, RegFile, class, op, reg};

use super::convention::Allocator;
use crate::translator::Translator;
use crate::types::{CONSTANT_POINTER, S32, S64};

const GROUP_IDS: [Input; 3] = [Input::WorkGroupIdX, Input::WorkGroupIdY, Input::WorkGroupIdZ];
const ITEM_IDS: [(Input, &str); 3] = [
    (Input::WorkItemIdX, "amdgpu-no-workitem-id-x"),
    (Input::WorkItemIdY, "amdgpu-no-workitem-id-y"),
    (Input::WorkItemIdZ, "amdgpu-no-workitem-id-z"),
];
/// The width of a work-item id where three share a VGPR.
const ITEM_ID_BITS: u32 = 10;
/// Some subtargets misbehave in wave32 if a kernel starts with fewer SGPRs set than this.
const LEAST_INITIALIZED_SGPRS: u32 = 16;

/// The SGPR inputs of the C family, each with its type and the attributes that together waive it.
const SCALAR_INPUTS: [(Input, LowType, &[&str]); 8] = [
    (Input::DispatchPtr, CONSTANT_POINTER, &["amdgpu-no-dispatch-ptr"]),
    (Input::QueuePtr, CONSTANT_POINTER, &["amdgpu-no-queue-ptr"]),
    (Input::ImplicitArgPtr, CONSTANT_POINTER, &["amdgpu-no-implicitarg-ptr"]),
    (Input::DispatchId, S64, &["amdgpu-no-dispatch-id"]),
    (Input::WorkGroupIdX, S32, &["amdgpu-no-workgroup-id-x", "amdgpu-no-cluster-id-x"]),
    (Input::WorkGroupIdY, S32, &["amdgpu-no-workgroup-id-y", "amdgpu-no-cluster-id-y"]),
    (Input::WorkGroupIdZ, S32, &["amdgpu-no-workgroup-id-z", "amdgpu-no-cluster-id-z"]),
    (Input::LdsKernelId, S32, &["amdgpu-no-lds-kernel-id"]),
];

fn input_class(reg: PhysReg) -> RegClass {
    match (reg.file(), reg.dwords()) {
        (RegFile::Vgpr, _) => class::VGPR_32,
        (_, 1) => class::SGPR_32,
        (_, 2) => class::SGPR_64,
        _ => class::SGPR_128,
    }
}

impl Translator<'_> {
    fn live_in(&self, reg: PhysReg) -> Option<VReg> {
        self.out.f.live_ins.iter().find(|live| live.reg == reg)?.vreg
    }

    /// Lists a register among the function's live-ins. It is copied only when something reads it.
    fn declare_live_in(&mut self, reg: PhysReg, ty: Option<LowType>) -> VReg {
        self.live_in(reg).unwrap_or_else(|| {
            let f = &mut *self.out.f;
            let vreg = f.new_vreg(input_class(reg));
            f[vreg].ty = ty;
            f.live_ins.push(FunctionLiveIn { reg, vreg: Some(vreg) });
            vreg
        })
    }

    /// Copies the value that `reg` has on entry into `target`.
    fn read_live_in(&mut self, target: VReg, reg: PhysReg) {
        let (vreg, preamble) = (self.declare_live_in(reg, Some(self.out.ty(target))), self.preamble_block());
        let f = &mut *self.out.f;
        if !f.is_referenced(vreg) {
            f.build(f.start(preamble), op::COPY).location(self.out.cursor.location).def(vreg).read(reg).finish();
            f[preamble].add_live_in(reg);
        }
        self.out.copy(target, vreg);
    }

    /// Gives each needed input the next SGPRs that the dispatcher fills. Returns the register that
    /// holds the address of a kernel's arguments.
    pub(super) fn add_user_sgprs(
        &mut self,
        inputs: &[(Input, u32)],
        mut on_added: impl FnMut(PhysReg),
    ) -> Option<VReg> {
        let mut kernel_arguments = None;
        for &(input, dwords) in inputs {
            let info = &mut self.out.f.info;
            let Some(reg) = PhysReg::tuple(RegFile::Sgpr, info.num_user_sgprs, dwords).filter(|_| info.needs(input))
            else {
                continue;
            };
            info.arguments[input] = Some(reg.into());
            info.num_user_sgprs += dwords;
            on_added(reg);
            if input == Input::KernargSegmentPtr {
                let (vreg, preamble) = (self.out.copy(CONSTANT_POINTER, reg), self.preamble_block());
                self.out.f.live_ins.push(FunctionLiveIn { reg, vreg: Some(vreg) });
                self.out.f[preamble].add_live_in(reg);
                kernel_arguments = Some(vreg);
            } else {
                self.declare_live_in(reg, None);
            }
        }
        kernel_arguments
    }

    /// A kernel's work-item ids: one VGPR each, or all packed into the first.
    pub(super) fn add_item_ids(&mut self) {
        let is_packed = self.out.f.subtarget.has(Feature::PackedTid) && self.out.f.info.needs(Input::WorkItemIdY);
        for ((input, _), index) in ITEM_IDS.into_iter().zip(0..) {
            if self.out.f.info.needs(input) {
                let reg = PhysReg::vgpr(if is_packed { 0 } else { index });
                let mask = is_packed.then_some(((1 << ITEM_ID_BITS) - 1) << (index * ITEM_ID_BITS));
                self.declare_live_in(reg, Some(S32));
                self.out.f.info.arguments[input] = Some(Argument { mask, ..reg.into() });
            }
        }
    }

    /// The SGPRs that the hardware fills after the dispatcher's. A shader has an `allocator`.
    pub(super) fn add_system_sgprs(&mut self, mut allocator: Option<&mut Allocator>) {
        let subtarget = self.out.f.subtarget.clone();
        let group_ids: Vec<_> = GROUP_IDS.into_iter().filter(|&input| self.out.f.info.needs(input)).collect();
        if subtarget.has(Feature::UserSgprInit16Bug) && subtarget.is_wave32() && allocator.is_none() {
            for index in self.out.f.info.num_user_sgprs..LEAST_INITIALIZED_SGPRS - group_ids.len() as u32 {
                self.declare_live_in(PhysReg::sgpr(index), None);
                self.out.f.info.num_user_sgprs += 1;
            }
        }
        let wave_offset = Some(Input::PrivateSegmentWaveByteOffset).filter(|&input| self.out.f.info.needs(input));
        for input in group_ids.into_iter().filter(|_| !subtarget.has_architected_sgprs()).chain(wave_offset) {
            let info = &mut self.out.f.info;
            let reg = match &allocator {
                Some(allocator) if Some(input) == wave_offset => {
                    info.arguments.reg(input).unwrap_or(PhysReg::sgpr(allocator.first_free(PhysReg::sgpr, 105)))
                }
                _ => {
                    info.num_system_sgprs += 1;
                    PhysReg::sgpr(info.num_user_sgprs + info.num_system_sgprs - 1)
                }
            };
            info.arguments[input] = Some(reg.into());
            allocator.iter_mut().for_each(|allocator| allocator.take(reg));
            self.declare_live_in(reg, None);
        }
    }

    /// Keeps the declared arguments of a function of the C family out of its implicit inputs.
    pub(super) fn add_callable_inputs(&mut self, allocator: &mut Allocator) {
        allocator.take(reg::VGPR31);
        if !self.out.f.subtarget.uses_flat_scratch() {
            allocator.take(self.out.f.info.scratch_rsrc_reg);
        }
        for (input, ..) in SCALAR_INPUTS {
            if let Some(reg) = self.out.f.info.arguments.reg(input).filter(|_| self.out.f.info.needs(input)) {
                allocator.take(reg);
                self.declare_live_in(reg, None);
            }
        }
    }

    /// Computes each input that a callee of the C family does not waive, and says where it goes.
    pub(super) fn forward_inputs(&mut self, call: &Inst, allocator: &mut Allocator) -> Vec<(PhysReg, VReg)> {
        let (callee, mut inputs) = (Arguments::fixed_abi(), Vec::new());
        for (input, ty, waivers) in SCALAR_INPUTS {
            let is_waived = waivers.iter().all(|waiver| self.call_has(call, |known| known.has_string(waiver)));
            if let Some(target) = callee.reg(input).filter(|_| !is_waived) {
                let value = self.out.new_reg(ty);
                self.compute_input(input, value);
                allocator.take(target);
                inputs.push((target, value));
            }
        }
        allocator.take(reg::VGPR31);
        inputs.extend(self.packed_item_ids(call).map(|value| (reg::VGPR31, value)));
        inputs
    }

    fn compute_input(&mut self, input: Input, target: VReg) {
        let (module, f) = (self.ir.module, &*self.out.f);
        let kernel_id = module
            .global(f.global)
            .attachment("llvm.amdgcn.lds.kernel.id")
            .and_then(|node| module.metadata_int(node, 0));
        match (f.info.arguments.reg(input), input, kernel_id) {
            (Some(reg), ..) => self.read_live_in(target, reg),
            // A kernel's hidden arguments follow its own.
            (None, Input::ImplicitArgPtr, _) => {
                let align = if f.subtarget.is_amd_hsa() { 8 } else { 4 };
                let offset = f.info.explicit_kernarg_size.next_multiple_of(align) + self.kernel_argument_start();
                let base = self.out.new_reg(CONSTANT_POINTER);
                match self.out.f.info.arguments.reg(Input::KernargSegmentPtr) {
                    Some(reg) => self.read_live_in(base, reg),
                    None => _ = self.out.int(base, 0),
                }
                let offset = self.out.int(S64, offset.into());
                self.out.apply_with(
                    op::G_PTR_ADD,
                    target,
                    &[base, offset],
                    InstFlags::NO_UNSIGNED_WRAP | InstFlags::IN_BOUNDS,
                );
            }
            (None, Input::LdsKernelId, Some(id)) => _ = self.out.int(target, id.into()),
            _ => _ = self.out.undef(target),
        }
    }

    /// The work-item ids that a callee needs, in one register.
    fn packed_item_ids(&mut self, call: &Inst) -> Option<VReg> {
        let needed = ITEM_IDS.map(|(_, waiver)| !self.call_has(call, |known| known.has_string(waiver)));
        let mut packed = None;
        for (dimension, (input, _)) in ITEM_IDS.into_iter().enumerate() {
            let arguments = &self.out.f.info.arguments;
            let is_separate = arguments[input].is_some_and(|argument| argument.mask.is_none());
            let Some(reg) = arguments.reg(input).filter(|_| is_separate && needed[dimension]) else { continue };
            if self.out.f.max_work_item_id(dimension) == 0 {
                packed = packed.or_else(|| (dimension == 0).then(|| self.out.int(S32, 0)));
                continue;
            }
            let mut id = self.out.new_reg(S32);
            self.read_live_in(id, reg);
            if dimension > 0 {
                let shift = self.out.int(S32, (dimension as u32 * ITEM_ID_BITS).into());
                id = self.out.apply(op::G_SHL, S32, &[id, shift]);
            }
            packed = Some(packed.map_or(id, |lower| self.out.apply(op::G_OR, S32, &[lower, id])));
        }
        if packed.is_some() || !needed.contains(&true) {
            return packed;
        }
        // They arrived packed, if they arrived at all.
        let target = self.out.new_reg(S32);
        match ITEM_IDS.iter().find_map(|&(input, _)| self.out.f.info.arguments.reg(input)) {
            Some(reg) => self.read_live_in(target, reg),
            None => _ = self.out.undef(target),
        }
        Some(target)
    }
}
