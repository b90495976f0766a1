// cuFFT's plans, and their execution out of place.
#include <cufft.h>

#include <bit>

#include "../operands/library-handle.h"
#include "transform.h"

namespace standin {
namespace {

using Lengths = std::vector<int64_t>;

// The input or the output of a plan.
struct Side {
  Lengths lengths, embedding;
  int64_t stride, distance;

  // Where an element lies in the embedding, from its place among the lengths. Both are row-major.
  int64_t embed(int64_t index) const {
    int64_t place = 0, step = 1;
    for (size_t axis = lengths.size(); axis-- > 0; step *= embedding[axis]) {
      place += index % lengths[axis] * step;
      index /= lengths[axis];
    }
    return place;
  }
  int64_t count() const {
    int64_t product = 1;
    for (int64_t length : lengths) product *= length;
    return product;
  }
  Operand at(const char *name, Type type, const void *pointer, int64_t batches) const {
    return {name, type, reinterpret_cast<uint64_t>(pointer), embed(count() - 1) + 1, 1, stride, 0, batches, distance};
  }
};

struct Plan : LibraryHandle {
  static constexpr const char *NAME = "cuFFT plan";
  std::string describe() const override { return text("cuFFT plan %#zx", handle); }

  Lengths lengths;  // Empty until the plan is made.
  cufftType type;
  Side input, output;
  int64_t batches = 0, workElements = 0;
  bool allocatesWork = true;
  void *workArea = nullptr;
};

Plan &planOf(cufftHandle handle) { return lookUp<Plan>(reinterpret_cast<void *>(intptr_t(handle))); }

bool isFromReal(cufftType type) { return type == CUFFT_R2C || type == CUFFT_D2Z; }
bool isToReal(cufftType type) { return type == CUFFT_C2R || type == CUFFT_Z2D; }

Type complexOf(cufftType type) {
  if (type == CUFFT_C2C || type == CUFFT_R2C || type == CUFFT_C2R) return Type::COMPLEX64;
  require(type == CUFFT_Z2Z || type == CUFFT_D2Z || type == CUFFT_Z2D, "unknown type of transform");
  return Type::COMPLEX128;
}

cufftResult fftCall(const char *name, const std::string &arguments, std::function<void()> body) {
  switch (call(name, arguments, body)) {
    case CUDA_SUCCESS: return CUFFT_SUCCESS;
    case CUDA_ERROR_INVALID_VALUE: return CUFFT_INVALID_VALUE;
    case CUDA_ERROR_OUT_OF_MEMORY: return CUFFT_ALLOC_FAILED;
    case CUDA_ERROR_UNKNOWN: return CUFFT_INTERNAL_ERROR;
    case CUDA_ERROR_INVALID_HANDLE: return CUFFT_INVALID_PLAN;
    default: return CUFFT_EXEC_FAILED;
  }
}

// Without an embedding the data are packed, and the stride and the distance are ignored.
Side sideOf(Lengths lengths, bool isHalved, const long long *embedding, int64_t stride, int64_t distance) {
  if (isHalved) lengths.back() = lengths.back() / 2 + 1;
  Side side{lengths, lengths, 1};
  side.distance = side.count();
  if (!embedding) return side;
  require(stride > 0 && distance > 0, "strides and distances must be positive");
  for (size_t axis = 0; axis < lengths.size(); axis++)
    require(embedding[axis] >= lengths[axis], "an embedding is smaller than the data in it");
  return {lengths, Lengths(embedding, embedding + lengths.size()), stride, distance};
}

void completeSpectrum(std::vector<Number> &values) {
  size_t length = values.size();
  require(values[0].imag() == 0 && (length % 2 || values[length / 2].imag() == 0),
          "the input is not Hermitian, so the result is undefined");
  for (size_t at = 1; 2 * at < length; at++) values[length - at] = conj(values[at]);
}

cufftResult execute(const char *name, cufftType type, cufftHandle handle, void *from, void *to, int sign) {
  return fftCall(name, text("plan=%#x direction=%d", handle, sign), [&] {
    Plan &plan = planOf(handle);
    require(!plan.lengths.empty(), "the plan has not been made");
    require(plan.type == type, "the plan is for another type of transform");
    require(sign == CUFFT_FORWARD || sign == CUFFT_INVERSE, "unknown direction");
    require(plan.allocatesWork || plan.workArea || !plan.workElements, "the plan has no work area");
    Type complex = complexOf(type);
    require((uint64_t(from) | uint64_t(to)) % bytesOf(complex) == 0, "even real data must be aligned as complex data");
    Operand input = plan.input.at("the input", isFromReal(type) ? realOf(complex) : complex, from, plan.batches);
    Operand output = plan.output.at("the output", isToReal(type) ? realOf(complex) : complex, to, plan.batches);
    Access access{
        {}, {output}, {vectorAt("the work area", complex, plan.workArea, plan.workArea ? plan.workElements : 0)}};
    // A transform to real numbers always overwrites its input.
    (isToReal(type) ? access.scratch : access.reads).push_back(input);

    std::vector<Transform> transforms;
    for (int64_t length : plan.lengths) transforms.emplace_back(length, sign);
    plan.enqueue(name, access, plan.batches, [=, &plan](int64_t batch) {
      Side whole{plan.lengths, plan.lengths};
      Side inputInWhole{plan.input.lengths, plan.lengths}, outputInWhole{plan.output.lengths, plan.lengths};
      Matrix source = input.read(batch), result = output.read(batch);
      std::vector<Number> values(whole.count());
      for (int64_t at = 0; at < plan.input.count(); at++) values[inputInWhole.embed(at)] = source(plan.input.embed(at));
      if (isToReal(type)) completeSpectrum(values);
      for (int64_t axis = plan.lengths.size(), step = 1; axis-- > 0; step *= plan.lengths[axis]) {
        for (size_t outer = 0; outer < values.size(); outer += step * plan.lengths[axis]) {
          for (int64_t inner = 0; inner < step; inner++) transforms[axis].apply(&values[outer + inner], step);
        }
      }
      for (int64_t at = 0; at < plan.output.count(); at++)
        result(plan.output.embed(at)) = values[outputInWhole.embed(at)];
      output.write(result, batch);
    });
  });
}

}  // namespace
}  // namespace standin

using namespace standin;

cufftResult cufftCreate(cufftHandle *result) {
  return fftCall(__func__, "", [&] { *result = create<Plan>().handle; });
}

cufftResult cufftDestroy(cufftHandle handle) {
  return fftCall(__func__, text("plan=%#x", handle), [&] { planOf(handle).close(); });
}

cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream) {
  return fftCall(__func__, text("plan=%#x stream=%p", handle, stream),
                 [&] { planOf(handle).setStream(&lookUpStream(stream)); });
}

cufftResult cufftSetAutoAllocation(cufftHandle handle, int allocates) {
  return fftCall(__func__, text("plan=%#x autoAllocate=%d", handle, allocates), [&] {
    require(planOf(handle).lengths.empty(), "the plan has already been made");
    planOf(handle).allocatesWork = allocates;
  });
}

cufftResult cufftSetWorkArea(cufftHandle handle, void *area) {
  return fftCall(__func__, text("plan=%#x", handle), [&] {
    require(!planOf(handle).lengths.empty(), "the plan has not been made");
    planOf(handle).workArea = area;
  });
}

cufftResult cufftMakePlanMany64(cufftHandle handle, int rank, long long *n, long long *inembed, long long istride,
                                long long idist, long long *onembed, long long ostride, long long odist, cufftType type,
                                long long batches, size_t *workBytes) {
  std::string traced = text("plan=%#x rank=%d type=%#x batch=%lld istride=%lld idist=%lld ostride=%lld odist=%lld",
                            handle, rank, type, batches, istride, idist, ostride, odist);
  return fftCall(__func__, traced, [&] {
    Plan &plan = planOf(handle);
    require(plan.lengths.empty(), "the plan has already been made");
    require(rank >= 1 && rank <= 3, "the rank must be 1, 2 or 3");
    require(rank == 1 || !isToReal(type), "the stand-in transforms to real numbers along one axis only");
    require(batches >= 1, "the batch is empty");
    require(!inembed == !onembed, "an embedding is given for one side only");
    requireRoomToStart(CUDA_ERROR_UNKNOWN);
    Lengths lengths(n, n + rank);
    for (int64_t length : lengths) require(length >= 1, "a length is not positive");
    plan.input = sideOf(lengths, isToReal(type), inembed, istride, idist);
    plan.output = sideOf(lengths, isFromReal(type), onembed, ostride, odist);
    // Some plans need no work area, and a caller has to cope with both kinds.
    int64_t count = Side{lengths}.count();
    plan.workElements = rank == 1 && std::has_single_bit(uint64_t(count)) ? 0 : count * batches;
    *workBytes = plan.workElements * bytesOf(complexOf(type));
    plan.lengths = lengths;
    plan.type = type;
    plan.batches = batches;
  });
}

cufftResult cufftGetProperty(libraryPropertyType type, int *value) {
  return fftCall(__func__, text("type=%d", type), [&] {
    constexpr int VERSION[] = {CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH};
    require(unsigned(type) <= PATCH_LEVEL, "unknown property");
    *value = VERSION[type];
  });
}

#define DEFINE_TRANSFORMS(Real, Complex, BOTH, FROM_REAL, TO_REAL)                           \
  cufftResult cufftExec##BOTH(cufftHandle plan, Complex *input, Complex *output, int sign) { \
    return execute(__func__, CUFFT_##BOTH, plan, input, output, sign);                       \
  }                                                                                          \
  cufftResult cufftExec##FROM_REAL(cufftHandle plan, Real *input, Complex *output) {         \
    return execute(__func__, CUFFT_##FROM_REAL, plan, input, output, CUFFT_FORWARD);         \
  }                                                                                          \
  cufftResult cufftExec##TO_REAL(cufftHandle plan, Complex *input, Real *output) {           \
    return execute(__func__, CUFFT_##TO_REAL, plan, input, output, CUFFT_INVERSE);           \
  }

DEFINE_TRANSFORMS(cufftReal, cufftComplex, C2C, R2C, C2R)
DEFINE_TRANSFORMS(cufftDoubleReal, cufftDoubleComplex, Z2Z, D2Z, Z2D)
