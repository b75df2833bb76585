//! Memory operands.

use mird_ir::Constant;

use super::cursor::Cursor;
use super::scope::Scope;
use super::{Result, blocks, frame, ir_names, metadata, operand, registers};
use crate::{Align, AtomicOrdering, LowType, MemFlags, MemOperand, Pointer, address_space};

/// Reads `(load (s32) from %ir.p + 4, align 8, addrspace 1)` and the like.
pub(super) fn access(scope: &mut Scope, cursor: &mut Cursor<'_>) -> Result<MemOperand> {
    cursor.expect(b'(')?;
    let mut access = MemOperand::new(kind(cursor)?, None, Pointer::Unknown, address_space::FLAT, Align::default());
    if cursor.peek() != b'(' {
        atomicity(scope, cursor, &mut access)?;
    }
    access.ty = match cursor.peek() {
        b'(' => Some(cursor.parenthesized(registers::low_type)?),
        b'0'..=b'9' => Some(LowType::scalar(8 * u32::from(cursor.unsigned::<u16>()?))),
        _ if cursor.eat_word("unknown-size") => None,
        _ => return cursor.expected("a type in parentheses, a size or 'unknown-size'"),
    };
    access.base_align = Align::new(access.size().map_or(1, u64::next_power_of_two));
    if cursor.peek().is_ascii_lowercase() {
        cursor.expect_word(match (access.is_load(), access.is_store()) {
            (true, true) => "on",
            (true, false) => "from",
            _ => "into",
        })?;
        (access.pointer, access.address_space) = pointer(scope, cursor)?;
        access.offset = cursor.displacement()?;
    }
    while cursor.eat(b',') {
        attribute(scope, cursor, &mut access)?;
    }
    cursor.expect(b')')?;
    Ok(access)
}

fn kind(cursor: &mut Cursor<'_>) -> Result<MemFlags> {
    let mut flags = MemFlags::empty();
    while let Some(flag) = cursor.eat_one_of(&MemFlags::SPELLINGS) {
        if flags.contains(flag) {
            return cursor.error("a flag of the memory operand is repeated");
        }
        flags |= flag;
    }
    flags.set(MemFlags::LOAD, cursor.eat_word("load"));
    flags.set(MemFlags::STORE, cursor.eat_word("store"));
    if flags.intersects(MemFlags::LOAD | MemFlags::STORE) { Ok(flags) } else { cursor.expected("'load' or 'store'") }
}

fn atomicity(scope: &mut Scope, cursor: &mut Cursor<'_>, access: &mut MemOperand) -> Result<()> {
    if cursor.eat_word("syncscope") {
        let name = cursor.parenthesized(Cursor::string)?;
        access.sync_scope = (!name.is_empty()).then(|| scope.f.pools.add_text(&name));
    }
    access.ordering = cursor.eat_one_of(&AtomicOrdering::SPELLINGS);
    access.failure_ordering = cursor.eat_one_of(&AtomicOrdering::SPELLINGS);
    Ok(())
}

fn attribute(scope: &Scope, cursor: &mut Cursor<'_>, access: &mut MemOperand) -> Result<()> {
    let start = *cursor;
    match (cursor.eat_prefix("!"), cursor.word()) {
        (false, "align") => {
            access.base_align = blocks::alignment(cursor)?;
            if access.align() != access.base_align {
                return start.error("the offset is not a multiple of the alignment");
            }
        }
        (false, "basealign") => access.base_align = blocks::alignment(cursor)?,
        (false, "addrspace") => access.address_space = cursor.label()?,
        (true, "tbaa") => access.alias.tbaa = Some(metadata::node(scope, cursor)?),
        (true, "alias.scope") => access.alias.scope = Some(metadata::node(scope, cursor)?),
        (true, "noalias") => access.alias.no_alias = Some(metadata::node(scope, cursor)?),
        (true, "noalias.addrspace") => access.alias.no_alias_address_space = Some(metadata::node(scope, cursor)?),
        (true, "range") => access.range = Some(metadata::node(scope, cursor)?),
        _ => return start.expected("'align', 'basealign', 'addrspace' or alias or range metadata"),
    }
    Ok(())
}

/// Reads the base of an address, and returns the address space that it implies.
fn pointer(scope: &mut Scope, cursor: &mut Cursor<'_>) -> Result<(Pointer, u32)> {
    let (f, start) = (&mut scope.f, *cursor);
    match cursor.peek() {
        b'%' if cursor.eat_prefix("%ir.") => {
            let value = ir_names::local(f, cursor)?;
            let space = f.module.address_space(f.module.body(f.global)?.local_type(value));
            space.map_or_else(|| start.expected("a pointer"), |space| Ok((Pointer::Local(value), space)))
        }
        b'%' => Ok((Pointer::Frame(frame::reference(scope, cursor)?), address_space::PRIVATE)),
        b'@' => ir_names::global(&f.module, cursor).map(|id| (Pointer::Global(id), f.module.global(id).address_space)),
        b'`' => constant_pointer(scope, cursor),
        _ => Ok(match cursor.word() {
            "unknown-address" => (Pointer::Unknown, address_space::FLAT),
            "stack" => (Pointer::Stack, address_space::PRIVATE),
            "got" => (Pointer::GlobalOffsetTable, address_space::CONSTANT),
            "jump-table" => (Pointer::JumpTable, address_space::CONSTANT),
            "constant-pool" => (Pointer::ConstantPool, address_space::CONSTANT),
            "call-entry" if cursor.peek() == b'@' => {
                (Pointer::GlobalCallEntry(ir_names::global(&f.module, cursor)?), address_space::CONSTANT)
            }
            "call-entry" => (Pointer::ExternalCallEntry(operand::external(f, cursor)?), address_space::CONSTANT),
            "custom" if cursor.string()? == "GWSResource" => {
                (Pointer::Custom(f.pools.add_text("GWSResource")), address_space::FLAT)
            }
            _ => return start.expected("an IR value, a stack object or another base of an address"),
        }),
    }
}

fn constant_pointer(scope: &mut Scope, cursor: &mut Cursor<'_>) -> Result<(Pointer, u32)> {
    let (f, start) = (&mut scope.f, *cursor);
    let text = cursor.delimited(b'`')?;
    if let Some(known) = scope.pointers.get(text) {
        return Ok(*known);
    }
    let mut inside = Cursor::new(text, start.offset() + 1);
    let constant = ir_names::constant(&f.module, &mut inside)?;
    let Some(space) = f.module.address_space(f.module.constant_type(constant)).filter(|_| inside.is_done()) else {
        return start.expected("a pointer");
    };
    let pointer = match *f.module.constant(constant) {
        Constant::Global(global) => Pointer::Global(global),
        _ => Pointer::Constant(ir_names::constant_text(f, constant)),
    };
    scope.pointers.insert(text.into(), (pointer, space));
    Ok((pointer, space))
}
