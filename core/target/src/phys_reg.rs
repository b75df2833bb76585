//! Physical registers.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::blob::Span;
use crate::names::Names;
use crate::tables::{self, MAX_TUPLE_DWORDS};
use crate::{LaneMask, NUM_REGS, RegClass, SubReg, unit_root};

/// A physical register or tuple, by LLVM's number. The constants are in [`reg`](crate::reg).
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct PhysReg(pub u16);

display_by_name!(PhysReg);

/// The array of registers that a register lies in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RegFile {
    /// The numbered scalar registers.
    Sgpr,
    /// The vector registers.
    Vgpr,
    /// The accumulation registers.
    Agpr,
    /// The trap handler's scalar registers.
    Ttmp,
    /// All others: `$vcc`, `$exec`, `$m0`, `$scc` and so on.
    Special,
}

/// A register's units, kept apart from its other facts because overlap tests read nothing else.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Extent {
    start: u16,
    end: u16,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Row {
    sub_indexes: Span,
    /// Distances to the super-registers.
    supers: Span,
    /// Where the distances to the sub-registers start: one for each index, 0 if there is none.
    subs: u32,
    lanes: u32,
    dwarf: [i32; 2],
    base_class: RegClass,
    minimal_class: RegClass,
    encoding: u16,
    index: u16,
    bits: u16,
    file: u8,
    flags: u8,
    cost: u8,
    padding: [u8; 3],
}

#[inline]
fn names() -> Names {
    Names(tables::reg_name_starts(), tables::reg_name_slots())
}

const fn numbered(file: Range<u16>, index: u32) -> PhysReg {
    assert!(index < (file.end - file.start) as u32, "no register has this index");
    PhysReg(file.start + index as u16)
}

impl PhysReg {
    /// `$noreg`.
    pub const NONE: PhysReg = PhysReg(0);

    /// Every register but [`NONE`](Self::NONE), in order.
    pub fn all() -> impl Iterator<Item = PhysReg> {
        (1..NUM_REGS as u16).map(PhysReg)
    }

    /// `$sgprN`. Panics if there is none; [`tuple`](Self::tuple) does not.
    #[inline]
    pub const fn sgpr(index: u32) -> PhysReg {
        numbered(tables::SGPRS, index)
    }

    /// `$vgprN`. Panics if there is none.
    #[inline]
    pub const fn vgpr(index: u32) -> PhysReg {
        numbered(tables::VGPRS, index)
    }

    /// `$agprN`. Panics if there is none.
    #[inline]
    pub const fn agpr(index: u32) -> PhysReg {
        numbered(tables::AGPRS, index)
    }

    /// `$ttmpN`. Panics if there is none.
    #[inline]
    pub const fn ttmp(index: u32) -> PhysReg {
        numbered(tables::TTMPS, index)
    }

    /// The register of `dwords` dwords from index `first` on, if that width and alignment exist.
    #[inline]
    pub fn tuple(file: RegFile, first: u32, dwords: u32) -> Option<PhysReg> {
        if dwords > MAX_TUPLE_DWORDS {
            return None;
        }
        let span = tables::tuple_spans().get((file as u32 * (MAX_TUPLE_DWORDS + 1) + dwords) as usize)?;
        span.of(tables::tuples()).get(first as usize).copied().filter(|reg| reg.is_some())
    }

    /// Whether it is `$noreg`.
    #[inline]
    pub fn is_none(self) -> bool {
        self.0 == 0
    }

    /// Whether it is a register.
    #[inline]
    pub fn is_some(self) -> bool {
        self.0 != 0
    }

    /// The name as MIR spells it, without `$`.
    #[inline]
    pub fn name(self) -> &'static str {
        names().get(self.0)
    }

    /// The register that MIR spells so, without `$`; `noreg` gives [`NONE`](Self::NONE).
    #[inline]
    pub fn from_name(name: &str) -> Option<PhysReg> {
        names().find(name).map(PhysReg)
    }

    /// The array that it lies in.
    #[inline]
    pub fn file(self) -> RegFile {
        [RegFile::Sgpr, RegFile::Vgpr, RegFile::Agpr, RegFile::Ttmp, RegFile::Special][usize::from(self.row().file)]
    }

    /// The number of its first dword in its file; for a special register, its operand encoding.
    #[inline]
    pub fn index(self) -> u32 {
        self.row().index.into()
    }

    /// The size of its minimal class or, if it has none, 16 bits for each unit.
    #[inline]
    pub fn size_in_bits(self) -> u32 {
        self.row().bits.into()
    }

    /// The size in dwords, rounded up.
    #[inline]
    pub fn dwords(self) -> u32 {
        self.size_in_bits().div_ceil(32)
    }

    /// Its register units. Two registers overlap exactly if they share one.
    ///
    /// A dword is two units, the low half first, and each file is one ascending run: special registers, AGPRs,
    /// SGPRs, TTMPs and VGPRs follow in this order, with a few more special ones between. The numbers are LLVM's,
    /// except that those of `$flat_scr_ci` and `$flat_scr_vi` are regrouped to be contiguous.
    ///
    /// Registers without halves have a single unit: `$scc`, `$mode`, the placeholders `$sp_reg`, `$fp_reg` and
    /// `$private_rsrc_reg`, and the like. The 64-bit apertures (`$src_shared_base`) have only their low dword's units.
    #[inline]
    pub fn units(self) -> Range<usize> {
        let extent = tables::reg_extents()[usize::from(self.0)];
        extent.start.into()..extent.end.into()
    }

    /// Its units, each with the lanes of this register that it holds.
    #[inline]
    pub fn units_with_lanes(self) -> impl Iterator<Item = (usize, LaneMask)> + Clone {
        self.units().zip(tables::unit_lanes()[self.row().lanes as usize..].iter().copied())
    }

    /// Whether the two share a unit.
    #[inline]
    pub fn overlaps(self, other: PhysReg) -> bool {
        let (ours, theirs) = (self.units(), other.units());
        ours.start < theirs.end && theirs.start < ours.end
    }

    /// Whether `other` is this register or one of its sub-registers.
    ///
    /// The assembler's `_vi` and `_gfx9plus` trap tuples nest here, though LLVM does not list them as nesting.
    #[inline]
    pub fn contains(self, other: PhysReg) -> bool {
        let (ours, theirs) = (self.units(), other.units());
        if ours == theirs {
            return self == other || self.sub_index_of(other).is_some();
        }
        other.is_some() && ours.start <= theirs.start && theirs.end <= ours.end
    }

    /// The part at `index`, if it has one; itself for [`SubReg::NONE`].
    #[inline]
    #[allow(clippy::should_implement_trait)]
    pub fn sub(self, index: SubReg) -> Option<PhysReg> {
        let step = tables::reg_steps()[self.row().subs as usize + usize::from(index.0)];
        (step != 0 || index.is_none()).then(|| PhysReg(self.0.wrapping_add(step)))
    }

    /// The index at which `child` is a proper sub-register.
    pub fn sub_index_of(self, child: PhysReg) -> Option<SubReg> {
        self.sub_regs_with_indexes().find(|&(_, part)| part == child).map(|(index, _)| index)
    }

    /// Its proper sub-registers with their indexes, in LLVM's order.
    #[inline]
    pub fn sub_regs_with_indexes(self) -> impl Iterator<Item = (SubReg, PhysReg)> + Clone {
        let row = self.row();
        let steps = &tables::reg_steps()[row.subs as usize..];
        let indexes = row.sub_indexes.of(tables::reg_sub_indexes()).iter();
        indexes.map(move |&index| (index, PhysReg(self.0.wrapping_add(steps[usize::from(index.0)]))))
    }

    /// Its proper sub-registers, in LLVM's order.
    #[inline]
    pub fn sub_regs(self) -> impl Iterator<Item = PhysReg> + Clone {
        self.sub_regs_with_indexes().map(|(_, part)| part)
    }

    /// Its proper super-registers, in LLVM's order.
    #[inline]
    pub fn super_regs(self) -> impl Iterator<Item = PhysReg> + Clone {
        self.row().supers.of(tables::reg_steps()).iter().map(move |&step| PhysReg(self.0.wrapping_add(step)))
    }

    /// The other registers that overlap it, in ascending order; LLVM visits the register itself after these.
    /// There are hundreds, so prefer [`units`](Self::units).
    pub fn aliases(self) -> impl Iterator<Item = PhysReg> {
        let roots = self.units().map(unit_root);
        let mut all: Vec<_> = roots.flat_map(|root| root.super_regs().chain([root])).collect();
        all.sort_unstable();
        all.dedup();
        all.into_iter().filter(move |&alias| alias != self)
    }

    /// The register of `class` that has this one at `index`.
    pub fn matching_super(self, index: SubReg, class: RegClass) -> Option<PhysReg> {
        let fits = |parent: &PhysReg| class.contains(*parent) && parent.sub(index) == Some(self);
        if index.is_none() {
            return None;
        }
        match self.file() {
            RegFile::Special | RegFile::Ttmp => self.super_regs().find(fits),
            file => {
                let first = self.index().checked_sub(index.offset() / 32)?;
                PhysReg::tuple(file, first, class.size_in_bits() / 32).filter(fits)
            }
        }
    }

    /// The canonical class of registers of its kind and size.
    #[inline]
    pub fn base_class(self) -> Option<RegClass> {
        self.row().base_class.present()
    }

    /// The smallest class that has it.
    #[inline]
    pub fn minimal_class(self) -> Option<RegClass> {
        self.row().minimal_class.present()
    }

    flag_methods! { |reg: Self| reg.row().flags;
        /// Whether its value never changes.
        0 is_constant,
        /// Whether it exists only to model a part that no instruction can name.
        1 is_artificial,
        /// Whether some allocatable class has it.
        2 in_allocatable_class,
    }

    /// The extra cost of using it, which the allocator weighs.
    #[inline]
    pub fn cost(self) -> u8 {
        self.row().cost
    }

    /// LLVM's encoding: the hardware index in the low 10 bits, then flags for VGPR, AGPR and high half.
    #[inline]
    pub fn encoding(self) -> u16 {
        self.row().encoding
    }

    /// Whether it is the high half of a dword.
    #[inline]
    pub fn is_hi16(self) -> bool {
        self.encoding() & 1 << 12 != 0
    }

    /// Its DWARF number, which for vector registers depends on the wave size.
    pub fn dwarf_number(self, wave32: bool) -> Option<u32> {
        self.row().dwarf[usize::from(wave32)].try_into().ok()
    }

    /// The register with this DWARF number.
    pub fn from_dwarf_number(number: u32, wave32: bool) -> Option<PhysReg> {
        let table = if wave32 { tables::dwarf_wave32() } else { tables::dwarf_wave64() };
        let found = table.binary_search_by_key(&number, |entry| entry[0].into()).ok()?;
        Some(PhysReg(table[found][1]))
    }

    #[inline]
    fn row(self) -> &'static Row {
        &tables::regs()[usize::from(self.0)]
    }
}
