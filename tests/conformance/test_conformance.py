"""The simulator computes what a GPU was recorded computing."""

import pytest

import conformance
from cases import CASES, FAMILIES


@pytest.fixture(scope="module")
def results(warpbook, tmp_path_factory):
    directory = tmp_path_factory.mktemp("conformance")
    conformance.write(directory)
    verdict = warpbook.json("check", "--json", "--gpu=off", "cases.cu", cwd=directory)
    assert (verdict["verdict"], verdict["findings"]) == ("pass", [])
    return conformance.read_results(directory)


def test_results_match_the_recording(results):
    recorded = conformance.read_recorded()
    assert set(recorded) == {case.name for case in CASES}
    wrong = [next(conformance.differences(case, results[case.name], recorded[case.name]), None) for case in CASES]
    assert [sentence for sentence in wrong if sentence] == []


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.__name__)
def test_a_wrong_result_would_be_noticed(family):
    case = next(family())
    results = conformance.array("Q", [0x3F800001] * case.count)
    assert list(conformance.differences(case, results, conformance.read_recorded()[case.name]))
