#!/usr/bin/env bash
# cook.sh DXPACK: times a cook of 10,000 different permutations, and then five with nothing to do.
set -euo pipefail
dxpack=$(realpath "$1")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

echo 'cbuffer Look { float4 tint; };' >look.hlsli
cat >lit.hlsl <<'HLSL'
#include "look.hlsli"
float4 main(float4 color : COLOR) : SV_Target { return color * float4(R, G, B, A) + tint; }
HLSL
values='[2, 3, 4, 5, 6, 7, 8, 9, 10, 11]'
cat >shaders.toml <<TOML
reflection = ${REFLECTION:-false}

[[shader]]
source = "lit.hlsl"
entries = { main = "ps_6_0" }
axes = { R = $values, G = $values, B = $values, A = $values }
TOML

TIMEFORMAT='%R s, with %U s of user and %S s of system time'
for _ in {0..5}; do
    time "$dxpack" cook
done
