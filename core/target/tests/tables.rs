//! Checks that the tables are read as they were packed, and the arithmetic that stands in for LLVM's lists.

use mird_target::*;

#[test]
fn names_lead_back_to_their_ids() {
    assert!(Opcode::all().all(|opcode| Opcode::from_name(opcode.name()) == Some(opcode)));
    assert!(PhysReg::all().all(|reg| PhysReg::from_name(reg.name()) == Some(reg)));
    assert!(SubReg::all().all(|index| SubReg::from_name(index.name()) == Some(index)));
    assert!(RegClass::all().all(|class| RegClass::from_name(class.name()) == Some(class)));
    assert!(NamedMask::all().all(|mask| NamedMask::from_name(mask.name()) == Some(mask)));
    assert_eq!(Opcode::from_name("V_MOV_B32"), None);
    assert_eq!(SubReg::from_name(""), None);
}

#[test]
fn descriptors_match_known_opcodes() {
    let mac = op::V_MAC_F32_e32.desc();
    assert!(mac.is_valu() && mac.is_vop2() && mac.is_commutable() && !mac.is_salu());
    assert_eq!((mac.num_defs(), mac.size(), mac.implicit_uses()), (1, 4, &[reg::MODE, reg::EXEC][..]));
    assert_eq!(mac.operands()[mac.operand_index(Name::Src2).unwrap()].tied_to(), Some(0));
    assert_eq!(mac.operands()[1].kind(), OperandType::RegImmFp32);
    assert_eq!(op::V_FMAAK_F32.desc().operands()[3].kind(), OperandType::KImm32);
    assert_eq!(op::G_ZEXT.desc().operands()[1].generic_type_index(), Some(1));
    assert!(op::SCRATCH_LOAD_DWORD.desc().is_flat_scratch() && op::SI_SPILL_V32_SAVE.desc().is_spill());
    assert!(op::S_BRANCH.desc().is_unconditional_branch() && op::DS_READ_B32.desc().may_load());
    assert!(op::G_ADD.is_generic() && !op::COPY.is_generic());
}

#[test]
fn opcodes_know_their_relatives() {
    assert_eq!(op::V_ADD_F32_e64.e32(), Some(op::V_ADD_F32_e32));
    assert_eq!(op::V_SUB_F32_e32.commute_rev(), Some(op::V_SUBREV_F32_e32));
    assert_eq!(op::BUFFER_LOAD_DWORD_OFFEN.buffer_offset_form(), Some(op::BUFFER_LOAD_DWORD_OFFSET));
    assert_eq!(op::BUFFER_LOAD_DWORD_OFFEN.with_buffer_elements(2), Some(op::BUFFER_LOAD_DWORDX2_OFFEN));
    assert_eq!(op::COPY.e32(), None);
    let gather = Opcode::from_name("IMAGE_GATHER4_V4_V2").unwrap().image_info().unwrap();
    assert!(gather.base().is_gather4() && gather.base().has_sampler() && gather.data_dwords == 4);
    assert_eq!(ImageDim::from_encoding(2).unwrap().coordinates(), 3);
}

#[test]
fn containment_by_units_equals_the_sub_register_lists() {
    let assembler_only = |reg: &PhysReg| reg.name().starts_with("ttmp") && reg.file() == RegFile::Special;
    for reg in PhysReg::all().filter(|reg| !assembler_only(reg)) {
        let listed: Vec<_> = reg.super_regs().collect();
        let candidates = unit_root(reg.units().start).super_regs();
        let count = candidates.filter(|&parent| parent != reg && parent.contains(reg)).count();
        assert_eq!(count, listed.len(), "{reg}");
        assert!(listed.iter().all(|parent| parent.contains(reg)), "{reg}");
    }
}

#[test]
fn parts_lead_back_to_their_tuples() {
    for reg in PhysReg::all().step_by(7) {
        let Some(class) = reg.minimal_class() else { continue };
        assert!(class.contains(reg));
        for (index, part) in reg.sub_regs_with_indexes() {
            assert_eq!(part.matching_super(index, class), Some(reg), "{reg}.{index}");
        }
    }
    assert_eq!(PhysReg::tuple(RegFile::Sgpr, 1, 2), None);
    assert_eq!(PhysReg::tuple(RegFile::Agpr, 3, 2).unwrap().name(), "agpr3_agpr4");
    assert_eq!(PhysReg::from_dwarf_number(2561, false), Some(PhysReg::vgpr(1)));
}

#[test]
fn unit_sets_handle_registers_across_words() {
    let wide = PhysReg::tuple(RegFile::Vgpr, 1, 32).unwrap();
    let mut set = UnitSet::from_iter([wide]);
    assert!(set.iter().eq(wide.units()) && set.contains_all(wide) && !set.overlaps(PhysReg::vgpr(33)));
    set.remove(PhysReg::vgpr(32));
    assert!(set.overlaps(wide) && !set.contains_all(wide));
}

#[test]
fn sub_register_indexes_compose() {
    assert_eq!(sub::SUB2_SUB3.compose(sub::SUB1), sub::SUB3);
    assert_eq!(SubReg::from_channel(2, 2), sub::SUB2_SUB3);
    assert_eq!(sub::SUB2_SUB3.compose_lanes(sub::SUB1.lanes()), sub::SUB3.lanes());
    assert_eq!(sub::SUB2_SUB3.reverse_compose_lanes(sub::SUB3.lanes()), sub::SUB1.lanes());
    assert_eq!((SubReg::NONE.lanes(), SubReg::NONE.compose_lanes(LaneMask(6))), (LaneMask::ALL, LaneMask(6)));
}

#[test]
fn classes_relate() {
    assert!(class::AV_64.is_av() && class::SREG_32.is_sgpr() && class::VS_32.is_vs());
    assert_eq!(class::AV_32.common_sub_class(class::VS_32), Some(class::VGPR_32));
    assert_eq!(class::VREG_128.sub_reg_class(sub::SUB0_SUB1), Some(class::VREG_64));
    assert_eq!(class::AV_64.matching_super_class(class::VGPR_32, sub::SUB0), Some(class::VREG_64));
    let joined = class::VREG_64.common_super_class(sub::SUB1, class::VREG_64, sub::SUB0);
    assert_eq!(joined, Some((class::VREG_96, sub::SUB0_SUB1, sub::SUB1_SUB2)));
    let lanes = sub::SUB0.lanes() | sub::SUB2_SUB3.lanes();
    assert_eq!(class::VREG_128.covering_sub_regs(lanes), Some(vec![sub::SUB2_SUB3, sub::SUB0]));
    assert!(RegBank::Vgpr.covers(class::VREG_64) && !RegBank::Sgpr.covers(class::VREG_64));
}

#[test]
fn masks_preserve_their_callee_saved_registers() {
    assert_eq!(mask::CSR_AMDGPU.callee_saved()[0], PhysReg::vgpr(40));
    assert!(NamedMask::all().all(|mask| mask.callee_saved().iter().all(|&reg| mask.preserves(reg))));
    assert!(UnitSet::clobbered_by(mask::CSR_AMDGPU.words()).contains_all(PhysReg::vgpr(0)));
}

#[test]
fn intrinsics_are_found_with_overload_suffixes() {
    assert_eq!(Intrinsic::from_name("llvm.memcpy.inline.p0.p0.i64"), Some(intrinsic::MEMCPY_INLINE));
    assert_eq!(Intrinsic::from_name("llvm.amdgcn.s.barrier.i32"), None);
    assert!(intrinsic::MEMCPY.is_immarg(3) && intrinsic::MEMCPY.access(MemoryLocation::Argument).writes);
    assert!(intrinsic::AMDGCN_READFIRSTLANE.is_convergent() && !intrinsic::AMDGCN_READFIRSTLANE.accesses_memory());
}

#[test]
fn scheduling_models_give_latencies() {
    let target = Subtarget::new(&Triple::parse("amdgcn").unwrap(), "gfx900", "").unwrap();
    let class = |opcode: Opcode| target.sched_model().class(opcode.desc().sched_class()).unwrap();
    assert_eq!(class(op::GLOBAL_LOAD_DWORD).write_latencies()[0].cycles, 80);
    let resource = class(op::S_MOV_B32).resource_uses()[0].resource;
    assert_eq!(target.sched_model().resources()[usize::from(resource)].name(), "HWSALU");
    assert!(class(op::COPY).is_variant());
}
