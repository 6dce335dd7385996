// RUN: compiles
// RUN: fails I128 'sum has offset 16 on the host, but 8 on gfx90a with LLVM 19'
// RUN: fails POINTER 'rows[0].data has size 8 on the host, but 4 on wasm32'
// RUN: fails PACKED 'the type must be a plain struct: not packed'
// RUN: fails SHIFTED 'value has offset 8 on the host, but 4 on sm_90'
// RUN: fails OVERALIGNED 'the type has alignment 16 on the host, but 4 on sm_90'
// RUN: fails DERIVED 'the type must be a plain struct'
// RUN: fails BAD_TARGET "unknown arch 'sm_9'"
#include <targetry/targetry.hpp>

namespace tg = targetry;

constexpr tg::Ptx hopper{"sm_90"};
constexpr tg::Gcn mi250{"gfx90a"};
constexpr tg::Custom wasm{.triple = "wasm32", .datalayout = "e-p:32:32-i64:64"};

struct Row {
  const float* data;
  unsigned size;
};
struct Arguments {
  bool transposed;
  Row rows[2];
  std::array<short, 3> shape;
  enum class Order : char { rows, columns } order;
  double scale;
};
struct Wide {
  long long count;
  __extension__ __int128 sum;
};
struct [[gnu::packed]] Packed {
  char tag;
  int value;
};
struct Shifted {
  char tag;
  alignas(8) int value;
};
struct alignas(16) Float4 {
  float x, y, z, w;
};
struct Derived : Row {
  int stride;
};
using Vector = float __attribute__((vector_size(16)));
struct Vectors {
  char tag;
  Vector lanes;
};

#ifdef I128
static_assert(tg::same_layout<Wide, mi250>);
#elif defined(POINTER)
static_assert(tg::same_layout<Arguments, wasm>);
#elif defined(PACKED)
static_assert(tg::same_layout<Packed, hopper>);
#elif defined(SHIFTED)
static_assert(tg::same_layout<Shifted, hopper>);
#elif defined(OVERALIGNED)
static_assert(tg::same_layout<Float4, hopper>);
#elif defined(DERIVED)
static_assert(tg::same_layout<Derived, hopper>);
#elif defined(BAD_TARGET)
static_assert(tg::same_layout<Row, tg::Ptx{"sm_9"}>);
#else
static_assert(tg::same_layout<Wide, hopper> && tg::same_layout<Vectors, hopper>);
static_assert(tg::same_layout<Arguments, tg::Job{mi250}, 22>);
static_assert(tg::same_layout<double, wasm> && !tg::same_layout<void*, wasm>);
#endif
