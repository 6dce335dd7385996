; RUN: ir -t sm_90 -O0 | check MARKED --implicit-check-not=@dead --implicit-check-not=@outer
; RUN: ir -t gfx90a -O0 --entry outer --entry inner | check ENTRIES --implicit-check-not=@foreign
; RUN: llvm-as "$file" -o k.bc && targetry compile k.bc -t sm_90 -O0 --emit llvm | check MARKED --implicit-check-not=@dead

; MARKED: target datalayout = "e-{{.*}}n16:32:64"
; MARKED: target triple = "nvptx64-nvidia-cuda"
; The host can look this up, so it stays although no kernel uses it.
; MARKED: @setting = addrspace(1) global i32 3
@setting = addrspace(1) global i32 3
@dead_table = internal global ptr @dead
@dead_alias = alias void (), ptr @dead

; MARKED: define {{.*}}ptx_kernel void @foreign()
define internal amdgpu_kernel void @foreign() {
  ret void
}

; What is never used may be anything.
declare void @dead_undefined()
define void @dead() {
  call void @dead_undefined()
  call void @dead()
  ret void
}

; An entry that another calls is both a kernel and a function.
; ENTRIES: define amdgpu_kernel void @outer
; ENTRIES: call void @inner_device
; ENTRIES: define amdgpu_kernel void @inner(
; ENTRIES: alloca i32, align 4, addrspace(5)
; ENTRIES: define internal void @inner_device
define void @outer() {
  call void @inner()
  ret void
}

define void @inner() {
  %slot = alloca i32
  store volatile i32 1, ptr %slot
  ret void
}
