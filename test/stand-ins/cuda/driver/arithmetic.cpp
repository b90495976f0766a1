// The PTX arithmetic that is more than one C expression.
#include <algorithm>
#include <cfenv>
#include <cfloat>
#include <cmath>

#include "kernel-interface.h"
#include "poison.h"

static_assert(LDBL_MANT_DIG >= 64, "conversions need a long double that holds any 64-bit integer");

namespace {

struct Format {
  int fractionBits, maximumExponent;
  int minimumExponent() const { return 1 - maximumExponent; }
};
constexpr Format FORMATS[] = {{10, 15}, {7, 127}, {23, 127}, {52, 1023}};

u64 lowBits(u32 count) { return count >= 64 ? ~0ull : (1ull << count) - 1; }

}  // namespace

// PTX leaves division by zero unspecified.
s64 ptx_divide_signed(s64 a, s64 b) { return b == 0 ? standin::POISON : b == -1 ? -u64(a) : a / b; }
u64 ptx_divide_unsigned(u64 a, u64 b) { return b == 0 ? standin::POISON : a / b; }
s64 ptx_remainder_signed(s64 a, s64 b) { return b == 0 ? standin::POISON : b == -1 ? 0 : a % b; }
u64 ptx_remainder_unsigned(u64 a, u64 b) { return b == 0 ? standin::POISON : a % b; }

u32 ptx_count_ones(u64 value) { return __builtin_popcountll(value); }
u32 ptx_bit_length(u64 value) { return value ? 64 - __builtin_clzll(value) : 0; }

u64 ptx_reverse_bits(u64 value) {
  u64 reversed = 0;
  for (int bit = 0; bit < 64; bit++) reversed = reversed << 1 | (value >> bit & 1);
  return reversed;
}

u32 ptx_permute_bytes(u32 low, u32 high, u32 selectors) {
  u64 bytes = u64(high) << 32 | low;
  u32 result = 0;
  for (int position = 0; position < 4; position++, selectors >>= 4) {
    u8 byte = bytes >> 8 * (selectors & 7);
    bool spreadsSign = selectors & 8;
    result |= u32(spreadsSign ? u8(s8(byte) >> 7) : byte) << 8 * position;
  }
  return result;
}

u32 ptx_truth_table(u32 a, u32 b, u32 c, u32 table) {
  u32 result = 0;
  for (int row = 0; row < 8; row++) {
    if (table >> row & 1) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  }
  return result;
}

u64 ptx_extract_field(u64 value, u32 start, u32 length, u32 bits, int isSigned) {
  if (length == 0) return 0;
  u64 mask = start < bits ? lowBits(std::min(length, bits - start)) : 0;
  u64 field = start < bits ? value >> start & mask : 0;
  bool negative = isSigned && value >> (std::min(start + length, bits) - 1) & 1;
  return negative ? field | ~mask : field;
}

u64 ptx_insert_field(u64 field, u64 base, u32 start, u32 length) {
  if (start >= 64) return base;
  u64 mask = lowBits(length) << start;
  return (base & ~mask) | (field << start & mask);
}

void ptx_set_rounding(int rounding) {
  constexpr int MODES[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  std::fesetround(MODES[rounding]);
}

f32 ptx_flush(f32 value) { return std::fabs(value) < FLT_MIN ? std::copysign(0.0f, value) : value; }
f64 ptx_saturate(f64 value) { return value > 0 ? std::min(value, 1.0) : 0; }

f64 ptx_minimum(f64 a, f64 b, int keepsNaN) {
  if (std::isunordered(a, b)) return keepsNaN ? NAN : std::isnan(a) ? b : a;
  return a < b || (a == b && std::signbit(a)) ? a : b;
}

f64 ptx_maximum(f64 a, f64 b, int keepsNaN) {
  if (std::isunordered(a, b)) return keepsNaN ? NAN : std::isnan(a) ? b : a;
  return a > b || (a == b && !std::signbit(a)) ? a : b;
}

u64 ptx_clamp_to_integer(long double value, u32 bits, int isSigned, u64 forNaN) {
  if (std::isnan(value)) return forNaN;
  u64 highest = lowBits(isSigned ? bits - 1 : bits);
  s64 lowest = isSigned ? ~highest : 0;
  if (value >= highest) return highest;
  if (value <= lowest) return lowest;
  return isSigned ? u64(s64(value)) : u64(value);
}

f64 ptx_round_to_format(long double value, int formatIndex, int rounding) {
  if (value == 0 || !std::isfinite(value)) return value;
  Format format = FORMATS[formatIndex];
  int unitExponent = std::max(std::ilogb(value), format.minimumExponent()) - format.fractionBits;
  long double units = std::ldexp(std::fabs(value), -unitExponent);
  bool nearest = rounding == ROUND_NEAREST;
  bool away = rounding == (value < 0 ? ROUND_DOWN : ROUND_UP);
  long double size = std::ldexp(nearest ? std::rint(units) : away ? std::ceil(units) : std::trunc(units), unitExponent);
  long double largest = std::ldexp(2 - std::ldexp(1.0L, -format.fractionBits), format.maximumExponent);
  if (size > largest) size = nearest || away ? INFINITY : largest;
  return std::copysign(size, value);
}

// The value must already be one that the format holds.
u16 ptx_encode_half(f64 value, int formatIndex) {
  if (std::isnan(value)) return 0x7fff;
  Format format = FORMATS[formatIndex];
  u16 sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isinf(value)) return sign | (2 * format.maximumExponent + 1) << format.fractionBits;
  int exponent = value == 0 ? format.minimumExponent() : std::max(std::ilogb(value), format.minimumExponent());
  // A normal number's leading one carries into the exponent field.
  int significand = std::ldexp(std::fabs(value), format.fractionBits - exponent);
  return sign | (((exponent - format.minimumExponent()) << format.fractionBits) + significand);
}

f32 ptx_decode_half(u16 bits, int formatIndex) {
  Format format = FORMATS[formatIndex];
  int field = (bits & 0x7fff) >> format.fractionBits, fraction = bits & lowBits(format.fractionBits);
  f32 size = fraction ? NAN : INFINITY;
  if (field <= 2 * format.maximumExponent) {
    int significand = field ? fraction + (1 << format.fractionBits) : fraction;
    size = std::ldexp(f64(significand), std::max(field, 1) - format.maximumExponent - format.fractionBits);
  }
  return bits & 0x8000 ? -size : size;
}
