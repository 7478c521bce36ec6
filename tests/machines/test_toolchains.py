"""Which compilers are chosen, and what `doctor` says when none works."""

import os

import pytest

HEADER_CLASH = """
case "$*" in *--dryrun*) exec '%s' "$@";; esac
echo call >>"$0.calls"
for i in $(seq 100); do
    echo '/usr/include/bits/mathcalls.h(206): error: exception specification is incompatible with "rsqrt"' >&2
done
exit 2
"""


def messages(report):
    return {part["part"]: part["message"] for part in report["parts"]}


def test_an_old_or_broken_nvcc_gives_way_to_a_working_one(warpbook, tools, compilers):
    old = tools.add("old/nvcc", f"'{compilers[0]}' \"$@\" 2>&1 | sed 's/VER_MAJOR__=[0-9]*/VER_MAJOR__=11/' >&2")
    broken = tools.add("broken/nvcc", HEADER_CLASH % compilers[0])
    environment = {"PATH": f"{old.parent}:{broken.parent}:{compilers[0].parent}:{os.environ['PATH']}", "NVCC": None}
    report = warpbook.json("doctor", "--compilers", env=environment)
    chosen, *rejected = messages(report)["nvcc"].splitlines()
    assert report["ready"] and f" at {compilers[0]}," in chosen
    assert f"{old} is version 11." in rejected[0] and str(broken) in rejected[1] and "rsqrt" in rejected[1]

    calls = broken.with_suffix(".calls")
    calls.unlink()
    assert warpbook.json("doctor", "--compilers", env=environment) == report
    assert not calls.exists()  # the choice was remembered

    broken.unlink()
    broken.symlink_to(compilers[0])
    assert "rsqrt" not in messages(warpbook.json("doctor", "--compilers", env=environment))["nvcc"]


def test_a_broken_nvcc_is_never_the_learners_compile_error(warpbook, tools, compilers, repo):
    broken = tools.add("nvcc", HEADER_CLASH % compilers[0])
    for arguments in [["check", repo / "harness/sample.cu"], ["doctor", "--compilers"]]:
        result = warpbook(*arguments, env={"NVCC": broken})
        said = result.stdout + result.stderr
        assert result.returncode == 2 and "cannot build a small CUDA program" in said
        assert said.count("rsqrt") == 1 and len(said) < 600


@pytest.mark.parametrize("nvcc, words", [("/no/such/nvcc", "NVCC is set to"), ("true", "may not be nvcc")])
def test_a_wrong_nvcc_is_explained(warpbook, repo, nvcc, words):
    for arguments in [["check", repo / "harness/sample.cu"], ["doctor"]]:
        result = warpbook(*arguments, env={"NVCC": nvcc})
        assert result.returncode == 2 and words in result.stdout + result.stderr


def test_a_default_compiler_that_is_too_new_gives_way_to_an_older_one(warpbook, tools, compilers):
    for name in ("gcc", "g++"):
        tools.add(name, f"exec '{compilers[1]}' -U__GNUC__ -D__GNUC__=99 \"$@\"")
    older = tools.add("g++-24", f"exec '{compilers[1]}' \"$@\"")
    environment = {**tools.first_in_path, "NVCC": compilers[0], "NVCC_PREPEND_FLAGS": None, "NVCC_CCBIN": None}
    report = warpbook.json("doctor", "--gpu=off", env=environment)
    assert report["ready"] and messages(report)["host compiler"].endswith(f" at {older}")

    # A compiler that the user named is not replaced.
    report = warpbook.json("doctor", env={**environment, "NVCC_PREPEND_FLAGS": "-ccbin g++"})
    (part,) = [part for part in report["parts"] if part["status"] == "broken"]
    assert part["part"] == "host compiler" and "-ccbin" in part["message"] and not report["ready"]


def test_a_linker_with_its_own_sysroot_links_the_simulator(warpbook, tools, compilers):
    """Conda's linker, like this one, does not see the system's libraries that the simulator needs."""
    compiler = tools.add("conda-g++", f"exec '{compilers[1]}' \"$@\" -Wl,--sysroot='{tools.folder}'")
    report = warpbook.json("doctor", "--gpu=off", env={"NVCC_PREPEND_FLAGS": f"-ccbin={compiler}"})
    assert report["ready"] and str(compiler) in messages(report)["host compiler"], report


@pytest.mark.parametrize("setting, remedy", [
    ("kernel/apparmor_restrict_unprivileged_userns=1", "apparmor_parser --replace"),
    ("user/max_user_namespaces=0", "sysctl user.max_user_namespaces="),
])
def test_doctor_gives_the_remedy_for_restricted_user_namespaces(warpbook, tools, with_tmpfs, setting, remedy):
    tools.add("bwrap", "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1")
    name, value = setting.split("=")
    result = with_tmpfs("/proc/sys", "64k", warpbook.path, "doctor",
                        before=f"mkdir /proc/sys/kernel /proc/sys/user; echo {value} >/proc/sys/{name}",
                        env={**os.environ, **tools.first_in_path, "NVCC": "/no/such/nvcc"})
    assert "uid map: Permission denied" in result.stdout and remedy in result.stdout
