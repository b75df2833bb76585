//! Numbers the instructions of a function, and later ones by the instructions that they stand before.

use mird_mir::{Block, Function, Inst};

/// Positions in one version of a function, which stay meaningful as passes add instructions.
#[derive(Clone)]
pub(crate) struct Positions {
    of_inst: Vec<Option<u32>>,
    /// The first and last position of each block, by id.
    of_block: Vec<Option<(u32, u32)>>,
}

impl Positions {
    pub fn of(f: &Function) -> Positions {
        let mut positions =
            Positions { of_inst: vec![None; f.num_inst_ids()], of_block: vec![None; f.num_block_ids()] };
        let mut next = 0u32;
        for &block in f.blocks() {
            let first = next;
            for inst in f.insts(block).map(|inst| f.inst(inst)).filter(|inst| !inst.is_debug()) {
                next += u32::from(!inst.is_inside_bundle());
                positions.of_inst[inst.id.0 as usize] = Some(next.saturating_sub(1));
            }
            let last = next.saturating_sub(1);
            positions.of_block[block.0 as usize] = Some((first.min(last), last));
        }
        positions
    }

    /// Gives each instruction that is new in `f` the position of the next one that has one.
    pub fn extend(&mut self, f: &Function) {
        if self.of_inst.len() == f.num_inst_ids() {
            return;
        }
        self.of_inst.resize(f.num_inst_ids(), None);
        for &block in f.blocks() {
            let mut next = self.block(block).map(|(_, last)| last);
            for inst in f.insts(block).rev() {
                let position = &mut self.of_inst[inst.0 as usize];
                *position = position.or(next);
                next = *position;
            }
        }
    }

    pub fn inst(&self, inst: Inst) -> Option<u32> {
        *self.of_inst.get(inst.0 as usize)?
    }

    pub fn block(&self, block: Block) -> Option<(u32, u32)> {
        *self.of_block.get(block.0 as usize)?
    }
}
