//! Completes opcodes, registers, classes, and the function's own values, blocks and stack objects.

use std::collections::BTreeSet;

use lsp_types::{CompletionItem, CompletionItemKind, CompletionList, Position, TextEdit};
use mird_target::{NUM_REGS, Opcode, PhysReg, RegClass};

use crate::document::Document;
use crate::navigation::{Role, mentions};
use crate::tokens::Kind;

/// The most items in one answer. The editor asks again as the word grows.
const MAX_ITEMS: usize = 200;

pub fn complete(document: &Document, position: Position) -> Option<CompletionList> {
    let function = document.function_at(position.line).filter(|function| position.line >= function.body)?;
    let before = &document.line(position.line)[..document.column(position)];
    let stem = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_.-%$".contains(c));
    let typed = &before[stem.len()..];
    let (kind, names): (_, Box<dyn Iterator<Item = String>>) = if typed.starts_with('%') {
        let defined = mentions(document, function).into_iter().filter(|mention| mention.role == Role::Definition);
        (
            CompletionItemKind::VARIABLE,
            Box::new(defined.map(|mention| format!("{}{}", prefix(mention.token.kind), mention.token.name))),
        )
    } else if typed.starts_with('$') {
        let registers = (1..NUM_REGS)
            .map(|number| PhysReg(number as u16))
            .filter(|reg| reg.size_in_bits() >= 32 || reg.units().len() == 1 && !reg.name().ends_with("16"));
        (CompletionItemKind::ENUM_MEMBER, Box::new(registers.map(|reg| format!("${}", reg.name()))))
    } else if stem.ends_with(':') {
        (CompletionItemKind::CLASS, Box::new(RegClass::all().map(|class| class.name().into())))
    } else {
        (CompletionItemKind::FUNCTION, Box::new(Opcode::all().map(|opcode| opcode.name().into())))
    };
    let matches = |name: &String| name.get(..typed.len()).is_some_and(|start| start.eq_ignore_ascii_case(typed));
    // The shortest first: single registers before tuples, and pseudo opcodes before their encodings.
    let ranked: BTreeSet<_> = names.filter(matches).map(|name| (name.len(), name)).collect();
    let range = document.range(position.line, stem.len()..before.len());
    let item = |(_, label): &(usize, String)| CompletionItem {
        label: label.clone(),
        kind: Some(kind),
        text_edit: Some(TextEdit::new(range, label.clone()).into()),
        ..CompletionItem::default()
    };
    Some(CompletionList {
        is_incomplete: ranked.len() > MAX_ITEMS,
        items: ranked.iter().take(MAX_ITEMS).map(item).collect(),
    })
}

fn prefix(kind: Kind) -> &'static str {
    match kind {
        Kind::Block => "%bb.",
        Kind::StackObject => "%stack.",
        Kind::FixedStackObject => "%fixed-stack.",
        _ => "%",
    }
}
