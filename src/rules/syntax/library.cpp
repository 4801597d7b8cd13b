#include "rules/syntax/library.hpp"

#include "frontend/toolchain.hpp"

namespace sheath::rules {

const clang::FunctionDecl *callee_of(const clang::Stmt &node) {
  if (const auto *made = llvm::dyn_cast<clang::CXXConstructExpr>(&node))
    return made->getConstructor();
  const auto *call = llvm::dyn_cast<clang::CallExpr>(&node);
  return call == nullptr ? nullptr : call->getDirectCallee();
}

llvm::StringRef global_name(const clang::FunctionDecl *function) {
  return function != nullptr && !llvm::isa<clang::CXXMethodDecl>(function) &&
                 (host::is_system(*function->getCanonicalDecl()) || function->getBuiltinID() != 0)
             ? name_in("", function)
             : "";
}

allocator allocator_of(const clang::FunctionDecl *function) {
  if (function == nullptr || llvm::isa<clang::CXXMethodDecl>(function))
    return allocator::none;
  if (const llvm::StringRef name = name_in("sycl", function);
      name.starts_with("malloc") || name.starts_with("aligned_alloc"))
    return allocator::pointer;
  if (const llvm::StringRef name = global_name(function); name.starts_with("cudaMalloc") || name == "cudaHostAlloc")
    return allocator::through_pointer;
  const auto [head, tail] = name_in("sheath", function).split('_');
  if (llvm::is_contained({"device", "host", "shared"}, head) && llvm::is_contained({"buffer", "loan", "copy"}, tail))
    return allocator::buffer;
  if (!llvm::is_contained({"malloc", "allocate", "borrow"}, head) || tail.empty() || function->param_empty())
    return allocator::none;
  const clang::QualType target = function->getParamDecl(0)->getType().getNonReferenceType();
  return !target->isPointerType() && class_in("sheath", target) == "USMBuffer" ? allocator::through_buffer
                                                                               : allocator::through_pointer;
}

bool is_installed(llvm::StringRef path) {
  static const std::string folder = frontend::installed("include/");
  return path.starts_with(folder) && !path.drop_front(folder.size()).contains("..");
}

} // namespace sheath::rules
