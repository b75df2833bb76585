//! How long instructions take, by the subtarget's scheduling model.

use mird_isa::{latency, sched_class};
use mird_mir::{InstRef, Reg};
use mird_target::{ResourceUse, SchedClass, op, reg};

/// The latency of a result that the model calls unknown.
const UNKNOWN_LATENCY: u32 = 1000;

/// What the model says of one instruction.
#[derive(Clone, Copy, Default)]
pub struct Timing {
    class: Option<&'static SchedClass>,
    /// Cycles until all its results are ready.
    pub latency: u32,
    /// The cycles that it takes to issue.
    pub issue: u32,
    /// Whether it runs on a unit that waits for operands.
    pub stalls: bool,
    /// The unit that nothing else can use meanwhile: the matrix pipeline.
    pub reserves: Option<ResourceUse>,
}

impl Timing {
    pub fn of(inst: InstRef<'_>) -> Timing {
        let model = inst.function.subtarget.sched_model();
        let class = sched_class(inst);
        let uses = class.map_or(&[][..], SchedClass::resource_uses);
        let with_buffer =
            |size| uses.iter().find(|used| model.resources()[usize::from(used.resource)].buffer_size == size);
        Timing {
            class,
            latency: latency(inst),
            issue: class.map_or_else(|| u32::from(!inst.is_transient()), |class| class.micro_ops.into()),
            stalls: with_buffer(1).is_some(),
            reserves: with_buffer(0).copied(),
        }
    }

    /// The units that it occupies.
    #[inline]
    pub fn resources(&self) -> &'static [ResourceUse] {
        self.class.map_or(&[], SchedClass::resource_uses)
    }
}

fn cycles(count: i16) -> u32 {
    u32::try_from(count).unwrap_or(UNKNOWN_LATENCY)
}

fn default_latency(inst: InstRef<'_>) -> u32 {
    match inst {
        _ if inst.is_transient() => 0,
        _ if inst.may_load() => inst.function.subtarget.sched_model().load_latency,
        _ => 1,
    }
}

fn members(bundle: InstRef<'_>) -> impl Iterator<Item = InstRef<'_>> + Clone {
    bundle.function.bundle(bundle.id).skip(1).map(move |member| bundle.function.inst(member))
}

/// One end of a dependence: an instruction, its timing, and the index of an operand.
#[derive(Clone, Copy)]
pub struct End<'a> {
    pub inst: InstRef<'a>,
    pub timing: &'a Timing,
    pub index: usize,
}

impl End<'_> {
    /// Whether the operand is a physical register that the opcode does not have, and so costs no time.
    pub fn is_added(self) -> bool {
        let desc = self.inst.desc();
        let Some((operand, reg)) = self.inst.reg_at(self.index).and_then(|found| Some((found, found.phys()?))) else {
            return false;
        };
        let listed = if operand.is_def() { desc.implicit_defs() } else { desc.implicit_uses() };
        self.index >= desc.num_operands() && !listed.contains(&reg)
    }
}

/// Cycles from the issue of `def` until its operand can be read, by `user` if that is known.
pub fn result_latency(def: End<'_>, user: Option<End<'_>>) -> u32 {
    let earlier_defs = def.inst.defs().take_while(|(at, _)| at.index < def.index).count();
    let Some(write) = def.timing.class.and_then(|class| class.write_latencies().get(earlier_defs)) else {
        return default_latency(def.inst);
    };
    let advance = user.and_then(|user| {
        let advances = user.timing.class.map(SchedClass::read_advances).filter(|all| !all.is_empty())?;
        let position = user.inst.uses().filter(|(at, input)| at.index < user.index && input.reads()).count();
        advances.iter().find(|advance| {
            usize::from(advance.use_index) == position && (advance.write_id == 0 || advance.write_id == write.write_id)
        })
    });
    cycles(write.cycles).saturating_add_signed(-advance.map_or(0, |advance| i32::from(advance.cycles)))
}

/// The latency of the flow of a value in `reg`. In a bundle, the members that write and read it count.
pub fn flow_latency(def: End<'_>, user: End<'_>, reg: Reg) -> u32 {
    if def.inst.is_bundle() {
        let after = |left: u32, member: InstRef<'_>| {
            if member.modifies(reg) { latency(member) } else { left.saturating_sub(1) }
        };
        members(def.inst).fold(0, after)
    } else if user.inst.opcode() == op::BUNDLE {
        def.timing.latency.saturating_sub(members(user.inst).take_while(|member| !member.reads(reg)).count() as u32)
    } else if reg != reg::VCC_LO && (def.is_added() || user.is_added()) {
        // In wave32, `$vcc_lo` stands for the `$vcc` that the opcode lists.
        0
    } else {
        result_latency(def, Some(user))
    }
}

#[cfg(test)]
mod tests {
    use mird_target::{Subtarget, Triple};

    /// The scheduler counts issue slots and unit cycles on one scale, and has no issue groups.
    #[test]
    fn every_model_issues_one_operation_a_cycle_to_single_units() {
        let triple = Triple::parse("amdgcn--").unwrap();
        for cpu in Subtarget::cpu_names() {
            let model = Subtarget::new(&triple, cpu, "").unwrap().sched_model();
            assert_eq!((model.issue_width, model.micro_op_buffer_size), (1, model.has_classes().into()), "{cpu}");
            assert!(model.resources().iter().skip(1).all(|unit| unit.units == 1), "{cpu}");
            assert!(model.resources().len() <= crate::list::MAX_RESOURCES, "{cpu}");
            for class in model.classes().iter().filter(|class| class.is_valid() && !class.is_variant()) {
                assert!(!class.begins_group() && !class.ends_group(), "{cpu}");
                assert!(
                    class.resource_uses().iter().all(|used| used.acquire_at == 0 && used.release_at < 256),
                    "{cpu}"
                );
            }
            assert!(model.resources().iter().skip(1).filter(|unit| unit.buffer_size == 0).count() <= 1, "{cpu}");
        }
    }
}
