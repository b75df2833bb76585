//! A cheap, cautious test of whether a value is needed outside the block at hand.
//!
//! It looks at the operands that are still virtual, so its answers depend on the order of allocation.

use fixedbitset::FixedBitSet;
use mird_mir::{Block, Function, Inst, VReg};

/// A value with this many uses or definitions is taken to cross blocks without a look at the rest.
const LOOK_LIMIT: usize = 8;

pub(super) struct Escapes {
    /// The values that were found to cross blocks.
    crossing: FixedBitSet,
    /// The order of the instructions of `numbered`.
    positions: Vec<u32>,
    numbered: Option<Block>,
}

impl Escapes {
    pub fn new(f: &Function) -> Escapes {
        Escapes { crossing: FixedBitSet::with_capacity(f.num_vregs()), positions: Vec::new(), numbered: None }
    }

    /// Notes whether a value that `block` reads comes from elsewhere, before that read leaves its use list.
    pub fn note_read(&mut self, f: &Function, block: Block, value: VReg) {
        if !self.crossing[value.0 as usize] && !are_few_and_in(f, block, f.def_insts(value)) {
            self.crossing.insert(value.0 as usize);
        }
    }

    /// Whether the value may be needed after `block`.
    pub fn may_live_out(&mut self, f: &Function, block: Block, value: VReg) -> bool {
        let successors = f[block].successors();
        let crosses = self.crossing[value.0 as usize]
            || !are_few_and_in(f, block, f.use_insts(value))
            || (successors.contains(&block) && !self.is_written_before_read(f, block, value));
        self.crossing.set(value.0 as usize, crosses);
        crosses && !successors.is_empty()
    }

    /// Whether each turn of a block that loops to itself makes the value anew before it reads it.
    fn is_written_before_read(&mut self, f: &Function, block: Block, value: VReg) -> bool {
        if f.def_insts(value).any(|def| f.block_of(def) != block) {
            return false;
        }
        if self.numbered.replace(block) != Some(block) {
            self.positions.resize(f.num_inst_ids(), 0);
            f.insts(block).zip(0..).for_each(|(inst, position)| self.positions[inst.0 as usize] = position);
        }
        let position = |inst: Inst| self.positions[inst.0 as usize];
        f.def_insts(value)
            .map(position)
            .min()
            .is_some_and(|first| f.use_insts(value).all(|user| position(user) > first))
    }
}

fn are_few_and_in(f: &Function, block: Block, insts: impl Iterator<Item = Inst>) -> bool {
    insts.zip(1..).all(|(inst, count)| count < LOOK_LIMIT && f.block_of(inst) == block)
}
