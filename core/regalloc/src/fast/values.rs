//! Where each virtual register is at the point that the walk has reached, and the code that moves it.

use mird_analysis::context::observer::{Decision, Observer, Place, Stretch};
use mird_analysis::{PassError, PassResult};
use mird_isa::{SlotAccess, new_spill_slot};
use mird_mir::{At, Block, FrameIndex, Function, Inst, VReg};
use mird_target::PhysReg;

use super::debug::DebugValues;
use super::occupancy::{Holder, Occupancy};
use super::reload_point;

/// What the rest of the block needs of one virtual register.
#[derive(Clone, Copy, Default)]
pub(super) struct Value {
    /// Its rank among the values met in this walk, or 0 if it was never met. Reloads are made in this order.
    rank: u32,
    /// The instruction at which it was given `reg`.
    assigned_at: Option<Inst>,
    pub reg: Option<PhysReg>,
    pub slot: Option<FrameIndex>,
    /// An instruction below reads it from its register.
    pub is_read: bool,
    /// A later block may read it from its slot.
    pub is_live_out: bool,
    /// A reload below reads it from its slot.
    pub is_reloaded: bool,
}

pub(super) struct Values<'run> {
    values: Vec<Value>,
    /// The rank that was handed out last, and the last one before this block.
    last_rank: u32,
    rank_before_block: u32,
    /// Every value that has a register, with repeats and some that have lost theirs.
    assigned: Vec<VReg>,
    sgprs_to_lanes: bool,
    observer: &'run mut Observer,
    block: Block,
    pub units: Occupancy,
    pub debug: DebugValues,
}

impl<'run> Values<'run> {
    pub fn new(f: &Function, sgprs_to_lanes: bool, observer: &'run mut Observer) -> Values<'run> {
        Values {
            values: vec![Value::default(); f.num_vregs()],
            last_rank: 0,
            rank_before_block: 0,
            assigned: Vec::new(),
            sgprs_to_lanes,
            observer,
            block: Block(0),
            units: Occupancy::new(),
            debug: DebugValues::default(),
        }
    }

    /// Starts at the end of a block, where only the live-in registers of its successors are busy.
    pub fn start_block(&mut self, f: &Function, block: Block) {
        for value in self.assigned.drain(..) {
            self.values[value.0 as usize].reg = None;
        }
        (self.block, self.rank_before_block) = (block, self.last_rank);
        self.units.clear();
        for live in f[block].successors().iter().flat_map(|successor| &f[*successor].live_ins) {
            self.units.fix(live.reg);
        }
    }

    #[inline]
    pub fn get(&self, value: VReg) -> &Value {
        &self.values[value.0 as usize]
    }

    #[inline]
    pub fn get_mut(&mut self, value: VReg) -> &mut Value {
        &mut self.values[value.0 as usize]
    }

    /// Notes a mention of a value. Returns whether it is the last one in the block.
    #[inline]
    pub fn meet(&mut self, value: VReg) -> bool {
        let is_new = self.get(value).rank <= self.rank_before_block;
        if is_new {
            self.last_rank += 1;
            *self.get_mut(value) = Value { rank: self.last_rank, slot: self.get(value).slot, ..Value::default() };
        }
        is_new
    }

    /// The values that have a register, in the order in which they were met.
    pub fn held(&mut self) -> Vec<(VReg, PhysReg)> {
        let values = &self.values;
        self.assigned.retain(|value| values[value.0 as usize].reg.is_some());
        self.assigned.sort_unstable_by_key(|value| values[value.0 as usize].rank);
        self.assigned.dedup();
        self.assigned.iter().filter_map(|value| Some((*value, values[value.0 as usize].reg?))).collect()
    }

    /// Puts a value in a free register from `inst` upwards.
    pub fn assign(&mut self, f: &mut Function, inst: Inst, value: VReg, reg: PhysReg) {
        let state = self.get_mut(value);
        (state.reg, state.assigned_at) = (Some(reg), Some(inst));
        self.assigned.push(value);
        self.units.fill(reg, value);
        self.debug.resolve_waiting(f, inst, value, reg);
    }

    /// Frees the register that `inst` writes, together with the rest of the value that starts in it.
    #[inline]
    pub fn release(&mut self, f: &Function, inst: Inst, reg: PhysReg) {
        match self.units.holder(reg.units().start) {
            Some(Holder::Value(value)) => {
                self.note_stay(f, value, inst);
                self.unassign(value);
            }
            Some(Holder::Fixed) => self.units.free(reg),
            None => {}
        }
    }

    fn unassign(&mut self, value: VReg) -> Option<PhysReg> {
        self.get_mut(value).reg.take().inspect(|reg| self.units.free(*reg))
    }

    /// Tells the observer that a value is in its register from `from` to where it was given it.
    fn note_stay(&mut self, f: &Function, value: VReg, from: Inst) {
        let Value { reg: Some(reg), assigned_at: to, .. } = *self.get(value) else { return };
        self.observer.settle(f, value, Place::Reg(reg), || vec![Stretch { block: self.block, from: Some(from), to }]);
    }

    /// Frees all of `reg` at `inst`. The values that were in it are reloaded after the instruction.
    /// Returns whether any part was busy.
    #[inline]
    pub fn evict(&mut self, f: &mut Function, inst: Inst, reg: PhysReg) -> PassResult<bool> {
        if self.units.is_free(reg) {
            return Ok(false);
        }
        if self.units.holds_value(reg) {
            self.evict_values(f, inst, reg)?;
        }
        self.units.free(reg);
        Ok(true)
    }

    fn evict_values(&mut self, f: &mut Function, inst: Inst, reg: PhysReg) -> PassResult {
        for unit in reg.units() {
            let Some(Holder::Value(value)) = self.units.holder(unit) else { continue };
            let Some(held_in) = self.get(value).reg else { continue };
            self.reload(f, reload_point(f, inst), value, held_in)?;
            self.unassign(value);
            self.get_mut(value).is_reloaded = true;
        }
        Ok(())
    }

    pub fn reload(&mut self, f: &mut Function, at: At, value: VReg, reg: PhysReg) -> PassResult {
        let access = self.access(f, value, reg);
        let inst = access.load(f, at).ok_or_else(|| unspillable(f, value))?;
        f.set_origin(inst, self.get(value).assigned_at.and_then(|user| f.inst(user).origin()));
        self.observer.record(f, value, || Decision::Reloaded { inst, slot: access.slot });
        self.note_stay(f, value, inst);
        Ok(())
    }

    /// Stores what `def` wrote to `reg` in the value's slot.
    pub fn store(&mut self, f: &mut Function, at: At, def: Inst, value: VReg, reg: PhysReg) -> PassResult<FrameIndex> {
        let access = self.access(f, value, reg);
        let inst = access.store(f, at, !self.get(value).is_read).ok_or_else(|| unspillable(f, value))?;
        f.set_origin(inst, f.inst(def).origin());
        self.observer.record(f, value, || Decision::Stored { inst, slot: access.slot });
        Ok(access.slot)
    }

    fn access(&mut self, f: &mut Function, value: VReg, reg: PhysReg) -> SlotAccess {
        let class = f.class(value);
        let slot = self.get(value).slot.unwrap_or_else(|| {
            let slot = new_spill_slot(f, class);
            self.observer.record(f, value, || Decision::Spilled { weight: 0.0, slot, into: Vec::new() });
            self.observer.settle(f, value, Place::Slot(slot), Vec::new);
            slot
        });
        self.get_mut(value).slot = Some(slot);
        SlotAccess { reg: reg.into(), class, slot, value: Some(value), sgprs_to_lanes: self.sgprs_to_lanes }
    }

    /// Points each virtual location of a debug value at the slot or register that its value has here.
    pub fn locate_debug_value(&mut self, f: &mut Function, inst: Inst, in_round: &[bool]) {
        for index in f.inst(inst).debug_operands() {
            if let Some(value) = f.operands(inst)[index].reg().virt().filter(|value| in_round[value.0 as usize]) {
                let Value { reg, slot, .. } = *self.get(value);
                self.debug.locate(f, inst, value, reg, slot);
            }
        }
    }
}

fn unspillable(f: &Function, value: VReg) -> PassError {
    PassError::new(format!("{value} must be spilled, but no instruction spills its class {}", f.class(value).name()))
}
