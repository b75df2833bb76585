//! `mird run`.

use std::path::PathBuf;

use clap::Args;
use mird_protocol::{Engine, Include, PassTime, Result};

use super::client::Connection;
use super::input::{Compilation, exit_status};
use super::text::{self, RESOURCES_HEADER};

#[derive(Args)]
pub struct Run {
    /// MIR or LLVM IR; - reads standard input
    file: PathBuf,
    /// Write the resulting MIR to this file; - prints it in place of the report
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the answer of pipeline.run as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    compilation: Compilation,
    #[command(flatten)]
    connection: Connection,
}

impl Run {
    pub fn run(self) -> Result<u8> {
        let to_stdout = self.output.as_ref().is_some_and(|path| path.as_os_str() == "-");
        let reports = !to_stdout || self.json;
        let wanted = [
            (Include::Resources, reports),
            (Include::Frame, reports),
            (Include::Regalloc, self.json),
            (Include::Mir, self.output.is_some()),
        ];
        let include: Vec<_> = wanted.into_iter().filter_map(|(part, is_wanted)| is_wanted.then_some(part)).collect();
        let mut run = self.compilation.without_ipra_by_default().run(&self.connection.open()?, &self.file, &include)?;
        if let Some(path) = self.output.filter(|_| !to_stdout) {
            super::write_file(&path, &run.mir.take().unwrap_or_default())?;
        }
        match &run.mir {
            _ if self.json => text::print_json(&run),
            Some(mir) => _ = std::io::Write::write_all(&mut std::io::stdout(), mir.as_bytes()),
            None => text::print(&report(&run)),
        }
        Ok(exit_status(&run))
    }
}

fn pass_row(pass: &PassTime, total: u64) -> String {
    let name = match (pass.engine, pass.instance) {
        (Engine::Llc, _) => format!("llc {}", pass.name),
        (_, 0) => pass.name.clone(),
        (_, instance) => format!("{},{instance}", pass.name),
    };
    let share = 100.0 * pass.micros as f64 / total.max(1) as f64;
    format!("{name}\t{:8.2}\t{share:4.0}%\t{}\n", pass.micros as f64 / 1e3, if pass.changed { "changed" } else { "" })
}

fn report(run: &mird_protocol::Run) -> String {
    let mut out = String::new();
    if !run.passes.is_empty() {
        let total = run.passes.iter().map(|pass| pass.micros).sum();
        out += "pass\t      ms\tshare\t\n";
        out.extend(run.passes.iter().map(|pass| pass_row(pass, total)));
        out += &format!("all passes\t{:8.2}\t\t\n\n", total as f64 / 1e3);
    }
    out += &format!("function\t{RESOURCES_HEADER}\tframe\n");
    for function in &run.functions {
        let cells = function.resources.as_ref().map_or_else(|| ["-"; 7].map(String::from), text::resource_cells);
        let frame = function.frame.as_deref().map_or_else(|| "failed".into(), text::frame_summary);
        out += &format!("{}\t{}\t{frame}\n", function.name, cells.join("\t"));
    }
    out + &text::provenance(&run.provenance)
}
