//! Proves two accesses to one object apart when the distance between them has variable terms.

use super::bits::{low_bits, signed};
use super::integers::Integers;
use super::linear::{Address, Index, Linear, Term};

/// An access of `upper` bytes at `distance` from one of `lower` bytes.
pub(super) struct Pair<'d> {
    pub distance: &'d Address,
    pub upper: i128,
    pub lower: i128,
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn signed_limits(width: u32) -> (i128, i128) {
    (-1 << (width - 1), (1 << (width - 1)) - 1)
}

impl Term {
    /// Whether the product is at least as far from zero as the index.
    fn cannot_wrap(&self) -> bool {
        let spare = self.index.width().saturating_sub(self.index.source_width);
        self.is_exact || (spare > 0 && (0..=low_bits(spare).into()).contains(&self.scale))
    }

    /// Whether the two are `s × a` and `-s × b`, for indexes that are cast alike.
    fn mirrors(&self, other: &Term) -> bool {
        let opposite = if self.is_subtracted == other.is_subtracted { -other.scale } else { other.scale };
        self.scale == opposite && self.index.truncated == 0 && self.index.has_casts_of(other.index)
    }

    /// Its least and largest value, or `None` if it may be anything.
    fn bounds(&self, integers: &mut Integers) -> Option<(i128, i128)> {
        let index = self.index;
        let narrow = index.source_width - index.truncated;
        let fits = |(low, high): (i128, i128), width| signed(low, width) == low && signed(high, width) == high;
        let own = Some(integers.bounds(index.value, index.source_width));
        let (mut low, mut high) = own.filter(|&bounds| fits(bounds, narrow)).unwrap_or(signed_limits(narrow));
        if index.is_non_negative {
            low = low.max(0);
        }
        if index.zero_extended > 0 && low < 0 {
            let period = 1 << (narrow + index.sign_extended);
            (low, high) = if high < 0 { (low + period, high + period) } else { (0, period - 1) };
        }
        let (least, largest) = signed_limits(index.width());
        let [a, b] = [low, high].map(|bound| bound.saturating_mul(self.scale));
        if !self.is_exact && !fits((a, b), index.width()) {
            return None;
        }
        let (low, high) = (a.min(b).clamp(least, largest), a.max(b).clamp(least, largest));
        Some(if self.is_subtracted { (-high, -low) } else { (low, high) })
    }
}

impl Pair<'_> {
    /// `in_one_iteration` says that each index has one value for both accesses.
    pub fn is_apart(&self, integers: &mut Integers, in_one_iteration: bool) -> bool {
        self.falls_between_strides()
            || self.is_out_of_reach(integers)
            || self.least_jump(integers, in_one_iteration).is_some_and(|jump| {
                jump - self.distance.offset >= self.upper && jump + self.distance.offset >= self.lower
            })
    }

    /// Whether the accesses miss each other modulo what every term is a multiple of.
    fn falls_between_strides(&self) -> bool {
        // A product that may wrap keeps only its factors of two.
        let stride_of = |term: &Term| if term.is_exact { term.scale.abs() } else { 1 << term.scale.trailing_zeros() };
        let stride = self.distance.terms.iter().map(stride_of).fold(0, gcd);
        let phase = self.distance.offset.rem_euclid(stride);
        phase >= self.lower && stride - phase >= self.upper
    }

    /// Whether no distance that the indexes' bounds allow makes the accesses meet.
    fn is_out_of_reach(&self, integers: &mut Integers) -> bool {
        let start = (self.distance.offset, self.distance.offset);
        let reach = self
            .distance
            .terms
            .iter()
            .try_fold(start, |sum, term| term.bounds(integers).map(|(low, high)| (sum.0 + low, sum.1 + high)));
        let period = 1 << self.distance.width;
        reach.is_some_and(|(low, high)| {
            let first = low.rem_euclid(period);
            first >= self.lower && first + (high - low) + self.upper <= period
        })
    }

    /// The least magnitude of the variable part, if it is never zero.
    fn least_jump(&self, integers: &mut Integers, in_one_iteration: bool) -> Option<i128> {
        match &*self.distance.terms {
            [term] => (term.index.truncated == 0 && term.cannot_wrap() && integers.is_non_zero(term.index.value, 0))
                .then(|| term.scale.abs()),
            [first, second] if first.mirrors(second) && in_one_iteration => {
                let is_non_zero = first.cannot_wrap()
                    && second.cannot_wrap()
                    && integers.differ(first.index.value, second.index.value, 0);
                self.constant_gap(integers, first, second).max(is_non_zero.then(|| first.scale.abs()))
            }
            _ => None,
        }
    }

    /// The gap between `s × ext(x + a)` and `s × ext(x + b)`, whose sums may wrap, if it is enough
    /// whichever of them is the greater.
    fn constant_gap(&self, integers: &Integers, first: &Term, second: &Term) -> Option<i128> {
        let width = first.index.source_width;
        let [a, b] = [first, second].map(|term| Linear::of(integers.values, Index::plain(term.index.value, width)));
        if a.scale != b.scale || a.index.value != b.index.value || !a.index.has_casts_of(b.index) {
            return None;
        }
        let gap =
            (signed(a.offset - b.offset, width).abs() * first.scale.abs()) & i128::from(low_bits(self.distance.width));
        (gap >= self.upper.max(self.lower) + self.distance.offset.abs()).then_some(gap)
    }
}
