//! The YAML fields before a function's body.

use mird_target::PhysReg;

use super::Printer;
use super::yaml::{Flow, WRAP_COLUMN};
use crate::{Block, CallSite, DebugVariable, FrameIndex, FrameObject, ObjectKind, Properties, Reg, StackId, VReg};

/// `$name`, or the empty string for no register.
pub(super) fn reg_name(reg: Option<PhysReg>) -> String {
    reg.map_or_else(String::new, |reg| Reg::from(reg).to_string())
}

impl Printer<'_> {
    pub(super) fn head(&mut self) {
        let f = self.f;
        self.required("name", &*f.name);
        self.required("alignment", f.align.bytes());
        let always = Properties::NO_PHIS | Properties::IS_SSA | Properties::NO_VREGS | Properties::HAS_FAKE_USES;
        for (property, key) in Properties::KEYS {
            if self.shows(!(f.properties | always).contains(property)) {
                self.required(key, f.has(property));
            }
        }
        self.sequence("registers", f.vregs().filter(|reg| f[*reg].name.is_none()), Self::register_entry);
        self.sequence("liveins", &f.live_ins, |p, live| {
            let vreg = live.vreg.map(|reg| super::vreg(f, reg)).unwrap_or_default();
            p.text("  - ").flow_mapping(|flow| {
                flow.required("reg", &*reg_name(Some(live.reg)));
                flow.optional("virtual-reg", &*vreg, "");
            });
        });
        if let Some(regs) = &f.callee_saved {
            self.key("calleeSavedRegisters").flow_sequence(regs.iter().map(|reg| reg_name(Some(*reg))));
        }
        self.frame_info();
        self.sequence("fixedStack", f.frame.live_objects().filter(|(index, _)| index.is_fixed()), Self::stack_object);
        self.sequence("stack", f.frame.live_objects().filter(|(index, _)| !index.is_fixed()), Self::stack_object);
        self.debug_records();
        self.sequence("constants", f.constants.iter().enumerate(), |p, (id, constant)| {
            p.required("  - id", id);
            p.required("    value", f.pools.text(constant.value));
            p.required("    alignment", constant.align.bytes());
            p.optional("    isTargetSpecific", false, false);
        });
        self.function_info();
        self.jump_tables();
        self.own_node_list();
    }

    /// There is one of these for every virtual register, so the usual one is written directly.
    fn register_entry(&mut self, reg: VReg) {
        self.end_piece();
        let data = &self.f[reg];
        let hint = data.hints.regs.first().filter(|hint| data.hints.kind == 0 && !hint.is_none());
        let line_start = self.out.len();
        if hint.is_none() && !data.is_whole_wave && !self.simplify {
            self.text("  - { id: ").number(reg.0).text(", class: ").constraint(reg).text(", preferred-register: '', ");
            if self.out.len() - line_start <= WRAP_COLUMN {
                self.text("flags: [  ] }\n");
                return;
            }
            self.out.truncate(line_start);
        }
        let hint = hint.map(|hint| self.capture(|p| _ = p.reg(*hint))).unwrap_or_default();
        self.text("  - ").flow_mapping(|flow| {
            flow.required("id", reg.0);
            flow.key("class").constraint(reg);
            flow.optional("preferred-register", &*hint, "");
            if flow.shows(!data.is_whole_wave) {
                flow.flags(data.is_whole_wave.then_some("WWM_REG"));
            }
        });
    }

    fn frame_info(&mut self) {
        let frame = &self.f.frame;
        self.text("frameInfo:\n");
        self.optional("  isFrameAddressTaken", frame.is_frame_address_taken, false);
        self.optional("  isReturnAddressTaken", frame.is_return_address_taken, false);
        self.optional("  hasStackMap", frame.has_stack_map, false);
        self.optional("  hasPatchPoint", frame.has_patch_point, false);
        self.optional("  stackSize", frame.stack_size, 0);
        self.optional("  offsetAdjustment", frame.offset_adjustment, 0);
        self.required("  maxAlignment", frame.max_align.bytes());
        self.optional("  adjustsStack", frame.adjusts_stack, false);
        self.optional("  hasCalls", frame.has_calls, false);
        for (key, index) in [("  stackProtector", frame.stack_protector), ("  functionContext", frame.function_context)]
        {
            let object = index.map(|index| self.capture(|p| p.frame_index(index))).unwrap_or_default();
            self.optional(key, &*object, "");
        }
        self.optional("  maxCallFrameSize", frame.max_call_frame_size.map_or(u32::MAX, |size| size as u32), u32::MAX);
        self.optional("  cvBytesOfCalleeSavedRegisters", frame.cv_bytes_of_callee_saved_registers, 0);
        self.optional("  hasOpaqueSPAdjustment", frame.has_opaque_sp_adjustment, false);
        self.optional("  hasVAStart", frame.has_va_start, false);
        self.optional("  hasMustTailInVarArgFunc", frame.has_must_tail_in_var_arg_func, false);
        self.optional("  hasTailCall", frame.has_tail_call, false);
        self.optional("  isCalleeSavedInfoValid", frame.is_callee_saved_info_valid, false);
        self.optional("  localFrameSize", frame.local_frame_size as u32, 0);
        for (key, points) in [("  savePoint", &frame.save_points), ("  restorePoint", &frame.restore_points)] {
            if !points.is_empty() {
                self.sequence(key, points, |p, block| {
                    p.required("    - point", &*p.block_name(*block));
                    p.sequence("      registers", None::<()>, |_, ()| {});
                });
            }
        }
    }

    fn block_name(&self, block: Block) -> String {
        self.capture(|p| _ = p.block_ref(block))
    }

    fn stack_object(&mut self, (index, object): (FrameIndex, &FrameObject)) {
        let f = self.f;
        let save = f.frame.callee_saves.iter().rfind(|save| save.slot == Some(index));
        let variable = object.variable.map(|variable| self.variable_fields(variable)).unwrap_or_default();
        let kind = match object.kind {
            ObjectKind::Default => "default",
            ObjectKind::SpillSlot => "spill-slot",
            ObjectKind::VariableSized => "variable-sized",
        };
        self.text("  - ").flow_mapping(|flow| {
            flow.required("id", f.frame.printed_id(index));
            if !index.is_fixed() {
                flow.optional("name", super::ir_names::object_name(f, object), "");
            }
            flow.optional("type", kind, "default");
            flow.optional("offset", object.offset, 0);
            if object.kind != ObjectKind::VariableSized && flow.shows(index.is_fixed() && object.size == 0) {
                flow.required("size", object.size);
            }
            flow.required("alignment", object.align.bytes());
            flow.optional("stack-id", StackId::SPELLINGS[object.stack as usize].1, "default");
            if index.is_fixed() && object.kind != ObjectKind::SpillSlot {
                flow.optional("isImmutable", object.is_immutable && !f.frame.has_tail_call, false);
                flow.optional("isAliased", object.is_aliased, false);
            }
            flow.optional("callee-saved-register", &*reg_name(save.map(|save| save.reg)), "");
            flow.optional("callee-saved-restored", save.is_none_or(|save| save.restored), true);
            if let Some(offset) = object.local_offset {
                flow.required("local-offset", offset);
            }
            write_variable(flow, &variable);
        });
    }

    fn variable_fields(&self, variable: DebugVariable) -> [String; 3] {
        [
            self.capture(|p| p.metadata(variable.variable)),
            self.capture(|p| p.expression(variable.expression)),
            self.capture(|p| p.location(variable.location)),
        ]
    }

    fn debug_records(&mut self) {
        let f = self.f;
        self.sequence("entry_values", &f.entry_values, |p, entry| {
            let variable = p.variable_fields(entry.variable);
            p.text("  - ").flow_mapping(|flow| {
                flow.required("entry-value-register", &*reg_name(Some(entry.reg)));
                write_variable(flow, &variable);
            });
        });
        let place = |site: &CallSite| {
            let block = f.try_block_of(site.call)?;
            Some((f[block].number, f.insts(block).position(|inst| inst == site.call)?))
        };
        let mut sites: Vec<_> = f.call_sites.iter().filter_map(|site| Some((place(site)?, site))).collect();
        sites.sort_by_key(|(place, _)| *place);
        self.sequence("callSites", sites, |p, ((block, offset), site)| p.call_site(block, offset, site));
        self.sequence("debugValueSubstitutions", &f.substitutions, |p, substitution| {
            p.text("  - ").flow_mapping(|flow| {
                flow.required("srcinst", substitution.from.0);
                flow.required("srcop", substitution.from.1);
                flow.required("dstinst", substitution.to.0);
                flow.required("dstop", substitution.to.1);
                flow.required("subreg", substitution.sub);
            });
        });
    }

    fn call_site(&mut self, block: u32, offset: usize, site: &CallSite) {
        self.text("  - { bb: ").number(block).text(", offset: ").number(offset);
        if self.shows(site.arguments.is_empty()) {
            self.text(", fwdArgRegs:").text(if site.arguments.is_empty() { " []" } else { " " });
        }
        for (number, reg) in &site.arguments {
            self.text("\n      - { arg: ").number(*number).text(", reg: '").reg((*reg).into()).text("' }");
        }
        self.text(" }\n");
    }

    fn jump_tables(&mut self) {
        let Some(jump_tables) = &self.f.jump_tables else { return };
        self.text("jumpTable:\n");
        self.required("  kind", self.f.pools.text(jump_tables.kind));
        self.sequence("  entries", jump_tables.tables.iter().enumerate(), |p, (id, blocks)| {
            p.required("    - id", id);
            let names: Vec<_> = blocks.iter().map(|block| p.block_name(*block)).collect();
            p.key("      blocks").flow_sequence(names);
        });
    }
}

fn write_variable(flow: &mut Flow<'_, '_>, fields: &[String; 3]) {
    for (key, field) in ["debug-info-variable", "debug-info-expression", "debug-info-location"].iter().zip(fields) {
        flow.optional(key, field.as_str(), "");
    }
}
