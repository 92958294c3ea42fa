# ./dev cross [BUILD]   the shipped scenes on every compiler and platform, which must agree on each hash
# shellcheck shell=bash

# Each build compiles the library as its single file, with no flag of ours but those named here.
declare -A compilers=(
    [gcc]="gcc -O2"
    [gcc-O0-scalar]="gcc -O0 -DWITS_NO_SIMD"
    [clang-sse2]="clang -O2 -DWITS_NO_AVX2"
    [clang-O0-fma]="clang -O0 -march=native"
    [arm64]="aarch64-linux-gnu-gcc -O2 -static"
    [windows]="x86_64-w64-mingw32-gcc -O1"
    [wasm]="clang -O2 --target=wasm32-wasi -msimd128 -nostdlibinc -isystem /usr/include/wasm32-wasi -Wl,-z,stack-size=1048576"
)
declare -A options=([gcc-O0-scalar]="--flush" [clang-sse2]="--threads --flush" [clang-O0-fma]="--threads"
    [arm64]="--threads --flush" [windows]="--threads")
folder=$PWD/build/cross

compile_runner() {
    local -a compiler
    read -ra compiler <<<"${compilers[$1]}"
    "${compiler[@]}" -Wall -Werror -Iinclude "$folder/wits.c" tests/cross/{runner,games}.c -lm -o "$folder/$1.exe"
}

run_runner() {
    local -a arguments
    read -ra arguments <<<"${options[$1]:-} ${names[*]}"
    cd "$folder" || return
    case $1 in
    arm64) qemu-aarch64 arm64.exe "${arguments[@]}" ;;
    windows) WINEPREFIX=$folder/../wine WINEDEBUG=-all wine windows.exe "${arguments[@]}" | tr -d '\r' ;;
    wasm) node --no-warnings --experimental-wasi-unstable-preview1 "$OLDPWD/tests/cross/wasi.mjs" wasm.exe "${arguments[@]}" ;;
    *) "./$1.exe" "${arguments[@]}" ;;
    esac
}

compare_build() {
    [[ $1 == gcc ]] || compile_runner "$1"
    while [[ ! -f $folder/reference.txt ]]; do
        [[ ! -f $folder/failed ]] || return 1
        sleep 1
    done
    (run_runner "$1") >"$folder/$1.txt"
    diff "$folder/reference.txt" "$folder/$1.txt" >&2
    echo "$1 ${options[$1]:-}: $(wc -l <"$folder/$1.txt") hashes agree"
}

make_reference() {
    if compile_runner gcc && (run_runner gcc) >"$folder/first.txt"; then
        mv "$folder/first.txt" "$folder/reference.txt"
        options[gcc]="--threads"
        compare_build gcc
    else
        touch "$folder/failed"
        return 1
    fi
}

builds=("$@")
(($#)) || builds=(arm64 windows wasm clang-sse2 gcc-O0-scalar clang-O0-fma)
need "${BUILD_PACKAGES[@]}" qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross gcc-mingw-w64-x86-64-win32 wine wine64
need_wasm

say "The same bits on ${builds[*]}"
configure build -DCMAKE_BUILD_TYPE=Release
compile build cross_prepare >/dev/null
rm -rf "$folder"
tools/amalgamate "$folder"
mapfile -t scenes < <(find scenes -name '*.yaml' | sort)
mapfile -t names < <(basename -s .yaml "${scenes[@]}")
build/cross_prepare "$folder" "${scenes[@]}"

make_reference &
running=1
for build in "${builds[@]}"; do
    if ((running >= JOBS)); then
        wait -n
        running=$((running - 1))
    fi
    compare_build "$build" &
    running=$((running + 1))
done
for ((; running > 0; running--)); do
    wait -n
done
