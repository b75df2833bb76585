; ModuleID = 'attention.hip'
source_filename = "attention.hip"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk = internal unnamed_addr addrspace(3) global [256 x float] undef, align 16, !dbg !0
@_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv = internal unnamed_addr addrspace(3) global [256 x float] undef, align 16, !dbg !15
@__hip_cuid_ = addrspace(1) global i8 0
@llvm.compiler.used = appending addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @__hip_cuid_ to ptr)], section "llvm.metadata"

; Function Attrs: convergent mustprogress nofree norecurse nounwind
define protected amdgpu_kernel void @attn_d64(ptr addrspace(1) noundef readonly %0, ptr addrspace(1) noundef readonly captures(none) %1, ptr addrspace(1) noundef readonly captures(none) %2, ptr addrspace(1) noundef writeonly %3, ptr addrspace(1) noundef writeonly captures(none) %4, i32 noundef %5, float noundef %6) local_unnamed_addr #0 !dbg !91 {
    #dbg_value(ptr addrspace(1) %0, !93, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !100)
    #dbg_value(ptr addrspace(1) %1, !94, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !100)
    #dbg_value(ptr addrspace(1) %2, !95, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !100)
    #dbg_value(ptr addrspace(1) %3, !96, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !100)
    #dbg_value(ptr addrspace(1) %4, !97, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !100)
    #dbg_value(i32 %5, !98, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !100)
    #dbg_value(float %6, !99, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !100)
    #dbg_value(ptr addrspace(1) %0, !29, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !101)
    #dbg_value(ptr addrspace(1) %1, !30, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !101)
    #dbg_value(ptr addrspace(1) %2, !31, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !101)
    #dbg_value(ptr addrspace(1) %3, !32, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !101)
    #dbg_value(ptr addrspace(1) %4, !33, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !101)
    #dbg_value(i32 %5, !34, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !101)
    #dbg_value(float %6, !35, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !101)
  %8 = tail call i32 @llvm.amdgcn.workgroup.id.x(), !dbg !103
  %9 = shl nsw i32 %8, 8, !dbg !103
  %10 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !103
  %11 = add nsw i32 %9, %10, !dbg !103
    #dbg_value(i32 %11, !36, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !101)
    #dbg_value(float 0xC6293E5940000000, !42, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !101)
    #dbg_value(float 0.000000e+00, !43, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !101)
    #dbg_value(i32 0, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %12 = sext i32 %11 to i64
  %13 = shl nsw i64 %12, 8
  %14 = getelementptr i8, ptr addrspace(1) %0, i64 %13
    #dbg_value(i32 0, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
    #dbg_value(i32 0, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %15 = load float, ptr addrspace(1) %14, align 4, !dbg !105, !tbaa !107
  %16 = fmul contract float %6, %15, !dbg !109
    #dbg_value(i32 1, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %17 = getelementptr i8, ptr addrspace(1) %14, i64 4, !dbg !105
  %18 = load float, ptr addrspace(1) %17, align 4, !dbg !105, !tbaa !107
  %19 = fmul contract float %6, %18, !dbg !109
    #dbg_value(i32 2, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %20 = getelementptr i8, ptr addrspace(1) %14, i64 8, !dbg !105
  %21 = load float, ptr addrspace(1) %20, align 4, !dbg !105, !tbaa !107
  %22 = fmul contract float %6, %21, !dbg !109
    #dbg_value(i32 3, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %23 = getelementptr i8, ptr addrspace(1) %14, i64 12, !dbg !105
  %24 = load float, ptr addrspace(1) %23, align 4, !dbg !105, !tbaa !107
  %25 = fmul contract float %6, %24, !dbg !109
    #dbg_value(i32 4, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %26 = getelementptr i8, ptr addrspace(1) %14, i64 16, !dbg !105
  %27 = load float, ptr addrspace(1) %26, align 4, !dbg !105, !tbaa !107
  %28 = fmul contract float %6, %27, !dbg !109
    #dbg_value(i32 5, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %29 = getelementptr i8, ptr addrspace(1) %14, i64 20, !dbg !105
  %30 = load float, ptr addrspace(1) %29, align 4, !dbg !105, !tbaa !107
  %31 = fmul contract float %6, %30, !dbg !109
    #dbg_value(i32 6, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %32 = getelementptr i8, ptr addrspace(1) %14, i64 24, !dbg !105
  %33 = load float, ptr addrspace(1) %32, align 4, !dbg !105, !tbaa !107
  %34 = fmul contract float %6, %33, !dbg !109
    #dbg_value(i32 7, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %35 = getelementptr i8, ptr addrspace(1) %14, i64 28, !dbg !105
  %36 = load float, ptr addrspace(1) %35, align 4, !dbg !105, !tbaa !107
  %37 = fmul contract float %6, %36, !dbg !109
    #dbg_value(i32 8, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %38 = getelementptr i8, ptr addrspace(1) %14, i64 32, !dbg !105
  %39 = load float, ptr addrspace(1) %38, align 4, !dbg !105, !tbaa !107
  %40 = fmul contract float %6, %39, !dbg !109
    #dbg_value(i32 9, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %41 = getelementptr i8, ptr addrspace(1) %14, i64 36, !dbg !105
  %42 = load float, ptr addrspace(1) %41, align 4, !dbg !105, !tbaa !107
  %43 = fmul contract float %6, %42, !dbg !109
    #dbg_value(i32 10, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %44 = getelementptr i8, ptr addrspace(1) %14, i64 40, !dbg !105
  %45 = load float, ptr addrspace(1) %44, align 4, !dbg !105, !tbaa !107
  %46 = fmul contract float %6, %45, !dbg !109
    #dbg_value(i32 11, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %47 = getelementptr i8, ptr addrspace(1) %14, i64 44, !dbg !105
  %48 = load float, ptr addrspace(1) %47, align 4, !dbg !105, !tbaa !107
  %49 = fmul contract float %6, %48, !dbg !109
    #dbg_value(i32 12, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %50 = getelementptr i8, ptr addrspace(1) %14, i64 48, !dbg !105
  %51 = load float, ptr addrspace(1) %50, align 4, !dbg !105, !tbaa !107
  %52 = fmul contract float %6, %51, !dbg !109
    #dbg_value(i32 13, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %53 = getelementptr i8, ptr addrspace(1) %14, i64 52, !dbg !105
  %54 = load float, ptr addrspace(1) %53, align 4, !dbg !105, !tbaa !107
  %55 = fmul contract float %6, %54, !dbg !109
    #dbg_value(i32 14, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %56 = getelementptr i8, ptr addrspace(1) %14, i64 56, !dbg !105
  %57 = load float, ptr addrspace(1) %56, align 4, !dbg !105, !tbaa !107
  %58 = fmul contract float %6, %57, !dbg !109
    #dbg_value(i32 15, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %59 = getelementptr i8, ptr addrspace(1) %14, i64 60, !dbg !105
  %60 = load float, ptr addrspace(1) %59, align 4, !dbg !105, !tbaa !107
  %61 = fmul contract float %6, %60, !dbg !109
    #dbg_value(i32 16, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %62 = getelementptr i8, ptr addrspace(1) %14, i64 64, !dbg !105
  %63 = load float, ptr addrspace(1) %62, align 4, !dbg !105, !tbaa !107
  %64 = fmul contract float %6, %63, !dbg !109
    #dbg_value(i32 17, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %65 = getelementptr i8, ptr addrspace(1) %14, i64 68, !dbg !105
  %66 = load float, ptr addrspace(1) %65, align 4, !dbg !105, !tbaa !107
  %67 = fmul contract float %6, %66, !dbg !109
    #dbg_value(i32 18, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %68 = getelementptr i8, ptr addrspace(1) %14, i64 72, !dbg !105
  %69 = load float, ptr addrspace(1) %68, align 4, !dbg !105, !tbaa !107
  %70 = fmul contract float %6, %69, !dbg !109
    #dbg_value(i32 19, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %71 = getelementptr i8, ptr addrspace(1) %14, i64 76, !dbg !105
  %72 = load float, ptr addrspace(1) %71, align 4, !dbg !105, !tbaa !107
  %73 = fmul contract float %6, %72, !dbg !109
    #dbg_value(i32 20, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %74 = getelementptr i8, ptr addrspace(1) %14, i64 80, !dbg !105
  %75 = load float, ptr addrspace(1) %74, align 4, !dbg !105, !tbaa !107
  %76 = fmul contract float %6, %75, !dbg !109
    #dbg_value(i32 21, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %77 = getelementptr i8, ptr addrspace(1) %14, i64 84, !dbg !105
  %78 = load float, ptr addrspace(1) %77, align 4, !dbg !105, !tbaa !107
  %79 = fmul contract float %6, %78, !dbg !109
    #dbg_value(i32 22, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %80 = getelementptr i8, ptr addrspace(1) %14, i64 88, !dbg !105
  %81 = load float, ptr addrspace(1) %80, align 4, !dbg !105, !tbaa !107
  %82 = fmul contract float %6, %81, !dbg !109
    #dbg_value(i32 23, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %83 = getelementptr i8, ptr addrspace(1) %14, i64 92, !dbg !105
  %84 = load float, ptr addrspace(1) %83, align 4, !dbg !105, !tbaa !107
  %85 = fmul contract float %6, %84, !dbg !109
    #dbg_value(i32 24, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %86 = getelementptr i8, ptr addrspace(1) %14, i64 96, !dbg !105
  %87 = load float, ptr addrspace(1) %86, align 4, !dbg !105, !tbaa !107
  %88 = fmul contract float %6, %87, !dbg !109
    #dbg_value(i32 25, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %89 = getelementptr i8, ptr addrspace(1) %14, i64 100, !dbg !105
  %90 = load float, ptr addrspace(1) %89, align 4, !dbg !105, !tbaa !107
  %91 = fmul contract float %6, %90, !dbg !109
    #dbg_value(i32 26, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %92 = getelementptr i8, ptr addrspace(1) %14, i64 104, !dbg !105
  %93 = load float, ptr addrspace(1) %92, align 4, !dbg !105, !tbaa !107
  %94 = fmul contract float %6, %93, !dbg !109
    #dbg_value(i32 27, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %95 = getelementptr i8, ptr addrspace(1) %14, i64 108, !dbg !105
  %96 = load float, ptr addrspace(1) %95, align 4, !dbg !105, !tbaa !107
  %97 = fmul contract float %6, %96, !dbg !109
    #dbg_value(i32 28, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %98 = getelementptr i8, ptr addrspace(1) %14, i64 112, !dbg !105
  %99 = load float, ptr addrspace(1) %98, align 4, !dbg !105, !tbaa !107
  %100 = fmul contract float %6, %99, !dbg !109
    #dbg_value(i32 29, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %101 = getelementptr i8, ptr addrspace(1) %14, i64 116, !dbg !105
  %102 = load float, ptr addrspace(1) %101, align 4, !dbg !105, !tbaa !107
  %103 = fmul contract float %6, %102, !dbg !109
    #dbg_value(i32 30, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %104 = getelementptr i8, ptr addrspace(1) %14, i64 120, !dbg !105
  %105 = load float, ptr addrspace(1) %104, align 4, !dbg !105, !tbaa !107
  %106 = fmul contract float %6, %105, !dbg !109
    #dbg_value(i32 31, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %107 = getelementptr i8, ptr addrspace(1) %14, i64 124, !dbg !105
  %108 = load float, ptr addrspace(1) %107, align 4, !dbg !105, !tbaa !107
  %109 = fmul contract float %6, %108, !dbg !109
    #dbg_value(i32 32, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %110 = getelementptr i8, ptr addrspace(1) %14, i64 128, !dbg !105
  %111 = load float, ptr addrspace(1) %110, align 4, !dbg !105, !tbaa !107
  %112 = fmul contract float %6, %111, !dbg !109
    #dbg_value(i32 33, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %113 = getelementptr i8, ptr addrspace(1) %14, i64 132, !dbg !105
  %114 = load float, ptr addrspace(1) %113, align 4, !dbg !105, !tbaa !107
  %115 = fmul contract float %6, %114, !dbg !109
    #dbg_value(i32 34, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %116 = getelementptr i8, ptr addrspace(1) %14, i64 136, !dbg !105
  %117 = load float, ptr addrspace(1) %116, align 4, !dbg !105, !tbaa !107
  %118 = fmul contract float %6, %117, !dbg !109
    #dbg_value(i32 35, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %119 = getelementptr i8, ptr addrspace(1) %14, i64 140, !dbg !105
  %120 = load float, ptr addrspace(1) %119, align 4, !dbg !105, !tbaa !107
  %121 = fmul contract float %6, %120, !dbg !109
    #dbg_value(i32 36, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %122 = getelementptr i8, ptr addrspace(1) %14, i64 144, !dbg !105
  %123 = load float, ptr addrspace(1) %122, align 4, !dbg !105, !tbaa !107
  %124 = fmul contract float %6, %123, !dbg !109
    #dbg_value(i32 37, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %125 = getelementptr i8, ptr addrspace(1) %14, i64 148, !dbg !105
  %126 = load float, ptr addrspace(1) %125, align 4, !dbg !105, !tbaa !107
  %127 = fmul contract float %6, %126, !dbg !109
    #dbg_value(i32 38, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %128 = getelementptr i8, ptr addrspace(1) %14, i64 152, !dbg !105
  %129 = load float, ptr addrspace(1) %128, align 4, !dbg !105, !tbaa !107
  %130 = fmul contract float %6, %129, !dbg !109
    #dbg_value(i32 39, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %131 = getelementptr i8, ptr addrspace(1) %14, i64 156, !dbg !105
  %132 = load float, ptr addrspace(1) %131, align 4, !dbg !105, !tbaa !107
  %133 = fmul contract float %6, %132, !dbg !109
    #dbg_value(i32 40, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %134 = getelementptr i8, ptr addrspace(1) %14, i64 160, !dbg !105
  %135 = load float, ptr addrspace(1) %134, align 4, !dbg !105, !tbaa !107
  %136 = fmul contract float %6, %135, !dbg !109
    #dbg_value(i32 41, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %137 = getelementptr i8, ptr addrspace(1) %14, i64 164, !dbg !105
  %138 = load float, ptr addrspace(1) %137, align 4, !dbg !105, !tbaa !107
  %139 = fmul contract float %6, %138, !dbg !109
    #dbg_value(i32 42, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %140 = getelementptr i8, ptr addrspace(1) %14, i64 168, !dbg !105
  %141 = load float, ptr addrspace(1) %140, align 4, !dbg !105, !tbaa !107
  %142 = fmul contract float %6, %141, !dbg !109
    #dbg_value(i32 43, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %143 = getelementptr i8, ptr addrspace(1) %14, i64 172, !dbg !105
  %144 = load float, ptr addrspace(1) %143, align 4, !dbg !105, !tbaa !107
  %145 = fmul contract float %6, %144, !dbg !109
    #dbg_value(i32 44, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %146 = getelementptr i8, ptr addrspace(1) %14, i64 176, !dbg !105
  %147 = load float, ptr addrspace(1) %146, align 4, !dbg !105, !tbaa !107
  %148 = fmul contract float %6, %147, !dbg !109
    #dbg_value(i32 45, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %149 = getelementptr i8, ptr addrspace(1) %14, i64 180, !dbg !105
  %150 = load float, ptr addrspace(1) %149, align 4, !dbg !105, !tbaa !107
  %151 = fmul contract float %6, %150, !dbg !109
    #dbg_value(i32 46, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %152 = getelementptr i8, ptr addrspace(1) %14, i64 184, !dbg !105
  %153 = load float, ptr addrspace(1) %152, align 4, !dbg !105, !tbaa !107
  %154 = fmul contract float %6, %153, !dbg !109
    #dbg_value(i32 47, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %155 = getelementptr i8, ptr addrspace(1) %14, i64 188, !dbg !105
  %156 = load float, ptr addrspace(1) %155, align 4, !dbg !105, !tbaa !107
  %157 = fmul contract float %6, %156, !dbg !109
    #dbg_value(i32 48, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %158 = getelementptr i8, ptr addrspace(1) %14, i64 192, !dbg !105
  %159 = load float, ptr addrspace(1) %158, align 4, !dbg !105, !tbaa !107
  %160 = fmul contract float %6, %159, !dbg !109
    #dbg_value(i32 49, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %161 = getelementptr i8, ptr addrspace(1) %14, i64 196, !dbg !105
  %162 = load float, ptr addrspace(1) %161, align 4, !dbg !105, !tbaa !107
  %163 = fmul contract float %6, %162, !dbg !109
    #dbg_value(i32 50, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %164 = getelementptr i8, ptr addrspace(1) %14, i64 200, !dbg !105
  %165 = load float, ptr addrspace(1) %164, align 4, !dbg !105, !tbaa !107
  %166 = fmul contract float %6, %165, !dbg !109
    #dbg_value(i32 51, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %167 = getelementptr i8, ptr addrspace(1) %14, i64 204, !dbg !105
  %168 = load float, ptr addrspace(1) %167, align 4, !dbg !105, !tbaa !107
  %169 = fmul contract float %6, %168, !dbg !109
    #dbg_value(i32 52, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %170 = getelementptr i8, ptr addrspace(1) %14, i64 208, !dbg !105
  %171 = load float, ptr addrspace(1) %170, align 4, !dbg !105, !tbaa !107
  %172 = fmul contract float %6, %171, !dbg !109
    #dbg_value(i32 53, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %173 = getelementptr i8, ptr addrspace(1) %14, i64 212, !dbg !105
  %174 = load float, ptr addrspace(1) %173, align 4, !dbg !105, !tbaa !107
  %175 = fmul contract float %6, %174, !dbg !109
    #dbg_value(i32 54, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %176 = getelementptr i8, ptr addrspace(1) %14, i64 216, !dbg !105
    #dbg_value(i32 55, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %177 = load <2 x float>, ptr addrspace(1) %176, align 4, !dbg !105, !tbaa !107
  %178 = insertelement <2 x float> poison, float %6, i64 0, !dbg !109
  %179 = shufflevector <2 x float> %178, <2 x float> poison, <2 x i32> zeroinitializer, !dbg !109
  %180 = fmul contract <2 x float> %179, %177, !dbg !109
    #dbg_value(i32 56, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %181 = getelementptr i8, ptr addrspace(1) %14, i64 224, !dbg !105
    #dbg_value(i32 57, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %182 = load <2 x float>, ptr addrspace(1) %181, align 4, !dbg !105, !tbaa !107
  %183 = fmul contract <2 x float> %179, %182, !dbg !109
    #dbg_value(i32 58, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %184 = getelementptr i8, ptr addrspace(1) %14, i64 232, !dbg !105
    #dbg_value(i32 59, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %185 = load <2 x float>, ptr addrspace(1) %184, align 4, !dbg !105, !tbaa !107
  %186 = fmul contract <2 x float> %179, %185, !dbg !109
    #dbg_value(i32 60, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %187 = getelementptr i8, ptr addrspace(1) %14, i64 240, !dbg !105
    #dbg_value(i32 61, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %188 = load <2 x float>, ptr addrspace(1) %187, align 4, !dbg !105, !tbaa !107
  %189 = fmul contract <2 x float> %179, %188, !dbg !109
    #dbg_value(i32 62, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %190 = getelementptr i8, ptr addrspace(1) %14, i64 248, !dbg !105
    #dbg_value(i32 63, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
  %191 = load <2 x float>, ptr addrspace(1) %190, align 4, !dbg !105, !tbaa !107
  %192 = fmul contract <2 x float> %179, %191, !dbg !109
    #dbg_value(i32 64, !44, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !104)
    #dbg_value(float 0xC6293E5940000000, !42, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !101)
    #dbg_value(float 0.000000e+00, !43, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !101)
    #dbg_value(i32 0, !46, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !110)
  %193 = icmp sgt i32 %5, 0, !dbg !111
  br i1 %193, label %194, label %244, !dbg !112

194:                                              ; preds = %7
  %195 = icmp samesign ult i32 %10, 256
  %196 = getelementptr inbounds nuw float, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 %10
  %197 = getelementptr inbounds nuw float, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 %10
  %198 = extractelement <2 x float> %180, i64 0, !dbg !113
  %199 = extractelement <2 x float> %180, i64 1, !dbg !113
  br label %200, !dbg !112

200:                                              ; preds = %194, %1573
  %201 = phi float [ 0xC6293E5940000000, %194 ], [ %1575, %1573 ]
  %202 = phi float [ 0.000000e+00, %194 ], [ %1574, %1573 ]
  %203 = phi i32 [ 0, %194 ], [ %1608, %1573 ]
  %204 = phi <2 x float> [ zeroinitializer, %194 ], [ %1576, %1573 ], !dbg !115
  %205 = phi <2 x float> [ zeroinitializer, %194 ], [ %1577, %1573 ], !dbg !115
  %206 = phi <2 x float> [ zeroinitializer, %194 ], [ %1578, %1573 ], !dbg !115
  %207 = phi <2 x float> [ zeroinitializer, %194 ], [ %1579, %1573 ], !dbg !115
  %208 = phi <2 x float> [ zeroinitializer, %194 ], [ %1580, %1573 ], !dbg !115
  %209 = phi <2 x float> [ zeroinitializer, %194 ], [ %1581, %1573 ], !dbg !115
  %210 = phi <2 x float> [ zeroinitializer, %194 ], [ %1582, %1573 ], !dbg !115
  %211 = phi <2 x float> [ zeroinitializer, %194 ], [ %1583, %1573 ], !dbg !115
  %212 = phi <2 x float> [ zeroinitializer, %194 ], [ %1584, %1573 ], !dbg !115
  %213 = phi <2 x float> [ zeroinitializer, %194 ], [ %1585, %1573 ], !dbg !115
  %214 = phi <2 x float> [ zeroinitializer, %194 ], [ %1586, %1573 ], !dbg !115
  %215 = phi <2 x float> [ zeroinitializer, %194 ], [ %1587, %1573 ], !dbg !115
  %216 = phi <2 x float> [ zeroinitializer, %194 ], [ %1588, %1573 ], !dbg !115
  %217 = phi <2 x float> [ zeroinitializer, %194 ], [ %1589, %1573 ], !dbg !115
  %218 = phi <2 x float> [ zeroinitializer, %194 ], [ %1590, %1573 ], !dbg !115
  %219 = phi <2 x float> [ zeroinitializer, %194 ], [ %1591, %1573 ], !dbg !115
  %220 = phi <2 x float> [ zeroinitializer, %194 ], [ %1592, %1573 ], !dbg !115
  %221 = phi <2 x float> [ zeroinitializer, %194 ], [ %1593, %1573 ], !dbg !115
  %222 = phi <2 x float> [ zeroinitializer, %194 ], [ %1594, %1573 ], !dbg !115
  %223 = phi <2 x float> [ zeroinitializer, %194 ], [ %1595, %1573 ], !dbg !115
  %224 = phi <2 x float> [ zeroinitializer, %194 ], [ %1596, %1573 ], !dbg !115
  %225 = phi <2 x float> [ zeroinitializer, %194 ], [ %1597, %1573 ], !dbg !115
  %226 = phi <2 x float> [ zeroinitializer, %194 ], [ %1598, %1573 ], !dbg !115
  %227 = phi <2 x float> [ zeroinitializer, %194 ], [ %1599, %1573 ], !dbg !115
  %228 = phi <2 x float> [ zeroinitializer, %194 ], [ %1600, %1573 ], !dbg !115
  %229 = phi <2 x float> [ zeroinitializer, %194 ], [ %1601, %1573 ], !dbg !115
  %230 = phi <2 x float> [ zeroinitializer, %194 ], [ %1602, %1573 ], !dbg !115
  %231 = phi <2 x float> [ zeroinitializer, %194 ], [ %1603, %1573 ], !dbg !115
  %232 = phi <2 x float> [ zeroinitializer, %194 ], [ %1604, %1573 ], !dbg !115
  %233 = phi <2 x float> [ zeroinitializer, %194 ], [ %1605, %1573 ], !dbg !115
  %234 = phi <2 x float> [ zeroinitializer, %194 ], [ %1606, %1573 ], !dbg !115
  %235 = phi <2 x float> [ zeroinitializer, %194 ], [ %1607, %1573 ], !dbg !115
    #dbg_value(float %201, !42, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !101)
    #dbg_value(float %202, !43, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !101)
    #dbg_value(i32 %203, !46, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !110)
    #dbg_value(i32 %10, !48, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !116)
  br i1 %195, label %236, label %349, !dbg !117

236:                                              ; preds = %200
  %237 = shl nsw i32 %203, 6
    #dbg_value(i32 %10, !48, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !116)
  %238 = or disjoint i32 %10, %237, !dbg !118
  %239 = zext nneg i32 %238 to i64, !dbg !121
  %240 = getelementptr inbounds nuw float, ptr addrspace(1) %1, i64 %239, !dbg !121
  %241 = load float, ptr addrspace(1) %240, align 4, !dbg !121, !tbaa !107
  store float %241, ptr addrspace(3) %196, align 4, !dbg !122, !tbaa !107
  %242 = getelementptr inbounds nuw float, ptr addrspace(1) %2, i64 %239, !dbg !123
  %243 = load float, ptr addrspace(1) %242, align 4, !dbg !123, !tbaa !107
  store float %243, ptr addrspace(3) %197, align 4, !dbg !124, !tbaa !107
    #dbg_value(i32 %10, !48, !DIExpression(DW_OP_constu, 256, DW_OP_or, DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef, DW_OP_stack_value), !116)
  br label %349, !dbg !117

244:                                              ; preds = %1573, %7
  %245 = phi float [ 0.000000e+00, %7 ], [ %1574, %1573 ], !dbg !101
  %246 = phi float [ 0xC6293E5940000000, %7 ], [ %1575, %1573 ], !dbg !101
  %247 = phi <2 x float> [ zeroinitializer, %7 ], [ %1576, %1573 ], !dbg !115
  %248 = phi <2 x float> [ zeroinitializer, %7 ], [ %1577, %1573 ], !dbg !115
  %249 = phi <2 x float> [ zeroinitializer, %7 ], [ %1578, %1573 ], !dbg !115
  %250 = phi <2 x float> [ zeroinitializer, %7 ], [ %1579, %1573 ], !dbg !115
  %251 = phi <2 x float> [ zeroinitializer, %7 ], [ %1580, %1573 ], !dbg !115
  %252 = phi <2 x float> [ zeroinitializer, %7 ], [ %1581, %1573 ], !dbg !115
  %253 = phi <2 x float> [ zeroinitializer, %7 ], [ %1582, %1573 ], !dbg !115
  %254 = phi <2 x float> [ zeroinitializer, %7 ], [ %1583, %1573 ], !dbg !115
  %255 = phi <2 x float> [ zeroinitializer, %7 ], [ %1584, %1573 ], !dbg !115
  %256 = phi <2 x float> [ zeroinitializer, %7 ], [ %1585, %1573 ], !dbg !115
  %257 = phi <2 x float> [ zeroinitializer, %7 ], [ %1586, %1573 ], !dbg !115
  %258 = phi <2 x float> [ zeroinitializer, %7 ], [ %1587, %1573 ], !dbg !115
  %259 = phi <2 x float> [ zeroinitializer, %7 ], [ %1588, %1573 ], !dbg !115
  %260 = phi <2 x float> [ zeroinitializer, %7 ], [ %1589, %1573 ], !dbg !115
  %261 = phi <2 x float> [ zeroinitializer, %7 ], [ %1590, %1573 ], !dbg !115
  %262 = phi <2 x float> [ zeroinitializer, %7 ], [ %1591, %1573 ], !dbg !115
  %263 = phi <2 x float> [ zeroinitializer, %7 ], [ %1592, %1573 ], !dbg !115
  %264 = phi <2 x float> [ zeroinitializer, %7 ], [ %1593, %1573 ], !dbg !115
  %265 = phi <2 x float> [ zeroinitializer, %7 ], [ %1594, %1573 ], !dbg !115
  %266 = phi <2 x float> [ zeroinitializer, %7 ], [ %1595, %1573 ], !dbg !115
  %267 = phi <2 x float> [ zeroinitializer, %7 ], [ %1596, %1573 ], !dbg !115
  %268 = phi <2 x float> [ zeroinitializer, %7 ], [ %1597, %1573 ], !dbg !115
  %269 = phi <2 x float> [ zeroinitializer, %7 ], [ %1598, %1573 ], !dbg !115
  %270 = phi <2 x float> [ zeroinitializer, %7 ], [ %1599, %1573 ], !dbg !115
  %271 = phi <2 x float> [ zeroinitializer, %7 ], [ %1600, %1573 ], !dbg !115
  %272 = phi <2 x float> [ zeroinitializer, %7 ], [ %1601, %1573 ], !dbg !115
  %273 = phi <2 x float> [ zeroinitializer, %7 ], [ %1602, %1573 ], !dbg !115
  %274 = phi <2 x float> [ zeroinitializer, %7 ], [ %1603, %1573 ], !dbg !115
  %275 = phi <2 x float> [ zeroinitializer, %7 ], [ %1604, %1573 ], !dbg !115
  %276 = phi <2 x float> [ zeroinitializer, %7 ], [ %1605, %1573 ], !dbg !115
  %277 = phi <2 x float> [ zeroinitializer, %7 ], [ %1606, %1573 ], !dbg !115
  %278 = phi <2 x float> [ zeroinitializer, %7 ], [ %1607, %1573 ], !dbg !115
  %279 = fdiv contract float 1.000000e+00, %245, !dbg !125
    #dbg_value(float %279, !75, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !101)
    #dbg_value(i32 0, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %280 = getelementptr i8, ptr addrspace(1) %3, i64 %13
    #dbg_value(i32 0, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
    #dbg_value(i32 0, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
    #dbg_value(i32 1, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %281 = insertelement <2 x float> poison, float %279, i64 0, !dbg !127
  %282 = shufflevector <2 x float> %281, <2 x float> poison, <2 x i32> zeroinitializer, !dbg !127
  %283 = fmul contract <2 x float> %282, %247, !dbg !127
  store <2 x float> %283, ptr addrspace(1) %280, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 2, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %284 = getelementptr i8, ptr addrspace(1) %280, i64 8, !dbg !130
    #dbg_value(i32 3, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %285 = fmul contract <2 x float> %282, %248, !dbg !127
  store <2 x float> %285, ptr addrspace(1) %284, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 4, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %286 = getelementptr i8, ptr addrspace(1) %280, i64 16, !dbg !130
    #dbg_value(i32 5, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %287 = fmul contract <2 x float> %282, %249, !dbg !127
  store <2 x float> %287, ptr addrspace(1) %286, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 6, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %288 = getelementptr i8, ptr addrspace(1) %280, i64 24, !dbg !130
    #dbg_value(i32 7, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %289 = fmul contract <2 x float> %282, %250, !dbg !127
  store <2 x float> %289, ptr addrspace(1) %288, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 8, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %290 = getelementptr i8, ptr addrspace(1) %280, i64 32, !dbg !130
    #dbg_value(i32 9, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %291 = fmul contract <2 x float> %282, %251, !dbg !127
  store <2 x float> %291, ptr addrspace(1) %290, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 10, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %292 = getelementptr i8, ptr addrspace(1) %280, i64 40, !dbg !130
    #dbg_value(i32 11, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %293 = fmul contract <2 x float> %282, %252, !dbg !127
  store <2 x float> %293, ptr addrspace(1) %292, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 12, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %294 = getelementptr i8, ptr addrspace(1) %280, i64 48, !dbg !130
    #dbg_value(i32 13, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %295 = fmul contract <2 x float> %282, %253, !dbg !127
  store <2 x float> %295, ptr addrspace(1) %294, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 14, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %296 = getelementptr i8, ptr addrspace(1) %280, i64 56, !dbg !130
    #dbg_value(i32 15, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %297 = fmul contract <2 x float> %282, %254, !dbg !127
  store <2 x float> %297, ptr addrspace(1) %296, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 16, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %298 = getelementptr i8, ptr addrspace(1) %280, i64 64, !dbg !130
    #dbg_value(i32 17, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %299 = fmul contract <2 x float> %282, %255, !dbg !127
  store <2 x float> %299, ptr addrspace(1) %298, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 18, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %300 = getelementptr i8, ptr addrspace(1) %280, i64 72, !dbg !130
    #dbg_value(i32 19, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %301 = fmul contract <2 x float> %282, %256, !dbg !127
  store <2 x float> %301, ptr addrspace(1) %300, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 20, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %302 = getelementptr i8, ptr addrspace(1) %280, i64 80, !dbg !130
    #dbg_value(i32 21, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %303 = fmul contract <2 x float> %282, %257, !dbg !127
  store <2 x float> %303, ptr addrspace(1) %302, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 22, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %304 = getelementptr i8, ptr addrspace(1) %280, i64 88, !dbg !130
    #dbg_value(i32 23, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %305 = fmul contract <2 x float> %282, %258, !dbg !127
  store <2 x float> %305, ptr addrspace(1) %304, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 24, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %306 = getelementptr i8, ptr addrspace(1) %280, i64 96, !dbg !130
    #dbg_value(i32 25, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %307 = fmul contract <2 x float> %282, %259, !dbg !127
  store <2 x float> %307, ptr addrspace(1) %306, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 26, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %308 = getelementptr i8, ptr addrspace(1) %280, i64 104, !dbg !130
    #dbg_value(i32 27, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %309 = fmul contract <2 x float> %282, %260, !dbg !127
  store <2 x float> %309, ptr addrspace(1) %308, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 28, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %310 = getelementptr i8, ptr addrspace(1) %280, i64 112, !dbg !130
    #dbg_value(i32 29, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %311 = fmul contract <2 x float> %282, %261, !dbg !127
  store <2 x float> %311, ptr addrspace(1) %310, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 30, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %312 = getelementptr i8, ptr addrspace(1) %280, i64 120, !dbg !130
    #dbg_value(i32 31, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %313 = fmul contract <2 x float> %282, %262, !dbg !127
  store <2 x float> %313, ptr addrspace(1) %312, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 32, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %314 = getelementptr i8, ptr addrspace(1) %280, i64 128, !dbg !130
    #dbg_value(i32 33, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %315 = fmul contract <2 x float> %282, %263, !dbg !127
  store <2 x float> %315, ptr addrspace(1) %314, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 34, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %316 = getelementptr i8, ptr addrspace(1) %280, i64 136, !dbg !130
    #dbg_value(i32 35, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %317 = fmul contract <2 x float> %282, %264, !dbg !127
  store <2 x float> %317, ptr addrspace(1) %316, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 36, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %318 = getelementptr i8, ptr addrspace(1) %280, i64 144, !dbg !130
    #dbg_value(i32 37, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %319 = fmul contract <2 x float> %282, %265, !dbg !127
  store <2 x float> %319, ptr addrspace(1) %318, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 38, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %320 = getelementptr i8, ptr addrspace(1) %280, i64 152, !dbg !130
    #dbg_value(i32 39, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %321 = fmul contract <2 x float> %282, %266, !dbg !127
  store <2 x float> %321, ptr addrspace(1) %320, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 40, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %322 = getelementptr i8, ptr addrspace(1) %280, i64 160, !dbg !130
    #dbg_value(i32 41, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %323 = fmul contract <2 x float> %282, %267, !dbg !127
  store <2 x float> %323, ptr addrspace(1) %322, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 42, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %324 = getelementptr i8, ptr addrspace(1) %280, i64 168, !dbg !130
    #dbg_value(i32 43, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %325 = fmul contract <2 x float> %282, %268, !dbg !127
  store <2 x float> %325, ptr addrspace(1) %324, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 44, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %326 = getelementptr i8, ptr addrspace(1) %280, i64 176, !dbg !130
    #dbg_value(i32 45, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %327 = fmul contract <2 x float> %282, %269, !dbg !127
  store <2 x float> %327, ptr addrspace(1) %326, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 46, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %328 = getelementptr i8, ptr addrspace(1) %280, i64 184, !dbg !130
    #dbg_value(i32 47, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %329 = fmul contract <2 x float> %282, %270, !dbg !127
  store <2 x float> %329, ptr addrspace(1) %328, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 48, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %330 = getelementptr i8, ptr addrspace(1) %280, i64 192, !dbg !130
    #dbg_value(i32 49, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %331 = fmul contract <2 x float> %282, %271, !dbg !127
  store <2 x float> %331, ptr addrspace(1) %330, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 50, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %332 = getelementptr i8, ptr addrspace(1) %280, i64 200, !dbg !130
    #dbg_value(i32 51, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %333 = fmul contract <2 x float> %282, %272, !dbg !127
  store <2 x float> %333, ptr addrspace(1) %332, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 52, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %334 = getelementptr i8, ptr addrspace(1) %280, i64 208, !dbg !130
    #dbg_value(i32 53, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %335 = fmul contract <2 x float> %282, %273, !dbg !127
  store <2 x float> %335, ptr addrspace(1) %334, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 54, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %336 = getelementptr i8, ptr addrspace(1) %280, i64 216, !dbg !130
    #dbg_value(i32 55, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %337 = fmul contract <2 x float> %282, %274, !dbg !127
  store <2 x float> %337, ptr addrspace(1) %336, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 56, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %338 = getelementptr i8, ptr addrspace(1) %280, i64 224, !dbg !130
    #dbg_value(i32 57, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %339 = fmul contract <2 x float> %282, %275, !dbg !127
  store <2 x float> %339, ptr addrspace(1) %338, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 58, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %340 = getelementptr i8, ptr addrspace(1) %280, i64 232, !dbg !130
    #dbg_value(i32 59, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %341 = fmul contract <2 x float> %282, %276, !dbg !127
  store <2 x float> %341, ptr addrspace(1) %340, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 60, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %342 = getelementptr i8, ptr addrspace(1) %280, i64 240, !dbg !130
    #dbg_value(i32 61, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %343 = fmul contract <2 x float> %282, %277, !dbg !127
  store <2 x float> %343, ptr addrspace(1) %342, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 62, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %344 = getelementptr i8, ptr addrspace(1) %280, i64 248, !dbg !130
    #dbg_value(i32 63, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %345 = fmul contract <2 x float> %282, %278, !dbg !127
  store <2 x float> %345, ptr addrspace(1) %344, align 4, !dbg !129, !tbaa !107
    #dbg_value(i32 64, !76, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !126)
  %346 = tail call contract float @llvm.amdgcn.log.f32(float %245), !dbg !131
  %347 = fadd contract float %246, %346, !dbg !132
  %348 = getelementptr inbounds float, ptr addrspace(1) %4, i64 %12, !dbg !133
  store float %347, ptr addrspace(1) %348, align 4, !dbg !134, !tbaa !107
  ret void, !dbg !135

349:                                              ; preds = %236, %200
  fence syncscope("workgroup") release, !dbg !136
  tail call void @llvm.amdgcn.s.barrier(), !dbg !141
  fence syncscope("workgroup") acquire, !dbg !142
  %350 = icmp sgt i32 %203, %11, !dbg !143
  br i1 %350, label %1573, label %351, !dbg !143

351:                                              ; preds = %349
    #dbg_value(i32 0, !59, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !144)
    #dbg_value(float %201, !58, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !145)
    #dbg_value(i32 0, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
    #dbg_value(i32 0, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %352 = load float, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, align 16, !dbg !147, !tbaa !107
  %353 = fmul contract float %16, %352, !dbg !113
  %354 = fadd contract float %353, 0.000000e+00, !dbg !148
    #dbg_value(i32 1, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %355 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 4), align 4, !dbg !147, !tbaa !107
  %356 = fmul contract float %19, %355, !dbg !113
  %357 = fadd contract float %354, %356, !dbg !148
    #dbg_value(i32 2, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %358 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 8), align 8, !dbg !147, !tbaa !107
  %359 = fmul contract float %22, %358, !dbg !113
  %360 = fadd contract float %357, %359, !dbg !148
    #dbg_value(i32 3, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %361 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 12), align 4, !dbg !147, !tbaa !107
  %362 = fmul contract float %25, %361, !dbg !113
  %363 = fadd contract float %360, %362, !dbg !148
    #dbg_value(i32 4, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %364 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 16), align 16, !dbg !147, !tbaa !107
  %365 = fmul contract float %28, %364, !dbg !113
  %366 = fadd contract float %363, %365, !dbg !148
    #dbg_value(i32 5, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %367 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 20), align 4, !dbg !147, !tbaa !107
  %368 = fmul contract float %31, %367, !dbg !113
  %369 = fadd contract float %366, %368, !dbg !148
    #dbg_value(i32 6, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %370 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 24), align 8, !dbg !147, !tbaa !107
  %371 = fmul contract float %34, %370, !dbg !113
  %372 = fadd contract float %369, %371, !dbg !148
    #dbg_value(i32 7, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %373 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 28), align 4, !dbg !147, !tbaa !107
  %374 = fmul contract float %37, %373, !dbg !113
  %375 = fadd contract float %372, %374, !dbg !148
    #dbg_value(i32 8, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %376 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 32), align 16, !dbg !147, !tbaa !107
  %377 = fmul contract float %40, %376, !dbg !113
  %378 = fadd contract float %375, %377, !dbg !148
    #dbg_value(i32 9, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %379 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 36), align 4, !dbg !147, !tbaa !107
  %380 = fmul contract float %43, %379, !dbg !113
  %381 = fadd contract float %378, %380, !dbg !148
    #dbg_value(i32 10, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %382 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 40), align 8, !dbg !147, !tbaa !107
  %383 = fmul contract float %46, %382, !dbg !113
  %384 = fadd contract float %381, %383, !dbg !148
    #dbg_value(i32 11, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %385 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 44), align 4, !dbg !147, !tbaa !107
  %386 = fmul contract float %49, %385, !dbg !113
  %387 = fadd contract float %384, %386, !dbg !148
    #dbg_value(i32 12, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %388 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 48), align 16, !dbg !147, !tbaa !107
  %389 = fmul contract float %52, %388, !dbg !113
  %390 = fadd contract float %387, %389, !dbg !148
    #dbg_value(i32 13, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %391 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 52), align 4, !dbg !147, !tbaa !107
  %392 = fmul contract float %55, %391, !dbg !113
  %393 = fadd contract float %390, %392, !dbg !148
    #dbg_value(i32 14, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %394 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 56), align 8, !dbg !147, !tbaa !107
  %395 = fmul contract float %58, %394, !dbg !113
  %396 = fadd contract float %393, %395, !dbg !148
    #dbg_value(i32 15, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %397 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 60), align 4, !dbg !147, !tbaa !107
  %398 = fmul contract float %61, %397, !dbg !113
  %399 = fadd contract float %396, %398, !dbg !148
    #dbg_value(i32 16, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %400 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 64), align 16, !dbg !147, !tbaa !107
  %401 = fmul contract float %64, %400, !dbg !113
  %402 = fadd contract float %399, %401, !dbg !148
    #dbg_value(i32 17, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %403 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 68), align 4, !dbg !147, !tbaa !107
  %404 = fmul contract float %67, %403, !dbg !113
  %405 = fadd contract float %402, %404, !dbg !148
    #dbg_value(i32 18, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %406 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 72), align 8, !dbg !147, !tbaa !107
  %407 = fmul contract float %70, %406, !dbg !113
  %408 = fadd contract float %405, %407, !dbg !148
    #dbg_value(i32 19, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %409 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 76), align 4, !dbg !147, !tbaa !107
  %410 = fmul contract float %73, %409, !dbg !113
  %411 = fadd contract float %408, %410, !dbg !148
    #dbg_value(i32 20, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %412 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 80), align 16, !dbg !147, !tbaa !107
  %413 = fmul contract float %76, %412, !dbg !113
  %414 = fadd contract float %411, %413, !dbg !148
    #dbg_value(i32 21, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %415 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 84), align 4, !dbg !147, !tbaa !107
  %416 = fmul contract float %79, %415, !dbg !113
  %417 = fadd contract float %414, %416, !dbg !148
    #dbg_value(i32 22, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %418 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 88), align 8, !dbg !147, !tbaa !107
  %419 = fmul contract float %82, %418, !dbg !113
  %420 = fadd contract float %417, %419, !dbg !148
    #dbg_value(i32 23, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %421 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 92), align 4, !dbg !147, !tbaa !107
  %422 = fmul contract float %85, %421, !dbg !113
  %423 = fadd contract float %420, %422, !dbg !148
    #dbg_value(i32 24, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %424 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 96), align 16, !dbg !147, !tbaa !107
  %425 = fmul contract float %88, %424, !dbg !113
  %426 = fadd contract float %423, %425, !dbg !148
    #dbg_value(i32 25, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %427 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 100), align 4, !dbg !147, !tbaa !107
  %428 = fmul contract float %91, %427, !dbg !113
  %429 = fadd contract float %426, %428, !dbg !148
    #dbg_value(i32 26, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %430 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 104), align 8, !dbg !147, !tbaa !107
  %431 = fmul contract float %94, %430, !dbg !113
  %432 = fadd contract float %429, %431, !dbg !148
    #dbg_value(i32 27, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %433 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 108), align 4, !dbg !147, !tbaa !107
  %434 = fmul contract float %97, %433, !dbg !113
  %435 = fadd contract float %432, %434, !dbg !148
    #dbg_value(i32 28, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %436 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 112), align 16, !dbg !147, !tbaa !107
  %437 = fmul contract float %100, %436, !dbg !113
  %438 = fadd contract float %435, %437, !dbg !148
    #dbg_value(i32 29, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %439 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 116), align 4, !dbg !147, !tbaa !107
  %440 = fmul contract float %103, %439, !dbg !113
  %441 = fadd contract float %438, %440, !dbg !148
    #dbg_value(i32 30, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %442 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 120), align 8, !dbg !147, !tbaa !107
  %443 = fmul contract float %106, %442, !dbg !113
  %444 = fadd contract float %441, %443, !dbg !148
    #dbg_value(i32 31, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %445 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 124), align 4, !dbg !147, !tbaa !107
  %446 = fmul contract float %109, %445, !dbg !113
  %447 = fadd contract float %444, %446, !dbg !148
    #dbg_value(i32 32, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %448 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 128), align 16, !dbg !147, !tbaa !107
  %449 = fmul contract float %112, %448, !dbg !113
  %450 = fadd contract float %447, %449, !dbg !148
    #dbg_value(i32 33, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %451 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 132), align 4, !dbg !147, !tbaa !107
  %452 = fmul contract float %115, %451, !dbg !113
  %453 = fadd contract float %450, %452, !dbg !148
    #dbg_value(i32 34, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %454 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 136), align 8, !dbg !147, !tbaa !107
  %455 = fmul contract float %118, %454, !dbg !113
  %456 = fadd contract float %453, %455, !dbg !148
    #dbg_value(i32 35, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %457 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 140), align 4, !dbg !147, !tbaa !107
  %458 = fmul contract float %121, %457, !dbg !113
  %459 = fadd contract float %456, %458, !dbg !148
    #dbg_value(i32 36, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %460 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 144), align 16, !dbg !147, !tbaa !107
  %461 = fmul contract float %124, %460, !dbg !113
  %462 = fadd contract float %459, %461, !dbg !148
    #dbg_value(i32 37, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %463 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 148), align 4, !dbg !147, !tbaa !107
  %464 = fmul contract float %127, %463, !dbg !113
  %465 = fadd contract float %462, %464, !dbg !148
    #dbg_value(i32 38, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %466 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 152), align 8, !dbg !147, !tbaa !107
  %467 = fmul contract float %130, %466, !dbg !113
  %468 = fadd contract float %465, %467, !dbg !148
    #dbg_value(i32 39, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %469 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 156), align 4, !dbg !147, !tbaa !107
  %470 = fmul contract float %133, %469, !dbg !113
  %471 = fadd contract float %468, %470, !dbg !148
    #dbg_value(i32 40, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %472 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 160), align 16, !dbg !147, !tbaa !107
  %473 = fmul contract float %136, %472, !dbg !113
  %474 = fadd contract float %471, %473, !dbg !148
    #dbg_value(i32 41, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %475 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 164), align 4, !dbg !147, !tbaa !107
  %476 = fmul contract float %139, %475, !dbg !113
  %477 = fadd contract float %474, %476, !dbg !148
    #dbg_value(i32 42, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %478 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 168), align 8, !dbg !147, !tbaa !107
  %479 = fmul contract float %142, %478, !dbg !113
  %480 = fadd contract float %477, %479, !dbg !148
    #dbg_value(i32 43, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %481 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 172), align 4, !dbg !147, !tbaa !107
  %482 = fmul contract float %145, %481, !dbg !113
  %483 = fadd contract float %480, %482, !dbg !148
    #dbg_value(i32 44, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %484 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 176), align 16, !dbg !147, !tbaa !107
  %485 = fmul contract float %148, %484, !dbg !113
  %486 = fadd contract float %483, %485, !dbg !148
    #dbg_value(i32 45, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %487 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 180), align 4, !dbg !147, !tbaa !107
  %488 = fmul contract float %151, %487, !dbg !113
  %489 = fadd contract float %486, %488, !dbg !148
    #dbg_value(i32 46, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %490 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 184), align 8, !dbg !147, !tbaa !107
  %491 = fmul contract float %154, %490, !dbg !113
  %492 = fadd contract float %489, %491, !dbg !148
    #dbg_value(i32 47, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %493 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 188), align 4, !dbg !147, !tbaa !107
  %494 = fmul contract float %157, %493, !dbg !113
  %495 = fadd contract float %492, %494, !dbg !148
    #dbg_value(i32 48, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %496 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 192), align 16, !dbg !147, !tbaa !107
  %497 = fmul contract float %160, %496, !dbg !113
  %498 = fadd contract float %495, %497, !dbg !148
    #dbg_value(i32 49, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %499 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 196), align 4, !dbg !147, !tbaa !107
  %500 = fmul contract float %163, %499, !dbg !113
  %501 = fadd contract float %498, %500, !dbg !148
    #dbg_value(i32 50, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %502 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 200), align 8, !dbg !147, !tbaa !107
  %503 = fmul contract float %166, %502, !dbg !113
  %504 = fadd contract float %501, %503, !dbg !148
    #dbg_value(i32 51, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %505 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 204), align 4, !dbg !147, !tbaa !107
  %506 = fmul contract float %169, %505, !dbg !113
  %507 = fadd contract float %504, %506, !dbg !148
    #dbg_value(i32 52, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %508 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 208), align 16, !dbg !147, !tbaa !107
  %509 = fmul contract float %172, %508, !dbg !113
  %510 = fadd contract float %507, %509, !dbg !148
    #dbg_value(i32 53, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %511 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 212), align 4, !dbg !147, !tbaa !107
  %512 = fmul contract float %175, %511, !dbg !113
  %513 = fadd contract float %510, %512, !dbg !148
    #dbg_value(i32 54, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
    #dbg_value(i32 55, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %514 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 216), align 8, !dbg !147, !tbaa !107
  %515 = fmul contract <2 x float> %180, %514, !dbg !113
  %516 = extractelement <2 x float> %515, i64 0, !dbg !148
  %517 = fadd contract float %513, %516, !dbg !148
  %518 = extractelement <2 x float> %515, i64 1, !dbg !148
  %519 = fadd contract float %517, %518, !dbg !148
    #dbg_value(i32 56, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
    #dbg_value(i32 57, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %520 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 224), align 16, !dbg !147, !tbaa !107
  %521 = fmul contract <2 x float> %183, %520, !dbg !113
  %522 = extractelement <2 x float> %521, i64 0, !dbg !148
  %523 = fadd contract float %519, %522, !dbg !148
  %524 = extractelement <2 x float> %521, i64 1, !dbg !148
  %525 = fadd contract float %523, %524, !dbg !148
    #dbg_value(i32 58, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
    #dbg_value(i32 59, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %526 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 232), align 8, !dbg !147, !tbaa !107
  %527 = fmul contract <2 x float> %186, %526, !dbg !113
  %528 = extractelement <2 x float> %527, i64 0, !dbg !148
  %529 = fadd contract float %525, %528, !dbg !148
  %530 = extractelement <2 x float> %527, i64 1, !dbg !148
  %531 = fadd contract float %529, %530, !dbg !148
    #dbg_value(i32 60, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
    #dbg_value(i32 61, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %532 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 240), align 16, !dbg !147, !tbaa !107
  %533 = fmul contract <2 x float> %189, %532, !dbg !113
  %534 = extractelement <2 x float> %533, i64 0, !dbg !148
  %535 = fadd contract float %531, %534, !dbg !148
  %536 = extractelement <2 x float> %533, i64 1, !dbg !148
  %537 = fadd contract float %535, %536, !dbg !148
    #dbg_value(i32 62, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
    #dbg_value(i32 63, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %538 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 248), align 8, !dbg !147, !tbaa !107
  %539 = fmul contract <2 x float> %192, %538, !dbg !113
  %540 = extractelement <2 x float> %539, i64 0, !dbg !148
  %541 = fadd contract float %537, %540, !dbg !148
  %542 = extractelement <2 x float> %539, i64 1, !dbg !148
  %543 = fadd contract float %541, %542, !dbg !148
    #dbg_value(i32 64, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %544 = tail call contract float @llvm.maxnum.f32(float %201, float %543), !dbg !149
    #dbg_value(float %544, !58, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !145)
    #dbg_value(i32 1, !59, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !144)
    #dbg_value(i32 0, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
    #dbg_value(i32 0, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %545 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 256), align 16, !dbg !147, !tbaa !107
  %546 = fmul contract float %16, %545, !dbg !113
  %547 = fadd contract float %546, 0.000000e+00, !dbg !148
    #dbg_value(i32 1, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %548 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 260), align 4, !dbg !147, !tbaa !107
  %549 = fmul contract float %19, %548, !dbg !113
  %550 = fadd contract float %547, %549, !dbg !148
    #dbg_value(i32 2, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %551 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 264), align 8, !dbg !147, !tbaa !107
  %552 = fmul contract float %22, %551, !dbg !113
  %553 = fadd contract float %550, %552, !dbg !148
    #dbg_value(i32 3, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %554 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 268), align 4, !dbg !147, !tbaa !107
  %555 = fmul contract float %25, %554, !dbg !113
  %556 = fadd contract float %553, %555, !dbg !148
    #dbg_value(i32 4, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %557 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 272), align 16, !dbg !147, !tbaa !107
  %558 = fmul contract float %28, %557, !dbg !113
  %559 = fadd contract float %556, %558, !dbg !148
    #dbg_value(i32 5, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %560 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 276), align 4, !dbg !147, !tbaa !107
  %561 = fmul contract float %31, %560, !dbg !113
  %562 = fadd contract float %559, %561, !dbg !148
    #dbg_value(i32 6, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %563 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 280), align 8, !dbg !147, !tbaa !107
  %564 = fmul contract float %34, %563, !dbg !113
  %565 = fadd contract float %562, %564, !dbg !148
    #dbg_value(i32 7, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %566 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 284), align 4, !dbg !147, !tbaa !107
  %567 = fmul contract float %37, %566, !dbg !113
  %568 = fadd contract float %565, %567, !dbg !148
    #dbg_value(i32 8, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %569 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 288), align 16, !dbg !147, !tbaa !107
  %570 = fmul contract float %40, %569, !dbg !113
  %571 = fadd contract float %568, %570, !dbg !148
    #dbg_value(i32 9, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %572 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 292), align 4, !dbg !147, !tbaa !107
  %573 = fmul contract float %43, %572, !dbg !113
  %574 = fadd contract float %571, %573, !dbg !148
    #dbg_value(i32 10, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %575 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 296), align 8, !dbg !147, !tbaa !107
  %576 = fmul contract float %46, %575, !dbg !113
  %577 = fadd contract float %574, %576, !dbg !148
    #dbg_value(i32 11, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %578 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 300), align 4, !dbg !147, !tbaa !107
  %579 = fmul contract float %49, %578, !dbg !113
  %580 = fadd contract float %577, %579, !dbg !148
    #dbg_value(i32 12, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %581 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 304), align 16, !dbg !147, !tbaa !107
  %582 = fmul contract float %52, %581, !dbg !113
  %583 = fadd contract float %580, %582, !dbg !148
    #dbg_value(i32 13, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %584 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 308), align 4, !dbg !147, !tbaa !107
  %585 = fmul contract float %55, %584, !dbg !113
  %586 = fadd contract float %583, %585, !dbg !148
    #dbg_value(i32 14, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %587 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 312), align 8, !dbg !147, !tbaa !107
  %588 = fmul contract float %58, %587, !dbg !113
  %589 = fadd contract float %586, %588, !dbg !148
    #dbg_value(i32 15, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %590 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 316), align 4, !dbg !147, !tbaa !107
  %591 = fmul contract float %61, %590, !dbg !113
  %592 = fadd contract float %589, %591, !dbg !148
    #dbg_value(i32 16, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %593 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 320), align 16, !dbg !147, !tbaa !107
  %594 = fmul contract float %64, %593, !dbg !113
  %595 = fadd contract float %592, %594, !dbg !148
    #dbg_value(i32 17, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %596 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 324), align 4, !dbg !147, !tbaa !107
  %597 = fmul contract float %67, %596, !dbg !113
  %598 = fadd contract float %595, %597, !dbg !148
    #dbg_value(i32 18, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %599 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 328), align 8, !dbg !147, !tbaa !107
  %600 = fmul contract float %70, %599, !dbg !113
  %601 = fadd contract float %598, %600, !dbg !148
    #dbg_value(i32 19, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %602 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 332), align 4, !dbg !147, !tbaa !107
  %603 = fmul contract float %73, %602, !dbg !113
  %604 = fadd contract float %601, %603, !dbg !148
    #dbg_value(i32 20, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %605 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 336), align 16, !dbg !147, !tbaa !107
  %606 = fmul contract float %76, %605, !dbg !113
  %607 = fadd contract float %604, %606, !dbg !148
    #dbg_value(i32 21, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %608 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 340), align 4, !dbg !147, !tbaa !107
  %609 = fmul contract float %79, %608, !dbg !113
  %610 = fadd contract float %607, %609, !dbg !148
    #dbg_value(i32 22, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %611 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 344), align 8, !dbg !147, !tbaa !107
  %612 = fmul contract float %82, %611, !dbg !113
  %613 = fadd contract float %610, %612, !dbg !148
    #dbg_value(i32 23, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %614 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 348), align 4, !dbg !147, !tbaa !107
  %615 = fmul contract float %85, %614, !dbg !113
  %616 = fadd contract float %613, %615, !dbg !148
    #dbg_value(i32 24, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %617 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 352), align 16, !dbg !147, !tbaa !107
  %618 = fmul contract float %88, %617, !dbg !113
  %619 = fadd contract float %616, %618, !dbg !148
    #dbg_value(i32 25, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %620 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 356), align 4, !dbg !147, !tbaa !107
  %621 = fmul contract float %91, %620, !dbg !113
  %622 = fadd contract float %619, %621, !dbg !148
    #dbg_value(i32 26, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %623 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 360), align 8, !dbg !147, !tbaa !107
  %624 = fmul contract float %94, %623, !dbg !113
  %625 = fadd contract float %622, %624, !dbg !148
    #dbg_value(i32 27, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %626 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 364), align 4, !dbg !147, !tbaa !107
  %627 = fmul contract float %97, %626, !dbg !113
  %628 = fadd contract float %625, %627, !dbg !148
    #dbg_value(i32 28, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %629 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 368), align 16, !dbg !147, !tbaa !107
  %630 = fmul contract float %100, %629, !dbg !113
  %631 = fadd contract float %628, %630, !dbg !148
    #dbg_value(i32 29, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %632 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 372), align 4, !dbg !147, !tbaa !107
  %633 = fmul contract float %103, %632, !dbg !113
  %634 = fadd contract float %631, %633, !dbg !148
    #dbg_value(i32 30, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %635 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 376), align 8, !dbg !147, !tbaa !107
  %636 = fmul contract float %106, %635, !dbg !113
  %637 = fadd contract float %634, %636, !dbg !148
    #dbg_value(i32 31, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %638 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 380), align 4, !dbg !147, !tbaa !107
  %639 = fmul contract float %109, %638, !dbg !113
  %640 = fadd contract float %637, %639, !dbg !148
    #dbg_value(i32 32, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %641 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 384), align 16, !dbg !147, !tbaa !107
  %642 = fmul contract float %112, %641, !dbg !113
  %643 = fadd contract float %640, %642, !dbg !148
    #dbg_value(i32 33, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %644 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 388), align 4, !dbg !147, !tbaa !107
  %645 = fmul contract float %115, %644, !dbg !113
  %646 = fadd contract float %643, %645, !dbg !148
    #dbg_value(i32 34, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %647 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 392), align 8, !dbg !147, !tbaa !107
  %648 = fmul contract float %118, %647, !dbg !113
  %649 = fadd contract float %646, %648, !dbg !148
    #dbg_value(i32 35, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %650 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 396), align 4, !dbg !147, !tbaa !107
  %651 = fmul contract float %121, %650, !dbg !113
  %652 = fadd contract float %649, %651, !dbg !148
    #dbg_value(i32 36, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %653 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 400), align 16, !dbg !147, !tbaa !107
  %654 = fmul contract float %124, %653, !dbg !113
  %655 = fadd contract float %652, %654, !dbg !148
    #dbg_value(i32 37, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %656 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 404), align 4, !dbg !147, !tbaa !107
  %657 = fmul contract float %127, %656, !dbg !113
  %658 = fadd contract float %655, %657, !dbg !148
    #dbg_value(i32 38, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %659 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 408), align 8, !dbg !147, !tbaa !107
  %660 = fmul contract float %130, %659, !dbg !113
  %661 = fadd contract float %658, %660, !dbg !148
    #dbg_value(i32 39, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %662 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 412), align 4, !dbg !147, !tbaa !107
  %663 = fmul contract float %133, %662, !dbg !113
  %664 = fadd contract float %661, %663, !dbg !148
    #dbg_value(i32 40, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %665 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 416), align 16, !dbg !147, !tbaa !107
  %666 = fmul contract float %136, %665, !dbg !113
  %667 = fadd contract float %664, %666, !dbg !148
    #dbg_value(i32 41, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %668 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 420), align 4, !dbg !147, !tbaa !107
  %669 = fmul contract float %139, %668, !dbg !113
  %670 = fadd contract float %667, %669, !dbg !148
    #dbg_value(i32 42, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %671 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 424), align 8, !dbg !147, !tbaa !107
  %672 = fmul contract float %142, %671, !dbg !113
  %673 = fadd contract float %670, %672, !dbg !148
    #dbg_value(i32 43, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %674 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 428), align 4, !dbg !147, !tbaa !107
  %675 = fmul contract float %145, %674, !dbg !113
  %676 = fadd contract float %673, %675, !dbg !148
    #dbg_value(i32 44, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %677 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 432), align 16, !dbg !147, !tbaa !107
  %678 = fmul contract float %148, %677, !dbg !113
  %679 = fadd contract float %676, %678, !dbg !148
    #dbg_value(i32 45, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %680 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 436), align 4, !dbg !147, !tbaa !107
  %681 = fmul contract float %151, %680, !dbg !113
  %682 = fadd contract float %679, %681, !dbg !148
    #dbg_value(i32 46, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %683 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 440), align 8, !dbg !147, !tbaa !107
  %684 = fmul contract float %154, %683, !dbg !113
  %685 = fadd contract float %682, %684, !dbg !148
    #dbg_value(i32 47, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %686 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 444), align 4, !dbg !147, !tbaa !107
  %687 = fmul contract float %157, %686, !dbg !113
  %688 = fadd contract float %685, %687, !dbg !148
    #dbg_value(i32 48, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %689 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 448), align 16, !dbg !147, !tbaa !107
  %690 = fmul contract float %160, %689, !dbg !113
  %691 = fadd contract float %688, %690, !dbg !148
    #dbg_value(i32 49, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %692 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 452), align 4, !dbg !147, !tbaa !107
  %693 = fmul contract float %163, %692, !dbg !113
  %694 = fadd contract float %691, %693, !dbg !148
    #dbg_value(i32 50, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %695 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 456), align 8, !dbg !147, !tbaa !107
  %696 = fmul contract float %166, %695, !dbg !113
  %697 = fadd contract float %694, %696, !dbg !148
    #dbg_value(i32 51, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %698 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 460), align 4, !dbg !147, !tbaa !107
  %699 = fmul contract float %169, %698, !dbg !113
  %700 = fadd contract float %697, %699, !dbg !148
    #dbg_value(i32 52, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %701 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 464), align 16, !dbg !147, !tbaa !107
  %702 = fmul contract float %172, %701, !dbg !113
  %703 = fadd contract float %700, %702, !dbg !148
    #dbg_value(i32 53, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %704 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 468), align 4, !dbg !147, !tbaa !107
  %705 = fmul contract float %175, %704, !dbg !113
  %706 = fadd contract float %703, %705, !dbg !148
    #dbg_value(i32 54, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %707 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 472), align 8, !dbg !147, !tbaa !107
  %708 = fmul contract float %198, %707, !dbg !113
  %709 = fadd contract float %706, %708, !dbg !148
    #dbg_value(i32 55, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %710 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 476), align 4, !dbg !147, !tbaa !107
  %711 = fmul contract float %199, %710, !dbg !113
  %712 = fadd contract float %709, %711, !dbg !148
    #dbg_value(i32 56, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
    #dbg_value(i32 57, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %713 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 480), align 16, !dbg !147, !tbaa !107
  %714 = fmul contract <2 x float> %183, %713, !dbg !113
  %715 = extractelement <2 x float> %714, i64 0, !dbg !148
  %716 = fadd contract float %712, %715, !dbg !148
  %717 = extractelement <2 x float> %714, i64 1, !dbg !148
  %718 = fadd contract float %716, %717, !dbg !148
    #dbg_value(i32 58, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
    #dbg_value(i32 59, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %719 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 488), align 8, !dbg !147, !tbaa !107
  %720 = fmul contract <2 x float> %186, %719, !dbg !113
  %721 = extractelement <2 x float> %720, i64 0, !dbg !148
  %722 = fadd contract float %718, %721, !dbg !148
  %723 = extractelement <2 x float> %720, i64 1, !dbg !148
  %724 = fadd contract float %722, %723, !dbg !148
    #dbg_value(i32 60, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
    #dbg_value(i32 61, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %725 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 496), align 16, !dbg !147, !tbaa !107
  %726 = fmul contract <2 x float> %189, %725, !dbg !113
  %727 = extractelement <2 x float> %726, i64 0, !dbg !148
  %728 = fadd contract float %724, %727, !dbg !148
  %729 = extractelement <2 x float> %726, i64 1, !dbg !148
  %730 = fadd contract float %728, %729, !dbg !148
    #dbg_value(i32 62, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
    #dbg_value(i32 63, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %731 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 504), align 8, !dbg !147, !tbaa !107
  %732 = fmul contract <2 x float> %192, %731, !dbg !113
  %733 = extractelement <2 x float> %732, i64 0, !dbg !148
  %734 = fadd contract float %730, %733, !dbg !148
  %735 = extractelement <2 x float> %732, i64 1, !dbg !148
  %736 = fadd contract float %734, %735, !dbg !148
    #dbg_value(i32 64, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %737 = icmp slt i32 %203, %11, !dbg !150
  %738 = select i1 %737, float %736, float 0xC6293E5940000000, !dbg !151
  %739 = tail call contract float @llvm.maxnum.f32(float %544, float %738), !dbg !149
    #dbg_value(float %739, !58, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !145)
    #dbg_value(i32 2, !59, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !144)
    #dbg_value(i32 0, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
    #dbg_value(i32 0, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %740 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 512), align 16, !dbg !147, !tbaa !107
  %741 = fmul contract float %16, %740, !dbg !113
  %742 = fadd contract float %741, 0.000000e+00, !dbg !148
    #dbg_value(i32 1, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %743 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 516), align 4, !dbg !147, !tbaa !107
  %744 = fmul contract float %19, %743, !dbg !113
  %745 = fadd contract float %742, %744, !dbg !148
    #dbg_value(i32 2, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %746 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 520), align 8, !dbg !147, !tbaa !107
  %747 = fmul contract float %22, %746, !dbg !113
  %748 = fadd contract float %745, %747, !dbg !148
    #dbg_value(i32 3, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %749 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 524), align 4, !dbg !147, !tbaa !107
  %750 = fmul contract float %25, %749, !dbg !113
  %751 = fadd contract float %748, %750, !dbg !148
    #dbg_value(i32 4, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %752 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 528), align 16, !dbg !147, !tbaa !107
  %753 = fmul contract float %28, %752, !dbg !113
  %754 = fadd contract float %751, %753, !dbg !148
    #dbg_value(i32 5, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %755 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 532), align 4, !dbg !147, !tbaa !107
  %756 = fmul contract float %31, %755, !dbg !113
  %757 = fadd contract float %754, %756, !dbg !148
    #dbg_value(i32 6, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %758 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 536), align 8, !dbg !147, !tbaa !107
  %759 = fmul contract float %34, %758, !dbg !113
  %760 = fadd contract float %757, %759, !dbg !148
    #dbg_value(i32 7, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %761 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 540), align 4, !dbg !147, !tbaa !107
  %762 = fmul contract float %37, %761, !dbg !113
  %763 = fadd contract float %760, %762, !dbg !148
    #dbg_value(i32 8, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %764 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 544), align 16, !dbg !147, !tbaa !107
  %765 = fmul contract float %40, %764, !dbg !113
  %766 = fadd contract float %763, %765, !dbg !148
    #dbg_value(i32 9, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %767 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 548), align 4, !dbg !147, !tbaa !107
  %768 = fmul contract float %43, %767, !dbg !113
  %769 = fadd contract float %766, %768, !dbg !148
    #dbg_value(i32 10, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %770 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 552), align 8, !dbg !147, !tbaa !107
  %771 = fmul contract float %46, %770, !dbg !113
  %772 = fadd contract float %769, %771, !dbg !148
    #dbg_value(i32 11, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %773 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 556), align 4, !dbg !147, !tbaa !107
  %774 = fmul contract float %49, %773, !dbg !113
  %775 = fadd contract float %772, %774, !dbg !148
    #dbg_value(i32 12, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %776 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 560), align 16, !dbg !147, !tbaa !107
  %777 = fmul contract float %52, %776, !dbg !113
  %778 = fadd contract float %775, %777, !dbg !148
    #dbg_value(i32 13, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %779 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 564), align 4, !dbg !147, !tbaa !107
  %780 = fmul contract float %55, %779, !dbg !113
  %781 = fadd contract float %778, %780, !dbg !148
    #dbg_value(i32 14, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %782 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 568), align 8, !dbg !147, !tbaa !107
  %783 = fmul contract float %58, %782, !dbg !113
  %784 = fadd contract float %781, %783, !dbg !148
    #dbg_value(i32 15, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %785 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 572), align 4, !dbg !147, !tbaa !107
  %786 = fmul contract float %61, %785, !dbg !113
  %787 = fadd contract float %784, %786, !dbg !148
    #dbg_value(i32 16, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %788 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 576), align 16, !dbg !147, !tbaa !107
  %789 = fmul contract float %64, %788, !dbg !113
  %790 = fadd contract float %787, %789, !dbg !148
    #dbg_value(i32 17, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %791 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 580), align 4, !dbg !147, !tbaa !107
  %792 = fmul contract float %67, %791, !dbg !113
  %793 = fadd contract float %790, %792, !dbg !148
    #dbg_value(i32 18, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %794 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 584), align 8, !dbg !147, !tbaa !107
  %795 = fmul contract float %70, %794, !dbg !113
  %796 = fadd contract float %793, %795, !dbg !148
    #dbg_value(i32 19, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %797 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 588), align 4, !dbg !147, !tbaa !107
  %798 = fmul contract float %73, %797, !dbg !113
  %799 = fadd contract float %796, %798, !dbg !148
    #dbg_value(i32 20, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %800 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 592), align 16, !dbg !147, !tbaa !107
  %801 = fmul contract float %76, %800, !dbg !113
  %802 = fadd contract float %799, %801, !dbg !148
    #dbg_value(i32 21, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %803 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 596), align 4, !dbg !147, !tbaa !107
  %804 = fmul contract float %79, %803, !dbg !113
  %805 = fadd contract float %802, %804, !dbg !148
    #dbg_value(i32 22, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %806 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 600), align 8, !dbg !147, !tbaa !107
  %807 = fmul contract float %82, %806, !dbg !113
  %808 = fadd contract float %805, %807, !dbg !148
    #dbg_value(i32 23, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %809 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 604), align 4, !dbg !147, !tbaa !107
  %810 = fmul contract float %85, %809, !dbg !113
  %811 = fadd contract float %808, %810, !dbg !148
    #dbg_value(i32 24, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %812 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 608), align 16, !dbg !147, !tbaa !107
  %813 = fmul contract float %88, %812, !dbg !113
  %814 = fadd contract float %811, %813, !dbg !148
    #dbg_value(i32 25, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %815 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 612), align 4, !dbg !147, !tbaa !107
  %816 = fmul contract float %91, %815, !dbg !113
  %817 = fadd contract float %814, %816, !dbg !148
    #dbg_value(i32 26, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %818 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 616), align 8, !dbg !147, !tbaa !107
  %819 = fmul contract float %94, %818, !dbg !113
  %820 = fadd contract float %817, %819, !dbg !148
    #dbg_value(i32 27, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %821 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 620), align 4, !dbg !147, !tbaa !107
  %822 = fmul contract float %97, %821, !dbg !113
  %823 = fadd contract float %820, %822, !dbg !148
    #dbg_value(i32 28, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %824 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 624), align 16, !dbg !147, !tbaa !107
  %825 = fmul contract float %100, %824, !dbg !113
  %826 = fadd contract float %823, %825, !dbg !148
    #dbg_value(i32 29, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %827 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 628), align 4, !dbg !147, !tbaa !107
  %828 = fmul contract float %103, %827, !dbg !113
  %829 = fadd contract float %826, %828, !dbg !148
    #dbg_value(i32 30, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %830 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 632), align 8, !dbg !147, !tbaa !107
  %831 = fmul contract float %106, %830, !dbg !113
  %832 = fadd contract float %829, %831, !dbg !148
    #dbg_value(i32 31, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %833 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 636), align 4, !dbg !147, !tbaa !107
  %834 = fmul contract float %109, %833, !dbg !113
  %835 = fadd contract float %832, %834, !dbg !148
    #dbg_value(i32 32, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %836 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 640), align 16, !dbg !147, !tbaa !107
  %837 = fmul contract float %112, %836, !dbg !113
  %838 = fadd contract float %835, %837, !dbg !148
    #dbg_value(i32 33, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %839 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 644), align 4, !dbg !147, !tbaa !107
  %840 = fmul contract float %115, %839, !dbg !113
  %841 = fadd contract float %838, %840, !dbg !148
    #dbg_value(i32 34, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %842 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 648), align 8, !dbg !147, !tbaa !107
  %843 = fmul contract float %118, %842, !dbg !113
  %844 = fadd contract float %841, %843, !dbg !148
    #dbg_value(i32 35, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %845 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 652), align 4, !dbg !147, !tbaa !107
  %846 = fmul contract float %121, %845, !dbg !113
  %847 = fadd contract float %844, %846, !dbg !148
    #dbg_value(i32 36, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %848 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 656), align 16, !dbg !147, !tbaa !107
  %849 = fmul contract float %124, %848, !dbg !113
  %850 = fadd contract float %847, %849, !dbg !148
    #dbg_value(i32 37, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %851 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 660), align 4, !dbg !147, !tbaa !107
  %852 = fmul contract float %127, %851, !dbg !113
  %853 = fadd contract float %850, %852, !dbg !148
    #dbg_value(i32 38, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %854 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 664), align 8, !dbg !147, !tbaa !107
  %855 = fmul contract float %130, %854, !dbg !113
  %856 = fadd contract float %853, %855, !dbg !148
    #dbg_value(i32 39, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %857 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 668), align 4, !dbg !147, !tbaa !107
  %858 = fmul contract float %133, %857, !dbg !113
  %859 = fadd contract float %856, %858, !dbg !148
    #dbg_value(i32 40, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %860 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 672), align 16, !dbg !147, !tbaa !107
  %861 = fmul contract float %136, %860, !dbg !113
  %862 = fadd contract float %859, %861, !dbg !148
    #dbg_value(i32 41, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %863 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 676), align 4, !dbg !147, !tbaa !107
  %864 = fmul contract float %139, %863, !dbg !113
  %865 = fadd contract float %862, %864, !dbg !148
    #dbg_value(i32 42, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %866 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 680), align 8, !dbg !147, !tbaa !107
  %867 = fmul contract float %142, %866, !dbg !113
  %868 = fadd contract float %865, %867, !dbg !148
    #dbg_value(i32 43, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %869 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 684), align 4, !dbg !147, !tbaa !107
  %870 = fmul contract float %145, %869, !dbg !113
  %871 = fadd contract float %868, %870, !dbg !148
    #dbg_value(i32 44, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %872 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 688), align 16, !dbg !147, !tbaa !107
  %873 = fmul contract float %148, %872, !dbg !113
  %874 = fadd contract float %871, %873, !dbg !148
    #dbg_value(i32 45, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %875 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 692), align 4, !dbg !147, !tbaa !107
  %876 = fmul contract float %151, %875, !dbg !113
  %877 = fadd contract float %874, %876, !dbg !148
    #dbg_value(i32 46, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %878 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 696), align 8, !dbg !147, !tbaa !107
  %879 = fmul contract float %154, %878, !dbg !113
  %880 = fadd contract float %877, %879, !dbg !148
    #dbg_value(i32 47, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %881 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 700), align 4, !dbg !147, !tbaa !107
  %882 = fmul contract float %157, %881, !dbg !113
  %883 = fadd contract float %880, %882, !dbg !148
    #dbg_value(i32 48, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %884 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 704), align 16, !dbg !147, !tbaa !107
  %885 = fmul contract float %160, %884, !dbg !113
  %886 = fadd contract float %883, %885, !dbg !148
    #dbg_value(i32 49, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %887 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 708), align 4, !dbg !147, !tbaa !107
  %888 = fmul contract float %163, %887, !dbg !113
  %889 = fadd contract float %886, %888, !dbg !148
    #dbg_value(i32 50, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %890 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 712), align 8, !dbg !147, !tbaa !107
  %891 = fmul contract float %166, %890, !dbg !113
  %892 = fadd contract float %889, %891, !dbg !148
    #dbg_value(i32 51, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %893 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 716), align 4, !dbg !147, !tbaa !107
  %894 = fmul contract float %169, %893, !dbg !113
  %895 = fadd contract float %892, %894, !dbg !148
    #dbg_value(i32 52, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %896 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 720), align 16, !dbg !147, !tbaa !107
  %897 = fmul contract float %172, %896, !dbg !113
  %898 = fadd contract float %895, %897, !dbg !148
    #dbg_value(i32 53, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %899 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 724), align 4, !dbg !147, !tbaa !107
  %900 = fmul contract float %175, %899, !dbg !113
  %901 = fadd contract float %898, %900, !dbg !148
    #dbg_value(i32 54, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
    #dbg_value(i32 55, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %902 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 728), align 8, !dbg !147, !tbaa !107
  %903 = fmul contract <2 x float> %180, %902, !dbg !113
  %904 = extractelement <2 x float> %903, i64 0, !dbg !148
  %905 = fadd contract float %901, %904, !dbg !148
  %906 = extractelement <2 x float> %903, i64 1, !dbg !148
  %907 = fadd contract float %905, %906, !dbg !148
    #dbg_value(i32 56, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
    #dbg_value(i32 57, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %908 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 736), align 16, !dbg !147, !tbaa !107
  %909 = fmul contract <2 x float> %183, %908, !dbg !113
  %910 = extractelement <2 x float> %909, i64 0, !dbg !148
  %911 = fadd contract float %907, %910, !dbg !148
  %912 = extractelement <2 x float> %909, i64 1, !dbg !148
  %913 = fadd contract float %911, %912, !dbg !148
    #dbg_value(i32 58, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
    #dbg_value(i32 59, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %914 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 744), align 8, !dbg !147, !tbaa !107
  %915 = fmul contract <2 x float> %186, %914, !dbg !113
  %916 = extractelement <2 x float> %915, i64 0, !dbg !148
  %917 = fadd contract float %913, %916, !dbg !148
  %918 = extractelement <2 x float> %915, i64 1, !dbg !148
  %919 = fadd contract float %917, %918, !dbg !148
    #dbg_value(i32 60, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
    #dbg_value(i32 61, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %920 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 752), align 16, !dbg !147, !tbaa !107
  %921 = fmul contract <2 x float> %189, %920, !dbg !113
  %922 = extractelement <2 x float> %921, i64 0, !dbg !148
  %923 = fadd contract float %919, %922, !dbg !148
  %924 = extractelement <2 x float> %921, i64 1, !dbg !148
  %925 = fadd contract float %923, %924, !dbg !148
    #dbg_value(i32 62, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
    #dbg_value(i32 63, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %926 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 760), align 8, !dbg !147, !tbaa !107
  %927 = fmul contract <2 x float> %192, %926, !dbg !113
  %928 = extractelement <2 x float> %927, i64 0, !dbg !148
  %929 = fadd contract float %925, %928, !dbg !148
  %930 = extractelement <2 x float> %927, i64 1, !dbg !148
  %931 = fadd contract float %929, %930, !dbg !148
    #dbg_value(i32 64, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %932 = or disjoint i32 %203, 2, !dbg !152
  %933 = icmp sgt i32 %932, %11, !dbg !150
  %934 = select i1 %933, float 0xC6293E5940000000, float %931, !dbg !151
  %935 = tail call contract float @llvm.maxnum.f32(float %739, float %934), !dbg !149
    #dbg_value(float %935, !58, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !145)
    #dbg_value(i32 3, !59, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !144)
    #dbg_value(i32 0, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
    #dbg_value(i32 0, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %936 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 768), align 16, !dbg !147, !tbaa !107
  %937 = fmul contract float %16, %936, !dbg !113
  %938 = fadd contract float %937, 0.000000e+00, !dbg !148
    #dbg_value(i32 1, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %939 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 772), align 4, !dbg !147, !tbaa !107
  %940 = fmul contract float %19, %939, !dbg !113
  %941 = fadd contract float %938, %940, !dbg !148
    #dbg_value(i32 2, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %942 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 776), align 8, !dbg !147, !tbaa !107
  %943 = fmul contract float %22, %942, !dbg !113
  %944 = fadd contract float %941, %943, !dbg !148
    #dbg_value(i32 3, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %945 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 780), align 4, !dbg !147, !tbaa !107
  %946 = fmul contract float %25, %945, !dbg !113
  %947 = fadd contract float %944, %946, !dbg !148
    #dbg_value(i32 4, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %948 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 784), align 16, !dbg !147, !tbaa !107
  %949 = fmul contract float %28, %948, !dbg !113
  %950 = fadd contract float %947, %949, !dbg !148
    #dbg_value(i32 5, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %951 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 788), align 4, !dbg !147, !tbaa !107
  %952 = fmul contract float %31, %951, !dbg !113
  %953 = fadd contract float %950, %952, !dbg !148
    #dbg_value(i32 6, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %954 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 792), align 8, !dbg !147, !tbaa !107
  %955 = fmul contract float %34, %954, !dbg !113
  %956 = fadd contract float %953, %955, !dbg !148
    #dbg_value(i32 7, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %957 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 796), align 4, !dbg !147, !tbaa !107
  %958 = fmul contract float %37, %957, !dbg !113
  %959 = fadd contract float %956, %958, !dbg !148
    #dbg_value(i32 8, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %960 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 800), align 16, !dbg !147, !tbaa !107
  %961 = fmul contract float %40, %960, !dbg !113
  %962 = fadd contract float %959, %961, !dbg !148
    #dbg_value(i32 9, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %963 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 804), align 4, !dbg !147, !tbaa !107
  %964 = fmul contract float %43, %963, !dbg !113
  %965 = fadd contract float %962, %964, !dbg !148
    #dbg_value(i32 10, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %966 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 808), align 8, !dbg !147, !tbaa !107
  %967 = fmul contract float %46, %966, !dbg !113
  %968 = fadd contract float %965, %967, !dbg !148
    #dbg_value(i32 11, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %969 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 812), align 4, !dbg !147, !tbaa !107
  %970 = fmul contract float %49, %969, !dbg !113
  %971 = fadd contract float %968, %970, !dbg !148
    #dbg_value(i32 12, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %972 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 816), align 16, !dbg !147, !tbaa !107
  %973 = fmul contract float %52, %972, !dbg !113
  %974 = fadd contract float %971, %973, !dbg !148
    #dbg_value(i32 13, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %975 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 820), align 4, !dbg !147, !tbaa !107
  %976 = fmul contract float %55, %975, !dbg !113
  %977 = fadd contract float %974, %976, !dbg !148
    #dbg_value(i32 14, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %978 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 824), align 8, !dbg !147, !tbaa !107
  %979 = fmul contract float %58, %978, !dbg !113
  %980 = fadd contract float %977, %979, !dbg !148
    #dbg_value(i32 15, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %981 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 828), align 4, !dbg !147, !tbaa !107
  %982 = fmul contract float %61, %981, !dbg !113
  %983 = fadd contract float %980, %982, !dbg !148
    #dbg_value(i32 16, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %984 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 832), align 16, !dbg !147, !tbaa !107
  %985 = fmul contract float %64, %984, !dbg !113
  %986 = fadd contract float %983, %985, !dbg !148
    #dbg_value(i32 17, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %987 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 836), align 4, !dbg !147, !tbaa !107
  %988 = fmul contract float %67, %987, !dbg !113
  %989 = fadd contract float %986, %988, !dbg !148
    #dbg_value(i32 18, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %990 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 840), align 8, !dbg !147, !tbaa !107
  %991 = fmul contract float %70, %990, !dbg !113
  %992 = fadd contract float %989, %991, !dbg !148
    #dbg_value(i32 19, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %993 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 844), align 4, !dbg !147, !tbaa !107
  %994 = fmul contract float %73, %993, !dbg !113
  %995 = fadd contract float %992, %994, !dbg !148
    #dbg_value(i32 20, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %996 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 848), align 16, !dbg !147, !tbaa !107
  %997 = fmul contract float %76, %996, !dbg !113
  %998 = fadd contract float %995, %997, !dbg !148
    #dbg_value(i32 21, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %999 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 852), align 4, !dbg !147, !tbaa !107
  %1000 = fmul contract float %79, %999, !dbg !113
  %1001 = fadd contract float %998, %1000, !dbg !148
    #dbg_value(i32 22, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1002 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 856), align 8, !dbg !147, !tbaa !107
  %1003 = fmul contract float %82, %1002, !dbg !113
  %1004 = fadd contract float %1001, %1003, !dbg !148
    #dbg_value(i32 23, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1005 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 860), align 4, !dbg !147, !tbaa !107
  %1006 = fmul contract float %85, %1005, !dbg !113
  %1007 = fadd contract float %1004, %1006, !dbg !148
    #dbg_value(i32 24, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1008 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 864), align 16, !dbg !147, !tbaa !107
  %1009 = fmul contract float %88, %1008, !dbg !113
  %1010 = fadd contract float %1007, %1009, !dbg !148
    #dbg_value(i32 25, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1011 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 868), align 4, !dbg !147, !tbaa !107
  %1012 = fmul contract float %91, %1011, !dbg !113
  %1013 = fadd contract float %1010, %1012, !dbg !148
    #dbg_value(i32 26, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1014 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 872), align 8, !dbg !147, !tbaa !107
  %1015 = fmul contract float %94, %1014, !dbg !113
  %1016 = fadd contract float %1013, %1015, !dbg !148
    #dbg_value(i32 27, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1017 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 876), align 4, !dbg !147, !tbaa !107
  %1018 = fmul contract float %97, %1017, !dbg !113
  %1019 = fadd contract float %1016, %1018, !dbg !148
    #dbg_value(i32 28, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1020 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 880), align 16, !dbg !147, !tbaa !107
  %1021 = fmul contract float %100, %1020, !dbg !113
  %1022 = fadd contract float %1019, %1021, !dbg !148
    #dbg_value(i32 29, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1023 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 884), align 4, !dbg !147, !tbaa !107
  %1024 = fmul contract float %103, %1023, !dbg !113
  %1025 = fadd contract float %1022, %1024, !dbg !148
    #dbg_value(i32 30, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1026 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 888), align 8, !dbg !147, !tbaa !107
  %1027 = fmul contract float %106, %1026, !dbg !113
  %1028 = fadd contract float %1025, %1027, !dbg !148
    #dbg_value(i32 31, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1029 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 892), align 4, !dbg !147, !tbaa !107
  %1030 = fmul contract float %109, %1029, !dbg !113
  %1031 = fadd contract float %1028, %1030, !dbg !148
    #dbg_value(i32 32, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1032 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 896), align 16, !dbg !147, !tbaa !107
  %1033 = fmul contract float %112, %1032, !dbg !113
  %1034 = fadd contract float %1031, %1033, !dbg !148
    #dbg_value(i32 33, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1035 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 900), align 4, !dbg !147, !tbaa !107
  %1036 = fmul contract float %115, %1035, !dbg !113
  %1037 = fadd contract float %1034, %1036, !dbg !148
    #dbg_value(i32 34, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1038 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 904), align 8, !dbg !147, !tbaa !107
  %1039 = fmul contract float %118, %1038, !dbg !113
  %1040 = fadd contract float %1037, %1039, !dbg !148
    #dbg_value(i32 35, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1041 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 908), align 4, !dbg !147, !tbaa !107
  %1042 = fmul contract float %121, %1041, !dbg !113
  %1043 = fadd contract float %1040, %1042, !dbg !148
    #dbg_value(i32 36, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1044 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 912), align 16, !dbg !147, !tbaa !107
  %1045 = fmul contract float %124, %1044, !dbg !113
  %1046 = fadd contract float %1043, %1045, !dbg !148
    #dbg_value(i32 37, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1047 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 916), align 4, !dbg !147, !tbaa !107
  %1048 = fmul contract float %127, %1047, !dbg !113
  %1049 = fadd contract float %1046, %1048, !dbg !148
    #dbg_value(i32 38, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1050 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 920), align 8, !dbg !147, !tbaa !107
  %1051 = fmul contract float %130, %1050, !dbg !113
  %1052 = fadd contract float %1049, %1051, !dbg !148
    #dbg_value(i32 39, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1053 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 924), align 4, !dbg !147, !tbaa !107
  %1054 = fmul contract float %133, %1053, !dbg !113
  %1055 = fadd contract float %1052, %1054, !dbg !148
    #dbg_value(i32 40, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1056 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 928), align 16, !dbg !147, !tbaa !107
  %1057 = fmul contract float %136, %1056, !dbg !113
  %1058 = fadd contract float %1055, %1057, !dbg !148
    #dbg_value(i32 41, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1059 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 932), align 4, !dbg !147, !tbaa !107
  %1060 = fmul contract float %139, %1059, !dbg !113
  %1061 = fadd contract float %1058, %1060, !dbg !148
    #dbg_value(i32 42, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1062 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 936), align 8, !dbg !147, !tbaa !107
  %1063 = fmul contract float %142, %1062, !dbg !113
  %1064 = fadd contract float %1061, %1063, !dbg !148
    #dbg_value(i32 43, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1065 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 940), align 4, !dbg !147, !tbaa !107
  %1066 = fmul contract float %145, %1065, !dbg !113
  %1067 = fadd contract float %1064, %1066, !dbg !148
    #dbg_value(i32 44, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1068 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 944), align 16, !dbg !147, !tbaa !107
  %1069 = fmul contract float %148, %1068, !dbg !113
  %1070 = fadd contract float %1067, %1069, !dbg !148
    #dbg_value(i32 45, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1071 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 948), align 4, !dbg !147, !tbaa !107
  %1072 = fmul contract float %151, %1071, !dbg !113
  %1073 = fadd contract float %1070, %1072, !dbg !148
    #dbg_value(i32 46, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1074 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 952), align 8, !dbg !147, !tbaa !107
  %1075 = fmul contract float %154, %1074, !dbg !113
  %1076 = fadd contract float %1073, %1075, !dbg !148
    #dbg_value(i32 47, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1077 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 956), align 4, !dbg !147, !tbaa !107
  %1078 = fmul contract float %157, %1077, !dbg !113
  %1079 = fadd contract float %1076, %1078, !dbg !148
    #dbg_value(i32 48, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1080 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 960), align 16, !dbg !147, !tbaa !107
  %1081 = fmul contract float %160, %1080, !dbg !113
  %1082 = fadd contract float %1079, %1081, !dbg !148
    #dbg_value(i32 49, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1083 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 964), align 4, !dbg !147, !tbaa !107
  %1084 = fmul contract float %163, %1083, !dbg !113
  %1085 = fadd contract float %1082, %1084, !dbg !148
    #dbg_value(i32 50, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1086 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 968), align 8, !dbg !147, !tbaa !107
  %1087 = fmul contract float %166, %1086, !dbg !113
  %1088 = fadd contract float %1085, %1087, !dbg !148
    #dbg_value(i32 51, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1089 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 972), align 4, !dbg !147, !tbaa !107
  %1090 = fmul contract float %169, %1089, !dbg !113
  %1091 = fadd contract float %1088, %1090, !dbg !148
    #dbg_value(i32 52, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1092 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 976), align 16, !dbg !147, !tbaa !107
  %1093 = fmul contract float %172, %1092, !dbg !113
  %1094 = fadd contract float %1091, %1093, !dbg !148
    #dbg_value(i32 53, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1095 = load float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 980), align 4, !dbg !147, !tbaa !107
  %1096 = fmul contract float %175, %1095, !dbg !113
  %1097 = fadd contract float %1094, %1096, !dbg !148
    #dbg_value(i32 54, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
    #dbg_value(i32 55, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1098 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 984), align 8, !dbg !147, !tbaa !107
  %1099 = fmul contract <2 x float> %180, %1098, !dbg !113
  %1100 = extractelement <2 x float> %1099, i64 0, !dbg !148
  %1101 = fadd contract float %1097, %1100, !dbg !148
  %1102 = extractelement <2 x float> %1099, i64 1, !dbg !148
  %1103 = fadd contract float %1101, %1102, !dbg !148
    #dbg_value(i32 56, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
    #dbg_value(i32 57, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1104 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 992), align 16, !dbg !147, !tbaa !107
  %1105 = fmul contract <2 x float> %183, %1104, !dbg !113
  %1106 = extractelement <2 x float> %1105, i64 0, !dbg !148
  %1107 = fadd contract float %1103, %1106, !dbg !148
  %1108 = extractelement <2 x float> %1105, i64 1, !dbg !148
  %1109 = fadd contract float %1107, %1108, !dbg !148
    #dbg_value(i32 58, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
    #dbg_value(i32 59, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1110 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 1000), align 8, !dbg !147, !tbaa !107
  %1111 = fmul contract <2 x float> %186, %1110, !dbg !113
  %1112 = extractelement <2 x float> %1111, i64 0, !dbg !148
  %1113 = fadd contract float %1109, %1112, !dbg !148
  %1114 = extractelement <2 x float> %1111, i64 1, !dbg !148
  %1115 = fadd contract float %1113, %1114, !dbg !148
    #dbg_value(i32 60, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
    #dbg_value(i32 61, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1116 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 1008), align 16, !dbg !147, !tbaa !107
  %1117 = fmul contract <2 x float> %189, %1116, !dbg !113
  %1118 = extractelement <2 x float> %1117, i64 0, !dbg !148
  %1119 = fadd contract float %1115, %1118, !dbg !148
  %1120 = extractelement <2 x float> %1117, i64 1, !dbg !148
  %1121 = fadd contract float %1119, %1120, !dbg !148
    #dbg_value(i32 62, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
    #dbg_value(i32 63, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1122 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sk, i32 1016), align 8, !dbg !147, !tbaa !107
  %1123 = fmul contract <2 x float> %192, %1122, !dbg !113
  %1124 = extractelement <2 x float> %1123, i64 0, !dbg !148
  %1125 = fadd contract float %1121, %1124, !dbg !148
  %1126 = extractelement <2 x float> %1123, i64 1, !dbg !148
  %1127 = fadd contract float %1125, %1126, !dbg !148
    #dbg_value(i32 64, !61, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !146)
  %1128 = or disjoint i32 %203, 3, !dbg !152
  %1129 = icmp sgt i32 %1128, %11, !dbg !150
  %1130 = select i1 %1129, float 0xC6293E5940000000, float %1127, !dbg !151
  %1131 = tail call contract float @llvm.maxnum.f32(float %935, float %1130), !dbg !149
    #dbg_value(float %1131, !58, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !145)
    #dbg_value(i32 4, !59, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !144)
  %1132 = fsub contract float %201, %1131, !dbg !153
  %1133 = tail call contract float @llvm.amdgcn.exp2.f32(float %1132), !dbg !154
    #dbg_value(float %1133, !65, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !145)
    #dbg_value(float %1131, !42, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !101)
    #dbg_value(float %1134, !43, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !101)
    #dbg_value(i32 0, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 0, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 1, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 2, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 3, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 4, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 5, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 6, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 7, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 8, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 9, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 10, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 11, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 12, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 13, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 14, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 15, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 16, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 17, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 18, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 19, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 20, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 21, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 22, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 23, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 24, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 25, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 26, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 27, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 28, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 29, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 30, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 31, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 32, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 33, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 34, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 35, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 36, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 37, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 38, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 39, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 40, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 41, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 42, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 43, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 44, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 45, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 46, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 47, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 48, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 49, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 50, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 51, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 52, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 53, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 54, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 55, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 56, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 57, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 58, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 59, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 60, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 61, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 62, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 63, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
    #dbg_value(i32 64, !66, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !155)
  %1134 = fmul contract float %202, %1133, !dbg !156
    #dbg_value(float %1134, !43, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !101)
    #dbg_value(i32 0, !68, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !157)
  %1135 = fsub contract float %543, %1131, !dbg !158
  %1136 = tail call contract float @llvm.amdgcn.exp2.f32(float %1135), !dbg !159
    #dbg_value(float %1136, !70, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !160)
    #dbg_value(float %1137, !43, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !101)
    #dbg_value(i32 0, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 0, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 1, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 2, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 3, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 4, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 5, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 6, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 7, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 8, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 9, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 10, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 11, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 12, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 13, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 14, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 15, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 16, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 17, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 18, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 19, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 20, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 21, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 22, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 23, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 24, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 25, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 26, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 27, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 28, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 29, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 30, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 31, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 32, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 33, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 34, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 35, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 36, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 37, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 38, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 39, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 40, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 41, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 42, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 43, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 44, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 45, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 46, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 47, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 48, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 49, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 50, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 51, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 52, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 53, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 54, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 55, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 56, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 57, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 58, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 59, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 60, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 61, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 62, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 63, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 64, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1137 = fadd contract float %1134, %1136, !dbg !162
    #dbg_value(float %1137, !43, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !101)
    #dbg_value(i32 1, !68, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !157)
  %1138 = fsub contract float %738, %1131, !dbg !158
  %1139 = tail call contract float @llvm.amdgcn.exp2.f32(float %1138), !dbg !159
    #dbg_value(float %1139, !70, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !160)
    #dbg_value(float %1140, !43, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !101)
    #dbg_value(i32 0, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 0, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 1, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 2, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 3, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 4, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 5, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 6, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 7, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 8, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 9, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 10, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 11, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 12, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 13, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 14, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 15, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 16, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 17, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 18, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 19, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 20, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 21, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 22, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 23, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 24, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 25, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 26, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 27, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 28, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 29, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 30, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 31, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 32, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 33, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 34, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 35, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 36, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 37, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 38, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 39, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 40, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 41, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 42, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 43, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 44, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 45, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 46, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 47, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 48, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 49, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 50, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 51, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 52, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 53, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 54, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 55, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 56, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 57, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 58, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 59, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 60, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 61, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 62, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 63, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 64, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1140 = fadd contract float %1137, %1139, !dbg !162
    #dbg_value(float %1140, !43, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !101)
    #dbg_value(i32 2, !68, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !157)
  %1141 = fsub contract float %934, %1131, !dbg !158
  %1142 = tail call contract float @llvm.amdgcn.exp2.f32(float %1141), !dbg !159
    #dbg_value(float %1142, !70, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !160)
    #dbg_value(float %1143, !43, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !101)
    #dbg_value(i32 0, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 0, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 1, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 2, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 3, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 4, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 5, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 6, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 7, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 8, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 9, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 10, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 11, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 12, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 13, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 14, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 15, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 16, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 17, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 18, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 19, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 20, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 21, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 22, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 23, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 24, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 25, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 26, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 27, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 28, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 29, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 30, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 31, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 32, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 33, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 34, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 35, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 36, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 37, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 38, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 39, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 40, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 41, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 42, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 43, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 44, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 45, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 46, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 47, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 48, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 49, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 50, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 51, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 52, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 53, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 54, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 55, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 56, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 57, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 58, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 59, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 60, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 61, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 62, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 63, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 64, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1143 = fadd contract float %1140, %1142, !dbg !162
    #dbg_value(float %1143, !43, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !101)
    #dbg_value(i32 3, !68, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !157)
  %1144 = fsub contract float %1130, %1131, !dbg !158
  %1145 = tail call contract float @llvm.amdgcn.exp2.f32(float %1144), !dbg !159
  %1146 = insertelement <2 x float> poison, float %1133, i64 0, !dbg !163
  %1147 = shufflevector <2 x float> %1146, <2 x float> poison, <2 x i32> zeroinitializer, !dbg !163
  %1148 = fmul contract <2 x float> %1147, %204, !dbg !163
  %1149 = load <2 x float>, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, align 16, !dbg !165, !tbaa !107
  %1150 = insertelement <2 x float> poison, float %1136, i64 0, !dbg !167
  %1151 = shufflevector <2 x float> %1150, <2 x float> poison, <2 x i32> zeroinitializer, !dbg !167
  %1152 = fmul contract <2 x float> %1151, %1149, !dbg !167
  %1153 = fadd contract <2 x float> %1148, %1152, !dbg !168
  %1154 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 256), align 16, !dbg !165, !tbaa !107
  %1155 = insertelement <2 x float> poison, float %1139, i64 0, !dbg !167
  %1156 = shufflevector <2 x float> %1155, <2 x float> poison, <2 x i32> zeroinitializer, !dbg !167
  %1157 = fmul contract <2 x float> %1156, %1154, !dbg !167
  %1158 = fadd contract <2 x float> %1153, %1157, !dbg !168
  %1159 = insertelement <2 x float> poison, float %1142, i64 0, !dbg !167
  %1160 = shufflevector <2 x float> %1159, <2 x float> poison, <2 x i32> zeroinitializer, !dbg !167
    #dbg_value(float %1145, !70, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !160)
    #dbg_value(float %1572, !43, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !101)
    #dbg_value(i32 0, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 0, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 1, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1161 = insertelement <2 x float> poison, float %1145, i64 0, !dbg !167
  %1162 = shufflevector <2 x float> %1161, <2 x float> poison, <2 x i32> zeroinitializer, !dbg !167
  %1163 = fmul contract <2 x float> %1147, %205, !dbg !163
  %1164 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 8), align 8, !dbg !165, !tbaa !107
  %1165 = fmul contract <2 x float> %1151, %1164, !dbg !167
  %1166 = fadd contract <2 x float> %1163, %1165, !dbg !168
  %1167 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 264), align 8, !dbg !165, !tbaa !107
  %1168 = fmul contract <2 x float> %1156, %1167, !dbg !167
  %1169 = fadd contract <2 x float> %1166, %1168, !dbg !168
    #dbg_value(i32 2, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 3, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1170 = fmul contract <2 x float> %1147, %206, !dbg !163
  %1171 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 16), align 16, !dbg !165, !tbaa !107
  %1172 = fmul contract <2 x float> %1151, %1171, !dbg !167
  %1173 = fadd contract <2 x float> %1170, %1172, !dbg !168
  %1174 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 272), align 16, !dbg !165, !tbaa !107
  %1175 = fmul contract <2 x float> %1156, %1174, !dbg !167
  %1176 = fadd contract <2 x float> %1173, %1175, !dbg !168
    #dbg_value(i32 4, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 5, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1177 = fmul contract <2 x float> %1147, %207, !dbg !163
  %1178 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 24), align 8, !dbg !165, !tbaa !107
  %1179 = fmul contract <2 x float> %1151, %1178, !dbg !167
  %1180 = fadd contract <2 x float> %1177, %1179, !dbg !168
  %1181 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 280), align 8, !dbg !165, !tbaa !107
  %1182 = fmul contract <2 x float> %1156, %1181, !dbg !167
  %1183 = fadd contract <2 x float> %1180, %1182, !dbg !168
    #dbg_value(i32 6, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 7, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1184 = fmul contract <2 x float> %1147, %208, !dbg !163
  %1185 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 32), align 16, !dbg !165, !tbaa !107
  %1186 = fmul contract <2 x float> %1151, %1185, !dbg !167
  %1187 = fadd contract <2 x float> %1184, %1186, !dbg !168
  %1188 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 288), align 16, !dbg !165, !tbaa !107
  %1189 = fmul contract <2 x float> %1156, %1188, !dbg !167
  %1190 = fadd contract <2 x float> %1187, %1189, !dbg !168
    #dbg_value(i32 8, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 9, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1191 = fmul contract <2 x float> %1147, %209, !dbg !163
  %1192 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 40), align 8, !dbg !165, !tbaa !107
  %1193 = fmul contract <2 x float> %1151, %1192, !dbg !167
  %1194 = fadd contract <2 x float> %1191, %1193, !dbg !168
  %1195 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 296), align 8, !dbg !165, !tbaa !107
  %1196 = fmul contract <2 x float> %1156, %1195, !dbg !167
  %1197 = fadd contract <2 x float> %1194, %1196, !dbg !168
    #dbg_value(i32 10, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 11, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1198 = fmul contract <2 x float> %1147, %210, !dbg !163
  %1199 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 48), align 16, !dbg !165, !tbaa !107
  %1200 = fmul contract <2 x float> %1151, %1199, !dbg !167
  %1201 = fadd contract <2 x float> %1198, %1200, !dbg !168
  %1202 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 304), align 16, !dbg !165, !tbaa !107
  %1203 = fmul contract <2 x float> %1156, %1202, !dbg !167
  %1204 = fadd contract <2 x float> %1201, %1203, !dbg !168
    #dbg_value(i32 12, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 13, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1205 = fmul contract <2 x float> %1147, %211, !dbg !163
  %1206 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 56), align 8, !dbg !165, !tbaa !107
  %1207 = fmul contract <2 x float> %1151, %1206, !dbg !167
  %1208 = fadd contract <2 x float> %1205, %1207, !dbg !168
  %1209 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 312), align 8, !dbg !165, !tbaa !107
  %1210 = fmul contract <2 x float> %1156, %1209, !dbg !167
  %1211 = fadd contract <2 x float> %1208, %1210, !dbg !168
    #dbg_value(i32 14, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 15, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1212 = fmul contract <2 x float> %1147, %212, !dbg !163
  %1213 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 64), align 16, !dbg !165, !tbaa !107
  %1214 = fmul contract <2 x float> %1151, %1213, !dbg !167
  %1215 = fadd contract <2 x float> %1212, %1214, !dbg !168
  %1216 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 320), align 16, !dbg !165, !tbaa !107
  %1217 = fmul contract <2 x float> %1156, %1216, !dbg !167
  %1218 = fadd contract <2 x float> %1215, %1217, !dbg !168
    #dbg_value(i32 16, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 17, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1219 = fmul contract <2 x float> %1147, %213, !dbg !163
  %1220 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 72), align 8, !dbg !165, !tbaa !107
  %1221 = fmul contract <2 x float> %1151, %1220, !dbg !167
  %1222 = fadd contract <2 x float> %1219, %1221, !dbg !168
  %1223 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 328), align 8, !dbg !165, !tbaa !107
  %1224 = fmul contract <2 x float> %1156, %1223, !dbg !167
  %1225 = fadd contract <2 x float> %1222, %1224, !dbg !168
    #dbg_value(i32 18, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 19, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1226 = fmul contract <2 x float> %1147, %214, !dbg !163
  %1227 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 80), align 16, !dbg !165, !tbaa !107
  %1228 = fmul contract <2 x float> %1151, %1227, !dbg !167
  %1229 = fadd contract <2 x float> %1226, %1228, !dbg !168
  %1230 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 336), align 16, !dbg !165, !tbaa !107
  %1231 = fmul contract <2 x float> %1156, %1230, !dbg !167
  %1232 = fadd contract <2 x float> %1229, %1231, !dbg !168
    #dbg_value(i32 20, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 21, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1233 = fmul contract <2 x float> %1147, %215, !dbg !163
  %1234 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 88), align 8, !dbg !165, !tbaa !107
  %1235 = fmul contract <2 x float> %1151, %1234, !dbg !167
  %1236 = fadd contract <2 x float> %1233, %1235, !dbg !168
  %1237 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 344), align 8, !dbg !165, !tbaa !107
  %1238 = fmul contract <2 x float> %1156, %1237, !dbg !167
  %1239 = fadd contract <2 x float> %1236, %1238, !dbg !168
    #dbg_value(i32 22, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 23, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1240 = fmul contract <2 x float> %1147, %216, !dbg !163
  %1241 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 96), align 16, !dbg !165, !tbaa !107
  %1242 = fmul contract <2 x float> %1151, %1241, !dbg !167
  %1243 = fadd contract <2 x float> %1240, %1242, !dbg !168
  %1244 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 352), align 16, !dbg !165, !tbaa !107
  %1245 = fmul contract <2 x float> %1156, %1244, !dbg !167
  %1246 = fadd contract <2 x float> %1243, %1245, !dbg !168
    #dbg_value(i32 24, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 25, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1247 = fmul contract <2 x float> %1147, %217, !dbg !163
  %1248 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 104), align 8, !dbg !165, !tbaa !107
  %1249 = fmul contract <2 x float> %1151, %1248, !dbg !167
  %1250 = fadd contract <2 x float> %1247, %1249, !dbg !168
  %1251 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 360), align 8, !dbg !165, !tbaa !107
  %1252 = fmul contract <2 x float> %1156, %1251, !dbg !167
  %1253 = fadd contract <2 x float> %1250, %1252, !dbg !168
    #dbg_value(i32 26, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 27, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1254 = fmul contract <2 x float> %1147, %218, !dbg !163
  %1255 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 112), align 16, !dbg !165, !tbaa !107
  %1256 = fmul contract <2 x float> %1151, %1255, !dbg !167
  %1257 = fadd contract <2 x float> %1254, %1256, !dbg !168
  %1258 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 368), align 16, !dbg !165, !tbaa !107
  %1259 = fmul contract <2 x float> %1156, %1258, !dbg !167
  %1260 = fadd contract <2 x float> %1257, %1259, !dbg !168
    #dbg_value(i32 28, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 29, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1261 = fmul contract <2 x float> %1147, %219, !dbg !163
  %1262 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 120), align 8, !dbg !165, !tbaa !107
  %1263 = fmul contract <2 x float> %1151, %1262, !dbg !167
  %1264 = fadd contract <2 x float> %1261, %1263, !dbg !168
  %1265 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 376), align 8, !dbg !165, !tbaa !107
  %1266 = fmul contract <2 x float> %1156, %1265, !dbg !167
  %1267 = fadd contract <2 x float> %1264, %1266, !dbg !168
    #dbg_value(i32 30, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 31, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1268 = fmul contract <2 x float> %1147, %220, !dbg !163
  %1269 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 128), align 16, !dbg !165, !tbaa !107
  %1270 = fmul contract <2 x float> %1151, %1269, !dbg !167
  %1271 = fadd contract <2 x float> %1268, %1270, !dbg !168
    #dbg_value(i32 32, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 33, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1272 = fmul contract <2 x float> %1147, %221, !dbg !163
  %1273 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 136), align 8, !dbg !165, !tbaa !107
  %1274 = fmul contract <2 x float> %1151, %1273, !dbg !167
  %1275 = fadd contract <2 x float> %1272, %1274, !dbg !168
    #dbg_value(i32 34, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 35, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1276 = fmul contract <2 x float> %1147, %222, !dbg !163
  %1277 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 144), align 16, !dbg !165, !tbaa !107
  %1278 = fmul contract <2 x float> %1151, %1277, !dbg !167
  %1279 = fadd contract <2 x float> %1276, %1278, !dbg !168
    #dbg_value(i32 36, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 37, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1280 = fmul contract <2 x float> %1147, %223, !dbg !163
  %1281 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 152), align 8, !dbg !165, !tbaa !107
  %1282 = fmul contract <2 x float> %1151, %1281, !dbg !167
  %1283 = fadd contract <2 x float> %1280, %1282, !dbg !168
    #dbg_value(i32 38, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 39, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1284 = fmul contract <2 x float> %1147, %224, !dbg !163
  %1285 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 160), align 16, !dbg !165, !tbaa !107
  %1286 = fmul contract <2 x float> %1151, %1285, !dbg !167
  %1287 = fadd contract <2 x float> %1284, %1286, !dbg !168
    #dbg_value(i32 40, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 41, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1288 = fmul contract <2 x float> %1147, %225, !dbg !163
  %1289 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 168), align 8, !dbg !165, !tbaa !107
  %1290 = fmul contract <2 x float> %1151, %1289, !dbg !167
  %1291 = fadd contract <2 x float> %1288, %1290, !dbg !168
    #dbg_value(i32 42, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 43, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1292 = fmul contract <2 x float> %1147, %226, !dbg !163
  %1293 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 176), align 16, !dbg !165, !tbaa !107
  %1294 = fmul contract <2 x float> %1151, %1293, !dbg !167
  %1295 = fadd contract <2 x float> %1292, %1294, !dbg !168
    #dbg_value(i32 44, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 45, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1296 = fmul contract <2 x float> %1147, %227, !dbg !163
  %1297 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 184), align 8, !dbg !165, !tbaa !107
  %1298 = fmul contract <2 x float> %1151, %1297, !dbg !167
  %1299 = fadd contract <2 x float> %1296, %1298, !dbg !168
    #dbg_value(i32 46, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 47, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1300 = fmul contract <2 x float> %1147, %228, !dbg !163
  %1301 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 192), align 16, !dbg !165, !tbaa !107
  %1302 = fmul contract <2 x float> %1151, %1301, !dbg !167
  %1303 = fadd contract <2 x float> %1300, %1302, !dbg !168
    #dbg_value(i32 48, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 49, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1304 = fmul contract <2 x float> %1147, %229, !dbg !163
  %1305 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 200), align 8, !dbg !165, !tbaa !107
  %1306 = fmul contract <2 x float> %1151, %1305, !dbg !167
  %1307 = fadd contract <2 x float> %1304, %1306, !dbg !168
    #dbg_value(i32 50, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 51, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1308 = fmul contract <2 x float> %1147, %230, !dbg !163
  %1309 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 208), align 16, !dbg !165, !tbaa !107
  %1310 = fmul contract <2 x float> %1151, %1309, !dbg !167
  %1311 = fadd contract <2 x float> %1308, %1310, !dbg !168
    #dbg_value(i32 52, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 53, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1312 = fmul contract <2 x float> %1147, %231, !dbg !163
  %1313 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 216), align 8, !dbg !165, !tbaa !107
  %1314 = fmul contract <2 x float> %1151, %1313, !dbg !167
  %1315 = fadd contract <2 x float> %1312, %1314, !dbg !168
    #dbg_value(i32 54, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 55, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1316 = fmul contract <2 x float> %1147, %232, !dbg !163
  %1317 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 224), align 16, !dbg !165, !tbaa !107
  %1318 = fmul contract <2 x float> %1151, %1317, !dbg !167
  %1319 = fadd contract <2 x float> %1316, %1318, !dbg !168
    #dbg_value(i32 56, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 57, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1320 = fmul contract <2 x float> %1147, %233, !dbg !163
  %1321 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 232), align 8, !dbg !165, !tbaa !107
  %1322 = fmul contract <2 x float> %1151, %1321, !dbg !167
  %1323 = fadd contract <2 x float> %1320, %1322, !dbg !168
    #dbg_value(i32 58, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 59, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1324 = fmul contract <2 x float> %1147, %234, !dbg !163
  %1325 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 240), align 16, !dbg !165, !tbaa !107
  %1326 = fmul contract <2 x float> %1151, %1325, !dbg !167
  %1327 = fadd contract <2 x float> %1324, %1326, !dbg !168
    #dbg_value(i32 60, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 61, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1328 = fmul contract <2 x float> %1147, %235, !dbg !163
  %1329 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 248), align 8, !dbg !165, !tbaa !107
  %1330 = fmul contract <2 x float> %1151, %1329, !dbg !167
  %1331 = fadd contract <2 x float> %1328, %1330, !dbg !168
  %1332 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 504), align 8, !dbg !165, !tbaa !107
  %1333 = fmul contract <2 x float> %1156, %1332, !dbg !167
  %1334 = fadd contract <2 x float> %1331, %1333, !dbg !168
  %1335 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 496), align 16, !dbg !165, !tbaa !107
  %1336 = fmul contract <2 x float> %1156, %1335, !dbg !167
  %1337 = fadd contract <2 x float> %1327, %1336, !dbg !168
  %1338 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 488), align 8, !dbg !165, !tbaa !107
  %1339 = fmul contract <2 x float> %1156, %1338, !dbg !167
  %1340 = fadd contract <2 x float> %1323, %1339, !dbg !168
  %1341 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 480), align 16, !dbg !165, !tbaa !107
  %1342 = fmul contract <2 x float> %1156, %1341, !dbg !167
  %1343 = fadd contract <2 x float> %1319, %1342, !dbg !168
  %1344 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 472), align 8, !dbg !165, !tbaa !107
  %1345 = fmul contract <2 x float> %1156, %1344, !dbg !167
  %1346 = fadd contract <2 x float> %1315, %1345, !dbg !168
  %1347 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 464), align 16, !dbg !165, !tbaa !107
  %1348 = fmul contract <2 x float> %1156, %1347, !dbg !167
  %1349 = fadd contract <2 x float> %1311, %1348, !dbg !168
  %1350 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 456), align 8, !dbg !165, !tbaa !107
  %1351 = fmul contract <2 x float> %1156, %1350, !dbg !167
  %1352 = fadd contract <2 x float> %1307, %1351, !dbg !168
  %1353 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 448), align 16, !dbg !165, !tbaa !107
  %1354 = fmul contract <2 x float> %1156, %1353, !dbg !167
  %1355 = fadd contract <2 x float> %1303, %1354, !dbg !168
  %1356 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 440), align 8, !dbg !165, !tbaa !107
  %1357 = fmul contract <2 x float> %1156, %1356, !dbg !167
  %1358 = fadd contract <2 x float> %1299, %1357, !dbg !168
  %1359 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 432), align 16, !dbg !165, !tbaa !107
  %1360 = fmul contract <2 x float> %1156, %1359, !dbg !167
  %1361 = fadd contract <2 x float> %1295, %1360, !dbg !168
  %1362 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 424), align 8, !dbg !165, !tbaa !107
  %1363 = fmul contract <2 x float> %1156, %1362, !dbg !167
  %1364 = fadd contract <2 x float> %1291, %1363, !dbg !168
  %1365 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 416), align 16, !dbg !165, !tbaa !107
  %1366 = fmul contract <2 x float> %1156, %1365, !dbg !167
  %1367 = fadd contract <2 x float> %1287, %1366, !dbg !168
  %1368 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 408), align 8, !dbg !165, !tbaa !107
  %1369 = fmul contract <2 x float> %1156, %1368, !dbg !167
  %1370 = fadd contract <2 x float> %1283, %1369, !dbg !168
  %1371 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 400), align 16, !dbg !165, !tbaa !107
  %1372 = fmul contract <2 x float> %1156, %1371, !dbg !167
  %1373 = fadd contract <2 x float> %1279, %1372, !dbg !168
  %1374 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 392), align 8, !dbg !165, !tbaa !107
  %1375 = fmul contract <2 x float> %1156, %1374, !dbg !167
  %1376 = fadd contract <2 x float> %1275, %1375, !dbg !168
  %1377 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 384), align 16, !dbg !165, !tbaa !107
  %1378 = fmul contract <2 x float> %1156, %1377, !dbg !167
  %1379 = fadd contract <2 x float> %1271, %1378, !dbg !168
  %1380 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 632), align 8, !dbg !165, !tbaa !107
  %1381 = fmul contract <2 x float> %1160, %1380, !dbg !167
  %1382 = fadd contract <2 x float> %1267, %1381, !dbg !168
  %1383 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 624), align 16, !dbg !165, !tbaa !107
  %1384 = fmul contract <2 x float> %1160, %1383, !dbg !167
  %1385 = fadd contract <2 x float> %1260, %1384, !dbg !168
  %1386 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 616), align 8, !dbg !165, !tbaa !107
  %1387 = fmul contract <2 x float> %1160, %1386, !dbg !167
  %1388 = fadd contract <2 x float> %1253, %1387, !dbg !168
  %1389 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 608), align 16, !dbg !165, !tbaa !107
  %1390 = fmul contract <2 x float> %1160, %1389, !dbg !167
  %1391 = fadd contract <2 x float> %1246, %1390, !dbg !168
  %1392 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 600), align 8, !dbg !165, !tbaa !107
  %1393 = fmul contract <2 x float> %1160, %1392, !dbg !167
  %1394 = fadd contract <2 x float> %1239, %1393, !dbg !168
  %1395 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 592), align 16, !dbg !165, !tbaa !107
  %1396 = fmul contract <2 x float> %1160, %1395, !dbg !167
  %1397 = fadd contract <2 x float> %1232, %1396, !dbg !168
  %1398 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 584), align 8, !dbg !165, !tbaa !107
  %1399 = fmul contract <2 x float> %1160, %1398, !dbg !167
  %1400 = fadd contract <2 x float> %1225, %1399, !dbg !168
  %1401 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 576), align 16, !dbg !165, !tbaa !107
  %1402 = fmul contract <2 x float> %1160, %1401, !dbg !167
  %1403 = fadd contract <2 x float> %1218, %1402, !dbg !168
  %1404 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 568), align 8, !dbg !165, !tbaa !107
  %1405 = fmul contract <2 x float> %1160, %1404, !dbg !167
  %1406 = fadd contract <2 x float> %1211, %1405, !dbg !168
  %1407 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 560), align 16, !dbg !165, !tbaa !107
  %1408 = fmul contract <2 x float> %1160, %1407, !dbg !167
  %1409 = fadd contract <2 x float> %1204, %1408, !dbg !168
  %1410 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 552), align 8, !dbg !165, !tbaa !107
  %1411 = fmul contract <2 x float> %1160, %1410, !dbg !167
  %1412 = fadd contract <2 x float> %1197, %1411, !dbg !168
  %1413 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 544), align 16, !dbg !165, !tbaa !107
  %1414 = fmul contract <2 x float> %1160, %1413, !dbg !167
  %1415 = fadd contract <2 x float> %1190, %1414, !dbg !168
  %1416 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 536), align 8, !dbg !165, !tbaa !107
  %1417 = fmul contract <2 x float> %1160, %1416, !dbg !167
  %1418 = fadd contract <2 x float> %1183, %1417, !dbg !168
  %1419 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 528), align 16, !dbg !165, !tbaa !107
  %1420 = fmul contract <2 x float> %1160, %1419, !dbg !167
  %1421 = fadd contract <2 x float> %1176, %1420, !dbg !168
  %1422 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 520), align 8, !dbg !165, !tbaa !107
  %1423 = fmul contract <2 x float> %1160, %1422, !dbg !167
  %1424 = fadd contract <2 x float> %1169, %1423, !dbg !168
  %1425 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 512), align 16, !dbg !165, !tbaa !107
  %1426 = fmul contract <2 x float> %1160, %1425, !dbg !167
  %1427 = fadd contract <2 x float> %1158, %1426, !dbg !168
  %1428 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 640), align 16, !dbg !165, !tbaa !107
  %1429 = fmul contract <2 x float> %1160, %1428, !dbg !167
  %1430 = fadd contract <2 x float> %1379, %1429, !dbg !168
  %1431 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 648), align 8, !dbg !165, !tbaa !107
  %1432 = fmul contract <2 x float> %1160, %1431, !dbg !167
  %1433 = fadd contract <2 x float> %1376, %1432, !dbg !168
  %1434 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 656), align 16, !dbg !165, !tbaa !107
  %1435 = fmul contract <2 x float> %1160, %1434, !dbg !167
  %1436 = fadd contract <2 x float> %1373, %1435, !dbg !168
  %1437 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 664), align 8, !dbg !165, !tbaa !107
  %1438 = fmul contract <2 x float> %1160, %1437, !dbg !167
  %1439 = fadd contract <2 x float> %1370, %1438, !dbg !168
  %1440 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 672), align 16, !dbg !165, !tbaa !107
  %1441 = fmul contract <2 x float> %1160, %1440, !dbg !167
  %1442 = fadd contract <2 x float> %1367, %1441, !dbg !168
  %1443 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 680), align 8, !dbg !165, !tbaa !107
  %1444 = fmul contract <2 x float> %1160, %1443, !dbg !167
  %1445 = fadd contract <2 x float> %1364, %1444, !dbg !168
  %1446 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 688), align 16, !dbg !165, !tbaa !107
  %1447 = fmul contract <2 x float> %1160, %1446, !dbg !167
  %1448 = fadd contract <2 x float> %1361, %1447, !dbg !168
  %1449 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 696), align 8, !dbg !165, !tbaa !107
  %1450 = fmul contract <2 x float> %1160, %1449, !dbg !167
  %1451 = fadd contract <2 x float> %1358, %1450, !dbg !168
  %1452 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 704), align 16, !dbg !165, !tbaa !107
  %1453 = fmul contract <2 x float> %1160, %1452, !dbg !167
  %1454 = fadd contract <2 x float> %1355, %1453, !dbg !168
  %1455 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 712), align 8, !dbg !165, !tbaa !107
  %1456 = fmul contract <2 x float> %1160, %1455, !dbg !167
  %1457 = fadd contract <2 x float> %1352, %1456, !dbg !168
  %1458 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 720), align 16, !dbg !165, !tbaa !107
  %1459 = fmul contract <2 x float> %1160, %1458, !dbg !167
  %1460 = fadd contract <2 x float> %1349, %1459, !dbg !168
  %1461 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 728), align 8, !dbg !165, !tbaa !107
  %1462 = fmul contract <2 x float> %1160, %1461, !dbg !167
  %1463 = fadd contract <2 x float> %1346, %1462, !dbg !168
  %1464 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 736), align 16, !dbg !165, !tbaa !107
  %1465 = fmul contract <2 x float> %1160, %1464, !dbg !167
  %1466 = fadd contract <2 x float> %1343, %1465, !dbg !168
  %1467 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 744), align 8, !dbg !165, !tbaa !107
  %1468 = fmul contract <2 x float> %1160, %1467, !dbg !167
  %1469 = fadd contract <2 x float> %1340, %1468, !dbg !168
  %1470 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 752), align 16, !dbg !165, !tbaa !107
  %1471 = fmul contract <2 x float> %1160, %1470, !dbg !167
  %1472 = fadd contract <2 x float> %1337, %1471, !dbg !168
  %1473 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 760), align 8, !dbg !165, !tbaa !107
  %1474 = fmul contract <2 x float> %1160, %1473, !dbg !167
  %1475 = fadd contract <2 x float> %1334, %1474, !dbg !168
  %1476 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 768), align 16, !dbg !165, !tbaa !107
  %1477 = fmul contract <2 x float> %1162, %1476, !dbg !167
  %1478 = fadd contract <2 x float> %1427, %1477, !dbg !168
  %1479 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 776), align 8, !dbg !165, !tbaa !107
  %1480 = fmul contract <2 x float> %1162, %1479, !dbg !167
  %1481 = fadd contract <2 x float> %1424, %1480, !dbg !168
  %1482 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 784), align 16, !dbg !165, !tbaa !107
  %1483 = fmul contract <2 x float> %1162, %1482, !dbg !167
  %1484 = fadd contract <2 x float> %1421, %1483, !dbg !168
  %1485 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 792), align 8, !dbg !165, !tbaa !107
  %1486 = fmul contract <2 x float> %1162, %1485, !dbg !167
  %1487 = fadd contract <2 x float> %1418, %1486, !dbg !168
  %1488 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 800), align 16, !dbg !165, !tbaa !107
  %1489 = fmul contract <2 x float> %1162, %1488, !dbg !167
  %1490 = fadd contract <2 x float> %1415, %1489, !dbg !168
  %1491 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 808), align 8, !dbg !165, !tbaa !107
  %1492 = fmul contract <2 x float> %1162, %1491, !dbg !167
  %1493 = fadd contract <2 x float> %1412, %1492, !dbg !168
  %1494 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 816), align 16, !dbg !165, !tbaa !107
  %1495 = fmul contract <2 x float> %1162, %1494, !dbg !167
  %1496 = fadd contract <2 x float> %1409, %1495, !dbg !168
  %1497 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 824), align 8, !dbg !165, !tbaa !107
  %1498 = fmul contract <2 x float> %1162, %1497, !dbg !167
  %1499 = fadd contract <2 x float> %1406, %1498, !dbg !168
  %1500 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 832), align 16, !dbg !165, !tbaa !107
  %1501 = fmul contract <2 x float> %1162, %1500, !dbg !167
  %1502 = fadd contract <2 x float> %1403, %1501, !dbg !168
  %1503 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 840), align 8, !dbg !165, !tbaa !107
  %1504 = fmul contract <2 x float> %1162, %1503, !dbg !167
  %1505 = fadd contract <2 x float> %1400, %1504, !dbg !168
  %1506 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 848), align 16, !dbg !165, !tbaa !107
  %1507 = fmul contract <2 x float> %1162, %1506, !dbg !167
  %1508 = fadd contract <2 x float> %1397, %1507, !dbg !168
  %1509 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 856), align 8, !dbg !165, !tbaa !107
  %1510 = fmul contract <2 x float> %1162, %1509, !dbg !167
  %1511 = fadd contract <2 x float> %1394, %1510, !dbg !168
  %1512 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 864), align 16, !dbg !165, !tbaa !107
  %1513 = fmul contract <2 x float> %1162, %1512, !dbg !167
  %1514 = fadd contract <2 x float> %1391, %1513, !dbg !168
  %1515 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 872), align 8, !dbg !165, !tbaa !107
  %1516 = fmul contract <2 x float> %1162, %1515, !dbg !167
  %1517 = fadd contract <2 x float> %1388, %1516, !dbg !168
  %1518 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 880), align 16, !dbg !165, !tbaa !107
  %1519 = fmul contract <2 x float> %1162, %1518, !dbg !167
  %1520 = fadd contract <2 x float> %1385, %1519, !dbg !168
  %1521 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 888), align 8, !dbg !165, !tbaa !107
  %1522 = fmul contract <2 x float> %1162, %1521, !dbg !167
  %1523 = fadd contract <2 x float> %1382, %1522, !dbg !168
  %1524 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 896), align 16, !dbg !165, !tbaa !107
  %1525 = fmul contract <2 x float> %1162, %1524, !dbg !167
  %1526 = fadd contract <2 x float> %1430, %1525, !dbg !168
  %1527 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 904), align 8, !dbg !165, !tbaa !107
  %1528 = fmul contract <2 x float> %1162, %1527, !dbg !167
  %1529 = fadd contract <2 x float> %1433, %1528, !dbg !168
  %1530 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 912), align 16, !dbg !165, !tbaa !107
  %1531 = fmul contract <2 x float> %1162, %1530, !dbg !167
  %1532 = fadd contract <2 x float> %1436, %1531, !dbg !168
  %1533 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 920), align 8, !dbg !165, !tbaa !107
  %1534 = fmul contract <2 x float> %1162, %1533, !dbg !167
  %1535 = fadd contract <2 x float> %1439, %1534, !dbg !168
  %1536 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 928), align 16, !dbg !165, !tbaa !107
  %1537 = fmul contract <2 x float> %1162, %1536, !dbg !167
  %1538 = fadd contract <2 x float> %1442, %1537, !dbg !168
  %1539 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 936), align 8, !dbg !165, !tbaa !107
  %1540 = fmul contract <2 x float> %1162, %1539, !dbg !167
  %1541 = fadd contract <2 x float> %1445, %1540, !dbg !168
  %1542 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 944), align 16, !dbg !165, !tbaa !107
  %1543 = fmul contract <2 x float> %1162, %1542, !dbg !167
  %1544 = fadd contract <2 x float> %1448, %1543, !dbg !168
  %1545 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 952), align 8, !dbg !165, !tbaa !107
  %1546 = fmul contract <2 x float> %1162, %1545, !dbg !167
  %1547 = fadd contract <2 x float> %1451, %1546, !dbg !168
  %1548 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 960), align 16, !dbg !165, !tbaa !107
  %1549 = fmul contract <2 x float> %1162, %1548, !dbg !167
  %1550 = fadd contract <2 x float> %1454, %1549, !dbg !168
  %1551 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 968), align 8, !dbg !165, !tbaa !107
  %1552 = fmul contract <2 x float> %1162, %1551, !dbg !167
  %1553 = fadd contract <2 x float> %1457, %1552, !dbg !168
  %1554 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 976), align 16, !dbg !165, !tbaa !107
  %1555 = fmul contract <2 x float> %1162, %1554, !dbg !167
  %1556 = fadd contract <2 x float> %1460, %1555, !dbg !168
  %1557 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 984), align 8, !dbg !165, !tbaa !107
  %1558 = fmul contract <2 x float> %1162, %1557, !dbg !167
  %1559 = fadd contract <2 x float> %1463, %1558, !dbg !168
  %1560 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 992), align 16, !dbg !165, !tbaa !107
  %1561 = fmul contract <2 x float> %1162, %1560, !dbg !167
  %1562 = fadd contract <2 x float> %1466, %1561, !dbg !168
  %1563 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 1000), align 8, !dbg !165, !tbaa !107
  %1564 = fmul contract <2 x float> %1162, %1563, !dbg !167
  %1565 = fadd contract <2 x float> %1469, %1564, !dbg !168
  %1566 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 1008), align 16, !dbg !165, !tbaa !107
  %1567 = fmul contract <2 x float> %1162, %1566, !dbg !167
  %1568 = fadd contract <2 x float> %1472, %1567, !dbg !168
    #dbg_value(i32 62, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
    #dbg_value(i32 63, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1569 = load <2 x float>, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZL6attendILi64ELi4EEvPKfS1_S1_PfS2_ifE2sv, i32 1016), align 8, !dbg !165, !tbaa !107
  %1570 = fmul contract <2 x float> %1162, %1569, !dbg !167
  %1571 = fadd contract <2 x float> %1475, %1570, !dbg !168
    #dbg_value(i32 64, !73, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !161)
  %1572 = fadd contract float %1143, %1145, !dbg !162
    #dbg_value(float %1572, !43, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !101)
    #dbg_value(i32 4, !68, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !157)
  br label %1573, !dbg !169

1573:                                             ; preds = %351, %349
  %1574 = phi float [ %202, %349 ], [ %1572, %351 ], !dbg !101
  %1575 = phi float [ %201, %349 ], [ %1131, %351 ], !dbg !101
  %1576 = phi <2 x float> [ %204, %349 ], [ %1478, %351 ], !dbg !101
  %1577 = phi <2 x float> [ %205, %349 ], [ %1481, %351 ], !dbg !101
  %1578 = phi <2 x float> [ %206, %349 ], [ %1484, %351 ], !dbg !101
  %1579 = phi <2 x float> [ %207, %349 ], [ %1487, %351 ], !dbg !101
  %1580 = phi <2 x float> [ %208, %349 ], [ %1490, %351 ], !dbg !101
  %1581 = phi <2 x float> [ %209, %349 ], [ %1493, %351 ], !dbg !101
  %1582 = phi <2 x float> [ %210, %349 ], [ %1496, %351 ], !dbg !101
  %1583 = phi <2 x float> [ %211, %349 ], [ %1499, %351 ], !dbg !101
  %1584 = phi <2 x float> [ %212, %349 ], [ %1502, %351 ], !dbg !101
  %1585 = phi <2 x float> [ %213, %349 ], [ %1505, %351 ], !dbg !101
  %1586 = phi <2 x float> [ %214, %349 ], [ %1508, %351 ], !dbg !101
  %1587 = phi <2 x float> [ %215, %349 ], [ %1511, %351 ], !dbg !101
  %1588 = phi <2 x float> [ %216, %349 ], [ %1514, %351 ], !dbg !101
  %1589 = phi <2 x float> [ %217, %349 ], [ %1517, %351 ], !dbg !101
  %1590 = phi <2 x float> [ %218, %349 ], [ %1520, %351 ], !dbg !101
  %1591 = phi <2 x float> [ %219, %349 ], [ %1523, %351 ], !dbg !101
  %1592 = phi <2 x float> [ %220, %349 ], [ %1526, %351 ], !dbg !101
  %1593 = phi <2 x float> [ %221, %349 ], [ %1529, %351 ], !dbg !101
  %1594 = phi <2 x float> [ %222, %349 ], [ %1532, %351 ], !dbg !101
  %1595 = phi <2 x float> [ %223, %349 ], [ %1535, %351 ], !dbg !101
  %1596 = phi <2 x float> [ %224, %349 ], [ %1538, %351 ], !dbg !101
  %1597 = phi <2 x float> [ %225, %349 ], [ %1541, %351 ], !dbg !101
  %1598 = phi <2 x float> [ %226, %349 ], [ %1544, %351 ], !dbg !101
  %1599 = phi <2 x float> [ %227, %349 ], [ %1547, %351 ], !dbg !101
  %1600 = phi <2 x float> [ %228, %349 ], [ %1550, %351 ], !dbg !101
  %1601 = phi <2 x float> [ %229, %349 ], [ %1553, %351 ], !dbg !101
  %1602 = phi <2 x float> [ %230, %349 ], [ %1556, %351 ], !dbg !101
  %1603 = phi <2 x float> [ %231, %349 ], [ %1559, %351 ], !dbg !101
  %1604 = phi <2 x float> [ %232, %349 ], [ %1562, %351 ], !dbg !101
  %1605 = phi <2 x float> [ %233, %349 ], [ %1565, %351 ], !dbg !101
  %1606 = phi <2 x float> [ %234, %349 ], [ %1568, %351 ], !dbg !101
  %1607 = phi <2 x float> [ %235, %349 ], [ %1571, %351 ], !dbg !101
    #dbg_value(float %1575, !42, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !101)
    #dbg_value(float %1574, !43, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !101)
  fence syncscope("workgroup") release, !dbg !169
  tail call void @llvm.amdgcn.s.barrier(), !dbg !171
  fence syncscope("workgroup") acquire, !dbg !172
  %1608 = add nuw nsw i32 %203, 4, !dbg !173
    #dbg_value(i32 %1608, !46, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !110)
  %1609 = icmp slt i32 %1608, %5, !dbg !111
  br i1 %1609, label %200, label %244, !dbg !112, !llvm.loop !174
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.maxnum.f32(float, float) #2

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.amdgcn.exp2.f32(float) #2

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.amdgcn.log.f32(float) #2

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #3

attributes #0 = { convergent mustprogress nofree norecurse nounwind "amdgpu-agpr-alloc"="0" "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-waves-per-eu"="4" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx942" "target-features"="+16-bit-insts,+atomic-buffer-global-pk-add-f16-insts,+atomic-ds-pk-add-16-insts,+atomic-fadd-rtn-insts,+atomic-flat-pk-add-16-insts,+atomic-fmin-fmax-global-f64,+atomic-global-pk-add-bf16-inst,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot1-insts,+dot10-insts,+dot2-insts,+dot3-insts,+dot4-insts,+dot5-insts,+dot6-insts,+dot7-insts,+dpp,+fp8-conversion-insts,+fp8-insts,+gfx8-insts,+gfx9-insts,+gfx90a-insts,+gfx940-insts,+lerp-inst,+mai-insts,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64,+xf32-insts" "uniform-work-group-size"="true" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { convergent mustprogress nocallback nofree nounwind willreturn }

!llvm.dbg.cu = !{!11}
!llvm.module.flags = !{!81, !82, !83, !84, !85, !86}
!llvm.errno.tbaa = !{!87}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression(DW_OP_constu, 3, DW_OP_swap, DW_OP_xderef))
!1 = distinct !DIGlobalVariable(name: "sk", scope: !2, file: !3, line: 5, type: !17, isLocal: true, isDefinition: true)
!2 = distinct !DISubprogram(name: "attend<64, 4>", linkageName: "_ZL6attendILi64ELi4EEvPKfS1_S1_PfS2_if", scope: !3, file: !3, line: 4, type: !4, scopeLine: 4, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !11, templateParams: !78, retainedNodes: !28)
!3 = !DIFile(filename: "attention.hip", directory: ".", checksumkind: CSK_MD5, checksum: "19109fa1ea2c5afc46b1231ff3e765c1")
!4 = !DISubroutineType(types: !5)
!5 = !{null, !6, !6, !6, !9, !9, !10, !8}
!6 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !7, size: 64, dwarfAddressSpace: 1)
!7 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !8)
!8 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!9 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !8, size: 64, dwarfAddressSpace: 1)
!10 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!11 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !3, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, retainedTypes: !12, globals: !14, splitDebugInlining: false, nameTableKind: None)
!12 = !{!10, !13}
!13 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!14 = !{!0, !15, !20}
!15 = !DIGlobalVariableExpression(var: !16, expr: !DIExpression(DW_OP_constu, 3, DW_OP_swap, DW_OP_xderef))
!16 = distinct !DIGlobalVariable(name: "sv", scope: !2, file: !3, line: 5, type: !17, isLocal: true, isDefinition: true)
!17 = !DICompositeType(tag: DW_TAG_array_type, baseType: !8, size: 8192, elements: !18)
!18 = !{!19}
!19 = !DISubrange(count: 256)
!20 = !DIGlobalVariableExpression(var: !21, expr: !DIExpression())
!21 = distinct !DIGlobalVariable(scope: null, file: !22, line: 24, type: !23, isLocal: true, isDefinition: true)
!22 = !DIFile(filename: "./gpu.h", directory: ".", checksumkind: CSK_MD5, checksum: "8ba9441ce7853c258665fdb07cf445e4")
!23 = !DICompositeType(tag: DW_TAG_array_type, baseType: !24, size: 80, elements: !26)
!24 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !25)
!25 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!26 = !{!27}
!27 = !DISubrange(count: 10)
!28 = !{!29, !30, !31, !32, !33, !34, !35, !36, !37, !41, !42, !43, !44, !46, !48, !52, !58, !59, !61, !65, !66, !68, !70, !73, !75, !76}
!29 = !DILocalVariable(name: "Q", arg: 1, scope: !2, file: !3, line: 4, type: !6)
!30 = !DILocalVariable(name: "K", arg: 2, scope: !2, file: !3, line: 4, type: !6)
!31 = !DILocalVariable(name: "V", arg: 3, scope: !2, file: !3, line: 4, type: !6)
!32 = !DILocalVariable(name: "O", arg: 4, scope: !2, file: !3, line: 4, type: !9)
!33 = !DILocalVariable(name: "lse", arg: 5, scope: !2, file: !3, line: 4, type: !9)
!34 = !DILocalVariable(name: "n", arg: 6, scope: !2, file: !3, line: 4, type: !10)
!35 = !DILocalVariable(name: "scale", arg: 7, scope: !2, file: !3, line: 4, type: !8)
!36 = !DILocalVariable(name: "row", scope: !2, file: !3, line: 6, type: !10)
!37 = !DILocalVariable(name: "q", scope: !2, file: !3, line: 7, type: !38)
!38 = !DICompositeType(tag: DW_TAG_array_type, baseType: !8, size: 2048, elements: !39)
!39 = !{!40}
!40 = !DISubrange(count: 64)
!41 = !DILocalVariable(name: "o", scope: !2, file: !3, line: 7, type: !38)
!42 = !DILocalVariable(name: "m", scope: !2, file: !3, line: 7, type: !8)
!43 = !DILocalVariable(name: "l", scope: !2, file: !3, line: 7, type: !8)
!44 = !DILocalVariable(name: "d", scope: !45, file: !3, line: 8, type: !10)
!45 = distinct !DILexicalBlock(scope: !2, file: !3, line: 8, column: 3)
!46 = !DILocalVariable(name: "j0", scope: !47, file: !3, line: 9, type: !10)
!47 = distinct !DILexicalBlock(scope: !2, file: !3, line: 9, column: 3)
!48 = !DILocalVariable(name: "e", scope: !49, file: !3, line: 10, type: !10)
!49 = distinct !DILexicalBlock(scope: !50, file: !3, line: 10, column: 5)
!50 = distinct !DILexicalBlock(scope: !51, file: !3, line: 9, column: 38)
!51 = distinct !DILexicalBlock(scope: !47, file: !3, line: 9, column: 3)
!52 = !DILocalVariable(name: "s", scope: !53, file: !3, line: 16, type: !55)
!53 = distinct !DILexicalBlock(scope: !54, file: !3, line: 15, column: 20)
!54 = distinct !DILexicalBlock(scope: !50, file: !3, line: 15, column: 9)
!55 = !DICompositeType(tag: DW_TAG_array_type, baseType: !8, size: 128, elements: !56)
!56 = !{!57}
!57 = !DISubrange(count: 4)
!58 = !DILocalVariable(name: "top", scope: !53, file: !3, line: 16, type: !8)
!59 = !DILocalVariable(name: "j", scope: !60, file: !3, line: 17, type: !10)
!60 = distinct !DILexicalBlock(scope: !53, file: !3, line: 17, column: 7)
!61 = !DILocalVariable(name: "d", scope: !62, file: !3, line: 18, type: !10)
!62 = distinct !DILexicalBlock(scope: !63, file: !3, line: 18, column: 9)
!63 = distinct !DILexicalBlock(scope: !64, file: !3, line: 17, column: 18)
!64 = distinct !DILexicalBlock(scope: !60, file: !3, line: 17, column: 7)
!65 = !DILocalVariable(name: "shrink", scope: !53, file: !3, line: 22, type: !8)
!66 = !DILocalVariable(name: "d", scope: !67, file: !3, line: 25, type: !10)
!67 = distinct !DILexicalBlock(scope: !53, file: !3, line: 25, column: 7)
!68 = !DILocalVariable(name: "j", scope: !69, file: !3, line: 26, type: !10)
!69 = distinct !DILexicalBlock(scope: !53, file: !3, line: 26, column: 7)
!70 = !DILocalVariable(name: "p", scope: !71, file: !3, line: 27, type: !8)
!71 = distinct !DILexicalBlock(scope: !72, file: !3, line: 26, column: 18)
!72 = distinct !DILexicalBlock(scope: !69, file: !3, line: 26, column: 7)
!73 = !DILocalVariable(name: "d", scope: !74, file: !3, line: 29, type: !10)
!74 = distinct !DILexicalBlock(scope: !71, file: !3, line: 29, column: 9)
!75 = !DILocalVariable(name: "inv", scope: !2, file: !3, line: 34, type: !8)
!76 = !DILocalVariable(name: "d", scope: !77, file: !3, line: 35, type: !10)
!77 = distinct !DILexicalBlock(scope: !2, file: !3, line: 35, column: 3)
!78 = !{!79, !80}
!79 = !DITemplateValueParameter(name: "D", type: !10, value: i32 64)
!80 = !DITemplateValueParameter(name: "BN", type: !10, value: i32 4)
!81 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!82 = !{i32 1, !"amdgpu_printf_kind", !"hostcall"}
!83 = !{i32 7, !"Dwarf Version", i32 5}
!84 = !{i32 2, !"Debug Info Version", i32 3}
!85 = !{i32 1, !"wchar_size", i32 4}
!86 = !{i32 8, !"PIC Level", i32 2}
!87 = !{!88, !88, i64 0}
!88 = !{!"int", !89, i64 0}
!89 = !{!"omnipotent char", !90, i64 0}
!90 = !{!"Simple C++ TBAA"}
!91 = distinct !DISubprogram(name: "attn_d64", scope: !3, file: !3, line: 39, type: !4, scopeLine: 39, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !11, retainedNodes: !92)
!92 = !{!93, !94, !95, !96, !97, !98, !99}
!93 = !DILocalVariable(name: "Q", arg: 1, scope: !91, file: !3, line: 39, type: !6)
!94 = !DILocalVariable(name: "K", arg: 2, scope: !91, file: !3, line: 39, type: !6)
!95 = !DILocalVariable(name: "V", arg: 3, scope: !91, file: !3, line: 39, type: !6)
!96 = !DILocalVariable(name: "O", arg: 4, scope: !91, file: !3, line: 39, type: !9)
!97 = !DILocalVariable(name: "lse", arg: 5, scope: !91, file: !3, line: 39, type: !9)
!98 = !DILocalVariable(name: "n", arg: 6, scope: !91, file: !3, line: 39, type: !10)
!99 = !DILocalVariable(name: "scale", arg: 7, scope: !91, file: !3, line: 39, type: !8)
!100 = !DILocation(line: 0, scope: !91)
!101 = !DILocation(line: 0, scope: !2, inlinedAt: !102)
!102 = distinct !DILocation(line: 39, column: 39, scope: !91)
!103 = !DILocation(line: 6, column: 13, scope: !2, inlinedAt: !102)
!104 = !DILocation(line: 0, scope: !45, inlinedAt: !102)
!105 = !DILocation(line: 8, column: 20, scope: !106, inlinedAt: !102)
!106 = distinct !DILexicalBlock(scope: !45, file: !3, line: 8, column: 3)
!107 = !{!108, !108, i64 0}
!108 = !{!"float", !89, i64 0}
!109 = !DILocation(line: 8, column: 41, scope: !106, inlinedAt: !102)
!110 = !DILocation(line: 0, scope: !47, inlinedAt: !102)
!111 = !DILocation(line: 9, column: 23, scope: !51, inlinedAt: !102)
!112 = !DILocation(line: 9, column: 3, scope: !47, inlinedAt: !102)
!113 = !DILocation(line: 18, column: 32, scope: !114, inlinedAt: !102)
!114 = distinct !DILexicalBlock(scope: !62, file: !3, line: 18, column: 9)
!115 = !DILocation(line: 7, column: 15, scope: !2, inlinedAt: !102)
!116 = !DILocation(line: 0, scope: !49, inlinedAt: !102)
!117 = !DILocation(line: 10, column: 5, scope: !49, inlinedAt: !102)
!118 = !DILocation(line: 11, column: 24, scope: !119, inlinedAt: !102)
!119 = distinct !DILexicalBlock(scope: !120, file: !3, line: 10, column: 45)
!120 = distinct !DILexicalBlock(scope: !49, file: !3, line: 10, column: 5)
!121 = !DILocation(line: 11, column: 15, scope: !119, inlinedAt: !102)
!122 = !DILocation(line: 11, column: 13, scope: !119, inlinedAt: !102)
!123 = !DILocation(line: 12, column: 15, scope: !119, inlinedAt: !102)
!124 = !DILocation(line: 12, column: 13, scope: !119, inlinedAt: !102)
!125 = !DILocation(line: 34, column: 17, scope: !2, inlinedAt: !102)
!126 = !DILocation(line: 0, scope: !77, inlinedAt: !102)
!127 = !DILocation(line: 35, column: 41, scope: !128, inlinedAt: !102)
!128 = distinct !DILexicalBlock(scope: !77, file: !3, line: 35, column: 3)
!129 = !DILocation(line: 35, column: 34, scope: !128, inlinedAt: !102)
!130 = !DILocation(line: 35, column: 13, scope: !128, inlinedAt: !102)
!131 = !DILocation(line: 36, column: 18, scope: !2, inlinedAt: !102)
!132 = !DILocation(line: 36, column: 16, scope: !2, inlinedAt: !102)
!133 = !DILocation(line: 36, column: 3, scope: !2, inlinedAt: !102)
!134 = !DILocation(line: 36, column: 12, scope: !2, inlinedAt: !102)
!135 = !DILocation(line: 39, column: 81, scope: !91)
!136 = !DILocation(line: 24, column: 3, scope: !137, inlinedAt: !140)
!137 = distinct !DISubprogram(name: "sync", linkageName: "_ZL4syncv", scope: !22, file: !22, line: 23, type: !138, scopeLine: 23, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !11)
!138 = !DISubroutineType(types: !139)
!139 = !{null}
!140 = distinct !DILocation(line: 14, column: 5, scope: !50, inlinedAt: !102)
!141 = !DILocation(line: 25, column: 3, scope: !137, inlinedAt: !140)
!142 = !DILocation(line: 26, column: 3, scope: !137, inlinedAt: !140)
!143 = !DILocation(line: 15, column: 12, scope: !54, inlinedAt: !102)
!144 = !DILocation(line: 0, scope: !60, inlinedAt: !102)
!145 = !DILocation(line: 0, scope: !53, inlinedAt: !102)
!146 = !DILocation(line: 0, scope: !62, inlinedAt: !102)
!147 = !DILocation(line: 18, column: 34, scope: !114, inlinedAt: !102)
!148 = !DILocation(line: 18, column: 24, scope: !114, inlinedAt: !102)
!149 = !DILocation(line: 20, column: 15, scope: !63, inlinedAt: !102)
!150 = !DILocation(line: 19, column: 23, scope: !63, inlinedAt: !102)
!151 = !DILocation(line: 19, column: 16, scope: !63, inlinedAt: !102)
!152 = !DILocation(line: 19, column: 19, scope: !63, inlinedAt: !102)
!153 = !DILocation(line: 22, column: 47, scope: !53, inlinedAt: !102)
!154 = !DILocation(line: 22, column: 22, scope: !53, inlinedAt: !102)
!155 = !DILocation(line: 0, scope: !67, inlinedAt: !102)
!156 = !DILocation(line: 24, column: 9, scope: !53, inlinedAt: !102)
!157 = !DILocation(line: 0, scope: !69, inlinedAt: !102)
!158 = !DILocation(line: 27, column: 47, scope: !71, inlinedAt: !102)
!159 = !DILocation(line: 27, column: 19, scope: !71, inlinedAt: !102)
!160 = !DILocation(line: 0, scope: !71, inlinedAt: !102)
!161 = !DILocation(line: 0, scope: !74, inlinedAt: !102)
!162 = !DILocation(line: 28, column: 11, scope: !71, inlinedAt: !102)
!163 = !DILocation(line: 25, column: 22, scope: !164, inlinedAt: !102)
!164 = distinct !DILexicalBlock(scope: !67, file: !3, line: 25, column: 7)
!165 = !DILocation(line: 29, column: 31, scope: !166, inlinedAt: !102)
!166 = distinct !DILexicalBlock(scope: !74, file: !3, line: 29, column: 9)
!167 = !DILocation(line: 29, column: 29, scope: !166, inlinedAt: !102)
!168 = !DILocation(line: 29, column: 24, scope: !166, inlinedAt: !102)
!169 = !DILocation(line: 24, column: 3, scope: !137, inlinedAt: !170)
!170 = distinct !DILocation(line: 32, column: 5, scope: !50, inlinedAt: !102)
!171 = !DILocation(line: 25, column: 3, scope: !137, inlinedAt: !170)
!172 = !DILocation(line: 26, column: 3, scope: !137, inlinedAt: !170)
!173 = !DILocation(line: 9, column: 31, scope: !51, inlinedAt: !102)
!174 = distinct !{!174, !112, !175, !176}
!175 = !DILocation(line: 33, column: 3, scope: !47, inlinedAt: !102)
!176 = !{!"llvm.loop.mustprogress"}
