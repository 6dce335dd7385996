; Stand-ins for libdevice and ocml, so that this runs without them.
; RUN: mkdir -p nvvm/libdevice amdgcn/bitcode
; RUN: stand_in() { echo "define $2 @$1($2 %x${3:+, $2 %y}) noinline { store volatile $2 %x, ptr @sink  ret $2 %x }"; }
; RUN: { echo '@sink = global double 0.0'; stand_in __nv_sinf float; stand_in __nv_sin double; stand_in __nv_expf float; \
; RUN:   stand_in __nv_powf float y; stand_in __nv_fmod double y; } >nvvm/libdevice/libdevice.10.bc
; RUN: { echo '@sink = global double 0.0'; stand_in __ocml_sin_f32 float; stand_in __ocml_sin_f64 double; \
; RUN:   stand_in __ocml_pow_f32 float y; stand_in __ocml_fmod_f64 double y; \
; RUN:   echo 'define float @__ocml_native_sin_f32(float %x) { %r = call float @llvm.sin(float %x)  ret float %r }'; } >amdgcn/bitcode/ocml.bc
; RUN: echo 'define float @late(float %x) { %r = call float @llvm.exp(float %x)  ret float %r }' >late.ll
; RUN: export CUDA_HOME=$PWD ROCM_PATH=$PWD
; RUN: sine=llvm.sin.f32 && { ((LLVM_MAJOR >= 21)) || sine=__nv_sinf; }
; RUN: for level in 0 2 3; do ir -t sm_90 -O$level --entry k --link late.ll | check PTX -DFAST_SINE=$sine; done
; RUN: for level in 0 2 3; do ir -t gfx90a -O$level --entry k --link late.ll | check GCN; done
; RUN: ir -t gfx90a --entry native | check NATIVE
; RUN: CUDA_HOME=/nowhere ir -t sm_90 --entry folded | check FOLDED

; PTX: call {{.*}}@__nv_sinf(
; PTX-COUNT-2: call {{.*}}@__nv_sin(
; PTX: call {{.*}}@__nv_powf(
; PTX: call {{.*}}@__nv_fmod(
; PTX: call {{.*}}@[[FAST_SINE]](
; PTX: call {{.*}}@__nv_expf(
; GCN: call {{.*}}@__ocml_sin_f32(
; GCN-COUNT-2: call {{.*}}@__ocml_sin_f64(
; GCN: call {{.*}}@__ocml_pow_f32(
; GCN: call {{.*}}@__ocml_fmod_f64(
; GCN: call afn float @llvm.sin.f32
; GCN: call {{.*}}@llvm.exp.f32
define void @k(ptr addrspace(1) %out, half %h, <2 x double> %v, float %f, float %g, double %d) {
  %narrow = call half @llvm.sin.f16(half %h)
  store volatile half %narrow, ptr addrspace(1) %out
  %lanes = call <2 x double> @llvm.sin.v2f64(<2 x double> %v)
  store volatile <2 x double> %lanes, ptr addrspace(1) %out
  %power = call float @llvm.pow.f32(float %f, float %g)
  store volatile float %power, ptr addrspace(1) %out
  %remainder = frem double %d, 3.0
  store volatile double %remainder, ptr addrspace(1) %out
  %rough = call afn float @llvm.sin.f32(float %f)
  store volatile float %rough, ptr addrspace(1) %out
  %linked = call float @late(float %f)
  store volatile float %linked, ptr addrspace(1) %out
  ret void
}
declare float @late(float)

; NATIVE: call afn float @llvm.sin.f32
define void @native(ptr addrspace(1) %out, float %f) {
  %r = call float @__ocml_native_sin_f32(float %f)
  store float %r, ptr addrspace(1) %out
  ret void
}
declare float @__ocml_native_sin_f32(float)

; FOLDED: fmul float %f, %f
define void @folded(ptr addrspace(1) %out, float %f) {
  %square = call float @llvm.pow.f32(float %f, float 2.0)
  store float %square, ptr addrspace(1) %out
  ret void
}
