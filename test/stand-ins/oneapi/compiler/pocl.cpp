// Has PoCL link a kernel with its built-in library and generate the function that runs one group.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <memory>
#include <numeric>

#include "stages.h"

namespace standin {
namespace {

void check(cl_int status, const std::string &step) {
  if (status != CL_SUCCESS) throw std::runtime_error("PoCL: " + step + " returned " + std::to_string(status));
}

struct Pocl {
  cl_device_id device;
  cl_context context;

  explicit Pocl(const std::string &scratch) {
    setenv("OCL_ICD_VENDORS", POCL_LIBRARY, true);
    setenv("POCL_KERNELLIB_NAME", "avx2", true);
    setenv("PATH", LINKER_FOLDER, true);
    setenv("POCL_CACHE_DIR", scratch.c_str(), true);
    setenv("POCL_DEVICES", "basic", true);
    // Plain loops over the work-items compile fastest.
    setenv("POCL_WORK_GROUP_METHOD", "loops", true);
    setenv("POCL_FORCE_PARALLEL_OUTER_LOOP", "0", true);
    cl_platform_id platform;
    cl_int status;
    check(clGetPlatformIDs(1, &platform, nullptr), "clGetPlatformIDs");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr), "clGetDeviceIDs");
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
    check(status, "clCreateContext");
  }
};

std::string buildLog(cl_program program, cl_device_id device) {
  size_t size = 0;
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
  std::string log(size, '\0');
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
  return log.c_str();
}

void checkWorkgroupVariables(cl_program program, cl_device_id device, const std::vector<size_t> &sizes) {
  cl_kernel kernel;
  cl_ulong bytes = 0;
  check(clCreateKernelsInProgram(program, 1, &kernel, nullptr), "clCreateKernelsInProgram");
  clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes, nullptr);
  clReleaseKernel(kernel);
  if (bytes != std::reduce(sizes.begin(), sizes.end()))
    throw std::runtime_error("PoCL and the stand-in disagree on the kernel's Workgroup variables");
}

std::string takeLibrary(const std::string &scratch) {
  std::string library;
  for (const auto &entry : std::filesystem::recursive_directory_iterator(scratch)) {
    if (entry.path().extension() != ".so") continue;
    std::ifstream file(entry.path());
    library.assign(std::istreambuf_iterator<char>(file), {});
  }
  for (const auto &entry : std::filesystem::directory_iterator(scratch)) std::filesystem::remove_all(entry);
  if (library.empty()) throw std::runtime_error("PoCL generated no library");
  return library;
}

// The library names PoCL as a dependency, for printf alone. Loading that would bring a second LLVM into the process.
void dropDependencyOnPocl(std::string &library) {
  size_t name = library.find("libpocl.so.2");
  if (name != library.npos) std::strcpy(&library[name], "libm.so.6");
}

}  // namespace

std::string buildWithPocl(const Translation &translation, const std::string &scratch) {
  static Pocl pocl(scratch);
  auto *bitcode = reinterpret_cast<const unsigned char *>(translation.bitcode.data());
  size_t size = translation.bitcode.size();
  cl_int status;
  std::unique_ptr<_cl_program, decltype(&clReleaseProgram)> program(
      clCreateProgramWithBinary(pocl.context, 1, &pocl.device, &size, &bitcode, nullptr, &status), clReleaseProgram);
  check(status, "clCreateProgramWithBinary");
  // Two modules can give the same bitcode, and PoCL would not write a library that it remembers.
  static int buildCount = 0;
  std::string options = "-DBUILD=" + std::to_string(buildCount++);
  if (clBuildProgram(program.get(), 1, &pocl.device, options.c_str(), nullptr, nullptr) != CL_SUCCESS)
    throw std::runtime_error("PoCL: " + buildLog(program.get(), pocl.device));
  checkWorkgroupVariables(program.get(), pocl.device, translation.workgroupVariableSizes);
  // Asking for the binary is what makes PoCL generate machine code.
  check(clGetProgramInfo(program.get(), CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr), "code generation");
  std::string library = takeLibrary(scratch);
  dropDependencyOnPocl(library);
  return library;
}

}  // namespace standin
