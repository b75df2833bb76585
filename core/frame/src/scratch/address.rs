//! How a spill instruction names its slot.

use mird_analysis::PassResult;
use mird_mir::{Builder, Function, RegFlags, RegOperand};
use mird_target::{Opcode, PhysReg, class, op, reg};

use super::Spares;
use crate::site::Site;

/// The operands that address the start of a transfer.
#[derive(Clone, Copy)]
pub enum Address {
    /// The frame's own register, if it has one, and an offset that the instructions can hold.
    Near { base: Option<PhysReg>, offset: i64 },
    /// A spare SGPR that holds the whole address.
    Scalar(PhysReg),
    /// A spare VGPR. Buffer instructions add the frame's register to it themselves.
    Vector { vgpr: PhysReg, base: Option<PhysReg> },
}

impl Address {
    /// Chooses the address of the accesses from `offset` to `last`, and computes it if it needs a register.
    pub fn form(
        f: &mut Function,
        site: Site,
        spares: &mut Spares<'_>,
        base: Option<PhysReg>,
        (offset, last): (i64, i64),
    ) -> PassResult<Address> {
        let is_flat = f.subtarget.uses_flat_scratch();
        let lacks_register = is_flat && base.is_none() && !f.subtarget.has_flat_scratch_st_mode();
        if super::reaches(f, last) && !lacks_register {
            return Ok(Address::Near { base, offset });
        }
        let scaled = offset * super::scale(f);
        match (spares.find(f, class::SGPR_32, site), base) {
            (Some(sgpr), None) => {
                site.set_scalar(f, sgpr, scaled);
                Ok(Address::Scalar(sgpr))
            }
            (Some(sgpr), Some(base)) if !spares.is_scc_live(f) => {
                site.build(f, op::S_ADD_I32).def(sgpr).read(base).imm(scaled).dead_def(reg::SCC).finish();
                Ok(Address::Scalar(sgpr))
            }
            _ => {
                let vgpr = spares.take(f, class::VGPR_32, site)?;
                compute_in_vgpr(f, site, vgpr, base, offset);
                Ok(Address::Vector { vgpr, base: base.filter(|_| !is_flat) })
            }
        }
    }

    /// The form of `opcode`, a buffer access by offset or a scratch access by SGPR, that takes this address.
    pub fn form_of(self, opcode: Opcode) -> Option<Opcode> {
        match (self, opcode.desc().is_mubuf()) {
            (Address::Vector { .. }, true) => opcode.buffer_offen_form(),
            (Address::Vector { .. }, false) => opcode.scratch_sv_from_ss(),
            (Address::Near { base: None, .. }, false) => opcode.scratch_st_from_ss(),
            _ => Some(opcode),
        }
    }

    /// Adds the operands for `distance` bytes further on. `resource` is that of a buffer instruction.
    pub fn add_to(self, builder: Builder<'_>, resource: Option<PhysReg>, distance: i64, kills: bool) -> Builder<'_> {
        let spare = |reg| RegOperand::new(reg, RegFlags::KILL.when(kills));
        let (vector, scalar, offset) = match self {
            Address::Near { base, offset } => (None, base.map(RegOperand::read), offset),
            Address::Scalar(sgpr) => (None, Some(spare(sgpr)), 0),
            Address::Vector { vgpr, base } => (Some(spare(vgpr)), base.map(RegOperand::read), 0),
        };
        let builder = builder.operands(vector).operands(resource.map(RegOperand::read)).operands(scalar);
        builder.when(resource.is_some() && scalar.is_none(), |b| b.imm(0)).imm(offset + distance)
    }
}

/// Builds the vector address of `offset`. Under buffer scratch, `base` is left to the access.
pub fn compute_in_vgpr(f: &mut Function, site: Site, vgpr: PhysReg, base: Option<PhysReg>, offset: i64) {
    match base.filter(|_| f.subtarget.uses_flat_scratch()) {
        None => site.set_vector(f, vgpr, offset),
        Some(base) if f.subtarget.constant_bus_limit(op::V_ADD_U32_e64) >= 2 => {
            site.build(f, op::V_ADD_U32_e64).def(vgpr).read(base).imm(offset).imm(0).finish()
        }
        Some(base) => {
            site.unary(f, op::V_MOV_B32_e32, vgpr, RegOperand::read(base));
            site.build(f, op::V_ADD_U32_e32).def(vgpr).imm(offset).read(vgpr).finish()
        }
    };
}
