//! How a check ends short of a proof, and the words for it.

use std::cell::Cell;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};

use mird_mir::{Block, Function, Inst, print};
use mird_report::{Check, CheckForm, Fault, FaultSite, Verdict};

/// Why there is no proof.
pub enum Stop {
    Faulty(Box<Fault>),
    Undecided(String),
}

pub type Outcome<T = ()> = Result<T, Stop>;

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Stop {
        Stop::Faulty(Box::new(fault))
    }
}

impl Stop {
    /// Gives up at an instruction. `why` continues a sentence whose subject is the instruction.
    pub fn at(f: &Function, inst: Inst, why: &str) -> Stop {
        let FaultSite { text, block, .. } = site(f, inst);
        Stop::Undecided(format!("`{text}` in {block} {why}"))
    }

    /// The same, for a fault that rests on a guess.
    pub fn doubted(self, doubt: &str) -> Stop {
        match self {
            Stop::Faulty(fault) => Stop::Undecided(format!("{doubt}, so it may be that {}", sentence(&fault))),
            undecided => undecided,
        }
    }
}

fn sentence(fault: &Fault) -> String {
    let place = fault.instruction.as_ref().map(|site| format!("at `{}` in {}, ", site.text, site.block));
    let Fault { location, expected, found, .. } = fault;
    format!("{}{location} should hold {expected}, but holds {found}", place.unwrap_or_default())
}

pub fn report(form: CheckForm, outcome: Outcome) -> Check {
    let (verdict, reason, fault) = match outcome {
        Ok(()) => (Verdict::Proved, None, None),
        Err(Stop::Undecided(reason)) => (Verdict::Undecided, Some(reason), None),
        Err(Stop::Faulty(fault)) => (Verdict::Faulty, Some(sentence(&fault)), Some(*fault)),
    };
    Check { form, verdict, reason, fault }
}

pub fn site(f: &Function, inst: Inst) -> FaultSite {
    let text = print::inst(f, inst);
    let text = text.split(" :: ").next().unwrap_or_default().trim().replace("renamable ", "");
    FaultSite { text, block: block_name(f, f.block_of(inst)), offset: f.source_offset(inst), line: None }
}

fn block_name(f: &Function, block: Block) -> String {
    format!("bb.{}", f[block].number)
}

/// A shortest way between two blocks, both included.
pub fn route(f: &Function, from: Block, to: Block) -> Vec<Block> {
    let mut came_from = vec![None; f.num_block_ids()];
    let mut queue = VecDeque::from([from]);
    while let Some(block) = queue.pop_front() {
        for &next in f[block].successors() {
            if next != from && came_from[next.0 as usize].is_none() {
                came_from[next.0 as usize] = Some(block);
                queue.push_back(next);
            }
        }
    }
    let mut blocks: Vec<_> = std::iter::successors(Some(to), |block| came_from[block.0 as usize]).collect();
    blocks.reverse();
    blocks
}

/// Names the blocks of a way from the entry to the first block of `tail`, and then the rest of `tail`.
pub fn path(f: &Function, tail: &[Block]) -> Vec<String> {
    let head = f.entry().zip(tail.first()).map(|(entry, first)| route(f, entry, *first)).unwrap_or_default();
    head.iter().chain(tail.iter().skip(1)).map(|block| block_name(f, *block)).collect()
}

/// Bounds the time and memory of one check.
pub struct Budget<'a> {
    cancel: &'a AtomicBool,
    steps: Cell<usize>,
    entries: Cell<usize>,
}

impl<'a> Budget<'a> {
    const STEPS: usize = 1 << 30;
    const ENTRIES: usize = 1 << 25;

    pub fn new(cancel: &'a AtomicBool) -> Budget<'a> {
        Budget { cancel, steps: Cell::new(Self::STEPS), entries: Cell::new(Self::ENTRIES) }
    }

    /// Accounts for work.
    pub fn spend(&self, steps: usize) -> Outcome {
        self.draw(&self.steps, steps + 1)
    }

    /// Accounts for entries of tables that grow faster than the function.
    pub fn keep(&self, entries: usize) -> Outcome {
        self.draw(&self.entries, entries)
    }

    fn draw(&self, left: &Cell<usize>, amount: usize) -> Outcome {
        if self.cancel.load(Ordering::Relaxed) {
            return Err(Stop::Undecided("the check was cancelled".into()));
        }
        let too_large = || Stop::Undecided("the function has too many blocks and live values to check".into());
        left.set(left.get().checked_sub(amount).ok_or_else(too_large)?);
        Ok(())
    }
}
