// A part: a prefetcher that fetches the lines after those that an SM reads.
#include "models/parts/line_buffer.h"
#include "models/parts/memory_part.h"

namespace {

using namespace weft;

/// On a read, also fetches some of the lines that follow, and keeps them until they are wanted. If
/// another SM wants them instead, they are at least in the L2 by then.
class NextLine final : public MemoryPart {
 public:
  // Its buffer is meant for one SM, so it fits on either side of the L1.
  static constexpr unsigned kFits = positions(Position::SmToL1, Position::L1ToCrossbar);

  enum class Trigger { Misses, Reads };

  struct Params {
    unsigned degree = 2;
    unsigned distance = 1;
    Trigger trigger = Trigger::Reads;
    unsigned in_flight = 128;
    unsigned lines = 256;
    unsigned ways = 8;
    Cycles latency{4};
    Cycles interval{1};

    void describe(Schema& schema) {
      schema.number("degree", degree, {0, 64}, "Lines that it fetches for one read");
      schema.number("distance", distance, {1, 4096}, "From the line that is read to the first");
      schema.choice("trigger", trigger, {{"misses", Trigger::Misses}, {"reads", Trigger::Reads}},
                    "Whether only the reads that miss its buffer make it fetch, or all");
      schema.number("in_flight", in_flight, {1, 4096}, "Prefetches that may be on their way");
      schema.number("lines", lines, {1, 65536}, "Lines that its buffer holds");
      schema.number("ways", ways, {1, 256}, "Lines in a set of the buffer");
      schema.number("latency", latency, {0_cycles, 1000_cycles}, "Of a read from the buffer");
      schema.number("interval", interval, {0_cycles, 1000_cycles}, "Between two such reads");
    }

    void validate() const {
      if (lines % ways != 0) {
        throw SettingError("lines", "the buffer has whole sets; use a multiple of ways");
      }
    }
  };

  explicit NextLine(const Params& params) : params_(params), buffer_(params.lines, params.ways) {}

  void on_request(MemoryRequest& request) override {
    // The buffer must see writes too, so that it can drop its copy.
    const LineBuffer::Found found = buffer_.look_up(request);
    switch (found) {
      case LineBuffer::Found::Hit:
        hits_.add();
        answer(request);
        break;
      case LineBuffer::Found::OnItsWay: late_hits_.add(); break;
      case LineBuffer::Found::Miss: send_down(request); break;
    }
    if (!request.is_weak_read()) {
      return;
    }
    reads_.add();
    if (found == LineBuffer::Found::Miss || params_.trigger == Trigger::Reads) {
      for (unsigned index = 0; index < params_.degree; ++index) {
        prefetch(request, line_address(line_number(request.line) + params_.distance + index));
      }
    }
  }

  void on_own_reply(const MemoryRequest& prefetch) override {
    --in_flight_;
    for (MemoryRequest* waiter : buffer_.fill(prefetch)) {
      answer(*waiter);
    }
  }

 private:
  void answer(MemoryRequest& read) { send_up(read, occupy(params_.interval) + params_.latency); }

  /// Asks for the same sectors as `cause` does, since a warp's neighbours tend to be like it.
  void prefetch(const MemoryRequest& cause, Address line) {
    const SectorMask sectors = buffer_.missing(cause, line, cause.sectors);
    if (sectors == 0) {
      return;
    }
    const MemoryRequest* own =
        in_flight_ < params_.in_flight ? fetch(cause, line, sectors) : nullptr;
    if (own == nullptr) {
      dropped_.add();
      return;
    }
    buffer_.expect(*own);
    ++in_flight_;
    prefetches_.add();
  }

  Params params_;
  LineBuffer buffer_;
  unsigned in_flight_ = 0;

  Counter reads_{*this, "reads", "requests", "Reads that a copy could serve"};
  Counter prefetches_{*this, "prefetches", "requests", "Fetched ahead of a read"};
  Counter dropped_{*this, "dropped", "requests", "Not fetched: out of reach, or too many at once"};
  Counter hits_{*this, "hits", "requests", "Found their line in the buffer"};
  Counter late_hits_{*this, "late_hits", "requests", "Found their line on its way"};
};

const PartRegistration<NextLine> kNextLine{"next-line", "Fetches the lines after a read's"};

}  // namespace
