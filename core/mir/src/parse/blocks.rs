//! Blocks. One scan declares them all, so that a second can resolve the references to them.

use mird_ir::LocalName;
use mird_target::LaneMask;

use super::cursor::Cursor;
use super::scope::Scope;
use super::{Result, instruction, ir_names, registers};
use crate::{Align, Block, LiveIn, Probability, Section};

/// Reads each block's label, and returns the text that follows it.
pub(super) fn declare<'t>(scope: &mut Scope, body: &'t str, base: usize) -> Result<Vec<(Block, Cursor<'t>)>> {
    let starts_line =
        |at: &usize| body[..*at].bytes().rev().find(|byte| !b" \t".contains(byte)).is_none_or(|byte| byte == b'\n');
    let starts: Vec<usize> = memchr::memmem::find_iter(body.as_bytes(), "bb.").filter(starts_line).collect();
    let mut before = Cursor::new(&body[..starts.first().copied().unwrap_or(body.len())], base);
    before.skip_lines();
    if !before.is_done() {
        return before.expected("a block's label, such as 'bb.0:'");
    }
    let ends = starts.iter().copied().skip(1).chain([body.len()]);
    let texts = starts.iter().zip(ends).map(|(start, end)| Cursor::new(&body[*start..end], base + start));
    texts.map(|mut cursor| Ok((label(scope, &mut cursor)?, cursor))).collect()
}

fn label(scope: &mut Scope, cursor: &mut Cursor<'_>) -> Result<Block> {
    let start = *cursor;
    let block = scope.f.append_block();
    cursor.eat_prefix("bb.");
    scope.blocks.define(cursor.label()?, block, start.offset())?;
    if cursor.eat_prefix(".") {
        let body = scope.f.module.body(scope.f.global)?;
        scope.f[block].ir_block = Some(cursor.lookup("IR block", |name| body.block_by_name(name))?);
    }
    if cursor.peek() == b'(' {
        cursor.list(|cursor| attribute(scope, block, cursor))?;
    }
    cursor.expect(b':')?;
    Ok(block)
}

fn attribute(scope: &mut Scope, block: Block, cursor: &mut Cursor<'_>) -> Result<()> {
    let (f, start) = (&mut scope.f, *cursor);
    match cursor.word() {
        "" => f[block].ir_block = Some(ir_names::block(&f.module, f.global, cursor)?),
        "machine-block-address-taken" => f[block].is_machine_address_taken = true,
        "ir-block-address-taken" => f[block].ir_address_taken = Some(ir_names::block(&f.module, f.global, cursor)?),
        "landing-pad" => f[block].is_landing_pad = true,
        "inlineasm-br-indirect-target" => f[block].is_inline_asm_br_target = true,
        "ehfunclet-entry" => f[block].is_eh_funclet_entry = true,
        "ehscope-entry" => f[block].is_eh_scope_entry = true,
        "align" => f[block].align = alignment(cursor)?,
        "bbsections" => {
            let named = cursor.eat_one_of(&[(Section::Exception, "Exception"), (Section::Cold, "Cold")]);
            f[block].section = Some(named.map_or_else(|| cursor.label().map(Section::Numbered), Ok)?);
        }
        "bb_id" => {
            let base = cursor.label()?;
            f[block].profile_id = Some((base, if cursor.peek().is_ascii_digit() { cursor.label()? } else { 0 }));
        }
        "call-frame-size" => f[block].call_frame_size = cursor.label()?,
        word => return start.error(format!("unknown block attribute '{word}'")),
    }
    Ok(())
}

pub(super) fn alignment(cursor: &mut Cursor<'_>) -> Result<Align> {
    let start = *cursor;
    let bytes: u64 = cursor.unsigned()?;
    if bytes.is_power_of_two() { Ok(Align::new(bytes)) } else { start.error("an alignment must be a power of two") }
}

/// Reads `%bb.1` or `%bb.1.name`.
pub(super) fn reference(scope: &Scope, cursor: &mut Cursor<'_>) -> Result<Block> {
    let start = *cursor;
    if !cursor.eat_prefix("%bb.") {
        return start.expected("a block");
    }
    let (f, block) = (&scope.f, scope.blocks.read(cursor)?);
    if cursor.eat_prefix(".") {
        let (body, name) = (f.module.body(f.global)?, cursor.word());
        if !f[block].ir_block.is_some_and(|ir| matches!(body.block_name(ir), LocalName::Named(known) if known == name))
        {
            return start.error(format!("the block is not called '{name}'"));
        }
    }
    Ok(block)
}

/// Reads the contents of the blocks.
pub(super) fn fill(scope: &mut Scope, reader: &mut instruction::Reader, blocks: &[(Block, Cursor<'_>)]) -> Result<()> {
    // Printed MIR has about this many bytes for each instruction and operand.
    let bytes: usize = blocks.iter().map(|(_, cursor)| cursor.rest().len()).sum();
    // With room for what passes add: memory that is never touched costs nothing, and growing copies everything.
    scope.f.reserve(bytes / 16, bytes / 3);
    for &(block, mut cursor) in blocks {
        let lists_successors = lists(scope, block, &mut cursor)?;
        instructions(scope, reader, block, &mut cursor)?;
        if !lists_successors {
            for successor in scope.f.implied_successors(block) {
                scope.f.add_edge(block, successor, Probability::UNKNOWN);
            }
            scope.f[block].normalize_probabilities();
        }
    }
    Ok(())
}

/// Reads the `successors:` and `liveins:` lines, and says whether there was one of the former.
fn lists(scope: &mut Scope, block: Block, cursor: &mut Cursor<'_>) -> Result<bool> {
    let mut lists_successors = false;
    loop {
        cursor.skip_lines();
        if cursor.eat_word("successors") {
            cursor.expect(b':')?;
            cursor.separated(b'\n', |cursor| {
                let successor = reference(scope, cursor)?;
                let weight = if cursor.peek() == b'(' { cursor.parenthesized(Cursor::unsigned)? } else { 0 };
                scope.f.add_edge(block, successor, Probability(weight));
                Ok(())
            })?;
            scope.f[block].normalize_probabilities();
            lists_successors = true;
        } else if cursor.eat_word("liveins") {
            cursor.expect(b':')?;
            cursor.separated(b'\n', |cursor| {
                let reg = registers::physical(cursor)?;
                let lanes = if cursor.eat(b':') { LaneMask(cursor.unsigned()?) } else { LaneMask::ALL };
                scope.f[block].live_ins.push(LiveIn { reg, lanes });
                Ok(())
            })?;
        } else {
            return Ok(lists_successors);
        }
        if !cursor.at_line_end() {
            return cursor.expected("',' or the end of the line");
        }
    }
}

fn instructions(
    scope: &mut Scope,
    reader: &mut instruction::Reader,
    block: Block,
    cursor: &mut Cursor<'_>,
) -> Result<()> {
    let mut in_bundle = false;
    while !cursor.is_done() {
        if in_bundle && cursor.eat(b'}') {
            in_bundle = false;
        } else {
            let inst = reader.read(scope, block, cursor)?;
            if in_bundle {
                scope.f.set_bundled_with_prev(inst, true);
            } else if scope.f.subtarget.is_wave32() {
                instruction::narrow_vcc(&mut scope.f, inst);
            }
            if cursor.peek() == b'{' {
                if std::mem::replace(&mut in_bundle, true) {
                    return cursor.error("bundles cannot be nested");
                }
                cursor.advance(1);
            }
        }
        cursor.skip_lines();
    }
    if in_bundle { cursor.expected("'}'") } else { Ok(()) }
}
