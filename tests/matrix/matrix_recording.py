"""Holds the simulator's tensor cores to a GPU's. To record the results anew, on a machine with an H100:

    python3 tests/matrix/matrix_recording.py write DIR
    (cd DIR && nvcc -gencode arch=compute_90a,code=sm_90a forms.cu && ./a.out)
    python3 tests/matrix/matrix_recording.py record DIR "NVIDIA H100, nvcc 13.0"

recorded.txt has a line for each form, with a checksum of its results for each kind of input.
"""

import random
import sys
import zlib
from array import array
from pathlib import Path

from matrix_forms import BYTES, FORMS, TILE_WORDS

RECORDED = Path(__file__).with_name("recorded.txt")
POOL_WORDS = TILE_WORDS + 4096
FIELDS = {"f16": (5, 10), "bf16": (8, 7), "tf32": (8, 23), "f32": (8, 23), "f64": (11, 52), "e4m3": (4, 3),
          "e5m2": (5, 2)}
NUMBERS = ("simple", "near_one", "wide", "tiny", "huge", "special", "sparse")
PLACES = ("index", "index_high")


def integer(kind, inputs, rng):
    if kind == "s32" and inputs in ("huge", "special"):
        return (1 << 31) + rng.randrange(-100000, 100000)
    return rng.getrandbits(2 if inputs == "simple" else 8 * BYTES[kind])


def floating(kind, inputs, rng):
    exponent_bits, fraction_bits = FIELDS[kind]
    top, fraction = (1 << exponent_bits) - 1, rng.getrandbits(fraction_bits)
    bias = top // 2
    if inputs == "simple":
        exponent, fraction = bias + rng.randrange(2), fraction >> fraction_bits - 1 << fraction_bits - 1
    elif inputs == "wide":
        exponent = min(max(bias + rng.randrange(-12, 7), 0), top - 1)
    elif inputs == "tiny":  # subnormal, or with a product that is
        exponent = rng.choice((0, 0, 1, max(bias // 2 - rng.randrange(8), 0)))
    elif inputs == "huge":
        exponent = top - 1 - rng.randrange(3) if kind == "f32" else bias + bias // 2 - rng.randrange(3)
    elif inputs == "special" and rng.randrange(24) == 0:
        exponent, fraction = top, rng.choice((0, 0, 0, 1, (1 << fraction_bits) - 1))
    elif inputs in ("special", "sparse") and rng.randrange(5) < (1 if inputs == "special" else 4):
        exponent = fraction = 0
    else:
        exponent = bias + rng.randrange(-2, 2) - (rng.randrange(bias - 2) if inputs == "sparse" else 0)
    return (rng.getrandbits(1) << exponent_bits | exponent) << fraction_bits | fraction


def pool(kind, inputs):
    size, rng = BYTES[kind], random.Random(f"{kind} {inputs}")
    count = POOL_WORDS * 4 // size
    if inputs in PLACES:
        values = ((index >> 8 * PLACES.index(inputs)) % 256 ** size for index in range(count))
    else:
        make = floating if kind in FIELDS else integer
        values = rng.choices([make(kind, inputs, rng) for _ in range(2048)], k=count)
    return array({1: "B", 2: "H", 4: "I", 8: "Q"}[size], values).tobytes()


def trials(form):
    return NUMBERS if form.computes else PLACES


def result_words(form):
    if not form.output:
        return form.tile_words
    return form.output[2] * form.threads * max(BYTES[form.output[1]] // 4, 1)


def transfer(verb, fragment, pointer, threads):
    """Register i of thread t is element i * threads + t, and the pool repeats."""
    letter, kind, count = fragment
    size = max(BYTES[kind], 4)
    code = f"mad.wide.u32 at, t, {size}, {pointer};"
    for i in range(count):
        place = f"[at+{i * threads * size if verb == 'st' else i * threads * size % (TILE_WORDS * 4)}]"
        code += f" ld.b{8 * size} {letter}{i}, {place};" if verb == "ld" else f" st.b{8 * size} {place}, {letter}{i};"
    return code


def function(number, form):
    fragments = {*form.inputs, *([form.output] if form.output else [])}
    code = [".reg .b32 t, x, tile; .reg .b16 h; .reg .b64 at, da, db; .reg .pred p;"]
    code += [f".reg .{'f64' if kind == 'f64' else 'b32'} {letter}<{count}>;"
             for letter, kind, count in sorted(fragments)]
    code += ["mov.u32 t, %%tid.x; mov.u32 tile, %4;"]
    code += [transfer("ld", fragment, f"%{i}", form.threads) for i, fragment in enumerate(form.inputs)]
    code += [form.code.replace("%", "%%"), transfer("st", form.output, "%3", form.threads) if form.output else ""]
    return f'FORM(form_{number}, "{{ {" ".join(code)} }}")\n'


def write(directory):
    """Writes forms.cu, and the two files that it reads."""
    functions = "".join(function(number, form) for number, form in enumerate(FORMS))
    functions += f"void (*const kernels[])(Trial) = {{{', '.join(f'form_{n}' for n in range(len(FORMS)))}}};\n"
    driver = Path(__file__).with_name("driver.cu").read_text()
    (directory / "forms.cu").write_text(driver.replace("// The forms go here.\n", functions))
    pools, table = {}, array("I")

    def start(kind, inputs, shift):
        return pools.setdefault((kind, inputs), len(pools)) * POOL_WORDS + shift

    for number, form in enumerate(FORMS):
        for inputs in trials(form):
            shifts = [2 * (zlib.crc32(f"{form.name} {i}".encode()) % 2048) if form.computes else 2048 for i in range(3)]
            starts = [start(kind, inputs, shift) for (_, kind, _), shift in zip(form.inputs, shifts)]
            table.extend([number, form.threads, *(starts + [0, 0, 0])[:3],
                          start(form.tile, inputs, 0) if form.tile else 0,
                          form.tile_words, result_words(form), not form.output])
    (directory / "pools.bin").write_bytes(b"".join(pool(*key) for key in pools))
    (directory / "trials.bin").write_bytes(table.tobytes())


def read_results(directory):
    """The bytes of each form's results, for each kind of input."""
    data, at, results = (directory / "results.bin").read_bytes(), 0, {}
    for form in FORMS:
        size = result_words(form) * 4
        results[form.name] = [data[at + i * size:at + (i + 1) * size] for i in range(len(trials(form)))]
        at += size * len(trials(form))
    assert at == len(data) and len(results) == len(FORMS)
    return results


def checksums(directory):
    return {name: [f"{zlib.crc32(part):x}" for part in parts] for name, parts in read_results(directory).items()}


def record(directory, origin):
    lines = [" ".join([name, *sums]) for name, sums in checksums(directory).items()]
    RECORDED.write_text("\n".join([f"# Recorded on: {origin}", *lines, ""]))


def read_recorded():
    return {name: sums for name, *sums in map(str.split, RECORDED.read_text().splitlines()[1:])}


if __name__ == "__main__":
    {"write": write, "record": record}[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:])
