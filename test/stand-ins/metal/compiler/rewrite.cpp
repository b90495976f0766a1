#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <array>
#include <bit>
#include <cmath>
#include <map>

#include "stages.h"
#include "text.h"

namespace standin {
namespace {

constexpr unsigned BUFFER_LIMIT = 31;

// In terms of the entry's variables.
const std::map<llvm::StringRef, std::string> POSITIONS = {
    {"threadgroup_position_in_grid", "__group"},
    {"threadgroups_per_grid", "__groupCount"},
    {"threads_per_threadgroup", "__groupSize"},
    {"thread_position_in_threadgroup", "__item"},
    {"thread_index_in_threadgroup", "__item"},
    {"thread_position_in_grid", "__group * __groupSize + __item"},
    {"simdgroup_index_in_threadgroup", "__item / 32"},
    {"thread_index_in_simdgroup", "__item % 32"},
    {"threads_per_simdgroup", "32u"},
};

using Match = llvm::SmallVector<llvm::StringRef, 8>;

[[noreturn]] void reject(const std::string &reason) { throw std::runtime_error("program_source: error: " + reason); }

void replaceAll(std::string &source, const std::string &from, const std::string &to) {
  for (size_t at = 0; (at = source.find(from, at)) != std::string::npos; at += to.size())
    source.replace(at, from.size(), to);
}

// C++ gives no address space to a local variable, but does to a static one.
void makeGroupVariablesStatic(std::string &source) {
  static const llvm::Regex declaration("^[ \t]*(alignas\\([0-9]+\\) +)?(threadgroup [^*&=;]*;)");
  for (size_t at = 0; (at = source.find("threadgroup ", at)) != std::string::npos; at++) {
    size_t start = source.find_last_of("\n;{", at) + 1;
    Match match;
    llvm::StringRef line = llvm::StringRef(source).slice(start, source.find('\n', at));
    if (!declaration.match(line, &match) || match[2].data() != &source[at]) continue;
    source.insert(at, "static ");
    at += sizeof "static";
  }
}

// A literal costs clang far less than a call to a template, and math functions are full of these.
std::string withFloatLiterals(const std::string &source, size_t from) {
  constexpr std::string_view CALL = "as_type<float>(0x";
  std::string result;
  size_t copied = 0;
  for (size_t at = from; (at = source.find(CALL, at)) != std::string::npos; at += CALL.size()) {
    char *end;
    uint64_t bits = std::strtoul(&source[at + CALL.size()], &end, 16);
    float value = std::bit_cast<float>(uint32_t(bits));
    if (bits > UINT32_MAX || std::strncmp(end, "u)", 2) != 0 || !std::isfinite(value)) continue;
    result.append(source, copied, at - copied).append(text("(%.8ef)", value));
    copied = end + 2 - source.data();
  }
  return result.append(source, copied);
}

// Most kernels need few parts of metal_stdlib, and parsing the rest would be a third of the work.
std::string partsToInclude(const std::string &source) {
  std::string definitions;
  auto has = [&](const char *word) { return source.find(word) != std::string::npos; };
  if (has("atomic")) definitions += "#define __WITH_ATOMICS\n";
  if (has("simd_") || has("_barrier")) definitions += "#define __WITH_GROUPS\n";
  if (std::ranges::any_of(std::array{"atomic", "min", "max(", "abs", "mulhi", "popcount", "clz", "ctz"}, has))
    definitions += "#define __WITH_INTEGERS\n";
  return definitions + "#line 1\n";
}

struct Signature {
  uint32_t buffers = 0, writableBuffers = 0;
  std::string arguments;

  void add(llvm::StringRef parameter) {
    static const llvm::Regex form("^(.*[ *&])[A-Za-z_0-9]+ *\\[\\[([a-z_]+)(\\(([0-9]+)\\))?]]$");
    Match match;
    if (!form.match(parameter, &match)) reject("the parameter '" + parameter.str() + "' needs one attribute");
    if (!arguments.empty()) arguments += ", ";
    llvm::StringRef type = match[1].trim(), attribute = match[2];
    if (attribute == "buffer" && !match[4].empty()) return addBuffer(type, std::stoul(match[4].str()));
    if (!POSITIONS.contains(attribute)) reject("unknown attribute '" + attribute.str() + "'");
    type.consume_front("const ");
    if (type != "uint" && type != "ushort") reject("'" + attribute.str() + "' must be a uint or a ushort");
    arguments += POSITIONS.at(attribute);
  }

  void addBuffer(llvm::StringRef type, unsigned index) {
    if (index >= BUFFER_LIMIT) reject("'buffer' attribute parameter is out of bounds: must be between 0 and 30");
    if (buffers >> index & 1) reject(text("buffer %u is declared twice", index));
    if (!type.contains("device ") && !type.contains("constant "))
      reject(text("buffer %u must be in the device or the constant address space", index));
    buffers |= 1u << index;
    if (!type.contains("const")) writableBuffers |= 1u << index;
    std::string pointee = type.take_front(type.find_first_of("*&")).str();
    arguments += text("%s(%s *)__buffers[%u]", type.contains('&') ? "*" : "", pointee.c_str(), index);
  }
};

}  // namespace

std::string toCpp(std::string source) {
  replaceAll(source, "#pragma METAL fp contract", "#pragma clang fp contract");
  makeGroupVariablesStatic(source);
  if (source.find("long long") != std::string::npos) reject("'long long' is not supported in Metal");

  size_t keyword = source.find("kernel void "), open = source.find('(', keyword), body = source.find('{', open);
  if (body == std::string::npos || source.find("kernel void ", body) != std::string::npos)
    reject("the stand-in takes exactly one 'kernel void' function");
  llvm::StringRef whole = source;
  std::string name = whole.slice(keyword + sizeof "kernel void", open).trim().str();
  Match parameters;
  whole.slice(open + 1, source.rfind(')', body)).trim().split(parameters, ',', -1, false);
  Signature signature;
  for (llvm::StringRef parameter : parameters) signature.add(parameter.trim());

  unsigned maxThreads = 0;
  constexpr char LIMIT[] = "[[max_total_threads_per_threadgroup(";
  size_t limit = source.rfind(LIMIT, keyword);
  if (limit != std::string::npos) maxThreads = std::atoi(&source[limit + sizeof LIMIT - 1]);
  if (limit != std::string::npos && !maxThreads) reject("'max_total_threads_per_threadgroup' must be positive");
  for (size_t at = std::min(limit, keyword); (at = source.find("[[", at)) < body;) {
    size_t length = source.find("]]", at) + 2 - at;
    source.replace(at, length, length, ' ');
  }

  return partsToInclude(source) + withFloatLiterals(source, body) +
         text(
             "\nextern \"C\" const struct { uint numbers[3]; char name[%zu]; } stand_in_interface = "
             "{{%uu, %uu, %uu}, \"%s\"};\n",
             name.size() + 1, signature.buffers, signature.writableBuffers, maxThreads, name.c_str()) +
         "extern \"C\" void stand_in_entry(void *const *__buffers, uint __group, uint __groupCount, uint __groupSize,\n"
         "                                 uint __item, uint __end) {\n"
         "  for (; __item != __end; __item++) ::" +
         name + "(" + signature.arguments + ");\n}\n";
}

}  // namespace standin
