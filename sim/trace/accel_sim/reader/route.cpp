#include "sim/trace/accel_sim/reader/route.h"

namespace weft::accel_sim {
namespace {

constexpr std::size_t kMostRouteText = (1_MiB).count();
/// Enough for 32 addresses in any mode.
constexpr std::size_t kMostAddressText = 1024;

/// Null if they are malformed, which whoever reads the warp line by line will report in its place.
const TracedLine* addresses_in(std::string_view text, isa::LaneMask lanes, LineParser& parser) {
  try {
    return &parser.parse_addresses(without_blanks(text), lanes);
  } catch (const InputError&) {
    return nullptr;
  }
}

}  // namespace

void Route::add(std::string_view whole_line, std::string_view text, const TracedLine& line) {
  ++lines_;
  if (text_.size() > kMostRouteText) {
    return;
  }
  if (!line.code->has_addresses) {
    text_ += whole_line;
    return;
  }
  text_.append(whole_line.data(), text.data() + line.addresses_start);
  const Opcode& opcode = line.code->opcode;
  legs_.push_back({text_.size(), 0, line.lanes, opcode, space_of(opcode, line, header_)});
}

bool Route::finish(const WarpPacker& packer) {
  if (text_.size() > kMostRouteText || !packer.has_all_bytes()) {
    return false;
  }
  std::size_t taken = 0;
  for (std::size_t index = 0; index < legs_.size(); ++index) {
    const auto [begin, end] = packer.addresses()[index];
    steps_ += packer.bytes().substr(taken, begin - taken);
    legs_[index].steps_end = steps_.size();
    taken = end;
  }
  steps_ += packer.bytes().substr(taken);
  return true;
}

bool Route::follow(LineReader& reader, LineParser& parser, trace::Encoder& out) const {
  std::size_t read = 0;
  std::size_t text_done = 0;
  std::size_t steps_done = 0;
  std::string_view rest;
  const auto follow_to = [&](std::size_t text_end, std::size_t steps_end) {
    const std::string_view wanted{text_.data() + text_done, text_end - text_done};
    rest = reader.ahead(read + wanted.size() + kMostAddressText).substr(read);
    if (!rest.starts_with(wanted)) {
      return false;
    }
    rest = rest.substr(wanted.size(), kMostAddressText);
    read += wanted.size();
    out.append({steps_.data() + steps_done, steps_end - steps_done});
    text_done = text_end;
    steps_done = steps_end;
    return true;
  };
  AddressPacker addresses;
  out.clear();
  for (const Leg& leg : legs_) {
    const std::size_t end =
        follow_to(leg.text_end, leg.steps_end) ? rest.find('\n') : std::string_view::npos;
    const TracedLine* line = end != std::string_view::npos
                                 ? addresses_in(rest.substr(0, end), leg.lanes, parser)
                                 : nullptr;
    if (line == nullptr || space_of(leg.opcode, *line, header_) != leg.space) {
      return false;
    }
    addresses.pack(leg.opcode, *line, out);
    read += end + 1;
  }
  if (!follow_to(text_.size(), steps_.size())) {
    return false;
  }
  reader.skip(read, lines_);
  return true;
}

}  // namespace weft::accel_sim
