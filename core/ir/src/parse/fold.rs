//! Simplifies constant expressions as they are read. LLVM does, so llc never sees the originals.

use crate::{ConstId, Constant, ConstantExpr, Flags, Module, Opcode, Type, TypeId};

/// The constant that `expr`, of type `ty`, stands for.
pub(super) fn expression(module: &Module, ty: TypeId, expr: ConstantExpr) -> ConstId {
    let folded = match *expr.operands {
        [value] if expr.opcode.is_cast() => cast(module, expr.opcode, value, ty),
        [base, ref indexes @ ..] if expr.opcode == Opcode::GetElementPtr => element_pointer(module, ty, base, indexes),
        [vector, index] if expr.opcode == Opcode::ExtractElement => {
            module.unsigned_value(index).and_then(|index| module.constant_member(vector, index))
        }
        [left, right] => arithmetic(module, expr.opcode, ty, left, right),
        _ => None,
    };
    folded.unwrap_or_else(|| module.intern_constant(ty, Constant::Expr(Box::new(expr))))
}

fn cast_expression(module: &Module, opcode: Opcode, value: ConstId, to: TypeId) -> ConstId {
    expression(module, to, ConstantExpr { opcode, flags: Flags::empty(), source_type: None, operands: [value].into() })
}

fn is_all_ones(module: &Module, value: ConstId) -> bool {
    let scalar = module.splat_value(value).unwrap_or(value);
    let bits = module.size_in_bits(module.constant_type(scalar));
    matches!(*module.constant(scalar), Constant::Int(ones) | Constant::Float(ones) if u64::from(ones.count_ones()) == bits)
}

fn cast(module: &Module, opcode: Opcode, value: ConstId, to: TypeId) -> Option<ConstId> {
    let from = module.constant_type(value);
    let constant = match (opcode, module.constant(value), module.ty(to)) {
        _ if from == to => return Some(value),
        (_, same @ (Constant::Undef | Constant::Poison), _) => same.clone(),
        _ if opcode != Opcode::AddrSpaceCast && module.is_zero(value) => Constant::Zero,
        (Opcode::BitCast, Constant::Aggregate(_), Type::Int(_)) if is_all_ones(module, value) => {
            return Some(module.int_constant(to, -1));
        }
        (Opcode::Trunc, &Constant::Int(bits), _) | (Opcode::BitCast, &Constant::Float(bits), Type::Int(_)) => {
            return Some(module.int_constant(to, bits as i128));
        }
        (Opcode::BitCast, &(Constant::Int(bits) | Constant::Float(bits)), Type::Float(_)) => Constant::Float(bits),
        (Opcode::BitCast, _, &Type::Vector { length, element }) if is_all_ones(module, value) && length <= 1 << 16 => {
            let bits = module.size_in_bits(element) as u32;
            let ones = module.int_constant(module.intern_type(Type::Int(bits)), -1);
            Constant::Aggregate(vec![cast_expression(module, opcode, ones, element); length as usize].into())
        }
        // A scalar is first made a vector of one element.
        (Opcode::BitCast, Constant::Int(_) | Constant::Float(_), Type::Vector { .. }) => {
            let single = module.intern_type(Type::Vector { length: 1, element: from });
            return Some(cast_expression(
                module,
                opcode,
                module.intern_constant(single, Constant::Aggregate([value].into())),
                to,
            ));
        }
        (_, Constant::Aggregate(members), &Type::Vector { length, element }) if members.len() == length as usize => {
            Constant::Aggregate(
                members.iter().map(|&member| cast_expression(module, opcode, member, element)).collect(),
            )
        }
        (Opcode::BitCast | Opcode::AddrSpaceCast | Opcode::Trunc, Constant::Expr(inner), _)
            if inner.opcode == opcode =>
        {
            return Some(cast_expression(module, opcode, inner.operands[0], to));
        }
        (Opcode::Trunc, Constant::Expr(inner), _) if inner.opcode == Opcode::PtrToInt => {
            return Some(cast_expression(module, inner.opcode, inner.operands[0], to));
        }
        _ => return None,
    };
    Some(module.intern_constant(to, constant))
}

fn element_pointer(module: &Module, ty: TypeId, base: ConstId, indexes: &[ConstId]) -> Option<ConstId> {
    if let same @ (Constant::Undef | Constant::Poison) = module.constant(base) {
        return Some(module.intern_constant(ty, same.clone()));
    }
    let adds_nothing = |&index: &ConstId| {
        module.is_zero(index) || matches!(module.constant(index), Constant::Undef | Constant::Poison)
    };
    (module.constant_type(base) == ty && indexes.iter().all(adds_nothing)).then_some(base)
}

fn arithmetic(module: &Module, opcode: Opcode, ty: TypeId, left: ConstId, right: ConstId) -> Option<ConstId> {
    let value = match (opcode, module.signed_value(left), module.signed_value(right)) {
        (Opcode::Add | Opcode::Sub | Opcode::Xor, _, Some(0)) => return Some(left),
        (Opcode::Add | Opcode::Xor, Some(0), _) => return Some(right),
        (Opcode::Add, Some(left), Some(right)) => left.wrapping_add(right),
        (Opcode::Sub, Some(left), Some(right)) => left.wrapping_sub(right),
        (Opcode::Mul, Some(left), Some(right)) => left.wrapping_mul(right),
        (Opcode::Xor, Some(left), Some(right)) => left ^ right,
        // The plain number goes on the right.
        (Opcode::Add | Opcode::Xor, Some(_), None) => {
            let swapped =
                ConstantExpr { opcode, flags: Flags::empty(), source_type: None, operands: [right, left].into() };
            return Some(expression(module, ty, swapped));
        }
        _ => return None,
    };
    Some(module.int_constant(ty, value))
}
