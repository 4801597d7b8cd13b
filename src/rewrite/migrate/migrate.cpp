#include "rewrite/migrate/migrate.hpp"

#include "frontend/toolchain.hpp"
#include "rewrite/migrate/includes.hpp"
#include "rewrite/migrate/mappings.hpp"
#include "rewrite/migrate/nvcc_spelling.hpp"
#include "rewrite/portable_header.hpp"
#include "rewrite/syntax.hpp"

#include <llvm/Support/FileSystem.h>

namespace sheath::rewrite::migrate {
namespace {

bool is_cuda(const frontend::source &input) { return input.language == ir::language::cuda; }

bool uses_cuda(const tree &program) {
  return llvm::any_of(program.sources, is_cuda) || llvm::any_of(program.files, [&](const auto &each) {
           return llvm::any_of(token_list(each.second.text).includes(),
                               [&](const include_line &line) { return is_cuda_header(line, program); });
         });
}

/// When a vendor library's header is missing, its uses say more than the errors that follow from that.
std::vector<report::finding> library_uses(const tree &program) {
  std::vector<report::finding> uses;
  for (const auto &[path, each] : program.files) {
    const token_list tokens(each.text);
    const auto add = [&](unsigned offset, llvm::StringRef name) {
      if (!library_of(name).empty())
        uses.push_back(
            {.rule = "migrate.library", .message = advice_for(name), .where = program.locate({path, offset})});
    };
    for (const include_line &line : tokens.includes())
      if (is_cuda_header(line, program))
        add(line.begin, line.name);
    for (std::size_t i = 0; i < tokens.size(); ++i)
      if (tokens[i].is_word && (tokens[i + 1] == "(" || tokens[i + 1] == "::"))
        add(tokens[i].begin, tokens[i].text);
  }
  return uses;
}

/// Migrated code is that of one architecture, with one default stream. Plain C++ may call the runtime API too.
frontend::source for_migration(frontend::source input) {
  llvm::erase_if(input.flags, [](llvm::StringRef flag) {
    return flag.starts_with("--offload-arch=") || flag.starts_with("-DCUDA_API_PER_THREAD_DEFAULT_STREAM");
  });
  input.flags.emplace_back("-Wno-c++11-narrowing");
  if (!is_cuda(input))
    input.flags.insert(input.flags.begin(), {"-isystem", frontend::cuda_path("include")});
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

llvm::Expected<facts> gather(const tree &program) {
  facts known;
  for (const auto &[path, each] : program.files)
    for (const token &word : token_list(each.text))
      if (word.is_word)
        known.words.insert(word.text);

  frontend::overlay texts = program.overlay();
  texts.emplace(frontend::cuda_path("include/cuda_profiler_api.h"),
                "#include <driver_types.h>\ncudaError_t cudaProfilerStart(), cudaProfilerStop();\n");
  std::vector<frontend::source> sources = program.sources;
  std::ranges::stable_partition(sources, is_cuda);
  std::vector<report::finding> errors;
  for (const frontend::source &input : sources)
    for (const frontend::side side : {frontend::side::host, frontend::side::device}) {
      if (side == frontend::side::device && !(is_cuda(input) && known.words.contains("__CUDA_ARCH__")))
        continue;
      auto unit = parse_like_nvcc(for_migration(input), texts, side);
      if (!unit) {
        llvm::append_range(errors, report::findings_of(unit.takeError()));
        break;
      }
      gather_names(**unit, known);
      gather_functions(**unit, known);
    }
  if (errors.empty())
    return known;
  const auto lacks_library = [](const report::finding &error) {
    return error.message.ends_with("file not found") && !library_of(llvm::StringRef(error.message).ltrim('\'')).empty();
  };
  if (llvm::any_of(errors, lacks_library)) {
    llvm::erase_if(errors, lacks_library);
    llvm::append_range(errors, library_uses(program));
  }
  return report::failure(std::move(errors));
}

std::string sycl_path(const tree &program, llvm::StringRef path) {
  if (!path.ends_with(".cu") && !path.ends_with(".cuh"))
    return path.str();
  const std::string plain = path.rsplit('.').first.str() + ".cpp";
  return program.files.contains(plain) || llvm::sys::fs::exists(plain) ? path.str() + ".cpp" : plain;
}

llvm::Expected<changes> translate(const tree &program) {
  if (!uses_cuda(program))
    return changes{};
  llvm::Expected<facts> known = gather(program);
  if (!known)
    return known.takeError();
  plan whole(std::move(*known));

  changes all;
  for (const frontend::source &input : program.sources)
    if (is_cuda(input))
      all.now_sycl_files[input.path] = sycl_path(program, input.path);
  for (const auto &[path, each] : program.files) {
    if (path == absolute_path(portable_header_name, program.root))
      continue;
    file_editor file(path, each.text, whole);
    translate_launches(file);
    translate_names(file);
    add_parameters(file);
    translate_variables(file);
    file.for_each(whole.known.obstacles,
                  [&](std::size_t index, const std::string &why) { file.refuse(index, "migrate.unsupported", why); });
    const std::size_t before = all.edits.size();
    file.finish(all);
    const bool adds_text =
        llvm::any_of(llvm::drop_begin(all.edits, before), [](const edit &one) { return !one.text.empty(); });
    const std::vector<edit> includes = translate_includes(file, program, all.now_sycl_files.contains(path), adds_text);
    all.edits.insert(all.edits.begin() + before, includes.begin(), includes.end());
  }
  return all;
}

} // namespace

std::vector<pass> passes() { return {respell_for_clang, translate}; }

std::vector<pass> checked_passes() { return {respell_for_clang, translate, check_compiles}; }

} // namespace sheath::rewrite::migrate
