//! Functions, variables and aliases, as their declarations describe them.

use std::ops::Range;
use std::sync::OnceLock;

use crate::keywords::keywords;
use crate::{Attributes, Body, CallingConv, ConstId, Error, MetadataId, TypeId};

keywords! {
    /// How a global links with others of its name.
    Linkage:
    External "external", Private "private", Internal "internal",
    AvailableExternally "available_externally", LinkOnce "linkonce", LinkOnceOdr "linkonce_odr",
    Weak "weak", WeakOdr "weak_odr", Common "common", Appending "appending", ExternWeak "extern_weak",
}

impl Linkage {
    /// Whether no other module can name the global.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Private | Self::Internal)
    }

    /// Whether the linker may put a definition that behaves differently in its place.
    pub fn is_interposable(self) -> bool {
        matches!(self, Self::LinkOnce | Self::Weak | Self::Common | Self::ExternWeak)
    }

    /// Whether the code that runs is the code compiled from this very definition.
    pub fn is_exact(self) -> bool {
        matches!(self, Self::External | Self::Private | Self::Internal | Self::Appending)
    }
}

keywords! {
    /// Who sees a global's symbol.
    Visibility: Default "default", Hidden "hidden", Protected "protected",
}

/// Something with an address and an `@` name.
#[derive(Debug)]
pub struct Global {
    /// The name, without `@` or escapes. Empty for a numbered global.
    pub name: Box<str>,
    /// How it links.
    pub linkage: Linkage,
    /// Who sees it.
    pub visibility: Visibility,
    /// Whether it resolves within the linked object, as written or as its linkage implies.
    pub dso_local: bool,
    /// Where it lives.
    pub address_space: u32,
    /// The type of what is at its address: a function's signature or a variable's content.
    pub value_type: TypeId,
    /// Its `align`, in bytes.
    pub align: Option<u64>,
    /// Its metadata, by kind without the `!`.
    pub attachments: Vec<(Box<str>, MetadataId)>,
    /// Its declaration in the text, without a function's body.
    pub span: Range<usize>,
    /// What sort of global it is.
    pub kind: GlobalKind,
}

impl Global {
    /// The metadata of one kind, such as `dbg` or `absolute_symbol`.
    pub fn attachment(&self, kind: &str) -> Option<MetadataId> {
        self.attachments.iter().find(|(name, _)| **name == *kind).map(|&(_, node)| node)
    }

    /// Whether its definition is in another module.
    pub fn is_declaration(&self) -> bool {
        match &self.kind {
            GlobalKind::Function(function) => !function.is_definition(),
            GlobalKind::Variable(variable) => variable.initializer.is_none(),
            GlobalKind::Alias(_) | GlobalKind::IFunc(_) => false,
        }
    }
}

/// The sorts of global.
#[derive(Debug)]
pub enum GlobalKind {
    /// A function.
    Function(Function),
    /// A variable.
    Variable(Variable),
    /// Another name for this address.
    Alias(ConstId),
    /// A function that this resolver picks at load time.
    IFunc(ConstId),
}

/// What only a variable has.
#[derive(Debug)]
pub struct Variable {
    /// Whether it is never written.
    pub is_constant: bool,
    /// Whether something outside the program may set it before the program starts.
    pub externally_initialized: bool,
    /// Its first value. None for a declaration.
    pub initializer: Option<ConstId>,
    /// Its attributes.
    pub attributes: Attributes,
}

/// A function's signature and attributes. [`Module::body`](crate::Module::body) has its code.
#[derive(Debug)]
pub struct Function {
    /// Its calling convention.
    pub calling_conv: CallingConv,
    /// How it links; the same as in its [`Global`].
    pub linkage: Linkage,
    /// Its own attributes, with groups resolved.
    pub attributes: Attributes,
    /// What it returns.
    pub return_type: TypeId,
    /// The attributes of its result.
    pub return_attributes: Attributes,
    /// Its fixed parameters.
    pub params: Vec<Param>,
    /// Whether more arguments may follow.
    pub variadic: bool,
    /// Its body in the text, from `{` to `}`. Empty for a dummy, and None for a declaration.
    pub body_span: Option<Range<usize>>,
    pub(crate) body: OnceLock<Result<Box<Body>, Error>>,
}

impl Function {
    /// Whether it has a body.
    pub fn is_definition(&self) -> bool {
        self.body_span.is_some()
    }

    /// The same signature, with a string attribute added or replaced.
    pub fn with_attribute(&self, key: &str, value: &str) -> Function {
        let mut attributes = self.attributes.clone();
        attributes.insert_string(key, value);
        let (return_attributes, params) = (self.return_attributes.clone(), self.params.clone());
        Function {
            attributes,
            return_attributes,
            params,
            body_span: self.body_span.clone(),
            body: OnceLock::new(),
            ..*self
        }
    }
}

/// A function's parameter.
#[derive(Clone, Debug)]
pub struct Param {
    /// Its type.
    pub ty: TypeId,
    /// Its attributes.
    pub attributes: Attributes,
    /// Where its `%name` is in the text, if it has one.
    pub(crate) name_offset: Option<usize>,
}
