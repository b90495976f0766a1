#include <spirv-tools/libspirv.h>

#include "stages.h"

namespace standin {

void validate(const std::string &spirv) {
  static spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_2);
  spv_diagnostic diagnostic = nullptr;
  auto *words = reinterpret_cast<const uint32_t *>(spirv.data());
  if (spvValidateBinary(context, words, spirv.size() / sizeof *words, &diagnostic) == SPV_SUCCESS) return;
  std::string message = diagnostic ? diagnostic->error : "the module is invalid";
  spvDiagnosticDestroy(diagnostic);
  throw std::runtime_error("spirv-val: " + message);
}

}  // namespace standin
