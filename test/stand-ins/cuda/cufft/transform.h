#pragma once
#include "../operands/matrix.h"

namespace standin {

// An unscaled discrete Fourier transform of one length: by halving for a power of two, and otherwise as a convolution.
class Transform {
 public:
  // `sign` is that of the exponent.
  Transform(int64_t length, int sign);
  void apply(Number *first, int64_t step) const;

 private:
  void halve(std::vector<Number> &values) const;

  int64_t length;
  std::vector<Number> roots, chirp, filter;
};

}  // namespace standin
