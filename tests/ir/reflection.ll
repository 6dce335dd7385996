; RUN: asm -t sm_75 -O0 | check CHECK,OLD --implicit-check-not=cp.async
; RUN: asm -t sm_90 -O0 --set fp.flush_denormals=true --set fp.approx_sqrt=true | check CHECK,NEW

@arch = private constant [12 x i8] c"__CUDA_ARCH\00"
@ftz = private constant [11 x i8] c"__CUDA_FTZ\00"
@precise = private constant [17 x i8] c"__CUDA_PREC_SQRT\00"
declare i32 @__nvvm_reflect(ptr)

; CHECK: .entry k
; OLD: {{[ 	]}}1;
; NEW: {{[ 	]}}100;
; NEW: cp.async.commit_group
define ptx_kernel void @k(ptr addrspace(1) %out) {
  %flushes = call i32 @__nvvm_reflect(ptr @ftz)
  %exact = call i32 @__nvvm_reflect(ptr @precise)
  %hundreds = mul i32 %flushes, 100
  %digits = add i32 %hundreds, %exact
  store i32 %digits, ptr addrspace(1) %out
  %sm = call i32 @__nvvm_reflect(ptr @arch)
  %is_new = icmp uge i32 %sm, 800
  br i1 %is_new, label %new, label %exit
new:
  call void @llvm.nvvm.cp.async.commit.group()
  br label %exit
exit:
  ret void
}
