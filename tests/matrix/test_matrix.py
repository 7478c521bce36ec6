"""The tensor cores compute what a GPU was recorded computing, and each misuse gets its cause."""

from pathlib import Path

import pytest

import matrix_recording
import scenario
from matrix_forms import FORMS


def test_results_match_the_recording(warpbook, tmp_path):
    matrix_recording.write(tmp_path)
    verdict = warpbook.json("check", "--json", "--gpu=off", "--nvcc=-arch=sm_90a", "forms.cu", cwd=tmp_path)
    assert (verdict["verdict"], verdict["findings"]) == ("pass", [])
    ours, recorded = matrix_recording.checksums(tmp_path), matrix_recording.read_recorded()
    assert ours.keys() == recorded.keys()
    assert [(form.name, inputs) for form in FORMS
            for inputs, one, other in zip(matrix_recording.trials(form), ours[form.name], recorded[form.name],
                                          strict=True)
            if one != other] == []


@pytest.mark.parametrize("name", ["warp.cu", "warpgroup.cu"])
def test_scenarios(warpbook, name):
    assert scenario.misses(warpbook, Path(__file__).with_name(name)) == ""
