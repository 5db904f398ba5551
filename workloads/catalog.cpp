#include "workloads/catalog.h"

#include "workloads/aes/aes_workload.h"
#include "workloads/field/field_workload.h"
#include "workloads/ntt/ntt_workload.h"
#include "workloads/r1cs/r1cs_workload.h"

namespace weft {
namespace {

template <class Kind>
std::unique_ptr<Workload> make_workload() {
  return std::make_unique<Kind>();
}

constexpr std::array kCatalog{
    WorkloadKind{"aes", "AES encryption, as a pipeline of stages or as one fused kernel",
                 make_workload<aes::AesWorkload>},
    WorkloadKind{"field", "Element-wise arithmetic in BN254's prime fields",
                 make_workload<field::FieldWorkload>},
    WorkloadKind{"ntt", "Number-theoretic transforms over BN254's scalar field",
                 make_workload<ntt::NttWorkload>},
    WorkloadKind{"r1cs", "Checks a circom witness against its circuit's constraints",
                 make_workload<r1cs::R1csWorkload>},
};

}  // namespace

std::span<const WorkloadKind> workload_catalog() { return kCatalog; }

}  // namespace weft
