//! The module's text with llc's metadata numbers, so that it agrees with the machine functions printed after it.

use std::borrow::Cow;
use std::fmt::Write;

use crate::lexer::{Kind, Lexer};
use crate::{MetadataId, Module};

/// Nodes that llc leaves out are numbered from this far past its own, which leaves room for a function's nodes.
const SPARE_DISTANCE: u32 = 1_000_000;

impl Module {
    /// The number that a node has in [`Module::renumbered_text`].
    pub(crate) fn printed_number(&self, id: MetadataId) -> Option<u32> {
        let spare = |number| if self.numbering().differs_from_text { self.spare_number(id) } else { number };
        self.metadata_slot(id).or_else(|| self.metadata_number(id).map(spare))
    }

    fn spare_number(&self, id: MetadataId) -> u32 {
        self.metadata_slot_count() + SPARE_DISTANCE + id.0
    }

    /// The IR as it was given, but with the numbers that [`Module::write_metadata`] writes.
    pub fn renumbered_text(&self) -> Cow<'_, str> {
        let text = self.text();
        if self.numbered_nodes.is_empty() || !self.numbering().differs_from_text {
            return text.into();
        }
        let (mut lexer, mut out, mut copied) = (Lexer::new(text, 0), String::with_capacity(text.len()), 0);
        while let token = lexer.next_token()
            && token.kind != Kind::End
        {
            let number = token.number().filter(|_| token.kind == Kind::Metadata);
            let Some(id) = number.and_then(|number| self.metadata_by_number(number)) else { continue };
            let is_definition = text[lexer.position..].trim_start().starts_with('=');
            let repeats_another = is_definition && self.canonical_metadata(id) != id;
            let printed = self.printed_number(id).filter(|_| !repeats_another).unwrap_or_else(|| self.spare_number(id));
            _ = write!(out, "{}!{printed}", &text[copied..token.start]);
            copied = lexer.position;
        }
        (out + &text[copied..]).into()
    }
}
