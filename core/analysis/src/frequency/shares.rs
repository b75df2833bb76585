//! Divides a mass among weighted targets so that none of it is lost to rounding.

use mird_mir::Probability;

/// Replaces each weight by its share of `mass`. Entries for one target are merged, and the result is sorted.
pub fn divide<T: Ord + Copy>(mut mass: u64, targets: &mut Vec<(T, u64)>) {
    let total: u128 = targets.iter().map(|(_, weight)| u128::from(*weight)).sum();
    targets.sort_unstable_by_key(|(target, _)| *target);
    targets.dedup_by(|later, kept| {
        let same = later.0 == kept.0;
        if same {
            kept.1 = kept.1.saturating_add(later.1);
        }
        same
    });
    if total > u128::from(u32::MAX) {
        let shift = u64::try_from(total).map_or(33, |total| 33 - total.leading_zeros());
        for (_, weight) in targets.iter_mut() {
            *weight = ((*weight >> shift) + (*weight >> (shift - 1) & 1)).max(1);
        }
    }
    let mut weight_left: u64 = targets.iter().map(|(_, weight)| *weight).sum();
    for (_, weight) in targets {
        let share = Probability::ratio(*weight, weight_left).scale(mass);
        weight_left -= *weight;
        mass -= share;
        *weight = share;
    }
}
