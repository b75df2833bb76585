//! What the IR says about an index: its known bits, its bounds, and whether it differs from another.
//!
//! Each question looks only [`MAX_DEPTH`] instructions back. Looking further would prove more
//! accesses apart than llc does.

use mird_ir::{Attr, Detail, Flags, Inst, Opcode, Predicate, Type, Value};
use mird_target::intrinsic;
use rustc_hash::FxHashMap;

use super::Values;
use super::bits::{Bits, low_bits, signed};

const MAX_DEPTH: u32 = 6;

/// The known bits of each value that was asked about, at each depth.
pub(super) type BitsMemo = FxHashMap<(Value, u32), Bits>;

pub(super) struct Integers<'a, 'm> {
    pub values: Values<'a>,
    pub memo: &'m mut BitsMemo,
}

/// The two numbers of `i32 0, 1024`.
fn parse_range(text: &str) -> Option<(i128, i128)> {
    let (low, high) = text.split_once(' ')?.1.split_once(',')?;
    Some((low.trim().parse().ok()?, high.trim().parse().ok()?))
}

impl<'a> Integers<'a, '_> {
    /// The width of an integer that is narrow enough to reason about.
    pub fn width(&self, value: Value) -> Option<u32> {
        match *self.values.module.ty(self.values.ty(value)) {
            Type::Int(width @ ..=64) => Some(width),
            _ => None,
        }
    }

    /// The least and largest unsigned value that a `range` attribute or `!range` allows.
    fn promised(&self, value: Value, width: u32) -> Option<(u64, u64)> {
        let values = self.values;
        let from_metadata = |inst: &Inst| {
            let fields = &values.module.metadata(values.body.attachment(inst, "range")?)?.fields;
            let bound = |field: &mird_ir::Field| values.module.signed_value(field.as_constant()?);
            Some((bound(fields.first()?)?, bound(fields.last()?)?))
        };
        let from_intrinsic = |inst: &Inst| {
            parse_range(values.intrinsic(inst)?.result_attributes().split_once("range(")?.1.split_once(')')?.0)
        };
        let from_attributes =
            |inst: &'a Inst| values.result_attributes(inst).find_map(|known| parse_range(known.text(Attr::Range)?));
        let ranges = match values.inst(value) {
            Some(inst) => [from_metadata(inst), from_attributes(inst), from_intrinsic(inst)],
            None => [parse_range(values.argument(value)?.text(Attr::Range)?), None, None],
        };
        let inclusive = ranges
            .into_iter()
            .flatten()
            .map(|(low, end)| [low, end.wrapping_sub(1)].map(|bound| bound as u64 & low_bits(width)));
        inclusive
            .filter(|[low, high]| low <= high)
            .map(|[low, high]| (low, high))
            .reduce(|a, b| (a.0.max(b.0), a.1.min(b.1)))
    }

    fn bits(&mut self, value: Value, depth: u32) -> Bits {
        let Some(width) = self.width(value) else { return Bits::unknown(64) };
        if let Some(constant) = self.values.int(value) {
            return Bits::constant(width, constant as u64);
        }
        if let Some(&known) = self.memo.get(&(value, depth)) {
            return known;
        }
        let promised =
            self.promised(value, width).map_or(Bits::unknown(width), |(low, high)| Bits::between(width, low, high));
        let known = match self.values.inst(value) {
            Some(_) if depth >= MAX_DEPTH => Bits::unknown(width),
            Some(inst) => self.computed_bits(value, inst, width, depth).refined(promised),
            None => promised,
        };
        self.memo.insert((value, depth), known);
        known
    }

    fn computed_bits(&mut self, value: Value, inst: &'a Inst, width: u32, depth: u32) -> Bits {
        let operands = self.values.body.operands(inst);
        match (inst.opcode, operands) {
            (Opcode::Trunc, &[source]) => self.bits(source, depth + 1).resized(width),
            (Opcode::SExt, &[source]) => self.bits(source, depth + 1).sign_extended(width),
            (Opcode::ZExt, &[source]) => {
                let source = self.bits(source, depth + 1);
                let is_non_negative = inst.flags.contains(Flags::NNEG) && !source.is_negative();
                source.with(if is_non_negative { source.sign() } else { 0 }, 0).resized(width)
            }
            (Opcode::Select, &[condition, yes, no]) => {
                let yes = self.bits(yes, depth + 1).refined(self.implied_bits(yes, width, condition, true));
                yes.either(self.bits(no, depth + 1).refined(self.implied_bits(no, width, condition, false)))
            }
            (Opcode::Phi, _) => self.phi_bits(value, inst, width, depth),
            (Opcode::Call, _) => self.intrinsic_bits(inst, width, depth).unwrap_or(Bits::unknown(width)),
            (opcode, &[left, right]) if opcode.is_binary() => {
                let known = binary_bits(inst, self.bits(left, depth + 1), self.bits(right, depth + 1));
                // The bit above the lowest of a square is clear.
                if opcode == Opcode::Mul && left == right {
                    known.refined(Bits::unknown(width).with(2, 0))
                } else {
                    known
                }
            }
            _ => Bits::unknown(width),
        }
    }

    /// What the outcome of a comparison with a constant says about `value`.
    fn implied_bits(&self, value: Value, width: u32, condition: Value, holds: bool) -> Bits {
        let implied = || {
            let compare = self.values.inst(condition)?;
            let (&Detail::Compare(predicate), &[left, right]) = (&compare.detail, self.values.body.operands(compare))
            else {
                return None;
            };
            let bound = self.values.int(right).filter(|_| left == value)?;
            let (unsigned, all) = (bound as u64 & low_bits(width), low_bits(width));
            let (low, high) = match (predicate, holds) {
                (Predicate::Eq, true) | (Predicate::Ne, false) => (unsigned, unsigned),
                (Predicate::Ult, true) | (Predicate::Uge, false) => (0, unsigned.checked_sub(1)?),
                (Predicate::Ule, true) | (Predicate::Ugt, false) => (0, unsigned),
                (Predicate::Ugt, true) | (Predicate::Ule, false) => (unsigned.checked_add(1)?, all),
                (Predicate::Uge, true) | (Predicate::Ult, false) => (unsigned, all),
                (Predicate::Sgt, true) | (Predicate::Sle, false) if bound >= -1 => ((bound + 1) as u64, all >> 1),
                (Predicate::Sge, true) | (Predicate::Slt, false) if bound >= 0 => (unsigned, all >> 1),
                (Predicate::Slt, true) | (Predicate::Sge, false) if bound <= 0 => {
                    (all / 2 + 1, unsigned.wrapping_sub(1) & all)
                }
                _ => return None,
            };
            Some(Bits::between(width, low, high))
        };
        implied().unwrap_or(Bits::unknown(width))
    }

    /// A phi that an operation on itself feeds: that operation, the first value, and the step.
    fn recurrence(&self, phi: Value, inst: &Inst) -> Option<(&'a Inst, Value, Value)> {
        let &[first, _, second, _] = self.values.body.operands(inst) else { return None };
        [(first, second), (second, first)].into_iter().find_map(|(next, start)| {
            let update = self.values.inst(next).filter(|update| update.opcode.is_binary())?;
            let &[left, right] = self.values.body.operands(update) else { return None };
            let commutes = matches!(update.opcode, Opcode::Add | Opcode::And | Opcode::Or | Opcode::Mul);
            let step = if left == phi { Some(right) } else { (right == phi && commutes).then_some(left) };
            Some((update, start, step?))
        })
    }

    fn phi_bits(&mut self, phi: Value, inst: &'a Inst, width: u32, depth: u32) -> Bits {
        let mut known = Bits::unknown(width);
        if let Some((update, start, step)) = self.recurrence(phi, inst) {
            let (start, step) = (self.bits(start, depth + 1), self.bits(step, depth + 1));
            let stays_non_negative = update.flags.contains(Flags::NSW)
                && start.is_non_negative()
                && if update.opcode == Opcode::Sub { step.is_negative() } else { step.is_non_negative() };
            known = match update.opcode {
                Opcode::Shl => known.with(low_bits(start.trailing_zeros()), 0),
                Opcode::LShr | Opcode::AShr | Opcode::UDiv | Opcode::URem => Bits::at_most(width, start.max()),
                Opcode::Add | Opcode::Sub | Opcode::And | Opcode::Or | Opcode::Mul => {
                    let sign = if stays_non_negative { known.sign() } else { 0 };
                    known.with(sign | low_bits(start.trailing_zeros().min(step.trailing_zeros())), 0)
                }
                _ => known,
            };
        }
        if !known.is_unknown() || depth >= MAX_DEPTH - 1 {
            return known;
        }
        let values = self.values;
        let each = values.incoming(inst).filter(|&(value, _)| value != phi).map(|(value, block)| {
            let known = self.bits(value, MAX_DEPTH - 1);
            match block.as_block().map(|block| values.body.operands(values.body.terminator(block))) {
                Some(&[condition, yes @ Value::Block(_), no @ Value::Block(_)]) if yes != no => {
                    known.refined(self.implied_bits(value, width, condition, yes == Value::Block(inst.block)))
                }
                _ => known,
            }
        });
        each.reduce(Bits::either).unwrap_or(known)
    }

    fn intrinsic_bits(&mut self, inst: &Inst, width: u32, depth: u32) -> Option<Bits> {
        let intrinsic = self.values.intrinsic(inst)?;
        let arguments = self.values.body.arguments(inst);
        let mut argument =
            |index: usize| Some(self.bits(*arguments.get(index)?, depth + 1)).filter(|known| known.width == width);
        Some(match intrinsic {
            intrinsic::CTPOP | intrinsic::CTLZ | intrinsic::CTTZ => Bits::at_most(width, width.into()),
            intrinsic::UMIN | intrinsic::UMAX | intrinsic::SMIN | intrinsic::SMAX => {
                let (left, right) = (argument(0)?, argument(1)?);
                let is_unsigned = intrinsic == intrinsic::UMIN || (left.is_non_negative() && right.is_non_negative());
                let bound = match intrinsic {
                    intrinsic::UMIN | intrinsic::SMIN if is_unsigned => left.max().min(right.max()),
                    intrinsic::SMAX if left.is_non_negative() || right.is_non_negative() => left.sign() - 1,
                    _ => u64::MAX,
                };
                left.either(right).refined(Bits::at_most(width, bound))
            }
            _ => return None,
        })
    }

    /// The least and largest signed value.
    pub fn bounds(&mut self, value: Value, width: u32) -> (i128, i128) {
        let (low, high) = self.bits(value, 0).signed_bounds();
        let is_signed_too = |&(_, high): &(u64, u64)| signed(high.into(), width) >= 0;
        let promised = self.promised(value, width).filter(is_signed_too).map(|(low, high)| (low.into(), high.into()));
        let tighter = [promised, self.limits(value)].into_iter().flatten();
        tighter.fold((low, high), |(low, high), other: (i128, i128)| (low.max(other.0), high.min(other.1)))
    }

    /// The signed bounds that an operation with a constant puts on its result.
    fn limits(&self, value: Value) -> Option<(i128, i128)> {
        let inst = self.values.inst(value)?;
        let operands = self.values.body.operands(inst);
        let constant = self.values.int(*operands.get(1)?)?;
        let width = self.width(value)?;
        let (least, largest) = Bits::unknown(width).signed_bounds();
        Some(match (inst.opcode, self.values.intrinsic(inst)) {
            (Opcode::And, _) | (_, Some(intrinsic::UMIN)) if constant >= 0 => (0, constant),
            (Opcode::URem, _) if constant > 0 => (0, constant - 1),
            (Opcode::SRem, _) if constant != 0 => (1 - constant.abs(), constant.abs() - 1),
            (Opcode::UDiv, _) if constant > 1 => (0, i128::from(low_bits(width)) / constant),
            (Opcode::SDiv, _) if constant > 1 => (least / constant, largest / constant),
            (Opcode::AShr, _) if (0..width.into()).contains(&constant) => (least >> constant, largest >> constant),
            (Opcode::Add, _) if inst.flags & (Flags::NSW | Flags::NUW) == Flags::NSW => {
                (least + constant, largest + constant)
            }
            (Opcode::Select, _) => {
                self.values.int(operands[2]).map(|other| (constant.min(other), constant.max(other)))?
            }
            (_, Some(intrinsic::SMIN)) => (least, constant),
            (_, Some(intrinsic::SMAX)) => (constant, largest),
            _ => return None,
        })
    }

    pub fn is_non_zero(&mut self, value: Value, depth: u32) -> bool {
        if self.bits(value, depth).ones != 0 {
            return true;
        }
        if self.width(value).and_then(|width| self.promised(value, width)).is_some_and(|(low, _)| low > 0) {
            return true;
        }
        let Some(inst) = self.values.inst(value).filter(|_| depth < MAX_DEPTH) else { return false };
        let (next, cannot_wrap) = (depth + 1, inst.flags.intersects(Flags::NSW | Flags::NUW));
        match (inst.opcode, self.values.body.operands(inst)) {
            (Opcode::ZExt | Opcode::SExt, &[source]) => self.is_non_zero(source, next),
            (Opcode::Shl | Opcode::Trunc, &[source, ..]) if cannot_wrap => self.is_non_zero(source, next),
            (Opcode::Mul, &[left, right]) if cannot_wrap => {
                self.is_non_zero(left, next) && self.is_non_zero(right, next)
            }
            (Opcode::Select, &[_, left, right]) => self.is_non_zero(left, next) && self.is_non_zero(right, next),
            (Opcode::Xor | Opcode::Sub, &[left, right]) => self.differ(left, right, next),
            (Opcode::Or | Opcode::Add, &[left, right]) => {
                let only_grows = inst.opcode == Opcode::Or
                    || inst.flags.contains(Flags::NUW)
                    || (self.bits(left, next).is_non_negative() && self.bits(right, next).is_non_negative());
                only_grows && (self.is_non_zero(right, next) || self.is_non_zero(left, next))
            }
            (Opcode::Phi, _) => self.recurrence(value, inst).is_some_and(|(update, start, step)| {
                let is_positive = |value| self.values.int(value).is_some_and(|constant| constant > 0);
                let keeps_sign = update.flags.contains(Flags::NSW) && is_positive(step);
                matches!(update.opcode, Opcode::Add | Opcode::Mul | Opcode::Shl)
                    && is_positive(start)
                    && (keeps_sign
                        || (update.flags.contains(Flags::NUW) && (update.opcode != Opcode::Mul || is_positive(step))))
            }),
            _ => false,
        }
    }

    /// Whether two integers are never equal.
    pub fn differ(&mut self, a: Value, b: Value, depth: u32) -> bool {
        if a == b || self.values.ty(a) != self.values.ty(b) || depth >= MAX_DEPTH {
            return false;
        }
        if let Some((a, b)) = self.inputs_of_same_injection(a, b) {
            return self.differ(a, b, depth + 1);
        }
        [(a, b), (b, a)].into_iter().any(|(changed, original)| self.is_change_of(changed, original, depth))
            || self.bits(a, depth).contradicts(self.bits(b, depth))
            || [(a, b), (b, a)].into_iter().any(|(select, other)| self.each_choice_differs(select, other, depth))
    }

    /// If `a` and `b` are the same one-to-one function of two values, those values.
    fn inputs_of_same_injection(&self, a: Value, b: Value) -> Option<(Value, Value)> {
        let (a, b) = (self.values.inst(a)?, self.values.inst(b)?);
        let shared = a.flags & b.flags;
        let cannot_wrap = shared.intersects(Flags::NSW | Flags::NUW);
        let (x, y) = (self.values.body.operands(a), self.values.body.operands(b));
        let pairings: &[(usize, usize)] = match a.opcode {
            _ if a.opcode != b.opcode => return None,
            Opcode::ZExt | Opcode::SExt => return (self.values.ty(x[0]) == self.values.ty(y[0])).then(|| (x[0], y[0])),
            Opcode::Or if !shared.contains(Flags::DISJOINT) => return None,
            Opcode::Or | Opcode::Xor | Opcode::Add => &[(0, 0), (0, 1), (1, 0), (1, 1)],
            Opcode::Sub => &[(0, 0), (1, 1)],
            Opcode::Mul if cannot_wrap && self.values.int(x[1]).is_some_and(|factor| factor != 0) => &[(1, 1)],
            Opcode::Shl if cannot_wrap => &[(1, 1)],
            Opcode::LShr | Opcode::AShr if shared.contains(Flags::EXACT) => &[(1, 1)],
            _ => return None,
        };
        pairings.iter().find(|&&(i, j)| x[i] == y[j]).map(|&(i, j)| (x[1 - i], y[1 - j]))
    }

    /// Whether `changed` is one operation on `original` that never leaves it as it was.
    fn is_change_of(&mut self, changed: Value, original: Value, depth: u32) -> bool {
        let Some(inst) = self.values.inst(changed) else { return false };
        let &[left, right] = self.values.body.operands(inst) else { return false };
        match inst.opcode {
            Opcode::Or if !inst.flags.contains(Flags::DISJOINT) => false,
            Opcode::Or | Opcode::Xor | Opcode::Add if left == original => self.is_non_zero(right, depth + 1),
            Opcode::Or | Opcode::Xor | Opcode::Add if right == original => self.is_non_zero(left, depth + 1),
            Opcode::Mul | Opcode::Shl if left == original && inst.flags.intersects(Flags::NSW | Flags::NUW) => {
                let identity = i128::from(inst.opcode == Opcode::Mul);
                self.values.int(right).is_some_and(|by| by != 0 && by != identity)
                    && self.is_non_zero(original, depth + 1)
            }
            _ => false,
        }
    }

    fn each_choice_differs(&mut self, select: Value, other: Value, depth: u32) -> bool {
        let values = self.values;
        let choices = |value| {
            values.inst(value).filter(|inst| inst.opcode == Opcode::Select).map(|inst| values.body.operands(inst))
        };
        let Some(&[condition, yes, no]) = choices(select) else { return false };
        let others = match choices(other) {
            Some(&[same, yes, no]) if same == condition => (yes, no),
            _ => (other, other),
        };
        self.differ(yes, others.0, depth + 1) && self.differ(no, others.1, depth + 1)
    }
}

fn binary_bits(inst: &Inst, left: Bits, right: Bits) -> Bits {
    let (width, unknown) = (left.width, Bits::unknown(left.width));
    let non_negative_if = |condition: bool| unknown.with(if condition { unknown.sign() } else { 0 }, 0);
    let (signed_fits, unsigned_fits) = (inst.flags.contains(Flags::NSW), inst.flags.contains(Flags::NUW));
    let both_non_negative = left.is_non_negative() && right.is_non_negative();
    match inst.opcode {
        Opcode::And => left.and(right),
        Opcode::Or => left.or(right),
        Opcode::Xor => left.xor(right),
        Opcode::Add => left.sum(right, false).refined(non_negative_if(signed_fits && both_non_negative)),
        Opcode::Sub => {
            let cannot_borrow = unsigned_fits || (signed_fits && both_non_negative && left.ones >= right.max());
            let bound = if cannot_borrow { left.max().saturating_sub(right.ones) } else { u64::MAX };
            let known = left.sum(right.not(), true).refined(Bits::at_most(width, bound));
            known.refined(non_negative_if(signed_fits && left.is_non_negative() && right.is_negative()))
        }
        Opcode::Mul => left.product(right).refined(non_negative_if(signed_fits && both_non_negative)),
        Opcode::Shl => {
            let stays_non_negative = signed_fits && (left.is_non_negative() || (unsigned_fits && right.ones != 0));
            left.shifted(right, Bits::left).refined(non_negative_if(stays_non_negative))
        }
        Opcode::LShr => left.shifted(right, Bits::logical_right),
        Opcode::AShr => left.shifted(right, Bits::arithmetic_right),
        Opcode::SDiv if !both_non_negative => unknown,
        Opcode::UDiv | Opcode::SDiv => Bits::at_most(width, left.max() / right.ones.max(1)),
        Opcode::URem | Opcode::SRem => {
            let kept = low_bits(right.trailing_zeros());
            let bound = match right.as_constant() {
                _ if inst.opcode == Opcode::SRem && !left.is_non_negative() => u64::MAX,
                Some(divisor) if divisor.is_power_of_two() => divisor - 1,
                _ => left.max().min(right.max()),
            };
            unknown.with(left.zeros & kept, left.ones & kept).refined(Bits::at_most(width, bound))
        }
        _ => unknown,
    }
}
