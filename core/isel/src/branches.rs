//! Branches, the edges that they make, and phis.

use mird_ir::{BlockId, Inst, Value};
use mird_mir::{Block, DebugLoc, Probability, VReg};
use mird_target::op;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::emit::{MAX_OPERANDS, def, read};
use crate::translator::{Result, Translator, refuse};

/// What phis need once every block is translated.
#[derive(Default)]
pub(crate) struct Edges {
    /// The machine blocks that an IR edge leaves from, where a switch has made more than one.
    sources: FxHashMap<(BlockId, BlockId), SmallVec<[Block; 2]>>,
    /// Each IR phi with its `G_PHI`s, which have no inputs yet.
    phis: Vec<(Value, SmallVec<[mird_mir::Inst; 1]>)>,
}

impl Translator<'_> {
    fn source_of(&self, block: Block) -> BlockId {
        self.out.f[block].ir_block.expect("only the preamble has no IR block")
    }

    /// The machine blocks of a terminator's targets.
    pub fn targets(&self, inst: &Inst) -> SmallVec<[Block; 2]> {
        self.ir.body.successors(inst.block).map(|target| self.block(target)).collect()
    }

    /// The probability of going from one IR block to another, by any of the edges between them.
    pub fn edge_probability(&self, from: BlockId, to: BlockId) -> Probability {
        match &self.likelihood {
            Some(likelihood) => likelihood.between(self.ir.body, from, to),
            None => Probability::ratio(1, self.ir.body.successors(from).count() as u64),
        }
    }

    /// Adds the edges out of the current block. An unoptimized function's have no probabilities.
    pub fn add_edges(&mut self, edges: &[(Block, Probability)]) {
        let from = self.out.block();
        for &(to, probability) in edges {
            if self.likelihood.is_some() {
                self.out.f.add_edge(from, to, probability)
            } else {
                self.out.f.add_edge_without_probability(from, to)
            }
        }
        self.out.f[from].normalize_probabilities();
    }

    /// Notes that the IR's edge to `to` leaves from `from`.
    pub fn note_source(&mut self, from: Block, to: Block) {
        let edge = (self.source_of(from), self.source_of(to));
        self.edges.sources.entry(edge).or_default().push(from);
    }

    /// Branches to `target`, unless it comes next.
    pub fn continue_at(&mut self, target: Block) {
        if self.out.f.next_block(self.out.block()) != Some(target) {
            self.out.append(op::G_BR, &[target.into()]);
        }
    }

    /// Ends the current block with a choice of two.
    pub fn choose(&mut self, condition: VReg, yes: (Block, Probability), no: (Block, Probability)) {
        self.add_edges(&[yes, no][..if yes.0 == no.0 { 1 } else { 2 }]);
        self.note_source(self.out.block(), yes.0);
        self.note_source(self.out.block(), no.0);
        self.out.append(op::G_BRCOND, &[read(condition), yes.0.into()]);
        self.out.append(op::G_BR, &[no.0.into()]);
    }

    pub fn branch(&mut self, inst: &Inst) -> Result {
        match *self.ir.body.operands(inst) {
            [condition, Value::Block(yes), Value::Block(no)] => {
                let condition = self.reg(condition)?;
                let [yes, no] = [yes, no].map(|target| (self.block(target), self.edge_probability(inst.block, target)));
                self.choose(condition, yes, no);
            }
            _ => {
                let target = self.targets(inst)[0];
                if self.is_optimizing_run {
                    self.continue_at(target)
                } else {
                    _ = self.out.append(op::G_BR, &[target.into()])
                }
                self.out.f.add_edge(self.out.block(), target, Probability::UNKNOWN);
            }
        }
        Ok(())
    }

    /// `callbr` of an intrinsic, such as `llvm.amdgcn.kill`, whose other targets are never branched to.
    pub fn call_and_branch(&mut self, result: Value, inst: &Inst) -> Result {
        let (Some(intrinsic), Some(inst)) = (self.ir.intrinsic(inst), self.ir.inst(result)) else {
            return refuse("`callbr` is supported only for intrinsics");
        };
        self.opaque_intrinsic(intrinsic, result, inst)?;
        let targets = self.targets(inst);
        let mut edges = vec![(targets[0], Probability::ONE)];
        for &target in &targets[1..] {
            self.out.f[target].is_inline_asm_br_target = true;
            if edges.iter().all(|edge| edge.0 != target) {
                edges.push((target, Probability::ZERO));
            }
        }
        self.add_edges(&edges);
        self.out.append(op::G_BR, &[targets[0].into()]);
        Ok(())
    }

    pub fn phi(&mut self, result: Value) -> Result {
        let parts = self.regs(result)?.into_iter().map(|reg| self.out.append(op::G_PHI, &[def(reg)])).collect();
        self.edges.phis.push((result, parts));
        Ok(())
    }

    pub fn complete_phis(&mut self) -> Result {
        let mut open = FxHashSet::default();
        for (phi, parts) in std::mem::take(&mut self.edges.phis) {
            let Some(inst) = self.ir.inst(phi).filter(|_| !parts.is_empty()) else { continue };
            self.preamble.location = inst.debug_location.map_or(DebugLoc::None, DebugLoc::Node);
            open.clear();
            open.extend(self.out.f[self.block(inst.block)].predecessors().iter().copied());
            if 2 * open.len() > MAX_OPERANDS {
                return refuse(format!("a phi with more than {} inputs is not supported", MAX_OPERANDS / 2));
            }
            for pair in self.ir.body.operands(inst).chunks_exact(2) {
                let (regs, Some(from)) = (self.regs(pair[0])?, pair[1].as_block()) else { continue };
                let only = [self.block(from)];
                let sources = self.edges.sources.get(&(from, inst.block)).map_or(&only[..], |sources| sources);
                for &source in sources.iter().filter(|source| open.remove(source)) {
                    for (&part, &reg) in parts.iter().zip(&regs) {
                        self.out.f.add_operand(part, read(reg));
                        self.out.f.add_operand(part, source);
                    }
                }
            }
        }
        self.out.check()
    }
}
