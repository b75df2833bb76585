//! Whom a function calls, and interprocedural register allocation: what a call really clobbers.

use std::sync::Arc;

use mird_ir::{Attr, GlobalId};
use mird_isa::PhysUsage;
use mird_mir::{Function, InstRef, Operand, OperandRef, RegMask};
use mird_target::{NUM_REGS, Name, PhysReg};
use serde::{Deserialize, Serialize};

/// The calls of one function.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Calls {
    /// The functions of the module that it calls by name, without repeats.
    pub callees: Vec<Arc<str>>,
    /// It calls through a pointer, or a function that the module only declares.
    pub has_unknown: bool,
    pub(crate) may_recurse: bool,
}

/// The function that a call names, if the module defines it.
fn callee(call: InstRef<'_>) -> Option<GlobalId> {
    let Operand::Global { global, .. } = *call.operand(Name::Callee)? else { return None };
    call.function.module.function(global)?.is_definition().then_some(global)
}

fn calls(f: &Function) -> impl Iterator<Item = InstRef<'_>> {
    f.all_insts().map(|inst| f.inst(inst)).filter(|inst| inst.desc().is_call())
}

impl Calls {
    /// Finds the calls of a function.
    pub fn of(f: &Function) -> Calls {
        let mut found = Calls::default();
        for global in calls(f).map(callee) {
            found.has_unknown |= global.is_none();
            let Some(global) = global else { continue };
            found.may_recurse |=
                f.module.function(global).is_some_and(|callee| !callee.attributes.has(Attr::NoRecurse));
            found.callees.push(f.module.global(global).name.as_ref().into());
        }
        found.callees.sort();
        found.callees.dedup();
        found
    }
}

/// The registers that a compiled function leaves as they were: a bit for each register number.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CallMask(Arc<[u32]>);

impl CallMask {
    /// The mask for calls to `f`, unless it cannot be called or another definition may replace it.
    pub fn of(f: &Function) -> Option<CallMask> {
        if f.info.is_entry_function || !f.ir().linkage.is_exact() {
            return None;
        }
        let mut words = vec![u32::MAX; NUM_REGS.div_ceil(32)];
        for mask in calls(f).flat_map(InstRef::masks) {
            words.iter_mut().zip(f.pools.mask_words(mask)).for_each(|(word, preserved)| *word &= preserved);
        }
        let written = PhysUsage::of(f).written;
        for number in (1..NUM_REGS).filter(|number| written.overlaps(PhysReg(*number as u16))) {
            words[number / 32] &= !(1 << (number % 32));
        }
        // As in llc, a tuple of saved registers counts as clobbered, though each of them is preserved.
        let saved = f.frame.callee_saves.iter().flat_map(|save| save.reg.sub_regs().chain([save.reg]));
        saved.for_each(|reg| words[usize::from(reg.0) / 32] |= 1 << (reg.0 % 32));
        Some(CallMask(words.into()))
    }

    /// Puts this mask on the calls that `f` makes to the function `name`.
    pub fn narrow_calls(&self, f: &mut Function, name: &str) {
        let to_callee =
            calls(f).filter(|call| callee(*call).is_some_and(|global| *f.module.global(global).name == *name));
        let mask_of =
            |call: InstRef<'_>| Some(call.at(call.operands().iter().position(|operand| operand.as_mask().is_some())?));
        let places: Vec<OperandRef> = to_callee.filter_map(mask_of).collect();
        let mask = RegMask::Custom(f.pools.masks.push(self.0.clone()));
        places.into_iter().for_each(|at| f.set_operand(at, Operand::Mask(mask)));
    }
}
