#include "fiber.h"

#include "region.h"

// Pushes the registers that a call must preserve, exchanges stacks, and pops them from the other.
extern "C" [[gnu::visibility("hidden")]] void switchStack(void ***saveTo, void **stack);
asm(R"(
  .pushsection .text
switchStack:
  .irp name, rbx, rbp, r12, r13, r14, r15
    push %\name
  .endr
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  .irp name, r15, r14, r13, r12, rbp, rbx
    pop %\name
  .endr
  ret
  .popsection
)");

namespace standin {

void Fiber::start(void (*body)()) {
  constexpr size_t STACK_BYTES = 1 << 20, CACHE_LINE = 64, SAVED_REGISTERS = 6;
  if (!top) {
    // Stacks that all ended on a page boundary would compete for the same few sets of the cache.
    static size_t stackCount = 0;
    char *end = (new Region(STACK_BYTES, CACHE_LINE))->start + STACK_BYTES;
    top = reinterpret_cast<void **>(end - stackCount++ * 5 % 64 * CACHE_LINE);
  }
  // Two words down, so that `body` finds the stack aligned as after a call.
  top[-2] = reinterpret_cast<void *>(body);
  paused = top - 2 - SAVED_REGISTERS;
}

void Fiber::resume() { switchStack(&caller, paused); }

void Fiber::suspend() { switchStack(&paused, caller); }

}  // namespace standin
