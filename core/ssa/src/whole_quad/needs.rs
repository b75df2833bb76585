//! Finds the modes that each instruction and block needs, from the instructions that ask for one.

use cranelift_entity::SecondaryMap;
use indexmap::IndexSet;
use mird_analysis::context::Cancel;
use mird_analysis::{LiveIntervals, LiveRange, PassResult, SlotIndexes, ValueId};
use mird_ir::CallingConv;
use mird_mir::{At, Block, Function, Inst, InstRef, Reg, RegOperand};
use mird_target::{Feature, LaneMask, Name, op, reg};
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::Modes;

/// The export targets that blend two colours, whose lanes trade values first.
const DUAL_SOURCE_TARGETS: [i64; 2] = [21, 22];

/// What one instruction needs.
#[derive(Clone, Copy, Default)]
pub struct InstNeeds {
    pub own: Modes,
    /// The modes that it must not run in.
    pub barred: Modes,
    /// The modes that were asked of it, barred ones too.
    asked: Modes,
    /// The modes that code after it needs.
    pub later: Modes,
}

/// What one block needs.
#[derive(Clone, Copy, Default)]
pub struct BlockNeeds {
    pub own: Modes,
    pub on_entry: Modes,
    pub on_exit: Modes,
}

/// The pseudo-instructions that the pass expands, in reverse post-order.
#[derive(Default)]
pub struct Found {
    pub live_queries: Vec<Inst>,
    pub kills: Vec<Inst>,
    pub exec_setups: Vec<Inst>,
    /// The markers that end strict code.
    pub strict_results: Vec<Inst>,
    /// The markers that become plain copies.
    pub copies: IndexSet<Inst, FxBuildHasher>,
    set_inactives: Vec<Inst>,
}

/// The needs of a function.
#[derive(Default)]
pub struct Needs {
    pub insts: SecondaryMap<Inst, InstNeeds>,
    pub blocks: SecondaryMap<Block, BlockNeeds>,
    /// The reachable blocks in reverse post-order.
    pub order: Vec<Block>,
    /// Every mode that an instruction asked for.
    pub used: Modes,
    pub found: Found,
    pending: Vec<Work>,
}

#[derive(Clone, Copy)]
enum Work {
    Inst(Inst),
    Block(Block),
}

/// What an instruction means to the pass.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// It samples with derivatives of its inputs.
    Derivative,
    Quads,
    SoftQuads,
    StrictResult(Modes),
    DualSourceExport,
    ParameterLoad,
    SetInactive,
    ExactOnly,
    LiveQuery,
    Kill,
    ExecSetup,
    /// It writes an output of a shader whose outputs feed derivatives.
    QuadOutput,
}

fn has_quad_outputs(f: &Function) -> bool {
    f.ir().attributes.has_string("amdgpu-ps-wqm-outputs")
}

fn role(inst: InstRef, has_quad_outputs: bool) -> Option<Role> {
    let (f, desc) = (inst.function, inst.desc());
    let is_output = |(_, def): (_, RegOperand)| {
        !def.is_implicit() && def.phys().and_then(|reg| reg.base_class()).is_some_and(|class| class.has_vector_regs())
    };
    Some(match inst.opcode() {
        _ if desc.is_wqm() => {
            let has_derivatives =
                f.calling_conv == CallingConv::AmdgpuPs && f.subtarget.has(Feature::ExtendedImageInsts);
            return has_derivatives.then_some(Role::Derivative);
        }
        op::WQM => Role::Quads,
        op::SOFT_WQM => Role::SoftQuads,
        op::STRICT_WWM => Role::StrictResult(Modes::STRICT_WAVE),
        op::STRICT_WQM => Role::StrictResult(Modes::STRICT_QUADS),
        _ if desc.is_exp() && inst.imm(Name::Tgt).is_some_and(|target| DUAL_SOURCE_TARGETS.contains(&target)) => {
            Role::DualSourceExport
        }
        op::LDS_PARAM_LOAD | op::DS_PARAM_LOAD | op::LDS_DIRECT_LOAD | op::DS_DIRECT_LOAD => Role::ParameterLoad,
        op::V_SET_INACTIVE_B32 => Role::SetInactive,
        _ if desc.is_disable_wqm() => Role::ExactOnly,
        op::SI_PS_LIVE | op::SI_LIVE_MASK => Role::LiveQuery,
        op::SI_KILL_I1_TERMINATOR | op::SI_KILL_F32_COND_IMM_TERMINATOR | op::SI_DEMOTE_I1 => Role::Kill,
        op::SI_INIT_EXEC | op::SI_INIT_EXEC_FROM_INPUT | op::SI_INIT_WHOLE_WAVE => Role::ExecSetup,
        _ if has_quad_outputs && inst.defs().any(is_output) => Role::QuadOutput,
        _ => return None,
    })
}

/// Whether the pass has anything to do in a function.
pub fn is_concerned(f: &Function) -> bool {
    let has_quad_outputs = has_quad_outputs(f);
    f.all_insts().any(|inst| role(f.inst(inst), has_quad_outputs).is_some_and(|role| role != Role::ExactOnly))
}

impl Needs {
    /// Analyses a function.
    pub fn find(f: &mut Function, live: &mut LiveIntervals, cancel: Cancel) -> PassResult<Needs> {
        let mut needs = Needs { order: f.post_order().into_iter().rev().collect(), ..Needs::default() };
        let has_quad_outputs = has_quad_outputs(f);
        // Definitions come before their uses, so a mode is barred before anything asks for it.
        let insts = needs.order.iter().flat_map(|block| f.bundles(*block));
        let roles: Vec<_> = insts.filter_map(|inst| Some((inst, role(f.inst(inst), has_quad_outputs)?))).collect();
        for &(inst, role) in &roles {
            needs.seed(f, live, inst, role);
        }
        if needs.used.contains(Modes::QUADS) {
            for follower in [Role::SetInactive, Role::SoftQuads] {
                roles.iter().filter(|(_, role)| *role == follower).for_each(|(inst, _)| needs.ask(*inst, Modes::QUADS));
            }
        }
        while let Some(work) = needs.pending.pop() {
            cancel.poll()?;
            match work {
                Work::Inst(inst) => needs.spread_from_inst(f, live, inst),
                Work::Block(block) => needs.spread_from_block(f, block),
            }
        }
        Ok(needs)
    }

    /// Makes each `V_SET_INACTIVE_B32` whole-wave code if strict code reads it, and a copy otherwise.
    pub fn settle_set_inactives(&mut self, f: &Function) {
        for &inst in &self.found.set_inactives {
            let needs = &mut self.insts[inst];
            if needs.asked.intersects(Modes::STRICT) && !self.found.copies.contains(&inst) {
                needs.own |= Modes::STRICT_WAVE;
                self.blocks[f.block_of(inst)].own |= Modes::STRICT_WAVE;
            } else {
                self.found.copies.insert(inst);
            }
        }
    }

    fn seed(&mut self, f: &mut Function, live: &mut LiveIntervals, inst: Inst, role: Role) {
        let of_inputs = match role {
            Role::Derivative => Modes::QUADS,
            Role::StrictResult(mode) => mode,
            Role::DualSourceExport => Modes::STRICT_QUADS,
            _ => Modes::empty(),
        };
        self.used |= of_inputs;
        self.ask_inputs(f, live, inst, of_inputs);
        if matches!(role, Role::Quads | Role::SoftQuads) {
            self.found.copies.insert(inst);
        }
        match role {
            Role::Derivative | Role::SoftQuads => {}
            Role::Quads | Role::QuadOutput => {
                self.used |= Modes::QUADS;
                self.ask(inst, Modes::QUADS);
            }
            Role::StrictResult(_) => self.found.strict_results.push(inst),
            Role::DualSourceExport | Role::ExactOnly => {
                self.used |= Modes::EXACT;
                self.insts[inst].barred = !Modes::EXACT;
                self.need_in_block(f.block_of(inst), Modes::EXACT);
            }
            // Its inputs are uniform, and need no mode.
            Role::ParameterLoad => {
                self.used |= Modes::STRICT_QUADS;
                self.insts[inst].own |= Modes::STRICT_QUADS;
            }
            Role::SetInactive => {
                self.insts[inst].barred = Modes::STRICT;
                self.found.set_inactives.push(inst);
                let Some(inactive) = f.inst(inst).reg(Name::Src1) else { return };
                if inactive.is_undef() && f.inst(inst).imm(Name::Src1Modifiers) == Some(0) {
                    self.found.copies.insert(inst);
                } else {
                    self.ask_input(f, live, inst, inactive, Modes::STRICT_WAVE);
                }
            }
            Role::LiveQuery => self.found.live_queries.push(inst),
            Role::Kill => self.found.kills.push(inst),
            Role::ExecSetup => self.found.exec_setups.push(inst),
        }
    }

    fn ask(&mut self, inst: Inst, modes: Modes) {
        let needs = &mut self.insts[inst];
        needs.asked |= modes;
        if !needs.own.contains(modes - needs.barred) {
            needs.own |= modes - needs.barred;
            self.pending.push(Work::Inst(inst));
        }
    }

    fn ask_inputs(&mut self, f: &mut Function, live: &mut LiveIntervals, inst: Inst, modes: Modes) {
        let inputs: SmallVec<[_; 8]> = f.inst(inst).uses().filter(|_| !modes.is_empty()).collect();
        for (_, input) in inputs {
            self.ask_input(f, live, inst, input, modes);
        }
    }

    /// Asks for `modes` of every instruction whose result an input may read.
    fn ask_input(&mut self, f: &mut Function, live: &mut LiveIntervals, reader: Inst, input: RegOperand, modes: Modes) {
        let Some(index) = live.indexes.get(f.bundle_head(reader)) else { return };
        let mut ask_writers = |f: &Function, indexes: &SlotIndexes, range: &LiveRange, lanes| {
            if let Some(value) = range.query(index).value_in {
                for_each_writer(f, indexes, range, value, (input.reg, lanes), |writer| self.ask(writer, modes));
            }
        };
        if let Some(reg) = input.virt() {
            live.ensure(f, reg);
            ask_writers(f, &live.indexes, &live[reg], mird_analysis::live::accessed_lanes(f, reg, input.sub));
        } else if let Some(reg) = input.phys().filter(|reg| ![reg::EXEC, reg::EXEC_LO].contains(reg)) {
            live.ensure_units(f, reg);
            for range in reg.units().filter_map(|unit| live.units.get(unit)) {
                ask_writers(f, &live.indexes, range, LaneMask::NONE);
            }
        }
    }

    fn need_in_block(&mut self, block: Block, mode: Modes) {
        self.blocks[block].own |= mode;
        self.need_on_entry(block, mode);
    }

    fn need_on_entry(&mut self, block: Block, modes: Modes) {
        if !self.blocks[block].on_entry.contains(modes) {
            self.blocks[block].on_entry |= modes;
            self.pending.push(Work::Block(block));
        }
    }

    fn need_after(&mut self, inst: Inst, modes: Modes) {
        if !self.insts[inst].later.contains(modes) {
            self.insts[inst].later |= modes;
            self.pending.push(Work::Inst(inst));
        }
    }

    fn spread_from_inst(&mut self, f: &mut Function, live: &mut LiveIntervals, inst: Inst) {
        let (view, needs) = (f.inst(inst), &mut self.insts[inst]);
        // Later code on whole quads depends on earlier branches, and on what was stored to scratch memory.
        let steers_later_code = view.is_terminator() || (view.desc().uses_vm_cnt() && view.may_store());
        if (needs.later - needs.barred).contains(Modes::QUADS) && steers_later_code {
            needs.own = Modes::QUADS;
        }
        let InstNeeds { own, later, .. } = *needs;
        if own.contains(Modes::QUADS) {
            self.need_in_block(view.block(), Modes::QUADS);
        }
        self.blocks[view.block()].own |= own & Modes::STRICT;
        if let Some(before) = f.prev_inst(inst).filter(|before| !f.inst(*before).is_phi()) {
            self.need_after(before, (own - Modes::STRICT) | later);
        }
        self.ask_inputs(f, live, inst, own);
    }

    fn spread_from_block(&mut self, f: &Function, block: Block) {
        let BlockNeeds { on_entry, on_exit, .. } = self.blocks[block];
        if let Some(last) = f.prev_bundle(At::End(block)) {
            self.need_after(last, on_exit);
        }
        for &source in f[block].predecessors() {
            let needs = &mut self.blocks[source];
            if !needs.on_exit.contains(on_entry) {
                needs.on_exit |= on_entry;
                needs.on_entry |= on_entry;
                self.pending.push(Work::Block(source));
            }
        }
        f[block].successors().iter().for_each(|next| self.need_on_entry(*next, on_exit));
    }
}

/// Visits the instructions that write some of `lanes` of a value, through merges and partial writes.
fn for_each_writer(
    f: &Function,
    indexes: &SlotIndexes,
    range: &LiveRange,
    value: ValueId,
    (reg, lanes): (Reg, LaneMask),
    mut visit: impl FnMut(Inst),
) {
    let mut pending: SmallVec<[_; 4]> = smallvec![(value, LaneMask::NONE)];
    let mut seen = FxHashSet::default();
    while let Some((value, written)) = pending.pop() {
        let def = range.def(value);
        if range.is_phi(value) {
            let sources =
                f[indexes.block_at(def)].predecessors().iter().rev().filter(|_| !seen.contains(&(value, written)));
            pending
                .extend(sources.filter_map(|source| Some((range.value_before(indexes.block_end(*source))?, written))));
            seen.insert((value, written));
        } else if let Some(writer) = indexes.inst_at(def) {
            let defs = f.inst(writer).defs().filter(|(_, def)| def.reg == reg);
            let own = defs.fold(LaneMask::NONE, |own, (_, def)| {
                own | if def.is_undef() { LaneMask::ALL } else { def.sub.lanes() }
            });
            if reg.is_physical() || own.overlaps(lanes) {
                visit(writer);
            }
            if !(written | own).contains(lanes) {
                pending.extend(range.query(def).value_in.map(|earlier| (earlier, written | own)));
            }
        }
    }
}
