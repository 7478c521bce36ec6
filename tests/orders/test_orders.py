"""What `check` finds by trying other orders, how much it says it covered, and the witnesses that it gives."""

import re
from pathlib import Path

import scenario

PROGRAM = Path(__file__).with_name("orders.cu")


def simulator_of(verdict):
    return verdict["judges"]["simulator"]


def test_scenarios(warpbook):
    misses = scenario.misses(warpbook, PROGRAM)
    assert not misses, misses

    coverage = {name: simulator_of(scenario.check(warpbook, PROGRAM, name))
                for name in re.findall(r"SCENARIO\((exhaustive_\w+)", PROGRAM.read_text())}
    assert all(covered["exhaustive"] for covered in coverage.values()), coverage
    assert re.fullmatch(r"every order \([\d,]+\)", coverage["exhaustive_ticket_lock"]["coverage"])
    # Four threads that are alike can take a lock in 24 orders, and one stands for all.
    assert coverage["exhaustive_spin_lock"]["orders"] < 24 <= coverage["exhaustive_ticket_lock"]["orders"]
    for name in ("stale_value_in_a_large_grid", "active_mask_for_any_grouping", "host_threads_check_then_act"):
        assert not simulator_of(scenario.check(warpbook, PROGRAM, name, "fixed"))["exhaustive"], name

    witness = scenario.check(warpbook, PROGRAM, "store_buffering_between_streams")["findings"][0]["witness"]
    assert witness["outcome"] == "wrong-result"
    assert re.search(r"read `words\[\d\]` = 0, although .* had stored 1", witness["summary"])
    assert len(witness["steps"]) == len(witness["right"]) == 4

    def witness_of(name):
        return scenario.check(warpbook, PROGRAM, name)["findings"][0]["witness"]

    changes = [re.findall(r"\d+", step["text"])[1:] for step in witness_of("late_clearing")["steps"]]
    assert changes == [["0", "1"], ["1", "0"], ["0", "1"]]
    crash = witness_of("stale_value_trips_an_assertion")
    assert "ran a fence" in [step["text"] for step in crash["steps"]] and crash["right"]


def test_a_race_has_a_wrong_order_beside_a_right_one(warpbook, repo):
    def witness(exercise, chapter):
        starter = repo / f"exercises/{chapter}/{exercise}/{exercise}.cu"
        return warpbook.json("run", exercise, "--file", starter, "--gpu=off")["findings"][0]["witness"]

    overtaken = witness("first-race", "start")
    assert overtaken["outcome"] == "wrong-result" and overtaken["mismatch"]["wrong"] > 0
    assert re.fullmatch(r"thread \d+ read `tile\[\d+\]` before thread \d+ had written it, and got garbage\.",
                        overtaken["summary"])
    assert overtaken["steps"] != overtaken["right"]
    assert re.search(r"read `bins\[\d+\]` = (\d+)\. Then .* overwrote", witness("lost-update", "grid")["summary"])
    assert witness("narrow-scope", "scopes")["summary"].endswith("That update is lost.")
    assert "took effect after it" in witness("top-k", "ml-kernels")["summary"]
    assert "before the asynchronous operation wrote it" in witness("mirror-rows", "pipelines")["summary"]
    assert re.fullmatch(r"thread 32 used `passed` before thread 0 initialised it\.",
                        witness("token-ring", "pipelines")["summary"])
    tile = witness("similarity", "tensor-cores")
    assert tile["summary"].endswith("had written it, and got garbage.")
    assert len({step["text"].partition(" ")[2] for step in tile["right"] if step.get("racing")}) == 1
    assert witness("audit", "locks")["outcome"] == "wrong-result"
    assert witness("write-back", "reuse")["outcome"] == "none"
    assert re.search(r"main thread read `counts` before cudaMemcpyAsync", witness("early-read", "streams")["summary"])
