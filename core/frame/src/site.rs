//! The place where a sequence of new instructions goes.

use mird_analysis::PassError;
use mird_mir::{At, Builder, DebugLoc, Function, Inst, Operand};
use mird_target::{Opcode, PhysReg, op};

/// A place, with the source position and origin of what is built there.
#[derive(Clone, Copy)]
pub struct Site {
    pub at: At,
    location: DebugLoc,
    origin: Option<Inst>,
}

impl Site {
    /// A place for instructions that stand for no other.
    pub fn new(at: At, location: DebugLoc) -> Site {
        Site { at, location, origin: None }
    }

    /// The place before an instruction, for what replaces or serves it.
    pub fn before(f: &Function, inst: Inst) -> Site {
        Site { at: At::Before(inst), location: f.inst(inst).location(), origin: Some(inst) }
    }

    /// The same position and origin, somewhere else.
    pub fn moved_to(self, at: impl Into<At>) -> Site {
        Site { at: at.into(), ..self }
    }

    /// Starts an instruction.
    pub fn build(self, f: &mut Function, opcode: Opcode) -> Builder<'_> {
        let builder = f.build(self.at, opcode).location(self.location);
        self.origin.into_iter().fold(builder, Builder::origin_of)
    }

    /// Builds an instruction with one result and one source.
    pub fn unary(self, f: &mut Function, opcode: Opcode, to: PhysReg, from: impl Into<Operand>) -> Inst {
        self.build(f, opcode).def(to).operand(from).finish()
    }

    /// Builds `S_MOV_B32` of a constant.
    pub fn set_scalar(self, f: &mut Function, to: PhysReg, value: i64) -> Inst {
        self.unary(f, op::S_MOV_B32, to, Operand::Imm(value))
    }

    /// Builds `V_MOV_B32` of a constant.
    pub fn set_vector(self, f: &mut Function, to: PhysReg, value: i64) -> Inst {
        self.unary(f, op::V_MOV_B32_e32, to, Operand::Imm(value))
    }

    /// Starts the shift that turns a wave's offset in `base` into a lane's, on the vector unit.
    pub fn unscale_vector(self, f: &mut Function, base: PhysReg, result: impl Into<Operand>) -> Inst {
        let shift = f.subtarget.wave_size_log2().into();
        self.build(f, op::V_LSHRREV_B32_e64).operand(result).imm(shift).read(base).finish()
    }

    /// A failure here.
    pub fn error(self, message: impl Into<String>) -> PassError {
        PassError::Failed { message: message.into(), inst: self.origin }
    }
}
