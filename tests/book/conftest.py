"""A small pack of the tests' own, so that they do not follow the course as it changes."""

import pytest

EXERCISE = """\
format: 1
title: Title of {id}
form: kernel
fails_with: [shared-race]
cases:
  - {{name: small, n: 3}}
story: A story.
hints: [Notice this., The concept., The tool.]
debrief: A debrief.
"""


class Pack:
    def __init__(self, root):
        self.root = root

    def __str__(self):
        return str(self.root)

    def add(self, chapter, name):
        self.write(f"exercises/{chapter}/{name}/exercise.yaml", EXERCISE.format(id=name))
        self.write(f"exercises/{chapter}/{name}/{name}.cu", f"// starter of {name}\nint broken;\n")
        self.write(f"exercises/{chapter}/{name}/driver.cu", "")
        self.write(f"solutions/{chapter}/{name}/{name}.cu", f"// solution of {name}\n")

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path


@pytest.fixture
def pack(tmp_path):
    made = Pack(tmp_path / "pack")
    made.add("one", "alpha")
    made.add("one", "beta")
    made.add("two", "gamma")
    return made


@pytest.fixture
def desk(warpbook, pack, tmp_path):
    """A workspace of that pack."""
    path = tmp_path / "desk"
    result = warpbook("init", path, "--pack", pack)
    assert result.returncode == 0, result.stderr
    return path
