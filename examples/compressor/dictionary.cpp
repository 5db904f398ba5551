// A part: compresses the data that GPUs send each other.
#include <algorithm>
#include <bit>
#include <cstring>
#include <deque>

#include "models/parts/link_part.h"

namespace {

using namespace weft;

/// Codes each word of 32 bits as a zero, as a byte, as one of the latest words of its packet, as
/// the upper half of such a word with a lower half of its own, or as itself.
///
/// Only the size is worked out: the simulator carries the real bytes beside it. Every packet starts
/// with an empty dictionary, so the two ends need not agree on anything, whatever the route.
class DictionaryCompressor final : public LinkPart {
 public:
  struct Params {
    unsigned entries = 16;
    Bandwidth rate = 512_GBps;
    Time pack_latency = 8_ns;
    Time unpack_latency = 4_ns;
    bool on_pcie = false;

    void describe(Schema& schema) {
      schema.number("entries", entries, {1, 1024}, "Words in the dictionary");
      schema.number("rate", rate, {1_GBps, 100'000_GBps}, "Of uncompressed data, each way");
      schema.number("pack_latency", pack_latency, {0_ns, 1_ms}, "What compressing adds");
      schema.number("unpack_latency", unpack_latency, {0_ns, 1_ms}, "What decompressing adds");
      schema.flag("on_pcie", on_pcie,
                  "Whether PCIe is compressed too, as if the host could unpack");
    }

    void validate() const {
      if (!std::has_single_bit(entries)) {
        throw SettingError("entries", "an index is a number of bits; use a power of two");
      }
    }
  };

  DictionaryCompressor(const Place& place, const Params& params)
      : params_(params), is_on_(place.is_on_nvlink || params.on_pcie) {}

  void on_outbound(Packet& packet) override {
    // A packet that this GPU only forwards may have been compressed already.
    if (!is_on_ || packet.data.empty() || is_packed(packet)) {
      return;
    }
    occupy(packet, packet.size / params_.rate);
    packet.delay += params_.pack_latency;
    packet.wire_size = std::min(packet.size, packed_size(packet.data));

    data_bytes_.add(packet.size);
    wire_bytes_.add(packet.wire_size);
    (is_packed(packet) ? packed_ : left_).add();
  }

  void on_inbound(Packet& packet) override {
    if (is_packed(packet)) {
      occupy(packet, packet.size / params_.rate);
      packet.delay += params_.unpack_latency;
    }
  }

 private:
  using Word = std::uint32_t;

  static constexpr unsigned kWordBits = 32;
  /// The commoner a case, the shorter its code.
  static constexpr unsigned kShortCode = 2;
  static constexpr unsigned kLongCode = 3;

  static bool is_packed(const Packet& packet) { return packet.wire_size < packet.size; }

  Bytes packed_size(std::span<const std::byte> data) {
    dictionary_.clear();
    std::uint64_t bits = 0;
    for (; data.size() >= sizeof(Word); data = data.subspan(sizeof(Word))) {
      Word word = 0;
      std::memcpy(&word, data.data(), sizeof(Word));
      bits += bits_for(word);
    }
    return Bytes{divide_up<std::uint64_t>(bits, 8) + data.size()};
  }

  unsigned bits_for(Word word) {
    const auto index_bits = static_cast<unsigned>(std::countr_zero(params_.entries));
    if (word == 0) {
      return kShortCode;
    }
    if (word <= 0xff) {
      return kLongCode + 8;
    }
    if (std::ranges::find(dictionary_, word) != dictionary_.end()) {
      return kShortCode + index_bits;
    }
    const bool shares_upper_half =
        std::ranges::any_of(dictionary_, [word](Word known) { return known >> 16 == word >> 16; });
    remember(word);
    return shares_upper_half ? kLongCode + index_bits + 16 : kShortCode + kWordBits;
  }

  void remember(Word word) {
    if (dictionary_.size() == params_.entries) {
      dictionary_.pop_front();
    }
    dictionary_.push_back(word);
  }

  Params params_;
  bool is_on_;
  std::deque<Word> dictionary_;  ///< Oldest first.

  Counter data_bytes_{*this, "data_bytes", "bytes", "Given to the compressor"};
  Counter wire_bytes_{*this, "wire_bytes", "bytes", "What it made of them"};
  Counter packed_{*this, "packed", "packets", "Sent compressed"};
  Counter left_{*this, "left", "packets", "Sent as they were, since that was no longer"};
};

const PartRegistration<DictionaryCompressor> kDictionary{
    "dictionary", "Compresses packets by their zeros and repeated words"};

}  // namespace
