#include "configuration.hpp"

#include "report/files.hpp"
#include "report/yaml.hpp"

#include <glob.h>

namespace cl = llvm::cl;
namespace yaml = llvm::yaml;

namespace sheath::tool {
namespace {

constexpr unsigned format_version = 1;

/// The keys of a command's section. That of `flags` has no option.
using keys = std::map<llvm::StringRef, cl::Option *>;

keys keys_of(command &owner) {
  // `--format` is needed before the file is read, and `--write-baseline` would accept every new finding.
  constexpr llvm::StringRef left_out[] = {"config", "format", "write-baseline", "version", "h"};
  keys all;
  for (const auto &[name, option] : owner.options.OptionsMap)
    if (option->Subs.contains(&owner.options) && !llvm::is_contained(left_out, name))
      all[name == "p" ? "build" : name == "o" ? "output" : name] = option;
  if (!owner.options.PositionalOpts.empty())
    all["files"] = owner.options.PositionalOpts.front();
  if (all.contains("build") && owner.options.getName() != "report")
    all["flags"] = nullptr;
  return all;
}

bool takes_paths(const cl::Option &option) {
  return option.isPositional() || llvm::is_contained({"FILE", "DIR", "BUILD_DIR", "PATH"}, option.ValueStr);
}

/// As a shell splits them.
std::vector<std::string> words_of(llvm::StringRef line) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char *> words;
  cl::TokenizeGNUCommandLine(line, saver, words);
  return {words.begin(), words.end()};
}

std::vector<std::string> glob_of(const std::string &pattern) {
  glob_t found{};
  std::vector<std::string> paths;
  if (glob(pattern.c_str(), 0, nullptr, &found) == 0)
    paths.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

/// The pattern that matches only `path`.
std::string escaped(llvm::StringRef path) {
  std::string pattern;
  for (const char each : path)
    pattern += llvm::StringRef("*?[\\").contains(each) ? std::string{'\\', each} : std::string{each};
  return pattern;
}

/// Adds the pattern `start`, and one for each folder that `start` and `**` match. As in the shell, links are left out.
void add_folders(const std::string &start, std::set<std::string> &starts) {
  if (starts.insert(start).second)
    for (const llvm::StringRef folder : glob_of(start + "*/"))
      if (folder.ends_with("/") && !llvm::sys::fs::is_symlink_file(folder.drop_back()))
        add_folders(escaped(folder), starts);
}

/// `**` in `rest` stands for any number of folders.
std::set<std::string> paths_matching(const std::string &start, llvm::StringRef rest) {
  std::set<std::string> starts{start}, paths;
  for (std::size_t stars = 0; (stars = rest.find("**")) != llvm::StringRef::npos;) {
    for (const std::string &each : std::exchange(starts, {}))
      add_folders(each + rest.take_front(stars).str(), starts);
    rest = rest.substr(stars + (rest.substr(stars).starts_with("**/") ? 3 : 1));
  }
  for (const std::string &each : starts)
    llvm::copy(glob_of(each + rest.str()), std::inserter(paths, paths.end()));
  return paths;
}

class reader : report::yaml_reader {
public:
  reader(const std::string &path, command &chosen)
      : yaml_reader(path, "configuration", "a configuration"), chosen_(chosen),
        folder_(llvm::sys::path::parent_path(path)) {}

  llvm::Expected<configuration> read() {
    std::set<llvm::StringRef> known;
    for (command *each : command::all())
      if (const keys own = keys_of(*each); !own.empty()) {
        sections_[each->options.getName()] = each;
        known.insert(each->options.getName());
      }
    known.insert(std::begin(shared_keys), std::end(shared_keys));
    if (llvm::Error error =
            read_document(format_version, {known.begin(), known.end()}, std::bind_front(&reader::read_top, this)))
      return error;
    return choose();
  }

private:
  /// They stand at the top, for every command that has such an option.
  static constexpr llvm::StringRef shared_keys[] = {"files",    "build",      "flags",        "baseline",
                                                    "no-cache", "deviations", "memory-budget"};

  std::vector<std::string> values_of(llvm::StringRef key, yaml::Node &node, const report::location &where) {
    std::vector<std::string> values;
    if (auto *list = llvm::dyn_cast<yaml::SequenceNode>(&node))
      for (yaml::Node &each : *list)
        values.push_back(text_of(each, where));
    else if (std::string text = text_of(node, where); key == "flags" && !text.empty())
      values = words_of(text);
    else
      values.push_back(std::move(text));
    if (llvm::is_contained(values, ""))
      refuse(where, "this is empty; fill it in");
    return values;
  }

  void read_top(llvm::StringRef key, yaml::Node &value, const report::location &where) {
    if (!sections_.contains(key)) {
      shared_[key.str()] = {nullptr, values_of(key, value, where), where};
      return;
    }
    command &owner = *sections_.at(key);
    if (!llvm::isa<yaml::NullNode>(value))
      read_keys(value, llvm::to_vector(llvm::make_first_range(keys_of(owner))),
                [&](llvm::StringRef name, yaml::Node &given, const report::location &place) {
                  setting made{nullptr, values_of(name, given, place), place};
                  if (&owner == &chosen_)
                    own_[name.str()] = std::move(made);
                });
  }

  [[nodiscard]] std::string located(llvm::StringRef path) const {
    if (folder_.empty() || llvm::sys::path::is_absolute(path))
      return path.str();
    llvm::SmallString<256> whole(folder_ + '/' + path.str());
    llvm::sys::path::remove_dots(whole);
    return whole.empty() ? "." : whole.str().str();
  }

  /// A pattern that matches nothing stays, to be reported as a missing file.
  [[nodiscard]] std::vector<std::string> matches_of(const std::string &pattern) const {
    const std::set<std::string> paths =
        paths_matching(folder_.empty() || pattern.starts_with('/') ? "" : escaped(folder_) + '/', pattern);
    return paths.empty() ? std::vector{located(pattern)} : std::vector(paths.begin(), paths.end());
  }

  /// Absolute, because a file of a database is compiled in a folder of its own.
  [[nodiscard]] std::vector<std::string> with_paths_located(std::vector<std::string> flags) const {
    const auto absolute = [&](llvm::StringRef flag, llvm::StringRef path) {
      const bool is_searched_for = (flag == "-include" || flag == "-imacros") && !llvm::sys::fs::exists(located(path));
      return is_searched_for ? path.str() : report::absolute(located(path));
    };
    for (std::size_t index = 0; index < flags.size(); ++index) {
      const llvm::StringRef flag = flags[index];
      for (const llvm::StringRef name : {"-I", "-isystem", "-iquote", "-idirafter", "-include", "-imacros"}) {
        if (flag == name && index + 1 < flags.size()) {
          ++index;
          flags[index] = absolute(name, flags[index]);
        } else if (flag.starts_with(name)) {
          flags[index] = name.str() + absolute(name, flag.substr(name.size()).ltrim());
        } else {
          continue;
        }
        break;
      }
    }
    return flags;
  }

  llvm::Expected<configuration> choose() {
    const keys options = keys_of(chosen_);
    const auto is_given = [&](llvm::StringRef key) {
      return options.contains(key) && options.at(key)->getNumOccurrences() != 0;
    };
    configuration found;
    for (auto *level : {&shared_, &own_})
      if (const auto flags = level->extract("flags"); flags && options.contains("flags"))
        llvm::append_range(found.flags, with_paths_located(flags.mapped().values));
    if (!options.contains("flags") || own_.contains("files") || own_.contains("build"))
      shared_.erase("files");
    if (own_.contains("files") && options.contains("flags"))
      shared_.erase("build");
    own_.merge(shared_);
    for (auto &[key, each] : own_) {
      if (!options.contains(key) || is_given(key) || (key == "files" && options.contains("flags") && is_given("build")))
        continue;
      each.option = options.at(key);
      if (each.values.size() > 1 && each.option->getNumOccurrencesFlag() != cl::ZeroOrMore)
        return report::refusal("configuration", "'" + key + "' takes one value, not a list; put it in quotes",
                               each.where);
      if (takes_paths(*each.option))
        for (const std::string &path : std::exchange(each.values, {}))
          llvm::append_range(each.values, key == "files" ? matches_of(path) : std::vector{located(path)});
      found.settings.push_back(std::move(each));
    }
    return found;
  }

  command &chosen_;
  std::string folder_;
  std::map<llvm::StringRef, command *> sections_;
  std::map<std::string, setting> shared_, own_;
};

/// As seen from the current folder. Empty if there is none.
std::string nearest_file() {
  const std::string current = report::current_folder();
  std::string up;
  for (llvm::StringRef folder = current; !folder.empty(); folder = llvm::sys::path::parent_path(folder), up += "../")
    if (llvm::sys::fs::exists(up + "sheath.yaml"))
      return up + "sheath.yaml";
  return {};
}

} // namespace

llvm::Expected<configuration> configuration_for(command &chosen) {
  const std::string path = chosen.configuration.getNumOccurrences() != 0 ? chosen.configuration : nearest_file();
  if (path.empty() || path == "none" || keys_of(chosen).empty())
    return configuration{};
  return reader(path, chosen).read();
}

} // namespace sheath::tool
