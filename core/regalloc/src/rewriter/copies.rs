//! Tidies the copies that splitting left, once their registers are known.

use mird_analysis::{PassError, PassResult, SlotIndexes};
use mird_mir::{Function, Inst, InstFlags, Operand, Reg};
use mird_target::{PhysReg, op};
use smallvec::SmallVec;

/// If `last` ends a bundle of copies, turns that into a sequence in which none overwrites a later one's source.
#[inline]
pub fn unbundle(f: &mut Function, indexes: &mut SlotIndexes, last: Inst) -> PassResult {
    let is_move = |inst| f.inst(inst).is_copy() || f.inst(inst).is_kill();
    if f.inst(last).flags() & InstFlags::BUNDLED != InstFlags::BUNDLED_PREV || !f.bundle(last).all(is_move) {
        return Ok(());
    }
    let head = f.bundle_head(last);
    let order = safe_order(f, f.bundle(last).rev().collect());
    let order =
        order.ok_or_else(|| PassError::at(head, "the copies of a bundle overwrite each other's sources in a cycle"))?;
    let mut remainder = head;
    for copy in order {
        if copy != remainder {
            f.detach(copy);
            f.insert(copy, remainder);
        } else if let Some(next) = f.next_inst(copy).filter(|next| f.inst(*next).is_inside_bundle()) {
            f.set_bundled_with_prev(next, false);
            remainder = next;
        }
        if copy != head {
            indexes.insert(f, copy);
        }
    }
    Ok(())
}

/// Takes copies, which are listed last first, whenever none that is left reads what they write.
fn safe_order(f: &Function, mut left: SmallVec<[Inst; 8]>) -> Option<SmallVec<[Inst; 8]>> {
    let reg = |inst, index| f.operands(inst).get(index).map_or(Reg::NONE, Operand::reg);
    let mut order = SmallVec::new();
    while left.len() > 1 {
        let before = left.len();
        for at in (0..before).rev() {
            if !left.iter().any(|&other| other != left[at] && reg(left[at], 0).overlaps(reg(other, 1))) {
                order.push(left.swap_remove(at));
            }
        }
        if left.len() == before {
            return None;
        }
    }
    order.extend(left);
    Some(order)
}

/// Removes a copy of a physical register to itself, and returns that register.
#[inline]
pub fn remove_identity(f: &mut Function, indexes: &mut SlotIndexes, inst: Inst) -> Option<PhysReg> {
    let (to, from) = f.inst(inst).as_copy().filter(|_| f.inst(inst).is_identity_copy())?;
    let phys = to.phys()?;
    if from.is_undef() || f.operands(inst).len() > 2 {
        // It still says where a value begins.
        f.set_opcode(inst, op::KILL);
    } else {
        indexes.remove_member(f, inst);
        f.erase(inst);
    }
    Some(phys)
}
