#include "codegen/spirv/operations.hpp"

#include <llvm/IR/Instructions.h>

namespace sheath::codegen::spirv {
namespace {

using in = llvm::Instruction;
using is = llvm::CmpInst;

template <class Key>
struct row {
  Key key;
  word number;
};

constexpr row<unsigned> instructions[] = {
    {in::Alloca, 59},   {in::Load, 61},     {in::Store, 62},        {in::GetElementPtr, 67}, {in::FPToUI, 109},
    {in::FPToSI, 110},  {in::SIToFP, 111},  {in::UIToFP, 112},      {in::Trunc, 113},        {in::ZExt, 113},
    {in::SExt, 114},    {in::FPTrunc, 115}, {in::FPExt, 115},       {in::PtrToInt, 117},     {in::IntToPtr, 120},
    {in::BitCast, 124}, {in::FNeg, 127},    {in::Add, 128},         {in::FAdd, 129},         {in::Sub, 130},
    {in::FSub, 131},    {in::Mul, 132},     {in::FMul, 133},        {in::UDiv, 134},         {in::SDiv, 135},
    {in::FDiv, 136},    {in::URem, 137},    {in::SRem, 138},        {in::Select, 169},       {in::LShr, 194},
    {in::AShr, 195},    {in::Shl, 196},     {in::Or, 197},          {in::Xor, 198},          {in::And, 199},
    {in::PHI, 245},     {in::Br, 249},      {in::Unreachable, 255}, {in::Ret, 253}};

constexpr row<unsigned> on_truth_values[] = {{in::Xor, 165},    {in::Or, 166},  {in::And, 167},
                                             {in::Select, 169}, {in::PHI, 245}, {in::Br, 249}};

constexpr row<is::Predicate> comparisons[] = {
    {is::FCMP_ORD, 162}, {is::FCMP_UNO, 163}, {is::ICMP_EQ, 170},  {is::ICMP_NE, 171},  {is::ICMP_UGT, 172},
    {is::ICMP_SGT, 173}, {is::ICMP_UGE, 174}, {is::ICMP_SGE, 175}, {is::ICMP_ULT, 176}, {is::ICMP_SLT, 177},
    {is::ICMP_ULE, 178}, {is::ICMP_SLE, 179}, {is::FCMP_OEQ, 180}, {is::FCMP_UEQ, 181}, {is::FCMP_ONE, 182},
    {is::FCMP_UNE, 183}, {is::FCMP_OLT, 184}, {is::FCMP_ULT, 185}, {is::FCMP_OGT, 186}, {is::FCMP_UGT, 187},
    {is::FCMP_OLE, 188}, {is::FCMP_ULE, 189}, {is::FCMP_OGE, 190}, {is::FCMP_UGE, 191}};

/// Their names begin with `__spirv_`, and their arguments are the instruction's operands.
constexpr row<llvm::StringRef> own_calls[] = {
    {"ControlBarrier", 224}, {"MemoryBarrier", 225},  {"AtomicLoad", 227},
    {"AtomicStore", 228},    {"AtomicExchange", 229}, {"AtomicCompareExchange", 230},
    {"AtomicIAdd", 234},     {"AtomicISub", 235},     {"AtomicSMin", 236},
    {"AtomicUMin", 237},     {"AtomicSMax", 238},     {"AtomicUMax", 239},
    {"AtomicAnd", 240},      {"AtomicOr", 241},       {"AtomicXor", 242}};

constexpr row<llvm::StringRef> geometry[] = {
    {"get_num_groups", 24}, {"get_local_size", 25}, {"get_group_id", 26}, {"get_local_id", 27}};

constexpr row<llvm::StringRef> extended[] = {
    {"acos", 0},  {"acosh", 1},      {"asin", 3},    {"asinh", 4},     {"atan", 6},       {"atan2", 7},
    {"atanh", 8}, {"cbrt", 11},      {"ceil", 12},   {"copysign", 13}, {"cos", 14},       {"cosh", 15},
    {"erfc", 17}, {"erf", 18},       {"exp", 19},    {"exp2", 20},     {"exp10", 21},     {"expm1", 22},
    {"fabs", 23}, {"fdim", 24},      {"floor", 25},  {"fma", 26},      {"fmax", 27},      {"fmin", 28},
    {"fmod", 29}, {"hypot", 32},     {"ilogb", 33},  {"ldexp", 34},    {"lgamma", 35},    {"log", 37},
    {"log2", 38}, {"log10", 39},     {"log1p", 40},  {"logb", 41},     {"nextafter", 47}, {"pow", 48},
    {"pown", 49}, {"remainder", 51}, {"rint", 53},   {"round", 55},    {"sin", 57},       {"sinh", 59},
    {"sqrt", 61}, {"tan", 62},       {"tanh", 63},   {"tgamma", 65},   {"trunc", 66},     {"clz", 151},
    {"ctz", 152}, {"popcount", 166}, {"mul_hi", 203}};

template <class Key, std::size_t Size>
std::optional<word> look_up(const row<Key> (&table)[Size], std::type_identity_t<Key> key) {
  const row<Key> *found = llvm::find_if(table, [&](const row<Key> &each) { return each.key == key; });
  return found != std::end(table) ? std::optional(found->number) : std::nullopt;
}

operation for_call(llvm::StringRef symbol) {
  std::size_t length = 0;
  if (!symbol.consume_front("_Z") || symbol.consumeInteger(10, length))
    return {};
  llvm::StringRef name = symbol.take_front(length);
  if (name.consume_front("__spirv_"))
    return {op{look_up(own_calls, name).value_or(0)}};
  if (const std::optional<word> variable = look_up(geometry, name))
    return {op::extract, *variable};
  const std::optional<word> number = look_up(extended, name);
  return number ? operation{op::extended, *number} : operation{};
}

} // namespace

operation operation_for(const llvm::Instruction &instruction) {
  if (const auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction))
    return for_call(call->getCalledOperand()->getName());
  const auto is_truth = [](const llvm::Value *each) { return each->getType()->isIntegerTy(1); };
  const bool takes_truth = llvm::any_of(instruction.operand_values(), is_truth);
  if (const auto *comparison = llvm::dyn_cast<llvm::CmpInst>(&instruction); comparison != nullptr && !takes_truth)
    return {op{look_up(comparisons, comparison->getPredicate()).value_or(0)}};
  // Drivers see through the extension of a sum that does not wrap only if it is signed.
  const bool is_either = llvm::isa<llvm::ZExtInst>(instruction) && instruction.hasNonNeg();
  const unsigned opcode = is_either ? in::SExt : instruction.getOpcode();
  return {op{(takes_truth || is_truth(&instruction) ? look_up(on_truth_values, opcode) : look_up(instructions, opcode))
                 .value_or(0)}};
}

} // namespace sheath::codegen::spirv
