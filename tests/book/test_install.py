"""The install and the tarball."""

import json
import os
import subprocess

import pytest


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout


def assert_stands_alone(prefix, tmp_path):
    assert [path for path in prefix.rglob("*") if path.is_symlink() or not path.stat().st_mode & 0o004] == []
    (tmp_path / "link").symlink_to(prefix / "bin/warpbook")
    run(tmp_path / "link", "init", tmp_path / "desk")
    first = json.loads(run(tmp_path / "link", "list", "--json", cwd=tmp_path / "desk"))[0]
    assert first["starter"].startswith(str(prefix)) and first["solution"].startswith(str(prefix))
    verdict = run(tmp_path / "link", "run", first["id"], "--file", first["solution"], "--gpu=off", "--json")
    assert json.loads(verdict)["verdict"] == "pass"


def test_install_and_uninstall(repo, build, tmp_path):
    def make(target):
        # `-o all` leaves the build alone, which the other tests are using.
        run("make", "-o", "all", target, f"BUILD={build}", f"DESTDIR={tmp_path}/stage", "PREFIX=/my apps", cwd=repo)

    prefix = tmp_path / "stage/my apps"
    make("install")
    (prefix / "share/warpbook/exercises/dropped").mkdir()
    (prefix / "bin/neighbour").touch()
    make("install")
    assert not (prefix / "share/warpbook/exercises/dropped").exists()
    assert (prefix / "share/man/man1/warpbook.1").read_text().startswith(".TH WARPBOOK")
    assert (prefix / "share/bash-completion/completions/warpbook").exists()
    assert_stands_alone(prefix, tmp_path)
    make("uninstall")
    assert [path.name for path in prefix.rglob("*") if path.is_file()] == ["neighbour"]


@pytest.mark.skipif("WARPBOOK_SANITIZED" in os.environ, reason="a sanitized build is not for shipping")
def test_tarball_brings_its_libraries(repo, build, tmp_path):
    (tmp_path / "unpacked").mkdir()
    tarball = run("scripts/dist", build, tmp_path, cwd=repo).strip()
    run("tar", "-xf", tarball, "--strip-components=1", cwd=tmp_path / "unpacked")
    prefix = tmp_path / "unpacked"
    loaded = run("ldd", prefix / "bin/warpbook", prefix / "lib/warpbook/libwarpbook-sim.so").splitlines()
    from_the_host = {line.split()[0] for line in loaded if "=>" in line and str(prefix) not in line}
    assert from_the_host <= {"libc.so.6", "libm.so.6", "libgcc_s.so.1", "libstdc++.so.6"}
    assert_stands_alone(prefix, tmp_path)
