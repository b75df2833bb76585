//! Moves vector registers to and from stack slots, with buffer or flat scratch instructions.

mod address;
mod pieces;

use mird_analysis::physical::LiveUnits;
use mird_analysis::{Options, PassResult};
use mird_mir::{FrameIndex, Function, MemFlags, MemOperand};
use mird_target::{Feature, PhysReg, RegClass, reg};

pub use self::address::compute_in_vgpr;
use crate::scavenger::{Scavenger, first_free};
use crate::site::Site;

/// What one byte of a lane's stack adds to the stack pointer. Buffer instructions count the bytes of all lanes.
pub fn scale(f: &Function) -> i64 {
    if f.subtarget.uses_flat_scratch() { 1 } else { f.subtarget.wave_size().into() }
}

/// Whether the offset field of the function's scratch instructions can hold `offset`.
pub fn reaches(f: &Function, offset: i64) -> bool {
    let subtarget = &f.subtarget;
    if !subtarget.uses_flat_scratch() {
        return buffer_reaches(f, offset);
    }
    let is_faulty = subtarget.has(Feature::NegativeScratchOffsetBug)
        || (subtarget.has(Feature::NegativeUnalignedScratchOffsetBug) && offset % 4 != 0);
    let limit = 1 << (subtarget.flat_offset_bits() - 1);
    subtarget.has(Feature::FlatInstOffsets) && (if is_faulty { 0 } else { -limit }..limit).contains(&offset)
}

/// Whether the offset field of a buffer instruction can hold `offset`.
pub fn buffer_reaches(f: &Function, offset: i64) -> bool {
    (0..=f.subtarget.max_buffer_offset().into()).contains(&offset)
}

/// The options that show in spill code.
#[derive(Clone, Copy)]
pub struct Style {
    /// What is added to the memory operand of each access.
    pub marks: MemFlags,
    /// Whether the saves of callee-saved registers are followed by call-frame directives.
    pub emits_cfi: bool,
}

impl Style {
    /// The style that a run asks for.
    pub fn new(options: &Options) -> Style {
        let marks = if options.mark_thread_private { MemFlags::THREAD_PRIVATE } else { MemFlags::empty() };
        Style { marks, emits_cfi: options.emit_cfi }
    }
}

/// Where the registers for a far address come from.
pub enum Spares<'a> {
    /// The body of the function, where one can be borrowed.
    Scavenged(&'a mut Scavenger),
    /// A prologue or epilogue, which tracks what is live by itself.
    Besides(&'a LiveUnits, Style),
}

impl Spares<'_> {
    fn style(&self) -> Style {
        match self {
            Spares::Scavenged(scavenger) => scavenger.style,
            Spares::Besides(_, style) => *style,
        }
    }

    fn find(&mut self, f: &Function, class: RegClass, site: Site) -> Option<PhysReg> {
        match self {
            Spares::Scavenged(scavenger) => scavenger.find(f, class, site.at.inst()?),
            Spares::Besides(live, _) => first_free(f, class, live),
        }
    }

    fn take(&mut self, f: &mut Function, class: RegClass, site: Site) -> PassResult<PhysReg> {
        if let (Spares::Scavenged(scavenger), Some(inst)) = (&mut *self, site.at.inst()) {
            return scavenger.take(f, class, inst);
        }
        self.find(f, class, site).ok_or_else(|| site.error("no VGPR is free to address a register's save slot"))
    }

    fn is_scc_live(&mut self, f: &Function) -> bool {
        match self {
            Spares::Scavenged(scavenger) => scavenger.is_used(f, reg::SCC),
            Spares::Besides(live, _) => !live.is_free(reg::SCC),
        }
    }
}

/// One register's trip to or from a slot.
#[derive(Clone, Copy)]
pub struct Transfer {
    /// A VGPR or AGPR, a tuple of them, or half a VGPR.
    pub value: PhysReg,
    pub is_store: bool,
    /// The store is the value's last use.
    pub kills: bool,
    /// The register is a block of 32, of which `$m0` selects some.
    pub is_block: bool,
    pub slot: FrameIndex,
    /// Bytes from the start of the slot.
    pub offset: i64,
    /// The register that the slot's offset is added to.
    pub base: Option<PhysReg>,
    /// The access as a whole, whose pointer and flags each instruction inherits.
    pub memory: MemOperand,
}

impl Transfer {
    /// A store of `value` at the start of a slot.
    pub fn store(f: &Function, value: PhysReg, kills: bool, slot: FrameIndex, base: Option<PhysReg>) -> Transfer {
        let memory = MemOperand::stack(MemFlags::STORE, slot, 4, f.frame[slot].align);
        Transfer { value, is_store: true, kills, is_block: false, slot, offset: 0, base, memory }
    }

    /// A load of `value` from the start of a slot.
    pub fn load(f: &Function, value: PhysReg, slot: FrameIndex, base: Option<PhysReg>) -> Transfer {
        let store = Transfer::store(f, value, false, slot, base);
        Transfer { is_store: false, memory: MemOperand { flags: MemFlags::LOAD, ..store.memory }, ..store }
    }

    /// Builds the instructions.
    pub fn emit(&self, f: &mut Function, site: Site, mut spares: Spares<'_>) -> PassResult {
        pieces::emit(f, site, self, &mut spares)
    }
}
