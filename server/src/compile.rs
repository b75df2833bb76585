//! Gets the results of a job's functions, each from the cache if it is there, callees first where that matters.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use mird_explain::{Demand, inherited_demand};
use mird_pipeline::callees_first;
use mird_protocol::{Error, ErrorKind, Result};

use crate::Service;
use crate::cache::Found;
use crate::job::Job;
use crate::module::Facts;
use crate::task::{Compiled, Explained, Task};

/// What a call needs of the functions that it asks about.
#[derive(Clone, Copy, Default)]
pub(crate) struct Needs {
    pub reports: bool,
    /// Their resources count those of their callees.
    pub callees: bool,
}

/// One function's result.
pub(crate) struct Outcome {
    pub task: Task,
    pub compiled: Arc<Compiled>,
    pub explained: Option<Arc<Explained>>,
    pub cached: bool,
}

/// The results by function index.
pub(crate) type Outcomes = BTreeMap<usize, Outcome>;

/// Who calls whom among the functions of a module.
pub(crate) struct CallGraph {
    callees: Vec<Vec<usize>>,
    /// Each function's place when callees come first.
    rank: Vec<usize>,
    /// Whether a function makes a call that could lead to any other.
    is_open: Vec<bool>,
}

impl CallGraph {
    fn new(job: &Job, facts: &[Arc<Facts>]) -> CallGraph {
        let index: HashMap<_, _> = (0..facts.len()).rev().map(|index| (job.module.name(index), index)).collect();
        let of_function =
            |facts: &Arc<Facts>| facts.calls.callees.iter().filter_map(|name| index.get(name).copied()).collect();
        let callees: Vec<Vec<usize>> = facts.iter().map(of_function).collect();
        let mut rank = vec![0; facts.len()];
        for (place, function) in
            callees_first(facts.len(), |function| callees[function].iter().copied()).into_iter().enumerate()
        {
            rank[function] = place;
        }
        let closes_cycle = |function: usize| callees[function].iter().any(|callee| rank[*callee] > rank[function]);
        let is_open =
            (0..facts.len()).map(|function| facts[function].calls.has_unknown || closes_cycle(function)).collect();
        CallGraph { callees, rank, is_open }
    }

    /// The functions that `roots` can reach, themselves included, callees first.
    fn reach(&self, roots: &[usize], follows_open_calls: bool) -> Vec<usize> {
        let mut is_reached = vec![false; self.rank.len()];
        let mut pending = roots.to_vec();
        while let Some(function) = pending.pop() {
            if follows_open_calls && self.is_open[function] {
                is_reached.fill(true);
                break;
            }
            if !std::mem::replace(&mut is_reached[function], true) {
                pending.extend(&self.callees[function]);
            }
        }
        let mut reached: Vec<_> = (0..self.rank.len()).filter(|function| is_reached[*function]).collect();
        reached.sort_by_key(|function| self.rank[*function]);
        reached
    }

    /// The callees that a full build compiles before `function`.
    fn earlier_callees(&self, function: usize) -> impl Iterator<Item = usize> + '_ {
        self.callees[function].iter().copied().filter(move |callee| self.rank[*callee] < self.rank[function])
    }

    /// Groups functions, given callees first, so that each needs only those of earlier groups.
    fn waves(&self, functions: &[usize]) -> Vec<Vec<usize>> {
        let (mut depth, mut waves) = (vec![0; self.rank.len()], Vec::new());
        for &function in functions {
            depth[function] = self.earlier_callees(function).map(|callee| depth[callee] + 1).max().unwrap_or(0);
            waves.resize(waves.len().max(depth[function] + 1), Vec::new());
            waves[depth[function]].push(function);
        }
        waves
    }
}

impl Service {
    /// Compiles the `wanted` functions, given in order, and those that they depend on. `progress` is told of each.
    pub(crate) async fn compile(
        &self,
        job: &Arc<Job>,
        wanted: &[usize],
        needs: Needs,
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<Outcomes> {
        let graph =
            if job.ipra || needs.callees { Some(CallGraph::new(job, self.facts(&job.module).await?)) } else { None };
        let functions = graph.as_ref().map_or_else(|| wanted.to_vec(), |graph| graph.reach(wanted, needs.callees));
        let total = functions.len();
        let ordered = graph.as_ref().filter(|_| job.ipra);
        let mut outcomes = Outcomes::new();
        for mut wave in ordered.map_or_else(|| vec![functions.clone()], |graph| graph.waves(&functions)) {
            // The largest first, so that no core is left with one at the end.
            wave.sort_by_key(|index| std::cmp::Reverse(job.module.unit.members()[*index].range.len()));
            let start = |index: usize| {
                let mask = |callee| Some((job.module.name(callee).clone(), outcomes[&callee].compiled.mask.clone()?));
                let masks =
                    ordered.into_iter().flat_map(|graph| graph.earlier_callees(index)).filter_map(mask).collect();
                let task = Task { job: job.clone(), index, masks };
                let with_reports = needs.reports && wanted.binary_search(&index).is_ok();
                async move { Box::pin(self.outcome(task, with_reports)).await.inspect(|_| progress(index, total)) }
            };
            let done = self.pool.all(wave.into_iter().map(start).collect()).await?;
            outcomes.extend(done.into_iter().map(|outcome| (outcome.task.index, outcome)));
        }
        Ok(outcomes)
    }

    async fn outcome(&self, task: Task, with_reports: bool) -> Result<Outcome> {
        let key = task.key("compiled");
        let (Found { value: compiled, cached }, explained) = if with_reports {
            let Found { value, cached } = self.result(&task, "explained", Task::explain).await?;
            self.cache.stored(key, Box::pin(async { Ok(value.compiled.clone()) })).await?;
            (Found { value: value.compiled.clone(), cached }, Some(value))
        } else {
            (self.result(&task, "compiled", Task::compile).await?, None)
        };
        self.metrics.count_function(cached);
        Ok(Outcome { task, compiled, explained, cached })
    }

    /// One `kind` of result for a function, which `work` makes on the pool unless it is cached.
    pub(crate) async fn result<T>(
        &self,
        task: &Task,
        kind: impl std::hash::Hash,
        work: impl FnOnce(&Task, &std::sync::atomic::AtomicBool) -> Result<T> + Send + 'static,
    ) -> Result<Found<T>>
    where
        T: serde::Serialize + serde::de::DeserializeOwned + Send + Sync + 'static,
    {
        let (key, task) = (task.key(kind), task.clone());
        self.cache.stored(key, Box::pin(self.pool.run(move |cancel| work(&task, cancel).map(Arc::new)))).await
    }

    /// For each function of `outcomes`, what its callees take, or why that is not known.
    pub(crate) async fn inherited(&self, job: &Job, outcomes: &Outcomes) -> Result<BTreeMap<usize, Result<Demand>>> {
        let graph = CallGraph::new(job, self.facts(&job.module).await?);
        let known = outcomes
            .iter()
            .filter_map(|(index, outcome)| Some((&**job.module.name(*index), outcome.compiled.usage.as_ref()?)));
        let known: Vec<_> = known.collect();
        let demands = inherited_demand(&known);
        let of_function = |index: usize| {
            let reached = if known.len() == outcomes.len() { Vec::new() } else { graph.reach(&[index], true) };
            let is_unknown =
                |function: &&usize| outcomes.get(function).is_none_or(|outcome| outcome.compiled.usage.is_none());
            match reached.iter().find(is_unknown) {
                None => Ok(demands[&**job.module.name(index)]),
                Some(unknown) => {
                    let name = job.module.name(*unknown);
                    Err(Error::new(
                        ErrorKind::BadInput,
                        format!("resources are not known, since this run does not allocate '{name}'"),
                    ))
                }
            }
        };
        Ok(outcomes.keys().map(|index| (*index, of_function(*index))).collect())
    }
}
