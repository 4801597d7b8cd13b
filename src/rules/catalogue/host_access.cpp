// The host never reads or writes through a pointer to device memory.
#include "rules/catalogue.hpp"
#include "rules/model/symbols.hpp"
#include "rules/syntax/library.hpp"

namespace sheath::rules {
namespace {

bool is_on_device(const host::target &place) { return place.base->where == host::space::device; }

/// The `cudaMemcpyKind` of a copy, if it is a constant. Bit 0 says that it writes to the device, and bit 1 that it reads there.
std::optional<std::int64_t> stated_direction(const step &copy) {
  constexpr std::int64_t inferred = 4;
  for (const clang::Expr *each : llvm::cast<clang::CallExpr>(copy.node)->arguments())
    if (clang::Expr::EvalResult kind; host::plain_name(each->getType()->getAsTagDecl()) == "cudaMemcpyKind" &&
                                      each->EvaluateAsInt(kind, copy.function->getASTContext()) &&
                                      kind.Val.getInt() != inferred)
      return kind.Val.getInt().getExtValue();
  return std::nullopt;
}

/// CUDA leaves a copy undefined whose ends are not where its kind says.
void check_direction(const subject &program, const step &copy, findings &out) {
  const std::optional<std::int64_t> stated = stated_direction(copy);
  for (const auto &[side, bit] : {std::pair(&copy.to, 1), std::pair(&copy.from, 2)}) {
    const auto is_elsewhere = [&](const host::target &place) {
      const auto pins_it = [&](const step *each) {
        return each->kind == action::pin && host::may_touch(each->to, *place.base);
      };
      return (*stated & bit) == 0 ? is_on_device(place)
                                  : place.base->where == host::space::host && llvm::none_of(program.steps, pins_it);
    };
    const host::pointer &address = side->start;
    if (const host::target *place = stated ? llvm::find_if(address.targets, is_elsewhere) : address.targets.end();
        place != address.targets.end()) {
      out.add(!address.unknown && llvm::all_of(address.targets, is_elsewhere), program.place_of(copy),
              "the kind of this copy says that " + quoted_name(*place) + " is on the " +
                  (is_on_device(*place) ? "host" : "device") + ", which it is not; give the kind that its ends have");
      return;
    }
  }
}

/// Only the copies for symbols take a device variable by its name.
void check_cuda_command(const subject &program, const step &command, findings &out) {
  if (command.kind == action::copy)
    check_direction(program, command, out);
  for (const host::region *side : {&command.to, &command.from})
    if (!global_name(command.callee).contains("Symbol"))
      check_symbol_address(program, command, side->start, side->written_as, out);
}

} // namespace

void check_host_access(const subject &program, findings &out) {
  for (const step *each : program.steps) {
    if (host::is_command(*each) && each->function != nullptr && global_name(each->callee).starts_with("cudaMem"))
      check_cuda_command(program, *each, out);
    if (each->kind != action::read && each->kind != action::write)
      continue;
    const host::pointer &address = (each->kind == action::read ? each->from : each->to).start;

    if (const host::target *place = llvm::find_if(address.targets, is_on_device); place != address.targets.end()) {
      const bool is_sure = !address.unknown && llvm::all_of(address.targets, is_on_device);
      out.add(is_sure, program.place_of(*each),
              llvm::Twine("the host ") + (is_sure ? "" : "may ") + (each->kind == action::read ? "read" : "write") +
                  (is_sure ? "s " : " ") + quoted_name(*place) +
                  ", which is in device memory; copy it, or allocate it as host or shared memory");
    }
  }
  program.add_blind_spots(out);
}

} // namespace sheath::rules
