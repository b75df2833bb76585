//! Each verdict is that of `opt -aa-pipeline=basic-aa -passes=aa-eval` in LLVM 22.

use mird_ir::{Module, Value};

use super::Values;
use super::query::{Location, Memo, Query, Size, Verdict};

const FUNCTION: &str = "
define void @f(ptr noalias %own, ptr %any, ptr %other, i64 %i, i32 %narrow, i1 %again) {
entry:
  %local = alloca [4 x i32], addrspace(5)
  %loaded = load ptr addrspace(5), ptr %any
  %at_2 = getelementptr i8, ptr %any, i64 2
  %at_4 = getelementptr i8, ptr %any, i64 4
  %even = getelementptr [2 x i32], ptr %any, i64 %i
  %odd = getelementptr [2 x i32], ptr %any, i64 %i, i64 1
  %small = and i32 %narrow, 15
  %flipped = xor i32 %small, 1
  %low = getelementptr inbounds i32, ptr %any, i32 %small
  %swizzled = getelementptr inbounds i32, ptr %any, i32 %flipped
  %at_60 = getelementptr i8, ptr %any, i64 60
  %at_64 = getelementptr i8, ptr %any, i64 64
  br label %loop
loop:
  %cursor = phi ptr [ %own, %entry ], [ %advanced, %loop ]
  %advanced = getelementptr i8, ptr %cursor, i64 4
  br i1 %again, label %loop, label %done
done:
  ret void
}";

#[test]
fn four_byte_accesses_are_told_apart_as_in_llc() {
    let module = Module::parse_str(FUNCTION).unwrap();
    let values = Values::new(&module, module.global_by_name("f").unwrap()).unwrap();
    let at = |name| Location { pointer: Value::Local(values.body.local_by_name(name).unwrap()), size: Size::Bytes(4) };
    let mut memo = Memo::default();
    for (a, b, is_apart) in [
        ("own", "any", true),
        ("any", "other", false),
        ("local", "loaded", true),
        ("any", "at_2", false),
        ("any", "at_4", true),
        ("even", "at_4", true),
        ("odd", "at_4", false),
        ("low", "swizzled", true),
        ("low", "at_60", false),
        ("low", "at_64", true),
        ("cursor", "any", true),
        ("cursor", "own", false),
        ("cursor", "advanced", true),
    ] {
        assert_eq!(Query::run(values, &mut memo, at(a), at(b)) == Verdict::Apart, is_apart, "%{a} and %{b}");
    }
}
