//! `amdgpu-nsa-reassign`: moves the address parts of an image instruction into consecutive VGPRs.
//!
//! On gfx10 and gfx11 such an instruction then has a shorter encoding. The pass runs between the allocator and
//! the rewriter, takes only registers that are free, and never spoils an instruction that was in sequence.

use mird_analysis::allocation::{Assignment, Interference, Matrix};
use mird_analysis::{Context, LiveIntervals, PassResult};
use mird_mir::{Function, Inst, InstRef, VReg};
use mird_target::{Feature, Generation, Name, PhysReg};
use smallvec::SmallVec;

/// An image instruction whose address parts could all be moved.
struct Image {
    inst: Inst,
    parts: SmallVec<[VReg; 8]>,
    is_sequential: bool,
}

struct Reassigner<'a> {
    f: &'a mut Function,
    live: &'a mut LiveIntervals,
    assignment: &'a mut Assignment,
    matrix: &'a mut Matrix,
    /// How many VGPRs the function may use without losing occupancy.
    limit: u32,
}

/// Runs the pass.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    let (live, assignment, matrix) = cx.analyses.allocation(f);
    if !f.subtarget.has(Feature::NsaEncoding) || f.subtarget.generation() >= Generation::Gfx12 {
        return Ok(());
    }
    let limit = f
        .vector_budget()
        .total
        .count
        .min(f.subtarget.max_vgprs(f.info.occupancy.max(1), f.info.dynamic_vgpr_block_size));
    let mut pass = Reassigner { f, live, assignment, matrix, limit };
    let insts = pass.f.blocks().iter().flat_map(|block| pass.f.bundles(*block));
    let mut images: Vec<Image> = insts.filter_map(|inst| pass.image(pass.f.inst(inst))).collect();
    for number in 0..images.len() {
        cx.cancel.poll()?;
        let image = &images[number];
        images[number].is_sequential =
            image.is_sequential || pass.is_sequential(&image.parts) || pass.improve(image, &images);
    }
    Ok(())
}

impl Reassigner<'_> {
    fn image(&self, inst: InstRef) -> Option<Image> {
        let first = inst.find(Name::Vaddr0).filter(|_| inst.desc().is_mimg())?.index;
        let indexes = first..first + usize::from(inst.opcode().image_info()?.address_operands);
        let part =
            |index| inst.reg_at(index).filter(|part| part.sub.is_none())?.virt().filter(|part| self.can_move(*part));
        let parts: SmallVec<_> = indexes.map(part).collect::<Option<_>>()?;
        Some(Image { inst: inst.id, is_sequential: self.is_sequential(&parts), parts })
    }

    /// Whether a value is one whole VGPR that was never split, and that no copy ties to its register.
    fn can_move(&self, reg: VReg) -> bool {
        let (f, Some(phys)) = (&*self.f, self.assignment.phys(reg)) else { return false };
        let copy = |inst: Inst| f.inst(inst).as_copy();
        f.class(reg).size_in_bits() == 32
            && self.assignment.split_from(reg).is_none()
            && self.assignment.slot(reg).is_none()
            && self.live.has(reg)
            && f.unique_def(reg).and_then(copy).is_none_or(|(_, from)| from.reg != phys)
            && f.uses(reg).all(|(at, input)| !input.is_implicit() && copy(at.inst).is_none_or(|(to, _)| to.reg != phys))
    }

    fn is_sequential(&self, parts: &[VReg]) -> bool {
        let number = |part: VReg| self.assignment.phys(part).map(|phys| phys.0);
        parts.windows(2).all(|pair| number(pair[0]).map(|first| first + 1) == number(pair[1]))
    }

    /// Returns whether the parts are now in sequence. If not, nothing has changed.
    fn improve(&mut self, image: &Image, all: &[Image]) -> bool {
        let parts = &image.parts;
        if parts.iter().enumerate().any(|(number, part)| parts[..number].contains(part)) {
            return false;
        }
        let before: SmallVec<[_; 8]> = parts.iter().map(|part| self.assignment.phys(*part)).collect();
        let mut starts = 0..(self.limit + 1).saturating_sub(parts.len() as u32);
        if starts.any(|start| self.try_from(parts, start)) && !self.spoils_another(image, all) {
            return true;
        }
        self.release(parts);
        for (part, phys) in parts.iter().zip(before).filter_map(|(part, phys)| Some((*part, phys?))) {
            self.matrix.assign(self.assignment, &self.live[part], phys);
        }
        false
    }

    fn release(&mut self, parts: &[VReg]) {
        for &part in parts {
            self.matrix.unassign(self.assignment, &self.live[part]);
        }
    }

    fn try_from(&mut self, parts: &[VReg], start: u32) -> bool {
        let wanted = || parts.iter().copied().zip((start..).map(PhysReg::vgpr));
        // A callee-saved register that nothing uses yet would cost a save.
        let costs_save = |phys| !self.matrix.is_used(phys) && mird_isa::callee_saved(self.f).contains(&phys);
        if wanted().any(|(_, phys)| !self.f.is_allocatable(phys) || costs_save(phys)) {
            return false;
        }
        self.release(parts);
        if wanted().any(|(part, phys)| self.matrix.check(self.f, self.live, part, phys) != Interference::Free) {
            return false;
        }
        wanted().for_each(|(part, phys)| self.matrix.assign(self.assignment, &self.live[part], phys));
        true
    }

    fn spoils_another(&self, image: &Image, all: &[Image]) -> bool {
        let index = |image: &Image| self.live.index(self.f, image.inst);
        let lives = || image.parts.iter().map(|part| &self.live[*part]).filter(|life| !life.is_empty());
        let start = lives().map(|life| life.start()).fold(index(image), Ord::min);
        let end = lives().map(|life| life.end()).fold(index(image), Ord::max);
        let near =
            all[all.partition_point(|other| index(other) < start)..].iter().take_while(|other| index(other) < end);
        near.filter(|other| other.is_sequential).any(|other| !self.is_sequential(&other.parts))
    }
}
