#include "rewrite/migrate/patterns.hpp"

namespace sheath::rewrite::migrate {
namespace {

constexpr const char *default_queue = "sheath::default_queue()";

bool mentions_any(const file_editor &file, std::initializer_list<llvm::StringRef> names) {
  return llvm::any_of(names, [&](llvm::StringRef name) { return file.program.known.words.contains(name); });
}

/// Whether the syntax tree has seen a name of CUDA's in the definition around a token.
bool is_in_used_macro(const file_editor &file, std::size_t index) {
  const auto &names = file.program.known.names;
  const auto first = names.lower_bound(file.place_at(file.start_of_directive(index)));
  return first != names.end() && first->first < file.place_at(index);
}

/// The address on the device of a variable that these tokens lead to, but do not name.
std::optional<pieces> found_symbol(file_editor &file, token_range symbol) {
  const facts &known = file.program.known;
  for (std::size_t i = symbol.first; i <= symbol.last; ++i)
    if (known.constant_tables.contains(file.tokens[i].text) || file.tokens[i].text.starts_with("\"")) {
      file.refuse(symbol.first, "migrate.unsupported",
                  "this is not the plain name of a __device__ or __constant__ variable that can change; name one here");
      return std::nullopt;
    }
  if (file.tokens[symbol.first].directive != 0 || known.macro_names.contains(file.tokens[symbol.first].text))
    file.blame_macro(symbol.first);
  // A macro that is never used does not count.
  file.program.finds_symbols |= file.tokens[symbol.first].directive == 0 ? known.is_active(file.place_at(symbol.first))
                                                                         : is_in_used_macro(file, symbol.first);
  return pieces{"sheath::find_symbol(", file.span_at(symbol), ")"};
}

/// The address on the device of the variable that these tokens name.
std::optional<pieces> start_of(file_editor &file, token_range symbol) {
  const facts &known = file.program.known;
  for (std::size_t name = symbol.first; name < symbol.last; ++name)
    if (const auto use = known.template_references.find(file.place_at(name));
        use != known.template_references.end() && use->second.last == file.place_at(symbol.last) &&
        file.start_of_name(name) == symbol.first) {
      std::optional<pieces> chosen = chosen_instance(file, name, use->second);
      if (chosen)
        chosen->emplace_back(".ptr");
      return chosen;
    }
  const auto reference = known.references.find(file.place_at(symbol.last));
  if (reference == known.references.end() || !known.storages.contains(reference->second.first) ||
      file.start_of_name(symbol.last) != symbol.first)
    return found_symbol(file, symbol);
  const span qualifier{file.path, file.tokens[symbol.first].begin, file.tokens[symbol.last].begin};
  return pieces{qualifier, file.program.names_of(reference->second.first).buffer + ".ptr"};
}

std::optional<pieces> symbol_address(file_editor &file, token_range symbol, const token_range *offset) {
  std::optional<pieces> address = start_of(file, symbol);
  if (address && offset != nullptr && !is_zero(file, *offset)) {
    address->insert(address->begin(), "sheath::byte_at(");
    llvm::append_values(*address, ", ", file.span_at(*offset), ")");
  }
  return address;
}

unsigned take_digit(llvm::StringRef &pattern) {
  const unsigned digit = pattern.front() - '0';
  pattern = pattern.drop_front();
  return digit;
}

/// Consumes what follows a `$`.
std::optional<pieces> placeholder(file_editor &file, llvm::StringRef &pattern, llvm::ArrayRef<token_range> arguments) {
  if (pattern.consume_front("I") || pattern.consume_front("W"))
    return pieces{file.program.item};
  if (pattern.consume_front("Q"))
    return pieces{default_queue};
  if (pattern.consume_front("D"))
    return pieces{mentions_any(file, {"cudaStream_t"}) ? "sheath::wait_all()" : std::string(default_queue) + ".wait()"};
  if (pattern.consume_front("H"))
    return pieces{
        mentions_any(file, {"cudaMallocHost", "cudaHostAlloc", "cudaMallocManaged", "cudaHostRegister", "__managed__"})
            ? ".wait()"
            : ""};
  if (pattern.consume_front("*"))
    return arguments.empty() ? pieces{} : pieces{file.span_at({arguments.front().first, arguments.back().last})};
  if (pattern.consume_front("S")) {
    const unsigned index = take_digit(pattern);
    if (index >= arguments.size() || is_zero(file, arguments[index]))
      return pieces{default_queue};
    return pieces{"sheath::queue_of(", file.span_at(arguments[index]), ")"};
  }
  if (pattern.consume_front("V")) {
    const token_range symbol = arguments[take_digit(pattern)];
    return symbol_address(file, symbol, pattern.consume_front("+") ? &arguments[take_digit(pattern)] : nullptr);
  }
  const unsigned first = take_digit(pattern);
  const unsigned last = pattern.consume_front("-") ? take_digit(pattern) : first;
  return pieces{file.span_at({arguments[first].first, arguments[last].last})};
}

} // namespace

bool is_zero(const file_editor &file, token_range argument) {
  const llvm::StringRef word = file.tokens[argument.first].text;
  return argument.first == argument.last && (word.rtrim("uUlL") == "0" || word == "NULL" || word == "nullptr");
}

std::optional<pieces> fill_in(file_editor &file, llvm::StringRef pattern, llvm::ArrayRef<token_range> arguments) {
  pieces result;
  while (!pattern.empty()) {
    const auto [plain, rest] = pattern.split('$');
    result.emplace_back(plain.str());
    pattern = rest;
    const std::optional<pieces> filled = pattern.empty() ? pieces{} : placeholder(file, pattern, arguments);
    if (!filled)
      return std::nullopt;
    llvm::append_range(result, *filled);
  }
  return result;
}

} // namespace sheath::rewrite::migrate
