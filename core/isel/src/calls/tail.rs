//! Whether a call may be a jump.

use mird_ir::{Attr, CallingConv, Constant, Detail, Inst, Opcode, Value};
use mird_target::{NamedMask, PhysReg, intrinsic};

use super::Outgoing;
use super::convention::{Item, Location};
use crate::translator::{Result, Translator};

/// How many casts and member accesses are followed from a returned value to a call.
const MAX_STEPS: usize = 4096;

impl<'a> Translator<'a> {
    /// Whether the function does nothing after the call but return its result.
    pub(super) fn is_in_tail_position(&mut self, result: Value, call: &'a Inst) -> Result<bool> {
        let body = self.ir.body;
        let exit = body.terminator(call.block);
        let mut later = body.block_insts(call.block).rev().skip(1).take_while(|&(id, _)| Value::Local(id) != result);
        if exit.opcode != Opcode::Ret || !later.all(|(_, inst)| self.may_be_skipped(inst)) {
            return Ok(false);
        }
        let Some(&returned) = body.operands(exit).first().filter(|&&value| !self.is_undefined(value)) else {
            return Ok(true);
        };
        let own = self.passing([&self.ir.function.return_attributes]);
        let callee = self.passing(call.call().map(|call| &call.return_attributes));
        if (own.extension, own.in_sgprs) != (callee.extension, callee.in_sgprs) {
            return Ok(false);
        }
        for leaf in 0..self.types.leaves(self.ir.ty(returned))?.len() {
            let origin = self.origin(returned, leaf)?;
            if !self.is_undefined(origin.0) && origin != self.origin(result, leaf)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn is_undefined(&self, value: Value) -> bool {
        matches!(self.ir.constant(value), Some(Constant::Undef | Constant::Poison))
    }

    /// Whether an instruction has no effect and cannot trap.
    fn may_be_skipped(&self, inst: &Inst) -> bool {
        use Opcode::*;
        let divisor = || self.ir.int(self.ir.body.operands(inst)[1]).unwrap_or(0);
        match inst.opcode {
            UDiv | URem => divisor() != 0,
            SDiv | SRem => !matches!(divisor(), 0 | -1),
            Alloca | Load | Store | Fence | CmpXchg | AtomicRmw | VaArg | Phi => false,
            Call => self.ir.intrinsic(inst).is_some_and(|known| {
                let only_informs = matches!(
                    known,
                    intrinsic::LIFETIME_END
                        | intrinsic::ASSUME
                        | intrinsic::EXPERIMENTAL_NOALIAS_SCOPE_DECL
                        | intrinsic::FAKE_USE
                );
                only_informs || (known.is_speculatable() && !known.accesses_memory())
            }),
            _ => true,
        }
    }

    /// The value, and the leaf of it, whose bits a leaf of `value` has unchanged.
    fn origin(&mut self, mut value: Value, mut leaf: usize) -> Result<(Value, usize)> {
        let (ir, module) = (self.ir, self.ir.module);
        for _ in 0..MAX_STEPS {
            let Some(inst) = ir.inst(value) else { break };
            let is_zero = |index: &Value| index.as_constant().is_some_and(|index| module.is_zero(index));
            let is_vector = |ty| module.vector_length(ty).is_some();
            value = match (inst.opcode, ir.body.operands(inst), &inst.detail) {
                (Opcode::BitCast, &[source], _)
                    if ir.ty(source) == inst.ty || (is_vector(ir.ty(source)) && is_vector(inst.ty)) =>
                {
                    source
                }
                (Opcode::IntToPtr | Opcode::PtrToInt, &[source], _)
                    if module.size_in_bits(inst.ty) == 64 && module.size_in_bits(ir.ty(source)) == 64 =>
                {
                    source
                }
                (Opcode::GetElementPtr, [base, indexes @ ..], _) if indexes.iter().all(is_zero) => *base,
                (Opcode::ExtractValue, &[whole], Detail::Indices(path)) => {
                    leaf += self.types.first_leaf(ir.ty(whole), path)?;
                    whole
                }
                (Opcode::InsertValue, &[whole, member], Detail::Indices(path)) => {
                    let (first, count) =
                        (self.types.first_leaf(inst.ty, path)?, self.types.leaves(ir.ty(member))?.len());
                    let is_replaced = (first..first + count).contains(&leaf);
                    leaf -= if is_replaced { first } else { 0 };
                    if is_replaced { member } else { whole }
                }
                (Opcode::Call, ..) if let Some(argument) = ir.returned_argument(inst) => argument,
                _ => break,
            };
        }
        Ok((value, leaf))
    }

    /// Whether the callee can take over the caller's frame, return address and promises.
    pub(super) fn can_jump(&mut self, call: &Outgoing, results: &[Item]) -> Result<bool> {
        let (f, function) = (&*self.out.f, self.ir.function);
        let masks =
            mird_isa::call_mask(&f.subtarget, f.calling_conv).zip(mird_isa::call_mask(&f.subtarget, call.convention));
        let is_jumpable = matches!(call.convention, CallingConv::C | CallingConv::Fast | CallingConv::AmdgpuGfx);
        let owns_arguments = function.params.iter().any(|param| param.attributes.has(Attr::ByVal));
        let Some((promised, kept)) = masks.filter(|_| is_jumpable && !owns_arguments) else { return Ok(false) };
        if call.convention != f.calling_conv {
            let keeps_promise = promised.words().iter().zip(kept.words()).all(|(promised, kept)| promised & !kept == 0);
            let locations = |convention| {
                Some(
                    self.allocator(convention, true)
                        .ok()?
                        .place_all(results)
                        .ok()?
                        .into_iter()
                        .map(|placed| placed.locations)
                        .collect::<Vec<_>>(),
                )
            };
            if !keeps_promise || locations(call.convention) != locations(f.calling_conv) {
                return Ok(false);
            }
        }
        let mut allocator = self.allocator(call.convention, false)?;
        let placements = allocator.place_all(&call.arguments)?;
        let leaves_saved_registers = call.arguments.iter().zip(&placements).all(|(item, placement)| {
            placement.locations.iter().all(
                |&location| !matches!(location, Location::Reg(reg) if self.would_change_saved(promised, reg, item)),
            )
        });
        Ok(leaves_saved_registers && allocator.stack_size <= f.info.bytes_in_stack_arg_area.into())
    }

    /// Whether passing `item` in `reg` would change a register that the caller must preserve.
    fn would_change_saved(&self, promised: NamedMask, reg: PhysReg, item: &Item) -> bool {
        let f = &*self.out.f;
        let source = |copy: &mird_mir::Reg| Some(f.inst(f.unique_def(copy.virt()?)?).as_copy()?.1.reg);
        promised.preserves(reg)
            && std::iter::successors(Some(item.reg.into()), source).take(MAX_STEPS).last() != Some(reg.into())
    }
}
