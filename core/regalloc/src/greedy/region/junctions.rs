//! Groups the edges of the control-flow graph into junctions.
//!
//! A value must be in the same place on every edge out of a block, and on every edge into one. A junction is
//! a largest set of edges that this ties together, so a region split makes one choice for each.

use cranelift_entity::SecondaryMap;
use mird_mir::{Block, Function};

/// The junctions of a function, numbered in the order in which blocks first meet them.
#[derive(Default)]
pub struct Junctions {
    sides: SecondaryMap<Block, [u32; 2]>,
    blocks: Vec<Vec<Block>>,
}

impl Junctions {
    pub fn new(f: &Function) -> Junctions {
        let entry = |block: Block| 2 * block.0 as usize;
        let mut leaders: Vec<usize> = (0..2 * f.num_block_ids()).collect();
        for &block in f.blocks() {
            for &successor in f[block].successors() {
                let exit = leader(&mut leaders, entry(block) + 1);
                let other = leader(&mut leaders, entry(successor));
                leaders[other] = exit;
            }
        }
        let mut by_number = f.blocks().to_vec();
        by_number.sort_by_key(|&block| f[block].number);
        let mut junctions = Junctions::default();
        let mut numbers = vec![None; leaders.len()];
        for block in by_number {
            for side in 0..2 {
                let number = *numbers[leader(&mut leaders, entry(block) + side)].get_or_insert_with(|| {
                    junctions.blocks.push(Vec::new());
                    junctions.blocks.len() - 1
                });
                junctions.sides[block][side] = number as u32;
                if junctions.blocks[number].last() != Some(&block) {
                    junctions.blocks[number].push(block);
                }
            }
        }
        junctions
    }

    pub fn count(&self) -> usize {
        self.blocks.len()
    }

    /// The junctions at a block's entry and at its exit.
    #[inline]
    pub fn around(&self, block: Block) -> [usize; 2] {
        let [entry, exit] = self.sides[block];
        [entry as usize, exit as usize]
    }

    /// The blocks that start or end at a junction.
    #[inline]
    pub fn blocks(&self, junction: usize) -> &[Block] {
        &self.blocks[junction]
    }
}

fn leader(leaders: &mut [usize], mut node: usize) -> usize {
    while leaders[node] != node {
        leaders[node] = leaders[leaders[node]];
        node = leaders[node];
    }
    node
}
