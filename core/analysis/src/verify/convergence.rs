//! Convergence control tokens: who may make and use one, and how their regions nest.

use mird_mir::{Block, Function, Inst, InstRef};
use mird_target::op;

use super::{Check, Faults};

fn makes_token(inst: InstRef<'_>) -> bool {
    matches!(inst.opcode(), op::CONVERGENCECTRL_ENTRY | op::CONVERGENCECTRL_ANCHOR | op::CONVERGENCECTRL_LOOP)
}

/// The makers of the tokens that an instruction uses.
fn tokens<'f>(inst: InstRef<'f>) -> impl Iterator<Item = Inst> + 'f {
    let f = inst.function;
    inst.uses()
        .filter_map(move |(_, input)| f.unique_def(input.virt()?))
        .filter(move |maker| makes_token(f.inst(*maker)))
}

pub(super) fn check(f: &Function, faults: &mut Faults<'_>) {
    if f.num_vregs() == 0 || !f.all_insts().any(|inst| makes_token(f.inst(inst))) {
        return;
    }
    // The tokens that may be used on entry to each block, outermost first.
    let mut on_entry: Vec<Option<Vec<Inst>>> = vec![None; f.num_block_ids()];
    for block in f.post_order().into_iter().rev() {
        let mut open = on_entry[block.0 as usize].take().unwrap_or_default();
        let mut is_first = true;
        for inst in f.insts(block).map(|inst| f.inst(inst)) {
            faults.at_inst(inst.id, local_rules(inst, is_first).and_then(|()| nesting(inst, &mut open)));
            is_first &= !inst.is_convergent();
            open.extend(makes_token(inst).then_some(inst.id));
        }
        for successor in f[block].successors() {
            on_entry[successor.0 as usize].get_or_insert_with(|| open.clone()).retain(|token| open.contains(token));
        }
    }
}

/// `is_first` says that no convergent instruction comes before this one in its block.
fn local_rules(inst: InstRef<'_>, is_first: bool) -> Check {
    let (f, used) = (inst.function, tokens(inst).count());
    if !makes_token(inst) {
        require!(
            used == usize::from(inst.is_convergent()),
            "each convergent instruction must use one token, and no other may"
        );
        return Ok(());
    }
    let is_only_def = inst.result().and_then(|token| f.unique_def(token.virt()?)).is_some();
    require!(is_only_def && inst.defs().count() == 1, "a token must have one explicit def");
    require!(
        used == usize::from(inst.opcode() == op::CONVERGENCECTRL_LOOP),
        "a loop's token is made from one other, and no other token is"
    );
    require!(
        is_first || inst.opcode() == op::CONVERGENCECTRL_ANCHOR,
        "a convergent instruction comes before this one in its block"
    );
    require!(
        inst.opcode() != op::CONVERGENCECTRL_ENTRY || f.entry() == Some(inst.block()),
        "the entry's token belongs in the first block"
    );
    Ok(())
}

/// Using a token closes the regions of those that were made after it.
fn nesting(inst: InstRef<'_>, open: &mut Vec<Inst>) -> Check {
    let Some(token) = tokens(inst).next() else { return Ok(()) };
    let Some(depth) = open.iter().rposition(|other| *other == token) else {
        return Err("the token's region does not reach here on every path".into());
    };
    open.truncate(depth + 1);
    let (f, block) = (inst.function, inst.block());
    let is_heart = inst.opcode() == op::CONVERGENCECTRL_LOOP;
    require!(
        is_heart || !repeats_without(f, block, f.block_of(token)),
        "in a cycle, only a loop's token may be made from one of outside"
    );
    Ok(())
}

/// Whether control can return to `block` without passing `avoided`.
fn repeats_without(f: &Function, block: Block, avoided: Block) -> bool {
    let mut seen = rustc_hash::FxHashSet::from_iter([avoided]);
    let mut pending = Vec::from_iter((block != avoided).then_some(block));
    while let Some(next) = pending.pop() {
        if f[next].predecessors().contains(&block) {
            return true;
        }
        pending.extend(f[next].predecessors().iter().filter(|predecessor| seen.insert(**predecessor)));
    }
    false
}
