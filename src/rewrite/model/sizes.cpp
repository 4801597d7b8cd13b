#include "rewrite/model/sizes.hpp"

#include "rewrite/model/values.hpp"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/SaveAndRestore.h>

namespace sheath::rewrite::model {
namespace {

constexpr std::size_t most_work = 2'000'000;
constexpr std::size_t deepest_nesting = 3000; ///< of expressions and blocks, through all calls

/// Besides the constructors: functions whose arguments from this one on are sizes.
const llvm::StringMap<unsigned> sized_from{{"rand", 0},    {"randn", 0},    {"randi", 1},    {"eye", 0},
                                           {"cell", 0},    {"blanks", 0},   {"repmat", 1},   {"reshape", 1},
                                           {"repelem", 1}, {"linspace", 2}, {"logspace", 2}, {"colon", 0}};

/// The size of their result depends on the values that they are given.
const llvm::StringSet<> selections{"find",    "unique",    "uniquetol", "nonzeros",   "setdiff",     "setxor",
                                   "union",   "intersect", "strfind",   "strtrim",    "num2str",     "int2str",
                                   "sprintf", "primes",    "factor",    "roots",      "regionprops", "bwboundaries",
                                   "null",    "orth",      "rmmissing", "accumarray", "findpeaks"};

const llvm::StringSet<> size_inquiries{"size", "numel", "length", "ndims", "isempty", "isscalar", "height", "width"};
const llvm::StringSet<> reductions{"sum", "prod", "mean", "median", "max", "min", "norm", "any", "all", "nnz", "dot"};
const llvm::StringSet<> mask_makers{"logical", "isnan", "isinf", "isfinite", "ismember", "xor", "true", "false"};
const llvm::StringSet<> comparisons{"<", "<=", ">", ">=", "==", "~=", "&", "|", "~"};

struct traits {
  bool is_data = false; ///< its value is not known when code is generated
  bool varies = false;  ///< nor is its size
  bool is_mask = false;
  bool is_empty = false;    ///< it is `[]`
  std::string given_size{}; ///< the numbers that its constructor was given

  auto operator<=>(const traits &) const = default;
  void add(const traits &other) { is_data |= other.is_data, varies |= other.varies; }
};

using scope = std::map<llvm::StringRef, traits>;

struct frame {
  const function &own;
  scope variables{};
  unsigned loops = 0;
};

class surveyor {
public:
  surveyor(const script &code, const program &all) : code_(code), all_(all) {}

  size_survey run(const llvm::StringSet<> &constants) {
    for (const function &each : all_) {
      std::vector<traits> inputs;
      inputs.reserve(each.inputs.size());
      for (const llvm::StringRef name : each.inputs)
        inputs.push_back({.is_data = !constants.contains(name)});
      if (!reached_.contains(&each))
        call(each, inputs, each.begin);
    }
    if (work_ > most_work)
      found_.findings.push_back(code_.finding("limit", report::severity::undecided, 0,
                                              "this code is too long or too deeply nested to follow all its sizes"));
    return std::move(found_);
  }

private:
  llvm::StringRef text_of(const expression &code) const {
    return llvm::StringRef(code_.text).slice(code.begin, code.end);
  }

  bool is_exhausted() {
    work_ += depth_ > deepest_nesting ? most_work + 1 : 1;
    return work_ > most_work;
  }

  void report(llvm::StringRef rule, unsigned offset, const llvm::Twine &message) {
    if (reported_.insert(offset).second)
      found_.findings.push_back(code_.finding(rule, report::severity::violated, offset, message));
  }

  traits report_size(unsigned offset, const llvm::Twine &why, const llvm::Twine &cure) {
    report("variable-size", offset, why + ", so the array has no fixed size and may become an emxArray; " + cure);
    return {.is_data = true, .varies = true};
  }

  /// Each function is followed once for each set of traits that it is given.
  traits call(const function &callee, std::vector<traits> inputs, unsigned offset) {
    if (llvm::is_contained(running_, &callee)) {
      report("recursion", offset, "`" + callee.name + "` calls itself, so it cannot be inlined; write a loop");
      return {.is_data = true};
    }
    const auto [result, is_new] = results_.try_emplace({&callee, inputs});
    if (!is_new || work_ > most_work)
      return result->second;
    reached_.insert(&callee);
    running_.push_back(&callee);
    frame inner{callee};
    for (auto [name, given] : llvm::zip(callee.inputs, inputs))
      inner.variables[name] = std::move(given);
    run(callee.body, inner);
    running_.pop_back();
    for (const llvm::StringRef name : callee.outputs)
      result->second.add(inner.variables[name]);
    return result->second;
  }

  traits of_parts(llvm::ArrayRef<expression> parts, frame &now) {
    traits all;
    for (const expression &each : parts)
      all.add(of(each, now));
    return all;
  }

  /// A bound without the constants that are added to it: `i - 1 : i + 1` has a fixed length.
  std::string moving_part(const expression &bound, frame &now) {
    if (bound.kind == form::binary && (bound.text == "+" || bound.text == "-")) {
      if (!of(bound.parts[1], now).is_data)
        return moving_part(bound.parts[0], now);
      if (bound.text == "+" && !of(bound.parts[0], now).is_data)
        return moving_part(bound.parts[1], now);
    }
    std::string letters = text_of(bound).str();
    llvm::erase_if(letters, [](char each) { return llvm::StringRef(" \t()").contains(each); });
    return letters;
  }

  traits of_range(const expression &range, frame &now) {
    const traits ends = of_parts(range.parts, now);
    const bool has_fixed_step = range.parts.size() == 2 || !of(range.parts[2], now).is_data;
    if (!ends.is_data || (has_fixed_step && moving_part(range.parts[0], now) == moving_part(range.parts[1], now)))
      return {.is_data = ends.is_data};
    return report_size(range.begin, "the length of this range depends on values at run time",
                       "add a fixed range to its start, or use a loop");
  }

  traits of_elements(const expression &code, frame &now) {
    const traits array = of(code.parts[0], now);
    traits picked{.is_data = array.is_data};
    bool takes_all = false;
    for (const expression &each : llvm::drop_begin(code.parts)) {
      const traits subscript = of(each, now);
      picked.add(subscript);
      takes_all |= each.kind == form::colon;
      if (subscript.is_mask && subscript.is_data)
        picked = report_size(each.begin, "a mask picks a number of elements that depends on the data",
                             "multiply by the mask, or use a loop");
    }
    picked.varies |= array.varies && takes_all;
    return picked;
  }

  traits of_sized(const expression &code, llvm::StringRef name, frame &now) {
    const llvm::ArrayRef<expression> sizes =
        code.arguments()
            .drop_front(std::min<std::size_t>(sized_from.lookup(name), code.arguments().size()))
            .take_until([](const expression &each) { return each.kind == form::text; });
    if (of_parts(sizes, now).is_data) {
      found_.varying.insert(&code);
      return report_size(code.begin, "a size that `" + name + "` is given depends on values at run time",
                         "give it the largest size as a constant, and keep a count");
    }
    traits made{.is_data =
                    name.starts_with("rand") || (!is_constructor(name) && of_parts(code.arguments(), now).is_data),
                .is_mask = mask_makers.contains(name)};
    const auto is_number = [](const expression &each) { return each.kind == form::number; };
    if (is_constructor(name) && sizes.size() > 1 && llvm::all_of(sizes, is_number))
      for (const expression &each : sizes)
        made.given_size += (made.given_size.empty() ? "" : " by ") + each.text.str();
    return made;
  }

  traits of_builtin(const expression &code, llvm::StringRef name, frame &now) {
    if (is_constructor(name) || sized_from.contains(name))
      return of_sized(code, name, now);
    traits result = of_parts(code.arguments(), now);
    if (size_inquiries.contains(name))
      return {.is_data = result.varies};
    if (name == "class")
      return {};
    if (selections.contains(name) && result.is_data)
      return report_size(code.begin, "the size of what `" + name + "` gives depends on the data",
                         "use a mask or a loop over an array of fixed size");
    result.varies &= !reductions.contains(name);
    result.is_mask = mask_makers.contains(name);
    return result;
  }

  traits of_call(const expression &code, frame &now) {
    const std::string name = code.dotted_name();
    if (now.own.variables.contains(code.root()))
      return of_elements(code, now);
    if (name == "coder.varsize")
      return report_size(code.begin, "`coder.varsize` asks for a size that varies",
                         "use the largest size, and keep a count");
    if (name == "coder.nullcopy" && code.arguments().size() == 1)
      return of(code.arguments()[0], now);
    if (name == "coder.const")
      return {};
    const function *callee = function_named(all_, name);
    if (callee == nullptr)
      return of_builtin(code, name, now);
    std::vector<traits> inputs;
    for (const expression &each : code.arguments())
      inputs.push_back(of(each, now));
    return call(*callee, std::move(inputs), code.begin);
  }

  traits of(const expression &code, frame &now) {
    const llvm::SaveAndRestore inside(depth_, depth_ + 1);
    if (is_exhausted())
      return {};
    if (code.kind == form::name && now.own.variables.contains(code.text)) {
      const auto found = now.variables.find(code.text);
      return found != now.variables.end() ? found->second : traits{};
    }
    if (code.kind == form::name || code.kind == form::index)
      return of_call(code, now);
    if (code.kind == form::range)
      return of_range(code, now);
    traits result = of_parts(code.parts, now);
    result.is_mask = (code.kind == form::unary || code.kind == form::binary) && comparisons.contains(code.text);
    result.is_empty = code.kind == form::matrix && code.parts.empty();
    return result;
  }

  static bool goes_past_end(const expression &subscript) {
    return subscript.kind == form::binary && subscript.text == "+" &&
           llvm::any_of(subscript.parts, [](const expression &each) { return each.is_name("end"); });
  }

  void assign_part(const expression &target, const statement &code, const traits &given, frame &now) {
    const llvm::StringRef name = target.root();
    const auto old = now.variables.find(name);
    traits changed = old != now.variables.end() ? old->second : traits{};
    const bool is_indexed = target.kind == form::index && target.parts[0].kind == form::name;
    const bool is_new = is_indexed && now.loops != 0 && !now.own.shares_variables &&
                        (old == now.variables.end() || old->second.is_empty);
    if (target.kind == form::index && code.value->is_empty_literal())
      changed = report_size(target.begin, "this deletes elements of `" + name + "`", "keep a count or a mask instead");
    else if (is_new || (target.kind != form::field && llvm::any_of(llvm::drop_begin(target.parts), goes_past_end)))
      changed = report_size(target.begin, "`" + name + "` grows here", "make it at its full size first, with `zeros`");
    changed.is_data |= given.is_data || now.loops != 0;
    for (const expression &each : target.arguments())
      changed.is_data |= each.kind == form::range ? of_parts(each.parts, now).is_data : of(each, now).is_data;
    changed.is_empty = false;
    now.variables[name] = changed;
  }

  static bool appends_to(llvm::StringRef name, const expression &code) {
    const auto names_it = [&](const expression &each) { return each.is_name(name); };
    if (code.kind == form::matrix)
      return llvm::any_of(code.parts, [&](const expression &row) {
        return (code.parts.size() > 1 || row.parts.size() > 1) && llvm::any_of(row.parts, names_it);
      });
    return llvm::is_contained({"cat", "horzcat", "vertcat"}, code.dotted_name()) &&
           llvm::any_of(code.arguments(), names_it);
  }

  void run_assignment(const statement &code, frame &now) {
    traits given = of(*code.value, now);
    for (const expression &target : code.targets) {
      if (target.kind == form::name && now.loops != 0 && appends_to(target.text, *code.value))
        given = report_size(target.begin, "`" + target.text + "` grows in each round of the loop",
                            "make it at its full size first, with `zeros`");
      if (target.kind == form::name)
        now.variables[target.text] = given;
      else if (target.kind != form::ignored)
        assign_part(target, code, given, now);
    }
  }

  /// A variable that a branch on data, or a loop, sets is data after it.
  static void mark_as_data(const statement &code, frame &now) {
    for (const arm &each : code.arms)
      for_each_statement(each.body, [&](const statement &inner) {
        for (const expression &target : inner.targets)
          if (const auto found = now.variables.find(target.root()); found != now.variables.end())
            found->second.is_data = true;
      });
  }

  void run_choice(const statement &code, frame &now) {
    bool is_on_data = code.value && of(*code.value, now).is_data;
    scope after = code.arms.back().condition ? now.variables : scope{};
    for (const arm &each : code.arms) {
      is_on_data |= each.condition && of(*each.condition, now).is_data;
      frame taken = now;
      run(each.body, taken);
      work_ += taken.variables.size();
      for (const auto &[name, own] : taken.variables) {
        traits &merged = after.try_emplace(name, own).first->second;
        merged.add(own);
        if (is_on_data && !own.given_size.empty() && !merged.given_size.empty() && own.given_size != merged.given_size)
          merged = report_size(code.begin,
                               "`" + name + "` is " + merged.given_size + " on one path and " + own.given_size +
                                   " on another",
                               "give it one size");
      }
    }
    now.variables = std::move(after);
    if (is_on_data)
      mark_as_data(code, now);
  }

  /// A loop's range is no array. What a round sets is data to the next, unless the round sets it afresh.
  void run_loop(const statement &code, frame &now) {
    if (code.value)
      code.value->kind == form::range ? of_parts(code.value->parts, now) : of(*code.value, now);
    mark_as_data(code, now);
    for (const expression &target : code.targets)
      now.variables[target.root()] = {.is_data = code.value->dotted_name() != "coder.unroll"};
    ++now.loops;
    if (code.arms[0].condition)
      of(*code.arms[0].condition, now);
    run(code.arms[0].body, now);
    --now.loops;
  }

  void run(const block &body, frame &now) {
    const llvm::SaveAndRestore inside(depth_, depth_ + 1);
    for (const statement &each : body) {
      if (is_exhausted())
        return;
      if (each.kind == action::choose || each.kind == action::attempt)
        run_choice(each, now);
      else if (each.kind == action::count || each.kind == action::repeat)
        run_loop(each, now);
      else if (each.kind == action::evaluate)
        run_assignment(each, now);
      else if (each.kind == action::declare)
        for (const expression &name : each.targets)
          now.variables[name.root()] = {.is_data = true};
    }
  }

  const script &code_;
  const program &all_;
  size_survey found_;
  std::set<unsigned> reported_;
  std::set<const function *> reached_;
  std::vector<const function *> running_;
  std::map<std::pair<const function *, std::vector<traits>>, traits> results_;
  std::size_t work_ = 0;
  std::size_t depth_ = 0;
};

} // namespace

size_survey survey_sizes(const script &code, const program &all, const llvm::StringSet<> &constants) {
  return surveyor(code, all).run(constants);
}

} // namespace sheath::rewrite::model
