//! `machineMetadataNodes`: the alias metadata that a function's accesses use and the IR does not.

use indexmap::IndexSet;
use mird_ir::{Field, MetadataId};
use rustc_hash::FxBuildHasher;

use super::Printer;
use super::yaml::Value;
use crate::Function;

/// In the order of their numbers, which follow the module's.
pub(super) type OwnNodes = IndexSet<MetadataId, FxBuildHasher>;

pub(super) fn find(f: &Function) -> OwnNodes {
    let module = &f.module;
    let is_own = |node: &MetadataId| module.metadata_slot(*node).is_none();
    let (mut nodes, mut pending) = (OwnNodes::default(), Vec::new());
    for access in f.all_insts().flat_map(|inst| f.inst(inst).memory()) {
        pending.extend(
            [access.alias.no_alias, access.alias.scope, access.alias.tbaa].into_iter().flatten().filter(is_own),
        );
        while let Some(node) = pending.pop() {
            if let Some(content) = module.metadata(node).filter(|_| nodes.insert(module.canonical_metadata(node))) {
                pending.extend(content.nodes().rev().filter(is_own));
            }
        }
    }
    nodes
}

impl Printer<'_> {
    #[inline]
    pub(super) fn own_slot(&self, node: MetadataId) -> Option<usize> {
        let module = Some(&self.f.module).filter(|_| !self.own_nodes.is_empty())?;
        Some(module.metadata_slot_count() as usize + self.own_nodes.get_index_of(&module.canonical_metadata(node))?)
    }

    pub(super) fn own_node_list(&mut self) {
        if !self.own_nodes.is_empty() {
            self.sequence("machineMetadataNodes", self.own_nodes.clone(), |p, node| {
                let start = p.out.len();
                p.definition(node);
                let definition = p.out.split_off(start);
                definition.as_str().write(p.text("  - "));
                p.text("\n");
            });
        }
    }

    fn definition(&mut self, node: MetadataId) {
        let module = &self.f.module;
        let Some(content) = module.metadata(node) else { return };
        self.metadata(node);
        self.text(if content.distinct { " = distinct !{" } else { " = !{" }).list(&content.fields, |p, field| {
            match field {
                Field::Node(part) => p.metadata(*part),
                // This is how the parser marks a node's reference to itself.
                Field::Word(_) => p.metadata(node),
                Field::String(text) => _ = p.text("!").quoted(text),
                Field::Constant(constant) => module.write_typed_constant(p.out, *constant),
                Field::Null | Field::Int(_) => _ = p.text("null"),
            }
        });
        self.text("}");
    }
}
