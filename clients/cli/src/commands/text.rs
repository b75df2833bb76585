//! Writing reports to a terminal.

use std::collections::BTreeMap;
use std::io::Write;

use mird_protocol::Provenance;
use mird_protocol::report::{FrameLayout, Resources};

/// The width that sentences are wrapped to.
const WIDTH: usize = 110;

/// `text` with its control characters spelled out, so that no name in the input can drive the terminal.
pub fn harmless(text: &str) -> String {
    let is_safe = |c: char| !c.is_control() || c == '\n' || c == '\t';
    text.chars().flat_map(|c| c.escape_default().filter(move |_| !is_safe(c)).chain(is_safe(c).then_some(c))).collect()
}

/// Prints a report, with its tab-separated cells in columns.
pub fn print(report: &str) {
    let mut columns = tabwriter::TabWriter::new(std::io::stdout().lock()).minwidth(0);
    // A reader that has seen enough closes the pipe, which is no error.
    _ = columns.write_all(harmless(report).as_bytes()).and_then(|()| columns.flush());
}

pub fn print_json(value: &impl serde::Serialize) {
    _ = writeln!(std::io::stdout().lock(), "{}", serde_json::to_string(value).expect("answers are plain data"));
}

/// A paragraph, wrapped and indented.
pub fn paragraph(indent: &str, text: &str) -> String {
    textwrap::fill(
        text,
        textwrap::Options::new(WIDTH).initial_indent(indent).subsequent_indent(indent).break_words(false),
    ) + "\n"
}

/// `1 slot` or `2 slots`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub const RESOURCES_HEADER: &str = "VGPRs\tAGPRs\tSGPRs\tVGPR spills\tSGPR spills\tscratch\twaves";

/// The cells under [`RESOURCES_HEADER`].
pub fn resource_cells(resources: &Resources) -> [String; 7] {
    let Resources { used, vgpr_spills, sgpr_spills, scratch_bytes, has_dynamic_stack, occupancy, .. } = resources;
    let scratch = format!("{scratch_bytes}{}", if *has_dynamic_stack { "+" } else { "" });
    let [vgprs, agprs, sgprs, vgpr_spills, sgpr_spills, waves] =
        [used.vgprs, used.agprs, used.sgprs, *vgpr_spills, *sgpr_spills, *occupancy].map(|count| count.to_string());
    [vgprs, agprs, sgprs, vgpr_spills, sgpr_spills, scratch, waves]
}

/// What a frame holds, in one line.
pub fn frame_summary(frame: &FrameLayout) -> String {
    let mut kinds = BTreeMap::new();
    for object in &frame.objects {
        let (bytes, count) = kinds.entry(object.kind).or_insert((0, 0usize));
        (*bytes, *count) = (*bytes + object.size, *count + 1);
    }
    let objects = kinds
        .iter()
        .map(|(kind, (bytes, count))| format!("{bytes} of {} ({})", kind.name(), counted(*count, "object")));
    let padding = Some(frame.padding.iter().map(|gap| gap.size).sum::<u64>()).filter(|bytes| *bytes > 0);
    let parts: Vec<_> = objects.chain(padding.map(|bytes| format!("{bytes} of padding"))).collect();
    let memory = if parts.is_empty() {
        "empty".into()
    } else {
        format!("{}: {}", counted(frame.size, "byte"), parts.join(", "))
    };
    if frame.lanes.is_empty() {
        memory
    } else {
        format!("{memory}; {} for SGPRs", counted(frame.lanes.len(), "VGPR lane"))
    }
}

/// Which llc command an answer equals, and how the user's build can differ.
pub fn provenance(provenance: &Provenance) -> String {
    let assumed = if provenance.assumed { " (the start is assumed from the input)" } else { "" };
    let notes: String = provenance.notes.iter().map(|note| paragraph("", note)).collect();
    format!("\nEquals{assumed}:\n  {}\n{notes}", provenance.command)
}
