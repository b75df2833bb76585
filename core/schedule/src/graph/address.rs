//! What an instruction's own operands say about the memory that it accesses.

use mird_isa::{declared_bytes, operand_bytes};
use mird_mir::{InstRef, Operand, RegOperand};
use mird_target::{Name, op};
use smallvec::SmallVec;

/// An address as registers or stack objects plus a constant.
#[derive(Clone, Debug)]
pub struct Address {
    /// The main base first. Registers have no flags.
    pub bases: SmallVec<[Operand; 3]>,
    pub offset: i64,
    /// The size of the data registers.
    pub bytes: u32,
}

impl Address {
    pub fn of(inst: InstRef<'_>) -> Option<Address> {
        let desc = inst.desc();
        let named = |names: &[Name]| names.iter().filter_map(|name| inst.operand(*name)).collect::<SmallVec<[_; 3]>>();
        let size = |names: &[Name]| names.iter().find_map(|name| Some(operand_bytes(inst, inst.find(*name)?.index)));
        let data = [Name::Vdst, Name::Vdata];
        let (bases, offset, bytes) = match Path::of(inst) {
            Path::Local => {
                let (offset, bytes) = local_extent(inst)?;
                (SmallVec::from_elem(inst.operand(Name::Addr)?, 1), offset, bytes)
            }
            Path::Buffer => {
                let mut bases = SmallVec::from_elem(inst.operand(Name::Srsrc)?, 1);
                bases.extend(inst.operand(Name::Vaddr).filter(|base| base.as_frame().is_none()));
                bases.extend(inst.operand(Name::Soffset).filter(|base| base.is_reg()));
                (bases, inst.imm(Name::Offset)?.wrapping_add(inst.imm(Name::Soffset).unwrap_or(0)), size(&data)?)
            }
            Path::Scalar => {
                let bases = SmallVec::from_elem(inst.operand(Name::Sbase)?, 1);
                (bases, inst.imm(Name::Offset).unwrap_or(0), size(&[Name::Sdst])?)
            }
            Path::Flat | Path::Global | Path::Scratch => {
                (named(&[Name::Vaddr, Name::Saddr]), inst.imm(Name::Offset)?, size(&data)?)
            }
            Path::Other if desc.is_image() => {
                let resource = inst.find(if desc.is_mimg() { Name::Srsrc } else { Name::Rsrc })?.index;
                let mut bases = SmallVec::from_elem(&inst.operands()[resource], 1);
                match inst.find(Name::Vaddr0) {
                    Some(first) => bases.extend(inst.operands().get(first.index..resource)?),
                    None => bases.extend(inst.operand(Name::Vaddr)),
                }
                (bases, 0, size(&[Name::Vdata])?)
            }
            Path::Other => return None,
        };
        let plain =
            |base: &Operand| base.as_reg().map_or(*base, |base| RegOperand::read(base.reg).with_sub(base.sub).into());
        Some(Address { bases: bases.into_iter().map(plain).collect(), offset, bytes })
    }
}

/// The offset and size of an LDS access. One with two offsets counts if they are neighbours.
fn local_extent(inst: InstRef<'_>) -> Option<(i64, u32)> {
    let size = |name| inst.find(name).map(|at| operand_bytes(inst, at.index));
    if let Some(offset) = inst.imm(Name::Offset) {
        let is_arrival = inst.opcode() == op::DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64;
        return Some((offset, if is_arrival { 64 } else { size(Name::Vdst).or_else(|| size(Name::Data0))? }));
    }
    let first = inst.imm(Name::Offset0)? & 0xff;
    if first + 1 != inst.imm(Name::Offset1)? & 0xff {
        return None;
    }
    let element =
        if inst.may_load() { declared_bytes(inst, 0) / 2 } else { declared_bytes(inst, inst.find(Name::Data0)?.index) };
    let strided = [op::DS_READ2ST64_B32, op::DS_READ2ST64_B64, op::DS_WRITE2ST64_B32, op::DS_WRITE2ST64_B64];
    let stride = if strided.contains(&inst.opcode()) { element * 64 } else { element };
    Some((i64::from(stride) * first, size(Name::Vdst).or_else(|| Some(size(Name::Data0)? + size(Name::Data1)?))?))
}

/// The hardware path that an access takes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Path {
    Local,
    Buffer,
    Scalar,
    Flat,
    Global,
    Scratch,
    Other,
}

impl Path {
    fn of(inst: InstRef<'_>) -> Path {
        match inst.desc() {
            desc if desc.is_ds() => Path::Local,
            desc if desc.is_mubuf() || desc.is_mtbuf() => Path::Buffer,
            desc if desc.is_smrd() => Path::Scalar,
            desc if desc.is_flat_global() => Path::Global,
            desc if desc.is_flat_scratch() => Path::Scratch,
            desc if desc.is_flat() => Path::Flat,
            _ => Path::Other,
        }
    }
}

/// The little that is needed to tell two accesses apart without looking at the IR.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    /// `None` if it may touch anything.
    path: Option<Path>,
    /// A number for its bases, its offset, and the bytes that it accesses if they are known.
    extent: Option<(u32, i64, Option<u64>)>,
}

impl Footprint {
    /// `base_and_offset` is the instruction's [`Address`], with equal numbers for equal bases.
    pub fn new(inst: InstRef<'_>, base_and_offset: Option<(u32, i64)>) -> Footprint {
        let desc = inst.desc();
        let is_transfer = (desc.is_valu() && (desc.is_mubuf() || desc.is_flat())) || desc.uses_tensor_cnt();
        let is_opaque = is_transfer || inst.is_bundle() || inst.has_ordered_memory_access();
        let extent = match (base_and_offset, inst.memory()) {
            (Some((base, offset)), [access]) => Some((base, offset, access.size())),
            _ => None,
        };
        Footprint { path: (!is_opaque).then(|| Path::of(inst)), extent }
    }

    /// Whether this access certainly misses a `later` one. As in llc, the rule is not symmetric.
    #[inline]
    pub fn misses(&self, later: &Footprint) -> bool {
        use Path::*;
        let (Some(first), Some(second)) = (self.path, later.path) else { return false };
        match (first, second) {
            (Global, Scratch) | (Scratch, Global) => true,
            (Local, Local) | (Buffer, Buffer) | (Scalar, Scalar) => self.is_beside(later),
            (Flat | Global | Scratch, Flat | Global | Scratch) => self.is_beside(later),
            (Local, _) => second != Flat,
            (Buffer | Scalar, _) => matches!(second, Local | Scratch | Other),
            _ => false,
        }
    }

    #[inline]
    fn is_beside(&self, other: &Footprint) -> bool {
        let (Some(a), Some(b)) = (self.extent, other.extent) else { return false };
        let (low, high) = if a.1 <= b.1 { (a, b) } else { (b, a) };
        a.0 == b.0 && low.2.is_some_and(|bytes| low.1.saturating_add_unsigned(bytes) <= high.1)
    }
}
