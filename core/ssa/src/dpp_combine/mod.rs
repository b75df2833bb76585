//! `gcn-dpp-combine`: folds a move between lanes into the instructions that read its result.
//!
//! ```text
//! %3 = V_MOV_B32_dpp %old, %0, 1, 15, 15, 1
//! %4 = V_ADD_U32_e32 %3, %1                       %4 = V_ADD_U32_dpp %old, %0, %1, 1, 15, 15, 1
//! ```
//!
//! It needs SSA form. A move is folded into all its readers or into none, and one that stays gets a remark that
//! says why. A 64-bit move that cannot be folded is split into halves, which get their own chance.

mod fold;
mod obstacle;
mod readers;
mod shuffle;
mod wide;

use mird_analysis::context::{Note, NoteKind};
use mird_analysis::{Context, PassResult};
use mird_mir::{At, Function, Inst, Operand, Reg, RegFlags, RegOperand};
use mird_target::{Feature, op};

use self::obstacle::Obstacle;
use self::readers::Readers;
use self::shuffle::{Idle, Shuffle};

/// Folds the DPP moves of a function.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    if !f.subtarget.has(Feature::Dpp) {
        return Ok(());
    }
    for block in f.blocks().to_vec() {
        let mut next = f.prev_bundle(At::End(block));
        while let Some(inst) = next {
            cx.poll()?;
            next = f.prev_bundle(inst);
            match f.inst(inst).opcode() {
                op::V_MOV_B32_dpp => combine_or_remark(f, cx, inst),
                op::V_MOV_B64_DPP_PSEUDO | op::V_MOV_B64_dpp => combine_wide(f, cx, inst)?,
                _ => {}
            }
        }
    }
    Ok(())
}

fn combine_or_remark(f: &mut Function, cx: &mut Context, mov: Inst) {
    if let Err(obstacle) = combine(f, mov) {
        remark(f, cx, mov, "stays", obstacle);
    }
}

fn combine_wide(f: &mut Function, cx: &mut Context, mov: Inst) -> PassResult {
    let Err(obstacle) = combine(f, mov) else { return Ok(()) };
    let moves = wide::lower(f, mov)?;
    if moves != [mov] {
        remark(f, cx, mov, "is split in two", obstacle);
    }
    moves.into_iter().for_each(|part| combine_or_remark(f, cx, part));
    Ok(())
}

fn remark(f: &Function, cx: &mut Context, mov: Inst, fate: &str, obstacle: Obstacle) {
    let result = f.operands(mov).first().map_or(Reg::NONE, Operand::reg);
    let message = format!("the DPP move into {result} {fate}: {obstacle}");
    cx.notes.push(Note { kind: NoteKind::Missed, message, inst: Some(mov) });
}

/// Replaces a move and its readers, or changes no instruction.
fn combine(f: &mut Function, mov: Inst) -> Result<(), Obstacle> {
    let mut shuffle = Shuffle::of(f.inst(mov))?;
    // With no idle lane, `old` is never read, and an undefined register frees the one that it had.
    let placeholder = (shuffle.idle == Idle::None && shuffle.old_is_defined).then(|| f.new_vreg(shuffle.class));
    if let Some(reg) = placeholder {
        shuffle.old = RegOperand::read(reg);
    }
    let readers = Readers::of(f, shuffle.result)?;
    let folds = readers.operands.iter().map(|at| Ok((at.inst, fold::fold(f, &shuffle, *at)?)));
    let folds: Vec<(Inst, Inst)> = folds.collect::<Result<_, Obstacle>>()?;
    if let Some(reg) = placeholder {
        f.build(mov, op::IMPLICIT_DEF).like(mov).def(reg).finish();
    }
    for (reader, folded) in folds {
        f.insert(folded, reader);
        f.erase(reader);
    }
    f.erase(mov);
    for at in readers.sequences {
        if f.inst(at.inst).result().and_then(RegOperand::virt).is_some_and(|tuple| f.has_uses(tuple)) {
            f.set_flag(at, RegFlags::UNDEF, true);
        } else {
            f.erase(at.inst);
        }
    }
    Ok(())
}
