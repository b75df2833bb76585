//! What compiling one function needs to know about the others.

use crate::{Attr, Body, Constant, GlobalId, GlobalKind, Inst, Module, Opcode, Value};

const LDS_ADDRESS_SPACE: u32 = 3;

/// What a function does, and what the module does with it.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct FunctionSummary {
    /// Something uses it other than as the callee of a call with its own signature.
    pub address_taken: bool,
    /// A call to it is marked `tail` or `musttail`.
    pub tail_called: bool,
    /// It has the attribute `norecurse`.
    pub no_recurse: bool,
    /// Its linkage is `internal` or `private`.
    pub local_linkage: bool,
    /// The functions that it calls by name, in order of first call, without intrinsics.
    pub callees: Vec<GlobalId>,
    /// It calls something that is neither an intrinsic nor inline assembly.
    pub has_calls: bool,
    /// It makes such a call through a pointer, an alias or another signature.
    pub has_indirect_calls: bool,
    /// It has inline assembly.
    pub has_inline_asm: bool,
    /// It has an `alloca`.
    pub has_allocas: bool,
    /// The LDS variables that its own instructions name, in order of first use.
    pub lds_globals: Vec<GlobalId>,
}

impl FunctionSummary {
    /// Whether every caller is known and will be compiled after it, so that with interprocedural
    /// register allocation it need not save callee-saved registers.
    pub fn can_skip_callee_saves(&self) -> bool {
        self.local_linkage && self.no_recurse && !self.address_taken && !self.tail_called
    }
}

/// A [`FunctionSummary`] for each function of a module.
#[derive(Debug)]
pub struct Summary {
    by_global: Vec<FunctionSummary>,
}

impl Summary {
    /// The summary of a function. For a variable, only `address_taken` and `local_linkage` are set.
    pub fn function(&self, id: GlobalId) -> &FunctionSummary {
        &self.by_global[id.index()]
    }
}

struct Builder<'a> {
    module: &'a Module,
    by_global: Vec<FunctionSummary>,
    /// The last function that listed each global as a callee or as LDS.
    listed_by: Vec<Option<GlobalId>>,
}

impl Builder<'_> {
    fn is_first_use(&mut self, user: GlobalId, used: GlobalId) -> bool {
        self.listed_by[used.index()].replace(user) != Some(user)
    }

    fn add_inst(&mut self, user: GlobalId, body: &Body, inst: &Inst) {
        let module = self.module;
        let mut operands = body.operands(inst);
        self.by_global[user.index()].has_allocas |= inst.opcode == Opcode::Alloca;
        if let Some(callee) = module.called_function(body, inst) {
            operands = &operands[..operands.len() - 1];
            self.by_global[callee.index()].tail_called |= inst.call().is_some_and(|call| call.is_tail());
            if !module.is_intrinsic(callee) && self.is_first_use(user, callee) {
                self.by_global[user.index()].has_calls = true;
                self.by_global[user.index()].callees.push(callee);
            }
        } else if let Some(callee) = body.callee(inst) {
            let is_asm = matches!(callee, Value::Constant(id) if matches!(module.constant(id), Constant::InlineAsm(_)));
            let summary = &mut self.by_global[user.index()];
            summary.has_inline_asm |= is_asm;
            summary.has_calls |= !is_asm;
            summary.has_indirect_calls |= !is_asm;
        }
        for constant in operands.iter().filter_map(|operand| operand.as_constant()) {
            module.for_each_global_in(constant, &mut |used| {
                self.by_global[used.index()].address_taken = true;
                if module.global(used).address_space == LDS_ADDRESS_SPACE && self.is_first_use(user, used) {
                    self.by_global[user.index()].lds_globals.push(used);
                }
            });
        }
    }

    fn add_function(&mut self, id: GlobalId) {
        if let Ok(body) = self.module.body(id) {
            for (_, inst) in body.insts().filter(|(_, inst)| inst.opcode != Opcode::DebugRecord) {
                self.add_inst(id, body, inst);
            }
        }
    }
}

impl Module {
    /// The summary of every function. The first call parses every body. One that has an error adds
    /// nothing to it.
    pub fn summary(&self) -> &Summary {
        self.summary.get_or_init(|| {
            let count = self.globals.len();
            let mut builder = Builder {
                module: self,
                by_global: vec![FunctionSummary::default(); count],
                listed_by: vec![None; count],
            };
            for (id, global) in self.globals() {
                builder.by_global[id.index()].local_linkage = global.linkage.is_local();
                let constant = match &global.kind {
                    GlobalKind::Function(function) => {
                        builder.by_global[id.index()].no_recurse = function.attributes.has(Attr::NoRecurse);
                        if function.is_definition() {
                            builder.add_function(id);
                        }
                        None
                    }
                    GlobalKind::Variable(variable) => variable.initializer,
                    GlobalKind::Alias(target) | GlobalKind::IFunc(target) => Some(*target),
                };
                if let Some(constant) = constant {
                    self.for_each_global_in(constant, &mut |used| builder.by_global[used.index()].address_taken = true);
                }
            }
            Summary { by_global: builder.by_global }
        })
    }
}
