//! The numbers that llc gives to metadata when it prints.
//!
//! llc forgets the numbers in the text. It merges equal nodes that are not `distinct`, and numbers
//! the rest as a walk first reaches them: from variables, from named metadata, then from each
//! function and its instructions. MIR that llc wrote comes out as it went in; other MIR may not.

use rustc_hash::FxHashMap;

use crate::{Body, Field, GlobalKind, Inst, Metadata, MetadataId, MetadataKind, Module, Opcode};

/// The kinds of attachment that LLVM knows, in the order in which it visits them. Other kinds
/// follow, in the order in which the text first uses them.
#[rustfmt::skip]
const KNOWN_ATTACHMENTS: [&str; 47] = [
    "dbg", "tbaa", "prof", "fpmath", "range", "tbaa.struct", "invariant.load", "alias.scope", "noalias",
    "nontemporal", "llvm.mem.parallel_loop_access", "nonnull", "dereferenceable", "dereferenceable_or_null",
    "make.implicit", "unpredictable", "invariant.group", "align", "llvm.loop", "type", "section_prefix",
    "absolute_symbol", "associated", "callees", "irr_loop", "llvm.access.group", "callback",
    "llvm.preserve.access.index", "vcall_visibility", "noundef", "annotation", "nosanitize", "func_sanitize",
    "exclude", "memprof", "callsite", "kcfi_type", "pcsections", "DIAssignID", "coro.outside.frame", "mmra",
    "noalias.addrspace", "callee_type", "nofree", "captures", "alloc_token", "implicit.ref",
];

/// The fields that may hold nodes, in the order in which LLVM stores them. None where that is the
/// order in which it prints them.
#[rustfmt::skip]
fn operand_order(kind: MetadataKind) -> Option<&'static [&'static str]> {
    use MetadataKind::*;
    Some(match kind {
        Location => &["scope", "inlinedAt"],
        DerivedType => &["file", "scope", "size", "offset", "baseType", "extraData", "annotations"],
        CompositeType => &[
            "file", "scope", "size", "offset", "baseType", "elements", "vtableHolder", "templateParams",
            "discriminator", "dataLocation", "associated", "allocated", "rank", "annotations", "specification",
            "bitStride",
        ],
        SubrangeType => &["file", "scope", "size", "baseType", "lowerBound", "upperBound", "stride", "bias"],
        CompileUnit => &["file", "enums", "retainedTypes", "globals", "imports", "macros"],
        Subprogram => &[
            "file", "scope", "type", "unit", "declaration", "retainedNodes", "containingType", "templateParams",
            "thrownTypes", "annotations",
        ],
        LexicalBlock | LexicalBlockFile | Module => &["file", "scope"],
        GlobalVariable => &["scope", "file", "type", "declaration", "templateParams", "annotations"],
        LocalVariable | Label => &["scope", "file", "type", "annotations"],
        ImportedEntity => &["scope", "entity", "file", "elements"],
        _ => return None,
    })
}

#[derive(Clone, Copy)]
struct Entry {
    /// The first node found that is equal to this one.
    representative: MetadataId,
    slot: Option<u32>,
}

/// The outcome of the walk.
#[derive(Default)]
pub(crate) struct Numbering {
    entries: Vec<Option<Entry>>,
    slot_count: u32,
    /// Some node's number is not the one that it has in the text.
    pub differs_from_text: bool,
}

impl Numbering {
    fn entry(&self, id: MetadataId) -> Option<Entry> {
        *self.entries.get(id.index())?
    }

    fn representative(&self, id: MetadataId) -> MetadataId {
        self.entry(id).map_or(id, |entry| entry.representative)
    }

    fn set(&mut self, id: MetadataId, representative: MetadataId, slot: Option<u32>) {
        if self.entries.len() <= id.index() {
            self.entries.resize(id.index() + 1, None);
        }
        self.entries[id.index()] = Some(Entry { representative, slot });
    }
}

/// What makes two nodes equal: their sort, and their fields with defaults left out.
type Content<'a> = (MetadataKind, Vec<(&'a str, Field)>);

struct Walk<'a> {
    module: &'a Module,
    numbering: Numbering,
    by_content: FxHashMap<Content<'a>, MetadataId>,
    attachment_ranks: FxHashMap<&'a str, usize>,
}

impl<'a> Walk<'a> {
    fn content(&self, node: &'a Metadata) -> Content<'a> {
        let merged = |field: &Field| match *field {
            Field::Node(id) => Field::Node(self.numbering.representative(id)),
            _ => field.clone(),
        };
        if node.field_names.is_empty() {
            return (node.kind, node.fields.iter().map(|field| ("", merged(field))).collect());
        }
        let written = node.named_fields().filter(|(_, field)| !matches!(field, Field::Null | Field::Int(0)));
        let mut fields: Vec<_> = written.map(|(name, field)| (name, merged(field))).collect();
        fields.sort_by_key(|&(name, _)| name);
        (node.kind, fields)
    }

    /// Finds the representative of `root`, after those of the nodes that decide its content.
    fn merge(&mut self, root: MetadataId) -> MetadataId {
        if let Some(entry) = self.numbering.entry(root) {
            return entry.representative;
        }
        let mut stack = vec![(root, None)];
        while let Some((id, finished)) = stack.pop() {
            if let Some(node) = finished {
                let representative = *self.by_content.entry(self.content(node)).or_insert(id);
                self.numbering.set(id, representative, None);
            } else if self.numbering.entry(id).is_none() {
                self.numbering.set(id, id, None);
                let can_merge = |node: &&Metadata| !node.distinct && node.nodes().all(|part| part != id);
                if let Some(node) = self.module.metadata(id).filter(can_merge) {
                    stack.push((id, Some(node)));
                    stack.extend(node.nodes().map(|part| (part, None)));
                }
            }
        }
        self.numbering.representative(root)
    }

    fn visit(&mut self, root: MetadataId) {
        let mut stack = Vec::new();
        let mut next = Some(root);
        while let Some(id) = next {
            let id = self.merge(id);
            let is_new = self.numbering.entry(id).is_some_and(|entry| entry.slot.is_none());
            if let Some(node) = self.module.metadata(id).filter(|node| is_new && has_slot(node.kind)) {
                self.numbering.set(id, id, Some(self.numbering.slot_count));
                self.numbering.slot_count += 1;
                match operand_order(node.kind) {
                    Some(names) => stack.extend(names.iter().rev().filter_map(|name| node.node(name))),
                    None => stack.extend(node.nodes().rev()),
                }
            }
            next = stack.pop();
        }
    }

    fn visit_attachments(&mut self, attachments: impl Iterator<Item = (&'a str, MetadataId)>) {
        let ranks = &mut self.attachment_ranks;
        let ranked =
            attachments.filter(|&(kind, _)| kind != "dbg" || self.module.has_debug_info).map(|(kind, node)| {
                let next = ranks.len();
                (*ranks.entry(kind).or_insert(next), node)
            });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_by_key(|&(rank, _)| rank);
        for (_, node) in ranked {
            self.visit(node);
        }
    }

    fn visit_inst(&mut self, body: &'a Body, inst: &Inst) {
        if matches!(inst.opcode, Opcode::Call | Opcode::DebugRecord) {
            let operands = body.operands(inst);
            // A record's locations come before its variable.
            let (late, early) = operands.split_at(usize::from(inst.opcode == Opcode::DebugRecord));
            for node in early.iter().chain(late).filter_map(|operand| operand.as_metadata()) {
                self.visit(node);
            }
        }
        if inst.opcode == Opcode::DebugRecord {
            self.visit_attachments(body.attachments(inst));
        }
        if let Some(location) = inst.debug_location {
            self.visit(location);
        }
        self.visit_attachments(body.attachments(inst));
    }

    fn run(mut self) -> Numbering {
        let module = self.module;
        let attachments_of = |id| module.global(id).attachments.iter().map(|(kind, node)| (&**kind, *node));
        for (id, _) in module.globals().filter(|(_, global)| matches!(global.kind, GlobalKind::Variable(_))) {
            self.visit_attachments(attachments_of(id));
        }
        let kept =
            module.named_nodes.iter().filter(|(name, _)| module.has_debug_info || !name.starts_with("llvm.dbg."));
        for &node in kept.flat_map(|(_, nodes)| nodes) {
            self.visit(node);
        }
        for (id, function) in module.functions() {
            self.visit_attachments(attachments_of(id));
            if let Some(Ok(body)) = function.is_definition().then(|| module.body(id)) {
                for (_, inst) in body.insts() {
                    self.visit_inst(body, inst);
                }
            }
        }
        // MIR may name a node that the IR does not use, and that is equal to one that it does.
        for id in 0..module.numbered_nodes.len() as u32 {
            let representative = self.merge(MetadataId(id));
            let slot = self.numbering.entry(representative).and_then(|entry| entry.slot);
            self.numbering.differs_from_text |=
                slot.is_some_and(|slot| slot != module.numbered_nodes[id as usize].number);
        }
        self.numbering
    }
}

fn has_slot(kind: MetadataKind) -> bool {
    !matches!(kind, MetadataKind::Expression | MetadataKind::ArgList | MetadataKind::String | MetadataKind::Constant)
}

impl Module {
    pub(crate) fn numbering(&self) -> &Numbering {
        self.numbering.get_or_init(|| {
            let attachment_ranks = KNOWN_ATTACHMENTS.into_iter().zip(0..).collect();
            Walk { module: self, numbering: Numbering::default(), by_content: FxHashMap::default(), attachment_ranks }
                .run()
        })
    }

    /// The number that llc prints for a node. None if nothing in the IR leads to it, or if it is
    /// always printed in full. The first call parses every body.
    pub fn metadata_slot(&self, id: MetadataId) -> Option<u32> {
        let numbering = self.numbering();
        numbering.entry(numbering.representative(id))?.slot
    }

    /// How many nodes llc numbers. A machine function's own nodes are numbered from here.
    pub fn metadata_slot_count(&self) -> u32 {
        self.numbering().slot_count
    }

    /// One id for all the nodes that LLVM holds to be the same. The first call parses every body.
    pub fn canonical_metadata(&self, id: MetadataId) -> MetadataId {
        self.numbering().representative(id)
    }
}
