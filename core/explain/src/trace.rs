//! Runs a function with the observer on, and keeps what the reports need.

use mird_analysis::Context;
use mird_analysis::context::observer::{Decision, Observer, Place};
use mird_mir::{FrameIndex, Function, Inst, VReg};
use mird_pipeline::{Failure, PassRecord, Plan};
use mird_report::ValueInfo;
use mird_target::RegClass;
use rustc_hash::FxHashMap;

use crate::positions::Positions;
use crate::source::value_info;
use crate::spill_code::{self, SpillCode};

/// One function before and after allocation, with the decisions in between.
pub struct Trace {
    /// The function just before the first allocator, or at the end of a run that has none.
    pub before: Function,
    /// The function at the end of the run.
    pub after: Function,
    /// What each step did.
    pub records: Vec<PassRecord>,
    pub(crate) observer: Observer,
    /// The value that each register made by the allocator is a piece of.
    pub(crate) origins: FxHashMap<VReg, VReg>,
    pub(crate) positions: Positions,
    pub(crate) spill_code: Vec<SpillCode>,
    /// The classes of values that passes made after allocation began.
    late_classes: FxHashMap<VReg, RegClass>,
}

impl Trace {
    /// Takes `f` through a plan.
    pub fn run(f: Function, plan: &Plan, cx: &mut Context) -> Result<Trace, Failure> {
        Trace::resume(f, plan, 0, cx)
    }

    /// Takes `f` through the steps from `first` on, which may not be past the first allocator.
    pub(crate) fn resume(mut f: Function, plan: &Plan, first: usize, cx: &mut Context) -> Result<Trace, Failure> {
        let allocation = plan.steps_before_allocation();
        let mut records = plan.run_steps(first..allocation, &mut f, cx, |_, _, _| {})?;
        let before = f.clone();
        // From here on, an origin names a value as the allocator was given it.
        f.vregs().for_each(|reg| f[reg].origin = reg);
        cx.observer = Observer::recording();
        let mut follower = Follower::new(&f);
        records.extend(plan.run_steps(allocation..plan.steps.len(), &mut f, cx, |index, f, cx| {
            follower.follow(f, &cx.observer, plan.steps[index].is_allocator());
        })?);
        let Follower { positions, owners, late_classes, .. } = follower;
        let spill_code = spill_code::find(&f, &owners);
        Ok(Trace {
            before,
            after: f,
            records,
            origins: cx.observer.events.iter().map(|event| (event.reg, event.origin)).collect(),
            observer: std::mem::take(&mut cx.observer),
            positions,
            spill_code,
            late_classes,
        })
    }

    pub(crate) fn info(&self, value: VReg) -> ValueInfo {
        let class = self.late_classes.get(&value).copied().or_else(|| self.before.try_class(value));
        value_info(&self.before, value, class.unwrap_or(mird_target::class::VGPR_32))
    }

    pub(crate) fn is_early(&self, value: VReg) -> bool {
        (value.0 as usize) < self.before.num_vregs()
    }
}

/// Follows a function through allocation. Each new spill instruction becomes its own origin, so the
/// instructions that it is lowered to lead back to it, and from there to its value.
struct Follower {
    positions: Positions,
    owners: FxHashMap<Inst, VReg>,
    late_classes: FxHashMap<VReg, RegClass>,
    seen_insts: usize,
    seen_vregs: usize,
}

impl Follower {
    fn new(f: &Function) -> Follower {
        let (seen_insts, seen_vregs) = (f.num_inst_ids(), f.num_vregs());
        Follower {
            positions: Positions::of(f),
            owners: FxHashMap::default(),
            late_classes: FxHashMap::default(),
            seen_insts,
            seen_vregs,
        }
    }

    fn follow(&mut self, f: &mut Function, observer: &Observer, is_allocator: bool) {
        self.positions.extend(f);
        let new_values = f.vregs().skip(self.seen_vregs).filter(|reg| f[*reg].origin == *reg);
        self.late_classes.extend(new_values.filter_map(|reg| Some((reg, f.try_class(reg)?))));
        if is_allocator {
            let slots = slot_owners(observer);
            for inst in (self.seen_insts..f.num_inst_ids()).map(|id| Inst(id as u32)) {
                let access = mird_isa::stack_store(f.inst(inst)).or_else(|| mird_isa::stack_load(f.inst(inst)));
                if let Some(&value) = access.and_then(|(_, slot)| slots.get(&slot)) {
                    self.owners.insert(inst, value);
                    f.set_origin(inst, Some(inst));
                }
            }
        }
        (self.seen_insts, self.seen_vregs) = (f.num_inst_ids(), self.seen_vregs.max(f.num_vregs()));
    }
}

/// The value that each slot was made for.
fn slot_owners(observer: &Observer) -> FxHashMap<FrameIndex, VReg> {
    let spilled = observer.events.iter().filter_map(|event| match event.decision {
        Decision::Spilled { slot, .. } | Decision::Stored { slot, .. } | Decision::Reloaded { slot, .. } => {
            Some((slot, event.origin))
        }
        _ => None,
    });
    let settled = observer.residences.iter().filter_map(|residence| match residence.place {
        Place::Slot(slot) => Some((slot, residence.origin)),
        Place::Reg(_) => None,
    });
    settled.chain(spilled).collect()
}
