; RUN: for level in 1 2 3; do ir -t sm_90 -O$level | check GONE,BOTH --implicit-check-not=_clEv --implicit-check-not=alloca; done
; RUN: ir -t sm_90 -O0 | check KEPT,BOTH
; RUN: ir -t sm_90 --set inline_kernel_body=false | check KEPT,BOTH

; BOTH: define {{.*}}@lambda({{.*}} #[[LAMBDA:[0-9]+]] {{.*}}!reqd_work_group_size {{.*}}!intel_reqd_sub_group_size
; KEPT: call {{.*}}_clEv
; GONE: store volatile
define ptx_kernel void @lambda(ptr %out) {
  %closure = alloca ptr
  store ptr %out, ptr %closure
  call void @_ZZ4mainENKUlvE_clEv(ptr %closure)
  ret void
}

; BOTH: define {{.*}}@again(
define ptx_kernel void @again(ptr %out) {
  %closure = alloca ptr
  store ptr %out, ptr %closure
  call void @_ZZ4mainENKUlvE_clEv(ptr %closure)
  ret void
}

; BOTH: define {{.*}}@marked({{.*}} #[[MARKED:[0-9]+]] {{.*}}!origin
; KEPT: call {{.*}}@body
; GONE-NOT: call {{.*}}@body
; A member function whose name merely contains "cl" is no call operator.
; BOTH: call {{.*}}@_ZN6Widget2clEPi
define ptx_kernel void @marked(ptr %out) {
  call void @body(ptr %out)
  call void @body(ptr %out)
  call void @_ZN6Widget2clEPi(ptr %out)
  call void @_ZN6Widget2clEPi(ptr %out)
  ret void
}

define linkonce_odr void @_ZZ4mainENKUlvE_clEv(ptr %this) "nvvm.maxnreg"="40" !reqd_work_group_size !0 !intel_reqd_sub_group_size !1 {
  %out = load ptr, ptr %this
  ; LARGE
  ret void
}

define void @body(ptr %out) "targetry-kernel-body" "targetry-kernel-attributes"="color,origin" "color"="red" "size"="large" !origin !1 {
  ; LARGE
  ret void
}

define void @_ZN6Widget2clEPi(ptr %out) {
  ; LARGE
  ret void
}

; BOTH-DAG: attributes #[[LAMBDA]] = {{.*}}"nvvm.maxnreg"="40" "nvvm.reqntid"="8,4,1"
; BOTH-DAG: attributes #[[MARKED]] = {{.*}}"color"="red" "target-cpu"
!0 = !{i32 8, i32 4, i32 1}
!1 = !{i32 32}
