//! Sizes, alignments and field offsets.

use crate::{Module, Type, TypeId};

/// AMDGCN's data layout.
///
/// llc replaces a module's `target datalayout` with its target's own, so there is only this one.
/// Questions about a type, such as [`Module::alloc_size`], are asked of the module.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub struct DataLayout;

/// What is computed once for each type.
pub(crate) struct Layout {
    bits: u64,
    align: u64,
    offsets: Box<[u64]>,
    /// How many types nest in it, itself included.
    pub depth: u32,
}

impl Layout {
    fn alloc_size(&self) -> u64 {
        round_up(self.bits.div_ceil(8), self.align)
    }
}

fn round_up(bytes: u64, align: u64) -> u64 {
    bytes.wrapping_add(align - 1) & !(align - 1)
}

impl DataLayout {
    /// The layout as LLVM 22 spells it.
    pub const TEXT: &str = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-\
        p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-\
        v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9";

    /// The address space of the stack.
    pub const ALLOCA_ADDRESS_SPACE: u32 = 5;

    /// The width of a pointer.
    pub fn pointer_bits(self, address_space: u32) -> u32 {
        match address_space {
            2 | 3 | 5 | 6 => 32,
            7 => 160,
            8 => 128,
            9 => 192,
            _ => 64,
        }
    }

    /// The width of an offset from a pointer.
    pub fn index_bits(self, address_space: u32) -> u32 {
        match address_space {
            7 | 9 => 32,
            8 => 48,
            _ => self.pointer_bits(address_space),
        }
    }

    /// The alignment of a pointer, in bytes.
    pub fn pointer_align(self, address_space: u32) -> u64 {
        u64::from(self.pointer_bits(address_space) / 8).next_power_of_two()
    }

    /// Whether pointers into the address space have no stable integer value.
    pub fn is_non_integral(self, address_space: u32) -> bool {
        matches!(address_space, 7..=9)
    }

    pub(crate) fn lay_out<'a>(self, ty: &Type, of: impl Fn(TypeId) -> &'a Layout) -> Layout {
        let natural = |bits: u64| bits.div_ceil(8).next_power_of_two();
        let plain = |bits, align, depth| Layout { bits, align, offsets: Box::default(), depth };
        match *ty {
            Type::Int(bits) => plain(bits.into(), natural(bits.into()).min(8), 1),
            Type::Float(kind) => plain(kind.bits().into(), natural(kind.bits().into()), 1),
            Type::Pointer(space) => plain(self.pointer_bits(space).into(), self.pointer_align(space), 1),
            Type::Vector { length, element } => {
                let bits = of(element).bits * u64::from(length);
                plain(bits, natural(bits), 2)
            }
            Type::Array { length, element } => {
                let element = of(element);
                plain(element.alloc_size().wrapping_mul(length).wrapping_mul(8), element.align, element.depth + 1)
            }
            Type::Struct { ref fields, packed, .. } => {
                let (mut size, mut align, mut depth) = (0u64, 1, 0);
                let mut offsets = Vec::with_capacity(fields.len());
                for field in fields.iter().map(|&field| of(field)) {
                    let field_align = if packed { 1 } else { field.align };
                    size = round_up(size, field_align);
                    offsets.push(size);
                    size = size.wrapping_add(field.alloc_size());
                    align = align.max(field_align);
                    depth = depth.max(field.depth);
                }
                Layout { bits: round_up(size, align).wrapping_mul(8), align, offsets: offsets.into(), depth: depth + 1 }
            }
            Type::Function { result, ref params, .. } => {
                let depth = params.iter().fold(of(result).depth, |depth, &param| depth.max(of(param).depth));
                plain(0, 1, depth + 1)
            }
            Type::Target(ref text) if text.contains("\"amdgcn.named.barrier\"") => plain(128, 16, 1),
            Type::Void | Type::Label | Type::Metadata | Type::Token | Type::Opaque(_) | Type::Target(_) => {
                plain(0, 1, 1)
            }
        }
    }
}

impl Module {
    /// The bits that a value of the type holds. Zero for a type with no size.
    pub fn size_in_bits(&self, ty: TypeId) -> u64 {
        self.types.layout(ty).bits
    }

    /// The bytes that a store of the type writes.
    pub fn store_size(&self, ty: TypeId) -> u64 {
        self.size_in_bits(ty).div_ceil(8)
    }

    /// The bytes from one array element of the type to the next.
    pub fn alloc_size(&self, ty: TypeId) -> u64 {
        self.types.layout(ty).alloc_size()
    }

    /// The alignment that the ABI requires, in bytes.
    pub fn abi_align(&self, ty: TypeId) -> u64 {
        self.types.layout(ty).align
    }

    /// The alignment that a variable of the type gets by default, in bytes.
    pub fn preferred_align(&self, ty: TypeId) -> u64 {
        match *self.ty(ty) {
            Type::Struct { .. } => self.abi_align(ty).max(8),
            Type::Array { element, .. } => self.preferred_align(element),
            _ => self.abi_align(ty),
        }
    }

    /// The byte offset of each field of a structure. Empty for any other type.
    pub fn field_offsets(&self, ty: TypeId) -> &[u64] {
        &self.types.layout(ty).offsets
    }
}
