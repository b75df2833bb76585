//! Instructions.

use std::sync::Arc;

use mird_target::{Opcode, op, reg};

use super::cursor::Cursor;
use super::scope::Scope;
use super::{Error, Result, ir_names, memory, metadata, operand, registers};
use crate::alu_delay::AluDelay;
use crate::edit::descriptor_operands;
use crate::{At, Block, DebugLoc, Function, Inst, InstExtras, InstFlags, MemOperand, Operand, RegFlags};

/// Buffers that serve one instruction after another, and where each instruction was.
#[derive(Default)]
pub(super) struct Reader {
    /// The offset of the function's document.
    document: usize,
    offsets: Vec<u32>,
    operands: Vec<Operand>,
    /// The def and the use of each `tied-def`.
    ties: Vec<(usize, usize)>,
    accesses: Vec<MemOperand>,
    location: DebugLoc,
    extras: Option<InstExtras>,
}

impl Reader {
    pub fn new(document: usize) -> Reader {
        Reader { document, ..Reader::default() }
    }

    /// For each instruction, its offset in the document.
    pub fn into_offsets(self) -> Arc<[u32]> {
        self.offsets.into()
    }

    /// Reads an instruction, up to the end of its line or a `{`, and appends it to `block`.
    pub fn read(&mut self, scope: &mut Scope, block: Block, cursor: &mut Cursor<'_>) -> Result<Inst> {
        let start = cursor.offset();
        self.operands.clear();
        self.ties.clear();
        self.accesses.clear();
        self.results(scope, cursor)?;
        let mut flags = InstFlags::empty();
        while cursor.peek().is_ascii_lowercase()
            && let Some(flag) = cursor.eat_one_of(&InstFlags::SPELLINGS)
        {
            flags |= flag;
        }
        let opcode = cursor.lookup("instruction", Opcode::from_name)?;
        if opcode == op::S_DELAY_ALU && cursor.peek() == b'.' {
            self.operands.push(Operand::Imm(cursor.lookup("delay", AluDelay::parse)?.0));
            cursor.eat(b',');
        }
        self.inputs(scope, cursor)?;
        if cursor.eat_prefix("::") {
            cursor.advance(0);
            cursor.separated(b'\n', |cursor| memory::access(scope, cursor).map(|access| self.accesses.push(access)))?;
        }
        if self.operands.len().max(self.accesses.len()) > Function::MAX_OPERANDS {
            return Error::at(start, format!("an instruction can have at most {} operands", Function::MAX_OPERANDS));
        }
        if !matches!(cursor.peek(), b'\n' | b'{') {
            return cursor.expected("',' or the end of the instruction");
        }
        let inst = self.build(&mut scope.f, opcode, block).or_else(|message| Error::at(start, message))?;
        scope.f.set_inst_flags(inst, flags);
        self.offsets.push(start.saturating_sub(self.document) as u32);
        Ok(inst)
    }

    /// Reads the registers before `=`, if there are any.
    fn results(&mut self, scope: &mut Scope, cursor: &mut Cursor<'_>) -> Result<()> {
        if matches!(cursor.peek(), b'%' | b'$' | b'_') || registers::flag(&mut cursor.clone()).is_some() {
            cursor.separated(b'=', |cursor| {
                registers::operand(scope, cursor, RegFlags::DEF).map(|(result, _)| self.operands.push(result.into()))
            })?;
            cursor.expect(b'=')?;
        }
        Ok(())
    }

    /// Reads the operands after the opcode, and the annotations that follow them.
    fn inputs(&mut self, scope: &mut Scope, cursor: &mut Cursor<'_>) -> Result<()> {
        while !matches!(cursor.peek(), b'\n' | b'{' | b':') {
            if let Some(flags) = operand::enter_register(cursor) {
                let (input, tie) = registers::operand(scope, cursor, flags)?;
                self.ties.extend(tie.map(|def| (def as usize, self.operands.len())));
                self.operands.push(input.into());
            } else if matches!(cursor.peek(), b'0'..=b'9' | b'-') {
                self.operands.push(Operand::Imm(cursor.signed()?));
            } else if !self.annotation(scope, cursor)? {
                self.other_operand(scope, cursor)?;
            }
            if self.operands.len() > Function::MAX_OPERANDS || !cursor.eat(b',') {
                break;
            }
        }
        Ok(())
    }

    fn other_operand(&mut self, scope: &mut Scope, cursor: &mut Cursor<'_>) -> Result<()> {
        let (start, flags) = (*cursor, operand::target_flags(cursor)?);
        let operand = operand::read(scope, cursor, flags)?;
        if operand.is_imm() && flags.0 != 0 {
            let kept = self.extras.get_or_insert_default().immediate_flags.get_mut(self.operands.len());
            *kept.map_or_else(|| start.error("an immediate this far on cannot have target flags"), Ok)? = flags;
        }
        self.operands.push(operand);
        Ok(())
    }

    fn annotation(&mut self, scope: &mut Scope, cursor: &mut Cursor<'_>) -> Result<bool> {
        let start = *cursor;
        let mut extras = self.extras.unwrap_or_default();
        match cursor.word() {
            "debug-location" => {
                self.location = metadata::location(scope, cursor)?;
                return Ok(true);
            }
            "pre-instr-symbol" => extras.pre_symbol = Some(operand::symbol(&mut scope.f, cursor)?),
            "post-instr-symbol" => extras.post_symbol = Some(operand::symbol(&mut scope.f, cursor)?),
            "heap-alloc-marker" => extras.heap_alloc_marker = Some(metadata::node(scope, cursor)?),
            "pcsections" => extras.pc_sections = Some(metadata::node(scope, cursor)?),
            "mmra" => extras.mmra = Some(metadata::node(scope, cursor)?),
            "cfi-type" => extras.cfi_type = cursor.unsigned()?,
            "deactivation-symbol" => extras.deactivation_symbol = Some(ir_names::global(&scope.f.module, cursor)?),
            "debug-instr-number" => extras.debug_number = cursor.unsigned()?,
            _ => {
                *cursor = start;
                return Ok(false);
            }
        }
        self.extras = Some(extras);
        Ok(true)
    }

    fn build(&mut self, f: &mut Function, opcode: Opcode, block: Block) -> std::result::Result<Inst, String> {
        let is_wave32 = f.subtarget.is_wave32();
        self.check_implicit(opcode, is_wave32)?;
        if !matches!(opcode, op::INLINEASM | op::INLINEASM_BR) && !self.operands.is_sorted_by_key(Operand::is_implicit)
        {
            self.operands.sort_by_key(Operand::is_implicit);
        }
        let inst = f.create_inst(opcode, &self.operands);
        for &(def, input) in &self.ties {
            match (f.inst(inst).reg_at(def), f.inst(inst).reg_at(input)) {
                (Some(output), _) if output.tied_to() == Some(input) => {}
                (Some(output), Some(other)) if output.is_def() && !output.is_tied() && !other.is_tied() => {
                    f.tie(inst, def, input)
                }
                _ => return Err(format!("'tied-def {def}' does not name a def that is still untied")),
            }
        }
        f.set_origin(inst, Some(inst));
        f.set_location(inst, std::mem::take(&mut self.location));
        if !self.accesses.is_empty() {
            f.set_memory(inst, &self.accesses);
        }
        if let Some(extras) = self.extras.take() {
            f.set_extras(inst, extras);
        }
        f.insert(inst, At::End(block));
        Ok(inst)
    }

    /// Checks that the descriptor's implicit operands are there. A call may have any.
    fn check_implicit(&self, opcode: Opcode, is_wave32: bool) -> std::result::Result<(), String> {
        for needed in
            descriptor_operands(opcode).filter_map(|needed| needed.as_reg()).filter(|_| !opcode.desc().is_call())
        {
            let stands_in = |reg| reg == needed.reg || (is_wave32 && needed.reg == reg::VCC && reg == reg::VCC_LO);
            let mut given = self.operands.iter().rev().filter_map(Operand::as_reg);
            if !given.any(|given| stands_in(given.reg) && given.is_def() == needed.is_def()) {
                let word = if needed.is_def() { "implicit-def" } else { "implicit" };
                return Err(format!("{} needs the operand '{word} {}'", opcode.name(), needed.reg));
            }
        }
        Ok(())
    }
}

/// Makes an implicit `$vcc` name only the half that holds the lanes of a 32-lane wave.
pub(super) fn narrow_vcc(f: &mut Function, inst: Inst) {
    for index in f.inst(inst).num_explicit_operands()..f.operands(inst).len() {
        if f.operands(inst)[index].reg() == reg::VCC && !f.inst(inst).is_inline_asm() {
            f.set_reg(f.inst(inst).at(index), reg::VCC_LO);
        }
    }
}
