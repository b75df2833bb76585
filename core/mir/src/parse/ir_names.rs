//! References from MIR to the IR module: globals, values, blocks and constants.

use mird_ir::{BlockId, ConstId, GlobalId, LocalId, Module};

use super::cursor::Cursor;
use super::{Error, Result};
use crate::{Function, TextId};

/// Reads the number or name after a sigil such as `%ir.`, and looks it up.
fn find<T>(
    cursor: &mut Cursor<'_>,
    what: &str,
    by_slot: impl FnOnce(u32) -> Option<T>,
    by_name: impl FnOnce(&str) -> Option<T>,
) -> Result<T> {
    let start = *cursor;
    let found = if cursor.peek().is_ascii_digit() { by_slot(cursor.label()?) } else { by_name(&cursor.name()?) };
    let spelling = || start.rest()[..cursor.offset() - start.offset()].trim_end();
    found.map_or_else(|| start.error(format!("the IR has no {what} '{}'", spelling())), Ok)
}

/// Reads `@name`.
pub(super) fn global(module: &Module, cursor: &mut Cursor<'_>) -> Result<GlobalId> {
    if !cursor.eat_prefix("@") {
        return cursor.expected("a global");
    }
    find(cursor, "global", |slot| module.global_by_slot(slot), |name| module.global_by_name(name))
}

/// Reads what follows `%ir.`.
pub(super) fn local(f: &Function, cursor: &mut Cursor<'_>) -> Result<LocalId> {
    let body = f.module.body(f.global)?;
    find(cursor, "value", |slot| body.local_by_slot(slot), |name| body.local_by_name(name))
}

/// Reads `%ir-block.name`.
pub(super) fn block(module: &Module, function: GlobalId, cursor: &mut Cursor<'_>) -> Result<BlockId> {
    if !cursor.eat_prefix("%ir-block.") {
        return cursor.expected("an IR block");
    }
    let body = module.body(function)?;
    find(cursor, "block", |slot| body.block_by_slot(slot), |name| body.block_by_name(name))
}

/// Reads a piece of IR on the current line with one of the module's readers.
pub(super) fn fragment<T>(
    cursor: &mut Cursor<'_>,
    read: impl FnOnce(&str) -> std::result::Result<(T, usize), mird_ir::Error>,
) -> Result<T> {
    let (value, length) =
        read(cursor.rest_of_line()).or_else(|error| Error::at(cursor.offset() + error.offset, error.message))?;
    cursor.advance(length);
    Ok(value)
}

/// Reads a constant after its type.
pub(super) fn constant(module: &Module, cursor: &mut Cursor<'_>) -> Result<ConstId> {
    fragment(cursor, |text| module.parse_constant(text))
}

/// A constant with its type, as llc prints it.
pub(super) fn constant_text(f: &mut Function, constant: ConstId) -> TextId {
    let mut text = String::new();
    f.module.write_typed_constant(&mut text, constant);
    f.pools.add_text(&text)
}
