//! IR types as the registers that hold them.

use std::rc::Rc;

use mird_ir::{FloatKind, Module, Type, TypeId};
use mird_mir::{LowType, address_space};

use crate::translator::{Result, refuse};

/// The most registers that one value may take, and the most elements or dwords in one of those.
pub(crate) const MAX_PARTS: usize = 1 << 14;

pub(crate) const S1: LowType = LowType::scalar(1);
pub(crate) const S32: LowType = LowType::scalar(32);
pub(crate) const S64: LowType = LowType::scalar(64);
pub(crate) const PRIVATE_POINTER: LowType = LowType::pointer(address_space::PRIVATE, 32);
pub(crate) const CONSTANT_POINTER: LowType = LowType::pointer(address_space::CONSTANT, 64);

/// A scalar or vector within a value. Each has a register of its own.
#[derive(Clone, Copy)]
pub(crate) struct Leaf {
    pub source: TypeId,
    pub ty: LowType,
    /// Its place in memory, in bytes from the start of the value.
    pub offset: u64,
}

/// A scalar of `bits`.
pub(crate) fn scalar(bits: u64) -> LowType {
    LowType::scalar(bits as u32)
}

/// The type with its pointers as plain integers.
pub(crate) fn as_integers(ty: LowType) -> LowType {
    LowType::scalar(ty.element.bits).with_elements(ty.elements)
}

/// The leaves of each type, worked out once.
pub(crate) struct Types<'a> {
    module: &'a Module,
    leaves: Vec<Option<Rc<[Leaf]>>>,
}

impl<'a> Types<'a> {
    pub fn new(module: &'a Module) -> Self {
        Types { module, leaves: Vec::new() }
    }

    /// The type of the one register that holds a scalar or a vector.
    pub fn low(&self, ty: TypeId) -> Result<LowType> {
        let low = match *self.module.ty(ty) {
            Type::Int(bits) => LowType::scalar(bits),
            Type::Float(kind) => LowType::scalar(kind.bits()),
            Type::Pointer(space) => LowType::pointer(space, self.module.data_layout().pointer_bits(space)),
            Type::Vector { length, element } => self.low(element)?.with_elements(length),
            Type::Token => LowType::scalar(0),
            _ => return refuse(format!("a value of type `{}` does not fit in a register", self.module.type_name(ty))),
        };
        if low.elements as usize > MAX_PARTS || low.bits() > 32 * MAX_PARTS as u64 {
            return self.too_large(ty);
        }
        Ok(low)
    }

    fn too_large<T>(&self, ty: TypeId) -> Result<T> {
        refuse(format!("`{}` has more than {MAX_PARTS} parts, which is not supported", self.module.type_name(ty)))
    }

    pub fn leaves(&mut self, ty: TypeId) -> Result<Rc<[Leaf]>> {
        if let Some(Some(known)) = self.leaves.get(ty.index()) {
            return Ok(known.clone());
        }
        let mut leaves = Vec::new();
        let module = self.module;
        let is_empty = |member| module.is_aggregate(member) && module.size_in_bits(member) == 0;
        if module.is_aggregate(ty) && !is_empty(ty) {
            for index in 0..module.member_count(ty).unwrap_or(0) {
                let Some(member) = module.member_type(ty, index) else { break };
                let start = self.member_offset(ty, index);
                leaves.extend(
                    self.leaves(member)?.iter().map(|leaf| Leaf { offset: start.wrapping_add(leaf.offset), ..*leaf }),
                );
                if leaves.len() > MAX_PARTS {
                    return self.too_large(ty);
                }
            }
        } else if ty != TypeId::VOID && !is_empty(ty) {
            leaves.push(Leaf { source: ty, ty: self.low(ty)?, offset: 0 });
        }
        self.leaves.resize(self.leaves.len().max(ty.index() + 1), None);
        Ok(self.leaves[ty.index()].insert(leaves.into()).clone())
    }

    fn member_offset(&self, ty: TypeId, index: u64) -> u64 {
        match *self.module.ty(ty) {
            Type::Array { element, .. } => index.wrapping_mul(self.module.alloc_size(element)),
            _ => self.module.field_offsets(ty)[index as usize],
        }
    }

    /// The position, among an aggregate's leaves, of the first leaf of the member at `path`.
    pub fn first_leaf(&mut self, ty: TypeId, path: &[u32]) -> Result<usize> {
        let (mut outer, mut offset) = (ty, 0u64);
        for &index in path {
            offset = offset.wrapping_add(self.member_offset(outer, index.into()));
            outer = self.module.member_type(outer, index.into()).unwrap_or(outer);
        }
        Ok(self.leaves(ty)?.partition_point(|leaf| leaf.offset < offset))
    }

    /// The floating-point format of a scalar or of a vector's elements.
    pub fn float_kind(&self, ty: TypeId) -> Option<FloatKind> {
        if let Type::Float(kind) = *self.module.ty(self.module.scalar_type(ty)) { Some(kind) } else { None }
    }

    /// The type of an offset from a pointer, or from each of a vector of pointers.
    pub fn offset_type(&self, pointer: LowType) -> LowType {
        let bits = self.module.data_layout().index_bits(pointer.element.address_space.unwrap_or(0));
        LowType::scalar(bits).with_elements(pointer.elements)
    }
}
