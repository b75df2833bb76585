//! Walks each block and switches EXEC wherever the next instruction cannot run in the present mode.

use mird_analysis::PassResult;
use mird_analysis::context::Cancel;
use mird_isa::{Wave, may_read_exec};
use mird_mir::{At, Block, Inst, InstRef, Reg};
use mird_target::{Name, op};
use rustc_hash::FxHashMap;

use super::needs::{BlockNeeds, InstNeeds, Needs};
use super::place::minds_empty_exec;
use super::{Modes, Rewriter};

/// The mode that each switch leads to.
type Switches = FxHashMap<Inst, Modes>;

/// The mode at a point of a block, and how to get back from it.
struct State {
    mode: Modes,
    /// In the entry block EXEC holds every live lane, so its quads can be worked out again.
    can_rederive_quads: bool,
    saved_quads: Option<Reg>,
    /// In strict code: the mode before it, and the register that holds EXEC from then.
    suspended: Option<(Modes, Reg)>,
}

/// What the code at a point allows, and needs later.
#[derive(Clone, Copy)]
struct Demand {
    allowed: Modes,
    later: Modes,
}

impl Demand {
    /// `usual` is what an instruction allows that reads EXEC and has no need of its own.
    fn of(inst: InstRef, needs: InstNeeds, usual: Modes) -> Demand {
        if !inst.is_terminator() && !may_read_exec(inst) {
            return Demand { allowed: Modes::all(), later: Modes::empty() };
        }
        let own =
            [Modes::STRICT_WAVE, Modes::STRICT_QUADS, Modes::QUADS].into_iter().find(|mode| needs.own.contains(*mode));
        let must_be_exact = inst.is_branch() && needs.later == Modes::EXACT;
        Demand {
            allowed: if must_be_exact { Modes::EXACT } else { own.unwrap_or(usual - needs.barred) },
            later: needs.later,
        }
    }

    fn at_end(needs: BlockNeeds) -> Demand {
        let only = [Modes::QUADS, Modes::EXACT].into_iter().find(|mode| needs.on_exit.contains(*mode));
        Demand { allowed: only.unwrap_or(Modes::RELAXED), later: Modes::empty() }
    }
}

impl Rewriter<'_> {
    /// Adds every switch, then expands the instructions that depend on the mode they end up in.
    pub(super) fn switch_modes(&mut self, needs: &mut Needs, entry: Block, cancel: Cancel) -> PassResult {
        needs.blocks[entry].on_entry |= needs.used & Modes::QUADS;
        let mut switches = Switches::default();
        let mut initial = Vec::new();
        for &block in &needs.order {
            cancel.poll()?;
            initial.push(self.switch_in_block(needs, block, block == entry, &mut switches));
        }
        for (&block, mode) in needs.order.iter().zip(initial) {
            self.expand_in_block(block, mode, &switches)?;
        }
        Ok(())
    }

    /// Returns the mode that the block starts in.
    fn switch_in_block(&mut self, needs: &Needs, block: Block, is_entry: bool, switches: &mut Switches) -> Modes {
        let of_block = needs.blocks[block];
        if !is_entry && of_block.own == Modes::QUADS && of_block.on_exit != Modes::EXACT {
            return Modes::QUADS;
        }
        let wants_quads = of_block.on_entry.contains(Modes::QUADS);
        let initial = if wants_quads && !is_entry { Modes::QUADS } else { Modes::EXACT };
        let mut state = State { mode: initial, can_rederive_quads: is_entry, saved_quads: None, suspended: None };
        let mut at = self.f.after_phis(block);
        let saves_exec = |inst: &Inst| self.f.inst(*inst).as_copy().is_some_and(|(_, from)| from.reg == self.wave.exec);
        if let Some(copy) = at.inst().filter(|_| is_entry).filter(saves_exec) {
            at = self.f.after(copy);
        }
        let mut usual = if wants_quads && is_entry { Modes::QUADS } else { Modes::RELAXED };
        // The earliest places for a switch between relaxed modes, and for one to or from a strict mode.
        let (mut relaxed_from, mut strict_from) = (at, at);
        loop {
            let demand = match at.inst() {
                Some(inst) => Demand::of(self.f.inst(inst), needs.insts[inst], usual),
                None => Demand::at_end(of_block),
            };
            if !demand.allowed.intersects(state.mode) {
                let first =
                    if (state.mode | demand.allowed).intersects(Modes::STRICT) { strict_from } else { relaxed_from };
                self.switch(&mut state, demand, (first, at), switches);
            }
            let Some(inst) = at.inst() else { return initial };
            (at, usual) = (self.f.after(inst), Modes::RELAXED);
            if demand.allowed != Modes::all() {
                strict_from = at;
                if demand.allowed != Modes::RELAXED {
                    relaxed_from = at;
                }
            }
        }
    }

    /// Changes to a mode that `demand` allows, somewhere from `first` to `last`.
    fn switch(&mut self, state: &mut State, demand: Demand, (first, last): (At, At), switches: &mut Switches) {
        let Demand { allowed, later } = demand;
        let relaxed = state.suspended.map_or(state.mode, |(mode, _)| mode);
        let narrows = relaxed == Modes::QUADS && allowed == Modes::EXACT;
        let widens = relaxed == Modes::EXACT && allowed == Modes::QUADS;
        let returns_to_quads = narrows && later.contains(Modes::QUADS);
        // An exact stretch inside code on quads may run with no lane at all, so it is kept short.
        let is_delicate = || self.f.bundles_between(first, last).any(|inst| minds_empty_exec(self.f.inst(inst)));
        let late = if (returns_to_quads || widens) && is_delicate() { narrows } else { allowed == Modes::QUADS };
        let overwrites_scc = state.mode == Modes::QUADS
            || allowed.intersects(Modes::STRICT)
            || (allowed.contains(Modes::QUADS) && state.can_rederive_quads);
        let at = match (overwrites_scc, late) {
            (true, _) => self.place_clear_of_scc(first, last, late),
            (false, true) => last,
            (false, false) => first,
        };
        if let Some((mode, saved)) = state.suspended.take() {
            let opcode = if state.mode == Modes::STRICT_WAVE { op::EXIT_STRICT_WWM } else { op::EXIT_STRICT_WQM };
            let leave = self.f.build(at, opcode).def(self.wave.exec).read(saved).finish();
            switches.insert(self.indexed(leave), mode);
            self.refresh(saved);
            state.mode = mode;
        }
        let inst = if allowed.intersects(Modes::STRICT) {
            let saved = self.new_mask();
            state.suspended = Some((state.mode, saved));
            let opcode = if allowed == Modes::STRICT_WAVE { op::ENTER_STRICT_WWM } else { op::ENTER_STRICT_WQM };
            self.f.build(at, opcode).def(saved).imm(-1).finish()
        } else if narrows {
            state.saved_quads = (returns_to_quads && !state.can_rederive_quads).then(|| self.new_mask());
            self.narrow_to_live(at, state.saved_quads)
        } else if widens {
            let Wave { exec, wqm, .. } = *self.wave;
            let (opcode, source) = state.saved_quads.map_or((wqm, exec.into()), |saved| (op::COPY, saved));
            self.f.build(at, opcode).def(exec).read(source).finish()
        } else {
            return;
        };
        switches.insert(self.indexed(inst), allowed);
        state.mode = allowed;
        if let Some(saved) = state.saved_quads.take_if(|_| widens) {
            self.refresh(saved);
        }
    }

    fn narrow_to_live(&mut self, at: At, save_in: Option<Reg>) -> Inst {
        let Wave { exec, and, and_term, and_saveexec, and_saveexec_term, .. } = *self.wave;
        let f = &mut *self.f;
        let terminators = f.first_terminator(f.block_at(at));
        let is_terminator = at
            .inst()
            .is_none_or(|inst| f.bundles_between(terminators, At::End(f.block_of(inst))).skip(1).any(|it| it == inst));
        let narrow = match save_in {
            Some(saved) => f.build(at, if is_terminator { and_saveexec_term } else { and_saveexec }).def(saved),
            None => f.build(at, if is_terminator { and_term } else { and }).def(exec).read(exec),
        };
        narrow.read(self.live_mask).finish()
    }

    fn expand_in_block(&mut self, block: Block, mut mode: Modes, switches: &Switches) -> PassResult {
        let (mut block_ends, mut active_lanes) = (Vec::new(), None);
        for inst in self.f.bundles(block).collect::<Vec<_>>() {
            mode = switches.get(&inst).copied().unwrap_or(mode);
            let view = self.f.inst(inst);
            match view.opcode() {
                op::SI_KILL_I1_TERMINATOR | op::SI_KILL_F32_COND_IMM_TERMINATOR | op::SI_DEMOTE_I1 => {
                    block_ends.extend(self.expand_kill(inst, mode == Modes::QUADS)?);
                }
                op::ENTER_STRICT_WWM => active_lanes = view.result().and_then(|saved| saved.virt()),
                op::EXIT_STRICT_WWM => active_lanes = None,
                op::V_SET_INACTIVE_B32 => {
                    let (Some(active), Some(selector)) = (active_lanes, view.find(Name::Src2)) else { continue };
                    let Some(placeholder) = self.f.operand(selector).as_reg() else { continue };
                    self.f.constrain_class(active, self.wave.mask_class);
                    self.f.set_reg(selector, active);
                    self.shrink(placeholder.reg);
                }
                _ => {}
            }
        }
        block_ends.into_iter().for_each(|inst| self.end_block_at(inst));
        Ok(())
    }
}
