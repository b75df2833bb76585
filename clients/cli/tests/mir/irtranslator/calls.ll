; RUN: -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel -start-before=irtranslator -stop-after=irtranslator -simplify-mir
declare signext i8 @narrow(i1 zeroext, <3 x half>, i48, ptr addrspace(3)) #0
declare void @on_stack(<31 x i32>, i16 signext, ptr addrspace(5) byval({ i64, i8 }) align 8) #0
declare { <32 x i32>, i8 } @too_large(i32) #0
declare amdgpu_gfx i32 @graphics(i32 inreg, <2 x i16> inreg)
declare void @anything()

define amdgpu_kernel void @implicit_inputs(ptr %target) {
  call void %target()
  ret void
}

define i32 @splits_and_extends(<3 x half> %v, i48 %n, ptr addrspace(3) inreg %p) #0 {
  %result = call signext i8 @narrow(i1 zeroext true, <3 x half> %v, i48 %n, ptr addrspace(3) %p)
  %wide = sext i8 %result to i32
  %other = call amdgpu_gfx i32 @graphics(i32 inreg %wide, <2 x i16> inreg zeroinitializer)
  ret i32 %other
}

define void @stack_arguments(ptr addrspace(5) byval({ i64, i8 }) align 8 %object) #0 {
  tail call void @on_stack(<31 x i32> poison, i16 signext 5, ptr addrspace(5) byval({ i64, i8 }) align 8 %object)
  ret void
}

define { <32 x i32>, i8 } @result_in_memory(i32 %x) #0 {
  %result = tail call { <32 x i32>, i8 } @too_large(i32 %x)
  ret { <32 x i32>, i8 } %result
}

define void @jumps() {
  tail call void @anything()
  ret void
}

define void @controlled() convergent #0 {
  %token = call token @llvm.experimental.convergence.entry()
  %lane = call i32 @llvm.amdgcn.readfirstlane.i32(i32 1) [ "convergencectrl"(token %token) ]
  call void @anything() convergent #0 [ "convergencectrl"(token %token) ]
  ret void
}

attributes #0 = { "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-dispatch-id" "amdgpu-no-lds-kernel-id" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" }
