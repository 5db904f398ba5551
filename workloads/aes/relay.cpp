#include "workloads/aes/relay.h"

#include <fmt/format.h>

#include "sim/core/schema.h"

namespace weft::aes {
namespace {

constexpr std::array<std::string_view, kStages> kRelayKernels{
    "aes_relay_sub_bytes", "aes_relay_shift_rows", "aes_relay_mix_columns",
    "aes_relay_add_round_key"};

}  // namespace

void Relay::Params::describe(Schema& schema) {
  const std::vector<std::pair<std::string, Place>> places{
      {"auto", Place::Auto}, {"gpu", Place::Gpu}, {"host", Place::Host}};
  schema.number("slots", slots, {1, 64}, "Chunks that each ring holds");
  schema.number("in_flight", in_flight, {1, 256},
                "Chunks that circle the stages together; by default for half the slots");
  schema.number("blocks", blocks, {1, 65536},
                "Of each persistent kernel; by default enough for a chunk, with at most one an SM");
  schema.number("sleep", sleep, {0_ns, 1_ms}, "Between two polls");
  schema.choice("rings", rings, places,
                "In the reader's memory or the host's; auto takes the reader's if peers reach it");
  schema.choice("flags", flags, places, "The same for the counts that say which slots are full");
  schema.choice("omit_fence", omit_fence,
                {{"none", OmittedFence::None},
                 {"consumer", OmittedFence::Consumer},
                 {"producer", OmittedFence::Producer}},
                "Leaves out the acquire or the release, to show what goes wrong");
}

void Relay::Params::validate() const {
  if (in_flight >= kStages * slots) {
    throw SettingError("in_flight",
                       fmt::format("the cycle has {} slots, and with all of them full no stage "
                                   "could move; use fewer chunks or more slots",
                                   kStages * slots));
  }
}

Relay::Relay(Runtime& runtime, const Job& job, const Params& params, Layout layout)
    : runtime_(runtime),
      job_(job),
      params_(params),
      layout_(std::move(layout)),
      blocks_(choose_blocks()) {
  // Every kernel is loaded now. Loading one while another spins can deadlock a real card.
  for (const GpuId gpu : layout_.gpus) {
    add_member(gpu);
  }
  const std::size_t rings = layout_.by_stages ? members_.size() : members_.size() - 1;
  for (std::size_t index = 0; index < rings; ++index) {
    connect(members_[index], members_[(index + 1) % members_.size()]);
  }
  const bool first_reads_text = !layout_.by_stages && !job.cipher.first_counter;
  uploader_ = first_reads_text ? 0 : members_.size() - 1;
  for (const std::size_t index : {uploader_, members_.size() - 1}) {
    std::uint64_t& text = members_[index].arguments.cipher.text;
    text = text != 0 ? text : runtime.allocate(members_[index].gpu, job.share_size()).value();
  }
}

void Relay::start() {
  const Member& uploader = members_[uploader_];
  runtime_.copy(uploader.queue, Address{uploader.arguments.cipher.text},
                job_.input.at(job_.piece(0).in_text), text_bytes());
  for (Member& member : members_) {
    RelayArguments& arguments = member.arguments;
    runtime_.launch_with(member.queue, member.kernel, {{blocks_}, {kRelayThreads}}, arguments);
    // The counts go on from run to run, so nothing has to reset them.
    arguments.first_count += arguments.chunks * (layout_.by_stages ? arguments.cipher.rounds : 1);
  }
}

void Relay::download() {
  const Member& last = members_.back();
  runtime_.copy(last.queue, job_.output.at(job_.piece(0).in_text),
                Address{last.arguments.cipher.text}, text_bytes());
}

void Relay::wait() {
  for (const Member& member : members_) {
    runtime_.synchronize(member.queue);
  }
}

// With an SM for each block, they are all resident whatever else limits the occupancy.
unsigned Relay::choose_blocks() const {
  unsigned blocks = divide_up(job_.piece(0).blocks, kRelayThreads);
  for (const GpuId gpu : layout_.gpus) {
    const DeviceInfo& device = runtime_.device(gpu);
    const auto kernels =
        static_cast<unsigned>(std::count(layout_.gpus.begin(), layout_.gpus.end(), gpu));
    blocks = std::min(blocks, std::max(1U, device.sms / (kernels * device.gpus_on_card)));
  }
  return params_.blocks.value_or(blocks);
}

// A stage needs a full slot and an empty one, so the cycle is fastest half full. The groups are of
// equal size, since a small last one would leave stages idle.
unsigned Relay::choose_in_flight() const {
  const auto chunks = static_cast<unsigned>(job_.chunks());
  return params_.in_flight.value_or(
      divide_up(chunks, divide_up(chunks, kStages * params_.slots / 2)));
}

void Relay::add_member(GpuId gpu) {
  const auto index = static_cast<unsigned>(members_.size());
  RelayArguments arguments{
      .in = {},
      .out = {},
      .first_count = 0,
      .slots = params_.slots,
      .in_flight = choose_in_flight(),
      .chunks = static_cast<std::uint32_t>(job_.chunks()),
      .chunk_blocks = job_.piece(0).blocks,
      .last_chunk_blocks = job_.piece(job_.chunks() - 1).blocks,
      .waits = layout_.waits ? 1U : 0U,
      .sleep_nanoseconds = static_cast<std::uint32_t>(params_.sleep / 1_ns),
      .acquires = params_.omit_fence == OmittedFence::Consumer ? 0U : 1U,
      .releases = params_.omit_fence == OmittedFence::Producer ? 0U : 1U,
      .cipher = cipher_arguments(job_.cipher, index, static_cast<unsigned>(layout_.gpus.size()),
                                 job_.blocks.first)};
  arguments.cipher.table =
      upload_table(runtime_, gpu, std::as_bytes(std::span{round_table()})).value();
  const KernelId kernel = runtime_.load_kernel(
      gpu, "aes_relay", layout_.by_stages ? kRelayKernels.at(index) : "aes_relay_rounds");
  // Asked now, so that a block which cannot fit is refused before the run.
  runtime_.blocks_per_sm(kernel, {{}, {kRelayThreads}});
  members_.push_back({gpu, runtime_.create_stream(gpu), kernel, arguments});
}

// Whatever is read lies with its reader, so that only stores cross a link, and polls do not.
void Relay::connect(Member& sender, Member& receiver) {
  const Bytes ring = Bytes{kBlockBytes} * job_.piece(0).blocks * params_.slots;
  const Bytes counts = Bytes{kCountPitch} * blocks_;
  const Address slots = shared_memory(params_.rings, "rings", receiver.gpu, sender.gpu, ring);
  const Address filled = shared_memory(params_.flags, "flags", receiver.gpu, sender.gpu, counts);
  const Address freed = shared_memory(params_.flags, "flags", sender.gpu, receiver.gpu, counts);
  sender.arguments.out = {slots.value(), filled.value(), watched(freed)};
  receiver.arguments.in = {slots.value(), freed.value(), watched(filled)};
}

Address Relay::shared_memory(Place place, const char* key, GpuId reader, GpuId writer, Bytes size) {
  const bool is_reachable = runtime_.peer_access(writer, reader) != PeerAccess::None;
  if (place == Place::Gpu && !is_reachable) {
    throw SettingError(fmt::format("workload.relay.{}", key),
                       "these GPUs have no peer access, as with GeForce cards; use host, or auto");
  }
  if (place == Place::Host || !is_reachable) {
    const std::span<std::byte> pinned = runtime_.allocate_pinned(size);
    std::fill(pinned.begin(), pinned.end(), std::byte{});
    return Address::of(pinned.data());
  }
  return upload_table(runtime_, reader, std::vector<std::byte>(size.count()));
}

std::uint64_t Relay::watched(Address count) const {
  try {
    return (layout_.waits ? runtime_.wait_address(count) : count).value();
  } catch (const InputError& error) {
    throw SettingError("workload.sync", fmt::format("signal is for simulation only, since {}; use "
                                                    "spinlock, or --backend sim",
                                                    error.what()));
  }
}

Bytes Relay::text_bytes() const {
  return std::min(job_.share_size(), job_.text_size - job_.piece(0).in_text);
}

}  // namespace weft::aes
