// Calls that fail on demand, and lost contexts.
#pragma once
#include <functional>
#include <initializer_list>
#include <string_view>
#include <type_traits>

namespace standin {

// Set during a zeModuleCreate that is to fail, which it does in its own way so as to leave a log.
inline bool isBuildToFail = false;

// Runs a call's body, unless the call is to fail or its context is lost. The arguments tell which context that is.
void runOrFail(std::string_view name, std::initializer_list<const void *> arguments, const std::function<void()> &body);

template <typename Argument>
const void *addressIn(Argument argument) {
  if constexpr (std::is_pointer_v<Argument>) return argument;
  else return nullptr;
}

}  // namespace standin
