#include "codegen/spirv/library.hpp"
#include "codegen/spirv/passes.hpp"

#include <sheath/abi/spirv.hpp>

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace sheath::codegen::spirv {
namespace {

namespace parameter = abi::spirv_parameter;

struct item {
  llvm::Value *value;
  bool is_text;
  llvm::Value *words = nullptr; ///< how many it takes, as 32 bits
};

std::optional<llvm::StringRef> literal_of(const llvm::Value *text) {
  llvm::StringRef found;
  return text->getType()->isPointerTy() && llvm::getConstantStringInfo(text, found) ? std::optional(found)
                                                                                    : std::nullopt;
}

/// The letter of the conversion that takes each argument, or `*`.
std::string conversions_of(llvm::StringRef format) {
  std::string letters;
  while (format = format.drop_until([](char c) { return c == '%'; }), format.consume_front("%")) {
    const llvm::StringRef options = format.substr(0, format.find_first_not_of("-+ #0123456789.*hlzjtqL"));
    letters.append(options.count('*'), '*');
    if (const llvm::StringRef letter = format.substr(options.size(), 1); letter != "%")
      letters += letter;
    format = format.substr(options.size() + 1);
  }
  return letters;
}

/// Nothing if it cannot be told whether a pointer leads to text.
std::optional<std::vector<item>> items_of_printf(llvm::CallInst &call) {
  const std::optional<llvm::StringRef> format = literal_of(call.getArgOperand(0));
  const std::string letters = conversions_of(format.value_or(""));
  std::vector<item> items{{call.getArgOperand(0), true}};
  for (const auto [index, argument] : llvm::enumerate(llvm::drop_begin(call.args()))) {
    const bool is_pointer = argument->getType()->isPointerTy();
    if ((is_pointer && !format && !literal_of(argument)) || argument->getType()->isAggregateType())
      return std::nullopt;
    items.push_back({argument, is_pointer && (!format || llvm::StringRef(letters).substr(index, 1) == "s")});
  }
  return items;
}

class record_writer : llvm::IRBuilder<> {
public:
  explicit record_writer(llvm::CallInst &call) : IRBuilder(&call), entry_(*call.getFunction()) {}

  void stop() { call_library(*this, "stop", {entry_.getArg(parameter::log), entry_.getArg(parameter::launch)}); }

  void write(std::vector<item> items, std::uint64_t flags) {
    llvm::Value *length = getInt32(1 + items.size());
    for (item &each : items) {
      const std::optional<llvm::StringRef> literal = literal_of(each.value);
      each.words = getInt32(each.is_text && literal ? literal->size() / 8 + 1 : 1);
      if (each.is_text && !literal)
        each.words = call_library(*this, "count_words", each.value);
      length = CreateAdd(length, each.words);
    }
    next_ = call_library(*this, "begin_record", {entry_.getArg(parameter::log), length});
    SetInsertPoint(llvm::SplitBlockAndInsertIfThen(CreateIsNotNull(next_), GetInsertPoint(), false));
    put(CreateOr(CreateZExt(length, getInt64Ty()), flags));
    for (const item &each : items)
      put(each);
  }

private:
  void skip(llvm::Value *words) { next_ = CreateGEP(getInt64Ty(), next_, CreateZExt(words, getInt64Ty())); }

  void put(llvm::Value *word) {
    if (word->getType()->isFloatingPointTy())
      word = CreateFPCast(word, getDoubleTy());
    CreateStore(word->getType()->isIntegerTy() ? CreateZExtOrTrunc(word, getInt64Ty()) : word, next_);
    skip(getInt32(1));
  }

  void put(const item &one) {
    put(one.words);
    if (!one.is_text)
      return put(one.value);
    const std::optional<llvm::StringRef> literal = literal_of(one.value);
    if (!literal) {
      call_library(*this, "write_text", {next_, one.value, one.words});
      return skip(one.words);
    }
    for (std::size_t at = 0; at <= literal->size(); at += 8) {
      std::uint64_t letters = 0;
      llvm::copy(literal->substr(at, 8), reinterpret_cast<char *>(&letters));
      put(getInt64(letters));
    }
  }

  llvm::Function &entry_;
  llvm::Value *next_ = nullptr;
};

} // namespace

void lower_system_calls(llvm::Function &entry) {
  const std::vector<llvm::Instruction *> all = instructions_of(entry);
  for (llvm::Instruction *each : llvm::reverse(all)) {
    auto *call = llvm::dyn_cast<llvm::CallInst>(each);
    const llvm::StringRef name = call != nullptr ? call->getCalledOperand()->getName() : "";
    if (name == "printf" && !call->arg_empty()) {
      if (const std::optional<std::vector<item>> items = items_of_printf(*call)) {
        record_writer(*call).write(*items, 0);
        replace(*call, llvm::Constant::getNullValue(call->getType()));
      }
    } else if (name == trap_name || name == "__assert_fail") {
      record_writer(*call).stop();
      if (name != trap_name)
        record_writer(*call).write(
            {{call->getArgOperand(0), true}, {call->getArgOperand(1), true}, {call->getArgOperand(2), false}},
            abi::spirv_log::assertion_bit);
      call->eraseFromParent();
    }
  }
}

} // namespace sheath::codegen::spirv
