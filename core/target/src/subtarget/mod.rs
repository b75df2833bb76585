//! A processor with its features: how one is chosen, and the tables that depend on it.

mod capabilities;
mod occupancy;

use bytemuck::{Pod, Zeroable};

use crate::blob::{ABSENT, Span};
use crate::error::nearest;
use crate::features::FeatureSet;
use crate::names::Names;
use crate::{Feature, Opcode, OperandInfo, Os, RegClass, SchedModel, TargetError, Triple, tables};

/// A hardware generation, oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Generation {
    /// GFX6.
    SouthernIslands,
    /// GFX7.
    SeaIslands,
    /// GFX8.
    VolcanicIslands,
    /// Vega and CDNA.
    Gfx9,
    /// RDNA 1 and 2.
    Gfx10,
    /// RDNA 3.
    Gfx11,
    /// RDNA 4 and gfx1250.
    Gfx12,
}

const NEWEST_FIRST: [(Feature, Generation); 7] = [
    (Feature::Gfx12, Generation::Gfx12),
    (Feature::Gfx11, Generation::Gfx11),
    (Feature::Gfx10, Generation::Gfx10),
    (Feature::Gfx9, Generation::Gfx9),
    (Feature::VolcanicIslands, Generation::VolcanicIslands),
    (Feature::SeaIslands, Generation::SeaIslands),
    (Feature::SouthernIslands, Generation::SouthernIslands),
];

const WAVE_SIZES: [Feature; 3] = [Feature::WavefrontSize16, Feature::WavefrontSize32, Feature::WavefrontSize64];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Cpu {
    features: FeatureSet,
    version: [u16; 3],
    model: u16,
}

fn cpu_names() -> Names {
    Names(tables::cpu_name_starts(), tables::cpu_name_slots())
}

/// The processor for the version in a triple: `9.42` is `gfx942`, and `10.3` or `11` a generic one.
pub fn cpu_of_version(version: &str) -> Option<&'static str> {
    let spellings = [format!("gfx{}", version.replace('.', "")), format!("gfx{}-generic", version.replace('.', "-"))];
    spellings.iter().find_map(|name| cpu_names().find(name)).map(|id| cpu_names().get(id))
}

/// What a function is compiled for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Subtarget {
    features: FeatureSet,
    cpu: u16,
    os: Os,
    generation: Generation,
    wave_size: u8,
    /// The `xnack` and `sramecc` features as the feature string sets them, if it does.
    xnack: Option<bool>,
    sramecc: Option<bool>,
    encodings: Span,
    mode_classes: Span,
}

impl Subtarget {
    /// The subtarget for llc's `-mcpu` and `-mattr`, or a function's `target-cpu` and `target-features`.
    ///
    /// An empty `cpu` means the triple's, or else the generic one. Later features override earlier ones, and one
    /// without a sign is turned on.
    pub fn new(triple: &Triple, cpu: &str, features: &str) -> Result<Subtarget, TargetError> {
        let os = triple.os();
        let generic = if os == Os::AmdHsa { "generic-hsa" } else { "generic" };
        let name = if cpu.is_empty() { triple.implied_cpu().unwrap_or(generic) } else { cpu };
        let cpu = cpu_names().find(name).ok_or_else(|| TargetError::UnknownCpu {
            name: name.to_owned(),
            nearest: nearest(name, cpu_names().iter()),
        })?;
        let requests: Vec<_> =
            features.split(',').filter(|item| !item.is_empty()).map(request).collect::<Result<_, _>>()?;
        let requested = |feature| requests.iter().rfind(|request| request.0 == feature).map(|request| request.1);

        let mut features = tables::cpus()[usize::from(cpu)].features;
        defaults(os).for_each(|feature| features.set(feature, true));
        if WAVE_SIZES.iter().any(|&size| requests.contains(&(size, true))) {
            WAVE_SIZES.into_iter().filter(|&size| requested(size).is_none()).for_each(|size| features.set(size, false));
        }
        requests.iter().for_each(|&(feature, on)| features.set(feature, on));

        let named = NEWEST_FIRST.iter().find(|entry| features.has(entry.0)).map(|entry| entry.1);
        let oldest = if os == Os::AmdHsa { Generation::SeaIslands } else { Generation::SouthernIslands };
        let generation = named.unwrap_or(oldest);
        let widest = WAVE_SIZES.iter().rposition(|&size| features.has(size));
        let mut wave_size = widest.map_or(64, |index| 16 << index);
        if named.is_some() && wave_size_is_open(&features) {
            features.set(Feature::WavefrontSize32, true);
            wave_size = if generation >= Generation::Gfx10 { 32 } else { 64 };
        }

        // Global memory needs either flat instructions or 64-bit buffer addresses.
        if requested(Feature::FlatForGlobal).is_none() {
            let wanted = features.has(Feature::FlatForGlobal) || generation >= Generation::VolcanicIslands;
            features.set(Feature::FlatForGlobal, wanted && generation > Generation::SouthernIslands);
        }

        let encoding = features.combination(tables::ENCODING_FEATURES);
        Ok(Subtarget {
            features,
            cpu,
            os,
            generation,
            wave_size,
            xnack: requested(Feature::Xnack),
            sramecc: requested(Feature::Sramecc),
            encodings: tables::encoding_spans()[(generation as usize) << tables::ENCODING_FEATURES.len() | encoding],
            mode_classes: tables::mode_spans()[features.combination(tables::MODE_FEATURES)],
        })
    }

    /// The names of all processors.
    pub fn cpu_names() -> impl Iterator<Item = &'static str> {
        cpu_names().iter()
    }

    /// Whether the feature is on.
    #[inline]
    pub fn has(&self, feature: Feature) -> bool {
        self.features.has(feature)
    }

    /// The hardware generation.
    #[inline]
    pub fn generation(&self) -> Generation {
        self.generation
    }

    /// The number of lanes in a wave.
    #[inline]
    pub fn wave_size(&self) -> u32 {
        self.wave_size.into()
    }

    /// The binary logarithm of the wave size.
    #[inline]
    pub fn wave_size_log2(&self) -> u32 {
        self.wave_size.ilog2()
    }

    /// Whether a wave has 32 lanes.
    #[inline]
    pub fn is_wave32(&self) -> bool {
        self.wave_size == 32
    }

    /// Whether a wave has 64 lanes.
    #[inline]
    pub fn is_wave64(&self) -> bool {
        self.wave_size == 64
    }

    /// The runtime.
    #[inline]
    pub fn os(&self) -> Os {
        self.os
    }

    /// The processor's name; `generic` or `generic-hsa` if none was given.
    pub fn cpu_name(&self) -> &'static str {
        cpu_names().get(self.cpu)
    }

    /// The processor's major version, minor version and stepping.
    pub fn isa_version(&self) -> [u16; 3] {
        tables::cpus()[usize::from(self.cpu)].version
    }

    /// The processor's scheduling model.
    pub fn sched_model(&self) -> &'static SchedModel {
        &tables::sched_models()[usize::from(tables::cpus()[usize::from(self.cpu)].model)]
    }

    /// The class that an opcode declares for an explicit operand.
    #[inline]
    pub fn operand_class(&self, opcode: Opcode, index: usize) -> Option<RegClass> {
        self.class_of(opcode.desc().operands().get(index)?)
    }

    /// The class of an operand, which may depend on wave size and register alignment.
    #[inline]
    pub fn class_of(&self, operand: &OperandInfo) -> Option<RegClass> {
        let by_mode = || self.mode_classes.of(tables::mode_entries())[usize::from(operand.class)];
        RegClass(if operand.class_by_mode == 0 { operand.class } else { by_mode() }).present()
    }

    /// The opcode that is emitted for `opcode`: itself if it has no per-generation encodings, and `None` if it has
    /// some but not for this subtarget.
    #[inline]
    pub fn real_opcode(&self, opcode: Opcode) -> Option<Opcode> {
        match self.encodings.of(tables::encoding_entries()).get(usize::from(opcode.0)) {
            None => Some(opcode),
            Some(&ABSENT) => None,
            Some(&real) => Some(Opcode(real)),
        }
    }

    /// Whether `opcode` has a [real opcode](Self::real_opcode) here.
    #[inline]
    pub fn encodes(&self, opcode: Opcode) -> bool {
        self.real_opcode(opcode).is_some()
    }
}

/// One item of a feature string: the feature, and whether it is turned on.
fn request(item: &str) -> Result<(Feature, bool), TargetError> {
    let name = item.strip_prefix(['+', '-']).unwrap_or(item);
    let feature = Feature::from_name(name).ok_or_else(|| TargetError::UnknownFeature {
        name: name.to_owned(),
        nearest: nearest(name, Feature::ALL.iter().map(|feature| feature.name())),
    })?;
    Ok((feature, !item.starts_with('-')))
}

/// The features that are on unless the feature string turns them off.
fn defaults(os: Os) -> impl Iterator<Item = Feature> {
    let always = [Feature::PromoteAlloca, Feature::LoadStoreOpt, Feature::EnableDs128, Feature::EnablePrtStrictNull];
    let hsa = [Feature::FlatForGlobal, Feature::UnalignedAccessMode, Feature::TrapHandler];
    always.into_iter().chain(hsa.into_iter().filter(move |_| os == Os::AmdHsa))
}

fn wave_size_is_open(features: &FeatureSet) -> bool {
    !features.has(Feature::WavefrontSize32) && !features.has(Feature::WavefrontSize64)
}
