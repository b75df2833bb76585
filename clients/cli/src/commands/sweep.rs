//! `mird sweep`.

use std::path::PathBuf;

use clap::Args;
use mird_protocol::report::{self, SweepPoint};
use mird_protocol::{Include, RegallocSweep, Result, RunPage, View};

use super::client::Connection;
use super::input::Compilation;
use super::text::{self, RESOURCES_HEADER};

/// The length of the bar for the highest spill cost.
const BAR: f64 = 20.0;

#[derive(Args)]
pub struct Sweep {
    /// MIR, or with --llc LLVM IR or bitcode. Without -f, the function that spills most is swept
    file: PathBuf,
    /// The waves to ask for [default: every count that the hardware holds]
    #[arg(long, value_delimiter = ',', value_name = "N,…")]
    waves: Option<Vec<u32>>,
    /// The VGPR budgets to try
    #[arg(long, value_delimiter = ',', value_name = "N,…")]
    vgprs: Option<Vec<u32>>,
    /// Try each budget under these of max-occupancy, max-ilp and max-memory-clause
    #[arg(long, value_delimiter = ',', value_name = "NAME,…")]
    strategies: Option<Vec<String>>,
    /// Also write the page of `mird explain --html`, with the sweep plotted
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    /// Print the answer of regalloc.sweep as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    compilation: Compilation,
    #[command(flatten)]
    connection: Connection,
}

impl Sweep {
    pub fn run(self) -> Result<u8> {
        let client = self.connection.open()?;
        let run = self.compilation.run(&client, &self.file, &[Include::Resources])?;
        let chosen = run.by_concern().first().map(|function| function.name.clone());
        let function = chosen.ok_or_else(|| super::failure("no function has a result"))?;
        let Sweep { waves, vgprs, strategies, .. } = self;
        let (session, run) = (client.session.clone(), run.run.unwrap_or_default());
        if let Some(path) = &self.html {
            use View::*;
            let page = RunPage {
                session: session.clone(),
                run: run.clone(),
                function: Some(function.clone()),
                views: Some(vec![Summary, Sweep, Pressure, Ranges, Spills, Listing, Frame, Passes]),
                waves: waves.clone(),
                vgprs: vgprs.clone(),
                strategies: strategies.clone(),
                after: None,
            };
            super::write_file(path, &client.call(page)?.html)?;
        }
        let answer =
            client.call(RegallocSweep { session, run, function: function.clone(), waves, vgprs, strategies })?;
        if self.json {
            text::print_json(&answer);
        } else {
            text::print(&(report(&function, &answer.report) + &text::provenance(&answer.provenance)));
        }
        Ok(0)
    }
}

fn report(function: &str, sweep: &report::Sweep) -> String {
    let best = sweep
        .smallest_without_spills
        .and_then(|index| Some((&sweep.points[index], sweep.points[index].resources.as_ref()?)));
    let finding = best.map_or_else(
        || format!("{function} spills under every budget tried."),
        |(point, resources)| {
            let waves = text::counted(resources.occupancy, "wave");
            format!("The smallest budget at which {function} spills no VGPR is {}, with {waves}.", point.attributes)
        },
    );
    let highest = sweep.points.iter().map(|point| point.spill_cost).fold(f64::MIN_POSITIVE, f64::max);
    let row = |point: &SweepPoint| match &point.resources {
        Some(resources) => {
            let bar = "█".repeat((BAR * point.spill_cost / highest).ceil() as usize);
            let cells = text::resource_cells(resources).join("\t");
            format!("{}\t{}\t{cells}\t{:.1}\t{bar}\n", point.attributes, resources.budget.vgprs, point.spill_cost)
        }
        None => {
            let cause = point.error.as_deref().and_then(|error| error.lines().next()).unwrap_or_default();
            format!("{}{}\t{cause}\n", point.attributes, "\t-".repeat(9))
        }
    };
    format!(
        "{finding}\n\nattributes\tbudget\t{RESOURCES_HEADER}\tspill cost\t\n{}",
        sweep.points.iter().map(row).collect::<String>()
    )
}
