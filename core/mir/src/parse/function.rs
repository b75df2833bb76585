//! Reads a function's document, part by part. The order decides how virtual registers are numbered.

use super::cursor::Cursor;
use super::scope::Scope;
use super::yaml::Fields;
use super::{Error, Result, blocks, frame, info, instruction, ir_names, metadata, properties, registers};
use crate::{Align, Constant, EntryValue, Function, JumpTables, Substitution};

const JUMP_TABLE_KINDS: [&str; 7] = [
    "block-address",
    "gp-rel64-block-address",
    "gp-rel32-block-address",
    "label-difference32",
    "label-difference64",
    "inline",
    "custom32",
];

/// Fills an empty function from the fields of its document, which starts at the offset `start`.
pub(super) fn read(f: Function, fields: &mut Fields<'_>, start: usize) -> Result<Function> {
    let mut whole_scope = Scope::new(f);
    let scope = &mut whole_scope;
    scope.f.align = fields.get("alignment")?;
    registers::declarations(scope, fields)?;
    fields.each("constants", |fields| constant(scope, fields))?;
    metadata::machine_nodes(scope, &fields.list("machineMetadataNodes")?)?;

    let body = fields.take("body");
    let blocks = body.as_ref().map_or(Ok(Vec::new()), |body| blocks::declare(scope, body.text()?, body.offset))?;
    frame::read(scope, fields)?;
    fields.each("entry_values", |fields| entry_value(scope, fields))?;
    fields.mapping("jumpTable", |fields| jump_tables(scope, fields))?;
    let mut reader = instruction::Reader::new(start);
    blocks::fill(scope, &mut reader, &blocks)?;
    scope.f.source_offsets = reader.into_offsets();
    registers::check_declared(scope)?;

    fields.mapping("machineFunctionInfo", |fields| info::read(scope, fields))?;
    fields.each("debugValueSubstitutions", |fields| substitution(&mut scope.f, fields))?;
    for key in ["callSites", "calledGlobals"] {
        fields.each(key, |entry| Error::at(entry.offset, format!("AMDGPU has no use for '{key}'")))?;
    }
    properties::read(&mut scope.f, fields)?;
    Ok(whole_scope.f)
}

fn constant(scope: &mut Scope, fields: &mut Fields<'_>) -> Result<()> {
    if fields.get("isTargetSpecific")? {
        return Error::at(fields.offset, "AMDGPU has no target-specific constants");
    }
    let f = &mut scope.f;
    let id = fields.require("value")?.read(|cursor| ir_names::constant(&f.module, cursor))?;
    let align = fields.optional("alignment")?;
    let align = align.unwrap_or_else(|| Align::new(f.module.preferred_align(f.module.constant_type(id))));
    let value = ir_names::constant_text(f, id);
    let index = *scope.pooled.entry(value).or_insert_with(|| {
        f.constants.push(Constant { value, align });
        f.constants.len() - 1
    });
    f.constants[index].align = f.constants[index].align.max(align);
    scope.constants.define(fields.required("id")?, index as u32, fields.offset)
}

fn entry_value(scope: &mut Scope, fields: &mut Fields<'_>) -> Result<()> {
    let reg = fields.require("entry-value-register")?.read(registers::physical)?;
    let variable = metadata::variable(scope, fields)?;
    scope.f.entry_values.extend(variable.map(|variable| EntryValue { reg, variable }));
    Ok(())
}

fn jump_tables(scope: &mut Scope, fields: &mut Fields<'_>) -> Result<()> {
    if fields.entries.is_empty() {
        return Ok(());
    }
    let kind = fields.require("kind")?.one_of(&JUMP_TABLE_KINDS.map(|kind| (kind, kind)))?;
    let mut tables = Vec::new();
    fields.each("entries", |entry| {
        scope.jump_tables.define(entry.required("id")?, tables.len() as u32, entry.offset)?;
        tables.push(entry.read_each("blocks", |cursor: &mut Cursor<'_>| blocks::reference(scope, cursor))?);
        Ok(())
    })?;
    scope.f.jump_tables = (!tables.is_empty()).then(|| JumpTables { kind: scope.f.pools.add_text(kind), tables });
    Ok(())
}

fn substitution(f: &mut Function, fields: &mut Fields<'_>) -> Result<()> {
    f.substitutions.push(Substitution {
        from: (fields.required("srcinst")?, fields.required("srcop")?),
        to: (fields.required("dstinst")?, fields.required("dstop")?),
        sub: fields.required("subreg")?,
    });
    Ok(())
}
