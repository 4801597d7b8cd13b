// A random kernel as CUDA or OpenCL C.
#include "kernel.hpp"

#include <llvm/Support/FormatVariadic.h>

namespace soundness {
namespace {

using llvm::formatv;

const char *name_of(type which) {
  constexpr const char *names[] = {"signed char", "unsigned char", "short", "int", "unsigned", "long", "unsigned long"};
  return names[static_cast<int>(which)];
}

std::string literal(std::int64_t value, type which) { return std::to_string(value) + (which == type::u32 ? "u" : ""); }

class printer {
public:
  printer(const setting &launch, const std::string &name) : launch_(launch), name_(name) {}

  std::string whole(const kernel &code) {
    const bool is_cl = launch_.is_opencl;
    out_ += formatv("{0} int {1}_global[{2}] __attribute__((aligned(8)));\n", is_cl ? "global" : "__device__", name_,
                    code.global_length);
    out_ += formatv("{0} void {1}({2}int *a, {2}int *b, {2}const int *in, {3} n) {{\n", is_cl ? "kernel" : "__global__",
                    name_, is_cl ? "global " : "", name_of(code.type_of_n));
    if (code.has_n)
      line(formatv("__requires(n >= {0} & n <= {1});", literal(code.lowest_n, code.type_of_n),
                   literal(code.highest_n, code.type_of_n)));
    if (launch_.is_symbolic)
      line(formatv("__requires({0} <= {1} & {2} <= {3});", text({op::local_size}), launch_.items[0],
                   text({op::group_count}), launch_.groups[0]));
    line(formatv("{0} int shared[{1}] __attribute__((aligned(8)));", is_cl ? "local" : "__shared__",
                 code.shared_length));
    line(formatv("int own[{0}] __attribute__((aligned(8))) = {{0};", own_length));
    line("unsigned sum = 0;");
    for (std::size_t index = 0; index < code.variables.size(); ++index)
      line(formatv("{0} v{1} = 0;", name_of(code.variables[index]), index));
    for (const statement &each : code.body)
      print(each);
    return out_ + "}\n";
  }

private:
  std::string geometry(const expression &e) const {
    constexpr const char *cuda[] = {"threadIdx", "blockDim", "blockIdx", "gridDim"};
    constexpr const char *opencl[] = {"get_local_id", "get_local_size", "get_group_id", "get_num_groups"};
    const int which = static_cast<int>(e.what) - static_cast<int>(op::local_id);
    return launch_.is_opencl ? formatv("{0}({1})", opencl[which], e.value).str()
                             : formatv("{0}.{1}", cuda[which], e.value == 0 ? 'x' : 'y').str();
  }

  std::string text(const expression &e) const {
    constexpr const char *signs[] = {"+",  "-",  "*", "/",  "%",  "&",  "|",  "^",
                                     "<<", ">>", "<", "<=", "==", "!=", "&&", "||"};
    const auto part = [&](int index) { return text(e.operands[index]); };
    switch (e.what) {
    case op::constant:
      return literal(e.value, e.result);
    case op::variable:
      return formatv("v{0}", e.value);
    case op::n:
      return "n";
    case op::input:
      return formatv("(in[{0} & 1] & 3)", part(0));
    case op::cast:
      return formatv("({0}){1}", name_of(e.result), part(0));
    case op::half:
      return formatv("(int)((float){0} * 0.5f)", part(0));
    case op::select:
      return formatv("({0} ? {1} : {2})", part(0), part(1), part(2));
    case op::minimum:
    case op::maximum:
      return formatv("{0}(({1}){2}, ({1}){3})", e.what == op::minimum ? "min" : "max", name_of(e.result), part(0),
                     part(1));
    default:
      if (e.what < op::cast)
        return geometry(e);
      return formatv("({0} {1} {2})", part(0), signs[static_cast<int>(e.what) - static_cast<int>(op::add)], part(1));
    }
  }

  std::string pointer(const statement &s, const char *element) const {
    const std::string names[] = {"a", "b", name_ + "_global", "shared", "own"};
    const char *space = !launch_.is_opencl || s.target == array::own ? ""
                        : s.target == array::shared                  ? "local "
                                                                     : "global ";
    const std::string &name = names[static_cast<int>(s.target)];
    return element == nullptr ? name : formatv("(({0}{1} *){2})", space, element, name).str();
  }

  std::string element(const statement &s) const {
    const char *seen_as = s.width == 1 ? "char" : s.width == 2 ? "short" : s.width == 8 ? "long" : nullptr;
    return formatv("{0}[{1}]", pointer(s, seen_as), text(s.operands[0]));
  }

  std::string atomic(const statement &s) const {
    if (!launch_.is_opencl)
      return formatv("atomicAdd{0}(&{1}, 1);", s.is_group_scoped ? "_block" : "", element(s));
    if (!s.is_group_scoped)
      return formatv("atomic_inc(&{0});", element(s));
    return formatv("atomic_fetch_add_explicit(&{0}[{1}], 1, memory_order_relaxed, memory_scope_work_group);",
                   pointer(s, "atomic_int"), text(s.operands[0]));
  }

  void line(const std::string &content) { out_ += std::string(2 * depth_, ' ') + content + "\n"; }

  void block(const std::string &head, const std::vector<statement> &body) {
    line(head + " {");
    ++depth_;
    for (const statement &each : body)
      print(each);
    --depth_;
    line("}");
  }

  void print(const statement &s) {
    constexpr const char *fences[] = {"0", "CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE",
                                      "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"};
    const auto part = [&](int index) { return text(s.operands[index]); };
    switch (s.what) {
    case action::store:
      return line(formatv("{0} = {1};", element(s), part(1)));
    case action::load:
      return line(formatv("sum += {0};", element(s)));
    case action::fetch:
      return line(formatv("v{0} = {1} & 3;", s.variable, element(s)));
    case action::atomic:
      return line(atomic(s));
    case action::assign:
      return line(formatv("v{0} = {1};", s.variable, part(0)));
    case action::branch:
      block(formatv("if ({0})", part(0)), s.body);
      if (!s.otherwise.empty())
        block("else", s.otherwise);
      return;
    case action::loop:
      return block(formatv("for (v{0} = {1}; {2}; v{0} = {3})", s.variable, part(0), part(1), part(2)), s.body);
    case action::leave:
      return line("break;");
    case action::next:
      return line("continue;");
    case action::finish:
      return line("return;");
    case action::barrier:
      return line(launch_.is_opencl ? formatv("barrier({0});", fences[s.fences]).str() : "__syncthreads();");
    case action::warp_barrier:
      return line("__syncwarp();");
    }
  }

  const setting &launch_;
  const std::string &name_;
  std::string out_;
  std::size_t depth_ = 1;
};

} // namespace

std::string source_of(const kernel &code, const setting &launch, const std::string &name) {
  return printer(launch, name).whole(code);
}

} // namespace soundness
