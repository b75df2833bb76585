//! Checks the layout of the stack objects.

use mird_mir::{Function, ObjectKind, StackId, print};
use mird_report::Fault;

use crate::outcome::{Outcome, Stop};

/// No object of the frame overlaps another or reaches past its end.
///
/// Incoming arguments may overlap each other, since a tail call passes its own in their place.
pub fn check_layout(f: &Function) -> Outcome {
    let objects =
        f.frame.live_objects().filter(|(_, it)| it.stack == StackId::Default && it.kind != ObjectKind::VariableSized);
    let extents =
        objects.map(|(index, it)| (i128::from(it.offset), i128::from(it.offset) + i128::from(it.size), index));
    let mut extents: Vec<_> = extents.filter(|(start, end, _)| start < end).collect();
    extents.sort_unstable();
    let fault = |location, expected, found| Err(Stop::from(Fault { location, expected, found, ..Fault::default() }));
    // The object that reaches furthest, among all so far and among those that are not fixed.
    let mut furthest = [None, None];
    for (start, end, index) in extents {
        let name = || print::frame_index(f, index);
        if !index.is_fixed() && (start < 0 || end > f.frame.stack_size.into()) {
            let size = f.frame.stack_size;
            return fault(
                format!("the frame of {size} bytes"),
                format!("{}, bytes {start} to {end}", name()),
                "only part of it".into(),
            );
        }
        if let Some((_, other)) = furthest[usize::from(index.is_fixed())].filter(|(reach, _)| *reach > start) {
            return fault(
                format!("byte {start} of the frame"),
                print::frame_index(f, other),
                format!("{} as well", name()),
            );
        }
        for reach in &mut furthest[..if index.is_fixed() { 1 } else { 2 }] {
            *reach = Some((end, index)).max(*reach);
        }
    }
    Ok(())
}
