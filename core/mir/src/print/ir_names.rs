//! References to the IR module: values, blocks, globals, constants and metadata.

use mird_ir::{BlockId, FloatKind, GlobalId, LocalId, LocalName, MetadataId};

use super::Printer;
use crate::{DebugLoc, FrameObject, Function};

fn given_name(name: LocalName<'_>) -> Option<&str> {
    if let LocalName::Named(name) = name { Some(name) } else { None }
}

/// The name of the `alloca` that a stack object stands for, or the empty string.
pub(super) fn object_name<'f>(f: &'f Function, object: &FrameObject) -> &'f str {
    object.alloca.and_then(|alloca| given_name(f.module.body(f.global).ok()?.local_name(alloca))).unwrap_or("")
}

/// The name of an IR block, unless it only has a number.
pub(super) fn block_name(f: &Function, block: BlockId) -> Option<&str> {
    given_name(f.module.body(f.global).ok()?.block_name(block))
}

impl Printer<'_> {
    pub(super) fn ir_value(&mut self, value: LocalId) {
        if let Ok(body) = self.f.module.body(self.f.global) {
            body.write_mir_local(self.out, value);
        }
    }

    pub(super) fn ir_block(&mut self, function: GlobalId, block: BlockId) {
        if let Ok(body) = self.f.module.body(function) {
            body.write_mir_block(self.out, block);
        }
    }

    pub(super) fn global(&mut self, global: GlobalId) -> &mut Self {
        self.f.module.write_global(self.out, global);
        self
    }

    /// A name, quoted if it has to be.
    pub(super) fn ir_name(&mut self, name: &str) -> &mut Self {
        if name.is_empty() {
            return self.text("\"\"");
        }
        mird_ir::write_name(self.out, name);
        self
    }

    pub(super) fn quoted(&mut self, text: &str) -> &mut Self {
        mird_ir::write_escaped(self.text("\"").out, text.as_bytes());
        self.text("\"")
    }

    pub(super) fn float(&mut self, kind: FloatKind, bits: u64) {
        kind.write(self.text(kind.name()).text(" ").out, bits.into());
    }

    pub(super) fn metadata(&mut self, node: MetadataId) {
        match self.own_slot(node) {
            Some(slot) => _ = self.text("!").number(slot),
            None => self.f.module.write_metadata(self.out, node),
        }
    }

    pub(super) fn location(&mut self, location: DebugLoc) {
        match location {
            DebugLoc::None => {}
            DebugLoc::Node(node) => self.metadata(node),
            DebugLoc::Inline(id) => {
                let location = self.f.pools.location(id);
                self.text("!DILocation(line: ").number(location.line);
                if location.column != 0 {
                    self.text(", column: ").number(location.column);
                }
                self.text(", scope: ").metadata(location.scope);
                if location.inlined_at != DebugLoc::None {
                    self.text(", inlinedAt: ").location(location.inlined_at);
                }
                self.text(if location.is_implicit_code { ", isImplicitCode: true)" } else { ")" });
            }
        }
    }
}
