//! Groups a switch's cases into ranges and bit tests, and picks where to split a list of them.

use std::cmp::Reverse;

use mird_mir::{Block, Probability};

/// The values that one mask can tell apart.
const WORD_BITS: i128 = 64;
/// For one, two and three targets, the comparisons that a bit test must replace to pay.
const LEAST_COMPARISONS: [usize; 3] = [3, 5, 6];
/// A list of at most this many clusters is tested in turn rather than split.
pub(super) const MAX_CHAIN: usize = 3;

/// Cases between two values that are tested together.
#[derive(Clone)]
pub(super) struct Cluster {
    pub low: i128,
    pub high: i128,
    pub probability: Probability,
    pub test: Test,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Test {
    /// Every value in the range goes to this block.
    Range(Block),
    Bits(BitTests),
}

/// Cases that are picked by shifting a bit by `value - base`.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct BitTests {
    pub base: i128,
    /// The largest shift.
    pub span: i128,
    /// Every shift up to `span` is some target's.
    pub is_full: bool,
    pub masks: Vec<Mask>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Mask {
    pub bits: u64,
    pub target: Block,
    pub probability: Probability,
}

pub(super) fn half(probability: Probability) -> Probability {
    Probability(probability.0 / 2)
}

pub(super) fn less(probability: Probability, other: Probability) -> Probability {
    Probability(probability.0.saturating_sub(other.0))
}

impl Cluster {
    /// Sorts the likeliest first.
    pub fn priority(&self) -> (Reverse<Probability>, i128) {
        (Reverse(self.probability), self.low)
    }
}

/// Sorts single cases, and joins neighbours that go to the same block.
pub(super) fn into_ranges(mut cases: Vec<Cluster>) -> Vec<Cluster> {
    cases.sort_by_key(|case| case.low);
    cases.dedup_by(|next, range| {
        let continues = next.test == range.test && range.high.checked_add(1) == Some(next.low);
        if continues {
            (range.high, range.probability) = (next.high, range.probability.saturating_add(next.probability));
        }
        continues
    });
    cases
}

fn target_count(ranges: &[Cluster]) -> usize {
    let mut targets: Vec<&Test> = Vec::new();
    for range in ranges {
        if !targets.contains(&&range.test) && targets.len() <= LEAST_COMPARISONS.len() {
            targets.push(&range.test);
        }
    }
    targets.len()
}

/// Cuts the ranges into the fewest runs that each fit a word, and makes bit tests of those that pay.
pub(super) fn with_bit_tests(ranges: &[Cluster]) -> Vec<Cluster> {
    // For each range: the fewest runs from it on, and where the first of those ends.
    let mut best = vec![(0, ranges.len()); ranges.len() + 1];
    for first in (0..ranges.len()).rev() {
        best[first] = (best[first + 1].0 + 1, first + 1);
        let fitting =
            ranges[first..].iter().take_while(|last| last.high.abs_diff(ranges[first].low) < WORD_BITS as u128).count();
        // llc tries the longest run first, and gives up on all if that has too many targets.
        if target_count(&ranges[first..first + fitting]) <= LEAST_COMPARISONS.len() {
            for end in (first + 2..=first + fitting).rev() {
                if best[end].0 + 1 < best[first].0 {
                    best[first] = (best[end].0 + 1, end);
                }
            }
        }
    }
    let mut clusters = Vec::new();
    let mut first = 0;
    while first < ranges.len() {
        let run = &ranges[first..best[first].1];
        clusters.extend(bit_tests(run).map_or_else(|| run.to_vec(), |cluster| vec![cluster]));
        first = best[first].1;
    }
    clusters
}

fn bit_tests(run: &[Cluster]) -> Option<Cluster> {
    let [Cluster { low, .. }, .., Cluster { high, .. }] = *run else { return None };
    let comparisons: usize = run.iter().map(|range| if range.low == range.high { 1 } else { 2 }).sum();
    if comparisons < LEAST_COMPARISONS[target_count(run) - 1] {
        return None;
    }
    // Small positive values need no subtraction.
    let base = if low > 0 && high < WORD_BITS { 0 } else { low };
    let mut masks: Vec<Mask> = Vec::new();
    for range in run {
        let Test::Range(target) = range.test else { return None };
        let bits = u64::MAX >> (63 - (range.high - range.low)) << (range.low - base);
        match masks.iter_mut().find(|mask| mask.target == target) {
            Some(mask) => {
                (mask.bits, mask.probability) = (mask.bits | bits, mask.probability.saturating_add(range.probability))
            }
            None => masks.push(Mask { bits, target, probability: range.probability }),
        }
    }
    masks.sort_by_key(|mask| (Reverse(mask.probability), Reverse(mask.bits.count_ones()), mask.bits));
    let is_full = base == low && run.windows(2).all(|pair| pair[0].high + 1 == pair[1].low);
    let probability = run.iter().map(|range| range.probability).fold(Probability::ZERO, Probability::saturating_add);
    Some(Cluster { low, high, probability, test: Test::Bits(BitTests { base, span: high - base, is_full, masks }) })
}

/// Where to split sorted clusters so that both sides are about as likely, and how likely each is.
pub(super) fn balance(clusters: &[Cluster], default: Probability) -> (usize, [Probability; 2]) {
    let (mut middle, mut right_start) = (1, clusters.len() - 1);
    let [mut left, mut right] = [0, right_start].map(|end| clusters[end].probability.saturating_add(half(default)));
    for turn in 0..clusters.len() - 2 {
        if left < right || (left == right && turn % 2 == 1) {
            left = left.saturating_add(clusters[middle].probability);
            middle += 1;
        } else {
            right_start -= 1;
            right = right.saturating_add(clusters[right_start].probability);
        }
    }
    // A side with room in its chain takes a cluster from the other, if that is then tested no later.
    while middle.min(clusters.len() - middle) < MAX_CHAIN && middle.max(clusters.len() - middle) > MAX_CHAIN {
        let (before, after) = clusters.split_at(middle);
        let rank = |cluster: &Cluster, side: &[Cluster]| {
            side.iter().filter(|other| other.priority() < cluster.priority()).count()
        };
        let grows_left = before.len() < after.len();
        let (moved, from, to) =
            if grows_left { (&after[0], after, before) } else { (&before[middle - 1], before, after) };
        if rank(moved, to) > rank(moved, from) {
            break;
        }
        middle = if grows_left { middle + 1 } else { middle - 1 };
    }
    (middle, [left, right])
}
