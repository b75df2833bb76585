//! SGPR spills that go to memory.
//!
//! There is no scalar store, so the dwords are written to the first lanes of a VGPR, which is then stored. Liveness
//! says nothing of inactive lanes, so even a VGPR that looks free is saved first and put back afterwards.

use mird_analysis::PassResult;
use mird_isa::{self as isa, Wave};
use mird_mir::{FrameIndex, Function, Inst, RegFlags};
use mird_target::{PhysReg, class, op, reg};

use super::{Reference, spilled_value};
use crate::layout;
use crate::scavenger::Scavenger;
use crate::scratch::{Spares, Transfer};
use crate::site::Site;

/// Replaces an SGPR spill or restore pseudo.
pub(super) fn expand(f: &mut Function, scavenger: &mut Scavenger, reference: Reference) -> PassResult {
    let Reference { at, slot, site, .. } = reference;
    let (value, operand) = spilled_value(f, at.inst)?;
    let mut carrier = Carrier::borrow(f, scavenger, site, at.inst, value)?;
    let (vgpr, count) = (carrier.vgpr, value.dwords() as usize);
    if operand.is_def() {
        carrier.transfer_lanes(f, slot, Direction::Load)?;
        for (lane, part) in isa::dwords_of(value).enumerate() {
            let source = RegFlags::KILL.when(lane + 1 == count);
            let builder = site.build(f, op::SI_RESTORE_S32_FROM_VGPR).def(part).reg(vgpr, source).imm(lane as i64);
            builder.when(count > 1 && lane == 0, |b| b.implicit_def(value)).finish();
        }
    } else {
        for (lane, part) in isa::dwords_of(value).enumerate() {
            let kill = RegFlags::KILL.when(operand.is_kill() && lane + 1 == count);
            let builder = site.build(f, op::SI_SPILL_S32_TO_VGPR).def(vgpr).reg(part, kill.when(count == 1));
            let builder = builder.imm(lane as i64).reg(vgpr, RegFlags::UNDEF.when(lane == 0));
            builder.when(count > 1, |b| b.reg(value, RegFlags::IMPLICIT | kill)).finish();
        }
        carrier.transfer_lanes(f, slot, Direction::LastStore)?;
        f.info.spills.num_spilled_sgprs += value.dwords();
    }
    carrier.give_back(f)?;
    f.erase(at.inst);
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Load,
    Store,
    /// A store after which the VGPR's value is not needed.
    LastStore,
}

/// The VGPR that carries the dwords.
struct Carrier<'a> {
    scavenger: &'a mut Scavenger,
    site: Site,
    vgpr: PhysReg,
    /// Its active lanes hold a value too.
    is_live: bool,
    /// Where its own value waits.
    home: FrameIndex,
    /// Where EXEC waits while it selects the lanes in use. Without one, EXEC is inverted to reach every lane.
    exec_holder: Option<PhysReg>,
}

impl<'a> Carrier<'a> {
    fn borrow(
        f: &mut Function,
        scavenger: &'a mut Scavenger,
        site: Site,
        pseudo: Inst,
        value: PhysReg,
    ) -> PassResult<Self> {
        let free = scavenger.find(f, class::VGPR_32, pseudo);
        let (vgpr, is_live, home) = (free.unwrap_or(reg::VGPR0), free.is_none(), layout::scavenge_slot(f));
        if is_live {
            scavenger.occupy(f, home, None);
        }
        scavenger.set_used(f, vgpr);
        scavenger.set_used(f, value);
        let exec_holder =
            scavenger.find(f, if f.subtarget.is_wave32() { class::SGPR_32 } else { class::SGPR_64 }, pseudo);
        let mut carrier = Carrier { scavenger, site, vgpr, is_live, home, exec_holder };
        let (wave, starts) = (Wave::of(&f.subtarget), (!is_live).then_some(RegFlags::IMPLICIT_DEF));
        if let Some(holder) = exec_holder {
            carrier.scavenger.set_used(f, holder);
            site.build(f, wave.mov).def(holder).read(wave.exec).finish();
            let builder = site.build(f, wave.mov).def(wave.exec).imm((1 << value.dwords()) - 1);
            builder.when(!is_live, |b| b.implicit_def(vgpr)).finish();
        } else {
            if carrier.scavenger.is_used(f, reg::SCC) {
                return Err(site.error("an SGPR cannot be spilled to memory here: no SGPR is free and $scc is live"));
            }
            if is_live {
                carrier.transfer(f, home, Direction::Store)?;
            }
            carrier.invert_exec(f, starts);
        }
        carrier.transfer(f, home, Direction::LastStore)?;
        Ok(carrier)
    }

    fn give_back(mut self, f: &mut Function) -> PassResult {
        let ends = (!self.is_live).then_some(RegFlags::IMPLICIT | RegFlags::KILL);
        self.transfer(f, self.home, Direction::Load)?;
        if let Some(holder) = self.exec_holder {
            let wave = Wave::of(&f.subtarget);
            let builder = self.site.build(f, wave.mov).def(wave.exec).kill(holder);
            ends.into_iter().fold(builder, |b, flags| b.reg(self.vgpr, flags)).finish();
        } else {
            self.invert_exec(f, ends);
            if self.is_live {
                self.transfer(f, self.home, Direction::Load)?;
            }
        }
        if self.is_live {
            self.scavenger.occupy(f, self.home, f.prev_bundle(self.site.at));
        }
        Ok(())
    }

    /// Stores or loads at least the lanes that carry dwords.
    fn transfer_lanes(&mut self, f: &mut Function, slot: FrameIndex, direction: Direction) -> PassResult {
        if self.exec_holder.is_some() {
            return self.transfer(f, slot, direction);
        }
        self.transfer(f, slot, if direction == Direction::Load { direction } else { Direction::Store })?;
        self.invert_exec(f, None);
        self.transfer(f, slot, direction)?;
        self.invert_exec(f, None);
        Ok(())
    }

    /// Stores or loads the active lanes.
    fn transfer(&mut self, f: &mut Function, slot: FrameIndex, direction: Direction) -> PassResult {
        let base = self.scavenger.base_of(slot);
        let transfer = match direction {
            Direction::Load => Transfer::load(f, self.vgpr, slot, base),
            _ => Transfer::store(f, self.vgpr, direction == Direction::LastStore, slot, base),
        };
        f.info.spills.num_spilled_vgprs += u32::from(transfer.is_store);
        transfer.emit(f, self.site, Spares::Scavenged(self.scavenger))
    }

    /// Inverts EXEC, with an implicit operand for the VGPR if its life starts or ends here.
    fn invert_exec(&self, f: &mut Function, mention: Option<RegFlags>) {
        let Wave { exec, not, .. } = *Wave::of(&f.subtarget);
        let builder = self.site.build(f, not).def(exec).read(exec).dead_def(reg::SCC);
        mention.into_iter().fold(builder, |b, flags| b.reg(self.vgpr, flags)).finish();
    }
}
