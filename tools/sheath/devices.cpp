// sheath devices: what a compiled program would find on this machine.
#include "harden/devices.hpp"
#include "command.hpp"

#include <llvm/Support/FormatVariadic.h>

namespace sheath::tool {
namespace {

const char *shared_memory_of(const runtime::device_info &info) {
  if (info.kind == runtime::backend::opencl)
    return "fine-grained";
  return info.kind == runtime::backend::cpu ? "host" : info.shared_is_managed ? "managed" : "pinned";
}

llvm::json::Object to_json(const runtime::device_info &info, bool is_default) {
  return llvm::json::Object{
      {"backend", runtime::name_of(info.kind)},  {"index", info.index},
      {"name", report::json_text(info.name)},    {"architecture", std::string(info.architecture)},
      {"driver", std::string(info.driver)},      {"compute_units", info.compute_units},
      {"memory_bytes", info.global_bytes},       {"local_memory_bytes", info.local_bytes},
      {"shared_memory", shared_memory_of(info)}, {"default", is_default},
  };
}

std::string to_text(const runtime::device_info &info, bool is_default) {
  const bool is_cpu = info.kind == runtime::backend::cpu;
  constexpr const char *units[] = {"threads", "multiprocessors", "compute units"};
  return llvm::formatv("{0,-7} {1} ({2}, {3} {4}, {5:f1} GiB{6}){7}\n", runtime::name_of(info.kind),
                       llvm::StringRef(info.name), llvm::StringRef(info.architecture), info.compute_units,
                       units[static_cast<int>(info.kind)], static_cast<double>(info.global_bytes) / (1 << 30),
                       is_cpu ? "" : std::string(", ") + shared_memory_of(info) + " shared memory",
                       is_default ? " [default]" : "");
}

llvm::Expected<report::result> list_devices(llvm::ArrayRef<std::string> /*compiler_flags*/) {
  llvm::Expected<harden::device_survey> found = harden::survey_devices(true);
  if (!found)
    return found.takeError();
  report::result outcome;
  const bool has_default = *found->why_no_default == '\0';
  if (!has_default)
    outcome.findings.push_back({.rule = "devices.no-default", .message = found->why_no_default});

  llvm::json::Array present;
  llvm::json::Array absent;
  for (const runtime::backend kind : runtime::backends) {
    const auto &[devices, count, why_absent] = found->of(kind);
    if (const llvm::StringRef why = why_absent; count == 0) {
      absent.push_back(llvm::json::Object{{"backend", runtime::name_of(kind)}, {"reason", report::json_text(why)}});
      outcome.summary += llvm::formatv("{0,-7} absent: {1}\n", runtime::name_of(kind), why);
    }
    for (const runtime::device_info &each : llvm::ArrayRef(devices, count)) {
      const bool is_default = has_default && kind == found->chosen.kind && each.index == found->chosen.index;
      present.push_back(to_json(each, is_default));
      outcome.summary += to_text(each, is_default);
    }
  }
  outcome.details["devices"] = std::move(present);
  outcome.details["absent"] = std::move(absent);
  return outcome;
}

command devices("devices", "List devices, and why a back end is absent", "sheath devices", list_devices);

} // namespace
} // namespace sheath::tool
