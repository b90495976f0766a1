# Sourced by the scripts beside it. Finds each tool, leaving its variable empty if it is missing.

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
source "$here/../common/tools.sh"

# Newer loaders need a newer libstdc++ than Debian 12's, which would have to be preloaded into every process.
# PoCL is pinned because the driver calls the functions that it generates.
packages=(level-zero-1.29 pocl-cpu-7.1 libllvmspirv19-19 spirv-tools-2024)

find_tools() {
  cxx_compiler=$(command -v c++ || true)
  headers=$(folder_with level_zero/ze_ddi.h "$installed/debian/usr/include" /usr/include)
  libraries=$installed/lib
  local package
  for package in "${packages[@]}"; do
    compgen -G "$installed/conda-meta/$package[.-]*" >/dev/null || libraries=
  done
}

# Prints why the stand-in cannot be built, or nothing.
missing_tool() {
  if [[ $(uname -sm) != "Linux x86_64" ]]; then echo "it runs only on Linux for x86-64"
  elif ! grep -qw avx2 /proc/cpuinfo; then echo "it needs a CPU with AVX2"
  elif [[ -z $cxx_compiler ]]; then echo "it needs c++"
  elif ! command -v flock >/dev/null; then echo "it needs flock, from util-linux"
  elif [[ -z $libraries ]]; then echo "the loader or PoCL is missing; run test/stand-ins/oneapi/install-tools"
  elif [[ -z $headers ]]; then echo "the Level Zero headers are missing; run test/stand-ins/oneapi/install-tools"
  fi
}

find_tools
