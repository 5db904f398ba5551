#include "tools/lab/silicon/recorder.h"

#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

#include "sim/core/text.h"
#include "sim/driver/code_library.h"
#include "sim/os/child_process.h"
#include "tools/cuda/card/card.h"
#include "tools/lab/silicon/harness.h"
#include "tools/lab/silicon/plan.h"
#include "tools/lab/silicon/probe_runner.h"

namespace weft::silicon {
namespace {

constexpr unsigned kSecondsPerJob = 5;

struct Job {
  Entry entry;  ///< Without its digest.
  Path results;
  std::function<std::vector<std::byte>(Runtime&, StreamId)> run;
};

/// A kernel's fault leaves the driver unusable for the rest of its process. Returns whether the
/// work succeeded. An error's message is printed.
bool in_child_process(const std::function<void()>& work) {
  std::cout.flush();
  ChildProcess child([&] {
    try {
      work();
      return EXIT_SUCCESS;
    } catch (const std::exception& error) {
      std::cerr << "weftsim-silicon: " << error.what() << '\n';
      return EXIT_FAILURE;
    }
  });
  return child.wait().is_success();
}

/// Asks in a child, because a process that has used the driver cannot hand it on to children.
Recording describe_card(const Path& work) {
  const Path file = work / "card.txt";
  const bool has_answered = in_child_process([&] {
    const auto card = cuda::card::open_cards(1, work);
    const DeviceInfo& info = card->device(GpuId{0});
    const std::string text =
        fmt::format("{}\n{}\n{}\n", info.name, card->driver_version(), info.architecture);
    write_file(file, std::as_bytes(std::span{text}));
  });
  if (!has_answered) {
    throw NoGpuError("nothing was recorded");
  }
  const std::string text = read_text(file, 1_KiB);
  const auto lines = split(text, '\n');
  return {.card = std::string(lines.at(0)),
          .driver = std::string(lines.at(1)),
          .architecture = static_cast<unsigned>(std::stoul(std::string(lines.at(2)))),
          .probes = {},
          .forms = {}};
}

/// Runs the jobs in order. After one that faults or hangs, a new process goes on with the next.
std::vector<Entry> run_jobs(std::span<const Job> jobs, const Path& work,
                            std::vector<std::string>& failed) {
  std::vector<Entry> entries;
  while (!jobs.empty()) {
    in_child_process([&] {
      const auto card = cuda::card::open_cards(1, work);
      const StreamId stream = card->create_stream(GpuId{0});
      for (const Job& job : jobs) {
        ::alarm(kSecondsPerJob);
        write_file(job.results, job.run(*card, stream));
      }
    });
    for (bool finished = true; finished && !jobs.empty(); jobs = jobs.subspan(1)) {
      const Job& job = jobs.front();
      finished = std::filesystem::exists(job.results);
      if (finished) {
        entries.push_back(job.entry);
        entries.back().digest = short_digest(read_bytes(job.results));
      } else {
        failed.push_back(job.entry.subject);
      }
    }
    constexpr std::size_t kFailuresAtStart = 5;
    if (entries.empty() && failed.size() >= kFailuresAtStart) {
      throw NoGpuError("the card runs none of the kernels, so nothing was recorded");
    }
  }
  return entries;
}

}  // namespace

CardRun record_on_card(const Path& work) {
  Recording recording = describe_card(work);
  const unsigned architecture = recording.architecture;
  const Plan plan(architecture, work);

  std::vector<Job> probes;
  for (const isa::KernelListing& kernel : plan.probes.kernels) {
    probes.push_back(
        {{"", kernel.name}, work / (kernel.name + ".out"), [&](Runtime& card, StreamId stream) {
           return run_probe(card, stream, kernel.name);
         }});
  }
  std::vector<Job> forms;
  for (const Plan::Form& form : plan.forms) {
    const std::string module = fmt::format("form{:04}", forms.size());
    forms.push_back({{"", form.text, form.cases},
                     work / (module + ".out"),
                     [&, module](Runtime& card, StreamId stream) {
                       const Path file = CodeLibrary(work).file(module, architecture, "cubin");
                       write_file(file, with_code(plan.blank_cubin, std::string(kBlank),
                                                  harness_around(form.bits, architecture)));
                       return run_harness(card, stream, module, form.cases);
                     }});
  }
  std::vector<std::string> failed;
  recording.probes = run_jobs(probes, work, failed);
  recording.forms = run_jobs(forms, work, failed);
  return {recording, isa::to_text(plan.probes), failed};
}

}  // namespace weft::silicon
