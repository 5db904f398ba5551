#pragma once

#include <deque>

#include "workloads/common/host_buffer.h"
#include "workloads/common/memory_mode.h"
#include "workloads/suite/common/array.h"
#include "workloads/suite/common/partition.h"

namespace weft::suite {

/// A kernel, loaded on every GPU.
using Kernel = std::vector<KernelId>;

/// The GPUs of one run, each with a stream, and the arrays that they share.
///
/// A workload says who holds what, and who needs whose results. With copies, each GPU then has
/// memory for its slice, and pieces are copied. With managed memory there is one allocation and the
/// same waits, but nothing is copied. Kernels cannot tell the difference.
class Team {
 public:
  Team(Runtime& runtime, MemoryMode mode);

  [[nodiscard]] unsigned size() const { return static_cast<unsigned>(members_.size()); }
  // For what a team does not do itself.
  [[nodiscard]] Runtime& runtime() const { return runtime_; }
  [[nodiscard]] StreamId stream_of(GpuId gpu) const { return members_[index_of(gpu)].stream; }

  [[nodiscard]] Partition split(unsigned items, unsigned granule = 1) const {
    return Partition::even(items, size(), granule);
  }
  /// All items, for each GPU that has any work.
  [[nodiscard]] Partition whole(unsigned items, const Partition& work) const;

  // The set-up. All of these throw OutOfMemory.
  Kernel load(std::string_view module, std::string_view name);
  template <class Item>
  Array<Item> array(unsigned count, const Partition& held) {
    return {allocate(Bytes{sizeof(Item)}, count, held, mode_)};
  }
  /// An array that has these values at the start of every run.
  template <class Item>
  Array<Item> input(const std::vector<Item>& values, const Partition& held) {
    return input(values, held, held);
  }
  /// The same, where a GPU needs room for more than it starts with.
  template <class Item>
  Array<Item> input(const std::vector<Item>& values, const Partition& held,
                    const Partition& filled) {
    Array<Item> made = array<Item>(static_cast<unsigned>(values.size()), held);
    add_input(made, std::as_bytes(std::span{values}), filled);
    return made;
  }
  /// Memory that no other GPU uses, and that is therefore never managed.
  template <class Item>
  Array<Item> scratch(const Partition& held) {
    return {allocate(Bytes{sizeof(Item)}, 0, held, MemoryMode::Copies)};
  }
  /// Room on the host for `fetch`.
  template <class Item>
  std::span<Item> mailboxes(unsigned count_of_each) {
    return pinned(Bytes{sizeof(Item)} * count_of_each * size()).template items<Item>();
  }
  /// Where `collect` puts the result. There is one.
  template <class Item>
  std::span<const Item> output(unsigned count) {
    allocate_on_host(output_, Bytes{sizeof(Item)} * count);
    return output_.items<const Item>();
  }
  [[nodiscard]] std::span<const std::byte> output_bytes() const { return output_.bytes(); }

  // A run.
  void upload_inputs();
  /// Does nothing for an empty grid.
  template <class Arguments>
  void launch(GpuId gpu, const Kernel& kernel, const isa::LaunchShape& shape,
              const Arguments& arguments) {
    if (shape.grid.volume() != 0) {
      runtime_.launch_with(stream_of(gpu), kernel[index_of(gpu)], shape, arguments);
    }
  }
  /// Each pair's later work comes after all that both have done so far, and sees the pieces.
  void exchange(const Storage& array, std::vector<Transfer> transfers);
  /// Gives each GPU's slice to all of `readers`.
  void share(const Storage& array, const Partition& written, const std::vector<GpuId>& readers);
  /// Of a matrix whose rows are partitioned: gives each GPU its columns of all rows.
  void share_columns(const Storage& array, const Partition& rows, const Partition& columns,
                     unsigned width);
  /// Copies the start of each busy GPU's scratch to its mailbox, and waits for that.
  template <class Item>
  void fetch(const Array<Item>& scratch, const Partition& work, std::span<Item> mailboxes) {
    fetch_bytes(scratch, work, std::as_writable_bytes(mailboxes));
  }
  /// Once all GPUs are idle: brings items to the same places in the output, by the next `wait`.
  void collect(const Storage& array, GpuId from, const Piece& piece);
  void collect(const Storage& array, const Partition& written);
  /// Until all GPUs are idle.
  void wait();

 private:
  struct Member {
    StreamId stream;
    EventId ready;
    EventId sent;
  };
  struct Input {
    Storage array;
    Partition held;
    HostBuffer values{};
  };

  Storage allocate(Bytes item, unsigned count, const Partition& held, MemoryMode mode);
  void allocate_on_host(HostBuffer& buffer, Bytes size);
  HostBuffer& pinned(Bytes size);
  void add_input(const Storage& array, std::span<const std::byte> values, const Partition& held);
  void fetch_bytes(const Storage& scratch, const Partition& work, std::span<std::byte> mailboxes);

  Runtime& runtime_;
  MemoryMode mode_;
  std::vector<Member> members_;
  std::deque<Input> inputs_;
  std::deque<HostBuffer> mailboxes_;
  HostBuffer output_;
};

}  // namespace weft::suite
