#include "models/memory/l1/l1_params.h"

#include "models/memory/l1/coalescer.h"

namespace weft {

void L1Params::describe(Schema& schema) {
  schema.number("size", size, {128_B, 16_MiB},
                "The array that the L1 and shared memory split between them");
  schema.number("ways", ways, {1, 1024}, "Lines of 128 bytes in a set");
  schema.number("latency", latency, {1_cycles, 100'000_cycles},
                "From a load that hits to the instruction that uses it");
  schema.number("tag_banks", tag_banks, {1, kMostTagBanks},
                "Lines that can be looked up in one cycle, if they fall in different banks");
  schema.number("requests", requests, {1, 65536},
                "Requests to the L2 that may be outstanding before memory instructions stall");
  schema.number("merge_window", merge_window, {0_cycles, 1000_cycles},
                "Idle cycles for which a store of several sectors waits for the next to its line");
  schema.number("merge_lines", merge_lines, {1, 1024}, "Stores that can wait like that at once");
  schema.number("backlog", backlog, {0_cycles, 100'000_cycles},
                "For which requests may queue at the SM's port before the memory pipeline stalls");
  policies.mapping.describe(schema, "mapping", "Spreads lines over the sets");
  policies.replacement.describe(schema, "replacement", "Picks the line that a full set gives up");
  part.describe(schema, "part", "Serves each SM's requests; what it takes is added to the latency");
}

}  // namespace weft
