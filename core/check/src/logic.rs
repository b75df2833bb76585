//! What scalar instructions do to one lane's bit of a mask.

use mird_mir::{Function, InstRef};
use mird_target::{Opcode, PhysReg, op, reg};

/// One lane's bit of a mask, if it is known.
pub type Bit = Option<bool>;

/// A function of two bits: bit `2a + b` is its value at `(a, b)`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Table(u8);

/// How a bitwise instruction takes its operands.
#[derive(Clone, Copy)]
pub enum Logic {
    /// The result is the function of the one source, taken twice.
    Unary(Table),
    /// The result is the function of the two sources.
    Binary(Table),
    /// The result is the old EXEC, and EXEC becomes the function of the source and the old EXEC.
    SaveExec(Table),
}

impl Table {
    pub const AND: Table = Table(0b1000);
    pub const OR: Table = Table(0b1110);
    pub const FIRST: Table = Table(0b1100);
    const XOR: Table = Table(0b0110);
    const AND_NOT: Table = Table(0b0100);
    const OR_NOT: Table = Table(0b1101);
    const NOT: Table = Table(0b0011);

    /// What is known of `[a, b, result]` once the rows that contradict it are ruled out.
    pub fn narrow(self, known: [Bit; 3]) -> [Bit; 3] {
        let rows = (0..4).map(|row| [row & 2 != 0, row & 1 != 0, self.0 >> row & 1 != 0]);
        let possible = rows.filter(|row| (0..3).all(|n| known[n].is_none_or(|bit| bit == row[n])));
        let common = |a: [Bit; 3], b: [Bit; 3]| [0, 1, 2].map(|n| a[n].filter(|_| a[n] == b[n]));
        possible.map(|row| row.map(Some)).reduce(common).unwrap_or(known)
    }

    pub fn apply(self, a: Bit, b: Bit) -> Bit {
        self.narrow([a, b, None])[2]
    }
}

impl Logic {
    pub fn of(opcode: Opcode) -> Option<Logic> {
        Some(match opcode {
            op::COPY | op::S_MOV_B32 | op::S_MOV_B64 | op::S_MOV_B32_term | op::S_MOV_B64_term => {
                Logic::Unary(Table::FIRST)
            }
            op::S_MOV_B64_IMM_PSEUDO | op::EXIT_STRICT_WWM | op::EXIT_STRICT_WQM => Logic::Unary(Table::FIRST),
            op::S_NOT_B32 | op::S_NOT_B64 => Logic::Unary(Table::NOT),
            op::S_AND_B32 | op::S_AND_B64 | op::S_AND_B32_term | op::S_AND_B64_term => Logic::Binary(Table::AND),
            op::S_OR_B32 | op::S_OR_B64 | op::S_OR_B32_term | op::S_OR_B64_term => Logic::Binary(Table::OR),
            op::S_XOR_B32 | op::S_XOR_B64 | op::S_XOR_B32_term | op::S_XOR_B64_term => Logic::Binary(Table::XOR),
            op::S_ANDN2_B32 | op::S_ANDN2_B64 | op::S_ANDN2_B32_term | op::S_ANDN2_B64_term => {
                Logic::Binary(Table::AND_NOT)
            }
            op::S_ORN2_B32 | op::S_ORN2_B64 => Logic::Binary(Table::OR_NOT),
            op::S_AND_SAVEEXEC_B32 | op::S_AND_SAVEEXEC_B64 => Logic::SaveExec(Table::AND),
            op::S_AND_SAVEEXEC_B32_term | op::S_AND_SAVEEXEC_B64_term => Logic::SaveExec(Table::AND),
            op::S_OR_SAVEEXEC_B32 | op::S_OR_SAVEEXEC_B64 | op::ENTER_STRICT_WWM => Logic::SaveExec(Table::OR),
            op::S_XOR_SAVEEXEC_B32 | op::S_XOR_SAVEEXEC_B64 => Logic::SaveExec(Table::XOR),
            op::S_ANDN2_SAVEEXEC_B32 | op::S_ANDN2_SAVEEXEC_B64 => Logic::SaveExec(Table::AND_NOT),
            op::S_ORN2_SAVEEXEC_B32 | op::S_ORN2_SAVEEXEC_B64 => Logic::SaveExec(Table::OR_NOT),
            _ => return None,
        })
    }
}

/// The bit that every lane has in a constant mask, if they agree.
pub fn uniform_bit(f: &Function, mask: i64) -> Bit {
    let mask = if f.subtarget.is_wave32() { i64::from(mask as i32) } else { mask };
    (mask == 0 || mask == -1).then_some(mask != 0)
}

/// EXEC at the function's wave size.
pub fn exec(f: &Function) -> PhysReg {
    if f.subtarget.is_wave32() { reg::EXEC_LO } else { reg::EXEC }
}

/// Whether the scalar results of an instruction are masks in which inactive lanes have 0.
pub fn masks_inactive_lanes(inst: InstRef<'_>) -> bool {
    let reads_one_lane = matches!(inst.opcode(), op::V_READLANE_B32 | op::V_READFIRSTLANE_B32);
    let name = inst.opcode().name();
    inst.desc().is_valu() && !reads_one_lane && name.starts_with("V_") && !name.starts_with("V_S_")
}

/// Whether an instruction leaves every register as it is, whatever its operands say.
pub fn is_annotation(inst: InstRef<'_>) -> bool {
    inst.is_debug()
        || inst.is_bundle()
        || inst.is_kill()
        || inst.is_implicit_def()
        || inst.opcode() == op::CFI_INSTRUCTION
}
