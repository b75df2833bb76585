//! Which values spill in one run and not, or differently, in another.

use std::collections::BTreeMap;

use mird_report::{Spill, SpillChange};

/// A name that stays the same when the compiler numbers its registers differently.
fn stable_name(spill: &Spill) -> String {
    match (&spill.info.variable, &spill.info.source) {
        (Some(variable), Some(source)) => format!("{variable} ({source})"),
        (None, Some(source)) => source.to_string(),
        (_, None) => spill.info.origin.clone().unwrap_or_else(|| spill.info.vreg.clone()),
    }
}

/// The values whose spilling differs, the largest change in cost first.
pub fn spill_changes(before: &[Spill], after: &[Spill]) -> Vec<SpillChange> {
    let mut totals: BTreeMap<String, [(u32, f64); 2]> = BTreeMap::new();
    for (side, spills) in [before, after].into_iter().enumerate() {
        for spill in spills {
            let (registers, cost) = &mut totals.entry(stable_name(spill)).or_default()[side];
            (*registers, *cost) = (*registers + spill.info.registers, *cost + spill.cost);
        }
    }
    let mut changes: Vec<_> = (totals.into_iter().filter(|(_, [before, after])| before != after))
        .map(|(value, [(registers_before, cost_before), (registers_after, cost_after)])| SpillChange {
            value,
            registers_before,
            registers_after,
            cost_before,
            cost_after,
        })
        .collect();
    let size = |change: &SpillChange| (change.cost_after - change.cost_before).abs();
    changes.sort_by(|a, b| size(b).total_cmp(&size(a)));
    changes
}
