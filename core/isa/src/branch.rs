//! Reading and rewriting the branches at the end of a block.

use mird_mir::{At, Block, DebugLoc, Function, InstRef, OperandRef, RegFlags};
use mird_target::{Opcode, op};
use smallvec::SmallVec;

use crate::fix_implicit_operands;

/// Each conditional branch with its opposite.
const OPPOSITES: [[Opcode; 2]; 3] = [
    [op::S_CBRANCH_SCC0, op::S_CBRANCH_SCC1],
    [op::S_CBRANCH_VCCZ, op::S_CBRANCH_VCCNZ],
    [op::S_CBRANCH_EXECZ, op::S_CBRANCH_EXECNZ],
];

/// What a conditional branch tests.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Condition {
    /// The branch that is taken if it holds, and the one that is taken if not.
    opcodes: [Opcode; 2],
    /// The liveness flags of the tested register.
    flags: RegFlags,
}

impl Condition {
    fn of(branch: InstRef<'_>) -> Option<Condition> {
        let opcodes = OPPOSITES.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).find(|pair| pair[0] == branch.opcode())?;
        Some(Condition { opcodes, flags: branch.reg_at(1)?.flags & (RegFlags::KILL | RegFlags::UNDEF) })
    }

    /// The opposite test.
    pub fn reversed(mut self) -> Condition {
        self.opcodes.reverse();
        self
    }
}

/// How a block ends. With neither field, it falls through.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Branches {
    /// The conditional branch, which comes first.
    pub conditional: Option<(Condition, Block)>,
    /// The target of the unconditional branch.
    pub jump: Option<Block>,
}

fn terminators(f: &Function, block: Block) -> impl Iterator<Item = InstRef<'_>> {
    f.bundles_between(f.first_terminator(block), At::End(block)).map(|inst| f.inst(inst))
}

fn leaves_block(inst: &InstRef<'_>) -> bool {
    inst.is_branch() || inst.is_return()
}

/// The branches of a block, or `None` if it ends in a return, an indirect branch or a control-flow pseudo.
pub fn analyze_branches(f: &Function, block: Block) -> Option<Branches> {
    let is_pseudo_branch = |inst: &InstRef<'_>| {
        matches!(
            inst.opcode(),
            op::SI_IF | op::SI_ELSE | op::SI_KILL_I1_TERMINATOR | op::SI_KILL_F32_COND_IMM_TERMINATOR
        )
    };
    // The others only keep changes of EXEC at the end of the block.
    let mut rest = terminators(f, block).skip_while(|inst| !leaves_block(inst) && !is_pseudo_branch(inst)).peekable();
    let target = |inst: InstRef<'_>| inst.operands().first()?.as_block();
    let mut branches = Branches::default();
    if let Some(branch) = rest.next_if(|inst| inst.opcode() != op::S_BRANCH) {
        branches.conditional = Some((Condition::of(branch)?, target(branch)?));
    }
    if let Some(jump) = rest.next() {
        branches.jump = Some(target(jump).filter(|_| jump.opcode() == op::S_BRANCH)?);
    }
    Some(branches)
}

/// Erases the branches and returns at the end of a block.
pub fn remove_branches(f: &mut Function, block: Block) {
    let branches: SmallVec<[_; 2]> = terminators(f, block).filter(leaves_block).map(|inst| inst.id).collect();
    for branch in branches {
        f.erase_bundle(branch);
    }
}

/// Appends branches to a block.
pub fn insert_branches(f: &mut Function, block: Block, branches: Branches, location: DebugLoc) {
    if let Some((condition, target)) = branches.conditional {
        let branch = f.build(At::End(block), condition.opcodes[0]).location(location).operand(target).finish();
        f.set_flag(OperandRef::new(branch, 1), condition.flags, true);
        fix_implicit_operands(f, branch);
    }
    if let Some(target) = branches.jump {
        f.build(At::End(block), op::S_BRANCH).location(location).operand(target).finish();
    }
}

/// The source position that a block's branches share.
pub fn branch_location(f: &mut Function, block: Block) -> DebugLoc {
    let locations = terminators(f, block).filter(|inst| inst.is_branch()).map(InstRef::location);
    let locations: SmallVec<[_; 2]> = locations.collect();
    locations.into_iter().reduce(|a, b| crate::merge_locations(f, a, b)).unwrap_or_default()
}

/// Gives a block the fewest branches that keep its edges, after `old_next` may have stopped following it.
pub fn update_terminator(f: &mut Function, block: Block, old_next: Option<Block>) {
    let Some(old) = analyze_branches(f, block).filter(|_| !f[block].successors().is_empty()) else { return };
    let fallen_into = old_next.filter(|next| f[block].successors().contains(next) && !f[*next].is_landing_pad);
    let Some(otherwise) = old.jump.or(fallen_into) else { return };
    let next = f.next_block(block);
    let jump = Some(otherwise).filter(|_| next != Some(otherwise));
    let new = match old.conditional {
        Some((_, taken)) if taken == otherwise && old.jump.is_none() => Branches { conditional: None, jump },
        Some((condition, taken)) if next == Some(taken) => {
            Branches { conditional: Some((condition.reversed(), otherwise)), jump: None }
        }
        conditional => Branches { conditional, jump },
    };
    if new != old {
        let location = branch_location(f, block);
        remove_branches(f, block);
        insert_branches(f, block, new, location);
    }
}

/// Puts a new block on the edge from `from` to `to`, right after `from` in the layout, with the live-ins of `to`.
/// Returns `None`, having changed nothing, if the edge cannot be redirected. No analysis is updated.
pub fn split_critical_edge(f: &mut Function, from: Block, to: Block) -> Option<Block> {
    let branches = analyze_branches(f, from)?;
    let is_double = branches.conditional.is_some_and(|(_, taken)| Some(taken) == branches.jump);
    if is_double || f[to].is_landing_pad || f[to].is_inline_asm_br_target {
        return None;
    }
    let old_next = f.next_block(from);
    let middle = f.insert_block_after(from);
    f.redirect_branches(from, to, middle);
    update_terminator(f, from, if old_next == Some(to) { Some(middle) } else { old_next });
    f.add_edge(middle, to, mird_mir::Probability::UNKNOWN);
    if old_next != Some(to) {
        let location = branch_location(f, from);
        let location = if crate::has_position(f, location) { location } else { DebugLoc::None };
        insert_branches(f, middle, Branches { conditional: None, jump: Some(to) }, location);
    }
    f.replace_phi_source(to, from, middle);
    (f[middle].live_ins, f[middle].call_frame_size) = (f[to].live_ins.clone(), f[to].call_frame_size);
    Some(middle)
}
