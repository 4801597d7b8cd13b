#include "messages.hpp"

#include "files.hpp"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>

namespace app {
namespace {

const char *program_name = "";

void end_by_signal(int number) {
  remove_unfinished_outputs();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

} // namespace

void start(const char *program) {
  program_name = program;
  std::set_new_handler([] { fail("out of memory", bad_input); });
  std::signal(SIGXFSZ, SIG_IGN); // the write then fails, and says why
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU, SIGABRT, SIGSEGV, SIGBUS, SIGFPE})
    if (std::signal(number, end_by_signal) == SIG_IGN) // as under nohup
      std::signal(number, SIG_IGN);
}

void warn(const std::string &message) { std::fprintf(stderr, "%s: warning: %s\n", program_name, message.c_str()); }

void fail(const char *message, exit_status status) {
  remove_unfinished_outputs();
  std::fflush(stdout);
  std::fprintf(stderr, "%s: %s\n", program_name, message);
  std::_Exit(status);
}

void fail(const std::string &message) { fail(message.c_str(), bad_input); }

void fail_with_errno(const std::string &message) { fail(message + ": " + std::strerror(errno)); }

std::string size_text(long long width, long long height) {
  return std::to_string(width) + 'x' + std::to_string(height);
}

} // namespace app
