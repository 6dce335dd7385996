; RUN: for target in sm_90 gfx90a native; do for level in 0 1 2 3; do \
; RUN:   ir -t $target -O$level --entry all --always-inline | check ALL --implicit-check-not=@large --implicit-check-not=@pair; \
; RUN: done; done
; RUN: ir -t sm_90 --entry all | check DEFAULT
; RUN: asm -t sm_90 --entry stays --always-inline --report report.json 2>table | check ASSEMBLY
; RUN: check REASONS <table
; RUN: ir -t sm_90 --entry through_pointer --always-inline | check ALL --implicit-check-not=@large
; RUN: ir -t sm_90 -O0 --entry knot --always-inline | check ALL
; RUN: for level in 0 3; do ir -t x86_64-linux -O$level --entry features | check FEATURES; done

; ALL: define {{.*}}void
; DEFAULT: call {{.*}}@large
define void @all(ptr %out) noinline optnone {
  call void @pair(ptr %out)
  call void @large_alias(ptr %out)
  call void @large_weak(ptr %out)
  ret void
}

define void @pair(ptr %out) noinline optnone {
  call void @large(ptr %out)
  ret void
}

@large_alias = alias void (ptr), ptr @large
define void @large(ptr %out) {
  ; LARGE
  ret void
}

define weak void @large_weak(ptr %out) "target-cpu"="other" "denormal-fp-math"="preserve-sign" {
  store volatile i32 1, ptr %out
  ret void
}

; Only optimization shows these calls to be direct.
@table = internal global ptr @large
define void @through_pointer(ptr %out) {
  %function = load ptr, ptr @table
  call void %function(ptr %out)
  call void %function(ptr %out)
  ret void
}

; Each inlining makes the next call direct, without end.
define void @knot() {
  call void @apply(ptr @apply)
  ret void
}
define void @apply(ptr %function) {
  call void %function(ptr %function)
  ret void
}

; ASSEMBLY-DAG: .func {{.*}}chosen
; ASSEMBLY-DAG: .func {{.*}}even
; REASONS-DAG: stays calls chosen: it is marked noinline
; REASONS-DAG: stays calls large: the call is marked noinline
; REASONS-DAG: stays calls even: it is recursive
; REASONS-DAG: stays calls a pointer: the call is indirect
; REASONS-DAG: stays calls free: it has no body
define void @stays(ptr %out, ptr %function, i32 %n) {
  call void @chosen(ptr %out)
  call void @large(ptr %out) noinline
  call void @even(ptr %out, i32 %n)
  call void %function()
  call void @free(ptr %out)
  ret void
}
declare void @free(ptr)

define void @chosen(ptr %out) noinline {
  store volatile i32 1, ptr %out
  ret void
}

define void @even(ptr %out, i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %exit, label %more
more:
  call void @odd(ptr %out, i32 %n)
  store volatile i32 %n, ptr %out
  br label %exit
exit:
  ret void
}
define void @odd(ptr %out, i32 %n) {
  %less = sub i32 %n, 1
  call void @even(ptr %out, i32 %less)
  ret void
}

; LLVM's own always-inliner would put AVX-512 into a baseline caller.
; FEATURES: call {{.*}}@wide
define void @features(ptr %out) {
  call void @wide(ptr %out)
  ret void
}
define void @wide(ptr %out) alwaysinline "target-features"="+avx512f" {
  %x = load <16 x float>, ptr %out
  %y = call <16 x float> @llvm.x86.avx512.rcp14.ps.512(<16 x float> %x, <16 x float> %x, i16 -1)
  store <16 x float> %y, ptr %out
  ret void
}
