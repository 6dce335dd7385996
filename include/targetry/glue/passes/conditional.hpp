#pragma once

// targetry-if-CONDITION(PASSES): runs function passes only on functions where they can pay.

#include <targetry/glue/support/ir.hpp>

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Passes/PassBuilder.h>

namespace targetry::glue {

struct Condition {
  llvm::StringLiteral name;
  bool (*holds)(llvm::Function&, llvm::FunctionAnalysisManager&);
};

inline constexpr Condition conditions[] = {
    // Others need no simplifying for the inliner's sake: library code arrives optimized.
    {"targetry-if-called",
     [](llvm::Function& function, llvm::FunctionAnalysisManager&) {
       return !function.use_empty() && !function.hasFnAttribute(prepared_attribute);
     }},
    {"targetry-if-loops",
     [](llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
       return !analyses.getResult<llvm::LoopAnalysis>(function).empty();
     }},
    {"targetry-if-stack",
     [](llvm::Function& function, llvm::FunctionAnalysisManager&) {
       return llvm::any_of(function.front(), [](const llvm::Instruction& i) {
         return llvm::isa<llvm::AllocaInst>(i);
       });
     }},
    {"targetry-if-16-bit", [](llvm::Function& function, llvm::FunctionAnalysisManager&) {
       return llvm::any_of(llvm::instructions(function), [](const llvm::Instruction& i) {
         return i.getType()->getScalarSizeInBits() == 16 &&
                llvm::isa<llvm::BinaryOperator, llvm::IntrinsicInst>(i);
       });
     }}};

struct ConditionalPasses : llvm::PassInfoMixin<ConditionalPasses> {
  const Condition* condition;
  llvm::FunctionPassManager passes{};

  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
    return condition->holds(function, analyses) ? passes.run(function, analyses)
                                                : llvm::PreservedAnalyses::all();
  }
};

using PipelineElements = llvm::ArrayRef<llvm::PassBuilder::PipelineElement>;

inline std::string text_of(PipelineElements passes) {
  std::string text;
  for (const auto& [name, inner] : passes)
    text += concat(text.empty() ? "" : ",", name,
                   inner.empty() ? "" : concat('(', text_of(inner), ')'));
  return text;
}

inline void register_conditions(llvm::PassBuilder& builder) {
  builder.registerPipelineParsingCallback(
      [&builder](llvm::StringRef name, llvm::FunctionPassManager& passes, PipelineElements inner) {
        const auto* condition =
            llvm::find_if(conditions, [&](const Condition& c) { return c.name == name; });
        if (condition == std::end(conditions)) return false;
        ConditionalPasses conditional{{}, condition};
        // PassBuilder asks without the inner passes whether the name is that of a function pass.
        if (!inner.empty() &&
            llvm::errorToBool(builder.parsePassPipeline(conditional.passes, text_of(inner))))
          return false;
        passes.addPass(std::move(conditional));
        return true;
      });
}

}  // namespace targetry::glue
