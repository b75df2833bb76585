//! Reads a function's body: its blocks, its names, and operands that are defined further down.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Parser, Result};
use crate::body::{Attachment, Block, Name};
use crate::lexer::{Kind, Lexer, Token};
use crate::{
    BlockId, Body, ConstId, Detail, Field, Flags, Function, Inst, LocalId, Metadata, MetadataId, MetadataKind, Module,
    Opcode, TailKind, TypeId, Value,
};

/// About how much text one instruction takes, for sizing vectors.
const BYTES_PER_INST: usize = 56;

/// What the text after an instruction's name says, beside the operands.
pub(super) struct Operation {
    pub opcode: Opcode,
    pub ty: TypeId,
    pub flags: Flags,
    pub detail: Detail,
}

/// An operand whose name is not yet defined.
struct ForwardUse<'a> {
    operand: usize,
    name: Token<'a>,
    ty: TypeId,
}

pub(super) struct BodyParser<'a> {
    pub parser: Parser<'a>,
    pub body: Body,
    pub return_type: TypeId,
    /// The `!dbg` of the instruction being read.
    pub debug_location: Option<MetadataId>,
    /// The number in the text of each slot. They ascend, and may have gaps.
    written_numbers: Vec<u32>,
    forward_uses: Vec<ForwardUse<'a>>,
    /// One-word constants already seen, which spares the module's shared table most look-ups.
    literals: FxHashMap<(TypeId, &'a str), ConstId>,
}

/// Reads the body at `span`, or makes a dummy one if the span is empty.
pub(crate) fn read_body(module: &Module, function: &Function, span: &Range<usize>) -> Result<Body> {
    let text = if span.is_empty() { "{ entry: unreachable }" } else { &module.text[..span.end] };
    let inst_count = span.len() / BYTES_PER_INST;
    let mut reader = BodyParser {
        parser: Parser::over(module, text, span.start),
        body: Body {
            text: module.text.clone(),
            insts: Vec::with_capacity(inst_count),
            operands: Vec::with_capacity(inst_count * 2),
            ..Body::default()
        },
        return_type: function.return_type,
        debug_location: None,
        written_numbers: Vec::new(),
        forward_uses: Vec::new(),
        literals: FxHashMap::default(),
    };
    for param in &function.params {
        let token = param.name_offset.map(|offset| Lexer::new(text, offset).next_token());
        let name = reader.define(token, Value::Local(reader.next_local()))?;
        reader.body.local_names.push(name);
        reader.body.argument_types.push(param.ty);
    }
    reader.parser.expect(b'{')?;
    reader.block()?;
    while !reader.parser.at(b'}') && reader.parser.word() != "uselistorder" {
        reader.block()?;
    }
    reader.resolve_forward_uses()?;
    Ok(reader.body)
}

impl<'a> BodyParser<'a> {
    fn next_local(&self) -> LocalId {
        LocalId(self.body.local_count() as u32)
    }

    fn find(&self, name: &Token) -> Option<Value> {
        let Some(number) = name.number() else {
            return self.body.names.find(&name.unescaped());
        };
        let is_dense = self.written_numbers.get(number as usize) == Some(&number);
        let slot = if is_dense { number as usize } else { self.written_numbers.binary_search(&number).ok()? };
        Some(self.body.names.slots[slot])
    }

    fn define(&mut self, name: Option<Token>, value: Value) -> Result<Name> {
        let next = self.written_numbers.last().map_or(0, |last| last.saturating_add(1));
        let number = match name.filter(|name| !name.text.is_empty()).map(|name| (name, name.number())) {
            None => next,
            Some((_, Some(number))) if number >= next => number,
            Some((name, Some(_))) => {
                return self.parser.fail_at(name.start, format!("expected a number of {next} or more"));
            }
            Some((name, None)) if self.find(&name).is_some() => {
                return self.parser.fail_at(name.start, format!("`%{}` is defined twice", name.text));
            }
            Some((name, None)) => return Ok(self.body.names.add_named(&name.unescaped(), value)),
        };
        self.written_numbers.push(number);
        Ok(self.body.names.add_slot(value))
    }

    fn check(&self, name: &Token, value: Value, ty: TypeId) -> Result<Value> {
        self.parser.check_type(name.start, self.parser.module.value_type(&self.body, value), ty)?;
        Ok(value)
    }

    fn resolve_forward_uses(&mut self) -> Result<()> {
        for ForwardUse { operand, name, ty } in std::mem::take(&mut self.forward_uses) {
            let Some(value) = self.find(&name) else {
                return self.parser.fail_at(name.start, format!("`%{}` is not defined", name.text));
            };
            self.body.operands[operand] = self.check(&name, value, ty)?;
        }
        Ok(())
    }

    /// Adds the value or block called `name` as an operand.
    pub fn push_named(&mut self, name: Token<'a>, ty: TypeId) -> Result<()> {
        let value = match self.find(&name) {
            Some(value) => self.check(&name, value, ty)?,
            None => {
                self.forward_uses.push(ForwardUse { operand: self.body.operands.len(), name, ty });
                Value::Local(LocalId(u32::MAX))
            }
        };
        self.body.operands.push(value);
        Ok(())
    }

    /// Moves the last `count` operands to the front of those from `first` on.
    pub fn rotate_operands(&mut self, first: usize, count: usize) {
        let length = self.body.operands.len() - first;
        self.body.operands[first..].rotate_right(count);
        for pending in self.forward_uses.iter_mut().rev().take_while(|pending| pending.operand >= first) {
            pending.operand = first + (pending.operand - first + count) % length;
        }
    }

    /// Drops the operands from `first` on.
    pub fn truncate_operands(&mut self, first: usize) {
        self.body.operands.truncate(first);
        while self.forward_uses.pop_if(|pending| pending.operand >= first).is_some() {}
    }

    /// Reads an operand whose type is known.
    pub fn operand(&mut self, ty: TypeId) -> Result<()> {
        if self.parser.token.kind == Kind::Local {
            let name = self.parser.advance();
            return self.push_named(name, ty);
        }
        let (word, start) = (self.parser.word(), self.parser.token.start);
        let constant = if let Some(&known) = self.literals.get(&(ty, word)) {
            self.parser.advance();
            known
        } else {
            let constant = self.parser.constant(ty)?;
            if self.parser.previous_end == start + word.len() {
                self.literals.insert((ty, word), constant);
            }
            constant
        };
        self.body.operands.push(Value::Constant(constant));
        Ok(())
    }

    /// Reads a type and an operand of it.
    pub fn typed_operand(&mut self) -> Result<TypeId> {
        let ty = self.parser.ty()?;
        self.operand(ty)?;
        Ok(ty)
    }

    /// Reads a comma, a type and an operand of it.
    pub fn next_operand(&mut self) -> Result<TypeId> {
        self.parser.expect(b',')?;
        self.typed_operand()
    }

    /// Reads `label %name`.
    pub fn label(&mut self) -> Result<()> {
        self.parser.expect_word("label")?;
        self.operand(TypeId::LABEL)
    }

    fn block(&mut self) -> Result<()> {
        let label = (self.parser.token.kind == Kind::Label).then(|| self.parser.advance());
        let block = BlockId(self.body.blocks.len() as u32);
        let name = self.define(label, Value::Block(block))?;
        let first = self.next_local().0;
        while !self.instruction(block)?.is_terminator() {}
        self.body.blocks.push(Block { name, insts: first..self.next_local().0 });
        Ok(())
    }

    fn instruction(&mut self, block: BlockId) -> Result<Opcode> {
        let offset = self.parser.token.start;
        let result = (self.parser.token.kind == Kind::Local).then(|| self.parser.advance());
        if result.is_some() {
            self.parser.expect(b'=')?;
        }
        let (first_operand, first_attachment) = (self.body.operands.len(), self.body.attachments.len());
        let Operation { opcode, ty, flags, detail } = if self.parser.token.kind == Kind::Hash {
            self.debug_record()?
        } else if let Some(opcode) = self.parser.eat_keyword(Opcode::from_name) {
            self.operation(opcode)?
        } else if let Some(tail) = self.parser.eat_keyword(TailKind::from_name) {
            self.parser.expect_word("call")?;
            self.call(Opcode::Call, Some(tail))?
        } else {
            return self.unknown_instruction();
        };
        while self.parser.eat(b',') {
            self.attachment()?;
        }
        let debug_location = self.debug_location.take().filter(|_| self.parser.module.has_debug_info);
        if opcode == Opcode::DebugRecord && debug_location.is_none() {
            self.truncate_operands(first_operand);
            return Ok(opcode);
        }
        let name = match result {
            Some(_) if ty == TypeId::VOID => {
                return self.parser.fail_at(offset, "an instruction with no result cannot have a name");
            }
            None if ty == TypeId::VOID => Name::NONE,
            _ => self.define(result, Value::Local(self.next_local()))?,
        };
        self.body.local_names.push(name);
        self.body.insts.push(Inst {
            opcode,
            ty,
            flags,
            block,
            debug_location,
            offset: offset as u32,
            detail,
            operands: first_operand as u32..self.body.operands.len() as u32,
            attachments: first_attachment as u32..self.body.attachments.len() as u32,
        });
        Ok(opcode)
    }

    fn unknown_instruction<T>(&self) -> Result<T> {
        match self.parser.word() {
            word @ ("invoke" | "resume" | "landingpad" | "catchswitch" | "catchpad" | "catchret" | "cleanuppad"
            | "cleanupret") => self
                .parser
                .fail_at(self.parser.token.start, format!("`{word}` is not supported: AMDGPU has no exceptions")),
            _ => self.parser.expected("an instruction"),
        }
    }

    fn attachment(&mut self) -> Result<()> {
        let kind = self.parser.take(Kind::Metadata, "a metadata attachment")?;
        let mut node = self.parser.node_reference()?;
        match kind.text {
            "dbg" => {
                self.debug_location = Some(node);
                return Ok(());
            }
            "tbaa" => node = access_tag(self.parser.module, node),
            _ => {}
        }
        self.attach(&kind, node);
        Ok(())
    }

    /// Gives the instruction being read an attachment whose kind is the text of a sigilled token.
    pub fn attach(&mut self, kind: &Token, node: MetadataId) {
        let start = kind.start as u32 + 1;
        self.body.attachments.push(Attachment { kind: start..start + kind.text.len() as u32, node });
    }
}

/// A `!tbaa` node as an access tag. Old IR names a scalar type directly.
fn access_tag(module: &Module, node: MetadataId) -> MetadataId {
    let tuple = |fields: &[Field]| module.intern_metadata(Metadata::positional(MetadataKind::Tuple, fields));
    let zero = || Field::Constant(module.int_constant(TypeId::I64, 0));
    match module.metadata(node).map(|node| &*node.fields) {
        None | Some([] | [Field::Node(_), _, _, ..]) => node,
        Some([name, parent, is_constant]) => {
            let scalar = Field::Node(tuple(&[name.clone(), parent.clone()]));
            tuple(&[scalar.clone(), scalar, zero(), is_constant.clone()])
        }
        Some(_) => tuple(&[Field::Node(node), Field::Node(node), zero()]),
    }
}
