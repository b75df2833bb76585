//! Reads attributes and calling conventions.

use super::{Parser, Result};
use crate::attributes::Argument;
use crate::lexer::Kind;
use crate::{Attr, Attributes, CallingConv};

impl Parser<'_> {
    /// Reads any number of attributes and references to groups.
    pub(super) fn attributes(&mut self) -> Result<Attributes> {
        let mut attributes = Attributes::EMPTY;
        loop {
            match self.token.kind {
                Kind::String => {
                    let key = self.string()?;
                    let value = if self.eat(b'=') { self.string()? } else { "".into() };
                    attributes.insert_string(&key, &value);
                }
                Kind::Hash => {
                    let Some(number) = self.token.number() else { break };
                    self.advance();
                    // As in LLVM, a group that is not defined is empty.
                    if let Some(group) = self.module.attribute_groups.get(&number) {
                        attributes.merge(group);
                    }
                }
                _ => {
                    let Some(attr) = self.eat_keyword(Attr::from_name) else { break };
                    attributes.insert(attr);
                    if let Some(argument) = self.attribute_argument(attr)? {
                        attributes.push(argument);
                    }
                }
            }
        }
        Ok(attributes)
    }

    fn attribute_argument(&mut self, attr: Attr) -> Result<Option<Argument>> {
        use Attr::*;
        let read: fn(&mut Self, Attr) -> Result<Argument> = match attr {
            Align | StackAlign => |parser, attr| Ok(Argument::Int(attr, parser.alignment()?)),
            Dereferenceable | DereferenceableOrNull => |parser, attr| Ok(Argument::Int(attr, parser.number()?)),
            ByVal | ByRef | StructRet | ElementType | InAlloca | Preallocated => {
                |parser, attr| Ok(Argument::Type(attr, parser.ty()?))
            }
            _ => return Ok(self.parenthesized()?.map(|text| Argument::Text(attr, text.into()))),
        };
        let in_parentheses = !self.eat(b'=') && self.eat(b'(');
        let argument = read(self, attr)?;
        if in_parentheses {
            self.expect(b')')?;
        }
        Ok(Some(argument))
    }

    pub(super) fn calling_conv(&mut self) -> Result<CallingConv> {
        if self.eat_word("cc") {
            return Ok(CallingConv::from_number(self.number()?));
        }
        let numbered = |word: &str| word.strip_prefix("cc")?.parse().ok().map(CallingConv::from_number);
        Ok(self.eat_keyword(|word| CallingConv::from_name(word).or_else(|| numbered(word))).unwrap_or_default())
    }
}
