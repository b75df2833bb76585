; RUN: -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O2 -global-isel -start-before=irtranslator -stop-after=irtranslator -simplify-mir
define amdgpu_gfx i32 @search_tree(i32 %x) {
entry:
  switch i32 %x, label %done [
    i32 -900, label %low
    i32 -899, label %low
    i32 1, label %odd
    i32 3, label %odd
    i32 5, label %odd
    i32 9, label %odd
    i32 400, label %high
    i32 700, label %low
    i32 9000, label %done
    i32 9001, label %high
  ]
low:
  br label %done
odd:
  br label %done
high:
  br label %done
done:
  %kind = phi i32 [ 0, %entry ], [ 0, %entry ], [ 1, %low ], [ 2, %odd ], [ 3, %high ]
  ret i32 %kind
}

define amdgpu_gfx i32 @exhaustive_bit_tests(i8 %x) {
entry:
  switch i8 %x, label %never [
    i8 0, label %even
    i8 1, label %done
    i8 2, label %even
    i8 3, label %done
    i8 4, label %even
    i8 12, label %done
  ], !prof !0
even:
  br label %done
never:
  unreachable
done:
  %kind = phi i32 [ 0, %even ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ]
  ret i32 %kind
}

define amdgpu_gfx void @guesses(ptr %p, i32 %n, float %x) {
entry:
  %is_null = icmp eq ptr %p, null
  br i1 %is_null, label %done, label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %counted = add i32 %i, 1
  %is_full = icmp sge i32 %counted, 8
  br i1 %is_full, label %reset, label %latch
reset:
  br label %latch
latch:
  %next = phi i32 [ 0, %reset ], [ %counted, %loop ]
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %check
check:
  %is_nan = fcmp uno float %x, %x
  br i1 %is_nan, label %report, label %done
report:
  %is_fatal = icmp slt i32 %n, 0
  br i1 %is_fatal, label %trap, label %done
trap:
  call void @llvm.trap()
  unreachable
done:
  ret void
}

define amdgpu_ps void @kills(i1 %keep) {
entry:
  callbr void @llvm.amdgcn.kill(i1 %keep) to label %alive [label %dead]
dead:
  unreachable
alive:
  ret void
}

!0 = !{!"branch_weights", i32 5, i32 10, i32 20, i32 10, i32 20, i32 10, i32 1}
