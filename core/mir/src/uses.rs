//! For each virtual register, the operands that name it.
//!
//! The order of these lists steers llc's heuristics, so it is the same here: a new def goes to the
//! front and a new use to the back. Only instructions in a block are listed. Physical registers have
//! no lists, since one scan of the function answers for all of them.

use mird_target::reg;

use crate::{Function, Inst, Operand, RegFlags, RegOperand, VReg};

const END: u32 = u32::MAX;

/// One operand of one instruction. It stays valid until operands before it are added or removed.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct OperandRef {
    /// The instruction.
    pub inst: Inst,
    /// The index among its operands.
    pub index: usize,
}

impl OperandRef {
    /// The operand at `index` of `inst`.
    #[inline]
    pub fn new(inst: Inst, index: usize) -> OperandRef {
        OperandRef { inst, index }
    }
}

/// The neighbours of an operand, as positions in the operand pool. The first one's `prev` is the last.
#[derive(Clone, Copy)]
struct Link {
    prev: u32,
    next: u32,
    inst: Inst,
}

#[derive(Clone, Default)]
pub(crate) struct UseLists {
    heads: Vec<u32>,
    /// Parallel to the operand pool.
    links: Vec<Link>,
    mode_writes: u32,
}

impl UseLists {
    pub fn add_register(&mut self) {
        self.heads.push(END);
    }

    pub fn clear_registers(&mut self) {
        self.heads.clear();
    }

    pub fn reserve(&mut self, operands: usize) {
        self.links.reserve(operands);
    }

    /// Follows the operand pool as it grows to `len` for the sake of `inst`.
    #[inline]
    pub fn grow(&mut self, len: usize, inst: Inst) {
        self.links.resize(len, Link { prev: END, next: END, inst });
    }

    #[inline]
    pub fn link(&mut self, position: usize, operand: &Operand) {
        let Operand::Reg(operand) = operand else { return };
        let Some(reg) = operand.virt() else {
            self.mode_writes += u32::from(operand.reg == reg::MODE && operand.is_def());
            return;
        };
        let (head, new) = (&mut self.heads[reg.0 as usize], position as u32);
        let (prev, next) = if *head == END {
            *head = new;
            (new, END)
        } else {
            let last = std::mem::replace(&mut self.links[*head as usize].prev, new);
            if operand.is_def() {
                (last, std::mem::replace(head, new))
            } else {
                self.links[last as usize].next = new;
                (last, END)
            }
        };
        let link = &mut self.links[position];
        (link.prev, link.next) = (prev, next);
    }

    #[inline]
    pub fn unlink(&mut self, position: usize, operand: &Operand) {
        let Operand::Reg(operand) = operand else { return };
        let Some(reg) = operand.virt() else {
            self.mode_writes -= u32::from(operand.reg == reg::MODE && operand.is_def());
            return;
        };
        let Link { prev, next, .. } = self.links[position];
        let head = self.heads[reg.0 as usize];
        if head as usize == position {
            self.heads[reg.0 as usize] = next;
        } else {
            self.links[prev as usize].next = next;
        }
        self.links[if next == END { head } else { next } as usize].prev = prev;
    }

    /// Notes that a listed operand moved in the pool. It keeps its place in its list.
    pub fn relocate(&mut self, from: usize, to: usize, operand: &Operand) {
        let Some(reg) = operand.reg().virt() else { return };
        let link = self.links[from];
        self.links[to] = link;
        let head = &mut self.heads[reg.0 as usize];
        if *head as usize == from {
            *head = to as u32;
        } else {
            self.links[link.prev as usize].next = to as u32;
        }
        self.links[if link.next == END { *head } else { link.next } as usize].prev = to as u32;
    }
}

impl Function {
    /// Every operand that names `reg`, those of debug instructions too. Defs come first.
    #[inline]
    pub fn all_refs(&self, reg: VReg) -> impl Iterator<Item = (OperandRef, RegOperand)> + '_ {
        let mut position = self.uses.heads[reg.0 as usize];
        std::iter::from_fn(move || {
            let link = self.uses.links.get(position as usize)?;
            let at = OperandRef::new(link.inst, (position - self.insts[link.inst].first_operand) as usize);
            let operand = self.operands[position as usize].as_reg()?;
            position = link.next;
            Some((at, operand))
        })
    }

    /// The defs and then the uses of `reg`, without those of debug instructions.
    #[inline]
    pub fn refs(&self, reg: VReg) -> impl Iterator<Item = (OperandRef, RegOperand)> + '_ {
        self.all_refs(reg).filter(|(_, operand)| !operand.is_debug())
    }

    /// The operands that write `reg`.
    #[inline]
    pub fn defs(&self, reg: VReg) -> impl Iterator<Item = (OperandRef, RegOperand)> + '_ {
        self.all_refs(reg).take_while(|(_, operand)| operand.is_def())
    }

    /// The input operands that name `reg`, without those of debug instructions.
    #[inline]
    pub fn uses(&self, reg: VReg) -> impl Iterator<Item = (OperandRef, RegOperand)> + '_ {
        self.all_refs(reg).filter(|(_, operand)| !operand.flags.intersects(RegFlags::DEF | RegFlags::DEBUG))
    }

    /// The instructions of [`Function::refs`]. One is repeated only if its operands are apart in the list.
    pub fn ref_insts(&self, reg: VReg) -> impl Iterator<Item = Inst> + '_ {
        distinct_neighbours(self.refs(reg))
    }

    /// The instructions of [`Function::uses`], as [`Function::ref_insts`] lists them.
    pub fn use_insts(&self, reg: VReg) -> impl Iterator<Item = Inst> + '_ {
        distinct_neighbours(self.uses(reg))
    }

    /// The instructions of [`Function::defs`], as [`Function::ref_insts`] lists them.
    pub fn def_insts(&self, reg: VReg) -> impl Iterator<Item = Inst> + '_ {
        distinct_neighbours(self.defs(reg))
    }

    /// The instruction that writes `reg`, if exactly one does.
    pub fn unique_def(&self, reg: VReg) -> Option<Inst> {
        let mut defs = self.def_insts(reg);
        defs.next().filter(|_| defs.next().is_none())
    }

    /// The operand that reads `reg`, if exactly one does, debug instructions aside.
    pub fn unique_use(&self, reg: VReg) -> Option<OperandRef> {
        let mut uses = self.uses(reg);
        uses.next().filter(|_| uses.next().is_none()).map(|(at, _)| at)
    }

    /// Whether anything but debug instructions names `reg`.
    #[inline]
    pub fn is_referenced(&self, reg: VReg) -> bool {
        self.refs(reg).next().is_some()
    }

    /// Whether anything but debug instructions has `reg` as an input.
    pub fn has_uses(&self, reg: VReg) -> bool {
        self.uses(reg).next().is_some()
    }

    /// Whether any instruction writes `$mode`.
    pub fn writes_mode(&self) -> bool {
        self.uses.mode_writes != 0
    }

    /// Visits the operands of [`Function::all_refs`], and lets `visit` change or unlist the one at hand.
    pub fn for_each_ref(&mut self, reg: VReg, mut visit: impl FnMut(&mut Function, OperandRef, RegOperand)) {
        let listed: smallvec::SmallVec<[_; 8]> = self.all_refs(reg).collect();
        for (at, operand) in listed {
            visit(self, at, operand);
        }
    }
}

fn distinct_neighbours(refs: impl Iterator<Item = (OperandRef, RegOperand)>) -> impl Iterator<Item = Inst> {
    let mut last = None;
    refs.map(|(at, _)| at.inst).filter(move |inst| last.replace(*inst) != Some(*inst))
}
