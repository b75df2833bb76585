//! What a copy asks for: which registers would become one, and how they would lie in it.

use mird_mir::{Function, Inst, InstRef, Reg, VReg};
use mird_target::{NUM_SUB_REGS, PhysReg, RegClass, SubReg, op};
use rustc_hash::FxHashMap;

/// The two ends of a `COPY` or `SUBREG_TO_REG`.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub to: Reg,
    pub to_sub: SubReg,
    pub from: Reg,
    pub from_sub: SubReg,
}

impl Move {
    #[inline]
    pub fn of(inst: InstRef<'_>) -> Option<Move> {
        let (to, from) = match inst.opcode() {
            op::COPY => inst.as_copy()?,
            op::SUBREG_TO_REG => {
                let index = usize::try_from(inst.operands().get(3)?.as_imm()?).ok().filter(|at| *at < NUM_SUB_REGS)?;
                let to = inst.result()?;
                (to.with_sub(to.sub.compose(SubReg(index as u16))), inst.reg_at(2)?)
            }
            _ => return None,
        };
        Some(Move { to: to.reg, to_sub: to.sub, from: from.reg, from_sub: from.sub })
    }

    fn reversed(self) -> Move {
        Move { to: self.from, to_sub: self.from_sub, from: self.to, from_sub: self.to_sub }
    }

    fn is_partial(self) -> bool {
        self.to_sub.is_some() || self.from_sub.is_some()
    }
}

/// A register, and the part of the joined register that it would be.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub reg: VReg,
    pub sub: SubReg,
}

/// Two virtual registers that a copy would make one.
#[derive(Clone, Copy)]
pub(super) struct VirtualPair {
    /// The one whose number stays.
    pub kept: Member,
    /// The one that is renamed.
    pub gone: Member,
    /// The class of the joined register.
    pub class: RegClass,
    /// Whether the copy names a sub-register.
    pub is_partial: bool,
    /// Whether the copy goes from `kept` to `gone`.
    is_flipped: bool,
}

/// A virtual register, and the physical one that would make a copy needless.
#[derive(Clone, Copy)]
pub(super) struct PhysicalPair {
    pub reg: VReg,
    pub physical: PhysReg,
    pub is_partial: bool,
    pub is_into_physical: bool,
}

pub(super) enum Pair {
    Virtual(VirtualPair),
    Physical(PhysicalPair),
}

/// The class that can hold both ends of a copy, and the parts of it that its source and destination would be.
type Layout = Option<(RegClass, SubReg, SubReg)>;

/// The layout for the class and index of a source and a destination. Few differ, and some are slow to find.
pub(super) type Layouts = FxHashMap<[(RegClass, SubReg); 2], Layout>;

fn layout([(from, from_sub), (to, to_sub)]: [(RegClass, SubReg); 2]) -> Layout {
    match (from_sub.is_some(), to_sub.is_some()) {
        (true, true) => from.common_super_class(from_sub, to, to_sub),
        (false, true) => Some((to.matching_super_class(from, to_sub)?, to_sub, SubReg::NONE)),
        (true, false) => Some((from.matching_super_class(to, from_sub)?, SubReg::NONE, from_sub)),
        (false, false) => Some((to.common_sub_class(from)?, SubReg::NONE, SubReg::NONE)),
    }
}

impl Pair {
    /// The pair of a copy, if some register could hold both its ends.
    pub fn of(f: &Function, inst: Inst, layouts: &mut Layouts) -> Option<Pair> {
        let copy = Move::of(f.inst(inst))?;
        match (copy.to.virt(), copy.from.virt()) {
            (Some(to), Some(from)) => VirtualPair::of(f, copy, (to, from), layouts).map(Pair::Virtual),
            (None, _) => PhysicalPair::of(f, copy, true).map(Pair::Physical),
            (_, None) => PhysicalPair::of(f, copy.reversed(), false).map(Pair::Physical),
        }
    }
}

impl PhysicalPair {
    /// `copy` is turned so that it leads into the physical register.
    fn of(f: &Function, copy: Move, is_into_physical: bool) -> Option<PhysicalPair> {
        let (reg, part) = (copy.from.virt()?, copy.to.phys()?.sub(copy.to_sub)?);
        let class = f.try_class(reg)?;
        let physical = if copy.from_sub.is_some() {
            part.matching_super(copy.from_sub, class)?
        } else {
            class.contains(part).then_some(part)?
        };
        Some(PhysicalPair { reg, physical, is_partial: copy.is_partial(), is_into_physical })
    }
}

impl VirtualPair {
    fn of(f: &Function, copy: Move, (to, from): (VReg, VReg), layouts: &mut Layouts) -> Option<VirtualPair> {
        let (to_class, from_class) = (f.try_class(to)?, f.try_class(from)?);
        if to == from && copy.from_sub.is_some() && copy.to_sub.is_some() && copy.from_sub != copy.to_sub {
            return None;
        }
        let ends = [(from_class, copy.from_sub), (to_class, copy.to_sub)];
        let (class, from_place, to_place) = (*layouts.entry(ends).or_insert_with(|| layout(ends)))?;
        let (kept, gone) = (Member { reg: to, sub: to_place }, Member { reg: from, sub: from_place });
        let mut pair = VirtualPair { kept, gone, class, is_partial: copy.is_partial(), is_flipped: false };
        if to_place.is_some() && from_place.is_none() {
            pair.flip();
        }
        Some(pair)
    }

    /// Lets the other register's number stay.
    pub fn flip(&mut self) {
        std::mem::swap(&mut self.kept, &mut self.gone);
        self.is_flipped = !self.is_flipped;
    }

    /// The copy's source and destination.
    pub fn ends(&self) -> (Member, Member) {
        if self.is_flipped { (self.kept, self.gone) } else { (self.gone, self.kept) }
    }

    /// Whether joining the pair would make `inst` a copy of something to itself.
    pub fn makes_idle(&self, inst: InstRef<'_>) -> bool {
        Move::of(inst).map(|copy| if copy.to == self.gone.reg { copy.reversed() } else { copy }).is_some_and(|copy| {
            copy.from == self.gone.reg
                && copy.to == self.kept.reg
                && self.gone.sub.compose(copy.from_sub) == self.kept.sub.compose(copy.to_sub)
        })
    }
}
