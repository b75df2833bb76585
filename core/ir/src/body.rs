//! A function's blocks and instructions, in flat vectors.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::{BlockId, Constant, GlobalId, Inst, LocalId, MetadataId, Module, TypeId, Value};

/// What an argument, instruction or block is called.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum LocalName<'a> {
    /// Its name, without `%` or escapes.
    Named(&'a str),
    /// The number that llc prints for it. Gaps in the text's numbers are closed.
    Slot(u32),
    /// It is an instruction with no result.
    None,
}

/// A stored [`LocalName`]: a range of the name buffer, or a slot if `length` is zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Name {
    start: u32,
    length: u32,
}

impl Name {
    pub const NONE: Self = Self { start: u32::MAX, length: 0 };

    fn text(self, buffer: &str) -> &str {
        &buffer[self.start as usize..][..self.length as usize]
    }
}

/// The one name space that a function's values and blocks share.
#[derive(Default, Debug)]
pub(crate) struct Names {
    buffer: String,
    named: HashTable<(Name, Value)>,
    pub slots: Vec<Value>,
}

impl Names {
    pub fn find(&self, name: &str) -> Option<Value> {
        let entry = self.named.find(FxBuildHasher.hash_one(name), |(known, _)| known.text(&self.buffer) == name);
        entry.map(|&(_, value)| value)
    }

    pub fn add_named(&mut self, text: &str, value: Value) -> Name {
        let name = Name { start: self.buffer.len() as u32, length: text.len() as u32 };
        self.buffer.push_str(text);
        let rehash = |(known, _): &(Name, Value)| FxBuildHasher.hash_one(known.text(&self.buffer));
        self.named.insert_unique(FxBuildHasher.hash_one(text), (name, value), rehash);
        name
    }

    pub fn add_slot(&mut self, value: Value) -> Name {
        self.slots.push(value);
        Name { start: self.slots.len() as u32 - 1, length: 0 }
    }

    fn resolve(&self, name: Name) -> LocalName<'_> {
        match name {
            Name { start: u32::MAX, length: 0 } => LocalName::None,
            Name { start, length: 0 } => LocalName::Slot(start),
            _ => LocalName::Named(name.text(&self.buffer)),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Block {
    pub name: Name,
    /// Its instructions, as `LocalId`s.
    pub insts: Range<u32>,
}

#[derive(Debug)]
pub(crate) struct Attachment {
    /// Where the kind's name is in the text.
    pub kind: Range<u32>,
    pub node: MetadataId,
}

pub(crate) fn widen(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

/// The code of one function. It has at least one block, each block ends in its only terminator,
/// and every operand has the type that was written beside it.
#[derive(Default, Debug)]
pub struct Body {
    pub(crate) text: Arc<String>,
    pub(crate) argument_types: Vec<TypeId>,
    pub(crate) insts: Vec<Inst>,
    pub(crate) operands: Vec<Value>,
    pub(crate) attachments: Vec<Attachment>,
    pub(crate) blocks: Vec<Block>,
    pub(crate) local_names: Vec<Name>,
    pub(crate) names: Names,
    pub(crate) sync_scopes: Vec<Box<str>>,
}

impl Body {
    /// How many arguments and instructions there are.
    pub fn local_count(&self) -> usize {
        self.argument_types.len() + self.insts.len()
    }

    /// How many blocks there are.
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// The blocks in order, the entry first.
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = BlockId> + ExactSizeIterator + use<> {
        (0..self.blocks.len() as u32).map(BlockId)
    }

    /// Every instruction, in order.
    pub fn insts(&self) -> impl Iterator<Item = (LocalId, &Inst)> {
        (self.argument_types.len() as u32..).map(LocalId).zip(&self.insts)
    }

    /// The instructions of one block, in order.
    pub fn block_insts(&self, block: BlockId) -> impl DoubleEndedIterator<Item = (LocalId, &Inst)> {
        let first = self.argument_types.len();
        self.blocks[block.index()].insts.clone().map(move |id| (LocalId(id), &self.insts[id as usize - first]))
    }

    /// The last instruction of a block.
    pub fn terminator(&self, block: BlockId) -> &Inst {
        &self.insts[self.blocks[block.index()].insts.end as usize - 1 - self.argument_types.len()]
    }

    /// Where a block branches to, in the order of the text and with repeats.
    pub fn successors(&self, block: BlockId) -> impl DoubleEndedIterator<Item = BlockId> {
        self.operands(self.terminator(block)).iter().filter_map(|operand| operand.as_block())
    }

    /// The instruction with this id. None for an argument, whose id is its position.
    pub fn inst(&self, id: LocalId) -> Option<&Inst> {
        self.insts.get(id.index().checked_sub(self.argument_types.len())?)
    }

    /// An instruction's operands, in the order that [`Opcode`](crate::Opcode) describes.
    pub fn operands(&self, inst: &Inst) -> &[Value] {
        &self.operands[widen(&inst.operands)]
    }

    /// A call's arguments. Empty for any other instruction.
    pub fn arguments(&self, inst: &Inst) -> &[Value] {
        &self.operands(inst)[..inst.call().map_or(0, |call| call.argument_count as usize)]
    }

    /// What a call calls.
    pub fn callee(&self, inst: &Inst) -> Option<Value> {
        inst.call().and(self.operands(inst).last().copied())
    }

    /// An instruction's metadata other than `!dbg`, by kind without the `!`.
    pub fn attachments(&self, inst: &Inst) -> impl Iterator<Item = (&str, MetadataId)> {
        let attachments = &self.attachments[widen(&inst.attachments)];
        attachments.iter().map(|attachment| (&self.text[widen(&attachment.kind)], attachment.node))
    }

    /// An instruction's metadata of one kind, such as `range` or `amdgpu.uniform`.
    pub fn attachment(&self, inst: &Inst, kind: &str) -> Option<MetadataId> {
        self.attachments(inst).filter(|&(name, _)| name == kind).last().map(|(_, node)| node)
    }

    /// The name of an [`Access`](crate::Access)'s scope. The whole system's is empty.
    pub fn sync_scope(&self, index: u16) -> &str {
        index.checked_sub(1).map_or("", |index| &self.sync_scopes[usize::from(index)])
    }

    /// The type of an argument or of an instruction's result.
    pub fn local_type(&self, id: LocalId) -> TypeId {
        self.inst(id).map_or_else(|| self.argument_types[id.index()], |inst| inst.ty)
    }

    /// The value that MIR calls `%ir.name`.
    pub fn local_by_name(&self, name: &str) -> Option<LocalId> {
        self.names.find(name)?.as_local()
    }

    /// The value that MIR calls `%ir.12`.
    pub fn local_by_slot(&self, slot: u32) -> Option<LocalId> {
        self.names.slots.get(slot as usize)?.as_local()
    }

    /// The block that MIR calls `%ir-block.name`.
    pub fn block_by_name(&self, name: &str) -> Option<BlockId> {
        self.names.find(name)?.as_block()
    }

    /// The block that MIR calls `%ir-block.3`.
    pub fn block_by_slot(&self, slot: u32) -> Option<BlockId> {
        self.names.slots.get(slot as usize)?.as_block()
    }

    /// What an argument or instruction is called.
    pub fn local_name(&self, id: LocalId) -> LocalName<'_> {
        self.names.resolve(self.local_names[id.index()])
    }

    /// What a block is called.
    pub fn block_name(&self, block: BlockId) -> LocalName<'_> {
        self.names.resolve(self.blocks[block.index()].name)
    }
}

impl Module {
    /// The type of an operand in `body`.
    pub fn value_type(&self, body: &Body, value: Value) -> TypeId {
        match value {
            Value::Local(id) => body.local_type(id),
            Value::Constant(id) => self.constant_type(id),
            Value::Block(_) => TypeId::LABEL,
            Value::Metadata(_) => TypeId::METADATA,
        }
    }

    /// The global whose address an operand is.
    pub fn as_global(&self, value: Value) -> Option<GlobalId> {
        match *self.constant(value.as_constant()?) {
            Constant::Global(global) => Some(global),
            _ => None,
        }
    }

    /// The function that an instruction calls by name and with the function's own signature.
    pub fn called_function(&self, body: &Body, inst: &Inst) -> Option<GlobalId> {
        let callee = self.as_global(body.callee(inst)?)?;
        // An intrinsic need not be declared, and then only its calls have its signature.
        (self.global(callee).value_type == inst.call()?.function_type || self.is_intrinsic(callee)).then_some(callee)
    }
}
