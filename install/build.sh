# shellcheck shell=bash
# Functions that install missing packages and build Waymark. Sourced from the root of the checkout.

# shellcheck disable=SC2034 # The scripts that source this file use it.
BUILD_PACKAGES=(
  g++ cmake ninja-build pkg-config poppler-utils protobuf-compiler
  cppzmq-dev libabsl-dev libboost-date-time-dev libcld2-dev libcli11-dev libcurl4-openssl-dev libfmt-dev
  libgumbo-dev libicu-dev libprotobuf-dev libpugixml-dev libsimdjson-dev libsodium-dev libsqlite3-dev
  libstemmer-dev libsystemd-dev libtomlplusplus-dev libxapian-dev libxxhash-dev libzmq3-dev libzstd-dev nlohmann-json3-dev zlib1g-dev
)

fail() {
  echo "$0: $*" >&2
  exit 1
}

is_installed() {
  # Debian's flavours of libcurl's headers exclude each other, and any of them will do.
  local names=("$1")
  [[ $1 == libcurl4-* ]] && names=(libcurl4-{openssl,gnutls}-dev)
  [[ $(dpkg-query --show --showformat '${db:Status-Abbrev}' "${names[@]}" 2>/dev/null) =~ [ih]i\  ]]
}

# The only step that needs root.
need_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get, so its equivalents of these must be installed: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "ask an administrator to run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# need_program PROGRAM PACKAGE...
need_program() {
  command -v "$1" >/dev/null || need_packages "${@:2}"
}

# Its arguments are for CMake.
build() {
  need_program node nodejs
  need_program npm npm ca-certificates
  (($(node --print 'parseInt(process.versions.node)') >= 18)) || fail "Node.js 18 or later is needed"
  local installed=extension/node_modules/.installed-lock.json
  if ! cmp --silent extension/package-lock.json "$installed"; then
    npm --prefix extension ci --include=dev --no-audit --no-fund
    cp extension/package-lock.json "$installed"
  fi
  npm --prefix extension run --silent build

  [[ -f build/CMakeCache.txt ]] || set -- -G Ninja "$@"
  cmake -S . -B build --log-level=WARNING "$@"
  cmake --build build --parallel "$(nproc)"
}
