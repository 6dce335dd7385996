; RUN: sed -n 's/^; library: //p' "$file" >library.ll
; RUN: ir -t sm_90 -O0 --entry k --link library.ll | check CHECK,O0 --implicit-check-not=@unused --implicit-check-not=@forward
; RUN: ir -t x86_64-linux --entry k --link library.ll | check NATIVE
; RUN: ir -t sm_90 --entry state --link library.ll | check STATE
; RUN: exits 1 ir -t sm_90 --entry k --link missing.bc | check MISSING
; RUN: echo 'target triple = "amdgcn-amd-amdhsa"' | cat - library.ll >foreign.ll
; RUN: exits 1 ir -t sm_90 --entry k --link foreign.ll | check FOREIGN

; A forwarder costs nothing even at -O0, also as clang -O0 writes it.
; library: define i32 @forward(ptr %p) noinline optnone {
; library:   %slot = alloca ptr
; library:   store ptr %p, ptr %slot
; library:   %again = load ptr, ptr %slot
; library:   %bits = ptrtoint ptr %again to i32
; library:   %r = call fastcc i32 @compute(i32 %bits)
; library:   ret i32 %r
; library: }
; library: define fastcc i32 @compute(i32 %x) "target-cpu"="znver3" "target-features"="+avx2" {
; library:   %square = mul i32 %x, %x
; library:   %r = call i32 @hook(i32 %square)
; library:   ret i32 %r
; library: }
; library: declare i32 @hook(i32)
; library: define void @unused() { ret void }
; library: @count = internal global i32 0
; library: define void @put(i32 %x) { store i32 %x, ptr @count  ret void }
; library: define i32 @get() { %x = load i32, ptr @count  ret i32 %x }

; CHECK-LABEL: define {{.*}}@k(
; O0: call fastcc i32 @compute
; O0: call fastcc i32 @compute
; O0: define internal i32 @hook
; O0: inlinehint
; O0-NEXT: define internal fastcc i32 @compute
; NATIVE-NOT: @compute
; NATIVE-NOT: avx2
define void @k(ptr %out) {
  %a = call i32 @forward(ptr %out)
  %b = call i32 @compute(i32 %a)
  store i32 %b, ptr %out
  ret void
}

; Only the library calls this.
define i32 @hook(i32 %x) {
  %r = add i32 %x, 7
  ret i32 %r
}

; Functions that are linked separately share the library's variables, not the module's.
; STATE: store i32 5, ptr %out
@count = global i32 9
define void @state(ptr %out) {
  call void @put(i32 5)
  %x = call i32 @get()
  store i32 %x, ptr %out
  ret void
}

declare i32 @forward(ptr)
declare i32 @compute(i32)
declare void @put(i32)
declare i32 @get()

; MISSING: cannot read missing.bc: No such file
; FOREIGN: in library foreign.ll: the module was built for the triple amdgcn-amd-amdhsa
