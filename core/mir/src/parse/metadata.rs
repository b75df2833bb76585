//! Metadata: references to the module's nodes, nodes written in place, and a function's own nodes.

use mird_ir::{Field, Metadata, MetadataId, MetadataKind};
use rustc_hash::FxHashMap;

use super::cursor::Cursor;
use super::scope::Scope;
use super::yaml::{Fields, Node};
use super::{Error, Result, ir_names};
use crate::{DebugLoc, DebugVariable, Expression, Function, InlineLocation, Operand, dwarf};

/// Reads `!12`, or a node written in place.
#[inline]
pub(super) fn node(scope: &Scope, cursor: &mut Cursor<'_>) -> Result<MetadataId> {
    let (start, module) = (*cursor, &scope.f.module);
    if !(cursor.peek_at(1).is_ascii_digit() && cursor.eat_prefix("!")) {
        return ir_names::fragment(cursor, |text| module.parse_metadata(text));
    }
    let label = cursor.label()?;
    let found = module.metadata_by_number(label).or_else(|| scope.metadata.get(label));
    found.map_or_else(|| start.error(format!("the metadata !{label} is not defined")), Ok)
}

/// Reads a node as an operand.
pub(super) fn operand(scope: &mut Scope, cursor: &mut Cursor<'_>) -> Result<Operand> {
    let start = *cursor;
    let (id, module) = (node(scope, cursor)?, scope.f.module.clone());
    let node = module.try_metadata(id)?;
    match node.kind {
        MetadataKind::Expression => {
            let word = |field: &Field| field.as_int().or_else(|| dwarf::code(field.as_str()?));
            let Some(words) = node.fields.iter().map(word).collect() else {
                return start.error("the expression has an unknown DWARF operator");
            };
            Ok(Operand::Expression(scope.f.pools.add_expression(Expression(words))))
        }
        MetadataKind::Location if let Some(DebugLoc::Inline(id)) = as_location(&mut scope.f, id) => {
            Ok(Operand::Location(id))
        }
        _ => Ok(Operand::Metadata(id)),
    }
}

/// Reads a `!DILocation`.
#[inline]
pub(super) fn location(scope: &mut Scope, cursor: &mut Cursor<'_>) -> Result<DebugLoc> {
    let start = *cursor;
    let id = node(scope, cursor)?;
    as_location(&mut scope.f, id).map_or_else(|| start.expected("a !DILocation with a line and a scope"), Ok)
}

/// Recurses only through nodes written in place, whose depth the IR reader limits.
fn as_location(f: &mut Function, id: MetadataId) -> Option<DebugLoc> {
    let node = f.module.metadata(id).filter(|node| node.kind == MetadataKind::Location)?;
    if f.module.metadata_number(id).is_some() {
        return Some(DebugLoc::Node(id));
    }
    let is_implicit_code = node.str("isImplicitCode") == Some("true");
    let mird_ir::DebugLocation { line, column, scope, inlined_at } = f.module.debug_location(id)?;
    let inlined_at = inlined_at.map_or(Some(DebugLoc::None), |call| as_location(f, call))?;
    Some(DebugLoc::Inline(f.pools.add_location(InlineLocation { line, column, scope, inlined_at, is_implicit_code })))
}

/// Reads the three `debug-info-…` keys of a stack object or an entry value.
pub(super) fn variable(scope: &mut Scope, fields: &mut Fields<'_>) -> Result<Option<DebugVariable>> {
    let variable = fields.read("debug-info-variable", |cursor| node(scope, cursor))?;
    let expression = fields.read("debug-info-expression", |cursor| operand(scope, cursor))?;
    let location = fields.read("debug-info-location", |cursor| location(scope, cursor))?;
    let is_variable = |id| scope.f.module.metadata(id).is_some_and(|node| node.kind == MetadataKind::LocalVariable);
    match (variable, expression, location) {
        (None, None, None) => Ok(None),
        (Some(variable), Some(Operand::Expression(expression)), Some(location)) if is_variable(variable) => {
            Ok(Some(DebugVariable { variable, expression, location }))
        }
        _ => Error::at(fields.offset, "expected a !DILocalVariable, a !DIExpression and a !DILocation"),
    }
}

/// An entry of `machineMetadataNodes`, such as `!9 = distinct !{!9, !7, !"name"}`.
struct OwnNode {
    label: u32,
    distinct: bool,
    /// Strings, and the labels of other nodes as integers.
    fields: Vec<Field>,
}

fn own_node(cursor: &mut Cursor<'_>) -> Result<OwnNode> {
    cursor.expect(b'!')?;
    let label = cursor.label()?;
    cursor.expect(b'=')?;
    let mut node = OwnNode { label, distinct: cursor.eat_word("distinct"), fields: Vec::new() };
    cursor.expect(b'!')?;
    cursor.expect(b'{')?;
    cursor.separated(b'}', |cursor| {
        cursor.expect(b'!')?;
        let is_string = cursor.peek() == b'"';
        node.fields.push(if is_string {
            Field::String(cursor.string()?.into())
        } else {
            Field::Int(cursor.label()?.into())
        });
        Ok(())
    })?;
    cursor.expect(b'}')?;
    Ok(node)
}

/// Reads `machineMetadataNodes`, and interns each node after those that it refers to.
///
/// Where a node refers to itself, it holds a [`Field::Word`] that no other node has.
pub(super) fn machine_nodes(scope: &mut Scope, entries: &[Node<'_>]) -> Result<()> {
    let nodes = entries.iter().map(|entry| entry.read(own_node)).collect::<Result<Vec<_>>>()?;
    let positions: FxHashMap<u64, usize> =
        nodes.iter().enumerate().map(|(index, node)| (node.label.into(), index)).collect();
    let module = scope.f.module.clone();
    let mut entered = vec![false; nodes.len()];
    for root in 0..nodes.len() {
        let mut stack = Vec::from_iter((!std::mem::replace(&mut entered[root], true)).then(|| (root, Vec::new())));
        while let Some((index, fields)) = stack.last_mut() {
            let (node, entry) = (&nodes[*index], &entries[*index]);
            let known = |label| module.metadata_by_number(label).or_else(|| scope.metadata.get(label));
            match node.fields.get(fields.len()) {
                Some(&Field::Int(label)) if label == node.label.into() => {
                    fields.push(Field::Word(format!("{}!{label}", scope.f.name).into()));
                }
                Some(&Field::Int(label)) if let Some(id) = known(label as u32) => fields.push(Field::Node(id)),
                Some(Field::Int(label)) => match positions.get(label) {
                    Some(&next) if !std::mem::replace(&mut entered[next], true) => stack.push((next, Vec::new())),
                    Some(_) => return entry.error("a cycle through several machine metadata nodes is not supported"),
                    None => return entry.error(format!("the metadata !{label} is not defined")),
                },
                Some(other) => fields.push(other.clone()),
                None => {
                    let mut content = Metadata::positional(MetadataKind::Tuple, std::mem::take(fields));
                    content.distinct = node.distinct;
                    let id = module.intern_metadata(content);
                    scope.metadata.define(node.label, id, entry.offset)?;
                    stack.pop();
                }
            }
        }
    }
    Ok(())
}
