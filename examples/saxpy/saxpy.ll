; y = a * x + y, for any target: each thread takes every stride-th element.
define void @saxpy(ptr addrspace(1) %y, ptr addrspace(1) %x, float %a, i32 %n) "targetry-kernel" {
entry:
  %thread = call i32 @targetry.thread_id(i32 0)
  %block = call i32 @targetry.block_id(i32 0)
  %block_size = call i32 @targetry.block_size(i32 0)
  %block_count = call i32 @targetry.block_count(i32 0)
  %block_start = mul i32 %block, %block_size
  %first = add i32 %block_start, %thread
  %stride = mul i32 %block_count, %block_size
  br label %test

test:
  %i = phi i32 [ %first, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done

body:
  %x_at = getelementptr inbounds float, ptr addrspace(1) %x, i32 %i
  %y_at = getelementptr inbounds float, ptr addrspace(1) %y, i32 %i
  %x_value = load float, ptr addrspace(1) %x_at
  %y_value = load float, ptr addrspace(1) %y_at
  %scaled = fmul float %a, %x_value
  %sum = fadd float %scaled, %y_value
  store float %sum, ptr addrspace(1) %y_at
  %next = add nsw i32 %i, %stride
  br label %test

done:
  ret void
}

declare i32 @targetry.thread_id(i32)
declare i32 @targetry.block_id(i32)
declare i32 @targetry.block_size(i32)
declare i32 @targetry.block_count(i32)
