#include "tools/sweep/results/sweep_folder.h"

#include <fmt/format.h>

#include <array>

#include "sim/core/destination.h"
#include "sim/core/file_guard.h"
#include "sim/report/json.h"

namespace weft::sweep {
namespace {

constexpr const char* kMarkerFile = "sweep.json";
constexpr const char* kLockFile = ".lock";
constexpr std::array kResultNames{"results.csv", "points", "plots", "slurm"};

Path claimed_folder(const Path& path) {
  if (path == kStandardOutputName) {
    throw SettingError("--out", "a sweep's results need a folder; name one");
  }
  for (const char* name : kResultNames) {
    claim_workspace("a part of --out", path / name);
  }
  for (const char* name : {kMarkerFile, kLockFile}) {
    claim_workspace("a part of --out", path / name);
  }
  std::error_code unreadable;
  if (std::filesystem::exists(path / kMarkerFile, unreadable)) {
    const Json marker = Json::parse(read_text(path / kMarkerFile, 1_MiB), nullptr, false);
    if (!marker.is_object() || marker.value("kind", Json()) != "sweep" ||
        marker.value("schema", Json()) != kSweepVersion) {
      throw InputError(fmt::format("{} is not that of a sweep of version {}; give another --out",
                                   (path / kMarkerFile).string(), kSweepVersion));
    }
  } else {
    for (const char* name : kResultNames) {
      if (std::filesystem::exists(path / name, unreadable)) {
        throw InputError(fmt::format("{} exists, and no sweep made it; give another --out",
                                     (path / name).string()));
      }
    }
    make_folder(path);
    write_file(path / kMarkerFile, json_text({{"schema", kSweepVersion}, {"kind", "sweep"}}));
  }
  return std::filesystem::canonical(path);
}

}  // namespace

SweepFolder::SweepFolder(const Path& path) : path_(claimed_folder(path)), lock_(path_ / kLockFile) {
  // A sweep that has just been killed may need a moment to let go.
  unsigned tries = 0;
  if (!lock_.acquire([&] { return ++tries > 10; })) {
    throw InputError(fmt::format(
        "another sweep is running in {}; wait for it, or give another --out", path.string()));
  }
}

void SweepFolder::write_table(const Results& results) const {
  write_file(table_file(), results_csv(results));
}

void SweepFolder::write_plots(const Results& results) const {
  for (const std::string& metric : results.plotted_metrics()) {
    std::string name = metric;
    std::ranges::replace_if(
        name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '.'; }, '_');
    make_folder(path_ / "plots");
    write_file(path_ / "plots" / (name + ".svg"),
               html::chart_svg(chart_of(results, metric)).code());
  }
}

}  // namespace weft::sweep
