// PoCL's own shuffles wait for the whole group, so they go wrong once two subgroups take different paths, and it cannot
// tell when a work-item misses a barrier. These built-in functions are therefore redirected to the driver.
#include <map>

#include "protocol.h"
#include "stages.h"

namespace standin {
namespace {

struct Builtin {
  Request request;
  std::string result;
  std::vector<std::string> parameters;
};

const std::map<std::string, Builtin> BUILTINS = {
    {"_Z13get_global_idj", {Request::GlobalId, "i64", {"i32"}}},
    {"_Z20get_global_linear_idv", {Request::GlobalId, "i64", {}}},
    {"_Z15get_global_sizej", {Request::GlobalSize, "i64", {"i32"}}},
    {"_Z17get_global_offsetj", {Request::GlobalOffset, "i64", {"i32"}}},
    {"_Z12get_local_idj", {Request::LocalId, "i64", {"i32"}}},
    {"_Z19get_local_linear_idv", {Request::LocalId, "i64", {}}},
    {"_Z14get_local_sizej", {Request::LocalSize, "i64", {"i32"}}},
    {"_Z23get_enqueued_local_sizej", {Request::LocalSize, "i64", {"i32"}}},
    {"_Z16get_sub_group_idv", {Request::SubgroupId, "i32", {}}},
    {"_Z22get_sub_group_local_idv", {Request::SubgroupLocalId, "i32", {}}},
    {"_Z18get_sub_group_sizev", {Request::SubgroupSize, "i32", {}}},
    {"_Z22get_max_sub_group_sizev", {Request::MaxSubgroupSize, "i32", {}}},
    {"_Z18get_num_sub_groupsv", {Request::SubgroupCount, "i32", {}}},
    {"_Z7barrierj", {Request::Barrier, "void", {"i32"}}},
    {"_Z23intel_sub_group_shuffleij", {Request::Shuffle, "i32", {"i32", "i32"}}},
    {"_Z23intel_sub_group_shufflejj", {Request::Shuffle, "i32", {"i32", "i32"}}},
    {"_Z23intel_sub_group_shufflefj", {Request::Shuffle, "float", {"float", "i32"}}},
    {"_Z27intel_sub_group_shuffle_xorij", {Request::ShuffleXor, "i32", {"i32", "i32"}}},
    {"_Z27intel_sub_group_shuffle_xorjj", {Request::ShuffleXor, "i32", {"i32", "i32"}}},
    {"_Z27intel_sub_group_shuffle_xorfj", {Request::ShuffleXor, "float", {"float", "i32"}}},
};

bool involvesOtherItems(const std::string &name) {
  for (const char *part : {"barrier", "sub_group", "work_group"})
    if (name.find(part) != name.npos) return true;
  return false;
}

std::string definition(const std::string &name, const Builtin &builtin) {
  std::string parameters, arguments, body;
  for (size_t index = 0; index < 2; index++) {
    if (index >= builtin.parameters.size()) {
      arguments += ", i32 0";
      continue;
    }
    std::string number = std::to_string(index), parameter = builtin.parameters[index] + " %parameter" + number;
    parameters += (index ? ", " : "") + parameter;
    body += "%word" + number + " = bitcast " + parameter + " to i32\n";
    arguments += ", i32 %word" + number;
  }
  // Without the fences, the optimiser would take memory that only this kernel can name to be unchanged by the call.
  std::string fence = builtin.request == Request::Barrier ? "fence seq_cst\n" : "";
  body += "%address = call spir_func i64 @_Z17get_global_offsetj(i32 1)\n%service = inttoptr i64 %address to ptr\n";
  body += fence + "%answer = call i64 %service(i32 " + std::to_string(int(builtin.request)) + arguments + ")\n" + fence;
  if (builtin.result == "void") body += "ret void";
  else if (builtin.result == "i64") body += "ret i64 %answer";
  else
    body += "%low = trunc i64 %answer to i32\n%result = bitcast i32 %low to " + builtin.result + "\nret " +
            builtin.result + " %result";
  return "define spir_func " + builtin.result + " @" + name + "(" + parameters + ") alwaysinline {\n" + body + "\n}\n";
}

void linkDefinitions(llvm::Module *module, const std::string &definitions) {
  std::string source = std::string("target triple = \"") + LLVMGetTarget(module) + "\"\ntarget datalayout = \"" +
                       LLVMGetDataLayoutStr(module) + "\"\ndeclare spir_func i64 @_Z17get_global_offsetj(i32)\n" +
                       definitions;
  auto *buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(source.data(), source.size(), "definitions");
  llvm::Module *parsed;
  char *error;
  if (LLVMParseIRInContext(LLVMGetModuleContext(module), buffer, &parsed, &error)) throw std::runtime_error(error);
  if (LLVMLinkModules2(module, parsed)) throw std::runtime_error("cannot link the stand-in's built-in functions");
}

}  // namespace

bool makeCooperative(llvm::Module *module) {
  bool cooperative = false;
  for (auto *function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function)) {
    std::string name = nameOf(function);
    if (!LLVMIsDeclaration(function) || !LLVMGetFirstUse(function) || !involvesOtherItems(name)) continue;
    if (!BUILTINS.contains(name)) throw std::runtime_error("the stand-in does not implement " + name);
    cooperative = true;
  }
  if (!cooperative) return false;

  std::string definitions;
  int count = 0;
  for (const auto &[name, builtin] : BUILTINS) {
    auto *function = LLVMGetNamedFunction(module, name.c_str());
    if (!function) continue;
    std::string replacement = "stand_in_builtin_" + std::to_string(count++);
    LLVMSetValueName2(function, replacement.data(), replacement.size());
    definitions += definition(replacement, builtin);
  }
  linkDefinitions(module, definitions);
  return true;
}

}  // namespace standin
