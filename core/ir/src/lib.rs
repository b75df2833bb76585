//! A reader of LLVM IR text.
