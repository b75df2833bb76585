//! Basic blocks.

use cranelift_entity::packed_option::PackedOption;
use mird_ir::BlockId;
use mird_target::{LaneMask, PhysReg};
use smallvec::SmallVec;

use crate::{Align, Block, Inst, Probability};

/// A physical register that holds a value on entry to a block.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct LiveIn {
    /// The register.
    pub reg: PhysReg,
    /// Its live lanes, or [`LaneMask::ALL`].
    pub lanes: LaneMask,
}

/// The value of `bbsections`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub enum Section {
    Exception,
    Cold,
    Numbered(u32),
}

/// A block's edges, live-in registers and attributes. Get one with `function[block]`.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct BlockData {
    /// The number after `bb.`. It equals the id until blocks are renumbered.
    pub number: u32,
    /// The IR block that it came from.
    pub ir_block: Option<BlockId>,
    /// In printed order, with any repeats.
    pub live_ins: Vec<LiveIn>,
    pub align: Align,
    pub is_machine_address_taken: bool,
    pub ir_address_taken: Option<BlockId>,
    pub is_landing_pad: bool,
    pub is_inline_asm_br_target: bool,
    pub is_eh_funclet_entry: bool,
    pub is_eh_scope_entry: bool,
    pub section: Option<Section>,
    /// `bb_id`: the base and clone numbers.
    pub profile_id: Option<(u32, u32)>,
    pub call_frame_size: u32,

    pub(crate) first: PackedOption<Inst>,
    pub(crate) last: PackedOption<Inst>,
    pub(crate) position: Option<u32>,
    pub(crate) successors: SmallVec<[Block; 2]>,
    /// One for each successor, or none at all.
    pub(crate) probabilities: SmallVec<[Probability; 2]>,
    pub(crate) predecessors: SmallVec<[Block; 2]>,
}

impl BlockData {
    /// The blocks that control may pass to.
    #[inline]
    pub fn successors(&self) -> &[Block] {
        &self.successors
    }

    /// The blocks that control may come from, in the order in which their edges were added.
    #[inline]
    pub fn predecessors(&self) -> &[Block] {
        &self.predecessors
    }

    /// The probabilities as they were given: one for each successor, or none.
    pub fn given_probabilities(&self) -> &[Probability] {
        &self.probabilities
    }

    /// The probability of the edge to the successor at `index`.
    pub fn probability(&self, index: usize) -> Probability {
        match self.probabilities.get(index) {
            None => Probability::ratio(1, self.successors.len() as u64),
            Some(&Probability::UNKNOWN) => {
                let known = || self.probabilities.iter().copied().filter(|p| *p != Probability::UNKNOWN);
                let left = known().fold(Probability::ZERO, Probability::saturating_add).complement();
                Probability(left.0 / (self.probabilities.len() - known().count()) as u32)
            }
            Some(known) => *known,
        }
    }

    /// Makes the successors' probabilities sum to one.
    pub fn normalize_probabilities(&mut self) {
        Probability::normalize(&mut self.probabilities);
    }

    /// Appends all of `reg` to the live-in list, even if it is there already.
    pub fn add_live_in(&mut self, reg: PhysReg) {
        self.live_ins.push(LiveIn { reg, lanes: LaneMask::ALL });
    }

    /// Whether exactly `reg` is in the live-in list.
    pub fn is_live_in(&self, reg: PhysReg) -> bool {
        self.live_ins.iter().any(|live| live.reg == reg)
    }

    /// Removes the first entry for exactly `reg`.
    pub fn remove_live_in(&mut self, reg: PhysReg) {
        if let Some(index) = self.live_ins.iter().position(|live| live.reg == reg) {
            self.live_ins.remove(index);
        }
    }

    /// Sorts the live-in list by register number and merges repeats.
    pub fn sort_live_ins(&mut self) {
        self.live_ins.sort_by_key(|live| live.reg.0);
        self.live_ins.dedup_by(|later, kept| {
            let same = later.reg == kept.reg;
            if same {
                kept.lanes |= later.lanes;
            }
            same
        });
    }
}
