//! Finds the names in one line of MIR, whether or not the line parses.

use std::ops::Range;

use mird_target::{Opcode, RegClass};

/// What a name stands for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    Value,
    Block,
    StackObject,
    FixedStackObject,
    Register,
    Opcode,
    Class,
    Global,
    Number,
    Keyword,
    Comment,
}

/// How each kind of name is introduced, the longer of two alike first.
const PREFIXES: [(&str, Option<Kind>); 13] = [
    ("%bb.", Some(Kind::Block)),
    ("bb.", Some(Kind::Block)),
    ("%stack.", Some(Kind::StackObject)),
    ("%fixed-stack.", Some(Kind::FixedStackObject)),
    ("%ir.", None),
    ("%ir-block.", None),
    ("%subreg.", None),
    ("%const.", None),
    ("%jump-table.", None),
    ("%", Some(Kind::Value)),
    ("$", Some(Kind::Register)),
    ("@", Some(Kind::Global)),
    ("!", None),
];
const KEYWORDS: [&str; 13] = [
    "implicit",
    "implicit-def",
    "def",
    "dead",
    "killed",
    "undef",
    "internal",
    "early-clobber",
    "renamable",
    "debug-use",
    "debug-location",
    "successors",
    "liveins",
];

#[derive(Clone, Debug)]
pub struct Token<'t> {
    pub kind: Kind,
    /// The name without its prefix: `3` for `%bb.3.loop`.
    pub name: &'t str,
    /// The bytes of the line from the prefix to the end of the name.
    pub columns: Range<usize>,
}

impl Token<'_> {
    pub fn name_columns(&self) -> Range<usize> {
        self.columns.end - self.name.len()..self.columns.end
    }
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

fn length_while(text: &str, test: impl Fn(char) -> bool) -> usize {
    text.find(|c| !test(c)).unwrap_or(text.len())
}

fn kind_of_word(word: &str, follows_colon: bool) -> Option<Kind> {
    match word {
        _ if word.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit()) => Some(Kind::Number),
        _ if follows_colon && RegClass::from_name(word).is_some() => Some(Kind::Class),
        _ if KEYWORDS.contains(&word) => Some(Kind::Keyword),
        _ => Opcode::from_name(word).map(|_| Kind::Opcode),
    }
}

/// The tokens of a line, in order.
pub fn scan(line: &str) -> impl Iterator<Item = Token<'_>> {
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            let (start, rest) = (next, &line[next..]);
            let first = rest.chars().next()?;
            if first == ';' || first == '#' {
                next = line.len();
                return Some(Token { kind: Kind::Comment, name: rest, columns: start..next });
            }
            let prefixed = PREFIXES.iter().find(|(prefix, _)| rest.starts_with(prefix));
            if prefixed.is_none() && !is_name_char(first) {
                let quoted = rest.strip_prefix(['"', '`']).and_then(|inside| inside.find(first));
                next += quoted.map_or(first.len_utf8(), |length| length + 2);
                continue;
            }
            let name_start = start + prefixed.map_or(0, |(prefix, _)| prefix.len());
            let end = name_start + length_while(&line[name_start..], is_name_char);
            // A sub-register index, or the name of a block or an object, belongs to what it follows.
            next = end + length_while(&line[end..], |c| is_name_char(c) || c == '.');
            let name = &line[name_start..end];
            if let Some(kind) =
                prefixed.map_or_else(|| kind_of_word(name, line[..start].ends_with(':')), |(_, kind)| *kind)
            {
                return Some(Token { kind, name, columns: start..end });
            }
        }
    })
}

/// Whether an instruction writes the value that a token names.
pub fn is_written(line: &str, token: &Token<'_>) -> bool {
    let flags = line[..token.columns.start].rsplit(',').next().unwrap_or_default();
    line.find(" = ").is_some_and(|equals| token.columns.start < equals)
        || flags.split_whitespace().any(|flag| flag == "def" || flag == "implicit-def")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_found_and_strings_passed_over() {
        let line = r#"undef %3.sub0:vreg_64 = INLINEASM &"; %4", -1, %stack.2.x, %ir.5, $exec ; é"#;
        let found: Vec<_> = scan(line).map(|token| (token.kind, token.name)).collect();
        let expected = [
            (Kind::Keyword, "undef"),
            (Kind::Value, "3"),
            (Kind::Class, "vreg_64"),
            (Kind::Opcode, "INLINEASM"),
            (Kind::Number, "-1"),
            (Kind::StackObject, "2"),
            (Kind::Register, "exec"),
            (Kind::Comment, "; é"),
        ];
        assert_eq!(found, expected);
    }
}
