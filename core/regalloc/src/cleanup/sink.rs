//! `postra-machine-sink`: moves a copy into the one successor that needs its result.
//!
//! It needs physical registers and live-in lists, and keeps those lists true. The successor must have no other
//! predecessor.
//!
//! ```text
//! bb.0:  $vgpr1 = COPY $vgpr0              bb.0:  S_CBRANCH_SCC1 %bb.2
//!        S_CBRANCH_SCC1 %bb.2      =>      bb.1:  $vgpr1 = COPY $vgpr0
//! bb.1:  liveins: $vgpr1
//! ```

use mird_analysis::physical::{Footprint, LiveUnits};
use mird_analysis::{Context, PassResult};
use mird_isa as isa;
use mird_mir::{At, Block, DebugLoc, Function, Inst, InstRef, OperandRef, Reg, RegFlags, RegOperand};
use mird_target::PhysReg;
use smallvec::SmallVec;

/// Runs the pass.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    for block in f.blocks().to_vec() {
        cx.poll()?;
        if f[block].successors().iter().any(|successor| can_receive(f, *successor)) {
            sink_from(f, block);
        }
    }
    Ok(())
}

fn can_receive(f: &Function, block: Block) -> bool {
    !f[block].live_ins.is_empty() && f[block].predecessors().len() == 1
}

/// A successor, and what is live on entry to it.
struct Exit {
    block: Block,
    can_receive: bool,
    live: LiveUnits,
}

/// What lies below a point of a block. It is summed up only as far as some copy asks.
struct Below {
    from: At,
    footprint: Footprint,
    /// The debug values that would still be true at the end of the block, last first.
    debug_values: Vec<Inst>,
}

impl Below {
    fn extend_to(&mut self, f: &Function, at: At) {
        for inst in f.bundles_between(at, std::mem::replace(&mut self.from, at)).rev().map(|inst| f.inst(inst)) {
            if !inst.is_debug() {
                self.footprint.add(inst);
            } else if inst.is_debug_value() && !is_held_back(inst, &self.footprint) {
                self.debug_values.push(inst.id);
            }
        }
    }
}

fn sink_from(f: &mut Function, block: Block) {
    let tail = f.bundles(block).rev().take_while(|inst| !f.inst(*inst).is_call());
    let copies: Vec<_> = tail.filter(|inst| f.inst(*inst).is_copy()).collect();
    if copies.is_empty() {
        return;
    }
    let exit = |&block: &Block| Exit { block, can_receive: can_receive(f, block), live: LiveUnits::at_start(f, block) };
    let mut exits: Vec<_> = f[block].successors().iter().map(exit).collect();
    let mut below = Below { from: At::End(block), footprint: Footprint::default(), debug_values: Vec::new() };
    for copy in copies {
        // What is known to lie below already rules out most copies.
        let is_free = |f: &Function, below: &Below| !is_held_back(f.inst(copy), &below.footprint);
        let Some((exit, at)) = is_free(f, &below).then(|| destination(f.inst(copy), &exits)).flatten() else {
            continue;
        };
        below.extend_to(f, f.after(copy));
        if is_free(f, &below) {
            take_over_kills(f, copy, &below.footprint);
            move_with_debug_values(f, copy, at, &below.debug_values);
            update_live_ins(f, copy, exits[exit].block);
            exits[exit].live = LiveUnits::at_start(f, exits[exit].block);
        }
    }
}

fn registers(inst: InstRef<'_>) -> impl Iterator<Item = (PhysReg, RegOperand)> + Clone {
    inst.regs().filter_map(|(_, operand)| Some((operand.phys()?, operand)))
}

/// Whether an instruction must stay above those that `below` sums up.
fn is_held_back(inst: InstRef<'_>, below: &Footprint) -> bool {
    registers(inst).any(|(reg, operand)| below.written.overlaps(reg) || (operand.is_def() && below.read.overlaps(reg)))
}

/// The exit that a copy can move to, and its place there.
fn destination(inst: InstRef<'_>, exits: &[Exit]) -> Option<(usize, At)> {
    let f = inst.function;
    if !inst.as_copy().is_some_and(|(to, _)| inst.is_renamable(to)) {
        return None;
    }
    let results = registers(inst).filter(|(_, operand)| operand.is_def()).map(|(reg, _)| reg);
    let index = exits.iter().position(|exit| results.clone().all(|reg| exit.live.overlaps(reg)))?;
    let target = exits[index].block;
    let is_needed_elsewhere =
        exits.iter().any(|exit| exit.block != target && results.clone().any(|reg| exit.live.overlaps(reg)));
    if is_needed_elsewhere || !exits[index].can_receive {
        return None;
    }
    let at = isa::after_prologue(f, f.start(target));
    let mut prologue = f.bundles_between(f.after_phis(target), at).map(|inst| f.inst(inst));
    let conflicts = |other: InstRef<'_>| {
        registers(inst).any(|(reg, operand)| match operand.is_def() {
            true => {
                other.reads(reg)
                    || other.defs().find(|(_, def)| def.reg.overlaps(reg)).is_some_and(|(_, def)| !def.is_dead())
            }
            false => other.modifies(reg),
        })
    };
    (!prologue.any(|other| isa::is_block_prologue(other, Reg::NONE) && conflicts(other))).then_some((index, at))
}

/// Makes a copy that is about to sink the last use of each source that an instruction below it killed.
fn take_over_kills(f: &mut Function, copy: Inst, below: &Footprint) {
    let sources: SmallVec<[(OperandRef, RegOperand); 2]> = f.inst(copy).uses().collect();
    for (at, reg) in sources.into_iter().filter_map(|(at, source)| Some((at, source.phys()?))) {
        let later = f.bundles_between(f.after(copy), At::End(f.block_of(copy)));
        let killer = below.read.overlaps(reg).then(|| { later }.find(|inst| f.inst(*inst).kills(reg))).flatten();
        if let Some(killer) = killer {
            isa::clear_kills_of(f, killer, reg);
            f.set_flag(at, RegFlags::KILL, true);
        }
    }
}

/// Moves a copy, and repeats after it the debug values of its result. The originals name its source, or nothing.
fn move_with_debug_values(f: &mut Function, copy: Inst, at: At, debug_values: &[Inst]) {
    let (own, next) = (f.inst(copy).location(), at.inst().map_or(DebugLoc::None, |next| f.inst(next).location()));
    let merged = isa::merge_locations(f, own, next);
    f.set_location(copy, merged);
    f.move_bundle(copy, at);
    let Some((to, from)) = f.inst(copy).as_copy() else { return };
    for &value in debug_values {
        let is_result =
            |location: &(OperandRef, RegOperand)| location.1.reg.is_physical() && f.inst(copy).modifies(location.1.reg);
        let locations: SmallVec<[_; 2]> = f.inst(value).regs().filter(is_result).collect();
        if locations.is_empty() {
            continue;
        }
        let repeat = f.clone_inst(value);
        f.insert(repeat, at);
        if locations.iter().all(|(_, location)| location.reg == to.reg) {
            locations.into_iter().for_each(|(place, _)| f.set_reg(place, from.reg));
        } else {
            isa::set_debug_value_undefined(f, value);
        }
    }
}

/// Makes a block need the sources of a copy that it received, and no longer the results.
fn update_live_ins(f: &mut Function, copy: Inst, block: Block) {
    let operands: SmallVec<[_; 4]> = registers(f.inst(copy)).collect();
    let data = &mut f[block];
    for &(result, _) in operands.iter().filter(|(_, operand)| operand.is_def()) {
        data.live_ins.retain_mut(|live| {
            if let Some(index) = live.reg.overlaps(result).then(|| live.reg.sub_index_of(result)).flatten() {
                live.lanes &= !index.lanes();
            }
            live.lanes.any() && !result.contains(live.reg)
        });
    }
    operands.iter().filter(|(_, operand)| operand.is_use()).for_each(|(source, _)| data.add_live_in(*source));
    data.sort_live_ins();
}
