//! `mird explain`: one screen that leads with the finding.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use clap::Args;
use mird_protocol::report::{History, Peak, RegisterFile, Resources, Spill, SpillAccess, ValueInfo};
use mird_protocol::{FunctionRun, Include, RegallocExplain, Result, Run, RunPage};

use super::client::Connection;
use super::input::{Compilation, exit_status};
use super::text::{self, RESOURCES_HEADER, counted, paragraph};

/// The rows of each table, unless `--all` is given.
const ROWS: usize = 5;

#[derive(Args)]
pub struct Explain {
    /// MIR, or with --llc LLVM IR or bitcode; - reads standard input
    file: PathBuf,
    /// Tell the whole history of this value, such as %12
    #[arg(long, value_name = "VREG")]
    value: Option<String>,
    /// Explain every function, and cut no table short
    #[arg(long)]
    all: bool,
    /// Also write a self-contained page with the function's pressure, live ranges, spills, frame and passes
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    /// Print every report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    compilation: Compilation,
    #[command(flatten)]
    connection: Connection,
}

impl Explain {
    pub fn run(self) -> Result<u8> {
        let client = self.connection.open()?;
        let include = [Include::Regalloc, Include::Why, Include::Pressure, Include::Resources, Include::Frame];
        let run = self.compilation.run(&client, &self.file, &include)?;
        if let Some(path) = &self.html {
            let page = RunPage {
                session: client.session.clone(),
                run: run.run.clone().unwrap_or_default(),
                ..RunPage::default()
            };
            super::write_file(path, &client.call(page)?.html)?;
        }
        match (self.value, run.by_concern().first()) {
            (Some(value), Some(function)) => {
                let value = format!("%{}", value.trim_start_matches('%'));
                let (session, id) = (client.session.clone(), run.run.clone().unwrap_or_default());
                let answer =
                    client.call(RegallocExplain { session, run: id, function: function.name.clone(), value })?;
                if self.json {
                    text::print_json(&answer)
                } else {
                    text::print(&history(&function.name, &answer.report))
                }
            }
            _ if self.json => text::print_json(&run),
            _ => text::print(&report(&run, self.all)),
        }
        Ok(exit_status(&run))
    }
}

fn history(function: &str, history: &History) -> String {
    let events: String = history.events.iter().map(|event| format!("  {}\n", event.sentence)).collect();
    format!("{}\n{events}", paragraph("", &format!("In {function}, {}", history.summary)))
}

fn report(run: &Run, all: bool) -> String {
    let functions = run.by_concern();
    let (detailed, others) = functions.split_at(if all { functions.len() } else { functions.len().min(1) });
    let rows = if all { usize::MAX } else { ROWS };
    let mut out = detailed.iter().map(|function| details(function, rows)).collect::<Vec<_>>().join("\n");
    if !others.is_empty() {
        let row = |function: &&FunctionRun| {
            format!(
                "{}\t{}",
                function.name,
                function.resources.as_ref().map(text::resource_cells).unwrap_or_default().join("\t")
            )
        };
        out += &table(
            &format!("Others (see one with -f NAME)\t{RESOURCES_HEADER}"),
            others.iter().map(row).collect(),
            rows,
        );
    }
    out + &text::provenance(&run.provenance)
}

fn table(header: &str, rows: Vec<String>, most: usize) -> String {
    let shown: String = rows.iter().take(most).map(|row| format!("  {row}\n")).collect();
    let more =
        rows.len().checked_sub(most).filter(|more| *more > 0).map(|more| format!("  … and {more} more (--all)\n"));
    format!("\n{header}\n{shown}{}", more.unwrap_or_default())
}

fn details(function: &FunctionRun, rows: usize) -> String {
    let spills = function.regalloc.as_ref().map_or(&[][..], |allocation| &allocation.spills);
    let file = if spills.iter().any(|spill| spill.info.file != RegisterFile::Sgpr) || spills.is_empty() {
        RegisterFile::Vgpr
    } else {
        RegisterFile::Sgpr
    };
    let peak = function.pressure.as_ref().and_then(|pressure| pressure.peaks.iter().find(|peak| peak.file == file));
    let mut out = paragraph("", &finding(function, spills, peak));
    if let Some(resources) = &function.resources {
        out += &resource_lines(resources);
    }
    if let Some(frame) = &function.frame {
        out += &format!("  frame\t{}\n", text::frame_summary(frame));
    }
    if let Some(peak) = peak.filter(|peak| !peak.live.is_empty()) {
        out +=
            &table(&format!("Live at the peak\t{}s\tnot used in that loop", peak.file.name()), live_rows(peak), rows);
    }
    if let Some(costliest) = spills.first() {
        out += &table(
            "Spills, costliest first\tvalues\tregisters\tto\tstores\treloads\tin loops\tcost",
            spill_rows(spills),
            rows,
        );
        let why = function.why.iter().flatten().find(|history| history.info.vreg == costliest.info.vreg);
        out.extend(
            why.map(|why| format!("\nWhy (more with --value {})\n{}", why.info.vreg, paragraph("  ", &why.summary))),
        );
    }
    out
}

fn finding(function: &FunctionRun, spills: &[Spill], peak: Option<&Peak>) -> String {
    let name = &function.name;
    let Some(resources) = &function.resources else { return format!("{name} is not fully allocated by this run.") };
    let spilled = [(resources.vgpr_spills, "VGPR"), (resources.sgpr_spills, "SGPR")];
    let spilled: Vec<_> =
        spilled.into_iter().filter(|(count, _)| *count > 0).map(|(count, file)| counted(count, file)).collect();
    let saves_only =
        function.regalloc.as_ref().is_some_and(|allocation| spills.is_empty() && allocation.other_accesses.is_empty());
    let outcome = match spilled.join(" and ") {
        none if none.is_empty() => format!("{name} does not spill."),
        saved if saves_only => format!("{name} spills no value, but saves {saved} for its caller."),
        spilled => format!("{name} spills {spilled}."),
    };
    let Some(peak) = peak else { return outcome };
    let place = peak.source.as_ref().map_or_else(|| format!("instruction {}", peak.position), ToString::to_string);
    let in_loop = peak.loop_header.map(|header| format!(", in the loop at bb.{header}")).unwrap_or_default();
    let verdict = match peak.forced_spills {
        0 if spills.is_empty() => String::new(),
        0 => ", which fits, so the spills come from calls, fragmented tuples or the allocator's order".into(),
        forced => format!(", so any allocator must spill {forced}"),
    };
    let (live, budget) = (counted(peak.registers, peak.file.name()), resources.budget.of(peak.file));
    format!("{outcome} At its peak ({place}{in_loop}) it needs {live} and has {budget}{verdict}.")
}

fn resource_lines(resources: &Resources) -> String {
    let Resources { used, budget, budget_set_by, occupancy, max_occupancy, limiter, scratch_bytes, lds_bytes, .. } =
        resources;
    let gain = resources.next_wave.as_ref().map(|next| {
        let cuts = [(next.vgprs, "VGPR"), (next.sgprs, "SGPR"), (next.lds_bytes, "LDS byte")];
        let cuts: Vec<_> =
            cuts.into_iter().filter(|(count, _)| *count > 0).map(|(count, what)| counted(count, what)).collect();
        format!("; {} must go to reach {}", cuts.join(" and "), next.occupancy)
    });
    let at_least = if resources.has_dynamic_stack { "at least " } else { "" };
    format!(
        "  occupancy\t{occupancy} of {max_occupancy} waves, limited by {}{}\n  \
         uses\t{} VGPRs, {} AGPRs, {} SGPRs, {at_least}{scratch_bytes} scratch bytes, {lds_bytes} LDS bytes\n  \
         budget\t{} VGPRs, {} AGPRs, set by {budget_set_by}\n",
        limiter.name(),
        gain.unwrap_or_default(),
        used.vgprs,
        used.agprs,
        used.sgprs,
        budget.vgprs,
        budget.agprs,
    )
}

/// What the author calls a value. The values of one source line, such as an array's elements, go together.
fn origin(info: &ValueInfo) -> String {
    match (&info.source, &info.variable) {
        (Some(source), Some(variable)) => format!("{source} ({variable})"),
        (Some(source), None) => source.to_string(),
        (None, Some(variable)) => format!("{} {variable}", info.vreg),
        (None, None) => format!("{}:{}", info.vreg, info.class),
    }
}

fn live_rows(peak: &Peak) -> Vec<String> {
    let mut groups: BTreeMap<String, (u32, u32)> = BTreeMap::new();
    for value in &peak.live {
        let (all, idle) = groups.entry(origin(&value.info)).or_default();
        *all += value.info.registers;
        *idle += if value.passes_through { value.info.registers } else { 0 };
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|(_, counts)| Reverse(*counts));
    groups.iter().map(|(origin, (all, idle))| format!("{origin}\t{all}\t{idle}")).collect()
}

fn spill_rows(spills: &[Spill]) -> Vec<String> {
    let mut groups: BTreeMap<String, Vec<&Spill>> = BTreeMap::new();
    spills.iter().for_each(|spill| groups.entry(origin(&spill.info)).or_default().push(spill));
    let cost = |group: &[&Spill]| group.iter().map(|spill| spill.cost).sum::<f64>();
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by(|a, b| cost(&b.1).total_cmp(&cost(&a.1)));
    let row = |(origin, group): &(String, Vec<&Spill>)| {
        let accesses = || group.iter().flat_map(|spill| spill.stores.iter().chain(&spill.reloads));
        let count = |test: fn(&SpillAccess) -> bool| accesses().filter(|access| test(access)).count();
        let targets: BTreeSet<_> = accesses().map(|access| access.target.name()).collect();
        format!(
            "{origin}\t{}\t{}\t{}\t{}\t{}\t{}\t{:.1}",
            group.len(),
            group.iter().map(|spill| spill.info.registers).sum::<u32>(),
            Vec::from_iter(targets).join(", "),
            count(|access| access.is_store),
            count(|access| !access.is_store),
            count(|access| access.loop_depth > 0),
            cost(group),
        )
    };
    groups.iter().map(row).collect()
}
