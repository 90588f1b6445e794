#!/bin/sh
# Installs the programs that the tests drive, where this machine has a way to.
# A program that stays missing is not an error here: its tests skip and say why.
set -u
cd "$(dirname "$0")/.." || exit 1

has() { command -v "$1" >/dev/null 2>&1; }

# Whether a compiler has a library of its own.
links() { [ -f "$("$1" -print-file-name="$2" 2>/dev/null)" ]; }

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

packages=""
has gcc || packages="$packages gcc libc6-dev"
has g++ || packages="$packages g++"
has clang || packages="$packages clang"
has cmake || packages="$packages cmake"
has ninja || packages="$packages ninja-build"
has gdb || packages="$packages gdb"
has clang-format || packages="$packages clang-format"
links clang "libclang_rt.asan-$(uname -m).a" || links clang libclang_rt.asan.a ||
    packages="$packages libclang-rt-dev"
has arm-none-eabi-gcc || packages="$packages gcc-arm-none-eabi"
links arm-none-eabi-gcc rdimon.specs || packages="$packages libnewlib-arm-none-eabi"
[ -d /usr/include/newlib/c++ ] || packages="$packages libstdc++-arm-none-eabi-dev"
has qemu-system-arm || packages="$packages qemu-system-arm"
has avr-gcc || packages="$packages gcc-avr avr-libc"
has simavr || packages="$packages simavr"
has ip || [ -x /usr/sbin/ip ] || packages="$packages iproute2"
[ -f /usr/include/kissfft/kiss_fftr.h ] || packages="$packages libkissfft-dev"

if [ -n "$packages" ]; then
    if has apt-get && { [ "$(id -u)" = 0 ] || has sudo; }; then
        echo "Installing with apt-get, as root:$packages"
        as_root apt-get update -qq
        # shellcheck disable=SC2086
        as_root env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends $packages >/dev/null ||
            echo "Could not install:$packages"
    else
        echo "Cannot install without apt-get and root:$packages"
    fi
fi

programs=""
for program in act actionlint prettier; do
    has "$program" || [ -x ".tools/bin/$program" ] || programs="$programs $program"
done

if [ -n "$programs" ]; then
    for conda in micromamba mamba conda ""; do
        has "$conda" && break
    done
    if [ -n "$conda" ]; then
        echo "Installing from conda-forge into .tools with $conda:$programs"
        [ -d .tools/conda-meta ] && verb=install || verb=create
        # shellcheck disable=SC2086
        "$conda" "$verb" -y -q -p "$PWD/.tools" --override-channels -c conda-forge $programs \
            >/dev/null || echo "Could not install:$programs"
    else
        echo "Cannot install without micromamba, mamba or conda:$programs"
    fi
fi
