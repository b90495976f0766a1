#include "object.h"

#include "calls.h"
#include "device.h"

namespace standin {
namespace {

std::string describeChildren(const Object &object) {
  std::map<std::string, int> counts;
  for (const Object *child : object.children) counts[child->kind]++;
  std::string list;
  for (const auto &[kind, count] : counts)
    list += text("%s%d %s%s", list.empty() ? "" : ", ", count, kind.c_str(), count == 1 ? "" : "s");
  return list;
}

void reportLeaksAtExit() {
  for (const auto &[handle, object] : liveObjects()) {
    if (object->parent) continue;
    report("exit", "leaked a context" + (object->children.empty() ? "" : ", with " + describeChildren(*object)));
  }
}

}  // namespace

Object::Object(const char *kind, Object *parent) : kind(kind), parent(parent) {
  if (parent) parent->children.insert(this);
}

Object::~Object() {
  if (parent) parent->children.erase(this);
}

void Object::checkDestroyable() const {
  constexpr ze_result_t IN_USE = ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE;
  if (queuedUses) throw Violation{text("queued work still uses this %s", kind), IN_USE};
  if (!children.empty())
    throw Violation{text("leak or wrong order: this %s still has ", kind) + describeChildren(*this), IN_USE};
}

Context &contextOf(Object &object) {
  return object.parent ? contextOf(*object.parent) : static_cast<Context &>(object);
}

void checkSameContext(Object &first, Object &second) {
  if (&contextOf(first) != &contextOf(second))
    throw Violation{text("the %s and the %s belong to different contexts", first.kind, second.kind)};
}

std::map<const void *, std::unique_ptr<Object>> &liveObjects() {
  static auto *objects = new std::map<const void *, std::unique_ptr<Object>>;
  return *objects;
}

void *newHandle(std::unique_ptr<Object> object) {
  static uintptr_t serial = 0x1000'0000;
  void *handle = reinterpret_cast<void *>(serial += 16);
  liveObjects()[handle] = std::move(object);
  return handle;
}

void onContextCreate(ze_driver_handle_t driver, const ze_context_desc_t *description, ze_context_handle_t *handle) {
  checkDriver(driver);
  checkStructure(description, ZE_STRUCTURE_TYPE_CONTEXT_DESC);
  publish(handle, std::make_unique<Context>());
}

void onContextDestroy(ze_context_handle_t handle) { destroy<Context>(handle); }

// A destructor of the library runs after every atexit handler, any of which may still tear down.
[[gnu::destructor]] static void atExit() { reportLeaksAtExit(); }

}  // namespace standin
