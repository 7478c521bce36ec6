import os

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
