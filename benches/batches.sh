#!/usr/bin/env bash
# Time and memory of `dxpack build` over directories of shaders, with one job and with two.
# Usage: benches/batches.sh DXPACK [COUNT...]. TMPDIR picks the file system. Needs GNU time.
set -euo pipefail
dxpack=$(realpath "$1")
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# A hundred different shaders, copied into as many folders as it takes.
mkdir "$scratch/hundred"
goldens=("$(dirname "$0")"/../tests/data/dxc/[cdghmpv]s_*.v1_*.dxil)
for golden in "${goldens[@]:0:100}"; do
    "$dxpack" extract --bitcode "$golden" -o "$scratch/hundred/$(basename "$golden" .dxil).bc"
done

for count in ${@:-10000 100000}; do
    mkdir "$scratch/in"
    for folder in $(seq $((count / 100))); do
        cp -r "$scratch/hundred" "$scratch/in/$folder"
    done
    for jobs in 1 2 1 2 1 2; do
        /usr/bin/time -f "$count shaders, $jobs jobs: %e s, %M KiB" \
            "$dxpack" build "$scratch/in" --out-dir "$scratch/out" --jobs $jobs
        rm -r "$scratch/out"
    done
    rm -r "$scratch/in"
done
