#!/usr/bin/env python3
"""Usage: mutate.py WARPBOOK [PROGRAM...]. Removes each synchronisation from each good program, one at a time."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

WAITS = r"__sync(?:threads|warp)|__threadfence\w*|team_barrier|cuda\w+Synchronize|cudaStreamWaitEvent"
REMOVALS = [
    (rf"(?<!void )\b(?:{WAITS})\([^;()]*\)(?=;)", "(void)0"),
    (r"\b\w+\.(?:sync|wait|get)\(\)(?=;)", "(void)0"),
    (r"memory_order_(?:acquire|release|acq_rel)", "memory_order_relaxed"),
    (r"std::lock_guard<[^;]*", ""),
    (r"cuda(?:Event|Stream)Query\(\w+\)", "cudaSuccess"),
]


def mutants(text):
    for pattern, replacement in REMOVALS:
        for found in re.finditer(pattern, text):
            line = text.count("\n", 0, found.start()) + 1
            yield line, found.group(), text[: found.start()] + replacement + text[found.end():]


def root_causes(warpbook, flags, text):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "program.cu").write_text(text)
        command = [warpbook, "check", "--json", "--gpu=off", *flags, "program.cu"]
        run = subprocess.run(command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL, check=False)
    findings = json.loads(run.stdout)["findings"]
    return sorted({f["kind"] for f in findings if f["severity"] == "error" and "consequence_of" not in f})


def main():
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    warpbook = Path(sys.argv[1]).resolve()
    caught = tried = 0
    for program in map(Path, sys.argv[2:] or sorted(Path(__file__).parent.glob("*/*.good.cu"))):
        text = program.read_text()
        flags = [f"--nvcc={flags}" for flags in re.findall(r"^// flags: (.*)", text, re.MULTILINE)]
        for line, removed, mutant in mutants(re.sub(r"//.*", "", text)):
            kinds = root_causes(warpbook, flags, mutant)
            tried += 1
            caught += bool(kinds)
            print(f"{program.name}:{line}: {removed}: {' '.join(kinds) or 'SURVIVES'}", flush=True)
    print(f"{caught} of {tried} removals caught")


if __name__ == "__main__":
    main()
