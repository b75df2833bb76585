//! What a run was asked to do, in the form that a session stores.

use std::collections::BTreeMap;

use heck::{ToKebabCase, ToLowerCamelCase};
use mird_analysis::Options;
use mird_pipeline::{Boundary, PlanError, Span, nearest};
use mird_protocol::{Engine, Error, ErrorKind, PipelineRun, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The most passes in a list.
const MAX_PASSES: usize = 1000;

/// Passes and options. With a module, it determines every result.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Recipe {
    pub passes: Option<Vec<String>>,
    /// The pass to start before, to start after, to stop before and to stop after.
    pub span: [Option<String>; 4],
    pub opt_level: u8,
    /// llc's flags, without dashes, and their values.
    pub flags: BTreeMap<String, String>,
    pub functions: Option<Vec<String>>,
    pub ipra: bool,
    pub all_in_llc: bool,
}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidParams, message)
}

pub(crate) fn plan_error(error: PlanError) -> Error {
    match error {
        PlanError::Unknown { name, nearest } => Error::unknown(ErrorKind::UnknownPass, "pass", &name, nearest),
        PlanError::NotInPipeline { .. } => Error::new(ErrorKind::UnknownPass, error.to_string()),
        PlanError::NotNative(_) => Error::new(ErrorKind::Unsupported, error.to_string()),
        PlanError::BadSpan(message) => invalid(message),
    }
}

/// The flag that an option names, and its value as llc would take it.
fn flag(option: &str, value: &Value) -> Result<(String, String)> {
    let wanted = option.to_kebab_case();
    let Some((flag, _)) =
        Options::FLAGS.iter().find(|(flag, _)| *flag == wanted || flag.to_lower_camel_case() == option)
    else {
        let known: Vec<_> = Options::FLAGS.iter().map(|(flag, _)| flag.to_lower_camel_case()).collect();
        return Err(Error::unknown(
            ErrorKind::UnknownOption,
            "option",
            option,
            nearest(option, known.iter().map(String::as_str)),
        ));
    };
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let is_word = text.len() <= 64 && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    match Options::default().set(flag, &text) {
        Some(Err(expected)) => Err(invalid(format!("the option '{option}' takes {expected}"))),
        _ if !is_word => Err(invalid(format!("the option '{option}' takes one short word"))),
        _ => Ok((flag.to_string(), text)),
    }
}

impl Recipe {
    pub fn of(call: &PipelineRun) -> Result<Recipe> {
        let recipe = Recipe {
            passes: call.passes.clone(),
            span: [&call.start_before, &call.start_after, &call.stop_before, &call.stop_after].map(Option::clone),
            opt_level: call.opt_level.unwrap_or(3),
            flags: call.options.iter().flatten().map(|(option, value)| flag(option, value)).collect::<Result<_>>()?,
            functions: call.functions.clone(),
            ipra: call.ipra.unwrap_or(false),
            all_in_llc: call.engine == Some(Engine::Llc),
        };
        match &recipe.passes {
            _ if recipe.opt_level > 3 => Err(invalid("optLevel must be 0, 1, 2 or 3")),
            Some(_) if recipe.span.iter().any(Option::is_some) => {
                Err(invalid("give either passes or a span, not both"))
            }
            Some(passes) if passes.len() > MAX_PASSES => Err(Error::limit("passes in a list", MAX_PASSES)),
            _ => Ok(recipe),
        }
    }

    pub fn options(&self) -> Options {
        let mut options = Options { opt_level: self.opt_level, ..Options::default() };
        self.flags.iter().for_each(|(flag, text)| _ = options.set(flag, text));
        options
    }

    pub fn span(&self) -> Result<Span> {
        let boundary =
            |index: usize| self.span[index].as_deref().map(str::parse::<Boundary>).transpose().map_err(plan_error);
        Ok(Span {
            start_before: boundary(0)?,
            start_after: boundary(1)?,
            stop_before: boundary(2)?,
            stop_after: boundary(3)?,
        })
    }
}
