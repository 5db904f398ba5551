#include "tools/cuda/card/card.h"

namespace weft::cuda::card {

Path built_kernels_folder() {
  const Path beside = program_directory() / "kernels";
  return std::filesystem::exists(beside) ? beside : data_directory() / "kernels";
}

}  // namespace weft::cuda::card
