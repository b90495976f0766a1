#pragma once
#include <complex>
#include <cstdint>
#include <vector>

namespace standin {

// Wide enough for an element of any type, so that each algorithm is compiled once.
using Number = std::complex<double>;

// Between real numbers these two are the real operations, in which an infinity makes no NaN of an imaginary part.
inline Number times(Number x, Number y) { return x.imag() == 0 && y.imag() == 0 ? x.real() * y.real() : x * y; }
inline Number over(Number x, Number y) { return x.imag() == 0 && y.imag() == 0 ? x.real() / y.real() : x / y; }

// A column-major matrix on the host, which starts as zeros.
struct Matrix {
  Matrix(int64_t rows, int64_t columns) : rows(rows), columns(columns), values(rows * columns) {}
  Number &operator()(int64_t row, int64_t column = 0) { return values[column * rows + row]; }
  Number operator()(int64_t row, int64_t column = 0) const { return values[column * rows + row]; }

  int64_t rows, columns;
  std::vector<Number> values;
};

template <class Formula>
Matrix tabulate(int64_t rows, int64_t columns, Formula formula) {
  Matrix result(rows, columns);
  for (int64_t column = 0; column < columns; column++) {
    for (int64_t row = 0; row < rows; row++) result(row, column) = formula(row, column);
  }
  return result;
}

inline Matrix adjoint(const Matrix &a) {
  return tabulate(a.columns, a.rows, [&](int64_t row, int64_t column) { return conj(a(column, row)); });
}

}  // namespace standin
