//! Decides whether a region keeps its new order, and what that does to the function's occupancy.

use std::cmp::Ordering;

use mird_analysis::Options;
use mird_analysis::pressure::Pressure;
use mird_mir::Function;
use mird_target::{RegClass, class};
use rustc_hash::FxHashMap;

use super::{Scheduler, Stage};
use crate::graph::{Graph, Kind};
use crate::list::{Limits, Load, Strategy};

/// Registers that the limits leave free, since the estimate of pressure is rough.
const MARGIN: u32 = 3;
/// More of them, when a region is retried for the sake of pressure alone.
const RETRY_MARGIN: u32 = 7;

/// The fewest waves that a function should have. One that waits for memory can do with four.
pub fn least_acceptable_occupancy(f: &Function) -> u32 {
    if f.info.memory_bound || f.info.wave_limiter { f.info.occupancy.min(4) } else { f.info.occupancy }
}

/// The occupancy that the next region is scheduled for.
pub fn target_occupancy(f: &Function, options: &Options) -> u32 {
    if options.relaxed_occupancy { least_acceptable_occupancy(f) } else { f.info.occupancy }
}

/// The registers that a function may use.
pub struct Budget {
    pub sgprs: u32,
    /// VGPRs, with the AGPRs where they share a file.
    pub vector_regs: u32,
    allocatable_sgprs: u32,
    allocatable_vgprs: u32,
    /// The occupancy that its LDS and work-group sizes allow.
    pub most_waves: u32,
}

/// The registers of a class that are not reserved.
pub fn count_allocatable(f: &Function, class: RegClass) -> u32 {
    class.regs().iter().filter(|reg| !f.is_reserved(**reg)).count() as u32
}

impl Budget {
    pub fn of(f: &Function, options: &Options) -> Budget {
        let cap = if options.stress_regalloc == 0 { u32::MAX } else { options.stress_regalloc };
        Budget {
            sgprs: f.sgpr_budget().count,
            vector_regs: f.vector_budget().total.count,
            allocatable_sgprs: count_allocatable(f, class::SGPR_32).min(cap),
            allocatable_vgprs: count_allocatable(f, class::VGPR_32).min(cap),
            most_waves: f.subtarget.occupancy_with_work_group_sizes(f.info.lds_size, f.info.flat_work_group_sizes).1,
        }
    }

    /// The limits for a region that aims at `waves`.
    pub fn limits(&self, f: &Function, waves: u32, spills: bool, is_strict: bool) -> Limits {
        let (subtarget, block, waves) = (&f.subtarget, f.info.dynamic_vgpr_block_size, waves.max(1));
        let vgprs = if spills {
            // A share of what one wave can name is less than a share of a large file.
            let granule = subtarget.vgpr_alloc_granule(block);
            (subtarget.addressable_vgprs(block) / waves / granule).max(1) * granule
        } else {
            subtarget.max_vgprs(waves, block)
        };
        let margin = if is_strict { MARGIN + RETRY_MARGIN } else { MARGIN };
        let load = |sgprs: u32, vgprs: u32| Load {
            sgprs: sgprs.min(self.allocatable_sgprs).saturating_sub(margin) as i32,
            vgprs: vgprs.min(self.allocatable_vgprs).saturating_sub(margin) as i32,
        };
        Limits { excess: load(u32::MAX, u32::MAX), critical: load(subtarget.max_sgprs(waves, true), vgprs) }
    }

    fn is_exceeded_by(&self, f: &Function, pressure: Pressure) -> bool {
        pressure.sgprs() > self.sgprs
            || pressure.vector_regs(&f.subtarget) > self.vector_regs
            || pressure.fuller_vector_file() > f.subtarget.addressable_arch_vgprs()
    }

    /// The SGPRs that spill, the vector registers that do with the lanes for those, and the same without.
    fn spills(&self, f: &Function, pressure: Pressure) -> (u32, u32, u32) {
        let subtarget = &f.subtarget;
        let sgprs = pressure.sgprs().saturating_sub(self.sgprs);
        let vector = |extra: u32| {
            (pressure.vector_regs(subtarget) + extra).saturating_sub(self.vector_regs)
                + (pressure.fuller_vector_file() + extra).saturating_sub(subtarget.addressable_arch_vgprs())
        };
        let agpr_limit =
            if subtarget.has_gfx90a_insts() { subtarget.addressable_arch_vgprs() } else { self.vector_regs };
        (sgprs, vector(sgprs.div_ceil(subtarget.wave_size())) + pressure.agprs().saturating_sub(agpr_limit), vector(0))
    }

    /// Orders two pressures, the easier to allocate first: by waves, spills, tuples and then registers.
    fn compare(&self, f: &Function, a: Pressure, b: Pressure) -> Ordering {
        let (first, second) = (self.spills(f, a), self.spills(f, b));
        let by_scalar_spills = if first.2 == second.2 { first.0.cmp(&second.0) } else { second.0.cmp(&first.0) };
        let sgprs_limit_both =
            [a, b].iter().map(|pressure| pressure.occupancy_by_file(f)).all(|(scalar, vector)| scalar < vector);
        let size = |pressure: Pressure| match sgprs_limit_both {
            true => (pressure.sgpr_tuples(), pressure.vector_tuples(), pressure.sgprs()),
            false => (pressure.vector_tuples(), pressure.sgpr_tuples(), pressure.vector_regs(&f.subtarget)),
        };
        b.occupancy(f)
            .cmp(&a.occupancy(f))
            .then(first.1.cmp(&second.1))
            .then(by_scalar_spills)
            .then(size(a).cmp(&size(b)))
    }
}

impl Scheduler<'_> {
    /// Whether a region keeps the order that has pressure `after`. Lowers the occupancy if neither order allows it.
    pub(super) fn accepts(&mut self, index: usize, stage: Stage, after: Pressure, aim: u32, limits: Limits) -> bool {
        let (f, state) = (&mut *self.f, &mut self.regions[index]);
        if after.sgprs() as i32 <= limits.critical.sgprs
            && after.vector_regs(&f.subtarget) as i32 <= limits.critical.vgprs
        {
            return true;
        }
        let before = state.pressure;
        let [waves_before, waves] =
            [before, after].map(|pressure| pressure.occupancy(f).min(aim).min(self.budget.most_waves));
        let may_drop = waves < self.occupancy && waves >= least_acceptable_occupancy(f);
        let possible = if may_drop { waves } else { waves.max(waves_before) };
        if possible < self.occupancy {
            self.occupancy = possible;
            f.info.occupancy = f.info.occupancy.min(possible);
        }
        if self.budget.is_exceeded_by(f, after) {
            (state.is_tight, state.spills) = (true, true);
        }
        let spills_no_less =
            state.spills && waves <= f.info.waves_per_eu.0 && self.budget.compare(f, after, before).is_ge();
        let costs_waves = waves < self.occupancy || takes_more_blocks(f, before, after);
        match stage {
            _ if self.strategy != Strategy::Occupancy => !spills_no_less,
            Stage::Initial | Stage::LowOccupancy => after == before || !(costs_waves || spills_no_less),
            Stage::Sunk(goal) => !(costs_waves || spills_no_less || Some(waves) < goal),
            Stage::Unclustered if costs_waves || (spills_no_less && waves <= before.occupancy(f)) => false,
            Stage::Unclustered if state.spills => true,
            Stage::Unclustered => {
                let waves_before = before.occupancy(f).min(aim);
                self.waves_repay_stalls(index, waves_before, waves)
            }
        }
    }

    /// Whether the gain in waves is worth the stalls that the new order adds.
    fn waves_repay_stalls(&self, index: usize, waves_before: u32, waves: u32) -> bool {
        let node_of: FxHashMap<_, _> = self.graph.insts.iter().zip(0..).collect();
        let new_order = self.regions[index].region.insts(self.f).filter_map(|inst| node_of.get(&inst).copied());
        let (old, new) =
            (stall_percentage(&self.graph, 0..self.graph.exit()), stall_percentage(&self.graph, new_order));
        let allowance = old.wrapping_add(self.options.schedule_metric_bias).wrapping_mul(100);
        (waves * 100 / waves_before.max(1)).wrapping_mul(allowance) / new / 100 >= 100
    }
}

/// With dynamic VGPRs, llc compares how often the pressure goes into the block size, and not the reverse.
fn takes_more_blocks(f: &Function, before: Pressure, after: Pressure) -> bool {
    let size = f.info.dynamic_vgpr_block_size;
    let blocks = |pressure: Pressure| size.div_ceil(f.subtarget.vgpr_alloc_granule(pressure.fuller_vector_file()));
    size != 0 && blocks(after) > blocks(before)
}

/// The share of its time that a wave alone would wait for operands in this order, and at least 1.
fn stall_percentage(graph: &Graph, order: impl Iterator<Item = usize>) -> u32 {
    let mut issued_at = vec![0; graph.exit()];
    let (mut cycle, mut stalls) = (0u32, 0u32);
    for node in order {
        let inputs = graph.nodes[node].preds.iter().filter(|edge| edge.kind == Kind::Data);
        issued_at[node] =
            inputs.map(|edge| issued_at[edge.node()] + graph.nodes[edge.node()].timing.latency).fold(cycle, u32::max);
        stalls += issued_at[node] - cycle;
        cycle = issued_at[node] + 1;
    }
    (stalls.wrapping_mul(100) / cycle.max(1)).max(1)
}
