; Targets that only JSON describes.
; RUN: riscv=$source/examples/targets/riscv32.json wasm=$source/examples/targets/wasm32.json
; RUN: targetry compile "$file" -t "$riscv" --emit asm -o riscv.s && check RISCV <riscv.s
; RUN: targetry compile "$file" -t "$wasm" --emit asm -o wasm.s && check WASM <wasm.s
; RUN: targetry compile "$file" -t "$riscv" -o riscv.o && llvm-readobj -h riscv.o | check ELF
; RUN: targetry compile "$file" -t "$wasm" -o wasm.o && llvm-readobj -h wasm.o | check OBJECT
; RISCV: scale:
; RISCV: fmul.s {{.*}}fa0
; WASM: scale:
; WASM: f32x4.mul
; ELF: EM_RISCV
; ELF: EF_RISCV_FLOAT_ABI_SINGLE
; OBJECT: Format: WASM

; RUN: targetry compile "$file" -t "$wasm" --set 'extra_passes=function(scalarizer)' --emit llvm -o out.ll
; RUN: check SCALAR <out.ll
; SCALAR-COUNT-4: fmul float

; Compiling compares the layout with the back end's.
; RUN: exits 1 targetry compile "$file" -t "$riscv" --set datalayout=e -o bad.o | check LAYOUT
; LAYOUT: the datalayout of riscv32-unknown-elf is "e", but LLVM {{.*}} uses "e-m:e-p:32:32-i64:64-n32-S128"

; Describing needs no back end.
; RUN: echo '{"kind": "custom", "triple": "acme-none", "datalayout": "E-p:16:16"}' >acme.json
; RUN: targetry describe acme.json | check DESCRIBED
; RUN: exits 1 targetry compile "$file" -t acme.json -o bad.o | grep 'no back end for acme-none'
; DESCRIBED: "pointer_bits": 16
; DESCRIBED: "big_endian": true

define void @scale(ptr %data, float %factor) {
  %one = insertelement <4 x float> poison, float %factor, i32 0
  %all = shufflevector <4 x float> %one, <4 x float> poison, <4 x i32> zeroinitializer
  %old = load <4 x float>, ptr %data
  %new = fmul <4 x float> %old, %all
  store <4 x float> %new, ptr %data
  ret void
}
