#include "tools/cuda/core/devices/visible_devices.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "sim/core/text.h"
#include "tools/cuda/core/devices/device_attributes.h"
#include "tools/cuda/launcher/notes.h"

namespace weft::cuda {
namespace {

constexpr std::string_view kUuidPrefix = "GPU-";

/// As the driver does, it overlooks what follows the digits.
std::optional<GpuId> gpu_numbered(const std::string& entry, unsigned gpu_count) {
  char* end = nullptr;
  const std::uint64_t index = std::strtoull(entry.c_str(), &end, 10);
  return end != entry.c_str() && index < gpu_count ? std::optional{static_cast<GpuId>(index)}
                                                   : std::nullopt;
}

/// Any start of a UUID will do that only one GPU has, in either case and with or without dashes.
std::optional<GpuId> gpu_with_uuid(std::string_view entry, unsigned gpu_count) {
  if (!entry.starts_with(kUuidPrefix)) {
    return std::nullopt;
  }
  std::string digits = lower_case(entry.substr(kUuidPrefix.size()));
  std::erase(digits, '-');
  std::vector<GpuId> matches;
  for (unsigned index = 0; index < gpu_count && !digits.empty(); ++index) {
    const std::string uuid = to_hex(uuid_of(GpuId{index}));
    if (uuid.starts_with(digits.substr(0, uuid.size()))) {
      matches.push_back(GpuId{index});
    }
  }
  return matches.size() == 1 ? std::optional{matches.front()} : std::nullopt;
}

/// The first entry says whether it is a list of indices or of UUIDs. One that names no GPU ends it.
std::vector<GpuId> gpus_listed(std::string_view list, unsigned gpu_count) {
  std::vector<GpuId> gpus;
  for (const std::string_view entry : split(list, ',')) {
    const auto gpu = list.starts_with(kUuidPrefix) ? gpu_with_uuid(entry, gpu_count)
                                                   : gpu_numbered(std::string{entry}, gpu_count);
    if (!gpu) {
      break;
    }
    gpus.push_back(*gpu);
  }
  return gpus;
}

}  // namespace

VisibleDevices::VisibleDevices(unsigned gpu_count) {
  for (unsigned index = 0; index < gpu_count; ++index) {
    gpus_.push_back(GpuId{index});
  }
  const char* list = std::getenv("CUDA_VISIBLE_DEVICES");
  if (list == nullptr) {
    return;
  }
  std::vector<GpuId> listed = gpus_listed(list, gpu_count);
  if (std::set(listed.begin(), listed.end()).size() != listed.size()) {
    listed.clear();
    failure_ = Status::InvalidDevice;
  }
  if (listed == gpus_) {
    return;
  }
  gpus_ = listed;
  // The variable may have been meant for this computer's real GPUs.
  std::vector<unsigned> indices(gpus_.size());
  std::ranges::transform(gpus_, indices.begin(), index_of<GpuId>);
  launcher::leave_note(
      {gpus_.size() < gpu_count ? "hidden-gpus" : "visible-devices",
       fmt::format("CUDA_VISIBLE_DEVICES is {}, so the program sees {} of the system's {} GPUs{}{}",
                   in_quotes(list), gpus_.size(), gpu_count, gpus_.empty() ? "" : ": ",
                   fmt::join(indices, ", "))});
}

int VisibleDevices::count() const {
  require(!gpus_.empty(), failure_);
  return static_cast<int>(gpus_.size());
}

GpuId VisibleDevices::gpu(int ordinal) const {
  require(ordinal < count() && ordinal >= 0, Status::InvalidDevice);
  return gpus_[static_cast<std::size_t>(ordinal)];
}

int VisibleDevices::ordinal_of(GpuId gpu) const {
  return static_cast<int>(std::ranges::find(gpus_, gpu) - gpus_.begin());
}

GpuId VisibleDevices::settle(ThreadState& thread) const {
  return thread.gpu = thread.has_chosen_gpu ? thread.gpu : gpu(0);
}

}  // namespace weft::cuda
