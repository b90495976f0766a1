// What translated kernels (C) and the driver (C++) share.
// It is compiled with every module, so it includes nothing.
#ifndef KERNEL_INTERFACE_H
#define KERNEL_INTERFACE_H

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef unsigned __int128 u128;
typedef signed char s8;
typedef short s16;
typedef int s32;
typedef long long s64;
typedef __int128 s128;
typedef float f32;
typedef double f64;

// Declared variables lie far apart, so that an overrun lands in nothing, and are no better aligned than they ask.
#define VARIABLE_SHIFT 20
#define VARIABLE_ADDRESS(index, alignment) ((((index) + 1ull) << VARIABLE_SHIFT) + (alignment))
// Added to a variable's address to make it generic.
#define GENERIC_WINDOW (1ull << 40)

enum { SPACE_GENERIC, SPACE_GLOBAL, SPACE_SHARED, SPACE_LOCAL, SPACE_CONST, SPACE_PARAM, SPACE_MASK = 7 };
enum { ACCESS_READ = 8, ACCESS_WRITE = 16, ACCESS_ORDERED = 32, ACCESS_RELEASE = 64 };
enum { ROUND_NEAREST, ROUND_ZERO, ROUND_DOWN, ROUND_UP };
enum { FORMAT_F16, FORMAT_BF16, FORMAT_F32, FORMAT_F64 };

// Why a thread gave control back.
typedef enum {
  STOP_NONE,
  STOP_EXIT,
  STOP_TRAP,
  STOP_BARRIER,
  STOP_WARP_BARRIER,
  STOP_VOTE,
  STOP_SHUFFLE_UP,
  STOP_SHUFFLE_DOWN,
  STOP_SHUFFLE_BFLY,
  STOP_SHUFFLE_IDX,
} Stop;

#ifdef __cplusplus
typedef u64 Register;
#else
typedef union {
  u8 u8;
  u16 u16;
  u32 u32;
  u64 u64;
  s8 s8;
  s16 s16;
  s32 s32;
  s64 s64;
  f32 f32;
  f64 f64;
  u16 u16x2[2];
  s16 s16x2[2];
  f32 f32x2[2];
} Register;
#endif

typedef struct {
  u32 index[3], size[3], grid[3], threads;
  void *memory;  // The driver's KernelMemory.
} Block;

typedef struct {
  Register *registers;
  const Block *block;
  u32 index[3], rank, carry;
  Stop stop;
  u32 resume, line;
  // The inputs and results of a barrier, a vote or a shuffle.
  u32 members, offered, selector, bounds, received, inRange;
} Thread;

typedef struct {
  const char *name;
  u32 space, bytes, alignment, initialBytes;
  const char *initial;
} VariableDescription;

typedef struct {
  const char *name;
  Stop (*run)(Thread *);
  u32 registerCount, parameterCount, variableCount;
  const u32 *variables;                 // Positions in the module's table, the parameters first.
  u32 maximumThreads, requiredSize[3];  // Zero if not declared.
} KernelDescription;

typedef struct {
  u32 variableCount;
  const VariableDescription *variables;
  u32 kernelCount;
  const KernelDescription *kernels;
} ModuleDescription;

#ifdef __cplusplus
extern "C" {
#else
f32 fmaf(f32, f32, f32), sqrtf(f32);
f64 fma(f64, f64, f64), sqrt(f64), rint(f64), trunc(f64), floor(f64), ceil(f64);
#endif

void *ptx_locate(Thread *thread, u64 address, u32 access, u32 bytes, u32 line);
void ptx_fence(Thread *thread);

s64 ptx_divide_signed(s64 a, s64 b);
u64 ptx_divide_unsigned(u64 a, u64 b);
s64 ptx_remainder_signed(s64 a, s64 b);
u64 ptx_remainder_unsigned(u64 a, u64 b);
u32 ptx_count_ones(u64 value);
u32 ptx_bit_length(u64 value);
u64 ptx_reverse_bits(u64 value);
u32 ptx_permute_bytes(u32 low, u32 high, u32 selectors);
u32 ptx_truth_table(u32 a, u32 b, u32 c, u32 table);
u64 ptx_extract_field(u64 value, u32 start, u32 length, u32 bits, int isSigned);
u64 ptx_insert_field(u64 field, u64 base, u32 start, u32 length);

void ptx_set_rounding(int rounding);
f32 ptx_flush(f32 value);
f64 ptx_saturate(f64 value);
f64 ptx_minimum(f64 a, f64 b, int keepsNaN);
f64 ptx_maximum(f64 a, f64 b, int keepsNaN);
// A long double holds every 64-bit integer and every float exactly, so these round only once.
u64 ptx_clamp_to_integer(long double value, u32 bits, int isSigned, u64 forNaN);
f64 ptx_round_to_format(long double value, int format, int rounding);
u16 ptx_encode_half(f64 value, int format);
f32 ptx_decode_half(u16 bits, int format);

#ifdef __cplusplus
}
#endif
#endif
