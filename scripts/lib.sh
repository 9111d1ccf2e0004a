# shellcheck shell=bash
# Shared by the scripts, which source it. It leaves them in the project's root.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

fail() {
    echo "$*" >&2
    exit 1
}

as_root() {
    if [[ $EUID == 0 ]]; then "$@"; else sudo "$@"; fi
}

# Runs a command that installs something. Scripts may run side by side, but installers may not.
installing() {
    mkdir -p .cache
    { flock 9 && "$@" 9>&-; } 9>.cache/install.lock
}

# Installs whichever of these Debian packages are missing.
need_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "Not Debian or Ubuntu: assuming that the like of these is installed: $*" >&2
        return
    fi
    local package missing=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    installing as_root apt-get update
    installing as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y --no-install-recommends --no-remove "${missing[@]}"
}

# is_offered VERSION PACKAGE. Whether apt would install that version, or a later one.
is_offered() {
    local offer
    offer=$(LC_ALL=C apt-cache policy "$2" 2>/dev/null | sed -n 's/^ *Candidate: \([0-9]\)/\1/p')
    [[ -n $offer ]] && dpkg --compare-versions "$offer" ge "$1"
}

# need_first_offered VERSION PACKAGE... Installs the first that apt offers at that version or later.
need_first_offered() {
    local package
    command -v apt-get >/dev/null && installing as_root apt-get update -qq || return
    for package in "${@:2}"; do
        if is_offered "$1" "$package"; then
            need_packages "$package" ca-certificates
            return
        fi
    done
    return 1
}

libraries=(libgmp-dev libsodium-dev libssl-dev libgcrypt20-dev libgpg-error-dev libcsv-dev
    libecm-dev libunistring-dev)

need_build_packages() {
    need_packages g++ cmake make ninja-build libcli11-dev nlohmann-json3-dev "${libraries[@]}"
    if is_offered 1 libdecaf-dev; then need_packages libdecaf-dev; fi
    if [[ ! -v CXX && $(c++ -dumpversion) == 11 ]]; then # as on Ubuntu 22.04
        need_packages g++-12
        export CXX=g++-12
    fi
    command -v pkg-config >/dev/null || need_packages pkgconf
    pkg-config --atleast-version=1.0.22 libsodium || scripts/fetch-libsodium
}

need_catch2() {
    need_packages catch2
    # From version 3, the library is a package of its own.
    if is_offered 3 libcatch2-dev; then need_packages libcatch2-dev; fi
}

need_test_packages() {
    need_build_packages
    need_catch2
    need_packages valgrind jq time man-db zsh fish openssh-server \
        openssh-client git parallel acl strace util-linux fuse3 exfat-fuse exfatprogs rclone
    need_python -r tests/requirements.txt
    need_chezmoi
    need_age && return
    [[ ! -v CI ]] || fail "age could not be built, and CI may not skip the tests against it."
    echo "age could not be built, so the tests against it will be skipped. It needs Go 1.21." >&2
}

# Builds age and its plugins into .cache/age/bin, and puts that on the PATH.
need_age() {
    local version=v1.4.0 home=$PWD/.cache/age
    if [[ ! -e $home/$version ]]; then
        # From 1.21, Go fetches whichever later Go a module asks for.
        command -v go >/dev/null || need_first_offered 2:1.21~ golang-go || return
        GOBIN=$home/bin GOTOOLCHAIN=auto CGO_ENABLED=0 \
            go install "filippo.io/age/"{cmd,extra}"/...@$version" || return
        touch "$home/$version"
    fi
    PATH=$home/bin:$PATH
}

# A program that calls age, from conda-forge. Without micromamba, its one test is skipped.
need_chezmoi() {
    local home=$PWD/.cache/chezmoi
    if [[ ! -x $home/bin/chezmoi ]] && command -v micromamba >/dev/null; then
        installing micromamba create --quiet --yes --prefix "$home" --channel conda-forge chezmoi >/dev/null
    fi
    PATH=$PATH:$home/bin
}

need_clang() {
    need_packages clang lld libomp-dev libclang-rt-dev
}

# Installs Python packages into the project's own environment, and puts that on the PATH.
need_python() {
    local home=$PWD/.cache/python
    need_packages python3 python3-venv
    [[ -x $home/bin/pip ]] || installing python3 -m venv "$home"
    installing "$home/bin/pip" install --quiet --disable-pip-version-check "$@"
    PATH=$home/bin:$PATH
}

# configure PRESET [OPTION...]. CI turns warnings into errors.
configure() {
    local options
    read -ra options <<<"${PKX_CMAKE_OPTIONS:-}"
    cmake --preset "$1" --log-level=WARNING -DPKX_WERROR="${CI:-OFF}" "${options[@]}" "${@:2}" \
        >/dev/null
}

# build PRESET [TARGET...]
build() {
    local preset=$1
    shift
    configure "$preset"
    cmake --build --preset "$preset" --parallel "$(nproc)" ${1:+--target "$@"}
}

# Current releases of the libraries and of the peers, from conda-forge, in .cache/current.
need_current_releases() {
    [[ -x .cache/current/bin/gpg ]] && return
    if ! command -v micromamba >/dev/null; then
        echo "This needs micromamba on the PATH, to install current releases from conda-forge." >&2
        return 1
    fi
    micromamba create --quiet --yes --prefix "$PWD/.cache/current" --channel conda-forge \
        gnupg openssl libsodium libgcrypt-devel libgpg-error gmp ecm catch2 cli11 nlohmann_json >/dev/null
}
