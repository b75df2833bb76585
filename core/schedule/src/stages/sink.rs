//! Recomputes cheap values just before their only use, where that ends spilling or gains a wave.

use mird_analysis::PassResult;
use mird_analysis::pressure::{Bank, Pressure};
use mird_mir::{At, Function, Inst, VReg};
use mird_target::{LaneMask, RegClass, SubReg};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Scheduler, Stage};

/// The most registers that a region should need.
#[derive(Clone, Copy)]
struct Goal {
    sgprs: u32,
    /// In each vector file.
    per_file: u32,
    /// In both, if they share a file.
    combined: u32,
}

impl Goal {
    fn new(f: &Function, sgprs: u32, vector_regs: u32) -> Goal {
        let subtarget = &f.subtarget;
        let combined = vector_regs.min(subtarget.addressable_vgprs(f.info.dynamic_vgpr_block_size));
        Goal {
            sgprs: sgprs.min(subtarget.addressable_sgprs()),
            per_file: vector_regs.min(subtarget.addressable_arch_vgprs()),
            combined: if subtarget.has_gfx90a_insts() { combined } else { u32::MAX },
        }
    }

    fn wants_less_of(self, f: &Function, pressure: Pressure, bank: Bank) -> bool {
        let count = match bank {
            Bank::Sgpr => return pressure.sgprs() > self.sgprs,
            Bank::Agpr => pressure.agprs(),
            Bank::Vgpr | Bank::Either => pressure.vgprs(),
        };
        count > self.per_file || pressure.vector_regs(&f.subtarget) > self.combined
    }

    fn is_met(self, f: &Function, pressure: Pressure) -> bool {
        ![Bank::Sgpr, Bank::Vgpr, Bank::Agpr].iter().any(|bank| self.wants_less_of(f, pressure, *bank))
    }
}

/// An instruction that could be moved to its user.
struct Sink {
    inst: Inst,
    reg: VReg,
    region: usize,
    user: Inst,
    /// The regions that its result is live into.
    crossed: Vec<(usize, LaneMask)>,
}

/// The hoped-for pressure of the regions, as sinks are chosen.
struct Forecast {
    goal: Goal,
    pressures: Vec<Pressure>,
    /// The regions that miss the goal.
    missing: usize,
}

impl Forecast {
    fn new(scheduler: &Scheduler<'_>, sgprs: u32, vector_regs: u32) -> Forecast {
        let goal = Goal::new(scheduler.f, sgprs, vector_regs);
        let pressures: Vec<_> = scheduler.regions.iter().map(|state| state.pressure).collect();
        Forecast {
            goal,
            missing: pressures.iter().filter(|pressure| !goal.is_met(scheduler.f, **pressure)).count(),
            pressures,
        }
    }

    /// Takes lanes of a class out of a region if that brings it closer to the goal.
    fn save(&mut self, f: &Function, region: usize, class: RegClass, lanes: LaneMask) -> bool {
        let pressure = &mut self.pressures[region];
        let helps = self.goal.wants_less_of(f, *pressure, Bank::of(class));
        if helps {
            pressure.change(class, lanes, LaneMask::NONE);
            self.missing -= usize::from(self.goal.is_met(f, *pressure));
        }
        helps
    }
}

pub fn run(scheduler: &mut Scheduler<'_>) -> PassResult {
    let mut forecast = Forecast::new(scheduler, scheduler.f.cautious_sgpr_budget().count, scheduler.budget.vector_regs);
    let f = &*scheduler.f;
    let aim = Some(scheduler.occupancy + 1).filter(|waves| forecast.missing == 0 && *waves <= f.info.waves_per_eu.1);
    if let Some(waves) = aim {
        let vgprs = f.subtarget.max_vgprs(waves, f.info.dynamic_vgpr_block_size);
        forecast = Forecast::new(scheduler, f.subtarget.max_sgprs(waves, false), vgprs);
    }
    if scheduler.regions.len() == 1 || forecast.missing == 0 {
        return Ok(());
    }
    let mut sinks = choose(scheduler, &mut forecast)?;
    if sinks.is_empty() || (aim.is_some() && forecast.missing != 0) {
        return Ok(());
    }
    let achieved = perform(scheduler, &mut sinks);
    if achieved > scheduler.occupancy {
        scheduler.raise_occupancy(achieved);
    }
    scheduler.run_stage(Stage::Sunk(aim), |state| state.is_affected)?;
    if Some(achieved.max(scheduler.occupancy)) < aim {
        for sink in &mut sinks {
            relocate(scheduler, sink, scheduler.regions[sink.region].region.end);
        }
    }
    Ok(())
}

/// The instructions whose one result has one user, in another region, where their inputs are still there.
fn candidates(scheduler: &Scheduler<'_>) -> Vec<Sink> {
    let (f, live) = (&*scheduler.f, &*scheduler.live);
    let regions = || scheduler.regions.iter().enumerate();
    let placed = || regions().flat_map(|(index, state)| state.region.insts(f).map(move |inst| (inst, index)));
    let mut region_of = vec![usize::MAX; f.num_inst_ids()];
    placed().for_each(|(inst, region)| region_of[inst.0 as usize] = region);
    let candidate = |(inst, region): (Inst, usize)| {
        let view = Some(f.inst(inst)).filter(|view| view.desc().is_rematerializable() || view.is_implicit_def())?;
        let reg = view.result()?.virt().filter(|reg| f.defs(*reg).nth(1).is_none())?;
        let user = f.use_insts(reg).next().filter(|user| region_of[user.0 as usize] != region)?;
        let is_movable = f.use_insts(reg).all(|other| other == user)
            && mird_isa::is_rematerializable(view)
            && live.inputs_available_at(f, inst, live.indexes.of(f, user).early());
        is_movable.then_some(Sink { inst, reg, region, user, crossed: Vec::new() })
    };
    let mut sinks: Vec<Sink> = placed().filter_map(candidate).collect();
    let by_reg: FxHashMap<VReg, usize> = sinks.iter().map(|sink| sink.reg).zip(0..).collect();
    for (region, state) in regions().filter(|_| !by_reg.is_empty()) {
        for (sink, lanes) in state.live_in.iter().filter_map(|(reg, lanes)| Some((by_reg.get(reg)?, *lanes))) {
            sinks[*sink].crossed.push((region, lanes));
        }
    }
    sinks
}

/// Takes the candidates that help, in order, until every region is forecast to meet the goal.
fn choose(scheduler: &Scheduler<'_>, forecast: &mut Forecast) -> PassResult<Vec<Sink>> {
    let (f, live) = (&*scheduler.f, &*scheduler.live);
    let (mut chosen, mut insts, mut regs) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
    for mut sink in candidates(scheduler) {
        scheduler.cancel.poll()?;
        let mut operands = f.inst(sink.inst).regs().filter_map(|(_, operand)| operand.virt());
        if insts.contains(&sink.user) || operands.any(|reg| regs.contains(&reg)) {
            continue;
        }
        let home = scheduler.regions[sink.region].region;
        let last =
            home.end.inst().or_else(|| home.insts(f).rfind(|inst| !f.inst(*inst).is_debug())).unwrap_or(sink.inst);
        let (class, after_home) = (f.class(sink.reg), live.indexes.of(f, last).dead());
        let live_out =
            live.virt.get(sink.reg).map_or(LaneMask::NONE, |interval| interval.lanes_at(after_home, class.lanes()));
        let mut helps = forecast.save(f, sink.region, class, live_out);
        // Like llc, this forgets the regions that come after the goal is met.
        sink.crossed.retain(|(region, lanes)| {
            let is_needed = forecast.missing != 0;
            helps |= forecast.save(f, *region, class, *lanes);
            is_needed
        });
        if helps {
            insts.insert(sink.inst);
            regs.insert(sink.reg);
            chosen.push(sink);
        }
        if forecast.missing == 0 {
            break;
        }
    }
    Ok(chosen)
}

/// Moves each instruction to its user. Returns the occupancy that the regions at both ends then allow.
fn perform(scheduler: &mut Scheduler<'_>, sinks: &mut [Sink]) -> u32 {
    let mut remeasure = vec![false; scheduler.regions.len()];
    let mut removed = vec![FxHashSet::default(); scheduler.regions.len()];
    for sink in sinks {
        relocate(scheduler, sink, At::Before(scheduler.f.bundle_head(sink.user)));
        remeasure[sink.region] = true;
        for &(region, lanes) in &sink.crossed {
            let state = &mut scheduler.regions[region];
            removed[region].insert(sink.reg);
            state.pressure.change(scheduler.f.class(sink.reg), lanes, LaneMask::NONE);
            remeasure[region] |= state.region.block == scheduler.f.block_of(sink.user);
        }
    }
    let mut achieved = scheduler.f.info.waves_per_eu.1;
    for (region, (removed, remeasure)) in removed.iter().zip(remeasure).enumerate() {
        let state = &mut scheduler.regions[region];
        state.is_affected = remeasure || !removed.is_empty();
        state.live_in.retain(|(reg, _)| !removed.contains(reg));
        if remeasure {
            scheduler.regions[region].pressure = scheduler.measure(region);
            achieved = achieved.min(scheduler.regions[region].pressure.occupancy(scheduler.f));
        }
    }
    achieved
}

fn relocate(scheduler: &mut Scheduler<'_>, sink: &mut Sink, to: At) {
    let (f, live) = (&mut *scheduler.f, &mut *scheduler.live);
    let old = sink.inst;
    live.spread_if_crowded();
    sink.inst = mird_isa::rematerialize(f, to, sink.reg.into(), SubReg::NONE, old);
    live.indexes.insert(f, sink.inst);
    live.indexes.remove(old);
    f.erase(old);
    live.recompute(f, sink.reg);
}
