//! `si-lower-wwm-copies`: turns each `WWM_COPY` into a `COPY` that runs with every lane on.
//!
//! ```text
//!                             $sgpr4_sgpr5 = S_OR_SAVEEXEC_B64 -1
//! %1 = WWM_COPY %0            %1 = COPY %0
//!                             $exec = S_MOV_B64 killed $sgpr4_sgpr5
//! ```
//!
//! It needs each destination to be physical or assigned. The copy overwrites lanes that belong to the caller,
//! so its register gets a slot in which the prologue saves it. llc 22 forgets that slot if the destination is
//! physical.

use mird_analysis::{Context, PassError, PassResult};
use mird_isa::{add_whole_wave_slot, enable_all_lanes, restore_exec};
use mird_mir::{At, Function, Inst};
use mird_target::{op, reg};

/// Lowers the whole-wave copies of a function.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    // As in llc, a function that never had a virtual register is left alone.
    if f.num_vregs() == 0 && !f.info.had_virtual_registers {
        return Ok(());
    }
    let insts = f.blocks().iter().flat_map(|block| f.bundles(*block));
    let copies: Vec<Inst> = insts.filter(|inst| f.inst(*inst).opcode() == op::WWM_COPY).collect();
    for copy in copies {
        cx.poll()?;
        let destination = f
            .inst(copy)
            .result()
            .and_then(|result| result.phys().or_else(|| cx.analyses.assignment.as_ref()?.resolve(result.reg)));
        let destination =
            destination.ok_or_else(|| PassError::at(copy, "the result of WWM_COPY has no register yet"))?;
        let keep = f.info.sgpr_for_exec_copy.ok_or_else(|| PassError::at(copy, "WWM_COPY needs `sgprForEXECCopy`"))?;
        let is_scc_live = cx.analyses.intervals.as_mut().is_none_or(|intervals| {
            let index = intervals.index(f, copy);
            intervals.unit(f, reg::SCC.units().start).live_at(index)
        });
        let mut added = enable_all_lanes(f, At::Before(copy), copy, keep, is_scc_live);
        added.push(restore_exec(f, f.after(copy), copy, keep));
        if let Some(indexes) = cx.analyses.existing_indexes() {
            added.into_iter().for_each(|inst| _ = indexes.insert(f, inst));
        }
        add_whole_wave_slot(f, destination);
        f.set_opcode(copy, op::COPY);
    }
    Ok(())
}
