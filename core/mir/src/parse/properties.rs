//! The boolean keys at the top of a document. Those that the body decides are computed where they are missing.

use mird_target::op;

use super::Result;
use super::yaml::{Fields, FromScalar};
use crate::{Function, Properties};

pub(super) fn read(f: &mut Function, fields: &mut Fields<'_>) -> Result<()> {
    let observed = observe(f);
    // Claims that the body must bear out. Denying one of them is always allowed.
    let claims = Properties::NO_PHIS | Properties::IS_SSA | Properties::NO_VREGS;
    f.properties = observed;
    for (property, key) in Properties::KEYS {
        let Some(node) = fields.take(key) else { continue };
        let (given, holds) = (bool::from_scalar(&node)?, observed.contains(property));
        if given != holds && (holds || claims.contains(property)) && given == claims.contains(property) {
            return node.error(format!("'{key}' is {given}, but the body of '{}' contradicts it", f.name));
        }
        f.properties.set(property, given);
    }
    // The name that LLVM 20 and earlier have for `hasEHContTarget`.
    if fields.get("hasEHCatchret")? {
        f.properties |= Properties::HAS_EH_CONT_TARGET;
    }
    Ok(())
}

fn observe(f: &Function) -> Properties {
    let mut found = Properties::NO_PHIS;
    let (mut has_ties, mut ties_agree) = (false, true);
    for inst in f.blocks().iter().flat_map(|block| f.bundles(*block)).map(|inst| f.inst(inst)) {
        if inst.is_phi() {
            found -= Properties::NO_PHIS;
        } else if inst.opcode() == op::FAKE_USE {
            found |= Properties::HAS_FAKE_USES;
        }
        for (_, input) in inst.uses().filter(|(_, input)| input.is_tied() && !input.reg.is_none()) {
            has_ties = true;
            ties_agree &= input.tied_to().is_some_and(|def| inst.operands()[def].reg() == input.reg);
        }
    }
    let has_one_whole_def = |reg| f.defs(reg).enumerate().all(|(count, (_, def))| count == 0 && def.sub.is_none());
    found.set(Properties::TIED_OPERANDS_REWRITTEN, has_ties && ties_agree);
    found.set(Properties::IS_SSA, f.vregs().all(has_one_whole_def));
    found.set(Properties::NO_VREGS, f.num_vregs() == 0);
    found
}
