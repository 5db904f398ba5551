#include "tools/cuda/launcher/jit.h"

#include <fmt/format.h>

#include "sim/core/error.h"
#include "sim/core/text.h"
#include "sim/os/scratch_folder.h"
#include "sim/os/tool_output.h"
#include "tools/cuda/launcher/toolkit.h"

namespace weft::cuda::launcher {
namespace {

std::string target_flag(unsigned architecture, bool is_specific) {
  return fmt::format("-arch=sm_{}{}", architecture, is_specific ? "a" : "");
}

void write_input(const Path& path, std::span<const std::byte> bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

JitResult make_cubin(const std::string& tool, std::vector<std::string> arguments,
                     const Path& folder) {
  const Path program = find_tool(tool);
  arguments.insert(arguments.end(), {"-o", "result.cubin"});
  JitResult result;
  try {
    output_of_tool(program, std::move(arguments), folder);
    result.cubin = read_bytes(folder / "result.cubin");
  } catch (const InputError&) {
    // The log says why.
  }
  result.log = read_text(folder / (tool + ".err"), 1_GiB);
  return result;
}

}  // namespace

bool is_specific_ptx(std::string_view ptx) {
  for (const std::string_view line : split(ptx, '\n')) {
    if (line.starts_with(".target")) {
      const auto parts = words(line.substr(0, line.find(',')));
      return parts.size() > 1 && parts[1].ends_with('a');
    }
  }
  return false;
}

JitResult compile_ptx(std::string_view ptx, unsigned architecture, std::vector<std::string> flags) {
  const ScratchFolder scratch;
  ptx = ptx.substr(0, ptx.find('\0'));
  write_input(scratch.path() / "input.ptx", std::as_bytes(std::span{ptx}));
  flags.insert(flags.end(), {target_flag(architecture, is_specific_ptx(ptx)), "input.ptx"});
  return make_cubin("ptxas", std::move(flags), scratch.path());
}

JitResult link_code(std::span<const LinkInput> inputs, unsigned architecture, bool is_specific) {
  const ScratchFolder scratch;
  std::vector<std::string> arguments{target_flag(architecture, is_specific)};
  for (const LinkInput& input : inputs) {
    arguments.push_back(fmt::format("input{}.{}", arguments.size(), input.extension));
    write_input(scratch.path() / arguments.back(), input.bytes);
  }
  return make_cubin("nvlink", std::move(arguments), scratch.path());
}

}  // namespace weft::cuda::launcher
