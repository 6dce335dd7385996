#pragma once

// `!nvvm.annotations`, which LLVM 19 and 20 read and later versions ignore.

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace targetry::glue {

inline constexpr llvm::StringLiteral nvvm_annotations = "nvvm.annotations";

inline llvm::Metadata* number_metadata(llvm::LLVMContext& context, std::uint64_t value) {
  return llvm::ConstantAsMetadata::get(
      llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), value));
}

inline void annotate(llvm::Function& function, llvm::StringRef key, llvm::Metadata* value) {
  llvm::LLVMContext& context = function.getContext();
  function.getParent()
      ->getOrInsertNamedMetadata(nvvm_annotations)
      ->addOperand(llvm::MDNode::get(context, {llvm::ValueAsMetadata::get(&function),
                                               llvm::MDString::get(context, key), value}));
}

/// Removes each numeric annotation of a function that `take` accepts.
inline void take_annotations(
    llvm::Module& module,
    llvm::function_ref<bool(llvm::Function&, llvm::StringRef, std::uint64_t)> take) {
  llvm::NamedMDNode* list = module.getNamedMetadata(nvvm_annotations);
  if (list == nullptr) return;
  const llvm::SmallVector<llvm::MDNode*> nodes(list->operands());
  list->clearOperands();
  for (llvm::MDNode* node : nodes) {
    if (node->getNumOperands() == 0 || !node->getOperand(0)) continue;
    auto* function = llvm::mdconst::dyn_extract<llvm::Function>(node->getOperand(0));
    llvm::SmallVector<llvm::Metadata*> kept = {node->getOperand(0)};
    for (unsigned i = 1; i + 1 < node->getNumOperands(); i += 2) {
      const auto* key = llvm::dyn_cast_or_null<llvm::MDString>(node->getOperand(i));
      const auto* value =
          llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(node->getOperand(i + 1));
      if (function == nullptr || key == nullptr || value == nullptr ||
          !take(*function, key->getString(), value->getLimitedValue()))
        kept.append({node->getOperand(i), node->getOperand(i + 1)});
    }
    if (kept.size() > 1) list->addOperand(llvm::MDNode::get(module.getContext(), kept));
  }
}

}  // namespace targetry::glue
