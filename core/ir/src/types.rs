//! Types, interned for each module.

use crate::{DataLayout, FloatKind, Module, TypeId, layout::Layout, pool::Pool};

/// The structure of a type.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Type {
    /// `void`
    Void,
    /// `label`
    Label,
    /// `metadata`
    Metadata,
    /// `token`
    Token,
    /// An integer of this many bits.
    Int(u32),
    /// A floating-point number.
    Float(FloatKind),
    /// A pointer into this address space.
    Pointer(u32),
    /// `<length x element>`
    Vector {
        /// How many elements it has.
        length: u32,
        /// An integer, floating-point or pointer type.
        element: TypeId,
    },
    /// `[length x element]`
    Array {
        /// How many elements it has.
        length: u64,
        /// The type of each.
        element: TypeId,
    },
    /// A structure.
    Struct {
        /// The name as written, with its `%`. None for a literal structure.
        name: Option<Box<str>>,
        /// The types of its fields.
        fields: Box<[TypeId]>,
        /// Whether it has no padding.
        packed: bool,
    },
    /// A named structure with no body. The name is as written, with its `%`.
    Opaque(Box<str>),
    /// A function's signature.
    Function {
        /// What it returns.
        result: TypeId,
        /// Its fixed parameters.
        params: Box<[TypeId]>,
        /// Whether more arguments may follow.
        variadic: bool,
    },
    /// A target extension type, as written: `target("amdgcn.named.barrier", 0)`.
    Target(Box<str>),
}

/// Address spaces whose pointer types every module has from the start.
const COMMON_ADDRESS_SPACES: u32 = 10;

macro_rules! common_types {
    ($($index:literal $name:ident $spelling:literal $ty:expr;)*) => {
        impl TypeId {
            $(#[doc = concat!("`", $spelling, "`, in every module.")]
            pub const $name: Self = Self($index);)*

            pub(crate) fn common(word: &str) -> Option<Self> {
                match word {
                    $($spelling => Some(Self::$name),)*
                    _ => None,
                }
            }
        }

        fn common_types() -> impl Iterator<Item = Type> {
            [$($ty),*].into_iter().chain((1..COMMON_ADDRESS_SPACES).map(Type::Pointer))
        }
    };
}

common_types! {
    0 VOID "void" Type::Void;
    1 LABEL "label" Type::Label;
    2 METADATA "metadata" Type::Metadata;
    3 TOKEN "token" Type::Token;
    4 I1 "i1" Type::Int(1);
    5 I8 "i8" Type::Int(8);
    6 I16 "i16" Type::Int(16);
    7 I32 "i32" Type::Int(32);
    8 I64 "i64" Type::Int(64);
    9 HALF "half" Type::Float(FloatKind::Half);
    10 BFLOAT "bfloat" Type::Float(FloatKind::BFloat);
    11 FLOAT "float" Type::Float(FloatKind::Float);
    12 DOUBLE "double" Type::Float(FloatKind::Double);
    13 PTR "ptr" Type::Pointer(0);
}

/// A module's types, each with its layout.
pub(crate) struct Types(Pool<Type, Layout>);

impl Default for Types {
    fn default() -> Self {
        let types = Self(Pool::default());
        for ty in common_types() {
            types.intern(ty);
        }
        types
    }
}

impl Types {
    fn intern(&self, ty: Type) -> TypeId {
        TypeId(self.0.intern(ty, |ty| DataLayout.lay_out(ty, |part| self.layout(part))))
    }

    pub fn layout(&self, ty: TypeId) -> &Layout {
        &self.0.get(ty.0).1
    }
}

impl Module {
    /// The structure of a type.
    pub fn ty(&self, ty: TypeId) -> &Type {
        &self.types.0.get(ty.0).0
    }

    /// The id of a type, which is added if it is new.
    pub fn intern_type(&self, ty: Type) -> TypeId {
        self.types.intern(ty)
    }

    /// The type of a pointer into `address_space`.
    pub fn pointer_type(&self, address_space: u32) -> TypeId {
        if address_space < COMMON_ADDRESS_SPACES {
            TypeId(TypeId::PTR.0 + address_space)
        } else {
            self.intern_type(Type::Pointer(address_space))
        }
    }

    /// The element type of a vector, and any other type itself.
    pub fn scalar_type(&self, ty: TypeId) -> TypeId {
        match *self.ty(ty) {
            Type::Vector { element, .. } => element,
            _ => ty,
        }
    }

    /// The length of a vector type.
    pub fn vector_length(&self, ty: TypeId) -> Option<u32> {
        match *self.ty(ty) {
            Type::Vector { length, .. } => Some(length),
            _ => None,
        }
    }

    /// The address space of a pointer or of a vector of pointers.
    pub fn address_space(&self, ty: TypeId) -> Option<u32> {
        match *self.ty(self.scalar_type(ty)) {
            Type::Pointer(space) => Some(space),
            _ => None,
        }
    }

    /// How many members a vector, array or structure has.
    pub fn member_count(&self, ty: TypeId) -> Option<u64> {
        match self.ty(ty) {
            Type::Vector { length, .. } => Some(u64::from(*length)),
            Type::Array { length, .. } => Some(*length),
            Type::Struct { fields, .. } => Some(fields.len() as u64),
            _ => None,
        }
    }

    /// The type of member `index`. Only a structure's index is checked against its length.
    pub fn member_type(&self, ty: TypeId, index: u64) -> Option<TypeId> {
        match self.ty(ty) {
            Type::Vector { element, .. } | Type::Array { element, .. } => Some(*element),
            Type::Struct { fields, .. } => fields.get(usize::try_from(index).ok()?).copied(),
            _ => None,
        }
    }

    /// Whether a type is an array or a structure.
    pub fn is_aggregate(&self, ty: TypeId) -> bool {
        matches!(self.ty(ty), Type::Array { .. } | Type::Struct { .. })
    }
}
