//! The generic and AMDGPU intrinsics.

use bytemuck::{Pod, Zeroable};

use crate::blob::Span;
use crate::names::Names;
use crate::tables;

/// An intrinsic, numbered densely in LLVM's order. The constants are in [`intrinsic`](crate::intrinsic).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Intrinsic(pub u16);

display_by_name!(Intrinsic);

/// What a call may do to some memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Access {
    /// It may read it.
    pub reads: bool,
    /// It may write it.
    pub writes: bool,
}

/// The kinds of memory that a `memory(…)` attribute tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MemoryLocation {
    /// What the pointer arguments point to.
    Argument,
    /// Memory that the module cannot address.
    Inaccessible,
    /// `errno`.
    Errno,
    /// All other memory.
    Other,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Row {
    attributes: Span,
    result: Span,
    parameters: Span,
    immediates: u32,
    flags: u16,
    /// A read bit and a write bit for each location.
    memory: u16,
}

fn names() -> Names {
    Names(tables::intrinsic_name_starts(), tables::intrinsic_name_slots())
}

impl Intrinsic {
    /// The name with `llvm.` and without overload suffixes.
    pub fn name(self) -> &'static str {
        names().get(self.0)
    }

    /// The intrinsic of this name, which may end in overload suffixes: `llvm.fma.f32`.
    pub fn from_name(name: &str) -> Option<Intrinsic> {
        let mut stem = name;
        loop {
            if let Some(found) = names().find(stem).map(Intrinsic) {
                return (stem.len() == name.len() || found.is_overloaded()).then_some(found);
            }
            stem = stem.rsplit_once('.')?.0;
        }
    }

    /// Whether it belongs to the target rather than to all of LLVM.
    pub fn is_target_specific(self) -> bool {
        self.name().starts_with("llvm.amdgcn.") || self.name().starts_with("llvm.r600.")
    }

    flag_methods! { |intrinsic: Self| intrinsic.row().flags;
        /// Whether its name takes type suffixes.
        0 is_overloaded,
        /// Whether its result may differ between lanes whatever its arguments.
        1 is_source_of_divergence,
        /// Whether its result is the same in all lanes whatever its arguments.
        2 is_always_uniform,
        /// Whether it is `convergent`.
        3 is_convergent,
        /// Whether it is `willreturn`.
        4 will_return,
        /// Whether it is `nounwind`.
        5 is_nounwind,
        /// Whether it is `noreturn`.
        6 is_noreturn,
        /// Whether it is `speculatable`.
        7 is_speculatable,
        /// Whether it is `nosync`.
        8 is_nosync,
        /// Whether it is `noduplicate`.
        9 is_noduplicate,
        /// Whether it is `nomerge`.
        10 is_nomerge,
    }

    /// What it may do to one kind of memory.
    pub fn access(self, location: MemoryLocation) -> Access {
        let bits = self.row().memory >> (2 * location as u16);
        Access { reads: bits & 1 != 0, writes: bits & 2 != 0 }
    }

    /// Whether it may read any memory.
    pub fn may_read(self) -> bool {
        self.row().memory & 0x5555 != 0
    }

    /// Whether it may write any memory.
    pub fn may_write(self) -> bool {
        self.row().memory & 0xAAAA != 0
    }

    /// Whether it is anything but `memory(none)`.
    pub fn accesses_memory(self) -> bool {
        self.row().memory != 0
    }

    /// Whether the parameter must be a constant.
    pub fn is_immarg(self, parameter: usize) -> bool {
        parameter < 32 && self.row().immediates >> parameter & 1 != 0
    }

    /// The function attributes, as IR text.
    pub fn attributes(self) -> &'static str {
        self.row().attributes.text()
    }

    /// The result's attributes, as IR text. Ranges are spelled with `i32`, whatever the type.
    pub fn result_attributes(self) -> &'static str {
        self.row().result.text()
    }

    /// A parameter's attributes, as IR text. Ranges are spelled with `i32`, whatever the type.
    pub fn parameter_attributes(self, parameter: usize) -> &'static str {
        self.row().parameters.of(tables::parameter_attributes()).get(parameter).map_or("", |span| span.text())
    }

    fn row(self) -> &'static Row {
        &tables::intrinsics()[usize::from(self.0)]
    }
}
