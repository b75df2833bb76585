//! `mird gate`: fails a build whose functions spill, or lose occupancy, past a limit.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressIterator};
use mird_protocol::report::Resources;
use mird_protocol::{Include, ModuleClose, Result, RunCheck};
use serde::{Deserialize, Serialize};

use super::client::{Client, Connection};
use super::input::Compilation;
use super::{failure, text};

#[derive(Args)]
pub struct Gate {
    /// MIR, or with --llc LLVM IR or bitcode
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The most VGPRs that a function may spill
    #[arg(long, value_name = "N")]
    max_vgpr_spills: Option<u64>,
    /// The most scratch bytes that a function may take for each lane
    #[arg(long, value_name = "N")]
    max_scratch_bytes: Option<u64>,
    /// The fewest waves that a kernel or shader may have
    #[arg(long, value_name = "N")]
    min_occupancy: Option<u64>,
    /// Also fail a function whose allocation and frame the checker does not prove
    #[arg(long)]
    check: bool,
    /// An earlier `--format json`. A function in it passes if it is no worse than there, or within a given limit
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    compilation: Compilation,
    #[command(flatten)]
    connection: Connection,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Junit,
}

/// What `--format json` prints and `--baseline` reads.
#[derive(Serialize, Deserialize)]
struct Verdicts {
    passed: bool,
    functions: Vec<Verdict>,
}

/// One function, or a whole file that could not be run.
#[derive(Serialize, Deserialize)]
struct Verdict {
    file: String,
    function: String,
    resources: Option<Resources>,
    failures: Vec<String>,
}

impl Gate {
    pub fn run(self) -> Result<u8> {
        let baseline = self.baseline.as_deref().map(read_baseline).transpose()?.unwrap_or_default();
        let client = self.connection.open()?;
        let (mut functions, mut met_bug) = (Vec::new(), false);
        for file in self
            .files
            .iter()
            .progress_with(ProgressBar::new(self.files.len() as u64).with_finish(indicatif::ProgressFinish::AndClear))
        {
            functions.extend(self.judge_file(&client, file, &baseline, &mut met_bug));
        }
        let verdicts = Verdicts { passed: functions.iter().all(|verdict| verdict.failures.is_empty()), functions };
        match self.format {
            Format::Text => text::print(&as_text(&verdicts)),
            Format::Json => text::print_json(&verdicts),
            Format::Junit => print!("{}", as_junit(&verdicts)),
        }
        Ok(if met_bug { crate::INTERNAL_ERROR } else { u8::from(!verdicts.passed) })
    }

    fn judge_file(&self, client: &Client, path: &Path, baseline: &[Verdict], met_bug: &mut bool) -> Vec<Verdict> {
        let file = path.display().to_string();
        let run = self.compilation.run(client, path, &[Include::Resources]).and_then(|run| {
            let check =
                RunCheck { session: client.session.clone(), run: run.run.clone().unwrap_or_default(), function: None };
            let checks = self.check.then(|| client.call(check)).transpose()?;
            Ok((run.functions, checks.unwrap_or_default().functions))
        });
        _ = client.call(ModuleClose { session: client.session.clone(), module: file.clone() });
        let (functions, checks) = match run {
            Ok(answers) => answers,
            Err(error) => {
                *met_bug |= error.data.kind == mird_protocol::ErrorKind::Internal;
                return vec![Verdict {
                    file,
                    function: "(the file)".into(),
                    resources: None,
                    failures: vec![error.message],
                }];
            }
        };
        *met_bug |= functions.iter().any(|function| function.is_internal_error);
        let judge = |function: mird_protocol::FunctionRun| {
            let earlier = baseline.iter().find(|earlier| earlier.file == file && earlier.function == function.name);
            let mut failures = match &function.resources {
                Some(resources) => self.excesses(resources, earlier.and_then(|earlier| earlier.resources.as_ref())),
                None => {
                    vec![function.error.unwrap_or_else(|| "the run does not allocate it, or one of its callees".into())]
                }
            };
            let checked = checks.iter().find(|it| it.name == function.name && function.resources.is_some());
            failures.extend(checked.and_then(|it| Some(format!("{}: {}", it.verdict.name(), it.reason()?))));
            Verdict { file: file.clone(), function: function.name, resources: function.resources, failures }
        };
        functions.into_iter().map(judge).collect()
    }

    fn excesses(&self, now: &Resources, earlier: Option<&Resources>) -> Vec<String> {
        let too_many = |what, limit: Option<u64>, measure: fn(&Resources) -> u64| {
            let allowed = limit.max(earlier.map(measure)).filter(|allowed| measure(now) > *allowed)?;
            Some(format!("{} {what}, over {allowed}", measure(now)))
        };
        let least_waves = self.min_occupancy.into_iter().chain(earlier.map(|earlier| earlier.occupancy.into())).min();
        let too_few = least_waves.filter(|least| now.is_entry && u64::from(now.occupancy) < *least);
        let found = [
            too_many("VGPR spills", self.max_vgpr_spills, |resources| resources.vgpr_spills.into()),
            too_many("scratch bytes", self.max_scratch_bytes, |resources| resources.scratch_bytes),
            too_few
                .map(|least| format!("occupancy {}, under {least} (limited by {})", now.occupancy, now.limiter.name())),
        ];
        found.into_iter().flatten().collect()
    }
}

fn read_baseline(path: &Path) -> Result<Vec<Verdict>> {
    let unreadable =
        |cause: &dyn std::error::Error| failure(format!("cannot read the baseline {}: {cause}", path.display()));
    let json = std::fs::read_to_string(path).map_err(|error| unreadable(&error))?;
    Ok(serde_json::from_str::<Verdicts>(json.trim_start_matches('\u{feff}'))
        .map_err(|error| unreadable(&error))?
        .functions)
}

fn failed(verdicts: &Verdicts) -> impl Iterator<Item = &Verdict> {
    verdicts.functions.iter().filter(|verdict| !verdict.failures.is_empty())
}

fn as_text(verdicts: &Verdicts) -> String {
    let lines = failed(verdicts)
        .map(|verdict| format!("{}: {}: {}\n", verdict.file, verdict.function, verdict.failures.join("; ")));
    let all = text::counted(verdicts.functions.len(), "function");
    format!("{}{} of {all} over\n", lines.collect::<String>(), failed(verdicts).count())
}

fn as_junit(verdicts: &Verdicts) -> String {
    let escaped = |text: &str| quick_xml::escape::escape(text::harmless(text)).into_owned();
    let case = |verdict: &Verdict| {
        let failure = (!verdict.failures.is_empty())
            .then(|| format!("<failure message=\"{}\"/>", escaped(&verdict.failures.join("; "))));
        let (file, function) = (escaped(&verdict.file), escaped(&verdict.function));
        format!("  <testcase classname=\"{file}\" name=\"{function}\">{}</testcase>\n", failure.unwrap_or_default())
    };
    let (tests, failures) = (verdicts.functions.len(), failed(verdicts).count());
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"mird gate\" tests=\"{tests}\" failures=\"{failures}\">\n{}</testsuite>\n",
        verdicts.functions.iter().map(case).collect::<String>()
    )
}
