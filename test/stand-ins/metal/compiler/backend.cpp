#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include "protocol.h"
#include "stages.h"
#include "text.h"

namespace standin {
namespace {

constexpr unsigned THREADGROUP_SPACE = 3;

llvm::TargetMachine *createMachine(llvm::CodeGenOptLevel level) {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  std::string triple = "x86_64-linux-gnu", error;
  return llvm::TargetRegistry::lookupTarget(triple, error)
      ->createTargetMachine(triple, "x86-64-v3", "", {}, llvm::Reloc::PIC_, llvm::CodeModel::Small, level);
}

// The driver supplies each variable's memory, with guards around it.
void externaliseGroupVariables(llvm::Module &module) {
  unsigned count = 0;
  for (llvm::GlobalVariable &variable : module.globals()) {
    if (variable.getAddressSpace() != THREADGROUP_SPACE) continue;
    size_t bytes = module.getDataLayout().getTypeAllocSize(variable.getValueType());
    variable.setInitializer(nullptr);
    variable.setLinkage(llvm::GlobalValue::ExternalLinkage);
    variable.setDSOLocal(false);
    variable.setName(text("%s%zu.%u", GROUP_VARIABLE_PREFIX, bytes, count++));
  }
}

void runPasses(llvm::Module &module, const char *passes, llvm::TargetMachine *machine) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMRunPasses(llvm::wrap(&module), passes, reinterpret_cast<LLVMTargetMachineRef>(machine), options);
  LLVMDisposePassBuilderOptions(options);
}

}  // namespace

std::string toObject(llvm::Module &module, Options options) {
  static llvm::TargetMachine *quick = createMachine(llvm::CodeGenOptLevel::None);
  static llvm::TargetMachine *thorough = createMachine(llvm::CodeGenOptLevel::Less);
  llvm::TargetMachine *machine = options.optimises ? thorough : quick;
  if (module.getNamedGlobal("llvm.global_ctors"))
    throw std::runtime_error("program_source: error: a variable at program scope needs a constant initializer");
  externaliseGroupVariables(module);
  if (options.optimises)
    runPasses(module, "function(sroa),cgscc(inline),function(sroa,early-cse,simplifycfg,loop-mssa(licm))", machine);

  llvm::SmallString<0> object;
  llvm::raw_svector_ostream stream(object);
  llvm::legacy::PassManager passes;
  machine->addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::ObjectFile);
  passes.run(module);
  return object.str().str();
}

}  // namespace standin
