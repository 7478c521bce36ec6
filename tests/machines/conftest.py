import os
from pathlib import Path

import pytest


class Tools:
    """A folder of shell scripts that stand in for a machine's programs."""

    def __init__(self, folder):
        self.folder = folder
        self.first_in_path = {"PATH": f"{folder}:{os.environ['PATH']}"}
        folder.mkdir()

    def add(self, name, script):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        return path


@pytest.fixture
def tools(tmp_path):
    return Tools(tmp_path / "tools")


@pytest.fixture(scope="session")
def compilers(warpbook):
    """The paths of the nvcc and the host compiler that Warpbook chooses on this machine."""
    parts = warpbook.json("doctor", "--compilers")["parts"]
    return [Path(part["message"].split(" at ")[1].split(", found")[0]) for part in parts]
