#pragma once

#include <optional>

#include "workloads/aes/pipelines.h"

namespace weft::aes {

/// Persistent kernels that pass chunks on through bounded rings, with no help from the host.
class Relay {
 public:
  enum class Place { Auto, Gpu, Host };
  enum class OmittedFence { None, Consumer, Producer };

  struct Params {
    unsigned slots = 2;
    std::optional<unsigned> in_flight;
    std::optional<unsigned> blocks;
    Time sleep{};
    Place rings = Place::Auto;
    Place flags = Place::Auto;
    OmittedFence omit_fence = OmittedFence::None;

    void describe(Schema& schema);
    void validate() const;
  };

  struct Layout {
    std::vector<GpuId> gpus;  ///< Of each kernel, in the order in which chunks pass.
    bool by_stages;           ///< Four stages in a cycle, or else shares of the rounds in a line.
    bool waits;               ///< On the wait unit, instead of polling.
  };

  /// Throws SettingError for what the system cannot do.
  Relay(Runtime& runtime, const Job& job, const Params& params, Layout layout);

  /// Uploads the text and launches the kernels.
  void start();
  /// To be called once all relays have started, since a download may hold up the host.
  void download();
  void wait();

 private:
  struct Member {
    GpuId gpu;
    StreamId queue;
    KernelId kernel;
    RelayArguments arguments;
  };

  [[nodiscard]] unsigned choose_blocks() const;
  [[nodiscard]] unsigned choose_in_flight() const;
  void add_member(GpuId gpu);
  void connect(Member& sender, Member& receiver);
  /// Memory that `reader` has at hand, and `writer` can reach. It starts as zero.
  Address shared_memory(Place place, const char* key, GpuId reader, GpuId writer, Bytes size);
  [[nodiscard]] std::uint64_t watched(Address count) const;
  [[nodiscard]] Bytes text_bytes() const;

  Runtime& runtime_;
  Job job_;
  Params params_;
  Layout layout_;
  unsigned blocks_;
  std::vector<Member> members_;
  std::size_t uploader_ = 0;  ///< The member that needs the plaintext. The last has the result.
};

}  // namespace weft::aes
