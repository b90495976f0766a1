# Sourced by the scripts beside it. Finds each tool, leaving its variable empty if it is missing.

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
source "$here/../common/tools.sh"
toolkit=${CUDA_HOME:-/usr/local/cuda}

find_tools() {
  node=$(command -v node || true)
  c_compiler=$(command -v cc || true)
  cxx_compiler=$(command -v c++ || true)
  bundler=$root/node_modules/.bin/tsdown
  # All come from one place, since the libraries' headers include others of the toolkit.
  headers=$(folder_with cublas_v2.h "$installed"/targets/*/include "$toolkit/include")
  grep -qs 'define CUDA_VERSION 13' "$headers/cuda.h" || headers=
  [[ -e $headers/cusolverDn.h && -e $headers/cufft.h ]] || headers=
  nccl_headers=$(folder_with nccl.h "$installed/nccl" "$toolkit/include" /usr/include)
  ptxas=$(folder_with ptxas "$installed/bin" "$toolkit/bin")
  ptxas=${ptxas:+$ptxas/ptxas}
}

# Prints why the stand-in cannot be built, or nothing.
missing_tool() {
  if [[ $(uname -s) != Linux ]]; then echo "it runs only on Linux"
  elif [[ -z $node ]]; then echo "node is not on PATH"
  elif [[ -z $c_compiler || -z $cxx_compiler ]]; then echo "it needs cc and c++"
  elif ! command -v flock >/dev/null; then echo "it needs flock, from util-linux"
  elif [[ ! -x $bundler ]]; then echo "the dependencies are not installed; run pnpm install"
  elif [[ -z $ptxas ]]; then echo "ptxas is missing; run test/stand-ins/cuda/install-tools"
  elif [[ -z $headers ]]; then echo "headers of CUDA 13 are missing; run test/stand-ins/cuda/install-tools"
  elif [[ -z $nccl_headers ]]; then echo "nccl.h is missing; run test/stand-ins/cuda/install-tools"
  fi
}

find_tools
