//! How register classes relate: as subsets of each other, and through sub-register indexes.

use std::cmp::Reverse;

use crate::blob::set_bits;
use crate::{LaneMask, NUM_CLASSES, RegClass, SubReg, tables};

/// A set of classes, by where its bits start in the table.
#[derive(Clone, Copy)]
struct ClassSet(u32);

impl ClassSet {
    #[inline]
    fn words(self) -> &'static [u64] {
        &tables::class_words()[self.0 as usize..][..NUM_CLASSES.div_ceil(64)]
    }

    fn iter(self) -> impl Iterator<Item = RegClass> {
        set_bits(self.words().iter().copied()).map(|id| RegClass(id as u16))
    }

    /// The largest class in both sets.
    #[inline]
    fn first_common(self, other: ClassSet) -> Option<RegClass> {
        let common = self.words().iter().zip(other.words()).map(|(ours, theirs)| ours & theirs);
        let (index, word) = common.enumerate().find(|&(_, word)| word != 0)?;
        Some(RegClass(index as u16 * 64 + word.trailing_zeros() as u16))
    }
}

impl RegClass {
    /// Whether `other` is this class or one of its sub-classes.
    #[inline]
    pub fn has_sub_class_eq(self, other: RegClass) -> bool {
        self.sub_class_set().words()[usize::from(other.0 / 64)] >> (other.0 % 64) & 1 != 0
    }

    /// Whether `other` is a proper sub-class.
    #[inline]
    pub fn has_sub_class(self, other: RegClass) -> bool {
        self != other && self.has_sub_class_eq(other)
    }

    /// Whether `other` is this class or one of its super-classes.
    #[inline]
    pub fn has_super_class_eq(self, other: RegClass) -> bool {
        other.has_sub_class_eq(self)
    }

    /// This class and its sub-classes, in ascending order.
    pub fn sub_classes(self) -> impl Iterator<Item = RegClass> {
        self.sub_class_set().iter()
    }

    /// The proper super-classes, in LLVM's order.
    #[inline]
    pub fn super_classes(self) -> &'static [RegClass] {
        self.row().super_classes.of(tables::class_lists())
    }

    /// The largest class that is a sub-class of both.
    #[inline]
    pub fn common_sub_class(self, other: RegClass) -> Option<RegClass> {
        if self == other { Some(self) } else { self.sub_class_set().first_common(other.sub_class_set()) }
    }

    /// This class if it is allocatable, or else its largest sub-class that is.
    pub fn allocatable_sub_class(self) -> Option<RegClass> {
        if self.is_allocatable() { Some(self) } else { self.sub_classes().find(|class| class.is_allocatable()) }
    }

    /// The largest sub-class whose members all have a part at `index`.
    #[inline]
    pub fn sub_class_with_sub_reg(self, index: SubReg) -> Option<RegClass> {
        tables::class_lists()[self.row().with_sub_reg as usize + usize::from(index.0)].present()
    }

    /// The class of the members' parts at `index`; itself for [`SubReg::NONE`].
    #[inline]
    pub fn sub_reg_class(self, index: SubReg) -> Option<RegClass> {
        tables::class_lists()[self.row().sub_reg_class as usize + usize::from(index.0)].present()
    }

    /// The largest sub-class whose members' parts at `index` all lie in `part`.
    pub fn matching_super_class(self, part: RegClass, index: SubReg) -> Option<RegClass> {
        let containers = part.row().containers.of(tables::class_containers());
        let found = containers.binary_search_by_key(&u32::from(index.0), |entry| entry[0]).ok()?;
        ClassSet(containers[found][1]).first_common(self.sub_class_set())
    }

    /// The narrowest class that can hold a member of this class and one of `other` such that part `index` of the
    /// first is part `other_index` of the second, with the indexes at which the two then lie.
    pub fn common_super_class(
        self,
        index: SubReg,
        other: RegClass,
        other_index: SubReg,
    ) -> Option<(RegClass, SubReg, SubReg)> {
        // Among equally narrow answers llc takes the first, with the wider class in the outer loop.
        if self.size_in_bits() < other.size_in_bits() {
            return other
                .common_super_class(other_index, self, index)
                .map(|(class, theirs, ours)| (class, ours, theirs));
        }
        let least = self.size_in_bits();
        let mut best: Option<(RegClass, SubReg, SubReg)> = None;
        for (ours, our_classes) in self.placements() {
            let shared = ours.compose(index);
            for (theirs, their_classes) in other.placements().filter(|(at, _)| at.compose(other_index) == shared) {
                let Some(class) = our_classes.first_common(their_classes) else { continue };
                let size = class.size_in_bits();
                if size == least {
                    return Some((class, ours, theirs));
                }
                if size > least && best.is_none_or(|(best, ..)| size < best.size_in_bits()) {
                    best = Some((class, ours, theirs));
                }
            }
        }
        best
    }

    /// Disjoint indexes, valid for every member, that together cover exactly `lanes`; the widest come first.
    pub fn covering_sub_regs(self, lanes: LaneMask) -> Option<Vec<SubReg>> {
        let usable =
            |index: &SubReg| lanes.contains(index.lanes()) && self.sub_class_with_sub_reg(*index) == Some(self);
        let candidates: Vec<SubReg> = SubReg::all().filter(usable).collect();
        let (mut cover, mut left) = (Vec::new(), lanes);
        while cover.is_empty() || left.any() {
            let fitting = candidates.iter().filter(|index| left.contains(index.lanes()));
            let widest = *fitting.min_by_key(|index| Reverse(index.lanes().count()))?;
            cover.push(widest);
            left &= !widest.lanes();
        }
        Some(cover)
    }

    /// Each index at which a member can lie in another register, with the classes of those registers.
    fn placements(self) -> impl Iterator<Item = (SubReg, ClassSet)> {
        let containers = self.row().containers.of(tables::class_containers()).iter();
        let inside = containers.map(|&[index, classes]| (SubReg(index as u16), ClassSet(classes)));
        std::iter::once((SubReg::NONE, self.sub_class_set())).chain(inside)
    }

    #[inline]
    fn sub_class_set(self) -> ClassSet {
        ClassSet(self.row().sub_classes)
    }
}
