//! Reads each instruction other than calls, and checks its operands' types.

use super::Result;
use super::body::{BodyParser, Operation};
use super::constants::element_pointer_type;
use crate::lexer::Kind;
use crate::{Access, AtomicOp, AtomicOrdering, Constant, Detail, Flags, Opcode, Predicate, Type, TypeId, Value};

impl BodyParser<'_> {
    pub fn operation(&mut self, opcode: Opcode) -> Result<Operation> {
        use Opcode::*;
        if matches!(opcode, Call | CallBr) {
            return self.call(opcode, None);
        }
        let start = self.parser.token.start;
        let flags = self.parser.flags();
        let plain = |ty: Option<TypeId>| ty.map(|ty| (ty, Detail::None));
        // Each reader gives None if the operands' types do not fit the opcode.
        let read = match opcode {
            _ if opcode.is_terminator() => plain(self.terminator(opcode)?.then_some(TypeId::VOID)),
            _ if opcode.is_cast() => {
                let from = self.typed_operand()?;
                plain(Some(self.parser.cast_target(opcode, from)?))
            }
            ICmp | FCmp => self.compare(opcode)?,
            Alloca => self.alloca()?,
            Load | Store | Fence | CmpXchg | AtomicRmw => self.access(opcode, flags)?,
            GetElementPtr => self.element_pointer()?,
            ExtractValue | InsertValue => self.member(opcode)?,
            ExtractElement | InsertElement | ShuffleVector => plain(self.vector_operation(opcode)?),
            Phi => plain(Some(self.phi()?)),
            Select => plain(self.select()?),
            Freeze => plain(Some(self.typed_operand()?)),
            VaArg => {
                self.typed_operand()?;
                self.parser.expect(b',')?;
                plain(Some(self.parser.argument_type()?))
            }
            _ => plain(self.arithmetic(opcode)?),
        };
        match read {
            Some((ty, detail)) => Ok(Operation { opcode, ty, flags, detail }),
            None => self.parser.fail_at(start, format!("these operands are not valid for `{}`", opcode.name())),
        }
    }

    fn scalar(&self, ty: TypeId) -> &Type {
        self.parser.module.ty(self.parser.module.scalar_type(ty))
    }

    fn is_int(&self, ty: TypeId) -> bool {
        matches!(self.parser.module.ty(ty), Type::Int(_))
    }

    fn is_pointer(&self, ty: TypeId) -> bool {
        matches!(self.parser.module.ty(ty), Type::Pointer(_))
    }

    /// `element`, or a vector of it as long as `like`.
    fn shaped_like(&self, like: TypeId, element: TypeId) -> TypeId {
        let module = self.parser.module;
        module.vector_length(like).map_or(element, |length| module.intern_type(Type::Vector { length, element }))
    }

    fn last_constant(&self) -> Option<crate::ConstId> {
        self.body.operands.last()?.as_constant()
    }

    /// Reads a comma, unless it is the one before the metadata attachments.
    fn eat_operand_comma(&mut self) -> bool {
        self.parser.at(b',') && self.parser.peek().kind != Kind::Metadata && self.parser.eat(b',')
    }

    fn operand_pair(&mut self) -> Result<TypeId> {
        let ty = self.typed_operand()?;
        self.parser.expect(b',')?;
        self.operand(ty)?;
        Ok(ty)
    }

    fn next_label(&mut self) -> Result<()> {
        self.parser.expect(b',')?;
        self.label()
    }

    /// Reads `[label %a, label %b]`.
    pub fn label_list(&mut self) -> Result<()> {
        self.parser.expect(b'[')?;
        while !self.parser.eat(b']') {
            self.label()?;
            self.parser.eat(b',');
        }
        Ok(())
    }

    fn terminator(&mut self, opcode: Opcode) -> Result<bool> {
        Ok(match opcode {
            Opcode::Ret if self.parser.eat_word("void") => self.return_type == TypeId::VOID,
            Opcode::Ret => self.typed_operand()? == self.return_type,
            Opcode::Br => match self.typed_operand()? {
                TypeId::I1 => self.next_label().and_then(|()| self.next_label()).map(|()| true)?,
                ty => ty == TypeId::LABEL,
            },
            Opcode::Switch => {
                let ty = self.typed_operand()?;
                self.next_label()?;
                self.parser.expect(b'[')?;
                let mut is_valid = self.is_int(ty);
                while !self.parser.eat(b']') {
                    is_valid &= self.typed_operand()? == ty;
                    let value = self.last_constant().map(|value| self.parser.module.constant(value));
                    is_valid &= matches!(value, Some(Constant::Int(_) | Constant::WideInt(_)));
                    self.next_label()?;
                }
                is_valid
            }
            Opcode::IndirectBr => {
                let ty = self.typed_operand()?;
                self.parser.expect(b',')?;
                self.label_list()?;
                self.is_pointer(ty)
            }
            _ => true,
        })
    }

    fn arithmetic(&mut self, opcode: Opcode) -> Result<Option<TypeId>> {
        use Opcode::*;
        let ty = if opcode == FNeg { self.typed_operand()? } else { self.operand_pair()? };
        let is_valid = match opcode {
            FNeg | FAdd | FSub | FMul | FDiv | FRem => matches!(self.scalar(ty), Type::Float(_)),
            _ => matches!(self.scalar(ty), Type::Int(_)),
        };
        Ok(is_valid.then_some(ty))
    }

    fn compare(&mut self, opcode: Opcode) -> Result<Option<(TypeId, Detail)>> {
        let predicate = self.parser.keyword("a predicate", Predicate::from_name)?;
        let ty = self.operand_pair()?;
        let is_valid = match self.scalar(ty) {
            Type::Int(_) | Type::Pointer(_) => opcode == Opcode::ICmp && predicate <= Predicate::Ule,
            Type::Float(_) => opcode == Opcode::FCmp && predicate >= Predicate::Ugt,
            _ => false,
        };
        Ok(is_valid.then(|| (self.shaped_like(ty, TypeId::I1), Detail::Compare(predicate))))
    }

    fn select(&mut self) -> Result<Option<TypeId>> {
        let condition = self.typed_operand()?;
        let ty = self.next_operand()?;
        let same = self.next_operand()? == ty;
        Ok((same && (condition == TypeId::I1 || condition == self.shaped_like(ty, TypeId::I1))).then_some(ty))
    }

    fn phi(&mut self) -> Result<TypeId> {
        let ty = self.parser.argument_type()?;
        let mut has_more = self.parser.at(b'[');
        while has_more {
            self.parser.expect(b'[')?;
            self.operand(ty)?;
            self.parser.expect(b',')?;
            self.operand(TypeId::LABEL)?;
            self.parser.expect(b']')?;
            has_more = self.eat_operand_comma();
        }
        Ok(ty)
    }

    fn vector_operation(&mut self, opcode: Opcode) -> Result<Option<TypeId>> {
        let module = self.parser.module;
        let vector = self.typed_operand()?;
        let second = self.next_operand()?;
        let Type::Vector { length, element } = *module.ty(vector) else { return Ok(None) };
        if opcode == Opcode::ExtractElement {
            return Ok(self.is_int(second).then_some(element));
        }
        let third = self.next_operand()?;
        if opcode == Opcode::InsertElement {
            return Ok((second == element && self.is_int(third)).then_some(vector));
        }
        let is_lane = |&lane: &crate::ConstId| match *module.constant(lane) {
            Constant::Int(index) => index < 2 * u128::from(length),
            Constant::Undef | Constant::Poison => true,
            _ => false,
        };
        let is_mask = match self.last_constant().map(|mask| module.constant(mask)) {
            Some(Constant::Aggregate(lanes)) => lanes.iter().all(is_lane),
            Some(Constant::Zero | Constant::Undef | Constant::Poison) => true,
            _ => false,
        };
        let is_valid =
            second == vector && is_mask && matches!(module.ty(third), Type::Vector { element: TypeId::I32, .. });
        Ok(is_valid.then(|| self.shaped_like(third, element)))
    }

    fn member(&mut self, opcode: Opcode) -> Result<Option<(TypeId, Detail)>> {
        let module = self.parser.module;
        let aggregate = self.typed_operand()?;
        let inserted = if opcode == Opcode::InsertValue { Some(self.next_operand()?) } else { None };
        let mut indices = Vec::new();
        while self.eat_operand_comma() {
            indices.push(self.parser.number::<u32>()?);
        }
        let member = indices.iter().try_fold(aggregate, |outer, &index| {
            let is_inside = module.is_aggregate(outer) && u64::from(index) < module.member_count(outer)?;
            module.member_type(outer, index.into()).filter(|_| is_inside)
        });
        let ty = if inserted.is_some() { (member == inserted).then_some(aggregate) } else { member };
        Ok(ty.filter(|_| !indices.is_empty()).map(|ty| (ty, Detail::Indices(indices.into()))))
    }

    fn element_pointer(&mut self) -> Result<Option<(TypeId, Detail)>> {
        let source = self.parser.ty()?;
        let base = self.next_operand()?;
        let mut indexes = smallvec::SmallVec::<[_; 4]>::new();
        while self.eat_operand_comma() {
            indexes.push((self.typed_operand()?, self.last_constant()));
        }
        let ty = element_pointer_type(self.parser.module, source, base, indexes.into_iter());
        Ok(ty.map(|ty| (ty, Detail::SourceType(source))))
    }

    fn alloca(&mut self) -> Result<Option<(TypeId, Detail)>> {
        let module = self.parser.module;
        self.parser.eat_word("inalloca");
        self.parser.eat_word("swifterror");
        let ty = self.parser.argument_type()?;
        let (mut count_type, mut align, mut space) = (None, module.preferred_align(ty), 0);
        while self.eat_operand_comma() {
            if self.parser.eat_word("align") {
                align = self.parser.alignment()?;
            } else if let Some(written) = self.parser.address_space()? {
                space = written;
            } else if count_type.replace(self.typed_operand()?).is_some() {
                return Ok(None);
            }
        }
        if count_type.is_none() {
            self.body.operands.push(Value::Constant(module.int_constant(TypeId::I32, 1)));
        }
        Ok(count_type
            .is_none_or(|count| self.is_int(count))
            .then(|| (module.pointer_type(space), Detail::Alloca { ty, align })))
    }

    fn sync_scope(&mut self) -> Result<u16> {
        if !self.parser.eat_word("syncscope") {
            return Ok(0);
        }
        self.parser.expect(b'(')?;
        let name = self.parser.string()?;
        self.parser.expect(b')')?;
        if name.is_empty() {
            return Ok(0);
        }
        let scopes = &mut self.body.sync_scopes;
        let index = scopes.iter().position(|known| **known == *name).unwrap_or_else(|| {
            scopes.push(name.into());
            scopes.len() - 1
        });
        u8::try_from(index).map_or_else(
            |_| self.parser.fail_at(self.parser.previous_end, "too many synchronization scopes"),
            |index| Ok(u16::from(index) + 1),
        )
    }

    fn access(&mut self, opcode: Opcode, flags: Flags) -> Result<Option<(TypeId, Detail)>> {
        let module = self.parser.module;
        let mut access = Access { align: 1, ordering: None, failure_ordering: None, operation: None, sync_scope: 0 };
        let (pointer, value) = match opcode {
            Opcode::Fence => (TypeId::PTR, TypeId::VOID),
            Opcode::Load | Opcode::Store => {
                let value = if opcode == Opcode::Load { self.parser.argument_type()? } else { self.typed_operand()? };
                (self.next_operand()?, value)
            }
            _ => {
                if opcode == Opcode::AtomicRmw {
                    access.operation = Some(self.parser.keyword("an atomic operation", AtomicOp::from_name)?);
                }
                (self.typed_operand()?, self.next_operand()?)
            }
        };
        if !self.is_pointer(pointer) || (opcode == Opcode::CmpXchg && self.next_operand()? != value) {
            return Ok(None);
        }
        let is_plain = matches!(opcode, Opcode::Load | Opcode::Store);
        if !is_plain || flags.contains(Flags::ATOMIC) {
            access.sync_scope = self.sync_scope()?;
            access.ordering = Some(self.parser.keyword("an ordering", AtomicOrdering::from_name)?);
        }
        if opcode == Opcode::CmpXchg {
            access.failure_ordering = Some(self.parser.keyword("an ordering", AtomicOrdering::from_name)?);
        }
        access.align = if self.eat_operand_comma() {
            self.parser.expect_word("align")?;
            self.parser.alignment()?
        } else if is_plain {
            module.abi_align(value)
        } else {
            module.store_size(value).next_power_of_two()
        };
        let ty = match opcode {
            Opcode::Store => TypeId::VOID,
            Opcode::CmpXchg => {
                module.intern_type(Type::Struct { name: None, fields: [value, TypeId::I1].into(), packed: false })
            }
            _ => value,
        };
        Ok(Some((ty, Detail::Access(access))))
    }
}
