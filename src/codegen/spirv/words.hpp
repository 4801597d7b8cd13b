// The binary form of a SPIR-V 1.4 module: its ids, its sections, and its types and constants, each declared once.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Constants.h>

#include <map>
#include <set>

namespace sheath::codegen::spirv {

using word = std::uint32_t;

/// Numbers from the specification. Those of arithmetic are in the tables of operations.cpp.
enum class op : word {
  none = 0,
  source = 3,
  import_set = 11,
  extended = 12,
  memory_model = 14,
  entry_point = 15,
  execution_mode = 16,
  capability = 17,
  type_void = 19,
  type_bool = 20,
  type_int = 21,
  type_float = 22,
  type_vector = 23,
  type_array = 28,
  type_struct = 30,
  type_pointer = 32,
  type_function = 33,
  constant_true = 41,
  constant_false = 42,
  constant = 43,
  function = 54,
  parameter = 55,
  function_end = 56,
  variable = 59,
  load = 61,
  store = 62,
  decorate = 71,
  extract = 81,
  bitcast = 124,
  phi = 245,
  label = 248,
  branch = 249,
  branch_if = 250,
};

enum class capability : word {
  addresses = 4,
  kernel = 6,
  float64 = 10,
  int64 = 11,
  int64_atomics = 12,
  int16 = 22,
  int8 = 39,
};

enum class storage : word { input = 1, workgroup = 4, cross_workgroup = 5, function = 7 };

enum class decoration : word {
  built_in = 11,
  constant = 22,
  parameter = 38,
  alignment = 44,
  no_signed_wrap = 4469,
  no_unsigned_wrap = 4470,
};

struct section {
  void add(op code, llvm::ArrayRef<word> operands) {
    words.push_back((operands.size() + 1) << 16 | llvm::to_underlying(code));
    llvm::append_range(words, operands);
  }
  llvm::StringRef bytes() const { return {reinterpret_cast<const char *>(words.data()), sizeof(word) * words.size()}; }

  std::vector<word> words{};
};

class module_writer {
public:
  /// The id of OpenCL's extended instructions.
  static constexpr word opencl_set = 1;

  word new_id() { return next_id_++; }

  /// A pointer leads to bytes.
  word type(llvm::Type *written);
  word pointer_to(llvm::Type *pointee, const llvm::Type &pointer);
  word function_type(llvm::ArrayRef<word> result_and_parameters);
  /// For a number. What is undefined becomes zero.
  word constant(const llvm::Constant &value);
  /// The input variable with this number among the built-ins.
  word built_in(word number, llvm::Type *held);

  void need(capability more) { capabilities_.insert(more); }
  void decorate(word target, decoration how, llvm::ArrayRef<word> operands = {});
  void add_kernel(word function, llvm::StringRef name, llvm::ArrayRef<word> built_ins);

  std::string bytes() const;

  section code;

private:
  /// `result` is where the new id goes among the operands.
  word declare(op what, llvm::ArrayRef<word> operands, unsigned result = 0);
  word declare_type(llvm::Type &written);

  word next_id_ = opencl_set + 1;
  std::set<capability> capabilities_{capability::addresses, capability::kernel, capability::int64};
  section entries_, modes_, decorations_, declarations_;
  std::map<llvm::SmallVector<word, 4>, word> declared_;
  llvm::DenseMap<const llvm::Type *, word> types_;
  llvm::DenseMap<word, word> built_ins_;
};

} // namespace sheath::codegen::spirv
