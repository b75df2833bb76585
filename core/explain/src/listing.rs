//! A function's body as lines that know their instructions, and the difference between two such listings.

use imara_diff::{Algorithm, Diff, InternedInput};
use mird_mir::{Function, print};
use mird_report::{DiffKind, DiffLine, ListingLine};

use crate::positions::Positions;
use crate::source::source_line;

/// The unchanged lines shown on each side of a change.
const CONTEXT: u32 = 3;

/// The lines of a function's body. `input_line` turns an offset in the function's input text into a line.
pub fn listing(f: &Function, input_line: impl Fn(usize) -> u32) -> Vec<ListingLine> {
    let (mut text, mut starts) = (String::new(), Vec::new());
    print::body(f, &mut text, |inst, offset| starts.push((offset, inst)));
    let (positions, mut starts, mut offset) = (Positions::of(f), starts.into_iter().peekable(), 0);
    let line = |line: &str| {
        let inst = starts.next_if(|(start, _)| *start == offset).map(|(_, inst)| inst);
        offset += line.len();
        ListingLine {
            text: line.strip_prefix("  ").unwrap_or(line).trim_end().into(),
            position: inst.and_then(|inst| positions.inst(inst)),
            input_line: inst.and_then(|inst| f.source_offset(inst)).map(&input_line),
            source: inst.and_then(|inst| source_line(f, inst)),
        }
    };
    text.split_inclusive('\n').map(line).collect()
}

/// The lines that differ, with a few unchanged ones around them.
pub fn diff(before: &[ListingLine], after: &[ListingLine]) -> Vec<DiffLine> {
    let mut input = InternedInput::default();
    input.update_before(before.iter().map(|line| line.text.as_str()));
    input.update_after(after.iter().map(|line| line.text.as_str()));
    let hunks: Vec<_> = Diff::compute(Algorithm::Histogram, &input).hunks().collect();
    let line = |kind, old: Option<u32>, new: Option<u32>| {
        let shown = old.map_or_else(|| &after[new.unwrap_or_default() as usize], |old| &before[old as usize]);
        DiffLine { kind, text: shown.text.clone(), before: old, after: new }
    };
    let (mut lines, mut shown_until) = (Vec::new(), 0);
    for (index, hunk) in hunks.iter().enumerate() {
        let (old, new) = (hunk.before.clone(), hunk.after.clone());
        let lead = (old.start - shown_until).min(CONTEXT);
        lines.extend(
            (1..=lead).rev().map(|back| line(DiffKind::Context, Some(old.start - back), Some(new.start - back))),
        );
        lines.extend(old.clone().map(|old| line(DiffKind::Removed, Some(old), None)));
        lines.extend(new.clone().map(|new| line(DiffKind::Added, None, Some(new))));
        let next_change = hunks.get(index + 1).map_or(before.len() as u32, |next| next.before.start);
        let trail = (next_change - old.end).min(CONTEXT);
        lines.extend((0..trail).map(|on| line(DiffKind::Context, Some(old.end + on), Some(new.end + on))));
        shown_until = old.end + trail;
    }
    lines
}
