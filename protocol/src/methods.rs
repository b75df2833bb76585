//! The table of methods.

use std::sync::Arc;

use mird_report::{Allocation, FrameLayout, History, Pressure, Resources, Sweep};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::schema::Describer;
use crate::*;

/// The parameters of one method.
pub trait Call: Serialize + DeserializeOwned + JsonSchema + Send + 'static {
    /// The method's name.
    const METHOD: &'static str;
    /// What it answers.
    type Answer: Serialize + DeserializeOwned + JsonSchema + Clone + Send + 'static;
}

macro_rules! methods {
    ($($name:literal: $params:ty => $answer:ty,)*) => {
        $(impl Call for $params {
            const METHOD: &'static str = $name;
            type Answer = $answer;
        })*

        pub(crate) fn describe_all(describer: &mut Describer) {
            $(describer.add::<$params>();)*
        }
    };
}

/// Calls a macro with the table of methods, each as `"name": Params => Answer,`.
#[macro_export]
macro_rules! for_each_method {
    ($apply:ident) => {
        $apply! {
            "session.create": SessionCreate => Session,
            "session.close": SessionClose => Done,
            "module.open": ModuleOpen => Module,
            "module.edit": ModuleEdit => Module,
            "module.list": ModuleList => Modules,
            "module.close": ModuleClose => Done,
            "pipeline.run": PipelineRun => Run,
            "pipeline.cancel": PipelineCancel => Cancelled,
            "regalloc.query": RegallocQuery => Answer<Arc<Allocation>>,
            "regalloc.explain": RegallocExplain => Answer<History>,
            "regalloc.sweep": RegallocSweep => Answer<Sweep>,
            "pressure.query": PressureQuery => Answer<Arc<Pressure>>,
            "resources.query": ResourcesQuery => Answer<Resources>,
            "frame.layout": FrameQuery => Answer<Arc<FrameLayout>>,
            "run.timeline": RunTimeline => Answer<Timeline>,
            "run.snapshot": RunSnapshot => Answer<Snapshot>,
            "run.diff": RunDiff => Answer<Diff>,
            "run.page": RunPage => Page,
            "run.compare": RunCompare => Comparison,
            "run.check": RunCheck => Checks,
            "module.check": ModuleCheck => Checks,
            "server.info": ServerInfo => Info,
            "rpc.discover": Discover => serde_json::Value,
        }
    };
}

for_each_method!(methods);
