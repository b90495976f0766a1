#pragma once
#include "classes.h"

namespace standin {

struct String : Resource {
  static constexpr auto NAME = "NSString";
  std::string contents;

  const char *utf8() { return contents.c_str(); }
};

// Both are autoreleased.
id makeString(const std::string &contents);
id makeError(const std::string &description);

// Gives an error to a caller that asked for one. Returns nil.
id failWith(id *error, const std::string &description);

}  // namespace standin
