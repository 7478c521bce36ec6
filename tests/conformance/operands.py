"""Operands for the cases: every pair of edge values, then seeded random ones that favour ties and cancellation."""

import itertools
import random
import struct
from functools import lru_cache

COUNT = 2048
SLOTS = 4
FLOATS = {"f16": (5, 10), "bf16": (8, 7), "f32": (8, 23), "f64": (11, 52)}
COUNTS = [0, 1, 2, 3, 4, 7, 8, 15, 16, 17, 24, 31, 32, 33, 63, 64, 65, 127, 255, 256, 257, 0x80000001, 0xFFFFFFFF]


def bits_of(kind):
    """A kind is a PTX type, `count` for a shift or position, or `tame32` or `tame64` for an everyday float."""
    if kind in ("count", "pred") or kind.endswith("x2"):
        return 32
    return int(kind.lstrip("abcdefghijklmnopqrstuvwxyz"))


def integer_edges(bits):
    top = 1 << (bits - 1)
    values = [0, 1, 2, 3, 7, 127, 128, 255, 256, 0x7FFF, 0x8000, 0xFFFF, 0x7FFFFF, 0x800000, 0x1000001, 0x7FFFFFFF]
    values += [0x80000000, 0xFFFFFFFF, 0x20000000000001, 0x5555555555555555, 0x80FF7F01807F00FF]
    values += [top - 1, top, top + 1, -1, -2, -128, -129, -32769]
    return sorted({value & (2 * top - 1) for value in values})


def float_edges(kind):
    exponent, fraction = FLOATS[kind]
    unit, bias = 1 << fraction, (1 << (exponent - 1)) - 1
    one, infinity, sign = bias * unit, (2 * bias + 1) * unit, unit << exponent
    both = [0, 1, unit - 1, unit, one - unit, one, one + unit + unit // 4, infinity - 1, infinity]
    both += [min(infinity - 2, one + power * unit) for power in (31, 63)]
    positive = [unit + 1, one - 2, one - 1, one + 1, one + unit // 2, one + 15 * unit, one + fraction * unit + 1]
    nans = [infinity + unit // 2 + 5, sign + infinity + 3, sign - 1]
    return both + [sign + value for value in both] + positive + nans


def edges(kind):
    if kind.endswith("x2"):
        halves = float_edges(kind[:-2])
        return [low | halves[(7 * i + 3) % len(halves)] << 16 for i, low in enumerate(halves)]
    if kind.startswith("tame"):
        values = float_edges("f" + kind[4:])
        return [values[i] for i in (0, 1, 4, 5, 6, 7, 8, 11, 16, 19, 29)]
    if kind in FLOATS:
        return float_edges(kind)
    return COUNTS if kind == "count" else [0, 1] if kind == "pred" else integer_edges(bits_of(kind))


def below(source, limit):
    """Only getrandbits is sure to give the same numbers in every Python."""
    return source.getrandbits(32) % limit


def random_float(source, kind, style, previous):
    exponent, fraction = FLOATS[kind]
    bias, sign = (1 << (exponent - 1)) - 1, source.getrandbits(1) << (exponent + fraction)
    digits = source.getrandbits(fraction)
    if style == 0:
        return source.getrandbits(1 + exponent + fraction)
    if style == 1 and previous is not None:
        return sign ^ previous ^ source.getrandbits(3)
    if style == 2:
        digits &= -1 << below(source, fraction)
    if style == 3:
        fields = [below(source, 3), bias - below(source, 3), bias // 2 - below(source, 4), 2 * bias - below(source, 2)]
        return sign | fields[below(source, 4)] << fraction | digits
    spread = min(bias, 66 if style == 4 else 12)
    return sign | (bias - spread // 2 + below(source, spread * 3 // 2)) << fraction | digits


def random_value(source, kind, style, previous):
    if kind.endswith("x2"):
        return sum(random_float(source, kind[:-2], style, None) << shift for shift in (0, 16))
    if kind in FLOATS:
        return random_float(source, kind, style, previous)
    if kind.startswith("tame"):
        value = (source.getrandbits(24) / 2**24 - 0.3) * (1, 1, 3, 10, 80, 200000)[style]
        return int.from_bytes(struct.pack("<f" if kind == "tame32" else "<d", value), "little")
    if kind in ("count", "pred"):
        return below(source, 70 if kind == "count" else 2)
    bits = bits_of(kind)
    value = source.getrandbits(bits) >> (below(source, bits) if style < 3 else 0)
    return value ^ ((1 << bits) - 1) if style == 0 else value


@lru_cache(maxsize=None)
def operands(kinds, count=COUNT):
    """`count` tuples with a value of each kind."""
    source = random.Random(len(kinds) * 1000 + sum(map(ord, "".join(kinds))))
    choices = [edges(kind) for kind in kinds]
    rows = [
        pair + tuple(values[below(source, len(values))] for values in choices[2:])
        for pair in itertools.product(*choices[:2])
    ]
    rows = rows[:: -(-len(rows) * 2 // count)]
    while len(rows) < count:
        style, row = below(source, 6), ()
        for i, kind in enumerate(kinds):
            row += (random_value(source, kind, style, row[-1] if i and kinds[i - 1] == kind else None),)
        rows.append(row)
    return rows
