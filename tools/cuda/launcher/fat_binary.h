#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace weft::cuda::launcher {

/// What nvcc embeds for one source file: its device code, once for each target.
class FatBinary {
 public:
  struct Entry {
    bool is_ptx;
    unsigned architecture;
    bool is_specific;                    ///< As sm_90a is: no other GPU can run it.
    std::span<const std::byte> bytes;    ///< With its header.
    std::span<const std::byte> payload;  ///< Which may be compressed.

    /// As nvcc writes it: sm_90, compute_90a.
    [[nodiscard]] std::string target() const;
  };

  /// Reads the one at the start of `bytes`, which must outlive it. Throws InputError.
  explicit FatBinary(std::span<const std::byte> bytes);
  /// One that the loader has mapped, and that only knows its own length.
  static FatBinary at(const void* start);
  /// All of an executable's section.
  static std::vector<FatBinary> all_in(std::span<const std::byte> section);

  /// As a driver chooses: the newest machine code that the GPU runs, or else the newest PTX.
  /// Of two that are equally new, the specific one.
  [[nodiscard]] std::optional<Entry> entry_for(unsigned architecture, bool only_ptx = false) const;
  /// Why there is no entry for this GPU, and how to get one.
  [[nodiscard]] std::string mismatch_with(unsigned architecture) const;
  /// True of the one that nvcc adds to every program when it links.
  [[nodiscard]] bool has_no_code() const;

  /// A fat binary of one entry.
  [[nodiscard]] std::vector<std::byte> reduced_to(const Entry& entry) const;

 private:
  std::span<const std::byte> header_;
  std::span<const std::byte> body_;
  std::vector<Entry> entries_;
};

}  // namespace weft::cuda::launcher
