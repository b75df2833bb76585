; RUN: -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -O0 -global-isel -start-before=irtranslator -stop-after=irtranslator -simplify-mir
define amdgpu_gfx i16 @constraints(i64 %wide, i16 %narrow, ptr addrspace(1) %p) {
  %pair = call { i64, i16 } asm "; $0 $1", "=&s,=v,0,a,i,~{vcc},~{v[4:5]},~{memory}"(i64 %wide, i16 %narrow, i32 -3)
  %low = extractvalue { i64, i16 } %pair, 1
  %fixed = call i32 asm sideeffect "; $0", "={v8},0,{s[6:7]}"(i32 1, i64 %wide), !srcloc !0
  call void asm sideeffect "; $0", "*m,^VA"(ptr addrspace(1) elementtype(i32) %p, i32 %fixed)
  ret i16 %low
}

!0 = !{i64 42}
