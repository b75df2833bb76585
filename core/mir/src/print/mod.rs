//! Prints machine functions byte for byte as llc does.

mod body;
mod cfi;
mod head;
mod info;
mod ir_names;
mod memory;
mod operand;
mod own_nodes;
mod yaml;

use crate::{Function, Inst};

const PIECE_BYTES: usize = 32 << 10;

/// Appends a function's YAML document, from `---` to `...`. `simplify` is `-simplify-mir`.
pub fn function(f: &Function, simplify: bool, out: &mut String) {
    Printer::new(f, simplify, out).document();
}

/// Like [`function`], but hands the text on in pieces of whole lines, and never holds all of it.
pub fn function_in_pieces(f: &Function, simplify: bool, emit: &mut dyn FnMut(&str)) {
    let mut rest = String::with_capacity(2 * PIECE_BYTES);
    Printer { emit: Some(&mut *emit), ..Printer::new(f, simplify, &mut rest) }.document();
    emit(&rest);
}

/// Appends a function's blocks and instructions, and tells `visit` where in `out` each instruction's line starts.
pub fn body(f: &Function, out: &mut String, mut visit: impl FnMut(Inst, usize)) {
    Printer::new(f, false, out).blocks(&mut visit);
}

/// One instruction, as it would stand in the body.
pub fn inst(f: &Function, inst: Inst) -> String {
    let mut out = String::new();
    Printer::new(f, false, &mut out).inst(f.inst(inst));
    out
}

/// A virtual register's printed name, such as `%5` or `%sum`.
pub fn vreg(f: &Function, reg: crate::VReg) -> String {
    let mut out = String::new();
    Printer::new(f, false, &mut out).reg(reg.into());
    out
}

/// A stack object's printed id, such as `%stack.2`.
pub fn frame_index(f: &Function, index: crate::FrameIndex) -> String {
    let mut out = String::new();
    Printer::new(f, false, &mut out).unnamed_frame_index(index);
    out
}

struct Printer<'a> {
    f: &'a Function,
    simplify: bool,
    out: &'a mut String,
    own_nodes: own_nodes::OwnNodes,
    emit: Option<&'a mut dyn FnMut(&str)>,
}

impl<'a> Printer<'a> {
    fn new(f: &'a Function, simplify: bool, out: &'a mut String) -> Printer<'a> {
        Printer { f, simplify, out, own_nodes: Default::default(), emit: None }
    }

    fn document(&mut self) {
        self.own_nodes = own_nodes::find(self.f);
        self.text("---\n").head();
        self.body();
        self.text("...\n");
    }

    /// Hands on the text so far, if there is enough and someone takes it. Only for the start of a line.
    #[inline]
    fn end_piece(&mut self) {
        if let Some(emit) = self.emit.as_mut().filter(|_| self.out.len() >= PIECE_BYTES) {
            emit(self.out);
            self.out.clear();
        }
    }

    #[inline]
    fn text(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }

    #[inline]
    fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.text(itoa::Buffer::new().format(number))
    }

    fn display(&mut self, value: impl std::fmt::Display) -> &mut Self {
        use std::fmt::Write;
        write!(self.out, "{value}").expect("a string takes any text");
        self
    }

    /// Prints each item, with a comma between them.
    #[inline]
    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut print: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.text(", ");
            }
            print(self, item);
        }
    }

    /// What `print` prints, as a string of its own.
    fn capture(&self, print: impl FnOnce(&mut Printer<'_>)) -> String {
        let mut out = String::new();
        print(&mut Printer::new(self.f, self.simplify, &mut out));
        out
    }
}
