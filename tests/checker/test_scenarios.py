"""Each scenario of the programs beside this file gets exactly the root findings that it states."""

from pathlib import Path

import pytest
import scenario


@pytest.mark.parametrize("program", sorted(Path(__file__).parent.glob("*.cu")), ids=lambda path: path.stem)
def test_scenarios(warpbook, program):
    misses = scenario.misses(warpbook, program)
    assert not misses, misses
