//! `amdgpu-rewrite-agpr-copy-mfma`: lets matrix instructions work in AGPRs where their values are copied to or
//! from AGPRs anyway.
//!
//! It runs between the allocator and the rewriter. A chain of MFMAs that share accumulators moves as a whole,
//! and only into registers that are free. The VGPRs that this frees may then take the place of spill slots.
//!
//! ```text
//! %1:vreg_128 = V_MFMA_F32_4X4X4F16_vgprcd_e64 …      %1:areg_128 = V_MFMA_F32_4X4X4F16_e64 …
//! %2:av_128 = COPY %1     ; in AGPRs                  %2:av_128 = COPY %1
//! ```

mod unspill;

use indexmap::IndexSet;
use mird_analysis::allocation::{Assignment, Interference, Matrix};
use mird_analysis::{Context, LiveIntervals, PassResult};
use mird_isa::{AllocationOrders, Files, constrain_by_operand, equivalent_class, largest_legal_super_class};
use mird_mir::{Function, Inst, InstRef, VReg};
use mird_target::{Name, Opcode, PhysReg, RegClass, RegFile};
use rustc_hash::FxBuildHasher;

/// The allocation that the pass revises.
struct Revision<'a> {
    f: &'a mut Function,
    live: &'a mut LiveIntervals,
    assignment: &'a mut Assignment,
    matrix: &'a mut Matrix,
    orders: AllocationOrders,
}

/// The instructions and accumulators that must move together.
#[derive(Default)]
struct Chain {
    insts: Vec<Inst>,
    regs: IndexSet<VReg, FxBuildHasher>,
}

/// Runs the pass.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    let (_, _, matrix) = cx.analyses.allocation(f);
    if !f.subtarget.has_gfx90a_insts() || !matrix.is_used(PhysReg::agpr(0)) {
        return Ok(());
    }
    let analyses = &mut cx.analyses;
    let (Some(live), Some(assignment), Some(matrix)) =
        (&mut analyses.intervals, &mut analyses.assignment, &mut analyses.matrix)
    else {
        return Ok(());
    };
    let orders = AllocationOrders::new(f, cx.options.stress_regalloc);
    let mut revision = Revision { f, live, assignment, matrix, orders };
    let mut changed = false;
    for reg in revision.f.vregs() {
        cx.cancel.poll()?;
        if let Some(agpr) = revision.assignment.phys(reg).filter(|phys| phys.file() == RegFile::Agpr) {
            changed |= revision.move_producers(reg, agpr) | revision.move_consumers(reg);
        }
    }
    match &analyses.slot_ranges {
        Some(ranges) if changed => revision.unspill(ranges, cx.cancel),
        _ => Ok(()),
    }
}

fn agpr_form(inst: InstRef) -> Option<Opcode> {
    inst.opcode().mfma_agpr_form().filter(|_| inst.desc().is_mai())
}

impl Revision<'_> {
    /// Moves the MFMAs whose results are copied to `reg`, to its register if that is free for them.
    fn move_producers(&mut self, reg: VReg, agpr: PhysReg) -> bool {
        let f = &*self.f;
        let sources = f.def_insts(reg).filter_map(|def| f.inst(def).as_copy()?.1.virt());
        let producers =
            sources.flat_map(|source| f.def_insts(source)).filter_map(|def| Some((def, f.inst(def).result()?.virt()?)));
        let producers: Vec<_> = producers.collect();
        producers.into_iter().fold(false, |moved, (def, result)| self.move_chain(def, result, Some(agpr)) | moved)
    }

    /// Moves the MFMAs that read a copy of `reg`.
    fn move_consumers(&mut self, reg: VReg) -> bool {
        let f = &*self.f;
        let copies = f.use_insts(reg).filter_map(|user| f.inst(user).as_copy()?.0.virt());
        let reads = |copy| f.refs(copy).filter(|(_, operand)| operand.reads()).map(move |(at, _)| (at.inst, copy));
        let consumers: Vec<_> = copies.flat_map(reads).collect();
        consumers
            .into_iter()
            .fold(false, |moved, (user, copy)| self.move_chain(user, copy, self.assignment.phys(copy)) | moved)
    }

    /// The chain through `reg`, if every instruction that touches it can do with AGPRs.
    fn chain(&self, inst: Inst, reg: VReg) -> Option<Chain> {
        let f = &*self.f;
        agpr_form(f.inst(inst))?;
        let mut chain = Chain { insts: vec![inst], regs: IndexSet::from_iter([reg]) };
        let mut pending = vec![reg];
        while let Some(reg) = pending.pop() {
            let is_wider = |class: &RegClass| *class != f.class(reg);
            let mut class = Some(largest_legal_super_class(&f.subtarget, f.class(reg))).filter(is_wider)?;
            for (at, _) in f.refs(reg) {
                let user = f.inst(at.inst);
                let Some(opcode) = agpr_form(user) else {
                    class = constrain_by_operand(f, at, class).filter(is_wider)?;
                    continue;
                };
                f.subtarget.operand_class(opcode, at.index).filter(|class| class.has_agprs())?;
                for accumulator in [Name::Vdst, Name::Src2].into_iter().filter_map(|name| user.reg(name)) {
                    let accumulator = accumulator.virt()?;
                    pending.extend(chain.regs.insert(accumulator).then_some(accumulator));
                }
                chain.insts.push(at.inst);
            }
        }
        Some(chain)
    }

    fn agpr_class(&self, reg: VReg) -> Option<RegClass> {
        equivalent_class(&self.f.subtarget, self.f.class(reg), Files::Agpr)
    }

    /// Moves the chain of an MFMA to AGPRs, or leaves everything as it is. Returns whether it moved.
    fn move_chain(&mut self, inst: Inst, reg: VReg, preferred: Option<PhysReg>) -> bool {
        let Some(chain) = self.chain(inst, reg) else { return false };
        let release = |this: &mut Self, reg| this.matrix.unassign(this.assignment, this.live.ensure(this.f, reg));
        let before: Vec<_> = chain.regs.iter().map(|reg| release(self, *reg)).collect();
        if !chain.regs.iter().all(|reg| self.assign_agpr(*reg, preferred).is_some()) {
            chain.regs.iter().for_each(|reg| _ = release(self, *reg));
            for (reg, phys) in chain.regs.iter().zip(before).filter_map(|(reg, phys)| Some((*reg, phys?))) {
                self.matrix.assign(self.assignment, &self.live[reg], phys);
            }
            return false;
        }
        for &reg in &chain.regs {
            self.agpr_class(reg).into_iter().for_each(|class| self.f.set_class(reg, class));
        }
        for inst in chain.insts {
            agpr_form(self.f.inst(inst)).into_iter().for_each(|opcode| self.f.set_opcode(inst, opcode));
        }
        true
    }

    fn assign_agpr(&mut self, reg: VReg, preferred: Option<PhysReg>) -> Option<()> {
        let class = self.agpr_class(reg)?;
        let mut choices =
            preferred.filter(|phys| class.contains(*phys)).into_iter().chain(self.orders.get(class).iter().copied());
        let free = choices.find(|phys| self.matrix.check(self.f, self.live, reg, *phys) == Interference::Free)?;
        self.matrix.assign(self.assignment, &self.live[reg], free);
        Some(())
    }
}
