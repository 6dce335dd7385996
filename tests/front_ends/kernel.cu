// CUDA and HIP from clang, optimized or not, with and without debug info.
// REQUIRES: has "clang-$LLVM_MAJOR"
// RUN: build() { "clang-$LLVM_MAJOR" -c -emit-llvm --cuda-device-only -nogpulib -nogpuinc -w "$@" "$file" -o k.bc; }
// RUN: for level in -O0 -O2; do for debug in -g0 -g; do checks=CHECK; [ $debug = -g0 ] || checks=CHECK,LINES; \
// RUN:   build -x cuda --cuda-gpu-arch=sm_80 --cuda-feature=+ptx78 $level $debug; \
// RUN:   targetry compile k.bc -t sm_80 --always-inline | check $checks,PTX --implicit-check-not=__local_depot; \
// RUN:   if has ptxas; then targetry compile k.bc -t sm_80 $level -o k.cubin; fi; \
// RUN:   build -x hip --offload-arch=gfx90a --no-gpu-bundle-output $level $debug; \
// RUN:   targetry compile k.bc -t gfx90a --always-inline --set budget.no_scratch=true | check $checks,GCN; \
// RUN:   targetry compile k.bc -t gfx90a $level -o k.hsaco; \
// RUN: done; done
#define DEVICE __attribute__((device))

extern "C" DEVICE int thread_id(int) asm("targetry.thread_id");
extern "C" DEVICE void barrier() asm("targetry.barrier");

struct Weights {
  float of[4];
};

template <class Body>
DEVICE void for_this_thread(Body body) {
  body(thread_id(0));
}

// CHECK: blur
extern "C" __attribute__((global, launch_bounds(64))) void blur(float* data, Weights weights) {
  __attribute__((shared)) float tile[64];
  for_this_thread([&](int i) {
    tile[i] = data[i];
    barrier();
    // LINES: .loc {{[0-9]+}} [[@LINE+1]]
    data[i] = weights.of[0] * tile[i] + weights.of[1] * tile[63 - i];
  });
}
// PTX: st.global
// GCN: global_store
