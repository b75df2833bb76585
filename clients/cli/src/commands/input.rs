//! The flags that say what to compile and how, and the run that they ask for.

use std::io::Read;
use std::path::Path;

use annotate_snippets::Level;
use base64::Engine as _;
use clap::Args;
use mird_protocol::{Diagnostic, Engine, Include, ModuleOpen, PipelineRun, Result, Run, Severity, Target};

use super::client::Client;
use super::failure;
use crate::excerpt;

/// The target and the passes.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Compilation")]
pub struct Compilation {
    /// Only this function; may be repeated
    #[arg(short, long = "function", value_name = "NAME")]
    pub functions: Vec<String>,
    /// The target triple, if not the IR's
    #[arg(long)]
    triple: Option<String>,
    /// The processor of functions that name none, such as gfx942
    #[arg(long)]
    cpu: Option<String>,
    /// Target features, such as +wavefrontsize64
    #[arg(long, allow_hyphen_values = true)]
    features: Option<String>,
    /// The optimization level
    #[arg(short = 'O', default_value_t = 3, value_name = "LEVEL")]
    opt_level: u8,
    /// Run these passes rather than a span of llc's pipeline
    #[arg(long, value_delimiter = ',', value_name = "PASS,…")]
    passes: Option<Vec<String>>,
    /// Start before this pass; by default the input decides
    #[arg(long, value_name = "PASS[,N]")]
    start_before: Option<String>,
    /// Start after this pass
    #[arg(long, value_name = "PASS[,N]")]
    start_after: Option<String>,
    /// Stop before this pass
    #[arg(long, value_name = "PASS[,N]")]
    stop_before: Option<String>,
    /// Stop after this pass; by default prologepilog
    #[arg(long, value_name = "PASS[,N]")]
    stop_after: Option<String>,
    /// One of llc's flags, such as stress-regalloc=16; may be repeated
    #[arg(long = "option", value_name = "FLAG[=VALUE]")]
    options: Vec<String>,
    /// Narrow calls to what their callees clobber, as a full build does [default: true, except in `run`]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    ipra: Option<bool>,
    /// Run every pass in the llc bridge
    #[arg(long)]
    in_llc: bool,
}

impl Compilation {
    /// Changes the default of `--ipra`, which is on.
    pub fn without_ipra_by_default(self) -> Compilation {
        Compilation { ipra: self.ipra.or(Some(false)), ..self }
    }

    /// Opens a file as a module and runs it. Diagnostics go to standard error.
    pub fn run(&self, client: &Client, file: &Path, include: &[Include]) -> Result<Run> {
        let name = file.display().to_string();
        let outcome = self.open(client, file, &name).and_then(|()| client.call(self.request(client, &name, include)));
        let diagnostics = outcome.as_ref().map_or_else(|error| &error.data.diagnostics, |run| &run.diagnostics);
        diagnostics.iter().for_each(|diagnostic| report(&name, diagnostic));
        outcome
    }

    /// Opens a file as the module `name`.
    pub fn open(&self, client: &Client, file: &Path, name: &str) -> Result<()> {
        let unreadable = |cause: &dyn std::error::Error| failure(format!("cannot read {name}: {cause}"));
        let mut bytes = Vec::new();
        let read =
            if name == "-" { std::io::stdin().read_to_end(&mut bytes).map(|_| bytes) } else { std::fs::read(file) };
        let bytes = read.map_err(|error| unreadable(&error))?;
        if bytes.trim_ascii().is_empty() {
            return Err(failure(format!("{name} is empty")));
        }
        let (text, bitcode) = match mird_ir::Module::refuse_bitcode(&bytes) {
            Ok(()) => (Some(String::from_utf8(bytes).map_err(|error| unreadable(&error))?), None),
            Err(_) => (None, Some(base64::prelude::BASE64_STANDARD.encode(bytes))),
        };
        let target =
            Some(Target { triple: self.triple.clone(), cpu: self.cpu.clone(), features: self.features.clone() });
        client.call(ModuleOpen { session: client.session.clone(), name: name.into(), text, bitcode, target }).map(drop)
    }

    fn request(&self, client: &Client, module: &str, include: &[Include]) -> PipelineRun {
        let this = self.clone();
        let option = |option: &String| {
            let (flag, value) = option.split_once('=').unwrap_or((option, "true"));
            (flag.trim_start_matches('-').to_owned(), value.into())
        };
        PipelineRun {
            session: Some(client.session.clone()),
            module: Some(module.into()),
            passes: this.passes,
            start_before: this.start_before,
            start_after: this.start_after,
            stop_before: this.stop_before,
            stop_after: this.stop_after,
            opt_level: Some(this.opt_level),
            functions: Some(this.functions).filter(|names| !names.is_empty()),
            options: Some(this.options.iter().map(option).collect()),
            ipra: this.ipra.or(Some(true)),
            engine: this.in_llc.then_some(Engine::Llc),
            include: Some(include.into()),
            ..PipelineRun::default()
        }
    }
}

/// Prints a diagnostic to standard error.
pub fn report(path: &str, diagnostic: &Diagnostic) {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Remark => Level::NOTE.with_name("remark"),
    };
    let function = diagnostic.function.as_ref().map(|name| format!("in function '{name}': ")).unwrap_or_default();
    let place = diagnostic.line.zip(diagnostic.excerpt.as_deref()).map(|(number, line)| {
        let column = line.char_indices().nth(diagnostic.column.unwrap_or(1).saturating_sub(1) as usize);
        excerpt::Place { path, line, number: number as usize, column: column.map_or(line.len(), |(offset, _)| offset) }
    });
    eprintln!("{}", super::text::harmless(&excerpt::render_at(level, &(function + &diagnostic.message), place)));
}

/// 0 if every function of a run has a result.
pub fn exit_status(run: &Run) -> u8 {
    let of_function = |function: &mird_protocol::FunctionRun| match function.error {
        _ if function.is_internal_error => crate::INTERNAL_ERROR,
        Some(_) => 1,
        None => 0,
    };
    run.functions.iter().map(of_function).max().unwrap_or(0)
}
