#include "harden/evidence/timeline.hpp"

#include "harden/evidence/evidence.hpp"
#include "verify/host_permissions.hpp"

#include <clang/AST/Decl.h>

namespace sheath::harden {
namespace {

using action = timeline::action;

/// What a step that has no steps inside it is drawn as.
std::optional<action> drawn_as(const host::step &at) {
  const host::target *object = at.to.start.only();
  const bool is_usm = object != nullptr && object->base->kind == host::storage::allocation;
  switch (at.kind) {
  case host::action::launch:
    return action::launch;
  case host::action::copy:
    return action::copy;
  case host::action::fill:
    return action::fill;
  case host::action::wait:
    return action::wait;
  case host::action::read:
  case host::action::write:
    return action::host;
  case host::action::allocate:
    return is_usm ? std::optional(action::allocate) : std::nullopt;
  case host::action::release:
    return is_usm ? std::optional(action::release) : std::nullopt;
  default:
    return std::nullopt;
  }
}

class recorder {
public:
  recorder(rules::results &checked, const rewrite::tree &program)
      : model_(checked.host.model), program_(program), kernels_(checked.host.model, checked.programs) {}

  timeline run() {
    find_buffers();
    add_all(model_.steps, 0);
    return std::move(made_);
  }

private:
  [[nodiscard]] std::vector<host::effect> effects_of(const host::step &at) const {
    return host::effects_of(model_, at, kernels_.for_effects());
  }

  /// A buffer is an allocation, a variable, or a member array of one.
  void find_buffers() {
    constexpr llvm::StringRef spaces[] = {"host", "pinned", "shared", "device"};
    host::for_each_step(model_.steps, [&](const host::step &at) {
      if (host::is_command(at))
        for (const host::effect &each : effects_of(at))
          for (const host::target &place : each.bytes.start.targets) {
            std::vector<host::target> &known = columns_[place.base];
            const auto is_same = [&](const host::target &other) { return other.window == place.window; };
            if (place.base->where <= host::space::device && llvm::none_of(known, is_same))
              buffers_.push_back(known.emplace_back(place));
          }
    });
    std::ranges::stable_sort(buffers_, {}, [](const host::target &place) { return place.base->where; });
    for (const host::target &place : buffers_) {
      const std::string whole = host::name_of(place);
      llvm::StringRef name = whole;
      name.consume_back(".ptr");
      made_.buffers.push_back({name.str(), spaces[static_cast<int>(place.base->where)]});
    }
  }

  void add_uses(const host::step &at, std::map<std::size_t, timeline::use> &uses) const {
    for (const host::effect &each : effects_of(at))
      for (const host::target &place : each.bytes.start.targets)
        if (columns_.contains(place.base))
          for (const auto [column, buffer] : llvm::enumerate(buffers_))
            if (buffer.base == place.base && host::bounds_of(place, each.bytes.size).overlaps(buffer.window)) {
              uses[column].reads |= each.may.reads;
              uses[column].writes |= each.may.writes;
            }
  }

  [[nodiscard]] bool is_users(const report::location &where) const {
    const auto found =
        where.file.empty() ? program_.files.end() : program_.files.find(rewrite::absolute_path(where.file));
    return found != program_.files.end() && !found->second.input.empty();
  }

  /// A step inside a library is shown at the user's call.
  [[nodiscard]] report::location place_of(const host::step &at) const {
    for (const host::step *each = &at; each != nullptr; each = each->parent)
      if (const report::location where = host::location_of(*each); is_users(where))
        return portable_place(where, program_);
    return {};
  }

  [[nodiscard]] std::string label_of(const host::step &at, action kind) const {
    if (const ir::kernel *kernel = kind == action::launch ? kernels_.kernel_of(at) : nullptr)
      return kernel->name;
    const std::optional<std::int64_t> bytes = host::constant_of(at.to.size);
    if (bytes && (kind == action::copy || kind == action::fill))
      return name_of(kind).str() + " " + std::to_string(*bytes) + " bytes";
    return kind == action::host ? "host code" : name_of(kind).str();
  }

  void add_row(const host::step &at, action kind, unsigned depth) {
    timeline::row row{kind, label_of(at, kind), depth};
    const bool joins = kind >= action::wait && !made_.rows.empty() && made_.rows.back().kind == kind &&
                       made_.rows.back().depth == depth;
    auto &uses = joins ? made_.rows.back().uses : row.uses;
    add_uses(at, uses);
    if (joins || (kind == action::host && uses.empty()))
      return;
    row.where = place_of(at);
    made_.rows.push_back(std::move(row));
  }

  static bool is_frame(const host::step &at) {
    return at.kind == host::action::loop || at.kind == host::action::branch || at.kind == host::action::call;
  }

  static bool uses_device(llvm::ArrayRef<host::step> steps) {
    return llvm::any_of(steps, [](const host::step &at) {
      return is_frame(at) ? uses_device(at.body) || uses_device(at.otherwise)
                          : drawn_as(at).value_or(action::host) != action::host;
    });
  }

  /// Control flow is drawn where it is the user's own, and decides about more than the host's accesses.
  void add_frame(const host::step &at, llvm::ArrayRef<host::step> body, action kind, std::string label,
                 unsigned depth) {
    const host::step &sample = kind == action::call && !body.empty() ? body.front() : at;
    const bool is_lambda = kind == action::call && (at.callee == nullptr || at.callee->isOverloadedOperator());
    const bool is_drawn = uses_device(body) && !is_lambda && !at.checks_error && is_users(host::location_of(sample));
    if (is_drawn)
      made_.rows.push_back({kind, std::move(label), depth, place_of(at)});
    add_all(body, depth + (is_drawn ? 1 : 0));
  }

  void add_all(llvm::ArrayRef<host::step> steps, unsigned depth) {
    for (const host::step &at : steps) {
      if (const std::optional<action> kind = drawn_as(at)) {
        add_row(at, *kind, depth);
      } else if (at.kind == host::action::loop) {
        add_frame(at, at.body, action::loop, "loop", depth);
      } else if (at.kind == host::action::call) {
        add_frame(at, at.body, action::call, (at.callee == nullptr ? "" : at.callee->getNameAsString()) + "()", depth);
      } else if (at.kind == host::action::branch) {
        add_frame(at, at.body, action::branch, "if", depth);
        add_frame(at, at.otherwise, action::branch, uses_device(at.body) ? "else" : "if", depth);
      }
    }
  }

  const host::program &model_;
  const rewrite::tree &program_;
  const verify::host_permissions kernels_;
  std::vector<host::target> buffers_;
  std::map<const host::object *, std::vector<host::target>> columns_; ///< those of each object
  timeline made_;
};

} // namespace

timeline timeline_of(rules::results &checked, const rewrite::tree &program) { return recorder(checked, program).run(); }

llvm::StringRef name_of(action kind) {
  constexpr llvm::StringRef names[] = {"launch", "copy", "fill", "wait",   "allocate",
                                       "free",   "host", "loop", "branch", "call"};
  return names[static_cast<int>(kind)];
}

llvm::json::Value to_json(const timeline &steps) {
  llvm::json::Array rows;
  for (const timeline::row &row : steps.rows) {
    llvm::json::Array reads, writes;
    for (const auto &[column, use] : row.uses) {
      if (use.reads)
        reads.push_back(report::json_text(steps.buffers[column].name));
      if (use.writes)
        writes.push_back(report::json_text(steps.buffers[column].name));
    }
    rows.push_back(llvm::json::Object{{"kind", name_of(row.kind)},
                                      {"label", report::json_text(row.label)},
                                      {"depth", row.depth},
                                      {"file", report::json_text(row.where.file)},
                                      {"line", row.where.line},
                                      {"reads", std::move(reads)},
                                      {"writes", std::move(writes)}});
  }
  return rows;
}

} // namespace sheath::harden
