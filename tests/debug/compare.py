#!/usr/bin/env python3
"""Compares dxpack's debug information at -Od with DXC's. Needs the judges on PATH.

compare.py DXPACK FOLDER...

Each .hlsl file starts with `// dxc: FLAGS`. It prints the lines and the variables that DXC has and
dxpack lacks, then the totals. A line counts if it has code other than DXC's loads that do nothing.
"""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

DEBUG = ["-Od", "-Zi", "-Qembed_debug"]


def run(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, errors="replace").stdout


def facts(listing: str) -> dict[str, set[str]]:
    code = [line for line in listing.splitlines() if line.startswith("  ")]
    lines = lambda texts: {found[1] for text in texts if (found := re.search(r"; line:([1-9]\d*)", text))}
    named = [re.search(r'var:"(.*?)".* func:"(\w*)', line) for line in code]
    return {
        "lines": lines(line for line in code if "@dx.nothing" not in line),
        "lines, with those that do nothing": lines(code),
        # DXC lists a static again in each function that uses it.
        "variables": {it[1] if it[1].startswith("global.") else f"{it[2]}.{it[1]}" for it in named if it},
    }


def main(dxpack: str, folders: list[str], scratch: Path) -> None:
    jobs: list[tuple[Path, list[str]]] = []
    for source in sorted(path.resolve() for folder in folders for path in Path(folder).glob("*.hlsl")):
        flags = source.read_text(errors="replace").partition("\n")[0].removeprefix("// dxc:").split()
        jobs.append((source, [flag for flag in flags if not re.fullmatch(r"-O\d|-Z[is]|-Qstrip_debug", flag)]))
    batch = [[str(source), *flags, *DEBUG, "-Fo", f"{scratch}/{at}.dxc"] for at, (source, flags) in enumerate(jobs)]
    (scratch / "batch").write_text("".join("\t".join(words) + "\n" for words in batch))
    run("dxc-wine", "--batch", scratch / "batch")

    totals: Counter[str] = Counter()
    made: list[Path] = []
    for at, (source, flags) in enumerate(jobs):
        ours, theirs = scratch / f"{at}.dxil", scratch / f"{at}.dxc"
        run(dxpack, "dxc", source, *flags, *DEBUG, "-Fo", ours)
        if not (ours.exists() and theirs.exists() and b"ILDB" in ours.read_bytes()):
            continue
        made.append(ours)
        found, wanted = (facts(run(dxpack, "disassemble", path)) for path in (ours, theirs))
        for kind in wanted:
            totals.update({f"{kind}: DXC": len(wanted[kind]), f"{kind}: both": len(wanted[kind] & found[kind])})
            totals[f"{kind}: dxpack"] += len(found[kind])
            if wanted[kind] - found[kind] and "," not in kind:
                print(source.name, "lacks", kind, *sorted(wanted[kind] - found[kind]))
    print(len(made), "shaders;", *(f"\n{what} {count}" for what, count in sorted(totals.items())))
    print(len(re.findall(r"(?m)^valid ", run("dxv-wine", *made))), "are valid")
    stepped = run("pdb-wine", "--step", *made)
    print(len(re.findall(r"(?m)^read ", stepped)) - stepped.count("FAILED"), "pass through PIX's passes")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], sys.argv[2:], Path(folder))
