//! AMDGPU registers, opcodes, subtargets and scheduling models.
