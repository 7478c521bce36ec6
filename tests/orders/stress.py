#!/usr/bin/env python3
"""Runs the litmus programs on a real GPU, and holds what it shows to the axioms. Usage: stress.py [COUNT]"""

import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import axioms
import litmus


def interleavings(program):
    """The outcomes with no reordering at all."""
    threads = [[op for op in program.operations if op.thread == t] for t in range(len(program.blocks))]

    def walk(places, lasts, memory, seen):
        if all(place == len(thread) for place, thread in zip(places, threads)):
            yield tuple(seen.get(op, -1) for op in program.operations if op.has_result) + tuple(memory)
        for t, thread in enumerate(threads):
            for op in thread[places[t]:places[t] + 1]:
                after, now, read = list(memory), list(lasts), dict(seen)
                if op.kind != "fence" and op.only_if in (None, lasts[t]):
                    old = memory[op.location]
                    if op.has_result:
                        read[op] = now[t] = old
                    if op.kind != "ld" and (op.kind != "cas" or old == op.expected):
                        after[op.location] = op.value + (old if op.kind == "add" else 0)
                yield from walk([place + (t == other) for other, place in enumerate(places)], now, after, read)

    return set(walk([0] * len(threads), [0] * len(threads), [0] * program.locations, {}))


def spell(program):
    return " | ".join(
        "; ".join(f"{'blind ' * op.is_blind}{op.kind}.{op.order}.{op.scope} {'xyz '[op.location]}".strip()
                  for op in program.operations if op.thread == thread) + f" (block {block})"
        for thread, block in enumerate(program.blocks))


def main():
    seeds = range(int(sys.argv[1]) if sys.argv[1:] else 300)
    programs = [litmus.generate(seed, litmus.BLIND_SHAPES if seed % 4 == 2 else None) for seed in seeds]
    with tempfile.TemporaryDirectory() as folder:
        source = litmus.source(programs, Path(__file__).with_name("litmus_stress.cu").read_text())
        Path(folder, "stress.cu").write_text(source)
        subprocess.run(["nvcc", "-w", "-O3", "-std=c++17", "-arch=native", "stress.cu", "-o", "stress"],
                       cwd=folder, check=True)
        printed = subprocess.run(["./stress"], cwd=folder, check=True, capture_output=True, text=True).stdout
    seen = [Counter() for _ in programs]
    for number, count, *outcome in (map(int, line.split()) for line in printed.splitlines()):
        seen[number][tuple(outcome)] = count
    tally = Counter()
    for seed, (program, counts) in enumerate(zip(programs, seen)):
        plain, allowed = interleavings(program), axioms.outcomes(program)
        tally.update({"runs": counts.total(), "programs with a weak outcome allowed": bool(allowed - plain)})
        for outcome in counts.keys() - plain:
            kind = ("weak" if outcome in allowed else
                    "load buffering" if outcome in axioms.outcomes(program, load_buffering=True) else "forbidden")
            tally[f"{kind} outcomes seen"] += 1
            print(f"{kind}: seed {seed}, {counts[outcome]} times: {outcome} from {spell(program)}")
    print(dict(tally))
    return int(tally["forbidden outcomes seen"] > 0)


if __name__ == "__main__":
    sys.exit(main())
