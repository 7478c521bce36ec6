"""Holds the simulator's instructions to a GPU's. To record the results anew, on a machine with one:

    python3 tests/conformance/conformance.py write DIR
    (cd DIR && nvcc -G -gencode arch=compute_80,code=compute_80 cases.cu && ./a.out)
    python3 tests/conformance/conformance.py record DIR "NVIDIA H100, nvcc 13.0"

recorded.txt has a line for each case: the results themselves where there is a tolerance, else a checksum of each
group of them.
"""

import math
import struct
import sys
import zlib
from array import array
from pathlib import Path

from cases import CASES
from operands import SLOTS, bits_of, operands

RECORDED = Path(__file__).with_name("recorded.txt")
GROUP = 256
CASES_PER_FUNCTION = 64


def write(directory):
    """Writes cases.cu, and the two files that it reads."""
    functions = []
    for first in range(0, len(CASES), CASES_PER_FUNCTION):
        chosen = enumerate(CASES[first:][:CASES_PER_FUNCTION], first)
        arms = "".join(f"    case {number}: {{ {case.code} break; }}\n" for number, case in chosen)
        functions.append(f"CASES(cases_{first}) {{\n    uint64_t r = 0;\n    switch (number) {{\n{arms}    }}\n")
        functions[-1] += "    return r;\n}\n"
    names = ", ".join(f"cases_{first}" for first in range(0, len(CASES), CASES_PER_FUNCTION))
    functions.append(f"enum {{ CASES_PER_FUNCTION = {CASES_PER_FUNCTION} }};\n")
    functions.append(f"__device__ Cases *const functions[] = {{{names}}};\n")
    driver = Path(__file__).with_name("driver.cu").read_text()
    (directory / "cases.cu").write_text(driver.replace("// The cases go here.\n", "".join(functions)))

    values, starts, warps = array("Q"), {}, array("I")
    for number, case in enumerate(CASES):
        key = case.kinds, case.count
        if key not in starts:
            starts[key] = len(values) // SLOTS
            values.extend(value for row in operands(*key) for value in row + (0,) * (SLOTS - len(row)))
        for offset in range(0, case.count, 32):
            warps.extend((number, starts[key] + offset))
    (directory / "operands.bin").write_bytes(values.tobytes())
    (directory / "warps.bin").write_bytes(warps.tobytes())


def read_results(directory):
    """The results of each case, by name."""
    values, results, start = array("Q", (directory / "results.bin").read_bytes()), {}, 0
    for case in CASES:
        results[case.name] = values[start:start + case.count]
        start += case.count
    assert start == len(values) and len(results) == len(CASES)
    return results


def summary(case, results):
    if case.tolerance:
        return list(results)
    return [zlib.crc32(results[start:start + GROUP].tobytes()) for start in range(0, len(results), GROUP)]


def record(directory, origin):
    results = read_results(directory)
    lines = [f"{case.name} " + " ".join(f"{value:x}" for value in summary(case, results[case.name])) for case in CASES]
    RECORDED.write_text("\n".join([f"# Recorded on: {origin}", *lines, ""]))


def read_recorded():
    rows = (line.split() for line in RECORDED.read_text().splitlines()[1:])
    return {name: [int(value, 16) for value in values] for name, *values in rows}


def as_float(bits, kind):
    layout = {"16": "<e", "32": "<f", "64": "<d"}[kind[-2:]]
    return struct.unpack(layout, bits.to_bytes(bits_of(kind) // 8, "little"))[0]


def is_close(ours, theirs, kind, tolerance):
    if kind.endswith("x2"):
        return all(is_close(ours >> at & 0xFFFF, theirs >> at & 0xFFFF, kind[:-2], tolerance) for at in (0, 16))
    a, b = as_float(ours, kind), as_float(theirs, kind)
    if math.isnan(a) or math.isnan(b):
        return math.isnan(a) and math.isnan(b)
    return abs(ours - theirs) <= tolerance.ulps or (tolerance.absolute > 0 and abs(a - b) <= tolerance.absolute)


def differences(case, results, recorded):
    """A sentence for each way in which the results are not the recorded ones."""
    rows = operands(case.kinds, case.count)
    for index, (ours, theirs) in enumerate(zip(summary(case, results), recorded, strict=True)):
        if ours == theirs:
            continue
        if not case.tolerance:
            yield f"{case.name}: some result differs among operands {index * GROUP} to {(index + 1) * GROUP - 1}"
        elif case.kinds[0].startswith("tame") and abs(as_float(rows[index][0], case.kinds[0])) > case.tolerance.domain:
            continue
        elif not is_close(ours, theirs, case.result, case.tolerance):
            yield f"{case.name} of {', '.join(map(hex, rows[index]))}: {ours:#x}, but the GPU gave {theirs:#x}"


if __name__ == "__main__":
    {"write": write, "record": record}[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:])
