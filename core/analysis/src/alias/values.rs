//! Follows IR pointers back to the objects that they point into.

use mird_ir::{
    Attr, Attributes, Body, Constant, Detail, Flags, GlobalId, GlobalKind, Inst, Module, Opcode, Type, TypeId, Value,
};
use mird_target::{Intrinsic, intrinsic};
use smallvec::{SmallVec, smallvec};

/// How many casts and offsets are followed before giving up.
pub(super) const MAX_STEPS: usize = 10;

/// An instruction or a constant expression.
pub struct Operation {
    /// What it does.
    pub opcode: Opcode,
    /// Its qualifiers.
    pub flags: Flags,
    /// Its operands.
    pub operands: SmallVec<[Value; 4]>,
    /// The type that a `getelementptr` indexes.
    pub source_type: Option<TypeId>,
}

/// One index of a `getelementptr`.
pub enum Step {
    /// A field at this byte offset.
    Field(u64),
    /// An element, by its index and the bytes from one to the next.
    Element(Value, u64),
}

/// A view of one IR function's values.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    /// The module.
    pub module: &'a Module,
    /// The function.
    pub function: &'a mird_ir::Function,
    /// Its code.
    pub body: &'a Body,
}

impl<'a> Values<'a> {
    /// `None` if the function has no body that can be read.
    pub fn new(module: &'a Module, function: GlobalId) -> Option<Self> {
        Some(Values { module, function: module.function(function)?, body: module.body(function).ok()? })
    }

    /// The type of a value.
    pub fn ty(self, value: Value) -> TypeId {
        self.module.value_type(self.body, value)
    }

    /// The instruction that computes a value.
    pub fn inst(self, value: Value) -> Option<&'a Inst> {
        self.body.inst(value.as_local()?)
    }

    /// The value, if it is a constant.
    pub fn constant(self, value: Value) -> Option<&'a Constant> {
        Some(self.module.constant(value.as_constant()?))
    }

    /// The value, sign-extended, if it is an integer constant.
    pub fn int(self, value: Value) -> Option<i128> {
        self.module.signed_value(value.as_constant()?)
    }

    /// The attributes of a value that is an argument.
    pub fn argument(self, value: Value) -> Option<&'a Attributes> {
        Some(&self.function.params.get(value.as_local()?.index())?.attributes)
    }

    /// What an instruction or a constant expression does.
    pub fn opcode(self, value: Value) -> Option<Opcode> {
        match self.constant(value) {
            Some(Constant::Expr(expr)) => Some(expr.opcode),
            _ => Some(self.inst(value)?.opcode),
        }
    }

    /// The instruction or constant expression that a value is.
    pub fn operation(self, value: Value) -> Option<Operation> {
        if let Some(Constant::Expr(expr)) = self.constant(value) {
            let operands = expr.operands.iter().copied().map(Value::Constant).collect();
            return Some(Operation { opcode: expr.opcode, flags: expr.flags, operands, source_type: expr.source_type });
        }
        let inst = self.inst(value)?;
        let source_type = if let Detail::SourceType(ty) = inst.detail { Some(ty) } else { None };
        Some(Operation {
            opcode: inst.opcode,
            flags: inst.flags,
            operands: self.body.operands(inst).into(),
            source_type,
        })
    }

    /// What each index of a `getelementptr` adds.
    pub fn steps(self, operation: &Operation) -> impl Iterator<Item = Step> {
        let module = self.module;
        let mut outer = None;
        operation.operands.iter().skip(1).map_while(move |&index| {
            let Some(ty) = outer else {
                outer = operation.source_type;
                return Some(Step::Element(index, module.alloc_size(outer?)));
            };
            if !matches!(module.ty(ty), Type::Struct { .. }) {
                outer = module.member_type(ty, 0);
                return Some(Step::Element(index, module.alloc_size(outer?)));
            }
            let constant = index.as_constant()?;
            let field = module.unsigned_value(module.splat_value(constant).unwrap_or(constant))?;
            outer = module.member_type(ty, field);
            Some(Step::Field(*module.field_offsets(ty).get(field as usize)?))
        })
    }

    /// The intrinsic that an instruction calls.
    pub fn intrinsic(self, inst: &Inst) -> Option<Intrinsic> {
        let callee = self.module.called_function(self.body, inst).filter(|&callee| self.module.is_intrinsic(callee))?;
        Intrinsic::from_name(&self.module.global(callee).name)
    }

    /// The function that an instruction calls directly.
    pub fn callee(self, inst: &Inst) -> Option<&'a mird_ir::Function> {
        self.module.function(self.module.called_function(self.body, inst)?)
    }

    /// The attributes of a call's result: the call's own, then the callee's.
    pub fn result_attributes(self, inst: &'a Inst) -> impl Iterator<Item = &'a Attributes> {
        let own = inst.call().map(|call| &call.return_attributes);
        own.into_iter().chain(self.callee(inst).map(|callee| &callee.return_attributes))
    }

    /// The number in an attribute of a call's result, such as `align`. An intrinsic's are built in.
    pub fn result_number(self, inst: &'a Inst, attr: Attr) -> Option<u64> {
        let built_in = || {
            let mut words = self.intrinsic(inst)?.result_attributes().split([' ', '(', ')']);
            words.find(|&word| word == attr.name()).and(words.next())?.parse().ok()
        };
        self.result_attributes(inst).find_map(|known| known.int(attr)).or_else(built_in)
    }

    /// The attributes of a call's argument: the call's own, then the callee's.
    pub fn argument_attributes(self, inst: &'a Inst, index: usize) -> impl Iterator<Item = &'a Attributes> {
        let declared = self.callee(inst).and_then(|callee| callee.params.get(index)).map(|param| &param.attributes);
        inst.call().map(|call| call.argument_attributes(index)).into_iter().chain(declared)
    }

    /// A phi's values, each with the block that it comes from.
    pub(super) fn incoming(self, phi: &Inst) -> impl Iterator<Item = (Value, Value)> + Clone + use<'a> {
        self.body.operands(phi).chunks_exact(2).map(|pair| (pair[0], pair[1]))
    }

    /// The argument that a call returns as it is.
    pub fn returned_argument(self, inst: &'a Inst) -> Option<Value> {
        let arguments = self.body.arguments(inst);
        if matches!(self.intrinsic(inst), Some(intrinsic::LAUNDER_INVARIANT_GROUP | intrinsic::STRIP_INVARIANT_GROUP)) {
            return arguments.first().copied();
        }
        let is_returned = |&index: &usize| self.argument_attributes(inst, index).any(|known| known.has(Attr::Returned));
        (0..arguments.len()).find(is_returned).map(|index| arguments[index])
    }

    /// The argument that an intrinsic derives a pointer into the same object from.
    pub(super) fn rewrapped_argument(self, inst: &'a Inst) -> Option<Value> {
        let rewraps = matches!(
            self.intrinsic(inst)?,
            intrinsic::AMDGCN_MAKE_BUFFER_RSRC
                | intrinsic::PTRMASK
                | intrinsic::LAUNDER_INVARIANT_GROUP
                | intrinsic::STRIP_INVARIANT_GROUP
        );
        self.body.arguments(inst).first().copied().filter(|_| rewraps)
    }

    /// Whether a value is a single pointer.
    pub fn is_pointer(self, value: Value) -> bool {
        matches!(self.module.ty(self.ty(value)), Type::Pointer(_))
    }

    /// The pointer that `value` merely restates.
    fn same_address(self, value: Value) -> Option<Value> {
        let operation = self.operation(value)?;
        let is_zero = |index: &Value| index.as_constant().is_some_and(|index| self.module.is_zero(index));
        match (operation.opcode, &*operation.operands) {
            (Opcode::BitCast | Opcode::AddrSpaceCast, &[source]) | (Opcode::Phi, &[source, _]) => Some(source),
            (Opcode::GetElementPtr, [base, indexes @ ..]) if indexes.iter().all(is_zero) => Some(*base),
            (Opcode::Call, _) => self.returned_argument(self.inst(value)?),
            _ => None,
        }
        .filter(|&source| self.is_pointer(source))
    }

    /// The pointer behind any casts and offsets of zero.
    pub fn strip_casts(self, value: Value) -> Value {
        // Unreachable code may hold a cycle.
        const MAX_CASTS: usize = 256;
        std::iter::successors(Some(value), |&value| self.same_address(value)).take(MAX_CASTS).last().unwrap_or(value)
    }

    /// The pointer into the same object that `value` is computed from.
    pub(super) fn derived_from(self, value: Value) -> Option<Value> {
        if let Some(global) = self.module.as_global(value).map(|global| self.module.global(global)) {
            let GlobalKind::Alias(target) = global.kind else { return None };
            return (!global.linkage.is_interposable()).then_some(Value::Constant(target));
        }
        match self.opcode(value)? {
            Opcode::GetElementPtr => self.operation(value)?.operands.first().copied(),
            Opcode::Call => self.same_address(value).or_else(|| self.rewrapped_argument(self.inst(value)?)),
            Opcode::BitCast | Opcode::AddrSpaceCast | Opcode::Phi => self.same_address(value),
            _ => None,
        }
        .filter(|&source| self.is_pointer(source))
    }

    /// The pointer behind any casts and offsets.
    pub fn underlying_object(self, value: Value) -> Value {
        std::iter::successors(Some(value), |&value| self.derived_from(value))
            .take(MAX_STEPS + 1)
            .last()
            .unwrap_or(value)
    }

    /// The same, on every path through phis and selects.
    pub fn underlying_objects(self, value: Value) -> SmallVec<[Value; 4]> {
        let mut objects = SmallVec::new();
        let mut seen = rustc_hash::FxHashSet::default();
        let mut pending: SmallVec<[Value; 4]> = smallvec![value];
        while let Some(pointer) = pending.pop().map(|pointer| self.underlying_object(pointer)) {
            match self.inst(pointer) {
                _ if !seen.insert(pointer) => {}
                Some(inst) if inst.opcode == Opcode::Select => {
                    pending.extend_from_slice(&self.body.operands(inst)[1..])
                }
                Some(inst) if inst.opcode == Opcode::Phi => pending.extend(self.incoming(inst).map(|(value, _)| value)),
                _ => objects.push(pointer),
            }
        }
        objects
    }

    /// The objects that a pointer may point into, if each is apart from all others.
    pub(super) fn identified_objects(self, pointer: Value) -> Option<SmallVec<[Value; 4]>> {
        let mut objects = SmallVec::<[Value; 4]>::new();
        let mut through_integers = SmallVec::<[Value; 2]>::new();
        let mut pending: SmallVec<[Value; 2]> = smallvec![pointer];
        while let Some(pointer) = pending.pop() {
            for object in self.underlying_objects(pointer) {
                if objects.contains(&object) || through_integers.contains(&object) {
                    continue;
                }
                if self.is_identified(object) {
                    objects.push(object);
                } else {
                    pending.push(self.pointer_behind_integer(object)?);
                    through_integers.push(object);
                }
            }
        }
        Some(objects)
    }

    /// The `p` in `inttoptr (ptrtoint p + offset)`.
    fn pointer_behind_integer(self, value: Value) -> Option<Value> {
        let mut integer = self.operation(value).filter(|cast| cast.opcode == Opcode::IntToPtr)?.operands[0];
        for _ in 0..self.body.local_count().max(MAX_STEPS) {
            let operation = self.operation(integer)?;
            let is_offset =
                |value| self.int(value).is_some() || matches!(self.opcode(value), Some(Opcode::Mul | Opcode::Phi));
            match (operation.opcode, &*operation.operands) {
                (Opcode::PtrToInt, &[pointer]) => return Some(pointer),
                (Opcode::Add, &[base, offset]) if is_offset(offset) => integer = base,
                _ => return None,
            }
        }
        None
    }

    /// Whether a value is the start of an object that only this function can name.
    pub(super) fn is_function_local(self, value: Value) -> bool {
        match self.inst(value) {
            Some(inst) => {
                inst.opcode == Opcode::Alloca || self.result_attributes(inst).any(|known| known.has(Attr::NoAlias))
            }
            None => self.argument(value).is_some_and(|known| known.has(Attr::NoAlias) || known.has(Attr::ByVal)),
        }
    }

    /// Whether a value names an object that is apart from every other such.
    pub(super) fn is_identified(self, value: Value) -> bool {
        match self.module.as_global(value) {
            Some(global) => !matches!(self.module.global(global).kind, GlobalKind::Alias(_)),
            None => self.is_function_local(value),
        }
    }

    /// The size and alignment of the `alloca`, variable or `byval` argument that a value is.
    pub fn allocation(self, value: Value) -> Option<(u64, Option<u64>)> {
        let module = self.module;
        if let Some(id) = module.as_global(value) {
            let global = module.global(id);
            module.variable(id).filter(|_| global.linkage != mird_ir::Linkage::ExternWeak)?;
            return Some((module.alloc_size(global.value_type), global.align));
        }
        if let Some(attributes) = self.argument(value) {
            let ty = [Attr::ByVal, Attr::ByRef, Attr::StructRet].into_iter().find_map(|attr| attributes.ty(attr))?;
            return Some((module.alloc_size(ty), attributes.int(Attr::Align)));
        }
        let inst = self.inst(value)?;
        let Detail::Alloca { ty, align } = inst.detail else { return None };
        let count = module.unsigned_value(self.body.operands(inst)[0].as_constant()?)?;
        Some((module.alloc_size(ty).checked_mul(count)?, Some(align)))
    }

    /// How many bytes from a pointer on are known to exist.
    pub fn dereferenceable_bytes(self, value: Value) -> u64 {
        let promised = match self.inst(value) {
            Some(inst) if inst.opcode == Opcode::Call => self.result_number(inst, Attr::Dereferenceable),
            Some(inst) if inst.opcode == Opcode::Alloca && self.int(self.body.operands(inst)[0]) != Some(1) => Some(0),
            Some(inst) => {
                self.body.attachment(inst, "dereferenceable").and_then(|node| self.module.metadata_int(node, 0))
            }
            None => self.argument(value).and_then(|known| known.int(Attr::Dereferenceable)),
        };
        promised.or_else(|| Some(self.allocation(value)?.0)).unwrap_or(0)
    }
}
