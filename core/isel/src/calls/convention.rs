//! The calling conventions: how a value is cut into parts, and where each part travels.

use mird_ir::{Attr, Attributes, CallingConv, FloatKind, TypeId, Value};
use mird_mir::{Align, LowType, VReg};
use mird_target::{Opcode, PhysReg, UnitSet, op};
use smallvec::SmallVec;

use crate::translator::{Result, Translator, refuse};
use crate::types::{S1, S32, as_integers};

const S16: LowType = LowType::scalar(16);

/// What attributes say about how a value is passed.
#[derive(Clone, Copy, Default)]
pub(super) struct Passing {
    /// `G_SEXT` or `G_ZEXT`, if the bits above a narrow integer are defined.
    pub extension: Option<Opcode>,
    pub in_sgprs: bool,
    /// The size and alignment of the object that a `byval` pointer stands for.
    pub by_value: Option<(u64, Align)>,
}

/// One scalar or vector of an argument or a result.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub reg: VReg,
    pub shape: Shape,
    /// The IR value, if this is all of one.
    pub source: Option<Value>,
}

/// All that decides where an [`Item`] goes.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// Its type, with pointers as integers.
    pub ty: LowType,
    /// It is a vector in the IR, if only of one element.
    pub is_vector: bool,
    pub format: Option<FloatKind>,
    /// The address space, if the whole argument is a pointer or a vector of them.
    pub address_space: Option<u32>,
    pub passing: Passing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Location {
    Reg(PhysReg),
    /// At this offset in the argument area.
    Stack(u64),
}

/// Where the parts of an item go.
pub(super) struct Placement {
    /// The type of each part.
    pub part: LowType,
    /// That type once it is extended for its location.
    pub carried: LowType,
    pub locations: SmallVec<[Location; 4]>,
}

/// The sets of rules that conventions share.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    Function,
    Gfx,
    Shader,
    Chain,
}

/// Hands out the registers and the stack space of one list of arguments or results.
pub(super) struct Allocator {
    family: Family,
    is_result: bool,
    has_16bit_parts: bool,
    taken: UnitSet,
    pub stack_size: u64,
    /// The alignment that the frames on both sides of the call need for the stack arguments.
    pub stack_align: Align,
}

impl Allocator {
    pub fn take(&mut self, reg: PhysReg) {
        self.taken.insert(reg);
    }

    /// The index of the first register of a file that is still free.
    pub fn first_free(&self, file: fn(u32) -> PhysReg, count: u32) -> u32 {
        (0..count).find(|&index| !self.taken.overlaps(file(index))).unwrap_or(count)
    }

    fn next_reg(&mut self, file: fn(u32) -> PhysReg, indexes: std::ops::Range<u32>) -> Option<Location> {
        let reg = indexes.map(file).find(|&reg| !self.taken.overlaps(reg))?;
        self.take(reg);
        Some(Location::Reg(reg))
    }

    fn next_slot(&mut self, bytes: u64, align: Align) -> Location {
        let align = align.max(Align::new(4));
        let offset = align.round_up(self.stack_size);
        self.stack_align = self.stack_align.max(align);
        self.stack_size = offset.wrapping_add(Align::new(4).round_up(bytes.max(4)));
        Location::Stack(offset)
    }

    /// The type of a value's parts, whether they count as floating-point, and how many there are.
    fn parts(&self, shape: &Shape) -> (LowType, bool, u64) {
        let is_vector = shape.is_vector;
        let (bits, length, is_float) =
            (shape.ty.element.bits, u64::from(shape.ty.elements.max(1)), shape.format.is_some());
        match bits {
            1 if !is_vector => (S1, false, 1),
            16 if is_vector && self.has_16bit_parts && shape.format == Some(FloatKind::BFloat) => {
                (S32, false, length.div_ceil(2))
            }
            16 if is_vector && self.has_16bit_parts => (S16.with_elements(2), is_float, length.div_ceil(2)),
            ..=16 if self.has_16bit_parts => (S16, is_float, length),
            ..=32 => (S32, is_float, length),
            _ => (S32, false, length * u64::from(bits.div_ceil(32))),
        }
    }

    fn locate(&mut self, carried: LowType, is_float: bool, passing: Passing) -> Option<Location> {
        let (sgpr, vgpr) = (PhysReg::sgpr, PhysReg::vgpr);
        let in_register = match (self.family, self.is_result, passing.in_sgprs) {
            (Family::Function, true, _) => return self.next_reg(vgpr, 0..32),
            (Family::Gfx, true, true) => return None,
            (Family::Gfx, true, false) => return self.next_reg(vgpr, 0..136),
            (Family::Shader | Family::Chain, true, _) => {
                return if is_float { self.next_reg(vgpr, 0..136) } else { self.next_reg(sgpr, 0..44) };
            }
            (Family::Shader, false, true) => return self.next_reg(sgpr, 0..44),
            (Family::Shader, false, false) => return self.next_reg(vgpr, 0..136),
            (Family::Chain, false, _) if carried == S1 => return None,
            (Family::Chain, false, true) => return self.next_reg(sgpr, 0..106),
            (Family::Chain, false, false) => return self.next_reg(vgpr, 8..255),
            (Family::Gfx, false, _) if carried == S1 => None,
            (Family::Gfx, false, true) => self.next_reg(sgpr, 4..30),
            (Family::Gfx, false, false) => self.next_reg(vgpr, 0..32),
            (Family::Function, false, in_sgprs) => match passing.by_value {
                Some((bytes, align)) => return Some(self.next_slot(bytes, align)),
                None => in_sgprs.then(|| self.next_reg(sgpr, 0..30)).flatten().or_else(|| self.next_reg(vgpr, 0..32)),
            },
        };
        Some(in_register.unwrap_or_else(|| self.next_slot(4, Align::new(4))))
    }

    /// Places one item, unless the convention has no room for it.
    pub fn place(&mut self, shape: &Shape) -> Option<Placement> {
        let (part, is_float, count) = self.parts(shape);
        let widens_bools = self.is_result || matches!(self.family, Family::Function | Family::Shader);
        let widens_extended = self.is_result || self.family == Family::Function;
        let is_widened = (part == S1 && widens_bools)
            || (part == S16 && !is_float && shape.passing.extension.is_some() && widens_extended);
        let carried = if is_widened { S32 } else { part };
        let locations = (0..count).map(|_| self.locate(carried, is_float, shape.passing)).collect::<Option<_>>()?;
        Some(Placement { part, carried, locations })
    }

    pub fn place_all(&mut self, items: &[Item]) -> Result<Vec<Placement>> {
        let what = if self.is_result { "result does" } else { "arguments do" };
        let placements = items.iter().map(|item| self.place(&item.shape)).collect::<Option<_>>();
        placements.map_or_else(|| refuse(format!("the {what} not fit the calling convention's registers")), Ok)
    }
}

impl Translator<'_> {
    pub(super) fn allocator(&self, convention: CallingConv, is_result: bool) -> Result<Allocator> {
        let family = match convention {
            CallingConv::C | CallingConv::Fast | CallingConv::Cold => Family::Function,
            CallingConv::AmdgpuGfx | CallingConv::AmdgpuGfxWholeWave => Family::Gfx,
            _ if convention.is_chain() => Family::Chain,
            _ if convention.is_shader() => Family::Shader,
            _ => {
                return refuse(format!(
                    "the calling convention `{}` is not supported here",
                    convention.name().unwrap_or("cc")
                ));
            }
        };
        let has_16bit_parts = self.out.f.subtarget.has_16bit_insts();
        Ok(Allocator {
            family,
            is_result,
            has_16bit_parts,
            taken: UnitSet::default(),
            stack_size: 0,
            stack_align: Align::default(),
        })
    }

    /// Reads the attributes of one position: a call's own, then its callee's.
    pub(super) fn passing<'p>(&self, sets: impl IntoIterator<Item = &'p Attributes>) -> Passing {
        let module = self.ir.module;
        let sets: SmallVec<[&Attributes; 2]> = sets.into_iter().collect();
        let has = |attr| sets.iter().any(|set| set.has(attr));
        let number = |attr| sets.iter().find_map(|set| set.int(attr));
        let object = sets.iter().find_map(|set| set.ty(Attr::ByVal));
        let align = |ty| Align::new(number(Attr::StackAlign).or(number(Attr::Align)).unwrap_or(module.abi_align(ty)));
        Passing {
            extension: [(Attr::SignExt, op::G_SEXT), (Attr::ZeroExt, op::G_ZEXT)]
                .into_iter()
                .find(|pair| has(pair.0))
                .map(|pair| pair.1),
            in_sgprs: has(Attr::InReg),
            by_value: object.map(|ty| (module.alloc_size(ty), align(ty))),
        }
    }

    /// The shape of each leaf of a value of type `ty`.
    pub(super) fn shapes(&mut self, ty: TypeId, passing: Passing) -> Result<Vec<Shape>> {
        let module = self.ir.module;
        let address_space = module.address_space(ty);
        let passing = Passing { by_value: passing.by_value.filter(|_| address_space.is_some()), ..passing };
        let leaves = self.types.leaves(ty)?;
        if leaves.iter().any(|leaf| leaf.source == TypeId::TOKEN) {
            return refuse("only an intrinsic can take or return a token");
        }
        let shape = |leaf: &crate::types::Leaf| Shape {
            ty: as_integers(leaf.ty),
            is_vector: module.vector_length(leaf.source).is_some(),
            format: self.types.float_kind(leaf.source),
            address_space,
            passing,
        };
        Ok(leaves.iter().map(shape).collect())
    }

    /// The items of an argument or a result.
    pub(super) fn items(&mut self, value: Value, passing: Passing) -> Result<Vec<Item>> {
        let (shapes, regs) = (self.shapes(self.ir.ty(value), passing)?, self.regs(value)?);
        let source = (regs.len() == 1).then_some(value);
        Ok(regs.into_iter().zip(shapes).map(|(reg, shape)| Item { reg, shape, source }).collect())
    }

    /// Whether a result is too large for its convention's registers, and so travels through memory.
    pub(super) fn returns_in_memory(&mut self, convention: CallingConv, ty: TypeId, passing: Passing) -> Result<bool> {
        if convention.is_entry() {
            return Ok(false);
        }
        let mut allocator = self.allocator(convention, true)?;
        Ok(self.shapes(ty, passing)?.iter().any(|shape| allocator.place(shape).is_none()))
    }
}
