//! Operands other than registers and plain immediates.

use mird_ir::Constant;
use mird_target::{Intrinsic, LaneMask, NUM_REGS, NamedMask, OperandFlag, SubReg, TargetIndex};

use super::cursor::Cursor;
use super::scope::Scope;
use super::{Result, blocks, cfi, frame, ir_names, metadata, registers};
use crate::{FloatKind, Function, MaskId, Operand, RegFlags, RegMask, TargetFlags, TextId, WideInt};

/// A mask takes far more memory than its text.
const MAX_MASKS: usize = 10_000;

/// The starts of the operands that have a `%` and are no registers.
const NOT_REGISTERS: [&str; 8] =
    ["%bb.", "%stack.", "%fixed-stack.", "%subreg.", "%const.", "%jump-table.", "%ir.", "%ir-block."];

/// If a register operand comes next, passes its first flag and returns that, or no flags.
#[inline]
pub(super) fn enter_register(cursor: &mut Cursor<'_>) -> Option<RegFlags> {
    registers::flag(cursor).or_else(|| starts_register(cursor).then_some(RegFlags::empty()))
}

#[inline]
fn starts_register(cursor: &Cursor<'_>) -> bool {
    match cursor.peek() {
        b'$' | b'_' => true,
        b'%' => {
            cursor.peek_at(1).is_ascii_digit() || !NOT_REGISTERS.iter().any(|start| cursor.rest().starts_with(start))
        }
        _ => false,
    }
}

/// Reads `target-flags(…)`, if it comes next.
pub(super) fn target_flags(cursor: &mut Cursor<'_>) -> Result<TargetFlags> {
    if !cursor.eat_word("target-flags") {
        return Ok(TargetFlags::default());
    }
    cursor
        .parenthesized(|cursor| cursor.lookup("target flag", OperandFlag::from_name))
        .map(|flag| TargetFlags(flag.0 as u8))
}

/// Reads the operand that `flags` stood before.
pub(super) fn read(scope: &mut Scope, cursor: &mut Cursor<'_>, flags: TargetFlags) -> Result<Operand> {
    let f = &mut scope.f;
    Ok(match cursor.peek() {
        b'@' => Operand::Global { global: ir_names::global(&f.module, cursor)?, offset: cursor.displacement()?, flags },
        b'&' => Operand::External { name: external(f, cursor)?, offset: cursor.displacement()?, flags },
        b'<' => Operand::Symbol { name: symbol(f, cursor)?, flags },
        b'!' => metadata::operand(scope, cursor)?,
        b'0'..=b'9' | b'-' => Operand::Imm(cursor.signed()?),
        b'%' if cursor.eat_prefix("%subreg.") => cursor.lookup("sub-register index", SubReg::from_name)?.into(),
        b'%' if cursor.eat_prefix("%const.") => {
            Operand::Constant { index: scope.constants.read(cursor)?, offset: cursor.displacement()?, flags }
        }
        b'%' if cursor.eat_prefix("%jump-table.") => {
            Operand::JumpTable { index: scope.jump_tables.read(cursor)?, flags }
        }
        b'%' if cursor.rest().starts_with("%bb.") => blocks::reference(scope, cursor)?.into(),
        b'%' => frame::reference(scope, cursor)?.into(),
        _ => keyword(f, cursor, flags)?,
    })
}

/// Reads an operand that starts with a word.
fn keyword(f: &mut Function, cursor: &mut Cursor<'_>, flags: TargetFlags) -> Result<Operand> {
    let start = *cursor;
    let predicate = |cursor: &mut Cursor<'_>, names: &[&str], first: u8| {
        let position = |name: &str| names.iter().position(|known| *known == name);
        cursor
            .parenthesized(|cursor| cursor.lookup("predicate", position))
            .map(|index| Operand::Predicate(first + index as u8))
    };
    Ok(match cursor.word() {
        "half" => float(cursor, FloatKind::Half, mird_ir::FloatKind::Half)?,
        "bfloat" => float(cursor, FloatKind::BFloat, mird_ir::FloatKind::BFloat)?,
        "float" => float(cursor, FloatKind::Float, mird_ir::FloatKind::Float)?,
        "double" => float(cursor, FloatKind::Double, mird_ir::FloatKind::Double)?,
        "floatpred" => predicate(cursor, &Operand::FLOAT_PREDICATES, 0)?,
        "intpred" => predicate(cursor, &Operand::INT_PREDICATES, Operand::FIRST_INT_PREDICATE)?,
        "intrinsic" => Operand::Intrinsic(cursor.parenthesized(|cursor| {
            cursor.expect(b'@')?;
            cursor.lookup("intrinsic", Intrinsic::from_name)
        })?),
        "target-index" => {
            let index = cursor.parenthesized(|cursor| cursor.lookup("target index", TargetIndex::from_name))?;
            Operand::TargetIndex { index: index.0.into(), offset: cursor.displacement()?, flags }
        }
        "blockaddress" => block_address(f, cursor, flags)?,
        "CustomRegMask" => Operand::Mask(RegMask::Custom(mask(f, cursor)?)),
        "liveout" => Operand::LiveOut(mask(f, cursor)?),
        "shufflemask" => {
            let lanes =
                cursor.list(|cursor| Ok(if cursor.eat_word("undef") { -1 } else { cursor.signed()? as i32 }))?;
            Operand::Shuffle(f.pools.shuffles.push(lanes.into()))
        }
        "dbg-instr-ref" => match cursor.list(Cursor::label)?[..] {
            [inst, operand] => Operand::InstrRef { inst, operand },
            _ => return start.expected("an instruction number and an operand index"),
        },
        "lanemask" => Operand::Lanes(LaneMask(cursor.parenthesized(Cursor::unsigned)?)),
        word if let Some(mask) = NamedMask::from_name(word) => Operand::Mask(RegMask::Named(mask)),
        word if let Some(bits) = word.strip_prefix('i').and_then(|bits| bits.parse().ok()) => {
            *cursor = start;
            integer(f, cursor, bits)?
        }
        word if let Some(directive) = cfi::directive(word, f.subtarget.is_wave32(), cursor)? => {
            Operand::Cfi(f.pools.directives.push(directive))
        }
        "" => return start.expected("an operand"),
        word => return start.error(format!("unknown operand '{word}'")),
    })
}

/// Reads `&name`.
pub(super) fn external(f: &mut Function, cursor: &mut Cursor<'_>) -> Result<TextId> {
    cursor.expect(b'&')?;
    Ok(f.pools.add_text(&cursor.name()?))
}

/// Reads `<mcsymbol name>`.
pub(super) fn symbol(f: &mut Function, cursor: &mut Cursor<'_>) -> Result<TextId> {
    cursor.expect(b'<')?;
    cursor.expect_word("mcsymbol")?;
    let name = if cursor.peek() == b'>' { "".into() } else { cursor.name()? };
    cursor.expect(b'>')?;
    Ok(f.pools.add_text(&name))
}

fn float(cursor: &mut Cursor<'_>, kind: FloatKind, format: mird_ir::FloatKind) -> Result<Operand> {
    let literal = cursor.rest().split([',', ';', ' ', '\t', '\r', '\n']).next().unwrap_or_default();
    let Some(bits) = format.parse(literal) else { return cursor.expected("a floating-point constant") };
    cursor.advance(literal.len());
    Ok(Operand::Float { kind, bits: bits as u64 })
}

fn integer(f: &mut Function, cursor: &mut Cursor<'_>, bits: u32) -> Result<Operand> {
    let start = *cursor;
    let constant = ir_names::constant(&f.module, cursor)?;
    if !matches!(f.module.constant(constant), Constant::Int(_) | Constant::WideInt(_) | Constant::Zero) {
        return start.expected("an integer");
    }
    if bits <= u64::BITS {
        return Ok(Operand::Int { bits: bits as u8, value: f.module.signed_value(constant).unwrap_or(0) as i64 });
    }
    let mut decimal = String::new();
    f.module.write_constant(&mut decimal, constant);
    Ok(Operand::WideInt(f.pools.wide_ints.push(WideInt { bits, decimal: decimal.into() })))
}

fn block_address(f: &Function, cursor: &mut Cursor<'_>, flags: TargetFlags) -> Result<Operand> {
    cursor.expect(b'(')?;
    let function = ir_names::global(&f.module, cursor)?;
    cursor.expect(b',')?;
    let block = ir_names::block(&f.module, function, cursor)?;
    cursor.expect(b')')?;
    let offset =
        i32::try_from(cursor.displacement()?).or_else(|_| cursor.error("the offset does not fit in 32 bits"))?;
    Ok(Operand::BlockAddress { function, block, offset, flags })
}

fn mask(f: &mut Function, cursor: &mut Cursor<'_>) -> Result<MaskId> {
    let mut words = vec![0u32; NUM_REGS.div_ceil(32)];
    for reg in cursor.list(registers::physical)? {
        words[usize::from(reg.0) / 32] |= 1 << (reg.0 % 32);
    }
    match f.pools.masks.iter().next_back() {
        Some((id, last)) if **last == *words => Ok(id),
        _ if f.pools.masks.len() >= MAX_MASKS => {
            cursor.error(format!("a function can have at most {MAX_MASKS} custom register masks"))
        }
        _ => Ok(f.pools.masks.push(words.into())),
    }
}
