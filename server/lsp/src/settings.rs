//! Which target and passes a file is for: its `RUN:` line first, then its IR, then the editor's settings.

use mird_protocol::{PipelineRun, Target};
use serde_json::Value;

/// The editor's settings: `triple`, `cpu` and `features`.
pub struct Settings(Target);

impl From<&Value> for Settings {
    fn from(given: &Value) -> Settings {
        let setting = |name: &str| given[name].as_str().filter(|value| !value.is_empty()).map(str::to_owned);
        Settings(Target { triple: setting("triple"), cpu: setting("cpu"), features: setting("features") })
    }
}

/// The words of the first `RUN:` line in the comments that a file starts with, up to any pipe.
fn run_line(text: &str) -> Vec<&str> {
    let comments = text
        .trim_start_matches('\u{feff}')
        .lines()
        .take_while(|line| line.starts_with(['#', ';']) || line.trim().is_empty());
    let command = comments.into_iter().find_map(|line| line.split_once("RUN:")).map_or("", |(_, command)| command);
    command.split_whitespace().take_while(|word| *word != "|").collect()
}

fn flag(words: &[&str], name: &str) -> Option<String> {
    words.iter().enumerate().find_map(|(index, word)| match word.trim_start_matches('-').strip_prefix(name)? {
        "" => words.get(index + 1).map(|value| value.to_string()),
        rest => rest.strip_prefix('=').map(str::to_owned),
    })
}

impl Settings {
    pub fn target(&self, text: &str) -> Target {
        let (words, Settings(fallback)) = (run_line(text), self);
        let lacks = |key: &str| memchr::memmem::find(text.as_bytes(), key.as_bytes()).is_none();
        Target {
            triple: flag(&words, "mtriple").or_else(|| fallback.triple.clone().filter(|_| lacks("target triple"))),
            cpu: flag(&words, "mcpu").or_else(|| fallback.cpu.clone()),
            features: flag(&words, "mattr")
                .or_else(|| fallback.features.clone().filter(|_| lacks("\"target-features\""))),
        }
    }
}

/// The passes that a file's `RUN:` line names. With none, the start is chosen from the input.
pub fn passes(text: &str) -> PipelineRun {
    let words = run_line(text);
    let stress = flag(&words, "stress-regalloc").map(|registers| [("stressRegalloc".into(), registers.into())].into());
    PipelineRun {
        passes: flag(&words, "run-pass")
            .filter(|list| list != "none")
            .map(|list| list.split(',').map(str::to_owned).collect()),
        start_before: flag(&words, "start-before"),
        start_after: flag(&words, "start-after"),
        stop_before: flag(&words, "stop-before"),
        stop_after: flag(&words, "stop-after"),
        opt_level: words.iter().find_map(|word| word.strip_prefix("-O")?.parse().ok()),
        options: stress,
        ipra: Some(true),
        ..PipelineRun::default()
    }
}
