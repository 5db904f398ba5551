#pragma once

#include <optional>

#include "sim/checks/access_roles.h"
#include "sim/checks/block_order.h"
#include "sim/checks/finding_log.h"
#include "sim/isa/executor/block_observer.h"

namespace weft::checks {

/// Finds the accesses to one block's shared memory that conflict, with nothing to order them.
///
/// It keeps each warp's latest uses of each word, since the block's warps last met.
class RaceDetector final : public isa::BlockObserver {
 public:
  /// The log and the roles must outlive it.
  RaceDetector(FindingLog& log, const Launch& launch, const AccessRoles& roles, isa::Dim3 block);

  void on_shared(unsigned warp, isa::LaneMask running, const isa::Instruction& instruction,
                 const isa::MemoryAccess& access, std::span<const std::byte> memory) override;
  void on_global(unsigned warp, const isa::Instruction& instruction) override;
  void on_bulk_copy(unsigned warp, const isa::Instruction& instruction,
                    std::uint32_t barrier) override;
  void on_control(unsigned warp, const isa::Instruction& instruction, const isa::Step& step,
                  isa::LaneMask running) override;

 private:
  struct Use {
    Moment when;
    std::uint32_t instruction = 0;
    std::uint32_t bits = ~0U;              ///< Those of the word that it touches.
    std::optional<std::uint32_t> value{};  ///< What a store puts in these bits.
    Role role = Role::Read;
    bool writes = false;
    bool is_silent = false;  ///< It stores what had been stored there before.

    [[nodiscard]] bool agrees_with(const Use& other) const {
      return value && other.value && ((*value ^ *other.value) & bits & other.bits) == 0;
    }
  };

  struct Word {
    std::vector<Use> uses;
    std::uint32_t phase = 0;
    std::uint32_t written_bits = 0;
  };

  [[nodiscard]] std::uint32_t position_of(const isa::Instruction& instruction) const;
  /// What all lanes of an access have in common.
  Use begin_use(unsigned warp, const isa::Instruction& instruction);
  Word& word_at(std::size_t address);
  void use_word(std::size_t address, Use use, std::span<const std::byte> memory);
  void acquire(const Word& word, const Use& use);
  [[nodiscard]] bool precedes(const Use& earlier, const Use& use) const;
  [[nodiscard]] bool races(const Word& word, const Use& earlier, const Use& use) const;
  static void remember(Word& word, const Use& use);
  void report(std::size_t address, const Use& earlier, const Use& later);

  FindingLog& log_;
  Launch launch_;
  const AccessRoles& roles_;
  isa::Dim3 block_;
  BlockOrder order_;
  std::vector<Word> words_;
  isa::WarpMask fenced_ = 0;  ///< The warps that have not written since a fence.
};

}  // namespace weft::checks
