#pragma once
#include <vector>

#include "context.h"
#include "kernel-interface.h"

namespace standin {

class Module;

struct Function {
  Module *module;
  const KernelDescription *kernel;
  uintptr_t handle;

  const VariableDescription &variable(u32 position) const;
  u32 bytesIn(u32 space) const;
  u32 maximumThreads() const;
};

class Module : public Resource {
 public:
  static constexpr const char *NAME = "module";
  explicit Module(const std::string &libraryFile);
  ~Module() override;
  std::string describe() const override;

  const ModuleDescription *description;
  std::vector<Function> functions;
  std::vector<std::vector<char>> contents;  // Of the global and constant variables, by their place in the table.
  std::string ptxFile;

 private:
  void *library;
};

const Function &lookUpFunction(CUfunction handle);

}  // namespace standin
