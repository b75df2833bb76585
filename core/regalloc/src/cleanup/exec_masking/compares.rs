//! From GFX10.3 on, a compare whose result only narrows EXEC writes EXEC itself, which avoids a stall.
//!
//! ```text
//! $sgpr0 = V_CMP_LT_I32_e64 0, $vgpr0          =>      $sgpr1 = S_MOV_B32 $exec_lo
//! $sgpr1 = S_AND_SAVEEXEC_B32 $sgpr0                   V_CMPX_LT_I32_nosdst_e64 0, $vgpr0
//! ```

use mird_analysis::physical::LiveUnits;
use mird_isa::{self as isa, Wave};
use mird_mir::{At, Function, Inst, InstRef, OperandRef, RegFlags};
use mird_target::{Name, Opcode, PhysReg, op};
use rustc_hash::FxHashSet;

use super::{is_live_out, sources};

/// How many instructions above the change of EXEC the compare may be.
const WINDOW: usize = 20;

/// A compare, the `S_AND_SAVEEXEC` that reads it, and the opcode that does the work of both.
struct Fusion {
    compare: Inst,
    narrow: Inst,
    opcode: Opcode,
}

/// The fusions of a function.
#[derive(Default)]
pub struct Fusions {
    found: Vec<Fusion>,
    /// Kills of tuples that overlap a compare's sources, which now live longer.
    stale_kills: Vec<OperandRef>,
}

/// The instructions above one, nearest first.
fn above(inst: InstRef<'_>) -> impl Iterator<Item = InstRef<'_>> {
    let f = inst.function;
    let earlier = f.bundles_between(f.start(inst.block()), At::Before(inst.id)).rev();
    earlier.map(|inst| f.inst(inst)).filter(|inst| !inst.is_debug()).take(WINDOW)
}

/// Whether `reg` is live at `from`, given what is `live` at `to`.
fn is_needed(f: &Function, reg: PhysReg, mut live: LiveUnits, from: At, to: At) -> bool {
    f.bundles_between(from, to).rev().for_each(|inst| live.step_back(f.inst(inst)));
    !live.is_free(reg) || f.is_reserved(reg)
}

impl Fusions {
    /// Records a fusion if `narrow`, the last write of EXEC in its block, allows one.
    pub fn consider(&mut self, narrow: InstRef<'_>) -> Option<()> {
        let (f, block) = (narrow.function, narrow.block());
        let wave = Wave::of(&f.subtarget);
        if !f.subtarget.has_gfx10_3_insts()
            || narrow.opcode() != wave.and_saveexec
            || !isa::is_sgpr(f, narrow.result()?.reg)
        {
            return None;
        }
        let mask = narrow.reg(Name::Src0)?.phys()?;
        let compare = above(narrow).find(|inst| inst.modifies(mask) || inst.modifies(wave.exec))?;
        let opcode = compare.opcode().vcmpx_from_vcmp().filter(|_| compare.modifies(mask))?;
        let result = compare.reg(Name::Sdst)?.phys()?;
        let inputs: Vec<_> = sources(compare)?.iter().filter_map(|source| source.reg().phys()).collect();
        if inputs.iter().any(|input| narrow.modifies(*input))
            || is_live_out(f, block, result)
            || is_needed(f, result, LiveUnits::default(), f.after(compare.id), At::Before(narrow.id))
            || is_needed(f, result, LiveUnits::at_end(f, block), f.after(narrow.id), At::End(block))
        {
            return None;
        }
        for inst in above(narrow).take_while(|inst| inst.id != compare.id) {
            for &input in &inputs {
                if inst.modifies(input) {
                    return None;
                }
                let kills =
                    inst.uses().filter(|(_, other)| other.is_kill() && other.reg != input && other.reg.overlaps(input));
                self.stale_kills.extend(kills.map(|(at, _)| at));
            }
        }
        self.found.push(Fusion { compare: compare.id, narrow: narrow.id, opcode });
        Some(())
    }

    /// Makes the fusions. As in llc, each source loses its kill flags throughout the function.
    pub fn apply(self, f: &mut Function) {
        if self.found.is_empty() {
            return;
        }
        let exec = Wave::of(&f.subtarget).exec;
        let mut extended = FxHashSet::default();
        for Fusion { compare, narrow, opcode } in self.found {
            let old = f.operands(narrow)[0].reg();
            let is_narrow = old.phys().is_some_and(|reg| reg.dwords() == 1);
            f.build(narrow, if is_narrow { op::S_MOV_B32 } else { op::S_MOV_B64 })
                .like(narrow)
                .def(old)
                .read(exec)
                .finish();
            let names = [Name::Src0Modifiers, Name::Src0, Name::Src1Modifiers, Name::Src1, Name::Clamp, Name::OpSel];
            let operands: Vec<_> =
                names.into_iter().filter_map(|name| f.inst(compare).operand(name).copied()).collect();
            extended.extend(operands.iter().filter_map(|operand| operand.reg().phys()));
            f.build(narrow, opcode).like(compare).operands(operands).finish();
            f.erase(narrow);
            f.erase(compare);
        }
        let inputs = f.all_insts().flat_map(|inst| f.inst(inst).uses());
        let kills =
            inputs.filter(|(_, input)| input.is_kill() && input.phys().is_some_and(|reg| extended.contains(&reg)));
        for at in kills.map(|(at, _)| at).chain(self.stale_kills).collect::<Vec<_>>() {
            f.set_flag(at, RegFlags::KILL, false);
        }
    }
}
