//! Damages allocated functions, and tells by running them whether the damage changes what an instruction reads.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use fastrand::Rng;
use mird_mir::{Function, Inst, InstRef, ObjectKind, Operand};
use mird_target::{PhysReg, RegFile, op};

/// Damages one instruction, or gives `None` if it does not apply there.
type Damage = fn(&mut Function, Inst, &mut Rng) -> Option<()>;

pub const KINDS: [Damage; 3] = [other_register, other_slot, drop_spill_code];

fn is_numbered(reg: &PhysReg) -> bool {
    matches!(reg.file(), RegFile::Sgpr | RegFile::Vgpr)
}

fn other_register(f: &mut Function, inst: Inst, random: &mut Rng) -> Option<()> {
    let view = f.inst(inst);
    let is_chosen =
        |operand: mird_mir::RegOperand| operand.flags.contains(mird_mir::RegFlags::RENAMABLE) || !operand.is_implicit();
    let inputs: Vec<_> = view.uses().filter(|(_, it)| !it.is_tied() && is_chosen(*it)).collect();
    let (at, operand) = random.choice(inputs)?;
    // The register that keeps EXEC around a whole-wave copy is part of that idiom, and no value of the program.
    let reg = operand.phys().filter(|reg| is_numbered(reg) && Some(*reg) != f.info.sgpr_for_exec_copy)?;
    let other = PhysReg::tuple(reg.file(), random.u32(..reg.index() + 8), reg.dwords())?;
    f.set_reg(at, other);
    Some(())
}

fn other_slot(f: &mut Function, inst: Inst, random: &mut Rng) -> Option<()> {
    let slot = &f.frame[f.operands(inst).get(1)?.as_frame()?];
    let alike = f
        .frame
        .live_objects()
        .filter(|(_, it)| it.kind == ObjectKind::SpillSlot && (it.size, it.stack) == (slot.size, slot.stack));
    let other = random.choice(alike.map(|(index, _)| index).collect::<Vec<_>>())?;
    f.set_operand(f.inst(inst).at(1), other);
    Some(())
}

fn drop_spill_code(f: &mut Function, inst: Inst, _: &mut Rng) -> Option<()> {
    let view = f.inst(inst);
    let is_lane = matches!(view.opcode(), op::SI_SPILL_S32_TO_VGPR | op::SI_RESTORE_S32_FROM_VGPR);
    (is_lane || view.desc().is_spill()).then(|| f.erase(inst))
}

/// A dword of a register, or of a spill slot.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Home {
    Unit(usize),
    Slot(i32, usize),
}

/// A dword's value, and the scalars that have been written over single lanes of it.
type Content = (u64, Vec<(i64, u64)>);

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn homes(inst: InstRef<'_>, index: usize) -> Vec<Home> {
    match inst.operands()[index] {
        Operand::Frame(slot) => (0..homes(inst, 0).len()).map(|dword| Home::Slot(slot.0, dword)).collect(),
        operand => operand.reg().phys().into_iter().flat_map(|reg| reg.units().step_by(2)).map(Home::Unit).collect(),
    }
}

/// What each instruction but the moves reads, on one random walk with hashes for values.
pub fn reads(f: &Function, seed: u64) -> Vec<u64> {
    let (mut random, mut seen) = (Rng::with_seed(seed), Vec::new());
    let mut state: HashMap<Home, Content> = HashMap::new();
    let mut block = f.entry();
    while let Some(current) = block {
        for inst in f.insts(current).map(|inst| f.inst(inst)).filter(|it| !it.is_kill() && !it.is_implicit_def()) {
            seen.extend(execute(inst, &mut state));
        }
        block = random.choice(f[current].successors()).copied();
    }
    seen
}

fn execute(inst: InstRef<'_>, state: &mut HashMap<Home, Content>) -> Option<u64> {
    let read = |index| -> Vec<Content> {
        homes(inst, index).iter().map(|home| state.get(home).cloned().unwrap_or((hash(home), Vec::new()))).collect()
    };
    let lane = || inst.operands()[2].as_imm().unwrap();
    let (to, contents) = match inst.opcode() {
        op::SI_SPILL_S32_TO_VGPR => {
            let mut vgpr = read(0);
            vgpr[0].1.retain(|(own, _)| *own != lane());
            vgpr[0].1.push((lane(), read(1)[0].0));
            (0, vgpr)
        }
        op::SI_RESTORE_S32_FROM_VGPR => {
            let (whole, lanes) = read(1).remove(0);
            (0, vec![(lanes.iter().find(|it| it.0 == lane()).map_or(whole, |it| it.1), Vec::new())])
        }
        _ if inst.desc().is_spill() && inst.result().is_none() => (1, read(0)),
        _ if inst.desc().is_spill() || inst.is_copy() => (0, read(1)),
        _ => {
            let is_real = |index: usize, operand: mird_mir::RegOperand| {
                index < inst.num_explicit_operands()
                    || matches!(inst.opcode(), op::S_NOP | op::SI_CALL)
                    || !operand.phys().is_some_and(|it| is_numbered(&it))
            };
            let operands = || {
                inst.operands()
                    .iter()
                    .enumerate()
                    .filter_map(|(n, it)| Some((n, it.as_reg()?)))
                    .filter(|(n, it)| is_real(*n, *it))
            };
            // EXEC has no say here, and an `S_NOP` may have been given its tuples' other parts.
            let inputs = operands().filter(|(_, it)| it.is_use() && it.phys().is_some_and(|reg| is_numbered(&reg)));
            let inputs: Vec<_> =
                inputs.take(if inst.opcode() == op::S_NOP { 2 } else { usize::MAX }).map(|(n, _)| read(n)).collect();
            let constants: Vec<_> = inst.operands().iter().filter_map(Operand::as_imm).collect();
            let result = hash((inst.opcode(), constants, inputs));
            for mask in inst.masks() {
                let is_lost = |unit| inst.function.pools.clobbers(mask, mird_target::unit_root(unit));
                state
                    .iter_mut()
                    .filter(|(home, _)| matches!(home, Home::Unit(unit) if is_lost(*unit)))
                    .for_each(|(home, it)| *it = (hash((result, home)), Vec::new()));
            }
            for (index, _) in operands().filter(|(_, it)| it.is_def()) {
                state.extend(
                    homes(inst, index)
                        .into_iter()
                        .enumerate()
                        .map(|(n, home)| (home, (hash((result, index, n)), Vec::new()))),
                );
            }
            return Some(result);
        }
    };
    state.extend(homes(inst, to).into_iter().zip(contents));
    None
}
