; RUN: -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel -start-before=irtranslator -stop-after=irtranslator -simplify-mir
; DIFFERS: llc 22 loses the second element of each pair, and overwrites the `inreg` argument.
define amdgpu_gfx <3 x bfloat> @whole_vector(ptr addrspace(1) %p) {
  %v = load <3 x bfloat>, ptr addrspace(1) %p
  ret <3 x bfloat> %v
}

declare void @takes_scalar(i32 inreg)

define void @beside_the_resource() {
  call void @takes_scalar(i32 inreg 7)
  ret void
}
