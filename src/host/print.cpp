// The model as text.
#include "host/program.hpp"

#include <clang/AST/Decl.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace sheath::host {
namespace {

std::string text_of(const pointer &address) {
  std::vector<std::string> places;
  for (const target &each : address.targets) {
    const bool at_start = constant_of(each.offset) == 0;
    places.push_back((each.earlier ? "earlier " : "") + each.base->name +
                     (at_start ? "" : "+" + to_string(each.offset)));
  }
  if (address.unknown)
    places.emplace_back("unknown");
  return places.empty() ? "null" : llvm::join(places, "|");
}

std::string text_of(const region &bytes) { return text_of(bytes.start) + "[" + to_string(bytes.size) + "]"; }

void print_launch(const kernel_launch &launch, llvm::raw_ostream &out) {
  out << ' ' << (launch.kernel == nullptr || launch.closure != nullptr ? "kernel" : launch.kernel->getNameAsString());
  for (const auto &[name, sizes] :
       {std::pair{"groups", launch.groups}, {"items", launch.items}, {"group size", launch.group_size}})
    if (sizes[0] != nullptr)
      out << ' ' << name << " (" << llvm::join(llvm::map_to_vector(sizes, to_string), ", ") << ')';
  const auto passed = [](const argument &each) {
    return each.is_pointer ? text_of(each.address) : to_string(each.number);
  };
  out << " with (" << llvm::join(llvm::map_to_vector(launch.arguments, passed), ", ") << ')';
}

void print_step(const step &at, llvm::raw_ostream &out) {
  static constexpr std::array names{"branch", "loop",    "call",   "returned", "jump",     "landing", "stop", "read",
                                    "write",  "library", "clock",  "unknown",  "allocate", "release", "pin",  "unpin",
                                    "copy",   "fill",    "launch", "marker",   "wait",     "reset"};
  static constexpr std::array spaces{"host", "pinned", "managed", "device", "local", "unknown"};
  out << names[static_cast<int>(at.kind)];
  if (at.callee != nullptr && at.kind <= action::unknown)
    out << ' ' << at.callee->getNameAsString();
  if (at.kind == action::allocate)
    out << ' ' << spaces[static_cast<int>(at.to.start.targets.front().base->where)];
  if (!at.from.start.is_null())
    out << ' ' << text_of(at.from) << (at.kind == action::copy ? " to" : "");
  if (!at.to.start.is_null())
    out << ' ' << text_of(at.to);
  if (at.kind == action::write && constant_of(at.value))
    out << " = " << to_string(at.value);
  if (at.launch != nullptr)
    print_launch(*at.launch, out);
  if (!at.queue.is_null())
    out << " on " << text_of(at.queue);
  for (const pointer &event : at.after)
    out << " after " << text_of(event);
  out << (at.blocking ? " blocking" : "") << (at.all_queues ? " for all" : "") << '\n';
}

void print_steps(llvm::ArrayRef<step> steps, unsigned depth, llvm::raw_ostream &out) {
  for (const step &each : steps) {
    if (each.kind == action::returned)
      continue;
    print_step(each, out.indent(2 * depth));
    print_steps(each.body, depth + 1, out);
    if (!each.otherwise.empty())
      out.indent(2 * depth) << "otherwise\n";
    print_steps(each.otherwise, depth + 1, out);
  }
}

} // namespace

void print(const program &model, llvm::raw_ostream &out) {
  print_steps(model.steps, 0, out);
  for (const object &each : model.objects)
    if (each.exposed && each.kind != storage::caller && !each.name.empty())
      out << "exposed: " << each.name << '\n';
  std::vector<std::string> names;
  for (const clang::FunctionDecl *each : model.unfollowed)
    names.push_back(each->getNameAsString());
  llvm::sort(names);
  for (const std::string &name : names)
    out << "not followed: " << name << '\n';
}

} // namespace sheath::host
