// Inline PTX, of which CUDA's own headers are full. Arithmetic is a pure function; one instruction that touches memory
// becomes LLVM's; anything else is an unknown call.
#include "frontend/cuda/lower.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>

namespace sheath::frontend::cuda {
namespace {

using llvm::AtomicOrdering;

// clang-format off
constexpr llvm::StringRef arithmetic[] = {
    "abs", "add", "and", "bfe", "bfi", "bfind", "bmsk", "brev", "clz", "cnot", "copysign", "cos", "cvt", "div", "dp2a",
    "dp4a", "ex2", "fma", "fns", "lg2", "lop3", "mad", "mad24", "max", "min", "mov", "mul", "mul24", "neg", "not", "or",
    "popc", "prmt", "rcp", "rem", "rsqrt", "sad", "selp", "set", "setp", "shf", "shl", "shr", "sin", "slct", "sqrt",
    "sub", "szext", "tanh", "testp", "xor"};
/// These touch no memory, but their results depend on more than their operands.
constexpr llvm::StringRef stateful[] = {
    "activemask", "addc", "cvta", "isspacep", "madc", "match", "mma", "nanosleep", "pmevent", "prefetch", "redux", "shfl",
    "subc", "vote"};
// clang-format on

struct statement {
  llvm::SmallVector<llvm::StringRef> words; ///< the opcode and its suffixes
  llvm::StringRef operands;
  bool is_predicated = false;

  bool has(llvm::StringRef suffix) const { return llvm::is_contained(words, suffix); }
};

std::vector<statement> statements_of(llvm::StringRef text) {
  std::vector<statement> statements;
  for (llvm::StringRef line : llvm::split(text, ';')) {
    statement parsed;
    line = line.ltrim(" \t\r\n{}").rtrim();
    parsed.is_predicated = line.starts_with("@");
    if (parsed.is_predicated)
      line = llvm::getToken(line).second.ltrim();
    if (line.empty() || line.starts_with(".reg"))
      continue;
    const auto [opcode, operands] = llvm::getToken(line, " \t\r\n[{$");
    opcode.split(parsed.words, '.');
    parsed.operands = operands.trim();
    statements.push_back(std::move(parsed));
  }
  return statements;
}

/// One `ld`, `st`, `atom` or `red` whose operands are all the statement's own `$N`.
class memory_instruction {
public:
  memory_instruction(call_site &site, const statement &text) : site_(site), text_(text) {
    if (site.type()->isStructTy())
      outputs_.assign(site.type()->subtype_begin(), site.type()->subtype_end());
    else if (!site.type()->isVoidTy())
      outputs_.push_back(site.type());
    for (const llvm::StringRef word : text.words) {
      scope_ = scope_named(word).value_or(scope_);
      if (word == "relaxed")
        order_ = AtomicOrdering::Monotonic;
      else if (word == "acquire" || word == "release" || word == "acq_rel")
        order_ = AtomicOrdering::SequentiallyConsistent;
    }
  }

  llvm::Value *lower() {
    if (!read_type() || !read_operands())
      return nullptr;
    if (text_.words[0] == "ld")
      return values_.empty() && !outputs_.empty() ? load() : nullptr;
    if (values_.empty())
      return nullptr;
    if (text_.words[0] == "st")
      return outputs_.empty() ? store() : nullptr;
    return outputs_.size() < 2 ? change() : nullptr;
  }

private:
  llvm::Type *type_named(llvm::StringRef name) {
    if (name.consume_back("16x2"))
      return llvm::FixedVectorType::get(name == "bf" ? site_.getBFloatTy() : site_.getHalfTy(), 2);
    unsigned bits = 0;
    if (name.ltrim("bfsu").getAsInteger(10, bits) || !llvm::is_contained({8U, 16U, 32U, 64U}, bits))
      return nullptr;
    if (name.starts_with("f"))
      return bits == 64 ? site_.getDoubleTy() : bits == 32 ? site_.getFloatTy() : site_.getHalfTy();
    return name.starts_with("bf") ? site_.getBFloatTy() : site_.getIntNTy(bits);
  }

  bool read_type() {
    is_signed_ = text_.words.back().starts_with("s");
    element_ = type_named(text_.words.back());
    const auto is_narrow_space = [](llvm::StringRef word) {
      return word.starts_with("shared") || word == "local" || word == "param" || word == "const" || word == "async";
    };
    return element_ != nullptr && llvm::none_of(text_.words, is_narrow_space);
  }

  bool read_operands() {
    llvm::SmallVector<llvm::StringRef> operands;
    llvm::SplitString(text_.operands, operands, " \t\r\n,{}");
    unsigned results = 0;
    for (llvm::StringRef operand : operands) {
      const bool is_address = operand.consume_front("[") && operand.consume_back("]");
      unsigned number = 0;
      if (!operand.consume_front("$") || operand.getAsInteger(10, number))
        return false;
      if (number < outputs_.size()) {
        if (is_address || number != results++)
          return false;
        continue;
      }
      llvm::Value *value = site_.argument(number - outputs_.size());
      if (site_.layout().getTypeSizeInBits(value->getType()) < (is_address ? 64 : element_->getScalarSizeInBits()))
        return false;
      if (is_address)
        address_ = value->getType()->isPointerTy() ? value : site_.CreateIntToPtr(value, site_.getPtrTy());
      else
        values_.push_back(convert(value, element_));
    }
    return address_ != nullptr && results == outputs_.size();
  }

  llvm::Value *convert(llvm::Value *value, llvm::Type *to) {
    const auto bits_of = [&](llvm::Type *type) { return site_.getIntNTy(site_.layout().getTypeSizeInBits(type)); };
    if (value->getType() == to)
      return value;
    llvm::Value *bits = site_.CreateBitOrPointerCast(value, bits_of(value->getType()));
    return site_.CreateBitOrPointerCast(site_.CreateIntCast(bits, bits_of(to), is_signed_), to);
  }

  llvm::Value *element_address(unsigned index) { return site_.CreateConstGEP1_64(element_, address_, index); }

  template <typename access>
  access *ordered(access *instruction) {
    if (order_ != AtomicOrdering::NotAtomic)
      instruction->setAtomic(order_, ir::sync_scope(site_.getContext(), scope_));
    instruction->setVolatile(text_.has("volatile"));
    return instruction;
  }

  llvm::Value *load() {
    llvm::Value *result = llvm::PoisonValue::get(site_.type());
    for (const auto [index, type] : llvm::enumerate(outputs_)) {
      llvm::Value *part = convert(ordered(site_.CreateLoad(element_, element_address(index))), type);
      result = outputs_.size() == 1 ? part : site_.CreateInsertValue(result, part, index);
    }
    return result;
  }

  llvm::Value *store() {
    for (const auto [index, value] : llvm::enumerate(values_))
      ordered(site_.CreateStore(value, element_address(index)));
    return address_;
  }

  llvm::Value *change() {
    values_.insert(values_.begin(), address_);
    const AtomicOrdering order = order_ == AtomicOrdering::NotAtomic ? AtomicOrdering::Monotonic : order_;
    for (const llvm::StringRef word : text_.words)
      if (llvm::Value *old = atomic_named(site_, word, values_, is_signed_, scope_, order))
        return outputs_.empty() ? old : convert(old, site_.type());
    return nullptr;
  }

  call_site &site_;
  const statement &text_;
  llvm::SmallVector<llvm::Type *> outputs_;
  llvm::SmallVector<llvm::Value *> values_;
  llvm::Value *address_ = nullptr;
  llvm::Type *element_ = nullptr;
  bool is_signed_ = false;
  abi::scope scope_ = abi::scope::device;
  AtomicOrdering order_ = AtomicOrdering::NotAtomic;
};

llvm::Value *lower_statement(call_site &site, const statement &only) {
  const llvm::StringRef opcode = only.words[0];
  if (llvm::is_contained({"ld", "st", "atom", "red"}, opcode))
    return memory_instruction(site, only).lower();
  const auto [target, source] = only.operands.split(',');
  if (opcode == "mov" && site.type()->isIntegerTy(32) && target.trim() == "$0" && source.trim().starts_with("%"))
    return special_register(site, source.trim().drop_front());
  if (opcode == "tex" || opcode == "tld4")
    return site.opaque(ir::opaque::texel);
  if (!site.type()->isVoidTy())
    return nullptr;
  if ((opcode == "bar" || opcode == "barrier") && only.has("sync") && !only.has("warp") && only.operands == "0")
    return site.barrier(abi::fence_all);
  if ((opcode == "membar" || opcode == "fence") && !only.has("proxy"))
    for (const llvm::StringRef word : only.words)
      if (const std::optional<abi::scope> scope = scope_named(word))
        return site.fence(AtomicOrdering::SequentiallyConsistent, *scope);
  return opcode == "trap" ? site.trap() : nullptr;
}

bool is_arithmetic(const statement &each) {
  const llvm::StringRef opcode = each.words[0];
  return llvm::is_contained(arithmetic, opcode) || (opcode.starts_with("v") && opcode != "vote");
}

} // namespace

llvm::Value *lower_inline_ptx(call_site &site) {
  const auto &assembly = *llvm::cast<llvm::InlineAsm>(site.call.getCalledOperand());
  const llvm::StringRef text = assembly.getAsmString();
  site.name = "inline PTX `" + text.trim().str() + "`";
  if (text.contains("//") || text.contains("/*") || assembly.getConstraintString().contains('*'))
    return unknown_call(site, "inline PTX");

  const std::vector<statement> statements = statements_of(text);
  if (statements.size() == 1 && !statements[0].is_predicated)
    if (llvm::Value *lowered = lower_statement(site, statements[0]))
      return lowered;
  // A register that outlives its statement, like a special one, has a name with a `%` or is used by a volatile one.
  if (llvm::all_of(statements, is_arithmetic) && !text.contains('%') && !assembly.hasSideEffects())
    return site.opaque(ir::opaque::pure);
  const auto touches_nothing = [](const statement &each) {
    return is_arithmetic(each) || llvm::is_contained(stateful, each.words[0]);
  };
  return llvm::all_of(statements, touches_nothing) ? site.opaque(ir::opaque::arbitrary)
                                                   : unknown_call(site, "inline PTX");
}

} // namespace sheath::frontend::cuda
