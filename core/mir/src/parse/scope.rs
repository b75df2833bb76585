//! The function being read, and what the labels in its text stand for.

use mird_ir::MetadataId;
use rustc_hash::FxHashMap;

use super::cursor::Cursor;
use super::{Error, Result};
use crate::{Block, FrameIndex, Function, Pointer, TextId, VReg};

pub(super) struct Scope {
    pub f: Function,
    pub vregs: Labels<VReg>,
    pub named_vregs: FxHashMap<Box<str>, VReg>,
    /// By virtual register.
    pub mentions: Vec<Mention>,
    pub blocks: Labels<Block>,
    pub objects: Labels<FrameIndex>,
    pub fixed_objects: Labels<FrameIndex>,
    pub constants: Labels<u32>,
    /// The index in the constant pool of each value.
    pub pooled: FxHashMap<TextId, usize>,
    pub jump_tables: Labels<u32>,
    pub metadata: Labels<MetadataId>,
    /// The constant pointers read so far, by their text, each with its address space.
    pub pointers: FxHashMap<Box<str>, (Pointer, u32)>,
}

/// What the text has said about a virtual register.
#[derive(Clone, Copy)]
pub(super) struct Mention {
    /// Where it is first named.
    pub offset: u32,
    /// It has been given a class, a bank or `_`.
    pub is_declared: bool,
}

impl Scope {
    pub fn new(f: Function) -> Scope {
        Scope {
            f,
            vregs: Labels::new("virtual register %"),
            named_vregs: FxHashMap::default(),
            mentions: Vec::new(),
            blocks: Labels::new("block %bb."),
            objects: Labels::new("stack object %stack."),
            fixed_objects: Labels::new("stack object %fixed-stack."),
            constants: Labels::new("constant %const."),
            pooled: FxHashMap::default(),
            jump_tables: Labels::new("jump table %jump-table."),
            metadata: Labels::new("metadata !"),
            pointers: FxHashMap::default(),
        }
    }
}

/// A map from numbers in the text. They usually count up from 0, and then need no hashing.
pub(super) struct Labels<T> {
    what: &'static str,
    in_sequence: Vec<T>,
    others: FxHashMap<u32, T>,
}

impl<T: Copy> Labels<T> {
    fn new(what: &'static str) -> Labels<T> {
        Labels { what, in_sequence: Vec::new(), others: FxHashMap::default() }
    }

    #[inline]
    pub fn get(&self, label: u32) -> Option<T> {
        self.in_sequence.get(label as usize).or_else(|| self.others.get(&label)).copied()
    }

    /// Gives a meaning to a label, which stands at `offset`.
    pub fn define(&mut self, label: u32, value: T, offset: usize) -> Result<()> {
        if self.get(label).is_some() {
            return Error::at(offset, format!("the {}{label} is defined twice", self.what));
        }
        if label as usize == self.in_sequence.len() {
            self.in_sequence.push(value);
        } else {
            self.others.insert(label, value);
        }
        Ok(())
    }

    /// Reads a label that must have been defined.
    #[inline]
    pub fn read(&self, cursor: &mut Cursor<'_>) -> Result<T> {
        let start = cursor.offset();
        let label = cursor.label()?;
        self.get(label).map_or_else(|| Error::at(start, format!("the {}{label} is not defined", self.what)), Ok)
    }
}
