// Data-parallel training of four dense layers on all GPUs. NCCL sums their gradients in buckets,
// either after the backward pass or during it. docs/studies/training.md says how to build and run
// it.
//
// Usage: train [serial|overlap] [LAYERS_IN_A_BUCKET]
#include <cuda_profiler_api.h>
#include <nccl.h>

#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>

#include "reference.h"

namespace {

constexpr unsigned kWeights = kLayers * kValues;
constexpr float kLearningRate = 0.01F;

void require(bool holds, const char* otherwise) {
  if (!holds) {
    std::printf("%s\n", otherwise);
    std::exit(1);
  }
}
void check(cudaError_t status) { require(status == cudaSuccess, cudaGetErrorString(status)); }
void check(ncclResult_t status) { require(status == ncclSuccess, ncclGetErrorString(status)); }

template <class T>
T* uploaded(const std::vector<T>& values) {
  T* memory = nullptr;
  check(cudaMalloc(&memory, values.size() * sizeof(T)));
  check(cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyDefault));
  return memory;
}

template <class T>
std::vector<T> downloaded(const T* memory, unsigned count) {
  std::vector<T> values(count);
  check(cudaMemcpy(values.data(), memory, count * sizeof(T), cudaMemcpyDefault));
  return values;
}

std::vector<float> random_values(std::mt19937& random, unsigned count, float limit) {
  std::vector<float> values(count);
  for (float& value : values) {
    value = limit * (static_cast<float>(random() >> 8) / (1U << 23) - 1);
  }
  return values;
}

/// With zeros behind them, up to `count`.
std::vector<Bf16> rounded(const std::vector<float>& values, unsigned count) {
  std::vector<Bf16> narrow(count);
  std::transform(values.begin(), values.end(), narrow.begin(), to_bf16);
  return narrow;
}

/// One GPU's copy of the network, with its own samples.
struct Replica {
  int gpu;
  ncclComm_t communicator;
  float* weights;
  Bf16* rounded_weights;
  float* gradients;
  Bf16* inputs;
  Bf16* errors;
  Bf16* targets;
  cudaStream_t computing = nullptr;
  cudaStream_t reducing = nullptr;
  cudaEvent_t handover = nullptr;
  cudaGraphExec_t step = nullptr;

  void order(cudaStream_t first, cudaStream_t second) const {
    check(cudaEventRecord(handover, first));
    check(cudaStreamWaitEvent(second, handover, 0));
  }
};

class Trainer {
 public:
  Trainer(int gpus, bool overlaps, unsigned bucket)
      : overlaps_(overlaps), bucket_(bucket), rate_(kLearningRate / (kSide * gpus)) {
    std::vector<ncclComm_t> communicators(gpus);
    check(ncclCommInitAll(communicators.data(), gpus, nullptr));
    std::mt19937 random(1);
    const std::vector<float> weights = random_values(random, kWeights, std::sqrt(6.0F / kSide));
    for (int gpu = 0; gpu < gpus; ++gpu) {
      check(cudaSetDevice(gpu));
      Replica own{gpu,
                  communicators[gpu],
                  uploaded(weights),
                  uploaded(rounded(weights, kWeights)),
                  uploaded(std::vector<float>(kWeights)),
                  uploaded(rounded(random_values(random, kValues, 1), kWeights)),
                  uploaded(std::vector<Bf16>(kWeights)),
                  uploaded(rounded(random_values(random, kValues, 1), kValues))};
      check(cudaStreamCreateWithFlags(&own.computing, cudaStreamNonBlocking));
      check(cudaStreamCreateWithFlags(&own.reducing, cudaStreamNonBlocking));
      check(cudaEventCreateWithFlags(&own.handover, cudaEventDisableTiming));
      check(cudaDeviceSynchronize());
      replicas_.push_back(own);
    }
    // One thread could not launch these short kernels fast enough for several GPUs.
    capture_step();
  }

  [[nodiscard]] float rate() const { return rate_; }

  [[nodiscard]] std::vector<float> weights() const {
    return downloaded(replicas_[0].weights, kWeights);
  }

  void run_step() {
    on_each([](Replica& own) { check(cudaGraphLaunch(own.step, own.computing)); });
    wait();
  }

  /// Works out the errors anew.
  void evaluate() {
    on_each(forward_pass);
    wait();
  }

  std::vector<Snapshot> snapshots() {
    std::vector<Snapshot> all;
    on_each([&](Replica& own) {
      all.push_back({downloaded(own.inputs, kWeights), downloaded(own.errors, kWeights),
                     downloaded(own.targets, kValues), downloaded(own.gradients, kWeights),
                     downloaded(own.weights, kWeights)});
    });
    return all;
  }

  void finish() {
    on_each([](Replica& own) { check(cudaGraphExecDestroy(own.step)); });
    on_each([](Replica& own) { check(ncclCommDestroy(own.communicator)); });
  }

 private:
  template <class Action>
  void on_each(Action action) {
    for (Replica& own : replicas_) {
      check(cudaSetDevice(own.gpu));
      action(own);
      check(cudaGetLastError());
    }
  }

  void wait() {
    on_each([](Replica& own) { check(cudaStreamSynchronize(own.computing)); });
  }

  template <class... Pointers, class... Arguments>
  static void product(const Replica& own, void (*kernel)(Pointers...), Arguments... arguments) {
    const dim3 tiles(kSide / kTile, kSide / kTile);
    kernel<<<tiles, kProductThreads, 0, own.computing>>>(arguments...);
  }

  static void forward_pass(const Replica& own) {
    unsigned at = 0;
    for (; at + kValues < kWeights; at += kValues) {
      product(own, forward, own.inputs + at, own.rounded_weights + at, own.inputs + at + kValues);
    }
    product(own, forward_to_error, own.inputs + at, own.rounded_weights + at, own.targets,
            own.errors + at);
  }

  /// Each bucket is reduced as soon as its gradients are there, or once all are.
  void backward_pass() {
    for (unsigned layer = kLayers; layer-- != 0;) {
      const unsigned at = layer * kValues;
      on_each([&](Replica& own) {
        product(own, weight_gradient, own.errors + at, own.inputs + at, own.gradients + at);
      });
      if (overlaps_ && layer % bucket_ == 0) {
        reduce_bucket(layer);
      }
      if (layer != 0) {
        on_each([&](Replica& own) {
          product(own, backward, own.errors + at, own.rounded_weights + at, own.inputs + at,
                  own.errors + at - kValues);
        });
      }
    }
    for (unsigned layer = 0; !overlaps_ && layer < kLayers; layer += bucket_) {
      reduce_bucket(layer);
    }
  }

  void reduce_bucket(unsigned first_layer) {
    const unsigned count = std::min(bucket_, kLayers - first_layer) * kValues;
    on_each([](Replica& own) { own.order(own.computing, own.reducing); });
    check(ncclGroupStart());
    for (const Replica& own : replicas_) {
      float* const bucket = own.gradients + first_layer * kValues;
      check(
          ncclAllReduce(bucket, bucket, count, ncclFloat, ncclSum, own.communicator, own.reducing));
    }
    check(ncclGroupEnd());
  }

  void capture_step() {
    on_each([](Replica& own) {
      check(cudaStreamBeginCapture(own.computing, cudaStreamCaptureModeRelaxed));
      forward_pass(own);
    });
    backward_pass();
    on_each([&](Replica& own) {
      own.order(own.reducing, own.computing);
      update<<<kWeights / 4 / kUpdateThreads, kUpdateThreads, 0, own.computing>>>(
          own.gradients, rate_, own.weights, own.rounded_weights);
      cudaGraph_t graph = nullptr;
      check(cudaStreamEndCapture(own.computing, &graph));
      check(cudaGraphInstantiate(&own.step, graph, 0));
      check(cudaGraphDestroy(graph));
      check(cudaGraphUpload(own.step, own.computing));
    });
    wait();
  }

  bool overlaps_;
  unsigned bucket_;
  float rate_;
  std::vector<Replica> replicas_;
};

}  // namespace

int main(int count, char** words) {
  const std::string mode = count > 1 ? words[1] : "overlap";
  const auto bucket = count > 2 ? std::strtoul(words[2], nullptr, 10) : 1;
  require(count <= 3 && (mode == "serial" || mode == "overlap") && bucket >= 1 && bucket <= kLayers,
          "usage: train [serial|overlap] [1-4, the layers in a bucket]");
  int gpus = 0;
  check(cudaGetDeviceCount(&gpus));
  Trainer trainer(gpus, mode == "overlap", static_cast<unsigned>(bucket));

  const std::vector<float> weights = trainer.weights();
  check(cudaProfilerStart());
  trainer.run_step();
  check(cudaProfilerStop());
  const std::vector<Snapshot> stepped = trainer.snapshots();
  trainer.evaluate();
  const double loss = loss_of(trainer.snapshots());
  trainer.finish();

  const char* const fault = fault_in(stepped, weights, trainer.rate());
  require(fault == nullptr, fault);
  std::printf("the loss went from %.4f to %.4f\n", loss_of(stepped), loss);
  require(loss < loss_of(stepped), "it should have fallen");
  std::printf("the step is right on %d GPUs\n", gpus);
}
