//! Reads everything at the top level of a module but bodies and numbered metadata.

use std::sync::OnceLock;

use super::skim::{self, Entity, Sort};
use super::{NamedType, Parser, Result, Symbol, calls};
use crate::lexer::Kind;
use crate::{
    Attr, Attributes, Function, Global, GlobalId, GlobalKind, Linkage, Module, Param, Type, TypeId, Variable,
    Visibility,
};

/// The only `Debug Info Version` whose information llc keeps.
const DEBUG_INFO_VERSION: u64 = 3;

/// Fills `module` from its text, which starts at `start`.
pub(crate) fn read_declarations(module: &mut Module, start: usize) -> Result<()> {
    let text = module.text.clone();
    let skim::Outline { entities, mut nodes } = skim::outline(&text[..module.range.end], start)?;
    nodes.sort_by_key(|node| node.number);
    if let Some(pair) = nodes.windows(2).find(|pair| pair[0].number == pair[1].number) {
        return Err(module.error_at(pair[1].offset as usize, format!("`!{}` is defined twice", pair[1].number)).into());
    }
    module.numbered_nodes = nodes;
    define_names(module, &entities)?;
    for entity in entities.iter().filter(|entity| entity.sort == Sort::AttributeGroup) {
        let (number, attributes) = read(module, entity, Parser::attribute_group)?;
        module.attribute_groups.entry(number).or_default().merge(&attributes);
    }
    for entity in &entities {
        read_entity(module, entity)?;
    }
    calls::declare_called_intrinsics(module, entities.iter().filter_map(|entity| entity.body.clone()));
    module.has_debug_info = module.module_flag_int("Debug Info Version") == Some(DEBUG_INFO_VERSION);
    Ok(())
}

fn define_names(module: &mut Module, entities: &[Entity]) -> Result<()> {
    for entity in entities {
        let id = GlobalId((module.named_globals.len() + module.numbered_globals.len()) as u32);
        let is_taken = match (entity.sort, Symbol::of(&entity.name)) {
            (Sort::Function | Sort::Variable, Symbol::Named(name)) => module.named_globals.insert(name, id).is_some(),
            (Sort::Function | Sort::Variable, Symbol::Numbered(slot)) => {
                module.numbered_globals.insert(slot, id).is_some()
            }
            (Sort::Type, symbol) => {
                let mut parser = Parser::new(module, entity.span.start);
                parser.advance();
                parser.expect(b'=')?;
                parser.expect_word("type")?;
                let definition = NamedType { offset: parser.token.start, resolved: OnceLock::new() };
                module.named_types.insert(symbol, definition).is_some()
            }
            _ => false,
        };
        if is_taken {
            return Err(module.error_at(entity.name.start, format!("`{}` is defined twice", entity.name.text)).into());
        }
    }
    Ok(())
}

/// Runs `read` on an entity, and checks that it reads all of it.
fn read<'a, T>(module: &'a Module, entity: &Entity, read: impl FnOnce(&mut Parser<'a>) -> Result<T>) -> Result<T> {
    let mut parser = Parser::over(module, &module.text[..entity.span.end], entity.span.start);
    let value = read(&mut parser)?;
    if parser.token.kind == Kind::End { Ok(value) } else { parser.expected("the end of the declaration") }
}

fn read_entity(module: &mut Module, entity: &Entity) -> Result<()> {
    match entity.sort {
        Sort::Function => module.globals.push(read(module, entity, |parser| parser.function(entity))?),
        Sort::Variable => module.globals.push(read(module, entity, |parser| parser.variable(entity))?),
        Sort::Type => _ = Parser::new(module, entity.span.start).named_type(&entity.name)?,
        Sort::NamedMetadata => {
            let nodes = read(module, entity, |parser| {
                parser.advance();
                b"=!{".iter().try_for_each(|&punct| parser.expect(punct))?;
                parser.list(b'}', Parser::node_reference)
            })?;
            module.named_nodes.push((entity.name.text.into(), nodes));
        }
        Sort::Setting => {
            let (key, value) = read(module, entity, |parser| {
                parser.eat_word("target");
                let key = parser.advance().text.to_owned();
                parser.expect(b'=')?;
                Ok((key, parser.string()?.into_owned()))
            })?;
            match &*key {
                "triple" => module.triple = Some(value),
                "source_filename" => module.source_filename = Some(value),
                "datalayout" => {}
                _ => return Err(module.error_at(entity.span.start, format!("unknown target property `{key}`")).into()),
            }
        }
        Sort::AttributeGroup | Sort::Ignored => {}
    }
    Ok(())
}

/// The keywords that open any global's declaration.
struct Prefix {
    linkage: Option<Linkage>,
    visibility: Visibility,
    dso_local: bool,
}

impl Prefix {
    fn into_global(self, entity: &Entity, value_type: TypeId, suffix: Suffix, kind: GlobalKind) -> Global {
        let linkage = self.linkage.unwrap_or(Linkage::External);
        let is_hidden = self.visibility != Visibility::Default && linkage != Linkage::ExternWeak;
        Global {
            name: if entity.name.number().is_some() { Box::default() } else { entity.name.unescaped().into() },
            linkage,
            visibility: self.visibility,
            dso_local: self.dso_local || linkage.is_local() || is_hidden,
            address_space: suffix.address_space,
            value_type,
            align: suffix.attributes.int(Attr::Align),
            attachments: suffix.attachments,
            span: entity.span.clone(),
            kind,
        }
    }
}

/// The properties that close any global's declaration.
#[derive(Default)]
struct Suffix {
    address_space: u32,
    attributes: Attributes,
    attachments: Vec<(Box<str>, crate::MetadataId)>,
}

impl Parser<'_> {
    fn attribute_group(&mut self) -> Result<(u32, Attributes)> {
        self.advance();
        let Some(number) = self.token.number().filter(|_| self.token.kind == Kind::Hash) else {
            return self.expected("a group's number");
        };
        self.advance();
        self.expect(b'=')?;
        self.expect(b'{')?;
        let attributes = self.attributes()?;
        if self.eat(b'}') { Ok((number, attributes)) } else { self.expected("an attribute") }
    }

    fn prefix(&mut self) -> Result<Prefix> {
        let linkage = self.eat_keyword(Linkage::from_name);
        let dso_local = !self.eat_word("dso_preemptable") && self.eat_word("dso_local");
        let visibility = self.eat_keyword(Visibility::from_name).unwrap_or(Visibility::Default);
        while matches!(self.word(), "dllimport" | "dllexport" | "thread_local" | "unnamed_addr" | "local_unnamed_addr")
        {
            self.advance();
            self.parenthesized()?;
        }
        Ok(Prefix { linkage, visibility, dso_local })
    }

    fn global_attachments(&mut self, suffix: &mut Suffix) -> Result<()> {
        while self.token.kind == Kind::Metadata {
            let kind = self.advance().text.into();
            suffix.attachments.push((kind, self.node_reference()?));
        }
        Ok(())
    }

    fn suffix(&mut self, suffix: &mut Suffix) -> Result<()> {
        loop {
            let start = self.token.start;
            self.eat(b',');
            suffix.address_space = self.address_space()?.unwrap_or(suffix.address_space);
            suffix.attributes.merge(&self.attributes()?);
            self.global_attachments(suffix)?;
            match self.word() {
                "section" | "partition" | "gc" | "code_model" => {
                    self.advance();
                    self.string()?;
                }
                "prefix" | "prologue" | "personality" => {
                    self.advance();
                    self.typed_constant()?;
                }
                "comdat"
                | "prefalign"
                | "unnamed_addr"
                | "local_unnamed_addr"
                | "no_sanitize_address"
                | "no_sanitize_hwaddress"
                | "sanitize_address_dyninit" => {
                    self.advance();
                    self.parenthesized()?;
                }
                _ if self.token.start == start => return Ok(()),
                _ => {}
            }
        }
    }

    fn variable(&mut self, entity: &Entity) -> Result<Global> {
        self.advance();
        self.expect(b'=')?;
        let prefix = self.prefix()?;
        let mut suffix = Suffix { address_space: self.address_space()?.unwrap_or(0), ..Suffix::default() };
        let externally_initialized = self.eat_word("externally_initialized");
        let sort = self.word();
        if !matches!(sort, "global" | "constant" | "alias" | "ifunc") {
            return self.expected("`global`, `constant`, `alias` or `ifunc`");
        }
        self.advance();
        let value_type = self.ty()?;
        let kind = if matches!(sort, "alias" | "ifunc") {
            self.expect(b',')?;
            let target = self.aliasee()?;
            suffix.address_space = self.module.address_space(self.module.constant_type(target)).unwrap_or(0);
            self.suffix(&mut suffix)?;
            if sort == "alias" { GlobalKind::Alias(target) } else { GlobalKind::IFunc(target) }
        } else {
            let is_declared = matches!(prefix.linkage, Some(Linkage::External | Linkage::ExternWeak));
            let initializer = if is_declared { None } else { Some(self.constant(value_type)?) };
            self.suffix(&mut suffix)?;
            let attributes = suffix.attributes.clone();
            GlobalKind::Variable(Variable {
                is_constant: sort == "constant",
                externally_initialized,
                initializer,
                attributes,
            })
        };
        Ok(prefix.into_global(entity, value_type, suffix, kind))
    }

    /// Reads an alias's target, which needs no type before it if it is an expression.
    fn aliasee(&mut self) -> Result<crate::ConstId> {
        match self.eat_keyword(crate::Opcode::from_name) {
            Some(opcode) => self.constant_expr(opcode),
            None => self.typed_constant(),
        }
    }

    fn param(&mut self) -> Result<Option<Param>> {
        if self.eat_word("...") {
            return Ok(None);
        }
        let ty = self.argument_type()?;
        let attributes = self.attributes()?;
        let name_offset = (self.token.kind == Kind::Local).then(|| self.advance().start);
        Ok(Some(Param { ty, attributes, name_offset }))
    }

    fn function(&mut self, entity: &Entity) -> Result<Global> {
        self.advance();
        let mut suffix = Suffix::default();
        self.global_attachments(&mut suffix)?;
        let prefix = self.prefix()?;
        let calling_conv = self.calling_conv()?;
        let return_attributes = self.attributes()?;
        let return_type = self.ty()?;
        self.take(Kind::Global, "the function's name")?;
        self.expect(b'(')?;
        let params = self.list(b')', Self::param)?;
        let variadic = matches!(params.last(), Some(None));
        let params: Vec<_> = params.into_iter().flatten().collect();
        self.suffix(&mut suffix)?;
        let signature =
            Type::Function { result: return_type, params: params.iter().map(|param| param.ty).collect(), variadic };
        let function = Function {
            calling_conv,
            linkage: prefix.linkage.unwrap_or(Linkage::External),
            attributes: suffix.attributes.clone(),
            return_type,
            return_attributes,
            params,
            variadic,
            body_span: entity.body.clone(),
            body: OnceLock::new(),
        };
        Ok(prefix.into_global(entity, self.module.intern_type(signature), suffix, GlobalKind::Function(function)))
    }
}
