//! Proves that an allocated function reads what its input reads.
//!
//! The two functions run side by side as one [`program`]. A *variable* is 16 bits of a register of the input, and a
//! *place* is 16 bits of a register, VGPR lane or spill slot of the output. At each point, [`flow`] knows which places
//! hold each live variable on every path, and every read must name one of them.
//!
//! The wave's control-flow graph is not enough for that, since a lane sleeps through the code that runs while its bit
//! of EXEC is clear. [`parking`] adds an edge from where a lane may fall asleep to where it wakes.

mod cells;
mod decode;
mod facts;
mod flow;
mod liveness;
mod machine;
mod pairing;
mod parking;
mod program;
mod reach;
mod shape;
mod trace;

use mird_mir::Function;

use crate::outcome::{Budget, Outcome};

pub fn check(before: &Function, after: &Function, budget: &Budget<'_>) -> Outcome {
    let program = pairing::pair(before, after, budget)?;
    let liveness = liveness::Liveness::of(&program, budget)?;
    let mut sleeps = parking::sleeps(&program, &liveness, budget)?;
    let Err(stop) = flow::solve(&program, &liveness, &sleeps, budget) else { return Ok(()) };
    if sleeps.iter().all(|sleep| sleep.is_certain) {
        return Err(stop);
    }
    sleeps.retain(|sleep| sleep.is_certain);
    flow::solve(&program, &liveness, &sleeps, budget)?;
    Err(stop.doubted("it is not known which lanes a write to EXEC enables"))
}
