//! Chooses the register for a value: a hinted one if it is free, then the first free one, then the cheapest to empty.

use mird_mir::{Function, Inst, VReg};
use mird_target::PhysReg;

use super::occupancy::Holder;
use super::values::Values;

/// The cost of evicting a value that is stored anyway, and one that is not.
const EVICT_STORED: u32 = 50;
const EVICT_UNSTORED: u32 = 100;
/// What it is worth to make a copy needless.
const HINT_BONUS: u32 = 20;
/// How many definitions of a value, and how many copies behind each, are searched for a hint.
const HINT_DEFS: usize = 3;
const HINT_COPIES: usize = 4;

/// The best register of `order` for `value` that the instruction `allows`. `target` is where a copy takes it.
pub(super) fn choose(
    f: &Function,
    values: &Values,
    value: VReg,
    order: &[PhysReg],
    target: Option<PhysReg>,
    allows: impl Fn(PhysReg) -> bool,
) -> Option<PhysReg> {
    let is_usable = |reg: &PhysReg| f.is_allocatable(*reg) && f.class(value).contains(*reg) && allows(*reg);
    let is_free = |reg: &PhysReg| values.units.is_free(*reg);
    let target = target.filter(is_usable);
    if let Some(reg) = target.filter(is_free) {
        return Some(reg);
    }
    let source = copied_from(f, value).filter(is_usable);
    let free = source.filter(is_free).or_else(|| order.iter().copied().find(|reg| is_free(reg) && allows(*reg)));
    free.or_else(|| {
        let priced = order.iter().copied().filter(|reg| allows(*reg)).filter_map(|reg| {
            let bonus = if [target, source].contains(&Some(reg)) { HINT_BONUS } else { 0 };
            // llc takes the bonus off its mark for the impossible too, and so may evict a fixed register.
            let cost = eviction_cost(values, reg).unwrap_or(u32::MAX) - bonus;
            (cost != u32::MAX).then_some((cost, reg))
        });
        priced.min_by_key(|(cost, _)| *cost).map(|(_, reg)| reg)
    })
}

/// The cost of emptying a busy register, judged by its first busy unit.
fn eviction_cost(values: &Values, reg: PhysReg) -> Option<u32> {
    let Holder::Value(value) = reg.units().find_map(|unit| values.units.holder(unit))? else { return None };
    let state = values.get(value);
    Some(if state.slot.is_some() || state.is_live_out { EVICT_STORED } else { EVICT_UNSTORED })
}

/// The physical register that a short chain of copies takes the value from.
fn copied_from(f: &Function, value: VReg) -> Option<PhysReg> {
    let source_of = |def: Inst| f.inst(def).as_copy().filter(|_| f.inst(def).is_full_copy()).map(|(_, from)| from.reg);
    f.def_insts(value).take(HINT_DEFS).find_map(|def| {
        let chain = std::iter::successors(source_of(def), |reg| source_of(f.unique_def(reg.virt()?)?));
        chain.take(HINT_COPIES).find_map(|reg| reg.phys())
    })
}
