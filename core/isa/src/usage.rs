//! Which physical registers a function touches.

use fixedbitset::FixedBitSet;
use mird_ir::Attr;
use mird_mir::{Function, InstRef, Operand, RegMask};
use mird_target::{NUM_REGS, PhysReg, RegClass, UnitSet};
use smallvec::SmallVec;

/// The physical registers that a function names or clobbers, as one scan found them.
#[derive(Clone, Default)]
pub struct PhysUsage {
    /// The units that any operand names, those of debug instructions aside.
    pub named: UnitSet,
    /// The units that any operand writes, those of calls that never return aside.
    pub written: UnitSet,
    /// The units that some call's mask does not preserve.
    pub clobbered: UnitSet,
}

impl PhysUsage {
    /// Scans the function.
    pub fn of(f: &Function) -> PhysUsage {
        let mut usage = PhysUsage::default();
        let mut masks = SmallVec::<[RegMask; 4]>::new();
        // Most operands repeat an earlier one, which is quicker to see than its units are to insert.
        let mut seen = FixedBitSet::with_capacity(2 * NUM_REGS);
        for inst in f.all_insts().map(|inst| f.inst(inst)).filter(|inst| !inst.is_debug()) {
            let writes_matter = !is_final_call(inst);
            for operand in inst.operands() {
                match *operand {
                    Operand::Reg(operand) => {
                        let Some(reg) = operand.phys() else { continue };
                        let is_write = operand.is_def() && writes_matter;
                        if !seen.put(2 * usize::from(reg.0) + usize::from(is_write)) {
                            usage.named.insert(reg);
                            usage.written.extend(is_write.then_some(reg));
                        }
                    }
                    Operand::Mask(mask) if !masks.contains(&mask) => {
                        masks.push(mask);
                        usage.clobbered.union_with(&UnitSet::clobbered_by(f.pools.mask_words(mask)));
                    }
                    _ => {}
                }
            }
        }
        usage
    }

    /// Whether an operand names, or a call clobbers, any part of `reg`.
    pub fn is_used(&self, reg: PhysReg) -> bool {
        self.named.overlaps(reg) || self.clobbered.overlaps(reg)
    }

    /// Whether an operand writes, or a call clobbers, any part of `reg`.
    pub fn is_modified(&self, reg: PhysReg) -> bool {
        self.written.overlaps(reg) || self.clobbered.overlaps(reg)
    }

    /// The allocatable registers of a class that are not used, lowest first.
    pub fn unused<'a>(&'a self, f: &'a Function, class: RegClass) -> impl DoubleEndedIterator<Item = PhysReg> + 'a {
        class.regs().iter().copied().filter(|reg| f.is_allocatable(*reg) && !self.is_used(*reg))
    }
}

/// Whether this is a call from which neither a return nor an unwinder comes back.
fn is_final_call(inst: InstRef<'_>) -> bool {
    let f = inst.function;
    let callee = |operand: &Operand| match operand {
        Operand::Global { global, .. } => f.module.function(*global),
        _ => None,
    };
    inst.desc().is_call()
        && f[inst.block()].successors().is_empty()
        && !f.ir().attributes.has(Attr::UwTable)
        && (inst.operands().iter().find_map(callee))
            .is_some_and(|callee| callee.attributes.has(Attr::NoReturn) && callee.attributes.has(Attr::NoUnwind))
}

/// Whether `reg` holds one value throughout the function. Reserved registers other than `$mode` cost a scan.
pub fn is_constant_phys(f: &Function, reg: PhysReg) -> bool {
    let writes = |inst| f.inst(inst).defs().any(|(_, def)| def.reg.overlaps(reg));
    match reg {
        _ if reg.is_constant() => true,
        mird_target::reg::MODE => !f.writes_mode(),
        _ => !f.is_allocatable(reg) && !f.all_insts().any(writes),
    }
}
