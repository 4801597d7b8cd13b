#include "rules/model/ranges.hpp"

#include "verify/host_claims.hpp"

namespace sheath::rules {
namespace {

/// That need more than constants.
constexpr unsigned most_questions = 100;

} // namespace

void range_checker::check(const step &at, const host::region &bytes, llvm::StringRef deed, bool is_guarded) {
  const report::location where = program_.place_of(at);
  if (bytes.start.is_wild() && reported_.insert(where).second)
    out_.undecided(where, "cannot tell which memory this " + deed + " uses");
  for (const host::target &place : bytes.start.targets) {
    const bool is_tested = is_guarded && place.base->kind == host::storage::allocation;
    const bool is_constant =
        host::constant_of(place.offset) && host::constant_of(bytes.size) && host::constant_of(place.extent);
    const bool is_all = host::is_whole_object(bytes) && place.window == host::byte_range{};
    if (is_all || place.base->kind == host::storage::caller || reported_.contains(where))
      continue;
    verify::host_claims::judgement found{verify::verdict::unknown};
    if (is_constant || ++questions_ <= most_questions) {
      verify::host_claims claims({place.offset, bytes.size, place.extent},
                                 is_constant ? std::vector<const host::term *>() : program_.ways.to(at).conditions, at);
      const verify::term end = claims[0] + claims[1];
      found = claims.judge(claims[0] >= std::max<std::int64_t>(place.window.begin, 0) && claims[1] >= 0 &&
                           end <= claims[2] && end <= place.window.end);
    }
    if (found.is == verify::verdict::proved || (found.is == verify::verdict::unknown && is_tested))
      continue;
    reported_.insert(where);
    const std::int64_t room =
        std::min(host::constant_of(place.extent).value_or(0), place.window.end) - place.window.begin;
    if (found.is == verify::verdict::unknown || bytes.start.targets.size() > 1)
      out_.undecided(where, "cannot tell whether this " + deed + " stays inside " + quoted_name(place));
    else if (is_constant)
      out_.violated(where, llvm::formatv("this {0} of {1} bytes at offset {2} overruns {3}, which has {4} bytes", deed,
                                         bytes.size->value, place.offset->value - place.window.begin,
                                         quoted_name(place), room));
    else
      out_.violated(where, "this " + deed + " overruns " + quoted_name(place) + found.example);
  }
}

bool is_shared_with_device(const host::region &bytes) {
  return llvm::any_of(bytes.start.targets, [](const host::target &each) {
    return each.base->kind == host::storage::allocation && each.base->where != host::space::device;
  });
}

bool is_bulk(const step &at) {
  const host::region &bytes = at.kind == action::read ? at.from : at.to;
  const auto *call = llvm::dyn_cast_if_present<clang::CallExpr>(at.node);
  return bytes.size != nullptr && call != nullptr && call->getDirectCallee() != nullptr &&
         host::plain_name(call->getDirectCallee()).starts_with("mem");
}

} // namespace sheath::rules
