//! The pressure report: by instruction, source line and loop, and what is live at the peak.

use std::collections::BTreeMap;

use mird_analysis::physical::LiveUnits;
use mird_analysis::pressure::{live_at, profile};
use mird_analysis::{Analyses, Loop, Loops};
use mird_mir::{Function, Inst, VReg, print};
use mird_report::{
    LinePressure, LiveValue, LoopPressure, Peak, Pressure, RegisterCounts, RegisterFile, SourceLine, ValueInfo,
};
use mird_target::{LaneMask, PhysReg, RegFile, UnitSet};

use crate::source::{file_of_class, source_line, value_info};

/// The registers in use at each position.
pub(crate) struct Curve(pub Vec<(Inst, RegisterCounts)>);

impl Curve {
    /// Counts virtual registers as llc does. Once allocation has begun, physical ones are added.
    pub fn of(f: &mut Function, is_allocating: bool, analyses: &mut Analyses) -> Curve {
        let heads = f.blocks().iter().flat_map(|block| f.bundles(*block)).filter(|inst| !f.inst(*inst).is_debug());
        let mut curve = Curve(heads.map(|inst| (inst, RegisterCounts::default())).collect());
        let referenced = || f.vregs().filter(|reg| f.is_referenced(*reg));
        let has_virtual = referenced().next().is_some();
        if has_virtual && referenced().all(|reg| f.try_class(reg).is_some()) {
            let intervals = analyses.intervals(f);
            let measured = profile(f, intervals).into_iter().flat_map(|block| block.insts);
            for ((_, counts), at) in curve.0.iter_mut().zip(measured) {
                *counts = RegisterCounts { sgprs: at.peak.sgprs(), vgprs: at.peak.vgprs(), agprs: at.peak.agprs() };
            }
        }
        if is_allocating || !has_virtual {
            curve.add_physical(f);
        }
        curve
    }

    fn add_physical(&mut self, f: &Function) {
        let mut live = LiveUnits::default();
        let mut block = None;
        let files = [RegFile::Sgpr, RegFile::Vgpr, RegFile::Agpr].map(|file| {
            let all: Vec<_> =
                (0..).map_while(|index| PhysReg::tuple(file, index, 1)).filter(|reg| !f.is_reserved(*reg)).collect();
            all.into_iter().collect::<UnitSet>()
        });
        let count = |live: &UnitSet| {
            files.clone().map(|mut units| {
                units.intersect_with(live);
                units.len().div_ceil(2) as u32
            })
        };
        for (inst, counts) in self.0.iter_mut().rev() {
            let inst = f.inst(*inst);
            if block.replace(inst.block()) != Some(inst.block()) {
                live = LiveUnits::default();
                f[inst.block()].successors().iter().for_each(|successor| live.add_live_ins(f, *successor));
            }
            live.extend(inst.defs().filter_map(|(_, def)| def.phys()));
            let writing = count(&live);
            live.step_back(inst);
            let reading = count(&live);
            counts.sgprs += writing[0].max(reading[0]);
            counts.vgprs += writing[1].max(reading[1]);
            counts.agprs += writing[2].max(reading[2]);
        }
    }

    pub fn peak(&self) -> RegisterCounts {
        self.0.iter().fold(RegisterCounts::default(), |peak, (_, counts)| peak.max(*counts))
    }
}

/// The registers of each file that an allocator may hand out.
pub(crate) fn budget(f: &Function) -> RegisterCounts {
    let vector = f.vector_budget();
    RegisterCounts { sgprs: f.sgpr_budget().count, vgprs: vector.vgprs.count, agprs: vector.agprs.count }
}

/// The pressure of a function as it is `after` a pass. `is_allocating` says that an allocator has run.
pub fn pressure(f: &mut Function, after: String, is_allocating: bool) -> Pressure {
    let mut analyses = Analyses::default();
    let curve = Curve::of(f, is_allocating, &mut analyses);
    let f = &*f;
    let loops = analyses.loops(f).clone();
    let column = |file| curve.0.iter().map(|(_, counts)| counts.of(file)).collect();
    let mut lines: BTreeMap<SourceLine, RegisterCounts> = BTreeMap::new();
    for run in curve.0.chunk_by(|a, b| f.inst(a.0).location() == f.inst(b.0).location()) {
        if let Some(line) = source_line(f, run[0].0) {
            let peak = lines.entry(line).or_default();
            run.iter().for_each(|(_, counts)| *peak = peak.max(*counts));
        }
    }
    Pressure {
        after,
        budget: budget(f),
        sgprs: column(RegisterFile::Sgpr),
        vgprs: column(RegisterFile::Vgpr),
        agprs: column(RegisterFile::Agpr),
        peaks: RegisterFile::ALL.into_iter().filter_map(|file| peak(f, &curve, file, &analyses, &loops)).collect(),
        lines: lines.into_iter().map(|(source, peak)| LinePressure { source, peak }).collect(),
        loops: by_loop(f, &curve, &loops),
    }
}

fn by_loop(f: &Function, curve: &Curve, loops: &Loops) -> Vec<LoopPressure> {
    let mut found: BTreeMap<u32, LoopPressure> = BTreeMap::new();
    let mut first = 0;
    for run in curve.0.chunk_by(|a, b| f.block_of(a.0) == f.block_of(b.0)) {
        let peak = run.iter().fold(RegisterCounts::default(), |peak, (_, counts)| peak.max(*counts));
        let last = first + run.len() as u32 - 1;
        for data in loops.around(f.block_of(run[0].0)).map(|id| &loops[id]) {
            let header = f[data.header].number;
            let entry = found.entry(header).or_insert_with(|| {
                let source =
                    f.insts(data.header).filter(|inst| !f.inst(*inst).is_debug()).find_map(|inst| source_line(f, inst));
                LoopPressure { header, depth: data.depth, range: (first, last), source, peak }
            });
            (entry.range.1, entry.peak) = (last, entry.peak.max(peak));
        }
        first = last + 1;
    }
    found.into_values().collect()
}

fn peak(f: &Function, curve: &Curve, file: RegisterFile, analyses: &Analyses, loops: &Loops) -> Option<Peak> {
    let registers = Some(curve.peak().of(file)).filter(|registers| *registers > 0)?;
    let position = curve.0.iter().position(|(_, counts)| counts.of(file) == registers)?;
    let inst = curve.0[position].0;
    let innermost = loops.loop_of(f.block_of(inst));
    let mut live = live_values(f, inst, file, analyses);
    live.sort_by_key(|(reg, registers)| (std::cmp::Reverse(*registers), *reg));
    let describe = |(reg, registers)| LiveValue {
        info: ValueInfo { registers, ..value_info(f, reg, f.class(reg)) },
        passes_through: innermost
            .is_some_and(|id: Loop| !f.ref_insts(reg).any(|user| loops.contains(id, f.block_of(user)))),
    };
    Some(Peak {
        file,
        registers,
        forced_spills: registers.saturating_sub(budget(f).of(file)),
        position: position as u32,
        instruction: print::inst(f, inst),
        source: source_line(f, inst),
        loop_header: innermost.map(|id| f[loops[id].header].number),
        live: live.into_iter().map(describe).collect(),
    })
}

/// The values of a file, with their live registers, on whichever side of an instruction has more.
fn live_values(f: &Function, inst: Inst, file: RegisterFile, analyses: &Analyses) -> Vec<(VReg, u32)> {
    let Some(intervals) = &analyses.intervals else { return Vec::new() };
    let registers = |lanes: LaneMask| ((lanes.0 | lanes.0 >> 1) & 0x5555_5555_5555_5555).count_ones();
    let at = |index| -> Vec<_> {
        let of_file = live_at(f, intervals, index).into_iter().filter(|(reg, _)| file_of_class(f.class(*reg)) == file);
        of_file.map(|(reg, lanes)| (reg, registers(lanes & f.lanes(reg)))).collect()
    };
    let index = intervals.indexes.of(f, inst);
    let sides = [at(index), at(index.reg())];
    sides.into_iter().max_by_key(|side| side.iter().map(|(_, registers)| registers).sum::<u32>()).unwrap_or_default()
}
