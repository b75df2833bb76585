//! Where in a block the value changes from one piece to another.
//!
//! In the sketches, `=` is the piece that enters or leaves in a register, `-` a piece local to the block,
//! `_` the rest, `o` an access and `x` a conflict.

use mird_analysis::{PassResult, SlotIndex};
use mird_isa::{after_prologue_and_debug, as_any_copy};
use mird_mir::At;
use mird_target::op;

use super::editor::{Editor, Placement};
use super::uses::{BlockUses, Bounds};
use super::zones::Piece;
use crate::greedy::region::Conflict;

/// The piece at one end of a block, and where others need the register that it is meant for. `None` is the rest.
pub type End = Option<(Piece, Conflict)>;

impl Editor<'_, '_> {
    /// The place before the instruction at `index`, or the end of the block that ends there.
    pub(super) fn place_before(&self, index: SlotIndex) -> At {
        let indexes = &self.work.live.indexes;
        indexes.inst_at(index).map_or_else(|| self.place_after(index, true), At::Before)
    }

    /// The place after the instruction at `index`. That of a removed instruction is before the next one.
    fn place_after(&self, index: SlotIndex, is_end: bool) -> At {
        let indexes = &self.work.live.indexes;
        let block = if is_end { indexes.block_before(index.base()) } else { indexes.block_at(index) };
        let next = || indexes.insts_between(index.base(), indexes.block_end(block)).next();
        let otherwise = || next().map_or(At::End(block), |(_, inst)| At::Before(inst));
        indexes.inst_at(index).map_or_else(otherwise, |inst| self.work.f.after(inst))
    }

    /// Copies the value into a piece before the instruction at `index`. Returns where the piece begins.
    fn enter_before(&mut self, piece: Piece, index: SlotIndex) -> PassResult<SlotIndex> {
        let Some(value) = self.parent.value_at(index.base()) else { return Ok(index.base()) };
        self.hand_over(piece, value, index.base(), self.place_before(index))
    }

    fn enter_after(&mut self, piece: Piece, index: SlotIndex) -> PassResult<SlotIndex> {
        let Some(value) = self.parent.value_at(index.dead()) else { return Ok(index.dead()) };
        self.hand_over(piece, value, index.dead(), self.place_after(index, false))
    }

    /// Gives a piece the value from as late in the block as can be. Returns from where.
    fn enter_at_end(&mut self, piece: Piece, bounds: Bounds) -> PassResult<SlotIndex> {
        let last = self.work.live.indexes.prev_slot(bounds.end);
        let point = last.min(bounds.last_split);
        let Some(value) = self.parent.value_at(last).and(self.parent.value_at(point)) else { return Ok(bounds.end) };
        let start = self.hand_over(piece, value, point, self.place_before(bounds.last_split))?;
        self.zones.add(piece, start, bounds.end);
        Ok(start)
    }

    /// Copies the value back into the rest before the instruction at `index`. Returns where the rest takes over.
    fn leave_before(&mut self, index: SlotIndex) -> PassResult<SlotIndex> {
        let Some(value) = self.parent.value_at(index.base()) else { return Ok(index.early()) };
        self.hand_over(Piece::REST, value, index.base(), self.place_before(index))
    }

    fn leave_after(&mut self, index: SlotIndex) -> PassResult<SlotIndex> {
        let indexes = &self.work.live.indexes;
        let Some(value) = self.parent.value_at(index.dead()) else { return Ok(indexes.next_slot(index.dead())) };
        let reads = |inst| self.work.f.inst(inst).reads_and_writes(self.parent.reg).0;
        let only_reads = !self.parent.def(value).same_inst(index) && indexes.inst_at(index).is_some_and(reads);
        if self.placement != Placement::AtBorders && only_reads {
            // A copy before the last reader ends the piece as soon as it can end.
            self.recompute(Piece::REST, value);
            self.hand_over(Piece::REST, value, index, self.place_before(index))?;
            return Ok(index);
        }
        self.hand_over(Piece::REST, value, index.dead(), self.place_after(index, false))
    }

    fn leave_at_top(&mut self, piece: Piece, bounds: Bounds) -> PassResult {
        let Some(value) = self.parent.value_at(bounds.start) else { return Ok(()) };
        let at =
            after_prologue_and_debug(self.work.f, self.work.f.start(bounds.block), self.regs[Piece::REST.0].into());
        let end = self.hand_over(Piece::REST, value, bounds.start, at)?;
        self.zones.add(piece, bounds.start, end);
        Ok(())
    }

    /// Copies the value back before the terminators, and lets the piece still serve those up to `last`.
    fn leave_before_terminators(&mut self, piece: Piece, bounds: Bounds, last: SlotIndex) -> PassResult<SlotIndex> {
        let copy = self.leave_before(bounds.last_split)?;
        if let Some(value) = self.parent.value_at(copy) {
            self.recompute(Piece::REST, value);
        }
        let mut outputs =
            self.work.live.indexes.inst_at(last).into_iter().flat_map(|inst| self.work.f.inst(inst).defs());
        if !outputs.any(|(_, output)| output.reg == self.parent.reg && output.is_tied() && !output.is_implicit()) {
            self.zones.add(piece, copy, last);
        }
        Ok(copy)
    }

    /// Gives the accesses from `first` to `last`, which are in one block, a new piece.
    pub fn isolate(&mut self, first: SlotIndex, last: SlotIndex) -> PassResult {
        let piece = self.open();
        let (start, end) = (self.enter_before(piece, first)?, self.leave_after(last)?);
        self.zones.add(piece, start, end);
        Ok(())
    }

    /// Routes the value through a block with uses.
    pub fn route_with_uses(&mut self, uses: &BlockUses, entry: End, exit: End) -> PassResult {
        match (entry, exit) {
            (Some(_), Some(_)) => self.route_across(uses.bounds, entry, exit),
            (Some((piece, conflict)), None) => self.route_entering(uses, piece, conflict.first),
            (None, Some((piece, conflict))) => self.route_leaving(uses, piece, conflict),
            (None, None) if self.is_worth_a_piece(uses) => self.route_within(uses),
            (None, None) => Ok(()),
        }
    }

    /// A lone access is worth a piece only if the rest could then move to a larger class.
    fn is_worth_a_piece(&self, uses: &BlockUses) -> bool {
        let (f, live, reg) = (&*self.work.f, &*self.work.live, self.parent.reg);
        let is_copy = |inst| as_any_copy(f.inst(inst)).is_some() || f.inst(inst).opcode() == op::SUBREG_TO_REG;
        let is_original_end = || {
            let original = &live[self.work.seats.assignment.original(reg)];
            let ending =
                || original.segment_at(uses.first.just_before()).is_some_and(|segment| segment.end == uses.first);
            original.segment_at(uses.first).map_or_else(ending, |segment| segment.start == uses.first)
        };
        !uses.first.same_inst(uses.last)
            || (self.work.orders.is_proper_sub_class(f, f.class(reg))
                && ((uses.is_live_in && uses.is_live_out)
                    || (!live.indexes.inst_at(uses.first).is_some_and(is_copy) && is_original_end())))
    }

    /// `__o--o__`
    fn route_within(&mut self, uses: &BlockUses) -> PassResult {
        let piece = self.open();
        let start = self.enter_before(piece, uses.first.min(uses.bounds.last_split))?;
        let end = self.leave_after_uses(piece, uses)?;
        self.zones.add(piece, start, end);
        Ok(())
    }

    fn leave_after_uses(&mut self, piece: Piece, uses: &BlockUses) -> PassResult<SlotIndex> {
        if !uses.is_live_out || uses.last < uses.bounds.last_split {
            self.leave_after(uses.last)
        } else {
            self.leave_before_terminators(piece, uses.bounds, uses.last)
        }
    }

    /// `==o==o__x__`, or `==o=-x-o___` if the conflict comes before the last access.
    fn route_entering(&mut self, uses: &BlockUses, piece: Piece, conflict: SlotIndex) -> PassResult {
        let is_late = uses.last >= uses.bounds.last_split;
        let end = if !uses.is_live_out && conflict >= uses.last {
            uses.last
        } else if conflict > uses.last.dead() {
            self.leave_after_uses(piece, uses)?
        } else {
            let local = self.open();
            let end = self.leave_after_uses(local, uses)?;
            let start =
                self.enter_before(local, if uses.is_live_out && is_late { end.min(conflict) } else { conflict })?;
            self.zones.add(local, start, end);
            start
        };
        self.zones.add(piece, uses.bounds.start, end);
        Ok(())
    }

    /// `__x__o==o==`, or `___o-x-=o==` if the conflict lasts beyond the first access.
    fn route_leaving(&mut self, uses: &BlockUses, piece: Piece, conflict: Conflict) -> PassResult {
        let start = if !uses.is_live_in && conflict.last <= uses.first {
            uses.first
        } else if conflict.last < uses.first.base() {
            self.enter_before(piece, uses.first.min(uses.bounds.last_split))?
        } else {
            let (end, local) = (self.enter_after(piece, conflict.last)?, self.open());
            let start = self.enter_before(local, end.min(uses.first))?;
            self.zones.add(local, start, end);
            end
        };
        self.zones.add(piece, start, uses.bounds.end);
        Ok(())
    }

    /// Routes the value from one end of a block to the other, whatever uses lie between.
    pub fn route_across(&mut self, bounds: Bounds, entry: End, exit: End) -> PassResult {
        let ((from, ahead), (to, behind)) = match (entry, exit) {
            (Some(entry), Some(exit)) => (entry, exit),
            (Some((piece, _)), None) => return self.leave_at_top(piece, bounds),
            (None, Some((piece, _))) => return self.enter_at_end(piece, bounds).map(drop),
            (None, None) => return Ok(()),
        };
        let switch = if from == to && ahead.is_none() {
            bounds.end
        } else if from == to || ahead.first.base() <= behind.last.dead() {
            // `==__x__x__==`
            let start = self.enter_after(to, behind.last)?;
            self.zones.add(to, start, bounds.end);
            self.leave_before(ahead.first)?
        } else if ahead.first < bounds.last_split {
            // One register is needed early and the other late, so one copy between them does.
            let start = self.enter_before(to, ahead.first)?;
            self.zones.add(to, start, bounds.end);
            start
        } else {
            self.enter_at_end(to, bounds)?
        };
        self.zones.add(from, bounds.start, switch);
        Ok(())
    }
}
