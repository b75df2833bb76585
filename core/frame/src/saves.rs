//! Decides what the prologue saves and where: vector registers, whole-wave registers, and its own pointers.

use mird_analysis::{Options, PassError, PassResult};
use mird_isa::{self as isa, LaneHolder, PhysUsage, Wave};
use mird_mir::info::PointerSave;
use mird_mir::{Align, At, Block, CalleeSave, FrameObject, Function, Inst, MemFlags, MemOperand, ObjectKind, StackId};
use mird_target::{Feature, PhysReg, RegFile, UnitSet, class, op};

use crate::survey::Usage;

/// Makes every operand that names exactly the first register of a pair name the second.
pub fn rename(f: &mut Function, pairs: &[(PhysReg, PhysReg)]) {
    let old: UnitSet = pairs.iter().map(|pair| pair.0).collect();
    let regs = f.all_insts().flat_map(|inst| f.inst(inst).regs());
    let new_name = |reg: PhysReg| Some(pairs.iter().find(|pair| pair.0 == reg)?.1);
    let edits: Vec<_> = regs
        .filter_map(|(at, operand)| Some((at, new_name(operand.phys().filter(|reg| old.overlaps(*reg))?)?)))
        .collect();
    edits.into_iter().for_each(|(at, reg)| f.substitute_physical(at, reg));
}

/// Fills in the frame's callee saves, the whole-wave saves and the pointer saves, and keeps `usage` current.
pub fn plan(f: &mut Function, usage: &mut Usage, whole_wave_spill: Option<Inst>, options: &Options) -> PassResult {
    // A chain function that jumps to no other has nobody to save anything for.
    if f.info.is_chain_function && !f.frame.has_tail_call {
        return Ok(());
    }
    f.frame.callee_saves.clear();
    if f.info.is_entry_function {
        compact_whole_wave(f, usage);
        return Ok(());
    }
    let mut saved = isa::clobbered_callee_saved(f, usage.get(f), options.ipra);
    let moved = compact_whole_wave(f, usage);
    saved.retain(|reg| moved.iter().all(|(old, _)| old != reg));
    if f.info.is_whole_wave_function {
        reserve_written_vgprs(f, usage.get(f));
    }
    for reg in f.info.wwm_reserved_regs.clone() {
        isa::add_whole_wave_slot(f, reg);
    }
    // Before gfx90a an AGPR cannot be stored directly, and none is callee-saved in effect.
    let is_saved_file =
        |reg: PhysReg| reg.file() == RegFile::Vgpr || (isa::is_vector_reg(reg) && f.subtarget.has_gfx90a_insts());
    let results = returned_registers(f);
    saved.retain(|reg| is_saved_file(*reg) && !results.contains(reg));
    plan_pointers(f, usage, whole_wave_spill, !saved.is_empty(), options)?;
    saved.retain(|reg| f.info.spills.whole_wave.iter().all(|(whole_wave, _)| whole_wave != reg));
    f.frame.callee_saves = if f.subtarget.has(Feature::BlockVgprCsr) {
        group_in_blocks(f, &saved)
    } else {
        saved.into_iter().map(|reg| isa::new_callee_save(f, reg)).collect()
    };
    Ok(())
}

/// Moves the whole-wave VGPRs, which were allocated from the top, down to unused ones. Their slots follow them.
fn compact_whole_wave(f: &mut Function, usage: &mut Usage) -> Vec<(PhysReg, PhysReg)> {
    let mut high: Vec<_> = f.info.wwm_reserved_regs.iter().copied().filter(|reg| reg.size_in_bits() == 32).collect();
    if high.is_empty() {
        return Vec::new();
    }
    high.sort_unstable_by(|a, b| b.cmp(a));
    let moves: Vec<_> =
        high.into_iter().zip(usage.get(f).unused(f, class::VGPR_32)).take_while(|(old, new)| new < old).collect();
    if moves.is_empty() {
        return moves;
    }
    rename(f, &moves);
    usage.invalidate();
    for &(old, new) in &moves {
        f.reserved.insert(new);
        isa::reserve_whole_wave(f, new);
        let info = &mut f.info;
        info.wwm_reserved_regs.retain(|reg| *reg != old);
        let holders = info.spill_phys_vgprs.iter_mut().chain(info.spills.whole_wave.iter_mut().map(|save| &mut save.0));
        holders.filter(|reg| **reg == old).for_each(|reg| *reg = new);
    }
    for block in f.blocks().to_vec() {
        f[block].sort_live_ins();
        f[block].live_ins.retain(|live| moves.iter().all(|(old, _)| *old != live.reg));
    }
    moves
}

/// In a whole-wave function, every VGPR that is written is written in all lanes.
fn reserve_written_vgprs(f: &mut Function, usage: &PhysUsage) {
    let Some(entry) = f.entry() else { return };
    for vgpr in (0..f.subtarget.addressable_arch_vgprs()).map(PhysReg::vgpr).filter(|reg| usage.is_modified(*reg)) {
        isa::reserve_whole_wave(f, vgpr);
        f[entry].add_live_in(vgpr);
    }
    f[entry].sort_live_ins();
}

/// The registers that the last return hands back. Restoring one would overwrite the result.
fn returned_registers(f: &Function) -> Vec<PhysReg> {
    let is_return = |inst: &_| match f.inst(*inst).opcode() {
        op::SI_RETURN | op::SI_RETURN_TO_EPILOG | op::SI_WHOLE_WAVE_FUNC_RETURN => true,
        op::SI_CS_CHAIN_TC_W32 | op::SI_CS_CHAIN_TC_W64 => f.info.is_chain_function,
        _ => false,
    };
    let last = f.all_insts().rev().find(is_return);
    last.into_iter().flat_map(|inst| f.inst(inst).regs()).filter_map(|(_, operand)| operand.phys()).collect()
}

/// Finds room for the SGPRs that only frame lowering knows to need saving.
fn plan_pointers(
    f: &mut Function,
    usage: &mut Usage,
    whole_wave_spill: Option<Inst>,
    saves_vectors: bool,
    options: &Options,
) -> PassResult {
    let mut taken: UnitSet = isa::callee_saved(f).iter().copied().collect();
    let mut take_free = |f: &Function, usage: &Usage, class| {
        usage.get(f).unused(f, class).find(|reg| !taken.overlaps(*reg)).inspect(|reg| taken.insert(*reg))
    };
    match f.info.sgpr_for_exec_copy {
        Some(holder) if whole_wave_spill.is_some() || usage.get(f).named.overlaps(holder) => {
            f.reserved.insert(holder);
            if let Some(free) = take_free(f, usage, Wave::of(&f.subtarget).mask_class) {
                f.info.sgpr_for_exec_copy = Some(free);
                rename(f, &[(holder, free)]);
                usage.invalidate();
            } else {
                save_pointer(f, holder, None, options);
            }
        }
        _ => f.info.sgpr_for_exec_copy = None,
    }
    if let (Some(spill), None) = (whole_wave_spill, f.info.sgpr_for_exec_copy) {
        return Err(PassError::at(spill, "a whole-wave spill needs `sgprForEXECCopy`"));
    }
    // The slots of the saves do not exist yet, and a caller with any slot needs a frame pointer.
    let expects_frame = f.frame.has_calls && (saves_vectors || f.frame.live_objects().next().is_some());
    if expects_frame || isa::has_frame_pointer(f) {
        let copy = take_free(f, usage, class::SREG_32_XM0_XEXEC);
        save_pointer(f, f.info.frame_offset_reg, copy, options);
    }
    if isa::has_base_pointer(f) {
        let copy = take_free(f, usage, class::SREG_32_XM0_XEXEC);
        save_pointer(f, isa::BASE_POINTER, copy, options);
    }
    Ok(())
}

/// Keeps `pointer` in `copy` if there is one, else in a VGPR lane, else in memory.
fn save_pointer(f: &mut Function, pointer: PhysReg, copy: Option<PhysReg>, options: &Options) {
    let (size, align) = (4 * u64::from(pointer.dwords().max(1)), Align::new(4));
    let save = copy.map(PointerSave::Copy).unwrap_or_else(|| {
        let object = FrameObject {
            kind: ObjectKind::SpillSlot,
            size,
            align,
            stack: StackId::SgprSpill,
            ..FrameObject::default()
        };
        let slot = f.frame.add(object);
        if options.spill_sgpr_to_vgpr && isa::allocate_lanes(f, slot, LaneHolder::Lowest) {
            return PointerSave::Lane(slot);
        }
        f.frame.remove(slot);
        PointerSave::Memory(f.frame.add_spill_slot(size, align))
    });
    f.info.spills.pointer_saves.insert(pointer, save);
}

/// Gathers VGPRs into blocks of 32, each of which one masked instruction saves.
fn group_in_blocks(f: &mut Function, mut regs: &[PhysReg]) -> Vec<CalleeSave> {
    let mut saves = Vec::new();
    while let Some(&lowest) = regs.first() {
        let block_at = |first| PhysReg::tuple(RegFile::Vgpr, first, 32).filter(|_| lowest.file() == RegFile::Vgpr);
        let Some(block) = block_at(lowest.index()).or_else(|| block_at(lowest.index() & !31)) else {
            saves.push(isa::new_callee_save(f, lowest));
            regs = &regs[1..];
            continue;
        };
        let members;
        (members, regs) = regs.split_at(regs.iter().take_while(|reg| block.contains(**reg)).count().max(1));
        let mask = members.iter().fold(0u32, |mask, reg| mask | 1 << (reg.index() - block.index()));
        f.info.spills.block_masks.insert(block, mask);
        let slot = f.frame.add_spill_slot(4 * u64::from(32 - mask.leading_zeros()), Align::new(4));
        saves.push(CalleeSave { reg: block, slot: Some(slot), restored: true });
    }
    saves
}

/// The callee-saved VGPRs of a block that its mask leaves out. Its load names them, to keep them live across it.
pub fn skipped_in_block(f: &Function, block: PhysReg) -> Vec<PhysReg> {
    let mask = f.info.spills.block_masks.get(&block).copied().unwrap_or(0);
    let skipped = isa::dwords_of(block).enumerate().filter(|(bit, _)| *bit != 0 && mask >> bit & 1 == 0);
    skipped.map(|(_, reg)| reg).filter(|reg| isa::callee_saved(f).contains(reg)).collect()
}

/// Inserts the pseudos that save and restore what [`plan`] chose.
pub fn insert(f: &mut Function, save_blocks: &[Block], restore_blocks: &[Block]) {
    f.frame.is_callee_saved_info_valid = true;
    let saves = f.frame.callee_saves.clone();
    if saves.is_empty() {
        return;
    }
    let (blocks, singles): (Vec<_>, Vec<_>) =
        saves.iter().partition(|save| f.info.spills.block_masks.contains_key(&save.reg));
    for &block in save_blocks {
        isa::insert_callee_saves(f, block, &singles, false, false);
        transfer_blocks(f, f.start(block), blocks.iter(), MemFlags::STORE);
    }
    for block in unsaved_region(f) {
        for save in &saves {
            if !f.is_reserved(save.reg) && !f[block].is_live_in(save.reg) {
                f[block].add_live_in(save.reg);
            }
        }
    }
    for &block in restore_blocks {
        let at = f.first_terminator(block);
        isa::insert_callee_restores(f, at, &singles, false);
        transfer_blocks(f, at, blocks.iter().rev(), MemFlags::LOAD);
    }
}

fn transfer_blocks<'a>(f: &mut Function, at: At, saves: impl Iterator<Item = &'a CalleeSave>, direction: MemFlags) {
    let block = f.block_at(at);
    let location = at.inst().map(|inst| f.inst(inst).location()).unwrap_or_default();
    for (reg, slot) in saves.filter_map(|save| Some((save.reg, save.slot?))) {
        let access = MemOperand::stack(direction, slot, f.frame[slot].size, f.frame[slot].align);
        let (mask, pointer) = (f.info.spills.block_masks[&reg], f.info.stack_ptr_offset_reg);
        let builder = if direction == MemFlags::STORE {
            f.info.has_spilled_vgprs = true;
            f.build(at, op::SI_BLOCK_SPILL_V1024_SAVE).read(reg)
        } else {
            let skipped = skipped_in_block(f, reg);
            skipped.into_iter().fold(f.build(at, op::SI_BLOCK_SPILL_V1024_RESTORE).def(reg), |b, reg| b.implicit(reg))
        };
        builder.operand(slot).read(pointer).imm(0).imm(mask.into()).memory(access).location(location).finish();
        f[block].add_live_in(reg);
        f[block].sort_live_ins();
    }
}

/// The blocks on entry to which callee-saved registers hold the caller's values: those up to the save point, and
/// those after the restore point.
fn unsaved_region(f: &Function) -> Vec<Block> {
    let Some(entry) = f.entry() else { return Vec::new() };
    let save = f.frame.save_points.first().copied().unwrap_or(entry);
    let restore = f.frame.restore_points.first().copied();
    let mut region = indexmap::IndexSet::<_, rustc_hash::FxBuildHasher>::from_iter([entry, save]);
    let mut pending: Vec<_> = Some(entry).filter(|_| entry != save).into_iter().chain(restore).collect();
    while let Some(block) = pending.pop() {
        if block != save || restore == Some(save) {
            pending.extend(f[block].successors().iter().filter(|successor| region.insert(**successor)));
        }
    }
    region.into_iter().collect()
}
