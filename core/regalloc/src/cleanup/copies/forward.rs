//! Going down a block: reads through copies, and erases those that change nothing or that nobody reads.

use mird_analysis::physical::{LiveUnits, clobbered_units};
use mird_isa as isa;
use mird_mir::{At, Block, Function, Inst, InstRef, Operand, OperandRef, Properties, RegFlags, RegMask, RegOperand};
use mird_target::{PhysReg, RegClass, SubReg, reg};
use rustc_hash::FxHashMap;

use super::tracker::Tracker;
use super::{Calls, Copy, has_implicit_reader};

/// A copy that the walk has passed.
struct Seen {
    copy: Copy,
    /// Nothing has read its result so far.
    is_unread: bool,
    /// Up to here, no instruction kills its source any more.
    extended_to: Inst,
}

/// The state of the walk, kept from block to block for its memory.
#[derive(Default)]
pub struct Forward {
    tracker: Tracker,
    seen: Vec<Seen>,
    /// The numbers of the copies that were unread at the last call, or came after it.
    candidates: Vec<usize>,
    calls: Calls,
    /// Whether each reserved register that was asked about never changes.
    is_constant: FxHashMap<PhysReg, bool>,
}

impl Forward {
    /// Walks from `first` to the end of its block.
    pub fn run(&mut self, f: &mut Function, first: Inst) {
        let block = f.block_of(first);
        let mut next = Some(first);
        while let Some(inst) = next {
            next = f.next_bundle(inst);
            self.step(f, inst);
        }
        self.erase_unread(f, block);
        self.tracker.clear();
        self.seen.clear();
        self.candidates.clear();
    }

    fn step(&mut self, f: &mut Function, inst: Inst) {
        if let Some(Copy { to, from, .. }) = Copy::of(f.inst(inst), &self.calls)
            && (self.erase_if_redundant(f, inst, from, to) || self.erase_if_redundant(f, inst, to, from))
        {
            return;
        }
        let is_known = |operand: &Operand| operand.reg().phys().is_some_and(|reg| self.tracker.knows(reg));
        let is_involved = f.operands(inst).iter().any(is_known);
        if is_involved {
            self.read_inputs(f, inst);
        }
        let mask = f.inst(inst).masks().last();
        if let Some(mask) = mask {
            self.erase_clobbered(f, mask);
            self.calls.pass(mask);
        }
        if is_involved {
            let outputs =
                f.inst(inst).defs().filter(|(_, def)| !def.is_early_clobber()).filter_map(|(_, def)| def.phys());
            outputs.filter(|reg| !reg.is_constant()).for_each(|reg| self.tracker.overwrite(reg));
        }
        if let Some(copy) = Copy::of(f.inst(inst), &self.calls) {
            self.tracker.add(self.seen.len(), copy.to, copy.from);
            self.candidates.push(self.seen.len());
            self.seen.push(Seen { is_unread: !f.is_reserved(copy.to), extended_to: inst, copy });
        }
    }

    fn read_inputs(&mut self, f: &mut Function, inst: Inst) {
        for (_, operand) in f.inst(inst).regs().filter(|(_, operand)| operand.is_early_clobber()) {
            if operand.is_tied() {
                self.note_read(operand, inst);
            }
            self.tracker.overwrite(operand.phys().unwrap_or_default());
        }
        for index in 0..f.operands(inst).len() {
            self.read_through_copy(f, OperandRef::new(inst, index));
        }
        f.inst(inst).uses().filter(|(_, input)| input.reads()).for_each(|(_, input)| self.note_read(input, inst));
    }

    fn note_read(&mut self, operand: RegOperand, reader: Inst) {
        let Some(reg) = operand.phys().filter(|reg| self.tracker.knows(*reg)) else { return };
        for number in reg.units().filter_map(|unit| self.tracker.writer(unit)) {
            let seen = &mut self.seen[number];
            if !operand.is_debug() {
                seen.is_unread = false;
            } else if seen.copy.debug_readers.last() != Some(&reader) {
                seen.copy.debug_readers.push(reader);
            }
        }
    }

    /// The copy by which `reg` still equals another register.
    fn current(&self, f: &Function, reg: PhysReg) -> Option<usize> {
        self.tracker.current(reg).filter(|number| self.calls.spare(f, &self.seen[*number].copy))
    }

    /// Erases a copy between `a` and `b`, in either direction, if an earlier one made `a` equal to `b`.
    fn erase_if_redundant(&mut self, f: &mut Function, inst: Inst, a: PhysReg, b: PhysReg) -> bool {
        let Some(number) = self.current(f, a).filter(|_| !f.is_reserved(a) && !f.is_reserved(b)) else { return false };
        let earlier = &self.seen[number].copy;
        let Some(((kept, _), (to, from))) = f.inst(earlier.inst).as_copy().zip(f.inst(inst).as_copy()) else {
            return false;
        };
        if kept.is_dead() || matching_part(earlier, a) != Some(b) {
            return false;
        }
        clear_kills(f, earlier.inst, inst, to.phys().unwrap_or_default());
        if !from.is_undef() {
            f.set_flag(source_of(earlier), RegFlags::UNDEF, false);
        }
        f.erase(inst);
        true
    }

    /// Makes an input read the source of the copy that wrote it.
    fn read_through_copy(&mut self, f: &mut Function, at: OperandRef) {
        let inst = f.inst(at.inst);
        let is_plain =
            |input: &RegOperand| input.is_use() && !(input.is_tied() || input.is_undef() || input.is_implicit());
        let input = inst.reg_at(at.index).filter(|input| is_plain(input) && inst.is_renamable(*input));
        let Some((reg, number)) = input.and_then(|input| Some((input.phys()?, self.current(f, input.phys()?)?))) else {
            return;
        };
        let Seen { copy, extended_to, .. } = &mut self.seen[number];
        let Some(part) = matching_part(copy, reg).filter(|part| part.is_some()) else { return };
        let may_change = f.is_reserved(copy.from)
            && !*self.is_constant.entry(copy.from).or_insert_with(|| isa::is_constant_phys(f, copy.from));
        // The tracker could not follow a copy that overwrites just a part of the source that it reads.
        let splits_source =
            || inst.is_copy() && inst.modifies(copy.from) && !inst.defs().any(|(_, def)| def.reg == copy.from);
        if may_change || !can_read(inst, at, copy) || has_implicit_reader(inst, reg, Some(at)) || splits_source() {
            return;
        }
        let source = f.reg_operand(source_of(copy));
        f.set_reg(at, part);
        f.set_flag(at, RegFlags::UNDEF, source.is_undef());
        let start = Some(*extended_to).filter(|inst| f.try_block_of(*inst).is_some()).unwrap_or(copy.inst);
        clear_kills(f, start, at.inst, copy.from);
        isa::clear_kills_of(f, at.inst, copy.from);
        *extended_to = at.inst;
    }

    /// Erases the unread copies whose results a call destroys.
    fn erase_clobbered(&mut self, f: &mut Function, mask: RegMask) {
        let mut candidates = std::mem::take(&mut self.candidates);
        candidates.retain(|&number| {
            let Seen { copy, is_unread, .. } = &mut self.seen[number];
            if *is_unread && f.pools.clobbers(mask, copy.to) {
                *is_unread = false;
                let (clobbered, mut survives) = (clobbered_units(f, mask), false);
                for unit in copy.to.units() {
                    if clobbered.contains_unit(unit) {
                        self.tracker.overwrite_unit(unit);
                    } else {
                        survives |= self.tracker.writer(unit) == Some(number);
                    }
                }
                if !survives {
                    f.erase(copy.inst);
                }
            }
            *is_unread
        });
        self.candidates = candidates;
    }

    /// Erases the copies that neither the rest of the block nor a successor reads.
    fn erase_unread(&mut self, f: &mut Function, block: Block) {
        if !f.has(Properties::TRACKS_LIVENESS) && !f[block].successors().is_empty() {
            return;
        }
        let mut needed = LiveUnits::default();
        f[block].successors().iter().for_each(|successor| needed.add_live_ins(f, *successor));
        for &number in self.candidates.iter().filter(|number| self.seen[**number].is_unread) {
            let copy = &self.seen[number].copy;
            if !copy.to.units().any(|unit| needed.contains_unit(unit) && self.tracker.writer(unit) == Some(number)) {
                copy.erase(f, copy.to, copy.from);
            }
        }
    }
}

fn source_of(copy: &Copy) -> OperandRef {
    OperandRef::new(copy.inst, 1)
}

/// The part of a copy's source that went to `part` of its destination.
fn matching_part(copy: &Copy, part: PhysReg) -> Option<PhysReg> {
    copy.from.sub(if part == copy.to { SubReg::NONE } else { copy.to.sub_index_of(part)? })
}

/// Clears the kills of `reg` from one instruction up to, but not including, another.
fn clear_kills(f: &mut Function, from: Inst, until: Inst, reg: PhysReg) {
    let kills = f.insts_between(At::Before(from), At::Before(until)).filter(|inst| f.inst(*inst).kills(reg));
    for inst in kills.collect::<smallvec::SmallVec<[Inst; 4]>>() {
        isa::clear_kills_of(f, inst, reg);
    }
}

/// Whether the operand at `at` may name the source of `copy`. As in llc, that is asked of the whole source even
/// where only a part is read.
fn can_read(inst: InstRef<'_>, at: OperandRef, copy: &Copy) -> bool {
    if let Some(class) = isa::operand_constraint(inst, at.index) {
        return class.contains(copy.from);
    }
    let Some(result) = inst.as_copy().and_then(|(to, _)| to.phys()) else { return false };
    let is_shared = |class: RegClass| class.contains(copy.from) && class.contains(result);
    // A copy from `$scc` to itself would have to go through another register.
    (copy.from, result) != (reg::SCC, reg::SCC)
        && (result.base_class().is_some_and(is_shared) || RegClass::all().any(is_shared))
}
