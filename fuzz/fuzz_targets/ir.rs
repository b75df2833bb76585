//! Parses any text as LLVM IR, with its bodies and metadata.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(module) = mird_ir::Module::parse_str(text) {
        module.errors();
        module.summary();
        module.renumbered_text();
    }
});
