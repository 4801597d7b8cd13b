#include "pipes/process.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dirent.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <string_view>
#include <sys/syscall.h>
#include <unistd.h>

namespace sheath::runtime::pipes {
namespace {

using file_text = char[4096];

bool read_file(int tasks, const char *thread, const char *name, file_text &text) {
  char path[64];
  std::snprintf(path, sizeof path, "%.20s/%s", thread, name);
  const int file = openat(tasks, path, O_RDONLY | O_CLOEXEC);
  const ssize_t length = file < 0 ? -1 : read(file, text, sizeof text - 1);
  if (file >= 0)
    close(file);
  text[length < 0 ? 0 : length] = '\0';
  return length > 0;
}

/// Ours and the NVIDIA driver's, whose other one has a number in its name.
bool never_submits(std::string_view name) {
  return name == "sheath-pipes\n" || name == "sheath-worker\n" || name == "sheath-watchdog\n" ||
         name == "cuda-EvtHandlr\n" ||
         (name.starts_with("cuda") && name.size() == 16 && name.find_first_not_of("0123456789abcdef", 4) == 15);
}

/// `call` is the number of a system call and then its arguments.
bool sleeps_until_woken(char *call) {
  unsigned long words[5];
  for (unsigned long &word : words)
    word = std::strtoul(call, &call, 0);
  const unsigned long operation = words[2] & FUTEX_CMD_MASK;
  return words[0] == SYS_futex && (operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET) && words[4] == 0;
}

struct census {
  bool is_complete = false;
  unsigned active = 0;
  unsigned hidden = 0;      ///< threads of the program's own of which the system does not say what they do
  unsigned hidden_ours = 0; ///< the same for the threads of host tasks
  std::uint64_t sleeps = 0; ///< grows when a thread wakes and sleeps again

  bool operator==(const census &) const = default;
};

void count_thread(int tasks, const char *thread, census &found) {
  file_text text;
  read_file(tasks, thread, "comm", text);
  if (never_submits(text))
    return;
  const bool is_ours = std::strcmp(text, "sheath-host\n") == 0;
  if (!read_file(tasks, thread, "syscall", text))
    ++(is_ours ? found.hidden_ours : found.hidden);
  else if (!sleeps_until_woken(text))
    ++found.active;
  constexpr const char *key = "\nvoluntary_ctxt_switches:";
  read_file(tasks, thread, "status", text);
  if (const char *line = std::strstr(text, key))
    found.sleeps += std::strtoul(line + std::strlen(key), nullptr, 10);
}

census take_census() {
  census found;
  const int tasks = open("/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (tasks < 0)
    return found;
  alignas(dirent64) char entries[4096];
  long length = 0;
  while ((length = syscall(SYS_getdents64, tasks, entries, sizeof entries)) > 0) {
    for (long at = 0; at < length;) {
      const auto &entry = *reinterpret_cast<const dirent64 *>(entries + at);
      if (entry.d_name[0] != '.')
        count_thread(tasks, entry.d_name, found);
      at += entry.d_reclen;
    }
  }
  close(tasks);
  found.is_complete = length == 0;
  return found;
}

} // namespace

bool can_no_thread_act(const scheduler::standstill &known) {
  const census first = take_census();
  const bool are_hidden_ones_waiting =
      first.hidden + first.hidden_ours == 0 || (known.host_tasks == 0 && first.hidden == known.waiting_threads);
  // Threads are seen one after another. If none has woken between the first count and the last, all slept at once.
  return first.is_complete && first.active == 0 && are_hidden_ones_waiting && take_census() == first &&
         take_census() == first;
}

} // namespace sheath::runtime::pipes
