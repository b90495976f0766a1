// Makes C++ functions the methods of classes in the Objective-C runtime.
#pragma once
#include <initializer_list>

#include "object.h"

namespace standin {

using NSUInteger = unsigned long;
using NSInteger = long;

struct MTLSize {
  NSUInteger width, height, depth;
};

// Runs a call that gives zero or nil if it breaks a rule.
template <typename Body, typename Result = std::invoke_result_t<Body>>
Result call(const char *name, Body body) {
  if constexpr (std::is_void_v<Result>) {
    runCall(name, body);
  } else {
    Result result{};
    runCall(name, [&] { result = body(); });
    return result;
  }
}

template <auto function>
struct Implementation;

// A member function, which is called on the receiver's resource.
template <typename T, typename Result, typename... Arguments, Result (T::*function)(Arguments...)>
struct Implementation<function> {
  static Result run(id self, SEL selector, Arguments... arguments) {
    return call(sel_getName(selector), [&] { return (as<T>(self).get()->*function)(arguments...); });
  }
};

// A free function, which is given the receiver.
template <typename Result, typename... Arguments, Result (*function)(id, Arguments...)>
struct Implementation<function> {
  static Result run(id self, SEL selector, Arguments... arguments) {
    return call(sel_getName(selector), [&] { return function(self, arguments...); });
  }
};

struct MethodDefinition {
  // With a `+` before it for a class method.
  const char *selector;
  void *implementation;
};

template <auto function>
MethodDefinition method(const char *selector) {
  return {selector, reinterpret_cast<void *>(&Implementation<function>::run)};
}

// A method that always gives the same answer.
template <auto value>
auto always(id) {
  return value;
}

// For `+alloc` and `+new`.
template <typename T>
id allocate(id) {
  return isToFail() ? nil : own(std::make_shared<T>());
}

void defineClass(const char *name, std::initializer_list<MethodDefinition> methods, const char *parent = "NSObject");
void addMethods(Class type, std::initializer_list<MethodDefinition> methods);

// Each is beside the classes that it defines.
void defineFoundation(), defineDevice(), defineBuffer(), defineLibrary(), defineQueue(), defineEncoders(), defineMps();

bool isLoaded(const std::string &framework);

}  // namespace standin
