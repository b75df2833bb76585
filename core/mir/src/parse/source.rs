//! An open file: its IR module, its documents and the target that they are for.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use mird_ir::{Attr, GlobalId, Module};
use mird_target::{Subtarget, Triple};
use rustc_hash::{FxHashMap, FxHashSet};

use super::documents::{self, block_scalar, first_content, indentation, lines};
use super::{Error, Result, function, yaml};
use crate::{Align, Function, FunctionInfo, Properties};

/// How the document starts that Triton adds to its MIR. It is not YAML.
const TRITON_APPENDIX: &str = "========== SCHEDULING DAG";

/// What llc takes as `-mtriple`, `-mcpu` and `-mattr`.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct Target {
    /// Replaces the IR's `target triple`.
    pub triple: Option<String>,
    /// The processor of the functions that have no `target-cpu`.
    pub cpu: Option<String>,
    /// Applied after each function's `target-features`.
    pub features: Option<String>,
}

/// The YAML document of one machine function.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Document {
    /// Its `name`, without quotes. Empty if it has none.
    pub name: Arc<str>,
    /// Its text, from just after `---` to the next `---` or `...`.
    pub range: Range<usize>,
    /// Its IR function. `None` if there is none of that name, or an earlier document has taken it.
    pub global: Option<GlobalId>,
}

/// A MIR or IR file whose functions can be read one by one.
#[derive(Debug)]
pub struct Source {
    text: Arc<String>,
    module: Arc<Module>,
    ir_range: Option<Range<usize>>,
    documents: Vec<Document>,
    is_triton_dump: bool,
    target: Target,
    triple: Triple,
    /// By processor and features.
    subtargets: Mutex<FxHashMap<(String, String), Arc<Subtarget>>>,
}

impl Source {
    /// Opens MIR. Without an IR document, each function gets an empty IR function of its name.
    pub fn open(text: Arc<String>, target: &Target) -> Result<Source> {
        check_text(&text)?;
        let mut ranges = documents::split(&text);
        let starts_appendix = |(_, line): (usize, &str)| line.starts_with(TRITON_APPENDIX);
        let appendix = ranges.iter().position(|range| first_content(&text, range.clone()).is_some_and(starts_appendix));
        ranges.truncate(appendix.unwrap_or(ranges.len()));

        let ir_range =
            ranges.first().and_then(|range| block_scalar(&text, first_content(&text, range.clone())?.0..range.end, 0));
        let mut module =
            ir_range.clone().map_or_else(|| Ok(Module::empty()), |range| Module::parse(text.clone(), range))?;
        let mut taken = FxHashSet::default();
        let describe = |range: Range<usize>| {
            let name = document_name(&text, range.clone()).unwrap_or_default();
            let global = match ir_range {
                _ if name.is_empty() => None,
                Some(_) => module.global_by_name(&name).filter(|global| module.function(*global).is_some()),
                None => Some(module.add_dummy_function(&name)),
            };
            Document { name, range, global: global.filter(|global| taken.insert(*global)) }
        };
        let documents = ranges.into_iter().skip(usize::from(ir_range.is_some())).map(describe).collect();
        Ok(Source { ir_range, documents, is_triton_dump: appendix.is_some(), ..Source::new(text, module, target)? })
    }

    /// Opens plain IR, which has no documents.
    pub fn open_ir(text: Arc<String>, target: &Target) -> Result<Source> {
        check_text(&text)?;
        let module = Module::parse(text.clone(), 0..text.len())?;
        Ok(Source { ir_range: Some(0..text.len()), ..Source::new(text, module, target)? })
    }

    fn new(text: Arc<String>, module: Module, target: &Target) -> Result<Source> {
        let triple = target.triple.as_deref().or(module.triple()).filter(|triple| !triple.is_empty());
        let triple = Triple::parse(triple.unwrap_or("amdgcn")).or_else(|error| {
            let in_text = text.find("target triple").filter(|_| target.triple.is_none());
            Error::at(in_text.unwrap_or(0), error.to_string())
        })?;
        Ok(Source {
            text,
            module: Arc::new(module),
            ir_range: None,
            documents: Vec::new(),
            is_triton_dump: false,
            target: target.clone(),
            triple,
            subtargets: Mutex::default(),
        })
    }

    /// The whole file.
    pub fn text(&self) -> &Arc<String> {
        &self.text
    }

    /// The IR module.
    pub fn module(&self) -> &Arc<Module> {
        &self.module
    }

    /// The lines of the IR, with their indentation, if the file has any.
    pub fn ir_range(&self) -> Option<Range<usize>> {
        self.ir_range.clone()
    }

    /// The machine functions' documents, in the order of the text.
    pub fn documents(&self) -> &[Document] {
        &self.documents
    }

    /// Whether the file ends with the scheduling graph that Triton adds.
    pub fn is_triton_dump(&self) -> bool {
        self.is_triton_dump
    }

    /// The triple that the functions are compiled for.
    pub fn triple(&self) -> &Triple {
        &self.triple
    }

    /// Reads the document at `index` of [`Source::documents`].
    pub fn parse_function(&self, index: usize) -> Result<Function> {
        let Document { name, range, global } = &self.documents[index];
        yaml::document(&self.text, range.clone())?.read_all(|fields| {
            let place = fields.require("name")?;
            let is_repeated =
                || self.module.global_by_name(name).is_some_and(|global| self.module.function(global).is_some());
            match global {
                Some(global) => function::read(self.empty_function(*global)?, fields, range.start),
                None if name.is_empty() => place.error("expected the function's name"),
                None if is_repeated() => place.error(format!("the machine function '{name}' is defined twice")),
                None => place.error(format!("the IR has no function '{name}'")),
            }
        })
    }

    /// The machine function that llc starts from for an IR function: no blocks, and defaults from its attributes.
    pub fn empty_function(&self, global: GlobalId) -> Result<Function> {
        let declaration = self.module.global(global);
        let Some(ir) = self.module.function(global) else {
            return Error::at(declaration.span.start, format!("'{}' is not a function", declaration.name));
        };
        let subtarget = self.subtarget(ir).or_else(|error| Error::at(declaration.span.start, error.to_string()))?;
        let mut f = Function::new(declaration.name.as_ref().into(), self.module.clone(), global, subtarget);
        f.properties = Properties::IS_SSA | Properties::TRACKS_LIVENESS;
        f.frame.max_align = Align::new(ir.attributes.int(Attr::StackAlign).unwrap_or(0));
        f.info = FunctionInfo::initial(&f);
        Ok(f)
    }

    fn subtarget(&self, ir: &mird_ir::Function) -> std::result::Result<Arc<Subtarget>, mird_target::TargetError> {
        let cpu = ir.attributes.string("target-cpu").or(self.target.cpu.as_deref()).unwrap_or_default();
        // The LLVM that puts the processor in the triple also has 16-bit registers on gfx12.
        let implied = self.triple.implied_cpu().filter(|cpu| cpu.starts_with("gfx120")).map(|_| "+real-true16");
        let lists = [implied, ir.attributes.string("target-features"), self.target.features.as_deref()];
        let features = lists.into_iter().flatten().filter(|list| !list.is_empty()).collect::<Vec<_>>().join(",");
        let mut known = self.subtargets.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (cpu.to_owned(), features);
        if let Some(subtarget) = known.get(&key) {
            return Ok(subtarget.clone());
        }
        let subtarget = Arc::new(Subtarget::new(&self.triple, cpu, &key.1)?);
        Ok(known.entry(key).or_insert(subtarget).clone())
    }
}

fn check_text(text: &str) -> Result<()> {
    Module::refuse_bitcode(text.as_bytes())?;
    if u32::try_from(text.len()).is_err() {
        return Error::at(0, "the input is larger than 4 GiB");
    }
    // Such a file would be one line, and with a comment at its start would pass for an empty one.
    let first_line = text.lines().next().unwrap_or_default();
    match first_line.trim_end().find('\r') {
        Some(offset) => Error::at(offset, "a line ends in a carriage return alone; save the file with LF or CRLF"),
        None => Ok(()),
    }
}

fn document_name(text: &str, range: Range<usize>) -> Option<Arc<str>> {
    let (start, first) = first_content(text, range.clone())?;
    let indent = indentation(first);
    let is_name = |line: &str| indentation(line) == indent && line[indent..].starts_with("name:");
    let on_one_line = lines(text, start..range.end).find(|(_, line)| is_name(line));
    let name_in = |fields: Result<yaml::Fields<'_>>| Some(fields.ok()?.take_filled("name")?.text().ok()?.into());
    let quick =
        on_one_line.and_then(|(offset, line)| name_in(yaml::tree(line, offset).and_then(yaml::Node::into_fields)));
    quick.or_else(|| name_in(yaml::document(text, range)))
}
