#include "frontend/sycl/closure.hpp"

#include "frontend/diagnostics.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/RecordLayout.h>

namespace sheath::frontend {
namespace {

/// A longer array stays whole, since it is likely to be indexed by a variable.
constexpr std::uint64_t longest_unpacked_array = 16;

/// A class that holds a pointer with its extent. Both are named by their fields.
struct sized_pointer {
  llvm::StringRef type, pointer;
  llvm::StringRef slowest; ///< the count along the slowest dimension comes from this
  llvm::StringRef others;  ///< and those along the others from this
};

constexpr sized_pointer sized_pointers[] = {
    {"sheath::USMBuffer", "ptr", "size", "size"},
    {"sycl::detail::view_state", "corner", "box", "whole"},
    {"sycl::local_accessor", "data_", "extent_", "extent_"},
};

/// The numbers of the parameters that each field of a class has become.
using field_parameters = llvm::StringMap<llvm::SmallVector<unsigned, 3>>;

bool is_local_pointer(const clang::FieldDecl &field) {
  return llvm::any_of(field.specific_attrs<clang::AnnotateAttr>(),
                      [](const clang::AnnotateAttr *note) { return note->getAnnotation() == "sheath.local"; });
}

const clang::LambdaCapture *capture_in(const clang::FieldDecl &field) {
  const auto *owner = llvm::dyn_cast<clang::CXXRecordDecl>(field.getParent());
  return owner != nullptr && owner->isLambda() ? owner->captures_begin() + field.getFieldIndex() : nullptr;
}

class unpacker {
public:
  explicit unpacker(const clang::ASTContext &syntax) : syntax_(syntax) {}

  std::vector<closure_part> parts;
  std::vector<report::finding> refusals;

  void add(clang::QualType type, std::uint64_t offset, const std::string &name, bool is_local = false) {
    const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
    const clang::ConstantArrayType *array = syntax_.getAsConstantArrayType(type);
    if (record != nullptr && record->isEmpty())
      return;
    if (record != nullptr && can_unpack(*record))
      return add_members(*record, offset, name);
    if (array != nullptr && syntax_.getConstantArrayElementCount(array) <= longest_unpacked_array) {
      for (std::uint64_t i = 0; i < array->getZExtSize(); ++i)
        add(array->getElementType(), offset + i * size_of(array->getElementType()),
            name + "[" + std::to_string(i) + "]");
      return;
    }

    ir::parameter parameter{.name = name,
                            .closure_offset = static_cast<std::uint32_t>(offset),
                            .size = size_of(type),
                            .is_signed = type->isSignedIntegerOrEnumerationType()};
    if (type->isPointerType()) {
      parameter.kind = is_local ? abi::argument_kind::local : abi::argument_kind::pointer;
      const clang::QualType element = syntax_.getBaseElementType(type->getPointeeType());
      if (element->isObjectType() && !element->isIncompleteType())
        parameter.element_size = size_of(element);
    }
    parts.push_back(
        {parameter, type, type->isPointerType() || type->isIntegralOrEnumerationType() || type->isRealFloatingType()});
  }

private:
  static bool can_unpack(const clang::CXXRecordDecl &record) {
    return !record.isUnion() && !record.isDynamicClass() &&
           llvm::none_of(record.fields(), [](const clang::FieldDecl *field) { return field->isBitField(); });
  }

  std::uint32_t size_of(clang::QualType type) const { return syntax_.getTypeSizeInChars(type).getQuantity(); }

  void add_members(const clang::CXXRecordDecl &record, std::uint64_t offset, const std::string &name) {
    const clang::ASTRecordLayout &layout = syntax_.getASTRecordLayout(&record);
    for (const clang::CXXBaseSpecifier &base : record.bases())
      add(base.getType(), offset + layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity(), name);
    field_parameters made;
    for (const clang::FieldDecl *field : record.fields()) {
      const unsigned first = parts.size();
      if (is_usable(*field, member_name(*field, name)))
        add(field->getType(), offset + layout.getFieldOffset(field->getFieldIndex()) / 8, member_name(*field, name),
            is_local_pointer(*field));
      llvm::append_range(made[field->getName()], llvm::seq<unsigned>(first, parts.size()));
    }
    const std::string type = record.getQualifiedNameAsString();
    for (const sized_pointer &known : sized_pointers)
      if (known.type == type)
        note_extent(known, made);
  }

  void note_extent(const sized_pointer &known, field_parameters &made) {
    if (made[known.pointer].size() != 1 || made[known.slowest].empty() || made[known.others].empty())
      return;
    closure_part &pointer = parts[made[known.pointer].front()];
    const clang::QualType element = pointer.type->getPointeeType();
    if (element.isNull() || !element->isObjectType() || element->isIncompleteType())
      return;
    pointer.parameter.element_size = size_of(element); // the extent counts whole arrays
    llvm::append_range(pointer.parameter.extent, made[known.others]);
    pointer.parameter.extent.front() = made[known.slowest].front();
  }

  /// The library's wrappers around the user's functor and pointers do not show in names.
  std::string member_name(const clang::FieldDecl &field, const std::string &owner) const {
    std::string name = field.getName().str();
    if (const clang::LambdaCapture *capture = capture_in(field))
      name = capture->capturesVariable() ? capture->getCapturedVar()->getName().str() : "this";
    const bool is_wrapper = syntax_.getSourceManager().isInSystemHeader(field.getLocation()) &&
                            (name == "user" || name == "state_" || name == "values_" ||
                             (field.getType()->isPointerType() && !owner.empty()));
    if (is_wrapper || name.empty())
      return owner;
    return owner.empty() ? name : owner + "." + name;
  }

  bool is_usable(const clang::FieldDecl &field, const std::string &name) {
    const clang::LambdaCapture *capture = capture_in(field);
    std::string problem;
    if (field.getType()->isReferenceType())
      problem = "'" + name + "' is a reference to the host's memory, which a kernel cannot reach; capture it by value";
    else if (capture != nullptr && capture->capturesThis() && capture->isImplicit())
      problem = "this use of a member captures 'this', which points to the host's memory; copy the member to a local "
                "variable, or capture '*this'";
    else if (syntax_.getBaseElementType(field.getType())->isSpecificBuiltinType(clang::BuiltinType::LongDouble))
      problem = "'" + name + "' is a long double, which a kernel cannot hold; use double";
    if (!problem.empty())
      refusals.push_back({.rule = "kernel.capture",
                          .message = problem,
                          .where = location_of(capture != nullptr ? capture->getLocation() : field.getLocation(),
                                               syntax_.getSourceManager())});
    return problem.empty();
  }

  const clang::ASTContext &syntax_;
};

} // namespace

llvm::Expected<std::vector<closure_part>> unpack_closure(clang::QualType closure, const clang::ASTContext &syntax) {
  unpacker walk(syntax);
  walk.add(closure, 0, "");
  if (!walk.refusals.empty())
    return report::failure(std::move(walk.refusals));
  return std::move(walk.parts);
}

} // namespace sheath::frontend
