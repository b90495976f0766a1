#include "jacobi.h"

#include <algorithm>
#include <numeric>

#include "../cublas/factorizations.h"

namespace standin {
namespace {

constexpr int MAXIMUM_SWEEPS = 60;
constexpr double NEGLIGIBLE = 0x1p-53;

// The unitary matrix [[cosine, sine], [−conj(sine), cosine]] that diagonalises [[first, corner], [conj(corner), last]].
struct Rotation {
  Rotation(double first, double last, Number corner) {
    double ratio = (last - first) / (2 * abs(corner));
    double tangent = std::copysign(1.0, ratio) / (std::abs(ratio) + std::hypot(1.0, ratio));
    cosine = 1 / std::hypot(1.0, tangent);
    sine = tangent * cosine * (corner / abs(corner));
    shift = tangent * abs(corner);
  }

  // As a correction to each element, which rounds less than the plain products do when the angle is small.
  void mixColumns(Matrix &a, int64_t p, int64_t q) const {
    double fall = norm(sine) / (1 + cosine);
    for (int64_t row = 0; row < a.rows; row++) {
      Number left = a(row, p), right = a(row, q);
      a(row, p) -= fall * left + conj(sine) * right;
      a(row, q) += sine * left - fall * right;
    }
  }

  double cosine, shift;
  Number sine;
};

// Visits every pair of columns until `rotate` has left them all alone.
template <class Rotate>
void sweep(int64_t columns, Rotate rotate) {
  bool changed = true;
  for (int round = 0; changed && round < MAXIMUM_SWEEPS; round++) {
    changed = false;
    for (int64_t p = 0; p < columns; p++) {
      for (int64_t q = p + 1; q < columns; q++) changed |= rotate(p, q);
    }
  }
}

// Scales by a power of two, so that squares do not overflow, and gives the exponent that undoes it.
int normalise(Matrix &a) {
  double peak = 0;
  for (Number value : a.values) peak = std::max({peak, std::abs(value.real()), std::abs(value.imag())});
  int exponent = peak == 0 ? 0 : std::ilogb(peak);
  for (Number &value : a.values) value = {std::ldexp(value.real(), -exponent), std::ldexp(value.imag(), -exponent)};
  return exponent;
}

Matrix identity(int64_t n) {
  return tabulate(n, n, [](int64_t row, int64_t column) { return row == column; });
}

template <class Key>
std::vector<int64_t> orderBy(int64_t count, Key key) {
  std::vector<int64_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](int64_t p, int64_t q) { return key(p) < key(q); });
  return order;
}

Matrix reordered(const Matrix &a, const std::vector<int64_t> &order) {
  return tabulate(a.rows, a.columns, [&](int64_t row, int64_t column) { return a(row, order[column]); });
}

Number dot(const Matrix &a, int64_t p, int64_t q) {
  Number sum = 0;
  for (int64_t row = 0; row < a.rows; row++) sum += conj(a(row, p)) * a(row, q);
  return sum;
}

}  // namespace

Eigen diagonalise(Matrix a) {
  int exponent = normalise(a);
  Matrix vectors = identity(a.rows);
  sweep(a.rows, [&](int64_t p, int64_t q) {
    if (abs(a(p, q)) <= NEGLIGIBLE * NEGLIGIBLE) return false;
    double first = a(p, p).real(), last = a(q, q).real();
    Rotation rotation(first, last, a(p, q));
    rotation.mixColumns(a, p, q);
    rotation.mixColumns(vectors, p, q);
    a(p, q) = a(q, p) = 0;
    a(p, p) = first - rotation.shift;
    a(q, q) = last + rotation.shift;
    for (int64_t at = 0; at < a.rows; at++) a(p, at) = conj(a(at, p)), a(q, at) = conj(a(at, q));
    return true;
  });
  std::vector<int64_t> order = orderBy(a.rows, [&](int64_t at) { return a(at, at).real(); });
  auto value = [&](int64_t at, int64_t) { return std::ldexp(a(order[at], order[at]).real(), exponent); };
  return {tabulate(a.rows, 1, value), reordered(vectors, order)};
}

Singular decompose(Matrix a, int64_t columnsOfU) {
  int exponent = normalise(a);
  Matrix v = identity(a.columns);
  sweep(a.columns, [&](int64_t p, int64_t q) {
    double first = dot(a, p, p).real(), last = dot(a, q, q).real();
    Number corner = dot(a, p, q);
    if (abs(corner) <= std::max(2 * NEGLIGIBLE * std::sqrt(first * last), 1e-290)) return false;
    Rotation rotation(first, last, corner);
    rotation.mixColumns(a, p, q);
    rotation.mixColumns(v, p, q);
    return true;
  });
  std::vector<int64_t> order = orderBy(a.columns, [&](int64_t at) { return -dot(a, at, at).real(); });
  a = reordered(a, order);

  // The columns are orthogonal, so their R is diagonal, and their Q is orthonormal even where they are zero.
  Matrix tau = reflect(a);
  Singular result{accumulate(a, tau, columnsOfU), Matrix(a.columns, 1), reordered(v, order)};
  for (int64_t at = 0; at < a.columns; at++) {
    double size = std::ldexp(abs(a(at, at)), exponent);
    result.values(at) = at > 0 ? std::min(size, result.values(at - 1).real()) : size;
    for (int64_t row = 0; row < a.columns && a(at, at).real() < 0; row++) result.v(row, at) *= -1;
  }
  return result;
}

}  // namespace standin
