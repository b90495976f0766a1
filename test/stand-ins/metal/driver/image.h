#pragma once
#include <functional>
#include <map>
#include <string>

namespace standin {

// An ELF object file, linked in memory. This takes far less time than running a linker and calling dlopen.
class Image {
 public:
  // `resolve` gives the address of each symbol that the object leaves undefined.
  Image(const std::string &object, const std::function<void *(const std::string &)> &resolve);
  Image(const Image &) = delete;
  ~Image();

  void *symbol(const std::string &name) const { return exported.at(name); }

 private:
  char *memory;
  size_t size = 0;
  std::map<std::string, void *> exported;
};

}  // namespace standin
