# ./dev bench [NAME]    one benchmark beside its peer, or all of them
# shellcheck shell=bash

mapfile -t known < <(find bench -name 'bench_*' | sed -E 's/.*bench_([a-z]+)\..*/\1/' | sort)
names=("${known[@]}")
if (($#)); then
    if [[ " ${known[*]} " != *" $1 "* ]]; then
        echo "There is no benchmark '$1'. There are: ${known[*]}" >&2
        exit 2
    fi
    names=("$1")
    shift
fi

need "${BENCH_PACKAGES[@]}"
configure build/bench -DCMAKE_BUILD_TYPE=Release -DWITS_TESTS=ON -DWITS_BENCHMARKS=ON
compile build/bench "${names[@]/#/bench_}" >&2
for name in "${names[@]}"; do
    say "$name"
    "build/bench/bench/bench_$name" "$@"
done
