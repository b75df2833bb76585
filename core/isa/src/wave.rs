//! The registers and opcodes that depend on the number of lanes in a wave.

use mird_mir::{At, Function, Inst, OperandRef};
use mird_target::{Opcode, PhysReg, RegClass, Subtarget, class, op, reg};
use smallvec::{SmallVec, smallvec};

macro_rules! wave {
    ($($(#[$doc:meta])* $field:ident: $kind:ty = $narrow:path, $wide:path;)*) => {
        /// How lane masks are named and computed in one wave size. Opcodes are named for their scalar operation.
        #[allow(missing_docs)]
        pub struct Wave {
            $($(#[$doc])* pub $field: $kind,)*
        }

        const WAVE32: Wave = Wave { $($field: $narrow,)* };
        const WAVE64: Wave = Wave { $($field: $wide,)* };
    };
}

wave! {
    exec: PhysReg = reg::EXEC_LO, reg::EXEC;
    vcc: PhysReg = reg::VCC_LO, reg::VCC;
    /// The class of a lane mask.
    bool_class: RegClass = class::SREG_32, class::SREG_64;
    /// The class of a lane mask that can be spilled.
    mask_class: RegClass = class::SREG_32_XM0_XEXEC, class::SREG_64_XEXEC;
    mov: Opcode = op::S_MOV_B32, op::S_MOV_B64;
    mov_term: Opcode = op::S_MOV_B32_term, op::S_MOV_B64_term;
    not: Opcode = op::S_NOT_B32, op::S_NOT_B64;
    and: Opcode = op::S_AND_B32, op::S_AND_B64;
    and_term: Opcode = op::S_AND_B32_term, op::S_AND_B64_term;
    andn2: Opcode = op::S_ANDN2_B32, op::S_ANDN2_B64;
    andn2_term: Opcode = op::S_ANDN2_B32_term, op::S_ANDN2_B64_term;
    and_saveexec: Opcode = op::S_AND_SAVEEXEC_B32, op::S_AND_SAVEEXEC_B64;
    and_saveexec_term: Opcode = op::S_AND_SAVEEXEC_B32_term, op::S_AND_SAVEEXEC_B64_term;
    or: Opcode = op::S_OR_B32, op::S_OR_B64;
    or_term: Opcode = op::S_OR_B32_term, op::S_OR_B64_term;
    or_saveexec: Opcode = op::S_OR_SAVEEXEC_B32, op::S_OR_SAVEEXEC_B64;
    xor: Opcode = op::S_XOR_B32, op::S_XOR_B64;
    xor_term: Opcode = op::S_XOR_B32_term, op::S_XOR_B64_term;
    xor_saveexec: Opcode = op::S_XOR_SAVEEXEC_B32, op::S_XOR_SAVEEXEC_B64;
    bfm: Opcode = op::S_BFM_B32, op::S_BFM_B64;
    cmov: Opcode = op::S_CMOV_B32, op::S_CMOV_B64;
    cselect: Opcode = op::S_CSELECT_B32, op::S_CSELECT_B64;
    wqm: Opcode = op::S_WQM_B32, op::S_WQM_B64;
}

impl Wave {
    /// The names for a subtarget's wave size.
    pub fn of(subtarget: &Subtarget) -> &'static Wave {
        if subtarget.is_wave32() { &WAVE32 } else { &WAVE64 }
    }
}

/// In wave32, narrows an instruction's implicit `$vcc` operands to `$vcc_lo`.
pub fn fix_implicit_operands(f: &mut Function, inst: Inst) {
    if !f.subtarget.is_wave32() || f.inst(inst).is_inline_asm() {
        return;
    }
    for index in f.inst(inst).num_explicit_operands()..f.operands(inst).len() {
        if f.operands(inst)[index].reg() == reg::VCC {
            f.set_reg(OperandRef::new(inst, index), reg::VCC_LO);
        }
    }
}

/// Builds at `at` the code that turns every lane on and keeps the old mask in `holder`, on behalf of `cause`.
pub fn enable_all_lanes(f: &mut Function, at: At, cause: Inst, holder: PhysReg, keep_scc: bool) -> SmallVec<[Inst; 3]> {
    let wave = Wave::of(&f.subtarget);
    if keep_scc {
        let save = f.build(at, wave.mov).like(cause).def(holder).kill(wave.exec).finish();
        smallvec![save, f.build(at, wave.mov).like(cause).def(wave.exec).imm(-1).finish()]
    } else {
        smallvec![f.build(at, wave.or_saveexec).like(cause).def(holder).imm(-1).dead_def(reg::SCC).finish()]
    }
}

/// Builds at `at` the instruction that undoes [`enable_all_lanes`].
pub fn restore_exec(f: &mut Function, at: At, cause: Inst, holder: PhysReg) -> Inst {
    let wave = Wave::of(&f.subtarget);
    f.build(at, wave.mov).like(cause).def(wave.exec).kill(holder).finish()
}
