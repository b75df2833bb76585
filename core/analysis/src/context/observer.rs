//! A record of the allocator's decisions, made only when a query asks for it.

use mird_mir::{Block, FrameIndex, Inst, VReg};
use mird_target::{PhysReg, RegClass};

/// Which registers one run of an allocator deals with.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Round {
    /// All of them, as when an allocator is run alone.
    #[default]
    All,
    /// SGPRs.
    Scalar,
    /// VGPRs whose inactive lanes matter.
    WholeWave,
    /// The other VGPRs, and AGPRs.
    Vector,
}

impl Round {
    /// Whether this round gives `reg` its register.
    pub fn allocates(self, f: &mird_mir::Function, reg: VReg) -> bool {
        f.try_class(reg).is_some_and(|class| match self {
            Round::All => true,
            Round::Scalar => class.is_sgpr(),
            Round::WholeWave => !class.is_sgpr() && f[reg].is_whole_wave,
            Round::Vector => !class.is_sgpr(),
        })
    }

    /// Whether no virtual register is left after this round.
    pub fn is_last(self) -> bool {
        matches!(self, Round::All | Round::Vector)
    }
}

/// Where the boundaries of a split were put.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum SplitKind {
    /// Around the blocks in which one register is free, or in which the value is used.
    Region,
    /// Around the blocks in which the hinted register is free.
    AroundHint,
    /// Around cold blocks, to do without one more callee-saved register.
    AroundCalleeSaved,
    /// Around the uses in each block.
    Block,
    /// Around a run of uses within one block.
    Local,
    /// Around each instruction that constrains the register.
    Instruction,
}

/// Why a value was reloaded rather than computed again.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum RematObstacle {
    /// It has several definitions, or its definition is gone.
    NoSingleDefinition,
    /// Its instruction cannot be repeated.
    NotRepeatable,
    /// An input of its instruction is dead or changed at the use.
    InputsUnavailable,
    /// The use also writes the register.
    TiedUse,
}

/// What happened to a virtual register. Weights are spill weights, and infinite for what cannot be spilled.
#[derive(Clone, PartialEq, Debug)]
#[allow(missing_docs)]
pub enum Decision {
    /// It was given a register.
    Assigned { phys: PhysReg, weight: f32 },
    /// It lost its register to `by`.
    Evicted { phys: PhysReg, weight: f32, by: VReg, by_weight: f32 },
    /// It was moved to another register, to make room or to remove a copy.
    Recolored { from: PhysReg, to: PhysReg },
    /// It found no register, and waits until the others have theirs.
    Deferred,
    /// It was replaced by new registers.
    Split { kind: SplitKind, into: Vec<VReg> },
    /// `def` was repeated as `copy`, which writes `into`.
    Rematerialized { def: Inst, copy: Inst, into: VReg },
    /// It is reloaded for `user`.
    NotRematerialized { user: Inst, obstacle: RematObstacle },
    /// It was moved to a slot. `into` carry it to and from the instructions that need it in a register.
    Spilled { weight: f32, slot: FrameIndex, into: Vec<VReg> },
    /// `inst` writes it to its slot. A later step may merge that store with others.
    Stored { inst: Inst, slot: FrameIndex },
    /// `inst` reads it from its slot.
    Reloaded { inst: Inst, slot: FrameIndex },
}

/// One decision about one virtual register.
#[derive(Clone, PartialEq, Debug)]
pub struct Event {
    /// The round in which it was made.
    pub round: Round,
    /// The register.
    pub reg: VReg,
    /// The input register whose value it carries.
    pub origin: VReg,
    /// What was decided.
    pub decision: Decision,
}

/// A register or a spill slot.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub enum Place {
    Reg(PhysReg),
    Slot(FrameIndex),
}

/// A run of instructions in one block, both ends included. The instructions may since have been erased.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Stretch {
    /// The block.
    pub block: Block,
    /// The instruction that writes the value, or `None` if it is live on entry.
    pub from: Option<Inst>,
    /// The last instruction that reads it, or `None` if it is live on exit.
    pub to: Option<Inst>,
}

/// Where one virtual register ended up, and for how long.
#[derive(Clone, PartialEq, Debug)]
pub struct Residence {
    /// The round that placed it.
    pub round: Round,
    /// The register.
    pub reg: VReg,
    /// The input register whose value it carries.
    pub origin: VReg,
    /// Its class.
    pub class: RegClass,
    /// Where it is. A slot is numbered as before `stack-slot-coloring`.
    pub place: Place,
    /// Where it is live, in layout order.
    pub stretches: Vec<Stretch>,
}

/// Collects decisions if it is switched on, and otherwise costs one test for each.
#[derive(Clone, Default, Debug)]
pub struct Observer {
    /// Whether anything is recorded.
    pub is_on: bool,
    /// The round that is running, or ran last.
    pub round: Round,
    /// Every decision, in order.
    pub events: Vec<Event>,
    /// The final place of each virtual register that was rewritten or spilled.
    pub residences: Vec<Residence>,
}

impl Observer {
    /// An observer that records.
    pub fn recording() -> Observer {
        Observer { is_on: true, ..Observer::default() }
    }

    /// Records a decision about `reg`.
    #[inline]
    pub fn record(&mut self, f: &mird_mir::Function, reg: VReg, decision: impl FnOnce() -> Decision) {
        if self.is_on {
            self.events.push(Event { round: self.round, reg, origin: f[reg].origin, decision: decision() });
        }
    }

    /// Records the final place of `reg`.
    #[inline]
    pub fn settle(&mut self, f: &mird_mir::Function, reg: VReg, place: Place, live: impl FnOnce() -> Vec<Stretch>) {
        if self.is_on {
            let (origin, class) = (f[reg].origin, f.class(reg));
            self.residences.push(Residence { round: self.round, reg, origin, class, place, stretches: live() });
        }
    }
}
