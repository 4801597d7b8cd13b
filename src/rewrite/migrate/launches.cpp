// `kernel<<<grid, block, bytes, stream>>>(arguments)` as a `parallel_for`.
#include "rewrite/migrate/mappings.hpp"
#include "rewrite/migrate/patterns.hpp"

#include <llvm/ADT/StringExtras.h>

namespace sheath::rewrite::migrate {
namespace {

constexpr llvm::StringLiteral reason =
    "a launch is a parallel_for whose captures are its arguments, evaluated once on the host";

constexpr llvm::StringLiteral pointer_reason = "a pointer to a kernel leads to the code that submits it";

struct launch_text {
  token_range kernel{};
  std::vector<token_range> configuration{};
  token_range parentheses{};
};

std::size_t start_of_kernel(const file_editor &file, std::size_t last) {
  const token_list &tokens = file.tokens;
  if (tokens[last] == ")") {
    const std::size_t open = tokens.opening(last).value_or(last);
    return tokens[open - 1].is_word && tokens[open - 1].end() == tokens[open].begin ? open - 1 : open;
  }
  for (int depth = 0; last > 0 && (depth > 0 || tokens[last].text.trim('>').empty()); --last) {
    if (tokens[last] == ")")
      last = tokens.opening(last).value_or(last);
    else if (tokens[last].text.trim('>').empty())
      depth += static_cast<int>(tokens[last].text.size());
    else if (tokens[last] == "<")
      --depth;
  }
  return file.start_of_name(last);
}

/// Past the subscripts and members that may lead to a pointer.
std::size_t start_of_target(const file_editor &file, std::size_t last) {
  const token_list &tokens = file.tokens;
  while (tokens[last] == "]" && tokens.opening(last))
    last = *tokens.opening(last) - 1;
  const std::size_t first = start_of_kernel(file, last);
  return tokens[first - 1] == "." || tokens[first - 1] == "->" ? start_of_target(file, first - 2) : first;
}

std::size_t end_of_configuration(const token_list &tokens, std::size_t open) {
  while (open < tokens.size() && tokens[open] != ">>>" && tokens[open] != ";")
    ++open;
  return open;
}

std::optional<launch_text> read_launch(const file_editor &file, std::size_t open) {
  const token_list &tokens = file.tokens;
  const std::size_t close = end_of_configuration(tokens, open);
  const std::optional<std::size_t> end = tokens.matches(close, ">>> (") ? tokens.closing(close + 1) : std::nullopt;
  if (!end)
    return std::nullopt;
  launch_text found{{start_of_target(file, open - 1), open - 1}, file.split(open, close), {close + 1, *end}};
  for (std::size_t i = found.kernel.first; i <= *end; ++i)
    if (tokens[i].directive != tokens[open].directive && i <= close)
      return std::nullopt;
  return found.configuration.size() >= 2 ? std::optional(found) : std::nullopt;
}

/// Whether the syntax tree has the launch that begins at `open`.
bool is_used(const file_editor &file, std::size_t open) {
  const place close = file.place_at(end_of_configuration(file.tokens, open));
  return file.program.known.launches.contains(close) || file.program.known.pointer_launches.contains(close);
}

/// A macro may hold only the settings of a launch, or stand for several of them.
void blame_macros(file_editor &file, std::size_t open) {
  if (file.tokens[open].directive != 0)
    file.blame_macro(open);
  for (const token_range each : file.split(open, end_of_configuration(file.tokens, open)))
    if (file.program.known.macro_names.contains(file.tokens[each.first].text))
      file.program.macros_in_the_way.insert(file.tokens[each.first].text.str());
}

class launch_writer {
public:
  launch_writer(file_editor &file, const launch_text &text, const launch &known)
      : file_(file), program_(file.program), text_(text), known_(known), kernel_(program_.needs(known.target.callee)),
        new_line_(file.tokens[text.kernel.first].directive != 0
                      ? " "
                      : "\n" + indentation_at(file.text, file.tokens[text.kernel.first].begin) + "    ") {}

  /// The kernel as a value of its original type.
  pieces write_value(llvm::ArrayRef<std::string> parameters) {
    later_ = unused("launch");
    is_generic_ = true;
    call_.emplace_back(program_.item);
    pass_storages();
    std::string declared;
    const auto pass = [&](const std::string &name, const std::string &dots) {
      declared += ", auto" + dots + " " + name;
      capture({name + dots});
      call_.emplace_back(", " + name + dots);
    };
    for (const std::string &each : parameters)
      pass(unused(file_.tokens[text_.kernel.first].directive != 0 ? each + "_argument" : each), "");
    if (parameters.empty())
      pass(unused("arguments"), "...");
    pieces all{"(sheath::kernel_value<", file_.span_at(text_.kernel),
               ", " + std::to_string(program_.arguments(kernel_).size()) + ">([](const sheath::launch &" + later_ +
                   declared + ") {" + new_line_};
    llvm::append_range(all, submission());
    all.emplace_back("; }))");
    return all;
  }

  pieces write() {
    if (captures_graphs(program_.known.words) && text_.configuration.size() > 3 &&
        !is_zero(file_, text_.configuration[3]))
      later_ = unused("launch");
    call_.emplace_back(program_.item);
    pass_storages();
    const std::vector<token_range> arguments = file_.split(text_.parentheses.first, text_.parentheses.last);
    const bool is_plain =
        arguments.size() == known_.arguments.size() && llvm::none_of(arguments, [&](token_range each) {
          return file_.tokens[each.first] == "__VA_ARGS__" || file_.tokens[each.last] == "..." || has_directive(each);
        });
    if (is_plain) {
      for (const auto [range, argument] : llvm::zip(arguments, known_.arguments))
        pass_argument(range, argument);
      return now_or_later();
    }
    if (llvm::any_of(known_.arguments, [](const launch_argument &each) { return each.by_reference; }))
      file_.refuse(text_.kernel.first - 1, "migrate.unsupported",
                   "this launch passes a reference; write its arguments out");

    // Where the arguments cannot be told apart, a generic lambda evaluates them.
    const std::string pack = unused("arguments");
    capture_argument(pack + "...", {});
    call_.emplace_back(", " + pack + "...");
    pieces all{"[&](auto... " + pack + ") { "};
    is_generic_ = true;
    llvm::append_range(all, now_or_later());
    llvm::append_values(all, "; }", file_.span_at(text_.parentheses));
    return all;
  }

private:
  bool has_directive(token_range range) const {
    for (std::size_t i = range.first; i <= range.last; ++i)
      if (file_.tokens[i].directive != file_.tokens[text_.kernel.first].directive)
        return true;
    return false;
  }

  /// A name for a capture that hides nothing in the kernel's call, and is no macro's.
  std::string unused(std::string name) {
    const auto is_taken = [&] {
      for (std::size_t i = text_.kernel.first; i <= text_.kernel.last; ++i)
        if (file_.tokens[i].text == name)
          return true;
      return name == kernel_.name || name == program_.item || program_.known.macro_names.contains(name) ||
             !taken_.insert(name).second;
    };
    while (is_taken())
      name += "_";
    return name;
  }

  void capture(const pieces &text) {
    if (!captures_.empty())
      captures_.emplace_back(", ");
    llvm::append_range(captures_, text);
  }

  /// For a launch that a graph may keep, an outer lambda holds the value.
  void capture_argument(const std::string &name, const pieces &initialiser) {
    capture({name});
    if (!later_.empty())
      kept_.emplace_back(kept_.empty() ? name : ", " + name);
    llvm::append_range(later_.empty() ? captures_ : kept_, initialiser);
  }

  void pass_storages() {
    std::string dynamic;
    for (const std::string &key : kernel_.storages) {
      const storage &each = program_.storage_of(key);
      const storage_names &names = program_.names_of(key);
      if (each.where >= storage::kind::global) {
        const std::string name = unused(names.parameter);
        capture({name + " = " + each.scope + names.buffer + ".ptr"});
        call_.emplace_back(", *" + name);
        continue;
      }
      const bool is_dynamic = each.where == storage::kind::dynamic;
      if (!is_dynamic || dynamic.empty())
        declare_accessor(each, names.buffer);
      if (is_dynamic && dynamic.empty())
        dynamic = names.buffer;
      call_.emplace_back(", " + (is_dynamic ? dynamic : names.buffer) + "[0]");
    }
  }

  void declare_accessor(const storage &local, const std::string &name) {
    accessors_.emplace_back(new_line_ + "sycl::local_accessor<" + local_type(local) + "> " + name + "(");
    if (local.where == storage::kind::dynamic && !later_.empty())
      accessors_.emplace_back("sheath::dynamic_count(" + later_ + ".bytes)");
    else if (local.where == storage::kind::dynamic && text_.configuration.size() > 2)
      llvm::append_values(accessors_, "sheath::dynamic_count(", file_.span_at(text_.configuration[2]), ")");
    else
      accessors_.emplace_back("1");
    accessors_.emplace_back(", " + program_.handler + ");");
    capture({name});
  }

  void pass_argument(token_range range, const launch_argument &argument) {
    const span value = file_.span_at(range);
    const bool in_macro = file_.tokens[range.first].directive != 0 && file_.tokens[range.last].is_word;
    if (argument.is_literal && !argument.by_reference && !in_macro) {
      llvm::append_values(call_, ", ", value);
      return;
    }
    // In a macro, a parameter's name may be that of one of the macro's own.
    const std::string wanted = argument.parameter.empty() ? "argument" : argument.parameter;
    const std::string name = unused(file_.tokens[range.first].directive != 0 ? wanted + "_argument" : wanted);
    if (argument.by_reference)
      capture_argument(name, {" = &(", value, ")"});
    else if (file_.tokens[range.first] == "{")
      capture_argument(name, {" = " + argument.conversion, value});
    else if (!argument.conversion.empty())
      capture_argument(name, {" = static_cast<" + argument.conversion + ">(", value, ")"});
    else
      capture_argument(name, {" = ", value});
    call_.emplace_back((argument.by_reference ? ", *" : ", ") + name);
  }

  std::string name_argument() {
    if (!known_.instance || is_generic_)
      return "";
    const std::string name = "class " + program_.fresh(kernel_.name + "_launch");
    return known_.instance->empty() ? "<" + name + ">" : "<sheath::instance<" + name + *known_.instance + ">>";
  }

  pieces now_or_later() {
    if (later_.empty())
      return submission();
    pieces all = *fill_in(file_, "sheath::enqueue($0-3,", text_.configuration);
    all.emplace_back(new_line_ + "[");
    llvm::append_range(all, kept_);
    all.emplace_back("](const sheath::launch &" + later_ + ") {" + new_line_);
    llvm::append_range(all, submission());
    all.emplace_back("; })");
    return all;
  }

  pieces submission() {
    pieces all = *fill_in(file_, later_.empty() ? "$S3." : later_ + ".queue.", text_.configuration);
    if (!accessors_.empty()) {
      all.emplace_back("submit([&](sycl::handler &" + program_.handler + ") {");
      llvm::append_range(all, accessors_);
      all.emplace_back(new_line_ + program_.handler + ".");
    }
    const std::string name = name_argument();
    const bool may_depend = known_.in_template && accessors_.empty() && text_.configuration.size() > 3 && !name.empty();
    all.emplace_back((may_depend ? "template parallel_for" : "parallel_for") + name + "(" + new_line_);
    const std::string shape = later_.empty() ? "sheath::geometry($0-1)" : later_ + ".shape";
    const bool checks_warps = kernel_.needs_warps && known_.may_have_rows;
    llvm::append_range(
        all, *fill_in(file_, checks_warps ? "sheath::in_whole_warps(" + shape + ")" : shape, text_.configuration));
    all.emplace_back("," + new_line_ + "[");
    llvm::append_range(all, captures_);
    all.emplace_back("](sycl::nd_item<3> " + program_.item + ")" +
                     (kernel_.needs_warps ? " [[sycl::reqd_sub_group_size(32)]] {" : " {") + new_line_ +
                     (new_line_ == " " ? "" : "  "));
    llvm::append_values(all, file_.span_at(text_.kernel), "(");
    llvm::append_range(all, call_);
    all.emplace_back(");" + new_line_ + (accessors_.empty() ? "})" : "}); })"));
    return all;
  }

  file_editor &file_;
  plan &program_;
  const launch_text &text_;
  const launch &known_;
  const function &kernel_;
  const std::string new_line_;
  std::set<std::string> taken_;
  pieces accessors_;
  pieces captures_;
  pieces call_;
  pieces kept_;
  std::string later_; ///< the name of the `sheath::launch`, if the kernel may be submitted later
  bool is_generic_ = false;
};

} // namespace

void translate_launches(file_editor &file) {
  const auto &launches = file.program.known.launches;
  for (std::size_t open = 0; open < file.tokens.size(); ++open) {
    if (file.tokens[open] != "<<<" || file.tokens[open - 1] == "operator")
      continue;
    std::optional<launch_text> text = read_launch(file, open);
    auto known = text ? launches.find(file.place_at(text->parentheses.first - 1)) : launches.end();
    if (known != launches.end() && (known->second.settings > text->configuration.size() ||
                                    file.tokens.matches(text->kernel.first - 2, "# define")))
      std::tie(text, known) = std::pair(std::nullopt, launches.end());
    if (!text && is_used(file, open))
      blame_macros(file, open);
    const char *why = text ? "this launch does not name its kernel; launch each kernel by name"
                           : "macros hold parts of this launch; write it out";
    if (known != launches.end())
      file.replace({text->kernel.first, text->parentheses.last}, launch_writer(file, *text, known->second).write(),
                   reason);
    else if (text && file.program.known.pointer_launches.contains(file.place_at(text->parentheses.first - 1)))
      file.replace({text->kernel.first, text->parentheses.first - 1},
                   {"sheath::launch_through(", file.span_at(text->kernel), ", ",
                    file.span_at({open + 1, text->parentheses.first - 2}), ")"},
                   pointer_reason);
    else if (file.tokens[open].directive != 0 && !is_used(file, open))
      file.note(open, "migrate.unsupported", why);
    else
      file.refuse(open, "migrate.unsupported", why);
  }
}

void translate_kernel_values(file_editor &file) {
  file.for_each(file.program.known.kernel_values, [&](std::size_t name, const kernel_value &value) {
    if (file.is_dropped(name))
      return;
    const launch_text text{{file.start_of_name(name), file.tokens.at(value.end.second)}};
    if (value.end.first != file.path || text.kernel.last < name ||
        file.tokens[text.kernel.last].directive != file.tokens[name].directive ||
        (text.kernel.last != name && file.tokens[name + 1] != "<"))
      return file.refuse_macro(name, "macros hold parts of this kernel's name; write it out");
    file.replace(text.kernel, launch_writer(file, text, {.target = {value.kernel}}).write_value(value.parameters),
                 pointer_reason);
  });
}

} // namespace sheath::rewrite::migrate
