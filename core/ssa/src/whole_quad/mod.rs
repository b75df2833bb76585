//! `si-wqm`: runs each instruction with the lanes that it needs, and expands kills and the set-up of EXEC.
//!
//! Derivatives need every lane of a quad to run, live or not; stores must run on live lanes only; and
//! whole-wave code runs on all lanes. The pass finds which instructions feed which kind, and switches EXEC
//! between them. It needs live intervals, and keeps them up to date.
//!
//! ```text
//!                                 %3 = COPY $exec
//!                                 $exec = S_WQM_B64 $exec
//! %1 = V_ADD_F32 %0, %0           %1 = V_ADD_F32 %0, %0
//!                                 $exec = S_AND_B64 $exec, %3
//! %2 = IMAGE_SAMPLE %1            %2 = IMAGE_SAMPLE %1
//! BUFFER_STORE_DWORD %2           BUFFER_STORE_DWORD %2
//! ```

mod init_exec;
mod kills;
mod markers;
mod needs;
mod place;
mod switches;

use bitflags::bitflags;
use mird_analysis::{Analyses, Context, PassResult};
use mird_isa::Wave;
use mird_mir::{Function, Inst, Reg};
use mird_target::{op, reg};
use needs::Needs;

use crate::upkeep::Upkeep;

bitflags! {
    /// The sets of lanes that code can run on.
    #[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
    struct Modes: u8 {
        /// Each quad that has a live lane. Control flow may still switch some of its lanes off.
        const QUADS = 1;
        /// Every lane of the wave.
        const STRICT_WAVE = 1 << 1;
        /// Every lane of each quad that has an active one.
        const STRICT_QUADS = 1 << 2;
        /// Live lanes only.
        const EXACT = 1 << 3;
        const STRICT = Self::STRICT_WAVE.bits() | Self::STRICT_QUADS.bits();
        const RELAXED = Self::QUADS.bits() | Self::EXACT.bits();
    }
}

/// What every rewrite of one function needs.
struct Rewriter<'a> {
    f: &'a mut Function,
    analyses: &'a mut Analyses,
    wave: &'static Wave,
    /// The register that holds the live lanes.
    live_mask: Reg,
}

impl Rewriter<'_> {
    /// Gives a new instruction its index.
    fn indexed(&mut self, inst: Inst) -> Inst {
        self.analyses.inserted(self.f, &[inst]);
        inst
    }

    fn new_mask(&mut self) -> Reg {
        self.f.new_vreg(self.wave.bool_class).into()
    }

    fn refresh(&mut self, reg: Reg) {
        self.analyses.refresh(self.f, [reg]);
    }
}

/// Runs the pass.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    let live = cx.analyses.intervals(f);
    let (Some(entry), true) = (f.entry(), needs::is_concerned(f)) else {
        live.units.forget(reg::SCC);
        return Ok(());
    };
    let mut needs = Needs::find(f, live, cx.cancel)?;
    let wave = Wave::of(&f.subtarget);
    let mut rewriter = Rewriter { f, analyses: &mut cx.analyses, wave, live_mask: wave.exec.into() };
    let mut start = rewriter.expand_exec_setups(entry, &needs.found.exec_setups)?;

    let switches_modes = needs.used.intersects(!Modes::EXACT);
    let found = &needs.found;
    if !found.kills.is_empty()
        || needs.used.contains(Modes::QUADS)
        || (switches_modes && !found.live_queries.is_empty())
    {
        rewriter.live_mask = rewriter.new_mask();
        let copy = rewriter.f.build(start, op::COPY).def(rewriter.live_mask).read(wave.exec).finish();
        start = rewriter.f.after(copy);
        rewriter.indexed(copy);
    }
    if needs.used == Modes::QUADS {
        let widen = rewriter.f.build(start, wave.wqm).def(wave.exec).read(wave.exec).finish();
        rewriter.indexed(widen);
    }
    needs.settle_set_inactives(rewriter.f);
    rewriter.expand_markers(&needs.found);
    if switches_modes && needs.used != Modes::QUADS {
        rewriter.switch_modes(&mut needs, entry, cx.cancel)?;
    } else {
        for &kill in &needs.found.kills {
            if let Some(last) = rewriter.expand_kill(kill, switches_modes)? {
                rewriter.end_block_at(last);
            }
        }
    }
    let changes_exec = !needs.found.kills.is_empty() || !needs.found.exec_setups.is_empty();
    let stale = [
        (rewriter.live_mask, rewriter.live_mask.is_virtual()),
        (reg::SCC.into(), true),
        (reg::EXEC.into(), changes_exec),
    ];
    stale.into_iter().filter(|(_, is_stale)| *is_stale).for_each(|(reg, _)| rewriter.refresh(reg));
    Ok(())
}
