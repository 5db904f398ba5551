#include "workloads/suite/common/team.h"

#include "sim/memory/host_bytes.h"

#include <algorithm>
#include <set>

namespace weft::suite {

Team::Team(Runtime& runtime, MemoryMode mode) : runtime_(runtime), mode_(mode) {
  for (unsigned index = 0; index < runtime.gpu_count(); ++index) {
    const GpuId gpu{index};
    members_.push_back({runtime.create_stream(gpu), runtime.create_untimed_event(gpu),
                        runtime.create_untimed_event(gpu)});
  }
}

Partition Team::whole(unsigned items, const Partition& work) const {
  std::vector<Slice> slices(size());
  for (const GpuId gpu : work.gpus()) {
    slices[index_of(gpu)] = {0, items};
  }
  return Partition{slices};
}

Kernel Team::load(std::string_view module, std::string_view name) {
  Kernel kernel;
  for (unsigned index = 0; index < size(); ++index) {
    kernel.push_back(runtime_.load_kernel(GpuId{index}, module, name));
  }
  return kernel;
}

Storage Team::allocate(Bytes item, unsigned count, const Partition& held, MemoryMode mode) {
  // An item lies in its line as it would in the whole array, so accesses stay coalesced.
  constexpr std::uint64_t kAlignment = 256;
  Storage storage{item, std::vector<Address>(size())};
  if (mode == MemoryMode::Managed) {
    storage.managed = runtime_.allocate_managed(item * count);
    std::ranges::fill(storage.origins, Address::of(storage.managed.data()));
    return storage;
  }
  for (const GpuId gpu : held.gpus()) {
    const Bytes skipped{(item * held[gpu].first).count() / kAlignment * kAlignment};
    const Address start = runtime_.allocate(gpu, item * held[gpu].end() - skipped);
    storage.origins[index_of(gpu)] = Address{start.value() - skipped.count()};
  }
  return storage;
}

void Team::allocate_on_host(HostBuffer& buffer, Bytes size) {
  buffer.allocate(runtime_,
                  mode_ == MemoryMode::Copies ? HostMemoryKind::Pinned : HostMemoryKind::Pageable,
                  size);
}

HostBuffer& Team::pinned(Bytes size) {
  mailboxes_.emplace_back().allocate(runtime_, HostMemoryKind::Pinned, size);
  return mailboxes_.back();
}

void Team::add_input(const Storage& array, std::span<const std::byte> values,
                     const Partition& held) {
  Input& input = inputs_.emplace_back(Input{array, held});
  allocate_on_host(input.values, Bytes{values.size()});
  std::ranges::copy(values, input.values.bytes().begin());
}

void Team::upload_inputs() {
  for (const auto& [array, held, values] : inputs_) {
    if (!array.managed.empty()) {
      runtime_.touch_on_host(array.managed);
      std::ranges::copy(values.bytes(), array.managed.begin());
      continue;
    }
    for (const GpuId gpu : held.gpus()) {
      runtime_.copy(stream_of(gpu), array.place_of({held[gpu]}, gpu),
                    values.at(array.item * held[gpu].first), array.item * held[gpu].count);
    }
  }
}

void Team::exchange(const Storage& array, std::vector<Transfer> transfers) {
  std::erase_if(transfers, [](auto& one) { return one.from == one.to || one.piece.items() == 0; });
  // Each GPU begins with its next neighbour, so that not all send to the same one at once.
  std::ranges::stable_sort(transfers, {}, [&](const Transfer& one) {
    return (index_of(one.to) + size() - index_of(one.from)) % size();
  });
  std::set<GpuId> senders;
  std::set<GpuId> receivers;
  for (const auto& [from, to, piece] : transfers) {
    senders.insert(from);
    receivers.insert(to);
  }
  for (const GpuId gpu : receivers) {
    runtime_.record(stream_of(gpu), members_[index_of(gpu)].ready);
  }
  for (const auto& [from, to, piece] : transfers) {
    runtime_.wait(stream_of(from), members_[index_of(to)].ready);
    if (array.managed.empty()) {
      runtime_.copy(stream_of(from), array.place_of(piece, to), array.place_of(piece, from),
                    array.item * piece.items());
    }
  }
  for (const GpuId gpu : senders) {
    runtime_.record(stream_of(gpu), members_[index_of(gpu)].sent);
  }
  for (const auto& [from, to, piece] : transfers) {
    runtime_.wait(stream_of(to), members_[index_of(from)].sent);
  }
}

void Team::share(const Storage& array, const Partition& written,
                 const std::vector<GpuId>& readers) {
  std::vector<Transfer> transfers;
  for (const GpuId from : written.gpus()) {
    for (const GpuId to : readers) {
      transfers.push_back({from, to, {written[from]}});
    }
  }
  exchange(array, transfers);
}

void Team::share_columns(const Storage& array, const Partition& rows, const Partition& columns,
                         unsigned width) {
  std::vector<Transfer> transfers;
  for (const GpuId from : rows.gpus()) {
    for (const GpuId to : columns.gpus()) {
      const Slice first_row{rows[from].first * width + columns[to].first, columns[to].count};
      transfers.push_back({from, to, {first_row, rows[from].count, width}});
    }
  }
  exchange(array, transfers);
}

void Team::fetch_bytes(const Storage& scratch, const Partition& work,
                       std::span<std::byte> mailboxes) {
  const Bytes each{mailboxes.size() / size()};
  for (const GpuId gpu : work.gpus()) {
    runtime_.copy(stream_of(gpu), Address::of(mailboxes.data()) + each * index_of(gpu),
                  scratch.origins[index_of(gpu)], each);
  }
  wait();
}

void Team::collect(const Storage& array, GpuId from, const Piece& piece) {
  const Strided source = array.place_of(piece, from);
  const Strided target = piece.in(output_.at(0_B), array.item);
  const Bytes amount = array.item * piece.items();
  if (array.managed.empty()) {
    runtime_.copy(stream_of(from), target, source, amount);
    return;
  }
  runtime_.touch_on_host({source.start().host_pointer(), source.reach(amount).count()});
  copy_on_host(target, source, amount);
}

void Team::collect(const Storage& array, const Partition& written) {
  for (const GpuId gpu : written.gpus()) {
    collect(array, gpu, {written[gpu]});
  }
}

void Team::wait() {
  for (const Member& member : members_) {
    runtime_.synchronize(member.stream);
  }
}

}  // namespace weft::suite
