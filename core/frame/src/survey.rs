//! What frame lowering needs to know of the whole function, found with as few walks as possible.

use std::cell::OnceCell;

use mird_isa::{self as isa, PhysUsage};
use mird_mir::{Function, Inst};
use mird_target::op;

/// The instructions that frame lowering looks for, in layout order.
#[derive(Default)]
pub struct Survey {
    /// The pseudos that bracket calls.
    pub call_frames: Vec<Inst>,
    /// The first spill or restore of all lanes.
    pub whole_wave_spill: Option<Inst>,
}

impl Survey {
    /// Walks the function.
    pub fn of(f: &Function) -> Survey {
        let mut survey = Survey::default();
        for inst in f.all_insts() {
            match f.inst(inst).opcode() {
                op::ADJCALLSTACKUP | op::ADJCALLSTACKDOWN => survey.call_frames.push(inst),
                opcode if isa::is_whole_wave_spill(opcode) => _ = survey.whole_wave_spill.get_or_insert(inst),
                _ => {}
            }
        }
        survey
    }
}

/// The registers that the function touches, found when first asked for. Many kernels never ask.
#[derive(Default)]
pub struct Usage(OnceCell<PhysUsage>);

impl Usage {
    /// The answer of the last walk, or of a new one.
    pub fn get(&self, f: &Function) -> &PhysUsage {
        self.0.get_or_init(|| PhysUsage::of(f))
    }

    /// Says that registers were renamed since.
    pub fn invalidate(&mut self) {
        self.0.take();
    }
}
