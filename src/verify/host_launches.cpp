#include "verify/host_launches.hpp"

#include "frontend/invocation.hpp"
#include "host/kernels.hpp"
#include "ir/builtins.hpp"
#include "verify/host_contents.hpp"
#include "verify/host_extents.hpp"
#include "verify/host_numbers.hpp"

#include <clang/AST/Decl.h>
#include <clang/AST/Mangle.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

namespace sheath::verify {
namespace {

using host::term;
using symbol_set = llvm::DenseSet<const term *>;

bool mentions_any(const term *number, const symbol_set &symbols) {
  bool found = false;
  host::for_each_symbol(number, [&](const term &each) { found |= symbols.contains(&each); });
  return found;
}

/// Adds the symbols of `number` to `symbols`, and the facts of the new ones to `truths`.
void include(const term *number, symbol_set &symbols, llvm::SetVector<const term *> &truths) {
  host::for_each_symbol(number, [&](const term &each) {
    if (symbols.insert(&each).second && each.fact != nullptr && truths.insert(each.fact))
      include(each.fact, symbols, truths);
  });
}

/// `items / size`, where `items` is plainly a multiple of `size`.
const term *other_factor(const term *items, const term *size) {
  if (host::constant_of(size) == 1)
    return items;
  if (items->kind != host::op::multiply || !llvm::is_contained(items->operands, size))
    return nullptr;
  return items->operands[items->operands[0] == size ? 1 : 0];
}

/// A variable of the kernel's module is called `&symbol`, so that a pointer to it is known to overlap it.
std::string name_of(const host::object &object, const ir::kernel &kernel) {
  if (object.kind != host::storage::global || object.where == host::space::host || object.variable == nullptr)
    return object.name;
  const std::string symbol = clang::ASTNameGenerator(object.variable->getASTContext()).getName(object.variable);
  return kernel.function->getParent()->getNamedGlobal(symbol) != nullptr ? '&' + symbol : object.name;
}

/// Whether a kernel may be able to tell that a pointer is null.
bool tests_pointers(const ir::kernel &kernel) {
  return llvm::any_of(llvm::instructions(*kernel.function), [](const llvm::Instruction &each) {
    return llvm::isa<llvm::ICmpInst, llvm::PtrToIntInst>(each) && each.getOperand(0)->getType()->isPointerTy();
  });
}

/// Whether another exported function allocates a buffer. To call that one first is the caller's duty.
bool is_set_up_before(const host::step &at, const host::object &buffer) {
  const host::step *entry = &at;
  for (const host::step *outer = &at; outer != nullptr; outer = outer->parent)
    entry = outer->kind == host::action::call ? outer : entry;
  bool is_made_here = buffer.kind != host::storage::allocation;
  host::for_each_step(*entry, [&](const host::step &each) {
    is_made_here |= each.kind == host::action::allocate && each.to.start.targets.front().base == &buffer;
  });
  return !is_made_here;
}

class launch_reader {
public:
  launch_reader(const host::step &at, const host::kernel_launch &given, const ir::kernel &kernel)
      : at_(at), given_(given), kernel_(kernel) {
    find_relevant();
    numbers_.emplace(facts_, truths_.getArrayRef(), [this](const term &symbol) { return is_exact(symbol); });
  }

  certain_facts read_certain() {
    numbers_->assumes_sizes = false;
    return read_with_sources();
  }

  certain_facts read_related() {
    keeps_callers_ = true;
    return read_with_sources();
  }

  certain_facts read_with_sources() {
    launch facts = read();
    std::vector<const host::object *> objects(objects_.size());
    for (const auto &[object, index] : objects_)
      objects[index] = object;
    return {std::move(facts), std::move(numbers_->sources), std::move(objects)};
  }

  /// With `contents`, it says what each buffer holds.
  launch read(const host_contents *contents = nullptr) {
    contents_ = contents;
    facts_.where = host::location_of(at_);
    read_geometry();
    facts_.arguments.resize(kernel_.parameters.size());
    for (const bool pointers : {true, false}) // sizes first, so that what they assume serves the rest
      for (const host::argument &each : given_.arguments)
        if (each.is_pointer == pointers)
          read_argument(each);
    for (int dimension = 0; dimension < given_.range_dimensions;
         ++dimension) // the last parameters: the range or group size
      facts_.arguments[facts_.arguments.size() - 1 - dimension].value =
          numbers_->size((given_.group_size[0] != nullptr ? given_.group_size : given_.items)[dimension]);
    separate_library_memory();
    for (const term *each : truths_)
      facts_.constraints.push_back(numbers_->value(each));
    return std::move(facts_);
  }

private:
  /// The symbols and conditions that bear on the launch's numbers, however indirectly.
  void find_relevant() {
    for (const term *each : llvm::concat<const term *const>(given_.groups, given_.group_size, given_.items))
      include(each, symbols_, truths_);
    include(given_.shared_bytes, symbols_, truths_);
    for (const host::argument &each : given_.arguments) {
      include(each.number, symbols_, truths_);
      if (const host::target *place = each.address.only())
        include(place->offset, symbols_, truths_);
    }
    close_over_conditions();
    for (const host::argument &each : given_.arguments)
      if (const host::target *place = each.address.only(); place != nullptr && says_something(place->extent))
        lengths_.insert(place->extent);
    for (const term *each : lengths_)
      include(each, symbols_, truths_);
    close_over_conditions();

    // What an opaque number was computed from is tied to it in a way that is not known.
    for (const term *each : symbols_)
      for (const term *operand : each->operands)
        if (!each->type.is_float ||
            llvm::any_of(truths_, [&](const term *truth) { return mentions_any(truth, {each}); }))
          host::for_each_symbol(operand, [&](const term &source) { entangled_.insert(&source); });
  }

  void close_over_conditions() {
    for (std::size_t before = 0; std::exchange(before, symbols_.size()) != symbols_.size();)
      for (const term *each : given_.conditions)
        if (mentions_any(each, symbols_) && truths_.insert(each))
          include(each, symbols_, truths_);
  }

  /// A length that the model lost track of is better assumed, as for a kernel with no host code.
  bool says_something(const term *length) const {
    bool is_known = length != nullptr;
    host::for_each_symbol(length, [&](const term &each) { is_known &= is_exact(each) || symbols_.contains(&each); });
    return is_known;
  }

  bool is_exact(const term &symbol) const {
    if (entangled_.contains(&symbol) || symbol.source != host::origin::counter)
      return !entangled_.contains(&symbol) && symbol.source == host::origin::input;
    const host::step *loop = host::loop_around(at_);
    while (loop != nullptr && loop->label != symbol.loop)
      loop = host::loop_around(*loop);
    return loop != nullptr;
  }

  void read_geometry() {
    for (std::size_t axis = 0; axis < 3 && given_.group_size[0] != nullptr; ++axis) {
      const term *size = given_.group_size[axis], *items = given_.items[axis];
      const expression each = *(facts_.items[axis] = numbers_->size(size));
      if (const term *groups = items == nullptr ? given_.groups[axis] : other_factor(items, size)) {
        facts_.groups[axis] = numbers_->size(groups);
        continue;
      }
      // SYCL refuses a global range that is no multiple of the local one.
      const expression all = numbers_->size(items);
      facts_.groups[axis] = expression{expression::kind::divide, 0, {all, each}};
      if (host::constant_of(items) && host::constant_of(size) > 0)
        facts_.groups[axis] = expression{.value = items->value / size->value};
      else
        facts_.constraints.push_back({expression::kind::equal, 0, {{expression::kind::remainder, 0, {all, each}}, {}}});
    }
    if (given_.shared_bytes != nullptr)
      facts_.shared_bytes = numbers_->size(given_.shared_bytes);
  }

  argument read_pointer(const host::pointer &address) {
    const host::target *place = address.only();
    if (place == nullptr)
      return {.is_null = address.is_null()};
    const bool has_length = lengths_.contains(place->extent);
    if (place->base->where == host::space::local)
      return {has_length ? numbers_->size(place->extent) : numbers_->value(nullptr)};
    // What a caller passes may overlap anything else that it passes, so only that it comes twice is a fact.
    const auto is_same = [&](const host::argument &each) {
      return each.address.only() && each.address.only()->base == place->base;
    };
    const bool is_callers = place->base->kind == host::storage::caller;
    const bool comes_twice = llvm::count_if(given_.arguments, is_same) > 1;
    if (!keeps_callers_ && is_callers && !comes_twice)
      return {};
    // An object has one address, so it cannot be null by one name and not by another.
    std::string name = name_of(*place->base, kernel_);
    const bool may_be_null =
        address.maybe_null && !is_callers && (tests_pointers(kernel_) || !is_set_up_before(at_, *place->base));
    if (may_be_null && (comes_twice || name.starts_with('&')) && tests_pointers(kernel_))
      return {};
    const auto [known, is_new] = objects_.try_emplace(place->base, facts_.objects.size());
    if (is_new)
      facts_.objects.push_back({std::move(name),
                                has_length ? std::optional(numbers_->size(place->extent)) : std::nullopt,
                                is_callers && !keeps_callers_});
    return {.value = place->offset != nullptr ? numbers_->size(place->offset) : numbers_->value(nullptr),
            .object = known->second,
            .may_be_null = may_be_null};
  }

  /// A reduction's partial results are in memory that nothing else reaches.
  void separate_library_memory() {
    for (const auto [parameter, passed] : llvm::zip(kernel_.parameters, facts_.arguments))
      if (parameter.kind == abi::argument_kind::pointer && host::is_librarys(given_, parameter.closure_offset)) {
        passed = {expression{}, static_cast<unsigned>(facts_.objects.size())};
        facts_.objects.push_back({parameter.name});
      }
  }

  void read_argument(const host::argument &passed) {
    const auto index = host::parameter_for(kernel_, given_, passed);
    if (!index)
      return;
    argument read = passed.is_pointer ? read_pointer(passed.address) : argument{numbers_->value(passed.number)};
    if (passed.is_pointer && contents_ != nullptr)
      read.holds = contents_->before(at_, passed.address);
    const llvm::Argument &formal = *kernel_.function->getArg(*index);
    if (!formal.hasByValAttr() && !formal.getType()->isAggregateType() && !formal.getType()->isVectorTy()) {
      facts_.arguments[*index] = std::move(read);
      return;
    }
    read.member_offset = passed.offset - kernel_.parameters[*index].closure_offset;
    read.member_size = passed.size;
    facts_.arguments[*index].members.push_back(std::move(read));
  }

  const host::step &at_;
  const host::kernel_launch &given_;
  const ir::kernel &kernel_;
  launch facts_;
  const host_contents *contents_ = nullptr;
  bool keeps_callers_ = false;
  symbol_set symbols_, entangled_;
  llvm::SetVector<const term *> truths_, lengths_;
  std::optional<host_numbers> numbers_;
  llvm::DenseMap<const host::object *, unsigned> objects_;
};

/// Makes every fault in a launch undecided, by a condition on values that the model does not follow.
void mark_as_possible(launch &facts) {
  expression is_taken{expression::kind::equal};
  for (const char *name : {"the buffer that the host picks", "the buffer of this launch"}) {
    is_taken.operands.push_back({expression::kind::unknown, static_cast<std::int64_t>(facts.unknowns.size())});
    facts.unknowns.push_back({.name = name, .is_approximate = true});
  }
  facts.constraints.push_back(std::move(is_taken));
}

/// A launch for each buffer that an argument may point to. Where several arguments have a choice, as with buffers
/// that are swapped, the model does not say which choices go together, and what they point to is left to assumptions.
std::vector<launch> alternatives_of(const host::step &at, const ir::kernel &kernel, const host_contents &contents) {
  host::kernel_launch given = *at.launch;
  const auto has_choice = [](const host::argument &each) { return each.address.targets.size() > 1; };
  const auto chosen = llvm::find_if(given.arguments, has_choice);
  std::vector<launch> launches;
  const auto add = [&](launch facts) {
    if (std::optional<launch> narrow = within_extents(facts, given, kernel))
      launches.push_back(std::move(*narrow));
    launches.push_back(std::move(facts));
  };
  const bool has_one_choice = llvm::count_if(given.arguments, has_choice) == 1;
  if (!has_one_choice || chosen->address.unknown)
    add(launch_reader(at, given, kernel).read(&contents));
  if (!has_one_choice)
    return launches;
  const host::pointer any = std::exchange(chosen->address, {.maybe_null = chosen->address.maybe_null});
  for (const host::target &place : any.targets) {
    chosen->address.targets = {place};
    launch facts = launch_reader(at, given, kernel).read(&contents);
    mark_as_possible(facts);
    add(std::move(facts));
  }
  return launches;
}

} // namespace

bool has_precondition(const ir::kernel &kernel) {
  return llvm::any_of(llvm::instructions(*kernel.function),
                      [](const llvm::Instruction &each) { return ir::builtin_of(each) == ir::builtin::precondition; });
}

bool is_given_up(const host::program &model) {
  return model.steps.size() == 1 && model.steps.front().kind == host::action::unknown;
}

bool may_have_host_code(llvm::ArrayRef<frontend::source> sources, const frontend::overlay &in_memory) {
  return llvm::any_of(sources, [&](const frontend::source &input) {
    if (input.language != ir::language::cuda)
      return input.language == ir::language::sycl;
    const auto text = frontend::file_system_for(input, in_memory)->getBufferForFile(input.path);
    return !text || llvm::any_of(std::array{"<<<", "main", "cudaM"},
                                 [&](const char *word) { return (*text)->getBuffer().contains(word); });
  });
}

certain_facts related_facts_of(const host::step &at, const ir::kernel &kernel) {
  return launch_reader(at, *at.launch, kernel).read_related();
}

launch facts_of(const host::step &at, const ir::kernel &kernel) { return launch_reader(at, *at.launch, kernel).read(); }

certain_facts certain_facts_of(const host::step &at, const ir::kernel &kernel) {
  return launch_reader(at, *at.launch, kernel).read_certain();
}

launch unseen_launch(const ir::kernel &kernel) {
  launch facts;
  if (!has_precondition(kernel)) // or any launch that meets it counts
    mark_as_possible(facts);
  return facts;
}

std::vector<launch> launches_of(const host::program &model, const ir::kernel &kernel) {
  const host::kernel_launches found = host::launches_of(model, kernel);
  const host_contents contents(model);
  std::vector<launch> launches;
  for (const host::step *each : llvm::concat<const host::step *const>(found.steps, found.glimpsed))
    for (launch &facts : alternatives_of(*each, kernel, contents))
      if (!llvm::is_contained(launches, facts))
        launches.push_back(std::move(facts));
  if (found.has_unseen)
    launches.push_back(unseen_launch(kernel));
  return launches;
}

llvm::Expected<std::vector<std::vector<launch>>> launches_of(llvm::ArrayRef<const ir::kernel *> kernels,
                                                             llvm::ArrayRef<frontend::source> sources,
                                                             const frontend::overlay &in_memory) {
  std::vector<std::vector<launch>> launches(kernels.size());
  if (!may_have_host_code(sources, in_memory))
    return launches;
  llvm::Expected<host::parsed_program> parsed = host::parse_program(sources, in_memory);
  if (!parsed)
    return parsed.takeError();
  const auto add_from = [&](const host::program &model) {
    for (const auto [kernel, found] : llvm::zip_equal(kernels, launches))
      llvm::append_range(found, verify::launches_of(model, *kernel));
  };
  if (!is_given_up(parsed->model) || parsed->units.size() == 1)
    add_from(parsed->model);
  else // the files may be programs of their own
    for (const std::shared_ptr<clang::ASTUnit> &unit : parsed->units)
      add_from(host::build_model(unit.get()));
  return launches;
}

} // namespace sheath::verify
