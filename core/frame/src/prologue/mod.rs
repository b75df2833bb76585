//! Builds the code that opens and closes a frame.

mod callable;
mod entry;
mod keeper;
mod scratch_setup;

use mird_analysis::context::{Note, NoteKind};
use mird_analysis::{Context, PassError, PassResult};
use mird_mir::{Block, Function, FunctionLiveIn};
use mird_target::PhysReg;

use crate::cfi;
use crate::scratch::Style;
use crate::survey::Usage;

/// Inserts a prologue at the top of each save block, and an epilogue before the terminators of each restore block.
pub fn insert(
    f: &mut Function,
    usage: &Usage,
    save_blocks: &[Block],
    restore_blocks: &[Block],
    cx: &mut Context,
) -> PassResult {
    if f.ir().attributes.has_string("split-stack") {
        return Err(PassError::new("this target has no segmented stacks, which `split-stack` asks for"));
    }
    let style = Style { emits_cfi: cx.options.emit_cfi && cfi::is_needed(f), ..Style::new(cx.options) };
    if f.info.is_entry_function {
        return save_blocks.iter().try_for_each(|block| entry::prologue(f, usage, *block, style));
    }
    for &(reg, _) in f.info.spills.whole_wave.iter().filter(|save| style.emits_cfi && cfi::name(f, save.0).is_none()) {
        let message = format!("${} has no DWARF number, so its call-frame directive names <badreg>", reg.name());
        cx.notes.push(Note { kind: NoteKind::Warning, message, inst: None });
    }
    save_blocks.iter().try_for_each(|block| callable::prologue(f, *block, style))?;
    restore_blocks.iter().try_for_each(|block| callable::epilogue(f, *block, style))
}

/// Lists a register that the prologue reads among the inputs of the function and of its block.
fn add_input(f: &mut Function, block: Block, reg: PhysReg) {
    f.live_ins.push(FunctionLiveIn { reg, vreg: None });
    f[block].add_live_in(reg);
}

/// Whether a function at the bottom of the stack must set up a stack pointer.
fn needs_stack_pointer(f: &Function) -> bool {
    f.frame.has_calls || mird_isa::frame_needs_stack_pointer(f)
}
