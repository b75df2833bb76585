//! `frameInfo` and the stack objects.

use mird_ir::{LocalId, LocalName, Opcode};

use super::cursor::Cursor;
use super::scope::Scope;
use super::yaml::Fields;
use super::{Result, blocks, metadata, registers};
use crate::{Align, Block, CalleeSave, Frame, FrameIndex, FrameObject, Function, ObjectKind, StackId};

const KINDS: [(ObjectKind, &str); 3] = [
    (ObjectKind::Default, "default"),
    (ObjectKind::SpillSlot, "spill-slot"),
    (ObjectKind::VariableSized, "variable-sized"),
];

pub(super) fn read(scope: &mut Scope, fields: &mut Fields<'_>) -> Result<()> {
    let may_realign = !scope.f.ir().attributes.has_string("no-realign-stack");
    fields.each("fixedStack", |fields| fixed_object(scope, fields))?;
    fields.each("stack", |fields| object(scope, fields, may_realign))?;
    fields.mapping("frameInfo", |fields| facts(scope, fields))
}

fn facts(scope: &mut Scope, fields: &mut Fields<'_>) -> Result<()> {
    scope.f.frame.stack_protector = fields.read("stackProtector", |cursor| reference(scope, cursor))?;
    scope.f.frame.function_context = fields.read("functionContext", |cursor| reference(scope, cursor))?;
    scope.f.frame.save_points = points(scope, fields, "savePoint")?;
    scope.f.frame.restore_points = points(scope, fields, "restorePoint")?;
    let frame = &mut scope.f.frame;
    frame.is_frame_address_taken = fields.get("isFrameAddressTaken")?;
    frame.is_return_address_taken = fields.get("isReturnAddressTaken")?;
    frame.has_stack_map = fields.get("hasStackMap")?;
    frame.has_patch_point = fields.get("hasPatchPoint")?;
    frame.stack_size = fields.get("stackSize")?;
    frame.offset_adjustment = fields.get("offsetAdjustment")?;
    frame.written_max_align = fields.get("maxAlignment")?;
    frame.max_align = frame.max_align.max(frame.written_max_align);
    frame.adjusts_stack = fields.get("adjustsStack")?;
    frame.has_calls = fields.get("hasCalls")?;
    frame.max_call_frame_size =
        fields.optional("maxCallFrameSize")?.filter(|size: &u32| *size != u32::MAX).map(u64::from);
    frame.cv_bytes_of_callee_saved_registers = fields.get("cvBytesOfCalleeSavedRegisters")?;
    frame.has_opaque_sp_adjustment = fields.get("hasOpaqueSPAdjustment")?;
    frame.has_va_start = fields.get("hasVAStart")?;
    frame.has_must_tail_in_var_arg_func = fields.get("hasMustTailInVarArgFunc")?;
    frame.has_tail_call = fields.get("hasTailCall")?;
    frame.is_callee_saved_info_valid = fields.get("isCalleeSavedInfoValid")? || !frame.callee_saves.is_empty();
    frame.local_frame_size = fields.get("localFrameSize")?;
    // Later LLVM repeats the IR's "frame-pointer" attribute here.
    fields.take("framePointerPolicy");
    Ok(())
}

fn points(scope: &Scope, fields: &mut Fields<'_>, key: &str) -> Result<Vec<Block>> {
    let mut points = Vec::new();
    fields.each(key, |fields| {
        points.push(fields.require("point")?.read(|cursor| blocks::reference(scope, cursor))?);
        let registers = fields.list("registers")?;
        registers.first().map_or(Ok(()), |first| first.error("AMDGPU saves no registers by save point"))
    })?;
    Ok(points)
}

/// Reads the keys that both sorts of object have.
fn common(scope: &mut Scope, fields: &mut Fields<'_>, kinds: &[(ObjectKind, &str)]) -> Result<FrameObject> {
    Ok(FrameObject {
        kind: fields.take("type").map_or(Ok(ObjectKind::Default), |node| node.one_of(kinds))?,
        offset: fields.get("offset")?,
        align: fields.get("alignment")?,
        stack: fields.take("stack-id").map_or(Ok(StackId::Default), |node| {
            match node.one_of(&StackId::SPELLINGS)? {
                StackId::ScalableVector | StackId::WasmLocal => node.error("AMDGPU has no such stack"),
                stack => Ok(stack),
            }
        })?,
        variable: metadata::variable(scope, fields)?,
        ..FrameObject::default()
    })
}

fn callee_save(frame: &mut Frame, fields: &mut Fields<'_>, slot: FrameIndex) -> Result<()> {
    let restored = fields.optional("callee-saved-restored")?.unwrap_or(true);
    let saved = fields.read("callee-saved-register", registers::physical)?;
    frame.callee_saves.extend(saved.map(|reg| CalleeSave { reg, slot: Some(slot), restored }));
    Ok(())
}

fn fixed_object(scope: &mut Scope, fields: &mut Fields<'_>) -> Result<()> {
    let mut object = FrameObject { size: fields.get("size")?, ..common(scope, fields, &KINDS[..2])? };
    if object.kind == ObjectKind::Default {
        (object.is_immutable, object.is_aliased) = (fields.get("isImmutable")?, fields.get("isAliased")?);
    }
    let frame = &mut scope.f.frame;
    if object.stack == StackId::Default {
        frame.max_align = frame.max_align.max(object.align);
    }
    let index = frame.add_fixed(object.size, object.offset, object.is_immutable);
    frame[index] = object;
    callee_save(frame, fields, index)?;
    scope.fixed_objects.define(fields.required("id")?, index, fields.offset)
}

fn object(scope: &mut Scope, fields: &mut Fields<'_>, may_realign: bool) -> Result<()> {
    let mut object = common(scope, fields, &KINDS)?;
    if object.kind != ObjectKind::VariableSized {
        object.size = fields.required("size")?;
    }
    object.align = object.align.min(if may_realign { Align::new(1 << 63) } else { Frame::STACK_ALIGN });
    object.is_aliased = object.kind != ObjectKind::SpillSlot;
    object.local_offset = fields.optional("local-offset")?;
    if let Some(name) = fields.take_filled("name") {
        let missing = || name.error(format!("'{}' has no alloca of this name", scope.f.name));
        object.alloca = Some(alloca(&scope.f, name.text()?)?.map_or_else(missing, Ok)?);
    }
    let index = scope.f.frame.add(object);
    callee_save(&mut scope.f.frame, fields, index)?;
    scope.objects.define(fields.required("id")?, index, fields.offset)
}

fn alloca(f: &Function, name: &str) -> Result<Option<LocalId>> {
    let body = f.module.body(f.global)?;
    Ok(body.local_by_name(name).filter(|value| body.inst(*value).is_some_and(|inst| inst.opcode == Opcode::Alloca)))
}

/// Reads `%stack.0`, `%stack.0.name` or `%fixed-stack.0`.
pub(super) fn reference(scope: &Scope, cursor: &mut Cursor<'_>) -> Result<FrameIndex> {
    let start = *cursor;
    if cursor.eat_prefix("%fixed-stack.") {
        return scope.fixed_objects.read(cursor);
    }
    if !cursor.eat_prefix("%stack.") {
        return start.expected("a stack object");
    }
    let (f, index) = (&scope.f, scope.objects.read(cursor)?);
    if cursor.eat_prefix(".") {
        let (body, name) = (f.module.body(f.global)?, cursor.word());
        let is_named = |alloca| matches!(body.local_name(alloca), LocalName::Named(known) if known == name);
        if !f.frame[index].alloca.is_some_and(is_named) {
            return start.error(format!("the stack object is not called '{name}'"));
        }
    }
    Ok(index)
}

/// Reads the object of `scavengeFI`. llc takes its number as a position, and refuses one past the end.
/// That happens after a gap in the ids, and then the number is a label like any other.
pub(super) fn by_position(scope: &Scope, cursor: &mut Cursor<'_>) -> Result<FrameIndex> {
    let (frame, mut ahead) = (&scope.f.frame, *cursor);
    let is_fixed = ahead.eat_prefix("%fixed-stack.");
    let position = (is_fixed || ahead.eat_prefix("%stack.")).then(|| ahead.label()).transpose()?;
    let mut candidates = frame.indices().filter(|index| index.is_fixed() == is_fixed);
    let Some(index) = position.and_then(|position| candidates.nth(position as usize)) else {
        return reference(scope, cursor);
    };
    ahead.word();
    *cursor = ahead;
    Ok(index)
}
