//! `si-form-memory-clauses`: keeps the inputs of neighbouring loads live to the end of their run.
//!
//! With XNACK, the hardware may replay a whole run of loads after a page fault, so none of them may overwrite an
//! address that another reads. A `KILL` after the run makes the allocator see to that.
//!
//! ```text
//! %2 = GLOBAL_LOAD_DWORD %0, 0          %2 = GLOBAL_LOAD_DWORD %0, 0
//! %3 = GLOBAL_LOAD_DWORD %1, 0    =>    %3 = GLOBAL_LOAD_DWORD %1, 0
//!                                       KILL killed %1
//!                                       KILL killed %0
//! ```
//!
//! It needs live intervals and keeps them. A run ends before it would take more than half of the registers.

use indexmap::IndexMap;
use mird_analysis::live::{LiveIntervals, SlotIndex, accessed_lanes};
use mird_analysis::pressure::{Downward, Pressure, live_at_each};
use mird_analysis::{Context, PassResult};
use mird_mir::{At, Function, Inst, InstRef, Reg, RegFlags, RegOperand, VReg};
use mird_target::{LaneMask, SubReg, class, op};
use rustc_hash::FxBuildHasher;

use crate::hash_order::hash_order;
use crate::stages::{count_allocatable, least_acceptable_occupancy};

/// Runs `si-form-memory-clauses`.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    let live = cx.analyses.intervals(f);
    if !f.subtarget.xnack_enabled() {
        return Ok(());
    }
    let given = f.ir().attributes.string("amdgpu-max-memory-clause").and_then(|length| length.parse().ok());
    let limits = Limits {
        length: given.unwrap_or(cx.options.max_memory_clause),
        sgprs: count_allocatable(f, class::SGPR_32) / 2,
        vector_regs: count_allocatable(f, class::VGPR_32) / 2,
    };
    let first_load = |block| f.insts(block).find(|inst| can_join(f.inst(*inst), f.inst(*inst).desc().is_vmem()));
    let first_loads: Vec<Inst> = f.blocks().iter().copied().filter_map(first_load).collect();
    let indexes: Vec<SlotIndex> = first_loads.iter().map(|load| live.indexes.of(f, *load)).collect();
    let mut walker = Downward::default();
    for (first, live_in) in first_loads.into_iter().zip(live_at_each(f, live, &indexes)) {
        walker.reset(f, &live_in);
        let (mut walked, mut next) = (first, Some(first));
        while let Some(inst) = next {
            cx.cancel.poll()?;
            next = f.next_inst(inst);
            if can_join(f.inst(inst), f.inst(inst).desc().is_vmem()) {
                walker.advance(f, live, walked.into(), inst.into());
                let clause = Clause::grow(f, &walker, inst, &limits);
                if clause.length != 0 {
                    next = clause.next;
                }
                if clause.length > 1 {
                    f.info.occupancy = f.info.occupancy.min(clause.occupancy);
                    clause.keep_inputs_live(f, live, inst);
                }
                (walked, walker.peak) = (inst, walker.live.pressure());
            }
        }
    }
    Ok(())
}

struct Limits {
    length: u32,
    sgprs: u32,
    vector_regs: u32,
}

/// Whether an instruction is a plain vector load, or a plain scalar one, that does not overwrite its own input.
fn can_join(inst: InstRef<'_>, is_vector: bool) -> bool {
    let desc = inst.desc();
    let result = inst.result().filter(|_| inst.num_explicit_defs() != 0);
    (if is_vector { desc.is_vmem() } else { desc.is_smrd() })
        && !inst.is_bundled()
        && inst.may_load()
        && !inst.may_store()
        && !desc.is_atomic()
        && !result.is_some_and(|result| inst.uses().any(|(_, input)| input.reg == result.reg))
}

/// The flags and lanes of all accesses to each register, in the order in which the registers are first named.
type Accesses = IndexMap<Reg, (RegFlags, LaneMask), FxBuildHasher>;

/// A run of loads.
struct Clause {
    length: u32,
    last: Inst,
    /// The first instruction that was not taken into it.
    next: Option<Inst>,
    inputs: Accesses,
    outputs: Accesses,
    /// What the pressure at its end allows.
    occupancy: u32,
}

impl Clause {
    /// The longest run from `first` on, which `walker` has reached.
    fn grow(f: &Function, walker: &Downward, first: Inst, limits: &Limits) -> Clause {
        let (inputs, outputs) = Default::default();
        let mut clause = Clause { length: 0, last: first, next: Some(first), inputs, outputs, occupancy: 0 };
        let is_vector = f.inst(first).desc().is_vmem();
        let mut growth = Growth { pressure: walker.live.pressure(), written: Vec::new() };
        // llc counts the outputs of one instruction for each load, even where a `KILL` or the like lies between.
        let mut counted =
            f.bundles_between(first.into(), At::End(f.block_of(first))).filter(|inst| !f.inst(*inst).is_debug());
        while let Some(inst) = clause.next.filter(|_| clause.length < limits.length.max(1)).map(|inst| f.inst(inst)) {
            if !inst.desc().is_meta() {
                if !can_join(inst, is_vector) || clause.conflicts_with(inst) {
                    break;
                }
                counted.next().into_iter().for_each(|writer| growth.add_outputs(f.inst(writer), walker));
                let peak = if clause.length == 0 { growth.pressure.max(walker.peak) } else { growth.pressure };
                let fits = peak.vector_regs(&f.subtarget) <= limits.vector_regs && peak.sgprs() <= limits.sgprs;
                if !fits || peak.occupancy(f) < least_acceptable_occupancy(f) {
                    break;
                }
                clause.add(inst, peak.occupancy(f));
            }
            clause.next = f.next_inst(inst.id);
        }
        clause
    }

    fn conflicts_with(&self, inst: InstRef<'_>) -> bool {
        let clashes = |operand: RegOperand| {
            let others = if operand.is_def() { &self.inputs } else { &self.outputs };
            operand.is_tied() || others.get(&operand.reg).is_some_and(|(_, lanes)| lanes.overlaps(operand.sub.lanes()))
        };
        inst.operands().iter().any(|operand| operand.as_frame().is_some() || operand.as_reg().is_some_and(clashes))
    }

    fn add(&mut self, inst: InstRef<'_>, occupancy: u32) {
        for (_, operand) in inst.regs().filter(|(_, operand)| !operand.reg.is_none()) {
            let accesses = if operand.is_def() { &mut self.outputs } else { &mut self.inputs };
            let (flags, lanes) = accesses.entry(operand.reg).or_default();
            *flags |= operand.flags & (RegFlags::IMPLICIT | RegFlags::UNDEF);
            *lanes |= operand.sub.lanes();
        }
        (self.length, self.last, self.occupancy) = (self.length + 1, inst.id, occupancy);
    }

    /// Adds a `KILL` after the run for each register that has an input lane which dies in it.
    fn keep_inputs_live(&self, f: &mut Function, live: &mut LiveIntervals, first: Inst) {
        live.spread_if_crowded();
        let span = (live.indexes.of(f, first), live.indexes.next_index(live.indexes.of(f, self.last)));
        let mut changed = false;
        for number in hash_order(self.inputs.keys().map(|reg| reg.number())) {
            let Some((reg, (flags, _))) = self.inputs.iter().find(|(reg, _)| reg.number() == number) else { continue };
            let parts = reg.virt().map_or_else(Vec::new, |reg| dying_parts(f, live, reg, span));
            if !parts.is_empty() {
                let operands =
                    parts.into_iter().map(|sub| RegOperand::new(*reg, *flags | RegFlags::KILL).with_sub(sub));
                let kill = f.build(f.after(self.last), op::KILL).origin_of(self.last).operands(operands).finish();
                live.indexes.insert(f, kill);
                changed = true;
            }
        }
        let only_read = self.inputs.keys().filter(|reg| !self.outputs.contains_key(*reg));
        self.outputs
            .keys()
            .chain(only_read)
            .filter(|_| changed)
            .filter_map(|reg| reg.virt())
            .for_each(|reg| _ = live.recompute(f, reg));
    }
}

/// The sub-registers that make up the lanes of `reg` which are live at the start of a span and not at its end.
fn dying_parts(f: &Function, live: &LiveIntervals, reg: VReg, (start, end): (SlotIndex, SlotIndex)) -> Vec<SubReg> {
    let Some(interval) = live.virt.get(reg) else { return Vec::new() };
    if !interval.has_subranges() {
        return if interval.live_at(end) { Vec::new() } else { vec![SubReg::NONE] };
    }
    let dying = interval.lanes_at(start, LaneMask::ALL) & !interval.lanes_at(end, LaneMask::ALL);
    dying.any().then(|| f.class(reg).covering_sub_regs(dying)).flatten().unwrap_or_default()
}

/// The pressure in a run, where outputs add up and no input dies.
struct Growth {
    pressure: Pressure,
    written: Vec<(VReg, LaneMask)>,
}

impl Growth {
    fn add_outputs(&mut self, inst: InstRef<'_>, walker: &Downward) {
        let f = inst.function;
        for (reg, sub) in inst.defs().filter_map(|(_, def)| Some((def.virt()?, def.sub))) {
            let latest = self.written.iter().rfind(|(other, _)| *other == reg);
            let old = latest.map_or_else(|| walker.live.lanes(reg), |(_, lanes)| *lanes);
            let new = old | accessed_lanes(f, reg, sub);
            self.pressure.change(f.class(reg), old, new);
            self.written.push((reg, new));
        }
    }
}
