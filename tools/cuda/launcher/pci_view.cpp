#include "tools/cuda/launcher/pci_view.h"

#include <fmt/format.h>

#include <charconv>

#include "tools/cuda/launcher/exchange.h"

namespace weft::cuda::launcher {
namespace {

constexpr std::string_view kPciFolder = "pci-gpu";

}  // namespace

void write_pci_view(const Path& exchange) {
  std::filesystem::create_directory(exchange / kPciFolder);
  // A 3D controller, near no particular processor.
  for (const auto& [name, text] :
       {std::pair<const char*, std::string_view>{"class", "0x030200\n"}, {"numa_node", "-1\n"}}) {
    OutputFile file(exchange / kPciFolder / name);
    file.write(std::as_bytes(std::span{text}));
    file.commit();
  }
}

std::optional<std::string> pci_folder_for(std::string_view path) {
  const char* const exchange = path.starts_with("/sys/") ? std::getenv(kExchangeVariable) : nullptr;
  if (exchange == nullptr) {
    return std::nullopt;
  }
  const std::string_view address = path.substr(path.rfind('/') + 1);
  const std::string domain = fmt::format("{:04x}:", kPciDomain);
  unsigned bus = kFirstBusOfSwitches;
  if (address.starts_with(domain) && address.ends_with(":00.0")) {
    std::from_chars(address.begin() + domain.size(), address.end(), bus, 16);
  }
  return bus < kFirstBusOfSwitches ? std::optional{fmt::format("{}/{}", exchange, kPciFolder)}
                                   : std::nullopt;
}

}  // namespace weft::cuda::launcher
