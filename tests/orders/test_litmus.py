"""The outcomes that `check` reaches are those that PTX's axioms allow, but for load buffering.

Where load buffering could add an outcome, the verdict is not exhaustive.
"""

import os
from pathlib import Path

import axioms
import litmus

FIRST_SEED, COUNT = map(int, os.environ.get("WARPBOOK_LITMUS", "0,40").split(","))
SEEDS = range(FIRST_SEED, FIRST_SEED + COUNT)
# A block's fence must come before a device's; and a read must wait for a store that is made after it is tried.
HARD_SEEDS = [141, 177, 392]
# A stale read must not acquire what its own block released later.
HARD_BLIND_SEEDS = [402]
MAIN = Path(__file__).with_name("litmus_once.cu").read_text()


def test_the_enumerator_knows_the_classic_cases():
    def allows(outcome, *operations, **options):
        program = axioms.Litmus((0, 1), tuple(axioms.Operation(*op) for op in operations), 2)
        return outcome in axioms.outcomes(program, **options)

    def message(write, read):
        return allows((1, 0, 1, 1), (0, "st", "relaxed", "gpu", 0, 1), (0, "st", write, "gpu", 1, 1),
                      (1, "ld", read, "gpu", 1), (1, "ld", "relaxed", "gpu", 0))

    def store_buffering(order, scope):
        return allows((0, 0, 1, 1), *(op for t in (0, 1) for op in [
            (t, "st", "relaxed", "gpu", t, 1), (t, "fence", order, scope), (t, "ld", "relaxed", "gpu", 1 - t)]))

    assert message("relaxed", "acquire") and message("release", "relaxed") and not message("release", "acquire")
    assert store_buffering("acq_rel", "gpu") and store_buffering("sc", "cta") and not store_buffering("sc", "gpu")
    cycle = [op for t in (0, 1) for op in [(t, "ld", "relaxed", "gpu", t), (t, "st", "relaxed", "gpu", 1 - t, 1)]]
    assert allows((1, 1, 1, 1), *cycle, load_buffering=True) and not allows((1, 1, 1, 1), *cycle)


def explore(warpbook, folder, programs):
    """For each program, the outcomes that `check` reaches, and whether it says that they are all."""
    (folder / "litmus.cu").write_text(litmus.source(programs, MAIN))
    for number in range(len(programs)):
        log = folder / f"{number}.txt"
        verdict = warpbook.json("check", "--json", "--gpu=off", "litmus.cu", "--", number, log, cwd=folder)
        assert verdict["verdict"] == "pass", (programs[number], verdict["findings"])
        reached = {tuple(map(int, line.split())) for line in log.read_text().splitlines()}
        yield reached, verdict["judges"]["simulator"]["exhaustive"]


def test_outcomes_equal_those_of_the_axioms(warpbook, tmp_path):
    seeds = sorted({*SEEDS, *HARD_SEEDS})
    programs = [litmus.generate(seed) for seed in seeds]
    differences, exhaustive = [], 0
    for seed, program, (reached, is_exhaustive) in zip(seeds, programs, explore(warpbook, tmp_path, programs)):
        allowed = axioms.outcomes(program, load_buffering=is_exhaustive)
        exhaustive += is_exhaustive
        if reached != allowed:
            differences.append(f"seed {seed}: forbidden {reached - allowed}, missed {allowed - reached}")
    assert not differences, "\n".join(differences)
    assert exhaustive >= 0.8 * len(seeds)


def test_a_write_overtakes_a_blind_update_only_where_the_axioms_allow(warpbook, tmp_path):
    seeds = sorted({*SEEDS, *HARD_BLIND_SEEDS})
    programs = [litmus.generate(seed, litmus.BLIND_SHAPES) for seed in seeds]
    differences, overtaken = [], 0
    for seed, program, (reached, is_exhaustive) in zip(seeds, programs, explore(warpbook, tmp_path, programs)):
        in_order, allowed = axioms.outcomes(program), axioms.outcomes(program, load_buffering=True)
        needed = allowed if is_exhaustive else in_order
        overtaken += bool(reached - in_order)
        if not needed <= reached <= allowed:
            differences.append(f"seed {seed}: forbidden {reached - allowed}, missed {needed - reached}")
    assert not differences, "\n".join(differences)
    assert overtaken
