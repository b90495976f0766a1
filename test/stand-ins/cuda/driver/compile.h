#pragma once
#include <string>

namespace standin {

struct Compilation {
  enum { READY, INVALID_PTX, UNSUPPORTED } outcome;
  std::string library;  // The path of the module as native code, if it is ready.
  std::string log;
};

// Assembles PTX with ptxas and translates it to a shared library, unless the cache already has it.
// Safe to call from several threads and processes at once.
Compilation compile(const std::string &ptx);

}  // namespace standin
