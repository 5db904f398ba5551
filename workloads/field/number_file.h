// Users' numbers: text with one field element a line, in ordinary (not Montgomery) form.
#pragma once

#include "sim/core/files.h"
#include "workloads/field/reference.h"

namespace weft {
class Schema;
}

namespace weft::field {

/// Reads decimal or 0x hex numbers, of which there must be at least one. Throws InputError, with
/// the file and line.
class NumberFile {
 public:
  NumberFile(Path path, Field field);

  [[nodiscard]] const std::vector<Element>& values() const { return values_; }
  /// Throws InputError at the first number of either file that the other has no partner for.
  void require_same_length(const NumberFile& other) const;

 private:
  Path path_;
  std::vector<Element> values_;
  std::vector<std::size_t> lines_;  ///< Of each value.
};

enum class NumberFormat { Decimal, Hex };

/// The settings `output` and `output_format`.
struct NumberOutput {
  Path path;
  NumberFormat format = NumberFormat::Decimal;

  void describe(Schema& schema);
};

/// Writes one number a line. Nothing may be added after `finish`.
class NumberWriter {
 public:
  NumberWriter(OutputFile& file, NumberFormat format) : file_(file), format_(format) {}

  void add(const Element& value);
  void finish() { file_.write(text_); }

 private:
  OutputFile& file_;
  NumberFormat format_;
  std::string text_;
};

}  // namespace weft::field
