//! Finds a register for the few instructions that form an address, and frees one if it must.
//!
//! Liveness is worked out backwards from the end of a block, and only when a question is asked. Most accesses
//! need no register, so most blocks are never walked.

use mird_analysis::physical::LiveUnits;
use mird_analysis::{Options, PassError, PassResult};
use mird_isa::{self as isa, SlotAccess};
use mird_mir::{At, Block, FrameIndex, Function, Inst, InstFlags};
use mird_target::{PhysReg, RegClass};

use crate::indexes;
use crate::scratch::Style;

/// How many instructions back a borrowed register is looked at, to choose the one that was idle longest.
const LOOK_BACK: usize = 25;

/// A slot that holds a borrowed register's value.
struct Emergency {
    slot: FrameIndex,
    is_busy: bool,
    /// The instruction above which it is free again.
    until: Option<Inst>,
}

/// The free registers just after the instruction that is being lowered.
pub struct Scavenger {
    /// How spills are written.
    pub style: Style,
    frame_register: Option<PhysReg>,
    has_base_pointer: bool,
    emergency: Vec<Emergency>,
    /// The place that questions are about.
    target: At,
    /// The place that `live` describes, once it describes any.
    reached: Option<At>,
    live: LiveUnits,
}

impl Scavenger {
    /// A scavenger that may borrow registers into the `emergency` slots.
    pub fn new(f: &Function, options: &Options, emergency: &[FrameIndex]) -> Scavenger {
        Scavenger {
            style: Style::new(options),
            frame_register: isa::frame_register(f),
            has_base_pointer: isa::has_base_pointer(f),
            emergency: emergency.iter().map(|&slot| Emergency { slot, is_busy: false, until: None }).collect(),
            target: At::End(Block(0)),
            reached: None,
            live: LiveUnits::default(),
        }
    }

    /// The register that offsets into the frame are added to. A function at the bottom of the stack may have none.
    pub fn frame_register(&self) -> Option<PhysReg> {
        self.frame_register
    }

    /// The register that a stack object's offset is added to.
    pub fn base_of(&self, slot: FrameIndex) -> Option<PhysReg> {
        if slot.is_fixed() && self.has_base_pointer { Some(isa::BASE_POINTER) } else { self.frame_register }
    }

    /// Starts at the end of a block.
    pub fn enter(&mut self, block: Block) {
        (self.target, self.reached) = (At::End(block), None);
        self.emergency.iter_mut().for_each(|slot| (slot.is_busy, slot.until) = (false, None));
    }

    /// Moves up the block. The instructions below `at` must not change any more.
    pub fn move_to(&mut self, at: At) {
        self.target = at;
    }

    fn catch_up(&mut self, f: &Function) {
        let from = self.reached.replace(self.target).unwrap_or_else(|| {
            let block = f.block_at(self.target);
            self.live = LiveUnits::at_end(f, block);
            At::End(block)
        });
        for inst in f.bundles_between(self.target, from).rev() {
            self.live.step_back(f.inst(inst));
            for slot in self.emergency.iter_mut().filter(|slot| slot.until == Some(inst)) {
                (slot.is_busy, slot.until) = (false, None);
            }
        }
    }

    /// Whether any part of a register is live or reserved.
    pub fn is_used(&mut self, f: &Function, reg: PhysReg) -> bool {
        self.catch_up(f);
        f.is_reserved(reg) || !self.live.is_free(reg)
    }

    /// Keeps a register from being handed out.
    pub fn set_used(&mut self, f: &Function, reg: PhysReg) {
        self.catch_up(f);
        self.live.insert(reg);
    }

    /// Says that the caller keeps a value of its own in an emergency slot: for now, or up to an instruction.
    pub fn occupy(&mut self, f: &Function, slot: FrameIndex, until: Option<Inst>) {
        self.catch_up(f);
        for emergency in self.emergency.iter_mut().filter(|emergency| emergency.slot == slot) {
            (emergency.is_busy, emergency.until) = (true, until);
        }
    }

    /// What the instructions from `from` to the current place touch.
    fn touched_since(&mut self, f: &Function, from: Inst) -> LiveUnits {
        self.catch_up(f);
        let mut touched = LiveUnits::default();
        f.bundles_between(At::Before(from), self.target).for_each(|inst| touched.add_touched(f.inst(inst)));
        touched
    }

    /// The first register of a class that is free from `from` to the current place.
    pub fn find(&mut self, f: &Function, class: RegClass, from: Inst) -> Option<PhysReg> {
        let mut taken = self.touched_since(f, from);
        taken.union_with(&self.live);
        first_free(f, class, &taken)
    }

    /// The same, but if no VGPR is free, one is stored before `from` and loaded again at the current place.
    pub fn take(&mut self, f: &mut Function, class: RegClass, from: Inst) -> PassResult<PhysReg> {
        if let Some(reg) = self.find(f, class, from) {
            return Ok(reg);
        }
        let failure =
            |why| PassError::at(from, format!("no {} register is free to form an address, {why}", class.name()));
        // An SGPR would reach the emergency slot through a VGPR whose own value has to wait there.
        let idle = self.longest_idle(f, class, from).filter(|_| !class.is_sgpr());
        let reg = idle.ok_or_else(|| failure("and none can be borrowed"))?;
        let fits =
            |emergency: &Emergency| !emergency.is_busy && f.frame[emergency.slot].size >= class.spill_size().into();
        let index = self.emergency.iter().position(fits).ok_or_else(|| failure("and no emergency slot is left"))?;
        self.emergency[index].is_busy = true;
        let slot = self.emergency[index].slot;
        let access = SlotAccess { reg: reg.into(), class, slot, value: None, sgprs_to_lanes: false };
        let store = access.store(f, At::Before(from), true).ok_or_else(|| failure("and none can be stored"))?;
        indexes::replace_in(f, self, store)?;
        let load = access.load(f, self.target).ok_or_else(|| failure("and none can be loaded"))?;
        indexes::replace_in(f, self, load)?;
        self.emergency[index].until = f.prev_bundle(from);
        self.live.remove(reg);
        Ok(reg)
    }

    fn longest_idle(&mut self, f: &Function, class: RegClass, from: Inst) -> Option<PhysReg> {
        let mut touched = self.touched_since(f, from);
        let is_setup = |inst: Inst| f.inst(inst).has(InstFlags::FRAME_SETUP);
        let in_prologue = f.prev_bundle(self.target).is_some_and(is_setup);
        let above = f.bundles_between(f.start(f.block_of(from)), f.after(from)).rev();
        let mut idle = None;
        for inst in above.take(LOOK_BACK).take_while(|inst| in_prologue || !is_setup(*inst)) {
            touched.add_touched(f.inst(inst));
            if !idle.is_some_and(|reg| touched.is_free(reg)) {
                let Some(next) = first_free(f, class, &touched) else { break };
                idle = Some(next);
            }
        }
        idle
    }
}

/// The first register of a class that is neither reserved nor in `taken`.
pub fn first_free(f: &Function, class: RegClass, taken: &LiveUnits) -> Option<PhysReg> {
    class.regs().iter().copied().find(|reg| taken.is_free(*reg) && !f.is_reserved(*reg))
}
