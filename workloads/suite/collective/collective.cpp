// The GPUs' kernels run at once, and wait for each other's flags. The host only launches them.
#include "workloads/suite/collective/inboxes.h"
#include "workloads/suite/common/suite_workload.h"

namespace weft::suite::collective {
namespace {

enum class Algorithm { Ring, Direct };

class CollectiveWorkload final : public SuiteWorkload {
 public:
  CollectiveWorkload()
      : SuiteWorkload({.meaning = "The floats in the larger of one GPU's input and output",
                       .usual = 1U << 20,
                       .range = {1, 1U << 25},
                       .for_an_item = kForAValue}) {}

  [[nodiscard]] bool has_persistent_kernels() const override { return true; }

  [[nodiscard]] Verdict verify() const override {
    std::vector<Expected> expected;
    expected.reserve(result_.size());
    for (unsigned index = 0; index < result_.size(); ++index) {
      expected.push_back(expected_at(index / whole(), index % whole()));
    }
    const bool adds = operation_ == Operation::AllReduce || operation_ == Operation::ReduceScatter;
    return adds ? check_close(result_, expected) : check_close(result_, expected, 0);
  }

  [[nodiscard]] std::string title() const override {
    constexpr std::array kNames{"All-reduce", "All-gather", "Reduce-scatter", "All-to-all"};
    return fmt::format("{} of {} floats, {}{}{}", kNames.at(index_of(operation_)), size(),
                       algorithm_ == Algorithm::Ring ? "around a ring" : "direct",
                       is_on_host_ ? ", through host memory" : "",
                       iterations_ > 1 ? fmt::format(", {} times", iterations_) : "");
  }
  [[nodiscard]] WorkDone work() const override { return {bytes().count() * iterations_, "bytes"}; }

 private:
  static constexpr Bytes kForAValue = 52_B;

  void describe_own(Schema& schema) override {
    schema.choice("operation", operation_,
                  {{"all-reduce", Operation::AllReduce},
                   {"all-gather", Operation::AllGather},
                   {"reduce-scatter", Operation::ReduceScatter},
                   {"all-to-all", Operation::AllToAll}},
                  "The collective. Those that reduce take sums.");
    schema.choice("algorithm", algorithm_,
                  {{"ring", Algorithm::Ring}, {"direct", Algorithm::Direct}},
                  "Whether a GPU sends only to the next, or to all at once");
    schema.number("iterations", iterations_, {1, 10'000}, "How often it runs, back to back");
    schema.number("blocks", most_blocks_, {1, 1024},
                  "The most blocks of a GPU, each of 512 threads");
    schema.flag("through_host", through_host_,
                "Hand data over in pinned host memory, even between GPUs with peer access");
  }

  [[nodiscard]] Bytes bytes() const { return Bytes{sizeof(float)} * size(); }
  /// The values of all pieces, with the zeros that fill them up.
  [[nodiscard]] unsigned whole() const { return ranks_ * piece_; }
  [[nodiscard]] bool starts_whole() const { return operation_ != Operation::AllGather; }
  [[nodiscard]] bool ends_whole() const { return operation_ != Operation::ReduceScatter; }

  /// How many pieces an inbox needs room for.
  [[nodiscard]] unsigned places() const {
    const unsigned laps = operation_ == Operation::AllReduce ? 2 : 1;
    if (algorithm_ == Algorithm::Direct) {
      return laps * ranks_;
    }
    return operation_ == Operation::AllToAll ? ranks_ * (ranks_ - 1) / 2 : laps * (ranks_ - 1);
  }

  [[nodiscard]] Expected expected_at(unsigned rank, unsigned index) const {
    Expected expected;
    if (operation_ == Operation::AllGather) {
      expected.add(host_input_[index]);
    } else if (operation_ == Operation::AllToAll) {
      expected.add(host_input_[index / piece_ * whole() + rank * piece_ + index % piece_]);
    } else {
      for (unsigned from = 0; from < ranks_; ++from) {
        expected.add(host_input_[from * whole() + index]);
      }
    }
    return expected;
  }

  void set_up(Team& team, Random& random) override {
    ranks_ = team.size();
    piece_ = round_up(divide_up(size(), ranks_), kLine);
    require_host_memory((kForAValue * whole() + 8_B * places() * piece_) * ranks_);
    const unsigned inputs = starts_whole() ? ranks_ * whole() : whole();
    const unsigned outputs = ends_whole() ? ranks_ * whole() : whole();
    host_input_.assign(inputs, 0);
    for (unsigned first = 0; first < inputs; first += whole()) {
      std::ranges::copy(random.fractions(size()), host_input_.begin() + first);
    }
    const bool exchanges = operation_ == Operation::AllToAll;
    kernel_ = team.load("collective", algorithm_ == Algorithm::Direct ? "collective_direct"
                                      : exchanges                     ? "collective_ring_exchange"
                                                                      : "collective_ring");
    choose_blocks(team.runtime());
    is_on_host_ = through_host_ || !are_all_peers(team.runtime());
    inboxes_ = Inboxes(team, {blocks_, places() * piece_, is_on_host_});
    written_ = team.split(outputs);
    input_ = team.input(host_input_, team.split(inputs));
    output_ = team.array<float>(outputs, written_);
    result_ = team.output<float>(outputs);
  }

  /// All ranks must have the same blocks. They wait for each other, so all must fit at once, also
  /// where ranks share a card.
  void choose_blocks(Runtime& runtime) {
    const unsigned at_once = algorithm_ == Algorithm::Direct ? whole() : piece_;
    unsigned most = std::min(most_blocks_, divide_up(at_once, kThreads * kQuad));
    for (unsigned rank = 0; rank < ranks_; ++rank) {
      const DeviceInfo& device = runtime.device(GpuId{rank});
      const unsigned room = device.sms * runtime.blocks_per_sm(kernel_[rank], {{}, {kThreads}});
      most = std::clamp(room / device.gpus_on_card, 1U, most);
    }
    stretch_ = round_up(divide_up(piece_, most), kLine);
    blocks_ = divide_up(piece_, stretch_);
  }

  void compute(Team& team) override {
    constexpr std::array kKinds{CollectiveKind::AllReduce, CollectiveKind::AllGather,
                                CollectiveKind::ReduceScatter, CollectiveKind::AllToAll};
    const Collective named{
        .kind = kKinds.at(index_of(operation_)),
        .algorithm = ShortName{algorithm_ == Algorithm::Ring ? "ring" : "direct"},
        .size = bytes(),
        .ranks = ranks_};
    Arguments job{};
    job.operation = operation_;
    job.ranks = ranks_;
    job.piece = piece_;
    job.stretch = stretch_;
    for (unsigned iteration = 0; iteration < iterations_; ++iteration) {
      inboxes_.take_turn(job);
      for (job.rank = 0; job.rank < ranks_; ++job.rank) {
        const GpuId gpu{job.rank};
        job.input = input_.on(gpu).from(starts_whole() ? job.rank * whole() : 0);
        job.output = output_.on(gpu).from(ends_whole() ? job.rank * whole() : 0);
        team.runtime().name_next_launch({{.rank = job.rank, .number = job.turn}, named});
        team.launch(gpu, kernel_, {{blocks_}, {kThreads}}, job);
      }
    }
  }

  void collect(Team& team) override { team.collect(output_, written_); }

  Operation operation_ = Operation::AllReduce;
  Algorithm algorithm_ = Algorithm::Ring;
  unsigned iterations_ = 1;
  unsigned most_blocks_ = 64;
  bool through_host_ = false;

  bool is_on_host_ = false;
  unsigned ranks_ = 1;
  unsigned piece_ = 0;
  unsigned stretch_ = 0;
  unsigned blocks_ = 0;
  std::vector<float> host_input_;
  Partition written_;
  Kernel kernel_;
  Inboxes inboxes_;
  Array<float> input_;
  Array<float> output_;
  std::span<const float> result_;
};

const Membership<CollectiveWorkload> kMember(
    "collective", "All-reduce, all-gather, reduce-scatter or all-to-all");

}  // namespace
}  // namespace weft::suite::collective
