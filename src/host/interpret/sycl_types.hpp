// Telling SYCL's classes apart.
#pragma once

#include "host/interpret/interpreter.hpp"

namespace sheath::host {

/// Empty for any other type.
inline llvm::StringRef sycl_class(clang::QualType type) {
  const clang::CXXRecordDecl *record = type.isNull() ? nullptr : type->getAsCXXRecordDecl();
  return record != nullptr && library_of(*record) == "sycl" ? plain_name(record) : "";
}

/// The class itself or the first base, however indirect, that is SYCL's and has this name; or null.
inline const clang::CXXRecordDecl *base_named(clang::QualType type, llvm::StringRef name) {
  const clang::CXXRecordDecl *record = sycl_class(type).empty() ? nullptr : type->getAsCXXRecordDecl()->getDefinition();
  if (record == nullptr || sycl_class(type) == name)
    return record;
  return record->getNumBases() == 0 ? nullptr : base_named(record->bases_begin()->getType(), name);
}

inline const clang::TemplateArgumentList &class_arguments(clang::QualType type) {
  return llvm::cast<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl())->getTemplateArgs();
}

inline int dimensions_of(clang::QualType range) {
  return static_cast<int>(class_arguments(range)[0].getAsIntegral().getExtValue());
}

/// Whether the file of this type gives an offset to any `nd_range`, so that the kernels of all of them may have one.
bool has_nd_offsets(clang::QualType nd_range);

} // namespace sheath::host
