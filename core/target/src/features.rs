//! Sets of features, closed under implication.

use bytemuck::{Pod, Zeroable};

use crate::Feature;
use crate::tables::{self, FEATURE_WORDS};

impl Feature {
    /// The feature that `-mattr` spells so, without its sign.
    pub fn from_name(name: &str) -> Option<Feature> {
        Self::ALL.binary_search_by_key(&name, |feature| feature.name()).ok().map(|index| Self::ALL[index])
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct FeatureSet([u64; FEATURE_WORDS]);

impl FeatureSet {
    #[inline]
    pub fn has(&self, feature: Feature) -> bool {
        self.0[feature as usize / 64] >> (feature as usize % 64) & 1 != 0
    }

    /// Turns a feature on with all that it implies, or off with all that imply it.
    pub fn set(&mut self, feature: Feature, on: bool) {
        let implied = tables::implied_features();
        if on {
            self.0.iter_mut().zip(implied[feature as usize].0).for_each(|(word, more)| *word |= more);
        } else {
            for (dependent, _) in implied.iter().enumerate().filter(|(_, needs)| needs.has(feature)) {
                self.0[dependent / 64] &= !(1 << (dependent % 64));
            }
        }
    }

    /// Which of `features` are on, as a number whose lowest bit is the first.
    pub fn combination(&self, features: &[Feature]) -> usize {
        features.iter().rfold(0, |bits, &feature| bits << 1 | usize::from(self.has(feature)))
    }
}

impl std::fmt::Debug for FeatureSet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(Feature::ALL.iter().filter(|&&feature| self.has(feature))).finish()
    }
}
