//! Spill weights and copy hints.
//!
//! A weight is how often a register is read and written, divided by the length of its life. Every sum is made
//! in llc's order and precision, since the last bit can decide an eviction.

use fixedbitset::FixedBitSet;
use mird_analysis::allocation::Assignment;
use mird_analysis::{LiveInterval, LiveIntervals, SlotIndexes, ValueId};
use mird_isa::{as_any_copy, call_mask, is_rematerializable};
use mird_mir::{Block, Function, Inst, InstRef, Reg, RegOperand, VReg};
use mird_target::class;
use smallvec::SmallVec;

use super::work::Flow;

/// Added to every length, so that the weight of a short range depends on its uses more than on its gaps.
const BASE_LENGTH: u32 = 25 * SlotIndexes::STRIDE;
const LOOP_CARRIED_FACTOR: f32 = 3.0;
const HINTED_FACTOR: f32 = 1.01;

/// The weight of accesses of a total `frequency` that are spread over `length`.
#[inline]
pub fn density(frequency: f32, length: u32) -> f32 {
    frequency / length.wrapping_add(BASE_LENGTH) as f32
}

/// The larger of two weights. They are never NaN, so this needs none of the care that `f32::max` takes.
#[inline]
pub fn heavier(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Whether `inst` copies one whole register to another, in all lanes or in the active ones.
pub fn as_full_copy(inst: InstRef<'_>) -> Option<(RegOperand, RegOperand)> {
    as_any_copy(inst).filter(|(to, from)| to.sub.is_none() && from.sub.is_none())
}

/// The registers that some copy names, by number.
pub fn copied_registers(f: &Function) -> FixedBitSet {
    let mut copied = FixedBitSet::with_capacity(f.num_vregs());
    let copies = (0..f.num_inst_ids() as u32).map(|id| f.inst(Inst(id))).filter(|inst| as_any_copy(*inst).is_some());
    copied.extend(copies.flat_map(InstRef::regs).filter_map(|(_, operand)| Some(operand.virt()?.0 as usize)));
    copied
}

/// How much to work out about a register. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Spillability,
    Hints,
    Weight,
}

/// Weighs one register after another.
#[derive(Default)]
pub struct Weigher {
    /// For each instruction, the last weighing that counted it.
    counted: Vec<u32>,
    weighings: u32,
    hints: Vec<(Reg, f32)>,
}

impl Weigher {
    /// Updates whether `reg` can be spilled, its hints and its weight.
    pub fn weigh(
        &mut self,
        f: &mut Function,
        live: &mut LiveIntervals,
        assignment: &Assignment,
        flow: Flow,
        reg: VReg,
        wanted: Wanted,
    ) {
        if !live[assignment.original(reg)].is_spillable() {
            live[reg].mark_unspillable();
        }
        self.hints.clear();
        let needs_weight = wanted == Wanted::Weight;
        let mut total =
            if wanted == Wanted::Spillability { 0.0 } else { self.sum_accesses(f, live, flow, reg, needs_weight) };
        if !self.hints.is_empty() {
            self.store_hints(f, reg);
            total *= HINTED_FACTOR;
        }
        let interval = &live[reg];
        if !interval.is_spillable() {
            return;
        }
        if interval.is_zero_length(&live.indexes) && live.masks_across(interval).next().is_none() {
            live[reg].mark_unspillable();
        } else if needs_weight {
            if is_recomputable(f, live, assignment, interval) {
                total *= 0.5;
            }
            if matches!(f.class(reg), class::VGPR_32_LO256 | class::VREG_64_LO256_ALIGN2) {
                total *= 2.0;
            }
            live[reg].weight = density(total, interval.size(&live.indexes));
        }
    }

    /// Adds up the accesses, or only the copies, and lists what each copy would like `reg` to be.
    fn sum_accesses(&mut self, f: &Function, live: &LiveIntervals, flow: Flow, reg: VReg, needs_all: bool) -> f32 {
        self.counted.resize(f.num_inst_ids(), 0);
        self.weighings += 1;
        let (interval, mut total) = (&live[reg], 0.0);
        let is_loop_carried = |block: Block| {
            flow.loops.loop_of(block).is_some_and(|id| flow.loops.is_exiting(f, id, block))
                && live.is_live_out(interval, block)
        };
        for inst in f.ref_insts(reg).map(|inst| f.inst(inst)) {
            let copy = as_any_copy(inst);
            if (copy.is_none() && !needs_all)
                || inst.is_implicit_def()
                || copy.is_some_and(|(to, from)| (to.reg, to.sub) == (from.reg, from.sub))
                || std::mem::replace(&mut self.counted[inst.id.0 as usize], self.weighings) == self.weighings
            {
                continue;
            }
            let mut weight = 1.0;
            if interval.is_spillable() {
                let (reads, writes) = inst.reads_and_writes(reg);
                weight =
                    (f64::from(u8::from(reads) + u8::from(writes)) * flow.frequencies.relative(inst.block())) as f32;
                if writes && is_loop_carried(inst.block()) {
                    weight *= LOOP_CARRIED_FACTOR;
                }
                total += weight;
            }
            self.hints.extend(copy.and_then(|copy| copy_hint(f, reg, copy)).map(|hint| (hint, weight)));
        }
        total
    }

    /// Physical registers come first, then the hottest, then those that calls do not preserve.
    fn store_hints(&mut self, f: &mut Function, reg: VReg) {
        self.hints.sort_by_key(|(hint, _)| *hint);
        self.hints.dedup_by(|later, kept| {
            let is_same = later.0 == kept.0;
            kept.1 += if is_same { later.1 } else { 0.0 };
            is_same
        });
        let mask = call_mask(&f.subtarget, f.calling_conv);
        let is_preserved = |hint: Reg| hint.phys().zip(mask).is_some_and(|(phys, mask)| mask.preserves(phys));
        self.hints.sort_by(|a, b| {
            let by_kind = a.0.is_virtual().cmp(&b.0.is_virtual());
            by_kind.then(b.1.total_cmp(&a.1)).then_with(|| is_preserved(a.0).cmp(&is_preserved(b.0)))
        });
        let hints = &mut f[reg].hints;
        let targets_own = hints.regs.first().copied().filter(|_| hints.kind != 0);
        if hints.plain().is_some() {
            hints.regs.clear();
        }
        hints.regs.extend(self.hints.iter().map(|(hint, _)| *hint).filter(|hint| Some(*hint) != targets_own));
    }
}

/// What `reg` would have to be for a copy to vanish.
fn copy_hint(f: &Function, reg: VReg, (to, from): (RegOperand, RegOperand)) -> Option<Reg> {
    let (ours, theirs) = if to.reg == reg { (to, from) } else { (from, to) };
    if theirs.reg.is_virtual() {
        return (ours.sub == theirs.sub).then_some(theirs.reg);
    }
    let (copied, class) = (theirs.phys()?.sub(theirs.sub)?, f.class(reg));
    let around = || if ours.sub.is_some() { copied.matching_super(ours.sub, class) } else { None };
    let hint = Some(copied).filter(|copied| class.contains(*copied)).or_else(around)?;
    f.is_allocatable(hint).then_some(hint.into())
}

/// Whether every use could compute its value again instead of reloading it.
fn is_recomputable(f: &Function, live: &LiveIntervals, assignment: &Assignment, interval: &LiveInterval) -> bool {
    let mut sources: SmallVec<[(ValueId, Inst); 2]> = SmallVec::new();
    // As in llc, the register that the last chain of copies led to is where the next must start.
    let mut holder = interval.reg;
    for (value, def) in interval.values() {
        match trace_split_copies(f, live, assignment, &mut holder, def) {
            Some(source) if is_rematerializable(f.inst(source)) => sources.push((value, source)),
            _ => return false,
        }
    }
    f.refs(interval.reg).filter(|(_, operand)| operand.reads()).all(|(at, _)| {
        let index = live.index(f, at.inst);
        let found =
            interval.value_at(index).and_then(|value| sources.binary_search_by_key(&value, |entry| entry.0).ok());
        found.is_some_and(|found| live.inputs_available_at(f, sources[found].1, index))
    })
}

/// The instruction whose result the copies between siblings bring to `def`.
fn trace_split_copies(
    f: &Function,
    live: &LiveIntervals,
    assignment: &Assignment,
    holder: &mut VReg,
    mut def: mird_analysis::SlotIndex,
) -> Option<Inst> {
    let original = assignment.original(*holder);
    // Only unreachable code can copy in a circle.
    for _ in 0..f.num_inst_ids() {
        let inst = live.indexes.inst_at(Some(def).filter(|def| !def.is_block())?)?;
        let Some((to, from)) = as_full_copy(f.inst(inst)) else { return Some(inst) };
        *holder = from.virt().filter(|source| to.reg == *holder && assignment.original(*source) == original)?;
        def = live[*holder].def(live[*holder].query(def).value_in?);
    }
    None
}
