//! The two functions as one program over variables and places.

use std::ops::Range;

use indexmap::IndexSet;
use mird_mir::{Block, Inst};
use mird_target::UnitSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::cells::{Cells, Span};

/// An instruction that gives the same result wherever it meets the same inputs, so that it may be rematerialized.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Formula {
    /// Its opcode and constant operands.
    pub shape: u32,
    /// The number of the result's first cell. A narrowed load yields some of the cells of the load that it came from.
    pub first_part: u32,
    pub inputs: SmallVec<[Span; 4]>,
}

/// An index into [`Program::formulas`].
pub type FormulaId = u32;

/// One step. `inst` is an instruction of the output.
#[derive(Clone, Copy)]
pub enum Op {
    /// The input copies variables.
    Assign { to: Span, from: Span },
    /// The input evaluates a formula over variables.
    Compute { to: Span, formula: FormulaId },
    /// The input gives variables new values, which the output never computes.
    Invent { to: Span },
    /// The output copies places.
    Move { to: Span, from: Span },
    /// The output evaluates a formula over places. `twin` is the one that the input evaluates here, if any.
    Recompute { to: Span, formula: FormulaId, twin: Option<FormulaId>, inst: Inst },
    /// The output writes something to places that the input has no name for.
    Clobber { to: Span, inst: Inst },
    /// Both read, and must read the same.
    Read { variables: Span, places: Span, inst: Inst },
    /// Both write the same new values.
    Write { variables: Span, places: Span, inst: Inst },
    /// Both lose the registers of an entry of [`Program::clobbers`].
    Call { clobbers: u32, inst: Inst },
}

/// A stretch of a block through which the same lanes are active, whole-wave regions aside.
#[derive(Default)]
pub struct Node {
    /// Its block in the output.
    pub block: Option<Block>,
    pub ops: Range<usize>,
    /// Its part of [`Program::input_insts`].
    pub input_insts: Range<usize>,
    /// The write to EXEC that ends it. The next node is then its only successor.
    pub exec_write: Option<Inst>,
    pub successors: SmallVec<[usize; 2]>,
    pub predecessors: SmallVec<[usize; 2]>,
    /// The places that it writes in inactive lanes too.
    pub whole_wave_writes: Vec<Span>,
}

pub struct Program<'f> {
    pub variables: Cells<'f>,
    pub places: Cells<'f>,
    /// In reverse post-order.
    pub nodes: Vec<Node>,
    pub ops: Vec<Op>,
    pub input_insts: Vec<Inst>,
    pub formulas: IndexSet<Formula, FxBuildHasher>,
    pub clobbers: Vec<UnitSet>,
    /// The registers that no allocator hands out and no call changes.
    pub fixed: UnitSet,
}

impl Program<'_> {
    pub fn formula(&self, id: FormulaId) -> &Formula {
        &self.formulas[id as usize]
    }

    pub fn ops_of(&self, node: usize) -> &[Op] {
        &self.ops[self.nodes[node].ops.clone()]
    }
}
