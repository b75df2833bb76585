//! An input file, and the loading of its functions.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use mird_ir::{GlobalId, Linkage};
use mird_mir::Function;
use mird_mir::parse::{Error, Source, Target};

use crate::{Failure, guard};

/// One function of a [`Unit`].
#[derive(Clone, Debug)]
pub struct Member {
    /// Its name.
    pub name: Arc<str>,
    /// Its IR function, unless the module lacks it.
    pub global: Option<GlobalId>,
    /// Its MIR document. Empty if it has only IR.
    pub range: Range<usize>,
    document: Option<usize>,
}

/// A MIR or IR file, split into functions that have not been parsed yet.
pub struct Unit {
    source: Source,
    members: Vec<Member>,
    is_ir: bool,
}

impl Unit {
    /// Splits a file. It is MIR if a line starts a YAML document or is a `name:` key, and IR otherwise.
    pub fn open(text: Arc<String>, target: &Target) -> Result<Unit, Error> {
        let mut lines = text.trim_start_matches('\u{feff}').lines();
        let is_ir = !lines.any(|line| line.starts_with("---") || line.starts_with('#') || is_name_key(line));
        let source = if is_ir { Source::open_ir(text.clone(), target) } else { Source::open(text.clone(), target) };
        let source = source.map_err(|error| with_hint(error, &text))?;
        Ok(Unit { members: members(&source), source, is_ir })
    }

    /// The file as it was split.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Whether the file is LLVM IR rather than MIR.
    pub fn is_ir(&self) -> bool {
        self.is_ir
    }

    /// The functions, in the order in which llc prints them.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// Parses and verifies one function.
    pub fn load(&self, member: &Member) -> Result<Function, Failure> {
        guard("the parser", || {
            let parsed = match (member.document, member.global) {
                (Some(document), _) => self.source.parse_function(document),
                (None, global) => self.source.empty_function(global.expect("a member has a document or IR")),
            };
            let parsed = parsed.map_err(|error| with_hint(error, &self.source.text()[member.range.clone()]));
            let mut f =
                parsed.map_err(|error| Failure::input(error.message, error.offset.checked_sub(member.range.start)))?;
            f.reserved = mird_isa::reserved_units(&f);
            verify(&f, "in the input")?;
            Ok(f)
        })
    }

    /// Appends the document that holds the IR module, if the file has one.
    pub fn print_ir(&self, out: &mut String) {
        out.extend(self.ir_document());
    }

    /// That document, in pieces. Its metadata is renumbered if the printed functions need that.
    pub fn ir_document(&self) -> Vec<Cow<'_, str>> {
        let (text, module) = (self.source.text(), self.source.module());
        let Some(range) = self.source.ir_range() else { return Vec::new() };
        let names_metadata =
            self.is_ir || text[range.end..].split('!').skip(1).any(|rest| rest.starts_with(char::is_numeric));
        let mut ir = if names_metadata { module.renumbered_text() } else { module.text().into() };
        if self.is_ir || ir.contains('\r') {
            let indent = if self.is_ir { "  " } else { "" };
            ir = ir.trim_start_matches('\u{feff}').lines().flat_map(|line| [indent, line, "\n"]).collect();
        }
        let end = if ir.ends_with('\n') || ir.is_empty() { "...\n" } else { "\n...\n" };
        vec!["--- |\n".into(), ir, end.into()]
    }
}

/// Points out a likely cause of a syntax error that cannot be seen on the screen.
fn with_hint(mut error: Error, text: &str) -> Error {
    if text.contains('\u{a0}') {
        error.message += "; the text has no-break spaces (U+00A0), as pasting from a web page can leave";
    }
    error
}

fn is_name_key(line: &str) -> bool {
    line.strip_prefix("name:").is_some_and(|rest| !rest.trim().is_empty() && !rest.trim().starts_with(';'))
}

/// The module's definitions, then the documents that are not the first for one of them.
fn members(source: &Source) -> Vec<Member> {
    let (module, documents) = (source.module(), source.documents());
    let of_document = |index: usize| {
        let document = &documents[index];
        Member {
            name: document.name.clone(),
            global: document.global,
            range: document.range.clone(),
            document: Some(index),
        }
    };
    let mut first: HashMap<_, _> =
        documents.iter().enumerate().rev().map(|(index, document)| (document.global, index)).collect();
    let defined = module.functions().filter(|(id, function)| {
        function.is_definition() && module.global(*id).linkage != Linkage::AvailableExternally
    });
    let mut members: Vec<_> = defined
        .map(|(id, _)| match first.remove(&Some(id)) {
            Some(index) => of_document(index),
            None => {
                Member { name: module.global(id).name.as_ref().into(), global: Some(id), range: 0..0, document: None }
            }
        })
        .collect();
    let mut is_listed = vec![false; documents.len()];
    members.iter().filter_map(|member| member.document).for_each(|index| is_listed[index] = true);
    members.extend((0..documents.len()).filter(|index| !is_listed[*index]).map(of_document));
    members
}

/// Fails with the verifier's first finding.
pub(crate) fn verify(f: &Function, when: &str) -> Result<(), Failure> {
    let Some(fault) = mird_analysis::verify::verify(f).into_iter().next() else { return Ok(()) };
    Err(Failure::at(f, fault.place(f), format!("bad machine code {when}: {}", fault.describe(f))))
}
