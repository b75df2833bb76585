//! How often each block is expected to run, with llc's rounding.
//!
//! Each cycle is solved alone, innermost first: one unit of mass enters at its header and flows along the
//! branch probabilities, and the share that comes back gives its trip count. From outside, a solved
//! cycle is one node whose edges are its exits. Multiplying trip counts and masses gives the frequencies.

mod flow;
mod irreducible;
mod real;
mod shares;

use mird_mir::{Block, Function};

use crate::{Analyses, Loops};

/// The frequency of every block. The hottest has about 2⁵⁴, and an unreachable one 0.
#[derive(Clone, Debug, Default)]
pub struct Frequencies {
    by_block: Vec<u64>,
    entry: u64,
}

impl Frequencies {
    /// Estimates frequencies from the branch probabilities.
    pub fn compute(f: &Function, loops: &Loops) -> Frequencies {
        let mut order = f.post_order();
        order.reverse();
        let exact = flow::solve(f, loops, &order);
        let factor = real::Real::power_of_two(54) / exact.iter().copied().max().unwrap_or_default();
        let mut by_block = vec![0; f.num_block_ids()];
        for (block, frequency) in order.iter().zip(exact) {
            by_block[block.0 as usize] = (frequency * factor).truncate().max(1);
        }
        Frequencies { entry: order.first().map_or(1, |entry| by_block[entry.0 as usize]), by_block }
    }

    /// The frequency of a block. One that was added since the analysis has 0.
    #[inline]
    pub fn of(&self, block: Block) -> u64 {
        self.by_block.get(block.0 as usize).copied().unwrap_or(0)
    }

    /// The frequency of the entry block.
    #[inline]
    pub fn entry(&self) -> u64 {
        self.entry
    }

    /// How often a block runs for each call of the function. Spill weights are scaled by this.
    #[inline]
    pub fn relative(&self, block: Block) -> f64 {
        self.of(block) as f64 / self.entry as f64
    }

    /// Gives a block, such as one that splits an edge, its frequency.
    pub fn set(&mut self, block: Block, frequency: u64) {
        let index = block.0 as usize;
        self.by_block.resize(self.by_block.len().max(index + 1), 0);
        self.by_block[index] = frequency;
    }
}

impl Analyses {
    /// The block frequencies, computed with the loops if they are absent.
    pub fn frequencies(&mut self, f: &Function) -> &Frequencies {
        let frequencies = self.frequencies.take().unwrap_or_else(|| Frequencies::compute(f, self.loops(f)));
        self.frequencies.insert(frequencies)
    }
}
