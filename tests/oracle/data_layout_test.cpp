#include <targetry/model/data_layout.hpp>

#include <doctest/doctest.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/DerivedTypes.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/Support/Error.h>

#include <random>
#include <string>

namespace {

class Generator {
 public:
  /// Mostly well formed: the shape is right, but the numbers need not agree.
  std::string layout() {
    std::string text = part();
    for (auto parts = random_() % 6; parts > 0; --parts) text += '-' + part();
    return text;
  }

  std::string damaged() {
    constexpr std::string_view pieces[] = {
        "",  "",  "-", ":", "0", "1", "3",  "8",     "64",     "e",        "u",          "p",
        "a", "s", "n", "i", " ", "+", "ni", "65536", "524288", "16777216", "4294967296", ":8:8:8"};
    std::string text = random_() % 2 == 0 ? part() : part() + '-' + part();
    const std::size_t at = random_() % (text.size() + 1);
    const std::size_t removed = random_() % 3;
    return text.replace(at, removed, pieces[random_() % std::size(pieces)]);
  }

 private:
  /// In a shape, % is an alignment, # a width and @ an address space.
  std::string part() {
    constexpr std::string_view shapes[] = {
        "e",    "E",      "m:e",  "m:o",  "m:x",    "p:#:%", "p@:#:%", "p@:#:%:%", "p@:#:%:%:#",
        "i#:%", "i#:%:%", "f#:%", "v#:%", "v#:%:%", "a:%",   "a:0:%",  "a:%:%",    "n#",
        "n#:#", "S%",     "A@",   "G@",   "P@",     "Fi%",   "Fn%",    "ni:@",     "ni:@:@"};
    constexpr unsigned widths[] = {1, 8, 16, 24, 32, 48, 64, 80, 96, 128, 160, 256};
    std::string text;
    for (const char c : shapes[random_() % std::size(shapes)]) {
      if (c == '%')
        text += std::to_string(8U << random_() % 6);
      else if (c == '#')
        text += std::to_string(widths[random_() % std::size(widths)]);
      else
        text += c == '@' ? static_cast<char>('0' + random_() % 6) : c;
    }
    return text;
  }

  std::mt19937_64 random_{1};  // NOLINT(bugprone-random-generator-seed): reproducible
};

// Before LLVM 22, i1 has a default of its own, which shows in a layout that lists i2 to i7.
constexpr unsigned asked_widths[] = {
    LLVM_VERSION_MAJOR >= 22 ? 1 : 2, 7, 8, 16, 24, 32, 33, 64, 96, 128, 256, 512};

std::string answers(const targetry::DataLayout& layout) {
  targetry::Text<1023> out;
  out << layout.big_endian() << " S" << layout.stack_alignment() << " A" << layout.alloca_space()
      << " G" << layout.global_space() << " P" << layout.program_space() << " a"
      << layout.aggregate_alignment();
  for (unsigned space = 0; space < 7; ++space)
    out << " p" << layout.pointer_bits(space) << ':' << layout.pointer_alignment(space) << ':'
        << layout.index_bits(space);
  for (const unsigned bits : asked_widths)
    out << " i" << layout.integer_alignment(bits) << " v" << layout.vector_alignment(bits);
  for (const unsigned bits : {16U, 32U, 64U, 80U, 128U})
    out << " f" << layout.float_alignment(bits);
  return out.c_str();
}

std::string answers(const llvm::DataLayout& layout, llvm::LLVMContext& context) {
  using llvm::Type;
  const auto alignment = [&](Type* type) { return layout.getABITypeAlign(type).value(); };
#if LLVM_VERSION_MAJOR >= 20
  const std::uint64_t stack = layout.getStackAlignment() ? layout.getStackAlignment()->value() : 0;
#else
  const bool has_stack = layout.exceedsNaturalStackAlignment(llvm::Align(1U << 30));
  const std::uint64_t stack = has_stack ? layout.getStackAlignment().value() : 0;
#endif
  targetry::Text<1023> out;
  out << layout.isBigEndian() << " S" << stack << " A" << layout.getAllocaAddrSpace() << " G"
      << layout.getDefaultGlobalsAddressSpace() << " P" << layout.getProgramAddressSpace() << " a"
      << alignment(llvm::StructType::get(context));
  for (unsigned space = 0; space < 7; ++space)
    out << " p" << layout.getPointerSizeInBits(space) << ':'
        << layout.getPointerABIAlignment(space).value() << ':' << layout.getIndexSizeInBits(space);
  for (const unsigned bits : asked_widths)
    out << " i" << alignment(Type::getIntNTy(context, bits)) << " v"
        << alignment(llvm::FixedVectorType::get(Type::getInt1Ty(context), bits));
  for (Type* type :
       {Type::getHalfTy(context), Type::getFloatTy(context), Type::getDoubleTy(context),
        Type::getX86_FP80Ty(context), Type::getFP128Ty(context)})
    out << " f" << alignment(type);
  return out.c_str();
}

/// Returns whether both parsers accept the text.
bool compare(const std::string& text, llvm::LLVMContext& context) {
  const auto ours = targetry::DataLayout::parse(text);
  const auto theirs = llvm::expectedToOptional(llvm::DataLayout::parse(text));
  // The grammar is that of LLVM 22. Earlier ones lack pointer flags, and overlook some mistakes.
  if (LLVM_VERSION_MAJOR == 22) CHECK_MESSAGE(static_cast<bool>(ours) == theirs.has_value(), text);
  if (!ours || !theirs) return false;
  CHECK_MESSAGE(answers(*ours) == answers(*theirs, context), text);
  return true;
}

}  // namespace

TEST_CASE("the layout parser agrees with llvm::DataLayout") {
  llvm::LLVMContext context;
  Generator generator;
  constexpr unsigned count = 20'000;
  unsigned accepted = 0;
  unsigned accepted_damaged = 0;
  for (unsigned i = 0; i < count; ++i) {
    accepted += compare(generator.layout(), context) ? 1U : 0U;
    accepted_damaged += compare(generator.damaged(), context) ? 1U : 0U;
  }
  CHECK(accepted > count / 4);
  CHECK(accepted_damaged > count / 20);
  CHECK(accepted_damaged < count / 2);
}

TEST_CASE("the layout parser agrees with llvm::DataLayout in the corners") {
  llvm::LLVMContext context;
  for (const char* text : {"",
                           "S0",
                           "Fi0",
                           "a:0:0",
                           "a:8:0",
                           "a00:8",
                           "a1:8",
                           "i8:16",
                           "i1:32",
                           "ni",
                           "ni:0",
                           "s:x",
                           "pu1:64:64",
                           "pue1:64:64",
                           "pe:64:64",
                           "pu0:64:64",
                           "i64:32768",
                           "i64:65536",
                           "p:1:8",
                           "m:e:e",
                           "n1:2:3:4:5:6:7:8:9:10:11:12:13:14:15:16:17:18",
                           "i16777215:8",
                           "A016",
                           "f0:8"})
    compare(text, context);
}
