; RUN: asm -t sm_90 -O0 --entry k | check DWARF
; RUN: asm -t sm_90 -O2 --entry k | check LINES --implicit-check-not=', debug'
; RUN: for target in gfx90a native; do asm -t $target -O3 --entry k | check LINES; done
; RUN: ir -t gfx90a --entry k | check KEEP
; RUN: ir -t gfx90a --entry k --set debug_info=lines | check ONLY-LINES --implicit-check-not=DILocalVariable
; RUN: ir -t gfx90a --entry k --set debug_info=none | check NONE --implicit-check-not=DILocation
; RUN: exits 1 ir -t sm_90 --entry bad | check ERROR

; DWARF: .target sm_90, debug
; LINES: .loc {{[0-9]+}} 12 3
; KEEP: DILocalVariable(name: "out"
; ONLY-LINES: DILocation(line: 12
; NONE: define
define void @k(ptr %out) !dbg !3 {
  %slot = alloca ptr
    #dbg_declare(ptr %slot, !5, !DIExpression(), !7)
  store ptr %out, ptr %slot
  store i32 1, ptr %out, !dbg !7
  ret void, !dbg !7
}

; ERROR: saxpy.c:31, inlined at saxpy.c:21: in kernel 'bad': undefined function 'nope'
define void @bad() !dbg !8 {
  call void @helper(), !dbg !DILocation(line: 21, scope: !8)
  ret void
}

define void @helper() !dbg !9 {
  call void @nope(), !dbg !DILocation(line: 31, scope: !9)
  ret void
}
declare void @nope()

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "saxpy.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", file: !1, line: 10, type: !4, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocalVariable(name: "out", arg: 1, scope: !3, file: !1, line: 10, type: !6)
!6 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!7 = !DILocation(line: 12, column: 3, scope: !3)
!8 = distinct !DISubprogram(name: "bad", file: !1, line: 20, type: !4, unit: !0, spFlags: DISPFlagDefinition)
!9 = distinct !DISubprogram(name: "helper", file: !1, line: 30, type: !4, unit: !0, spFlags: DISPFlagDefinition)
