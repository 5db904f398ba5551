#include "sim/trace/accel_sim/reader/bulk_copy.h"

namespace weft::accel_sim {
namespace {

/// More than any shared memory holds.
constexpr unsigned kMostBulkBytes = (256_KiB).count();

/// The count includes elements outside a tensor's bounds, for which the line has no address.
std::vector<std::uint64_t> take_listed_elements(Fields& fields) {
  const unsigned count = fields.number("a count of elements", kMostBulkBytes);
  std::vector<std::uint64_t> elements;
  while (elements.size() < count && fields.rest().starts_with("0x")) {
    elements.push_back(fields.hex("an address in hex"));
  }
  return elements;
}

std::vector<std::uint64_t> take_chained_elements(Fields& fields) {
  constexpr std::size_t kImmediates = 2;
  std::vector<std::uint64_t> elements{fields.hex("an address in hex")};
  const unsigned count = fields.number("a count of elements", kMostBulkBytes);
  std::size_t numbers = 0;
  for (Fields ahead = fields; ahead.has_number(); ahead.integer("a difference")) {
    ++numbers;
  }
  // With elements out of bounds, only the end of the numbers shows where the differences end.
  const std::size_t listed =
      numbers >= count ? count : std::max(numbers, kImmediates) - kImmediates + 1;
  while (elements.size() < listed) {
    elements.push_back(elements.back() + fields.integer("a difference"));
  }
  elements.resize(elements.front() == 0 ? 0 : listed);
  return elements;
}

}  // namespace

std::vector<std::uint64_t> take_bulk_pieces(Fields& fields) {
  const unsigned size = fields.number("an element's size", kMostBulkBytes);
  fields.hex("an mbarrier's address in hex");
  if (fields.number("0 or 1, for multicast", 1U) != 0) {
    fields.hex("a mask of blocks in hex");
  }
  fields.integer("a count of bytes");
  fields.integer("a count of bytes out of bounds");
  const bool is_listed = fields.skip("3");
  if (!is_listed && !fields.skip("4")) {
    fields.refuse("a bulk copy's address mode, 3 or 4");
  }
  const auto elements = is_listed ? take_listed_elements(fields) : take_chained_elements(fields);
  if (elements.size() * size > kMostBulkBytes) {
    throw InputError("the bulk copy is larger than any shared memory");
  }
  std::vector<std::uint64_t> pieces;
  for (const std::uint64_t element : elements) {
    const std::uint64_t offset = element % kBulkPieceBytes;
    for (std::uint64_t done = 0; done < offset + size; done += kBulkPieceBytes) {
      if (const std::uint64_t piece = element - offset + done;
          pieces.empty() || pieces.back() != piece) {
        pieces.push_back(piece);
      }
    }
  }
  return pieces;
}

}  // namespace weft::accel_sim
