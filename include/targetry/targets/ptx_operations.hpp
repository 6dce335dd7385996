#pragma once

namespace targetry::detail::ptx {

inline constexpr char operations[] = R"(
define internal i32 @pick(i32 %dimension, i32 %x, i32 %y, i32 %z) alwaysinline {
  %is_x = icmp eq i32 %dimension, 0
  %is_y = icmp eq i32 %dimension, 1
  %y_or_z = select i1 %is_y, i32 %y, i32 %z
  %value = select i1 %is_x, i32 %x, i32 %y_or_z
  ret i32 %value
}
define i32 @targetry.thread_id(i32 %dimension) alwaysinline {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %z = call i32 @llvm.nvvm.read.ptx.sreg.tid.z()
  %value = call i32 @pick(i32 %dimension, i32 %x, i32 %y, i32 %z)
  ret i32 %value
}
define i32 @targetry.block_id(i32 %dimension) alwaysinline {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
  %z = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.z()
  %value = call i32 @pick(i32 %dimension, i32 %x, i32 %y, i32 %z)
  ret i32 %value
}
define i32 @targetry.block_size(i32 %dimension) alwaysinline {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.ntid.y()
  %z = call i32 @llvm.nvvm.read.ptx.sreg.ntid.z()
  %value = call i32 @pick(i32 %dimension, i32 %x, i32 %y, i32 %z)
  ret i32 %value
}
define i32 @targetry.block_count(i32 %dimension) alwaysinline {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.y()
  %z = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.z()
  %value = call i32 @pick(i32 %dimension, i32 %x, i32 %y, i32 %z)
  ret i32 %value
}
define void @targetry.barrier() alwaysinline {
  call void @llvm.nvvm.barrier0()
  ret void
}
declare void @llvm.nvvm.barrier0()
)";

}  // namespace targetry::detail::ptx
