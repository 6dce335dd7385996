// The whole back end of the language. Nothing in it depends on the target.
#include "kernel.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace tg = targetry;

namespace {

llvm::Value* element(const Expression& expression, llvm::IRBuilder<>& b, llvm::Function& kernel,
                     llvm::Value* index) {
  using Kind = Expression::Kind;
  return expression.fold<llvm::Value*>(
      [&](const Expression::Step& step, llvm::Value** x) -> llvm::Value* {
        switch (step.kind) {
          case Kind::number:
            return llvm::ConstantFP::get(b.getFloatTy(), static_cast<double>(step.number));
          case Kind::array:
            return b.CreateLoad(
                b.getFloatTy(),
                b.CreateGEP(b.getFloatTy(), kernel.arg_begin() + 2 + step.array, index));
          case Kind::add: return b.CreateFAdd(x[0], x[1]);
          case Kind::subtract: return b.CreateFSub(x[0], x[1]);
          case Kind::multiply: return b.CreateFMul(x[0], x[1]);
          case Kind::divide: return b.CreateFDiv(x[0], x[1]);
          case Kind::sqrt: return b.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, x[0]);
          case Kind::abs: return b.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, x[0]);
          case Kind::min: return b.CreateMinNum(x[0], x[1]);
          default: return b.CreateMaxNum(x[0], x[1]);
        }
      });
}

}  // namespace

llvm::Expected<tg::Artifact> compile(const Expression& expression, const tg::Plan& plan,
                                     tg::Emit form) {
  llvm::LLVMContext context;
  llvm::Module module("arrays", context);
  llvm::IRBuilder<> b(context);

  std::vector<llvm::Type*> parameters(expression.arrays.size() + 2, b.getPtrTy(plan.spaces.global));
  parameters[0] = b.getInt32Ty();
  auto* kernel = llvm::Function::Create(llvm::FunctionType::get(b.getVoidTy(), parameters, false),
                                        llvm::Function::ExternalLinkage, "map", module);
  kernel->addFnAttr(tg::attribute::kernel);
  const auto block = [&](const char* name) {
    return llvm::BasicBlock::Create(context, name, kernel);
  };
  llvm::BasicBlock *entry = block("entry"), *test = block("test"), *body = block("body"),
                   *done = block("done");

  // Each thread takes every stride-th element, so any launch covers the arrays.
  b.SetInsertPoint(entry);
  llvm::Value* size = tg::position(b, tg::Position::block_size);
  llvm::Value* start = b.CreateMul(tg::position(b, tg::Position::block_id), size);
  llvm::Value* first = b.CreateAdd(start, tg::position(b, tg::Position::thread_id));
  llvm::Value* stride = b.CreateMul(tg::position(b, tg::Position::block_count), size);
  b.CreateBr(test);

  b.SetInsertPoint(test);
  llvm::PHINode* index = b.CreatePHI(b.getInt32Ty(), 2);
  index->addIncoming(first, entry);
  b.CreateCondBr(b.CreateICmpSLT(index, kernel->getArg(0)), body, done);

  b.SetInsertPoint(body);
  llvm::Value* value = element(expression, b, *kernel, index);
  b.CreateStore(value, b.CreateGEP(b.getFloatTy(), kernel->getArg(1), index));
  index->addIncoming(b.CreateNSWAdd(index, stride), body);
  b.CreateBr(test);

  b.SetInsertPoint(done);
  b.CreateRetVoid();

  static tg::Compiler compiler;
  return compiler.compile(plan, module, {.emit = form});
}
