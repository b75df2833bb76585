//! Checks the subtarget rules against LLVM's own answers, which the generator records in `subtargets.tsv`.

use mird_target::{Feature, Opcode, Os, Subtarget, Triple};

fn subtarget(triple: &str, cpu: &str, features: &str) -> Subtarget {
    Subtarget::new(&Triple::parse(triple).unwrap(), cpu, features).unwrap()
}

/// The same questions, in the same order, as `answers` in the generator's `dump.cpp`.
fn answers(target: &Subtarget) -> [(&'static str, Vec<u32>); 6] {
    let features = Feature::ALL.iter().map(|&feature| target.has(feature).into()).collect();
    let sizes = vec![
        target.eus_per_cu(),
        target.max_waves_per_eu(),
        target.lds_size(),
        target.vgpr_encoding_granule(),
        target.reserved_sgprs(false),
        target.reserved_sgprs(true),
        target.max_preloaded_sgprs(),
        target.max_user_sgprs(),
        target.flat_offset_bits(),
        target.max_nsa_size(true),
    ];
    let (mut sgprs, mut vgprs, mut groups) = (Vec::new(), Vec::new(), Vec::new());
    for waves in 1..=20 {
        sgprs.extend([target.min_sgprs(waves), target.max_sgprs(waves, false), target.max_sgprs(waves, true)]);
        vgprs.extend(
            [0, 16, 32].iter().flat_map(|&block| [target.min_vgprs(waves, block), target.max_vgprs(waves, block)]),
        );
    }
    sgprs.extend((0..120).map(|count| target.occupancy_with_sgprs(count)));
    sgprs.extend((0..8).map(|used| target.extra_sgprs(used & 1 != 0, used & 2 != 0, used & 4 != 0)));
    vgprs.extend((0..=1024).map(|count| target.occupancy_with_vgprs(count, 0)));
    let group_sizes = [1, 64, 200, 513, 1024];
    for lds in [0, 100, 3000, 6500, 21800, 65536, 200_000] {
        for (index, &min) in group_sizes.iter().enumerate() {
            for &max in &group_sizes[index..] {
                let (low, high) = target.occupancy_with_work_group_sizes(lds, (min, max));
                groups.extend([low, high, target.max_work_groups_per_cu(max)]);
            }
        }
    }
    let mut sums = [0u64; 3];
    for opcode in Opcode::all() {
        sums[0] += target.real_opcode(opcode).map_or(0, |real| u64::from(real.0) + 1);
        let classes = opcode.desc().operands().iter().filter_map(|operand| target.class_of(operand));
        sums[1] += classes.map(|class| u64::from(class.0) + 1).sum::<u64>();
        sums[2] += u64::from(opcode.0) * u64::from(target.constant_bus_limit(opcode));
    }
    let opcodes = sums.map(|sum| sum as u32).to_vec();
    [
        ("features", features),
        ("sizes", sizes),
        ("SGPRs", sgprs),
        ("VGPRs", vgprs),
        ("groups", groups),
        ("opcodes", opcodes),
    ]
}

#[test]
fn rules_agree_with_llvm() {
    let mut wrong = Vec::new();
    for line in include_str!("subtargets.tsv").lines().skip(1) {
        let fields: Vec<_> = line.split('\t').collect();
        let target = subtarget(fields[0], fields[1], fields[2]);
        for ((topic, values), expected) in answers(&target).iter().zip(&fields[3..]) {
            let digest = values.iter().fold(0u32, |digest, &value| digest.wrapping_mul(1_000_003).wrapping_add(value));
            if format!("{digest:08x}") != *expected {
                wrong.push(format!("{topic} of {}", fields[..3].join(" ")));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn an_empty_processor_comes_from_the_triple() {
    assert_eq!(subtarget("amdgcn-amd-amdhsa", "", "").cpu_name(), "generic-hsa");
    assert_eq!(subtarget("amdgcn", "", "").cpu_name(), "generic");
    assert_eq!(subtarget("amdgpu9.0a-amd-amdhsa", "", "").cpu_name(), "gfx90a");
    assert_eq!(subtarget("amdgpu10.3-amd-amdpal", "", "").cpu_name(), "gfx10-3-generic");
    assert_eq!(subtarget("amdgcn-mesa-mesa3d", "", "").os(), Os::Mesa3d);
}

#[test]
fn unknown_names_are_refused_with_a_suggestion() {
    let triple = Triple::parse("amdgcn--").unwrap();
    let message = |cpu, features| Subtarget::new(&triple, cpu, features).unwrap_err().to_string();
    assert_eq!(message("gxf942", ""), "unknown processor 'gxf942'; did you mean 'gfx942'?");
    assert_eq!(message("gfx942", "+xnak"), "unknown target feature 'xnak'; did you mean 'xnack'?");
    assert!(Triple::parse("x86_64-linux-gnu").is_err());
}
