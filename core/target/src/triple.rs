//! Target triples.

use std::fmt;

use crate::subtarget::cpu_of_version;
use crate::{TargetError, tables};

/// The runtime that code is compiled for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Os {
    /// None of the others.
    #[default]
    Unknown,
    /// The HSA runtime of HIP and OpenCL.
    AmdHsa,
    /// The graphics Platform Abstraction Library.
    AmdPal,
    /// Mesa.
    Mesa3d,
}

/// An AMDGPU target triple.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Triple {
    text: String,
    os: Os,
    implied_cpu: Option<&'static str>,
}

impl Triple {
    /// Reads `amdgcn-amd-amdhsa` and the like, or later LLVM's `amdgpu9.42-amd-amdhsa`, which names a processor.
    pub fn parse(text: &str) -> Result<Triple, TargetError> {
        let unsupported = || TargetError::UnsupportedTriple(text.to_owned());
        let mut parts = text.split('-');
        let implied_cpu = match parts.next().unwrap_or_default() {
            "amdgcn" | "amdgpu" => None,
            arch => Some(arch.strip_prefix("amdgpu").and_then(cpu_of_version).ok_or_else(unsupported)?),
        };
        // llc normalizes the triple, so the system is recognized in any position.
        let systems = [("amdhsa", Os::AmdHsa), ("amdpal", Os::AmdPal), ("mesa3d", Os::Mesa3d)];
        let os = parts.find_map(|part| systems.iter().find(|(name, _)| part.starts_with(name)));
        Ok(Triple { text: text.to_owned(), os: os.map_or(Os::Unknown, |found| found.1), implied_cpu })
    }

    /// The triple as it was written.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The runtime.
    pub fn os(&self) -> Os {
        self.os
    }

    /// The processor that the architecture's version names: `gfx90a` for `amdgpu9.0a`.
    pub fn implied_cpu(&self) -> Option<&'static str> {
        self.implied_cpu
    }

    /// The target's data layout string.
    pub fn data_layout(&self) -> &'static str {
        tables::DATA_LAYOUT
    }
}

impl fmt::Display for Triple {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}
