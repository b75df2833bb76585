//! Finds every operand that reads a moved value, directly or as a lane of a `REG_SEQUENCE`.

use mird_mir::{At, Function, InstRef, OperandRef, RegOperand, VReg};
use mird_target::{op, reg};

use super::obstacle::Obstacle;

/// llc looks for a change of EXEC only among this many uses, and this many instructions.
const MAX_USES: usize = 10;
const MAX_DISTANCE: usize = 20;

#[derive(Default)]
pub(super) struct Readers {
    /// The operands to fold the move into, each of another instruction.
    pub operands: Vec<OperandRef>,
    /// The operands of `REG_SEQUENCE`s that hand the value on to some of those.
    pub sequences: Vec<OperandRef>,
}

impl Readers {
    pub fn of(f: &Function, value: VReg) -> Result<Readers, Obstacle> {
        let mut readers = Readers::default();
        let direct: Vec<OperandRef> = f.uses(value).map(|(at, _)| at).collect();
        let mut first_use_is_read = false;
        for at in direct.into_iter().rev() {
            let known = readers.operands.len();
            if f.inst(at.inst).opcode() == op::REG_SEQUENCE {
                readers.add_lane(f, at)?;
            } else {
                readers.add(f, at)?;
            }
            first_use_is_read = readers.operands.len() > known;
        }
        // llc also gives up if only the first use leads to no reader.
        if first_use_is_read {
            Ok(readers)
        } else {
            Err(Obstacle::Move("its result, or a lane made of it, is never read"))
        }
    }

    fn add(&mut self, f: &Function, at: OperandRef) -> Result<(), Obstacle> {
        if self.operands.iter().any(|known| known.inst == at.inst) {
            return Err(Obstacle::Reader(f.inst(at.inst).opcode(), "reads the moved value twice"));
        }
        self.operands.push(at);
        Ok(())
    }

    /// Adds the readers of the lane that the operand `at` of a `REG_SEQUENCE` fills.
    fn add_lane(&mut self, f: &Function, at: OperandRef) -> Result<(), Obstacle> {
        let sequence = f.inst(at.inst);
        let lane = sequence.sub_index_at(at.index + 1);
        let tuple = (sequence.result().and_then(RegOperand::virt).filter(|_| lane.is_some()))
            .ok_or(Obstacle::Reader(op::REG_SEQUENCE, "does not put it in a lane of a virtual register"))?;
        check_same_exec(sequence, tuple)?;
        let reads: Vec<_> = f.uses(tuple).filter(|(_, read)| read.sub.lanes().overlaps(lane.lanes())).collect();
        for (reader, read) in reads.into_iter().rev() {
            let opcode = f.inst(reader.inst).opcode();
            if opcode == op::REG_SEQUENCE {
                return Err(Obstacle::Move("its lane of a REG_SEQUENCE goes on into another"));
            } else if read.sub != lane {
                return Err(Obstacle::Reader(opcode, "reads a part of a REG_SEQUENCE that overlaps its lane"));
            }
            self.add(f, reader)?;
        }
        self.sequences.push(at);
        Ok(())
    }
}

/// Checks that every use of `value` follows closely on `def`, with the same lanes active.
pub(super) fn check_same_exec(def: InstRef<'_>, value: VReg) -> Result<(), Obstacle> {
    let f = def.function;
    let mut unseen = f.uses(value).take(MAX_USES + 1).count();
    if unseen > MAX_USES {
        return Err(Obstacle::Move("it has more than 10 uses"));
    }
    if f.use_insts(value).any(|user| f.block_of(user) != def.block() || f.inst(user).is_phi()) {
        return Err(Obstacle::Move("it is read in another block, where EXEC may differ"));
    }
    let following = f.insts_between(At::Before(def.id), At::End(def.block())).skip(1).map(|inst| f.inst(inst));
    for (_, operand) in following.filter(|inst| !inst.is_debug()).take(MAX_DISTANCE).flat_map(InstRef::regs) {
        if unseen > 0 && operand.is_def() && operand.reg.overlaps(reg::EXEC) {
            return Err(Obstacle::Move("EXEC changes before its last use"));
        }
        unseen = unseen.saturating_sub(usize::from(operand.is_use() && operand.reg == value));
    }
    if unseen == 0 { Ok(()) } else { Err(Obstacle::Move("its last use is more than 20 instructions away")) }
}
