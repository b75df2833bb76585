//! `register-coalescer`: removes copies by giving both sides one register.
//!
//! ```text
//! %1 = V_MOV_B32_e32 0                    undef %2.sub0 = V_MOV_B32_e32 0
//! undef %2.sub0 = COPY %1          =>     %2.sub1 = V_ADD_U32_e32 1, %0
//! %3 = V_ADD_U32_e32 1, %0
//! %2.sub1 = COPY %3
//! ```
//!
//! Where the two sides interfere, it tries to recompute the source in place of the copy, or to move the
//! copy off the hot path. It needs a function without PHIs, and keeps live intervals up to date. A register
//! may then have several defs, and a class that is narrower or wider than before.

mod debug_values;
mod idle_copies;
mod join;
mod lanes;
mod order;
mod pair;
mod plan;
mod redundancy;
mod remat;
mod rename;
mod reserved;
mod shortcut;
mod trimmed;
mod values;

use mird_analysis::context::Cancel;
use mird_analysis::live::tracks_lanes;
use mird_analysis::{Context, LiveIntervals, PassResult};
use mird_isa::{AllocationOrders, largest_legal_super_class, recompute_class};
use mird_mir::{Function, Inst, Properties, VReg};
use mird_target::{PhysReg, RegClass};
use rustc_hash::{FxHashMap, FxHashSet};

use self::debug_values::DebugValues;
use self::pair::{Layouts, Pair, PhysicalPair, VirtualPair};

/// Runs the pass.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    let blocks = order::blocks_by_priority(f, cx.analyses.loops(f));
    let live = cx.analyses.intervals(f);
    // After a second return from `setjmp`, a register that was merged with another may hold anything.
    if f.has(Properties::EXPOSES_RETURNS_TWICE) {
        return Ok(());
    }
    let mut coalescer = Coalescer {
        debug_values: DebugValues::collect(f, &live.indexes),
        has_kill_flags: f.vregs().any(|reg| f.uses(reg).any(|(_, input)| input.is_kill())),
        f,
        live,
        cancel: cx.cancel,
        joined: Vec::new(),
        stale: FxHashSet::default(),
        large_visits: FxHashMap::default(),
        constants: Vec::new(),
        spare_plans: Vec::new(),
        layouts: Layouts::default(),
        trimmed: trimmed::Trimmed::default(),
    };
    coalescer.join_all(&blocks)?;
    coalescer.widen_classes(cx.options.stress_regalloc);
    Ok(())
}

/// What became of a copy.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    /// It is gone, which may help others.
    Removed,
    /// It may go once others have.
    Retry,
    /// There is nothing more to try.
    Settled,
}

struct Coalescer<'a> {
    f: &'a mut Function,
    live: &'a mut LiveIntervals,
    cancel: Cancel<'a>,
    debug_values: DebugValues,
    /// Freshly computed intervals leave none, which saves clearing them after each join.
    has_kill_flags: bool,
    /// Each register that a join left, with the class that it then had.
    joined: Vec<(VReg, RegClass)>,
    /// Registers that have lost uses, and whose shrinking is put off since they will lose many more.
    stale: FxHashSet<VReg>,
    /// How often each register with very many values was tried.
    large_visits: FxHashMap<VReg, u32>,
    /// The reserved registers that were found to be never written.
    constants: Vec<PhysReg>,
    spare_plans: Vec<plan::Plan>,
    layouts: Layouts,
    trimmed: trimmed::Trimmed,
}

impl Coalescer<'_> {
    fn try_copy(&mut self, copy: Inst) -> PassResult<Outcome> {
        match Pair::of(self.f, copy, &mut self.layouts) {
            None => Ok(Outcome::Settled),
            Some(Pair::Physical(pair)) => Ok(self.try_physical_copy(copy, pair)),
            Some(Pair::Virtual(pair)) => self.try_virtual_copy(copy, pair),
        }
    }

    fn try_physical_copy(&mut self, copy: Inst, pair: PhysicalPair) -> Outcome {
        let may_join = self.live.ensure(self.f, pair.reg).num_values() == 1 && self.f.is_reserved(pair.physical);
        if may_join && self.join_reserved(pair) {
            return Outcome::Removed;
        }
        let outcome = if pair.is_into_physical { self.recompute_into_physical(copy, pair) } else { Outcome::Settled };
        if may_join && outcome != Outcome::Removed { Outcome::Retry } else { outcome }
    }

    fn try_virtual_copy(&mut self, copy: Inst, mut pair: VirtualPair) -> PassResult<Outcome> {
        if pair.class.regs().iter().all(|reg| self.f.is_reserved(*reg)) {
            return Ok(Outcome::Settled);
        }
        if self.f.inst(copy).all_defs_dead() {
            self.live.eliminate_dead_defs(self.f, &mut vec![copy], &[], &mut ());
            return Ok(Outcome::Removed);
        }
        self.live.ensure(self.f, pair.gone.reg);
        self.live.ensure(self.f, pair.kept.reg);
        if self.remove_copy_of_undefined(copy) {
            return Ok(Outcome::Settled);
        }
        if pair.gone.reg == pair.kept.reg {
            self.remove_identity_copy(copy, pair.kept.reg);
            return Ok(Outcome::Removed);
        }
        if !pair.is_partial && self.live[pair.gone.reg].segments.len() > self.live[pair.kept.reg].segments.len() {
            pair.flip();
        }
        let is_removed = self.join(copy, &pair)?
            || self.recompute_into_virtual(copy, &pair)?
            || (!pair.is_partial && (self.remove_copy_back(copy, &pair) || self.hoist_copy(copy, &pair)));
        Ok(if is_removed { Outcome::Removed } else { Outcome::Retry })
    }

    /// Shrinks an interval to its uses, and splits it if it falls apart.
    fn shrink(&mut self, reg: VReg, dead: Option<&mut Vec<Inst>>) {
        if self.live.shrink_to_uses(self.f, reg, dead) {
            self.live.split_components(self.f, reg);
        }
    }

    /// Shrinks an interval, and erases the defs that this leaves dead.
    fn shrink_and_sweep(&mut self, reg: VReg) {
        let mut dead = Vec::new();
        self.shrink(reg, Some(&mut dead));
        self.live.eliminate_dead_defs(self.f, &mut dead, &[], &mut ());
    }

    fn shrink_stale(&mut self) {
        let mut stale: Vec<VReg> = self.stale.drain().collect();
        // The order of llc's hash table, while that is small.
        stale.sort_unstable_by_key(|reg| (reg.0.wrapping_mul(37) % 64, *reg));
        for reg in stale {
            if self.live.has(reg) {
                self.shrink_and_sweep(reg);
            }
        }
    }

    /// Gives joined registers the widest classes that their operands allow, now that copies no longer do.
    fn widen_classes(&mut self, stress: u32) {
        let f = &mut *self.f;
        self.joined
            .retain(|(reg, class)| largest_legal_super_class(&f.subtarget, *class) != *class && f.is_referenced(*reg));
        if self.joined.is_empty() {
            return;
        }
        let orders = AllocationOrders::new(f, stress);
        self.joined.retain(|(_, class)| orders.is_proper_sub_class(f, *class));
        self.joined.sort_unstable();
        self.joined.dedup_by_key(|(reg, _)| *reg);
        for &(reg, _) in &self.joined {
            if recompute_class(f, reg) && !tracks_lanes(f, reg) {
                self.live.ensure(f, reg).subranges.clear();
            }
        }
    }
}
