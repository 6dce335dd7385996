; RUN: asm -t gfx90a --entry reads --entry direct --set budget.no_scratch=true | check GCN --implicit-check-not=flat_load
; RUN: ir -t gfx90a -O0 --entry reads --entry direct --entry writes | check BYREF
; RUN: asm -t sm_90 --entry reads | check PTX --implicit-check-not=__local_depot
; RUN: for level in 0 2; do asm -t sm_90 -O$level --entry passes_on | check PTX --implicit-check-not=__local_depot; done
; RUN: asm -t sm_90 --entry writes | check COPY

; GCN: s_load_dword
; PTX: ld.param
; BYREF: @reads({{.*}} ptr addrspace(4) byref([64 x i64]) align 8 %table
; BYREF-NOT: alloca
define void @reads(ptr addrspace(1) %out, ptr byval([64 x i64]) align 8 %table, i32 %i) {
  %at = getelementptr inbounds i64, ptr %table, i32 %i
  %value = load i64, ptr %at
  store i64 %value, ptr addrspace(1) %out
  ret void
}

; BYREF: @direct(ptr addrspace(4) byref({ i32, ptr addrspace(1) }) align 8 %pair
define void @direct({ i32, ptr addrspace(1) } %pair) {
  %value = extractvalue { i32, ptr addrspace(1) } %pair, 0
  %out = extractvalue { i32, ptr addrspace(1) } %pair, 1
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; The argument segment is read-only, so this one needs its own copy.
; BYREF: @writes(
; BYREF: alloca [64 x i64], align 8, addrspace(5)
; BYREF: call void @llvm.memcpy.p5.p4
; COPY: __local_depot
define void @writes(ptr addrspace(1) %out, ptr byval([64 x i64]) align 8 %table, i32 %i) {
  call void @clear(ptr %table)
  call void @read(ptr addrspace(1) %out, ptr %table, i32 %i)
  ret void
}

define void @passes_on(ptr addrspace(1) %out, ptr byval([64 x i64]) align 8 %table, i32 %i) {
  call void @read(ptr addrspace(1) %out, ptr %table, i32 %i)
  ret void
}

define void @clear(ptr %table) noinline {
  store i64 0, ptr %table
  ret void
}

define void @read(ptr addrspace(1) %out, ptr %table, i32 %i) noinline {
  %at = getelementptr inbounds i64, ptr %table, i32 %i
  %value = load i64, ptr %at
  store i64 %value, ptr addrspace(1) %out
  ret void
}
