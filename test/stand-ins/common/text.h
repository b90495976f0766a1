#pragma once
#include <cstdarg>
#include <cstdio>
#include <string>

namespace standin {

[[gnu::format(printf, 1, 2)]] inline std::string text(const char *format, ...) {
  char buffer[1024];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(buffer, sizeof buffer, format, arguments);
  va_end(arguments);
  return buffer;
}

}  // namespace standin
