; RUN: ir -t native -O2 --entry k | check KEPT
; RUN: ir -t native -O2 --entry k --always-inline | check KEPT
; RUN: ir -t native -O3 --entry k | check MERGED --implicit-check-not='@k('
; RUN: ir -t native -O3 --entry k --entry caller | check SHARED
; RUN: ir -t native -O2 --entry k | targetry compile - -t native --emit llvm | check KEPT --implicit-check-not=launch_launch
; RUN: ir -t native -O0 --entry private | check PRIVATE

; KEPT: define weak_odr {{.*}}void @k(
; KEPT: define void @k_launch(ptr
; KEPT: call void @k(
; MERGED: define void @k_launch(ptr
; SHARED: define internal void @k(
; SHARED: define void @k_launch(ptr
; SHARED-NOT: call
; SHARED: define void @caller_launch(ptr
define weak_odr void @k(ptr %out) {
  ; LARGE
  ret void
}

define void @caller(ptr %out) {
  store ptr @k, ptr %out
  ret void
}

; PRIVATE: define internal void @private(
; PRIVATE: define void @private_launch(
define internal void @private() {
  ret void
}
