#include "sim/os/process_tree.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <array>
#include <ctime>
#include <filesystem>
#include <numeric>
#include <utility>

#include "sim/core/text.h"
#include "sim/os/descriptor.h"

namespace weft {
namespace {

/// Empty if it is gone. These files have no size.
std::string read_proc(const std::string& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string text;
  std::array<char, 4096> buffer;
  for (ssize_t count = 0; (count = ::read(file.number(), buffer.data(), buffer.size())) > 0;) {
    text.append(buffer.data(), static_cast<std::size_t>(count));
  }
  return text;
}

/// Of a file `status`.
std::string_view field_of(std::string_view status, std::string_view name) {
  const std::size_t start = status.find(name);
  const std::string_view rest =
      start == std::string_view::npos ? "" : status.substr(start + name.size());
  return rest.substr(0, rest.find('\n'));
}

std::uint64_t number_in(std::string_view text) {
  return std::strtoull(std::string{text}.c_str(), nullptr, 10);
}

std::vector<pid_t> numbers_in(const std::string& folder) {
  std::vector<pid_t> numbers;
  std::error_code gone;
  for (std::filesystem::directory_iterator entry(folder, gone), end; entry != end;
       entry.increment(gone)) {
    if (const auto number = number_in(entry->path().filename().native())) {
      numbers.push_back(static_cast<pid_t>(number));
    }
  }
  return numbers;
}

}  // namespace

std::optional<ThreadsState> threads_of(pid_t process, std::string_view left_out) {
  std::optional<ThreadsState> state;
  for (const pid_t thread : numbers_in(fmt::format("/proc/{}/task", process))) {
    const std::string status = read_proc(fmt::format("/proc/{}/task/{}/status", process, thread));
    const std::string_view doing = field_of(status, "\nState:\t");
    if (doing.empty() || doing.starts_with('Z') || field_of(status, "Name:\t") == left_out) {
      continue;
    }
    state = state.value_or(ThreadsState{});
    state->is_running |= doing.starts_with('R') || doing.starts_with('D');
    state->switches += number_in(field_of(status, "\nvoluntary_ctxt_switches:"));
  }
  return state;
}

std::chrono::nanoseconds cpu_time_of_process(pid_t process) {
  clockid_t clock{};
  timespec time{};
  if (::clock_getcpuclockid(process, &clock) == 0) {
    ::clock_gettime(clock, &time);
  }
  return std::chrono::seconds{time.tv_sec} + std::chrono::nanoseconds{time.tv_nsec};
}

std::vector<std::string> environment_of(pid_t process) {
  const std::string all = read_proc(fmt::format("/proc/{}/environ", process));
  std::vector<std::string> entries;
  for (const std::string_view entry : split(all, '\0')) {
    if (entry.find('=') != std::string_view::npos) {
      entries.emplace_back(entry);
    }
  }
  return entries;
}

std::vector<pid_t> all_processes() { return numbers_in("/proc"); }

bool ProcessTree::grow() {
  constexpr pid_t kMostToTry = 64;
  const std::string load = read_proc("/proc/loadavg");
  const auto newest = static_cast<pid_t>(number_in(load.substr(load.rfind(' ') + 1)));
  const std::optional<pid_t> seen = std::exchange(newest_seen_, newest);
  std::vector<pid_t> candidates;
  if (seen && newest != 0 && newest >= *seen && newest - *seen <= kMostToTry) {
    candidates.resize(static_cast<std::size_t>(newest - *seen));
    std::iota(candidates.begin(), candidates.end(), *seen + 1);
  } else {
    candidates = all_processes();
  }
  std::map<pid_t, pid_t> others;
  for (const pid_t candidate : candidates) {
    const std::string status = read_proc(fmt::format("/proc/{}/status", candidate));
    if (std::cmp_equal(number_in(field_of(status, "\nTgid:")), candidate) &&
        !parents_.contains(candidate)) {
      others.emplace(candidate, static_cast<pid_t>(number_in(field_of(status, "\nPPid:"))));
    }
  }
  const std::size_t before = parents_.size();
  const auto joins = [&](const auto& other) {
    return parents_.contains(other.second) && parents_.insert(other).second;
  };
  // Numbers wrap around, so a child may come before its parent.
  while (std::erase_if(others, joins) != 0) {
  }
  return parents_.size() != before;
}

}  // namespace weft
