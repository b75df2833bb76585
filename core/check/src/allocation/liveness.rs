//! Which variables are live where. Only those need facts.

use mird_target::reg;

use super::cells::{Cell, Span};
use super::program::{Op, Program};
use crate::outcome::{Budget, Outcome};

pub struct Liveness {
    /// For each node, the variables that are live on entry, in order.
    pub live_in: Vec<Vec<Cell>>,
    /// For each variable, whether it is live on entry to any node.
    pub crosses: Vec<bool>,
    /// Each of those with each node that writes it, in order.
    writes: Vec<(Cell, u32)>,
}

impl Liveness {
    pub fn of(program: &Program<'_>, budget: &Budget<'_>) -> Outcome<Liveness> {
        let count = program.nodes.len();
        let (mut reads, mut writes) = (Vec::new(), Vec::new());
        let mut last = vec![(u32::MAX, u32::MAX); program.variables.count()];
        for node in 0..count as u32 {
            let mut touch = |span: Span, is_write: bool| {
                for cell in span.cells() {
                    let (seen, written) = &mut last[cell as usize];
                    if std::mem::replace(seen, node) != node && !is_write && !Span::UNDEFINED.cells().contains(&cell) {
                        reads.push((cell, node));
                    }
                    if is_write && count > 1 && std::mem::replace(written, node) != node {
                        writes.push((cell, node));
                    }
                }
            };
            // Rematerialization reads these where the input does not.
            [reg::EXEC, reg::MODE].into_iter().for_each(|always| touch(Span::of(always), false));
            for op in program.ops_of(node as usize) {
                match *op {
                    Op::Assign { to, from } => {
                        touch(from, false);
                        touch(to, true);
                    }
                    Op::Compute { to, formula } => {
                        program.formula(formula).inputs.iter().for_each(|input| touch(*input, false));
                        touch(to, true);
                    }
                    Op::Invent { to } | Op::Write { variables: to, .. } => touch(to, true),
                    Op::Read { variables, .. } => touch(variables, false),
                    _ => {}
                }
            }
        }
        reads.sort_unstable();
        let mut crosses = vec![false; last.len()];
        reads.iter().for_each(|(cell, _)| crosses[*cell as usize] = true);
        writes.retain(|(cell, _)| crosses[*cell as usize]);
        writes.sort_unstable();
        let mut liveness = Liveness { live_in: vec![Vec::new(); count], crosses, writes };
        liveness.spread(program, &reads, budget)?;
        Ok(liveness)
    }

    /// Walks back from each variable's reads to its writes.
    fn spread(&mut self, program: &Program<'_>, reads: &[(Cell, u32)], budget: &Budget<'_>) -> Outcome {
        let mut writer_of = vec![Cell::MAX; program.nodes.len()];
        let mut stack = Vec::new();
        for reads in reads.chunk_by(|a, b| a.0 == b.0) {
            let cell = reads[0].0;
            self.writers(cell).for_each(|node| writer_of[node] = cell);
            stack.extend(reads.iter().map(|(_, node)| *node as usize));
            let mut added = 0;
            while let Some(node) = stack.pop() {
                if self.live_in[node].last() != Some(&cell) {
                    self.live_in[node].push(cell);
                    added += 1;
                    stack.extend(program.nodes[node].predecessors.iter().filter(|from| writer_of[**from] != cell));
                }
            }
            budget.keep(added)?;
        }
        Ok(())
    }

    /// The nodes that write a variable that crosses between nodes.
    pub fn writers(&self, cell: Cell) -> impl Iterator<Item = usize> {
        let start = self.writes.partition_point(|write| write.0 < cell);
        self.writes[start..].iter().take_while(move |write| write.0 == cell).map(|write| write.1 as usize)
    }

    /// A variable's index in the list of a node, if it is live there.
    pub fn index(&self, node: usize, cell: Cell) -> Option<usize> {
        self.live_in[node].binary_search(&cell).ok()
    }
}
