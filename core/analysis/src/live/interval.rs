//! The liveness of one virtual register, as a whole and lane by lane.

use std::ops::{Deref, DerefMut};

use mird_mir::{Function, VReg};
use mird_target::{LaneMask, SubReg};
use smallvec::SmallVec;

use super::{LiveRange, SlotIndex, SlotIndexes};

/// The points at which a write of other lanes, marked `undef`, leaves some lanes without a value.
pub type UndefPoints = SmallVec<[SlotIndex; 4]>;

/// The liveness of some lanes of a register. It dereferences to its range.
#[derive(Clone, PartialEq, Debug)]
pub struct SubRange {
    /// The lanes, which no other sub-range of the interval has.
    pub lanes: LaneMask,
    /// Where they are live.
    pub range: LiveRange,
}

/// The liveness of a virtual register. It dereferences to its main range.
#[derive(Clone, PartialEq, Debug)]
pub struct LiveInterval {
    /// The register.
    pub reg: VReg,
    /// The cost of spilling it. Infinite if it must not be spilled.
    pub weight: f32,
    /// Where any lane is live. Every write of any lane starts a value.
    pub main: LiveRange,
    /// Empty if all lanes are live together. The newest is first, as in llc.
    pub subranges: Vec<SubRange>,
}

macro_rules! dereferences_to_range {
    ($($owner:ty: $field:ident),*) => {$(
        impl Deref for $owner {
            type Target = LiveRange;

            #[inline]
            fn deref(&self) -> &LiveRange {
                &self.$field
            }
        }

        impl DerefMut for $owner {
            #[inline]
            fn deref_mut(&mut self) -> &mut LiveRange {
                &mut self.$field
            }
        }
    )*};
}

dereferences_to_range!(SubRange: range, LiveInterval: main);

/// Whether the lanes of a register can be live apart from each other.
#[inline]
pub fn tracks_lanes(f: &Function, reg: VReg) -> bool {
    f.try_class(reg).is_some_and(|class| class.has_disjunct_sub_regs())
}

/// The lanes of `reg` that an access through `sub` touches.
#[inline]
pub fn accessed_lanes(f: &Function, reg: VReg, sub: SubReg) -> LaneMask {
    if sub.is_some() { sub.lanes() } else { f.lanes(reg) }
}

/// Where any of the `lanes` of `reg` is left undefined.
pub fn undef_points(f: &Function, indexes: &SlotIndexes, reg: VReg, lanes: LaneMask) -> UndefPoints {
    let all = f.lanes(reg);
    f.defs(reg)
        .filter(|(_, def)| def.is_undef() && (all & !def.sub.lanes()).overlaps(lanes))
        .map(|(at, def)| indexes.of(f, at.inst).def(def.is_early_clobber()))
        .collect()
}

impl LiveInterval {
    /// An interval that is live nowhere.
    pub fn new(reg: VReg) -> LiveInterval {
        LiveInterval { reg, weight: 0.0, main: LiveRange::default(), subranges: Vec::new() }
    }

    /// Whether the register may be spilled.
    #[inline]
    pub fn is_spillable(&self) -> bool {
        self.weight != f32::INFINITY
    }

    /// Forbids spilling the register.
    pub fn mark_unspillable(&mut self) {
        self.weight = f32::INFINITY;
    }

    /// Whether lanes are tracked apart.
    #[inline]
    pub fn has_subranges(&self) -> bool {
        !self.subranges.is_empty()
    }

    /// Forgets all liveness, that of the lanes too.
    pub fn clear(&mut self) {
        self.main.clear();
        self.subranges.clear();
    }

    /// The main range, then each sub-range.
    pub fn ranges_mut(&mut self) -> impl Iterator<Item = &mut LiveRange> {
        std::iter::once(&mut self.main).chain(self.subranges.iter_mut().map(|sub| &mut sub.range))
    }

    /// The lanes that are live at `index`, given `all` that the register has.
    pub fn lanes_at(&self, index: SlotIndex, all: LaneMask) -> LaneMask {
        if !self.has_subranges() {
            return if self.live_at(index) { all } else { LaneMask::NONE };
        }
        self.subranges.iter().filter(|sub| sub.live_at(index)).fold(LaneMask::NONE, |lanes, sub| lanes | sub.lanes)
    }

    /// Adds a sub-range, at the front.
    pub fn add_subrange(&mut self, lanes: LaneMask, range: LiveRange) -> &mut SubRange {
        self.subranges.insert(0, SubRange { lanes, range });
        &mut self.subranges[0]
    }

    /// Drops the sub-ranges that are live nowhere.
    pub fn remove_empty_subranges(&mut self) {
        self.subranges.retain(|sub| !sub.is_empty());
    }

    /// Removes the value that the instruction at `def` defines, from the lanes too.
    pub fn remove_def_at(&mut self, def: SlotIndex) {
        self.main.remove_value_at(def);
        for sub in &mut self.subranges {
            if let Some(value) = sub.value_at(def).filter(|value| sub.def(*value).same_inst(def)) {
                sub.remove_value(value);
            }
        }
        self.remove_empty_subranges();
    }

    /// Splits and adds sub-ranges until some of them make up exactly `lanes`, and visits those.
    ///
    /// A part that is split off keeps only the values whose instructions write it. `within` says which part
    /// of the interval's lanes the register's operands refer to, where the two are about to be merged.
    pub fn refine_subranges(
        &mut self,
        f: &Function,
        indexes: &SlotIndexes,
        lanes: LaneMask,
        within: SubReg,
        mut visit: impl FnMut(&mut SubRange),
    ) {
        let (mut missing, existing) = (lanes, self.subranges.len());
        for at in 0..existing {
            let sub = &mut self.subranges[at];
            let shared = sub.lanes & lanes;
            missing &= !shared;
            if shared == sub.lanes {
                visit(sub);
            } else if shared.any() {
                let mut part = SubRange { lanes: shared, range: sub.range.clone() };
                sub.lanes &= !shared;
                part.keep_written_values(f, indexes, self.reg, within);
                sub.keep_written_values(f, indexes, self.reg, within);
                visit(&mut part);
                self.subranges.push(part);
            }
        }
        if missing.any() {
            let mut fresh = SubRange { lanes: missing, range: LiveRange::default() };
            visit(&mut fresh);
            self.subranges.push(fresh);
        }
        let added = self.subranges.len() - existing;
        if added > 0 {
            self.subranges[existing..].reverse();
            self.subranges.rotate_right(added);
        }
    }

    /// The interval as llc prints it, without the weight.
    pub fn show(&self, indexes: &SlotIndexes) -> String {
        let lanes = self.subranges.iter().map(|sub| format!("  L{:016X} {}", sub.lanes.0, sub.show(indexes)));
        format!("{} {}{}", self.reg, self.main.show(indexes), lanes.collect::<String>())
    }
}

impl SubRange {
    fn keep_written_values(&mut self, f: &Function, indexes: &SlotIndexes, reg: VReg, within: SubReg) {
        for value in self.value_ids() {
            let def = self.def(value);
            let Some(inst) = Some(def).filter(|def| *def != SlotIndex::MAX).and_then(|def| indexes.inst_at(def)) else {
                continue;
            };
            let mut written = f.inst(inst).bundle_regs().filter(|(_, operand)| operand.is_def() && operand.reg == reg);
            if !written.any(|(_, operand)| within.compose_lanes(operand.sub.lanes()).overlaps(self.lanes)) {
                self.remove_value(value);
            }
        }
    }
}
