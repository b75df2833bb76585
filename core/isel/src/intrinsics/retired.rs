//! Intrinsics of older LLVM, which llc 22 turns into today's instructions as it reads them.

use mird_ir::{AtomicOp, Inst, Value};
use mird_mir::{Align, AtomicOrdering, MemFlags, MemOperand};
use mird_target::op;

use crate::memory::{ORDERING_CODES, atomic_opcode};
use crate::translator::{Result, Translator, refuse};

const ATOMICS: [(&str, AtomicOp); 13] = [
    ("atomic.inc", AtomicOp::UIncWrap),
    ("atomic.dec", AtomicOp::UDecWrap),
    ("atomic.cond.sub", AtomicOp::USubCond),
    ("ds.fadd", AtomicOp::FAdd),
    ("ds.fmin", AtomicOp::FMin),
    ("ds.fmax", AtomicOp::FMax),
    ("global.atomic.csub", AtomicOp::USubSat),
    ("global.atomic.fadd", AtomicOp::FAdd),
    ("global.atomic.fmin", AtomicOp::FMin),
    ("global.atomic.fmax", AtomicOp::FMax),
    ("flat.atomic.fadd", AtomicOp::FAdd),
    ("flat.atomic.fmin", AtomicOp::FMin),
    ("flat.atomic.fmax", AtomicOp::FMax),
];

impl Translator<'_> {
    /// Translates a call to `name` if that is a retired intrinsic.
    pub fn retired_intrinsic(&mut self, name: &str, result: Value, inst: &Inst) -> Option<Result> {
        let (name, arguments) = (name.strip_prefix("llvm.amdgcn.")?, self.ir.body.arguments(inst));
        Some(match name.split('.').next() {
            Some("alignbit") => self.direct(op::G_FSHR, result, arguments),
            Some("ldexp") => self.direct(op::G_FLDEXP, result, arguments),
            _ => self.retired_atomic(ATOMICS.iter().find(|atomic| name.starts_with(atomic.0))?.1, result, arguments),
        })
    }

    /// The arguments are a pointer and a value, and may go on with an ordering, a scope and `volatile`.
    fn retired_atomic(&mut self, operation: AtomicOp, result: Value, arguments: &[Value]) -> Result {
        let &[pointer, value, ..] = arguments else { return refuse("expected a pointer and a value") };
        let int = |index: usize| arguments.get(index).and_then(|&argument| self.ir.int(argument));
        let given = ORDERING_CODES
            .iter()
            .position(|&code| int(2) == Some(code.into()))
            .map(|index| AtomicOrdering::SPELLINGS[index].0);
        let ordering = given
            .filter(|&ordering| ordering != AtomicOrdering::Unordered)
            .unwrap_or(AtomicOrdering::SequentiallyConsistent);
        let mut flags = MemFlags::LOAD | MemFlags::STORE;
        flags.set(MemFlags::VOLATILE, arguments.len() > 4 && int(4) != Some(0));
        let align = Align::new(self.ir.module.store_size(self.ir.ty(value)));
        let sync_scope = Some(self.out.f.pools.add_text("agent"));
        let access = MemOperand {
            ordering: Some(ordering),
            sync_scope,
            ..self.access_through(pointer, None, flags, None, align)
        };
        self.read_modify_write(atomic_opcode(operation)?, result, &[pointer, value], access)
    }
}
