//! Register classes and banks. How classes relate is in `class_algebra`.

use bytemuck::{Pod, Zeroable};

use crate::blob::{ABSENT, Span};
use crate::names::Names;
use crate::{LaneMask, NUM_CLASSES, PhysReg, PressureSet, tables};

/// A register class, by LLVM's number: larger classes come before their sub-classes.
/// The constants are in [`class`](crate::class).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct RegClass(pub u16);

display_by_name!(RegClass);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Row {
    lanes: LaneMask,
    llvm_name: Span,
    regs: Span,
    /// A bit for each register from `first_reg` on.
    members: Span,
    pub super_classes: Span,
    /// Sorted pairs: an index, and the set of classes whose parts at that index all lie in this class.
    pub containers: Span,
    pub sub_classes: u32,
    pub with_sub_reg: u32,
    pub sub_reg_class: u32,
    first_reg: u16,
    bits: u16,
    spill_size: u16,
    spill_align: u16,
    weight: u16,
    weight_limit: u16,
    flags: u8,
    target_flags: u8,
    priority: u8,
    copy_cost: i8,
    pressure_sets: u8,
    banks: u8,
    padding: [u8; 2],
}

#[inline]
fn names() -> Names {
    Names(tables::class_name_starts(), tables::class_name_slots())
}

impl RegClass {
    /// Every class, in order.
    pub fn all() -> impl Iterator<Item = RegClass> {
        (0..NUM_CLASSES as u16).map(RegClass)
    }

    /// The name as MIR spells it, in lower case.
    #[inline]
    pub fn name(self) -> &'static str {
        names().get(self.0)
    }

    /// The name as LLVM's messages and inline-assembly comments spell it.
    pub fn llvm_name(self) -> &'static str {
        self.row().llvm_name.text()
    }

    /// The class that MIR spells so.
    #[inline]
    pub fn from_name(name: &str) -> Option<RegClass> {
        names().find(name).map(RegClass)
    }

    /// The members in allocation order, reserved ones included.
    #[inline]
    pub fn regs(self) -> &'static [PhysReg] {
        self.row().regs.of(tables::class_regs())
    }

    /// Whether `reg` is a member.
    #[inline]
    pub fn contains(self, reg: PhysReg) -> bool {
        let row = self.row();
        let bit = usize::from(reg.0.wrapping_sub(row.first_reg));
        row.members.of(tables::class_words()).get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 != 0)
    }

    /// The size of a member.
    #[inline]
    pub fn size_in_bits(self) -> u32 {
        self.row().bits.into()
    }

    /// The size of a member in dwords, rounded up.
    #[inline]
    pub fn dwords(self) -> u32 {
        self.size_in_bits().div_ceil(32)
    }

    /// The size of a spill slot in bytes.
    #[inline]
    pub fn spill_size(self) -> u32 {
        self.row().spill_size.into()
    }

    /// The alignment of a spill slot in bytes.
    #[inline]
    pub fn spill_align(self) -> u32 {
        self.row().spill_align.into()
    }

    /// All lanes of a member.
    #[inline]
    pub fn lanes(self) -> LaneMask {
        self.row().lanes
    }

    /// Greedy allocates classes of higher priority first.
    #[inline]
    pub fn allocation_priority(self) -> u8 {
        self.row().priority
    }

    /// The cost of a copy; negative if members cannot be copied.
    #[inline]
    pub fn copy_cost(self) -> i8 {
        self.row().copy_cost
    }

    /// What a live member adds to each of the class's pressure sets.
    #[inline]
    pub fn weight(self) -> u32 {
        self.row().weight.into()
    }

    /// The weight of all members' units together.
    #[inline]
    pub fn weight_limit(self) -> u32 {
        self.row().weight_limit.into()
    }

    /// The pressure sets that members count towards.
    #[inline]
    pub fn pressure_sets(self) -> impl Iterator<Item = PressureSet> {
        PressureSet::from_bits(self.row().pressure_sets)
    }

    /// The alignment that the class declares for its tuples, in dwords.
    #[inline]
    pub fn alignment_in_dwords(self) -> u32 {
        (self.row().target_flags & 3).into()
    }

    flag_methods! { |class: Self| class.row().flags;
        /// Whether virtual registers may have this class.
        0 is_allocatable,
        /// Whether greedy always treats its intervals as spanning blocks.
        1 has_global_priority,
        /// Whether it can be a [`PhysReg::base_class`].
        2 is_base_class,
        /// Whether members have parts that do not overlap, so that lanes are worth tracking.
        3 has_disjunct_sub_regs,
        /// Whether each member is wholly made of its sub-registers.
        4 covered_by_sub_regs,
    }

    flag_methods! { |class: Self| class.row().target_flags;
        /// Whether it has VGPRs.
        2 has_vgprs,
        /// Whether it has AGPRs.
        3 has_agprs,
        /// Whether it has scalar registers.
        4 has_sgprs,
    }

    /// Whether it has VGPRs or AGPRs.
    #[inline]
    pub fn has_vector_regs(self) -> bool {
        self.has_vgprs() || self.has_agprs()
    }

    /// Whether it has only scalar registers.
    #[inline]
    pub fn is_sgpr(self) -> bool {
        self.has_sgprs() && !self.has_vector_regs()
    }

    /// Whether it has only VGPRs.
    #[inline]
    pub fn is_vgpr(self) -> bool {
        self.has_vgprs() && !self.has_agprs() && !self.has_sgprs()
    }

    /// Whether it has only AGPRs.
    #[inline]
    pub fn is_agpr(self) -> bool {
        self.has_agprs() && !self.has_vgprs() && !self.has_sgprs()
    }

    /// Whether it has VGPRs and AGPRs, and nothing else.
    #[inline]
    pub fn is_av(self) -> bool {
        self.has_vgprs() && self.has_agprs() && !self.has_sgprs()
    }

    /// Whether it has VGPRs and scalar registers, and nothing else.
    #[inline]
    pub fn is_vs(self) -> bool {
        self.has_vgprs() && self.has_sgprs() && !self.has_agprs()
    }

    /// Turns the tables' mark for no class into `None`.
    #[inline]
    pub(crate) fn present(self) -> Option<RegClass> {
        (self.0 != ABSENT).then_some(self)
    }

    #[inline]
    pub(crate) fn row(self) -> &'static Row {
        &tables::classes()[usize::from(self.0)]
    }
}

/// A GlobalISel register bank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RegBank {
    /// Accumulation registers.
    Agpr,
    /// Uniform values.
    Sgpr,
    /// Lane masks.
    Vcc,
    /// Values that differ between lanes.
    Vgpr,
}

impl RegBank {
    /// Every bank, in order.
    pub const ALL: [RegBank; 4] = [RegBank::Agpr, RegBank::Sgpr, RegBank::Vcc, RegBank::Vgpr];

    /// The name as MIR spells it.
    pub fn name(self) -> &'static str {
        ["agpr", "sgpr", "vcc", "vgpr"][self as usize]
    }

    /// The bank that MIR spells so.
    pub fn from_name(name: &str) -> Option<RegBank> {
        Self::ALL.into_iter().find(|bank| bank.name() == name)
    }

    /// Whether registers of this bank may be given `class`.
    pub fn covers(self, class: RegClass) -> bool {
        class.row().banks >> self as u8 & 1 != 0
    }
}
