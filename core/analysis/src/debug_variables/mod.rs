//! Source variables while registers are allocated.
//!
//! Debug values would be in the allocator's way, and would go stale as it splits and spills. So they are taken
//! out of the function and kept as stretches of slot indexes, which follow each split. Once every register is
//! assigned, they go back in, naming physical registers and spill slots.

mod extend;
mod restore;
mod scopes;
mod take;
mod track;

use mird_mir::{Block, DebugLoc, Function, Inst, Operand, VReg};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use track::Track;

use crate::live::Relabel;
use crate::{Analyses, LiveIntervals, SlotIndex};

/// One source variable, or one fragment of it, in one inlined copy of its function.
#[derive(Clone)]
struct Variable {
    name: Operand,
    /// The position of its first debug value.
    position: DebugLoc,
    track: Track,
    /// The starts of stretches that were moved forward into the variable's scope.
    trimmed: Vec<SlotIndex>,
    origin: Option<Inst>,
}

/// A debug instruction that names no virtual register, and only waits to go back.
#[derive(Clone)]
struct Parked {
    inst: Inst,
    block: Block,
    index: SlotIndex,
}

/// The debug instructions that were taken out of a function.
#[derive(Clone, Default)]
pub struct DebugVariables {
    variables: Vec<Variable>,
    /// The variables that each register may hold, by their index.
    held_in: FxHashMap<VReg, SmallVec<[usize; 2]>>,
    labels: Vec<Parked>,
    /// The instructions of a function whose debug values refer to instructions.
    references: Vec<Parked>,
}

impl DebugVariables {
    /// Moves the variables in `old` to each of `parts`, wherever that is live. The rest stays with `old`, which
    /// may be given a spill slot.
    pub fn split(&mut self, f: &mut Function, live: &LiveIntervals, old: VReg, parts: &[VReg]) {
        for index in self.held_in.get(&old).cloned().unwrap_or_default() {
            for part in parts.iter().filter_map(|part| live.virt.get(*part)) {
                if self.variables[index].track.hand_over(&mut f.pools, old, part) {
                    self.note_holder(part.reg, index);
                }
            }
        }
    }

    /// Follows [`LiveIntervals::spread`].
    pub fn relabel(&mut self, relabel: &Relabel) {
        let of_variables = self.variables.iter_mut().flat_map(|variable| {
            variable
                .track
                .spans
                .iter_mut()
                .flat_map(|span| [&mut span.start, &mut span.end])
                .chain(&mut variable.trimmed)
        });
        let of_parked = self.labels.iter_mut().chain(&mut self.references).map(|parked| &mut parked.index);
        of_variables.chain(of_parked).for_each(|index| relabel.apply(index));
    }

    fn note_holder(&mut self, reg: VReg, variable: usize) {
        let held = self.held_in.entry(reg).or_default();
        if held.last() != Some(&variable) {
            held.push(variable);
        }
    }
}

impl Analyses {
    /// Takes the debug instructions out of the function, unless they are out already.
    pub fn take_debug_values(&mut self, f: &mut Function) {
        f.properties |= mird_mir::Properties::TRACKS_DEBUG_USER_VALUES;
        if self.debug_variables.is_none() {
            let live = self.intervals(f);
            self.debug_variables = Some(DebugVariables::take(f, live));
        }
    }
}
