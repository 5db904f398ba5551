#pragma once

#include "models/parts/home_part.h"
#include "models/parts/link_part.h"
#include "models/parts/memory_part.h"

namespace weft {

/// The parameter that says which parts stand at a position, with all their parameters.
class PartChoice : public ExtensionChoice {
 public:
  /// Any number, on a path.
  explicit PartChoice(Position position);
  /// One, in a built-in part's place.
  PartChoice(Position position, std::string built_in);

  /// As the key `parts` of a path's own section.
  void describe(Schema& schema);
  using ExtensionChoice::describe;

  [[nodiscard]] Position position() const { return position_; }
  [[nodiscard]] bool is_empty() const { return names().empty(); }
  /// Whether it names the built-in part of its position.
  [[nodiscard]] bool is_built_in() const { return !is_empty() && names().front() == built_in_; }

 private:
  Position position_;
  std::string built_in_;
};

}  // namespace weft
