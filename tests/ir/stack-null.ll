; RUN: for level in 0 1 2 3; do ir -t gfx90a -O$level --always-inline --entry objects --entry inlined | check NEVER --implicit-check-not=-777; done
; RUN: ir -t gfx90a -O0 --entry either | check EITHER
; RUN: ir -t gfx90a -O0 --entry unknown | check UNKNOWN
; RUN: for level in 0 2; do ir -t gfx90a -O$level --entry passed | check GUARDED; done
; RUN: asm -t gfx90a --entry promoted --set budget.no_scratch=true | check PROMOTED

; Both nulls, both orders, through casts, offsets, selects and a loop.
; NEVER: define {{.*}}@objects
define void @objects(ptr addrspace(1) %out, i1 %c, i32 %n) {
entry:
  %a = alloca [64 x i32], addrspace(5)
  %b = alloca [64 x i32], addrspace(5)
  %chosen = select i1 %c, ptr addrspace(5) %a, ptr addrspace(5) %b
  br label %loop
loop:
  %at = phi ptr addrspace(5) [ %chosen, %entry ], [ %next, %body ]
  %generic = addrspacecast ptr addrspace(5) %at to ptr
  %back = addrspacecast ptr %generic to ptr addrspace(5)
  %zero = icmp eq ptr addrspace(5) null, %back
  br i1 %zero, label %missing, label %second
second:
  %real = icmp ne ptr addrspace(5) %at, addrspacecast (ptr null to ptr addrspace(5))
  br i1 %real, label %body, label %missing
body:
  %next = getelementptr inbounds i32, ptr addrspace(5) %at, i32 %n
  %more = load volatile i1, ptr addrspace(5) %at
  br i1 %more, label %loop, label %exit
missing:
  store volatile i32 -777, ptr addrspace(1) %out
  br label %exit
exit:
  ret void
}

; NEVER: define {{.*}}@inlined
define void @inlined(ptr addrspace(1) %out) {
  %slot = alloca i32, addrspace(5)
  call void @checks(ptr addrspace(1) %out, ptr addrspace(5) %slot)
  ret void
}

define void @checks(ptr addrspace(1) %out, ptr addrspace(5) %p) {
  %is_null = icmp eq ptr addrspace(5) %p, null
  br i1 %is_null, label %missing, label %present
missing:
  store volatile i32 -777, ptr addrspace(1) %out
  ret void
present:
  store volatile i32 1, ptr addrspace(5) %p
  ret void
}

; The address cannot tell the first object from this null, but the choice can.
; EITHER: %[[NULL:.*]] = select i1 %c, i1 false, i1 true
; EITHER: store i1 %[[NULL]]
; EITHER: %[[SET:.*]] = xor i1 %[[NULL]], true
; EITHER: store i1 %[[SET]]
define void @either(ptr addrspace(1) %out, i1 %c) {
  %slot = alloca i32, addrspace(5)
  %p = select i1 %c, ptr addrspace(5) %slot, ptr addrspace(5) null
  %is_null = icmp eq ptr addrspace(5) %p, null
  store i1 %is_null, ptr addrspace(1) %out
  %is_set = icmp ne ptr addrspace(5) %p, addrspacecast (ptr null to ptr addrspace(5))
  store i1 %is_set, ptr addrspace(1) %out
  ret void
}

; UNKNOWN: icmp eq ptr addrspace(5) %mixed, addrspacecast
; UNKNOWN: icmp eq ptr addrspace(5) %wild, addrspacecast
define void @unknown(ptr addrspace(1) %out, i1 %c, i32 %n) {
  %slot = alloca i32, addrspace(5)
  %loaded = load ptr addrspace(5), ptr addrspace(1) %out
  %mixed = select i1 %c, ptr addrspace(5) %slot, ptr addrspace(5) %loaded
  %first = icmp eq ptr addrspace(5) %mixed, addrspacecast (ptr null to ptr addrspace(5))
  store i1 %first, ptr addrspace(1) %out
  %wild = getelementptr i8, ptr addrspace(5) %slot, i32 %n
  %second = icmp eq ptr addrspace(5) %wild, addrspacecast (ptr null to ptr addrspace(5))
  store i1 %second, ptr addrspace(1) %out
  ret void
}

; The callee cannot know what it is passed, so the object moves off address 0.
; GUARDED: %[[PADDED:.*]] = alloca i8, i32 8, align 4, addrspace(5)
; GUARDED: %[[SLOT:.*]] = getelementptr inbounds i8, ptr addrspace(5) %[[PADDED]], i32 4
; GUARDED: call {{.*}}@checks({{.*}} %[[SLOT]])
define void @passed(ptr addrspace(1) %out) {
  %slot = alloca i32, addrspace(5)
  call void @checks(ptr addrspace(1) %out, ptr addrspace(5) %slot) noinline
  call void @checks(ptr addrspace(1) %out, ptr addrspace(5) null) noinline
  ret void
}

; With the check gone, the objects live in registers.
; PROMOTED: .private_segment_fixed_size: 0
define void @promoted(ptr addrspace(1) %out, i1 %c, i32 %x) {
  %a = alloca i32, addrspace(5)
  %b = alloca i32, addrspace(5)
  store i32 %x, ptr addrspace(5) %a
  store i32 2, ptr addrspace(5) %b
  %p = select i1 %c, ptr addrspace(5) %a, ptr addrspace(5) %b
  %is_null = icmp eq ptr addrspace(5) %p, addrspacecast (ptr null to ptr addrspace(5))
  %value = load i32, ptr addrspace(5) %p
  %result = select i1 %is_null, i32 0, i32 %value
  store i32 %result, ptr addrspace(1) %out
  ret void
}
