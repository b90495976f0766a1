#include "factorizations.h"

#include <algorithm>

namespace standin {
namespace {

void swapRows(Matrix &a, int64_t first, int64_t second) {
  for (int64_t column = 0; column < a.columns; column++) std::swap(a(first, column), a(second, column));
}

// Multiplies the columns of `b` from `from` on by I − tau·v·vᴴ, where v is a one and what lies under a diagonal
// element.
void applyReflector(const Matrix &reflectors, int64_t at, Number tau, Matrix &b, int64_t from) {
  for (int64_t column = from; column < b.columns && tau != 0.0; column++) {
    Number sum = b(at, column);
    for (int64_t row = at + 1; row < b.rows; row++) sum += times(conj(reflectors(row, at)), b(row, column));
    sum = times(sum, tau);
    b(at, column) -= sum;
    for (int64_t row = at + 1; row < b.rows; row++) b(row, column) -= times(reflectors(row, at), sum);
  }
}

}  // namespace

void factorLu(const Operand &operand, const Operand &pivots, const Operand &info, int64_t batch) {
  auto size = [](Number value) { return std::abs(value.real()) + std::abs(value.imag()); };
  Matrix a = operand.read(), chosen(pivots.rows, 1);
  int firstZero = 0;
  for (int64_t at = 0; at < chosen.rows; at++) {
    int64_t best = at;
    for (int64_t row = at + 1; row < a.rows; row++) best = size(a(row, at)) > size(a(best, at)) ? row : best;
    chosen(at) = best + 1;
    swapRows(a, at, best);
    if (a(at, at) == 0.0) {
      if (!firstZero) firstZero = at + 1;
      continue;
    }
    for (int64_t row = at + 1; row < a.rows; row++) a(row, at) = over(a(row, at), a(at, at));
    for (int64_t column = at + 1; column < a.columns; column++) {
      for (int64_t row = at + 1; row < a.rows; row++) a(row, column) -= times(a(row, at), a(at, column));
    }
  }
  operand.write(a);
  pivots.write(chosen, batch);
  info.write(single(firstZero), batch);
}

void solveLu(const Operand &a, const Operand &pivots, const Operand &b, int64_t batch) {
  Matrix factors = a.read(), chosen = pivots.read(batch), x = b.read();
  for (int64_t row = 0; row < x.rows; row++) {
    int64_t other = chosen(row).real() - 1;
    require(other >= row && other < x.rows, "the pivots are not those of an LU factorization");
    swapRows(x, row, other);
  }
  b.write(solveTriangular(factors, Part::UPPER, false, solveTriangular(factors, Part::LOWER, true, x)));
}

void factorQr(const Operand &a, const Operand &tau) {
  Matrix factors = a.read();
  tau.write(reflect(factors));
  a.write(factors);
}

Matrix solveTriangular(const Matrix &a, Part part, bool unitDiagonal, Matrix b) {
  for (int64_t column = 0; column < b.columns; column++) {
    for (int64_t step = 0; step < b.rows; step++) {
      int64_t at = part == Part::LOWER ? step : b.rows - 1 - step;
      if (!unitDiagonal) b(at, column) = over(b(at, column), a(at, at));
      int64_t from = part == Part::LOWER ? at + 1 : 0, to = part == Part::LOWER ? b.rows : at;
      for (int64_t row = from; row < to; row++) b(row, column) -= times(a(row, at), b(at, column));
    }
  }
  return b;
}

Matrix reflect(Matrix &a) {
  Matrix tau(std::min(a.rows, a.columns), 1);
  for (int64_t at = 0; at < tau.rows; at++) {
    Number head = a(at, at);
    long double tail = 0;
    for (int64_t row = at + 1; row < a.rows; row++) tail += norm(std::complex<long double>(a(row, at)));
    if (tail == 0 && head.imag() == 0) continue;
    double beta = -std::copysign(std::sqrt(tail + norm(std::complex<long double>(head))), head.real());
    tau(at) = (beta - head) / beta;
    for (int64_t row = at + 1; row < a.rows; row++) a(row, at) = over(a(row, at), head - beta);
    a(at, at) = beta;
    applyReflector(a, at, conj(tau(at)), a, at + 1);
  }
  return tau;
}

Matrix accumulate(const Matrix &reflectors, const Matrix &tau, int64_t columns) {
  Matrix q = tabulate(reflectors.rows, columns, [](int64_t row, int64_t column) { return row == column; });
  for (int64_t at = tau.rows; at-- > 0;) applyReflector(reflectors, at, tau(at), q, at);
  return q;
}

}  // namespace standin
