//! Which implicit inputs a function needs: all that its convention offers and no attribute waives.

use mird_ir::CallingConv;

use super::attributes::number;
use super::{FunctionInfo, Input};
use crate::Function;

impl FunctionInfo {
    /// Whether the function must be given an input. [`FunctionInfo::arguments`] says where it arrives.
    pub fn needs(&self, input: Input) -> bool {
        self.needed_inputs >> input as u32 & 1 != 0
    }
}

impl Function {
    /// The largest work-item id in dimension 0, 1 or 2.
    pub fn max_work_item_id(&self, dimension: usize) -> u32 {
        max_work_item_id(self, dimension, self.info.flat_work_group_sizes.1)
    }

    /// The bytes of hidden arguments that follow a kernel's own.
    pub fn implicit_argument_bytes(&self) -> u32 {
        let attributes = &self.ir().attributes;
        if attributes.has_string("amdgpu-no-implicitarg-ptr") {
            0
        } else if self.subtarget.is_mesa3d() && !self.calling_conv.is_shader() {
            16
        } else {
            let is_old = self.module.module_flag_int("amdhsa_code_object_version").is_some_and(|version| version < 500);
            number(attributes, "amdgpu-implicitarg-num-bytes").unwrap_or(if is_old { 56 } else { 256 })
        }
    }

    /// Whether the runtime sets the function up as it does a compute kernel: under HSA, or Mesa outside shaders.
    pub fn has_compute_runtime(&self) -> bool {
        self.subtarget.is_amd_hsa() || (self.subtarget.is_mesa3d() && !self.calling_conv.is_shader())
    }
}

fn max_work_item_id(f: &Function, dimension: usize, largest_group: u32) -> u32 {
    let required = f.module.global(f.global).attachment("reqd_work_group_size");
    let size = required.and_then(|node| f.module.metadata_int(node, dimension));
    size.map_or(largest_group, |size| size as u32).wrapping_sub(1)
}

/// A bit for each [`Input`] that is needed.
pub(super) fn needed_inputs(f: &Function, largest_group: u32) -> u32 {
    let (convention, subtarget) = (f.calling_conv, &*f.subtarget);
    let waived: Vec<&str> = f.ir().attributes.strings().filter_map(|(key, _)| key.strip_prefix("amdgpu-no-")).collect();
    let wants = |name| !waived.contains(&name);
    let (is_kernel, is_entry, is_compute) = (convention.is_kernel(), convention.is_entry(), !convention.is_graphics());
    let has_group_ids = is_compute
        || (matches!(convention, CallingConv::AmdgpuCs | CallingConv::AmdgpuGfx) && subtarget.has_architected_sgprs());
    let group_id = |group, cluster| has_group_ids && (wants(group) || wants(cluster));
    let item_id = |name, dimension| is_compute && wants(name) && max_work_item_id(f, dimension, largest_group) != 0;
    let item_id_z = item_id("workitem-id-z", 2);
    let has_buffer = f.has_compute_runtime() && !subtarget.uses_flat_scratch();
    let sets_up_scratch = is_entry && !subtarget.has_architected_flat_scratch();
    let flat_reaches_stack =
        subtarget.uses_flat_scratch() || (f.has_compute_runtime() && is_compute && wants("flat-scratch-init"));
    [
        (Input::PrivateSegmentBuffer, has_buffer),
        (Input::ImplicitBufferPtr, subtarget.is_mesa3d() && convention.is_shader()),
        (Input::DispatchPtr, is_compute && wants("dispatch-ptr")),
        (Input::QueuePtr, is_compute && wants("queue-ptr")),
        (Input::KernargSegmentPtr, is_kernel && (!f.ir().params.is_empty() || f.implicit_argument_bytes() != 0)),
        (Input::DispatchId, is_compute && wants("dispatch-id")),
        (Input::FlatScratchInit, sets_up_scratch && subtarget.has_flat_address_space() && flat_reaches_stack),
        (Input::WorkGroupIdX, is_kernel || group_id("workgroup-id-x", "cluster-id-x")),
        (Input::WorkGroupIdY, group_id("workgroup-id-y", "cluster-id-y")),
        (Input::WorkGroupIdZ, group_id("workgroup-id-z", "cluster-id-z")),
        (Input::LdsKernelId, is_compute && !is_kernel && wants("lds-kernel-id")),
        (Input::PrivateSegmentWaveByteOffset, sets_up_scratch),
        (Input::ImplicitArgPtr, !is_entry && !convention.is_chain() && wants("implicitarg-ptr")),
        (Input::WorkItemIdX, is_kernel || (is_compute && wants("workitem-id-x"))),
        // The hardware cannot supply Z without Y.
        (Input::WorkItemIdY, item_id("workitem-id-y", 1) || (is_entry && item_id_z)),
        (Input::WorkItemIdZ, item_id_z),
    ]
    .into_iter()
    .fold(0, |set, (input, needed)| set | u32::from(needed) << input as u32)
}
