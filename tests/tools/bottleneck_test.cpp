// A verdict is a prediction: of all resources, making the blamed one twice as fast saves most time.
#include <fmt/format.h>
#include <fnmatch.h>

#include "sim/core/files.h"
#include "tests/workloads/runs.h"

namespace weft::test {
namespace {

/// The keys that make a resource twice as fast.
struct Speed {
  Strings halved;
  Strings doubled{};
};

const std::map<std::string, Speed> kSpeeds{
    {"host calls", {{"system.host.*_call"}, {"system.host.pageable_*"}}},
    {"host work", {{"workload.host_cost"}}},
    {"host memory", {{}, {"system.host.memory.bandwidth"}}},
    {"link", {{}, {"system.pcie.rate", "system.nvlink.rate", "system.topology.links.*.rate"}}},
    {"latency", {{"*latency", "*handover", "*.front_end.poll", "*.switch_hold", "*.timed_wait"}}},
    {"DRAM", {{"*.dram.row_*[hel]", "*.dram.turnaround"}, {"*.dram.bandwidth"}}},
    {"L2", {{"*.l2.atomic_interval"}, {"*.l2.*width"}}},
    {"crossbar", {{}, {"*.crossbar.*_width"}}},
    {"load/store units", {{"*.lsu.*interval"}, {"*.l1.tag_banks"}}},
    {"ALU pipes", {{"*.sm.alu_interval"}}},
    {"multipliers", {{"*.sm.multiply_*interval"}}}};

struct Prediction {
  std::string name;
  std::string experiment;
  Strings settings;
  std::string bound;
};

std::ostream& operator<<(std::ostream& out, const Prediction& prediction) {
  return out << prediction.name;
}

class WhatIf {
 public:
  explicit WhatIf(Prediction prediction) : prediction_(std::move(prediction)), base_(run({})) {}

  [[nodiscard]] const Json& base() const { return base_; }

  [[nodiscard]] double saving(const Strings& resources) const {
    Strings settings;
    for (const std::string& resource : resources) {
      add_scaled(kSpeeds.at(resource).halved, 0.5, settings);
      add_scaled(kSpeeds.at(resource).doubled, 2, settings);
    }
    return base_.at("time_s").get<double>() - run(settings).at("time_s").get<double>();
  }

  /// What does not reach a saving together does not alone, so most resources need no run of their
  /// own.
  [[nodiscard]] Strings those_that_save(double least, const Strings& resources) const {
    if (saving(resources) < least) {
      return {};
    }
    const auto middle = resources.begin() + std::ssize(resources) / 2;
    return resources.size() == 1 ? resources
                                 : those_that_save(least, {resources.begin(), middle}) +
                                       those_that_save(least, {middle, resources.end()});
  }

 private:
  /// Some shipped experiments give wrong results on purpose, so the status does not matter.
  [[nodiscard]] Json run(const Strings& settings) const {
    const Scratch folder;
    const Outcome outcome = weftsim({"run", prediction_.experiment, "--json", folder.path("r")},
                                    prediction_.settings + settings);
    EXPECT_LE(outcome.status, 1) << outcome.err;
    return Json::parse(folder.read("r"));
  }

  void add_scaled(const Strings& patterns, double factor, Strings& settings) const {
    const Json leaves = base_.at("config").flatten();
    for (const auto& [pointer, value] : leaves.items()) {
      std::string key = pointer.substr(1);
      std::ranges::replace(key, '/', '.');
      const auto fits = [&](const std::string& pattern) {
        return ::fnmatch(pattern.c_str(), key.c_str(), 0) == 0;
      };
      if (value.is_null() || std::ranges::none_of(patterns, fits)) {
        continue;
      }
      const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
      std::size_t digits = 0;
      const double scaled = std::stod(text, &digits) * factor;
      settings.push_back(fmt::format("{}={}{}", key,
                                     text.ends_with("cycles") ? std::ceil(scaled) : scaled,
                                     text.substr(digits)));
    }
  }

  Prediction prediction_;
  Json base_;
};

/// A sweep without its axes.
std::string first_part_of(const std::string& sweep, const Scratch& folder) {
  const std::string text =
      read_text(WEFT_SOURCE_DIR "/configs/experiments/" + sweep + ".yaml", 1_MiB);
  return folder.write("e.yaml", text.substr(0, text.find("axes:")));
}

const Strings kSmallField{"workload.elements=40000"};
const Strings kSmallPipeline{"workload.size=256KiB", "workload.chunk=64KiB"};

// too-many-blocks deadlocks, and so has no time to shorten.
const std::vector<Prediction> kPredictions{
    {"aes_pipeline", "aes-pipeline", {}, "link"},
    {"aes_spinlock", "aes-spinlock", {}, "latency"},
    {"field_fast", "field-fast", {}, "link"},
    {"field_limbwise", "field-limbwise", {}, "latency"},
    {"field_ops", "field-ops", {}, "link"},
    {"missing_consumer_fence", "missing-consumer-fence", {}, "latency"},
    {"missing_producer_fence", "missing-producer-fence", {}, "latency"},
    {"ntt", "ntt", {}, "host calls"},
    {"r1cs_check", "r1cs-check", {}, "latency"},
    {"two_islands", "two-islands", {}, "link"},
    {"l2_sweep", "l2-sweep", {}, "link"},
    {"link_sweep",
     "aes-pipeline",
     {"system.preset=h100", "workload.size=512KiB", "system.nvlink.rate=2GB/s"},
     "link"},
    {"scaling_sweep",
     "field-ops",
     {"workload.layout=soa", "workload.access=uint4", "system.gpus=4",
      "system.topology.pcie_switches=1"},
     "link"},
    {"small_chunks", "aes-pipeline", {"workload.size=64KiB", "workload.chunk=8KiB"}, "host calls"},
    {"slow_calls", "aes-pipeline", kSmallPipeline + Strings{"system.host.launch_call=50us"},
     "host calls"},
    {"nvlink", "aes-pipeline", kSmallPipeline + Strings{"system.preset=h100"}, "host calls"},
    {"one_chunk_at_a_time", "aes-pipeline",
     kSmallPipeline + Strings{"system.preset=h100", "workload.sync=serial"}, "latency"},
    {"slow_links_under_spin_locks", "aes-spinlock",
     kSmallPipeline + Strings{"system.nvlink.rate=2GB/s"}, "link"},
    {"pageable", "field-ops",
     kSmallField + Strings{"workload.host_memory=pageable", "system.preset=h100"}, "host calls"},
    {"element_by_element",
     "field-ops",
     {"workload.elements=100", "workload.transfer=element", "workload.host_cost=100us"},
     "host work"},
    {"slow_host_memory", "field-fast", kSmallField + Strings{"system.host.memory.bandwidth=2GB/s"},
     "host memory"},
    {"slow_dram", "field-ops",
     kSmallField + Strings{"system.gpu.dram.bandwidth=5GB/s", "system.gpu.l2.size=256KiB"}, "DRAM"},
    {"narrow_l2", "field-ops",
     kSmallField + Strings{"workload.chain=4", "workload.fusion=separate", "system.gpu.l2.width=1",
                           "system.gpu.l2.slices=4"},
     "L2"},
    {"narrow_crossbar", "field-ops",
     kSmallField + Strings{"system.gpu.crossbar.read_width=0.5", "system.gpu.sms=2"}, "crossbar"},
    {"long_chains", "field-ops", {"workload.elements=2048", "workload.chain=100"}, "multipliers"},
    {"slow_alus",
     "field-ops",
     {"workload.elements=2048", "workload.chain=100", "workload.op=add",
      "system.gpu.sm.alu_interval=16"},
     "ALU pipes"}};

class SlowBottleneck : public testing::TestWithParam<Prediction> {};

TEST_P(SlowBottleneck, TwiceAsFastSavesMoreThanAnyOtherResource) {
  const Scratch folder;
  Prediction prediction = GetParam();
  if (prediction.experiment.ends_with("-sweep")) {
    prediction.experiment = first_part_of(prediction.experiment, folder);
  }
  const WhatIf what_if(prediction);
  const Json& path = what_if.base().at("critical_path");
  const std::string bound = what_if.base().at("bound");
  EXPECT_EQ(bound, prediction.bound) << path;
  double shares = 0;
  for (const Json& share : path) {
    shares += share.at("share").get<double>();
  }
  EXPECT_NEAR(shares, 1, 1e-6);

  Strings others;
  for (const auto& resource : kSpeeds) {
    others.push_back(resource.first);
  }
  std::erase(others, bound);
  EXPECT_THAT(what_if.those_that_save(what_if.saving({bound}), others), testing::IsEmpty()) << path;
}

INSTANTIATE_TEST_SUITE_P(Slow, SlowBottleneck, testing::ValuesIn(kPredictions),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace weft::test
