//! Metadata nodes: tuples, strings and debug information with named fields.

use std::sync::OnceLock;

use crate::keywords::keywords;
use crate::parse::Parser;
use crate::{ConstId, Error, MetadataId, Module};

keywords! {
    /// The sort of a metadata node. A `Tuple` is `!{…}`. A `String` or a `Constant` is an
    /// intrinsic's `metadata` argument, and has that as its one field.
    MetadataKind:
    Tuple "{}", String "\"\"", Constant "<constant>",
    Location "DILocation", Expression "DIExpression", ArgList "DIArgList", AssignId "DIAssignID",
    GlobalVariableExpression "DIGlobalVariableExpression", Generic "GenericDINode",
    Subrange "DISubrange", GenericSubrange "DIGenericSubrange", Enumerator "DIEnumerator",
    BasicType "DIBasicType", FixedPointType "DIFixedPointType", StringType "DIStringType",
    SubrangeType "DISubrangeType", DerivedType "DIDerivedType", CompositeType "DICompositeType",
    SubroutineType "DISubroutineType", File "DIFile", CompileUnit "DICompileUnit",
    Subprogram "DISubprogram", LexicalBlock "DILexicalBlock", LexicalBlockFile "DILexicalBlockFile",
    Namespace "DINamespace", Module "DIModule", CommonBlock "DICommonBlock",
    TemplateTypeParameter "DITemplateTypeParameter", TemplateValueParameter "DITemplateValueParameter",
    GlobalVariable "DIGlobalVariable", LocalVariable "DILocalVariable", Label "DILabel",
    ObjcProperty "DIObjCProperty", ImportedEntity "DIImportedEntity", Macro "DIMacro", MacroFile "DIMacroFile",
}

/// One operand of a metadata node.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Field {
    /// `null`
    Null,
    /// Another node.
    Node(MetadataId),
    /// `!"text"` in a tuple, or `"text"` in a named field.
    String(Box<str>),
    /// A typed constant, such as `i32 1`.
    Constant(ConstId),
    /// A bare number that is not negative and fits 64 bits.
    Int(u64),
    /// Anything else, as written: `true`, `DW_OP_deref`, `-1`, `DIFlagPublic | DIFlagVirtual`.
    Word(Box<str>),
}

impl Field {
    /// The node, if it is one.
    pub fn as_node(&self) -> Option<MetadataId> {
        if let Self::Node(id) = *self { Some(id) } else { None }
    }

    /// The text of a string or a word.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) | Self::Word(text) = self { Some(text) } else { None }
    }

    /// The typed constant, if it is one.
    pub fn as_constant(&self) -> Option<ConstId> {
        if let Self::Constant(id) = *self { Some(id) } else { None }
    }

    /// The bare number, if it is one.
    pub fn as_int(&self) -> Option<u64> {
        if let Self::Int(value) = *self { Some(value) } else { None }
    }
}

/// A metadata node.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Metadata {
    /// Its sort.
    pub kind: MetadataKind,
    /// Whether it differs from every other node, whatever it holds.
    pub distinct: bool,
    /// Its operands, in the order of the text.
    pub fields: Box<[Field]>,
    /// The name of each field, with a comma after each. Empty if they go by position.
    pub(crate) field_names: Box<str>,
}

impl Metadata {
    /// A node whose fields go by position, such as a tuple or a `!DIExpression`.
    pub fn positional(kind: MetadataKind, fields: impl Into<Box<[Field]>>) -> Self {
        Self { kind, distinct: false, fields: fields.into(), field_names: Box::default() }
    }

    /// The fields that have names, in the order of the text.
    pub fn named_fields(&self) -> impl Iterator<Item = (&str, &Field)> {
        self.field_names.split_terminator(',').zip(&self.fields)
    }

    /// The field with this name, if it is written.
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.named_fields().find_map(|(known, field)| (known == name).then_some(field))
    }

    /// The node in a named field.
    pub fn node(&self, name: &str) -> Option<MetadataId> {
        self.field(name)?.as_node()
    }

    /// The number in a named field.
    pub fn int(&self, name: &str) -> Option<u64> {
        self.field(name)?.as_int()
    }

    /// The string or word in a named field.
    pub fn str(&self, name: &str) -> Option<&str> {
        self.field(name)?.as_str()
    }

    /// The fields that are nodes.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = MetadataId> {
        self.fields.iter().filter_map(Field::as_node)
    }
}

/// What a `!DILocation` says.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct DebugLocation {
    /// The source line, or zero.
    pub line: u32,
    /// The source column, or zero.
    pub column: u32,
    /// The subprogram or lexical block.
    pub scope: MetadataId,
    /// The location of the call that this code was inlined into.
    pub inlined_at: Option<MetadataId>,
}

/// A `!12 = …` line, parsed on first use.
pub(crate) struct NumberedNode {
    pub number: u32,
    /// Where the text after `=` starts.
    pub offset: u32,
    pub parsed: OnceLock<Result<Box<Metadata>, Box<Error>>>,
}

impl Module {
    /// The node that the text calls `!number`.
    pub fn metadata_by_number(&self, number: u32) -> Option<MetadataId> {
        if self.numbered_nodes.get(number as usize).is_some_and(|node| node.number == number) {
            return Some(MetadataId(number));
        }
        let index = self.numbered_nodes.binary_search_by_key(&number, |node| node.number).ok()?;
        Some(MetadataId(index as u32))
    }

    /// The number that a node has in the text. None for one written inline.
    /// To print a node, use [`Module::metadata_slot`].
    pub fn metadata_number(&self, id: MetadataId) -> Option<u32> {
        self.numbered_nodes.get(id.index()).map(|node| node.number)
    }

    /// A node's content, or what is wrong with its text.
    pub fn try_metadata(&self, id: MetadataId) -> Result<&Metadata, Error> {
        let Some(node) = self.numbered_nodes.get(id.index()) else {
            return Ok(&self.inline_nodes.get(id.0 - self.numbered_nodes.len() as u32).0.0);
        };
        let parse = || Parser::new(self, node.offset as usize).node().map(Box::new);
        node.parsed.get_or_init(parse).as_deref().map_err(|error| (**error).clone())
    }

    /// A node's content. None if its text is malformed.
    pub fn metadata(&self, id: MetadataId) -> Option<&Metadata> {
        self.try_metadata(id).ok()
    }

    /// The id of a node that has no number. Equal nodes get one id.
    pub fn intern_metadata(&self, node: Metadata) -> MetadataId {
        self.intern_metadata_at(node, 0)
    }

    /// The same, where `offset` tells distinct nodes apart.
    pub(crate) fn intern_metadata_at(&self, node: Metadata, offset: usize) -> MetadataId {
        let identity = if node.distinct { offset } else { 0 };
        MetadataId(self.numbered_nodes.len() as u32 + self.inline_nodes.intern((node, identity), |_| ()))
    }

    /// The nodes of `!name = !{…}`.
    pub fn named_metadata(&self, name: &str) -> impl Iterator<Item = MetadataId> {
        let lists = self.named_nodes.iter().filter(move |(known, _)| **known == *name);
        lists.flat_map(|(_, nodes)| nodes.iter().copied())
    }

    /// The value of a module flag.
    pub fn module_flag(&self, key: &str) -> Option<&Field> {
        self.named_metadata("llvm.module.flags").find_map(|flag| match &*self.metadata(flag)?.fields {
            [_, name, value] if name.as_str() == Some(key) => Some(value),
            _ => None,
        })
    }

    /// The value of an integer module flag, such as `amdhsa_code_object_version`.
    pub fn module_flag_int(&self, key: &str) -> Option<u64> {
        self.unsigned_value(self.module_flag(key)?.as_constant()?)
    }

    /// The integer constant at a position of a tuple, as in `!range` and `!reqd_work_group_size`.
    pub fn metadata_int(&self, id: MetadataId, index: usize) -> Option<u64> {
        self.unsigned_value(self.metadata(id)?.fields.get(index)?.as_constant()?)
    }

    /// What a `!DILocation` says.
    pub fn debug_location(&self, id: MetadataId) -> Option<DebugLocation> {
        let node = self.metadata(id).filter(|node| node.kind == MetadataKind::Location)?;
        Some(DebugLocation {
            line: node.int("line").unwrap_or(0) as u32,
            column: node.int("column").unwrap_or(0) as u32,
            scope: node.node("scope")?,
            inlined_at: node.node("inlinedAt"),
        })
    }

    /// The numbered `!DILocation` that says this and is not distinct. The first call reads every numbered node.
    pub fn find_location(&self, location: DebugLocation) -> Option<MetadataId> {
        let index = self.locations.get_or_init(|| {
            let ids = (0..self.numbered_nodes.len() as u32).rev().map(MetadataId);
            let uniqued = ids.filter(|id| self.metadata(*id).is_some_and(|node| !node.distinct));
            uniqued.filter_map(|id| Some((self.debug_location(id)?, id))).collect()
        });
        index.get(&location).copied()
    }
}
