// Runs kernels on the addon's own queue and memory, for `emulated-driver.ts`. A request on the standard input is a
// command, the length of its payload and the payload. Every number is a 64-bit word.
#include <dlfcn.h>

#include <cstdio>
#include <cstring>

#include "foreign-calls.h"
#include "host-memory.h"
#include "queue.h"

namespace {

enum Command : uint64_t { kAllocate, kRelease, kUpload, kDownload, kLoad, kSubmit, kCall };
constexpr int kThreads = 3;

void reply(const void* data, size_t bytes) {
  fwrite(data, 1, bytes, stdout);
  fflush(stdout);
}

void replyAddress(const void* address) { reply(&address, sizeof address); }

// The payload is a symbol and a library's path, each ending in a zero. No path means this program.
void* load(const char* symbol) {
  const char* path = symbol + strlen(symbol) + 1;
  void* library = dlopen(*path ? path : nullptr, RTLD_NOW);
  if (library) return dlsym(library, symbol);
  fprintf(stderr, "%s\n", dlerror());
  return nullptr;
}

template <typename Float>
void gemm(char transposeA, char transposeB, int m, int n, int k, Float alpha, const Float* a, int leadingA, const Float* b,
          int leadingB, Float beta, Float* c, int leadingC) {
  for (int row = 0; row < m; row++) {
    for (int column = 0; column < n; column++) {
      Float sum = 0;
      for (int inner = 0; inner < k; inner++) {
        sum += a[transposeA == 'N' ? inner * leadingA + row : row * leadingA + inner] *
               b[transposeB == 'N' ? column * leadingB + inner : inner * leadingB + column];
      }
      Float& element = c[column * leadingC + row];
      element = alpha * sum + (beta == 0 ? 0 : beta * element);
    }
  }
}

}  // namespace

// BLAS as a compiler lays out its arguments, the last five of them on the stack.
#define DEFINE_GEMM(name, Float)                                                                                    \
  extern "C" void name(char* transposeA, char* transposeB, int* m, int* n, int* k, Float* alpha, Float* a,          \
                       int* leadingA, Float* b, int* leadingB, Float* beta, Float* c, int* leadingC) {              \
    gemm(*transposeA, *transposeB, *m, *n, *k, *alpha, a, *leadingA, b, *leadingB, *beta, c, *leadingC);            \
  }
DEFINE_GEMM(sgemm_, float)
DEFINE_GEMM(dgemm_, double)

int main() {
  HostMemory memory;
  Queue queue(kThreads, [] {});
  for (uint64_t head[2]; fread(head, sizeof head, 1, stdin) == 1;) {
    const auto [command, bytes] = head;
    std::vector<uint64_t> words(bytes / 8 + 1);
    if (fread(words.data(), 1, bytes, stdin) != bytes) return 1;
    void* address = reinterpret_cast<void*>(words[0]);
    if (command < kSubmit) queue.drain();
    switch (command) {
      case kAllocate: replyAddress(memory.allocate(words[0])); break;
      case kRelease: memory.release(address); break;
      case kUpload: memcpy(address, &words[1], bytes - 8); break;
      case kDownload: reply(address, words[1]); break;
      case kLoad: replyAddress(load(reinterpret_cast<const char*>(words.data()))); break;
      case kSubmit: queue.submit(reinterpret_cast<Queue::Task>(address), words[1], &words[2], bytes / 8 - 2, Queue::Manner::kShared); break;
      case kCall: queue.submit(foreign::performRun, words[0], &words[1], bytes / 8 - 1, Queue::Manner::kShared); break;
    }
  }
}
