#pragma once
#include <functional>
#include <optional>

namespace standin {

struct Fault {
  int signal;
  const void *address;
};

// Runs code that may touch a guard page or divide by zero. A fault abandons it, without running destructors.
std::optional<Fault> catchFault(const std::function<void()> &body);

}  // namespace standin
