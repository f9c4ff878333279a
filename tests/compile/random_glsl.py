#!/usr/bin/env python3
"""Runs seeded random GLSL programs three ways, and compares the buffers that they leave.

    random_glsl.py DXPACK [COUNT [FIRST_SEED]]

glslang's SPIR-V, run directly on the software Vulkan driver, is the reference. The other two are
dxpack's DXIL from the source and from that SPIR-V, which half the time is optimised first. Most
results are exact, since floats hold small multiples of a quarter. Needs `glslang`, `spirv-opt`,
`spirv-val` and `dxrun` on PATH. A program that fails is left in the current folder.
"""
import random
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

# Each thread leaves exact words, and then floats that may differ by rounding.
THREADS, EXACT, RESULTS, WORDS = 8, 12, 16, 4096

PRELUDE = """#version 460
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Source { uint src[]; };
layout(binding = 1) buffer Results { uint dst[]; };
layout(binding = 5) uniform texture2D picture;
layout(binding = 6) uniform sampler nearest;
#define both sampler2D(picture, nearest)
layout(constant_id = 0) const int SCALE = 3;
const int TWICE = SCALE * 2 + 1;
const uint TABLE[] = uint[](3u, 141u, 5926u, 53u, 0u, 0xFFFFFFFFu, 97u);
struct State { uvec3 v; uint list[5]; ivec2 grid[2][3]; bool flag; mat3x2 m; };
shared uint own[8][3];
uint trail = 7u, calls;
#define thread gl_LocalInvocationIndex
#define TAME(x) clamp(floor((x) * 4.0) / 4.0, -16.0, 16.0)
uint next() { return ++calls; }
uint pick(uint x) { return x + 1u; }
uint pick(int x) { return uint(x) * 3u; }
uint pick(float x) { return uint(abs(x) * 4.0) + 5u; }
uint sum(uint list[5]) { list[0] += list[4]; return list[0] ^ list[1] * 3u ^ list[2] + list[3]; }
mat3x2 tame(mat3x2 m) { return mat3x2(TAME(m[0]), TAME(m[1]), TAME(m[2])); }
uint fold(vec2 v) { return uint(int(v.x * 4.0) * 131 + int(v.y * 4.0)); }
uint digest(State s) {
    uint all = s.v.x ^ s.v.y * 3u ^ s.v.z * 5u ^ sum(s.list) ^ uint(s.flag);
    for (int i = 0; i < 3; i++)
        all = all * 31u + uint(s.grid[0][i].x + s.grid[1][i].y * 7) + fold(s.m[i]);
    return all;
}
"""

# A capital after `$` stands for an expression of a type, and `#` for a number.
LEAVES = {
    "U": ["a", "b", "a", "b", "#u", "thread", "s.v.y", "s.list[2]", "trail", "next()", "a + TWICE"],
    "I": ["i", "i", "int(a)", "-#", "s.grid[1][2].x", "i * SCALE"],
    "B": ["s.flag", "(a < b)", "(i < 0)", "((next() & 1u) == 0u)", "true", "false"],
    "F": ["x", "x", "1.5", "-0.75", "s.m[2].y", "float(b % 9u)"],
    "V": ["s.v", "uvec3(a, b, 9)", "uvec3(a)"],
    "W": ["s.grid[0][1]", "ivec2(i, -5)"],
    "X": ["vec3(x, 2, -1.25)", "vec3(s.m[0], x)", "vec3(s.v & 7u)"],
    "M": ["s.m", "mat3x2(x)", "mat3x2(1, 2, 3, -4, x, 0.5)"],
}
FORMS = {
    "U": """($U + $U); ($U - $U); ($U * $U); ($U / ($U | 1u)); ($U % ($U % 7u + 1u)); ($U ^ $U)
        ($U | $I); ($U & $U); ($U << ($U & 31u)); ($U >> ($I & 31)); (~$U); min($U, $U); max($U, #u)
        ($B ? $U : $U); ($B ? $I : $U); uint($I); uint($B); bitCount($U) + 0u; bitfieldReverse($U)
        uint(findMSB($U)); uint(findLSB($U)); bitfieldExtract($U, $I & 15, int($U % 17u))
        bitfieldInsert($U, $U, $I & 15, int($U % 17u)); $V[$U % 3u]; $V.z; TABLE[$U % 7u]
        src[$U % 256u]; s.list[$U % 5u]; own[thread][$U % 3u]; uint(abs($F)); pick($U); pick($I)
        pick($F); sum(s.list); sum(uint[5]($U, 1u, $U, 2u, b)); ($U, $U); mix($U, $U, $B)
        packHalf2x16(abs($X.zx) + 1.0); packUnorm4x8(vec4(greaterThan($X, $X), $B))
        floatBitsToUint(abs($F) + 1.0); uint((uint64_t($U) * uint64_t($U)) >> 29)
        uint(uint16_t($U) * uint16_t($U)); uint(s.grid.length() * s.grid[0].length() + src.length())
        uint[2][3](uint[3]($U, 2u, 3u), uint[3](4u, $U, 6u))[$U & 1u][$U % 3u]""",
    "I": """int($U); ($I + $I); ($I * $I); (($I >> 1) / ($I | 1)); (($I >> 1) % ($I % 9 | 1))
        ($I % 5); ($I / 4); ($I >> ($U & 31u)); (-$I); abs($I); sign($I); clamp($I, -90, 90)
        findMSB($I); bitfieldExtract($I, $I & 15, int($U % 17u)); $W[$U & 1u]; int($F); int($B)
        s.grid[$U & 1u][$U % 3u][$U & 1u]; int(int16_t($I) >> 3); int(int64_t($I) * $I >> 32)
        int(double($F) * $I * 0.0078125); int(float16_t($F) * 2.0hf); int(determinant(mat2($M)) * 16.0)""",
    "B": """($U < $U); ($I >= $I); ($I < $U); ($F <= $F); ($U % 3u == 1u); ($B && $B); ($B || $B)
        ($B && $B); ($B || $B); ($B ^^ $B); (!$B); ($B != $B); any(greaterThan($V, $V)); bool($I & 4)
        all(notEqual($W, $W)); ($V == $V); ($M != $M); (s.list == uint[5](a, a, b, b, a)); bool($F)
        any(not(lessThanEqual($X, $X))); (s == State(s.v, s.list, s.grid, $B, s.m))""",
    "F": """TAME(x * x); tame1($F + $F); tame1($F * $F); tame1($F - $I % 8); tame1($F / 2.0); (-$F)
        floor($F); ceil($F); trunc($F); roundEven($F); fract($F); abs($F); sign($F); mod($F, 4.0)
        mod($F, -2.0); step($F, $F); tame1(mix($F, $F, 0.25)); tame1(fma($F, $F, $F)); max($F, $F)
        tame1(dot($X, $X)); $X[$U % 3u]; $M[$U % 3u][$U & 1u]; float($B); ($B ? $F : $I % 5)
        unpackHalf2x16(packHalf2x16($X.xy)).y""",
    "V": """uvec3($U, $U, #u); ($V + $V); ($V * $U); ($U - $V); $V.zxy; $V.rrg; ($V / ($V | 1u))
        ($V % 11u); ($V << 3); mix($V, $V, lessThan($V, $V)); ($B ? $V : $V); uvec3($W, $B)
        uvec3(uvec4($V, $U).wzy); min($V, $U); uvec3(abs($X))""",
    "W": """ivec2($V); ivec2($I, $F); ($W * $W); (($W >> 1) % ivec2(7, -3)); ($W >> uvec2(1, 9)); (~$W)
        abs($W); clamp($W, -9, 9); findLSB($W); ivec2($X.yz); $I.xx""",
    "X": """tame3($X * $X); tame3($X + $F); tame3(cross($X, $X)); tame3($X.xy * $M); vec3($M)
        vec3(tame3(vec3($M * $X, 1))); tame3(transpose($M) * $X.zy); step($F, $X); $X.pts
        tame3(reflect($X, $X)); faceforward($X, $X, $X); tame3(mat3($M) * $X); mod($X, 2.0)""",
    "M": """tame($M + $M); tame($M * $F); tame(mat2($M) * $M); tame($M * mat3($X, $X, $X)); (-$M)
        tame(matrixCompMult($M, $M)); tame(outerProduct($X.xy, $X)); mat3x2($X, $X); mat3x2($F)
        mat3x2(mat2(vec4($X, $F))); ($B ? $M : $M); tame($F - $M)""",
}
STATEMENTS = """a = $U; b += $U; trail = trail * 31u + $U; trail = trail * 31u + $U; result ^= $U
    i = $I; i %= $I % 6 | 1; i >>= $U & 7u; x = $F; s.v = $V; s.v.zx = $V.xy; s.v.yz += $U; s.v[$U % 3u] = $U
    s.list[$U % 5u] *= $U; s.list[next() % 5u] += $U; s.list[$U % 5u]++; b = --s.v.x + a++
    s.grid[$U & 1u][$U % 3u] = $W; s.grid[$U & 1u][$U % 3u].yx -= $W; s.grid[1] = s.grid[$U & 1u]
    s.flag = $B; s.m = $M; s.m[$U % 3u] = $X.zx; s.m[$U % 3u][$U & 1u] = $F; s.m *= mat3($X, $X, $X), s.m = tame(s.m)
    s = State($V, s.list, s.grid, $B, $M); own[thread][$U % 3u] += $U; a = b = $U; x = modf($F, s.m[1].x)
    a = uaddCarry($U, $U, s.list[1]); b = usubBorrow($U, $U, s.v.y); umulExtended($U, $U, a, s.list[3])
    imulExtended($I, $I, i, s.grid[0][0].x); x = tame1(frexp(abs($F) + 1.0, i) * 4.0); $B && (b = $U) > 9u
    b = atomicMax(own[thread][1], $U); a ^= atomicCompSwap(own[thread][2], $U & 3u, $U & 3u)"""
# These are evaluated where all threads run together.
TOGETHER = """subgroupAdd($U); subgroupInclusiveMul($U); subgroupExclusiveAdd($I); subgroupMin($I); subgroupMax($V).y
    subgroupInclusiveMin($U); subgroupExclusiveMax($I); subgroupExclusiveAnd($U); subgroupInclusiveXor($U)
    subgroupOr($B); subgroupXor($B); subgroupClusteredAdd($U, 2u); subgroupClusteredMax($I, 4u); subgroupAll($B)
    subgroupAny($B); subgroupAllEqual($V & 1u); subgroupBallot($B).x; subgroupBallotBitCount(subgroupBallot($B))
    subgroupBallotExclusiveBitCount(subgroupBallot($B)); subgroupBallotFindMSB(subgroupBallot($B) | 1u); subgroupElect()
    subgroupBroadcast($U, 2u); subgroupBroadcastFirst($I); subgroupShuffle($U, thread * 3u & 3u); subgroupShuffleXor($U, 1u)
    subgroupQuadSwapVertical($U); subgroupQuadBroadcast($U, 3u); gl_SubgroupLeMask.x; gl_SubgroupEqMask.x; gl_SubgroupID
    subgroupInclusiveAdd($F) * 4.0 + 999.0; texelFetch(picture, $W & 3, 0)[$U & 3u]; textureSize(picture, 0)[$U & 1u]
    texelFetchOffset(picture, $W & 1, 0, ivec2(2, 1)).y; textureLod(both, $X.xy / 2.0 + 0.01, 0.0).z; texture(both, $X.xy + 0.01).x
    textureLodOffset(both, $X.xy / 2.0 + 0.01, 0.0, ivec2(-1, 1)).w; textureProjLod(both, vec3($X.xy + 0.01, 4.0), 0.0).x
    textureGrad(both, $X.xy / 4.0 + 0.01, vec2(0), vec2(0)).y; textureGather(both, $X.xy / 4.0 + 0.01, 2)[$U & 3u]
    textureGatherOffset(both, $X.xy / 4.0 + 0.01, $W & 1)[$U & 3u]; textureQueryLevels(picture)
    textureGatherOffsets(both, vec2(0.3), ivec2[](ivec2(1, 0), ivec2(0, 2), ivec2(-1), ivec2(2, 1)), 1)[$U & 3u]
    packSnorm4x8(vec4($X, $F) / 3.1); packUnorm2x16($X.xy / 3.1); packSnorm2x16($X.xy / 3.1)"""
ROUNDED = """sin($F); cos($F); tan($F / 16.0); asin($F / 17.0); acos($F / 17.0); atan($F); atan($F + 0.1, $F + 0.1); sinh($F / 4.0)
    cosh($F / 4.0); tanh($F); asinh($F); acosh(abs($F) + 1.5); atanh($F / 20.0); pow(abs($F) + 0.5, $F / 8.0); exp($F / 4.0)
    exp2($F); log(abs($F) + 0.1); log2(abs($F) + 0.1); sqrt(abs($F)); inversesqrt(abs($F) + 0.1); radians($F); degrees($F)
    smoothstep(-3.0, 5.0, $F); length($X); distance($X, $X); normalize($X + 0.1)[$U % 3u]; ldexp($F, $I % 9)
    refract(normalize($X + 0.1), vec3(0.6, 0, 0.8), 0.7)[$U % 3u]; inverse(mat2($M) + mat2(70))[$U & 1u][$U & 1u] * 99.0
    inverse(mat3($X, $X, $X) + mat3(90))[$U % 3u][$U % 3u] * 99.0; determinant(mat3($X, $X, $X)); mod($F, 0.37 + abs($F))
    inverse(mat4(mat3($X, $X, $X)) + mat4(90))[$U % 3u][$U & 3u] * 99.0; unpackSnorm4x8($U)[$U & 3u]; unpackUnorm2x16($U).y
    unpackSnorm2x16($U).x; unpackUnorm4x8($U).z; sqrt(abs(double($F))); floor(double($F) / 0.7lf); length(dvec3($X))"""
HELPERS = "float tame1(float x) { return TAME(x); }\nvec3 tame3(vec3 x) { return TAME(x); }\n"

VECTORS = {"uint": 1, "int": 1, "float": 1, "vec2": 2, "ivec3": 3, "vec3": 3, "uvec4": 4}
MATRICES = {"mat2": (2, 2), "mat3": (3, 3), "mat2x3": (2, 3), "mat4x2": (4, 2), "mat3x4": (3, 4)}
# These only take room, and move the members after them.
FILLERS = ["double", "dvec3", "uint16_t", "f16vec3", "uint64_t"]

Member = tuple[str, list[int]]


def items(text: str) -> list[str]:
    return [item.strip() for item in re.split(r"[;\n]", text)]


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.structs: dict[str, list[Member]] = {}
        self.functions = 0
        self.loops = 0

    def fill(self, form: str, depth: int) -> str:
        form = re.sub("#", lambda _: str(self.random.choice([0, 1, 2, 7, 12, 255, 65537])), form)
        return re.sub(r"\$([A-Z])", lambda found: self.expression(found[1], depth), form)

    def expression(self, kind: str, depth: int) -> str:
        is_leaf = depth == 0 or self.random.random() < 0.25
        form = self.random.choice(LEAVES[kind] if is_leaf else items(FORMS[kind]))
        return f"({self.fill(form, depth - 1)})"

    def block(self, depth: int, jumps: list[str]) -> str:
        count = self.random.randint(1, 2) if depth < 2 else self.random.randint(3, 4)
        return "{\n" + "".join(self.statement(depth, jumps) + "\n" for _ in range(count)) + "}"

    def statement(self, depth: int, jumps: list[str]) -> str:
        choice, condition = self.random.randrange(18 if depth else 10), self.expression("B", 1)
        if choice < 8 or choice == 9 and not self.functions:
            return self.fill(self.random.choice(items(STATEMENTS)), 2) + ";"
        if choice == 8:
            return f"if ({condition}) {self.random.choice(jumps)};"
        if choice == 9:
            output = self.random.choice(["b", "a", "s.list[1]", "own[thread][a % 3u]", "trail", "s.v.z"])
            function = self.random.randrange(self.functions)
            return f"{{ uint given = {self.expression('U', 1)}; i += int(f{function}(given, s, {output})); }}"
        if choice < 12:
            otherwise = f" else {self.block(depth - 1, jumps)}" * self.random.randrange(2)
            return f"if ({condition}) {self.block(depth - 1, jumps)}{otherwise}"
        if choice < 14:
            labels = ["default", *(f"case {at}u" for at in self.random.sample(range(5), 3))]
            self.random.shuffle(labels)
            arms = (
                f"{label}: {self.block(depth - 1, [*jumps, 'break'])} {self.random.choice(['', 'break;'])}"
                for label in labels[: self.random.randint(2, 4)]
            )
            return f"switch ({self.expression('U', 1)} % 5u) {{\n" + "\n".join(arms) + "\n}"
        self.loops += 1
        n, body = f"n{self.loops}", self.block(depth - 1, [*jumps, "break", "continue", "continue"])
        return self.random.choice([
            f"for (uint {n} = 0u; {n} < 1u + thread % 4u; {n}++, a += 3u) {body}",
            f"{{ int {n} = 3; while ({n}-- > 0 && ({condition} || {n} > 1)) {body} }}",
            f"{{ uint {n} = thread; do {body} while ((++{n} & 3u) != 0u); }}",
        ])

    def function(self) -> str:
        body = self.block(2, ["return a + uint(i) + pick(x)"])
        self.functions += 1
        return (
            f"uint f{self.functions - 1}(uint a, inout State s, out uint result) {{\n"
            f"uint b = a * 7u + trail; int i = int(b >> 3) - 99; float x = float(i % 33) / 4.0; result = a;\n"
            f"{body}\nreturn a ^ b ^ uint(i) ^ pick(x);\n}}\n"
        )

    def members(self, count: int) -> list[Member]:
        kinds = [*VECTORS, *MATRICES, *FILLERS, *self.structs, *self.structs]
        lengths = [[], [], [], [2], [3], [2, 2]]
        chosen = [self.random.choice(kinds) for _ in range(count)]
        return [(ty, self.random.choice(lengths[: 4 if ty in self.structs else 6])) for ty in chosen]

    def declared(self, members: list[Member], in_block: bool) -> str:
        orders = ["", "", "layout(row_major) ", "layout(column_major) "] if in_block else [""]
        return " ".join(
            f"{self.random.choice(orders)}{ty} m{at}{''.join(f'[{it}]' for it in lengths)};"
            for at, (ty, lengths) in enumerate(members)
        )

    def path(self, members: list[Member], is_whole: bool) -> str | None:
        """A part of a block. Unless it `is_whole`, it is one scalar."""
        at = self.random.randrange(len(members))
        (ty, lengths), text = members[at], f".m{at}"
        for length in [*lengths, *MATRICES.get(ty, [VECTORS[ty]] if VECTORS.get(ty, 1) > 1 else [])]:
            if is_whole and self.random.random() < 0.4:
                return text
            text += self.random.choice([f"[{self.random.randrange(length)}]", f"[a % {length}u]"])
        if ty in self.structs and not (is_whole and self.random.random() < 0.5):
            rest = self.path(self.structs[ty], is_whole)
            return rest and text + rest
        return None if ty in FILLERS else text

    def layouts(self) -> tuple[str, str]:
        """Three blocks with the same members in other layouts, and copies between them."""
        text = ""
        for name in ["Inner", "Outer"]:
            self.structs[name] = self.members(self.random.randint(1, 3))
            text += f"struct {name} {{ {self.declared(self.structs[name], False)} }};\n"
        members = self.members(5)
        for binding, storage, name in [(2, "uniform", "u"), (3, "readonly buffer", "r"), (4, "buffer", "w")]:
            packing = self.random.choice(["std140", "std430", "scalar"])
            order = self.random.choice(["row_major", "column_major"])
            text += f"layout(binding = {binding}, {packing}, {order}) {storage} Block{name} "
            text += f"{{ {self.declared(members, True)} }} {name};\n"
        copies = filter(None, (self.path(members, self.random.random() < 0.5) for _ in range(8)))
        return text, "".join(f"w{part} = {self.random.choice('ur')}{part};\n" for part in copies)

    def program(self) -> str:
        blocks, copies = self.layouts()
        functions = self.function() + self.function()
        forms = [f"uint({form})" for form in self.random.sample(items(TOGETHER), EXACT - 8)]
        forms += [f"floatBitsToUint(float({form}))" for form in self.random.sample(items(ROUNDED), RESULTS - EXACT)]
        together = "".join(f"dst[at + {at}u] = {self.fill(form, 0)};\n" for at, form in enumerate(forms, 8))
        return f"""{PRELUDE}{HELPERS}{blocks}{functions}void main() {{
uint a = src[thread] * 2654435761u >> 7, result;
calls = 0u; own[thread] = uint[3](a, 2u, thread);
State s = {{ uvec3(a, 1, thread), {{ 1u, a, 3u, a >> 3, 5u }}, {{ {{ ivec2(1), ivec2(a), ivec2(-3) }},
    ivec2[](ivec2(4), ivec2(5, -a), ivec2(6)) }}, a % 3u == 0u, mat3x2(thread) }};
uint at = thread * {RESULTS}u, b = a >> 5;
int i = int(a % 999u) - 500;
float x = float(i % 33) / 4.0;
{together}if (thread == 0u) {{
{copies}}}
dst[at] = f1(a, s, result);
dst[at + 1u] = result;
dst[at + 2u] = digest(s);
dst[at + 3u] = trail;
dst[at + 4u] = calls;
dst[at + 5u] = own[thread][0] + own[thread][1] * 3u + own[thread][2] * 5u;
dst[at + 6u] = f0(a >> 1, s, dst[at + 7u]) ^ digest(s) ^ trail;
}}
"""


def call(folder: Path, *command: object) -> None:
    done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True, timeout=300)
    if done.returncode:
        raise RuntimeError(f"{command[0]} exits {done.returncode}: {(done.stdout + done.stderr)[:600]}")


def run(folder: Path, shader: str) -> list[int]:
    """The input is made of words that are normal floats of every width."""
    words = (0x4000_4000 + at * 0x0003_0001 % 0x0800_0000 & 0xFFFF_4FFF for at in range(WORDS))
    (folder / "in").write_bytes(struct.pack(f"<{WORDS}I", *words))
    (folder / "dst").write_bytes(bytes(4 * THREADS * RESULTS))
    (folder / "w").write_bytes(bytes(4 * WORDS))
    (folder / "picture").write_bytes(struct.pack("<64f", *range(64)))
    call(folder, "dxrun", "compute", shader, "1,1,1", "t0=in", "u1=dst", "b2=in", "t3=in", "u4=w", "t5=picture:4x4", "s6")
    written = (folder / "dst.out").read_bytes() + (folder / "w.out").read_bytes()
    return [word for (word,) in struct.iter_unpack("<I", written)]


def is_close(*words: int) -> bool:
    got, wanted = struct.unpack("<2f", struct.pack("<2I", *words))
    return abs(got - wanted) <= 1e-3 * max(abs(wanted), 1)


def is_translated(folder: Path, shader: str) -> bool:
    """dxrun's translator makes invalid SPIR-V of some tangled control flow, as it does of DXC's."""
    try:
        call(folder, "dxrun", "spirv", shader, "translated.spv")
        call(folder, "spirv-val", "--target-env", "vulkan1.3", "--scalar-block-layout", "translated.spv")
    except RuntimeError as error:
        return "spirv-val" in str(error) and not re.search("construct|block|branch|merge", str(error), re.I)
    return True


def check(dxpack: Path, source: str, folder: Path) -> bool:
    """Raises an error for a wrong result, and returns whether both routes could be judged."""
    # dxrun gives each class of registers a thousand bindings.
    moved = {"1": "1001", "2": "2002", "4": "1004", "6": "3006"}
    direct = re.sub(r"(?<=binding = )\d", lambda found: moved.get(found[0], found[0]), source)
    (folder / "a.comp").write_text(source)
    (folder / "direct.comp").write_text(direct)
    call(folder, "glslang", "--target-env", "vulkan1.2", "direct.comp", "-o", "direct.spv")
    call(folder, dxpack, "compile", "a.comp", "-o", "glsl.dxil")
    binds = [f"--bind=0:{there}=0:{here}" for here, there in moved.items()]
    # Other compilers' SPIR-V has phis and composites where glslang's has variables.
    passes = ["-O"] if len(source) % 2 else []
    call(folder, "spirv-opt", "--scalar-block-layout", "--preserve-bindings", *passes, "direct.spv", "-o", "given.spv")
    call(folder, dxpack, "compile", "given.spv", *binds, "-o", "spirv.dxil")
    wanted = run(folder, "direct.spv")
    for route in ["glsl.dxil", "spirv.dxil"]:
        try:
            for at, (got, word) in enumerate(zip(run(folder, route), wanted)):
                if got != word and not (at < THREADS * RESULTS and at % RESULTS >= EXACT and is_close(got, word)):
                    raise RuntimeError(f"{route}: word {at} is {got:#x}, not {word:#x}")
        except (RuntimeError, subprocess.TimeoutExpired):
            if is_translated(folder, route):
                raise
            return False
    return True


def main(dxpack: str, count: str = "20", first: str = "0") -> int:
    failed = unjudged = 0
    for seed in range(int(first), int(first) + int(count)):
        source = Generator(seed).program()
        with tempfile.TemporaryDirectory() as folder:
            try:
                unjudged += not check(Path(dxpack).resolve(), source, Path(folder))
            except (RuntimeError, subprocess.TimeoutExpired) as error:
                Path(f"random_{seed}.comp").write_text(source)
                print(f"random_{seed}.comp: {error}", flush=True)
                failed += 1
    print(f"{int(count) - failed - unjudged} passed, {failed} failed, {unjudged} could not be run")
    return int(failed > 0 or unjudged * 4 > int(count))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if 2 <= len(sys.argv) <= 4 else __doc__)
