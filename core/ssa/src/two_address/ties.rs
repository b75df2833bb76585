//! Finds the ties of an instruction that are not yet met.

use mird_analysis::{PassError, PassResult};
use mird_mir::{Function, Inst, InstRef, OperandRef, Reg, RegOperand};
use mird_target::SubReg;
use smallvec::{SmallVec, smallvec};

/// An input and the result that must share its register.
#[derive(Clone, Copy)]
pub struct Tie {
    pub input: OperandRef,
    pub result: OperandRef,
}

impl Tie {
    /// The input as it is now.
    pub fn input(self, f: &Function) -> RegOperand {
        f.reg_operand(self.input)
    }

    /// The result as it is now.
    pub fn result(self, f: &Function) -> RegOperand {
        f.reg_operand(self.result)
    }
}

/// The ties whose inputs name one register.
pub type Group = SmallVec<[Tie; 1]>;

/// Whether any operand of the instruction is tied.
pub fn has_ties(inst: InstRef) -> bool {
    inst.regs().any(|(_, operand)| operand.is_tied())
}

/// The result that the first tied input naming `reg` is tied to.
pub fn tied_result(inst: InstRef, reg: Reg) -> Option<Reg> {
    let index = inst.uses().filter(|(_, input)| input.reg == reg).find_map(|(_, input)| input.tied_to())?;
    Some(inst.operands()[index].reg())
}

/// The order in which llc takes the groups of one instruction: that of a hash table, which never shrinks.
pub struct TieOrder {
    buckets: usize,
}

impl Default for TieOrder {
    fn default() -> TieOrder {
        TieOrder { buckets: 4 }
    }
}

impl TieOrder {
    fn arrange(&mut self, f: &Function, groups: &mut SmallVec<[Group; 1]>) {
        let place = |table: &mut Vec<Option<Group>>, group: Group| {
            let (mut bucket, mut step) = (group[0].input(f).reg.number().wrapping_mul(37) as usize % table.len(), 1);
            while table[bucket].is_some() {
                (bucket, step) = ((bucket + step) % table.len(), step + 1);
            }
            table[bucket] = Some(group);
        };
        let mut table = vec![None; self.buckets];
        for (present, group) in groups.drain(..).enumerate() {
            if (present + 1) * 4 >= self.buckets * 3 {
                self.buckets = (self.buckets * 2).max(64);
                for moved in std::mem::replace(&mut table, vec![None; self.buckets]).into_iter().flatten() {
                    place(&mut table, moved);
                }
            }
            place(&mut table, group);
        }
        groups.extend(table.into_iter().flatten());
    }
}

/// The ties that need a copy. An undefined input needs none, and is renamed here.
pub fn collect_open(f: &mut Function, order: &mut TieOrder, inst: Inst) -> PassResult<SmallVec<[Group; 1]>> {
    let ties = f
        .inst(inst)
        .uses()
        .filter_map(|(at, input)| Some(Tie { input: at, result: OperandRef::new(inst, input.tied_to()?) }));
    let mut groups = SmallVec::<[Group; 1]>::new();
    for tie in ties.collect::<Group>() {
        let (input, result) = (tie.input(f), tie.result(f));
        if input.reg == result.reg {
            continue;
        }
        if input.is_undef() && result.sub.is_none() {
            if let (Some(result), Some(input)) = (result.virt(), input.virt()) {
                f.constrain_class(result, f.class(input));
            }
            f.set_reg(tie.input, result.reg);
            f.set_sub(tie.input, SubReg::NONE);
        } else if !input.reg.is_virtual() {
            return Err(PassError::at(
                inst,
                format!("the input {} is tied to another register, {}", input.reg, result.reg),
            ));
        } else if let Some(group) = groups.iter_mut().find(|group| group[0].input(f).reg == input.reg) {
            group.push(tie);
        } else {
            groups.push(smallvec![tie]);
        }
    }
    if groups.len() > 1 {
        order.arrange(f, &mut groups);
    }
    Ok(groups)
}
