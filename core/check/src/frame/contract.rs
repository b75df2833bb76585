//! What a function owes its caller, and the check of that at each return.

use mird_ir::{Attr, CallingConv};
use mird_mir::{Function, InstRef, RegMask};
use mird_report::Fault;
use mird_target::{PhysReg, RegFile, UnitSet, mask, op, reg};
use rustc_hash::FxHashMap;

use super::Run;
use super::state::{Base, Number, State, Value, dwords, is_vector};
use crate::outcome::{Outcome, Stop, path, route, site};

/// A chain function's callers keep nothing in the inactive lanes of the VGPRs below this one.
const FIRST_CHAIN_VGPR: u32 = 8;

pub struct Contract {
    /// Whether there is a caller, and a way back to it.
    pub returns: bool,
    /// The registers that the calling convention preserves in active lanes.
    callee_saved: &'static [PhysReg],
    /// What each call of the function may change.
    pub clobbers: FxHashMap<RegMask, UnitSet>,
    pub vector_units: UnitSet,
}

impl Contract {
    pub fn of(f: &Function) -> Contract {
        let has_agprs = f.subtarget.has_gfx90a_insts();
        let convention = match f.calling_conv {
            CallingConv::AmdgpuCsChainPreserve => mask::CSR_AMDGPU_CS_CHAINPRESERVE,
            CallingConv::AmdgpuCsChain => mask::CSR_AMDGPU_NOREGS,
            CallingConv::AmdgpuGfx | CallingConv::AmdgpuGfxWholeWave if has_agprs => {
                mask::CSR_AMDGPU_SI_GFX_GFX90AINSTS
            }
            CallingConv::AmdgpuGfx | CallingConv::AmdgpuGfxWholeWave => mask::CSR_AMDGPU_SI_GFX,
            _ if has_agprs => mask::CSR_AMDGPU_GFX90AINSTS,
            _ => mask::CSR_AMDGPU,
        };
        let mut clobbers = FxHashMap::default();
        let mut returns = false;
        for inst in f.all_insts().map(|inst| f.inst(inst)) {
            returns |= inst.desc().is_return() && inst.opcode() != op::S_ENDPGM;
            for mask in inst.masks() {
                clobbers.entry(mask).or_insert_with(|| {
                    let mut units = UnitSet::clobbered_by(f.pools.mask_words(mask));
                    let kept = [reg::EXEC, f.info.stack_ptr_offset_reg, f.info.frame_offset_reg];
                    kept.into_iter().for_each(|reg| units.remove(reg));
                    units
                });
            }
        }
        let mut vector_units = UnitSet::new();
        vector_units.insert_units(PhysReg::vgpr(0).units().start..PhysReg::vgpr(1023).units().end);
        vector_units.insert_units(PhysReg::agpr(0).units().start..PhysReg::agpr(255).units().end);
        returns &= !f.info.is_entry_function && !f.ir().attributes.has(Attr::Naked);
        Contract { returns, callee_saved: convention.callee_saved(), clobbers, vector_units }
    }

    /// The offset from `base` that the offsets of stack objects count from.
    pub fn frame_start(&self, f: &Function, base: Base) -> i64 {
        if base == Base::Zero { f.info.scratch_reserved_for_dynamic_vgprs.into() } else { 0 }
    }
}

/// Whether every caller is compiled with knowledge of what the function changes.
fn callers_adapt(f: &Function) -> bool {
    f.ir().linkage.is_local() && f.module.summary().function(f.global).can_skip_callee_saves()
}

fn describe(f: &Function, value: Value) -> String {
    match (value.number, value.writer) {
        (Some(Number { base: Base::Zero, offset }), _) => offset.to_string(),
        (Some(Number { base: Base::Entry(reg), offset: 0 }), _) => format!("what ${} held on entry", reg.name()),
        (Some(Number { base: Base::Entry(reg), offset }), _) => {
            format!("what ${} held on entry, plus {offset}", reg.name())
        }
        (_, Some(writer)) => format!("what `{}` left there", site(f, writer).text),
        _ => "another value".into(),
    }
}

impl Run<'_> {
    pub fn check_return(&self, inst: InstRef<'_>, state: &State) -> Outcome {
        if !self.contract.returns || inst.opcode() == op::S_ENDPGM {
            Ok(())
        } else if self.probe.is_active {
            self.check_active_lane(inst, state)
        } else {
            self.check_inactive_lane(inst, state)
        }
    }

    fn check_active_lane(&self, inst: InstRef<'_>, state: &State) -> Outcome {
        let f = self.f;
        if !f.info.is_chain_function {
            let is_explicit = matches!(inst.opcode(), op::S_SETPC_B64_return | op::S_SETPC_B64);
            let target = inst.reg_at(0).filter(|_| is_explicit).and_then(|it| it.phys()).unwrap_or(reg::SGPR30_SGPR31);
            for (holder, original) in dwords(target).into_iter().zip([reg::SGPR30, reg::SGPR31]) {
                self.expect(inst, state, holder, original)?;
            }
            for pointer in [f.info.stack_ptr_offset_reg, f.info.frame_offset_reg] {
                self.expect(inst, state, pointer, pointer)?;
            }
        }
        // What the return itself names is a result or an argument.
        let passed: UnitSet = inst
            .uses()
            .filter(|(_, it)| it.is_implicit())
            .filter_map(|(_, it)| it.phys())
            .filter(|reg| is_vector(*reg))
            .collect();
        let saved = f.callee_saved.as_deref().unwrap_or(self.contract.callee_saved);
        let mut owed = saved.iter().filter(|reg| !passed.overlaps(**reg) && !reg::SGPR30_SGPR31.contains(**reg));
        owed.try_for_each(|reg| self.expect(inst, state, *reg, *reg))
            .or_else(|stop| if callers_adapt(f) { Ok(()) } else { Err(stop) })
    }

    fn check_inactive_lane(&self, inst: InstRef<'_>, state: &State) -> Outcome {
        let info = &self.f.info;
        if info.has_init_whole_wave {
            return Ok(());
        }
        if !info.is_chain_function && self.is_enabled(state) != Some(false) {
            let exec = state.register(reg::EXEC_LO);
            return Err(match self.is_enabled(state) {
                Some(_) => self.fault(inst, "$exec".into(), "0 for a lane that was inactive on entry".into(), exec),
                None => Stop::at(self.f, inst.id, "returns with an EXEC that is not known"),
            });
        }
        let is_owed = |reg: &PhysReg| {
            is_vector(*reg)
                && !(info.is_chain_function && reg.file() == RegFile::Vgpr && reg.index() < FIRST_CHAIN_VGPR)
        };
        let mut written: Vec<_> = state.registers.keys().copied().filter(is_owed).collect();
        // Of the registers that a whole-wave call changes, one that was not restored shows the fault.
        if let Some((lost, _)) = &state.lost {
            let addressable = (0..256).map(PhysReg::vgpr).filter(is_owed);
            written.extend(addressable.filter(|reg| lost.overlaps(*reg)));
        }
        written.sort_unstable();
        written.into_iter().try_for_each(|reg| self.expect(inst, state, reg, reg))
    }

    /// Requires that `holder` has the value that `original` had on entry.
    fn expect(&self, inst: InstRef<'_>, state: &State, holder: PhysReg, original: PhysReg) -> Outcome {
        let value = state.register(holder);
        if value.number == Value::entry(original).number {
            return Ok(());
        }
        let lanes = if self.probe.is_active { "" } else { " (inactive lanes)" };
        Err(self.fault(inst, format!("${}{lanes}", holder.name()), describe(self.f, Value::entry(original)), value))
    }

    fn fault(&self, inst: InstRef<'_>, location: String, expected: String, found: Value) -> Stop {
        let f = self.f;
        let start = found.writer.map_or(inst.block(), |writer| f.block_of(writer));
        let blocks = route(f, start, inst.block());
        Stop::from(Fault {
            instruction: Some(site(f, inst.id)),
            location,
            expected,
            found: describe(f, found),
            cause: found.writer.map(|writer| site(f, writer)),
            path: path(f, &blocks),
        })
    }
}
