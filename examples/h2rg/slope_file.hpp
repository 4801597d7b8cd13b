// The output of `h2rg process`: a plane of SCI and of DQ for each integration, and a picture of the first.
#pragma once

#include "ramp_file.hpp"

namespace h2rg {

class slope_file {
public:
  /// Over all integrations.
  struct totals {
    std::uint64_t saturated = 0, jumps = 0, unusable = 0;
  };

  /// `preview` may be empty.
  slope_file(const std::string &path, const std::string &preview, const ramp_file &ramp, const calibration &known);

  void add(const slope_image &fitted);

  /// Until now, neither file is at its path.
  void commit();

  const totals &counted() const { return counted_; }

private:
  layout shape_;
  orientation turned_;
  fits_output file_;
  std::optional<app::output_file> preview_;
  int science_ = 0, quality_ = 0;
  long long written_ = 0;
  totals counted_;
  std::vector<float> slopes_;
  std::vector<std::uint32_t> flags_;
};

} // namespace h2rg
