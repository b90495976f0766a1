#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/IR/Module.h>

#include "stages.h"

namespace standin {
namespace {

std::vector<const char *> clangArguments(Options options) {
  // clang-format off
  std::vector<const char *> arguments = {
      "-triple", "x86_64-linux-gnu", "-target-cpu", "x86-64-v3", "-mrelocation-model", "pic", "-pic-level", "2",
      "-x", "c++", "program_source", "-std=c++14", "-nostdsysteminc", "-nobuiltininc", "-I", COMPILER_FOLDER, "-undef",
      options.optimises ? "-O2" : "-O0", "-discard-value-names", "-disable-llvm-passes", "-disable-llvm-verifier",
      "-fno-rtti", "-relaxed-aliasing", "-ffp-contract=on", "-ferror-limit", "5", "-fno-caret-diagnostics",
      // As in MSL, a literal with no suffix is a float, and a vector is never converted implicitly.
      "-cl-single-precision-constant", "-flax-vector-conversions=none", "-fnative-half-type",
      "-Wno-everything", "-Werror=c++11-narrowing", "-Werror=unknown-attributes", "-Werror=return-type", "-Werror=vla",
      "-Werror=c++17-extensions", "-Werror=c++20-extensions", "-Werror=implicitly-unsigned-literal",
      "-fsanitize=signed-integer-overflow,shift-exponent,integer-divide-by-zero,array-bounds",
      "-fsanitize-trap=signed-integer-overflow,shift-exponent,integer-divide-by-zero,array-bounds"};
  // clang-format on
  if (options.flushesSubnormals) arguments.push_back("-fdenormal-fp-math-f32=preserve-sign");
  return arguments;
}

}  // namespace

std::unique_ptr<llvm::Module> toModule(const std::string &cpp, Options options, llvm::LLVMContext &context) {
  std::string log;
  llvm::raw_string_ostream stream(log);
  clang::CompilerInstance clang;
  clang.createDiagnostics(new clang::TextDiagnosticPrinter(stream, new clang::DiagnosticOptions));
  if (!clang::CompilerInvocation::CreateFromArgs(clang.getInvocation(), clangArguments(options),
                                                 clang.getDiagnostics()))
    throw std::runtime_error(log);
  // Again, now that the options for warnings are known.
  clang.createDiagnostics(new clang::TextDiagnosticPrinter(stream, &clang.getDiagnosticOpts()));
  clang.getPreprocessorOpts().addRemappedFile("program_source", llvm::MemoryBuffer::getMemBuffer(cpp).release());
  clang::EmitLLVMOnlyAction action(&context);
  if (!clang.ExecuteAction(action)) throw std::runtime_error(log.empty() ? "clang failed" : log);
  return action.takeModule();
}

}  // namespace standin
