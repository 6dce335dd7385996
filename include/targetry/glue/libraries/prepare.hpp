#pragma once

// Prepares each library symbol once for each runtime slug, so that a compile links small,
// optimized pieces and never opens the library.

#include <targetry/glue/contain.hpp>
#include <targetry/glue/libraries/library_set.hpp>
#include <targetry/glue/support/layouts.hpp>

#include <llvm/Linker/Linker.h>

namespace targetry::glue {

inline constexpr llvm::StringLiteral operation_prefix = "targetry.";

inline std::vector<std::string> undefined_symbols(const llvm::Module& module, const Plan& plan) {
  std::vector<std::string> names;
  for (const llvm::GlobalValue& global : module.global_values()) {
    const auto is_constant = [&](const LibraryConstant& constant) {
      return ref(constant.name) == global.getName();
    };
    if (global.isDeclaration() && !global.use_empty() && !global.getName().starts_with("llvm.") &&
        llvm::none_of(plan.library_constants, is_constant))
      names.push_back(global.getName().str());
  }
  return names;
}

/// A library's `fastcc` or `spir_func` must not depend on the caller having guessed it: the
/// optimizer treats a mismatch as unreachable.
inline void match_calling_conventions(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    for (const llvm::Use& use : function.uses())
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
          call != nullptr && call->isCallee(&use))
        call->setCallingConv(function.getCallingConv());
  }
}

/// Nothing can replace a definition from here on, so an alias is just its function.
inline void resolve_function_aliases(llvm::Module& module) {
  for (llvm::GlobalAlias& alias : llvm::make_early_inc_range(module.aliases())) {
    llvm::GlobalObject* aliasee = alias.getAliaseeObject();
    if (!llvm::isa_and_nonnull<llvm::Function>(aliasee) || aliasee->getType() != alias.getType())
      continue;
    alias.replaceAllUsesWith(aliasee);
    alias.eraseFromParent();
  }
}

class PieceBuilder {
 public:
  PieceBuilder(Session& session, LibrarySet& libraries) : session_(session), libraries_(libraries) {
    context_.setDiscardValueNames(true);
    context_.setDiagnosticHandler(std::make_unique<DiagnosticCollector>(session));
  }

  Piece build(llvm::StringRef symbol) {
    module_ = definition_of(symbol);
    if (!module_) return std::move(piece_);
    link_dependencies();

    llvm::GlobalValue* root = module_->getNamedValue(symbol);
    const auto linkage = root->getLinkage();
    if (root->isDiscardableIfUnused()) root->setLinkage(llvm::GlobalValue::ExternalLinkage);
    session_.preparing_library = true;
    session_.run_passes(ref(session_.plan.library_pipeline.text), *module_, session_);
    session_.preparing_library = false;
    if (session_.failed()) return {};
    module_->getNamedValue(symbol)->setLinkage(linkage);
    piece_.bitcode = to_bitcode(*module_);
    return std::move(piece_);
  }

 private:
  void link_dependencies() {
    llvm::StringSet<> tried;
    llvm::Linker linker(*module_);
    for (bool linked = true; linked;) {
      linked = false;
      for (const std::string& name : undefined_symbols(*module_, session_.plan)) {
        if (!module_->getNamedValue(name)->isDeclaration() || !tried.insert(name).second) continue;
        if (auto more = definition_of(name))
          linked |= !linker.linkInModule(std::move(more), llvm::Linker::LinkOnlyNeeded);
      }
    }
    match_calling_conventions(*module_);
  }

  std::unique_ptr<llvm::Module> definition_of(llvm::StringRef symbol) {
    const Plan& plan = session_.plan;
    for (const auto& [index, file] : llvm::enumerate(libraries_.own()))
      if (auto found = extract(*file, symbol, concat(".lib", index))) return found;
    if (symbol.starts_with(operation_prefix))
      if (const auto file = libraries_.operations()) return extract(*file, symbol, ".op");
    for (std::size_t index = 0; index < plan.libraries.size(); ++index) {
      if (!symbol.starts_with(plan.libraries[index].symbol_prefix)) continue;
      if (const VendorUse use = libraries_.use_of(index);
          !llvm::is_contained(piece_.vendor_uses, use))
        piece_.vendor_uses.push_back(use);
      if (const auto file = libraries_.vendor(index))
        return extract(*file, symbol,
                       concat('.', llvm::sys::path::stem(ref(plan.libraries[index].file))));
    }
    return nullptr;
  }

  std::unique_ptr<llvm::Module> extract(LibraryFile& file, llvm::StringRef symbol,
                                        llvm::StringRef suffix) {
    std::unique_ptr<llvm::Module> part;
    if (session_.failed()) return part;
    libraries_.with_lock(file, [&]() -> llvm::Error {
      auto library = file.open();
      if (!library) return library.takeError();
      llvm::GlobalValue* root = library->getNamedValue(symbol);
      if (root == nullptr || root->isDeclaration() || root->hasLocalLinkage())
        return llvm::Error::success();
      if (llvm::Error failure = check_triple(*library, session_.plan)) return failure;
      auto bitcode = LibraryFile::extract(*root, suffix);
      if (!bitcode) return bitcode.takeError();
      auto parsed = llvm::parseBitcodeFile({*bitcode, "library"}, context_);
      if (!parsed) return parsed.takeError();
      if (llvm::Error failure = adopt_layout(**parsed, session_.plan)) return failure;
      part = std::move(*parsed);
      return llvm::Error::success();
    });
    return part;
  }

  Session& session_;
  LibrarySet& libraries_;
  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> module_;
  Piece piece_;
};

/// Null if the session has failed.
inline std::shared_ptr<const Piece> prepared_piece(Session& session, LibrarySet& libraries,
                                                   llvm::StringRef symbol) {
  const Plan& plan = session.plan;
  const std::string key =
      concat(plan.runtime_slug, ' ', plan.triple, ' ', libraries.key(), ' ', symbol);
  Lru<const Piece>& pieces = session.library_store.pieces;
  if (auto known = pieces.find(key); known && libraries.unchanged(known->vendor_uses)) return known;

  const Guarded builder(std::make_unique<PieceBuilder>(session, libraries));
  auto piece = std::make_shared<const Piece>(builder->build(symbol));
  if (session.failed()) return nullptr;
  pieces.put(key, piece, sizeof(Piece) + key.size() + piece->bitcode.size());
  return piece;
}

}  // namespace targetry::glue
