//! Memory operands.

use super::Printer;
use crate::{AtomicOrdering, MemFlags, MemOperand, Pointer};

impl Printer<'_> {
    pub(super) fn memory(&mut self, access: &MemOperand) {
        self.text("(");
        let kinds = [(MemFlags::LOAD, "load"), (MemFlags::STORE, "store")];
        for (_, word) in MemFlags::SPELLINGS.iter().chain(&kinds).filter(|(flag, _)| access.flags.contains(*flag)) {
            self.text(word).text(" ");
        }
        if let Some(scope) = access.sync_scope {
            let scope = self.f.pools.text(scope);
            self.text("syncscope(").quoted(scope).text(") ");
        }
        for ordering in [access.ordering, access.failure_ordering].into_iter().flatten() {
            self.text(AtomicOrdering::SPELLINGS[ordering as usize].1).text(" ");
        }
        match access.ty {
            Some(ty) if ty.is_scalar() => self.text("(s").number(ty.element.bits).text(")"),
            Some(ty) => self.text("(").display(ty).text(")"),
            None => self.text("unknown-size"),
        };
        self.address(access);
        let align = access.align();
        if access.size().is_none_or(|size| size != 0 && size != align.bytes()) {
            self.text(", align ").number(align.bytes());
        }
        if align != access.base_align {
            self.text(", basealign ").number(access.base_align.bytes());
        }
        let nodes = [
            (", !tbaa ", access.alias.tbaa),
            (", !alias.scope ", access.alias.scope),
            (", !noalias ", access.alias.no_alias),
            (", !noalias.addrspace ", access.alias.no_alias_address_space),
            (", !range ", access.range),
        ];
        for (key, node) in nodes {
            if let Some(node) = node {
                self.text(key).metadata(node);
            }
        }
        if access.address_space != 0 {
            self.text(", addrspace ").number(access.address_space);
        }
        self.text(")");
    }

    fn address(&mut self, access: &MemOperand) {
        if access.pointer == Pointer::Unknown && access.offset == 0 {
            return;
        }
        let pools = &self.f.pools;
        self.text(match (access.is_load(), access.is_store()) {
            (true, true) => " on ",
            (true, false) => " from ",
            _ => " into ",
        });
        match access.pointer {
            Pointer::Unknown => _ = self.text("unknown-address"),
            Pointer::Local(value) => self.ir_value(value),
            Pointer::Global(global) => _ = self.global(global),
            Pointer::Constant(text) => _ = self.text("`").text(pools.text(text)).text("`"),
            Pointer::Frame(index) => self.frame_index(index),
            Pointer::Stack => _ = self.text("stack"),
            Pointer::GlobalOffsetTable => _ = self.text("got"),
            Pointer::JumpTable => _ = self.text("jump-table"),
            Pointer::ConstantPool => _ = self.text("constant-pool"),
            Pointer::GlobalCallEntry(global) => _ = self.text("call-entry ").global(global),
            Pointer::ExternalCallEntry(name) => _ = self.text("call-entry &").ir_name(pools.text(name)),
            Pointer::Custom(name) => _ = self.text("custom \"").text(pools.text(name)).text("\""),
        }
        self.offset(access.offset);
    }
}
