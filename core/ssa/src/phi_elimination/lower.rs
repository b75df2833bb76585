//! Turns each PHI into one copy in its block and one in each predecessor.

use mird_analysis::{Analyses, PassError, PassResult};
use mird_isa::{Wave, after_prologue, edge_copy_point, mark_dead};
use mird_mir::{At, Block, Function, Inst, Reg, RegOperand, VReg};
use mird_target::{SubReg, op, reg};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::upkeep::Upkeep;

/// One input of a PHI.
#[derive(Clone, Copy)]
struct Input {
    reg: VReg,
    sub: SubReg,
    source: Block,
    is_undef: bool,
}

/// A PHI that has left its block.
struct Phi {
    inst: Inst,
    block: Block,
    result: VReg,
    inputs: SmallVec<[Input; 4]>,
}

impl Phi {
    fn take(f: &mut Function, inst: Inst) -> PassResult<Phi> {
        let view = f.inst(inst);
        if view.extras().is_some_and(|extras| extras.debug_number != 0) {
            return Err(PassError::at(inst, "a PHI with a debug-instr-number is not supported"));
        }
        let inputs = view.phi_inputs().map(|(_, input, source)| {
            Some(Input { reg: input.virt()?, sub: input.sub, source, is_undef: input.is_undef() })
        });
        let (Some(result), Some(inputs)) = (view.result().and_then(RegOperand::virt), inputs.collect()) else {
            return Err(PassError::at(inst, "the operands of a PHI must be virtual registers"));
        };
        let block = view.block();
        f.detach(inst);
        Ok(Phi { inst, block, result, inputs })
    }
}

impl Input {
    fn has_value(&self, f: &Function) -> bool {
        !self.is_undef && !f.def_insts(self.reg).all(|def| f.inst(def).is_implicit_def())
    }
}

/// The register that carries a PHI's value across its edges.
#[derive(Clone, Copy)]
struct Carrier {
    reg: VReg,
    /// An equal PHI has already had it written.
    is_shared: bool,
}

/// The state of the lowering of one function.
pub struct Lowering<'a> {
    analyses: &'a mut Analyses,
    /// How many PHIs still read each register at the end of each block.
    readers_left: FxHashMap<(Block, VReg), u32>,
    carriers: FxHashMap<Vec<(VReg, SubReg, Block)>, VReg>,
    /// `IMPLICIT_DEF`s that a PHI read.
    undefined: Vec<Inst>,
    touched: Vec<Reg>,
}

impl<'a> Lowering<'a> {
    /// Prepares for the PHIs of `merges`.
    pub fn new(f: &Function, analyses: &'a mut Analyses, merges: &[Block]) -> Lowering<'a> {
        let mut readers_left = FxHashMap::default();
        let phis = merges.iter().flat_map(|block| f.phis(*block)).filter(|_| analyses.live_variables.is_some());
        for (_, input, source) in phis.flat_map(|phi| f.inst(phi).phi_inputs()) {
            if let Some(reg) = input.virt().filter(|_| !input.is_undef()) {
                *readers_left.entry((source, reg)).or_default() += 1;
            }
        }
        Lowering { analyses, readers_left, carriers: FxHashMap::default(), undefined: Vec::new(), touched: Vec::new() }
    }

    /// Lowers the PHIs of a block. Their copies come after its prologue, the last PHI's first.
    pub fn lower_block(&mut self, f: &mut Function, block: Block) -> PassResult {
        let phis: Vec<Inst> = f.phis(block).collect();
        let (Some(&last_phi), Some(anchor)) = (phis.last(), f.prev_bundle(after_prologue(f, f.start(block)))) else {
            return Ok(());
        };
        // Only then can an equal PHI stand in another block.
        let sources = f[block].predecessors();
        let may_share = sources.len() > 1 && sources.iter().all(|source| f[*source].successors().len() > 1);
        for inst in phis {
            let (body, default) = (f.after(last_phi), f.after(anchor));
            // With nothing before the default place, llc searches the whole block for a first reader.
            let limit = if inst == anchor { At::End(block) } else { default };
            let phi = Phi::take(f, inst)?;
            let carrier = phi.inputs.iter().any(|input| input.has_value(f)).then(|| self.carrier(f, &phi, may_share));
            let first_reader = || f.bundles_between(body, limit).find(|inst| f.inst(*inst).reads(phi.result));
            let at = carrier.and_then(|_| first_reader()).map_or(default, At::Before);
            self.define_result(f, &phi, carrier, at);
            self.write_inputs(f, &phi, carrier);
            self.analyses.existing_indexes().into_iter().for_each(|indexes| indexes.remove(inst));
        }
        Ok(())
    }

    /// Erases what only the PHIs needed.
    pub fn finish(mut self, f: &mut Function) {
        for def in self.undefined {
            let is_unread = f.inst(def).result().and_then(RegOperand::virt).is_some_and(|reg| !f.has_uses(reg));
            if is_unread && f.try_block_of(def).is_some() {
                self.analyses.erase(f, def);
            }
        }
        self.touched.sort_unstable();
        self.touched.dedup();
        self.analyses.refresh(f, self.touched);
    }

    fn carrier(&mut self, f: &mut Function, phi: &Phi, may_share: bool) -> Carrier {
        let mut is_shared = true;
        let mut create = || {
            is_shared = false;
            f.new_vreg_for(phi.result, f.class(phi.result))
        };
        let key = || phi.inputs.iter().map(|input| (input.reg, input.sub, input.source)).collect();
        let reg = if may_share { *self.carriers.entry(key()).or_insert_with(create) } else { create() };
        Carrier { reg, is_shared }
    }

    fn define_result(&mut self, f: &mut Function, phi: &Phi, carrier: Option<Carrier>, at: At) {
        let def = match carrier {
            Some(carrier) => f.build(at, op::COPY).like(phi.inst).def(phi.result).read(carrier.reg).finish(),
            None => f.build(at, op::IMPLICIT_DEF).like(phi.inst).def(phi.result).finish(),
        };
        self.analyses.inserted(f, &[def]);
        if self.analyses.intervals.is_some() {
            let regs = phi.inputs.iter().map(|input| input.reg).chain([phi.result]).chain(carrier.map(|it| it.reg));
            self.touched.extend(regs.map(Reg::from));
        }
        let Some(live) = &mut self.analyses.live_variables else { return };
        if let Some(Carrier { reg, .. }) = carrier {
            let old = live.end_in(f, reg, phi.block);
            if old.is_none_or(|old| f.bundles(phi.block).take_while(|inst| *inst != def).any(|inst| inst == old)) {
                old.into_iter().for_each(|old| live.remove_kill(f, reg, old));
                live.add_kill(f, reg, def);
            }
        }
        if f.inst(phi.inst).all_defs_dead() {
            mark_dead(f, def, phi.result, false);
            live.move_end(phi.result.into(), phi.inst, def);
        }
    }

    fn write_inputs(&mut self, f: &mut Function, phi: &Phi, carrier: Option<Carrier>) {
        for input in phi.inputs.iter().filter(|input| !input.is_undef) {
            self.readers_left.entry((input.source, input.reg)).and_modify(|count| *count -= 1);
        }
        for (index, input) in phi.inputs.iter().enumerate().rev() {
            if phi.inputs[index + 1..].iter().any(|later| later.source == input.source) {
                continue;
            }
            let (at, has_value) = (edge_copy_point(f, input.source, phi.block, input.reg.into()), input.has_value(f));
            let mut from = at;
            if let Some(carrier) = carrier.filter(|carrier| !carrier.is_shared) {
                let write = if has_value {
                    copy_out(f, at, input, carrier.reg, phi.inst)
                } else {
                    self.undefined.extend(f.def_insts(input.reg).next().filter(|def| f.inst(*def).is_implicit_def()));
                    f.build(at, op::IMPLICIT_DEF).like(phi.inst).def(carrier.reg).finish()
                };
                self.analyses.inserted(f, &[write]);
                from = write.into();
            }
            if has_value {
                self.end_if_last_reader(f, input, from);
            }
        }
    }

    /// Ends an input's value in its source block, unless a later PHI or a successor needs it.
    fn end_if_last_reader(&mut self, f: &mut Function, input: &Input, from: At) {
        let Some(live) = &mut self.analyses.live_variables else { return };
        let Input { reg, source, .. } = *input;
        if self.readers_left.get(&(source, reg)).is_some_and(|count| *count > 0) || live.is_live_out(f, reg, source) {
            return;
        }
        let is_reader = |inst: &Inst| !f.inst(*inst).is_debug() && f.inst(*inst).reads(reg);
        let tail = f.bundles_between(from, At::End(source)).rfind(is_reader);
        if let Some(last) = tail.or_else(|| f.bundles_between(f.start(source), from).rfind(is_reader)) {
            live.add_kill(f, reg, last);
        }
        live.set_live_through(reg, source, false);
    }
}

/// Copies an input to the carrier. The mask that a branch itself defines is copied by a terminator after it.
fn copy_out(f: &mut Function, at: At, input: &Input, carrier: VReg, phi: Inst) -> Inst {
    let value = RegOperand::read(input.reg).with_sub(input.sub);
    let branch = at
        .inst()
        .map(|inst| f.inst(inst))
        .filter(|inst| matches!(inst.opcode(), op::SI_IF | op::SI_ELSE | op::SI_IF_BREAK) && inst.defines(input.reg));
    let copy = match branch.map(|branch| f.after(branch.id)) {
        Some(at) => f.build(at, Wave::of(&f.subtarget).mov_term).implicit(reg::EXEC),
        None => f.build(at, op::COPY),
    };
    copy.origin_of(phi).def(carrier).operand(value).finish()
}
