//! Parses, verifies and prints any text as MIR.

#![no_main]

use std::sync::Arc;

use mird_mir::parse::Target;
use mird_pipeline::Unit;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let target = Target { cpu: Some("gfx942".into()), ..Target::default() };
    if let Ok(unit) = Unit::open(Arc::new(text.into()), &target) {
        let mut out = String::new();
        unit.print_ir(&mut out);
        for f in unit.members().iter().filter_map(|member| unit.load(member).ok()) {
            mird_mir::print::function(&f, false, &mut out);
        }
    }
});
