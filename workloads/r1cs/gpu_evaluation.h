#pragma once

#include "workloads/common/host_buffer.h"
#include "workloads/common/share.h"
#include "workloads/r1cs/evaluation.h"

namespace weft::r1cs {

/// Splits the constraints evenly over the GPUs, each of which gets the whole witness.
class GpuEvaluation {
 public:
  /// Uploads the circuit, which serves any number of witnesses. Throws OutOfMemory.
  GpuEvaluation(Runtime& runtime, const Circuit& circuit);

  void run(std::span<const Element> witness, const Evaluation& into) const;

 private:
  struct Part {
    Share constraints;
    StreamId stream;
    KernelId evaluate;
    KernelId check;
    EvaluateArguments arguments;
    Address holds;
  };

  Part make_part(GpuId gpu, const Circuit& circuit, const Share& constraints);

  Runtime& runtime_;
  std::vector<Part> parts_;
};

}  // namespace weft::r1cs
