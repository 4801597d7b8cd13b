// The reference: every stage on one core, a frame at a time.
#pragma once

#include "detector.hpp"

namespace h2rg {

class sequential {
public:
  /// `known` must outlive it.
  sequential(const layout &shape, const pattern &reads, const calibration &known);

  /// Takes the frames of one integration after another. After the last of each, `result` is that integration's.
  void add_frame(const std::uint16_t *raw);
  const slope_image &result() const { return result_; }

private:
  void measure_columns();
  void measure_rows();
  void add_row(std::uint32_t y, std::uint16_t earlier, bool starts_group, bool ends_group);

  layout shape_;
  pattern reads_;
  const calibration &known_;
  settings with_;
  std::uint32_t frames_seen_ = 0;

  std::vector<std::uint16_t> frame_, counts_;
  std::vector<std::int32_t> column_drifts_, row_drifts_;
  std::vector<std::uint32_t> side_sums_, group_, sums_, highs_, lows_, offsets_;
  std::vector<std::uint8_t> doubts_;
  slope_image result_;
};

} // namespace h2rg
