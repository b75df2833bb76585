//! The types of generic virtual registers and of memory accesses.

use std::fmt;

/// A type that is not a vector.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Scalar {
    /// Its width.
    pub bits: u32,
    /// The address space that it points into, if it is a pointer.
    pub address_space: Option<u32>,
}

/// `s32`, `p1` or `<2 x s16>`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct LowType {
    /// The type itself, or that of a vector's elements.
    pub element: Scalar,
    /// The number of elements of a vector, and 0 for any other type.
    pub elements: u32,
}

impl LowType {
    /// `s<bits>`.
    pub const fn scalar(bits: u32) -> LowType {
        LowType { element: Scalar { bits, address_space: None }, elements: 0 }
    }

    /// `p<address_space>`, of the given width.
    pub const fn pointer(address_space: u32, bits: u32) -> LowType {
        LowType { element: Scalar { bits, address_space: Some(address_space) }, elements: 0 }
    }

    /// A vector of this type's elements. A count of one gives the element itself.
    pub const fn with_elements(self, count: u32) -> LowType {
        LowType { element: self.element, elements: if count > 1 { count } else { 0 } }
    }

    /// The type of one element.
    pub const fn element_type(self) -> LowType {
        self.with_elements(1)
    }

    /// Whether this is a vector.
    pub fn is_vector(self) -> bool {
        self.elements != 0
    }

    /// Whether this is a single pointer.
    pub fn is_pointer(self) -> bool {
        !self.is_vector() && self.element.address_space.is_some()
    }

    /// Whether this is neither a vector nor a pointer.
    pub fn is_scalar(self) -> bool {
        !self.is_vector() && self.element.address_space.is_none()
    }

    /// The width of the whole value.
    pub fn bits(self) -> u64 {
        u64::from(self.element.bits) * u64::from(self.elements.max(1))
    }

    /// The bytes that the whole value takes in memory.
    pub fn bytes(self) -> u64 {
        self.bits().div_ceil(8)
    }
}

impl fmt::Display for LowType {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.element.address_space {
            _ if self.is_vector() => write!(out, "<{} x {}>", self.elements, self.element_type()),
            Some(space) => write!(out, "p{space}"),
            None => write!(out, "s{}", self.element.bits),
        }
    }
}
