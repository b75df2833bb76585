//! Puts the debug instructions back, once registers are assigned.

use mird_isa::after_prologue_and_debug;
use mird_mir::{At, Block, Expression, Function, Inst, Operand, Reg, RegOperand, dwarf};
use mird_target::op;
use smallvec::SmallVec;

use super::track::{Location, Span, Value};
use super::{DebugVariables, Parked, Variable};
use crate::allocation::Assignment;
use crate::{SlotIndex, SlotIndexes};

impl DebugVariables {
    /// Call it after the function's operands were rewritten, while its virtual registers still exist.
    pub fn restore(self, f: &mut Function, indexes: &SlotIndexes, assignment: &Assignment) {
        for mut variable in self.variables {
            for span in &mut variable.track.spans {
                span.value = span.value.map(&mut f.pools, |location| assigned(assignment, location));
            }
            // As in llc, spans that now name the same register stay apart.
            variable.track.spans.iter().for_each(|span| variable.restore_span(f, indexes, span));
        }
        for Parked { inst, index, .. } in self.labels {
            f.insert(inst, place_after(f, indexes, indexes.block_at(index), index));
        }
        for Parked { inst, block, index } in self.references {
            let at = match indexes.inst_at(index) {
                Some(before) => f.skip_while(f.after(before), |inst| inst.is_debug()),
                None if index == indexes.block_start(block) => place_after(f, indexes, block, index),
                None => {
                    let later = indexes.insts_between(index, indexes.block_end(block)).next();
                    later.map_or_else(|| f.first_terminator(block), |(_, later)| later.into())
                }
            };
            f.insert(inst, at);
        }
    }
}

fn assigned(assignment: &Assignment, location: Location) -> Location {
    let (Some(reg), Some(RegOperand { sub, .. })) = (location.virt(), location.reg()) else { return location };
    match (assignment.phys(reg), assignment.slot(reg)) {
        (phys, Some(slot)) if phys.is_none() || assignment.split_from(reg).is_none() => {
            Location::Spilled(slot, if sub.is_some() { sub.offset() / 8 } else { 0 })
        }
        (phys, _) => {
            Location::At(RegOperand::read(phys.and_then(|phys| phys.sub(sub)).map_or(Reg::NONE, Reg::from)).into())
        }
    }
}

/// The place after the last instruction at or before `index`, and after the debug instructions there.
fn place_after(f: &Function, indexes: &SlotIndexes, block: Block, index: SlotIndex) -> At {
    let start = indexes.block_start(block);
    let mut earlier =
        std::iter::successors(Some(index.base()), |index| (*index > start).then(|| indexes.prev_index(*index)));
    let at = match earlier.find_map(|index| indexes.inst_at(index)) {
        None => return after_prologue_and_debug(f, f.start(block), Reg::NONE),
        Some(inst) if f.inst(inst).is_terminator() => f.first_terminator(block),
        Some(inst) => f.after(inst),
    };
    f.skip_while(at, |inst| inst.is_debug())
}

/// The place after the next write of one of a value's registers, if it comes before `end` and the terminators.
fn after_next_write(f: &Function, indexes: &SlotIndexes, from: At, end: SlotIndex, value: &Value) -> Option<At> {
    let regs = value.locations.iter().filter_map(|location| location.reg()?.phys());
    let regs: SmallVec<[_; 2]> = regs.filter(|_| !value.is_unknown()).collect();
    let is_within = |inst: &Inst| {
        !regs.is_empty()
            && !f.inst(*inst).is_terminator()
            && indexes.get(*inst).is_none_or(|index| index.is_earlier_inst(end))
    };
    let mut within = f.bundles_between(from, At::End(f.block_at(from))).take_while(is_within);
    let write = within.find(|inst| regs.iter().any(|reg| f.inst(*inst).defines(*reg)))?;
    f.next_bundle(write).map(At::Before)
}

impl Variable {
    /// Gives the value at the start of a span, in each block that the span enters, and after each rewrite of it.
    fn restore_span(&self, f: &mut Function, indexes: &SlotIndexes, span: &Span) {
        let (opcode, operands) = self.instruction(f, &span.value);
        // A value that starts with its scope must come before the scope's first instruction.
        let mut start =
            if self.trimmed.binary_search(&span.start).is_ok() { indexes.prev_index(span.start) } else { span.start };
        let mut next_block = Some(indexes.block_at(start));
        while let Some(block) = next_block {
            let mut next = Some(place_after(f, indexes, block, start));
            while let Some(at) = next {
                let inst = f.build(at, opcode).location(self.position).operands(&operands).finish();
                f.set_origin(inst, self.origin);
                next = after_next_write(f, indexes, at, span.end, &span.value);
            }
            start = indexes.block_end(block);
            next_block = f.next_block(block).filter(|_| start < span.end);
        }
    }

    fn instruction(&self, f: &mut Function, value: &Value) -> (mird_target::Opcode, SmallVec<[Operand; 4]>) {
        let nothing = Operand::from(RegOperand::read(Reg::NONE));
        let (mut expression, mut is_indirect) = (f.pools.expression(value.expression).clone(), value.is_indirect);
        let mut locations = SmallVec::<[Operand; 4]>::new();
        for (number, &location) in value.locations.iter().enumerate() {
            locations.push(match location {
                Location::At(operand) if !value.is_unknown() => operand,
                Location::Spilled(slot, offset) if !value.is_unknown() => {
                    let mut words = Expression::offset_operations(offset.into());
                    words.extend((value.is_list || is_indirect).then_some(dwarf::DEREF));
                    expression = expression.append_to_argument(number as u64, &words, false);
                    is_indirect = true;
                    slot.into()
                }
                _ => nothing,
            });
        }
        let described = [self.name, Operand::Expression(f.pools.add_expression(expression))];
        if value.is_list {
            locations.insert_from_slice(0, &described);
            return (op::DBG_VALUE_LIST, locations);
        }
        locations.push(if is_indirect { Operand::Imm(0) } else { nothing });
        locations.extend(described);
        (op::DBG_VALUE, locations)
    }
}
