//! Branch probabilities, with llc's fixed-point arithmetic.

/// A probability in units of 2⁻³¹, or [`Probability::UNKNOWN`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Probability(pub u32);

impl Probability {
    /// Never.
    pub const ZERO: Probability = Probability(0);
    /// Always.
    pub const ONE: Probability = Probability(1 << 31);
    /// An equal share of what the known edges leave.
    pub const UNKNOWN: Probability = Probability(u32::MAX);

    /// The nearest probability to a fraction.
    pub fn ratio(numerator: u64, denominator: u64) -> Probability {
        let excess = 32u32.saturating_sub(denominator.leading_zeros());
        let (numerator, denominator) = (numerator >> excess, (denominator >> excess).max(1));
        Probability((((numerator << 31) + denominator / 2) / denominator) as u32)
    }

    /// The probability of either of two exclusive events.
    pub fn saturating_add(self, other: Probability) -> Probability {
        Probability(self.0.saturating_add(other.0)).min(Probability::ONE)
    }

    /// The probability of the opposite.
    pub fn complement(self) -> Probability {
        Probability(Probability::ONE.0.saturating_sub(self.0))
    }

    /// This share of `amount`, rounded down.
    pub fn scale(self, amount: u64) -> u64 {
        u64::try_from((u128::from(amount) * u128::from(self.0)) >> 31).unwrap_or(u64::MAX)
    }

    /// Resolves unknown entries and scales all so that they sum to one.
    pub fn normalize(all: &mut [Probability]) {
        let one = u64::from(Probability::ONE.0);
        let unknown = all.iter().filter(|p| **p == Probability::UNKNOWN).count() as u64;
        let sum: u64 = all.iter().filter(|p| **p != Probability::UNKNOWN).map(|p| u64::from(p.0)).sum();
        if let Some(share) = one.saturating_sub(sum).checked_div(unknown) {
            all.iter_mut().filter(|p| **p == Probability::UNKNOWN).for_each(|p| p.0 = share as u32);
            if sum <= one {
                return;
            }
        }
        let even = Probability::ratio(1, all.len() as u64);
        for p in all {
            *p = (u64::from(p.0) * one + sum / 2).checked_div(sum).map_or(even, |share| Probability(share as u32));
        }
    }
}
