; RUN: -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -O0 -global-isel -start-before=irtranslator -stop-after=irtranslator -simplify-mir
@table = addrspace(4) constant [4 x { i8, i32 }] zeroinitializer

define amdgpu_gfx float @flags_and_folding(i32 %n, float %x) {
  %sum = add nuw nsw i32 %n, 7
  %folded = shl i32 3, 4
  %less = icmp samesign ult i32 %sum, %folded
  %third = fdiv float 1.0, 3.0
  %fused = call contract float @llvm.fmuladd.f32(float %x, float %third, float 0x7FF8000000000000)
  %seven = uitofp i8 7 to float
  %result = select nnan i1 %less, float %fused, float %seven
  ret float %result
}

define amdgpu_gfx i32 @addresses_and_aggregates(i16 %index, ptr addrspace(1) dereferenceable(24) align 8 %out) {
  %field = getelementptr inbounds [4 x { i8, i32 }], ptr addrspace(4) @table, i64 0, i16 %index, i32 1
  %variable = load i32, ptr addrspace(4) %field, !range !0
  %fixed = load i32, ptr addrspace(4) getelementptr (i8, ptr addrspace(4) @table, i64 12)
  %old = load { i32, [2 x i64] }, ptr addrspace(1) %out, align 8
  %new = insertvalue { i32, [2 x i64] } %old, i32 %variable, 0
  store volatile { i32, [2 x i64] } %new, ptr addrspace(1) %out, !nontemporal !1
  %pair = cmpxchg ptr addrspace(1) %out, i32 %fixed, i32 0 syncscope("agent") acq_rel monotonic
  fence syncscope("workgroup") release
  %seen = extractvalue { i32, i1 } %pair, 0
  ret i32 %seen
}

define amdgpu_gfx <4 x i16> @vectors(<2 x i16> %v, <1 x i16> %one, i64 %lane) {
  %element = extractelement <1 x i16> %one, i32 0
  %changed = insertelement <2 x i16> %v, i16 %element, i64 %lane
  %wide = shufflevector <2 x i16> %changed, <2 x i16> splat (i16 9), <4 x i32> <i32 0, i32 3, i32 poison, i32 1>
  %doubled = shufflevector <1 x i16> %one, <1 x i16> poison, <2 x i32> <i32 0, i32 poison>
  %mixed = call <4 x i16> @llvm.vector.insert.v4i16.v2i16(<4 x i16> %wide, <2 x i16> %doubled, i64 2)
  ret <4 x i16> %mixed
}

define amdgpu_gfx void @stack(i32 %count, ptr addrspace(1) %source) {
  %fixed = alloca [5 x i32], align 32, addrspace(5)
  %grown = alloca i64, i32 %count, addrspace(5)
  call void @llvm.memcpy.p5.p1.i64(ptr addrspace(5) align 4 %fixed, ptr addrspace(1) %source, i64 20, i1 false)
  call void @llvm.memset.p5.i32(ptr addrspace(5) %grown, i8 0, i32 %count, i1 true)
  ret void
}

!0 = !{i32 0, i32 100}
!1 = !{i32 1}
