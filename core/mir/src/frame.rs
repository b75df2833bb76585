//! A function's stack objects and frame facts.

use std::ops::{Index, IndexMut};

use mird_ir::LocalId;
use mird_target::PhysReg;

use crate::{Align, Block, DebugVariable, FrameIndex};

/// The stack that an object lives on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
pub enum StackId {
    /// Scratch memory.
    #[default]
    Default,
    /// Lanes of a VGPR, unless they run out.
    SgprSpill,
    /// Another target's stack, kept as read.
    ScalableVector,
    /// Another target's stack, kept as read.
    WasmLocal,
    /// Takes no space.
    NoAlloc,
}

impl StackId {
    /// Each stack with its spelling, in the order of the variants.
    pub const SPELLINGS: [(StackId, &str); 5] = [
        (StackId::Default, "default"),
        (StackId::SgprSpill, "sgpr-spill"),
        (StackId::ScalableVector, "scalable-vector"),
        (StackId::WasmLocal, "wasm-local"),
        (StackId::NoAlloc, "noalloc"),
    ];
}

/// Why a stack object exists.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum ObjectKind {
    /// A local variable, an argument or a temporary.
    #[default]
    Default,
    /// It holds a register's value.
    SpillSlot,
    /// Its size is known only at run time.
    VariableSized,
}

/// One stack object.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct FrameObject {
    /// Why it exists.
    pub kind: ObjectKind,
    /// Its size in bytes.
    pub size: u64,
    /// Its distance from the incoming stack pointer.
    pub offset: i64,
    /// Its alignment.
    pub align: Align,
    /// The stack that it is on.
    pub stack: StackId,
    /// It has been removed, and only keeps its number.
    pub is_dead: bool,
    /// Nothing writes it.
    pub is_immutable: bool,
    /// An IR value may point into it.
    pub is_aliased: bool,
    /// It receives a call's result that is too large for registers. MIR text does not record this.
    pub is_return_slot: bool,
    /// The IR `alloca` that it stands for.
    pub alloca: Option<LocalId>,
    /// Its offset in the block of locals, if it was placed there before allocation.
    pub local_offset: Option<i64>,
    /// The source variable that it holds.
    pub variable: Option<DebugVariable>,
}

/// Where a callee-saved register is kept.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct CalleeSave {
    /// The register.
    pub reg: PhysReg,
    /// Its stack object, or `None` if it is copied to another register.
    pub slot: Option<FrameIndex>,
    /// Whether the epilogue restores it.
    pub restored: bool,
}

/// The stack objects of a function, indexed by [`FrameIndex`], and the fields of `frameInfo`.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[allow(missing_docs)]
pub struct Frame {
    fixed: Vec<FrameObject>,
    objects: Vec<FrameObject>,
    pub callee_saves: Vec<CalleeSave>,
    pub is_callee_saved_info_valid: bool,
    pub is_frame_address_taken: bool,
    pub is_return_address_taken: bool,
    pub has_stack_map: bool,
    pub has_patch_point: bool,
    pub stack_size: u64,
    pub offset_adjustment: i64,
    pub max_align: Align,
    /// `maxAlignment` as the text gave it.
    pub(crate) written_max_align: Align,
    pub adjusts_stack: bool,
    pub has_calls: bool,
    pub stack_protector: Option<FrameIndex>,
    pub function_context: Option<FrameIndex>,
    /// `None` until it is computed.
    pub max_call_frame_size: Option<u64>,
    pub cv_bytes_of_callee_saved_registers: u32,
    pub has_opaque_sp_adjustment: bool,
    pub has_va_start: bool,
    pub has_must_tail_in_var_arg_func: bool,
    pub has_tail_call: bool,
    pub local_frame_size: i64,
    pub save_points: Vec<Block>,
    pub restore_points: Vec<Block>,
}

impl Frame {
    /// The alignment of the stack pointer at a call.
    pub const STACK_ALIGN: Align = Align::new(16);

    /// Adds an object whose place frame layout will choose.
    pub fn add(&mut self, object: FrameObject) -> FrameIndex {
        if object.stack == StackId::Default {
            self.max_align = self.max_align.max(object.align);
        }
        self.objects.push(object);
        FrameIndex(self.objects.len() as i32 - 1)
    }

    /// Adds a plain object in scratch memory.
    pub fn add_object(&mut self, size: u64, align: Align) -> FrameIndex {
        self.add(FrameObject { size, align, is_aliased: true, ..FrameObject::default() })
    }

    /// Adds a spill slot in scratch memory.
    pub fn add_spill_slot(&mut self, size: u64, align: Align) -> FrameIndex {
        self.add(FrameObject { kind: ObjectKind::SpillSlot, size, align, ..FrameObject::default() })
    }

    /// Adds an object at a given offset from the incoming stack pointer.
    pub fn add_fixed(&mut self, size: u64, offset: i64, is_immutable: bool) -> FrameIndex {
        let align = Frame::STACK_ALIGN.at_offset(offset);
        self.fixed.push(FrameObject { size, offset, align, is_immutable, ..FrameObject::default() });
        FrameIndex(-(self.fixed.len() as i32))
    }

    /// Undoes what llc's reader adds to the alignment for stack arguments, which a straight build does not count.
    pub fn ignore_argument_alignment(&mut self) {
        let own = self.objects.iter().filter(|object| object.stack == StackId::Default).map(|object| object.align);
        self.max_align = own.fold(self.written_max_align, Align::max);
    }

    /// Removes an object. Its number is not reused.
    pub fn remove(&mut self, index: FrameIndex) {
        self[index].is_dead = true;
    }

    /// Every index, dead objects' too, from the last fixed object to the last plain one.
    pub fn indices(&self) -> impl DoubleEndedIterator<Item = FrameIndex> + use<> {
        (-(self.fixed.len() as i32)..self.objects.len() as i32).map(FrameIndex)
    }

    /// The objects that have not been removed, in the order of [`Frame::indices`].
    pub fn live_objects(&self) -> impl DoubleEndedIterator<Item = (FrameIndex, &FrameObject)> {
        self.indices().map(|index| (index, &self[index])).filter(|(_, object)| !object.is_dead)
    }

    /// The number of fixed objects.
    pub fn num_fixed(&self) -> usize {
        self.fixed.len()
    }

    /// The number of objects that are not fixed, dead ones included.
    pub fn num_objects(&self) -> usize {
        self.objects.len()
    }

    /// Whether any object was ever added.
    pub fn has_objects(&self) -> bool {
        !self.fixed.is_empty() || !self.objects.is_empty()
    }

    /// Whether the frame grows at run time.
    pub fn has_variable_sized_objects(&self) -> bool {
        self.objects.iter().any(|object| object.kind == ObjectKind::VariableSized)
    }

    /// The number that follows `%stack.` or `%fixed-stack.`.
    pub fn printed_id(&self, index: FrameIndex) -> i32 {
        if index.is_fixed() { index.0 + self.fixed.len() as i32 } else { index.0 }
    }
}

impl Index<FrameIndex> for Frame {
    type Output = FrameObject;

    fn index(&self, index: FrameIndex) -> &FrameObject {
        if index.is_fixed() { &self.fixed[!index.0 as usize] } else { &self.objects[index.0 as usize] }
    }
}

impl IndexMut<FrameIndex> for Frame {
    fn index_mut(&mut self, index: FrameIndex) -> &mut FrameObject {
        if index.is_fixed() { &mut self.fixed[!index.0 as usize] } else { &mut self.objects[index.0 as usize] }
    }
}
