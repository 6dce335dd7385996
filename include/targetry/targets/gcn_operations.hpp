#pragma once

namespace targetry::detail::gcn {

inline constexpr char operations[] = R"(
define internal i32 @pick(i32 %dimension, i32 %x, i32 %y, i32 %z) alwaysinline {
  %is_x = icmp eq i32 %dimension, 0
  %is_y = icmp eq i32 %dimension, 1
  %y_or_z = select i1 %is_y, i32 %y, i32 %z
  %value = select i1 %is_x, i32 %x, i32 %y_or_z
  ret i32 %value
}
define i32 @targetry.thread_id(i32 %dimension) alwaysinline {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %z = call i32 @llvm.amdgcn.workitem.id.z()
  %value = call i32 @pick(i32 %dimension, i32 %x, i32 %y, i32 %z)
  ret i32 %value
}
define i32 @targetry.block_id(i32 %dimension) alwaysinline {
  %x = call i32 @llvm.amdgcn.workgroup.id.x()
  %y = call i32 @llvm.amdgcn.workgroup.id.y()
  %z = call i32 @llvm.amdgcn.workgroup.id.z()
  %value = call i32 @pick(i32 %dimension, i32 %x, i32 %y, i32 %z)
  ret i32 %value
}

; The HSA dispatch packet holds the block's size at byte 4, and the grid's, in threads, at byte 12.
define i32 @targetry.block_size(i32 %dimension) alwaysinline {
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %sizes = getelementptr inbounds i8, ptr addrspace(4) %packet, i32 4
  %at = getelementptr inbounds i16, ptr addrspace(4) %sizes, i32 %dimension
  %narrow = load i16, ptr addrspace(4) %at, !invariant.load !{}
  %size = zext i16 %narrow to i32
  ret i32 %size
}
define i32 @targetry.block_count(i32 %dimension) alwaysinline {
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %sizes = getelementptr inbounds i8, ptr addrspace(4) %packet, i32 12
  %at = getelementptr inbounds i32, ptr addrspace(4) %sizes, i32 %dimension
  %threads = load i32, ptr addrspace(4) %at, !invariant.load !{}
  %size = call i32 @targetry.block_size(i32 %dimension)
  %last_thread = sub i32 %threads, 1
  %last_block = udiv i32 %last_thread, %size
  %count = add i32 %last_block, 1
  ret i32 %count
}
define void @targetry.barrier() alwaysinline {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void
}
)";

}  // namespace targetry::detail::gcn
