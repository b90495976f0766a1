# Sourced by each stand-in's tools.sh, after it has set $here to its own folder.

root=$(cd "$here/../../.." && pwd)
common=$root/test/stand-ins/common
cache=$root/.cache/stand-ins/${here##*/}
# Outside the checkout, so that every clone shares one download.
installed=${STAND_IN_TOOLS:-${XDG_CACHE_HOME:-${HOME:-$root}/.cache}/lanewise/${here##*/}-stand-in-tools}

# The first of the folders after $1 that holds the file $1.
folder_with() {
  local file=$1 folder
  shift
  for folder; do
    if [[ -e $folder/$file ]]; then echo "$folder" && return; fi
  done
}

# Usage: fingerprint TEXT PATH…
# A short hash of TEXT and of every file under the paths.
fingerprint() {
  local text=$1
  shift
  { echo "$text" && find "$@" -type f -print0 | LC_ALL=C sort -z | xargs -0 cat; } | sha256sum | cut -c -16
}

# Usage: build_once FOLDER COMMAND…
# Runs COMMAND unless it has already filled FOLDER. Of several processes, one builds and the others wait.
build_once() {
  local folder=$1
  shift
  if [[ -e $folder/complete ]]; then return; fi
  mkdir -p "$folder"
  {
    flock 9
    if [[ ! -e $folder/complete ]]; then
      "$@"
      touch "$folder/complete"
    fi
  } 9>"$folder/lock"
}
