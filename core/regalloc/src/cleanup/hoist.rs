//! `machinelicm` after allocation: moves reloads and recomputed values out of outermost loops.
//!
//! It needs physical registers and live-in lists. An instruction moves if nothing else in the loop writes its result
//! or its inputs, and the result becomes live throughout the loop. A loop without a preheader is given one.
//!
//! ```text
//! bb.1:  $sgpr4 = S_MOV_B32 7              bb.0:  $sgpr4 = S_MOV_B32 7
//!        …                         =>      bb.1:  liveins: $sgpr4
//!        S_CBRANCH_SCC1 %bb.1
//! ```

use std::borrow::Cow;
use std::sync::OnceLock;

use mird_analysis::{Context, Dominators, Loop, Loops, PassResult};
use mird_isa as isa;
use mird_mir::{Block, DebugLoc, FrameIndex, Function, Inst, InstRef, ObjectKind, Operand, Pointer, RegFlags, RegMask};
use mird_target::{PhysReg, UnitSet, op};
use rustc_hash::FxHashSet;

/// Runs the pass.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    let jumps_back = |block: &Block| f[*block].successors().iter().any(|next| f.position(*next) <= f.position(*block));
    if !f.blocks().iter().any(jumps_back) {
        return Ok(());
    }
    let dominators = Dominators::compute(f);
    let loops = Loops::compute(f, &dominators);
    for &id in loops.roots().iter().rev() {
        cx.poll()?;
        let split = |f: &mut Function| isa::split_critical_edge(f, loops.predecessor(f, id)?, loops[id].header);
        if let Some(preheader) = loops.preheader(f, id).or_else(|| split(f)) {
            let invariants = Survey::of(Region::new(f, &loops, &dominators, id)).invariants(f, preheader);
            hoist(f, &invariants, &loops[id].blocks, preheader);
        }
    }
    Ok(())
}

/// One loop.
struct Region<'a> {
    f: &'a Function,
    loops: &'a Loops,
    dominators: &'a Dominators,
    id: Loop,
    exiting: Vec<Block>,
    /// Something in it keeps ordinary loads in their place.
    has_barrier: bool,
}

impl<'a> Region<'a> {
    fn new(f: &'a Function, loops: &'a Loops, dominators: &'a Dominators, id: Loop) -> Region<'a> {
        let blocks = loops[id].blocks.iter().copied();
        let exiting = blocks.clone().filter(|block| loops.is_exiting(f, id, *block)).collect();
        let is_barrier = |inst: InstRef<'_>| {
            isa::acts_as_store(inst) || (inst.has_unmodeled_side_effects() && inst.opcode() != op::PSEUDO_PROBE)
        };
        let has_barrier = blocks.flat_map(|block| f.bundles(block)).any(|inst| is_barrier(f.inst(inst)));
        Region { f, loops, dominators, id, exiting, has_barrier }
    }

    /// Whether an instruction with invariant inputs may run before the loop.
    fn may_hoist(&self, inst: InstRef<'_>) -> bool {
        let is_table = |pointer| matches!(pointer, Pointer::GlobalOffsetTable | Pointer::ConstantPool);
        let may_fault = || {
            inst.may_load() && !inst.memory().is_empty() && !inst.memory().iter().any(|access| is_table(access.pointer))
        };
        let always_runs = || self.exiting.iter().all(|exit| self.dominators.dominates(inst.block(), *exit));
        isa::is_safe_to_move(inst, self.has_barrier) && !inst.is_convergent() && (!may_fault() || always_runs())
    }
}

/// An instruction that may turn out to be invariant.
struct Candidate {
    inst: Inst,
    result: PhysReg,
    /// The spill slot that it reloads.
    slot: Option<FrameIndex>,
}

/// What a loop writes.
#[derive(Default)]
struct Survey {
    /// The units that are written or live into a block.
    defined: UnitSet,
    /// The units that get a value in more than one way.
    contested: UnitSet,
    masks: Vec<RegMask>,
    stored: FxHashSet<FrameIndex>,
    candidates: Vec<Candidate>,
}

impl Survey {
    fn of(region: Region<'_>) -> Survey {
        let (f, loops, mut survey) = (region.f, region.loops, Survey::default());
        let is_handler = |block: Block| loops.loop_of(block).is_some_and(|inner| f[loops[inner].header].is_landing_pad);
        for &block in loops[region.id].blocks.iter().filter(|block| !is_handler(**block)) {
            survey.defined.extend(f[block].live_ins.iter().map(|live| live.reg));
            f.bundles(block).for_each(|inst| survey.add(f.inst(inst), &region));
        }
        survey
    }

    fn varies(&self, reg: PhysReg) -> bool {
        self.defined.overlaps(reg) || self.contested.overlaps(reg)
    }

    fn add(&mut self, inst: InstRef<'_>, region: &Region<'_>) {
        let f = inst.function;
        let (mut result, mut is_sole_writer, mut has_varying_input) = (None, true, false);
        for operand in inst.operands() {
            match (*operand, operand.reg().phys()) {
                (Operand::Frame(slot), _) => {
                    has_varying_input = true;
                    let stores_there =
                        inst.memory().iter().any(|access| access.is_store() && access.pointer == Pointer::Frame(slot));
                    if inst.may_store() && (stores_there || inst.memory().is_empty()) {
                        self.stored.insert(slot);
                    }
                }
                (Operand::Mask(mask), _) if !self.masks.contains(&mask) => {
                    self.masks.push(mask);
                    self.contested.union_with(&endangered_units(f, mask));
                }
                (Operand::Reg(input), Some(reg)) if input.is_use() => {
                    has_varying_input = has_varying_input || self.varies(reg)
                }
                (Operand::Reg(def), Some(reg)) => {
                    is_sole_writer &= def.is_dead() || result.replace(reg).is_none();
                    is_sole_writer &= self.define(reg);
                }
                _ => {}
            }
        }
        let Some(result) = result.filter(|_| is_sole_writer) else { return };
        let reload =
            isa::stack_load(inst).map(|(_, slot)| slot).filter(|slot| f.frame[*slot].kind == ObjectKind::SpillSlot);
        if reload.is_some() || (!has_varying_input && region.may_hoist(inst)) {
            self.candidates.push(Candidate { inst: inst.id, result, slot: reload });
        }
    }

    /// Notes a write, and returns whether it is the first way in which `reg` gets a value.
    fn define(&mut self, reg: PhysReg) -> bool {
        let is_first = !self.varies(reg);
        if self.defined.contains_all(reg) {
            self.contested.insert(reg);
        } else if !is_first {
            reg.units()
                .filter(|unit| self.defined.contains_unit(*unit))
                .for_each(|unit| self.contested.insert_unit(unit));
        }
        self.defined.insert(reg);
        is_first
    }

    /// The candidates that nothing in the loop, nor the preheader's first terminator, disturbs.
    fn invariants(mut self, f: &Function, preheader: Block) -> Vec<Candidate> {
        let terminator = f.first_terminator(preheader).inst().map(|inst| f.inst(inst));
        let mut candidates = std::mem::take(&mut self.candidates);
        candidates.retain(|&Candidate { inst, result, slot }| {
            !slot.is_some_and(|slot| self.stored.contains(&slot))
                && !self.contested.overlaps(result)
                && !terminator.is_some_and(|branch| branch.regs().any(|(_, operand)| operand.reg.overlaps(result)))
                && !f.inst(inst).uses().any(|(_, input)| input.phys().is_some_and(|reg| self.varies(reg)))
        });
        candidates
    }
}

/// The units of every register that a mask does not preserve. As in llc, that takes in a preserved register that
/// shares a tuple with a clobbered one.
fn endangered_units(f: &Function, mask: RegMask) -> Cow<'static, UnitSet> {
    static NAMED: [OnceLock<UnitSet>; 32] = [const { OnceLock::new() }; 32];
    let compute = || PhysReg::all().filter(|reg| f.pools.clobbers(mask, *reg)).collect();
    match mask {
        RegMask::Named(named) => Cow::Borrowed(NAMED[usize::from(named.0)].get_or_init(compute)),
        RegMask::Custom(_) => Cow::Owned(compute()),
    }
}

/// Moves instructions to the preheader, and keeps their results live all around the loop.
fn hoist(f: &mut Function, invariants: &[Candidate], blocks: &[Block], preheader: Block) {
    if invariants.is_empty() {
        return;
    }
    for &Candidate { inst, result, .. } in invariants {
        f.move_bundle(inst, f.first_terminator(preheader));
        f.set_location(inst, DebugLoc::None);
        for &block in blocks {
            if !f[block].is_live_in(result) {
                f[block].add_live_in(result);
            }
        }
    }
    let results: UnitSet = invariants.iter().map(|candidate| candidate.result).collect();
    let inputs = blocks.iter().flat_map(|block| f.bundles(*block)).flat_map(|inst| f.inst(inst).uses());
    let kills = inputs.filter(|(_, input)| input.is_kill() && input.phys().is_some_and(|reg| results.overlaps(reg)));
    for (at, _) in kills.collect::<Vec<_>>() {
        f.set_flag(at, RegFlags::KILL, false);
    }
}
