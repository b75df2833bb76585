//! The function under allocation, and the edits that every phase makes in the same way.

use mird_analysis::allocation::SlotRanges;
use mird_analysis::context::Cancel;
use mird_analysis::context::observer::{Decision, Observer, SplitKind};
use mird_analysis::live::EditHooks;
use mird_analysis::{Dominators, Frequencies, LiveIntervals, Loops, Options, PassResult};
use mird_mir::{Function, Inst, VReg};
use mird_target::PhysReg;

use super::order::Orders;
use super::queue::{Queue, Ranking};
use super::seats::Seats;
use super::weights::{Wanted, Weigher, copied_registers};

/// What is known of the control flow, which allocation does not change.
#[derive(Clone, Copy)]
pub struct Flow<'a> {
    pub dominators: &'a Dominators,
    pub loops: &'a Loops,
    pub frequencies: &'a Frequencies,
}

/// What a phase that changes the function must keep in step.
pub struct Work<'a> {
    pub f: &'a mut Function,
    pub live: &'a mut LiveIntervals,
    pub seats: Seats<'a>,
    pub queue: Queue,
    pub slots: &'a mut SlotRanges,
    pub debug_variables: &'a mut mird_analysis::DebugVariables,
    pub observer: &'a mut Observer,
    pub weigher: Weigher,
    /// Dead defs that stay until the end, so that their values can still be recomputed.
    pub kept_for_remat: Vec<Inst>,
    pub flow: Flow<'a>,
    pub orders: &'a Orders,
    pub options: &'a Options,
    pub cancel: Cancel<'a>,
}

impl Work<'_> {
    /// Weighs every register, and queues those of this round.
    pub fn seed(&mut self) -> PassResult {
        let regs: Vec<VReg> = self.f.vregs().filter(|reg| self.f.is_referenced(*reg)).collect();
        for &reg in &regs {
            self.live.ensure(self.f, reg);
        }
        let copied = copied_registers(self.f);
        for &reg in &regs {
            self.cancel.poll()?;
            // Of a later round's registers, only the hints and the ban on spilling outlast this round.
            let wanted = match (self.queue.round.allocates(self.f, reg), copied[reg.0 as usize]) {
                (true, _) => Wanted::Weight,
                (false, true) => Wanted::Hints,
                (false, false) => Wanted::Spillability,
            };
            self.weigh(reg, wanted);
        }
        regs.into_iter().for_each(|reg| self.enqueue(reg));
        Ok(())
    }

    fn weigh(&mut self, reg: VReg, wanted: Wanted) {
        self.weigher.weigh(self.f, self.live, self.seats.assignment, self.flow, reg, wanted);
    }

    pub fn enqueue(&mut self, reg: VReg) {
        self.queue
            .push(Ranking { f: self.f, live: self.live, assignment: self.seats.assignment, orders: self.orders }, reg);
    }

    pub fn assign(&mut self, reg: VReg, phys: PhysReg) {
        self.seats.assign(self.live, reg, phys);
        self.observer.record(self.f, reg, || Decision::Assigned { phys, weight: self.live[reg].weight });
    }

    /// Adds a register like `model`, with the same original.
    pub fn new_sibling(&mut self, model: VReg) -> VReg {
        let reg = self.f.clone_vreg(model);
        self.seats.assignment.set_split_from(reg, self.seats.assignment.original(model));
        reg
    }

    /// Gives new registers their intervals, their widest classes, their weights and their hints.
    pub fn finish_registers(&mut self, regs: &[VReg]) {
        for &reg in regs {
            self.live.ensure(self.f, reg);
            mird_isa::recompute_class(self.f, reg);
            self.weigh(reg, Wanted::Weight);
        }
    }

    /// Notes that `old` was replaced by `new`.
    pub fn did_split(&mut self, old: VReg, kind: SplitKind, new: &[VReg]) {
        self.debug_variables.split(self.f, self.live, old, new);
        self.observer.record(self.f, old, || Decision::Split { kind, into: new.to_vec() });
    }

    fn hooks<'h>(
        &'h mut self,
        new_regs: &'h mut Vec<VReg>,
    ) -> (&'h mut Function, &'h mut LiveIntervals, impl EditHooks) {
        let Work { f, live, seats, queue, kept_for_remat, orders, .. } = self;
        (f, live, Upkeep { seats, queue, orders, kept_for_remat, new_regs })
    }

    /// Erases dead instructions. Registers that shrink are queued again, and pieces that break off join `new_regs`.
    pub fn erase_dead(&mut self, dead: &mut Vec<Inst>, being_spilled: &[VReg], new_regs: &mut Vec<VReg>) {
        let (f, live, mut hooks) = self.hooks(new_regs);
        live.eliminate_dead_defs(f, dead, being_spilled, &mut hooks);
    }

    /// Forgets the liveness of a register that nothing names any more.
    pub fn retire(&mut self, reg: VReg) {
        if release(&mut self.seats, self.live, reg) {
            self.live.remove(reg);
        }
    }
}

/// Returns whether the interval of an unused register can go. One that is queued stays, empty, until its turn.
fn release(seats: &mut Seats, live: &mut LiveIntervals, reg: VReg) -> bool {
    let was_assigned = seats.unassign(live, reg).is_some();
    if !was_assigned {
        live[reg].main.clear();
    }
    was_assigned
}

struct Upkeep<'h, 'a> {
    seats: &'h mut Seats<'a>,
    queue: &'h mut Queue,
    orders: &'h Orders,
    kept_for_remat: &'h mut Vec<Inst>,
    new_regs: &'h mut Vec<VReg>,
}

impl EditHooks for Upkeep<'_, '_> {
    fn will_shrink(&mut self, f: &Function, live: &LiveIntervals, reg: VReg) {
        if self.seats.unassign(live, reg).is_some() {
            self.queue.push(Ranking { f, live, assignment: self.seats.assignment, orders: self.orders }, reg);
        }
    }

    fn may_drop_interval(&mut self, _: &Function, live: &mut LiveIntervals, reg: VReg) -> bool {
        release(self.seats, live, reg)
    }

    fn did_split_off(&mut self, _: &Function, _: &LiveIntervals, new: VReg, old: VReg) {
        // A piece of an original is an original too: the old one no longer covers it.
        if let Some(original) = self.seats.assignment.split_from(old) {
            self.seats.assignment.set_split_from(new, original);
        }
        self.queue.note_piece(new, old);
        self.new_regs.push(new);
    }

    fn remat_original(&self, reg: VReg) -> Option<VReg> {
        Some(self.seats.assignment.original(reg))
    }

    fn did_keep_for_remat(&mut self, _: &mut LiveIntervals, inst: Inst, new: VReg, old: VReg) {
        self.seats.assignment.set_split_from(new, self.seats.assignment.original(old));
        self.kept_for_remat.push(inst);
    }
}
