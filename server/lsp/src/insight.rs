//! What the compiler knows, shown in place: hovers, inlay hints and code lenses.

use std::collections::HashMap;

use lsp_types::{CodeLens, Command, Hover, HoverContents, InlayHint, MarkupContent, MarkupKind, Position, Range};
use mird_protocol::report::{History, ListingLine, Resources, Value};
use mird_protocol::{FunctionRun, Include, PressureQuery, RunCheck};
use mird_target::{Opcode, PhysReg};

use crate::Outcome;
use crate::compiler::Compiler;
use crate::document::{Document, FunctionLines};
use crate::tokens::{self, Kind, is_written};

/// One function's allocation, by the names that the document uses.
struct Allocated {
    run: String,
    listing: Vec<ListingLine>,
    reports: FunctionRun,
    /// Reading MIR numbers the values afresh, so each name in the document has another in the reports.
    printed_names: HashMap<String, String>,
}

fn value_names(line: &str) -> impl Iterator<Item = &str> {
    tokens::scan(line).filter(|token| token.kind == Kind::Value).map(|token| token.name)
}

impl Allocated {
    async fn of(compiler: &Compiler, document: &Document, function: &FunctionLines) -> Option<Allocated> {
        let mut answer = compiler.run(document, Some(&function.name), &[Include::Regalloc, Include::Why]).await.ok()?;
        let run = answer.run?;
        let listing = compiler.input_listing(&run, &function.name).await.ok()?;
        let pairs = listing
            .iter()
            .filter_map(|line| Some(value_names(document.line(line.input_line? - 1)).zip(value_names(&line.text))));
        let printed_names = pairs.flatten().map(|(written, printed)| (written.into(), format!("%{printed}"))).collect();
        Some(Allocated { run, reports: answer.functions.pop()?, listing, printed_names })
    }

    /// What became of each value of the input, by its printed name. One can be split into several, or merged away.
    fn values(&self) -> HashMap<&str, Vec<&Value>> {
        let mut by_origin: HashMap<_, Vec<_>> = HashMap::new();
        for value in self.reports.regalloc.iter().flat_map(|allocation| &allocation.values) {
            by_origin.entry(&**value.info.origin.as_ref().unwrap_or(&value.info.vreg)).or_default().push(value);
        }
        by_origin
    }

    fn history(&self, value: &Value) -> Option<&History> {
        self.reports.why.iter().flatten().find(|history| history.info.vreg == value.info.vreg)
    }

    fn describe(&self, written: &str) -> Option<String> {
        let printed = self.printed_names.get(written)?;
        let mut tokens = self.listing.iter().flat_map(|line| tokens::scan(&line.text).map(move |token| (line, token)));
        let class = tokens.find_map(|(line, token)| {
            let is_it = token.kind == Kind::Value && token.name == &printed[1..];
            is_it.then(|| line.text[token.columns.end..].split([' ', ',']).next()?.split_once(':')).flatten()
        });
        let mut lines = vec![format!("%{written}: {}", class.map_or("no class", |(_, class)| class))];
        for value in self.values().remove(&**printed).unwrap_or_default() {
            lines.push(format!("in {}", places(&[value])));
            lines.extend(self.history(value).map(|history| history.summary.clone()));
        }
        if lines.len() == 1 && !self.values().is_empty() {
            lines.push("It needs no register of its own: it was merged into another value, or removed.".into());
        }
        Some(lines.join("\n"))
    }
}

/// The registers and slots of some values, with tuples as in assembly.
fn places(values: &[&Value]) -> String {
    let short = |place: &str| match place.strip_prefix('$').and_then(PhysReg::from_name) {
        Some(reg) if reg.size_in_bits() > 32 && place.contains("gpr") => {
            format!("{}[{}:{}]", &place[..5], reg.index(), reg.index() + reg.size_in_bits() / 32 - 1)
        }
        _ => place.into(),
    };
    values
        .iter()
        .flat_map(|value| &value.locations)
        .map(|location| short(&location.place))
        .collect::<Vec<_>>()
        .join(", ")
}

fn describe_opcode(opcode: Opcode) -> String {
    let desc = opcode.desc();
    let operands = desc.operands().iter().enumerate().map(|(index, operand)| {
        let name = operand.name().map_or_else(|| format!("operand {index}"), |name| name.name().into());
        let role = if index < desc.num_defs() { "out" } else { "in" };
        let tie = operand.tied_to().map(|def| format!(", tied to {def}")).unwrap_or_default();
        format!("  {index}  {name} ({role}, {:?}{tie})", operand.kind())
    });
    let implicit = [("reads", desc.implicit_uses()), ("writes", desc.implicit_defs())]
        .into_iter()
        .filter(|(_, regs)| !regs.is_empty());
    let implicit = implicit.map(|(verb, regs)| {
        format!("{verb} {}", regs.iter().map(|reg| format!("${}", reg.name())).collect::<Vec<_>>().join(", "))
    });
    [opcode.name().into()].into_iter().chain(operands).chain(implicit).collect::<Vec<String>>().join("\n")
}

pub async fn hover(compiler: &Compiler, document: &Document, position: Position) -> Outcome<Option<Hover>> {
    let Some((function, token)) = document.function_at(position.line).zip(document.token_at(position)) else {
        return Ok(None);
    };
    let text = match token.kind {
        Kind::Opcode => Opcode::from_name(token.name).map(describe_opcode),
        Kind::Value => {
            Allocated::of(compiler, document, function).await.and_then(|allocated| allocated.describe(token.name))
        }
        _ => None,
    };
    // Plain text, since names from the user's debug information must not be read as Markdown.
    let contents = text.map(|value| HoverContents::Markup(MarkupContent { kind: MarkupKind::PlainText, value }));
    Ok(contents.map(|contents| Hover { contents, range: Some(document.range(position.line, token.columns)) }))
}

fn hint(position: Position, label: String) -> InlayHint {
    let label = label.into();
    InlayHint {
        position,
        label,
        kind: None,
        text_edits: None,
        tooltip: None,
        padding_left: Some(true),
        padding_right: None,
        data: None,
    }
}

/// Each value's registers where it is written, and the pressure wherever it changes.
pub async fn hints(compiler: &Compiler, document: &Document, range: Range) -> Outcome<Vec<InlayHint>> {
    let mut hints = Vec::new();
    for function in document
        .functions
        .iter()
        .filter(|function| function.body <= range.end.line && range.start.line < function.lines.end)
    {
        let Some(allocated) = Allocated::of(compiler, document, function).await else { continue };
        let (session, run, after) = (compiler.session.clone(), allocated.run.clone(), Some("input".into()));
        let pressure =
            compiler.call(PressureQuery { session, run, function: function.name.clone(), after }).await?.report;
        let (values, mut shown) = (allocated.values(), None);
        let instructions =
            allocated.listing.iter().filter_map(|line| Some((line.input_line? - 1, line.position? as usize)));
        for (line, position) in instructions.filter(|(line, _)| (range.start.line..=range.end.line).contains(line)) {
            let text = document.line(line);
            for token in document.tokens(line).filter(|token| token.kind == Kind::Value && is_written(text, token)) {
                let Some(pieces) = allocated.printed_names.get(token.name).and_then(|printed| values.get(&**printed))
                else {
                    continue;
                };
                let end =
                    text[token.columns.end..].find([' ', ',']).map_or(text.len(), |length| token.columns.end + length);
                hints.push(hint(document.position(line, end), places(pieces)));
            }
            let counts = [&pressure.vgprs, &pressure.agprs, &pressure.sgprs]
                .map(|curve| curve.get(position).copied().unwrap_or(0));
            if shown.replace(counts) != Some(counts) {
                let agprs = if counts[1] > 0 { format!(" a{}", counts[1]) } else { String::new() };
                hints.push(hint(
                    document.position(line, text.len()),
                    format!("live v{}{agprs} s{}", counts[0], counts[2]),
                ));
            }
        }
    }
    Ok(hints)
}

fn summarize(resources: &Resources) -> String {
    let Resources { used, vgpr_spills, sgpr_spills, scratch_bytes, occupancy, limiter, .. } = resources;
    format!(
        "{} VGPRs, {} AGPRs, {} SGPRs · spills {vgpr_spills} VGPRs, {sgpr_spills} SGPRs · {scratch_bytes} B scratch · {occupancy} waves, limited by {}",
        used.vgprs,
        used.agprs,
        used.sgprs,
        limiter.name()
    )
}

/// On each function, its resources, which open the result, a way to the diff, and the checker's verdict.
pub async fn lenses(compiler: &Compiler, document: &Document) -> Outcome<Vec<CodeLens>> {
    let run = compiler.run(document, None, &[Include::Resources]).await;
    let checks = match run.as_ref().ok().and_then(|run| run.run.clone()) {
        Some(run) => compiler.call(RunCheck { session: compiler.session.clone(), run, function: None }).await.ok(),
        None => None,
    };
    let mut lenses = Vec::new();
    for function in &document.functions {
        let result = run.as_ref().map(|run| run.functions.iter().find(|result| result.name == function.name));
        let title = match result {
            Ok(Some(FunctionRun { resources: Some(resources), .. })) => summarize(resources),
            Ok(Some(FunctionRun { error: Some(message), .. })) | Err(mird_protocol::Error { message, .. }) => {
                message.lines().next().unwrap_or_default().into()
            }
            Ok(_) => "result".into(),
        };
        let arguments = vec![serde_json::json!({"uri": document.uri, "function": function.name})];
        let checked =
            checks.iter().flat_map(|it| &it.functions).find(|it| it.name == function.name && it.error.is_none());
        let verdict =
            checked.map(|it| [it.verdict.name()].into_iter().chain(it.reason()).collect::<Vec<_>>().join(": "));
        let titles = [title, "diff".into()].into_iter().chain(verdict);
        lenses.extend(titles.zip(crate::commands::NAMES.into_iter().cycle()).map(|(title, command)| CodeLens {
            range: document.span(function.name_line..function.name_line + 1),
            command: Some(Command::new(title, command.into(), Some(arguments.clone()))),
            data: None,
        }));
    }
    Ok(lenses)
}
