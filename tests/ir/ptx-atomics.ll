; RUN: for target in sm_60 sm_90; do asm -t $target | check; done

; CHECK-LABEL: .entry total
; CHECK: {{fence.sc|membar}}.sys
; CHECK-NEXT: atom
; CHECK-NEXT: {{fence.acq_rel|membar}}.sys
define ptx_kernel void @total(ptr addrspace(1) %p) {
  atomicrmw add ptr addrspace(1) %p, i32 1 seq_cst
  ret void
}

; CHECK-LABEL: .entry releases
; CHECK: {{fence|membar}}
; CHECK-NEXT: atom
; CHECK-NEXT: ret
define ptx_kernel void @releases(ptr addrspace(1) %p) {
  atomicrmw add ptr addrspace(1) %p, i32 1 syncscope("block") release
  ret void
}

; CHECK-LABEL: .entry acquires
; CHECK: {{atom.acquire|atom.*[[:space:]]+(fence|membar)}}
; CHECK: {{ld.acquire|ld.*[[:space:]]+(fence|membar)}}
; CHECK: {{fence|membar}}
define ptx_kernel void @acquires(ptr addrspace(1) %p) {
  cmpxchg ptr addrspace(1) %p, i32 0, i32 1 acquire acquire
  %x = load atomic i32, ptr addrspace(1) %p acquire, align 4
  store volatile i32 %x, ptr addrspace(1) %p
  fence seq_cst
  ret void
}

; CHECK-LABEL: .entry relaxed
; CHECK-NOT: {{fence|membar}}
define ptx_kernel void @relaxed(ptr addrspace(1) %p) {
  atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  ret void
}
