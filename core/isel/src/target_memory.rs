//! The memory operands of `llvm.amdgcn.*` intrinsics.

use mird_ir::{Inst, Type, TypeId, Value};
use mird_mir::{Align, AtomicOrdering, LowType, MemFlags, MemOperand, Pointer, address_space};
use mird_target::Intrinsic;

use crate::translator::Translator;
use crate::types::{S32, S64, as_integers, scalar};

/// The bit of a cache policy that asks for a volatile access.
const VOLATILE_POLICY: i128 = 1 << 31;
/// The address space of the geometry shader's stream-out registers.
const STREAM_OUT: u32 = 128;

const LOAD: MemFlags = MemFlags::LOAD;
const STORE: MemFlags = MemFlags::STORE;
const UPDATE: MemFlags = LOAD.union(STORE);
const BYTE: Align = Align::new(1);

/// Where an intrinsic's access goes.
enum Place {
    /// Where this argument points.
    Argument(usize),
    /// Somewhere in this address space.
    Space(u32),
    /// The global wave synchronization counters.
    WaveSync,
}

struct Description {
    place: Place,
    flags: MemFlags,
    ty: LowType,
    /// `None` for the type's own.
    align: Option<Align>,
}

/// One call to an intrinsic.
struct Site<'a, 't> {
    translator: &'t Translator<'a>,
    intrinsic: Intrinsic,
    /// Without `llvm.amdgcn.`.
    name: &'static str,
    result: TypeId,
    arguments: &'a [Value],
    marks: MemFlags,
}

impl Site<'_, '_> {
    fn int(&self, index: usize) -> Option<i128> {
        self.translator.ir.int(*self.arguments.get(index)?)
    }

    fn data_type(&self, ty: TypeId) -> Option<LowType> {
        // A result may come with a status word.
        let data = match self.translator.ir.module.ty(ty) {
            Type::Struct { fields, .. } => *fields.first()?,
            _ => ty,
        };
        self.translator.types.low(data).ok().map(as_integers)
    }

    fn argument_type(&self, index: usize) -> Option<LowType> {
        self.data_type(self.translator.ir.ty(*self.arguments.get(index)?))
    }

    fn volatile_if(&self, index: usize, bits: i128) -> MemFlags {
        if self.int(index).is_some_and(|value| value & bits != 0) { MemFlags::VOLATILE } else { MemFlags::empty() }
    }

    fn policy(&self) -> MemFlags {
        self.volatile_if(self.arguments.len().wrapping_sub(1), VOLATILE_POLICY)
    }

    /// The type whose width ends the name, as in `b64`.
    fn named_width(&self) -> Option<LowType> {
        self.name.rsplit_once(".b")?.1.parse().ok().map(LowType::scalar)
    }

    /// The type whose width in bytes is an argument.
    fn given_width(&self, index: usize) -> Option<LowType> {
        self.int(index).filter(|bytes| (1..=64).contains(bytes)).map(|bytes| scalar(8 * bytes as u64))
    }

    fn describe(&self) -> Option<Description> {
        let name = self.name;
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
        let at = |index, flags: MemFlags, ty, align| {
            Some(Description { place: Place::Argument(index), flags: flags | self.marks, ty, align })
        };
        let wave_sync = |flags| Some(Description { place: Place::WaveSync, flags, ty: S32, align: None });
        let result = || self.data_type(self.result);
        match name {
            _ if starts(&["image.bvh"]) => {
                let flags = LOAD | MemFlags::DEREFERENCEABLE | self.marks;
                Some(Description {
                    place: Place::Space(address_space::BUFFER_RESOURCE),
                    flags,
                    ty: result()?,
                    align: None,
                })
            }
            _ if starts(&["image.", "raw.", "struct.", "s.buffer."]) => self.through_resource(),
            "ds.ordered.add" | "ds.ordered.swap" => at(0, UPDATE | self.volatile_if(4, 1), result()?, None),
            "ds.append" | "ds.consume" => at(0, UPDATE | self.volatile_if(1, 1), result()?, None),
            "ds.add.gs.reg.rtn" | "ds.sub.gs.reg.rtn" => {
                Some(Description { place: Place::Space(STREAM_OUT), flags: UPDATE, ty: S32, align: Some(BYTE) })
            }
            "ds.gws.barrier" => wave_sync(LOAD | self.marks),
            _ if starts(&["ds.gws."]) => wave_sync(STORE | self.marks),
            _ if starts(&["ds.bvh.stack."]) => wave_sync(UPDATE),
            _ if starts(&["ds.atomic."]) => at(0, UPDATE, S64, None),
            _ if starts(&["global.atomic.", "flat.atomic."]) => {
                at(0, UPDATE | MemFlags::DEREFERENCEABLE | MemFlags::VOLATILE, result()?, None)
            }
            "global.load.lds" | "load.to.lds" => at(1, UPDATE | self.policy(), self.given_width(2)?, Some(BYTE)),
            _ if name.contains(".load.async.to.lds.") => at(1, UPDATE, self.named_width()?, Some(BYTE)),
            _ if starts(&["global.store.async.from.lds."]) => at(0, UPDATE, self.named_width()?, Some(BYTE)),
            _ if starts(&["global.load.", "flat.load.", "cluster.load.", "ds.load.tr", "ds.read.tr"]) => {
                at(0, LOAD, result()?, None)
            }
            "s.prefetch.data" | "flat.prefetch" | "global.prefetch" => at(0, LOAD, LowType::scalar(8), None),
            _ if starts(&["cooperative.atomic."]) => {
                let (flags, data) =
                    if name.contains(".load.") { (LOAD, result()?) } else { (STORE, self.argument_type(1)?) };
                let align = Some(Align::new(data.bytes().min(8)));
                Some(Description {
                    place: Place::Argument(0),
                    flags: flags | MemFlags::COOPERATIVE,
                    ty: scalar(data.bits()),
                    align,
                })
            }
            _ => None,
        }
    }

    /// The access of a buffer or image intrinsic.
    fn through_resource(&self) -> Option<Description> {
        let (ir, name) = (self.translator.ir, self.name);
        let is_image = name.starts_with("image.");
        let is_resource =
            |&argument: &Value| ir.module.address_space(ir.ty(argument)) == Some(address_space::BUFFER_RESOURCE);
        let mut place = self
            .arguments
            .iter()
            .rposition(is_resource)
            .map_or(Place::Space(address_space::BUFFER_RESOURCE), Place::Argument);
        // An image access moves only the channels that its mask names, but a gather always has four.
        let masked = |ty: LowType, mask: usize| {
            let is_masked = is_image && !name.contains("gather4") && !name.starts_with("image.msaa.load.2d");
            let channels = if is_masked { (self.int(mask)? as u32).count_ones().max(1) } else { u32::MAX };
            Some(ty.with_elements(ty.elements.min(channels)))
        };
        let (flags, ty) = match (self.intrinsic.may_read(), self.intrinsic.may_write()) {
            (false, false) => return None,
            _ if name == "s.buffer.prefetch.data" => (LOAD, S32),
            _ if name.ends_with(".load.lds") => {
                place = Place::Argument(1);
                (UPDATE, self.given_width(2)?)
            }
            _ if name.ends_with(".nortn") => (UPDATE, S32),
            _ if name.ends_with(".atomic.buffer.load") => (LOAD, self.data_type(self.result)?),
            (true, false) => (LOAD, masked(self.data_type(self.result)?, 0)?),
            (false, true) => (STORE, masked(self.argument_type(0)?, 1)?),
            (true, true) => (UPDATE | MemFlags::VOLATILE, self.argument_type(0)?),
        };
        let policy = if name.starts_with("s.") { MemFlags::empty() } else { self.policy() };
        Some(Description {
            place,
            flags: flags | policy | self.marks | MemFlags::DEREFERENCEABLE,
            ty,
            align: (!is_image).then_some(BYTE),
        })
    }

    /// The ordering of a cooperative atomic, by C's numbers, and its scope.
    fn synchronization(&self) -> Option<(AtomicOrdering, &str)> {
        let module = self.translator.ir.module;
        let ordering = match self.int(self.arguments.len().checked_sub(2)?)? {
            2 => AtomicOrdering::Acquire,
            3 => AtomicOrdering::Release,
            5 => AtomicOrdering::SequentiallyConsistent,
            _ => AtomicOrdering::Monotonic,
        };
        Some((ordering, module.metadata(self.arguments.last()?.as_metadata()?)?.fields.first()?.as_str()?))
    }
}

impl Translator<'_> {
    /// The access of a call to a target intrinsic, if llc describes one.
    pub fn intrinsic_access(&mut self, intrinsic: Intrinsic, inst: &Inst) -> Option<MemOperand> {
        let name = intrinsic.name().strip_prefix("llvm.amdgcn.").filter(|_| intrinsic.accesses_memory())?;
        let arguments = self.ir.body.arguments(inst);
        let site = Site { translator: self, intrinsic, name, result: inst.ty, arguments, marks: self.marks(inst) };
        let Description { place, flags, ty, align } = site.describe()?;
        let synchronization = site
            .synchronization()
            .filter(|_| flags.contains(MemFlags::COOPERATIVE))
            .map(|(ordering, scope)| (ordering, scope.to_owned()));
        let natural =
            if ty.is_vector() { ty.bytes().next_power_of_two() } else { ty.bytes().next_power_of_two().min(8) };
        let align = align.unwrap_or(Align::new(natural));
        let pools = &mut self.out.f.pools;
        let mut access = match place {
            Place::Argument(index) => self.access_through(*arguments.get(index)?, None, flags, Some(ty), align),
            Place::Space(space) => MemOperand::new(flags, Some(ty), Pointer::Unknown, space, align),
            Place::WaveSync => MemOperand::new(
                flags,
                Some(ty),
                Pointer::Custom(pools.add_text("GWSResource")),
                address_space::FLAT,
                align,
            ),
        };
        access.alias = self.alias_info(inst);
        if let Some((ordering, scope)) = synchronization {
            access.ordering = Some(ordering);
            access.sync_scope = (!scope.is_empty()).then(|| self.out.f.pools.add_text(&scope));
        }
        Some(access)
    }
}
