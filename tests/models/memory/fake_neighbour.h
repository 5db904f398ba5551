#pragma once

#include <vector>

#include "models/base/clock_domain.h"
#include "models/memory/request.h"

namespace weft::test {

/// Stands at the other end of a port, and keeps what is sent there.
struct RequestLog final : Receiver<MemoryRequest*> {
  void receive(Cycles arrival, SourceId /*source*/, MemoryRequest* const& request) override {
    cycles.push_back(arrival.count());
    requests.push_back(request);
  }

  std::vector<std::int64_t> cycles;
  std::vector<MemoryRequest*> requests;
};

}  // namespace weft::test
