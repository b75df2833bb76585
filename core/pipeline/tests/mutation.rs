//! Damaged MIR and IR never make a parser, the verifier or the printer panic.

use std::sync::Arc;

use mird_mir::parse::Target;
use mird_pipeline::{FailureKind, Unit};

const SEEDS: [&str; 2] = [
    include_str!("../../../clients/cli/tests/mir/read/head.mir"),
    include_str!("../../../clients/cli/tests/mir/read/operands.mir"),
];

const IR_SEED: &str = r#"%pair = type { i32, <2 x half> }
@g = internal addrspace(3) global [2 x %pair] zeroinitializer, align 8
declare float @llvm.fma.f32(float, float, float)
define amdgpu_kernel void @k(ptr addrspace(1) noalias %p, i32 %n) #0 {
entry:
  %at = getelementptr inbounds [2 x %pair], ptr addrspace(3) @g, i32 0, i32 %n, i32 0
  switch i32 %n, label %done [ i32 1, label %loop ]
loop:
  %x = phi float [ 0x3FF0000000000000, %entry ], [ %y, %loop ]
  %y = tail call fast float @llvm.fma.f32(float %x, float 2.0, float poison), !fpmath !0
  %old = atomicrmw add ptr addrspace(3) %at, i32 1 syncscope("workgroup") monotonic, align 4
  %v = shufflevector <2 x i8> <i8 1, i8 2>, <2 x i8> undef, <2 x i32> zeroinitializer
  %more = icmp ult i32 %old, ptrtoint (ptr addrspace(3) @g to i32)
  br i1 %more, label %loop, label %done
done:
  store volatile %pair zeroinitializer, ptr addrspace(1) %p
  ret void
}
attributes #0 = { nounwind "amdgpu-flat-work-group-size"="1,256" "amdgpu-waves-per-eu"="2" }
!0 = !{float 2.5}
"#;

const ODD_PIECES: [&str; 12] =
    ["0", "-1", "4294967295", "9223372036854775808", "é", "\n", "\"", "$noreg", "%0", "!0", "{", "\t"];

/// Drops, repeats or replaces a few words and marks.
fn mutate(seed: &str, random: &mut fastrand::Rng) -> String {
    let ends_piece = |c: char| !(c.is_alphanumeric() || c == '_');
    let mut pieces: Vec<&str> =
        seed.split_inclusive(ends_piece).flat_map(|piece| <[_; 2]>::from(piece.split_at(piece.len() - 1))).collect();
    pieces.retain(|piece| !piece.is_empty());
    for _ in 0..random.usize(1..=3) {
        let (at, other) = (random.usize(..pieces.len()), pieces[random.usize(..pieces.len())]);
        match random.u8(..4) {
            0 => drop(pieces.drain(at..pieces.len().min(at + random.usize(1..6)))),
            1 => pieces.insert(at, other),
            2 => pieces[at] = other,
            _ => pieces[at] = ODD_PIECES[random.usize(..ODD_PIECES.len())],
        }
    }
    pieces.concat()
}

/// Reads and prints everything in `text`, and says whether all of it was valid.
fn exercise(text: &str) -> bool {
    let target = Target { cpu: Some("gfx1100".into()), ..Target::default() };
    let Ok(unit) = Unit::open(Arc::new(text.into()), &target) else { return false };
    let mut out = String::new();
    unit.print_ir(&mut out);
    let mut is_valid = unit.source().module().errors().is_empty();
    for member in unit.members() {
        match unit.load(member) {
            Ok(f) => mird_mir::print::function(&f, false, &mut out),
            Err(failure) => {
                assert_ne!(failure.kind, FailureKind::Bug, "{failure}");
                assert!(text.is_char_boundary(member.range.start + failure.offset.unwrap_or(0)), "{failure}");
                is_valid = false;
            }
        }
    }
    is_valid
}

/// `MIRD_MUTATIONS` sets the number of inputs for a longer search.
#[test]
fn damaged_input_never_panics() {
    let rounds = std::env::var("MIRD_MUTATIONS").map_or(1000, |count| count.parse().unwrap());
    for seed in SEEDS.into_iter().chain([IR_SEED]) {
        assert!(exercise(seed));
        let survives = |round: &u64| {
            let text = mutate(seed, &mut fastrand::Rng::with_seed(*round));
            std::panic::catch_unwind(|| exercise(&text)).unwrap_or_else(|_| panic!("round {round}:\n{text}"))
        };
        let valid = (0..rounds).filter(survives).count() as u64;
        assert!(0 < valid && valid < rounds, "the mutations must reach both outcomes");
    }
}
