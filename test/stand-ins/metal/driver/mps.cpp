// Metal Performance Shaders: the product of float32 matrices.
#include "queue.h"
#include "settings.h"

namespace standin {
namespace {

struct Layout {
  size_t rows, columns, rowBytes;
};

struct MatrixDescriptor : Resource {
  static constexpr auto NAME = "MPSMatrixDescriptor";
  Layout layout;
};

id describeMatrix(id, NSUInteger rows, NSUInteger columns, NSUInteger rowBytes, uint32_t dataType) {
  constexpr uint32_t FLOAT32 = 0x10000000 | 32;
  require(dataType == FLOAT32, "the stand-in has only MPSDataTypeFloat32, not %#x", dataType);
  require(rows && columns, "a matrix of %lu by %lu is empty", rows, columns);
  require(rowBytes % sizeof(float) == 0 && rowBytes / sizeof(float) >= columns,
          "rowBytes is %lu, which is not whole elements or less than %lu columns", rowBytes, columns);
  if (isToFail()) return nil;
  auto descriptor = std::make_shared<MatrixDescriptor>();
  descriptor->layout = {rows, columns, rowBytes};
  return autorelease(own(descriptor));
}

struct Matrix : DeviceResource, Layout {
  static constexpr auto NAME = "MPSMatrix";
  std::shared_ptr<Buffer> buffer;
  size_t offset;

  size_t bytes() const { return (rows - 1) * rowBytes + columns * sizeof(float); }
  float *row(size_t index) const {
    return reinterpret_cast<float *>(buffer->region->start + offset + index * rowBytes);
  }

  bool overlaps(const Matrix &other) const {
    return buffer == other.buffer && offset < other.offset + other.bytes() && other.offset < offset + bytes();
  }

  void checkHolds(const char *role, size_t neededRows, size_t neededColumns, bool isTransposed) const {
    require(buffer != nullptr, "the %s matrix was never initialised", role);
    if (isTransposed) std::swap(neededRows, neededColumns);
    require(rows >= neededRows && columns >= neededColumns,
            "the %s matrix is %zu by %zu, and the product needs %zu by %zu", role, rows, columns, neededRows,
            neededColumns);
  }
};

// An initialiser that fails releases its receiver.
id failToInitialise(id self) {
  release(self);
  return nil;
}

id initMatrix(id self, id bufferObject, NSUInteger offset, id descriptor) {
  auto matrix = as<Matrix>(self);
  auto buffer = as<Buffer>(bufferObject);
  require(!matrix->buffer, "the matrix is already initialised");
  static_cast<Layout &>(*matrix) = as<MatrixDescriptor>(descriptor)->layout;
  require(offset % sizeof(float) == 0, "the offset %lu is not whole elements", offset);
  // Apple does not say that the last row may be short.
  buffer->checkRange(offset, matrix->rows * matrix->rowBytes);
  if (isToFail()) return failToInitialise(self);
  matrix->belongTo(*buffer);
  matrix->buffer = buffer;
  matrix->offset = offset;
  return self;
}

struct Product {
  bool transposesLeft, transposesRight;
  size_t rows, columns, depth;
  float alpha, beta;

  [[gnu::optimize("O3"), gnu::target("avx2")]] void compute(const Matrix &left, const Matrix &right,
                                                            const Matrix &result) const {
    std::vector<float> packed(depth * columns), sums(columns);
    for (size_t inner = 0; inner < depth; inner++)
      for (size_t column = 0; column < columns; column++)
        packed[inner * columns + column] = transposesRight ? right.row(column)[inner] : right.row(inner)[column];
    for (size_t row = 0; row < rows; row++) {
      sums.assign(columns, 0);
      float *__restrict sum = sums.data(), *output = result.row(row);
      for (size_t inner = 0; inner < depth; inner++) {
        const float factor = transposesLeft ? left.row(inner)[row] : left.row(row)[inner],
                    *terms = &packed[inner * columns];
        for (size_t column = 0; column < columns; column++) sum[column] += factor * terms[column];
      }
      for (size_t column = 0; column < columns; column++)
        output[column] = alpha * sum[column] + (beta == 0 ? 0 : beta * output[column]);
    }
  }
};

struct Multiplication : DeviceResource {
  static constexpr auto NAME = "MPSMatrixMultiplication";
  Product product;

  // Users of Metal.jl and PyTorch have reported these on M1 and M2.
  void checkTrustworthy(std::initializer_list<const Matrix *> matrices) const {
    require((product.rows + 2 * product.depth) * product.columns * sizeof(float) < size_t(1) << 31,
            "MPS is known to give NaN for a product this large");
    require(product.depth < 32767, "MPS is known to be wrong for an inner size of %zu", product.depth);
    for (const Matrix *matrix : matrices)
      require(std::max(matrix->rows, matrix->rowBytes / sizeof(float)) <= 32768,
              "MPS is known to be wrong for a side or a row stride over 32,768");
  }

  void encode(id commandsObject, id leftObject, id rightObject, id resultObject) {
    auto commands = as<CommandBuffer>(commandsObject);
    auto left = as<Matrix>(leftObject), right = as<Matrix>(rightObject), result = as<Matrix>(resultObject);
    require(device, "the multiplication was never initialised");
    traceValue("rows", product.rows);
    traceValue("columns", product.columns);
    traceValue("depth", product.depth);
    checkSameDevice(*commands);
    commands->checkEncodable();
    left->checkHolds("left", product.rows, product.depth, product.transposesLeft);
    right->checkHolds("right", product.depth, product.columns, product.transposesRight);
    result->checkHolds("result", product.rows, product.columns, false);
    checkTrustworthy({left.get(), right.get(), result.get()});
    require(!result->overlaps(*left) && !result->overlaps(*right), "the result overlaps an operand");
    for (auto &matrix : {left, right, result}) commands->use(matrix->buffer, matrix->offset, matrix->bytes());
    commands->add([=, product = product] { product.compute(*left, *right, *result); });
  }
};

id initMultiplication(id self, id device, bool transposesLeft, bool transposesRight, NSUInteger rows,
                      NSUInteger columns, NSUInteger depth, double alpha, double beta) {
  auto multiplication = as<Multiplication>(self);
  require(settings().hasMps, "MPS does not support this device");
  require(!multiplication->device, "the multiplication is already initialised");
  require(rows && columns && depth, "a product of %lu by %lu by %lu is empty", rows, depth, columns);
  if (isToFail()) return failToInitialise(self);
  multiplication->belongTo(*as<Device>(device));
  multiplication->product = {transposesLeft, transposesRight, rows, columns, depth, float(alpha), float(beta)};
  return self;
}

}  // namespace

void defineMps() {
  defineClass(MatrixDescriptor::NAME, {method<describeMatrix>("+matrixDescriptorWithRows:columns:rowBytes:dataType:")});
  defineClass(Matrix::NAME,
              {method<allocate<Matrix>>("+alloc"), method<initMatrix>("initWithBuffer:offset:descriptor:")});
  defineClass(Multiplication::NAME,
              {method<allocate<Multiplication>>("+alloc"),
               method<initMultiplication>("initWithDevice:transposeLeft:transposeRight:resultRows:resultColumns:"
                                          "interiorColumns:alpha:beta:"),
               method<&Multiplication::encode>("encodeToCommandBuffer:leftMatrix:rightMatrix:resultMatrix:")});
}

extern "C" bool MPSSupportsMTLDevice(id device) {
  return call("MPSSupportsMTLDevice", [&] { return as<Device>(device) && settings().hasMps; });
}

}  // namespace standin
