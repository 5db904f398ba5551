#pragma once

#include "models/memory/cache_tags.h"
#include "models/parts/part_choice.h"

namespace weft {

struct L1Params {
  Bytes size = 128_KiB;
  unsigned ways = 8;
  Cycles latency{34};
  unsigned tag_banks = 1;
  unsigned requests = 256;
  Cycles merge_window{0};
  unsigned merge_lines = 28;
  Cycles backlog{100'000};
  CacheTags::Policies policies{};
  PartChoice part{Position::L1, "write-through"};

  void describe(Schema& schema);
};

}  // namespace weft
