# Sourced by the scripts beside it. Finds each tool, leaving its variable empty if it is missing.

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
source "$here/../common/tools.sh"

# Pinned because the compiler uses clang's C++ interface, which changes with each release.
llvm_version=19

cxx_compiler=$(command -v c++ || true)
llvm=/usr/lib/llvm-$llvm_version
for file in include/clang/CodeGen/CodeGenAction.h include/llvm/IR/Module.h lib/libclang-cpp.so; do
  [[ -e $llvm/$file ]] || llvm=
done
runtime=$("${cxx_compiler:-false}" -print-file-name=libobjc.so || true)
[[ $runtime == /* ]] || runtime=

# Prints why the stand-in cannot be built, or nothing.
missing_tool() {
  if [[ $(uname -sm) != "Linux x86_64" ]]; then echo "it runs only on Linux for x86-64"
  elif ! grep -qw avx2 /proc/cpuinfo; then echo "it needs a CPU with AVX2"
  elif [[ -z $cxx_compiler ]]; then echo "it needs c++"
  elif ! command -v flock >/dev/null; then echo "it needs flock, from util-linux"
  elif [[ -z $runtime ]]; then echo "the Objective-C runtime is missing; run test/stand-ins/metal/install-tools"
  elif [[ -z $llvm ]]; then echo "clang $llvm_version's libraries are missing; run test/stand-ins/metal/install-tools"
  fi
}
