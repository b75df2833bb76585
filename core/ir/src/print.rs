//! Prints names, types and constants as llc 22 does.

use std::fmt::Write;

use crate::constant::{negate_words, truncate_words};
use crate::{
    BlockId, Body, ConstId, Constant, ConstantExpr, Field, Flags, GlobalId, GlobalKind, LocalId, LocalName, MetadataId,
    MetadataKind, Module, Type, TypeId,
};

/// Writes bytes as they stand between the quotes of an IR string.
pub fn write_escaped(out: &mut String, bytes: &[u8]) {
    for &byte in bytes {
        match byte {
            b'\\' => out.push_str("\\\\"),
            b' '..=b'~' if byte != b'"' => out.push(byte.into()),
            _ => _ = write!(out, "\\{byte:02X}"),
        }
    }
}

/// Writes a name without its sigil, in quotes if it needs them.
pub fn write_name(out: &mut String, name: &str) {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_');
    if name.bytes().all(is_plain) && !name.starts_with(|first: char| first.is_ascii_digit()) {
        out.push_str(name);
    } else {
        out.push('"');
        write_escaped(out, name.as_bytes());
        out.push('"');
    }
}

fn write_list<T>(out: &mut String, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut String, T)) {
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            out.push_str(", ");
        }
        write(out, item);
    }
}

fn write_struct<T: Copy>(out: &mut String, packed: bool, fields: &[T], write: impl FnMut(&mut String, T)) {
    let padding = if fields.is_empty() { "" } else { " " };
    out.extend([if packed { "<{" } else { "{" }, padding]);
    write_list(out, fields.iter().copied(), write);
    out.extend([padding, if packed { "}>" } else { "}" }]);
}

fn write_wide_int(out: &mut String, words: &[u64], bits: u64) {
    const CHUNK: u128 = 10u128.pow(19);
    let mut words = words.to_vec();
    if words.last().is_some_and(|last| last >> ((bits - 1) % 64) != 0) {
        out.push('-');
        negate_words(&mut words);
        truncate_words(&mut words, bits);
    }
    let mut chunks = Vec::new();
    while words.iter().any(|&word| word != 0) {
        chunks.push(words.iter_mut().rev().fold(0, |remainder, word| {
            let dividend = remainder << 64 | u128::from(*word);
            *word = (dividend / CHUNK) as u64;
            dividend % CHUNK
        }));
    }
    _ = write!(out, "{}", chunks.pop().unwrap_or(0));
    for chunk in chunks.iter().rev() {
        _ = write!(out, "{chunk:019}");
    }
}

impl LocalName<'_> {
    /// Writes the name or number, without a sigil.
    pub fn write(self, out: &mut String) {
        match self {
            Self::Named(name) => write_name(out, name),
            Self::Slot(slot) => _ = write!(out, "{slot}"),
            Self::None => out.push_str("<badref>"),
        }
    }
}

impl Body {
    /// Writes `%ir.name` or `%ir.12`.
    pub fn write_mir_local(&self, out: &mut String, id: LocalId) {
        out.push_str("%ir.");
        self.local_name(id).write(out);
    }

    /// Writes `%ir-block.name` or `%ir-block.3`.
    pub fn write_mir_block(&self, out: &mut String, block: BlockId) {
        out.push_str("%ir-block.");
        self.block_name(block).write(out);
    }
}

impl Module {
    /// Writes `@name`, `@"odd name"` or `@3`.
    pub fn write_global(&self, out: &mut String, id: GlobalId) {
        out.push('@');
        let name = &self.global(id).name;
        if !name.is_empty() {
            return write_name(out, name);
        }
        // llc numbers variables first, then aliases, ifuncs and functions.
        let rank = |id: GlobalId| match self.global(id).kind {
            GlobalKind::Variable(_) => (0, id),
            GlobalKind::Alias(_) => (1, id),
            GlobalKind::IFunc(_) => (2, id),
            GlobalKind::Function(_) => (3, id),
        };
        let slot = self.numbered_globals.values().filter(|&&other| rank(other) < rank(id)).count();
        _ = write!(out, "{slot}");
    }

    /// A type's spelling.
    pub fn type_name(&self, ty: TypeId) -> String {
        let mut name = String::new();
        self.write_type(&mut name, ty);
        name
    }

    /// Writes a type.
    pub fn write_type(&self, out: &mut String, ty: TypeId) {
        match self.ty(ty) {
            Type::Void => out.push_str("void"),
            Type::Label => out.push_str("label"),
            Type::Metadata => out.push_str("metadata"),
            Type::Token => out.push_str("token"),
            Type::Int(bits) => _ = write!(out, "i{bits}"),
            Type::Float(kind) => out.push_str(kind.name()),
            Type::Pointer(0) => out.push_str("ptr"),
            Type::Pointer(space) => _ = write!(out, "ptr addrspace({space})"),
            Type::Vector { length, element } => _ = write!(out, "<{length} x {}>", self.type_name(*element)),
            Type::Array { length, element } => _ = write!(out, "[{length} x {}]", self.type_name(*element)),
            Type::Struct { name: Some(text), .. } | Type::Opaque(text) | Type::Target(text) => out.push_str(text),
            Type::Struct { fields, packed, .. } => {
                write_struct(out, *packed, fields, |out, field| self.write_type(out, field))
            }
            Type::Function { result, params, variadic } => {
                self.write_type(out, *result);
                out.push_str(" (");
                let params = params.iter().map(|&param| self.type_name(param));
                write_list(out, params.chain(variadic.then(|| "...".to_owned())), |out, name| out.push_str(&name));
                out.push(')');
            }
        }
    }

    /// Writes a constant after its type: `ptr addrspace(4) poison`, `float 1.000000e+00`.
    pub fn write_typed_constant(&self, out: &mut String, id: ConstId) {
        self.write_type(out, self.constant_type(id));
        out.push(' ');
        self.write_constant(out, id);
    }

    /// Writes a constant without its type.
    pub fn write_constant(&self, out: &mut String, id: ConstId) {
        let ty = self.constant_type(id);
        match self.constant(id) {
            Constant::Int(bits) if ty == TypeId::I1 => _ = write!(out, "{}", *bits != 0),
            Constant::Int(_) => _ = write!(out, "{}", self.signed_value(id).unwrap_or_default()),
            Constant::WideInt(words) => write_wide_int(out, words, self.size_in_bits(ty)),
            Constant::Float(bits) => {
                if let Type::Float(kind) = self.ty(ty) {
                    kind.write(out, *bits);
                }
            }
            Constant::Null => out.push_str(if ty == TypeId::TOKEN { "none" } else { "null" }),
            Constant::Zero => out.push_str("zeroinitializer"),
            Constant::Undef => out.push_str("undef"),
            Constant::Poison => out.push_str("poison"),
            Constant::Aggregate(members) => self.write_aggregate(out, id, members),
            Constant::Bytes(bytes) => {
                out.push_str("c\"");
                write_escaped(out, bytes);
                out.push('"');
            }
            Constant::Global(global) => self.write_global(out, *global),
            Constant::BlockAddress(function, block) => {
                out.push_str("blockaddress(");
                self.write_global(out, *function);
                out.extend([", ", block, ")"]);
            }
            Constant::Expr(expr) => self.write_expr(out, ty, expr),
            Constant::InlineAsm(asm) => {
                out.push_str(if asm.side_effects { "asm sideeffect \"" } else { "asm \"" });
                write_escaped(out, asm.text.as_bytes());
                out.push_str("\", \"");
                write_escaped(out, asm.constraints.as_bytes());
                out.push('"');
            }
        }
    }

    fn write_aggregate(&self, out: &mut String, id: ConstId, members: &[ConstId]) {
        let write = |out: &mut String, member| self.write_typed_constant(out, member);
        let is_number =
            |member| matches!(self.constant(member), Constant::Int(_) | Constant::WideInt(_) | Constant::Float(_));
        let (open, members, close) = match self.ty(self.constant_type(id)) {
            Type::Struct { packed, .. } => return write_struct(out, *packed, members, write),
            Type::Vector { .. } if self.splat_value(id).is_some_and(is_number) => ("splat (", &members[..1], ')'),
            Type::Vector { .. } => ("<", members, '>'),
            _ => ("[", members, ']'),
        };
        out.push_str(open);
        write_list(out, members.iter().copied(), write);
        out.push(close);
    }

    fn write_expr(&self, out: &mut String, ty: TypeId, expr: &ConstantExpr) {
        out.push_str(expr.opcode.name());
        if expr.flags.contains(Flags::IN_BOUNDS) {
            out.push_str(" inbounds");
        } else if expr.flags.contains(Flags::NUSW) {
            out.push_str(" nusw");
        }
        for (flag, word) in [(Flags::NUW, " nuw"), (Flags::NSW, " nsw")] {
            if expr.flags.contains(flag) {
                out.push_str(word);
            }
        }
        out.push_str(" (");
        if let Some(source) = expr.source_type {
            self.write_type(out, source);
            out.push_str(", ");
        }
        write_list(out, &expr.operands, |out, &operand| self.write_typed_constant(out, operand));
        if expr.opcode.is_cast() {
            out.push_str(" to ");
            self.write_type(out, ty);
        }
        out.push(')');
    }

    /// Writes a reference to a node: `!12` by llc's numbering, or the node itself if it is a
    /// `!DIExpression`, a string, a constant or a `!DILocation` that has no number.
    ///
    /// For any other node that the IR does not use, llc prints an address. That cannot be read
    /// back, so this writes its number in [`Module::renumbered_text`].
    pub fn write_metadata(&self, out: &mut String, id: MetadataId) {
        let node = self.metadata(id);
        if let Some(slot) =
            node.filter(|node| node.kind != MetadataKind::Expression).and_then(|_| self.metadata_slot(id))
        {
            _ = write!(out, "!{slot}");
            return;
        }
        match (node, self.metadata_number(id)) {
            (Some(node), _) if node.kind == MetadataKind::Location => self.write_location(out, id),
            (Some(node), number) if number.is_none() || node.kind == MetadataKind::Expression => {
                let (open, close) = match node.kind {
                    MetadataKind::String | MetadataKind::Constant => (["", "", ""], ""),
                    MetadataKind::Tuple => (["!{", "", ""], "}"),
                    kind => (["!", kind.name(), "("], ")"),
                };
                out.extend(open);
                write_list(out, &node.fields, |out, field| self.write_field(out, field));
                out.push_str(close);
            }
            _ => _ = write!(out, "!{}", self.printed_number(id).unwrap_or_default()),
        }
    }

    fn write_location(&self, out: &mut String, id: MetadataId) {
        let Some(location) = self.debug_location(id) else { return };
        // A numbered node is never written out in full here, so a cycle of them cannot recurse.
        let write_part = |out: &mut String, part| match self.printed_number(part) {
            Some(number) => _ = write!(out, "!{number}"),
            None => self.write_metadata(out, part),
        };
        _ = write!(out, "!DILocation(line: {}", location.line);
        if location.column != 0 {
            _ = write!(out, ", column: {}", location.column);
        }
        out.push_str(", scope: ");
        write_part(out, location.scope);
        if let Some(call) = location.inlined_at {
            out.push_str(", inlinedAt: ");
            write_part(out, call);
        }
        if self.metadata(id).and_then(|node| node.str("isImplicitCode")) == Some("true") {
            out.push_str(", isImplicitCode: true");
        }
        out.push(')');
    }

    fn write_field(&self, out: &mut String, field: &Field) {
        match field {
            Field::Null => out.push_str("null"),
            Field::Node(id) => self.write_metadata(out, *id),
            Field::String(text) => {
                out.push_str("!\"");
                write_escaped(out, text.as_bytes());
                out.push('"');
            }
            Field::Constant(id) => self.write_typed_constant(out, *id),
            Field::Int(value) => _ = write!(out, "{value}"),
            Field::Word(word) => out.push_str(word),
        }
    }
}
