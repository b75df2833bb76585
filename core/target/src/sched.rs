//! Scheduling models: what each class of instructions occupies, and for how long.

use bytemuck::{Pod, Zeroable};

use crate::blob::Span;
use crate::tables;

/// A processor's scheduling model.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct SchedModel {
    resources: Span,
    classes: Span,
    /// Micro-operations issued in a cycle.
    pub issue_width: u32,
    /// Micro-operations that can wait for their operands; 0 and 1 mean in-order.
    pub micro_op_buffer_size: u32,
    /// The latency of a load that has no class.
    pub load_latency: u32,
    /// The latency of a slow instruction that has no class.
    pub high_latency: u32,
    /// Cycles lost to a mispredicted branch.
    pub mispredict_penalty: u32,
    post_ra_scheduler: u32,
}

impl SchedModel {
    /// Whether it has resources and classes; the generic processors have none.
    pub fn has_classes(&self) -> bool {
        self.classes.len != 0
    }

    /// Whether it asks for scheduling after allocation.
    pub fn schedules_after_allocation(&self) -> bool {
        self.post_ra_scheduler != 0
    }

    /// The resources, by [`ResourceUse::resource`]. Entry 0 is a placeholder with no units.
    #[inline]
    pub fn resources(&self) -> &'static [Resource] {
        self.resources.of(tables::sched_resources())
    }

    /// The classes. Those that variants resolve to come after the ones that opcodes name.
    #[inline]
    pub fn classes(&self) -> &'static [SchedClass] {
        self.classes.of(tables::sched_classes())
    }

    /// The class at [`InstDesc::sched_class`](crate::InstDesc::sched_class), if the model has classes.
    #[inline]
    pub fn class(&self, index: usize) -> Option<&'static SchedClass> {
        self.classes().get(index)
    }
}

/// A kind of execution unit.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Resource {
    name: Span,
    /// How many there are.
    pub units: u32,
    /// 0 if it is reserved cycle by cycle, 1 if it is in-order, and otherwise buffered.
    pub buffer_size: i32,
}

impl Resource {
    /// LLVM's name, such as `HWVALU`.
    pub fn name(&self) -> &'static str {
        self.name.text()
    }
}

/// The timing of a class of instructions.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct SchedClass {
    latencies: Span,
    uses: Span,
    advances: Span,
    /// Its micro-operations; meaningful only if it is valid and no variant.
    pub micro_ops: u16,
    flags: u16,
}

impl SchedClass {
    /// The latency of each result, in the order of the instruction's register defs.
    #[inline]
    pub fn write_latencies(&self) -> &'static [WriteLatency] {
        self.latencies.of(tables::write_latencies())
    }

    /// The resources that it occupies.
    #[inline]
    pub fn resource_uses(&self) -> &'static [ResourceUse] {
        self.uses.of(tables::resource_uses())
    }

    /// The sources that are read early or late.
    #[inline]
    pub fn read_advances(&self) -> &'static [ReadAdvance] {
        self.advances.of(tables::read_advances())
    }

    flag_methods! { |class: &Self| class.flags;
        /// Whether the model describes it.
        0 is_valid,
        /// Whether the instruction's operands decide which other class applies.
        1 is_variant,
        /// Whether it must be first in an issue group.
        2 begins_group,
        /// Whether it must be last in an issue group.
        3 ends_group,
        /// Whether it may retire out of order.
        4 retires_out_of_order,
    }
}

/// When a result is ready.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct WriteLatency {
    /// Cycles after issue; negative if unknown.
    pub cycles: i16,
    /// The kind of write, for [`ReadAdvance::write_id`].
    pub write_id: u16,
}

/// A span of cycles in which a resource is busy.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct ResourceUse {
    /// The index in [`SchedModel::resources`].
    pub resource: u16,
    /// The first busy cycle.
    pub acquire_at: u16,
    /// The first cycle in which it is free again.
    pub release_at: u16,
}

/// A correction to the latency into one source.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct ReadAdvance {
    /// The source, counted among the instruction's register reads.
    pub use_index: u16,
    /// The kind of write that it applies to; 0 for all.
    pub write_id: u16,
    /// Cycles to take off the latency.
    pub cycles: i16,
}
