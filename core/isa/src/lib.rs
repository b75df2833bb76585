//! The AMDGPU target's rules on machine functions.
