//! Puts physical registers into one instruction, keeping what its sub-register accesses meant.

use mird_analysis::allocation::{Assignment, Matrix};
use mird_analysis::live::tracks_lanes;
use mird_analysis::{LiveIntervals, PassError, PassResult};
use mird_isa::{mark_dead, mark_defined, mark_killed};
use mird_mir::{Function, Inst, OperandRef, RegFlags, RegOperand, VReg};
use mird_target::{LaneMask, PhysReg, SubReg};
use smallvec::SmallVec;

/// What an instruction must say of whole registers once it names only their parts.
#[derive(Default)]
struct Implied {
    killed: SmallVec<[PhysReg; 2]>,
    dead: SmallVec<[PhysReg; 2]>,
    defined: SmallVec<[PhysReg; 2]>,
}

pub struct Renamer<'a> {
    pub live: &'a mut LiveIntervals,
    pub assignment: &'a Assignment,
    pub matrix: Option<&'a Matrix>,
}

impl Renamer<'_> {
    pub fn rename(&mut self, f: &mut Function, inst: Inst) -> PassResult {
        let mut implied = Implied::default();
        for index in 0..f.operands(inst).len() {
            let Some(mut operand) = f.operands(inst)[index].as_reg() else { continue };
            let Some((reg, whole)) = operand.virt().and_then(|reg| Some((reg, self.assignment.phys(reg)?))) else {
                continue;
            };
            if operand.sub.is_some() {
                if !tracks_lanes(f, reg) {
                    self.imply_whole(f, inst, operand, whole, &mut implied);
                } else if operand.is_use() {
                    operand.flags |=
                        RegFlags::UNDEF.when(!operand.is_undef() && self.reads_nothing(f, inst, reg, operand.sub));
                } else if operand.is_undef() && !operand.is_dead() {
                    let lanes = self.undefined_lanes_leaving(f, inst, (reg, whole), operand.sub);
                    let parts = lanes.any().then(|| f.class(reg).covering_sub_regs(lanes)).flatten();
                    implied.defined.extend(parts.into_iter().flatten().filter_map(|part| whole.sub(part)));
                }
                operand.flags -= (RegFlags::UNDEF | RegFlags::INTERNAL).when(operand.is_def());
            }
            let missing = || {
                PassError::at(
                    inst,
                    format!("${}, the register of {reg}, has no part {}", whole.name(), operand.sub.name()),
                )
            };
            let part = whole.sub(operand.sub).ok_or_else(missing)?;
            f.set_operand(OperandRef::new(inst, index), RegOperand::new(part, operand.flags | RegFlags::RENAMABLE));
        }
        for whole in implied.killed.into_iter().rev() {
            mark_killed(f, inst, whole, true);
        }
        for whole in implied.dead.into_iter().rev() {
            mark_dead(f, inst, whole, true);
        }
        implied.defined.into_iter().rev().for_each(|whole| mark_defined(f, inst, whole));
        Ok(())
    }

    /// Where lanes are not tracked, a flag on a part stands for the whole, and writing a part rewrites the whole.
    fn imply_whole(
        &mut self,
        f: &mut Function,
        inst: Inst,
        operand: RegOperand,
        whole: PhysReg,
        implied: &mut Implied,
    ) {
        let index = self.live.index(f, inst);
        let mut is_live_across = |unit| {
            let range = self.live.unit(f, unit);
            range.live_at(index) && range.live_at(index.dead())
        };
        if operand.is_def() {
            implied.killed.extend((operand.reads() || whole.units().any(&mut is_live_across)).then_some(whole));
            if operand.is_dead() { implied.dead.push(whole) } else { implied.defined.push(whole) }
        } else if operand.reads() && operand.is_kill() {
            implied.killed.push(whole);
        }
    }

    fn reads_nothing(&self, f: &Function, inst: Inst, reg: VReg, part: SubReg) -> bool {
        let (index, lanes) = (self.live.index(f, inst), part.lanes());
        !self.live[reg].subranges.iter().any(|sub| sub.lanes.overlaps(lanes) && sub.live_at(index))
    }

    /// The lanes that a write of `part` leaves undefined, and that a successor still lists as live on entry.
    /// Something must define them, unless another value is in them.
    fn undefined_lanes_leaving(
        &self,
        f: &Function,
        inst: Inst,
        (reg, whole): (VReg, PhysReg),
        part: SubReg,
    ) -> LaneMask {
        let (live, block) = (&*self.live, f.block_of(inst));
        let is_expected = |sub: &&mird_analysis::SubRange| {
            f[block].successors().iter().any(|next| live.is_live_in(sub, *next)) && !live.is_live_out(sub, block)
        };
        let lanes = live[reg].subranges.iter().filter(is_expected).fold(LaneMask::NONE, |all, sub| all | sub.lanes)
            & !part.lanes();
        let index = live.index(f, inst);
        self.matrix
            .filter(|_| lanes.any())
            .map_or(lanes, |matrix| lanes & !matrix.lanes_taken(whole, index, index.reg()))
    }
}
