"""A recorded trace reproduces its run, whatever policy and seed the second run has."""

import json
import subprocess
from pathlib import Path


def test_a_trace_reproduces_its_run(build, compilers, tmp_path):
    library = build / "lib/warpbook"
    for command in [
        [compilers[0], "-ccbin", compilers[1], "-gencode", "arch=compute_80,code=compute_80", "-G", "-g",
         "--no-compress", "-U__CUDACC_DEBUG__",
         "-Xcompiler", "-fsanitize=thread", "-c", Path(__file__).with_name("traced.cu")],
        [compilers[1], "traced.o", f"@{library}/link-flags", f"-L{library}", "-lwarpbook-sim",
         f"-Wl,-rpath,{library}", "-pthread"],
    ]:
        subprocess.run(command, cwd=tmp_path, check=True)

    def run(**settings):
        done = subprocess.run([tmp_path / "a.out"], env={"WARPBOOK_SIM": json.dumps({"trace": True, **settings})},
                              capture_output=True, text=True, check=True)
        return done.stdout, json.loads(done.stderr)["trace"]

    recorded = [run(schedule=schedule, seed=7) for schedule in range(12)]
    assert len({printed for printed, _ in recorded}) >= 10
    for printed, trace in recorded:
        assert run(script=trace, schedule=3, seed=99) == (printed, trace)
