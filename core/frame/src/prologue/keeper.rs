//! The saves and restores that a prologue makes by itself: whole-wave VGPRs, and the SGPRs of frame lowering.
//!
//! Of a whole-wave VGPR that callers expect to lose, only the inactive lanes are kept. Of a callee-saved one, all are.

use mird_analysis::PassResult;
use mird_analysis::physical::LiveUnits;
use mird_isa::{self as isa, LaneHolder, Wave};
use mird_mir::info::PointerSave;
use mird_mir::{FrameIndex, Function, Inst, InstFlags, Operand, OperandRef, RegFlags, RegOperand};
use mird_target::{PhysReg, RegClass, class, op, reg};

use crate::cfi;
use crate::scavenger::first_free;
use crate::scratch::{Spares, Style, Transfer};
use crate::site::Site;

type Saves = Vec<(PhysReg, FrameIndex)>;

/// Builds the saves of one prologue or the restores of one epilogue, and tracks the registers that are taken.
pub struct Keeper {
    site: Site,
    style: Style,
    live: LiveUnits,
    /// The pseudo whose result keeps the caller's EXEC in a whole-wave function.
    setup: Option<Inst>,
}

impl Keeper {
    /// For a prologue.
    pub fn opening(f: &Function, site: Site, style: Style) -> Keeper {
        let is_setup = |inst: &Inst| f.inst(*inst).opcode() == op::SI_WHOLE_WAVE_FUNC_SETUP;
        let setup = f.info.is_whole_wave_function.then(|| f.all_insts().find(is_setup)).flatten();
        Keeper { site, style, live: LiveUnits::at_start(f, f.block_at(site.at)), setup }
    }

    /// For an epilogue.
    pub fn closing(f: &Function, site: Site, style: Style) -> Keeper {
        let mut live = LiveUnits::at_end(f, f.block_at(site.at));
        site.at.inst().into_iter().for_each(|inst| live.step_back(f.inst(inst)));
        Keeper { site, style, live, setup: None }
    }

    /// Ends a prologue.
    pub fn finish(self, f: &mut Function) {
        self.setup.into_iter().for_each(|setup| f.erase(setup));
    }

    /// Keeps a register from being handed out.
    pub fn hold(&mut self, reg: PhysReg) {
        self.live.insert(reg);
    }

    fn find(&mut self, f: &Function, class: RegClass) -> PassResult<PhysReg> {
        self.live.extend(isa::callee_saved(f).iter().copied());
        let free = first_free(f, class, &self.live);
        free.ok_or_else(|| {
            self.site.error(format!("no {} register is free for the prologue or epilogue", class.name()))
        })
    }

    /// Takes a register that is neither live nor callee-saved.
    pub fn take(&mut self, f: &Function, class: RegClass) -> PassResult<PhysReg> {
        self.find(f, class).inspect(|reg| self.hold(*reg))
    }

    /// Saves everything, addressed from `base`. `old_frame` holds the caller's frame pointer if that is yet to be saved.
    pub fn save_all(&mut self, f: &mut Function, base: Option<PhysReg>, old_frame: Option<PhysReg>) -> PassResult {
        let (preserved, lost) = split_whole_wave(f);
        for &(reg, _) in &lost {
            if !f.is_reserved(reg) {
                super::add_input(f, f.block_at(self.site.at), reg);
            }
        }
        let holder = self.for_whole_wave(f, &lost, &preserved, |keeper, f, reg, slot| {
            keeper.store(f, reg, slot, 0, base)?;
            if keeper.style.emits_cfi {
                cfi::on_stack(f, keeper.site, reg, f.frame[slot].offset);
            }
            Ok(())
        })?;
        match holder {
            Some(holder) if !f.info.is_whole_wave_function => self.set_exec(f, RegOperand::new(holder, RegFlags::KILL)),
            Some(_) if preserved.is_empty() => self.set_exec(f, Operand::Imm(-1)),
            None if f.info.is_whole_wave_function => _ = self.switch_lanes(f, false)?,
            _ => {}
        }
        let mut copies = Vec::new();
        for (pointer, save) in f.info.spills.pointer_saves.clone() {
            if let Some(source) = if pointer == f.info.frame_offset_reg { old_frame } else { Some(pointer) } {
                self.save_scalar(f, pointer, source, save, base)?;
            }
            if let PointerSave::Copy(holder) = save {
                copies.push(holder);
            }
        }
        if !copies.is_empty() {
            isa::make_live_everywhere(f, &copies);
        }
        Ok(())
    }

    /// Restores everything, addressed from `base`. The caller's frame pointer goes to `old_frame`, if that is given.
    pub fn restore_all(&mut self, f: &mut Function, base: Option<PhysReg>, old_frame: Option<PhysReg>) -> PassResult {
        for (pointer, save) in f.info.spills.pointer_saves.clone() {
            if let Some(target) = if pointer == f.info.frame_offset_reg { old_frame } else { Some(pointer) } {
                self.restore_scalar(f, target, save, base)?;
            }
        }
        let (preserved, lost) = split_whole_wave(f);
        let load = |keeper: &mut Keeper, f: &mut Function, reg, slot| keeper.load(f, reg, slot, 0, base);
        if !f.info.is_whole_wave_function {
            if let Some(holder) = self.for_whole_wave(f, &lost, &preserved, load)? {
                self.set_exec(f, RegOperand::new(holder, RegFlags::KILL));
            }
            return Ok(());
        }
        // All lanes are on already, and the return names the caller's EXEC.
        let exit = f.last_inst(f.block_at(self.site.at)).map(|inst| f.inst(inst));
        let exit = exit.and_then(|inst| match inst.opcode() {
            op::SI_WHOLE_WAVE_FUNC_RETURN => Some((inst.id, inst.reg_at(0)?.reg, op::SI_RETURN)),
            op::SI_TCRETURN_GFX_WholeWave => Some((inst.id, inst.reg_at(0)?.reg, op::SI_TCRETURN_GFX)),
            _ => None,
        });
        let (exit, holder, plain) =
            exit.ok_or_else(|| self.site.error("a whole-wave function must leave by a whole-wave return"))?;
        preserved.iter().try_for_each(|&(reg, slot)| load(self, f, reg, slot))?;
        if !lost.is_empty() {
            let wave = Wave::of(&f.subtarget);
            self.site.build(f, wave.xor).def(wave.exec).read(holder).imm(-1).finish();
            lost.iter().try_for_each(|&(reg, slot)| load(self, f, reg, slot))?;
        }
        self.set_exec(f, RegOperand::read(holder));
        f.remove_operand(OperandRef::new(exit, 0));
        f.set_opcode(exit, plain);
        Ok(())
    }

    /// Visits `lost` with the inactive lanes on, and `preserved` with all. Returns where EXEC waits, if it changed.
    fn for_whole_wave(
        &mut self,
        f: &mut Function,
        lost: &Saves,
        preserved: &Saves,
        visit: impl Fn(&mut Keeper, &mut Function, PhysReg, FrameIndex) -> PassResult,
    ) -> PassResult<Option<PhysReg>> {
        let mut holder = None;
        for (saves, only_inactive) in
            [(lost, true), (preserved, false)].into_iter().filter(|(saves, _)| !saves.is_empty())
        {
            match holder {
                None => holder = Some(self.switch_lanes(f, only_inactive)?),
                Some(_) => self.set_exec(f, Operand::Imm(-1)),
            }
            saves.iter().try_for_each(|&(reg, slot)| visit(self, f, reg, slot))?;
        }
        Ok(holder)
    }

    /// Turns on all lanes, or just those that were off, and returns the register that keeps EXEC.
    fn switch_lanes(&mut self, f: &mut Function, only_inactive: bool) -> PassResult<PhysReg> {
        let wave = Wave::of(&f.subtarget);
        let holder = if f.info.is_whole_wave_function {
            let holder = self.setup.and_then(|setup| f.inst(setup).result()?.phys());
            holder.ok_or_else(|| self.site.error("a whole-wave function needs SI_WHOLE_WAVE_FUNC_SETUP"))?
        } else {
            self.find(f, wave.mask_class)?
        };
        self.hold(holder);
        let opcode = if only_inactive { wave.xor_saveexec } else { wave.or_saveexec };
        self.site.build(f, opcode).def(holder).imm(-1).dead_def(reg::SCC).finish();
        Ok(holder)
    }

    fn set_exec(&self, f: &mut Function, mask: impl Into<Operand>) {
        let wave = Wave::of(&f.subtarget);
        self.site.unary(f, wave.mov, wave.exec, mask);
    }

    fn store(
        &mut self,
        f: &mut Function,
        reg: PhysReg,
        slot: FrameIndex,
        offset: i64,
        base: Option<PhysReg>,
    ) -> PassResult {
        let kills = !f[f.block_at(self.site.at)].is_live_in(reg);
        self.hold(reg);
        Transfer { offset, ..Transfer::store(f, reg, kills, slot, base) }.emit(
            f,
            self.site,
            Spares::Besides(&self.live, self.style),
        )?;
        if kills {
            self.live.remove(reg);
        }
        Ok(())
    }

    fn load(&self, f: &mut Function, reg: PhysReg, slot: FrameIndex, offset: i64, base: Option<PhysReg>) -> PassResult {
        Transfer { offset, ..Transfer::load(f, reg, slot, base) }.emit(
            f,
            self.site,
            Spares::Besides(&self.live, self.style),
        )
    }

    /// Saves the caller's `pointer`, whose value is in `source`.
    pub fn save_scalar(
        &mut self,
        f: &mut Function,
        pointer: PhysReg,
        source: PhysReg,
        save: PointerSave,
        base: Option<PhysReg>,
    ) -> PassResult {
        let (site, describes) = (self.site, self.style.emits_cfi);
        let parts = isa::dwords_of(source).zip(isa::dwords_of(pointer));
        match save {
            PointerSave::Copy(holder) => {
                site.build(f, op::COPY).def(holder).read(source).flags(InstFlags::FRAME_SETUP).finish();
                describes.then(|| cfi::in_register(f, site, pointer, holder));
            }
            PointerSave::Lane(slot) => {
                for ((part, name), lane) in parts.zip(isa::lanes_of(f, slot, LaneHolder::Lowest).to_vec()) {
                    let builder = site.build(f, op::SI_SPILL_S32_TO_VGPR).def(lane.vgpr).read(part);
                    builder.imm(lane.lane.into()).reg(lane.vgpr, RegFlags::UNDEF).finish();
                    describes.then(|| cfi::in_lanes(f, site, name, &[lane]));
                }
            }
            PointerSave::Memory(slot) => {
                let vgpr = self.find(f, class::VGPR_32)?;
                for ((part, name), offset) in parts.zip((0..).step_by(4)) {
                    site.unary(f, op::V_MOV_B32_e32, vgpr, RegOperand::read(part));
                    self.store(f, vgpr, slot, offset, base)?;
                    describes.then(|| cfi::on_stack(f, site, name, f.frame[slot].offset + offset));
                }
            }
        }
        Ok(())
    }

    fn restore_scalar(
        &mut self,
        f: &mut Function,
        target: PhysReg,
        save: PointerSave,
        base: Option<PhysReg>,
    ) -> PassResult {
        let site = self.site;
        match save {
            PointerSave::Copy(holder) => {
                site.build(f, op::COPY).def(target).read(holder).flags(InstFlags::FRAME_DESTROY).finish();
            }
            PointerSave::Lane(slot) => {
                for (part, lane) in isa::dwords_of(target).zip(isa::lanes_of(f, slot, LaneHolder::Lowest).to_vec()) {
                    site.build(f, op::SI_RESTORE_S32_FROM_VGPR)
                        .def(part)
                        .read(lane.vgpr)
                        .imm(lane.lane.into())
                        .finish();
                }
            }
            PointerSave::Memory(slot) => {
                let vgpr = self.find(f, class::VGPR_32)?;
                for (part, offset) in isa::dwords_of(target).zip((0..).step_by(4)) {
                    self.load(f, vgpr, slot, offset, base)?;
                    site.build(f, op::V_READFIRSTLANE_B32).def(part).kill(vgpr).finish();
                }
            }
        }
        Ok(())
    }
}

/// The whole-wave saves of callee-saved registers, and those of the others.
fn split_whole_wave(f: &Function) -> (Saves, Saves) {
    f.info.spills.whole_wave.iter().partition(|(reg, _)| isa::callee_saved(f).contains(reg))
}
