//! The frame report: every object, gap and spill lane.

use std::collections::{BTreeMap, BTreeSet};

use mird_mir::{FrameIndex, Function, ObjectKind, Operand, Pointer, Reg, StackId, VReg, print};
use mird_report::{FrameLayout, FrameObject, FrameObjectKind, Lane, Padding};
use mird_target::{PhysReg, RegFile};

use crate::Trace;
use crate::source::variable_name;
use crate::spill_code::{Home, saved_register};

/// Who uses a slot or a lane.
#[derive(Default)]
struct Tenants {
    saved: Option<PhysReg>,
    values: BTreeSet<VReg>,
    accesses: u32,
}

impl Trace {
    /// The frame as the run left it.
    pub fn frame(&self) -> FrameLayout {
        let f = &self.after;
        let mut homes: BTreeMap<Home, Tenants> = BTreeMap::new();
        for code in &self.spill_code {
            let tenants = homes.entry(code.home).or_default();
            tenants.saved = tenants.saved.or(saved_register(f, code));
            tenants.values.extend(code.value);
            tenants.accesses += 1;
        }
        let names = |tenants: &Tenants| tenants.values.iter().map(|value| self.info(*value).vreg).collect();
        let (accesses, nobody) = (access_counts(f), Tenants::default());
        let object = |(index, _)| {
            let tenants = homes.get(&Home::Slot(index)).unwrap_or(&nobody);
            let accesses = accesses.get(&index).copied().unwrap_or(0);
            FrameObject { values: names(tenants), accesses, ..describe(f, index, tenants.saved) }
        };
        let mut objects: Vec<_> = f.frame.live_objects().map(object).collect();
        objects.sort_by_key(|object| object.offset);
        let lanes = homes.iter().filter_map(|(home, tenants)| match *home {
            Home::Lane(vgpr, lane) => {
                let owner = tenants.saved.map(|reg| Reg::from(reg).to_string());
                Some(Lane { vgpr: vgpr.to_string(), lane, owner, values: names(tenants), accesses: tenants.accesses })
            }
            _ => None,
        });
        let pointer =
            |reg: PhysReg, exists: bool| (exists && reg.file() == RegFile::Sgpr).then(|| Reg::from(reg).to_string());
        let needs_stack = !f.info.is_entry_function || f.frame.has_calls || mird_isa::frame_needs_stack_pointer(f);
        FrameLayout {
            size: f.frame.stack_size,
            alignment: f.frame.max_align.bytes(),
            is_laid_out: f.frame.is_callee_saved_info_valid,
            stack_pointer: pointer(f.info.stack_ptr_offset_reg, needs_stack),
            frame_pointer: pointer(f.info.frame_offset_reg, mird_isa::has_frame_pointer(f)),
            base_pointer: pointer(mird_isa::BASE_POINTER, mird_isa::has_base_pointer(f)),
            objects,
            padding: padding(f),
            lanes: lanes.collect(),
        }
    }
}

/// How many instructions name each object, as an operand or in a memory operand.
fn access_counts(f: &Function) -> BTreeMap<FrameIndex, u32> {
    let of_alloca: BTreeMap<_, _> =
        f.frame.live_objects().filter_map(|(index, object)| Some((object.alloca?, index))).collect();
    let mut counts = BTreeMap::new();
    for inst in f.all_insts().map(|inst| f.inst(inst)).filter(|inst| !inst.is_debug()) {
        let by_memory = inst.memory().iter().find_map(|access| match access.pointer {
            Pointer::Frame(index) => Some(index),
            Pointer::Local(value) => of_alloca.get(&value).copied(),
            _ => None,
        });
        if let Some(index) = by_memory.or_else(|| inst.operands().iter().find_map(Operand::as_frame)) {
            *counts.entry(index).or_default() += 1;
        }
    }
    counts
}

fn describe(f: &Function, index: FrameIndex, saved: Option<PhysReg>) -> FrameObject {
    let object = &f.frame[index];
    let callee_save = f.frame.callee_saves.iter().find(|save| save.slot == Some(index)).map(|save| save.reg);
    let kind = match object.kind {
        _ if f.info.scavenge_slot == Some(index) => FrameObjectKind::Emergency,
        _ if callee_save.is_some() => FrameObjectKind::CalleeSave,
        _ if saved.is_some() => FrameObjectKind::WholeWaveSave,
        _ if object.is_return_slot => FrameObjectKind::ReturnSlot,
        ObjectKind::SpillSlot => FrameObjectKind::Spill,
        ObjectKind::VariableSized => FrameObjectKind::VariableSized,
        ObjectKind::Default if index.is_fixed() => FrameObjectKind::Argument,
        ObjectKind::Default => FrameObjectKind::Local,
    };
    let register = callee_save.or(saved).map(|reg| Reg::from(reg).to_string());
    let variable = || object.variable.and_then(|variable| variable_name(f, variable.variable));
    let alloca = || {
        let mut name = String::new();
        f.module.body(f.global).ok()?.write_mir_local(&mut name, object.alloca?);
        Some(name)
    };
    FrameObject {
        id: print::frame_index(f, index),
        offset: object.offset,
        size: object.size,
        alignment: object.align.bytes(),
        kind,
        owner: register.or_else(variable).or_else(alloca),
        ..FrameObject::default()
    }
}

/// The stretches of the frame that no object in memory covers.
fn padding(f: &Function) -> Vec<Padding> {
    let in_memory = f.frame.live_objects().filter(|(_, object)| object.stack == StackId::Default);
    let mut spans: Vec<_> =
        in_memory.map(|(_, object)| (object.offset, object.offset.saturating_add_unsigned(object.size))).collect();
    let size = f.frame.stack_size as i64;
    spans.push((size, size));
    spans.sort_unstable();
    let mut covered = 0;
    let gap = |(start, end): (i64, i64)| {
        let gap = Padding { offset: covered, size: start.min(size).saturating_sub(covered).max(0) as u64 };
        covered = covered.max(end);
        (gap.size > 0).then_some(gap)
    };
    spans.into_iter().filter_map(gap).collect()
}
