// `no_std` Rust, whose LLVM must be no newer than ours.
// REQUIRES: has rustc && (($(rustc -vV | sed -nE 's/^LLVM version: ([0-9]+).*/\1/p') <= LLVM_MAJOR))
// RUN: for level in 0 2; do \
// RUN:   rustc --crate-type=lib --emit=llvm-bc -g -C panic=abort -C overflow-checks=off -C opt-level=$level "$file" -o k.bc; \
// RUN:   targetry compile k.bc -t native --entry scale --always-inline | check; \
// RUN:   targetry compile k.bc -t native --entry scale -O$level -o k.o; \
// RUN:   echo 'extern "C" void scale_launch(void**); int main() { float v[] = {1, 2}, by = 3, *p = v; \
// RUN:     void* a[] = {&p, &by}; scale_launch(a); return v[0] + v[1] != 9; }' | g++ -x c++ - -x none k.o -o run && ./run; \
// RUN: done
#![no_std]
#![allow(improper_ctypes_definitions)]

// CHECK: scale:
#[no_mangle]
pub extern "C" fn scale(data: &mut (f32, f32), by: f32) {
    let times = |x: f32| x * by;
    // CHECK: .loc {{[0-9]+}} [[@LINE+1]]
    *data = (times(data.0), times(data.1));
}
