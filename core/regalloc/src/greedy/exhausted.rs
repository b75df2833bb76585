//! Says why a register could not be allocated.

use mird_analysis::PassError;
use mird_mir::{Inst, VReg};
use mird_target::UnitSet;

use super::work::Work;

const MAX_VALUES_NAMED: usize = 16;

/// The error for a register that can be neither assigned nor spilled: the instruction, the class, the budget,
/// and the values that compete for it there.
pub fn error(work: &Work, reg: VReg) -> PassError {
    let (f, class) = (&*work.f, work.f.class(reg));
    // The instruction that needs the most registers at once is the likeliest cause, and a reload never is.
    let demand = |inst: &Inst| {
        let inst = f.inst(*inst);
        (
            inst.is_inline_asm(),
            !inst.desc().is_spill(),
            inst.regs().filter(|(_, operand)| operand.reg.is_virtual()).count(),
        )
    };
    let Some(inst) = f.ref_insts(reg).max_by_key(demand) else {
        return PassError::new(format!("ran out of registers of class {}", class.name()));
    };
    let order = work.orders.get(class);
    let budget: UnitSet = order.iter().copied().collect();
    let index = work.live.index(f, inst);
    let competes = |other: VReg| {
        let shares_file = f.class(other).regs().iter().any(|phys| budget.overlaps(*phys));
        other == reg || (work.live[other].overlaps_span(index, index.dead()) && shares_file)
    };
    let mut values: Vec<_> = f
        .vregs()
        .filter(|other| f.is_referenced(*other) && competes(*other))
        .map(|other| (f[other].origin, f.class(other).name()))
        .collect();
    values.sort_unstable();
    values.dedup();
    let mut names: Vec<String> =
        values.iter().take(MAX_VALUES_NAMED).map(|(reg, class)| format!("{reg}:{class}")).collect();
    if values.len() > names.len() {
        names.push(format!("and {} more", values.len() - names.len()));
    }
    let message = format!(
        "ran out of registers: {} needs one of class {} for {}, and the budget of {} dwords allows {}; live there: {}",
        f.inst(inst).opcode().name(),
        class.name(),
        f[reg].origin,
        budget.len().div_ceil(2),
        order.len(),
        names.join(", "),
    );
    PassError::at(inst, message)
}
