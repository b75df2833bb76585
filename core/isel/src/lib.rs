//! Translation of LLVM IR to generic machine instructions.
