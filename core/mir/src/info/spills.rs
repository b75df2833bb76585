//! Where spilled registers went. Passes hand this on, and MIR text does not record it.

use std::collections::BTreeMap;

use mird_target::PhysReg;

use crate::{FrameIndex, Reg, VReg};

/// One lane of a VGPR, which holds one SGPR.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub struct SpillLane {
    pub vgpr: Reg,
    pub lane: u32,
}

/// The registers of the other vector file that stand in for a spill slot.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct AgprSpill {
    /// A register for each dword of the slot, where one was free.
    pub regs: Vec<Option<PhysReg>>,
    /// No access to the slot's memory is left.
    pub is_dead: bool,
}

/// How the prologue keeps the frame pointer, the base pointer or another SGPR of its own.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum PointerSave {
    /// In a free SGPR.
    Copy(PhysReg),
    /// In the VGPR lane that stands in for this slot.
    Lane(FrameIndex),
    /// In scratch memory.
    Memory(FrameIndex),
}

/// Spill locations other than plain scratch memory.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Spills {
    /// The lanes of virtual VGPRs that stand in for SGPR spill slots.
    pub virtual_lanes: BTreeMap<FrameIndex, Vec<SpillLane>>,
    /// The lanes of physical VGPRs that stand in for the slots of callee-saved SGPRs.
    pub physical_lanes: BTreeMap<FrameIndex, Vec<SpillLane>>,
    /// How many lanes of virtual VGPRs have been handed out.
    pub num_virtual_lanes: u32,
    /// How many lanes of physical VGPRs have been handed out.
    pub num_physical_lanes: u32,
    /// The virtual VGPRs that hold those lanes.
    pub lane_vgprs: Vec<VReg>,
    /// VGPRs that are written whole-wave, each with the slot that saves it, in save order.
    pub whole_wave: Vec<(PhysReg, FrameIndex)>,
    /// VGPRs that the whole-wave round of allocation must leave to the per-lane round.
    pub per_lane_vgprs: Vec<PhysReg>,
    /// Vector spill slots that registers of the other file stand in for.
    pub to_agpr: BTreeMap<FrameIndex, AgprSpill>,
    /// The AGPRs that hold spilled VGPRs.
    pub agprs: Vec<PhysReg>,
    /// The VGPRs that hold spilled AGPRs.
    pub vgprs: Vec<PhysReg>,
    /// The SGPRs that the prologue saves by itself.
    pub pointer_saves: BTreeMap<PhysReg, PointerSave>,
    /// For the first register of each block of callee-saved VGPRs, which of the 32 are saved.
    pub block_masks: BTreeMap<PhysReg, u32>,
    /// SGPRs stored by spills, as llc counts them.
    pub num_spilled_sgprs: u32,
    /// VGPRs stored by spills, as llc counts them.
    pub num_spilled_vgprs: u32,
}
