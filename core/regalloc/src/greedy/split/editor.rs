//! Opens the pieces of a split, and puts in the copies that hand the value from one to another.
//!
//! Until the split is finished, every copy reads the old register, and so do all other instructions.

use mird_analysis::context::observer::{Decision, SplitKind};
use mird_analysis::live::{Indexing, RangeCalculator, accessed_lanes};
use mird_analysis::{LiveInterval, LiveRange, PassError, PassResult, SlotIndex, ValueId};
use mird_isa::{constrain_by_bundle, largest_legal_super_class, operand_constraint, split_copy_opcode};
use mird_mir::{At, Inst, InstFlags, RegFlags, RegOperand, VReg};
use mird_target::{LaneMask, SubReg, op};
use rustc_hash::FxHashMap;

use super::zones::{Piece, Zones};
use super::{back_copies, liveness};
use crate::greedy::work::Work;

/// Where the copies back into the rest go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    /// Where a piece ends, so that no two registers hold the value at once.
    AtBorders,
    /// Early, since the rest is likely to be spilled, and merged wherever they can be.
    Fewest,
    /// Early too, but merged only if the merged copy runs no more often.
    Fastest,
}

/// How a piece's liveness follows from that of one of the old register's values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Heir {
    /// The piece has one def of the value, and is live wherever its zones have the value.
    Only(ValueId),
    /// The same, with several defs.
    Several,
    /// It must be worked out from the uses.
    Recomputed,
}

/// What splits keep from one to the next.
#[derive(Default)]
pub struct Splitter {
    /// For the rest, and for the other pieces where they may overlap it.
    pub(super) calculators: [RangeCalculator; 2],
}

/// One split in the making.
pub struct Editor<'e, 'a> {
    pub work: &'e mut Work<'a>,
    pub(super) splitter: &'e mut Splitter,
    /// The interval of the old register.
    pub(super) parent: LiveInterval,
    pub(super) placement: Placement,
    /// The register of each piece.
    pub(super) regs: Vec<VReg>,
    pub(super) zones: Zones,
    pub(super) heirs: FxHashMap<(Piece, ValueId), Heir>,
    /// For each value of the parent, whether some piece computes it again instead of copying it.
    pub(super) is_rematerialized: Vec<bool>,
}

impl<'e, 'a> Editor<'e, 'a> {
    pub fn new(work: &'e mut Work<'a>, splitter: &'e mut Splitter, reg: VReg, placement: Placement) -> Editor<'e, 'a> {
        let parent = work.live[reg].clone();
        let (zones, heirs, is_rematerialized) =
            (Zones::default(), FxHashMap::default(), vec![false; parent.num_values()]);
        Editor { work, splitter, parent, placement, regs: Vec::new(), zones, heirs, is_rematerialized }
    }

    /// Adds a piece, after the rest if this is the first.
    pub fn open(&mut self) -> Piece {
        for _ in 0..if self.regs.is_empty() { 2 } else { 1 } {
            let reg = self.work.new_sibling(self.parent.reg);
            let interval = self.work.live.create_empty(reg);
            if !self.parent.is_spillable() {
                interval.mark_unspillable();
            }
            for sub in &self.parent.subranges {
                interval.add_subrange(sub.lanes, LiveRange::default());
            }
            self.regs.push(reg);
        }
        Piece(self.regs.len() - 1)
    }

    /// Rewrites the function and its liveness. Returns each new register with the piece that it came from,
    /// or nothing if no piece was opened.
    pub fn finish(mut self, kind: SplitKind) -> PassResult<Vec<(VReg, Piece)>> {
        if self.regs.is_empty() {
            return Ok(Vec::new());
        }
        liveness::inherit_defs(&mut self);
        if self.placement != Placement::AtBorders {
            back_copies::merge(&mut self)?;
        }
        liveness::complete(&mut self)?;
        let (work, mut pieces) = (self.work, Vec::from_iter(self.regs.iter().copied().zip((0..).map(Piece))));
        for &reg in &self.regs {
            work.live[reg].remove_empty_subranges();
            work.live[reg].renumber_values();
        }
        for (number, &reg) in self.regs.iter().enumerate() {
            for part in work.live.split_components(work.f, reg) {
                work.seats.assignment.set_split_from(part, work.seats.assignment.original(reg));
                pieces.push((part, Piece(number)));
            }
        }
        let regs: Vec<VReg> = pieces.iter().map(|(reg, _)| *reg).collect();
        work.finish_registers(&regs);
        work.did_split(self.parent.reg, kind, &regs);
        Ok(pieces)
    }

    /// Gives a piece a def of the parent's `value` at `def`, where the parent has one too if `is_inherited`.
    pub(super) fn define(&mut self, piece: Piece, value: ValueId, def: SlotIndex, is_inherited: bool) {
        let interval = &mut self.work.live[self.regs[piece.0]];
        let new = interval.new_value(def);
        let shared = if interval.has_subranges() { Heir::Recomputed } else { Heir::Several };
        let (heir, earlier) = match self.heirs.get(&(piece, value)) {
            None if shared == Heir::Several => (Heir::Only(new), None),
            None => (shared, None),
            Some(&Heir::Only(earlier)) => (shared, Some(earlier)),
            Some(&heir) => (heir, None),
        };
        self.heirs.insert((piece, value), heir);
        for value in earlier.into_iter().chain((heir != Heir::Only(new)).then_some(new)) {
            self.add_dead_def(piece, value, is_inherited);
        }
    }

    /// Makes a value of a piece live at its def, in the lanes that the def writes.
    fn add_dead_def(&mut self, piece: Piece, value: ValueId, is_inherited: bool) {
        let (f, live, reg) = (&*self.work.f, &mut *self.work.live, self.regs[piece.0]);
        if !live[reg].has_subranges() {
            live[reg].add_dead_segment(value);
            return;
        }
        let def = live[reg].def(value);
        let outputs = live.indexes.inst_at(def).into_iter().flat_map(|inst| f.inst(inst).defs());
        let outputs = outputs.filter(|(_, output)| output.reg == reg && !output.is_implicit());
        let written = outputs.fold(LaneMask::NONE, |lanes, (_, output)| lanes | accessed_lanes(f, reg, output.sub));
        for sub in &mut live[reg].subranges {
            let source = || self.parent.subranges.iter().find(|source| source.lanes.contains(sub.lanes));
            let defines =
                |source: &mird_analysis::SubRange| source.value_at(def).is_some_and(|value| source.def(value) == def);
            if if is_inherited { source().is_some_and(defines) } else { sub.lanes.overlaps(written) } {
                sub.add_dead_def(def);
            }
        }
    }

    /// Has a piece's liveness for the parent's `value` worked out from its uses.
    pub(super) fn recompute(&mut self, piece: Piece, value: ValueId) {
        if let Some(Heir::Only(only)) = self.heirs.insert((piece, value), Heir::Recomputed) {
            self.add_dead_def(piece, only, false);
        }
    }

    /// Puts at `at` what gives a piece the parent's `value`, as it is at `point`. Returns where that is defined.
    pub(super) fn hand_over(
        &mut self,
        piece: Piece,
        value: ValueId,
        point: SlotIndex,
        at: At,
    ) -> PassResult<SlotIndex> {
        let (reg, original) = (self.regs[piece.0], self.work.seats.assignment.original(self.parent.reg));
        // A conflict may end at an instruction that is gone, so the rest starts early and the others late.
        let is_late = piece != Piece::REST;
        let def = if let Some(source) = self.cheap_source(original, point) {
            let indexing = if is_late { Indexing::Late } else { Indexing::Early };
            let copy = self.work.live.rematerialize_at(self.work.f, at, (reg.into(), SubReg::NONE), source, indexing);
            self.is_rematerialized[value.index()] = true;
            self.work.observer.record(self.work.f, self.parent.reg, || Decision::Rematerialized {
                def: source,
                copy,
                into: reg,
            });
            self.work.live.index(self.work.f, copy).reg()
        } else {
            let original = &self.work.live[original];
            let lanes = if original.has_subranges() { original.lanes_at(point, LaneMask::ALL) } else { LaneMask::ALL };
            self.build_copy(reg, lanes, at, is_late)?
        };
        self.define(piece, value, def, false);
        Ok(def)
    }

    /// The instruction that computes the value at `point`, if repeating it there is as good as a copy.
    fn cheap_source(&self, original: VReg, point: SlotIndex) -> Option<Inst> {
        let (f, live) = (&*self.work.f, &*self.work.live);
        let source = f.inst(live.indexes.inst_at(live[original].def(live[original].value_at(point)?))?);
        // A copy could write a wider class than the instruction can, and so leave the piece more choices.
        let narrows_class = || {
            let (user, written) = (f.inst(live.indexes.inst_at(point)?), operand_constraint(source, 0)?);
            let widest = largest_legal_super_class(&f.subtarget, f.class(self.parent.reg));
            Some(constrain_by_bundle(user, source.reg_at(0)?.virt()?, widest)?.has_sub_class(written))
        };
        let is_cheap = source.desc().is_as_cheap_as_a_move() && live.can_rematerialize_at(f, source.id, point);
        (is_cheap && narrows_class() != Some(true)).then_some(source.id)
    }

    /// Copies `lanes` of the parent to `reg`, by a bundle of copies if no one index names them.
    fn build_copy(&mut self, reg: VReg, lanes: LaneMask, at: At, is_late: bool) -> PassResult<SlotIndex> {
        let (f, live, parent) = (&mut *self.work.f, &mut *self.work.live, self.parent.reg);
        let origin = at.inst().or_else(|| f.prev_bundle(at)).and_then(|inst| f.inst(inst).origin());
        let opcode = split_copy_opcode(f, parent);
        let is_partial = lanes.any() && !lanes.is_all() && lanes != f.lanes(parent);
        let parts = if is_partial { f.class(parent).covering_sub_regs(lanes) } else { Some(vec![SubReg::NONE]) };
        let parts =
            parts.ok_or_else(|| PassError::new(format!("no copies can move just the lanes 0x{lanes} of {parent}")))?;
        let mut def = SlotIndex::ZERO;
        for (number, part) in parts.into_iter().enumerate() {
            let flags = if number == 0 { RegFlags::UNDEF.when(is_partial) } else { RegFlags::INTERNAL };
            let output = RegOperand::def(reg).with_sub(part).with(flags);
            let inst = if lanes.is_empty() {
                f.build(at, op::IMPLICIT_DEF).operand(output).finish()
            } else {
                let input = RegOperand::read(parent).with_sub(part);
                f.build(at, opcode).operand(output).operand(input).flags(InstFlags::SPLIT_COPY).finish()
            };
            f.set_origin(inst, origin);
            match number {
                0 if is_late => def = live.indexes.insert_late(f, inst).reg(),
                0 => def = live.indexes.insert(f, inst).reg(),
                _ => f.set_bundled_with_prev(inst, true),
            }
        }
        if is_partial {
            live.virt[reg].refine_subranges(f, &live.indexes, lanes, SubReg::NONE, |sub| {
                sub.add_dead_def(def);
            });
        }
        Ok(def)
    }
}
