//! Takes a register's value out of the registers: computes it again where it can, and otherwise gives it a slot.
//!
//! All registers split from one original, its siblings, share one slot.

mod access;
mod merge;
mod remat;

use mird_analysis::PassResult;
use mird_analysis::context::observer::{Decision, Place};
use mird_analysis::live::Relabel;
use mird_isa::{as_any_copy, new_spill_slot, stack_load, stack_store};
use mird_mir::{FrameIndex, Function, Inst, InstRef, OperandRef, Reg, RegOperand, VReg};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use self::merge::Stores;
use super::work::Work;
use crate::rewriter::stretches;

/// What spills keep from one to the next.
#[derive(Default)]
pub struct Spiller {
    stores: Stores,
}

/// One spill.
struct Spill<'s, 'a> {
    work: &'s mut Work<'a>,
    stores: &'s mut Stores,
    original: VReg,
    /// The register to spill, then the tiny siblings that go with it.
    regs: Vec<VReg>,
    /// The copies among `regs`, which become needless.
    inner_copies: FxHashSet<Inst>,
    new_regs: Vec<VReg>,
    dead: Vec<Inst>,
}

impl Spiller {
    /// Spills `reg`. Returns the short-lived registers that take its place.
    pub fn spill(&mut self, work: &mut Work, reg: VReg) -> PassResult<Vec<VReg>> {
        let (original, weight) = (work.seats.assignment.original(reg), work.live[reg].weight);
        let (inner_copies, stores) = (FxHashSet::default(), &mut self.stores);
        let mut spill =
            Spill { work, stores, original, regs: vec![reg], inner_copies, new_regs: Vec::new(), dead: Vec::new() };
        spill.add_snippets(reg);
        let replaced = SmallVec::<[VReg; 4]>::from_slice(&spill.regs);
        remat::replace_uses(&mut spill)?;
        if !spill.regs.is_empty() {
            let slot = spill.move_to_slot(reg)?;
            spill.work.observer.record(spill.work.f, reg, || Decision::Spilled {
                weight,
                slot,
                into: spill.new_regs.clone(),
            });
        }
        spill.work.finish_registers(&spill.new_regs);
        for old in replaced {
            spill.work.debug_variables.split(spill.work.f, spill.work.live, old, &spill.new_regs);
        }
        Ok(spill.new_regs)
    }

    /// Replaces stores of one value by fewer or colder ones.
    pub fn merge_stores(&mut self, work: &mut Work) -> PassResult {
        std::mem::take(&mut self.stores).merge(work)
    }

    /// Follows [`mird_analysis::LiveIntervals::spread`].
    pub fn relabel(&mut self, relabel: &Relabel) {
        self.stores.relabel(relabel);
    }
}

impl Spill<'_, '_> {
    /// `reg`, if it was split from the same original.
    fn as_sibling(&self, reg: Reg) -> Option<VReg> {
        reg.virt().filter(|reg| self.work.seats.assignment.original(*reg) == self.original)
    }

    /// Adds the siblings that only carry the value of `reg` to or from one instruction. Spilling them too
    /// puts the load or store right beside it.
    fn add_snippets(&mut self, reg: VReg) {
        if reg == self.original {
            return;
        }
        let mut bundles = Bundles::of(self.work.f, reg);
        while let Some(copy) = bundles.next(self.work.f) {
            let sibling = copy_partner(self.work.f.inst(copy), reg).and_then(|other| self.as_sibling(other));
            if let Some(sibling) = sibling.filter(|sibling| self.is_snippet(*sibling, reg)) {
                self.inner_copies.insert(copy);
                self.regs.extend((!self.regs.contains(&sibling)).then_some(sibling));
            }
        }
    }

    fn is_snippet(&self, sibling: VReg, reg: VReg) -> bool {
        let (f, interval) = (&*self.work.f, &self.work.live[sibling]);
        let own_slot = self.work.seats.assignment.slot(self.original).map(|slot| (sibling.into(), slot));
        let is_transport = |inst: InstRef| {
            copy_partner(inst, reg).is_some()
                || (own_slot.is_some() && stack_load(inst).or(stack_store(inst)) == own_slot)
        };
        let mut others =
            f.ref_insts(sibling).map(|inst| f.bundle_head(inst)).filter(|inst| !is_transport(f.inst(*inst)));
        interval.num_values() <= 2
            && self.work.live.only_block(interval).is_some()
            && others.next().is_none_or(|first| others.all(|other| other == first))
    }

    fn move_to_slot(&mut self, reg: VReg) -> PassResult<FrameIndex> {
        let work = &mut *self.work;
        let slot = work.seats.assignment.slot(self.original).unwrap_or_else(|| {
            let class = work.f.class(self.original);
            let slot = new_spill_slot(work.f, class);
            work.slots.add(slot, class);
            slot
        });
        for &reg in self.regs.iter().chain([&reg, &self.original]) {
            work.seats.assignment.set_slot(reg, slot);
        }
        for &reg in &self.regs {
            work.slots.cover(slot, &work.live[reg], None);
            work.observer.settle(work.f, reg, Place::Slot(slot), || stretches(work.f, work.live, reg));
        }
        for reg in self.regs.clone() {
            access::rewrite(self, reg, slot)?;
        }
        let work = &mut *self.work;
        work.erase_dead(&mut self.dead, &self.regs, &mut self.new_regs);
        for &reg in &self.regs {
            while let Some(copy) = { work.f.all_refs(reg).next().map(|(at, _)| at.inst) } {
                work.live.indexes.remove_member(work.f, copy);
                work.f.erase(copy);
            }
        }
        self.regs.iter().for_each(|&reg| work.retire(reg));
        Ok(slot)
    }
}

/// The register at the other end, if `inst` stands alone and copies like parts to or from `reg`.
fn copy_partner(inst: InstRef<'_>, reg: VReg) -> Option<Reg> {
    let (to, from) = as_any_copy(inst).filter(|(to, from)| to.sub == from.sub && !inst.is_bundled())?;
    let other = if to.reg == reg { from.reg } else { to.reg };
    ((to.reg == reg || from.reg == reg) && !other.is_none()).then_some(other)
}

/// Walks the bundles that name a register, in use-list order, while they are being rewritten.
struct Bundles {
    reg: VReg,
    places: std::vec::IntoIter<OperandRef>,
    last: Option<Inst>,
}

impl Bundles {
    fn of(f: &Function, reg: VReg) -> Bundles {
        Bundles { reg, places: Vec::from_iter(f.all_refs(reg).map(|(at, _)| at)).into_iter(), last: None }
    }

    fn next(&mut self, f: &Function) -> Option<Inst> {
        let is_listed = |at: &OperandRef| {
            f.try_block_of(at.inst).is_some()
                && f.inst(at.inst).reg_at(at.index).is_some_and(|operand| operand.reg == self.reg)
        };
        self.last = self
            .places
            .by_ref()
            .filter(is_listed)
            .map(|at| f.bundle_head(at.inst))
            .find(|head| Some(*head) != self.last);
        self.last
    }
}

/// The operands of one bundle that name a register.
struct Accesses(SmallVec<[(OperandRef, RegOperand); 4]>);

impl Accesses {
    fn of(f: &Function, bundle: Inst, reg: VReg) -> Accesses {
        Accesses(f.inst(bundle).bundle_regs().filter(|(_, operand)| operand.reg == reg).collect())
    }

    fn any(&self, test: impl Fn(RegOperand) -> bool) -> bool {
        self.0.iter().any(|(_, operand)| test(*operand))
    }
}
