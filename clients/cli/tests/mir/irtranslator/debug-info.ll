; RUN: -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 -O2 -global-isel -start-before=irtranslator -stop-after=irtranslator -simplify-mir
define amdgpu_gfx i32 @records(i32 %x, i32 %y) !dbg !20 {
  %slot = alloca i32, addrspace(5)
    #dbg_declare(ptr addrspace(5) %slot, !22, !DIExpression(), !30)
    #dbg_value(i32 %x, !23, !DIExpression(DW_OP_plus_uconst, 4, DW_OP_stack_value), !30)
    #dbg_value(i32 -1, !23, !DIExpression(), !30)
    #dbg_value(!DIArgList(i32 %x, i32 %y), !23, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !30)
  %first = getelementptr i32, ptr addrspace(5) %slot, i32 %x, !dbg !31
  %second = getelementptr i32, ptr addrspace(5) %slot, i32 %x, !dbg !32
  store i32 %y, ptr addrspace(5) %first, !dbg !31
  %result = load i32, ptr addrspace(5) %second, !dbg !32
  ret i32 %result, !dbg !32
}

!llvm.dbg.cu = !{!10}
!llvm.module.flags = !{!12}
!10 = distinct !DICompileUnit(language: DW_LANG_C, file: !11, emissionKind: FullDebug)
!11 = !DIFile(filename: "records.c", directory: "/")
!12 = !{i32 2, !"Debug Info Version", i32 3}
!20 = distinct !DISubprogram(name: "records", scope: !11, file: !11, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !10)
!21 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!22 = !DILocalVariable(name: "slot", scope: !20, file: !11, line: 2, type: !21)
!23 = !DILocalVariable(name: "x", arg: 1, scope: !20, file: !11, line: 1, type: !21)
!30 = !DILocation(line: 1, scope: !20)
!31 = !DILocation(line: 3, column: 5, scope: !20)
!32 = !DILocation(line: 3, column: 9, scope: !20)
