//! Constants, interned for each module.

use crate::{ConstId, Flags, GlobalId, Module, Opcode, Type, TypeId};

/// The value of a constant. Its type is kept beside it: see [`Module::constant_type`].
///
/// Each value has one form, as in LLVM: a scalar zero is never `Zero`, and an aggregate whose
/// members are all zero, all undefined or all poison is never `Aggregate`.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Constant {
    /// An integer of up to 128 bits, zero-extended.
    Int(u128),
    /// A wider integer, zero-extended, with the low word first.
    WideInt(Box<[u64]>),
    /// The bits of a floating-point number.
    Float(u128),
    /// A null pointer, or the token `none`.
    Null,
    /// A vector, array or structure of zeros.
    Zero,
    /// `undef`
    Undef,
    /// `poison`
    Poison,
    /// The members of a vector, array or structure.
    Aggregate(Box<[ConstId]>),
    /// An array of `i8`.
    Bytes(Box<[u8]>),
    /// The address of a global.
    Global(GlobalId),
    /// The address of a block, named as written with its `%`.
    BlockAddress(GlobalId, Box<str>),
    /// An operation on other constants.
    Expr(Box<ConstantExpr>),
    /// The callee of a call to inline assembly.
    InlineAsm(Box<InlineAsm>),
}

/// A cast, `getelementptr` or arithmetic on constants.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct ConstantExpr {
    /// The operation.
    pub opcode: Opcode,
    /// Its wrap flags.
    pub flags: Flags,
    /// The type that a `getelementptr` indexes.
    pub source_type: Option<TypeId>,
    /// The operands, as the instruction has them.
    pub operands: Box<[ConstId]>,
}

/// Inline assembly.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct InlineAsm {
    /// The assembly text.
    pub text: String,
    /// The constraints, separated by commas.
    pub constraints: String,
    /// `sideeffect`
    pub side_effects: bool,
    /// `alignstack`
    pub align_stack: bool,
    /// `inteldialect`
    pub intel_dialect: bool,
    /// `unwind`
    pub unwinds: bool,
}

impl Module {
    /// The value of a constant.
    pub fn constant(&self, id: ConstId) -> &Constant {
        &self.constants.get(id.0).0.1
    }

    /// The type of a constant.
    pub fn constant_type(&self, id: ConstId) -> TypeId {
        self.constants.get(id.0).0.0
    }

    /// The id of a constant, which is brought to its one form and added if it is new.
    pub fn intern_constant(&self, ty: TypeId, constant: Constant) -> ConstId {
        let constant = match constant {
            Constant::Zero => match *self.ty(ty) {
                Type::Int(_) => return self.int_constant(ty, 0),
                Type::Float(_) => Constant::Float(0),
                Type::Pointer(_) | Type::Token => Constant::Null,
                _ => Constant::Zero,
            },
            Constant::Bytes(bytes) if bytes.iter().all(|&byte| byte == 0) => Constant::Zero,
            Constant::Aggregate(members) => self.uniform_aggregate(&members).unwrap_or(Constant::Aggregate(members)),
            other => other,
        };
        ConstId(self.constants.intern((ty, constant), |_| ()))
    }

    fn uniform_aggregate(&self, members: &[ConstId]) -> Option<Constant> {
        if members.iter().all(|&member| self.is_zero(member)) {
            return Some(Constant::Zero);
        }
        [Constant::Undef, Constant::Poison]
            .into_iter()
            .find(|kind| members.iter().all(|&member| self.constant(member) == kind))
    }

    /// The constant of integer type `ty` with this value, truncated or sign-extended.
    pub fn int_constant(&self, ty: TypeId, value: i128) -> ConstId {
        let bits = self.size_in_bits(ty).max(1);
        if bits <= 128 {
            return self.intern_constant(ty, Constant::Int(value as u128 & u128::MAX >> (128 - bits)));
        }
        let mut words: Box<[u64]> = (0..bits.div_ceil(64)).map(|word| (value >> (word * 64).min(127)) as u64).collect();
        truncate_words(&mut words, bits);
        self.intern_constant(ty, Constant::WideInt(words))
    }

    /// The address of a global, as a constant.
    pub fn global_constant(&self, global: GlobalId) -> ConstId {
        self.intern_constant(self.pointer_type(self.global(global).address_space), Constant::Global(global))
    }

    /// Whether every bit of a constant is zero.
    pub fn is_zero(&self, id: ConstId) -> bool {
        match self.constant(id) {
            Constant::Int(0) | Constant::Float(0) | Constant::Null | Constant::Zero => true,
            Constant::WideInt(words) => words.iter().all(|&word| word == 0),
            _ => false,
        }
    }

    /// An integer constant of up to 128 bits, sign-extended.
    pub fn signed_value(&self, id: ConstId) -> Option<i128> {
        let Constant::Int(bits) = *self.constant(id) else { return None };
        let unused = 128 - self.size_in_bits(self.constant_type(id));
        Some((bits << unused) as i128 >> unused)
    }

    /// An integer constant, zero-extended, if that fits 64 bits.
    pub fn unsigned_value(&self, id: ConstId) -> Option<u64> {
        match *self.constant(id) {
            Constant::Int(bits) => bits.try_into().ok(),
            _ => None,
        }
    }

    /// Member `index` of a vector, array or structure that is not an expression.
    pub fn constant_member(&self, id: ConstId, index: u64) -> Option<ConstId> {
        let ty = self.member_type(self.constant_type(id), index)?;
        match self.constant(id) {
            Constant::Aggregate(members) => members.get(index as usize).copied(),
            Constant::Bytes(bytes) => Some(self.int_constant(ty, (*bytes.get(index as usize)?).into())),
            same @ (Constant::Zero | Constant::Undef | Constant::Poison) => {
                Some(self.intern_constant(ty, same.clone()))
            }
            _ => None,
        }
    }

    /// The value that every element of a vector has.
    pub fn splat_value(&self, id: ConstId) -> Option<ConstId> {
        self.vector_length(self.constant_type(id))?;
        match self.constant(id) {
            Constant::Aggregate(members) if members.iter().any(|&member| member != members[0]) => None,
            _ => self.constant_member(id, 0),
        }
    }

    /// Calls `visit` for each global that a constant names, however deep.
    pub fn for_each_global_in(&self, id: ConstId, visit: &mut impl FnMut(GlobalId)) {
        let parts = match self.constant(id) {
            Constant::Global(global) => return visit(*global),
            Constant::Aggregate(members) => members,
            Constant::Expr(expr) => &expr.operands,
            _ => return,
        };
        for &part in parts {
            self.for_each_global_in(part, visit);
        }
    }
}

/// Clears what lies above the low `bits` of a wide integer.
pub(crate) fn truncate_words(words: &mut [u64], bits: u64) {
    if let Some(last) = words.last_mut() {
        *last &= u64::MAX >> (bits.next_multiple_of(64) - bits);
    }
}

/// Negates a wide integer.
pub(crate) fn negate_words(words: &mut [u64]) {
    let mut carry = true;
    for word in words {
        (*word, carry) = (!*word).overflowing_add(carry.into());
    }
}
