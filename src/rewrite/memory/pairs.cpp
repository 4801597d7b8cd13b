#include "rewrite/memory/pairs.hpp"

#include "rewrite/memory/automatic.hpp"

#include <clang/AST/ASTContext.h>

namespace sheath::rewrite::memory {
namespace {

/// What every block from the C library is aligned to.
constexpr std::uint64_t heap_alignment = 16;

/// Where in the host's object the device's object starts, if a copy tells.
std::optional<std::int64_t> displacement(const transfer &ends) {
  const auto on_host = host::constant_of(ends.on_host->offset), on_device = host::constant_of(ends.on_device->offset);
  if (on_host && on_device)
    return *on_host - *on_device;
  return ends.on_host->offset != nullptr && ends.on_host->offset == ends.on_device->offset ? std::optional(0)
                                                                                           : std::nullopt;
}

bool has_room(const transfer &ends, std::int64_t start) {
  const auto needed = host::constant_of(ends.on_device->extent), extent = host::constant_of(ends.on_host->extent);
  if (needed && extent)
    return start >= ends.on_host->window.begin && *needed <= std::min(*extent, ends.on_host->window.end) - start;
  return start == 0 && ends.on_device->extent != nullptr && ends.on_device->extent == ends.on_host->extent;
}

/// A copy that fails changes nothing, so one that plainly must fail cannot be dropped.
bool overruns(const step &copy, const transfer &ends) {
  const auto extent = host::constant_of(ends.on_device->extent);
  const auto offset = host::constant_of(ends.on_device->offset), size = host::constant_of(copy.to.size);
  return extent && offset && size && (*offset < 0 || *size < 0 || *size > *extent - *offset);
}

class matcher {
public:
  matcher(const survey &program, bool unified) : program_(program), unified_(unified) {}

  pairing run(const llvm::DenseMap<const object *, std::string> &barred) {
    for (const step *made : program_.steps) {
      if (made->kind != action::allocate || made_by(*made).where != host::space::device)
        continue;
      const pair *chosen = nullptr;
      for (pair &candidate : candidates_for(*made)) {
        std::string why = barred.lookup(&made_by(*made));
        if (chosen != nullptr)
          why = quoted(candidate.device()) + " is merged with " + quoted(chosen->place()) + " instead";
        if (why.empty())
          why = why_not(candidate);
        if (why.empty())
          chosen = &found_.merged.emplace_back(candidate);
        else
          keep(candidate, why);
      }
    }
    return std::move(found_);
  }

private:
  void keep(const pair &candidate, const std::string &why) {
    for (const step *each : candidate.copies)
      found_.kept[each] = why;
  }

  std::vector<pair> candidates_for(const step &made) {
    std::vector<pair> candidates;
    for (const step *copy : program_.touching(made_by(made), action::copy)) {
      const auto ends = transfer_of(*copy);
      const auto start = ends && ends->on_device->base == &made_by(made) ? displacement(*ends) : std::nullopt;
      if (!start)
        continue;
      const host::target place{ends->on_host->base, program_.model().terms->constant(*start)};
      if (!has_room(*ends, *start) || overruns(*copy, *ends)) {
        found_.kept[copy] = quoted(made_by(made)) + " is not known to fit in " + quoted(*ends->on_host);
        continue;
      }
      auto same = llvm::find_if(candidates, [&](const pair &each) { return each.place() == place; });
      if (same == candidates.end())
        same = candidates.insert(same, {&made, {{{place}}, made_by(made).size}});
      same->copies.push_back(copy);
    }
    return candidates;
  }

  std::string why_not_editable(const pair &candidate) const {
    const site *allocation = program_.site_of(*candidate.allocation);
    if (allocation == nullptr || allocation->name() != "cudaMalloc" || !is_pure(*allocation->call().getArg(1)))
      return quoted(candidate.device()) + " does not come from a plain cudaMalloc that can be edited";
    for (const step *end : program_.touching(candidate.device(), action::release))
      if (const site *at = program_.site_of(*end);
          at == nullptr || at->name() != "cudaFree" || !is_pure(*at->call().getArg(0)))
        return "the free of " + quoted(candidate.device()) + " at " + line_of(*end, *candidate.copies.front()) +
               " cannot be edited";
    for (const step *copy : program_.touching(candidate.device(), action::copy)) {
      const site *at = program_.site_of(*copy);
      const bool is_dropped = llvm::is_contained(candidate.copies, copy);
      if (at == nullptr || (at->name() != "cudaMemcpy" && at->name() != "cudaMemcpyAsync") ||
          !has_right_direction(*at) ||
          (is_dropped && !llvm::all_of(at->call().arguments(), [](const clang::Expr *each) { return is_pure(*each); })))
        return "the copy at " + line_of(*copy, *candidate.copies.front()) + " cannot be edited";
      if (!is_dropped && !copy->blocking)
        return quoted(candidate.device()) + " also takes part in the asynchronous copy at " +
               line_of(*copy, *candidate.copies.front());
    }
    return "";
  }

  std::string why_not_shared(pair &candidate) const {
    const object &base = *candidate.place().base;
    const llvm::DenseSet<const step *> dropped(llvm::from_range, candidate.copies);
    const auto is_merged_copy = [&](const step *each) { return each->blocking || dropped.contains(each); };
    if (base.read_only)
      return quoted(base) + " is constant";
    if (base.where == host::space::pinned) {
      candidate.how = sharing::as_it_is;
      if (unified_)
        return quoted(base) + " is in pinned memory already";
      const auto is_given = [&](const step *each) {
        return llvm::any_of(each->launch->arguments,
                            [&](const host::argument &passed) { return host::may_touch({passed.address}, base); });
      };
      if (base.exposed || llvm::any_of(program_.touching(base, action::launch), is_given) ||
          !program_.touching(base, action::fill).empty() ||
          !llvm::all_of(program_.touching(base, action::copy), is_merged_copy))
        return "the device also uses " + quoted(base) + " in other ways";
      return "";
    }
    if (!can_be_pinned(program_, base, dropped))
      return quoted(base) + " is also pinned, given to a kernel or copied asynchronously";
    if (move_to_shared(program_, candidate, unified_, nullptr))
      return "";
    candidate.how = sharing::registered;
    if (unified_)
      return quoted(base) + (base.exported ? " is named by callers" : " is declared or used in a way") +
             (base.exported ? ", so it" : " that") + " cannot move into managed memory";
    if (base.exposed && base.kind != host::storage::global)
      return "code that is not known may free " + quoted(base);
    // CUDA refuses a copy of which only a part is registered.
    const host::byte_range range = host::bounds_of(candidate.place(), candidate.on_host.size);
    for (const step *copy : program_.touching(base, action::copy))
      for (const host::region *side : {&copy->to, &copy->from})
        if (!dropped.contains(copy) && host::may_touch(*side, base, range) &&
            (side->start.only() == nullptr || !range.contains(host::bounds_of(*side->start.only(), side->size))))
          return "the copy at " + line_of(*copy, *candidate.copies.front()) + " covers more than " +
                 quoted(candidate.place());
    return "";
  }

  std::string why_misaligned(const pair &candidate) const {
    const object &base = *candidate.place().base;
    std::uint64_t alignment = cuda_alignment;
    if (candidate.how == sharing::registered &&
        (base.kind == host::storage::heap || base.kind == host::storage::vector))
      alignment = heap_alignment;
    else if (candidate.how == sharing::registered)
      alignment =
          base.variable == nullptr ? 1 : base.variable->getASTContext().getDeclAlign(base.variable).getQuantity();
    alignment = llvm::MinAlign(alignment, candidate.place().offset->value);
    for (const step *launch : program_.touching(candidate.device(), action::launch))
      for (const host::argument &passed : launch->launch->arguments)
        if (host::may_touch({passed.address}, candidate.device()) &&
            program_.permissions.through(*launch, passed).alignment > alignment)
          return "the kernel at " + line_of(*launch, *candidate.copies.front()) + " may need more alignment than " +
                 quoted(candidate.place()) + " has";
    return "";
  }

  std::string why_not(pair &candidate) const {
    const object &base = *candidate.place().base;
    if (candidate.device().exposed)
      return "code or pointers that are not followed may reach " + quoted(candidate.device());
    if (candidate.device().many || base.many)
      return "several instances of " + quoted(base.many ? base : candidate.device()) + " exist at once";
    for (const pair &other : found_.merged)
      if (host::may_overlap(other.on_host, candidate.on_host))
        return quoted(candidate.place()) + " is merged with " + quoted(other.device()) + " instead";
    std::string why = why_not_editable(candidate);
    if (why.empty())
      why = why_not_shared(candidate);
    if (why.empty())
      why = why_incoherent(program_, candidate);
    if (why.empty())
      why = why_misaligned(candidate);
    const auto address =
        why.empty() ? address_at(*candidate.allocation, candidate.place(), program_.model()) : std::nullopt;
    candidate.address = address.value_or("");
    if (why.empty() && !address)
      why = quoted(candidate.place()) + " may not exist yet, or has no name, where " + quoted(candidate.device()) +
            " is allocated";
    return why;
  }

  const survey &program_;
  bool unified_;
  pairing found_;
};

} // namespace

pairing find_pairs(const survey &program, bool unified, const llvm::DenseMap<const object *, std::string> &barred) {
  return matcher(program, unified).run(barred);
}

} // namespace sheath::rewrite::memory
