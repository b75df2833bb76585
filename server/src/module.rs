//! A module's text, split into functions that are each parsed at most once.

use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use mird_explain::Calls;
use mird_mir::{Function, Properties};
use mird_pipeline::{Failure, FailureKind, Unit, nearest};
use mird_protocol::{Diagnostic, Error, ErrorKind, Result, Severity, Target};
use mird_target::{Subtarget, TargetError, Triple};
use serde::{Deserialize, Serialize};
use tokio::sync::OnceCell;

use crate::Service;
use crate::cache::{Found, Key};

/// Roughly how much more than its text a module takes once every function is parsed.
const PARSED_SIZE: usize = 4;
/// The characters of a line that a diagnostic quotes.
const MAX_EXCERPT: usize = 2000;

/// Something found in one function. Its place is relative, so it stays right when other functions change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Finding {
    pub severity: Severity,
    pub message: String,
    pub offset: Option<usize>,
    pub is_bug: bool,
}

impl From<Failure> for Finding {
    fn from(Failure { kind, message, offset }: Failure) -> Finding {
        Finding { severity: Severity::Error, message, offset, is_bug: kind == FailureKind::Bug }
    }
}

/// How far a function has been compiled, the furthest last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Form {
    NoVirtualRegisters,
    Ssa,
    VirtualRegisters,
}

/// What parsing one function showed.
pub(crate) struct Facts {
    pub instructions: u32,
    pub form: Form,
    pub calls: Calls,
    pub failure: Option<Finding>,
}

pub(crate) struct Module {
    pub unit: Unit,
    pub target: Target,
    /// A hash of the text and the target.
    pub version: String,
    /// For each function, a hash of all the input that it depends on.
    pub keys: Vec<Key>,
    parsed: Vec<OnceLock<Result<Function, Failure>>>,
    facts: OnceCell<Vec<Arc<Facts>>>,
    line_starts: OnceLock<Vec<usize>>,
}

/// Lends a module's text as bytes without copying it.
struct SharedText(Arc<String>);

impl AsRef<[u8]> for SharedText {
    fn as_ref(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

pub(crate) fn has_virtual_registers(f: &Function) -> bool {
    f.vregs().any(|reg| f.is_referenced(reg))
}

impl Module {
    pub fn key(version: &str) -> Key {
        Key::of(("module", version))
    }

    fn open(text: Arc<String>, target: Target, version: String) -> Result<Module> {
        let Target { triple, cpu, features } = target.clone();
        let unit = Unit::open(text.clone(), &mird_mir::parse::Target { triple, cpu, features }).map_err(|error| {
            let diagnostic = Diagnostic { message: error.message, ..place(&text, &line_starts(&text), error.offset) };
            Error::of_diagnostic(ErrorKind::BadInput, diagnostic)
        })?;
        let source = unit.source();
        // Without IR, a function can still name the others.
        let names: Vec<_> = unit.members().iter().map(|member| &member.name).collect();
        let shared = Key::of((source.ir_range().map(|range| &text[range]).ok_or(names), unit.is_ir(), &target));
        let of_member = |member: &mird_pipeline::Member| {
            Key::of((shared, &member.name, member.global, &text[member.range.clone()]))
        };
        Ok(Module {
            keys: unit.members().iter().map(of_member).collect(),
            parsed: unit.members().iter().map(|_| OnceLock::new()).collect(),
            unit,
            target,
            version,
            facts: OnceCell::new(),
            line_starts: OnceLock::new(),
        })
    }

    pub fn text(&self) -> &Arc<String> {
        self.unit.source().text()
    }

    pub fn bytes(&self) -> Bytes {
        Bytes::from_owner(SharedText(self.text().clone()))
    }

    pub fn name(&self, function: usize) -> &Arc<str> {
        &self.unit.members()[function].name
    }

    /// The index of the function `name`.
    pub fn find(&self, name: &str) -> Result<usize> {
        let names = || self.unit.members().iter().map(|member| &*member.name);
        names()
            .position(|known| known == name)
            .ok_or_else(|| Error::unknown(ErrorKind::UnknownFunction, "function", name, nearest(name, names())))
    }

    /// A function as it is in the input. This parses, so call it on the pool.
    pub fn function(&self, index: usize) -> Result<&Function, Failure> {
        self.parsed[index].get_or_init(|| self.unit.load(&self.unit.members()[index])).as_ref().map_err(Failure::clone)
    }

    fn learn(&self, index: usize) -> Facts {
        let empty = Facts { instructions: 0, form: Form::NoVirtualRegisters, calls: Calls::default(), failure: None };
        match self.function(index) {
            Err(failure) => Facts { failure: Some(failure.into()), ..empty },
            Ok(f) => {
                let form = if f.has(Properties::IS_SSA) { Form::Ssa } else { Form::VirtualRegisters };
                let form = if has_virtual_registers(f) { form } else { empty.form };
                Facts { instructions: f.num_inst_ids() as u32, form, calls: Calls::of(f), ..empty }
            }
        }
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| line_starts(self.text()))
    }

    /// The line, from 1, of an offset in a function's text.
    pub fn line(&self, function: usize, offset: usize) -> u32 {
        let offset = self.unit.members()[function].range.start + offset;
        self.line_starts().partition_point(|start| *start <= offset) as u32
    }

    pub fn diagnostic(&self, function: usize, finding: &Finding) -> Diagnostic {
        let member = &self.unit.members()[function];
        let place = finding.offset.map(|offset| place(self.text(), self.line_starts(), member.range.start + offset));
        let Finding { severity, message, .. } = finding.clone();
        Diagnostic { severity, message, function: Some(member.name.to_string()), ..place.unwrap_or_default() }
    }
}

fn line_starts(text: &str) -> Vec<usize> {
    std::iter::once(0).chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|newline| newline + 1)).collect()
}

/// A diagnostic with only a line, a column and an excerpt.
fn place(text: &str, line_starts: &[usize], offset: usize) -> Diagnostic {
    let offset = text.floor_char_boundary(offset);
    let line = line_starts.partition_point(|start| *start <= offset);
    let start = line_starts[line - 1];
    Diagnostic {
        line: Some(line as u32),
        column: Some(text[start..offset].chars().count() as u32 + 1),
        excerpt: text[start..].lines().next().map(|line| line.chars().take(MAX_EXCERPT).collect()),
        ..Diagnostic::default()
    }
}

pub(crate) fn check_target(target: &Target) -> Result<()> {
    let Target { triple, cpu, features } = target;
    let triple = Triple::parse(triple.as_deref().unwrap_or("amdgcn"));
    let subtarget = triple
        .and_then(|triple| Subtarget::new(&triple, cpu.as_deref().unwrap_or(""), features.as_deref().unwrap_or("")));
    subtarget.map(drop).map_err(|error| match error {
        TargetError::UnknownCpu { name, nearest } => Error::unknown(ErrorKind::UnknownTarget, "CPU", &name, nearest),
        TargetError::UnknownFeature { name, nearest } => {
            Error::unknown(ErrorKind::UnknownTarget, "feature", &name, nearest)
        }
        TargetError::UnsupportedTriple(name) => {
            Error::unknown(ErrorKind::UnknownTarget, "triple", &name, Some("amdgcn-amd-amdhsa"))
        }
    })
}

impl Service {
    /// Splits a client's text, or finds that done.
    pub(crate) async fn open_module(&self, text: Arc<String>, target: &Target) -> Result<Arc<Module>> {
        if text.len() as u64 > self.limits.max_module_bytes.0 {
            return Err(Error::limit("--max-module-bytes", self.limits.max_module_bytes));
        }
        check_target(target)?;
        self.load_module(Key::of((&text, target)).id(), target, async { Ok(text) }).await
    }

    /// The module of a version. `text` is awaited only if the cache does not have it.
    pub(crate) async fn load_module(
        &self,
        version: String,
        target: &Target,
        text: impl Future<Output = Result<Arc<String>>> + Send,
    ) -> Result<Arc<Module>> {
        let key = Module::key(&version);
        let open = async {
            let (text, target) = (text.await?, target.clone());
            let bytes = PARSED_SIZE * text.len();
            let module = self.pool.run(move |_| Module::open(text, target, version)).await?;
            let overhead = module.keys.len() * size_of::<Function>();
            Ok((Arc::new(module), bytes + overhead))
        };
        Ok(self.cache.in_memory(key, open).await?.value)
    }

    /// Parses and verifies each function whose text has not been seen before.
    pub(crate) async fn find_facts(&self, module: &Arc<Module>) -> Result<Vec<Found<Facts>>> {
        let of_function = |index: usize| {
            let module = module.clone();
            let key = Key::of(("facts", module.keys[index]));
            self.cache.in_memory(key, self.pool.run(move |_| Ok((Arc::new(module.learn(index)), size_of::<Facts>()))))
        };
        self.pool.all((0..module.keys.len()).map(of_function).collect()).await
    }

    pub(crate) async fn facts<'m>(&self, module: &'m Arc<Module>) -> Result<&'m [Arc<Facts>]> {
        let find =
            || async { Ok::<_, Error>(self.find_facts(module).await?.into_iter().map(|found| found.value).collect()) };
        Ok(module.facts.get_or_try_init(find).await?)
    }
}
