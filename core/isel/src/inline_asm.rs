//! Inline assembly: its constraints become groups of operands, with copies around the instruction.

use mird_ir::{Attr, InlineAsm, Inst, Value};
use mird_isa::Files;
use mird_mir::{AsmEffects, AsmGroup, AsmKind, LowType, Operand, Reg, RegFlags, RegOperand, TargetFlags, VReg};
use mird_target::{Feature, PhysReg, RegClass, RegFile, Subtarget, class, op, reg};

use crate::emit::{def, implicit, read};
use crate::translator::{Result, Translator, refuse};
use crate::types::scalar;

/// LLVM's numbers for the memory constraints `m` and `o`.
const MEMORY_CODES: [(&str, u32); 2] = [("m", 4), ("o", 5)];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Output,
    Input,
    Clobber,
}

/// One entry of the constraint string.
struct Constraint<'t> {
    role: Role,
    is_early_clobber: bool,
    /// The operand is a pointer to the value.
    is_indirect: bool,
    /// The one alternative that is used: `v`, `{s[0:1]}`, `i`, or the number of an output.
    code: &'t str,
}

impl<'t> Constraint<'t> {
    fn parse(text: &'t str) -> Constraint<'t> {
        let codes = text.trim_start_matches(['=', '~', '&', '*', '%']);
        let prefix = &text[..text.len() - codes.len()];
        let role = match prefix.as_bytes() {
            [b'=', ..] => Role::Output,
            [b'~', ..] => Role::Clobber,
            _ => Role::Input,
        };
        // Of several letters, a memory constraint is preferred, then a register's.
        let letter = |wanted: &str| codes.matches(|letter| wanted.contains(letter)).next();
        let code = match codes.strip_prefix('^') {
            Some(pair) => pair,
            None if let Some((open, close)) = codes.find('{').zip(codes.rfind('}')) => {
                codes.get(open..=close).unwrap_or(codes)
            }
            None if codes.len() == 1 || codes.parse::<usize>().is_ok() => codes,
            None => letter("mo").or(letter("vsar")).unwrap_or(codes),
        };
        Constraint { role, is_early_clobber: prefix.contains('&'), is_indirect: prefix.contains('*'), code }
    }

    fn memory_code(&self) -> Option<u32> {
        MEMORY_CODES.iter().find(|known| known.0 == self.code).map(|known| known.1)
    }

    fn effects(&self) -> AsmEffects {
        // llc counts an `i` operand as a possible address.
        match self.role {
            _ if self.memory_code().is_none() && !matches!(self.code, "{memory}" | "i") => AsmEffects::empty(),
            Role::Input => AsmEffects::MAY_LOAD,
            Role::Output => AsmEffects::MAY_STORE,
            Role::Clobber => AsmEffects::MAY_LOAD | AsmEffects::MAY_STORE,
        }
    }
}

/// The class that a letter stands for, for a value of `bits`.
fn class_for(subtarget: &Subtarget, code: &str, bits: u32) -> Option<RegClass> {
    let files = match (code, bits) {
        ("s" | "r", 16 | 32) => return Some(class::SREG_32),
        ("s" | "r", 64) => return Some(class::SGPR_64),
        ("v", 1) => return Some(class::VREG_1),
        ("v", 16) => return Some(if subtarget.uses_real_true16() { class::VGPR_16 } else { class::VGPR_32_LO256 }),
        // Assembly text can name only the first 256.
        ("v", 32) if subtarget.has(Feature::AddressableVgprs1024) => return Some(class::VGPR_32_LO256),
        ("v", _) if subtarget.has(Feature::AddressableVgprs1024) => {
            return RegClass::from_name(&format!("vreg_{bits}_lo256_align2"));
        }
        ("s" | "r", _) => Files::Sgpr,
        ("v", _) => Files::Vgpr,
        ("a", _) if subtarget.has_mai_insts() => Files::Agpr,
        ("VA", _) if subtarget.has_gfx90a_insts() => Files::Vector,
        _ => return None,
    };
    mird_isa::class_for_width(subtarget, files, if bits == 16 { 32 } else { bits })
        .filter(|class| bits == 16 || class.size_in_bits() == bits)
}

/// The register of `{v3}`, `{s[4:7]}` or `{vcc}`.
fn named_register(code: &str) -> Option<PhysReg> {
    let name = code.strip_prefix('{')?.strip_suffix('}')?.to_ascii_lowercase();
    let numbered = || {
        let (letter, numbers) = name.split_at_checked(1)?;
        let file = [("v", RegFile::Vgpr), ("s", RegFile::Sgpr), ("a", RegFile::Agpr)]
            .into_iter()
            .find(|file| file.0 == letter)?
            .1;
        let numbers = numbers.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')).unwrap_or(numbers);
        let (first, last) = numbers.split_once(':').unwrap_or((numbers, numbers));
        let (first, last) = (first.parse::<u16>().ok()?, last.parse::<u16>().ok()?);
        PhysReg::tuple(file, first.into(), u32::from(last.checked_sub(first)?) + 1)
    };
    numbered().or_else(|| PhysReg::from_name(&name.replace("flat_scratch", "flat_scr")))
}

/// The instruction in the making.
#[derive(Default)]
struct Groups {
    operands: Vec<Operand>,
    /// For each constraint so far, its operand's index if it is a register output.
    outputs: Vec<Option<usize>>,
    ties: Vec<(usize, usize)>,
}

impl Groups {
    fn add(&mut self, group: AsmGroup, operand: impl Into<Operand>) {
        self.operands.extend([Operand::Imm(group.0.into()), operand.into()]);
    }
}

impl<'a> Translator<'a> {
    pub fn inline_asm(&mut self, asm: &InlineAsm, result: Value, inst: &'a Inst) -> Result {
        let constraints: Vec<_> = asm.constraints.split_terminator(',').map(Constraint::parse).collect();
        let mut effects: AsmEffects = constraints.iter().map(Constraint::effects).collect();
        effects.set(AsmEffects::SIDE_EFFECTS, asm.side_effects);
        effects.set(AsmEffects::ALIGN_STACK, asm.align_stack);
        effects.set(AsmEffects::INTEL_DIALECT, asm.intel_dialect);
        effects.set(AsmEffects::CONVERGENT, self.call_has(inst, |known| known.has(Attr::Convergent)));
        let text =
            Operand::External { name: self.out.f.pools.add_text(&asm.text), offset: 0, flags: TargetFlags::default() };
        let mut groups = Groups { operands: vec![text, Operand::Imm(effects.bits())], ..Groups::default() };
        let results = self.types.leaves(inst.ty)?;
        let (mut arguments, mut result_types) = (self.ir.body.arguments(inst).iter(), results.iter());
        for constraint in &constraints {
            let is_output = constraint.role == Role::Output && !constraint.is_indirect;
            match constraint.role {
                Role::Clobber => add_clobber(&mut groups, constraint),
                _ if is_output => self.add_output(&mut groups, constraint, result_types.next().map(|leaf| leaf.ty))?,
                _ => self.add_input(&mut groups, constraint, arguments.next().copied())?,
            }
            groups.outputs.push(is_output.then(|| groups.operands.len() - 1));
        }
        if arguments.next().is_some() || result_types.next().is_some() {
            return refuse("the assembly has more operands than constraints");
        }
        groups.operands.extend(self.controlling_token(inst)?.map(implicit));
        groups.operands.extend(self.ir.body.attachment(inst, "srcloc").map(Operand::Metadata));
        if self.call_has(inst, |known| known.has(Attr::StrictFp)) {
            groups.operands.push(RegOperand::new(reg::MODE, RegFlags::IMPLICIT_DEF).into());
        }
        let added = self.out.append(op::INLINEASM, &groups.operands);
        self.out.check()?;
        for &(output, input) in &groups.ties {
            self.out.f.tie(added, output, input);
        }
        let outputs = groups.outputs.iter().flatten().map(|&index| groups.operands[index].reg());
        self.regs(result)?.into_iter().zip(outputs).try_for_each(|(target, output)| self.copy_out(target, output))
    }

    fn register_bits(&self, reg: Reg) -> u64 {
        self.out.f.class_of(reg).map_or(0, |class| class.size_in_bits().into())
    }

    /// The register that a constraint names, or a new one of its class, with the group that says which.
    fn register_for(&mut self, constraint: &Constraint, ty: LowType, kind: AsmKind) -> Result<(AsmGroup, Reg)> {
        let group = AsmGroup::new(kind, 1);
        if let Some(reg) = named_register(constraint.code) {
            return Ok((group, reg.into()));
        }
        match class_for(&self.out.f.subtarget, constraint.code, ty.bits() as u32) {
            Some(class) => Ok((group.with_class(class), self.out.f.new_vreg(class).into())),
            None => refuse(format!("no register fits the constraint `{}` and a value of type `{ty}`", constraint.code)),
        }
    }

    fn add_output(&mut self, groups: &mut Groups, constraint: &Constraint, ty: Option<LowType>) -> Result {
        let Some(ty) = ty else { return refuse("the assembly has more outputs than results") };
        let kind = if constraint.is_early_clobber { AsmKind::EarlyClobberDef } else { AsmKind::Def };
        let (group, reg) = self.register_for(constraint, ty, kind)?;
        let flags =
            RegFlags::IMPLICIT.when(reg.is_physical()) | RegFlags::EARLY_CLOBBER.when(constraint.is_early_clobber);
        groups.add(group, RegOperand::def(reg).with(flags));
        Ok(())
    }

    fn add_input(&mut self, groups: &mut Groups, constraint: &Constraint, value: Option<Value>) -> Result {
        let Some(value) = value else { return refuse("the assembly has more inputs than arguments") };
        if let Ok(output) = constraint.code.parse() {
            return self.add_tied_input(groups, output, value);
        }
        match (constraint.memory_code(), constraint.is_indirect) {
            (Some(code), true) => groups.add(AsmGroup::new(AsmKind::Mem, 1).with_payload(code), read(self.reg(value)?)),
            (Some(_), false) | (None, true) => {
                return refuse(format!("the constraint `{}` is not supported for this operand", constraint.code));
            }
            _ if matches!(constraint.code, "i" | "n") => {
                let Some(number) = self.ir.int(value) else {
                    return refuse(format!("the constraint `{}` needs an integer constant", constraint.code));
                };
                let number = if self.ir.ty(value) == mird_ir::TypeId::I1 { number & 1 } else { number };
                groups.add(AsmGroup::new(AsmKind::Imm, 1), Operand::Imm(number as i64));
            }
            _ => {
                let (group, reg) = self.register_for(constraint, self.types.low(self.ir.ty(value))?, AsmKind::Use)?;
                let source = self.reg(value)?;
                self.copy_in(reg, source)?;
                groups.add(group, read(reg));
            }
        }
        Ok(())
    }

    fn add_tied_input(&mut self, groups: &mut Groups, output: usize, value: Value) -> Result {
        let Some(&Some(index)) = groups.outputs.get(output) else {
            return refuse(format!("the constraint `{output}` does not name a register output"));
        };
        let mut input = self.reg(value)?;
        if let Some(tied) = groups.operands[index].reg().virt() {
            let copy = self.out.f.new_vreg(self.out.f.class(tied));
            self.copy_in(copy.into(), input)?;
            input = copy;
        }
        groups.add(AsmGroup::new(AsmKind::Use, 1).with_tie(output), read(input));
        groups.ties.push((index, groups.operands.len() - 1));
        Ok(())
    }

    fn copy_in(&mut self, target: Reg, mut source: VReg) -> Result {
        let (ty, bits) = (self.out.ty(source), self.register_bits(target));
        if ty.is_scalar() && ty.bits() < bits {
            source = self.out.apply(op::G_ANYEXT, scalar(bits), &[source]);
        } else if ty.bits() != bits {
            return refuse(format!("an input of type `{ty}` does not fit a register of {bits} bits"));
        }
        self.out.append(op::COPY, &[def(target), read(source)]);
        Ok(())
    }

    fn copy_out(&mut self, target: VReg, source: Reg) -> Result {
        let (ty, bits) = (self.out.ty(target), self.register_bits(source));
        if ty.is_scalar() && ty.bits() < bits {
            let whole = self.out.copy(scalar(bits), source);
            self.out.apply(op::G_TRUNC, target, &[whole]);
        } else if ty.bits() == bits {
            self.out.copy(target, source);
        } else {
            return refuse(format!("a result of type `{ty}` does not fit a register of {bits} bits"));
        }
        Ok(())
    }
}

/// A name that is no register, such as `memory`, adds no operand.
fn add_clobber(groups: &mut Groups, constraint: &Constraint) {
    if let Some(reg) = named_register(constraint.code) {
        groups.add(
            AsmGroup::new(AsmKind::Clobber, 1),
            RegOperand::new(reg, RegFlags::IMPLICIT_DEF | RegFlags::EARLY_CLOBBER),
        );
    }
}
