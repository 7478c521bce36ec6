"""Device code as the installed nvcc emits it: what it computes, and how findings name it."""

from pathlib import Path

HERE = Path(__file__).parent
MAIN = "int main() { char *p; cudaMalloc(&p, 4096); cudaMemset(p, 0, 4096); k<<<1, 2, 64>>>((T *)p, 2); %s }"


def check(warpbook, path):
    return warpbook.json("check", "--json", "--gpu=off", path)


def check_kernel(warpbook, tmp_path, *lines):
    """`lines` define the type T and the kernel k(T *, int)."""
    path = tmp_path / "kernel.cu"
    path.write_text("\n".join([*lines, MAIN % "cudaDeviceSynchronize();", ""]))
    return check(warpbook, path)


def test_the_device_agrees_with_the_host(warpbook):
    verdict = check(warpbook, HERE / "language.cu")
    assert (verdict["verdict"], verdict["findings"], verdict["stdout"]) == ("pass", [], "420 agree\n")


def test_tiles_wider_than_a_warp(warpbook):
    verdict = check(warpbook, HERE / "groups.cu")
    assert (verdict["verdict"], verdict["findings"]) == ("pass", [])
    assert verdict["stdout"] == "2016 6112 2016 6112, 0 shared\n"


def test_findings_name_elements_and_inlined_callers(warpbook, tmp_path):
    verdict = check_kernel(
        warpbook,
        tmp_path,
        "struct T { float x, y; };",
        "__device__ __forceinline__ void put(int *cell) { *cell = threadIdx.x; }",
        "__global__ void k(T *points, int n) { __shared__ int tile[4][18]; extern __shared__ double cells[];",
        "    put(&tile[3][17]);",
        "    cells[5] = threadIdx.x;",
        "    points[n].y = threadIdx.x; }",
    )
    found = {finding["object"]["element"]: finding["sites"][0] for finding in verdict["findings"]}
    assert set(found) == {"tile[3][17]", "cells[5]", "points[2].y"}
    assert [(step["function"], step["line"]) for step in found["tile[3][17]"]["path"]] == [("put", 2), ("k", 4)]


def test_a_variable_that_was_never_set_is_blamed_where_it_is_read(warpbook, tmp_path):
    verdict = check_kernel(
        warpbook,
        tmp_path,
        "typedef int T;",
        "__global__ void k(T *out, int n) { int sum;",
        "    for (int i = 0; i < n; i++) sum += i;",
        "    if (sum > 0) out[threadIdx.x] = 1; }",
    )
    assert [(finding["kind"], finding["sites"][0]["line"]) for finding in verdict["findings"]] == [
        ("uninitialized-read", 3)
    ]


def test_an_unsupported_instruction_matters_only_if_it_is_reached(warpbook, tmp_path):
    kernel = "__global__ void k(T *out, int n) { if (n %s 2) out[threadIdx.x] = tex1Dfetch<T>(0, n); }"
    assert check_kernel(warpbook, tmp_path, "typedef float T;", kernel % "!=")["verdict"] == "pass"
    verdict = check_kernel(warpbook, tmp_path, "typedef float T;", kernel % "==")
    assert verdict["verdict"] == "unchecked"
    assert "textures" in verdict["findings"][0]["message"]
