#include "foundation.h"

namespace standin {
namespace {

struct Error : Resource {
  static constexpr auto NAME = "NSError";
  std::string description;

  id localizedDescription() { return makeString(description); }
};

bool respondsToSelector(id self, SEL selector) {
  if (!class_isMetaClass(object_getClass(self))) liveResource(self);
  return class_respondsToSelector(object_getClass(self), selector);
}

id stringWithUtf8(id, const char *contents) {
  require(contents, "the C string is null");
  return isToFail() ? nil : makeString(contents);
}

}  // namespace

id makeString(const std::string &contents) {
  auto string = std::make_shared<String>();
  string->contents = contents;
  return autorelease(own(string));
}

id makeError(const std::string &description) {
  auto error = std::make_shared<Error>();
  error->description = description;
  return autorelease(own(error));
}

id failWith(id *error, const std::string &description) {
  if (error) *error = makeError(description);
  return nil;
}

void defineFoundation() {
  defineClass("NSObject",
              {method<respondsToSelector>("respondsToSelector:"), method<respondsToSelector>("+respondsToSelector:")},
              "Object");
  defineClass(String::NAME, {method<stringWithUtf8>("+stringWithUTF8String:"), method<&String::utf8>("UTF8String")});
  defineClass(Error::NAME, {method<&Error::localizedDescription>("localizedDescription")});
}

}  // namespace standin
