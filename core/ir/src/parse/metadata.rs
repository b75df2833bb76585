//! Reads metadata.

use super::{Parser, Result};
use crate::lexer::Kind;
use crate::{Field, Metadata, MetadataId, MetadataKind, TypeId};

impl Parser<'_> {
    /// Reads `!12` or a node written in place.
    pub fn node_reference(&mut self) -> Result<MetadataId> {
        let start = self.token.start;
        if let Some(number) = self.token.number().filter(|_| self.token.kind == Kind::Metadata) {
            self.advance();
            let found = self.module.metadata_by_number(number);
            return found.map_or_else(|| self.fail_at(start, format!("`!{number}` is not defined")), Ok);
        }
        let node = self.nested(Self::node)?;
        Ok(self.module.intern_metadata_at(node, start))
    }

    /// Reads `!{…}` or `!DIKind(…)`.
    pub fn node(&mut self) -> Result<Metadata> {
        let distinct = self.eat_word("distinct");
        if self.eat(b'!') {
            self.expect(b'{')?;
            let fields = self.list(b'}', Self::tuple_field)?;
            return Ok(Metadata { distinct, ..Metadata::positional(MetadataKind::Tuple, fields) });
        }
        let Some(kind) = MetadataKind::from_name(self.token.text).filter(|_| self.token.kind == Kind::Metadata) else {
            return self.expected("a metadata node");
        };
        self.advance();
        self.expect(b'(')?;
        let mut names = String::new();
        let fields = self.list(b')', |parser| match kind {
            MetadataKind::Expression => parser.plain_field(),
            MetadataKind::ArgList => parser.tuple_field(),
            _ => {
                names.extend([parser.take(Kind::Label, "a field's name")?.text, ","]);
                parser.named_field()
            }
        })?;
        Ok(Metadata { kind, distinct, fields: fields.into(), field_names: names.into() })
    }

    pub(super) fn at_metadata(&self) -> bool {
        self.token.kind == Kind::Metadata || self.at(b'!') || self.word() == "distinct"
    }

    pub(super) fn tuple_field(&mut self) -> Result<Field> {
        if self.eat_word("null") {
            Ok(Field::Null)
        } else if self.at(b'!') && self.peek().kind == Kind::String {
            self.advance();
            Ok(Field::String(self.string()?.into()))
        } else if self.at_metadata() {
            self.node_reference().map(Field::Node)
        } else {
            self.typed_constant().map(Field::Constant)
        }
    }

    fn named_field(&mut self) -> Result<Field> {
        let word = self.word();
        let is_int_type = word.strip_prefix('i').is_some_and(|bits| bits.parse::<u32>().is_ok());
        match self.token.kind {
            Kind::String => Ok(Field::String(self.string()?.into())),
            Kind::Word if !matches!(word, "null" | "distinct") && !is_int_type && TypeId::common(word).is_none() => {
                self.plain_field()
            }
            Kind::Punct(b'{') => {
                self.advance();
                let fields = self.nested(|parser| parser.list(b'}', Self::tuple_field))?;
                Ok(Field::Node(self.module.intern_metadata(Metadata::positional(MetadataKind::Tuple, fields))))
            }
            _ => self.tuple_field(),
        }
    }

    /// Reads a number, a keyword, or flags joined by `|`.
    fn plain_field(&mut self) -> Result<Field> {
        let start = self.take(Kind::Word, "a number or a keyword")?.start;
        // AMD's compilers write operations with arguments, such as `DIOpArg(0, i32)`.
        self.parenthesized()?;
        while self.eat(b'|') {
            self.take(Kind::Word, "a flag")?;
        }
        let text = self.text_from(start);
        Ok(text.parse().map_or_else(|_| Field::Word(text.into()), Field::Int))
    }
}
