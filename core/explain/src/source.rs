//! Names instructions and values as their author knows them, from debug information.

use mird_analysis::pressure::Bank;
use mird_ir::MetadataId;
use mird_isa::DebugValueLayout;
use mird_mir::{DebugLoc, Function, Inst, InstRef, Operand, VReg, print};
use mird_report::{RegisterFile, SourceLine, ValueInfo};
use mird_target::RegClass;

/// How far a chain of inlined calls, or of copies, is followed.
const MAX_HOPS: usize = 32;

fn file_of(f: &Function, scope: MetadataId) -> Option<&str> {
    f.module.metadata(f.module.metadata(scope)?.node("file")?)?.str("filename")
}

/// A location's line and scope, and the call that it was inlined at.
fn unpack(f: &Function, location: DebugLoc) -> Option<(u32, MetadataId, DebugLoc)> {
    match location {
        DebugLoc::None => None,
        DebugLoc::Node(id) => f
            .module
            .debug_location(id)
            .map(|at| (at.line, at.scope, at.inlined_at.map_or(DebugLoc::None, DebugLoc::Node))),
        DebugLoc::Inline(id) => Some(f.pools.location(id)).map(|at| (at.line, at.scope, at.inlined_at)),
    }
}

/// The source line of an instruction. Code inlined from another file, such as a header, counts as its call.
pub(crate) fn source_line(f: &Function, inst: Inst) -> Option<SourceLine> {
    let chain =
        std::iter::successors(unpack(f, f.inst(inst).location()), |(.., caller)| unpack(f, *caller)).take(MAX_HOPS);
    let own_file = f.module.global(f.global).attachment("dbg").and_then(|subprogram| file_of(f, subprogram));
    let mut lines = chain.map(|(line, scope, _)| (line, file_of(f, scope)));
    let (line, file) = lines.find(|(_, file)| own_file.is_none() || *file == own_file)?;
    (line != 0).then(|| SourceLine { file: file.unwrap_or_default().into(), line })
}

pub(crate) fn variable_name(f: &Function, variable: MetadataId) -> Option<String> {
    Some(f.module.metadata(variable)?.str("name")?.into())
}

/// The write of a value that says the most: the first that computes it on a source line, or else the first.
pub(crate) fn definition(f: &Function, reg: VReg) -> Option<Inst> {
    computation(f, reg).or_else(|| f.def_insts(reg).min())
}

/// A copy or a constant carries the line of whatever it was put before, such as a loop's branch, so neither counts.
fn computation(f: &Function, reg: VReg) -> Option<Inst> {
    let computes =
        |inst: InstRef<'_>| !inst.is_copy() && !inst.desc().is_move_immediate() && source_line(f, inst.id).is_some();
    f.def_insts(reg).filter(|inst| computes(f.inst(*inst))).min()
}

/// The line that computes a value, looking through copies, or else the first line that uses it.
fn value_line(f: &Function, reg: VReg) -> Option<SourceLine> {
    let mut sources = vec![reg];
    for next in 0..MAX_HOPS {
        let Some(&source) = sources.get(next) else { break };
        if let Some(inst) = computation(f, source) {
            return source_line(f, inst);
        }
        for copied in f.def_insts(source).filter_map(|inst| f.inst(inst).as_copy()?.1.virt()).take(MAX_HOPS) {
            if !sources.contains(&copied) {
                sources.push(copied);
            }
        }
    }
    f.use_insts(reg).find_map(|inst| source_line(f, inst))
}

fn value_variable(f: &Function, reg: VReg) -> Option<String> {
    f.all_refs(reg).filter(|(_, operand)| operand.is_debug()).find_map(|(at, _)| {
        match f.operand(DebugValueLayout::of(f.inst(at.inst))?.variable) {
            Operand::Metadata(variable) => variable_name(f, *variable),
            _ => None,
        }
    })
}

pub(crate) fn file_of_class(class: RegClass) -> RegisterFile {
    match Bank::of(class) {
        Bank::Sgpr => RegisterFile::Sgpr,
        Bank::Agpr => RegisterFile::Agpr,
        _ => RegisterFile::Vgpr,
    }
}

/// Describes a register of `class`. One that is newer than `f` was made to hold spilled SGPRs.
pub(crate) fn value_info(f: &Function, reg: VReg, class: RegClass) -> ValueInfo {
    let bare = ValueInfo {
        class: class.name().into(),
        file: file_of_class(class),
        registers: class.size_in_bits().div_ceil(32),
        ..ValueInfo::default()
    };
    if reg.0 as usize >= f.num_vregs() {
        return ValueInfo { vreg: reg.to_string(), variable: Some("lanes of spilled SGPRs".into()), ..bare };
    }
    let origin = Some(f[reg].origin).filter(|origin| *origin != reg).map(|origin| print::vreg(f, origin));
    let named = ValueInfo { vreg: print::vreg(f, reg), origin, ..bare };
    if f.module.has_debug_info() {
        ValueInfo { variable: value_variable(f, reg), source: value_line(f, reg), ..named }
    } else {
        named
    }
}

/// `%5`, with its variable and line where they are known.
pub(crate) fn value_label(info: &ValueInfo) -> String {
    let known: Vec<_> = info.variable.iter().cloned().chain(info.source.as_ref().map(SourceLine::to_string)).collect();
    if known.is_empty() { info.vreg.clone() } else { format!("{} ({})", info.vreg, known.join(", ")) }
}
