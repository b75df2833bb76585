//! `mird check`: proves an allocation or a frame right, or points at what is wrong.

use std::fmt::Write as _;
use std::path::PathBuf;

use clap::Args;
use mird_protocol::report::{Check as Finding, FaultSite, Verdict};
use mird_protocol::{Checks, ErrorKind, ModuleCheck, Result, RunCheck};

use super::client::Connection;
use super::input::{Compilation, report};
use super::text;

/// The exit status for a file or a function that cannot be read.
const UNREADABLE: u8 = 3;

#[derive(Args)]
#[command(after_help = "Exit status: 0 proved, 1 faulty, 2 undecided, 3 a file cannot be read.")]
pub struct Check {
    /// MIR after prologepilog; or with AFTER, MIR just before allocation
    file: PathBuf,
    /// The same functions after the last round of allocation
    after: Option<PathBuf>,
    /// Compile FILE, and check mird's own allocation and frames
    #[arg(long, conflicts_with = "after")]
    compile: bool,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    compilation: Compilation,
    #[command(flatten)]
    connection: Connection,
}

impl Check {
    pub fn run(self) -> Result<u8> {
        let checks = match self.ask() {
            Ok(checks) => checks,
            Err(error) if error.data.kind == ErrorKind::Internal => return Err(error),
            Err(error) => {
                if error.data.diagnostics.is_empty() {
                    eprintln!("error: {}", text::harmless(&error.message));
                }
                return Ok(UNREADABLE);
            }
        };
        if self.json {
            text::print_json(&checks);
        } else {
            text::print(&as_text(&checks, &self.after.unwrap_or(self.file).display().to_string()));
        }
        Ok(match checks.verdict {
            Verdict::Proved => 0,
            Verdict::Faulty => 1,
            Verdict::Undecided if checks.functions.iter().any(|function| function.error.is_some()) => UNREADABLE,
            Verdict::Undecided => 2,
        })
    }

    fn ask(&self) -> Result<Checks> {
        let client = self.connection.open()?;
        let session = client.session.clone();
        if self.compile {
            let run = self.compilation.run(&client, &self.file, &[])?.run.unwrap_or_default();
            return client.call(RunCheck { session, run, function: None });
        }
        let open = |file: &PathBuf| {
            let name = file.display().to_string();
            let opened = self.compilation.open(&client, file, &name);
            opened.inspect_err(|error| error.data.diagnostics.iter().for_each(|it| report(&name, it))).map(|()| name)
        };
        let before = self.after.is_some().then(|| open(&self.file)).transpose()?;
        let module = open(self.after.as_ref().unwrap_or(&self.file))?;
        let functions = Some(self.compilation.functions.clone()).filter(|names| !names.is_empty());
        client.call(ModuleCheck { session, module, before, functions })
    }
}

fn describe(finding: &Finding, file: &str, out: &mut String) {
    let mut row = |label: &str, value: &str| _ = writeln!(out, "  {label:<10}{value}");
    let place = |site: &FaultSite| {
        let line = site.line.map(|line| format!("{file}:{line}, ")).unwrap_or_default();
        format!("{}  ({line}{})", site.text, site.block)
    };
    let Some(fault) = &finding.fault else {
        return finding.reason.iter().for_each(|reason| row("because", reason));
    };
    fault.instruction.iter().for_each(|site| row("at", &place(site)));
    row("in", &fault.location);
    row("expected", &fault.expected);
    row("found", &fault.found);
    fault.cause.iter().for_each(|site| row("cause", &place(site)));
    if !fault.path.is_empty() {
        row("path", &fault.path.join(" -> "));
    }
}

fn as_text(checks: &Checks, file: &str) -> String {
    let mut out = String::new();
    for function in &checks.functions {
        _ = writeln!(out, "{}: {}", function.name, function.verdict.name());
        function.error.iter().for_each(|error| _ = writeln!(out, "  because   {error}"));
        function.checks.iter().for_each(|finding| describe(finding, file, &mut out));
    }
    let counts = [Verdict::Proved, Verdict::Faulty, Verdict::Undecided].map(|verdict| {
        format!("{} {}", checks.functions.iter().filter(|function| function.verdict == verdict).count(), verdict.name())
    });
    out + &counts.join(", ") + "\n"
}
