//! What the IR says about a memory access: its pointer, its metadata, and whether it can fault.

use mird_analysis::alias::{Step, Values};
use mird_ir::{Attr, BlockId, Constant, Flags, Inst, Opcode, Value};
use mird_mir::{AliasInfo, Align, AtomicOrdering, LowType, MemFlags, MemOperand, Pointer};

use crate::translator::Translator;

/// How many casts and offsets are followed to show that a pointer is valid.
const MAX_STEPS: u32 = 16;
/// How many objects a pointer may come from and still be known to point to constants.
const MAX_OBJECTS: usize = 8;

const MARKS: [(&str, MemFlags); 4] = [
    ("nontemporal", MemFlags::NON_TEMPORAL),
    ("invariant.load", MemFlags::INVARIANT),
    ("amdgpu.noclobber", MemFlags::NO_CLOBBER),
    ("amdgpu.last.use", MemFlags::LAST_USE),
];

pub(crate) fn ordering(ordering: mird_ir::AtomicOrdering) -> AtomicOrdering {
    AtomicOrdering::SPELLINGS[ordering as usize].0
}

impl Translator<'_> {
    /// An access through an IR pointer, with the alias metadata of `inst`.
    pub fn access_through(
        &mut self,
        pointer: Value,
        inst: Option<&Inst>,
        flags: MemFlags,
        ty: Option<LowType>,
        align: Align,
    ) -> MemOperand {
        let module = self.ir.module;
        let base = match (pointer, module.as_global(pointer)) {
            (Value::Local(local), _) => Pointer::Local(local),
            (_, Some(global)) => Pointer::Global(global),
            (Value::Constant(constant), _) => {
                let mut text = String::new();
                module.write_typed_constant(&mut text, constant);
                Pointer::Constant(self.out.f.pools.add_text(&text))
            }
            _ => Pointer::Unknown,
        };
        let space = module.address_space(self.ir.ty(pointer)).unwrap_or(0);
        MemOperand {
            alias: inst.map(|inst| self.alias_info(inst)).unwrap_or_default(),
            ..MemOperand::new(flags, ty, base, space, align)
        }
    }

    pub fn alias_info(&self, inst: &Inst) -> AliasInfo {
        let mut info = AliasInfo::default();
        for (kind, node) in self.ir.body.attachments(inst) {
            match kind {
                "tbaa" => info.tbaa = Some(node),
                "alias.scope" => info.scope = Some(node),
                "noalias" => info.no_alias = Some(node),
                "noalias.addrspace" => info.no_alias_address_space = Some(node),
                _ => {}
            }
        }
        info
    }

    /// The flags that an instruction's `volatile` and metadata give to its access.
    pub fn marks(&self, inst: &Inst) -> MemFlags {
        let mark = |(kind, _)| MARKS.iter().find(|mark| mark.0 == kind).map(|mark| mark.1);
        let mut flags: MemFlags = self.ir.body.attachments(inst).filter_map(mark).collect();
        flags.set(MemFlags::VOLATILE, inst.flags.contains(Flags::VOLATILE));
        flags
    }

    /// Whether a pointer can only point into constant variables. Only an optimized function asks.
    pub fn points_to_constants(&self, pointer: Value) -> bool {
        let module = self.ir.module;
        let is_constant = |&object: &Value| {
            module
                .as_global(object)
                .and_then(|global| module.variable(global))
                .is_some_and(|variable| variable.is_constant)
        };
        self.likelihood.is_some() && {
            let objects = self.ir.underlying_objects(pointer);
            objects.len() <= MAX_OBJECTS && objects.iter().all(is_constant)
        }
    }
}

/// The alignment that a pointer's own definition promises.
pub(crate) fn pointer_align(ir: Values, pointer: Value) -> u64 {
    let module = ir.module;
    if let Some(id) = module.as_global(pointer) {
        let global = module.global(id);
        let default = module.variable(id).map(|_| {
            if global.is_declaration() || !global.linkage.is_exact() {
                return module.abi_align(global.value_type);
            }
            let is_large = module.size_in_bits(global.value_type) > 128;
            module.preferred_align(global.value_type).max(if is_large { 16 } else { 1 })
        });
        return global.align.or(default).unwrap_or(1);
    }
    let promised = match (ir.inst(pointer), ir.argument(pointer), ir.constant(pointer)) {
        (Some(inst), ..) => match inst.detail {
            mird_ir::Detail::Alloca { align, .. } => Some(align),
            mird_ir::Detail::Call(_) => ir.result_number(inst, Attr::Align),
            _ => ir.body.attachment(inst, "align").and_then(|node| module.metadata_int(node, 0)),
        },
        (_, Some(attributes), _) => {
            attributes.int(Attr::Align).or_else(|| Some(module.abi_align(attributes.ty(Attr::StructRet)?)))
        }
        (.., Some(Constant::Null)) => Some(1 << 32),
        _ => ir
            .operation(pointer)
            .filter(|cast| cast.opcode == Opcode::IntToPtr)
            .and_then(|cast| ir.int(cast.operands[0]))
            .map(|address| 1 << address.trailing_zeros().min(32)),
    };
    promised.unwrap_or(1)
}

/// Whether an aligned load of `bytes` in `block` cannot fault.
pub(crate) fn is_dereferenceable(ir: Values, pointer: Value, bytes: u64, align: u64, block: BlockId) -> bool {
    Proof { ir, align, block, steps_left: 4 * MAX_STEPS }.holds(pointer, bytes, MAX_STEPS)
}

struct Proof<'a> {
    ir: Values<'a>,
    align: u64,
    block: BlockId,
    /// Bounds the work on a tree of selects.
    steps_left: u32,
}

impl Proof<'_> {
    fn holds(&mut self, pointer: Value, bytes: u64, depth: u32) -> bool {
        let ir = self.ir;
        if depth == 0 || self.steps_left == 0 {
            return false;
        }
        self.steps_left -= 1;
        let operation = ir.operation(pointer);
        match operation.as_ref().map(|operation| (operation.opcode, &*operation.operands, operation)) {
            Some((Opcode::GetElementPtr, &[base, ..], operation)) => {
                let offset = ir.steps(operation).try_fold(0i64, |sum, step| match step {
                    Step::Field(offset) => sum.checked_add(offset as i64),
                    Step::Element(index, stride) => {
                        sum.checked_add((ir.int(index)? as i64).checked_mul(stride as i64)?)
                    }
                });
                let offset =
                    offset.and_then(|offset| u64::try_from(offset).ok()).filter(|offset| offset % self.align == 0);
                offset.is_some_and(|offset| self.holds(base, bytes.saturating_add(offset), depth - 1))
            }
            Some((Opcode::BitCast | Opcode::AddrSpaceCast, &[source], _)) => self.holds(source, bytes, depth - 1),
            Some((Opcode::Select, &[_, yes, no], _)) => {
                self.holds(yes, bytes, depth - 1) && self.holds(no, bytes, depth - 1)
            }
            _ if bytes <= self.promised_bytes(pointer) && self.is_promised_here(pointer) => {
                pointer_align(ir, pointer) >= self.align
            }
            Some((Opcode::Call, ..)) => ir
                .inst(pointer)
                .and_then(|call| ir.returned_argument(call))
                .is_some_and(|source| self.holds(source, bytes, depth - 1)),
            _ => false,
        }
    }

    fn promised_bytes(&self, pointer: Value) -> u64 {
        let non_null = self.ir.argument(pointer).filter(|known| known.has(Attr::NonNull));
        self.ir
            .dereferenceable_bytes(pointer)
            .max(non_null.and_then(|known| known.int(Attr::DereferenceableOrNull)).unwrap_or(0))
    }

    /// llc has no dominator tree here, so it trusts a load's or a call's promise only close by.
    fn is_promised_here(&self, pointer: Value) -> bool {
        let body = self.ir.body;
        let Some(source) = self.ir.inst(pointer).filter(|inst| inst.opcode != Opcode::Alloca).map(|inst| inst.block)
        else {
            return true;
        };
        let incoming =
            || body.blocks().flat_map(|from| body.successors(from).filter(|&to| to == self.block).map(move |_| from));
        source == self.block || source == BlockId(0) || incoming().eq([source])
    }
}
