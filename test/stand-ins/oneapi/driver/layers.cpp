#include "layers.h"

#include <dlfcn.h>
#include <level_zero/layers/zel_tracing_api.h>

#include <iostream>
#include <sstream>
#include <utility>

#include "calls.h"
#include "injection.h"
#include "report.h"

namespace standin {
namespace {

void judgeResult(const char *name, ze_result_t result) {
  if (result == ZE_RESULT_SUCCESS || callReachedDriver) return;
  if (result == ZE_RESULT_ERROR_UNSUPPORTED_FEATURE) report(name, "the stand-in does not implement this call");
  else report(name, text("the validation layer refused the call with %#x", result));
}

// Callbacks differ only in what their first parameter points to.
using Callback = void (*)(void *parameters, ze_result_t, void *tracerData, void **callData);

zel_core_callbacks_t everyCallback(Callback callback) {
  zel_core_callbacks_t callbacks;
  std::fill_n(reinterpret_cast<Callback *>(&callbacks), sizeof callbacks / sizeof callback, callback);
  return callbacks;
}

class LeakTableFilter : public std::streambuf {
  std::streambuf *original = std::cerr.rdbuf(this);
  bool sawHeading = false;
  std::string line;

  std::streamsize xsputn(const char *characters, std::streamsize count) override {
    std::string_view piece(characters, count);
    sawHeading |= piece.starts_with("Check balance of create/destroy calls");
    if (!sawHeading) return original->sputn(characters, count);
    for (char character : piece) {
      line += character;
      if (character == '\n') judge(std::exchange(line, ""));
    }
    return count;
  }

  int overflow(int code) override {
    char character = code;
    if (code != EOF) xsputn(&character, 1);
    return 0;
  }

  void judge(const std::string &row) {
    auto has = [&](const char *part) { return row.find(part) != row.npos; };
    if (has("LEAK")) {
      // It does not count a destruction that was made to return an error. The stand-in's own count does.
      if (injectionPlan() && injectionPlan()->hasFailed) return;
      std::istringstream words(row);
      std::string message = "the validation layer found a leak:";
      for (std::string word; words >> word;) message += " " + word;
      report("exit", message);
    } else if (!has("---") && !has(" |") && !has("Check balance")) {
      original->sputn(row.data(), row.size());
    }
  }
};

}  // namespace

void watchForRejectedCalls() {
  static bool watching = false;
  if (std::exchange(watching, true)) return;

  zel_core_callbacks_t before = everyCallback([](void *, ze_result_t, void *, void **) { callReachedDriver = false; });
  zel_core_callbacks_t after =
      everyCallback([](void *, ze_result_t result, void *, void **) { judgeResult("an unknown call", result); });
#define NAME_CALLBACK(table, call)                                              \
  after.table.pfn##call##Cb = [](auto *, ze_result_t result, void *, void **) { \
    judgeResult("ze" #table #call, result);                                     \
  };
  EACH_CALL(NAME_CALLBACK)

  // Never closed, so that the tracer lasts as long as the process.
  void *loader = dlopen("libze_loader.so.1", RTLD_LAZY | RTLD_NOLOAD);
#define FROM_LOADER(function) reinterpret_cast<decltype(&function)>(dlsym(loader, #function))
  zel_tracer_desc_t description{ZEL_STRUCTURE_TYPE_TRACER_EXP_DESC, nullptr, &watching};
  zel_tracer_handle_t tracer;
  if (!loader || FROM_LOADER(zelTracerCreate)(&description, &tracer) ||
      FROM_LOADER(zelTracerSetPrologues)(tracer, &before) || FROM_LOADER(zelTracerSetEpilogues)(tracer, &after) ||
      FROM_LOADER(zelTracerSetEnabled)(tracer, true))
    throw Violation{"the loader's layers are not on; use scripts/with-stand-in", ZE_RESULT_ERROR_UNINITIALIZED};
}

void watchLeakChecker() { [[maybe_unused]] static auto *filter = new LeakTableFilter; }

}  // namespace standin
