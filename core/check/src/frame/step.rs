//! What one instruction does to the state.

use mird_mir::{Inst, InstRef, Operand, RegMask};
use mird_target::{PhysReg, UnitSet, op, reg};
use smallvec::SmallVec;

use super::Run;
use super::memory::is_scratch_access;
use super::state::{Base, Home, Number, State, Value, dwords, is_vector};
use crate::logic::{self, Bit, Logic, Table};
use crate::outcome::Outcome;

/// What a vector write puts in one dword.
#[derive(Default)]
pub struct Content {
    pub value: Value,
    pub lanes: SmallVec<[(u32, Value); 2]>,
}

impl Content {
    pub fn of(state: &State, home: Home) -> Content {
        Content { value: state.get(home), lanes: state.lanes_of(home).collect() }
    }

    pub fn unknown(writer: Inst) -> Content {
        Content { value: Value::unknown(writer), ..Content::default() }
    }
}

impl Run<'_> {
    pub fn step(&mut self, inst: InstRef<'_>, state: &mut State) -> Outcome {
        if is_scratch_access(inst) && self.access(inst, state)? {
            return Ok(());
        }
        if self.lane_access(inst, state).is_some() || self.copy(inst, state).is_some() {
            return Ok(());
        }
        let (result, exec) = self.evaluate(inst, state);
        inst.masks().for_each(|mask| self.call(inst.id, mask, state));
        let is_declared = |reg: PhysReg| inst.desc().implicit_defs().iter().any(|own| own.overlaps(reg));
        for (index, operand) in inst.operands().iter().enumerate() {
            let Some((operand, reg)) = operand.as_reg().filter(|it| it.is_def()).and_then(|it| Some((it, it.phys()?)))
            else {
                continue;
            };
            // Other implicit results only say that a wider register is live from here on.
            if operand.is_implicit()
                && !(is_declared(reg) || inst.is_inline_asm() || inst.desc().is_call() || inst.desc().is_variadic())
            {
                continue;
            }
            let mut value = if index == 0 { result } else { Value::unknown(inst.id) };
            if reg.overlaps(reg::EXEC) && (index > 0 || exec.is_some()) {
                value = exec.unwrap_or(value);
            }
            if !is_vector(reg) && state.register(reg::EXEC_LO).bit == Some(false) && logic::masks_inactive_lanes(inst) {
                value.bit = Some(false);
            }
            self.write_register(inst.id, reg, value, state);
        }
        Ok(())
    }

    /// Writes a register. The number is that of its first dword, and a constant is sign-extended.
    fn write_register(&mut self, inst: Inst, reg: PhysReg, mut value: Value, state: &mut State) {
        if reg.size_in_bits() < 32 {
            value = Value::unknown(inst);
        }
        for dword in dwords(reg) {
            if is_vector(dword) {
                self.write_vector(
                    inst,
                    Home::Register(dword),
                    Content { value, ..Content::default() },
                    self.is_enabled(state),
                    state,
                );
            } else {
                self.write_scalar(dword, value, state);
            }
            value.number = value.number.and_then(Number::as_constant).map(|low| Number::constant(low >> 31));
        }
    }

    fn write_scalar(&self, dword: PhysReg, mut value: Value, state: &mut State) {
        if self.probe.is_active && reg::EXEC.contains(dword) {
            value.bit = value.bit.or(Some(true));
        }
        state.registers.insert(dword, value);
    }

    /// Whether the probe is active.
    pub fn is_enabled(&self, state: &State) -> Bit {
        let bit = state.register(reg::EXEC_LO).bit;
        bit.filter(|_| self.f.subtarget.is_wave32() || bit == state.register(reg::EXEC_HI).bit)
    }

    /// Writes a dword in the lanes that are enabled.
    pub fn write_vector(&mut self, inst: Inst, home: Home, content: Content, enabled: Bit, state: &mut State) {
        let merge = |mut old: Value, new: Value, enabled: Bit| match enabled {
            Some(true) => new,
            Some(false) => old,
            None => {
                old.meet(new);
                old
            }
        };
        if enabled.is_none() {
            self.doubt.get_or_insert((inst, "runs under an EXEC that is not known"));
        }
        if enabled != Some(false) {
            state.set(home, merge(state.get(home), content.value, enabled));
        }
        // A lane that holds a scalar is taken to be active when the probe is, unless EXEC is a constant.
        let constant = |half| state.register(half).number.and_then(Number::as_constant);
        let halves = [constant(reg::EXEC_LO), constant(reg::EXEC_HI)];
        let mut lanes: SmallVec<[u32; 8]> = state.lanes_of(home).map(|(lane, _)| lane).collect();
        lanes.extend(content.lanes.iter().map(|(lane, _)| *lane));
        for lane in lanes {
            let enabled = halves[lane as usize / 32].map(|mask| mask >> (lane % 32) & 1 != 0).or(enabled);
            let new =
                content.lanes.binary_search_by_key(&lane, |it| it.0).map_or(Value::default(), |n| content.lanes[n].1);
            let old = state.lanes.get(&(home, lane)).copied().unwrap_or_default();
            state.set_lane(home, lane, merge(old, new, enabled));
        }
    }

    fn constant(&self, inst: Inst, value: i64, bits: u32) -> Value {
        let mask = if bits == 32 { u64::from(value as u32) * 0x1_0000_0001 } else { value as u64 } & self.probe.lanes;
        let is_mask = bits == self.f.subtarget.wave_size() || value == 0 || value == -1;
        Value {
            number: (bits == 32 || i32::try_from(value).is_ok()).then(|| Number::constant(value as i32)),
            bit: (is_mask && (mask == 0 || mask == self.probe.lanes)).then_some(mask != 0),
            writer: Some(inst),
        }
    }

    /// The value of a source operand, as wide as the instruction's result.
    pub fn source(&self, inst: InstRef<'_>, index: usize, state: &State) -> Value {
        match inst.operands().get(index) {
            Some(Operand::Imm(value)) => {
                let bits = inst.result().and_then(|result| result.phys()).map_or(32, PhysReg::size_in_bits);
                self.constant(inst.id, *value, bits)
            }
            Some(Operand::Reg(operand)) => {
                match operand.phys().filter(|reg| reg.size_in_bits() >= 32).map(dwords).as_deref() {
                    Some([reg::SGPR_NULL]) => self.constant(inst.id, 0, 32),
                    Some([only]) => state.register(*only),
                    Some([low, high]) => {
                        let bit = state.register(*low).bit;
                        Value { bit: bit.filter(|_| bit == state.register(*high).bit), ..Value::default() }
                    }
                    _ => Value::default(),
                }
            }
            _ => Value::default(),
        }
    }

    /// The instruction's first result, and the new EXEC if it also writes that.
    fn evaluate(&self, inst: InstRef<'_>, state: &State) -> (Value, Option<Value>) {
        let unknown = Value::unknown(inst.id);
        let source = |index| self.source(inst, index, state);
        let of_bit = |bit| Value { bit, ..unknown };
        let of_number = |number| (Value { number, ..unknown }, None);
        let binary = |rule: fn(Number, Number) -> Option<Number>| {
            of_number(source(1).number.zip(source(2).number).and_then(|(a, b)| rule(a, b)))
        };
        let exec = self.is_enabled(state);
        match (inst.opcode(), Logic::of(inst.opcode())) {
            (op::S_ADD_I32 | op::S_ADD_U32 | op::S_ADDK_I32 | op::V_ADD_U32_e32, _) => binary(Number::sum),
            (op::S_SUB_I32 | op::S_SUB_U32, _) => binary(|a, b| Some(a.plus(b.as_constant()?.wrapping_neg()))),
            (op::S_MOVK_I32, _) => of_number(source(1).number.map(|it| Number::constant((it.offset as i16).into()))),
            (op::S_AND_B32, _) if let Some(aligned) = self.aligned(source(1).number, source(2).number) => {
                of_number(Some(aligned))
            }
            (op::S_CSELECT_B32 | op::S_CSELECT_B64, _) => {
                (of_bit(source(1).bit.filter(|bit| Some(*bit) == source(2).bit)), None)
            }
            // A scalar that was spread over a VGPR is the same in whichever lane comes first.
            (op::V_READFIRSTLANE_B32, _) if exec == Some(true) => {
                of_number(source(1).number.filter(|it| !matches!(it.base, Base::Entry(reg) if is_vector(reg))))
            }
            (op::ENTER_STRICT_WQM, _) => (of_bit(exec), Some(of_bit(Table::OR.apply(exec, None)))),
            (op::V_MOV_B32_e32, _) | (_, Some(Logic::Unary(Table::FIRST))) => {
                (Value { writer: Some(inst.id), ..source(1) }, None)
            }
            (_, Some(Logic::Unary(table))) => (of_bit(table.apply(source(1).bit, source(1).bit)), None),
            (_, Some(Logic::Binary(table))) => (of_bit(table.apply(source(1).bit, source(2).bit)), None),
            (_, Some(Logic::SaveExec(table))) => (of_bit(exec), Some(of_bit(table.apply(source(1).bit, exec)))),
            _ => (unknown, None),
        }
    }

    /// The result of `(sp + alignment - something) & -alignment`.
    fn aligned(&self, sum: Option<Number>, mask: Option<Number>) -> Option<Number> {
        let (sum, alignment) = (sum?, mask?.as_constant()?.checked_neg()?);
        let is_rounding = (alignment as u32).is_power_of_two() && sum.offset == alignment.checked_sub(self.scale())?;
        (is_rounding && sum.base == Base::Entry(self.f.info.stack_ptr_offset_reg))
            .then_some(Number { base: Base::Aligned(alignment), offset: 0 })
    }

    /// Carries out a move between registers of the same size.
    fn copy(&mut self, inst: InstRef<'_>, state: &mut State) -> Option<()> {
        let is_move = matches!(Logic::of(inst.opcode()), Some(Logic::Unary(Table::FIRST)))
            || matches!(inst.opcode(), op::WWM_COPY | op::V_MOV_B32_e32 | op::V_ACCVGPR_MOV_B32)
            || matches!(inst.opcode(), op::V_ACCVGPR_READ_B32_e64 | op::V_ACCVGPR_WRITE_B32_e64);
        let (to, from) = (inst.result().filter(|_| is_move)?.phys()?, inst.reg_at(1)?.phys()?);
        let (targets, sources) = (dwords(to), dwords(from));
        if to.size_in_bits() < 32
            || to.size_in_bits() != from.size_in_bits()
            || targets.len() != sources.len()
            || (is_vector(from) && !is_vector(to))
        {
            return None;
        }
        let contents: SmallVec<[_; 4]> =
            sources.iter().map(|source| Content::of(state, Home::Register(*source))).collect();
        let enabled = if inst.opcode() == op::WWM_COPY { Some(true) } else { self.is_enabled(state) };
        for (target, mut content) in targets.into_iter().zip(contents) {
            content.value.writer = Some(inst.id);
            if is_vector(target) {
                self.write_vector(inst.id, Home::Register(target), content, enabled, state);
            } else {
                self.write_scalar(target, content.value, state);
            }
        }
        Some(())
    }

    /// Carries out a move between an SGPR and one lane, which EXEC has no say in.
    fn lane_access(&mut self, inst: InstRef<'_>, state: &mut State) -> Option<()> {
        let writes = match inst.opcode() {
            op::SI_SPILL_S32_TO_VGPR | op::V_WRITELANE_B32 => true,
            op::SI_RESTORE_S32_FROM_VGPR | op::V_READLANE_B32 => false,
            _ => return None,
        };
        let lane = inst.operands().get(2)?.as_imm().map(|lane| lane as u32 % self.f.subtarget.wave_size());
        let to = inst.result()?.phys().filter(|to| to.size_in_bits() == 32)?;
        if !writes {
            let value = state.lanes.get(&(Home::Register(inst.reg_at(1)?.phys()?), lane?)).copied();
            self.write_scalar(to, Value { writer: Some(inst.id), ..value.unwrap_or_default() }, state);
            return Some(());
        }
        // A program's own `v_writelane` is meant for an active lane.
        let is_own = inst.opcode() == op::V_WRITELANE_B32;
        let hits_probe = lane.is_none_or(|lane| self.probe.lanes >> lane & 1 != 0);
        if hits_probe && !(is_own && self.is_enabled(state) == Some(false)) {
            state.registers.insert(to, Value::unknown(inst.id));
        }
        match lane {
            Some(lane) => state.set_lane(Home::Register(to), lane, self.source(inst, 1, state)),
            None => state.lanes.retain(|(home, _), _| *home != Home::Register(to)),
        }
        Some(())
    }

    fn call(&mut self, inst: Inst, mask: RegMask, state: &mut State) {
        let mut units = UnitSet::clone(&self.contract.clobbers[&mask]);
        // A callee preserves the lanes that are inactive when it is called.
        if self.is_enabled(state) == Some(false) {
            units.subtract(&self.contract.vector_units);
        } else if self.is_enabled(state).is_none() {
            self.doubt.get_or_insert((inst, "runs under an EXEC that is not known"));
        }
        state.registers.retain(|reg, _| !units.overlaps(*reg));
        let top = self.stack_top(state);
        let survives = |home: Home| match home {
            Home::Register(reg) => !units.overlaps(reg),
            Home::Memory(address) => top.is_none_or(|top| address.base != top.base || address.offset < top.offset),
        };
        state.memory.retain(|address, _| survives(Home::Memory(*address)));
        state.lanes.retain(|(home, _), _| survives(*home));
        state.lost.get_or_insert_with(|| (Box::default(), inst)).0.union_with(&units);
    }
}
