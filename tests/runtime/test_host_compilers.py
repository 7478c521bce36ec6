"""Host code as other compilers instrument it, and as it runs before the simulator's own initialiser."""

import json
import shutil
import subprocess

import pytest

SHARED_HEADER = """
#include <atomic>
#include <thread>
inline int next_ticket()
{
    static std::atomic<int> tickets;
    return ++tickets;
}
"""

LIBRARY = """
#include "shared.h"
int first_ticket = (std::thread(next_ticket).join(), next_ticket());
"""

PROGRAM = """
#include "shared.h"
#include <memory>
extern int first_ticket;
struct Shape { virtual int sides() = 0; virtual ~Shape() = default; };
struct Square : Shape { int sides() override { return 4; } };
struct __attribute__((packed)) Packed { char tag; volatile int value; };
int main()
{
    std::shared_ptr<Shape> shape = std::make_shared<Square>();
    std::atomic<long> word{1};
    long expected = 2;
    Packed packed = {0, 5};
    bool swaps = !word.compare_exchange_strong(expected, 7) && word.compare_exchange_weak(expected, 7);
    return !(shape->sides() == 4 && swaps && word == 7 && packed.value == 5 && next_ticket() == first_ticket + 1);
}
"""


@pytest.mark.parametrize("compiler", [["g++"], ["clang++", "-mllvm", "-tsan-distinguish-volatile=1"]],
                         ids=lambda c: c[0])
def test_right_host_code_runs_after_a_librarys_initialiser_has_called_it(build, tmp_path, compiler):
    if not shutil.which(compiler[0]):
        pytest.skip(f"there is no {compiler[0]}")
    for name, text in {"shared.h": SHARED_HEADER, "early.cpp": LIBRARY, "main.cpp": PROGRAM}.items():
        (tmp_path / name).write_text(text)
    simulator = build / "lib" / "warpbook"
    for command in [
        ["g++", "-shared", "-fPIC", "early.cpp", "-o", "libearly.so"],
        [*compiler, "-fsanitize=thread", "-g", "-c", "main.cpp"],
        ["g++", "main.o", f"@{simulator}/link-flags", f"-L{simulator}", "-lwarpbook-sim", "-L.", "-learly",
         f"-Wl,-rpath,{simulator}:{tmp_path}", "-pthread", "-o", "main"],
    ]:
        subprocess.run(command, cwd=tmp_path, check=True)
    run = subprocess.run([tmp_path / "main"], env={}, capture_output=True, text=True, timeout=60)
    assert (run.returncode, json.loads(run.stderr)["findings"]) == (0, [])
