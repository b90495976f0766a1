#include "object.h"

#include <unistd.h>

#include <map>
#include <unordered_map>
#include <vector>

namespace standin {
namespace {

struct References {
  std::shared_ptr<Resource> resource;
  pid_t thread;
  size_t owned = 1, pooled = 0;
};

struct Pool {
  uintptr_t token;
  std::vector<id> objects;
};

auto &liveObjects = *new std::unordered_map<id, References>;
// By thread. They outlive their threads, so that one left open is found at exit.
auto &pools = *new std::map<pid_t, std::vector<Pool>>;
// Set once an object has been reported, so that each leak is reported once.
constexpr pid_t REPORTED = 0;

pid_t thisThread() {
  thread_local pid_t thread = gettid();
  return thread;
}

References &referencesTo(id object) {
  auto found = liveObjects.find(object);
  if (found == liveObjects.end()) throw Violation{text("use of a dead %s", object_getClassName(object))};
  return found->second;
}

void dropIfUnreferenced(id object) {
  References &references = liveObjects.at(object);
  if (references.owned || references.pooled) return;
  // The object's memory is kept, so that its address is never reused and its class can still be named.
  std::shared_ptr<Resource> resource = std::move(references.resource);
  liveObjects.erase(object);
  resource->abandon();
}

void reportLeaksWhere(const std::function<bool(const References &)> &isDue) {
  std::map<std::string, size_t> counts;
  for (auto &[object, references] : liveObjects) {
    if (!references.owned || references.thread == REPORTED || !isDue(references)) continue;
    counts[object_getClassName(object)]++;
    references.thread = REPORTED;
  }
  std::string list;
  for (auto &[name, count] : counts) list += text("%s%zu %s", list.empty() ? "" : ", ", count, name.c_str());
  if (!list.empty()) report("leaked " + list);
}

// Apple's runtime pops the pools that a thread leaves. On the main thread, one left open is a mistake.
struct PoolsOfThread {
  ~PoolsOfThread() {
    if (thisThread() == getpid()) return;
    runCall("pthread_exit", [] {
      for (auto &stack = pools[thisThread()]; !stack.empty();) popPool(reinterpret_cast<void *>(stack.back().token));
    });
  }
};

[[gnu::destructor]] void judgeAtExit() {
  runCall("exit", [] {
    reportLeaksWhere([](auto &) { return true; });
    for (auto &[thread, stack] : pools) require(stack.empty(), "%zu autorelease pool(s) never popped", stack.size());
  });
}

}  // namespace

id own(std::shared_ptr<Resource> resource, Class type) {
  id object = class_createInstance(type, 0);
  liveObjects[object] = {std::move(resource), thisThread()};
  return object;
}

id autorelease(id object) {
  References &references = referencesTo(object);
  require(references.owned, "over-release of a %s", object_getClassName(object));
  references.owned--;
  references.pooled++;
  std::vector<Pool> &stack = pools[thisThread()];
  if (stack.empty()) report(text("a %s was autoreleased with no pool on this thread", object_getClassName(object)));
  else stack.back().objects.push_back(object);
  return object;
}

void retain(id object) { referencesTo(object).owned++; }

void release(id object) {
  auto found = liveObjects.find(object);
  require(found != liveObjects.end() && found->second.owned, "over-release of a %s", object_getClassName(object));
  found->second.owned--;
  dropIfUnreferenced(object);
}

void *pushPool() {
  static uintptr_t lastToken = 0;
  thread_local PoolsOfThread popsAtEnd;
  pools[thisThread()].push_back({lastToken += 16});
  return reinterpret_cast<void *>(lastToken);
}

void popPool(void *pool) {
  std::vector<Pool> &stack = pools[thisThread()];
  require(!stack.empty() && stack.back().token == uintptr_t(pool), "unbalanced pools: not this thread's innermost");
  std::vector<id> objects = std::move(stack.back().objects);
  stack.pop_back();
  for (; !objects.empty(); objects.pop_back()) {
    liveObjects.at(objects.back()).pooled--;
    dropIfUnreferenced(objects.back());
  }
}

Resource &liveResource(id object) { return *referencesTo(object).resource; }

void reportLeaks(const Resource *device) {
  // Strings, options and descriptors have no device, so they go with their thread's last one.
  bool isLast = true;
  for (auto &[object, references] : liveObjects)
    if (references.resource->device == references.resource.get() && references.thread == thisThread()) isLast = false;
  reportLeaksWhere([&](const References &references) {
    const Resource *owner = references.resource->device;
    return owner ? owner == device : isLast && references.thread == thisThread();
  });
}

}  // namespace standin
