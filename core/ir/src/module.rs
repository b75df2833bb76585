//! A module: its text, its globals, and the tables that its parts share.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::metadata::NumberedNode;
use crate::numbering::Numbering;
use crate::parse::{self, Parser};
use crate::pool::Pool;
use crate::types::Types;
use crate::{
    Attributes, Body, CallingConv, ConstId, Constant, DataLayout, Error, Function, Global, GlobalId, GlobalKind,
    Linkage, Metadata, MetadataId, Param, Summary, Type, TypeId, Variable, Visibility,
};

/// An LLVM IR module. Threads may share it.
#[derive(Default)]
pub struct Module {
    pub(crate) text: Arc<String>,
    pub(crate) range: Range<usize>,
    pub(crate) triple: Option<String>,
    pub(crate) source_filename: Option<String>,
    pub(crate) types: Types,
    pub(crate) named_types: FxHashMap<parse::Symbol, parse::NamedType>,
    pub(crate) constants: Pool<(TypeId, Constant)>,
    pub(crate) attribute_groups: FxHashMap<u32, Attributes>,
    pub(crate) globals: Vec<Global>,
    pub(crate) named_globals: FxHashMap<Box<str>, GlobalId>,
    pub(crate) numbered_globals: FxHashMap<u32, GlobalId>,
    /// Sorted by number. Their indexes are the first `MetadataId`s.
    pub(crate) numbered_nodes: Vec<NumberedNode>,
    pub(crate) inline_nodes: Pool<(Metadata, usize)>,
    pub(crate) named_nodes: Vec<(Box<str>, Vec<MetadataId>)>,
    pub(crate) has_debug_info: bool,
    pub(crate) numbering: OnceLock<Numbering>,
    sync_scopes: OnceLock<IndexSet<Box<str>>>,
    pub(crate) summary: OnceLock<Summary>,
    pub(crate) locations: OnceLock<FxHashMap<crate::DebugLocation, MetadataId>>,
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Module")
            .field("triple", &self.triple)
            .field("globals", &self.globals.len())
            .finish_non_exhaustive()
    }
}

impl Module {
    /// Reads the IR in `text[range]`. Bodies and numbered metadata are only skimmed.
    pub fn parse(text: Arc<String>, range: Range<usize>) -> Result<Self, Error> {
        let Some(ir) = text.get(range.clone()) else {
            return Err(Error::at(&text, 0, "the IR's range is outside the text"));
        };
        Self::refuse_bitcode(ir.as_bytes())?;
        if u32::try_from(range.end).is_err() {
            return Err(Error::at(&text, 0, "input of 4 GiB or more is not supported"));
        }
        let start = range.end - ir.strip_prefix('\u{feff}').unwrap_or(ir).len();
        let mut module = Self { text, range, ..Self::default() };
        parse::read_declarations(&mut module, start).map_err(|error| *error)?;
        Ok(module)
    }

    /// Reads a whole string as IR.
    pub fn parse_str(text: &str) -> Result<Self, Error> {
        Self::parse(Arc::new(text.into()), 0..text.len())
    }

    /// Fails if `bytes` are bitcode, even after a lossy conversion to UTF-8.
    pub fn refuse_bitcode(bytes: &[u8]) -> Result<(), Error> {
        let magics: [&[u8]; 3] = [b"BC\xc0\xde", b"\xde\xc0\x17\x0b", "BC\u{fffd}".as_bytes()];
        if magics.iter().any(|magic| bytes.starts_with(magic)) {
            return Err(Error::at("", 0, "this is LLVM bitcode; turn it into text with `llvm-dis FILE.bc -o FILE.ll`"));
        }
        Ok(())
    }

    /// A module with nothing in it.
    pub fn empty() -> Self {
        Self::default()
    }

    /// Adds `define void @name() { entry: unreachable }`, which stands for the function in MIR that
    /// has no IR. If the name is taken, that global is returned.
    pub fn add_dummy_function(&mut self, name: &str) -> GlobalId {
        if let Some(known) = self.global_by_name(name) {
            return known;
        }
        self.add_function(name, TypeId::VOID, &[], Some(0..0))
    }

    /// Adds an external function that the text does not have.
    pub(crate) fn add_function(
        &mut self,
        name: &str,
        result: TypeId,
        params: &[TypeId],
        body_span: Option<Range<usize>>,
    ) -> GlobalId {
        let id = GlobalId(self.globals.len() as u32);
        let function = Function {
            calling_conv: CallingConv::C,
            linkage: Linkage::External,
            attributes: Attributes::EMPTY,
            return_type: result,
            return_attributes: Attributes::EMPTY,
            params: params.iter().map(|&ty| Param { ty, attributes: Attributes::EMPTY, name_offset: None }).collect(),
            variadic: false,
            body_span,
            body: OnceLock::new(),
        };
        self.globals.push(Global {
            name: name.into(),
            linkage: Linkage::External,
            visibility: Visibility::Default,
            dso_local: false,
            address_space: 0,
            value_type: self.intern_type(Type::Function { result, params: params.into(), variadic: false }),
            align: None,
            attachments: Vec::new(),
            span: 0..0,
            kind: GlobalKind::Function(function),
        });
        self.named_globals.insert(name.into(), id);
        self.summary.take();
        id
    }

    /// The whole text that the IR is a part of. Every offset is into this.
    pub fn source(&self) -> &Arc<String> {
        &self.text
    }

    /// The IR, as it was given.
    pub fn text(&self) -> &str {
        &self.text[self.range.clone()]
    }

    /// An error at a byte of the source, such as an instruction's offset.
    pub fn error_at(&self, offset: usize, message: impl Into<String>) -> Error {
        Error::at(&self.text, offset, message)
    }

    /// The `target triple`, as written.
    pub fn triple(&self) -> Option<&str> {
        self.triple.as_deref()
    }

    /// The `source_filename`.
    pub fn source_filename(&self) -> Option<&str> {
        self.source_filename.as_deref()
    }

    /// The data layout.
    pub fn data_layout(&self) -> DataLayout {
        DataLayout
    }

    /// Whether the module has a valid `Debug Info Version`. Without one, the debug locations and
    /// records in its bodies are dropped, as llc drops them.
    pub fn has_debug_info(&self) -> bool {
        self.has_debug_info
    }

    /// Every global, in the order of the text.
    pub fn globals(&self) -> impl Iterator<Item = (GlobalId, &Global)> {
        (0..).map(GlobalId).zip(&self.globals)
    }

    /// Every function, declared or defined, in the order of the text.
    pub fn functions(&self) -> impl Iterator<Item = (GlobalId, &Function)> {
        self.globals().filter_map(|(id, _)| Some((id, self.function(id)?)))
    }

    /// A global's declaration.
    pub fn global(&self, id: GlobalId) -> &Global {
        &self.globals[id.index()]
    }

    /// The global `@name`. The name has no quotes or escapes.
    pub fn global_by_name(&self, name: &str) -> Option<GlobalId> {
        self.named_globals.get(name).copied()
    }

    /// The global that the text calls `@slot`.
    pub fn global_by_slot(&self, slot: u32) -> Option<GlobalId> {
        self.numbered_globals.get(&slot).copied()
    }

    /// The global as a function.
    pub fn function(&self, id: GlobalId) -> Option<&Function> {
        if let GlobalKind::Function(function) = &self.global(id).kind { Some(function) } else { None }
    }

    /// The global as a variable.
    pub fn variable(&self, id: GlobalId) -> Option<&Variable> {
        if let GlobalKind::Variable(variable) = &self.global(id).kind { Some(variable) } else { None }
    }

    /// Whether the global is an `llvm.*` function.
    pub fn is_intrinsic(&self, id: GlobalId) -> bool {
        self.global(id).name.starts_with("llvm.") && self.function(id).is_some()
    }

    /// A function's code, parsed on first use. It is an error if the global has none.
    pub fn body(&self, id: GlobalId) -> Result<&Body, Error> {
        let defined = self.function(id).and_then(|function| Some((function, function.body_span.as_ref()?)));
        let Some((function, span)) = defined else {
            let global = self.global(id);
            return Err(self.error_at(global.span.start, format!("`@{}` has no body", global.name)));
        };
        let parse = || parse::read_body(self, function, span).map(Box::new).map_err(|error| *error);
        function.body.get_or_init(parse).as_deref().map_err(Error::clone)
    }

    /// The synchronization scopes in the order of LLVM's ids: `singlethread`, the whole system's empty
    /// name, then the others as the text first names them.
    pub fn sync_scopes(&self) -> Vec<&str> {
        let names = self.sync_scopes.get_or_init(|| {
            let mut names: IndexSet<Box<str>> = ["singlethread", ""].into_iter().map(Box::from).collect();
            let opening = memchr::memmem::Finder::new("syncscope(\"");
            for line in self.text[self.range.clone()].lines().filter(|line| !line.trim_start().starts_with(';')) {
                let rests = opening.find_iter(line.as_bytes()).map(|start| &line[start + opening.needle().len()..]);
                names.extend(rests.filter_map(|rest| rest.split('"').next()).map(Box::from));
            }
            names
        });
        names.iter().map(|name| &**name).collect()
    }

    /// Parses everything that is still only skimmed, and returns what is wrong with it.
    pub fn errors(&self) -> Vec<Error> {
        let definitions = self.functions().filter(|(_, function)| function.is_definition());
        let in_bodies = definitions.filter_map(|(id, _)| self.body(id).err());
        let in_metadata = (0..self.numbered_nodes.len() as u32).find_map(|id| self.try_metadata(MetadataId(id)).err());
        in_bodies.chain(in_metadata).collect()
    }

    /// Reads a type from the start of `text`, and says how many bytes it took.
    /// An error's position is in `text`.
    pub fn parse_type(&self, text: &str) -> Result<(TypeId, usize), Error> {
        Parser::fragment(self, text, Parser::ty)
    }

    /// Reads a typed constant, such as `ptr addrspace(4) poison` or `float 1.0`, from the start of
    /// `text`, and says how many bytes it took. An error's position is in `text`.
    pub fn parse_constant(&self, text: &str) -> Result<(ConstId, usize), Error> {
        Parser::fragment(self, text, Parser::typed_constant)
    }

    /// Reads `!12`, `!{…}`, `!DIExpression(…)` or their like from the start of `text`, and says how
    /// many bytes it took. An error's position is in `text`.
    pub fn parse_metadata(&self, text: &str) -> Result<(MetadataId, usize), Error> {
        Parser::fragment(self, text, Parser::node_reference)
    }
}
