//! Evaluates generic instructions whose inputs are constants.

use mird_mir::{FloatKind, Function, InstRef, LowType, Operand, VReg};
use mird_target::{Opcode, op};

/// What an instruction comes to.
pub(crate) enum Folded {
    Int(i128),
    Float(Operand),
    Vector(Vec<i128>),
}

/// The low `bits` of `value`, as a signed number.
pub(crate) fn signed(value: i128, bits: u32) -> i128 {
    let unused = 128 - bits.clamp(1, 128);
    value << unused >> unused
}

/// An integer of at most 128 bits.
#[derive(Clone, Copy)]
pub(crate) struct Int {
    pub bits: u32,
    pub value: i128,
}

impl Int {
    fn unsigned(self) -> u128 {
        self.value as u128 & u128::MAX >> (128 - self.bits)
    }
}

const FORMATS: [(FloatKind, mird_ir::FloatKind); 4] = [
    (FloatKind::Half, mird_ir::FloatKind::Half),
    (FloatKind::BFloat, mird_ir::FloatKind::BFloat),
    (FloatKind::Float, mird_ir::FloatKind::Float),
    (FloatKind::Double, mird_ir::FloatKind::Double),
];

/// The operand for a constant of a format that the hardware has.
pub(crate) fn float_operand(format: mird_ir::FloatKind, bits: u128) -> Option<Operand> {
    FORMATS.iter().find(|pair| pair.1 == format).map(|pair| Operand::Float { kind: pair.0, bits: bits as u64 })
}

fn definition(f: &Function, reg: VReg) -> Option<InstRef<'_>> {
    f.def_insts(reg).next().map(|inst| f.inst(inst))
}

/// The operand of the `G_CONSTANT` or `G_FCONSTANT` that defines a register.
fn constant(f: &Function, input: &Operand) -> Option<Operand> {
    let inst = definition(f, input.reg().virt()?)?;
    matches!(inst.opcode(), op::G_CONSTANT | op::G_FCONSTANT).then(|| inst.operands()[1])
}

fn int(f: &Function, input: &Operand) -> Option<Int> {
    match constant(f, input)? {
        Operand::Int { bits: bits @ 1.., value } => Some(Int { bits: bits.into(), value: value.into() }),
        Operand::WideInt(id) => {
            let wide = &f.pools.wide_ints[id];
            Some(Int { bits: wide.bits, value: wide.decimal.parse().ok().filter(|_| wide.bits <= 128)? })
        }
        _ => None,
    }
}

fn float(f: &Function, input: &Operand) -> Option<(mird_ir::FloatKind, u64)> {
    let Operand::Float { kind, bits } = constant(f, input)? else { return None };
    FORMATS.iter().find(|pair| pair.0 == kind).map(|pair| (pair.1, bits))
}

/// The bits of a constant of either sort.
fn raw_bits(f: &Function, input: &Operand) -> Option<Int> {
    int(f, input).or_else(|| {
        float(f, input).map(|(format, bits)| Int { bits: format.bits(), value: signed(bits.into(), format.bits()) })
    })
}

/// The elements of the `G_BUILD_VECTOR` that defines a register, behind any copies.
fn elements<'f>(f: &'f Function, input: &Operand) -> Option<&'f [Operand]> {
    // Malformed IR can make a cycle of copies.
    const MAX_COPIES: usize = 64;
    let first = definition(f, input.reg().virt()?);
    let sources = std::iter::successors(first, |inst| definition(f, inst.as_copy()?.1.virt()?));
    sources.take(MAX_COPIES).find(|inst| inst.opcode() == op::G_BUILD_VECTOR).map(|inst| &inst.operands()[1..])
}

/// Applies `evaluate` to two scalars, or to each pair of elements.
fn pairwise(
    f: &Function,
    ty: LowType,
    left: &Operand,
    right: &Operand,
    evaluate: impl Fn(&Operand, &Operand) -> Option<i128>,
) -> Option<Folded> {
    if !ty.is_vector() {
        return evaluate(left, right).map(Folded::Int);
    }
    let pairs = elements(f, right)?.iter().zip(elements(f, left)?);
    pairs.map(|(right, left)| evaluate(left, right)).collect::<Option<_>>().map(Folded::Vector)
}

/// The value of an instruction with a result of type `ty`, if llc computes it while translating.
pub(crate) fn fold(f: &Function, opcode: Opcode, ty: LowType, inputs: &[Operand]) -> Option<Folded> {
    use op::*;
    match (opcode, inputs) {
        (G_PTR_ADD, _)
            if ty.element.address_space.is_some_and(|space| f.module.data_layout().is_non_integral(space)) =>
        {
            None
        }
        (
            G_ADD | G_PTR_ADD | G_SUB | G_MUL | G_AND | G_OR | G_XOR | G_SHL | G_LSHR | G_ASHR | G_UDIV | G_SDIV
            | G_UREM | G_SREM | G_SMIN | G_SMAX | G_UMIN | G_UMAX,
            [left, right],
        ) => {
            pairwise(f, ty, left, right, |left, right| int_arithmetic(opcode, raw_bits(f, left)?, raw_bits(f, right)?))
        }
        (G_ICMP, [Operand::Predicate(predicate), left, right]) => {
            let name = Operand::INT_PREDICATES[usize::from(predicate - Operand::FIRST_INT_PREDICATE)];
            pairwise(f, ty, left, right, |left, right| Some(compare(name, int(f, left)?, int(f, right)?).into()))
        }
        (G_CTLZ | G_CTTZ, [input]) => pairwise(f, ty, input, input, |input, _| {
            let input = int(f, input)?;
            let leading = input.unsigned().leading_zeros() - (128 - input.bits);
            Some((if opcode == G_CTLZ { leading } else { input.value.trailing_zeros().min(input.bits) }).into())
        }),
        (
            G_FADD | G_FSUB | G_FMUL | G_FDIV | G_FREM | G_FMINNUM | G_FMAXNUM | G_FMINIMUM | G_FMAXIMUM | G_FCOPYSIGN,
            [left, right],
        ) => {
            let ((format, left), (_, right)) = (float(f, left)?, float(f, right)?);
            let value = float_arithmetic(opcode, format.to_f64(left.into())?, format.to_f64(right.into())?);
            float_operand(format, format.from_f64(value)?).map(Folded::Float)
        }
        (G_SITOFP | G_UITOFP, [input]) => to_float(int(f, input)?, opcode == G_SITOFP, ty).map(Folded::Float),
        _ => None,
    }
}

pub(crate) fn int_arithmetic(opcode: Opcode, left: Int, right: Int) -> Option<i128> {
    let (a, b) = (left.value, right.value);
    let shift = u32::try_from(right.unsigned()).unwrap_or(u32::MAX);
    Some(match opcode {
        op::G_ADD | op::G_PTR_ADD => a.wrapping_add(b),
        op::G_SUB => a.wrapping_sub(b),
        op::G_MUL => a.wrapping_mul(b),
        op::G_AND => a & b,
        op::G_OR => a | b,
        op::G_XOR => a ^ b,
        op::G_SHL => a.unbounded_shl(shift),
        op::G_LSHR => left.unsigned().unbounded_shr(shift) as i128,
        op::G_ASHR => a.unbounded_shr(shift),
        op::G_UDIV => left.unsigned().checked_div(right.unsigned())? as i128,
        op::G_UREM => left.unsigned().checked_rem(right.unsigned())? as i128,
        op::G_SDIV => (b != 0).then(|| a.wrapping_div(b))?,
        op::G_SREM => (b != 0).then(|| a.wrapping_rem(b))?,
        op::G_SMIN => a.min(b),
        op::G_SMAX => a.max(b),
        op::G_UMIN => left.unsigned().min(right.unsigned()) as i128,
        _ => left.unsigned().max(right.unsigned()) as i128,
    })
}

/// Evaluates the integer predicate of this name.
pub(crate) fn compare(name: &str, left: Int, right: Int) -> bool {
    let order =
        if name.starts_with('s') { left.value.cmp(&right.value) } else { left.unsigned().cmp(&right.unsigned()) };
    match &name[name.len() - 2..] {
        "eq" => order.is_eq(),
        "ne" => order.is_ne(),
        "gt" => order.is_gt(),
        "ge" => order.is_ge(),
        "lt" => order.is_lt(),
        _ => order.is_le(),
    }
}

/// Doubles have enough bits that rounding their result again to a narrower format is exact.
fn float_arithmetic(opcode: Opcode, left: f64, right: f64) -> f64 {
    const QUIET: u64 = 1 << 51;
    if opcode == op::G_FCOPYSIGN {
        return left.copysign(right);
    }
    let skips_nan = matches!(opcode, op::G_FMINNUM | op::G_FMAXNUM);
    if let Some(nan) =
        [left, right].into_iter().find(|input| input.is_nan() && (!skips_nan || input.to_bits() & QUIET == 0))
    {
        return f64::from_bits(nan.to_bits() | QUIET);
    }
    let result = match opcode {
        _ if left.is_nan() => return right,
        _ if right.is_nan() => left,
        op::G_FADD => left + right,
        op::G_FSUB => left - right,
        op::G_FMUL => left * right,
        op::G_FDIV => left / right,
        op::G_FREM => left % right,
        op::G_FMINNUM | op::G_FMINIMUM => std::cmp::min_by(left, right, f64::total_cmp),
        _ => std::cmp::max_by(left, right, f64::total_cmp),
    };
    if result.is_nan() { f64::from_bits(f64::INFINITY.to_bits() | QUIET) } else { result }
}

fn to_float(input: Int, is_signed: bool, ty: LowType) -> Option<Operand> {
    let format = [mird_ir::FloatKind::Half, mird_ir::FloatKind::Float, mird_ir::FloatKind::Double]
        .into_iter()
        .find(|format| u64::from(format.bits()) == ty.bits())?;
    let value = match (format, is_signed) {
        (mird_ir::FloatKind::Float, true) => (input.value as f32).into(),
        (mird_ir::FloatKind::Float, false) => (input.unsigned() as f32).into(),
        (_, true) => input.value as f64,
        (_, false) => input.unsigned() as f64,
    };
    float_operand(format, format.from_f64(value)?)
}
