// What JavaScript cannot do for itself. `../src/addon.ts` documents each function.
#include "library-functions.h"
#include "memory-functions.h"
#include "queue-functions.h"

namespace {

template <auto function>
void offer(Napi::Object exports, const char* name, State* state) {
  exports[name] = Napi::Function::New<function>(exports.Env(), name, state);
}

Napi::Value create(Call call) {
  Napi::Env env = call.Env();
  auto exports = Napi::Object::New(env);
  auto* state = new State();
  state->env = env;
  env.AddCleanupHook(
      [](State* ended) {
        ended->handles.clear(ended->env);
        delete ended;
      },
      state);
  exports["noteFailure"] = Napi::Number::New(env, reinterpret_cast<uintptr_t>(noteFailure));
  offer<watch>(exports, "watch", state);
  offer<forget>(exports, "forget", state);
  offer<sweep>(exports, "sweep", state);
  offer<allocate>(exports, "allocate", state);
  offer<release>(exports, "release", state);
  offer<preferHugePages>(exports, "preferHugePages", state);
  offer<bytesInProcess>(exports, "bytesInProcess", state);
  offer<trimHeap>(exports, "trimHeap", state);
  offer<copyNow>(exports, "copyNow", state);
  offer<addressOf>(exports, "addressOf", state);
  offer<libraryAt>(exports, "libraryAt", state);
  offer<openLibrary>(exports, "openLibrary", state);
  offer<symbol>(exports, "symbol", state);
  offer<bind>(exports, "bind", state);
  offer<view>(exports, "view", state);
  offer<textAt>(exports, "textAt", state);
  offer<isOnlyQueue>(exports, "isOnlyQueue", state);
  offer<callOnce>(exports, "callOnce", state);
  offer<addLastCall>(exports, "addLastCall", state);
  offer<beginCalls>(exports, "beginCalls", state);
  offer<expectHandle>(exports, "expectHandle", state);
  offer<settleHandle>(exports, "settleHandle", state);
  offer<makeLastCall>(exports, "makeLastCall", state);
  offer<removeLastCall>(exports, "removeLastCall", state);
  offer<start>(exports, "start", state);
  offer<submit>(exports, "submit", state);
  offer<submitCalls>(exports, "submitCalls", state);
  offer<callNow>(exports, "callNow", state);
  offer<copy>(exports, "copy", state);
  offer<stage>(exports, "stage", state);
  offer<mark>(exports, "mark", state);
  offer<delegate>(exports, "delegate", state);
  offer<drain>(exports, "drain", state);
  offer<drainBriefly>(exports, "drainBriefly", state);
  offer<isIdle>(exports, "isIdle", state);
  offer<resize>(exports, "resize", state);
  offer<stop>(exports, "stop", state);
  return exports;
}

Napi::Object initialise(Napi::Env env, Napi::Object exports) {
  // Node unloads an addon with the last worker that used it, and what is kept here for the whole process would go too.
  Dl_info self;
  if (dladdr(reinterpret_cast<void*>(initialise), &self)) dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  exports["create"] = Napi::Function::New<create>(env, "create");
  return exports;
}

}  // namespace

NODE_API_MODULE(lanewise, initialise)
