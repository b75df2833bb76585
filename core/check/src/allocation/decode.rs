//! Sorts the instructions of one function into those that an allocator may add, move or remove, and the rest.

use mird_mir::{Block, Function, Inst, InstRef, MemFlags, Operand, Pointer, RegOperand, address_space};
use mird_target::{op, reg};

use super::cells::{Cells, Span};
use super::program::Formula;
use super::shape::{Shapes, num_stable_operands, object_ranks};
use crate::logic::{self, Logic};
use crate::outcome::{Outcome, Stop};

pub enum Action {
    /// A copy, spill or reload. Cells of `to` beyond the length of `from` become undefined.
    Copy {
        to: Span,
        from: Span,
        all_lanes: bool,
    },
    ToLane {
        vgpr: Span,
        lane: u32,
        from: Span,
    },
    FromLane {
        to: Span,
        vgpr: Span,
        lane: u32,
    },
    Evaluate {
        to: Span,
        formula: Formula,
    },
    /// An instruction with this shape, which both functions have in the same order.
    Anchor(u32),
}

pub struct Step {
    pub inst: Inst,
    pub action: Action,
}

pub struct Decoder<'a, 'f> {
    cells: &'a Cells<'f>,
    shapes: &'a mut Shapes<'f>,
    ranks: Vec<Option<u32>>,
    is_input: bool,
    /// Between the instructions that enable all lanes for a whole-wave copy and restore EXEC.
    all_lanes: bool,
}

pub fn writes_exec(inst: InstRef<'_>) -> bool {
    // A copy of EXEC declares a write only to keep its place.
    let is_real = |operand: RegOperand| !(inst.is_copy() && operand.is_implicit());
    inst.defs().any(|(_, operand)| operand.reg.overlaps(logic::exec(inst.function)) && is_real(operand))
}

/// Whether the instruction's one result depends on its operands alone.
fn is_formula(inst: InstRef<'_>) -> bool {
    let desc = inst.desc();
    let is_constant = |memory: &mird_mir::MemOperand| {
        memory.flags.contains(MemFlags::INVARIANT)
            || matches!(memory.address_space, address_space::CONSTANT | address_space::CONSTANT_32BIT)
            || matches!(memory.pointer, Pointer::GlobalOffsetTable | Pointer::ConstantPool)
            || matches!(memory.pointer, Pointer::Frame(index) if inst.function.frame[index].is_immutable)
    };
    let loads_constant = || !inst.has_ordered_memory_access() && inst.memory().iter().all(is_constant);
    desc.is_rematerializable()
        && desc.num_defs() == 1
        && desc.implicit_defs().is_empty()
        && !(desc.is_dpp() || desc.may_store() || desc.is_terminator())
        && (!desc.may_load() || loads_constant())
        && inst.result().is_some_and(|result| !result.is_tied() && !result.reg.overlaps(reg::EXEC))
}

impl<'a, 'f> Decoder<'a, 'f> {
    pub fn new(cells: &'a Cells<'f>, shapes: &'a mut Shapes<'f>, is_input: bool) -> Decoder<'a, 'f> {
        Decoder { cells, shapes, ranks: object_ranks(cells.f), is_input, all_lanes: false }
    }

    pub fn block(&mut self, block: Block) -> Outcome<Vec<Step>> {
        let f: &'f Function = self.cells.f;
        let mut steps = Vec::new();
        for inst in f.insts(block).map(|inst| f.inst(inst)) {
            let has_size = |operand: RegOperand| {
                (self.is_input || operand.virt().is_none()) && self.cells.operand(operand).is_some()
            };
            if !inst.is_debug() && !inst.regs().all(|(_, operand)| has_size(operand)) {
                let why = if self.is_input { "names a register of no known size" } else { "is not allocated" };
                return Err(Stop::at(f, inst.id, why));
            }
            if inst.is_phi() {
                return Err(Stop::at(f, inst.id, "comes from before two-address form"));
            }
            steps.extend(self.action(inst)?.map(|action| Step { inst: inst.id, action }));
        }
        match f.last_inst(block) {
            Some(last) if self.all_lanes => Err(Stop::at(f, last, "ends its block with all lanes enabled for a copy")),
            _ => Ok(steps),
        }
    }

    fn span(&self, inst: InstRef<'_>, index: usize) -> Span {
        inst.reg_at(index).and_then(|operand| self.cells.operand(operand)).unwrap_or_default()
    }

    /// What an operand reads. The input does not care what it finds in an `undef` one.
    fn source(&self, inst: InstRef<'_>, index: usize) -> Span {
        let span = self.span(inst, index);
        let is_undefined = self.is_input && inst.reg_at(index).is_some_and(RegOperand::is_undef);
        if is_undefined { Span::UNDEFINED.take(span.len) } else { span }
    }

    fn action(&mut self, inst: InstRef<'f>) -> Outcome<Option<Action>> {
        let undefine = |to| Action::Copy { to, from: Span::default(), all_lanes: false };
        if logic::is_annotation(inst) {
            return Ok((self.is_input && inst.is_implicit_def()).then(|| undefine(self.span(inst, 0))));
        }
        if let Some(lost) = self.exec_switch(inst) {
            return Ok(Some(undefine(lost)));
        }
        if let Some(action) = self.transfer(inst)? {
            return Ok(Some(action));
        }
        if self.all_lanes {
            return Err(Stop::at(inst.function, inst.id, "runs while all lanes are enabled for a copy"));
        }
        let is_formula = is_formula(inst);
        let (shape, first_part) = self.shapes.of(inst, is_formula, self.cells, &self.ranks);
        if !is_formula {
            return Ok(Some(Action::Anchor(shape)));
        }
        let to = self.span(inst, 0);
        let explicit = (1..num_stable_operands(inst)).map(|index| self.source(inst, index)).filter(|span| span.len > 0);
        // EXEC only chooses the lanes in which a vector result is written.
        let implicit =
            inst.desc().implicit_uses().iter().filter(|used| **used != reg::EXEC || !self.cells.is_per_lane(to.first));
        let inputs = explicit.chain(implicit.map(|used| Span::of(*used))).collect();
        Ok(Some(Action::Evaluate { to, formula: Formula { shape, first_part, inputs } }))
    }

    /// Follows the instructions around a whole-wave copy, and gives the cells that one of them overwrites.
    fn exec_switch(&mut self, inst: InstRef<'_>) -> Option<Span> {
        let f = inst.function;
        let (keeper, exec) = (f.info.sgpr_for_exec_copy.filter(|_| !self.is_input)?, logic::exec(f));
        let (to, from) = (inst.result()?.phys().filter(|to| *to == keeper || *to == exec)?, *inst.operands().get(1)?);
        let is_move = |inst: InstRef<'_>, to, from: &dyn Fn(&Operand) -> bool| {
            matches!(inst.opcode(), op::S_MOV_B32 | op::S_MOV_B64)
                && inst.result().is_some_and(|result| result.phys() == Some(to))
                && inst.operands().get(1).is_some_and(from)
        };
        let saves = |inst| is_move(f.inst(inst), keeper, &|from| from.reg() == exec);
        let enables = |inst| is_move(f.inst(inst), exec, &|from| *from == Operand::Imm(-1));
        if saves(inst.id) && f.next_inst(inst.id).is_some_and(enables) {
            Some(Span::of(keeper))
        } else if enables(inst.id) && f.prev_inst(inst.id).is_some_and(saves) {
            self.all_lanes = true;
            Some(Span::default())
        } else if matches!(inst.opcode(), op::S_OR_SAVEEXEC_B32 | op::S_OR_SAVEEXEC_B64)
            && (to, from) == (keeper, Operand::Imm(-1))
        {
            self.all_lanes = true;
            Some(Span::of(reg::SCC))
        } else if self.all_lanes
            && to == exec
            && from.reg() == keeper
            && matches!(Logic::of(inst.opcode()), Some(Logic::Unary(logic::Table::FIRST)))
        {
            self.all_lanes = false;
            Some(Span::default())
        } else {
            None
        }
    }

    /// The meaning of an instruction that only moves a value.
    fn transfer(&self, inst: InstRef<'_>) -> Outcome<Option<Action>> {
        let refuse = |why| Stop::at(inst.function, inst.id, why);
        let lane = || {
            let lane = inst.operands().get(2).and_then(Operand::as_imm).filter(|_| !self.is_input);
            let lane = lane.filter(|lane| (0..inst.function.subtarget.wave_size().into()).contains(lane));
            lane.map(|lane| lane as u32).ok_or_else(|| refuse("is no lane spill that allocation could have added"))
        };
        let (first, second) = (self.span(inst, 0), self.source(inst, 1));
        Ok(Some(match inst.opcode() {
            op::COPY | op::WWM_COPY if self.is_plain_copy(inst) => {
                // A copy of an undefined register is never carried out.
                let is_dropped = inst.reg_at(1).is_some_and(RegOperand::is_undef) && first != second;
                let from = second.take(if is_dropped { 0 } else { first.len });
                Action::Copy { to: first, from, all_lanes: self.all_lanes || inst.opcode() == op::WWM_COPY }
            }
            op::SI_SPILL_S32_TO_VGPR if first.len == 2 => Action::ToLane { vgpr: first, lane: lane()?, from: second },
            op::SI_RESTORE_S32_FROM_VGPR if second.len == 2 => {
                Action::FromLane { to: first, vgpr: second, lane: lane()? }
            }
            opcode if inst.desc().is_spill() => {
                let slot = inst.operands().get(1).and_then(Operand::as_frame).map(|index| self.cells.slot(index));
                let has_offset =
                    inst.operands().iter().any(|operand| operand.as_imm().is_some_and(|offset| offset != 0));
                let slot = slot.filter(|slot| slot.len >= first.len && !has_offset);
                let slot = slot.ok_or_else(|| refuse("does not name a spill slot of its size"))?.take(first.len);
                let (to, from) = if inst.result().is_some() { (first, slot) } else { (slot, self.source(inst, 0)) };
                Action::Copy { to, from, all_lanes: self.all_lanes || opcode.name().starts_with("SI_SPILL_WWM") }
            }
            _ => return Ok(None),
        }))
    }

    /// Whether a copy moves bits as they are, which one to or from `$scc` or from a vector to a scalar does not.
    fn is_plain_copy(&self, inst: InstRef<'_>) -> bool {
        let has_halves = |index| {
            let operand = inst.reg_at(index).filter(|operand| !operand.reg.is_none());
            operand.is_some_and(|it| {
                it.phys().is_none_or(|reg| reg.units().len() as u32 * 16 == reg.size_in_bits() && reg != reg::SCC)
            })
        };
        let is_vector = |index| self.cells.is_per_lane(self.span(inst, index).first);
        has_halves(0) && has_halves(1) && (is_vector(0) || !is_vector(1)) && !writes_exec(inst)
    }
}
