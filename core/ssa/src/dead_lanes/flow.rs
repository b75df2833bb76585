//! Finds the lanes of each value that are written and that are read, looking through copies.

use cranelift_entity::{EntitySet, SecondaryMap};
use mird_mir::{Function, Inst, InstRef, RegOperand, VReg};
use mird_target::LaneMask;

use super::transfer::{Placement, copy_result, is_copy_like};

/// What is known of one value.
#[derive(Clone, Copy)]
pub struct Lanes {
    /// The lanes that hold something.
    pub defined: LaneMask,
    /// The lanes that something other than a copy reads in the end.
    pub used: LaneMask,
    /// Its only definition, if that is copy-like.
    pub copy: Option<Inst>,
}

/// The lanes of every value.
pub type LaneTable = SecondaryMap<VReg, Lanes>;

/// Solves both directions to their least fixed point.
pub fn solve(f: &Function) -> LaneTable {
    let mut lanes = SecondaryMap::with_default(Lanes { defined: LaneMask::ALL, used: LaneMask::NONE, copy: None });
    lanes.resize(f.num_vregs());
    let mut flow = Flow { f, lanes, pending: Vec::new(), is_pending: EntitySet::new() };
    for reg in f.vregs() {
        flow.seed(reg);
    }
    while let Some(reg) = flow.pending.pop() {
        flow.is_pending.remove(reg);
        flow.spread_used(reg);
        flow.spread_defined(reg);
    }
    flow.lanes
}

/// Whether the input at `index` of a copy-like instruction that writes `result` comes from an unrelated class.
pub fn is_cross_copy(inst: InstRef, index: usize, input: RegOperand, result: VReg) -> bool {
    let f = inst.function;
    input.virt().is_some_and(|reg| Placement::of(inst, index).crosses_classes(input, f.class(reg), f.class(result)))
}

fn only_def(f: &Function, reg: VReg) -> Option<(InstRef<'_>, RegOperand)> {
    let mut defs = f.defs(reg);
    defs.next().filter(|_| defs.next().is_none()).map(|(at, operand)| (f.inst(at.inst), operand))
}

struct Flow<'f> {
    f: &'f Function,
    lanes: LaneTable,
    pending: Vec<VReg>,
    is_pending: EntitySet<VReg>,
}

impl Flow<'_> {
    fn revisit(&mut self, reg: VReg) {
        if self.is_pending.insert(reg) {
            self.pending.push(reg);
        }
    }

    fn seed(&mut self, reg: VReg) {
        self.lanes[reg].used = self.directly_used(reg);
        let Some((def, operand)) = only_def(self.f, reg) else { return };
        if is_copy_like(def) {
            self.lanes[reg].copy = Some(def.id);
            self.revisit(reg);
        }
        self.lanes[reg].defined = if operand.is_dead() || def.is_implicit_def() {
            LaneMask::NONE
        } else if is_copy_like(def) {
            self.directly_defined(def, reg)
        } else {
            self.f.lanes(reg)
        };
    }

    /// The lanes of `result` that come from inputs whose own lanes the flow does not follow.
    fn directly_defined(&self, copy: InstRef, result: VReg) -> LaneMask {
        let mut defined = LaneMask::NONE;
        for (at, input) in copy.uses().filter(|(_, input)| input.reads() && !input.reg.is_none()) {
            let given = match input.virt().filter(|_| !is_cross_copy(copy, at.index, input, result)) {
                None => LaneMask::ALL,
                Some(reg)
                    if only_def(self.f, reg).is_some_and(|(def, _)| is_copy_like(def) || def.is_implicit_def()) =>
                {
                    continue;
                }
                Some(reg) => input.sub.reverse_compose_lanes(self.f.lanes(reg)),
            };
            defined |= Placement::of(copy, at.index).forward(given);
        }
        defined & self.f.lanes(result)
    }

    fn directly_used(&self, reg: VReg) -> LaneMask {
        let mut used = LaneMask::NONE;
        for (at, input) in self.f.uses(reg).filter(|(_, input)| input.reads()) {
            let user = self.f.inst(at.inst);
            if user.is_kill() || copy_result(user).is_some_and(|result| !is_cross_copy(user, at.index, input, result)) {
                continue;
            }
            if input.sub.is_none() {
                return self.f.lanes(reg);
            }
            used |= input.sub.lanes();
        }
        used
    }

    fn spread_used(&mut self, reg: VReg) {
        let Lanes { used, copy: Some(copy), .. } = self.lanes[reg] else { return };
        let copy = self.f.inst(copy);
        for (at, input) in copy.uses().filter(|(_, input)| input.reads()) {
            let Some(source) = input.virt() else { continue };
            let needed = Placement::of(copy, at.index).backward(used, self.f.class(reg));
            let needed = input.sub.compose_lanes(needed) & self.f.lanes(source);
            if !self.lanes[source].used.contains(needed) {
                self.lanes[source].used |= needed;
                if self.lanes[source].copy.is_some() {
                    self.revisit(source);
                }
            }
        }
    }

    fn spread_defined(&mut self, reg: VReg) {
        let (f, defined) = (self.f, self.lanes[reg].defined);
        for (at, input) in f.uses(reg).filter(|(_, input)| input.reads()) {
            let user = f.inst(at.inst);
            let Some(result) = copy_result(user).filter(|result| self.lanes[*result].copy.is_some()) else { continue };
            let given =
                Placement::of(user, at.index).forward(input.sub.reverse_compose_lanes(defined)) & f.lanes(result);
            if !self.lanes[result].defined.contains(given) {
                self.lanes[result].defined |= given;
                self.revisit(result);
            }
        }
    }
}
