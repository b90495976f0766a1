#include "kernel.h"

#include <fstream>
#include <sstream>

#include "execution/compiler-process.h"
#include "execution/work-items.h"
#include "report.h"
#include "settings.h"

namespace standin {
namespace {

using namespace std::chrono_literals;

CompilerProcess compilerProcess;

[[gnu::destructor]] void stopCompiler() { compilerProcess.stop(); }

uint32_t shuffleXor(uint32_t value, uint32_t mask) { return shuffle(value, currentWorkItem() % SIMD_WIDTH ^ mask); }

bool failsSpuriously() {
  static unsigned attempts = 0;
  return ++attempts % 3 == 0;
}

// One kernel runs at a time, so all can share the memory for a variable of one size and number.
Region &groupVariable(const std::string &symbol) {
  static auto &regions = *new std::map<std::string, Region>;
  size_t bytes = std::stoul(symbol.substr(sizeof GROUP_VARIABLE_PREFIX - 1));
  return regions.try_emplace(symbol, bytes, 16).first->second;
}

}  // namespace

Kernel::Kernel(std::string text) : source(std::move(text)) {
  hash = hashOf(source);
  if (!settings().modulesFolder.empty()) std::ofstream(settings().modulesFolder + "/" + hash + ".metal") << source;
  path = COMPILER_FOLDER "/kernels/" + hash + (settings().flushesSubnormals ? FLUSHING_SUFFIX : "");
  load(path);
  auto *described = static_cast<const KernelInterface *>(image->symbol("stand_in_interface"));
  interface = *described;
  name = static_cast<const char *>(described->name);
}

void Kernel::addRunningTime(std::chrono::nanoseconds time) {
  runningTime += time;
  if (isOptimised || runningTime < 15ms + 1us * source.size()) return;
  isOptimised = true;
  load(path + OPTIMISED_SUFFIX);
}

std::string Kernel::saveSource() const {
  std::ofstream(path + ".metal") << source;
  return path + ".metal";
}

void Kernel::load(const std::string &file) {
  if (access(file.c_str(), F_OK) != 0) {
    std::string log = compilerProcess.compile(COMPILER_FOLDER, source, file);
    if (!log.empty()) throw Violation{log + " (in " + saveSource() + ")"};
  }
  std::ostringstream object;
  object << std::ifstream(file).rdbuf();
  groupVariables.clear();
  image = std::make_unique<Image>(object.str(), [&](const std::string &symbol) { return resolve(symbol); });
  entry = reinterpret_cast<Entry>(image->symbol("stand_in_entry"));
}

void *Kernel::resolve(const std::string &symbol) {
  static const auto &cooperative = *new std::map<std::string, void *>{
      {"__stand_in_barrier", reinterpret_cast<void *>(waitAtBarrier)},
      {"__stand_in_shuffle", reinterpret_cast<void *>(shuffle)},
      {"__stand_in_shuffle_xor", reinterpret_cast<void *>(shuffleXor)},
  };
  if (cooperative.contains(symbol)) {
    isCooperative = true;
    return cooperative.at(symbol);
  }
  if (symbol == "__stand_in_fails_spuriously") return reinterpret_cast<void *>(failsSpuriously);
  if (symbol.starts_with(GROUP_VARIABLE_PREFIX)) return groupVariables.emplace_back(&groupVariable(symbol))->start;
  // LLVM turns some operations into calls to the C library.
  void *address = dlsym(RTLD_DEFAULT, symbol.c_str());
  require(address, "undefined symbol %s", symbol.c_str());
  return address;
}

}  // namespace standin
