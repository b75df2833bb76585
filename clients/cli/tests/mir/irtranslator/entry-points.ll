; RUN: -mtriple=amdgcn-amd-amdpal -mcpu=gfx1100 -global-isel -start-before=irtranslator -stop-after=irtranslator -simplify-mir
define amdgpu_kernel void @kernel(i8 %unused, { i16, ptr addrspace(1) } %pair, ptr addrspace(4) byref(<4 x i32>) align 32 %big) {
  %out = extractvalue { i16, ptr addrspace(1) } %pair, 1
  %resource = load <4 x i32>, ptr addrspace(4) %big
  %value = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %resource, i32 0, i32 0, i32 0)
  store float %value, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps { i32, half } @pixel(<8 x i32> inreg %image, <2 x float> %skipped, <2 x i32> %position, i16 inreg %tag) {
  %x = extractelement <2 x i32> %position, i32 0
  %texel = call <4 x half> @llvm.amdgcn.image.load.1d.v4f16.i32.v8i32(i32 3, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %red = extractelement <4 x half> %texel, i32 0
  %wide = zext i16 %tag to i32
  %first = insertvalue { i32, half } poison, i32 %wide, 0
  %both = insertvalue { i32, half } %first, half %red, 1
  ret { i32, half } %both
}

declare amdgpu_cs_chain void @next(<2 x i32> inreg, float)

define amdgpu_cs void @chain(<2 x i32> inreg %state, float %x, i32 inreg %lanes) {
  call void (ptr, i32, <2 x i32>, float, i32, ...) @llvm.amdgcn.cs.chain(ptr @next, i32 %lanes, <2 x i32> inreg %state, float %x, i32 0)
  unreachable
}

define amdgpu_gfx_whole_wave i32 @whole_wave(i1 %active, i32 %x) {
  %y = select i1 %active, i32 %x, i32 0
  ret i32 %y
}

define amdgpu_cs i32 @calls_whole_wave(i32 %x) {
  %y = call i32 (ptr, ...) @llvm.amdgcn.call.whole.wave(ptr @whole_wave, i32 %x)
  ret i32 %y
}

define amdgpu_gfx_whole_wave i32 @jumps_from_whole_wave(i1 %active, i32 %x) {
  %y = tail call amdgpu_gfx i32 @gfx(i32 %x)
  ret i32 %y
}

declare amdgpu_gfx i32 @gfx(i32)
