# ./dev fuzz [SECONDS] [TARGET]...  libFuzzer on the readers (containers, scenes, text), 600 s each
# shellcheck shell=bash

folder=build/fuzz

seed_containers() {
    "$folder/tests/formats_write" "$1"
}

seed_scenes() {
    cp scenes/{doors,jumps}.yaml scenes/{senses,characters}/*.yaml tests/formats/village.yaml "$1"
}

seed_text() {
    printf 'type octile\nheight 3\nwidth 4\nmap\n....\n.@T.\n..S.\n' >"$1/grid"
    printf '# x,y,right,left\n0,0,4,4\n30,0,4,4\n40,20,5,3\n30,40,4,4\n0,40,4,4\n-9,20,4,4\n' >"$1/track"
    printf 'Scores\r\n\r\nname;kills\r\n;1/s\r\n"a ""b""";1.234,5\r\nJos\xe9;NA\r\n' >"$1/table"
    iconv -f UTF-8 -t UTF-16 "$1/track" >"$1/track16"
    iconv -f UTF-8 -t UTF-32 "$1/grid" >"$1/grid32"
}

seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]})) || targets=(containers scenes text)
need "${TEST_PACKAGES[@]}" clang llvm
need "libclang-rt-$(clang -dumpversion | cut -d. -f1)-dev"
configure "$folder" -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS="-O1 -g1" -DWITS_TESTS=ON \
    -DWITS_SANITIZE=address,undefined,float-cast-overflow,fuzzer-no-link
compile "$folder" formats_write "${targets[@]/#/fuzz_}"

# A corpus grows from run to run. An input that fails is left in the folder: give it to the target to see it again.
for target in "${targets[@]}"; do
    say "Fuzzing $target for $seconds s"
    mkdir -p "$folder/corpus/$target"
    "seed_$target" "$folder/corpus/$target"
    CMOCKA_TEST_ABORT=1 "$folder/tests/fuzz/fuzz_$target" "$folder/corpus/$target" -max_total_time="$seconds" \
        -timeout=60 -artifact_prefix="$folder/$target-" -verbosity=0 -print_final_stats=1
done
