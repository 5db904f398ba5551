#include "tools/cuda/launcher/launcher.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstring>
#include <thread>

#include "sim/os/process_tree.h"
#include "tools/cuda/launcher/door.h"
#include "tools/cuda/launcher/driver_calls.h"
#include "tools/cuda/launcher/exchange.h"
#include "tools/cuda/launcher/pci_view.h"

namespace weft::cuda::launcher {
namespace {

constexpr std::array kPreloaded{"libweftsim-clocks.so", "libcudart.so.13",
                                "libcudart.so.12",      kDriverStandIn,
                                kNvmlStandIn,           "libweftsim-libraries.so"};

constexpr auto kUnlessSet = std::to_array<std::pair<const char*, const char*>>({
    // A thread that spins at a barrier keeps the core from the one that it waits for, or from the
    // simulator, and the program's clock would show that.
    {"OMP_WAIT_POLICY", "passive"},
    {"OMPI_MCA_mpi_yield_when_idle", "1"},
    // A rank needs a simulated GPU, but no core of its own. Open MPI 4 and 5 name that differently.
    {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
    {"PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"},
});

constexpr const char* kMachineProgram = "weftsim-machine";

std::atomic<pid_t> running_program = 0;

void forward_signal(int signal, siginfo_t* info, void* /*context*/) {
  // What a terminal sends has reached the program already.
  if (const pid_t program = running_program; program > 0 && info->si_code != SI_KERNEL) {
    ::kill(program, signal);
  }
}

class SignalForwarding {
 public:
  explicit SignalForwarding(pid_t program) {
    running_program = program;
    struct sigaction forward {};
    forward.sa_sigaction = forward_signal;
    forward.sa_flags = SA_SIGINFO | SA_RESTART;
    for (std::size_t i = 0; i < kSignals.size(); ++i) {
      ::sigaction(kSignals.at(i), &forward, &earlier_.at(i));
    }
  }
  ~SignalForwarding() {
    running_program = 0;
    for (std::size_t i = 0; i < kSignals.size(); ++i) {
      ::sigaction(kSignals.at(i), &earlier_.at(i), nullptr);
    }
  }
  SignalForwarding(const SignalForwarding&) = delete;
  SignalForwarding& operator=(const SignalForwarding&) = delete;

 private:
  static constexpr std::array kSignals{SIGINT, SIGTERM, SIGHUP, SIGQUIT};
  std::array<struct sigaction, kSignals.size()> earlier_{};
};

/// It lies beside this library, both in a build and when installed.
Path stand_in_folder() {
  Dl_info library{};
  ::dladdr(&running_program, &library);
  Path folder = std::filesystem::canonical(library.dli_fname).parent_path() / "cudart";
  for (const char* name : kPreloaded) {
    if (!std::filesystem::exists(folder / name)) {
      throw InputError(fmt::format("the stand-in {} is missing from {}", name, folder.string()));
    }
  }
  return folder;
}

/// A process that has lost its parent is still known by its environment.
std::vector<pid_t> processes_of_run(const Path& exchange) {
  const std::string preload = (exchange / "lib").string() + "/";
  std::vector<pid_t> processes = all_processes();
  std::erase_if(processes, [&](pid_t process) {
    return std::ranges::none_of(environment_of(process), [&](const std::string& entry) {
      return entry.starts_with("LD_PRELOAD=") && entry.find(preload) != std::string::npos;
    });
  });
  return processes;
}

void kill_all_of_run(const Path& exchange) {
  for (const pid_t process : processes_of_run(exchange)) {
    ::kill(process, SIGKILL);
  }
}

/// They would go on loading libraries from a folder that is gone, and that anybody could make
/// again. But the end of a pipeline may need a moment to write what it has got.
void end_leftovers(const Path& exchange) {
  using namespace std::chrono_literals;
  for (auto waited = 0ms; !processes_of_run(exchange).empty(); waited += 20ms) {
    if (waited >= 2s) {
      return kill_all_of_run(exchange);
    }
    std::this_thread::sleep_for(20ms);
  }
}

double seconds_of(const timeval& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) * 1e-6;
}

}  // namespace

// Preloading beats a program's own search path. Symbols have versions, so of the two libraries a
// program binds only to the one that it was linked against.
std::vector<std::string> stand_in_environment(const Path& exchange, bool follows_ranges) {
  // The link has no space in its path, wherever weftsim is installed.
  const Path libraries = exchange / "lib";
  std::filesystem::create_directory_symlink(stand_in_folder(), libraries);
  write_pci_view(exchange);
  const auto inherited = [](const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value + std::string{":"} : "";
  };
  std::vector<std::string> entries;
  const std::string folder = libraries.string() + "/";
  entries.push_back(fmt::format("LD_PRELOAD={}{}{}", inherited("LD_PRELOAD"), folder,
                                fmt::join(kPreloaded, ":" + folder)));
  // AddressSanitizer would refuse to start behind a preloaded library.
  entries.push_back("ASAN_OPTIONS=" + inherited("ASAN_OPTIONS") + "verify_asan_link_order=0");
  for (const auto& [name, value] : kUnlessSet) {
    if (std::getenv(name) == nullptr) {
      entries.push_back(fmt::format("{}={}", name, value));
    }
  }
  if (follows_ranges) {
    entries.push_back("NVTX_INJECTION64_PATH=" + folder + "libweftsim-nvtx.so");
  }
  if (std::getenv("NCCL_PROFILER_PLUGIN") == nullptr) {
    entries.push_back("NCCL_PROFILER_PLUGIN=" + folder + "libweftsim-nccl.so");
  }
  entries.push_back(fmt::format("{}={}", kExchangeVariable, exchange.string()));
  return entries;
}

std::string Ending::text() const {
  return signal != 0
             ? fmt::format("the program was ended by signal {} ({})", signal, ::strsignal(signal))
             : fmt::format("the program exited with status {}", exit_code);
}

Ending run_to_end(const ChildProcess::Setup& setup, const std::function<void(pid_t)>& on_start) {
  const auto start = std::chrono::steady_clock::now();
  ChildProcess program(setup);
  const SignalForwarding forwarding(program.id());
  if (on_start) {
    on_start(program.id());
  }
  rusage used{};
  const ChildEnd end = program.wait(&used);
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
  return {end.is_by_signal ? 0 : end.number,
          end.is_by_signal ? end.number : 0,
          {seconds_of(used.ru_utime) + seconds_of(used.ru_stime), wall.count(),
           1_KiB * static_cast<std::uint64_t>(used.ru_maxrss)}};
}

Ending run_on_machine(const ChildProcess::Setup& setup, const Path& exchange) {
  Door door(exchange, stand_in_folder() / kMachineProgram);
  Ending ending = run_to_end(setup, [&](pid_t program) { door.open(program); });
  if (ending.status() != 0) {
    kill_all_of_run(exchange);
  }
  for (const rusage& used : door.close()) {
    ending.usage.cpu_seconds += seconds_of(used.ru_utime) + seconds_of(used.ru_stime);
    ending.usage.peak_memory += 1_KiB * static_cast<std::uint64_t>(used.ru_maxrss);
  }
  end_leftovers(exchange);
  return ending;
}

}  // namespace weft::cuda::launcher
