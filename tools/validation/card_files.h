// The JSON files that hold what a card did. Readers throw InputError, naming the file.
#pragma once

#include "tools/validation/calibration.h"
#include "tools/validation/measurement.h"

namespace weft::validation {

constexpr unsigned kMeasurementVersion = 1;
constexpr unsigned kReadingsVersion = 1;

std::string to_json_text(const Measurement& measurement);
Measurement read_measurement(const Path& file);

std::string to_json_text(const Readings& readings);
Readings read_readings(const Path& file);

}  // namespace weft::validation
