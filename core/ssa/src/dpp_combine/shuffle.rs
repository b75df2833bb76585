//! What a DPP move does, and what its readers must do for the lanes that it skips.
//!
//! A lane is skipped if the row or bank mask turns it off, or if its source lane does not exist and `bound_ctrl`
//! does not supply 0. The move leaves `old` there. A folded instruction skips the same lanes, so its own `old`
//! must be what the reader would have computed from that.

use mird_mir::{Function, Inst, InstRef, Operand, RegFlags, RegOperand, VReg};
use mird_target::{Name, RegClass, SubReg, op};

use super::obstacle::Obstacle;
use super::{readers, wide};

/// A row or bank mask that turns nothing off.
const ALL_ON: i64 = 0xf;

/// The lanes that a folded instruction skips.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Idle {
    /// There are none: it runs with `bound_ctrl`.
    None,
    /// The move leaves this constant in them, which must be the identity of each reader.
    Constant(i64),
}

/// A move that may be folded, as far as it alone can tell.
pub(super) struct Shuffle {
    pub result: VReg,
    pub class: RegClass,
    pub source: RegOperand,
    pub old: RegOperand,
    pub old_is_defined: bool,
    pub idle: Idle,
    pub control: i64,
    pub row_mask: i64,
    pub bank_mask: i64,
}

impl Shuffle {
    pub fn of(mov: InstRef<'_>) -> Result<Shuffle, Obstacle> {
        let f = mov.function;
        let virtual_reg = |name, reason| mov.reg(name).filter(|reg| reg.reg.is_virtual()).ok_or(Obstacle::Move(reason));
        let number = |name| mov.imm(name).ok_or(Obstacle::Move("its controls are not immediates"));
        let result = mov.result().and_then(RegOperand::virt).ok_or(Obstacle::Move("it writes a physical register"))?;
        readers::check_same_exec(mov, result)?;
        let (control, row_mask, bank_mask) = (number(Name::DppCtrl)?, number(Name::RowMask)?, number(Name::BankMask)?);
        if mov.opcode() != op::V_MOV_B32_dpp && !wide::is_supported(&f.subtarget, control) {
            return Err(Obstacle::Move("this subtarget cannot move 64 bits with this control"));
        }
        let old = virtual_reg(Name::Old, "its `old` is a physical register")?;
        let source = virtual_reg(Name::Src0, "its source is not a virtual register")?;
        let maker = defining_inst(f, old).map(|inst| f.inst(inst));
        let is_unmasked = row_mask == ALL_ON && bank_mask == ALL_ON;
        Ok(Shuffle {
            result,
            class: f.class(result),
            source: source.without(RegFlags::KILL),
            old: as_old(f, old),
            old_is_defined: maker.is_some_and(|maker| !maker.is_implicit_def()),
            idle: idle_lanes(is_unmasked, number(Name::BoundCtrl)? != 0, maker.and_then(constant_of))?,
            control,
            row_mask,
            bank_mask,
        })
    }
}

fn idle_lanes(is_unmasked: bool, reads_zero: bool, old: Option<i64>) -> Result<Idle, Obstacle> {
    match old {
        _ if is_unmasked && (reads_zero || old == Some(0)) => Ok(Idle::None),
        None => Err(Obstacle::Move("some lanes may keep `old`, which is not a constant")),
        Some(value) if reads_zero && value != 0 => {
            Err(Obstacle::Move("masked lanes keep a nonzero `old`, while `bound_ctrl` gives others 0"))
        }
        Some(value) => Ok(Idle::Constant(value)),
    }
}

fn constant_of(inst: InstRef<'_>) -> Option<i64> {
    let is_move = matches!(
        inst.opcode(),
        op::COPY | op::V_MOV_B32_e32 | op::V_MOV_B64_PSEUDO | op::V_MOV_B64_e32 | op::V_MOV_B64_e64
    );
    inst.operands().get(1).filter(|_| is_move)?.as_imm()
}

/// A read of the same value, to serve as the `old` of a folded instruction.
pub(super) fn as_old(f: &Function, value: RegOperand) -> RegOperand {
    RegOperand::new(value.reg, RegFlags::UNDEF.when(defining_inst(f, value).is_none())).with_sub(value.sub)
}

/// The instruction that makes a value, behind copies and tuples, or `None` if it is undefined.
fn defining_inst(f: &Function, value: RegOperand) -> Option<Inst> {
    let def_of = |value: RegOperand| f.def_insts(value.virt()?).next();
    let (mut inst, mut sub) = (def_of(value)?, value.sub);
    // Unreachable code may copy in a circle.
    for _ in 0..f.num_vregs() {
        let Some(source) = forwarded(f.inst(inst), sub) else { break };
        let source = source.filter(|source| !source.is_undef())?;
        let Some(def) = def_of(source) else { break };
        (inst, sub) = (def, source.sub);
    }
    Some(inst)
}

/// If `inst` only hands on the part `sub` of its result, the operand that it comes from, if it has one.
fn forwarded(inst: InstRef<'_>, sub: SubReg) -> Option<Option<RegOperand>> {
    let names_part = |index: &Operand| *index == Operand::from(sub);
    match (inst.opcode(), inst.operands()) {
        (op::COPY | op::V_MOV_B32_e32, [_, Operand::Reg(source), ..]) if source.reg.is_virtual() => Some(Some(*source)),
        _ if sub.is_none() => None,
        (op::REG_SEQUENCE, [_, pairs @ ..]) => {
            Some(pairs.chunks_exact(2).find(|pair| names_part(&pair[1])).and_then(|pair| pair[0].as_reg()))
        }
        (op::INSERT_SUBREG, [_, _, part, index]) if names_part(index) => Some(part.as_reg()),
        (op::INSERT_SUBREG, [_, Operand::Reg(base), ..]) if base.sub.is_none() || base.is_undef() => {
            Some(Some(base.with_sub(sub)))
        }
        _ => None,
    }
}
