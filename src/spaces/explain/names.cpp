#include "spaces/explain/names.hpp"

#include "ir/location.hpp"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Instructions.h>

namespace sheath::spaces {
namespace {

namespace dwarf = llvm::dwarf;

bool is_reference(const llvm::DIType &written) {
  return written.getTag() == dwarf::DW_TAG_reference_type || written.getTag() == dwarf::DW_TAG_rvalue_reference_type;
}

/// Without qualifiers and aliases.
const llvm::DIType *plain(const llvm::DIType *written) {
  while (llvm::isa_and_present<llvm::DIDerivedType>(written) && written->getTag() != dwarf::DW_TAG_pointer_type &&
         !is_reference(*written))
    written = llvm::cast<llvm::DIDerivedType>(written)->getBaseType();
  return written;
}

std::int64_t size_of(const llvm::DIType *written) {
  written = plain(written);
  if (llvm::isa_and_present<llvm::DIDerivedType>(written))
    return word;
  return written != nullptr ? static_cast<std::int64_t>(written->getSizeInBits() / 8) : 0;
}

/// The members of such a class mean nothing to its user.
bool is_librarys(const llvm::DIType &written) {
  llvm::StringRef outermost;
  for (const llvm::DIScope *scope = written.getScope(); scope != nullptr; scope = scope->getScope())
    outermost = llvm::isa<llvm::DINamespace>(scope) ? scope->getName() : outermost;
  return outermost == "sycl" || outermost == "sheath";
}

const llvm::DIDerivedType *member_at(const llvm::DICompositeType &record, std::int64_t offset) {
  const llvm::DIDerivedType *found = nullptr;
  for (const llvm::DINode *element : record.getElements()) {
    const auto *member = llvm::dyn_cast<llvm::DIDerivedType>(element);
    if (member == nullptr || member->isStaticMember() ||
        (member->getTag() != dwarf::DW_TAG_member && member->getTag() != dwarf::DW_TAG_inheritance))
      continue;
    const auto begin = static_cast<std::int64_t>(member->getOffsetInBits() / 8);
    if (begin <= offset && offset < begin + size_of(member) && (found == nullptr || !path{"", found}.is_pointer()))
      found = member; // of a union's members, a pointer says most
  }
  return found;
}

/// `separator` goes before the first member's name.
path descend(path whole, std::int64_t offset, llvm::StringRef separator) {
  bool is_hidden = false;
  while (const auto *outer = llvm::dyn_cast_if_present<llvm::DICompositeType>(plain(whole.written))) {
    if (!is_hidden && is_librarys(*outer)) {
      whole.text += separator.str() + "data()";
      is_hidden = true;
    }
    if (outer->getTag() == dwarf::DW_TAG_array_type) {
      whole = {whole.text + (is_hidden ? "" : "[]"), outer->getBaseType()};
      offset %= std::max<std::int64_t>(size_of(whole.written), 1);
      separator = ".";
      continue;
    }
    const llvm::DIDerivedType *member = member_at(*outer, offset);
    if (member == nullptr)
      return {whole.text};
    if (!is_hidden && !member->getName().empty())
      whole.text += (std::exchange(separator, ".") + member->getName()).str();
    whole.written = member->getBaseType();
    offset -= static_cast<std::int64_t>(member->getOffsetInBits() / 8);
  }
  return whole;
}

const llvm::DIGlobalVariable *described(const llvm::Value &origin) {
  llvm::SmallVector<llvm::DIGlobalVariableExpression *, 1> descriptions;
  if (const auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(&origin))
    variable->getDebugInfo(descriptions);
  return descriptions.empty() ? nullptr : descriptions.front()->getVariable();
}

} // namespace

std::vector<std::string> names_of(unsigned spaces, ir::language language) {
  const bool is_cuda = language == ir::language::cuda;
  const char *const names[] = {"global", is_cuda ? "shared" : "local", "constant", is_cuda ? "local" : "private"};
  std::vector<std::string> found;
  for (const auto [where, name] : llvm::zip_equal(every_space, names))
    if ((spaces & where) != 0)
      found.emplace_back(name);
  return found;
}

bool path::is_pointer() const {
  const auto *pointer = llvm::dyn_cast_if_present<llvm::DIDerivedType>(plain(written));
  return pointer != nullptr && !llvm::isa_and_present<llvm::DISubroutineType>(plain(pointer->getBaseType()));
}

std::string path::as_address() const {
  const llvm::DIType *pointer = plain(written);
  return pointer != nullptr && is_reference(*pointer) ? "&" + text : text;
}

path path::member(std::int64_t offset) const { return descend(*this, offset, text.empty() ? "" : "."); }

path path::pointee(const offsets &at) const {
  const auto *pointer = llvm::dyn_cast_if_present<llvm::DIDerivedType>(plain(written));
  const llvm::DIType *element = pointer != nullptr ? pointer->getBaseType() : nullptr;
  const std::int64_t size = std::max<std::int64_t>(size_of(element), 1);
  const bool is_in_array = !at.is_exact() && at.end < offsets::far;
  const std::int64_t offset =
      is_in_array ? at.begin + ((at.phase - at.begin) % at.stride + at.stride) % at.stride : at.phase;
  const std::int64_t within = (offset % size + size) % size;
  const std::string whole = text.starts_with('*') ? "(" + text + ")" : text;
  if (pointer != nullptr && is_reference(*pointer))
    return descend({text, element}, within, ".");
  if (offset != within || (!at.is_exact() && !is_in_array))
    return descend({whole + "[]", element}, within, ".");
  const llvm::DIType *held = plain(element);
  if (llvm::isa_and_present<llvm::DICompositeType>(held) && held->getTag() != dwarf::DW_TAG_array_type)
    return descend({whole, element}, within, "->");
  return descend({llvm::isa_and_present<llvm::DICompositeType>(held) ? "(*" + text + ")" : "*" + text, element}, within,
                 ".");
}

path path_of(const llvm::DILocalVariable &variable) { return {variable.getName().str(), variable.getType()}; }

path path_of(const llvm::Argument &formal) {
  if (formal.hasStructRetAttr())
    return {"result", result_of(*formal.getParent()).written};
  const std::string name = name_of(formal);
  if (const llvm::DISubprogram *function = formal.getParent()->getSubprogram())
    for (const llvm::MDNode *node : function->getRetainedNodes())
      if (const auto *variable = llvm::dyn_cast<llvm::DILocalVariable>(node))
        if (variable->isParameter() && !name.empty() && variable->getName() == name)
          return path_of(*variable);
  return {name.empty() ? "parameter " + std::to_string(formal.getArgNo() + 1) : name};
}

path path_of(const llvm::GlobalVariable &variable) {
  return {name_of(variable), described(variable) != nullptr ? described(variable)->getType() : nullptr};
}

path result_of(const llvm::Function &function) {
  const llvm::DISubprogram *described = function.getSubprogram();
  const bool has_type =
      described != nullptr && described->getType() != nullptr && described->getType()->getTypeArray().size() != 0;
  return {"", has_type ? described->getType()->getTypeArray()[0] : nullptr};
}

std::string name_of(const llvm::Value &origin) {
  if (const llvm::DIGlobalVariable *variable = described(origin))
    return variable->getName().str();
  const auto *declared = llvm::dyn_cast<llvm::GlobalVariable>(&origin);
  if (declared != nullptr && declared->isDeclaration())
    return llvm::demangle(origin.getName());
  llvm::StringRef name = llvm::isa<llvm::Argument, llvm::AllocaInst>(origin) ? origin.getName() : "";
  name.consume_back(".coerce");
  return (llvm::isa<llvm::AllocaInst>(origin) ? name.split('.').first : name).str();
}

report::location place_of(const llvm::Function &function) {
  const llvm::DISubprogram *described = function.getSubprogram();
  return described != nullptr ? report::location{described->getFilename().str(), described->getLine()}
                              : report::location{};
}

report::location place_of(const llvm::Instruction &instruction) {
  const llvm::DILocation *place = instruction.getDebugLoc();
  return place != nullptr && place->getLine() != 0 ? ir::location_of(place) : place_of(*instruction.getFunction());
}

report::location place_of(const llvm::Use &site) {
  // An assignment leaves no instruction of its own, but the branch after it is near.
  const auto *choice = llvm::dyn_cast<llvm::PHINode>(site.getUser());
  return place_of(choice != nullptr ? *choice->getIncomingBlock(site)->getTerminator()
                                    : *llvm::cast<llvm::Instruction>(site.getUser()));
}

report::location declaration_of(const llvm::Value &origin) {
  const llvm::DIGlobalVariable *variable = described(origin);
  return variable != nullptr ? report::location{variable->getFilename().str(), variable->getLine()}
                             : report::location{};
}

} // namespace sheath::spaces
