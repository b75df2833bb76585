//! Reads constants.

use super::{Parser, Result, fold};
use crate::constant::{negate_words, truncate_words};
use crate::lexer::{Kind, Token, unescape};
use crate::{ConstId, Constant, ConstantExpr, GlobalId, Module, Opcode, Type, TypeId};

/// The most bits in an integer constant, and the most elements in a `splat`. A few bytes of text
/// would otherwise stand for any amount of memory.
const MAX_EXPANSION: u32 = 1 << 16;

impl Parser<'_> {
    pub fn typed_constant(&mut self) -> Result<ConstId> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    pub(super) fn constant(&mut self, ty: TypeId) -> Result<ConstId> {
        let start = self.token.start;
        let id = self.nested(|parser| parser.unchecked_constant(ty))?;
        self.check_type(start, self.module.constant_type(id), ty)?;
        Ok(id)
    }

    pub(super) fn check_type(&self, offset: usize, found: TypeId, wanted: TypeId) -> Result<()> {
        if found == wanted {
            return Ok(());
        }
        let [found, wanted] = [found, wanted].map(|ty| self.module.type_name(ty));
        self.fail_at(offset, format!("this value has type `{found}`, where `{wanted}` is expected"))
    }

    pub(super) fn global(&self, name: &Token) -> Result<GlobalId> {
        let found = match name.number() {
            Some(slot) => self.module.global_by_slot(slot),
            None => self.module.global_by_name(&name.unescaped()),
        };
        found.map_or_else(|| self.fail_at(name.start, format!("`@{}` is not defined", name.text)), Ok)
    }

    fn unchecked_constant(&mut self, ty: TypeId) -> Result<ConstId> {
        let module = self.module;
        if self.eat_word("dso_local_equivalent") || self.eat_word("no_cfi") || self.token.kind == Kind::Global {
            let name = self.take(Kind::Global, "a global")?;
            let global = self.global(&name)?;
            // In an initializer, the global may not have been read yet. Its type is then as written.
            let is_read = global.index() < module.globals.len();
            return Ok(if is_read {
                module.global_constant(global)
            } else {
                module.intern_constant(ty, Constant::Global(global))
            });
        }
        let simple = match (self.word(), module.ty(ty)) {
            (_, Type::Void | Type::Label | Type::Metadata | Type::Function { .. }) => return self.no_constant_of(ty),
            (_, Type::Int(bits)) if *bits > MAX_EXPANSION => {
                return self.fail_at(
                    self.token.start,
                    format!("integer constants wider than {MAX_EXPANSION} bits are not supported"),
                );
            }
            ("undef", _) => Constant::Undef,
            ("poison", _) => Constant::Poison,
            ("zeroinitializer", _) | ("null", Type::Pointer(_)) | ("none", Type::Token) => Constant::Zero,
            ("true", Type::Int(1)) => Constant::Int(1),
            ("false", Type::Int(1)) => Constant::Int(0),
            _ => return self.compound_constant(ty),
        };
        self.advance();
        Ok(module.intern_constant(ty, simple))
    }

    fn no_constant_of<T>(&self, ty: TypeId) -> Result<T> {
        self.expected(&format!("a value of type `{}`", self.module.type_name(ty)))
    }

    fn compound_constant(&mut self, ty: TypeId) -> Result<ConstId> {
        let module = self.module;
        if let Some(opcode) = self.eat_keyword(Opcode::from_name) {
            return self.constant_expr(opcode);
        }
        let start = self.token.start;
        let constant = match *module.ty(ty) {
            Type::Int(_) => {
                return self
                    .eat_keyword(|word| int_literal(module, ty, word))
                    .map_or_else(|| self.no_constant_of(ty), Ok);
            }
            Type::Float(kind) if self.token.kind == Kind::Word => {
                if self.advance().text.ends_with("nan") {
                    self.parenthesized()?;
                }
                let literal = self.text_from(start);
                let Some(bits) = kind.parse(literal) else {
                    return self.fail_at(start, format!("`{literal}` is not a `{}` constant", kind.name()));
                };
                Constant::Float(bits)
            }
            Type::Pointer(_) if self.eat_word("blockaddress") => self.block_address()?,
            Type::Vector { length, element } if self.eat_word("splat") => {
                if length > MAX_EXPANSION {
                    return self
                        .fail_at(start, format!("a splat of more than {MAX_EXPANSION} elements is not supported"));
                }
                let value = self.members(b'(', b')')?;
                if !matches!(*value, [value] if module.constant_type(value) == element) {
                    return self.fail_at(start, "a splat takes one value of the vector's element type");
                }
                Constant::Aggregate(value.repeat(length as usize).into())
            }
            Type::Array { length, element: TypeId::I8 } if self.eat_word("c") => {
                let bytes = unescape(self.take(Kind::String, "a string")?.text);
                if bytes.len() as u64 != length {
                    return self.fail_at(start, format!("this string has {} bytes, not {length}", bytes.len()));
                }
                Constant::Bytes(bytes.into())
            }
            Type::Vector { .. } | Type::Array { .. } | Type::Struct { .. } => self.aggregate(ty)?,
            _ => return self.no_constant_of(ty),
        };
        Ok(module.intern_constant(ty, constant))
    }

    fn block_address(&mut self) -> Result<Constant> {
        self.expect(b'(')?;
        let function = self.take(Kind::Global, "a function")?;
        self.expect(b',')?;
        let start = self.take(Kind::Local, "a block")?.start;
        let block = self.text_from(start).into();
        self.expect(b')')?;
        Ok(Constant::BlockAddress(self.global(&function)?, block))
    }

    fn members(&mut self, open: u8, close: u8) -> Result<Vec<ConstId>> {
        self.expect(open)?;
        self.list(close, Self::typed_constant)
    }

    fn aggregate(&mut self, ty: TypeId) -> Result<Constant> {
        let (module, start) = (self.module, self.token.start);
        let members = match *module.ty(ty) {
            Type::Vector { .. } => self.members(b'<', b'>')?,
            Type::Array { .. } => self.members(b'[', b']')?,
            Type::Struct { packed: true, .. } => {
                self.expect(b'<')?;
                let members = self.members(b'{', b'}')?;
                self.expect(b'>')?;
                members
            }
            _ => self.members(b'{', b'}')?,
        };
        let fits = |(index, &member)| module.member_type(ty, index) == Some(module.constant_type(member));
        if module.member_count(ty) != Some(members.len() as u64) || !(0..).zip(&members).all(fits) {
            return self.fail_at(start, format!("these members do not make a `{}`", module.type_name(ty)));
        }
        Ok(Constant::Aggregate(members.into()))
    }

    pub(super) fn constant_expr(&mut self, opcode: Opcode) -> Result<ConstId> {
        let (module, start) = (self.module, self.token.start);
        let flags = self.flags();
        if self.eat_word("inrange") {
            self.parenthesized()?;
        }
        self.expect(b'(')?;
        let mut source_type = None;
        if opcode == Opcode::GetElementPtr {
            source_type = Some(self.ty()?);
            self.expect(b',')?;
        }
        let mut operands = vec![self.typed_constant()?];
        while self.eat(b',') {
            operands.push(self.typed_constant()?);
        }
        let types: Vec<_> = operands.iter().map(|&operand| module.constant_type(operand)).collect();
        let ty = match (opcode, &*types, source_type) {
            (_, &[from], _) if opcode.is_cast() => Some(self.cast_target(opcode, from)?),
            (Opcode::Add | Opcode::Sub | Opcode::Mul | Opcode::Xor | Opcode::Shl, &[left, right], _)
                if left == right =>
            {
                Some(left)
            }
            (_, [base, indexes @ ..], Some(source)) => element_pointer_type(
                module,
                source,
                *base,
                indexes.iter().copied().zip(operands[1..].iter().copied().map(Some)),
            ),
            (Opcode::ExtractElement, &[vector, _], _) if module.vector_length(vector).is_some() => {
                Some(module.scalar_type(vector))
            }
            (Opcode::InsertElement, &[vector, element, _], _)
                if vector != element && module.scalar_type(vector) == element =>
            {
                Some(vector)
            }
            _ => None,
        };
        let Some(ty) = ty else {
            return self.fail_at(start, format!("this `{}` constant expression is not supported", opcode.name()));
        };
        self.expect(b')')?;
        Ok(fold::expression(module, ty, ConstantExpr { opcode, flags, source_type, operands: operands.into() }))
    }

    /// Reads `to <type>`, and checks that `opcode` can make it from `from`.
    pub(super) fn cast_target(&mut self, opcode: Opcode, from: TypeId) -> Result<TypeId> {
        use {Opcode::*, Type::*};
        let (module, start) = (self.module, self.token.start);
        self.expect_word("to")?;
        let to = self.ty()?;
        let same_length = module.vector_length(from) == module.vector_length(to);
        let is_valid = match (opcode, module.ty(module.scalar_type(from)), module.ty(module.scalar_type(to))) {
            (BitCast, Pointer(old), Pointer(new)) => old == new && module.size_in_bits(from) == module.size_in_bits(to),
            (BitCast, Int(_) | Float(_), Int(_) | Float(_)) => module.size_in_bits(from) == module.size_in_bits(to),
            (Trunc, Int(old), Int(new)) => same_length && old > new,
            (ZExt | SExt, Int(old), Int(new)) => same_length && old < new,
            (FpTrunc, Float(old), Float(new)) => same_length && old.bits() > new.bits(),
            (FpExt, Float(old), Float(new)) => same_length && old.bits() < new.bits(),
            (AddrSpaceCast, Pointer(old), Pointer(new)) => same_length && old != new,
            (FpToUi | FpToSi, Float(_), Int(_))
            | (UiToFp | SiToFp, Int(_), Float(_))
            | (PtrToInt | PtrToAddr, Pointer(_), Int(_))
            | (IntToPtr, Int(_), Pointer(_)) => same_length,
            _ => false,
        };
        if !is_valid {
            let [from, to] = [from, to].map(|ty| module.type_name(ty));
            return self.fail_at(start, format!("`{}` cannot turn `{from}` into `{to}`", opcode.name()));
        }
        Ok(to)
    }
}

/// The type of a `getelementptr`, given each index's type and its value if that is constant.
/// None if the indexes do not fit `source`.
pub(super) fn element_pointer_type(
    module: &Module,
    source: TypeId,
    base: TypeId,
    indexes: impl Iterator<Item = (TypeId, Option<ConstId>)>,
) -> Option<TypeId> {
    module.address_space(base)?;
    let mut length = module.vector_length(base);
    let mut indexed = None;
    for (ty, value) in indexes {
        let lanes = module.vector_length(ty);
        if !matches!(module.ty(module.scalar_type(ty)), Type::Int(_)) || lanes.zip(length).is_some_and(|(a, b)| a != b)
        {
            return None;
        }
        length = length.or(lanes);
        indexed = Some(match indexed {
            None => source,
            Some(outer) if matches!(module.ty(outer), Type::Struct { .. }) => {
                module.member_type(outer, module.unsigned_value(module.splat_value(value?).or(value)?)?)?
            }
            Some(outer) => module.member_type(outer, 0)?,
        });
    }
    Some(length.map_or(base, |length| module.intern_type(Type::Vector { length, element: module.scalar_type(base) })))
}

/// The integer `-12`, `u0xFF` or `s0xFF`, truncated to `ty`.
fn int_literal(module: &Module, ty: TypeId, word: &str) -> Option<ConstId> {
    if let Ok(small) = word.parse::<i64>() {
        return Some(module.int_constant(ty, small.into()));
    }
    let (digits, radix) = match word.strip_prefix("u0x").or(word.strip_prefix("s0x")) {
        Some(digits) => (digits, 16),
        None => (word.strip_prefix('-').unwrap_or(word), 10),
    };
    if digits.is_empty() || digits.len() > MAX_EXPANSION as usize {
        return None;
    }
    let bits = module.size_in_bits(ty);
    let mut words = vec![0u64; bits.div_ceil(64).max(2) as usize];
    for digit in digits.chars() {
        let mut carry = u128::from(digit.to_digit(radix)?);
        for word in &mut words {
            carry += u128::from(*word) * u128::from(radix);
            *word = carry as u64;
            carry >>= 64;
        }
    }
    if word.starts_with('-') {
        negate_words(&mut words);
    }
    if bits <= 128 {
        let value = i128::from(words[1]) << 64 | i128::from(words[0]);
        // The highest set bit of a signed hexadecimal literal is its sign.
        let unused = if word.starts_with('s') { value.leading_zeros() % 128 } else { 0 };
        return Some(module.int_constant(ty, value << unused >> unused));
    }
    truncate_words(&mut words, bits);
    Some(module.intern_constant(ty, Constant::WideInt(words.into())))
}
