//! The state of one function's translation, and the walk over its blocks.

use mird_analysis::alias::Values;
use mird_analysis::context::Cancel;
use mird_analysis::{Context, PassError, PassResult};
use mird_ir::{Attr, BlockId, Body, Inst, LocalId, Opcode, Value};
use mird_mir::{At, Block, DebugLoc, FrameIndex, Function, VReg};
use rustc_hash::FxHashMap;

use crate::branches::Edges;
use crate::emit::{Cursor, Emitter};
use crate::likelihood::Likelihood;
use crate::types::Types;
use crate::values::ValueMap;

/// Why something cannot be translated. The walk adds the place.
pub(crate) struct Refusal(pub String);

pub(crate) type Result<T = ()> = std::result::Result<T, Refusal>;

pub(crate) fn refuse<T>(message: impl Into<String>) -> Result<T> {
    Err(Refusal(message.into()))
}

/// Translates one function.
pub(crate) struct Translator<'a> {
    pub ir: Values<'a>,
    pub out: Emitter<'a>,
    pub types: Types<'a>,
    pub values: ValueMap,
    pub edges: Edges,
    /// Branch probabilities. `None` where the function is not optimized.
    pub likelihood: Option<Likelihood>,
    /// Whether the run is above `-O0`, even if this function is `optnone`.
    pub is_optimizing_run: bool,
    /// Where arguments and constants go: a block before the IR's first, merged with it at the end.
    pub preamble: Cursor,
    pub stack_objects: FxHashMap<LocalId, FrameIndex>,
    /// The hidden pointer that the result is stored through, if it does not fit in registers.
    pub result_address: Option<VReg>,
    /// The machine block of each IR block.
    blocks: Vec<Block>,
    cancel: Cancel<'a>,
}

/// The reachable blocks, each before its successors but for loops.
pub(crate) fn reverse_post_order(body: &Body) -> Vec<BlockId> {
    let mut order = Vec::with_capacity(body.block_count());
    let mut is_seen = vec![false; body.block_count()];
    let mut stack = vec![(BlockId(0), body.successors(BlockId(0)))];
    is_seen[0] = true;
    while let Some((block, successors)) = stack.last_mut() {
        match successors.find(|next| !std::mem::replace(&mut is_seen[next.index()], true)) {
            Some(next) => stack.push((next, body.successors(next))),
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}

impl<'a> Translator<'a> {
    pub fn new(f: &'a mut Function, ir: Values<'a>, cx: &Context<'a>) -> Self {
        let is_optimizing_run = cx.options.opt_level > 0;
        let is_optimized = is_optimizing_run && !ir.function.attributes.has(Attr::OptNone);
        let likelihood = is_optimized.then(|| Likelihood::estimate(f, ir));
        f.reserve(ir.body.local_count() * 3 / 2, ir.body.local_count() * 4);
        let preamble = Cursor::at(At::End(f.append_block()));
        let blocks = ir.body.blocks().map(|source| {
            let block = f.append_block();
            f[block].ir_block = Some(source);
            block
        });
        Translator {
            blocks: blocks.collect(),
            ir,
            out: Emitter::new(f, preamble, is_optimizing_run),
            types: Types::new(ir.module),
            values: ValueMap::new(ir.body),
            edges: Edges::default(),
            likelihood,
            is_optimizing_run,
            preamble,
            stack_objects: FxHashMap::default(),
            result_address: None,
            cancel: cx.cancel,
        }
    }

    pub fn block(&self, source: BlockId) -> Block {
        self.blocks[source.index()]
    }

    pub fn run(mut self) -> PassResult {
        let at = |offset: usize| move |Refusal(message)| PassError::InIr { message, offset };
        let header = self.ir.module.global(self.out.f.global).span.start;
        self.check_function().and_then(|()| self.receive_arguments()).map_err(at(header))?;
        for block in reverse_post_order(self.ir.body) {
            self.out.cursor.at = At::End(self.block(block));
            for (id, inst) in self.ir.body.block_insts(block) {
                self.cancel.poll()?;
                let goes_on = self.instruction(id, inst).and_then(|goes_on| self.out.check().map(|()| goes_on));
                if !goes_on.map_err(at(inst.offset as usize))? {
                    break;
                }
            }
        }
        self.complete_phis().map_err(at(header))?;
        self.merge_preamble();
        Ok(())
    }

    fn check_function(&self) -> Result {
        let body = self.ir.body;
        if body.blocks().any(|block| body.successors(block).any(|next| next == BlockId(0))) {
            return refuse("the entry block cannot be a branch's target");
        }
        let protects_stack =
            [Attr::Ssp, Attr::SspStrong, Attr::SspReq].iter().any(|&attr| self.ir.function.attributes.has(attr));
        if protects_stack && body.insts().any(|(_, inst)| inst.opcode == Opcode::Alloca) {
            return refuse("stack protectors are not supported");
        }
        Ok(())
    }

    /// False if the instruction ended its block, as a tail call does.
    fn instruction(&mut self, id: LocalId, inst: &'a Inst) -> Result<bool> {
        let body = self.ir.body;
        if inst.opcode == Opcode::DebugRecord {
            return self.debug_record(inst).map(|()| true);
        }
        self.out.cursor.location = inst.debug_location.map_or(DebugLoc::None, DebugLoc::Node);
        self.out.cursor.mmra = body.attachment(inst, "mmra");
        self.out.cursor.pc_sections = body.attachment(inst, "pcsections");
        let result = Value::Local(id);
        match inst.opcode {
            Opcode::Call => return self.call(result, inst),
            Opcode::Ret => self.leave(body.operands(inst).first().copied()),
            Opcode::Br => self.branch(inst),
            Opcode::Switch => self.switch(inst),
            Opcode::CallBr => self.call_and_branch(result, inst),
            Opcode::Unreachable => Ok(()),
            Opcode::Phi => self.phi(result),
            Opcode::Alloca => self.alloca(id, inst),
            Opcode::Load => self.load(result, inst),
            Opcode::Store => self.store(inst),
            Opcode::Fence => self.fence(inst),
            Opcode::CmpXchg | Opcode::AtomicRmw => self.atomic(result, inst),
            Opcode::ExtractValue | Opcode::InsertValue => self.member(result, inst),
            Opcode::IndirectBr | Opcode::VaArg => {
                refuse(format!("`{}` is not supported on AMDGPU", inst.opcode.name()))
            }
            _ => self.operation(result),
        }
        .map(|()| true)
    }

    /// Runs `emit` with instructions going to the preamble.
    pub fn in_preamble<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let resumed = self.out.cursor;
        if resumed.location != DebugLoc::None {
            self.preamble.location = DebugLoc::None;
        }
        self.out.cursor = self.preamble;
        let result = emit(self);
        self.out.cursor = resumed;
        result
    }

    pub fn preamble_block(&self) -> Block {
        self.out.f.block_at(self.preamble.at)
    }

    fn merge_preamble(&mut self) {
        let (preamble, entry) = (self.preamble_block(), self.block(BlockId(0)));
        let f = &mut *self.out.f;
        f.move_range(f.start(preamble), At::End(preamble), f.start(entry));
        f[entry].live_ins = std::mem::take(&mut f[preamble].live_ins);
        f[entry].sort_live_ins();
        f.erase_block(preamble);
    }
}
