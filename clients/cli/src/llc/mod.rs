//! `mird llc`: llc's flags and output, on the passes that mird has. It calls the pipeline directly.

mod flags;

use std::fmt::Write as _;
use std::io::{Read, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use annotate_snippets::Level;
use flags::Flags;
use mird_analysis::context::NoteKind;
use mird_analysis::{Context, Options};
use mird_mir::{Function, print};
use mird_pipeline::{Failure, FailureKind, Member, PassRecord, Plan, Unit, guard};
use rayon::prelude::*;

use crate::excerpt;

/// Bytes of input times passes, from which threads save more time than they cost: a few milliseconds of work.
const WORK_FOR_THREADS: usize = 1_500_000;

/// Runs the command and returns its exit status.
pub fn main(arguments: impl Iterator<Item = String>) -> u8 {
    // glibc gives large freed blocks back to the system, until it has seen one freed. Keeping them
    // for the next function saves page faults, which are a third of a short run.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(16 << 20)));
    run(arguments).unwrap_or_else(|message| {
        eprintln!("{message}");
        1
    })
}

fn run(arguments: impl Iterator<Item = String>) -> Result<u8, String> {
    let error = |message: String| format!("error: {message}");
    let flags = Flags::parse(arguments).map_err(error)?;
    if flags.help {
        print!("{}", flags::USAGE);
        Options::FLAGS.iter().for_each(|(flag, help)| println!("  -{flag:<36}{help}"));
        return Ok(0);
    }
    let plan = flags.plan().map_err(error)?;
    let file = flags.input.as_deref().filter(|path| *path != "-");
    let path = file.unwrap_or("<stdin>");
    let text = Arc::new(read(file).map_err(|cause| error(format!("cannot read {path}: {cause}")))?);
    let unit = Unit::open(text.clone(), &flags.target)
        .map_err(|fault| excerpt::render(Level::ERROR, &fault.message, path, &text, Some(fault.offset)))?;

    let job = Job { flags: &flags, plan: &plan, unit: &unit, path };
    let output = flags.output.as_deref().filter(|path| *path != "-");
    let cannot_write = |cause| error(format!("cannot write {}: {cause}", output.unwrap_or("the output")));
    let mut out = open(output).map_err(cannot_write)?;
    let mut failed = None;
    let finished = job.run(&mut |text| failed = failed.take().or_else(|| out.write_all(text.as_bytes()).err()));
    if flags.time_passes {
        report_times(&plan, &finished);
    }
    // The process ends next, which frees the module faster.
    std::mem::forget(unit);
    match failed.filter(|cause| cause.kind() != std::io::ErrorKind::BrokenPipe) {
        Some(cause) => Err(cannot_write(cause)),
        None => Ok(finished.iter().map(|outcome| outcome.status).max().unwrap_or(0)),
    }
}

fn read(file: Option<&str>) -> Result<String, Box<dyn std::error::Error>> {
    let mut bytes = Vec::new();
    match file {
        Some(path) => std::fs::File::open(path)?.read_to_end(&mut bytes)?,
        None => std::io::stdin().read_to_end(&mut bytes)?,
    };
    mird_ir::Module::refuse_bitcode(&bytes)?;
    Ok(String::from_utf8(bytes)?)
}

fn open(file: Option<&str>) -> std::io::Result<Box<dyn Write>> {
    Ok(match file {
        Some(path) => Box::new(std::fs::File::create(path)?),
        None => Box::new(std::io::stdout().lock()),
    })
}

/// What one function adds to standard error and to the exit status.
#[derive(Default)]
struct Outcome {
    log: String,
    records: Vec<PassRecord>,
    status: u8,
}

struct Job<'a> {
    flags: &'a Flags,
    plan: &'a Plan,
    unit: &'a Unit,
    path: &'a str,
}

impl Job<'_> {
    /// Compiles every function, and hands on the output in order. A small job never holds it all.
    fn run(&self, emit: &mut dyn FnMut(&str)) -> Vec<Outcome> {
        let members = self.unit.members();
        self.unit.ir_document().iter().for_each(|piece| emit(piece));
        let report = |outcome: &Outcome| eprint!("{}", outcome.log);
        let work = self.unit.source().text().len() * self.plan.steps.len().max(1);
        if members.len() == 1 || work < WORK_FOR_THREADS {
            return members.iter().map(|member| self.compile(member, emit)).inspect(report).collect();
        }
        // This thread has a warm heap, so it takes part. That fails only if a pool exists already.
        let _ = rayon::ThreadPoolBuilder::new().use_current_thread().build_global();
        let held = members.par_iter().with_max_len(1).map(|member| {
            let mut mir = String::with_capacity(4 * member.range.len());
            (self.compile(member, &mut |piece| mir.push_str(piece)), mir)
        });
        let (outcomes, texts): (Vec<_>, Vec<_>) = held.unzip();
        outcomes.iter().for_each(report);
        texts.iter().for_each(|mir| emit(mir));
        outcomes
    }

    fn compile(&self, member: &Member, emit: &mut dyn FnMut(&str)) -> Outcome {
        let mut outcome = Outcome::default();
        if let Err(failure) = guard("the printer", || self.try_compile(member, &mut outcome, emit)) {
            self.log(&mut outcome.log, Level::ERROR, member, &failure.message, failure.offset);
            outcome.status = if failure.kind == FailureKind::Bug { crate::INTERNAL_ERROR } else { 1 };
        }
        outcome
    }

    fn try_compile(&self, member: &Member, outcome: &mut Outcome, emit: &mut dyn FnMut(&str)) -> Result<(), Failure> {
        let mut f = self.unit.load(member)?;
        let never_cancelled = AtomicBool::new(false);
        let mut cx = Context::new(&self.flags.options, &never_cancelled);
        let log = &mut outcome.log;
        self.dump_before(0, &f, log);
        outcome.records = self.plan.run(&mut f, &mut cx, |index, f, cx| {
            let name = self.plan.steps[index].pass.name;
            for note in cx.notes.drain(..) {
                let level = match note.kind {
                    NoteKind::Warning => Level::WARNING,
                    NoteKind::Missed if self.wants_remarks(name) => Level::NOTE.with_name("remark"),
                    NoteKind::Missed => continue,
                };
                self.log(log, level, member, &note.message, note.inst.and_then(|inst| f.source_offset(inst)));
            }
            if self.flags.print_after_all || self.flags.print_after.iter().any(|pass| pass == name) {
                dump("After", name, f, log);
            }
            self.dump_before(index + 1, f, log);
        })?;
        drop(cx);
        print::function_in_pieces(&f, self.flags.options.simplify_mir, emit);
        Ok(())
    }

    fn wants_remarks(&self, pass: &str) -> bool {
        self.flags.remarks.as_ref().is_some_and(|pattern| pattern.is_match(pass))
    }

    fn dump_before(&self, index: usize, f: &Function, log: &mut String) {
        let name = self.plan.steps.get(index).map(|step| step.pass.name);
        if let Some(name) = name.filter(|name| self.flags.print_before.iter().any(|pass| pass == name)) {
            dump("Before", name, f, log);
        }
    }

    fn log(&self, log: &mut String, level: Level<'_>, member: &Member, message: &str, offset: Option<usize>) {
        let message = format!("in function '{}': {message}", member.name);
        let offset = offset.map(|offset| member.range.start + offset);
        log.extend([&*excerpt::render(level, &message, self.path, self.unit.source().text(), offset), "\n"]);
    }
}

fn dump(when: &str, pass: &str, f: &Function, log: &mut String) {
    let _ = writeln!(log, "# *** IR Dump {when} {pass} on {} ***", f.name);
    print::body(f, log, |_, _| {});
}

fn report_times(plan: &Plan, outcomes: &[Outcome]) {
    let time_of = |index| {
        outcomes.iter().filter_map(|outcome| outcome.records.get(index)).map(|record: &PassRecord| record.time).sum()
    };
    let times: Vec<Duration> = (0..plan.steps.len()).map(time_of).collect();
    let total: Duration = times.iter().sum();
    let row = |time: Duration, name: &str| {
        eprintln!("{:10.3} ms {:5.1}%  {name}", time.as_secs_f64() * 1e3, 100.0 * time.div_duration_f64(total));
    };
    plan.steps.iter().zip(times).for_each(|(step, time)| row(time, &step.boundary().to_string()));
    row(total, "total");
}
