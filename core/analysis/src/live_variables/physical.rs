//! Sets the kill and dead flags of physical registers, one block at a time.
//!
//! A tuple and each of its parts are followed apart. Where one is written as a whole and read in parts, or the
//! reverse, implicit operands are added that say so.

use mird_isa::{mark_dead, mark_killed};
use mird_mir::{Block, Function, Inst, RegFlags, RegMask, RegOperand};
use mird_target::PhysReg;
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
}

/// The registers that the block has touched so far.
#[derive(Default)]
pub struct PhysicalFlags {
    history: FxHashMap<PhysReg, History>,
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

    /// The latest of some writes. As in llc, one by the block's first instruction does not count.
    fn latest(writes: impl Iterator<Item = Access>) -> Option<Access> {
        writes.filter(|write| write.position > 0).max()
    }

    /// Notes a read, and makes the write that it depends on name the same register.
    pub fn read(&mut self, f: &mut Function, reg: PhysReg, access: Access) {
        let writer = match self.of(reg) {
            History { read: Some(_), .. } => None,
            History { write: Some(write), .. } => Some(write).filter(|write| !defines_exactly(f, write.inst, reg)),
            History { write: None, .. } => Self::latest(reg.sub_regs().filter_map(|part| self.of(part).write)),
        };
        if let Some(writer) = writer {
            add_implicit_def(f, writer.inst, reg);
        }
        self.note_read(reg, access);
    }

    fn note_read(&mut self, reg: PhysReg, access: Access) {
        for part in with_parts(reg) {
            self.history.entry(part).or_default().read = Some(access);
        }
    }

    /// Starts a new value in `reg`.
    pub fn write(&mut self, reg: PhysReg, access: Access) {
        for part in with_parts(reg) {
            self.history.insert(part, History { write: Some(access), read: None });
        }
    }

    /// Ends the values in `reg` and its parts, which `writer` is about to replace.
    pub fn end_values(&mut self, f: &mut Function, reg: PhysReg, writer: Option<Access>) {
        for part in with_parts(reg) {
            self.end_value(f, part, writer);
        }
    }

    /// Ends the values that a call does not preserve, each through the last tuple that holds it.
    pub fn clobber(&mut self, f: &mut Function, mask: RegMask) {
        let mut clobbered = self.touched();
        clobbered.retain(|reg| f.pools.clobbers(mask, *reg));
        let tuples: Vec<PhysReg> = clobbered.iter().copied().filter(|reg| reg.dwords() > 1).collect();
        for &reg in &clobbered {
            let widest = if tuples.iter().any(|tuple| *tuple != reg && tuple.contains(reg)) {
                reg.super_regs().filter(|outer| clobbered.binary_search(outer).is_ok()).last()
            } else {
                clobbered.iter().copied().find(|outer| reg.dwords() <= 1 && *outer != reg && outer.contains(reg))
            };
            self.end_value(f, widest.unwrap_or(reg), None);
        }
    }

    /// Ends every value at the end of a block, but for special registers that a successor has live in.
    pub fn finish_block(&mut self, f: &mut Function, block: Block) {
        for reg in self.touched() {
            if reg.in_allocatable_class() || !f[block].successors().iter().any(|next| f[*next].is_live_in(reg)) {
                self.end_values(f, reg, None);
            }
        }
        self.history.clear();
    }

    fn touched(&self) -> Vec<PhysReg> {
        let mut regs: Vec<PhysReg> = self.history.keys().copied().collect();
        regs.sort_unstable();
        regs
    }

    /// The histories of the parts of `reg`, each with whether the part still holds what `write` put there.
    fn parts(&self, reg: PhysReg, write: Option<Access>) -> impl Iterator<Item = (PhysReg, History, bool)> {
        reg.sub_regs().map(move |part| {
            let history = self.of(part);
            (part, history, history.write.is_none() || history.write == write)
        })
    }

    /// The last access to the value in `reg`, or to a part of it.
    fn last_access(&self, reg: PhysReg) -> Option<Access> {
        let History { write, read } = self.of(reg);
        let own = read.or(write)?;
        Some(self.parts(reg, write).filter_map(|(_, part, intact)| part.read.filter(|_| intact)).fold(own, Access::max))
    }

    fn end_value(&mut self, f: &mut Function, reg: PhysReg, writer: Option<Access>) {
        let Some(last) = self.last_access(reg) else { return };
        match self.of(reg) {
            History { write: Some(write), read: None } => self.end_unread(f, reg, write, last),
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
        for part in reg.sub_regs() {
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
