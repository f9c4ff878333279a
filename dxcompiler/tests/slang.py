"""slang.py SLANG OURS: has Slang's compiler make DXIL through the stand-in, and runs it.

SLANG is libslang-compiler of the slangpy wheel, and OURS is libdxcompiler.so. dxrun must be on PATH.
"""

import ctypes
import os
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

SHADER = """
interface IStep { uint next(uint x); }
struct Collatz : IStep { uint next(uint x) { return x % 2 == 0 ? x / 2 : 3 * x + 1; } }

uint stepsToOne<S : IStep>(S step, uint x) {
    uint steps = 0;
    for (; x != 1; x = step.next(x)) steps++;
    return steps;
}

[Differentiable] float cube(float x) { return x * x * x; }

RWStructuredBuffer<uint2> results : register(u0);

[shader("compute")] [numthreads(8, 1, 1)]
void fill(uint id : SV_GroupIndex) {
    Collatz collatz = {};
    let slope = fwd_diff(cube)(diffPair(float(id), 1.0)).d;
    results[id] = uint2(stepsToOne(collatz, id + 1), uint(slope));
}
"""
COLLATZ_STEPS = [0, 1, 7, 2, 5, 8, 16, 3]


def compile_entry(slang: ctypes.CDLL, words: list[str]) -> bytes:
    for function in slang.spCreateSession, slang.spCreateCompileRequest, slang.spGetEntryPointCode:
        function.restype = ctypes.c_void_p
    slang.spGetDiagnosticOutput.restype = ctypes.c_char_p
    session = ctypes.c_void_p(slang.spCreateSession(None))
    request = ctypes.c_void_p(slang.spCreateCompileRequest(session))
    arguments = (ctypes.c_char_p * len(words))(*map(str.encode, words))
    if slang.spProcessCommandLineArguments(request, arguments, len(words)) or slang.spCompile(request):
        sys.exit(slang.spGetDiagnosticOutput(request).decode() or "Slang failed")
    size = ctypes.c_size_t()
    code = slang.spGetEntryPointCode(request, 0, ctypes.byref(size))
    return ctypes.string_at(code, size.value)


def main() -> None:
    slang, ours = (Path(path).resolve() for path in sys.argv[1:])
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in "libdxcompiler.so", "libdxil.so":
            shutil.copy(ours, name)
        Path("fill.slang").write_text(SHADER)
        target = "-target dxil -profile sm_6_5 -entry fill"
        words = ["fill.slang", "-dxc-path", folder, *target.split()]
        Path("fill.dxil").write_bytes(compile_entry(ctypes.CDLL(str(slang)), words))

        Path("results").write_bytes(bytes(64))
        subprocess.run(["dxrun", "compute", "fill.dxil", "1,1,1", "u0=results"], check=True)
        results = list(struct.iter_unpack("<2I", Path("results.out").read_bytes()))
    expected = [(steps, 3 * x * x) for x, steps in enumerate(COLLATZ_STEPS)]
    if results != expected:
        sys.exit(f"expected {expected}, found {results}")
    print("Slang's shader gives the right results")


if __name__ == "__main__":
    main()
