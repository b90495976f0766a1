// What Apple's Objective-C runtime has and GCC's lacks, and the loading of frameworks.
#include <objc/message.h>

#include <set>

#include "classes.h"

// Saves the registers that can hold arguments, finds the method, and jumps to it with the stack as it was.
asm(R"(
  .pushsection .text
  .globl objc_msgSend
  .type objc_msgSend, @function
objc_msgSend:
  .irp name, rdi, rsi, rdx, rcx, r8, r9
    push %\name
  .endr
  sub $72, %rsp
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
    movsd %xmm\number, 8*\number(%rsp)
  .endr
  call findMethod
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
    movsd 8*\number(%rsp), %xmm\number
  .endr
  add $72, %rsp
  .irp name, r9, r8, rcx, rdx, rsi, rdi
    pop %\name
  .endr
  jmp *%rax
  .popsection
)");

namespace standin {
namespace {

auto &loadedFrameworks = *new std::set<std::string>;

bool isClass(id object) { return class_isMetaClass(object_getClass(object)); }

id refuseMessage(id receiver, SEL selector) {
  runCall(sel_getName(selector), [&] {
    require(receiver, "a message to nil");
    require(false, "unrecognized selector sent to %s%s", isClass(receiver) ? "the class " : "a ",
            object_getClassName(receiver));
  });
  return nil;
}

}  // namespace

void addMethods(Class type, std::initializer_list<MethodDefinition> methods) {
  for (auto [selector, implementation] : methods) {
    bool isForClass = *selector == '+';
    // GCC's runtime wants an encoding of the types, but reads it only to forward a message.
    class_addMethod(isForClass ? object_getClass(id(type)) : type, sel_registerName(selector + isForClass),
                    IMP(implementation), "@@:");
  }
}

void defineClass(const char *name, std::initializer_list<MethodDefinition> methods, const char *parent) {
  Class type = objc_allocateClassPair(objc_getClass(parent), name, 0);
  addMethods(type, methods);
  objc_registerClassPair(type);
}

bool isLoaded(const std::string &framework) { return loadedFrameworks.contains(framework); }

extern "C" {

[[gnu::visibility("hidden"), gnu::used]] void *findMethod(id receiver, SEL selector) {
  bool responds = receiver && class_respondsToSelector(object_getClass(receiver), selector);
  return responds ? reinterpret_cast<void *>(objc_msg_lookup(receiver, selector))
                  : reinterpret_cast<void *>(refuseMessage);
}

id objc_retain(id object) {
  if (object) runCall("objc_retain", [&] { retain(object); });
  return object;
}

void objc_release(id object) {
  if (!object) return;
  runCall("objc_release", [&] {
    traceValue("class", object_getClassName(object));
    release(object);
  });
}

void *objc_autoreleasePoolPush() { return call("objc_autoreleasePoolPush", pushPool); }

void objc_autoreleasePoolPop(void *pool) {
  runCall("objc_autoreleasePoolPop", [&] { popPool(pool); });
}

void standInLoadFramework(const char *name) {
  runCall("dlopen", [framework = std::string(name)] {
    traceValue("framework", framework);
    if (loadedFrameworks.empty()) defineFoundation();
    if (!loadedFrameworks.insert(framework).second) return;
    if (framework == "MetalPerformanceShaders") defineMps();
    if (framework == "Metal")
      for (auto define : {defineDevice, defineBuffer, defineLibrary, defineQueue, defineEncoders}) define();
  });
}

}  // extern "C"
}  // namespace standin
