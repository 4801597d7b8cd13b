#include "host/memory.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Decl.h>
#include <clang/Basic/SourceManager.h>

namespace sheath::host {

const target *pointer::only() const {
  return targets.size() == 1 && !unknown && !targets.front().earlier ? &targets.front() : nullptr;
}

bool pointer::is_wild() const {
  return unknown || llvm::any_of(targets, [](const target &each) { return each.base->kind == storage::caller; });
}

byte_range bounds_of(const target &place, const term *size) {
  if (size == nullptr)
    return place.window;
  const auto offset = constant_of(place.offset), bytes = constant_of(size);
  if (offset && bytes && *bytes >= 0 && *offset <= unbounded - *bytes)
    return {*offset, *offset + *bytes};
  if (offset) // a copy may run on from one member into the next
    return {*offset, unbounded};
  return bytes && *bytes <= place.window.end - place.window.begin ? place.window : byte_range{place.window.begin};
}

bool may_touch(const region &bytes, const object &base, byte_range range) {
  return llvm::any_of(bytes.start.targets,
                      [&](const target &each) {
                        if (each.base == &base)
                          return base.kind == storage::caller || bounds_of(each, bytes.size).overlaps(range);
                        return each.base->exposed && base.kind == storage::caller;
                      }) ||
         (base.exposed && bytes.start.is_wild());
}

bool may_overlap(const region &one, const region &other) {
  const auto exposed = [](const target &each) { return each.base->exposed; };
  if (other.start.unknown && (one.start.unknown || llvm::any_of(one.start.targets, exposed)))
    return true;
  return llvm::any_of(other.start.targets,
                      [&](const target &each) { return may_touch(one, *each.base, bounds_of(each, other.size)); });
}

bool is_whole_object(const region &bytes) {
  const target *place = bytes.start.only();
  return place != nullptr && constant_of(place->offset) == 0 && bytes.size != nullptr && bytes.size == place->extent;
}

member member_at(clang::QualType type, std::int64_t offset, const clang::ASTContext &context) {
  member found{.type = type};
  for (bool descended = true; descended;) {
    descended = false;
    const clang::RecordDecl *record = found.type->getAsRecordDecl();
    if (record == nullptr || !record->isCompleteDefinition() || record->isUnion() ||
        context.getSourceManager().isInSystemHeader(record->getLocation()))
      break;
    for (const clang::FieldDecl *field : record->fields()) {
      if (field->isBitField() || field->getType()->isIncompleteType() || field->getIdentifier() == nullptr)
        continue;
      const std::int64_t begin = found.offset + static_cast<std::int64_t>(context.getFieldOffset(field) / 8);
      if (offset >= begin && offset < begin + context.getTypeSizeInChars(field->getType()).getQuantity()) {
        found = {found.path + "." + field->getNameAsString(), field->getType(), begin};
        descended = true;
        break;
      }
    }
  }
  return found;
}

std::string name_of(const target &place) {
  const clang::VarDecl *variable = place.base->variable;
  if (variable == nullptr || place.base->kind == storage::vector || (!place.offset && place.window.end == unbounded))
    return place.base->name;
  const std::int64_t offset = constant_of(place.offset).value_or(place.window.begin);
  return place.base->name + member_at(variable->getType(), offset, variable->getASTContext()).path;
}

} // namespace sheath::host
