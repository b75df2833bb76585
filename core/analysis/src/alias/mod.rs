//! Whether two memory accesses may touch the same bytes.
//!
//! llc resumed from MIR has only its basic alias analysis: it follows pointers through the IR to
//! objects and offsets, and reads neither `!tbaa` nor alias scopes. This gives the same answers,
//! since each one that differs changes a schedule.

mod bits;
mod distance;
mod escape;
mod integers;
mod linear;
mod query;
#[cfg(test)]
mod tests;
mod values;

use std::sync::Arc;

use mird_ir::{GlobalId, Module, Value};
use mird_mir::{Function, Inst, MemFlags, MemOperand, ObjectKind, Pointer, TextId};
use query::{Location, Memo, Query, Size, Verdict};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
pub use values::{Operation, Step, Values};

/// Instructions with more pairs of accesses than this are assumed to alias.
const MAX_ACCESS_PAIRS: usize = 16;

/// Memory that is known to be apart from every other `Object`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Object {
    /// An `alloca`, a global, or a `noalias` argument or result.
    Ir(Value),
    /// Memory that only the machine function names, such as a spill slot.
    Machine(Pointer),
}

/// Answers questions about the accesses of one function, and remembers what it worked out.
///
/// It depends on the IR alone, so no edit of the machine function makes it stale.
pub struct Aliases {
    module: Arc<Module>,
    function: GlobalId,
    constants: FxHashMap<TextId, Option<Value>>,
    memo: Memo,
}

impl Aliases {
    /// Costs nothing until the first question.
    pub fn new(f: &Function) -> Aliases {
        Aliases { module: f.module.clone(), function: f.global, constants: FxHashMap::default(), memo: Memo::default() }
    }

    /// Whether the order of two instructions matters to memory, as far as their memory operands tell.
    pub fn may_alias(&mut self, f: &Function, a: Inst, b: Inst) -> bool {
        let (a, b) = (f.inst(a), f.inst(b));
        if a.is_call() || b.is_call() {
            return true;
        }
        if !(a.may_store() && (b.may_store() || b.may_load()) || b.may_store() && a.may_load()) {
            return false;
        }
        let pairs = a.memory().len() * b.memory().len();
        if pairs == 0 || pairs > MAX_ACCESS_PAIRS {
            return true;
        }
        a.memory()
            .iter()
            .any(|a| b.memory().iter().any(|b| (a.is_store() || b.is_store()) && self.may_overlap(f, a, b)))
    }

    /// Whether two accesses may share a byte.
    pub fn may_overlap(&mut self, f: &Function, a: &MemOperand, b: &MemOperand) -> bool {
        if a.pointer == Pointer::Unknown || b.pointer == Pointer::Unknown {
            return true;
        }
        // Each access, from the lower of the two offsets to its own end.
        let start = a.offset.min(b.offset);
        let extent = |access: &MemOperand| Some(access.size()?.wrapping_add(access.offset.abs_diff(start)));
        if a.pointer == b.pointer {
            return extent(a).zip(extent(b)).is_none_or(|(left, right)| {
                (if a.offset == start { left } else { right }) > a.offset.abs_diff(b.offset)
            });
        }
        match (self.ir_pointer(f, a), self.ir_pointer(f, b)) {
            (Some(left), Some(right)) => {
                let Some(values) = Values::new(&self.module, self.function) else { return true };
                let at =
                    |pointer, access| Location { pointer, size: extent(access).map_or(Size::Anywhere, Size::Bytes) };
                Query::run(values, &mut self.memo, at(left, a), at(right, b)) != Verdict::Apart
            }
            (Some(_), None) => ir_may_reach(f, b.pointer),
            (None, Some(_)) => ir_may_reach(f, a.pointer),
            (None, None) => true,
        }
    }

    /// Every object that an instruction may access, each with whether an IR pointer may reach it.
    /// `None` if one cannot be named, or if an access is volatile or atomic.
    pub fn objects(&mut self, f: &Function, inst: Inst) -> Option<SmallVec<[(Object, bool); 2]>> {
        let mut objects = SmallVec::new();
        for access in f.inst(inst).memory() {
            if access.flags.contains(MemFlags::VOLATILE) || access.ordering.is_some() {
                return None;
            }
            if let Some(pointer) = self.ir_pointer(f, access) {
                let found = Values::new(&self.module, self.function)?.identified_objects(pointer)?;
                objects.extend(found.into_iter().map(|object| (Object::Ir(object), true)));
                continue;
            }
            // A tail call's arguments take the place of the function's own.
            let is_shared = matches!(access.pointer, Pointer::Frame(index) if f.frame[index].is_aliased);
            if is_shared || f.frame.has_tail_call || matches!(access.pointer, Pointer::Unknown | Pointer::Constant(_)) {
                return None;
            }
            objects.push((Object::Machine(access.pointer), ir_may_reach(f, access.pointer)));
        }
        Some(objects)
    }

    /// The IR pointer that an access's address is computed from, behind any casts and offsets.
    pub fn underlying_object(&mut self, f: &Function, access: &MemOperand) -> Option<Value> {
        let pointer = self.ir_pointer(f, access)?;
        Some(Values::new(&self.module, self.function)?.underlying_object(pointer))
    }

    fn ir_pointer(&mut self, f: &Function, access: &MemOperand) -> Option<Value> {
        match access.pointer {
            Pointer::Local(local) => Some(Value::Local(local)),
            Pointer::Global(global) => Some(Value::Constant(self.module.global_constant(global))),
            Pointer::Constant(text) => *self.constants.entry(text).or_insert_with(|| {
                self.module.parse_constant(f.pools.text(text)).ok().map(|(constant, _)| Value::Constant(constant))
            }),
            _ => None,
        }
    }
}

/// Whether an IR pointer may point into memory that the machine function names by itself.
fn ir_may_reach(f: &Function, pointer: Pointer) -> bool {
    match pointer {
        Pointer::Frame(index) => f.frame[index].kind != ObjectKind::SpillSlot,
        Pointer::Stack | Pointer::Unknown | Pointer::Local(_) | Pointer::Global(_) | Pointer::Constant(_) => true,
        _ => false,
    }
}
