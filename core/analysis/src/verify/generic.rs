//! The types of GlobalISel's generic instructions.

use mird_ir::DataLayout;
use mird_mir::{Constraint, FloatKind, InstRef, LowType, Operand, Properties};
use mird_target::op;
use smallvec::SmallVec;

use super::{Check, generic_memory};

/// The type of each register operand, in order.
pub(super) type Types = SmallVec<[LowType; 4]>;

pub(super) fn check(inst: InstRef<'_>) -> Check {
    let (f, desc) = (inst.function, inst.desc());
    require!(!f.has(Properties::SELECTED), "the function has a generic instruction, though 'selected' is true");
    let is_direct_branch = desc.is_branch() && !desc.is_indirect_branch();
    require!(
        !is_direct_branch || inst.operands().iter().any(|operand| operand.as_block().is_some()),
        "the branch has no target"
    );
    require!(
        !inst.regs().any(|(_, operand)| operand.reg.is_physical()),
        "a generic instruction cannot name a physical register"
    );
    type_indexes(inst)?;
    let explicit = inst.regs().filter(|(_, operand)| !operand.is_implicit());
    let types: Option<Types> = explicit.map(|(_, operand)| f[operand.virt()?].ty).collect();
    match (inst.opcode(), types) {
        (
            op::G_INTRINSIC
            | op::G_INTRINSIC_W_SIDE_EFFECTS
            | op::G_INTRINSIC_CONVERGENT
            | op::G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS,
            _,
        ) => intrinsic(inst),
        (op::G_PHI, None) => Err("an operand of the G_PHI has no type".into()),
        (_, None) => Ok(()),
        (_, Some(types)) => {
            let is_sound =
                conversion(inst, &types).or_else(|| arithmetic(inst, &types)).or_else(|| aggregate(inst, &types));
            let listed = || types.iter().map(LowType::to_string).collect::<Vec<_>>().join(", ");
            require!(
                is_sound != Some(false),
                "{} cannot take these operands, of the types {}",
                inst.opcode().name(),
                listed()
            );
            generic_memory::check(inst, &types)
        }
    }
}

/// Operands that share a type index have one type.
fn type_indexes(inst: InstRef<'_>) -> Check {
    let mut by_index = SmallVec::<[(usize, LowType); 4]>::new();
    for (position, (operand, info)) in inst.operands().iter().zip(inst.desc().operands()).enumerate() {
        let Some(index) = info.generic_type_index() else { continue };
        let Some(ty) = operand.reg().virt().and_then(|reg| inst.function[reg].ty) else {
            return Err(format!("operand {position}: expected a register with a type"));
        };
        match by_index.iter().find(|(known, _)| *known == index) {
            Some((_, earlier)) => require!(*earlier == ty, "operand {position}: expected {earlier}, not {ty}"),
            None => by_index.push((index, ty)),
        }
    }
    Ok(())
}

fn intrinsic(inst: InstRef<'_>) -> Check {
    let Some(Operand::Intrinsic(intrinsic)) = inst.operands().get(inst.num_explicit_defs()) else {
        return Err("expected an intrinsic after the results".into());
    };
    let has_effects =
        matches!(inst.opcode(), op::G_INTRINSIC_W_SIDE_EFFECTS | op::G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS);
    let name = intrinsic.name();
    require!(has_effects == intrinsic.accesses_memory(), "the opcode and {name} disagree on side effects");
    require!(inst.desc().is_convergent() == intrinsic.is_convergent(), "the opcode and {name} disagree on convergence");
    Ok(())
}

fn points(ty: LowType) -> bool {
    ty.element.address_space.is_some()
}

fn last_imm(inst: InstRef<'_>) -> Option<u64> {
    inst.operands()[inst.desc().num_operands().checked_sub(1)?].as_imm().map(|value| value as u64)
}

/// Whether a cast, an extension or a constant is sound. `None` for other instructions.
fn conversion(inst: InstRef<'_>, types: &[LowType]) -> Option<bool> {
    let f = inst.function;
    if let (op::G_CONSTANT | op::G_FCONSTANT, [ty]) = (inst.opcode(), types) {
        let bits = match (inst.opcode(), inst.operands()[1]) {
            (op::G_CONSTANT, Operand::Int { bits, .. }) => bits.into(),
            (op::G_CONSTANT, Operand::WideInt(id)) => f.pools.wide_ints[id].bits,
            (op::G_FCONSTANT, Operand::Float { kind: FloatKind::Half | FloatKind::BFloat, .. }) => 16,
            (op::G_FCONSTANT, Operand::Float { kind: FloatKind::Float, .. }) => 32,
            (op::G_FCONSTANT, Operand::Float { kind: FloatKind::Double, .. }) => 64,
            _ => return Some(false),
        };
        return Some(!ty.is_vector() && ty.element.bits == bits);
    }
    let &[to, from] = types else { return None };
    let keeps_shape = to.elements == from.elements;
    let resizes = keeps_shape && !points(to) && !points(from);
    let is_inner_width = last_imm(inst).is_some_and(|bits| (1..from.element.bits.into()).contains(&bits));
    Some(match inst.opcode() {
        op::G_BITCAST => to != from && to.bits() == from.bits() && to.is_pointer() == from.is_pointer(),
        op::G_INTTOPTR => keeps_shape && points(to) && !points(from),
        op::G_PTRTOINT => keeps_shape && !points(to) && points(from),
        op::G_ADDRSPACE_CAST => {
            keeps_shape && points(to) && points(from) && to.element.address_space != from.element.address_space
        }
        op::G_SEXT | op::G_ZEXT | op::G_ANYEXT | op::G_FPEXT => resizes && to.element.bits > from.element.bits,
        op::G_TRUNC | op::G_FPTRUNC | op::G_TRUNC_SSAT_S | op::G_TRUNC_SSAT_U | op::G_TRUNC_USAT_U => {
            resizes && to.element.bits < from.element.bits
        }
        op::G_SEXT_INREG => is_inner_width,
        op::G_ASSERT_SEXT | op::G_ASSERT_ZEXT => {
            let constraint = |index| inst.reg_at(index).and_then(|operand| operand.virt()).map(|reg| f[reg].constraint);
            let is_kept = match (constraint(0), constraint(1)) {
                (Some(Constraint::None), _) | (Some(Constraint::Bank(_)), Some(Constraint::Class(_))) => true,
                (to, from) => to == from,
            };
            is_inner_width && is_kept
        }
        op::G_ASSERT_ALIGN => last_imm(inst).is_some_and(|align| align as i64 >= 1),
        op::G_LROUND | op::G_LLROUND => resizes,
        op::G_IS_FPCLASS => resizes && last_imm(inst).is_some_and(|classes| classes < 1 << 10),
        _ => return None,
    })
}

/// Whether an operation on values is sound. `None` for other instructions.
fn arithmetic(inst: InstRef<'_>, types: &[LowType]) -> Option<bool> {
    Some(match (inst.opcode(), types) {
        (op::G_PHI, [result, inputs @ ..]) => inputs.iter().all(|input| input == result),
        (op::G_PTR_ADD, &[_, base, offset]) => {
            !points(offset)
                && base.element.address_space.is_some_and(|space| DataLayout.index_bits(space) == offset.element.bits)
        }
        (op::G_PTRMASK, &[result, _, mask]) => points(result) && !points(mask) && result.elements == mask.elements,
        (op::G_SELECT, [result, condition, ..]) => !condition.is_vector() || condition.elements == result.elements,
        (op::G_ICMP | op::G_FCMP, [result, input, _]) => result.elements == input.elements,
        (op::G_SCMP | op::G_UCMP, &[result, input, _]) => {
            result.elements == input.elements && result.element.bits >= 2 && !points(result) && !points(input)
        }
        (op::G_SHL | op::G_LSHR | op::G_ASHR | op::G_ROTL | op::G_ROTR, [_, value, amount]) => {
            value.is_vector() == amount.is_vector()
        }
        (op::G_SBFX | op::G_UBFX, [result, ..]) => !result.is_vector(),
        (op::G_SMIN | op::G_SMAX | op::G_UMIN | op::G_UMAX, &[result, ..]) => !points(result),
        (op::G_BSWAP, [result, _]) => result.element.bits.is_multiple_of(16),
        (op::G_VECREDUCE_SEQ_FADD | op::G_VECREDUCE_SEQ_FMUL, [result, start, vector]) => {
            result.is_scalar() && start.is_scalar() && vector.is_vector()
        }
        (opcode, [result, _]) if (op::G_VECREDUCE_FADD..=op::G_VECREDUCE_UMIN).contains(&opcode) => result.is_scalar(),
        _ => return None,
    })
}

/// Whether an instruction that joins or takes apart values is sound. `None` for other instructions.
fn aggregate(inst: InstRef<'_>, types: &[LowType]) -> Option<bool> {
    let total =
        |parts: &[LowType]| parts.iter().all(|part| *part == parts[0]).then(|| parts[0].bits() * parts.len() as u64);
    let lies_within = |part: LowType, whole: LowType| {
        part.bits() < whole.bits() && last_imm(inst).is_some_and(|offset| offset <= whole.bits() - part.bits())
    };
    let is_index = |ty: LowType| ty.bits() == 32;
    Some(match (inst.opcode(), types) {
        (op::G_MERGE_VALUES, [whole, parts @ ..]) => {
            !whole.is_vector() && !parts[0].is_vector() && total(parts) == Some(whole.bits())
        }
        (op::G_UNMERGE_VALUES, [parts @ .., whole]) => {
            let same_elements = whole.element == parts[0].element || (points(*whole) && whole.is_vector());
            total(parts) == Some(whole.bits()) && (!parts[0].is_vector() || (whole.is_vector() && same_elements))
        }
        (op::G_BUILD_VECTOR, [whole, parts @ ..]) => {
            whole.is_vector() && parts[0] == whole.element_type() && total(parts) == Some(whole.bits())
        }
        (op::G_BUILD_VECTOR_TRUNC, [whole, parts @ ..]) => {
            whole.is_vector()
                && !parts[0].is_vector()
                && total(parts).is_some()
                && parts[0].element.bits > whole.element.bits
        }
        (op::G_CONCAT_VECTORS, [whole, parts @ ..]) => {
            parts.len() >= 2
                && parts[0].is_vector()
                && total(parts).is_some()
                && parts[0].elements as usize * parts.len() == whole.elements as usize
        }
        (op::G_EXTRACT, &[part, whole]) => lies_within(part, whole),
        (op::G_INSERT, &[whole, _, part]) => lies_within(part, whole),
        (op::G_EXTRACT_VECTOR_ELT, &[element, vector, index]) => {
            !element.is_vector() && vector.is_vector() && is_index(index)
        }
        (op::G_INSERT_VECTOR_ELT, &[vector, _, element, index]) => {
            !element.is_vector() && vector.is_vector() && is_index(index)
        }
        (op::G_SHUFFLE_VECTOR, &[result, first, second]) => {
            let Operand::Shuffle(mask) = inst.operands()[3] else { return Some(false) };
            let lanes = &inst.function.pools.shuffles[mask];
            let in_range = lanes.iter().all(|lane| i64::from(*lane) < 2 * i64::from(first.elements));
            first == second
                && first.is_vector()
                && first.element == result.element
                && lanes.len() == result.elements as usize
                && in_range
        }
        _ => return None,
    })
}
