//! The kinds of instruction that the mask of a scheduling barrier names.

use bitflags::bitflags;
use mird_mir::InstRef;
use mird_target::op;

bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct Kinds: u32 {
        const ALU = 1;
        const VALU = 1 << 1;
        const SALU = 1 << 2;
        const MATRIX = 1 << 3;
        const VMEM = 1 << 4;
        const VMEM_READ = 1 << 5;
        const VMEM_WRITE = 1 << 6;
        const DS = 1 << 7;
        const DS_READ = 1 << 8;
        const DS_WRITE = 1 << 9;
        const TRANS = 1 << 10;
    }
}

/// Whether an instruction is an MFMA or a WMMA.
pub fn is_matrix(inst: InstRef<'_>) -> bool {
    let is_move = matches!(inst.opcode(), op::V_ACCVGPR_READ_B32_e64 | op::V_ACCVGPR_WRITE_B32_e64);
    (inst.desc().is_mai() && !is_move) || inst.desc().is_wmma() || inst.desc().is_swmmac()
}

impl Kinds {
    /// The kinds that may not pass a barrier whose mask lists those that may.
    pub fn barred_by(mask: u32) -> Kinds {
        let allowed = Kinds::from_bits_truncate(mask);
        let families = [
            (Kinds::ALU, Kinds::VALU | Kinds::SALU | Kinds::MATRIX | Kinds::TRANS),
            (Kinds::VMEM, Kinds::VMEM_READ | Kinds::VMEM_WRITE),
            (Kinds::DS, Kinds::DS_READ | Kinds::DS_WRITE),
        ];
        families.into_iter().fold(!allowed, |barred, (whole, parts)| match allowed {
            _ if allowed.contains(whole) => barred - parts,
            _ if allowed.intersects(parts) => barred - whole,
            _ => barred,
        })
    }

    /// Whether an instruction, or every member of a bundle, is of one of these kinds.
    pub fn admits(self, inst: InstRef<'_>) -> bool {
        let f = inst.function;
        if inst.is_bundle() { f.bundle(inst.id).skip(1).all(|member| self.has(f.inst(member))) } else { self.has(inst) }
    }

    fn has(self, inst: InstRef<'_>) -> bool {
        let desc = inst.desc();
        let when = |kinds: Kinds, condition: bool| if condition { kinds } else { Kinds::empty() };
        let is_special = is_matrix(inst) || desc.is_trans();
        let arithmetic = when(Kinds::ALU, desc.is_valu() || desc.is_salu() || is_special)
            | when(Kinds::VALU, desc.is_valu() && !is_special)
            | when(Kinds::SALU, desc.is_salu());
        let (loads, stores) = (inst.may_load(), inst.may_store());
        let others = when(Kinds::MATRIX, is_matrix(inst))
            | when(Kinds::TRANS, desc.is_trans())
            | when(Kinds::VMEM | when(Kinds::VMEM_READ, loads) | when(Kinds::VMEM_WRITE, stores), desc.is_vmem())
            | when(Kinds::DS | when(Kinds::DS_READ, loads) | when(Kinds::DS_WRITE, stores), desc.is_ds());
        !desc.is_meta() && if self.intersects(arithmetic) { !loads && !stores } else { self.intersects(others) }
    }
}
