//! Reads types.

use std::sync::OnceLock;

use super::{Parser, Result, Symbol};
use crate::lexer::{Kind, Token};
use crate::{DataLayout, FloatKind, MAX_NESTING, Type, TypeId};

/// LLVM's own limit on the width of an integer.
const MAX_INT_BITS: u32 = 1 << 23;

/// A `%name = type …` line, read when it is first needed.
pub(crate) struct NamedType {
    /// Where the text after `type` starts.
    pub offset: usize,
    pub resolved: OnceLock<TypeId>,
}

impl Parser<'_> {
    pub fn ty(&mut self) -> Result<TypeId> {
        let mut ty = match TypeId::common(self.word()) {
            Some(common) => {
                self.advance();
                if common == TypeId::PTR {
                    self.module.pointer_type(self.address_space()?.unwrap_or(0))
                } else {
                    common
                }
            }
            None => self.nested(Self::uncommon_type)?,
        };
        loop {
            ty = if self.at(b'(') {
                self.nested(|parser| parser.function_type(ty))?
            } else if self.at_typed_pointer() {
                let space = self.address_space()?.unwrap_or(0);
                self.expect(b'*')?;
                self.module.pointer_type(space)
            } else {
                return Ok(ty);
            };
        }
    }

    /// Whether the suffix of an old pointer type follows, as in `i8 addrspace(1)*`.
    fn at_typed_pointer(&self) -> bool {
        self.at(b'*') || self.word() == "addrspace"
    }

    /// Reads `addrspace(N)` if it is there.
    pub(super) fn address_space(&mut self) -> Result<Option<u32>> {
        if !self.eat_word("addrspace") {
            return Ok(None);
        }
        self.expect(b'(')?;
        let space = match (self.token.kind, self.token.text) {
            (Kind::String, "A") => self.string().map(|_| DataLayout::ALLOCA_ADDRESS_SPACE),
            (Kind::String, "G") => self.string().map(|_| 1),
            (Kind::String, "P") => self.string().map(|_| 0),
            _ => self.keyword("a 24-bit address space", |word| word.parse().ok().filter(|&space| space < 1 << 24)),
        }?;
        self.expect(b')')?;
        Ok(Some(space))
    }

    fn intern(&self, ty: Type) -> Result<TypeId> {
        let id = self.module.intern_type(ty);
        if self.module.types.layout(id).depth > MAX_NESTING { self.too_deep() } else { Ok(id) }
    }

    fn uncommon_type(&mut self) -> Result<TypeId> {
        let start = self.token.start;
        let ty = match self.token.kind {
            Kind::Local => {
                let name = self.advance();
                // What an old pointer type points to does not matter, and may be the type being read.
                return if self.at_typed_pointer() { Ok(TypeId::I8) } else { self.named_type(&name) };
            }
            _ if self.at_struct() => self.struct_type(None)?,
            Kind::Punct(b'<') => self.vector_type()?,
            Kind::Punct(b'[') => {
                self.advance();
                let length = self.number()?;
                self.expect_word("x")?;
                let element = self.member_type()?;
                self.expect(b']')?;
                Type::Array { length, element }
            }
            _ if self.word() == "target" => {
                self.advance();
                self.parenthesized()?;
                Type::Target(self.text_from(start).into())
            }
            _ => self.keyword("a type", |word| {
                let bits = word.strip_prefix('i').and_then(|bits| bits.parse().ok());
                let int = bits.filter(|bits| (1..=MAX_INT_BITS).contains(bits)).map(Type::Int);
                int.or_else(|| FloatKind::from_name(word).map(Type::Float))
            })?,
        };
        self.intern(ty)
    }

    /// Reads the type of a parameter or an argument.
    pub(super) fn argument_type(&mut self) -> Result<TypeId> {
        let start = self.token.start;
        let ty = self.ty()?;
        if matches!(self.module.ty(ty), Type::Void | Type::Function { .. } | Type::Opaque(_)) {
            return self.fail_at(start, format!("an argument cannot have type `{}`", self.module.type_name(ty)));
        }
        Ok(ty)
    }

    fn member_type(&mut self) -> Result<TypeId> {
        let start = self.token.start;
        let ty = self.ty()?;
        match self.module.ty(ty) {
            Type::Void | Type::Label | Type::Metadata | Type::Token | Type::Function { .. } => {
                self.fail_at(start, format!("an aggregate cannot hold `{}`", self.module.type_name(ty)))
            }
            _ => Ok(ty),
        }
    }

    fn vector_type(&mut self) -> Result<Type> {
        let start = self.advance().start;
        if self.word() == "vscale" {
            return self.fail_at(start, "scalable vectors are not supported");
        }
        let length = self.number()?;
        self.expect_word("x")?;
        let element = self.ty()?;
        self.expect(b'>')?;
        if length == 0 || !matches!(self.module.ty(element), Type::Int(_) | Type::Float(_) | Type::Pointer(_)) {
            return self.fail_at(start, "a vector holds one or more integers, floats or pointers");
        }
        Ok(Type::Vector { length, element })
    }

    fn at_struct(&self) -> bool {
        self.at(b'{') || (self.at(b'<') && self.peek().kind == Kind::Punct(b'{'))
    }

    fn struct_type(&mut self, name: Option<Box<str>>) -> Result<Type> {
        let packed = self.eat(b'<');
        self.expect(b'{')?;
        let fields = self.list(b'}', Self::member_type)?.into();
        if packed {
            self.expect(b'>')?;
        }
        Ok(Type::Struct { name, fields, packed })
    }

    fn function_type(&mut self, result: TypeId) -> Result<TypeId> {
        self.expect(b'(')?;
        let params = self.list(b')', |parser| if parser.eat_word("...") { Ok(None) } else { parser.ty().map(Some) })?;
        let variadic = params.last() == Some(&None);
        self.intern(Type::Function { result, params: params.into_iter().flatten().collect(), variadic })
    }

    pub(super) fn named_type(&self, name: &Token) -> Result<TypeId> {
        let symbol = Symbol::of(name);
        let Some(definition) = self.module.named_types.get(&symbol) else {
            return self.fail_at(name.start, format!("the type `%{}` is not defined", name.text));
        };
        if let Some(&ty) = definition.resolved.get() {
            return Ok(ty);
        }
        let mut spelling = String::from("%");
        match &symbol {
            Symbol::Named(text) => crate::write_name(&mut spelling, text),
            Symbol::Numbered(_) => spelling.push_str(name.text),
        }
        let mut parser = Parser::new(self.module, definition.offset);
        parser.depth = self.depth;
        let ty = if parser.eat_word("opaque") {
            parser.intern(Type::Opaque(spelling.into()))?
        } else if parser.at_struct() {
            let ty = parser.struct_type(Some(spelling.into()))?;
            parser.intern(ty)?
        } else {
            parser.ty()?
        };
        Ok(*definition.resolved.get_or_init(|| ty))
    }
}
