//! Virtual registers.

use mird_target::{LaneMask, RegBank, RegClass};
use smallvec::SmallVec;

use crate::{Function, LowType, Reg, TextId, VReg};

/// Which registers a virtual register may be given.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Constraint {
    /// Any: it is generic, or unused.
    #[default]
    None,
    /// Those of a class.
    Class(RegClass),
    /// Those of a GlobalISel bank.
    Bank(RegBank),
}

/// Registers that an allocator should try first.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Hints {
    /// 0 for plain hints. Otherwise the target's rule that gives the first entry its meaning.
    pub kind: u8,
    /// Best first.
    pub regs: SmallVec<[Reg; 4]>,
}

impl Hints {
    /// The kind of a 16-bit value's hint: the low half of the hinted VGPR.
    pub const HALF_OF: u8 = 1;
    /// The kind of a 32-bit value's hint: the VGPR whose low half is the hinted register.
    pub const WHOLE_OF: u8 = 2;

    /// The best hint, unless it is one of the target's.
    #[inline]
    pub fn plain(&self) -> Option<Reg> {
        self.regs.first().copied().filter(|hint| self.kind == 0 && !hint.is_none())
    }
}

/// What is known of a virtual register. Get it with `function[vreg]`.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct VRegData {
    /// Its class or bank.
    pub constraint: Constraint,
    /// Its type, while it is generic.
    pub ty: Option<LowType>,
    /// The name that is printed in place of its number.
    pub name: Option<TextId>,
    /// `WWM_REG`: all its lanes matter, whatever EXEC holds.
    pub is_whole_wave: bool,
    /// The register that it was split, copied or renamed from in the end, or itself.
    pub origin: VReg,
    /// Allocation hints.
    pub hints: Hints,
}

impl Function {
    /// The number of virtual registers, unused ones included.
    #[inline]
    pub fn num_vregs(&self) -> usize {
        self.vregs.len()
    }

    /// Every virtual register that exists now, by number.
    pub fn vregs(&self) -> impl DoubleEndedIterator<Item = VReg> + ExactSizeIterator + use<> {
        (0..self.vregs.len() as u32).map(VReg)
    }

    /// Adds a virtual register of a class.
    pub fn new_vreg(&mut self, class: RegClass) -> VReg {
        self.new_vreg_with(Constraint::Class(class), None)
    }

    /// Adds a virtual register with any constraint and type.
    pub fn new_vreg_with(&mut self, constraint: Constraint, ty: Option<LowType>) -> VReg {
        let origin = self.vregs.next_key();
        self.uses.add_register();
        self.vregs.push(VRegData { constraint, ty, name: None, is_whole_wave: false, origin, hints: Hints::default() })
    }

    /// Adds a virtual register of a class that carries (part of) the value of `source`.
    pub fn new_vreg_for(&mut self, source: VReg, class: RegClass) -> VReg {
        let reg = self.new_vreg(class);
        self[reg].origin = self[source].origin;
        reg
    }

    /// Adds a virtual register with the constraint, type, flags and origin of `source`.
    pub fn clone_vreg(&mut self, source: VReg) -> VReg {
        self.uses.add_register();
        self.vregs.push(VRegData { name: None, hints: Hints::default(), ..self[source] })
    }

    /// Forgets every virtual register. No instruction may still name one.
    pub fn clear_vregs(&mut self) {
        self.info.had_virtual_registers |= !self.vregs.is_empty();
        self.vregs.clear();
        self.uses.clear_registers();
        self.live_ins.iter_mut().for_each(|live| live.vreg = None);
    }

    /// The class of a virtual register, unless it is generic.
    #[inline]
    pub fn try_class(&self, reg: VReg) -> Option<RegClass> {
        if let Constraint::Class(class) = self[reg].constraint { Some(class) } else { None }
    }

    /// The class of a virtual register.
    ///
    /// # Panics
    /// If it has none. The pipeline keeps generic registers from the passes that need classes.
    #[inline]
    pub fn class(&self, reg: VReg) -> RegClass {
        self.try_class(reg).expect("a virtual register has a class after instruction selection")
    }

    /// The class of a virtual register, or the base class of a physical one.
    pub fn class_of(&self, reg: Reg) -> Option<RegClass> {
        reg.virt().map_or_else(|| reg.phys()?.base_class(), |reg| self.try_class(reg))
    }

    /// Changes the class of a virtual register.
    pub fn set_class(&mut self, reg: VReg, class: RegClass) {
        self[reg].constraint = Constraint::Class(class);
    }

    /// Narrows a register to what its class shares with `class`, unless they share nothing.
    pub fn constrain_class(&mut self, reg: VReg, class: RegClass) -> Option<RegClass> {
        let common = self.try_class(reg)?.common_sub_class(class)?;
        self.set_class(reg, common);
        Some(common)
    }

    /// Every lane of a virtual register.
    #[inline]
    pub fn lanes(&self, reg: VReg) -> LaneMask {
        self.try_class(reg).map_or(LaneMask::ALL, |class| class.lanes())
    }
}
