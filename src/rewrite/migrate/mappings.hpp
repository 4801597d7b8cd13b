// What each of CUDA's names becomes. The tables in docs/mappings.md are printed from the same rows.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringSet.h>

#include <string>
#include <vector>

namespace sheath::rewrite::migrate {

/// How the text of a mapping is used.
enum class form {
  name,      ///< replaces the name alone
  call,      ///< replaces the call
  command,   ///< replaces the call, but has no value: where the error code is used, it is wrapped in SHEATH_TRY
  ignored,   ///< the call is only a hint, and succeeds without doing anything
  qualifier, ///< like `name`, or like `call` if it has arguments, whatever the user declares
  index,     ///< `threadIdx` and its kin: the text is for the whole, and `member` for x, y or z
  maths,     ///< the text is a SYCL function, whose arguments must all have one floating-point type
  overloads, ///< the name stays, and a using-declaration brings in the overloads that CUDA had
};

/// In a text, `$0` is an argument and `$*` all of them; `$0-2` is three of them as written. `$Q` is the default queue,
/// `$S3` the queue of the stream in argument 3, and `$V0` the device address of the variable named by argument 0.
/// `$I` is the work-item, and `$W` the same where the sub-group must have 32 lanes. `$D` waits for the device. `$H`
/// waits for the command only if the program has memory that both sides reach.
struct mapping {
  std::string cuda{};
  form how = form::name;
  std::string text{};
  unsigned fewest = 0; ///< arguments; a name may have a row for each count
  unsigned most = 9;
  std::string member{};
};

struct mapping_table {
  llvm::StringRef title{};
  std::string reason{}; ///< for the line map
  std::vector<mapping> rows{};
  /// If there is one, the rows take the place of the usual ones in a program whose identifiers it accepts.
  bool (*applies)(const llvm::StringSet<> &words) = nullptr;
};

std::vector<mapping_table> host_mappings();
std::vector<mapping_table> query_mappings();
std::vector<mapping_table> texture_mappings();
std::vector<mapping_table> graph_mappings();
std::vector<mapping_table> device_mappings();

/// Adds a row for each `Name=text` of a list with spaces. Its name starts with `prefix`, and `$` in `around` is the text.
void add_names(std::vector<mapping> &rows, llvm::StringRef prefix, llvm::StringRef list, llvm::StringRef around = "$");

/// Adds an `ignored` row for each name of a list with spaces.
void add_hints(std::vector<mapping> &rows, llvm::StringRef list);

/// Whether commands for a stream may have to be kept for later, in a program with these identifiers.
bool captures_graphs(const llvm::StringSet<> &words);

struct found_mapping {
  const mapping *row = nullptr;
  llvm::StringRef reason{};
};

/// The rows for a name; none if it cannot be translated.
llvm::ArrayRef<found_mapping> mappings_of(llvm::StringRef name);
llvm::ArrayRef<found_mapping> mappings_of(llvm::StringRef name, const llvm::StringSet<> &words);

/// The library that a name or a header belongs to, such as "cuBLAS", or nothing.
llvm::StringRef library_of(llvm::StringRef name);

constexpr llvm::StringLiteral ptx_advice = "inline PTX cannot be translated; write it in C++";

/// Whether a name is of a feature that has advice of its own.
bool is_known_to_be_refused(llvm::StringRef name);

/// Why a name of CUDA's has no mapping, and what to do.
std::string advice_for(llvm::StringRef name);

/// A type as Clang prints it, with CUDA's names replaced.
std::string translate_type(llvm::StringRef type);

/// Every table, in Markdown.
std::string mapping_tables();

} // namespace sheath::rewrite::migrate
