#pragma once

#include "sim/trace/accel_sim/reader/warp_packer.h"

namespace weft::accel_sim {

/// One warp's way through its kernel, as text and as packed steps.
///
/// Most warps have the same lines as an earlier one, apart from addresses. Comparing the text then
/// takes the place of parsing it and of tracking its registers.
class Route {
 public:
  /// Longer warps would take much memory.
  static constexpr std::uint64_t kMostLines = 1U << 14;

  explicit Route(const KernelHeader& header) : header_(header) {}

  /// Takes the first warp's next line. `text` is the part of `whole_line` that was parsed.
  void add(std::string_view whole_line, std::string_view text, const TracedLine& line);
  /// Takes that warp's finished packer. Returns false if the warp is too long to be followed.
  bool finish(const WarpPacker& packer);

  [[nodiscard]] std::uint64_t lines() const { return lines_; }

  /// Packs the next warp into `out` if it takes this route, and otherwise leaves it unread.
  bool follow(LineReader& reader, LineParser& parser, trace::Encoder& out) const;

 private:
  /// Text and steps up to a line's addresses, and what that line says before them.
  struct Leg {
    std::size_t text_end;
    std::size_t steps_end;
    isa::LaneMask lanes;
    Opcode opcode;
    isa::Space space;
  };

  const KernelHeader& header_;
  std::uint64_t lines_ = 0;
  std::string text_;
  std::string steps_;
  std::vector<Leg> legs_;
};

}  // namespace weft::accel_sim
