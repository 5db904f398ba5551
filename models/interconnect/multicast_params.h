#pragma once

#include "sim/core/schema.h"

namespace weft {

/// The part of an NVLink switch that copies a write to several GPUs, and joins their answers.
struct MulticastParams {
  bool is_enabled = true;
  Time latency = 0_ns;
  std::optional<Bandwidth> rate;

  void describe(Schema& schema) {
    schema.flag("enabled", is_enabled,
                "Whether an NVLink switch that joins all GPUs, of sm_90 or later, has the unit");
    schema.number("latency", latency, {0_ns, 1000_ms}, "What it adds to each access");
    schema.number(
        "rate", rate, {1_MBps, 1'000'000_GBps},
        "For the bytes that it exchanges with all GPUs' memories; else only links limit it");
  }
};

}  // namespace weft
