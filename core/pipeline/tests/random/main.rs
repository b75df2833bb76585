//! Both allocators compile random functions under tight budgets, and the checker judges them. Then the checker is
//! judged, on results that were damaged on purpose.
//!
//! `MIRD_RANDOM_FUNCTIONS=5000 cargo test --release -p mird-pipeline --test random` runs for longer.

mod corrupt;
mod generate;

use std::sync::atomic::AtomicBool;

use mird_analysis::{Context, Options};
use mird_mir::Function;
use mird_mir::parse::Target;
use mird_pipeline::{Plan, Span, Unit};
use mird_report::Verdict;

static NEVER: AtomicBool = AtomicBool::new(false);

/// Seeds on which llc 22 loses spilled SGPRs (the first two), and spills before an EXEC restore.
const MISCOMPILED_BY_LLC: [u64; 3] = [58, 212, 247];

/// One function before allocation, after it, and after `prologepilog`.
struct Stages {
    before: Function,
    allocated: Function,
    finished: Function,
}

/// `None` if the budget is too tight for the allocator.
fn compile(seed: u64, allocator: &str) -> Option<Stages> {
    let program = generate::program(seed);
    let fail = |message: String| -> ! { panic!("seed {seed}, {allocator}: {message}\n{}", program.text) };
    let target = Target { triple: Some("amdgcn-amd-amdpal".into()), cpu: Some(program.cpu.into()), features: None };
    let unit = Unit::open(program.text.clone().into(), &target).unwrap_or_else(|error| fail(error.message));
    let member = unit.members().iter().find(|member| &*member.name == "f").unwrap();
    let before = unit.load(member).unwrap_or_else(|failure| fail(failure.message));
    let options = Options { opt_level: if allocator == "greedy" { 3 } else { 0 }, ..Options::default() };
    let plan = Plan::of_span(Span { start_before: allocator.parse().ok(), ..Span::default() }, &options).unwrap();
    let last = plan.steps.iter().rposition(|step| matches!(step.pass.name, "virtregrewriter" | "regallocfast"));
    let (mut finished, mut allocated) = (before.clone(), None);
    let keep = |step, f: &mut Function, _: &mut Context| _ = (Some(step) == last).then(|| allocated = Some(f.clone()));
    match plan.run(&mut finished, &mut Context::new(&options, &NEVER), keep) {
        Ok(_) => Some(Stages { before, allocated: allocated.unwrap(), finished }),
        Err(failure) if failure.message.contains("ran out of registers") => None,
        Err(failure) => fail(failure.message),
    }
}

#[test]
fn both_allocators_are_proved_right() {
    let count = std::env::var("MIRD_RANDOM_FUNCTIONS").map_or(20, |count| count.parse().unwrap());
    let (mut failures, mut spilling) = (Vec::new(), 0);
    let runs = (0..count).flat_map(|seed| [(seed, "greedy"), (seed, "regallocfast")]);
    for (seed, allocator) in runs.chain(MISCOMPILED_BY_LLC.map(|seed| (seed, "greedy"))) {
        let Some(Stages { before, allocated, finished }) = compile(seed, allocator) else { continue };
        spilling += u64::from(allocated.info.has_spilled_vgprs && allocated.info.has_spilled_sgprs);
        let checks = [mird_check::allocation(&before, &allocated, &NEVER), mird_check::frame(&finished, &NEVER)];
        for reason in checks.into_iter().filter_map(|check| check.reason) {
            let (file, program) =
                (format!("{}/random-{seed}.mir", env!("CARGO_TARGET_TMPDIR")), generate::program(seed));
            std::fs::write(&file, program.text).unwrap();
            failures.push(format!("{file}, {}, {allocator}: {reason}", program.cpu));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(spilling > count, "only {spilling} of the runs spill both kinds of register");
}

#[test]
fn a_thousand_corruptions_are_found() {
    let mut verdicts = Vec::new();
    let compiled =
        (0..100).filter_map(|seed| Some((seed, compile(seed, ["greedy", "regallocfast"][seed as usize % 2])?)));
    for (seed, Stages { before, allocated, .. }) in compiled.take(20) {
        assert_eq!(mird_check::allocation(&before, &allocated, &NEVER).reason, None, "seed {seed}");
        let (mut random, insts) = (fastrand::Rng::with_seed(seed), allocated.all_insts().collect::<Vec<_>>());
        let expected = corrupt::reads(&allocated, seed);
        let damage = |attempt: usize| {
            let (mut damaged, inst) = (allocated.clone(), *random.choice(&insts)?);
            corrupt::KINDS[attempt % 3](&mut damaged, inst, &mut random)?;
            (corrupt::reads(&damaged, seed) != expected).then_some((damaged, inst))
        };
        for (damaged, inst) in (0..5000).filter_map(damage).take(50) {
            let check = mird_check::allocation(&before, &damaged, &NEVER);
            assert_ne!(check.verdict, Verdict::Proved, "seed {seed}: {}", mird_mir::print::inst(&allocated, inst));
            verdicts.push(check);
        }
    }
    let undecided: Vec<_> = verdicts.iter().filter(|check| check.verdict != Verdict::Faulty).collect();
    println!("{} of {} corruptions are reported faulty", verdicts.len() - undecided.len(), verdicts.len());
    assert!(verdicts.len() == 1000 && undecided.len() <= 10, "{undecided:#?}");
}
