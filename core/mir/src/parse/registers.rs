//! Registers: their declarations at the top of a document, and register operands.

use mird_ir::DataLayout;
use mird_target::{PhysReg, RegBank, RegClass, SubReg};

use super::cursor::Cursor;
use super::scope::{Mention, Scope};
use super::yaml::Fields;
use super::{Error, Result};
use crate::{Constraint, FunctionLiveIn, LowType, Reg, RegFlags, RegOperand, VReg};

/// Reads `registers`, `liveins` and `calleeSavedRegisters`.
pub(super) fn declarations(scope: &mut Scope, fields: &mut Fields<'_>) -> Result<()> {
    fields.each("registers", |fields| declaration(scope, fields))?;
    fields.each("liveins", |fields| {
        let reg = fields.require("reg")?.read(physical)?;
        let vreg = fields.read("virtual-reg", |cursor| virtual_register(scope, cursor))?;
        scope.f.live_ins.push(FunctionLiveIn { reg, vreg });
        Ok(())
    })?;
    if let Some(list) = fields.take("calleeSavedRegisters") {
        scope.f.callee_saved = Some(list.into_list()?.iter().map(|item| item.read(physical)).collect::<Result<_>>()?);
    }
    Ok(())
}

fn declaration(scope: &mut Scope, fields: &mut Fields<'_>) -> Result<()> {
    let reg = fields.require("id")?.read(|cursor| numbered(scope, cursor))?;
    if std::mem::replace(&mut scope.mentions[reg.0 as usize].is_declared, true) {
        return Error::at(fields.offset, "the virtual register is declared twice");
    }
    scope.f[reg].constraint = fields.require("class")?.read(constraint)?;
    if let Some(hint) = fields.read("preferred-register", |cursor| register(scope, cursor))? {
        if scope.f.try_class(reg).is_none() {
            return Error::at(fields.offset, "only a register with a class can have a preferred register");
        }
        scope.f[reg].hints.regs.extend((!hint.is_none()).then_some(hint));
    }
    for flag in fields.list("flags")? {
        scope.f[reg].is_whole_wave = flag.one_of(&[(true, "WWM_REG")])?;
    }
    Ok(())
}

/// Checks that every virtual register has been given a class that can be allocated, a bank or a type.
pub(super) fn check_declared(scope: &Scope) -> Result<()> {
    for (reg, mention) in scope.f.vregs().zip(&scope.mentions) {
        let problem = match scope.f.try_class(reg) {
            _ if !mention.is_declared => "has no class or bank".to_owned(),
            Some(class) if !class.is_allocatable() => {
                format!("has the class '{}', which cannot be allocated", class.name())
            }
            _ => continue,
        };
        return Error::at(mention.offset as usize, format!("a virtual register of '{}' {problem}", scope.f.name));
    }
    Ok(())
}

#[inline]
pub(super) fn physical(cursor: &mut Cursor<'_>) -> Result<PhysReg> {
    let start = *cursor;
    if !cursor.eat_prefix("$") {
        return start.expected("a physical register");
    }
    let name = cursor.register_word();
    PhysReg::from_name(name).map_or_else(|| start.error(format!("unknown register '${name}'")), Ok)
}

#[inline]
fn virtual_register(scope: &mut Scope, cursor: &mut Cursor<'_>) -> Result<VReg> {
    let start = *cursor;
    if !cursor.eat_prefix("%") {
        return start.expected("a register");
    }
    if cursor.peek().is_ascii_digit() {
        return numbered(scope, cursor);
    }
    match cursor.register_word() {
        "" => start.expected("a register"),
        name if let Some(reg) = scope.named_vregs.get(name) => Ok(*reg),
        name => {
            let reg = add(scope, start.offset());
            scope.f[reg].name = Some(scope.f.pools.add_text(name));
            scope.named_vregs.insert(name.into(), reg);
            Ok(reg)
        }
    }
}

#[inline]
fn numbered(scope: &mut Scope, cursor: &mut Cursor<'_>) -> Result<VReg> {
    let offset = cursor.offset();
    let label = cursor.label()?;
    scope.vregs.get(label).map(Ok).unwrap_or_else(|| {
        let reg = add(scope, offset);
        scope.vregs.define(label, reg, offset).map(|()| reg)
    })
}

fn add(scope: &mut Scope, offset: usize) -> VReg {
    scope.mentions.push(Mention { offset: offset as u32, is_declared: false });
    scope.f.new_vreg_with(Constraint::None, None)
}

#[inline]
fn register(scope: &mut Scope, cursor: &mut Cursor<'_>) -> Result<Reg> {
    match cursor.peek() {
        b'$' => physical(cursor).map(Reg::from),
        b'_' if cursor.eat_word("_") => Ok(Reg::NONE),
        _ => virtual_register(scope, cursor).map(Reg::from),
    }
}

#[inline]
fn constraint(cursor: &mut Cursor<'_>) -> Result<Constraint> {
    cursor.lookup("register class or bank", |name| match name {
        "_" => Some(Constraint::None),
        _ => {
            RegClass::from_name(name).map(Constraint::Class).or_else(|| RegBank::from_name(name).map(Constraint::Bank))
        }
    })
}

/// Passes a word such as `killed`, if one comes next.
#[inline]
pub(super) fn flag(cursor: &mut Cursor<'_>) -> Option<RegFlags> {
    if cursor.peek().is_ascii_lowercase() { flag_word(cursor) } else { None }
}

fn flag_word(cursor: &mut Cursor<'_>) -> Option<RegFlags> {
    let mut ahead = *cursor;
    let flag = match ahead.word() {
        "implicit" => RegFlags::IMPLICIT,
        "implicit-def" => RegFlags::IMPLICIT_DEF,
        "def" => RegFlags::DEF,
        "dead" => RegFlags::DEAD,
        "killed" => RegFlags::KILL,
        "undef" => RegFlags::UNDEF,
        "internal" => RegFlags::INTERNAL,
        "early-clobber" => RegFlags::EARLY_CLOBBER,
        "debug-use" => RegFlags::DEBUG,
        "renamable" => RegFlags::RENAMABLE,
        _ => return None,
    };
    *cursor = ahead;
    Some(flag)
}

/// Reads a register operand that has `flags` so far. Also returns the index in its `(tied-def 0)`, if it has one.
#[inline]
pub(super) fn operand(
    scope: &mut Scope,
    cursor: &mut Cursor<'_>,
    mut flags: RegFlags,
) -> Result<(RegOperand, Option<u32>)> {
    let start = cursor.offset();
    while let Some(more) = flag(cursor) {
        if flags.contains(more) {
            return Error::at(start, "a register flag is repeated");
        }
        flags |= more;
    }
    let mut operand = RegOperand::new(register(scope, cursor)?, flags);
    if cursor.eat(b'.') {
        operand.sub = cursor.lookup("sub-register index", SubReg::from_name)?;
        require_virtual(operand, start, "a sub-register index")?;
    }
    if cursor.peek_at(1) != b':' && cursor.eat(b':') {
        declare(scope, require_virtual(operand, start, "a class")?, cursor)?;
    }
    let mut tie = None;
    let mut has_type = false;
    while !has_type && cursor.eat(b'(') {
        if operand.is_use() && tie.is_none() && cursor.eat_word("tied-def") {
            tie = Some(cursor.label()?);
        } else {
            let reg = require_virtual(operand, start, "a type")?;
            let ty = low_type(cursor)?;
            if scope.f[reg].ty.replace(ty).is_some_and(|earlier| earlier != ty) {
                return Error::at(start, "the register had another type before");
            }
            has_type = true;
        }
        cursor.expect(b')')?;
    }
    let is_generic = |reg: VReg| scope.mentions[reg.0 as usize].is_declared && scope.f.try_class(reg).is_none();
    match operand.is_def() {
        true if operand.is_kill() => Error::at(start, "a def cannot be 'killed'"),
        true if !has_type && operand.virt().is_some_and(is_generic) => {
            Error::at(start, "a generic register needs a type")
        }
        false if operand.is_dead() => Error::at(start, "a use cannot be 'dead'"),
        _ => Ok((operand, tie)),
    }
}

#[inline]
fn require_virtual(operand: RegOperand, offset: usize, what: &str) -> Result<VReg> {
    operand.virt().map_or_else(|| Error::at(offset, format!("only a virtual register can have {what}")), Ok)
}

#[inline]
fn declare(scope: &mut Scope, reg: VReg, cursor: &mut Cursor<'_>) -> Result<()> {
    if scope.f.try_class(reg).is_some_and(|class| cursor.eat_word(class.name())) {
        return Ok(());
    }
    let start = *cursor;
    let given = constraint(cursor)?;
    let earlier = std::mem::replace(&mut scope.f[reg].constraint, given);
    if std::mem::replace(&mut scope.mentions[reg.0 as usize].is_declared, true) && earlier != given {
        return start.error("the register had another class or bank before");
    }
    Ok(())
}

/// Reads `s32`, `p1` or `<2 x s16>`.
#[inline]
pub(super) fn low_type(cursor: &mut Cursor<'_>) -> Result<LowType> {
    let start = *cursor;
    if !cursor.eat(b'<') {
        return scalar_type(cursor);
    }
    if cursor.eat_word("vscale") {
        return start.error("AMDGPU has no scalable vectors");
    }
    let count: u16 = cursor.unsigned()?;
    cursor.expect_word("x")?;
    let element = scalar_type(cursor)?;
    cursor.expect(b'>')?;
    if count == 0 || element.bits() == 0 {
        return start.error("a vector cannot be empty");
    }
    Ok(LowType { elements: count.into(), ..element })
}

#[inline]
fn scalar_type(cursor: &mut Cursor<'_>) -> Result<LowType> {
    if cursor.eat_prefix("s") {
        cursor.unsigned().map(|bits: u16| LowType::scalar(bits.into()))
    } else if cursor.eat_prefix("p") {
        cursor.label().map(|space| LowType::pointer(space, DataLayout.pointer_bits(space)))
    } else {
        cursor.expected("a type such as s32, p1 or <2 x s16>")
    }
}
