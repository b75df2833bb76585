//! `rewrite-partial-reg-uses`: replaces a tuple of which only some parts are named by the smallest that holds them.
//!
//! ```text
//! undef %0.sub4:vreg_1024 = ...           undef %1.sub0:vreg_64 = ...
//! %0.sub5:vreg_1024 = ...          =>     %1.sub1:vreg_64 = ...
//! use %0.sub4_sub5                        use %1
//! ```
//!
//! The parts keep their alignment. Live intervals are kept up to date if they exist.

use mird_analysis::{Context, LiveInterval, LiveIntervals, PassResult};
use mird_mir::{Function, RegFlags, VReg};
use mird_target::{RegClass, SubReg};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

type Parts = SmallVec<[SubReg; 4]>;

/// A smaller class, and the index in it of each part. A part that fills it has none.
struct Narrowing {
    class: RegClass,
    parts: SmallVec<[(SubReg, SubReg); 4]>,
}

/// Runs the pass.
pub fn run(f: &mut Function, cx: &mut Context) -> PassResult {
    let mut known: FxHashMap<(RegClass, Parts), Option<Narrowing>> = FxHashMap::default();
    for old in f.vregs() {
        let Some((parts, class)) = named_parts(f, old).zip(f.try_class(old)) else { continue };
        cx.poll()?;
        let narrowing = known.entry((class, parts)).or_insert_with_key(|(class, parts)| Narrowing::find(*class, parts));
        let Some(narrowing) = narrowing else { continue };
        let new = f.new_vreg_for(old, narrowing.class);
        f.for_each_ref(old, |f, at, operand| {
            let sub =
                narrowing.parts.iter().find(|(part, _)| *part == operand.sub).map_or(SubReg::NONE, |(_, sub)| *sub);
            f.set_reg(at, new);
            f.set_sub(at, sub);
            f.set_flag(at, RegFlags::UNDEF.when(sub.is_none() && operand.is_def()), false);
        });
        if let Some(live) = cx.analyses.intervals.as_mut().filter(|live| live.has(old)) {
            narrowing.move_interval(f, live, old, new);
        }
    }
    Ok(())
}

/// The parts of a register that operands name, if there are any and none names the whole.
fn named_parts(f: &Function, reg: VReg) -> Option<Parts> {
    if f.refs(reg).any(|(_, operand)| operand.sub.is_none()) {
        return None;
    }
    let mut parts: Parts = f.refs(reg).map(|(_, operand)| operand.sub).collect();
    parts.sort_unstable_by_key(|part| part.0);
    parts.dedup();
    (!parts.is_empty()).then_some(parts)
}

/// By how many bits all parts can move down while the most strictly aligned ones stay aligned.
fn aligned_shift(class: RegClass, parts: &[SubReg], start: u32) -> Option<u32> {
    let limit = if class.is_sgpr() { 128 } else { (!class.has_sgprs()).then_some(32)? };
    let alignment = |part: &SubReg| part.size().min(limit);
    let strictest = parts.iter().map(alignment).max()?;
    let anchor = parts.iter().filter(|part| alignment(part) == strictest).map(|part| part.offset()).min()?;
    anchor.checked_sub((anchor - start).checked_next_multiple_of(strictest)?)
}

fn shifted(part: SubReg, shift: u32) -> Option<SubReg> {
    let (offset, size) = (part.offset() - shift, part.size());
    let fits = |index: &SubReg| index.is_some() && (index.offset(), index.size()) == (offset, size);
    Some(SubReg::from_channel(offset / 32, size / 32)).filter(fits).or_else(|| SubReg::all().find(fits))
}

impl Narrowing {
    fn find(class: RegClass, parts: &[SubReg]) -> Option<Narrowing> {
        let start = parts.iter().map(|part| part.offset()).min()?;
        let end = parts.iter().map(|part| part.offset().saturating_add(part.size())).max()?;
        let cover = parts.iter().copied().find(|part| part.size() == end - start);
        let shift = if cover.is_some() { start } else { aligned_shift(class, parts, start)? };
        let moved = |part: SubReg| if Some(part) == cover { Some(SubReg::NONE) } else { shifted(part, shift) };
        let parts: SmallVec<[_; 4]> = parts.iter().map(|part| Some((*part, moved(*part)?))).collect::<Option<_>>()?;
        let holds = |candidate: RegClass, (old, new): (SubReg, SubReg)| {
            class.sub_reg_class(old).is_some_and(|part| match new {
                SubReg::NONE => part.has_sub_class_eq(candidate),
                _ => candidate.matching_super_class(part, new) == Some(candidate),
            })
        };
        let is_aligned = |candidate: RegClass| {
            candidate.alignment_in_dwords() >= class.alignment_in_dwords()
                && candidate.alignment_in_dwords().is_multiple_of(class.alignment_in_dwords().max(1))
        };
        let mut best: Option<RegClass> = None;
        for candidate in RegClass::all().filter(|class| class.is_allocatable() && class.size_in_bits() >= end - shift) {
            if best.is_none_or(|best| candidate.size_in_bits() < best.size_in_bits())
                && is_aligned(candidate)
                && parts.iter().all(|part| holds(candidate, *part))
            {
                best = Some(candidate);
            }
        }
        best.filter(|best| *best != class || shift != 0).map(|class| Narrowing { class, parts })
    }

    /// Renames the lanes of the sub-ranges if each is one part, and otherwise computes the interval afresh.
    fn move_interval(&self, f: &mut Function, live: &mut LiveIntervals, old: VReg, new: VReg) {
        let LiveInterval { weight, main, subranges, .. } = live.virt.take(old);
        let mut interval = LiveInterval { weight, ..LiveInterval::new(new) };
        for sub in subranges {
            match self.parts.iter().find(|(part, _)| part.lanes() == sub.lanes) {
                Some((_, SubReg::NONE)) => interval.main = sub.range,
                Some((_, part)) => _ = interval.add_subrange(part.lanes(), sub.range),
                None => {
                    live.recompute(f, new);
                    return;
                }
            }
        }
        if interval.is_empty() {
            interval.main = main;
        }
        live.virt.put(interval);
    }
}
