//! The pointers and memory operands of generic instructions.

use mird_mir::{AtomicOrdering, InstRef, LowType, MemOperand, Operand};
use mird_target::op;

use super::Check;

pub(super) fn check(inst: InstRef<'_>, types: &[LowType]) -> Check {
    match (inst.opcode(), types) {
        (op::G_LOAD | op::G_ZEXTLOAD | op::G_SEXTLOAD | op::G_STORE, &[value, address]) => {
            require!(address.is_pointer(), "the address must be a pointer");
            let [access] = inst.memory() else { return Err("expected one memory operand".into()) };
            load_or_store(inst, value, access)
        }
        (op::G_MEMCPY | op::G_MEMCPY_INLINE | op::G_MEMMOVE, &[to, from, _]) => {
            let [store, load] = inst.memory() else { return Err("expected two memory operands".into()) };
            require!(store.size() == load.size(), "the two memory operands differ in size");
            require!(load.is_load() && !load.is_store(), "the second memory operand must be a load");
            addresses(from, load)?;
            block_store(inst, to, store)
        }
        (op::G_MEMSET | op::G_BZERO, &[to, ..]) => {
            let [store] = inst.memory() else { return Err("expected one memory operand".into()) };
            block_store(inst, to, store)
        }
        (op::G_DYN_STACKALLOC, [address, size]) => {
            require!(
                address.is_pointer() && size.is_scalar() && inst.operands()[2].is_imm(),
                "expected a pointer, a size and an alignment"
            );
            Ok(())
        }
        (op::G_PREFETCH, [address]) => {
            let ranges = [0..=1, 0..=3, 0..=1];
            let in_range = inst.operands()[1..]
                .iter()
                .zip(ranges)
                .all(|(operand, range)| operand.as_imm().is_some_and(|value| range.contains(&value)));
            require!(address.is_pointer() && in_range, "expected a pointer, an access kind, a locality and a cache");
            Ok(())
        }
        (op::G_CONSTANT_POOL | op::G_JUMP_TABLE, [address]) => {
            let is_entry = matches!(
                (inst.opcode(), inst.operands()[1]),
                (op::G_CONSTANT_POOL, Operand::Constant { .. }) | (op::G_JUMP_TABLE, Operand::JumpTable { .. })
            );
            require!(address.is_pointer() && is_entry, "expected a pointer to an entry of the pool or table");
            Ok(())
        }
        _ => Ok(()),
    }
}

fn load_or_store(inst: InstRef<'_>, value: LowType, access: &MemOperand) -> Check {
    let fits = match inst.opcode() {
        op::G_ZEXTLOAD | op::G_SEXTLOAD => access.ty.is_none_or(|ty| ty.bits() < value.bits()),
        _ => access.size().is_none_or(|size| size <= value.bytes()),
    };
    require!(fits, "the memory operand is too wide for {value}");
    let opposite = if inst.opcode() == op::G_STORE { AtomicOrdering::Acquire } else { AtomicOrdering::Release };
    require!(
        ![Some(opposite), Some(AtomicOrdering::AcquireRelease)].contains(&access.ordering),
        "a load cannot release, nor a store acquire"
    );
    Ok(())
}

fn addresses(pointer: LowType, access: &MemOperand) -> Check {
    require!(
        pointer.is_pointer() && pointer.element.address_space == Some(access.address_space),
        "{pointer} does not point into the memory operand's address space"
    );
    Ok(())
}

fn block_store(inst: InstRef<'_>, to: LowType, store: &MemOperand) -> Check {
    require!(store.is_store() && !store.is_load(), "the first memory operand must be a store");
    let ends_in_flag = matches!(inst.operands()[inst.desc().num_operands() - 1], Operand::Imm(0 | 1));
    require!(ends_in_flag || inst.opcode() == op::G_MEMCPY_INLINE, "the 'tail' flag must be 0 or 1");
    addresses(to, store)
}
