// Preloaded into every program of a run. Opens the libraries beside it in place of macOS's.
#include <dlfcn.h>

#include <climits>
#include <cstdio>
#include <cstring>

namespace {

constexpr const char *PATHS[] = {
    "/usr/lib/libobjc.A.dylib",
    "/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics",
    "/System/Library/Frameworks/Metal.framework/Metal",
    "/System/Library/Frameworks/MetalPerformanceShaders.framework/MetalPerformanceShaders",
};

using Open = void *(*)(const char *, int);

[[gnu::noinline]] void *openStandIn(Open open, const char *path, int flags) {
  Dl_info self;
  dladdr(PATHS, &self);
  char replacement[PATH_MAX];
  int folderLength = std::strrchr(self.dli_fname, '/') - self.dli_fname;
  std::snprintf(replacement, sizeof replacement, "%.*s%s", folderLength, self.dli_fname, std::strrchr(path, '/'));
  return open(replacement, flags);
}

}  // namespace

extern "C" void *dlopen(const char *path, int flags) noexcept {
  auto open = reinterpret_cast<Open>(dlsym(RTLD_NEXT, "dlopen"));
  for (const char *known : PATHS)
    if (path && std::strcmp(path, known) == 0) return openStandIn(open, path, flags);
  // This must compile to a jump: dlopen searches the run path of whichever library it will return to.
  return open(path, flags);
}
