#include "rewrite/migrate/migrate.hpp"

#include "frontend/cuda/nvcc_flags.hpp"
#include "rewrite/inclusion.hpp"
#include "rewrite/migrate/inactive.hpp"
#include "rewrite/migrate/includes.hpp"
#include "rewrite/migrate/macros.hpp"
#include "rewrite/migrate/mappings.hpp"
#include "rewrite/migrate/nvcc_spelling.hpp"
#include "rewrite/migrate/stand_ins.hpp"
#include "rewrite/migrate/unparsed.hpp"
#include "rewrite/portable_header.hpp"
#include "rewrite/syntax.hpp"

#include <llvm/Support/FileSystem.h>

namespace sheath::rewrite::migrate {
namespace {

bool is_cuda(const frontend::source &input) { return input.language == ir::language::cuda; }

bool is_per_thread(llvm::StringRef flag) { return flag.starts_with("-DCUDA_API_PER_THREAD_DEFAULT_STREAM"); }

bool uses_cuda(const tree &program) {
  return llvm::any_of(program.sources, is_cuda) || llvm::any_of(program.files, [&](const auto &each) {
           return llvm::any_of(token_list(each.second.text).includes(),
                               [&](const include_line &line) { return is_cuda_header(line, program); });
         });
}

/// Migrated code is that of one architecture, with one default stream. Plain C++ may call the runtime API too.
frontend::source for_migration(frontend::source input) {
  llvm::erase_if(input.flags,
                 [](llvm::StringRef flag) { return flag.starts_with("--offload-arch=") || is_per_thread(flag); });
  input.flags.emplace_back("-Wno-c++11-narrowing");
  if (!is_cuda(input))
    frontend::cuda::add_cuda_headers(input);
  return input;
}

/// Clang takes a launch in a `__host__ __device__` function only with an option that costs its precompiled headers.
llvm::Expected<std::unique_ptr<clang::ASTUnit>> parse_like_nvcc(frontend::source input, const frontend::overlay &texts,
                                                                frontend::side side) {
  auto unit = frontend::parse(input, texts, side);
  if (unit)
    return unit;
  std::vector<report::finding> errors = report::findings_of(unit.takeError());
  if (llvm::none_of(errors, [](const report::finding &each) { return each.message.ends_with("-fgpu-rdc)"); }))
    return report::failure(std::move(errors));
  input.flags.emplace_back("-fgpu-rdc");
  return frontend::parse(input, texts, side);
}

/// Adds to `errors` for the sources that do not parse.
facts gather(const tree &program, std::vector<report::finding> &errors) {
  facts known;
  std::map<std::string, llvm::StringSet<>> words_of;
  for (const auto &[path, each] : program.files) {
    llvm::StringSet<> &own = words_of[path];
    for (const token &word : token_list(each.text))
      if (word.is_word && own.insert(word.text).second)
        known.words.insert(word.text);
  }

  const frontend::overlay texts = program.overlay();
  std::vector<frontend::source> sources = program.sources;
  std::ranges::stable_partition(sources, is_cuda);
  for (const frontend::source &input : sources) {
    llvm::StringSet<> words;
    for (const std::string &path : files_read_by(program, input))
      words.insert_range(words_of.at(path).keys());
    for (const frontend::side side : {frontend::side::host, frontend::side::device}) {
      if (side == frontend::side::device && !(is_cuda(input) && words.contains("__CUDA_ARCH__")))
        continue;
      auto unit = parse_like_nvcc(for_migration(input), texts, side);
      if (!unit) {
        llvm::append_range(errors, report::findings_of(unit.takeError()));
        break;
      }
      gather_names(**unit, words, known);
      gather_functions(**unit, known);
    }
  }
  return known;
}

/// A launch that names no stream would go to the thread's own, and so into its capture.
llvm::Error refuse_capture_per_thread(const tree &program, const facts &known) {
  for (const frontend::source &input : program.sources)
    if (captures_graphs(known.words) && llvm::any_of(input.flags, is_per_thread))
      return report::refusal("migrate.unsupported",
                             "graphs cannot be captured with a default stream for each thread; name each stream, and "
                             "leave that option out",
                             {input.path});
  return llvm::Error::success();
}

std::string sycl_path(const tree &program, llvm::StringRef path) {
  if (!path.ends_with_insensitive(".cu") && !path.ends_with_insensitive(".cuh"))
    return path.str();
  const std::string plain = path.rsplit('.').first.str() + ".cpp";
  return program.files.contains(plain) || llvm::sys::fs::exists(plain) ? path.str() + ".cpp" : plain;
}

void translate_file(file_editor &file, const inactive_code &inactive) {
  translate_launches(file);
  translate_names(file);
  translate_kernel_values(file);
  check_runtime_use(file);
  add_parameters(file);
  translate_variables(file);
  inactive.block_unsafe_branches(file);
  const facts &known = file.program.known;
  file.for_each(known.obstacles,
                [&](std::size_t index, const std::string &why) { file.refuse(index, "migrate.unsupported", why); });
  for (const auto &[path, offset] : known.in_macros)
    if (path == file.path)
      file.blame_macro(file.tokens.at(offset));
}

/// With `may_write_out`, the changes may only write out macros. `is_done` says that they are more than that.
llvm::Expected<changes> translate(const tree &program, bool may_write_out, bool &is_done) {
  is_done = true;
  if (!uses_cuda(program))
    return changes{};
  changes all;
  facts known = gather(program, all.findings);
  if (!llvm::all_of(all.findings, lacks_library))
    return report::failure(std::move(all.findings));
  if (llvm::Error error = refuse_capture_per_thread(program, known))
    return error;
  const bool lacks_headers = !std::exchange(all.findings, {}).empty();
  const inactive_code inactive(program, known);
  plan whole(std::move(known));

  std::vector<edit> openings; // which come before all else that is inserted at their place
  for (const frontend::source &input : program.sources)
    if (is_cuda(input))
      all.now_sycl_files[input.path] = sycl_path(program, input.path);
  for (const frontend::source &input : program.sources)
    if (frontend::cuda::is_foreign_c(input))
      all.findings.push_back({"migrate.c-file",
                              report::severity::note,
                              "this file stays C, and no stage reads it; its functions count as unknown code",
                              {input.path}});
  for (const auto &[path, each] : program.files) {
    if (path == absolute_path(portable_header_name, program.root))
      continue;
    if (lacks_headers && !whole.known.skipped.contains(path)) {
      llvm::append_range(all.findings, evident_refusals(program, path));
      continue;
    }
    file_editor file(path, each.text, whole);
    translate_file(file, inactive);
    const std::size_t before = all.edits.size();
    file.finish(all);
    const bool adds_text =
        llvm::any_of(llvm::drop_begin(all.edits, before), [](const edit &one) { return !one.text.empty(); });
    llvm::append_range(openings, translate_includes(file, program, all.now_sycl_files.contains(path), adds_text));
  }
  if (may_write_out && !whole.macros_in_the_way.empty())
    if (std::vector<edit> edits = write_out_macros(program, whole.known, whole.macros_in_the_way); !edits.empty())
      return is_done = false, changes{std::move(edits)};
  if (whole.finds_symbols)
    llvm::append_range(all.edits, whole.symbol_notes);
  llvm::append_range(openings, stand_ins(program, whole));
  all.edits.insert(all.edits.begin(), openings.begin(), openings.end());
  return all;
}

} // namespace

pass with_migration_errors(pass earlier) {
  return [earlier = std::move(earlier)](const tree &program) -> llvm::Expected<changes> {
    llvm::Expected<changes> wanted = earlier(program);
    if (wanted)
      return wanted;
    std::vector<report::finding> errors = report::findings_of(wanted.takeError());
    bool is_done = false;
    return llvm::any_of(errors, lacks_library) ? translate(program, false, is_done)
                                               : report::failure(std::move(errors));
  };
}

std::vector<pass> passes() {
  constexpr int most_rounds = 6; // each writes out one more level of macros
  const auto is_done = std::make_shared<bool>();
  std::vector<pass> all{respell_for_clang};
  for (int round = 0; round < most_rounds; ++round)
    all.emplace_back([=](const tree &program) -> llvm::Expected<changes> {
      return round > 0 && *is_done ? changes{} : translate(program, round + 1 < most_rounds, *is_done);
    });
  return all;
}

std::vector<pass> checked_passes() {
  std::vector<pass> all = passes();
  all.emplace_back(check_compiles);
  return all;
}

} // namespace sheath::rewrite::migrate
