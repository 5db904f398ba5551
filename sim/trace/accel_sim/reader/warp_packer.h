#pragma once

#include "sim/trace/accel_sim/reader/dependencies.h"
#include "sim/trace/accel_sim/reader/warp_stream.h"

namespace weft::accel_sim {

/// Where the line's access goes, if it has one.
isa::Space space_of(const Opcode& opcode, const TracedLine& line, const KernelHeader& header);

/// Packs the addresses of one warp's lines.
class AddressPacker {
 public:
  /// For a line that has addresses. They are left out unless it is timed as an access.
  void pack(const Opcode& opcode, const TracedLine& line, trace::Encoder& out);

 private:
  std::uint64_t last_address_ = 0;
};

/// Packs one warp. Only one at a time may use a store.
class WarpPacker {
 public:
  /// Where a line's addresses lie among the packed bytes.
  struct Addresses {
    std::size_t begin;
    std::size_t end;
  };

  WarpPacker(const KernelHeader& header, WarpStore& store)
      : header_(header), store_(store), spool_start_(store.spool.size()) {}

  void add(const TracedLine& line);
  /// Adds as many accesses as the copy has groups of 32 pieces.
  void add_bulk_copy(const TracedLine& line);
  [[nodiscard]] bool is_empty() const { return !held_; }
  /// There must have been a line. The warp exits with the last, whatever that is.
  PackedWarp finish();

  /// After `finish`: whether the next two are complete, which they are for all but long warps.
  [[nodiscard]] bool has_all_bytes() const { return !has_spooled_; }
  [[nodiscard]] std::string_view bytes() const { return out_.bytes(); }
  [[nodiscard]] std::span<const Addresses> addresses() const { return addresses_; }

 private:
  bool arrives_first(isa::LaneMask lanes);
  void write_held();

  const KernelHeader& header_;
  WarpStore& store_;
  std::uint64_t spool_start_;
  bool has_spooled_ = false;
  Dependencies dependencies_;
  AddressPacker address_packer_;
  trace::Encoder out_;
  std::vector<Addresses> addresses_;
  // A step is held back, since the one after it decides its stall count and whether it jumps.
  std::optional<StepKind> held_;
  trace::Encoder held_details_;
  trace::Encoder held_addresses_;
  bool held_has_addresses_ = false;
  bool held_has_new_lanes_ = false;
  std::uint64_t pc_ = 0;
  isa::LaneMask lanes_ = isa::kAllLanes;
  isa::LaneMask at_barrier_ = isa::kAllLanes;
};

/// Keeps a whole warp's bytes in memory, or in the spool if they are many.
PackedWarp stow(std::string_view bytes, trace::Spool& spool);

}  // namespace weft::accel_sim
