#include "transform.h"

#include <bit>
#include <numbers>

namespace standin {
namespace {

// Exact at each quarter of a turn.
Number turn(int sign, int64_t numerator, int64_t denominator) {
  int64_t quarters = 4 * (numerator % denominator);
  double angle = std::numbers::pi_v<long double> / 2 * (quarters % denominator) / denominator;
  Number result = std::polar(1.0, angle);
  for (int64_t count = quarters / denominator; count > 0; count--) result = {-result.imag(), result.real()};
  return sign < 0 ? conj(result) : result;
}

}  // namespace

Transform::Transform(int64_t length, int sign) : length(length) {
  int64_t size = std::has_single_bit(uint64_t(length)) ? length : std::bit_ceil(uint64_t(2 * length));
  for (int64_t at = 0; at < size / 2; at++) roots.push_back(turn(sign, at, size));
  if (size == length) return;
  filter.resize(size);
  for (int64_t at = 0; at < length; at++) {
    chirp.push_back(turn(sign, at * at, 2 * length));
    filter[at] = filter[(size - at) % size] = conj(chirp[at]) / double(size);
  }
  halve(filter);
}

void Transform::halve(std::vector<Number> &values) const {
  size_t size = values.size();
  std::vector<Number> next(size);
  for (size_t span = size / 2; span > 0; span /= 2) {
    for (size_t at = 0; at < size / 2; at++) {
      size_t group = at & -span;
      Number even = values[at + group], odd = values[at + group + span] * roots[group];
      next[at] = even + odd;
      next[at + size / 2] = even - odd;
    }
    values.swap(next);
  }
}

void Transform::apply(Number *first, int64_t step) const {
  int64_t size = chirp.empty() ? length : filter.size();
  std::vector<Number> values(size);
  for (int64_t at = 0; at < length; at++) values[at] = chirp.empty() ? first[at * step] : first[at * step] * chirp[at];
  halve(values);
  if (!chirp.empty()) {
    for (int64_t at = 0; at < size; at++) values[at] *= filter[at];
    // Transforming twice reverses the order.
    halve(values);
  }
  for (int64_t at = 0; at < length; at++)
    first[at * step] = chirp.empty() ? values[at] : values[(size - at) % size] * chirp[at];
}

}  // namespace standin
