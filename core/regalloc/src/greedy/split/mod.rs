//! Cuts a live range into pieces that are easier to place, joined by copies.

mod back_copies;
mod editor;
mod liveness;
mod local;
mod route;
mod uses;
mod zones;

use mird_analysis::context::observer::SplitKind;
use mird_analysis::{PassResult, SlotIndex};
use mird_isa::{as_any_copy, constrain_by_bundle, largest_legal_super_class};
use mird_mir::{InstRef, VReg};
use mird_target::LaneMask;

pub use self::editor::{Editor, Placement, Splitter};
pub use self::local::around_busiest_uses;
pub use self::uses::{BlockUses, Bounds, Uses, last_split_point};
pub use self::zones::Piece;
use super::queue::Stage;
use super::weights::as_full_copy;
use super::work::Work;

/// The lanes that LLVM's tables take to make up their registers without remainder. No others count as live
/// when llc asks whether an instruction reads only live lanes.
const COVERING_LANES: LaneMask = LaneMask(0xffff_ffff_0000_0000);

/// Gives the uses in each block a register of their own. Returns the new registers.
pub fn around_blocks(work: &mut Work, splitter: &mut Splitter, uses: &Uses) -> PassResult<Vec<VReg>> {
    let mut editor = Editor::new(work, splitter, uses.reg, Placement::Fastest);
    for block in &uses.blocks {
        editor.route_with_uses(block, None, None)?;
    }
    let pieces = editor.finish(SplitKind::Block)?;
    for &(reg, piece) in &pieces {
        work.queue.start_at(reg, if piece == Piece::REST { Stage::Spill } else { Stage::New });
    }
    Ok(pieces.into_iter().map(|(reg, _)| reg).collect())
}

/// Gives a register of its own to each instruction that narrows the class or needs only some lanes, so that the
/// rest can move to a larger class or hold fewer lanes. Returns the new registers.
pub fn around_instructions(work: &mut Work, splitter: &mut Splitter, uses: &Uses) -> PassResult<Vec<VReg>> {
    let (reg, class) = (uses.reg, work.f.class(uses.reg));
    let can_widen = work.orders.is_proper_sub_class(work.f, class);
    if uses.points.len() <= 1 || !(can_widen || work.live[reg].has_subranges()) {
        return Ok(Vec::new());
    }
    let widest = largest_legal_super_class(&work.f.subtarget, class);
    let choices = |class| work.orders.get(class).len();
    let is_worth_it = |&point: &SlotIndex| {
        let Some(inst) = work.live.indexes.inst_at(point).map(|inst| work.f.inst(inst)) else { return true };
        match as_full_copy(inst) {
            Some(_) => false,
            None if can_widen => constrain_by_bundle(inst, reg, widest).map_or(0, choices) != choices(widest),
            None => reads_other_lanes(inst, reg, work.live[reg].lanes_at(point, LaneMask::NONE) & COVERING_LANES),
        }
    };
    let points: Vec<SlotIndex> = uses.points.iter().copied().filter(is_worth_it).collect();
    let mut editor = Editor::new(work, splitter, reg, Placement::Fewest);
    for point in points {
        editor.isolate(point, point)?;
    }
    let regs: Vec<VReg> = editor.finish(SplitKind::Instruction)?.into_iter().map(|(reg, _)| reg).collect();
    regs.iter().for_each(|&reg| work.queue.start_at(reg, Stage::Spill));
    Ok(regs)
}

/// Whether a bundle needs any lane of `reg` that is not among `lanes`. A plain copy of like parts never counts.
fn reads_other_lanes(inst: InstRef<'_>, reg: VReg, lanes: LaneMask) -> bool {
    if !inst.is_bundled() && as_any_copy(inst).is_some_and(|(to, from)| to.sub == from.sub) {
        return false;
    }
    let mut needed = LaneMask::NONE;
    for (_, operand) in inst.bundle_regs().filter(|(_, operand)| operand.reg == reg) {
        match (operand.is_def(), operand.sub.is_some(), operand.is_undef()) {
            (false, false, false) => return !lanes.contains(inst.function.lanes(reg)),
            (false, true, _) => needed |= operand.sub.lanes(),
            (true, _, false) => needed |= !operand.sub.lanes(),
            _ => {}
        }
    }
    !lanes.contains(needed)
}
