// The CUDA runtime's functions. One that is not listed here is unknown code.
#include "host/effects.hpp"
#include "host/interpret/interpreter.hpp"

#include <clang/AST/Attr.h>

namespace sheath::host {
namespace {

const llvm::StringMap<space> allocators{{"cudaMalloc", space::device},
                                        {"cudaMallocAsync", space::device},
                                        {"cudaMallocManaged", space::managed},
                                        {"cudaMallocHost", space::pinned},
                                        {"cudaHostAlloc", space::pinned}};

/// Which argument is which; -1 for none. The `Async` form takes its stream last.
struct transfer {
  int to = 0, from = 1, size = 2;
  int to_offset = -1, from_offset = -1;
};

const llvm::StringMap<transfer> transfers{{"cudaMemcpy", {}},
                                          {"cudaMemcpyToSymbol", {.to_offset = 3}},
                                          {"cudaMemcpyFromSymbol", {.from_offset = 3}},
                                          {"cudaMemcpy2D", {.from = 2, .size = -1}},
                                          {"cudaMemset", {.from = -1}},
                                          {"cudaMemset2D", {.from = -1, .size = -1}}};

/// These only write their results.
const llvm::StringSet<> queries{
    "cudaGetDevice",          "cudaGetDeviceCount",   "cudaGetDeviceProperties", "cudaGetDeviceProperties_v2",
    "cudaDeviceGetAttribute", "cudaGetErrorString",   "cudaGetErrorName",        "cudaMemGetInfo",
    "cudaEventElapsedTime",   "cudaDriverGetVersion", "cudaRuntimeGetVersion",   "cudaDeviceGetLimit",
    "cudaStreamQuery",        "cudaEventQuery"};

/// These change nothing that the model has.
const llvm::StringSet<> settings{"cudaGetLastError",     "cudaPeekAtLastError",    "cudaSetDeviceFlags",
                                 "cudaFuncSetAttribute", "cudaFuncSetCacheConfig", "cudaDeviceSetCacheConfig",
                                 "cudaDeviceSetLimit",   "cudaEventDestroy",       "cudaStreamDestroy",
                                 "cudaMemAdvise",        "cudaMemPrefetchAsync",   "cudaProfilerStart",
                                 "cudaProfilerStop"};

bool captures_streams(const definitions &defined) {
  llvm::SmallPtrSet<clang::ASTContext *, 4> files;
  for (const clang::FunctionDecl *each : defined.functions)
    files.insert(&each->getASTContext());
  return llvm::any_of(files, [](clang::ASTContext *file) {
    return llvm::any_of(file->getTranslationUnitDecl()->lookup(&file->Idents.get("cudaStreamBeginCapture")),
                        [](const clang::NamedDecl *each) { return each->isReferenced(); });
  });
}

/// A graph may take the latest command, to run it at any later time or never. If so, this is all that it can use.
std::optional<pointer> given_to_graph(llvm::ArrayRef<step> steps, const program &model, const definitions &defined) {
  if (steps.empty() || !is_command(steps.back()) || steps.back().queue.is_null() || !captures_streams(defined))
    return std::nullopt;
  pointer all;
  for (const effect &each : effects_of(model, steps.back(), {}))
    all = join(all, each.bytes.start);
  return all;
}

} // namespace

void interpreter::transfer_cuda(const invocation &call, llvm::StringRef name) {
  const transfer &roles = transfers.find(name)->second;
  const term *size = roles.size < 0 ? nullptr : call.arguments[roles.size].number;
  const auto side = [&](int index, int offset) {
    const pointer start = call.address(index);
    return span(offset < 0 ? start : moved(start, as_size(call.arguments[offset].number)), size, call.written[index]);
  };
  step &made = emit_for(roles.from < 0 ? action::fill : action::copy, call);
  if (name != call.name())
    made.queue = call.address(call.arguments.size() - 1);
  if (roles.from < 0)
    return finish_fill(made, side(roles.to, -1), roles.size < 0 ? nullptr : call.arguments[1].number);
  made.blocking = name == call.name();
  finish_copy(made, side(roles.to, roles.to_offset), side(roles.from, roles.from_offset));
}

std::optional<value> interpreter::call_cuda(const invocation &call) {
  llvm::StringRef name = call.name();
  if (!name.starts_with("cuda"))
    return std::nullopt;
  if (name == "cudaGraphKernelNodeGetParams") // it hands out a kernel, which may then be launched in any way
    for (const clang::FunctionDecl *each : defined_.functions)
      if (each->hasAttr<clang::CUDAGlobalAttr>())
        unfollow(*each, call.node);
  if (allocators.contains(name))
    return deliver(call, allocate(call, allocators.lookup(name), call.arguments[1].number));
  if (name == "cudaFree" || name == "cudaFreeHost" || name == "cudaFreeAsync")
    return release_allocation(call, call.address(0), name != "cudaFreeAsync");
  if (name == "cudaHostGetDevicePointer" || name == "cudaGetSymbolAddress")
    return deliver(call, call.address(1));
  if (name.starts_with("cudaStreamCreate") || name.starts_with("cudaEventCreate")) {
    const pointer handle = create_handle(call.node, "");
    object &made = model_.objects[handle.only()->base->id];
    made.in_order = true;
    made.made_by = call.node;
    return deliver(call, handle);
  }
  if (name == "cudaMallocPitch") {
    const term *width = call.arguments[2].number, *rows = call.arguments[3].number;
    const term *padding = terms_.symbol("the padding of a row", {16, false});
    const term *pitch = width ? terms_.apply(op::add, width, terms_.convert(padding, width->type)) : nullptr;
    store(call.address(1), context().getSizeType(), {pitch}, call.node);
    return deliver(call,
                   allocate(call, space::device, pitch && rows ? terms_.apply(op::multiply, pitch, rows) : nullptr));
  }
  if (queries.contains(name) || name.starts_with("cudaOccupancy")) {
    if (name.ends_with("Query") || name == "cudaEventElapsedTime") // it tells whether the host has waited
      emit_for(action::clock, call);
    const value result = call_harmless(call);
    return result.address || name.ends_with("Query") ? result : status(call);
  }

  if (llvm::StringRef plain = name; (plain.consume_back("Async"), transfers.contains(plain))) {
    transfer_cuda(call, plain);
    if (const auto taken = given_to_graph(*steps_, model_, defined_)) {
      expose(*taken, call.node);
      run_unknown_code(call.node, nullptr);
    }
  } else if (name == "cudaDeviceSynchronize" || name == "cudaThreadSynchronize") {
    emit_for(action::wait, call).all_queues = true;
  } else if (name == "cudaStreamSynchronize") {
    emit_for(action::wait, call).queue = call.address(0);
  } else if (name == "cudaEventSynchronize") {
    emit_for(action::wait, call).after = {call.address(0)};
  } else if (name == "cudaEventRecord") {
    step &marker = emit_for(action::marker, call);
    marker.queue = call.address(1);
    marker.event = call.address(0).only() == nullptr ? nullptr : call.address(0).only()->base;
  } else if (name == "cudaStreamWaitEvent") {
    step &marker = emit_for(action::marker, call);
    marker.queue = call.address(0);
    marker.after = {call.address(1)};
  } else if (name == "cudaHostRegister") {
    emit_for(action::pin, call).to = span(call.address(0), call.arguments[1].number, call.written[0]);
  } else if (name == "cudaHostUnregister") {
    emit_for(action::unpin, call).to = span(call.address(0), nullptr, call.written[0]);
  } else if (name == "cudaDeviceReset" || name == "cudaThreadExit") {
    emit_for(action::reset, call);
  } else if (name == "cudaSetDevice" && constant_of(call.arguments[0].number) != 0) {
    emit_for(action::unknown, call); // another device has another default stream
  } else if (!settings.contains(name) && name != "cudaSetDevice") {
    return std::nullopt;
  }
  return status(call);
}

void interpreter::launch_cuda(const clang::CUDAKernelCallExpr &call) {
  const pointer code = address_of(call.getCallee());
  kernel_launch launch;
  if (code.only() != nullptr && code.only()->base->kind == storage::function)
    launch.kernel = code.only()->base->function;
  else
    expose(code, &call);

  const clang::CallExpr &shape = *call.getConfig();
  for (const auto &[index, extents] : {std::pair{0U, &launch.groups}, {1U, &launch.group_size}}) {
    const pointer given = address_of(shape.getArg(index));
    for (const auto [axis, extent] : llvm::enumerate(*extents))
      extent = peek(moved(given, static_cast<std::int64_t>(4 * axis)), context().UnsignedIntTy).number;
  }
  launch.shared_bytes = evaluate(shape.getArg(2)).number;
  const pointer stream = address_of(shape.getArg(3));

  for (const auto [index, each] : llvm::enumerate(call.arguments())) {
    const auto parameter = static_cast<unsigned>(index);
    const value given = evaluate(each);
    const auto size = static_cast<std::uint32_t>(constant_of(size_of(each->getType())).value_or(0));
    if (given.address && each->isPRValue() && each->getType()->isRecordType())
      add_arguments(launch, parameter, 0, *given.address, each->getType(), &call);
    else if (given.address)
      launch.arguments.push_back({parameter, 0, 8, nullptr, true, span(*given.address, nullptr).start});
    else
      launch.arguments.push_back({parameter, 0, size, given.number});
  }
  step &made = emit(action::launch, &call);
  made.queue = stream;
  finish_launch(made, std::move(launch));
  if (const auto taken = given_to_graph(*steps_, model_, defined_)) {
    expose(*taken, &call);
    run_unknown_code(&call, nullptr);
  }
}

} // namespace sheath::host
