; Jump threading would copy what stands between two tests of one condition into both arms.
; RUN: for target in sm_90 gfx90a; do for level in 2 3; do \
; RUN:   ir -t $target -O$level --entry k | check CHECK --implicit-check-not='asm sideeffect' --implicit-check-not='call {{.*}}@sync'; \
; RUN: done; done
; RUN: ir -t sm_90 --entry pure | check PURE

; CHECK: call {{.*}}@sync
; CHECK: asm sideeffect "outer"
; CHECK: asm sideeffect "inner"
define void @k(ptr addrspace(1) %out, i1 %first) {
entry:
  br i1 %first, label %before, label %middle
before:
  store volatile i32 1, ptr addrspace(1) %out
  br label %middle
middle:
  call void @sync()
  call void asm sideeffect "outer", ""()
  br i1 %first, label %after, label %exit
after:
  store volatile i32 2, ptr addrspace(1) %out
  br label %exit
exit:
  ret void
}

define void @sync() noinline {
  call void asm sideeffect "inner", ""()
  ret void
}

; PURE: define {{.*}}@square
; PURE-NOT: convergent
define void @pure(ptr addrspace(1) %out, i32 %x) {
  %r = call i32 @square(i32 %x)
  store i32 %r, ptr addrspace(1) %out
  ret void
}

define i32 @square(i32 %x) noinline {
  %r = mul i32 %x, %x
  ret i32 %r
}
