; RUN: asm -t sm_90 -O0 --report report.json 2>table | check
; RUN: check TABLE <table
; RUN: check REPORT <report.json

; CHECK-DAG: .global {{.*}} n_1st_value
; CHECK-DAG: .entry a_b_2(
; CHECK-DAG: .entry a_b(
; CHECK-DAG: .func helper_int_
; TABLE: a.b as a_b_2
; REPORT: "name": "a.b",
; REPORT-NEXT: "symbol": "a_b_2",
; REPORT: "1st value": "n_1st_value"
@"1st value" = addrspace(1) global i32 0

define ptx_kernel void @a.b() {
  call void @"helper<int>"()
  ret void
}

define ptx_kernel void @a_b() {
  ret void
}

define void @"helper<int>"() {
  ret void
}
