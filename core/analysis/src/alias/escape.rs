//! Whether a function-local object's address can reach a pointer that is loaded or returned.

use mird_ir::{Attr, Inst, LocalId, Opcode, TypeId, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Values;

/// An address with more uses than this is assumed to escape.
const MAX_USES: usize = 100;

/// What one use does with a pointer.
enum Effect {
    Nothing,
    /// The result may be the same pointer.
    Forwards,
    Escapes,
}

/// Which objects escape.
#[derive(Default)]
pub(super) struct Escapes {
    /// Each use of a local that may hold a pointer: the local, its user and the operand. Sorted.
    uses: Option<Vec<(LocalId, LocalId, u32)>>,
    known: FxHashMap<LocalId, bool>,
}

impl Escapes {
    /// Whether `pointer` comes from memory, an integer or a call, and `object` never goes there.
    pub fn keeps_apart(&mut self, values: Values, pointer: Value, object: Value) -> bool {
        let is_foreign = match values.opcode(pointer) {
            Some(Opcode::Call) => values.inst(pointer).is_some_and(|call| values.rewrapped_argument(call).is_none()),
            Some(Opcode::Load | Opcode::IntToPtr | Opcode::ExtractValue | Opcode::ExtractElement) => true,
            _ => false,
        };
        let Some(object) = object.as_local().filter(|_| is_foreign && values.is_function_local(object)) else {
            return false;
        };
        let uses = self.uses.get_or_insert_with(|| pointer_uses(values));
        !*self.known.entry(object).or_insert_with(|| escapes(values, uses, object))
    }
}

fn pointer_uses(values: Values) -> Vec<(LocalId, LocalId, u32)> {
    let mut uses = Vec::new();
    for (user, inst) in values.body.insts().filter(|(_, inst)| inst.opcode != Opcode::DebugRecord) {
        for (operand, index) in values.body.operands(inst).iter().zip(0..) {
            let is_pointer = |&local: &LocalId| values.module.address_space(values.body.local_type(local)).is_some();
            uses.extend(operand.as_local().filter(is_pointer).map(|local| (local, user, index)));
        }
    }
    uses.sort_unstable();
    uses
}

fn escapes(values: Values, uses: &[(LocalId, LocalId, u32)], object: LocalId) -> bool {
    let mut seen = FxHashSet::from_iter([object]);
    let mut pending = vec![object];
    let mut count = 0;
    while let Some(pointer) = pending.pop() {
        let first = uses.partition_point(|entry| entry.0 < pointer);
        for &(_, user, operand) in uses[first..].iter().take_while(|entry| entry.0 == pointer) {
            count += 1;
            match values.body.inst(user).map_or(Effect::Escapes, |inst| effect(values, inst, operand as usize)) {
                _ if count > MAX_USES => return true,
                Effect::Escapes => return true,
                Effect::Forwards if seen.insert(user) => pending.push(user),
                Effect::Forwards | Effect::Nothing => {}
            }
        }
    }
    false
}

fn effect<'a>(values: Values<'a>, inst: &'a Inst, operand: usize) -> Effect {
    let escapes_if = |condition| if condition { Effect::Escapes } else { Effect::Nothing };
    let is_volatile = inst.flags.contains(mird_ir::Flags::VOLATILE);
    match inst.opcode {
        Opcode::Load => escapes_if(is_volatile),
        Opcode::Store => escapes_if(is_volatile || operand == 0),
        Opcode::AtomicRmw | Opcode::CmpXchg => escapes_if(is_volatile || operand != 0),
        Opcode::GetElementPtr if values.module.vector_length(inst.ty).is_some() => Effect::Escapes,
        Opcode::GetElementPtr | Opcode::BitCast | Opcode::AddrSpaceCast | Opcode::Phi | Opcode::Select => {
            Effect::Forwards
        }
        // These learn the address, which gives no right to use it.
        Opcode::ICmp | Opcode::PtrToAddr | Opcode::Ret | Opcode::VaArg => Effect::Nothing,
        Opcode::Call if values.rewrapped_argument(inst).is_some() => Effect::Forwards,
        Opcode::Call => escapes_if(call_captures(values, inst, operand)),
        _ => Effect::Escapes,
    }
}

fn call_captures<'a>(values: Values<'a>, inst: &'a Inst, operand: usize) -> bool {
    let arguments = values.body.arguments(inst);
    if operand >= arguments.len() {
        return operand + 1 != values.body.operands(inst).len();
    }
    let keeps_no_copy = |text: &str| !text.contains("provenance");
    if let Some(intrinsic) = values.intrinsic(inst) {
        let is_volatile_copy =
            intrinsic.name().starts_with("llvm.mem") && arguments.last().and_then(|&flag| values.int(flag)) == Some(-1);
        let can_tell = intrinsic.may_write() || inst.ty != TypeId::VOID;
        let declared = intrinsic.parameter_attributes(operand);
        if is_volatile_copy || !can_tell || (declared.contains("captures(") && keeps_no_copy(declared)) {
            return is_volatile_copy;
        }
    }
    !values.argument_attributes(inst, operand).any(|known| {
        known.has(Attr::NoCapture) || known.has(Attr::ByVal) || known.text(Attr::Captures).is_some_and(keeps_no_copy)
    })
}
