; Each level doubles the code: 2^40 stores in all, or 2^8 from @f8.
; RUN: { cat "$file"; for i in {1..40}; do \
; RUN:   echo "define void @f$i(ptr %p) { call void @f$((i - 1))(ptr %p) call void @f$((i - 1))(ptr %p) ret void }"; \
; RUN: done; } >tree.ll
; RUN: exits 1 targetry compile tree.ll -t sm_90 --entry f40 --always-inline | check HUGE
; RUN: exits 1 targetry compile tree.ll -t sm_90 --entry f8 --always-inline --set inline_limit=100 | check LOWERED
; RUN: test "$(targetry compile tree.ll -t sm_90 --entry f8 --always-inline | grep -c st.volatile)" = 256

; HUGE: in kernel 'f40': forced inlining would add about {{([0-9]{13})}} instructions, over the inline_limit of 500000
; LOWERED: over the inline_limit of 100;
define void @f0(ptr %p) {
  store volatile i32 0, ptr %p
  ret void
}
