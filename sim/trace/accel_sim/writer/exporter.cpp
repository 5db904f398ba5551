#include "sim/trace/accel_sim/writer/exporter.h"

#include <fmt/format.h>

#include "sim/trace/accel_sim/text/kernel_header.h"

namespace weft::accel_sim {
namespace {

constexpr std::string_view kKernelPrefix = "kernel-";

InputError cannot_write(const Path& path, const std::error_code& failure) {
  return InputError(fmt::format("cannot write {}: {}", path.string(), failure.message()));
}

Path made_folder(const Path& list) {
  Path folder = list.has_parent_path() ? list.parent_path() : ".";
  if (std::error_code failure; !std::filesystem::create_directories(folder, failure) && failure) {
    throw cannot_write(list, failure);
  }
  return folder;
}

}  // namespace

Exporter::Exporter(const Path& list) : folder_(made_folder(list)), list_(list), staging_(folder_) {}

void Exporter::on_call(const CallEvent& event) {
  if (const auto* submit = std::get_if<call::Submit>(&event.call)) {
    if (event.launch != nullptr && event.launch->is_timed) {
      note(submit->queue, *event.launch);
    } else if (const auto* copy = std::get_if<CopyCommand>(&submit->command)) {
      note(*copy);
    }
  } else if (std::holds_alternative<call::BeginRun>(event.call) && !commands_.empty()) {
    commands_.emplace_back(kBeginRun);
  }
}

std::unique_ptr<isa::BlockObserver> Exporter::on_block(const LaunchInfo& launch,
                                                       std::uint64_t block) {
  const std::lock_guard lock(files_mutex_);
  KernelFile& file = *files_.at(launch.number);
  auto follower = file.follow(block);
  if (file.follows_all()) {
    files_.erase(launch.number);
  }
  return follower;
}

void Exporter::finish(const std::string& /*title*/, const WorkDone& /*work*/,
                      const std::string& /*timing*/) {
  std::string text;
  for (const std::string& command : commands_) {
    std::error_code failure;
    if (command.starts_with(kKernelPrefix)) {
      std::filesystem::rename(staging_.path() / command, folder_ / command, failure);
    }
    if (failure && failure != std::errc::no_such_file_or_directory) {
      throw cannot_write(folder_ / command, failure);
    }
    text += failure ? "" : command + '\n';
  }
  list_.write(text);
  list_.commit();
}

void Exporter::note(StreamId queue, const LaunchInfo& launch) {
  const isa::Grid* grid = launch.grid;
  const std::uint64_t number = launch.number + 1;
  const isa::KernelListing& kernel = grid->kernel().listing();
  KernelHeader header{kernel.name,      grid->shape(),
                      kernel.registers, exported_architecture(kernel.architecture),
                      index_of(queue),  isa::kSharedWindow,
                      isa::kLocalWindow};
  header.exported_from = kernel.architecture;
  header.shape.dynamic_shared += Bytes{kernel.shared_bytes};
  const std::string& name =
      commands_.emplace_back(fmt::format("{}{}.traceg", kKernelPrefix, number));
  files_[launch.number] =
      std::make_shared<KernelFile>(*grid, staging_.path() / name, to_text(header, number));
}

void Exporter::note(const CopyCommand& copy) {
  const bool uploads = is_gpu_address(copy.to);
  if (has_copies_ && uploads != is_gpu_address(copy.from)) {
    commands_.push_back(fmt::format("{},{:#018x},{}", uploads ? kUpload : kDownload,
                                    (uploads ? copy.to : copy.from).start().value(),
                                    copy.size.count()));
  }
}

}  // namespace weft::accel_sim
