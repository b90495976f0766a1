// Machine code for MSL, from the cache or else from the compiler's process.
#pragma once
#include <chrono>
#include <memory>
#include <vector>

#include "../compiler/protocol.h"
#include "execution/region.h"
#include "image.h"

namespace standin {

class Kernel {
 public:
  // Throws a Violation with the build log if the source is invalid.
  explicit Kernel(std::string source);

  std::string name, hash;
  KernelInterface interface;
  Entry entry;
  // Whether it has barriers or shuffles.
  bool isCooperative = false;
  std::vector<Region *> groupVariables;

  // Most kernels run too briefly to repay optimisation, so one is optimised only once it has run for about as long as
  // that takes.
  void addRunningTime(std::chrono::nanoseconds time);

  // Writes the source beside the compiled file, for a report to point at. Returns where.
  std::string saveSource() const;

 private:
  std::string source, path;
  std::unique_ptr<Image> image;
  std::chrono::nanoseconds runningTime{};
  bool isOptimised = false;

  void load(const std::string &file);
  void *resolve(const std::string &symbol);
};

}  // namespace standin
