//! Decides what a recipe means for a module: where the run starts, and which stretch llc must do.

use std::sync::Arc;

use mird_analysis::Options;
use mird_pipeline::{Boundary, Plan, PlanError, Span, nearest};
use mird_protocol::{Diagnostic, Engine, Error, ErrorKind, PassTime, Provenance, Result, Target};

use crate::Service;
use crate::bridge::Input;
use crate::cache::Key;
use crate::module::{Finding, Form, Module};
use crate::recipe::{Recipe, plan_error};

const RESUMED_AT_GREEDY: &str = "MIR does not store slot indexes, so a build straight from the IR can allocate differently. \
    MIR from -stop-before=detect-dead-lanes gives that build's answer.";
const TRITON: &str = "These are LLVM 22's rules. Triton's own LLVM can differ.";
const IPRA: &str =
    "Calls keep only what their callees really clobber, as in a full build. This llc command does not do that.";
const ONLY_TRANSLATED: &str =
    "The input is LLVM IR, so only irtranslator ran. To go further, give mird --llc PATH, or MIR from";

/// A run, ready to go: native passes on a module that llc may have prepared.
pub(crate) struct Job {
    pub module: Arc<Module>,
    pub plan: Plan,
    pub options: Options,
    pub ipra: bool,
    /// A hash of the passes and options.
    pub key: Key,
    /// The functions asked for, in the order of the module.
    pub selected: Vec<usize>,
    pub provenance: Provenance,
    /// The stretch that llc ran first.
    pub bridged: Option<PassTime>,
}

/// A choice of passes.
#[derive(Clone)]
enum Passes {
    List(Vec<String>),
    Span(Span),
}

fn at(name: &'static str) -> Option<Boundary> {
    Some(Boundary { name, instance: 0 })
}

/// Where mird takes over from llc.
pub(crate) fn cut(opt_level: u8) -> Boundary {
    Boundary { name: if opt_level == 0 { "phi-node-elimination" } else { "detect-dead-lanes" }, instance: 0 }
}

impl Passes {
    fn plan(&self, options: &Options) -> Result<Plan, PlanError> {
        match self {
            Passes::List(names) => Plan::of_passes(names.iter().map(String::as_str)),
            Passes::Span(span) => Plan::of_span(*span, options),
        }
    }

    /// The llc flags that select these passes.
    fn flags(&self) -> Vec<String> {
        match self {
            Passes::List(names) if names.is_empty() => vec!["-run-pass=none".into()],
            Passes::List(names) => {
                vec![format!("-run-pass={}", names.join(",").replace("prolog-epilog", "prologepilog"))]
            }
            Passes::Span(span) => {
                let ends = [span.start_before, span.start_after, span.stop_before, span.stop_after];
                let named = ["start-before", "start-after", "stop-before", "stop-after"].into_iter().zip(ends);
                let selector = ends.contains(&at("irtranslator")).then(|| "-global-isel".into());
                selector.into_iter().chain(named.filter_map(|(flag, end)| Some(format!("-{flag}={}", end?)))).collect()
            }
        }
    }
}

pub(crate) fn target_flags(Target { triple, cpu, features }: &Target) -> Vec<String> {
    let named = [("mtriple", triple), ("mcpu", cpu), ("mattr", features)];
    named.into_iter().filter_map(|(flag, value)| Some(format!("-{flag}={}", value.as_ref()?))).collect()
}

/// The llc flags for a module's target, a recipe's options and some passes.
fn llc_flags(module: &Module, recipe: &Recipe, passes: &Passes) -> Vec<String> {
    let lacks_triple = module.target.triple.is_none() && module.unit.source().module().triple().is_none();
    let target = lacks_triple.then(|| "-mtriple=amdgcn".into()).into_iter().chain(target_flags(&module.target));
    let options = recipe.flags.iter().map(|(flag, value)| format!("-{flag}={value}"));
    target.chain([format!("-O{}", recipe.opt_level)]).chain(options).chain(passes.flags()).collect()
}

fn command(flags: &[String], file: &str) -> String {
    format!("llc {} {file}", flags.join(" "))
}

/// The passes for llc, if any, and then those for mird.
type Division = (Option<Passes>, Passes);

/// Divides a span that has a start, or a list, between llc and mird.
fn divide(passes: Passes, module: &Module, recipe: &Recipe, options: &Options) -> Result<Division> {
    let nothing = Passes::List(Vec::new());
    let native = passes.plan(options);
    let starts_from_ir =
        native.as_ref().is_ok_and(|plan| plan.steps.first().is_none_or(|step| step.pass.name == "irtranslator"));
    let needs_selection = module.unit.is_ir() && !starts_from_ir;
    match (native, passes) {
        (Err(error), _) if !matches!(error, PlanError::NotNative(_)) => Err(plan_error(error)),
        (_, Passes::List(_)) if needs_selection => {
            Err(Error::new(ErrorKind::InvalidParams, "a list of machine passes needs MIR; for LLVM IR, give a span"))
        }
        (Ok(_), passes) if !recipe.all_in_llc && !needs_selection => Ok((None, passes)),
        (Ok(_), Passes::Span(span)) if !recipe.all_in_llc => {
            let lead = Span { stop_before: span.start_before, stop_after: span.start_after, ..Span::default() };
            Ok((Some(Passes::Span(lead)), Passes::Span(span)))
        }
        (_, Passes::Span(mut span)) => {
            if module.unit.is_ir() && span.start_before != at("irtranslator") {
                (span.start_before, span.start_after) = (None, None);
            }
            let lead = Span { stop_before: Some(cut(recipe.opt_level)), stop_after: None, ..span };
            let rest = Span { start_before: Some(cut(recipe.opt_level)), start_after: None, ..span };
            let starts_earlier = matches!(Plan::of_span(lead, options), Err(PlanError::NotNative(_)));
            if !recipe.all_in_llc && starts_earlier && Plan::of_span(rest, options).is_ok() {
                Ok((Some(Passes::Span(lead)), Passes::Span(rest)))
            } else {
                Ok((Some(Passes::Span(span)), nothing))
            }
        }
        (_, passes) => Ok((Some(passes), nothing)),
    }
}

impl Service {
    /// The passes that a recipe asks for, with a start chosen from the input if it names none.
    async fn choose_passes(&self, module: &Arc<Module>, recipe: &Recipe) -> Result<(Passes, bool)> {
        if let Some(names) = &recipe.passes {
            return Ok((Passes::List(names.clone()), false));
        }
        let mut span = recipe.span()?;
        let has_stop = span.stop_before.or(span.stop_after).is_some();
        let assumed = span.start_before.or(span.start_after).is_none();
        if assumed {
            let form = self.facts(module).await?.iter().map(|facts| facts.form).max();
            let translates =
                span.stop_after == at("irtranslator") || (self.bridge.is_none() && !has_stop && !recipe.all_in_llc);
            span.start_before = match form {
                _ if module.unit.is_ir() && translates => at("irtranslator"),
                _ if module.unit.is_ir() => Some(cut(recipe.opt_level)),
                _ if module.unit.source().is_triton_dump() => at("machine-scheduler"),
                Some(Form::Ssa) => Some(cut(recipe.opt_level)),
                Some(Form::VirtualRegisters) => at(if recipe.opt_level == 0 { "regallocfast" } else { "greedy" }),
                Some(Form::NoVirtualRegisters) | None => return Ok((Passes::List(Vec::new()), true)),
            };
        }
        if !has_stop {
            span.stop_after =
                if assumed && span.start_before == at("irtranslator") { span.start_before } else { at("prologepilog") };
        }
        Ok((Passes::Span(span), assumed))
    }

    pub(crate) async fn job(&self, input: Arc<Module>, recipe: &Recipe) -> Result<Arc<Job>> {
        let options = recipe.options();
        let (passes, assumed) = self.choose_passes(&input, recipe).await?;
        let (for_llc, native) = divide(passes.clone(), &input, recipe, &options)?;
        let mut commands = Vec::new();
        let (mut module, mut bridged) = (input.clone(), None);
        if let Some(for_llc) = for_llc {
            let flags = llc_flags(&input, recipe, &for_llc);
            commands.push(command(&flags, if input.unit.is_ir() { "input.ll" } else { "input.mir" }));
            let refusal = || {
                let lack =
                    passes.plan(&options).err().map_or_else(|| "this needs llc".into(), |error| error.to_string());
                Error::new(
                    ErrorKind::Unsupported,
                    format!("{lack}, and the llc bridge (--llc PATH) is off. Give mird the output of: {}", commands[0]),
                )
            };
            let output = self.run_llc(self.bridge.as_ref().ok_or_else(refusal)?, flags, Input::of(&input)).await?;
            module = self.open_module(output.mir.clone(), &input.target).await?;
            bridged = Some(PassTime {
                name: for_llc.flags().join(" "),
                engine: Engine::Llc,
                micros: output.micros,
                changed: true,
                instance: 0,
            });
        }
        let plan = native.plan(&options).map_err(plan_error)?;
        if bridged.is_none() || !plan.steps.is_empty() {
            let file = if bridged.is_some() {
                "-x mir"
            } else if input.unit.is_ir() {
                "input.ll"
            } else {
                "input.mir"
            };
            commands.push(command(&llc_flags(&module, recipe, &native), file));
        }
        let notes = self.notes(&module, recipe, &plan).await?;
        let mut selected = match &recipe.functions {
            Some(names) => names.iter().map(|name| module.find(name)).collect::<Result<_>>()?,
            None => (0..module.keys.len()).collect::<Vec<_>>(),
        };
        selected.sort_unstable();
        selected.dedup();
        let key = Key::of((native.flags(), &options, recipe.ipra));
        let provenance = Provenance { command: commands.join(" -o - | ") + " -o -", assumed, notes };
        Ok(Arc::new(Job { module, plan, options, ipra: recipe.ipra, key, selected, provenance, bridged }))
    }

    async fn notes(&self, module: &Arc<Module>, recipe: &Recipe, plan: &Plan) -> Result<Vec<String>> {
        let starts_at = |name| plan.steps.first().is_some_and(|step| step.pass.name == name);
        let narrows = recipe.ipra
            && !plan.steps.is_empty()
            && self.facts(module).await?.iter().any(|facts| !facts.calls.callees.is_empty());
        let further = || {
            let lead = Passes::Span(Span { stop_before: Some(cut(recipe.opt_level)), ..Span::default() });
            format!("{ONLY_TRANSLATED}: {}", command(&llc_flags(module, recipe, &lead), "input.ll"))
        };
        let notes = [
            (starts_at("greedy") && recipe.passes.is_none()).then(|| RESUMED_AT_GREEDY.into()),
            module.unit.source().is_triton_dump().then(|| TRITON.into()),
            narrows.then(|| IPRA.into()),
            starts_at("irtranslator").then(further),
        ];
        Ok(notes.into_iter().flatten().collect())
    }
}

impl Job {
    /// A finding's diagnostic. Lines of MIR that llc made would not be the client's, so they are left out.
    pub fn diagnostic(&self, function: usize, finding: &Finding) -> Diagnostic {
        let diagnostic = self.module.diagnostic(function, finding);
        if self.bridged.is_some() { Diagnostic { line: None, column: None, ..diagnostic } } else { diagnostic }
    }

    /// How many steps lead to the point `after` a pass: 0 for `input`, and by default those before allocation.
    ///
    /// A pass without an instance number means its first run in this job.
    pub fn steps_until(&self, after: Option<&str>) -> Result<usize> {
        let Some(after) = after else { return Ok(self.plan.steps_before_allocation()) };
        let points: Vec<_> = (0..=self.plan.steps.len()).map(|steps| self.plan.point_name(steps)).collect();
        let exact = points.iter().position(|point| point == after.trim_end_matches(",0"));
        let first_run = || Some(self.plan.steps.iter().position(|step| step.pass.name == after)? + 1);
        let unknown = || {
            Error::unknown(
                ErrorKind::UnknownPass,
                "pass of this run",
                after,
                nearest(after, points.iter().map(String::as_str)),
            )
        };
        exact.or_else(first_run).ok_or_else(unknown)
    }
}
