//! The reader, through its public interface. Printed forms are those of llc 22.

use mird_ir::{Attr, CallingConv, LocalName, MAX_NESTING, Module};

fn reprinted(constant: &str) -> String {
    let module = Module::parse_str("@\"a b\" = addrspace(3) global [4 x i32] poison").unwrap();
    let (id, length) = module.parse_constant(constant).unwrap();
    assert_eq!(length, constant.len());
    let mut text = String::new();
    module.write_typed_constant(&mut text, id);
    text
}

#[test]
fn constants_print_in_one_form() {
    for (written, printed) in [
        ("float f0x3FB8AA3B", "float 0x3FF7154760000000"),
        ("float -1.000000e+30", "float 0xC6293E5940000000"),
        ("float 0x1.8p+1", "float 3.000000e+00"),
        ("half -inf", "half 0xHFC00"),
        ("half 5.97e-08", "half 0xH0001"),
        ("bfloat 1.0", "bfloat 0xR3F80"),
        ("double +qnan", "double 0x7FF8000000000000"),
        ("i8 255", "i8 -1"),
        ("i160 -18446744073709551617", "i160 -18446744073709551617"),
        ("<2 x i16> <i16 3, i16 3>", "<2 x i16> splat (i16 3)"),
        ("{ i1, ptr } { i1 false, ptr null }", "{ i1, ptr } zeroinitializer"),
        ("ptr addrspace(5) inttoptr (i32 0 to ptr addrspace(5))", "ptr addrspace(5) null"),
        ("ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @\"a\\20b\", i32 0)", "ptr addrspace(3) @\"a b\""),
    ] {
        assert_eq!(reprinted(written), printed);
    }
}

#[test]
fn structures_are_laid_out_for_amdgpu() {
    let module =
        Module::parse_str("%outer = type { i8, %inner, <3 x i32> }\n%inner = type <{ i8, ptr addrspace(5) }>").unwrap();
    let (outer, _) = module.parse_type("%outer").unwrap();
    assert_eq!(module.field_offsets(outer), [0, 1, 16]);
    assert_eq!((module.alloc_size(outer), module.abi_align(outer)), (32, 16));
}

#[test]
fn declarations_survive_a_byte_order_mark_and_crlf() {
    let text = "\u{feff}define amdgpu_kernel void @k(ptr noalias align 8 %p) #0 {\r\n  ret void\r\n}\r\n\
        attributes #0 = { nounwind \"amdgpu-waves-per-eu\"=\"2,4\" }\r\n";
    let module = Module::parse_str(text).unwrap();
    let kernel = module.function(module.global_by_name("k").unwrap()).unwrap();
    assert_eq!(kernel.calling_conv, CallingConv::AmdgpuKernel);
    assert_eq!(kernel.attributes.string("amdgpu-waves-per-eu"), Some("2,4"));
    assert_eq!(kernel.params[0].attributes.int(Attr::Align), Some(8));
    assert_eq!(module.errors(), []);
}

#[test]
fn an_error_stays_with_its_function() {
    let module =
        Module::parse_str("define i32 @bad() {\n  ret i32 %missing\n}\ndefine void @good() { ret void }").unwrap();
    let error = module.body(module.global_by_name("bad").unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "2:11: `%missing` is not defined");
    assert!(module.body(module.global_by_name("good").unwrap()).is_ok());
}

#[test]
fn gaps_in_numbers_close_and_equal_nodes_merge() {
    let text = "define i32 @f(ptr %3) {\n  %9 = load i32, ptr %3, !mine !7, !range !5\n  ret i32 %9, !mine !8\n}\n\
        !4 = !{}\n!5 = !{i32 0, i32 9}\n!7 = !{!\"x\"}\n!8 = !{!\"x\"}";
    let module = Module::parse_str(text).unwrap();
    let body = module.body(module.global_by_name("f").unwrap()).unwrap();
    assert_eq!(body.local_name(body.insts().next().unwrap().0), LocalName::Slot(2));
    let slots = [4, 5, 7, 8].map(|number| module.metadata_slot(module.metadata_by_number(number).unwrap()));
    assert_eq!(slots, [None, Some(0), Some(1), Some(1)]);
}

#[test]
fn the_summary_finds_who_may_skip_callee_saves() {
    let text = "@table = constant ptr @taken
        define internal void @plain() norecurse { ret void }
        define internal void @jumped_to() norecurse { ret void }
        define internal void @taken() norecurse { ret void }
        define void @caller() {
          call void @plain()
          call void @taken()
          tail call void @jumped_to()
          ret void
        }";
    let module = Module::parse_str(text).unwrap();
    let of = |name| module.summary().function(module.global_by_name(name).unwrap());
    assert_eq!(["plain", "jumped_to", "taken"].map(|name| of(name).can_skip_callee_saves()), [true, false, false]);
    assert_eq!(of("caller").callees.len(), 3);
}

#[test]
fn bitcode_and_deep_nesting_are_refused() {
    assert!(Module::refuse_bitcode(b"BC\xc0\xde").unwrap_err().message.contains("llvm-dis"));
    let depth = 100 * MAX_NESTING as usize;
    let nested = format!("@g = external global {}i8{}", "[1 x ".repeat(depth), "]".repeat(depth));
    for text in [&nested, "%cycle = type { %cycle }"] {
        assert!(Module::parse_str(text).unwrap_err().message.contains("nesting deeper"));
    }
}
