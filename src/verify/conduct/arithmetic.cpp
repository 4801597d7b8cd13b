// Signed overflow, division by zero and oversized shifts.
#include "verify/conduct/parts.hpp"
#include "verify/trace/names.hpp"

namespace sheath::verify {
namespace {

/// For each hazard. Past these, a doubt stays undecided.
constexpr unsigned most_witnesses = 2;
constexpr std::size_t longest_quoted_term = 120;

struct wording {
  const char *rule, *fault, *doubt;
};

// In the order of `hazard`.
constexpr wording wordings[] = {
    {"verify.overflow", " overflows a signed integer here", "whether this signed arithmetic overflows"},
    {"verify.division", " divides by zero here", "whether this divisor is zero"},
    {"verify.shift", " shifts by a negative amount, or by the width of the type or more",
     "whether this shift stays below the width of its type"},
};

std::optional<report::finding> witness_for(examination &exam, const obligation &each) {
  const term claim = each.condition();
  const std::optional<evidence> seen = confirm(
      exam.on, {property::arithmetic, exam.question_against(each, claim), each.guard && !claim, nullptr, {each.at}});
  if (!seen)
    return std::nullopt;
  evidence plain = *seen;
  plain.needs_approximate_value = false;
  report::finding made = finding_for(exam.on, plain);
  made.message += wordings[static_cast<int>(each.kind)].fault;
  if (seen->needs_approximate_value) {
    made.level = report::severity::undecided;
    made.message += ", if the host program can pass the values below";
  }
  return made;
}

report::finding doubt_about(const examination &exam, const obligation &each) {
  std::string message = std::string("cannot tell ") + wordings[static_cast<int>(each.kind)].doubt;
  if (subterms(each.value).size() < longest_quoted_term / 4)
    if (const std::string text = to_string(each.condition()); text.size() <= longest_quoted_term)
      message += "; it is safe if " + text;
  return {.level = report::severity::undecided, .message = message, .where = place_of(each.at, exam.on.kernel)};
}

} // namespace

void check_arithmetic(examination &exam, conduct &found) {
  std::array<unsigned, std::size(wordings)> tries{};
  std::set<std::tuple<hazard, std::string, unsigned>> failed_lines;
  for (const obligation &each : exam.run.obligations) {
    const report::location where = place_of(each.at, exam.on.kernel);
    const std::tuple line(each.kind, where.file, where.line);
    if (failed_lines.contains(line) || exam.holds(each, each.condition()))
      continue;
    failed_lines.insert(line);
    const int kind = static_cast<int>(each.kind);
    const std::optional<report::finding> fault =
        tries[kind]++ < most_witnesses ? witness_for(exam, each) : std::nullopt;
    found.findings.push_back(fault ? *fault : doubt_about(exam, each));
    found.findings.back().rule = wordings[kind].rule;
  }
}

} // namespace sheath::verify
