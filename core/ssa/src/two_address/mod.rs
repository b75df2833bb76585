//! `twoaddressinstruction`: makes tied operands name one register, and turns `REG_SEQUENCE` and
//! `INSERT_SUBREG` into copies.
//!
//! A tied input is copied to the result first. Where the input lives on, so that the copy would stay, the pass
//! tries to swap sources, to reorder instructions or to use an opcode without the tie. It keeps live variables
//! or intervals up to date, and leaves SSA form.
//!
//! ```text
//! %2 = V_FMAC_F32_e32 %0, %1, killed %3       %2 = COPY killed %3
//!                                             %2 = V_FMAC_F32_e32 %0, %1, %2
//! ```

mod affinity;
mod commute;
mod copies;
mod kills;
mod reorder;
mod three_address;
mod ties;
mod tuples;

use affinity::Affinities;
use cranelift_entity::SecondaryMap;
use mird_analysis::{Analyses, Context, PassResult};
use mird_mir::{Function, Inst, Reg};
use mird_target::op;
use ties::{Tie, TieOrder};

/// Runs the pass.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    let mut order = TieOrder::default();
    let mut walk = Walk { analyses: &mut cx.analyses, distances: SecondaryMap::new(), distance: 0, affinities: None };
    for block in f.blocks().to_vec() {
        // Affinities only steer the choice for a tied instruction, so a block without one needs none.
        let has_ties = || f.bundles(block).any(|inst| ties::has_ties(f.inst(inst)));
        walk.affinities = (cx.options.opt_level > 0 && !f.ir().attributes.has(mird_ir::Attr::OptNone) && has_ties())
            .then(Affinities::default);
        walk.distance = 0;
        let mut next = f.first_inst(block);
        while let Some(inst) = next {
            cx.cancel.poll()?;
            next = if f.inst(inst).is_debug() { f.next_bundle(inst) } else { walk.visit(f, &mut order, inst)? };
        }
    }
    Ok(())
}

/// The state of the walk through one block.
struct Walk<'a> {
    analyses: &'a mut Analyses,
    /// The position in its block, from 1, of each instruction that was visited. 0 for the others.
    distances: SecondaryMap<Inst, u32>,
    /// The position of the instruction at hand.
    distance: u32,
    /// `None` where nothing is to be improved.
    affinities: Option<Affinities>,
}

/// An instruction that needs no copy, or none yet.
struct Resolved {
    inst: Inst,
    /// Where the walk goes on.
    next: Option<Inst>,
}

impl Walk<'_> {
    /// Rewrites one instruction, and returns the next one to visit.
    fn visit(&mut self, f: &mut Function, order: &mut TieOrder, mut inst: Inst) -> PassResult<Option<Inst>> {
        let mut next = f.next_bundle(inst);
        if f.inst(inst).opcode() == op::REG_SEQUENCE {
            inst = tuples::expand_sequence(f, self.analyses, inst)?;
        }
        self.distance += 1;
        if self.distances[inst] == 0 {
            self.distances[inst] = self.distance;
        }
        if let Some(affinities) = &mut self.affinities {
            affinities.note_copy(f, self.analyses, &self.distances, inst);
        }
        if ties::has_ties(f.inst(inst)) {
            let open = ties::collect_open(f, order, inst)?;
            let resolved = match &open[..] {
                [group] if group.len() == 1 => self.avoid_copy(f, inst, group[0]),
                _ => None,
            };
            if let Some(resolved) = resolved {
                (inst, next) = (resolved.inst, resolved.next);
            } else {
                open.iter().for_each(|group| self.copy_inputs(f, inst, group));
                if f.inst(inst).opcode() == op::INSERT_SUBREG {
                    tuples::insertion_to_copy(f, self.analyses, inst)?;
                }
            }
        }
        if let Some(affinities) = &mut self.affinities {
            affinities.forget_clobbered(f.inst(inst));
        }
        Ok(next)
    }

    /// Tries each way to do without the copy for an instruction's only tie, or to make it removable.
    fn avoid_copy(&mut self, f: &mut Function, inst: Inst, tie: Tie) -> Option<Resolved> {
        let affinities = self.affinities.as_mut()?;
        let (result, input) = (tie.result(f).reg, tie.input(f).reg);
        let input_dies = kills::dies_for_good(f, self.analyses, inst, input, true);
        if result.is_virtual() {
            affinities.follow_uses(f, self.analyses, &self.distances, f.block_of(inst), result);
        }
        let is_convertible = f.inst(inst).any_in_bundle(|member| member.desc().is_convertible_to_three_address());
        if self.commute(f, inst, tie, input_dies) {
            let input = tie.input(f).reg;
            let input_dies = kills::dies_for_good(f, self.analyses, inst, input, true);
            return if is_convertible { self.untie(f, inst, result, input, input_dies) } else { None };
        }
        let virtual_input = input.virt()?;
        self.sink_below_last_reader(f, inst, virtual_input)
            .or_else(|| if is_convertible { self.untie(f, inst, result, input, input_dies) } else { None })
            .or_else(|| self.hoist_last_reader(f, inst, virtual_input))
    }

    /// Changes to an opcode without the tie, if the copy could not be coalesced.
    fn untie(&mut self, f: &mut Function, inst: Inst, result: Reg, input: Reg, input_dies: bool) -> Option<Resolved> {
        let affinities = self.affinities.as_mut()?;
        if input_dies && !affinities.pull_apart(input, result) {
            return None;
        }
        let inst = three_address::convert(f, self.analyses, inst)?;
        affinities.part(input, result);
        self.distances[inst] = self.distance;
        Some(Resolved { inst, next: f.next_bundle(inst) })
    }
}
