//! Sets the kill and dead flags of physical registers, one block at a time.
//!
//! A tuple and each of its parts are followed apart. Where one is written as a whole and read in parts, or the
//! reverse, implicit operands are added that say so.

use mird_isa::{mark_dead, mark_killed};
use mird_mir::{Block, Function, Inst, RegFlags, RegMask, RegOperand};
use mird_target::{PhysReg, UnitSet};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// An instruction of the block, ordered by its position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Access {
    pub position: u32,
    pub inst: Inst,
}

/// The last write of a register, and the last read since.
#[derive(Clone, Copy, Default)]
struct History {
    write: Option<Access>,
    read: Option<Access>,
    /// No other register that overlaps it was touched, so its parts share this history and have no entries.
    is_alone: bool,
}

/// The registers that the block has touched so far.
#[derive(Default)]
pub struct PhysicalFlags {
    history: FxHashMap<PhysReg, History>,
    touched_units: UnitSet,
}

fn with_parts(reg: PhysReg) -> impl Iterator<Item = PhysReg> {
    std::iter::once(reg).chain(reg.sub_regs())
}

fn defines_exactly(f: &Function, inst: Inst, reg: PhysReg) -> bool {
    f.inst(inst).defs().any(|(_, operand)| operand.reg == reg)
}

fn add_implicit_def(f: &mut Function, inst: Inst, reg: PhysReg) {
    f.add_operand(inst, RegOperand::new(reg, RegFlags::IMPLICIT_DEF));
}

impl PhysicalFlags {
    fn of(&self, reg: PhysReg) -> History {
        self.history.get(&reg).copied().unwrap_or_default()
    }

    /// The parts of `reg` that have histories of their own.
    fn tracked_parts(&self, reg: PhysReg) -> impl Iterator<Item = PhysReg> + use<> {
        (!self.of(reg).is_alone).then(|| reg.sub_regs()).into_iter().flatten()
    }

    /// Prepares for an access to `reg`. llc gives the parts of a tied register flags of their own.
    pub fn touch(&mut self, reg: PhysReg, is_tied: bool) {
        if !is_tied && self.of(reg).is_alone {
            return;
        }
        if !is_tied && !self.touched_units.overlaps(reg) {
            self.history.insert(reg, History { is_alone: true, ..History::default() });
        } else {
            self.track_parts_around(reg);
        }
        self.touched_units.insert(reg);
    }

    fn track_parts_around(&mut self, reg: PhysReg) {
        let alone = self.history.iter().filter(|(other, history)| history.is_alone && other.overlaps(reg));
        for (other, history) in alone.map(|(other, history)| (*other, *history)).collect::<SmallVec<[_; 4]>>() {
            self.history.extend(with_parts(other).map(|part| (part, History { is_alone: false, ..history })));
        }
    }

    /// The latest of some writes. As in llc, one by the block's first instruction does not count.
    fn latest(writes: impl Iterator<Item = Access>) -> Option<Access> {
        writes.filter(|write| write.position > 0).max()
    }

    /// Notes a read, and makes the write that it depends on name the same register.
    pub fn read(&mut self, f: &mut Function, reg: PhysReg, access: Access) {
        let writer = match self.of(reg) {
            History { read: Some(_), .. } => None,
            History { write: Some(write), .. } => Some(write).filter(|write| !defines_exactly(f, write.inst, reg)),
            History { write: None, .. } => Self::latest(self.tracked_parts(reg).filter_map(|part| self.of(part).write)),
        };
        if let Some(writer) = writer {
            add_implicit_def(f, writer.inst, reg);
        }
        self.note_read(reg, access);
    }

    fn note_read(&mut self, reg: PhysReg, access: Access) {
        for part in std::iter::once(reg).chain(self.tracked_parts(reg)) {
            self.history.entry(part).or_default().read = Some(access);
        }
    }

    /// Starts a new value in `reg`.
    pub fn write(&mut self, reg: PhysReg, access: Access) {
        for part in std::iter::once(reg).chain(self.tracked_parts(reg)) {
            let history = self.history.entry(part).or_default();
            (history.write, history.read) = (Some(access), None);
        }
    }

    /// Ends the values in `reg` and its parts, which `writer` is about to replace.
    pub fn end_values(&mut self, f: &mut Function, reg: PhysReg, writer: Option<Access>) {
        for part in std::iter::once(reg).chain(self.tracked_parts(reg)) {
            self.end_value(f, part, writer);
        }
    }

    /// Ends the values that a call does not preserve, each through the last tuple that holds it.
    pub fn clobber(&mut self, f: &mut Function, mask: RegMask) {
        let mut clobbered = self.touched();
        clobbered.retain(|reg| f.pools.clobbers(mask, *reg));
        for &reg in &clobbered {
            let is_inner = !self.of(reg).is_alone && clobbered.iter().any(|outer| *outer != reg && outer.contains(reg));
            let outer = is_inner.then(|| reg.super_regs()).into_iter().flatten();
            let widest = outer.filter(|outer| clobbered.binary_search(outer).is_ok()).last();
            self.end_value(f, widest.unwrap_or(reg), None);
        }
    }

    /// Ends every value at the end of a block, but for special registers that a successor has live in.
    pub fn finish_block(&mut self, f: &mut Function, block: Block) {
        if self.history.is_empty() {
            return;
        }
        let live_ins = f[block].successors().iter().flat_map(|next| &f[*next].live_ins).map(|live| live.reg);
        let kept: SmallVec<[PhysReg; 2]> = live_ins.filter(|reg| !reg.in_allocatable_class()).collect();
        kept.iter().for_each(|reg| self.track_parts_around(*reg));
        for reg in self.touched().into_iter().filter(|reg| !kept.contains(reg)) {
            self.end_values(f, reg, None);
        }
        self.history.clear();
        self.touched_units.clear();
    }

    fn touched(&self) -> Vec<PhysReg> {
        let mut regs: Vec<PhysReg> = self.history.keys().copied().collect();
        regs.sort_unstable();
        regs
    }

    /// The histories of the parts of `reg`, each with whether the part still holds what `write` put there.
    fn parts(&self, reg: PhysReg, write: Option<Access>) -> impl Iterator<Item = (PhysReg, History, bool)> {
        self.tracked_parts(reg).map(move |part| {
            let history = self.of(part);
            (part, history, history.write.is_none() || history.write == write)
        })
    }

    /// The last access to the value in `reg`, or to a part of it.
    fn last_access(&self, reg: PhysReg) -> Option<Access> {
        let History { write, read, .. } = self.of(reg);
        let own = read.or(write)?;
        Some(self.parts(reg, write).filter_map(|(_, part, intact)| part.read.filter(|_| intact)).fold(own, Access::max))
    }

    fn end_value(&mut self, f: &mut Function, reg: PhysReg, writer: Option<Access>) {
        let Some(last) = self.last_access(reg) else { return };
        match self.of(reg) {
            History { write: Some(write), read: None, .. } => self.end_unread(f, reg, write, last),
            History { write, .. } if write == Some(last) && writer != write => {
                let later = self.parts(reg, write).filter_map(|(_, part, intact)| part.write.filter(|_| !intact));
                match Self::latest(later) {
                    Some(partial) => {
                        f.add_operand(partial.inst, RegOperand::new(reg, RegFlags::IMPLICIT | RegFlags::KILL));
                    }
                    None => mark_write_dead(f, last.inst, reg),
                }
            }
            _ => {
                mark_killed(f, last.inst, reg, true);
            }
        }
    }

    /// Ends a value that was never read as a whole: its write is dead but for the parts that were read.
    fn end_unread(&mut self, f: &mut Function, reg: PhysReg, write: Access, last: Access) {
        let read_parts = self.parts(reg, Some(write)).filter(|(_, part, intact)| *intact && part.read.is_some());
        let mut live: SmallVec<[PhysReg; 8]> = read_parts.flat_map(|(part, ..)| with_parts(part)).collect();
        mark_dead(f, write.inst, reg, true);
        for part in self.tracked_parts(reg) {
            if !live.contains(&part) {
                continue;
            }
            if self.of(part).write != Some(write) || !defines_exactly(f, write.inst, part) {
                add_implicit_def(f, write.inst, part);
            }
            let reader = self.last_access(part);
            mark_killed(f, reader.unwrap_or(last).inst, part, true);
            if reader.is_none() {
                self.note_read(part, last);
            }
            live.retain(|other| !part.contains(*other));
        }
    }
}

/// Marks a write as dead. A part of an early-clobber tuple is early-clobber too.
fn mark_write_dead(f: &mut Function, inst: Inst, reg: PhysReg) {
    let early = f.inst(inst).find_def(reg).is_some_and(|(_, def)| def.is_early_clobber() && def.reg != reg);
    mark_dead(f, inst, reg, true);
    let own = f.inst(inst).defs().find(|(_, def)| early && def.reg == reg);
    if let Some((at, _)) = own {
        f.set_flag(at, RegFlags::EARLY_CLOBBER, true);
    }
}
