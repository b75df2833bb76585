//! Why a target description is refused.

/// A triple, processor or feature string that names no AMDGPU target.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TargetError {
    /// The triple is for another architecture.
    #[error("unsupported target triple '{0}': expected amdgcn, as in 'amdgcn-amd-amdhsa'")]
    UnsupportedTriple(String),
    /// No processor has this name.
    #[error("unknown processor '{name}'{}", hint(*.nearest))]
    UnknownCpu {
        /// The name given.
        name: String,
        /// A known name that is close to it.
        nearest: Option<&'static str>,
    },
    /// No feature has this name.
    #[error("unknown target feature '{name}'{}", hint(*.nearest))]
    UnknownFeature {
        /// The name given.
        name: String,
        /// A known name that is close to it.
        nearest: Option<&'static str>,
    },
}

fn hint(nearest: Option<&str>) -> String {
    nearest.map(|name| format!("; did you mean '{name}'?")).unwrap_or_default()
}

/// The known name that `name` is most likely a misspelling of.
pub(crate) fn nearest(name: &str, known: impl Iterator<Item = &'static str>) -> Option<&'static str> {
    let limit = (name.len() / 3).max(2);
    let plausible = known.filter(|known| known.len().abs_diff(name.len()) <= limit);
    let (distance, best) = plausible.map(|known| (strsim::osa_distance(name, known), known)).min()?;
    (distance <= limit).then_some(best)
}
