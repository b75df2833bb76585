//! How lanes pass through the instructions that become plain copies.

use mird_mir::{InstRef, VReg};
use mird_target::{LaneMask, RegClass, SubReg, op};

/// How one input of a copy-like instruction lies in its result.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Placement {
    /// The input is this part of the result, or all of it.
    Into(SubReg),
    /// The input gives every lane of the result but this part.
    Around(SubReg),
    /// The result is this part of the input.
    From(SubReg),
}

/// Whether the instruction only moves lanes about.
fn is_copy_like(inst: InstRef) -> bool {
    matches!(inst.opcode(), op::COPY | op::PHI | op::INSERT_SUBREG | op::REG_SEQUENCE | op::EXTRACT_SUBREG)
}

/// The virtual register that a copy-like instruction writes.
pub fn copy_result(inst: InstRef) -> Option<VReg> {
    if is_copy_like(inst) { inst.result()?.virt() } else { None }
}

impl Placement {
    /// The placement of the operand at `index` of a copy-like instruction.
    pub fn of(inst: InstRef, index: usize) -> Placement {
        match inst.opcode() {
            op::REG_SEQUENCE => Placement::Into(inst.sub_index_at(index + 1)),
            op::INSERT_SUBREG if index == 2 => Placement::Into(inst.sub_index_at(3)),
            op::INSERT_SUBREG => Placement::Around(inst.sub_index_at(3)),
            op::EXTRACT_SUBREG => Placement::From(inst.sub_index_at(2)),
            _ => Placement::Into(SubReg::NONE),
        }
    }

    /// The input's lanes that are needed for the lanes `used` of a result of class `class`.
    pub fn backward(self, used: LaneMask, class: RegClass) -> LaneMask {
        match self {
            Placement::Into(part) => part.reverse_compose_lanes(used),
            Placement::Around(part) if class.covered_by_sub_regs() => used & !part.lanes(),
            Placement::Around(_) => class.lanes(),
            Placement::From(part) => part.compose_lanes(used),
        }
    }

    /// The result's lanes that the input's lanes `defined` fill.
    pub fn forward(self, defined: LaneMask) -> LaneMask {
        match self {
            Placement::Into(part) => part.compose_lanes(defined) & part.lanes(),
            Placement::Around(part) => defined & !part.lanes(),
            Placement::From(part) => part.reverse_compose_lanes(defined),
        }
    }

    /// Whether input and result can never share a register, so that their lanes do not correspond.
    pub fn crosses_classes(self, read: SubReg, source: RegClass, result: RegClass) -> bool {
        let (read, written) = match self {
            Placement::Into(part) => (read, part),
            Placement::Around(_) => (read, SubReg::NONE),
            Placement::From(part) => (part.compose(read), SubReg::NONE),
        };
        match (read.is_some(), written.is_some()) {
            (true, true) => source.common_super_class(read, result, written).is_none(),
            (true, false) => source.matching_super_class(result, read).is_none(),
            (false, true) => result.matching_super_class(source, written).is_none(),
            (false, false) => source.common_sub_class(result).is_none(),
        }
    }
}
