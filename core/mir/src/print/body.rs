//! Blocks and instructions.

use mird_target::LaneMask;

use super::Printer;
use crate::{Block, BlockData, DebugLoc, Inst, InstExtras, InstFlags, InstRef, Operand, Probability, Section};

impl Printer<'_> {
    pub(super) fn body(&mut self) {
        if self.shows(self.f.blocks().is_empty()) {
            self.key("body").text(" |\n");
            self.blocks(&mut |_, _| {});
        }
    }

    pub(super) fn blocks(&mut self, visit: &mut dyn FnMut(Inst, usize)) {
        let f = self.f;
        for (position, &block) in f.blocks().iter().enumerate() {
            if position > 0 {
                self.text("  \n");
            }
            self.label(&f[block]);
            let before = self.out.len();
            self.successors(block);
            self.live_ins(&f[block]);
            if self.out.len() > before && f.first_inst(block).is_some() {
                self.text("  \n");
            }
            for inst in f.insts(block).map(|inst| f.inst(inst)) {
                self.end_piece();
                visit(inst.id, self.out.len());
                self.text(if inst.is_inside_bundle() { "      " } else { "    " }).inst(inst);
                self.text(match inst.flags() & InstFlags::BUNDLED {
                    InstFlags::BUNDLED_NEXT => " {\n",
                    InstFlags::BUNDLED_PREV => "\n    }\n",
                    _ => "\n",
                });
            }
        }
    }

    fn label(&mut self, block: &BlockData) {
        self.text("  bb.").number(block.number);
        let (global, mut attributes) = (self.f.global, Vec::new());
        if let Some(ir_block) = block.ir_block {
            match super::ir_names::block_name(self.f, ir_block) {
                Some(name) => _ = self.text(".").text(name),
                None => attributes.push(self.capture(|p| p.ir_block(global, ir_block))),
            }
        }
        let word = |condition: bool, word: &str| condition.then(|| word.to_owned());
        let others = [
            word(block.is_machine_address_taken, "machine-block-address-taken"),
            block
                .ir_address_taken
                .map(|taken| self.capture(|p| p.text("ir-block-address-taken ").ir_block(global, taken))),
            word(block.is_landing_pad, "landing-pad"),
            word(block.is_inline_asm_br_target, "inlineasm-br-indirect-target"),
            word(block.is_eh_funclet_entry, "ehfunclet-entry"),
            word(block.is_eh_scope_entry, "ehscope-entry"),
            (block.align.bytes() > 1).then(|| format!("align {}", block.align.bytes())),
            block.section.and_then(|section| match section {
                Section::Exception => word(true, "bbsections Exception"),
                Section::Cold => word(true, "bbsections Cold"),
                Section::Numbered(number) => (number != 0).then(|| format!("bbsections {number}")),
            }),
            block.profile_id.map(
                |(base, clone)| if clone == 0 { format!("bb_id {base}") } else { format!("bb_id {base} {clone}") },
            ),
            (block.call_frame_size != 0).then(|| format!("call-frame-size {}", block.call_frame_size)),
        ];
        attributes.extend(others.into_iter().flatten());
        if !attributes.is_empty() {
            self.text(" (").text(&attributes.join(", ")).text(")");
        }
        self.text(":\n");
    }

    fn successors(&mut self, block: Block) {
        let data = &self.f[block];
        let with_probabilities = self.shows(has_even_probabilities(data));
        let listed = with_probabilities && !data.successors().is_empty();
        if !listed && self.f.implied_successors(block) == data.successors() {
            return;
        }
        self.text("    successors:").text(if data.successors().is_empty() { "" } else { " " });
        self.list(data.successors().iter().enumerate(), |p, (index, successor)| {
            p.block_ref(*successor);
            if with_probabilities {
                p.display(format_args!("(0x{:08x})", data.probability(index).0));
            }
        });
        self.text("\n");
    }

    fn live_ins(&mut self, block: &BlockData) {
        if block.live_ins.is_empty() {
            return;
        }
        self.text("    liveins: ").list(&block.live_ins, |p, live| {
            p.reg(live.reg.into());
            if live.lanes != LaneMask::ALL {
                p.display(format_args!(":0x{:016X}", live.lanes.0));
            }
        });
        self.text("\n");
    }

    pub(super) fn inst(&mut self, inst: InstRef<'_>) {
        let is_result = |operand: &&Operand| operand.as_reg().is_some_and(|reg| reg.is_def() && !reg.is_implicit());
        let results = inst.operands().iter().take_while(is_result).count();
        let mut state = super::operand::InstState::new(inst, results);
        if results > 0 {
            self.list(0..results, |p, index| p.operand(&mut state, index));
            self.text(" = ");
        }
        if !(inst.flags() - InstFlags::BUNDLED).is_empty() {
            for (_, word) in InstFlags::SPELLINGS.iter().filter(|(flag, _)| inst.has(*flag)) {
                self.text(word).text(" ");
            }
        }
        self.text(inst.opcode().name());
        let mut separator = " ";
        for index in results..inst.operands().len() {
            self.text(std::mem::replace(&mut separator, ", ")).operand(&mut state, index);
        }
        if let Some(extras) = inst.extras() {
            self.extras(extras, &mut separator);
        }
        if inst.location() != DebugLoc::None {
            self.text(separator).text("debug-location ").location(inst.location());
        }
        if !inst.memory().is_empty() {
            self.text(" :: ").list(inst.memory(), Self::memory);
        }
    }

    fn extras(&mut self, extras: &InstExtras, separator: &mut &'static str) {
        let mut next = || std::mem::replace(separator, ", ");
        for (key, symbol) in [("pre-instr-symbol ", extras.pre_symbol), ("post-instr-symbol ", extras.post_symbol)] {
            if let Some(symbol) = symbol {
                self.text(next()).text(key).symbol(symbol);
            }
        }
        let nodes = [
            ("heap-alloc-marker ", extras.heap_alloc_marker),
            ("pcsections ", extras.pc_sections),
            ("mmra ", extras.mmra),
        ];
        for (key, node) in nodes {
            if let Some(node) = node {
                self.text(next()).text(key).metadata(node);
            }
        }
        if extras.cfi_type != 0 {
            self.text(next()).text("cfi-type ").number(extras.cfi_type);
        }
        if let Some(global) = extras.deactivation_symbol {
            self.text(next()).text("deactivation-symbol ").global(global);
        }
        if extras.debug_number != 0 {
            self.text(next()).text("debug-instr-number ").number(extras.debug_number);
        }
    }
}

/// Whether a reader would arrive at the block's probabilities without being told.
fn has_even_probabilities(block: &BlockData) -> bool {
    let mut given = block.given_probabilities().to_vec();
    let mut even = vec![Probability::UNKNOWN; given.len()];
    Probability::normalize(&mut given);
    Probability::normalize(&mut even);
    given.len() <= 1 || given == even
}
