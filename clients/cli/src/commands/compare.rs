//! `mird compare`.

use std::path::PathBuf;

use clap::Args;
use mird_protocol::report::{FunctionComparison, Resources};
use mird_protocol::{Comparison, Result, RunCompare};

use super::client::Connection;
use super::input::{Compilation, exit_status};
use super::text::{self, RESOURCES_HEADER};

/// The changed spills shown for each function.
const ROWS: usize = 8;

#[derive(Args)]
pub struct Compare {
    /// The file as it was
    before: PathBuf,
    /// The file as it is
    after: PathBuf,
    /// Print the answer of run.compare as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    compilation: Compilation,
    #[command(flatten)]
    connection: Connection,
}

impl Compare {
    pub fn run(self) -> Result<u8> {
        let client = self.connection.open()?;
        // Asking for a report now has the runs traced once, for both calls.
        let run = |file| self.compilation.run(&client, file, &[mird_protocol::Include::Frame]);
        let (before, after) = (run(&self.before)?, run(&self.after)?);
        let status = exit_status(&before).max(exit_status(&after));
        let [before, after] = [before, after].map(|run| run.run.unwrap_or_default());
        let comparison = client.call(RunCompare { session: client.session.clone(), before, after })?;
        if self.json {
            text::print_json(&comparison)
        } else {
            text::print(&report(&comparison))
        }
        Ok(status)
    }
}

fn cells(resources: &Option<Resources>) -> [String; 7] {
    resources.as_ref().map_or_else(|| ["-"; 7].map(String::from), text::resource_cells)
}

fn report(comparison: &Comparison) -> String {
    let differs = |function: &&FunctionComparison| {
        cells(&function.before) != cells(&function.after) || !function.spills.is_empty()
    };
    let changed: Vec<_> = comparison.functions.iter().filter(differs).collect();
    let mut out = format!("{} of {} changed.\n", changed.len(), text::counted(comparison.functions.len(), "function"));
    if !changed.is_empty() {
        out += &format!("\nfunction\t{RESOURCES_HEADER}\n");
    }
    for function in &changed {
        let pairs = cells(&function.before).into_iter().zip(cells(&function.after));
        let shown: Vec<_> =
            pairs.map(|(before, after)| if before == after { after } else { format!("{before} → {after}") }).collect();
        out += &format!("{}\t{}\n", function.name, shown.join("\t"));
    }
    for function in changed.iter().filter(|function| !function.spills.is_empty()) {
        out += &format!("\nSpills of {}\tregisters\tcost\n", function.name);
        out.extend(function.spills.iter().take(ROWS).map(|spill| {
            let (registers, cost) =
                ((spill.registers_before, spill.registers_after), (spill.cost_before, spill.cost_after));
            format!("  {}\t{} → {}\t{:.1} → {:.1}\n", spill.value, registers.0, registers.1, cost.0, cost.1)
        }));
        out.extend(
            function.spills.len().checked_sub(ROWS + 1).map(|more| format!("  … and {} more (--json)\n", more + 1)),
        );
    }
    out + &text::provenance(&comparison.after)
}
