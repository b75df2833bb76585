//! Operands.

use mird_target::{PhysReg, SubReg, op};

use super::Printer;
use crate::alu_delay::AluDelay;
use crate::{
    AsmEffects, AsmGroup, AsmKind, Block, Constraint, FrameIndex, InstRef, LowType, Operand, Reg, RegFlags, RegMask,
    RegOperand, TargetFlags, TextId, VReg,
};

/// What the printing of one operand needs to know about the others.
pub(super) struct InstState<'f> {
    inst: InstRef<'f>,
    /// How many operands stand before the `=`.
    results: usize,
    /// Ties are printed only if the descriptor does not imply them all.
    shows_ties: bool,
    /// The generic type indices whose type has been printed.
    printed_types: u32,
}

impl<'f> InstState<'f> {
    pub fn new(inst: InstRef<'f>, results: usize) -> InstState<'f> {
        let described = inst.desc().operands();
        let implied = |index: usize| described.get(index).and_then(|info| info.tied_to());
        let shows_ties = inst.uses().any(|(at, operand)| operand.tied_to() != implied(at.index));
        InstState { inst, results, shows_ties, printed_types: 0 }
    }

    /// The type of a generic register, unless an earlier operand of the same type index showed it.
    fn type_to_print(&mut self, index: usize, reg: VReg) -> Option<LowType> {
        let (ty, desc) = (self.inst.function[reg].ty?, self.inst.desc());
        let shared =
            desc.operands().get(index).and_then(|info| info.generic_type_index()).filter(|_| !desc.is_variadic());
        let bit = shared.map_or(0, |type_index| 1 << type_index);
        let is_first = self.printed_types & bit == 0;
        self.printed_types |= bit;
        is_first.then_some(ty)
    }
}

fn is_sub_register_index(inst: InstRef<'_>, index: usize) -> bool {
    match inst.opcode() {
        op::EXTRACT_SUBREG => index == 2,
        op::INSERT_SUBREG | op::SUBREG_TO_REG => index == 3,
        op::REG_SEQUENCE => index > 1 && index.is_multiple_of(2),
        _ => false,
    }
}

impl Printer<'_> {
    #[inline]
    pub(super) fn operand(&mut self, state: &mut InstState<'_>, index: usize) {
        let inst = state.inst;
        match inst.operands()[index] {
            Operand::Reg(operand) => self.reg_operand(state, index, operand),
            Operand::Imm(value) if is_sub_register_index(inst, index) => {
                self.text("%subreg.");
                match u16::try_from(value).ok().filter(|id| (1..mird_target::NUM_SUB_REGS).contains(&usize::from(*id)))
                {
                    Some(id) => self.text(SubReg(id).name()),
                    None => self.number(value),
                };
            }
            Operand::Imm(value) if inst.opcode() == op::S_DELAY_ALU => _ = self.display(AluDelay(value)),
            Operand::Imm(value) => {
                if let Some(flags) = inst.extras().and_then(|extras| extras.immediate_flags.get(index)) {
                    self.target_flags(*flags);
                }
                self.number(value);
                if inst.is_inline_asm() {
                    self.asm_comment(inst, index);
                }
            }
            other => self.rare_operand(other),
        }
    }

    #[inline]
    fn reg_operand(&mut self, state: &mut InstState<'_>, index: usize, operand: RegOperand) {
        let is_result = index < state.results;
        if operand.flags != RegFlags::DEF.when(is_result) {
            self.reg_flags(state.inst, operand, is_result);
        }
        self.reg(operand.reg);
        if operand.sub.is_some() {
            self.text(".").text(operand.sub.name());
        }
        if let Some(reg) = operand.virt().filter(|reg| is_result || self.f.defs(*reg).next().is_none()) {
            self.text(":").constraint(reg);
        }
        if let Some(def) = operand.tied_to().filter(|_| state.shows_ties && operand.is_use()) {
            self.text("(tied-def ").number(def).text(")");
        }
        if let Some(ty) = operand.virt().and_then(|reg| state.type_to_print(index, reg)) {
            self.text("(").display(ty).text(")");
        }
    }

    fn reg_flags(&mut self, inst: InstRef<'_>, operand: RegOperand, is_result: bool) {
        let words = [
            (operand.is_implicit(), if operand.is_def() { "implicit-def " } else { "implicit " }),
            (!operand.is_implicit() && operand.is_def() && !is_result, "def "),
            (operand.is_internal(), "internal "),
            (operand.is_dead() || (operand.is_def() && operand.is_kill()), if operand.is_def() { "dead " } else { "" }),
            (operand.is_kill() && operand.is_use(), "killed "),
            (operand.is_undef(), "undef "),
            (operand.is_early_clobber(), "early-clobber "),
            (operand.reg.is_physical() && inst.is_renamable(operand), "renamable "),
        ];
        for (applies, word) in words {
            if applies {
                self.text(word);
            }
        }
    }

    #[inline]
    pub(super) fn reg(&mut self, reg: Reg) -> &mut Self {
        let f = self.f;
        match (reg.virt(), reg.phys()) {
            (Some(reg), _) => match f[reg].name {
                Some(name) => self.text("%").text(f.pools.text(name)),
                None => self.text("%").number(reg.0),
            },
            (_, Some(reg)) => self.text("$").text(reg.name()),
            _ => self.text("$noreg"),
        }
    }

    pub(super) fn constraint(&mut self, reg: VReg) -> &mut Self {
        self.text(match self.f[reg].constraint {
            Constraint::None => "_",
            Constraint::Class(class) => class.name(),
            Constraint::Bank(bank) => bank.name(),
        })
    }

    pub(super) fn block_ref(&mut self, block: Block) -> &mut Self {
        let number = self.f[block].number;
        self.text("%bb.").number(number)
    }

    pub(super) fn unnamed_frame_index(&mut self, index: FrameIndex) -> &mut Self {
        let id = self.f.frame.printed_id(index);
        self.text(if index.is_fixed() { "%fixed-stack." } else { "%stack." }).number(id)
    }

    pub(super) fn frame_index(&mut self, index: FrameIndex) {
        let f = self.f;
        self.unnamed_frame_index(index);
        let name = super::ir_names::object_name(f, &f.frame[index]);
        if !name.is_empty() {
            self.text(".").text(name);
        }
    }

    pub(super) fn symbol(&mut self, name: TextId) {
        let name = self.f.pools.text(name);
        self.text("<mcsymbol ").text(name).text(">");
    }

    pub(super) fn offset(&mut self, offset: i64) {
        if offset != 0 {
            self.text(if offset < 0 { " - " } else { " + " }).number(offset.unsigned_abs());
        }
    }

    fn target_flags(&mut self, flags: TargetFlags) -> &mut Self {
        if flags.0 != 0 {
            let name = mird_target::OperandFlag(flags.0.into()).name();
            self.text("target-flags(").text(name.unwrap_or("<unknown target flag>")).text(") ");
        }
        self
    }

    fn rare_operand(&mut self, operand: Operand) {
        let pools = &self.f.pools;
        match operand {
            Operand::Reg(_) | Operand::Imm(_) => unreachable!("the caller prints these"),
            Operand::Int { bits: 1, value } => _ = self.text(if value == 0 { "i1 false" } else { "i1 true" }),
            Operand::Int { bits, value } => _ = self.text("i").number(bits).text(" ").number(value),
            Operand::WideInt(id) => {
                _ = self.text("i").number(pools.wide_ints[id].bits).text(" ").text(&pools.wide_ints[id].decimal)
            }
            Operand::Float { kind, bits } => self.float(kind, bits),
            Operand::Block(block) => _ = self.block_ref(block),
            Operand::Frame(index) => self.frame_index(index),
            Operand::Global { global, offset, flags } => self.target_flags(flags).global(global).offset(offset),
            Operand::External { name, offset, flags } => {
                self.target_flags(flags).text("&").ir_name(pools.text(name)).offset(offset)
            }
            Operand::Symbol { name, flags } => self.target_flags(flags).symbol(name),
            Operand::Constant { index, offset, flags } => {
                self.target_flags(flags).text("%const.").number(index).offset(offset)
            }
            Operand::TargetIndex { index, offset, flags } => {
                let name = mird_target::TargetIndex(index as u16).name().unwrap_or("<unknown>");
                self.target_flags(flags).text("target-index(").text(name).text(")").offset(offset);
            }
            Operand::JumpTable { index, flags } => _ = self.target_flags(flags).text("%jump-table.").number(index),
            Operand::BlockAddress { function, block, offset, flags } => {
                self.target_flags(flags).text("blockaddress(").global(function).text(", ").ir_block(function, block);
                self.text(")").offset(offset.into());
            }
            Operand::Mask(RegMask::Named(mask)) => _ = self.text(mask.name()),
            Operand::Mask(RegMask::Custom(id)) => self.text("CustomRegMask(").mask_registers(&pools.masks[id], ","),
            Operand::LiveOut(id) => self.text("liveout(").mask_registers(&pools.masks[id], ", "),
            Operand::Metadata(node) => self.metadata(node),
            Operand::Expression(id) => self.expression(id),
            Operand::Location(id) => self.location(crate::DebugLoc::Inline(id)),
            Operand::Cfi(id) => self.cfi(&pools.directives[id]),
            Operand::Intrinsic(intrinsic) => _ = self.text("intrinsic(@").text(intrinsic.name()).text(")"),
            Operand::Predicate(number) => {
                let (kind, name) = match number.checked_sub(Operand::FIRST_INT_PREDICATE) {
                    Some(index) => ("intpred(", Operand::INT_PREDICATES[usize::from(index)]),
                    None => ("floatpred(", Operand::FLOAT_PREDICATES[usize::from(number)]),
                };
                self.text(kind).text(name).text(")");
            }
            Operand::Shuffle(id) => {
                let lanes = pools.shuffles[id].iter();
                self.text("shufflemask(")
                    .list(lanes, |p, lane| _ = if *lane < 0 { p.text("undef") } else { p.number(*lane) });
                self.text(")");
            }
            Operand::InstrRef { inst, operand } => {
                _ = self.text("dbg-instr-ref(").number(inst).text(", ").number(operand).text(")")
            }
            Operand::Lanes(lanes) => _ = self.display(format_args!("lanemask(0x{:016X})", lanes.0)),
        }
    }

    fn mask_registers(&mut self, words: &[u32], between: &str) {
        let mut separator = "";
        for number in (0..mird_target::NUM_REGS).filter(|number| words[number / 32] & (1 << (number % 32)) != 0) {
            self.text(std::mem::replace(&mut separator, between)).reg(PhysReg(number as u16).into());
        }
        self.text(")");
    }

    /// Spells out the effects or a flag word of inline assembly.
    fn asm_comment(&mut self, inst: InstRef<'_>, index: usize) {
        if index + 1 == AsmGroup::FIRST {
            self.asm_effects(inst.asm_effects());
        } else if let Some((_, group)) = inst.asm_groups().find(|(word, _)| *word == index) {
            self.asm_group(group);
        }
    }

    fn asm_effects(&mut self, effects: AsmEffects) {
        let words = [
            (AsmEffects::SIDE_EFFECTS, "sideeffect "),
            (AsmEffects::MAY_LOAD, "mayload "),
            (AsmEffects::MAY_STORE, "maystore "),
            (AsmEffects::CONVERGENT, "isconvergent "),
            (AsmEffects::ALIGN_STACK, "alignstack "),
            (AsmEffects::MAY_UNWIND, "unwind "),
        ];
        self.text(" /* ");
        for (_, word) in words.iter().filter(|(effect, _)| effects.contains(*effect)) {
            self.text(word);
        }
        self.text(if effects.contains(AsmEffects::INTEL_DIALECT) { "inteldialect */" } else { "attdialect */" });
    }

    fn asm_group(&mut self, group: AsmGroup) {
        const KINDS: [&str; 8] = ["", "reguse", "regdef", "regdef-ec", "clobber", "imm", "mem", "mem"];
        const MEMORY_CONSTRAINTS: [&str; 30] = [
            "?", "es", "i", "k", "m", "o", "v", "A", "Q", "R", "S", "T", "Um", "Un", "Uq", "Us", "Ut", "Uv", "Uy", "X",
            "Z", "ZB", "ZC", "Zy", "p", "ZQ", "ZR", "ZS", "ZT", "?",
        ];
        self.text(" /* ").text(KINDS[group.kind() as usize]);
        if let Some(class) = group.class() {
            self.text(":").text(class.llvm_name());
        }
        if group.kind() == AsmKind::Mem {
            self.text(":").text(MEMORY_CONSTRAINTS.get(group.payload() as usize).unwrap_or(&"?"));
        }
        if let Some(tied) = group.tied_to() {
            self.text(" tiedto:$").number(tied);
        }
        self.text(if group.is_foldable() { " foldable */" } else { " */" });
    }
}
