//! llc's command line: one dash or two, and a value after `=` or as the next word.

use mird_analysis::Options;
use mird_mir::parse::Target;
use mird_pipeline::{Boundary, Plan, Span, nearest};

/// The flags that take a value and are not [`Options`].
const VALUED: [&str; 14] = [
    "o",
    "x",
    "mtriple",
    "march",
    "mcpu",
    "mattr",
    "run-pass",
    "start-before",
    "start-after",
    "stop-before",
    "stop-after",
    "print-after",
    "print-before",
    "pass-remarks-missed",
];
/// llc's extra checks of its own passes. They change no output, and here ask for the verifier.
const SELF_CHECKS: [&str; 3] = ["verify-coalescing", "verify-regalloc", "verify-misched"];

/// Only instruction selection and passes after `prologepilog` read this flag.
const INDEX_MODE: &str = "amdgpu-vgpr-index-mode";

pub const USAGE: &str = "\
Stands in for llc on the passes that mird has.

Usage: mird llc [FLAGS] [FILE]

  -mtriple=, -march=, -mcpu=, -mattr=   the target
  -O0 to -O3                            which pipeline a span is taken from (default: -O2)
  -run-pass=A,B                         run these passes; `none` only parses, verifies and prints
  -start-before=, -start-after=,
  -stop-before=, -stop-after=           run a span of llc's pipeline; `greedy,2` is its third greedy
  -o FILE                               where the MIR goes (default: standard output)
  -time-passes                          print each pass's time
  -print-before=A,B, -print-after=A,B   print the function around these passes; also -print-after-all
  -pass-remarks-missed=PATTERN          say why a matching pass left something alone
";

/// A parsed command line.
#[derive(Default)]
pub struct Flags {
    pub input: Option<String>,
    pub output: Option<String>,
    pub target: Target,
    pub options: Options,
    pub help: bool,
    pub time_passes: bool,
    pub print_before: Vec<String>,
    pub print_after: Vec<String>,
    pub print_after_all: bool,
    pub remarks: Option<regex_lite::Regex>,
    passes: Vec<String>,
    span: Span,
}

impl Flags {
    pub fn parse(mut words: impl Iterator<Item = String>) -> Result<Flags, String> {
        let mut flags = Flags::default();
        while let Some(word) = words.next() {
            let Some(flag) = word.strip_prefix("--").or(word.strip_prefix('-')).filter(|flag| !flag.is_empty()) else {
                if let Some(first) = flags.input.replace(word) {
                    return Err(format!("only one input file can be given, and '{first}' is one already"));
                }
                continue;
            };
            match flag.split_once('=') {
                Some((name, value)) => flags.set(name, value)?,
                None if VALUED.contains(&flag) || Options::default().set(flag, "").is_some_and(|set| set.is_err()) => {
                    flags.set(flag, &words.next().ok_or_else(|| format!("-{flag} needs a value"))?)?;
                }
                None => flags.set(flag, "")?,
            }
        }
        Ok(flags)
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        let boundary = || value.parse::<Boundary>().map(Some).map_err(|error| error.to_string());
        let list = || value.split(',').map(str::to_owned);
        match name {
            "o" => self.output = Some(value.into()),
            "mtriple" => self.target.triple = Some(value.into()),
            "march" if value != "amdgcn" => return Err(format!("mird has only the amdgcn target, not '{value}'")),
            "mcpu" => self.target.cpu = Some(value.into()),
            "mattr" => {
                let earlier = self.target.features.take();
                self.target.features =
                    Some(earlier.map_or_else(|| value.into(), |earlier| format!("{earlier},{value}")));
            }
            "run-pass" => self.passes.extend(list()),
            "start-before" => self.span.start_before = boundary()?,
            "start-after" => self.span.start_after = boundary()?,
            "stop-before" => self.span.stop_before = boundary()?,
            "stop-after" => self.span.stop_after = boundary()?,
            "print-before" => self.print_before.extend(list()),
            "print-after" => self.print_after.extend(list()),
            "print-after-all" => self.print_after_all = true,
            "pass-remarks-missed" => {
                self.remarks = Some(value.parse().map_err(|error| format!("in -{name}: {error}"))?)
            }
            "time-passes" => self.time_passes = true,
            "h" | "help" => self.help = true,
            // The input says what it is, and a span says which selector it means.
            "march" | "x" | "global-isel" => {}
            "O0" | "O1" | "O2" | "O3" => self.options.opt_level = name.as_bytes()[1] - b'0',
            "O" => self.set(&format!("O{value}"), "")?,
            INDEX_MODE => {}
            _ if SELF_CHECKS.contains(&name) => self.options.verify_each = true,
            _ => match self.options.set(name, value) {
                Some(result) => result.map_err(|expected| format!("-{name} takes {expected}, not '{value}'"))?,
                None => {
                    let known = VALUED.into_iter().chain(Options::FLAGS.iter().map(|(flag, _)| *flag));
                    let hint = nearest(name, known).map(|flag| format!("; did you mean '-{flag}'?"));
                    return Err(format!("mird does not have the flag '-{name}'{}", hint.unwrap_or_default()));
                }
            },
        }
        Ok(())
    }

    /// The passes that the flags ask for.
    pub fn plan(&self) -> Result<Plan, String> {
        let Span { start_before, start_after, stop_before, stop_after } = self.span;
        let plan = match (self.passes.is_empty(), start_before.or(start_after), stop_before.or(stop_after)) {
            (false, None, None) => Plan::of_passes(self.passes.iter().map(String::as_str)),
            (false, ..) => return Err("-run-pass cannot be combined with -start-… or -stop-…".into()),
            (true, Some(_), Some(_)) => Plan::of_span(self.span, &self.options),
            (true, ..) => {
                return Err("mird does not select instructions or emit assembly: give -run-pass, or both ends of a \
                            span, as in -start-before=greedy -stop-after=prologepilog"
                    .into());
            }
        };
        plan.map_err(|error| error.to_string())
    }
}
