; RUN: asm -t sm_90 | check PTX
; RUN: ir -t gfx90a | check GCN
; RUN: for target in sm_90 gfx90a native; do ir -t $target -O0 | check INLINED --implicit-check-not=@targetry.; done

; PTX: %tid.y
; PTX: %ctaid.z
; PTX: %ntid.x
; PTX: %nctaid.y
; PTX: {{bar(rier)?}}.sync
; GCN: @llvm.amdgcn.workitem.id.y
; GCN: @llvm.amdgcn.workgroup.id.z
; GCN: getelementptr {{.*}} i64 4
; GCN: load i16
; GCN: getelementptr {{.*}} i64 16
; GCN: udiv
; GCN: fence syncscope("workgroup") release
; GCN: @llvm.amdgcn.s.barrier
; GCN: fence syncscope("workgroup") acquire
; INLINED: define
define void @k(ptr addrspace(1) %out) "targetry-kernel" {
  %thread = call i32 @targetry.thread_id(i32 1)
  store volatile i32 %thread, ptr addrspace(1) %out
  %block = call i32 @targetry.block_id(i32 2)
  store volatile i32 %block, ptr addrspace(1) %out
  %size = call i32 @targetry.block_size(i32 0)
  store volatile i32 %size, ptr addrspace(1) %out
  %count = call i32 @targetry.block_count(i32 1)
  store volatile i32 %count, ptr addrspace(1) %out
  call void @targetry.barrier()
  ret void
}

declare i32 @targetry.thread_id(i32)
declare i32 @targetry.block_id(i32)
declare i32 @targetry.block_size(i32)
declare i32 @targetry.block_count(i32)
declare void @targetry.barrier()
