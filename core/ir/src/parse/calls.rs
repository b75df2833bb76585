//! Reads calls, and debug records in both their spellings.

use std::ops::Range;

use super::body::{BodyParser, Operation};
use super::{Parser, Result};
use crate::lexer::{Kind, Lexer, Token};
use crate::{
    Attributes, Call, Constant, DebugRecordKind, Detail, Field, Flags, InlineAsm, Metadata, MetadataKind, Module,
    Opcode, TailKind, Type, TypeId, Value,
};

/// What a call calls. It is written first, and becomes the last operand.
enum Callee<'a> {
    Local(Token<'a>),
    Constant(crate::ConstId),
}

/// Declares each intrinsic that `bodies` call and the module does not declare, as LLVM does.
///
/// The signature is left as `void ()`: each call has its own.
pub(super) fn declare_called_intrinsics(module: &mut Module, bodies: impl Iterator<Item = Range<usize>>) {
    let text = module.text.clone();
    for body in bodies {
        for distance in memchr::memchr_iter(b'@', text[body.clone()].as_bytes()) {
            if text[body.start + distance..].starts_with("@llvm.") {
                let name = Lexer::new(&text[..body.end], body.start + distance).next_token().text;
                if module.global_by_name(name).is_none() {
                    module.add_function(name, TypeId::VOID, &[], None);
                }
            }
        }
    }
}

impl Parser<'_> {
    fn inline_asm(&mut self) -> Result<InlineAsm> {
        let side_effects = self.eat_word("sideeffect");
        let align_stack = self.eat_word("alignstack");
        let intel_dialect = self.eat_word("inteldialect");
        let unwinds = self.eat_word("unwind");
        let text = self.string()?.into_owned();
        self.expect(b',')?;
        let constraints = self.string()?.into_owned();
        Ok(InlineAsm { text, constraints, side_effects, align_stack, intel_dialect, unwinds })
    }
}

impl<'a> BodyParser<'a> {
    pub fn call(&mut self, opcode: Opcode, tail: Option<TailKind>) -> Result<Operation> {
        let module = self.parser.module;
        let flags = self.parser.flags();
        let calling_conv = self.parser.calling_conv()?;
        let return_attributes = self.parser.attributes()?;
        let callee_type = module.pointer_type(self.parser.address_space()?.unwrap_or(0));
        let written_type = self.parser.ty()?;
        let name = self.parser.token;
        if let Some(kind) = name.text.strip_prefix("llvm.dbg.").and_then(DebugRecordKind::from_name) {
            self.parser.advance();
            let record = self.debug_operands(kind, true)?;
            self.parser.expect(b')')?;
            self.parser.attributes()?;
            return Ok(record);
        }
        let callee = self.callee(callee_type)?;
        let first = self.body.operands.len();
        let (argument_types, argument_attributes) = self.arguments()?;
        let argument_count = argument_types.len() as u32;
        let (function_type, ty) = match module.ty(written_type) {
            Type::Function { result, params, variadic } => {
                if !argument_types.starts_with(params) || (!variadic && argument_types.len() != params.len()) {
                    return self.parser.fail_at(name.start, "the arguments do not fit the function's type");
                }
                (written_type, *result)
            }
            _ => (
                module.intern_type(Type::Function {
                    result: written_type,
                    params: argument_types.into(),
                    variadic: false,
                }),
                written_type,
            ),
        };
        let attributes = self.parser.attributes()?;
        let bundles = self.bundles(first)?;
        if opcode == Opcode::CallBr {
            self.parser.expect_word("to")?;
            self.label()?;
            self.label_list()?;
        }
        match callee {
            Callee::Local(name) => self.push_named(name, callee_type)?,
            Callee::Constant(constant) => self.body.operands.push(Value::Constant(constant)),
        }
        let call = Call {
            calling_conv,
            tail,
            function_type,
            argument_count,
            attributes,
            return_attributes,
            bundles,
            argument_attributes,
        };
        Ok(Operation { opcode, ty, flags, detail: Detail::Call(Box::new(call)) })
    }

    fn callee(&mut self, ty: TypeId) -> Result<Callee<'a>> {
        Ok(if self.parser.token.kind == Kind::Local {
            Callee::Local(self.parser.advance())
        } else if self.parser.eat_word("asm") {
            let asm = Constant::InlineAsm(Box::new(self.parser.inline_asm()?));
            Callee::Constant(self.parser.module.intern_constant(ty, asm))
        } else {
            Callee::Constant(self.parser.constant(ty)?)
        })
    }

    fn arguments(&mut self) -> Result<(Vec<TypeId>, Vec<Attributes>)> {
        let (mut types, mut all_attributes) = (Vec::new(), Vec::new());
        self.parser.expect(b'(')?;
        while !self.parser.eat(b')') {
            if !types.is_empty() {
                self.parser.expect(b',')?;
            }
            // A `musttail` call forwards its caller's variable arguments so.
            if self.parser.eat_word("...") {
                continue;
            }
            let ty = self.parser.argument_type()?;
            let attributes = self.parser.attributes()?;
            if !attributes.is_empty() {
                all_attributes.resize(types.len(), Attributes::EMPTY);
                all_attributes.push(attributes);
            }
            types.push(ty);
            if ty == TypeId::METADATA { self.metadata_operand()? } else { self.operand(ty)? }
        }
        Ok((types, all_attributes))
    }

    fn bundles(&mut self, first: usize) -> Result<Vec<(Box<str>, Range<usize>)>> {
        let mut bundles = Vec::new();
        if self.parser.eat(b'[') {
            while !self.parser.eat(b']') {
                let tag = self.parser.string()?.into();
                let start = self.body.operands.len() - first;
                self.parser.expect(b'(')?;
                while !self.parser.eat(b')') {
                    if self.parser.eat_word("metadata") {
                        self.metadata_operand()?
                    } else {
                        _ = self.typed_operand()?
                    }
                    self.parser.eat(b',');
                }
                bundles.push((tag, start..self.body.operands.len() - first));
                self.parser.eat(b',');
            }
        }
        Ok(bundles)
    }

    /// Reads what follows the type `metadata`. A wrapped value becomes that value.
    fn metadata_operand(&mut self) -> Result<()> {
        if !self.parser.at_metadata() {
            return self.typed_operand().map(drop);
        }
        let node = match self.parser.tuple_field()? {
            Field::Node(node) => node,
            string => self.parser.module.intern_metadata(Metadata::positional(MetadataKind::String, [string])),
        };
        self.body.operands.push(Value::Metadata(node));
        Ok(())
    }

    /// Reads `#dbg_value(…)` or its like.
    pub fn debug_record(&mut self) -> Result<Operation> {
        let Some(kind) = self.parser.token.text.strip_prefix("dbg_").and_then(DebugRecordKind::from_name) else {
            return self.parser.expected("a debug record");
        };
        self.parser.advance();
        let record = self.debug_operands(kind, false)?;
        self.parser.expect(b',')?;
        self.debug_location = Some(self.parser.node_reference()?);
        self.parser.expect(b')')?;
        Ok(record)
    }

    /// Reads what a record and a call to `llvm.dbg.*` have in common.
    fn debug_operands(&mut self, kind: DebugRecordKind, is_call: bool) -> Result<Operation> {
        let first = self.body.operands.len();
        let open = |parser: &mut Parser, punct| {
            parser.expect(punct)?;
            if is_call { parser.expect_word("metadata") } else { Ok(()) }
        };
        open(&mut self.parser, b'(')?;
        let is_list =
            self.parser.token.kind == Kind::Metadata && self.parser.token.text == MetadataKind::ArgList.name();
        if is_list {
            self.parser.advance();
            self.parser.expect(b'(')?;
            while !self.parser.eat(b')') {
                self.typed_operand()?;
                self.parser.eat(b',');
            }
        } else {
            self.metadata_operand()?;
        }
        if kind != DebugRecordKind::Label {
            // Old calls have an offset here, which is always zero.
            if is_call && self.parser.peek().text == "i64" {
                self.parser.expect(b',')?;
                self.parser.typed_constant()?;
            }
            for _variable_then_expression in 0..2 {
                open(&mut self.parser, b',')?;
                let node = self.parser.node_reference()?;
                self.body.operands.push(Value::Metadata(node));
            }
            self.rotate_operands(first, 2);
        }
        if kind == DebugRecordKind::Assign {
            open(&mut self.parser, b',')?;
            let start = self.parser.token.start;
            let store = self.parser.node_reference()?;
            self.attach(&Token { kind: Kind::Metadata, text: "", quoted: false, start }, store);
            // The address and its expression serve assignment tracking, which ends before selection.
            let end = self.body.operands.len();
            for _address_then_expression in 0..2 {
                open(&mut self.parser, b',')?;
                self.metadata_operand()?;
            }
            self.truncate_operands(end);
        }
        Ok(Operation {
            opcode: Opcode::DebugRecord,
            ty: TypeId::VOID,
            flags: Flags::empty(),
            detail: Detail::DebugRecord { kind, is_list },
        })
    }
}
