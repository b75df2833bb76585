//! `removeredundantdebugvalues`: erases the debug values that tell a debugger nothing new.
//!
//! One is redundant if another for the same piece of the variable follows before any real instruction, or if it
//! repeats the register and expression that the variable already has in this block.

use mird_analysis::{Context, PassResult};
use mird_isa::DebugValueLayout;
use mird_mir::{Block, DebugLoc, Function, Inst, InstRef, Operand, Reg};
use mird_target::op;
use rustc_hash::{FxHashMap, FxHashSet};

/// A source variable, and the call that its function was inlined at.
type Variable = (Operand, DebugLoc);

/// Erases the redundant debug values of a function that has debug information.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    if !emits_debug_info(f) {
        return Ok(());
    }
    for block in f.blocks().to_vec() {
        cx.poll()?;
        for find in [overridden, repeated] {
            find(f, block).into_iter().for_each(|inst| f.erase(inst));
        }
    }
    Ok(())
}

fn emits_debug_info(f: &Function) -> bool {
    let module = &*f.module;
    let Some(subprogram) = module.global(f.global).attachment("dbg").and_then(|id| module.metadata(id)) else {
        return false;
    };
    let unit = subprogram.node("unit").and_then(|id| module.metadata(id));
    unit.and_then(|unit| unit.str("emissionKind")).is_some_and(|kind| kind != "NoDebug")
}

/// The variable and the expression of a debug value.
fn describe(inst: InstRef<'_>) -> Option<(Variable, Operand)> {
    let (f, layout) = (inst.function, DebugValueLayout::of(inst).filter(|_| inst.is_debug_value())?);
    let inlined_at = match inst.location() {
        DebugLoc::None => DebugLoc::None,
        DebugLoc::Inline(id) => f.pools.location(id).inlined_at,
        DebugLoc::Node(id) => {
            f.module.debug_location(id).and_then(|at| at.inlined_at).map_or(DebugLoc::None, DebugLoc::Node)
        }
    };
    Some(((*f.operand(layout.variable), inlined_at), *f.operand(layout.expression)))
}

/// The first location of a debug value, if it is a register or `$noreg`.
fn register_of(inst: InstRef<'_>) -> Option<Reg> {
    Some(inst.reg_at(inst.debug_operands().next()?)?.reg)
}

/// The debug values that a later one of the same run replaces.
fn overridden(f: &Function, block: Block) -> Vec<Inst> {
    let (mut later, mut found) = (FxHashSet::default(), Vec::new());
    for inst in f.bundles(block).rev().map(|inst| f.inst(inst)) {
        let Some((variable, expression)) = describe(inst) else {
            later.clear();
            continue;
        };
        let fragment = if let Operand::Expression(id) = expression { f.pools.expression(id).fragment() } else { None };
        if later.insert((variable, fragment)) {
            continue;
        }
        if inst.opcode() == op::DBG_VALUE && register_of(inst).is_none() {
            later.remove(&(variable, fragment));
        } else {
            found.push(inst.id);
        }
    }
    found
}

/// The debug values that repeat the last one of their variable, whose register has not changed since.
fn repeated(f: &Function, block: Block) -> Vec<Inst> {
    let (mut current, mut found) = (FxHashMap::<Variable, (Reg, Operand)>::default(), Vec::new());
    for inst in f.bundles(block).map(|inst| f.inst(inst)) {
        if let Some((variable, expression)) = describe(inst) {
            let ends_tracking = inst.opcode() == op::DBG_VALUE_LIST && current.contains_key(&variable);
            match register_of(inst).filter(|_| !ends_tracking) {
                Some(reg) if current.insert(variable, (reg, expression)) == Some((reg, expression)) => {
                    found.push(inst.id)
                }
                Some(_) => {}
                None => _ = current.remove(&variable),
            }
        } else if !inst.desc().is_meta() {
            current.retain(|_, (reg, _)| !inst.modifies(*reg));
        }
    }
    found
}
