"""The forms of the tensor cores' instructions that are held to a GPU's results."""

from dataclasses import dataclass
from itertools import product

BYTES = {"f16": 2, "bf16": 2, "tf32": 4, "f32": 4, "f64": 8, "s32": 4, "s8": 1, "u8": 1, "e4m3": 1, "e5m2": 1}
TILE_WORDS = 8192


@dataclass
class Form:
    """`code` finds input i in the registers of `inputs[i]`, and leaves its results in those of `output`."""

    name: str
    code: str
    inputs: list  # (letter, element type, registers)
    output: tuple | None  # None: the results are the first words of the tile
    tile: str | None = None  # the element type of what shared memory holds
    tile_words: int = 0
    threads: int = 32
    computes: bool = True  # else it only moves data


def vector(fragment):
    letter, _, count = fragment
    return "{" + ",".join(f"{letter}{i}" for i in range(count)) + "}"


def fragment(letter, kind, elements):
    return letter, kind, elements * BYTES[kind] // 32 // max(4, BYTES[kind])


def multiply(name, fragments):
    *inputs, output = fragments
    return Form(name, f"{name} {', '.join(map(vector, [output, *inputs]))};", inputs, output)


def mma():
    floats = [(16, k, t, t, c, "") for k in (8, 16) for t, c in (("f16", "f16"), ("f16", "f32"), ("bf16", "f32"))]
    floats += [(16, k, "tf32", "tf32", "f32", "") for k in (4, 8)]
    floats += [(16, k, a, b, c, "") for k in (16, 32) for a, b in product(("e4m3", "e5m2"), repeat=2)
               for c in ("f16", "f32")]
    doubles = [(m, k, "f64", "f64", "f64", "") for m, k in ((8, 4), (16, 4), (16, 8), (16, 16))]
    doubles += [(8, 4, "f64", "f64", "f64", rounding) for rounding in (".rz", ".rm", ".rp")]
    integers = [(m, k, a, b, "s32", limit) for m, k in ((8, 16), (16, 16), (16, 32))
                for a, b, limit in (("s8", "s8", ""), ("u8", "s8", ".satfinite"), ("u8", "u8", ""))]
    for m, k, a, b, c, more in floats + doubles + integers:
        yield multiply(f"mma.sync.aligned.m{m}n8k{k}.row.col{more}.{c}.{a}.{b}.{c}",
                       [fragment("a", a, m * k), fragment("b", b, k * 8), *(fragment(x, c, m * 8) for x in "cd")])


WMMA = [(*shape, kind, sums) for shape in ((16, 16, 16), (32, 8, 16), (8, 32, 16))
        for kind, sums in (("f16", ("f16", "f32")), ("bf16", ("f32",)), ("s8", ("s32",)), ("u8", ("s32",)))]
WMMA += [(16, 16, 8, "tf32", ("f32",)), (8, 8, 4, "f64", ("f64",))]


def wmma_operand(letter, kind, elements):
    return (letter, kind, 8) if kind == "f16" else fragment(letter, kind, elements)


def wmma_multiply():
    for m, n, k, kind, sums in WMMA:
        layouts = ["row.col"] if kind == "u8" else ["row.col", "col.row", "row.row", "col.col"]
        for layout, c, d in product(layouts, sums, sums):
            if layout != "row.col" and (c != d or layout[0] == layout[4] and m != n):
                continue
            types = f"{d}.{c}" if kind == "f16" else f"{d}.{kind}.{kind}.{c}" + ".satfinite" * (kind == "u8")
            yield multiply(f"wmma.mma.sync.aligned.{layout}.m{m}n{n}k{k}.{types}",
                           [wmma_operand("a", kind, m * k), wmma_operand("b", kind, k * n),
                            fragment("c", c, m * n), fragment("d", d, m * n)])


def wmma_memory():
    seen = set()
    for (m, n, k, kind, sums), layout in product(WMMA, ("row", "col")):
        moves = [("load.a", wmma_operand("d", kind, m * k)), ("load.b", wmma_operand("d", kind, k * n))]
        moves += [(verb, fragment("d", c, m * n)) for c in sums for verb in ("load.c", "store.d")]
        for verb, data in moves:
            name = f"wmma.{verb}.sync.aligned.{layout}.m{m}n{n}k{k}.shared.{data[1]}"
            if name in seen:
                continue
            seen.add(name)
            tile = dict(tile=data[1], tile_words=max(m, n) * 16 * BYTES[data[1]], computes=False)
            if verb == "store.d":
                yield Form(name, f"{name} [tile], {vector(data)}, 64;", [data], None, **tile)
            else:
                stride = "" if kind == "u8" else ", 64"
                yield Form(name, f"{name} {vector(data)}, [tile]{stride};", [], data, **tile)


def rows():
    address = "mov.u32 x, %laneid; mad.lo.u32 x, x, 11, 5; and.b32 x, x, 63; mad.lo.u32 x, x, 16, tile;"
    tile = dict(tile="f16", tile_words=256, computes=False)
    for count, trans in product((1, 2, 4), ("", ".trans")):
        data, form = ("d", "f16", count), f"sync.aligned.m8n8.x{count}{trans}.shared.b16"
        yield Form(f"ldmatrix.{form}", f"{address} ldmatrix.{form} {vector(data)}, [x];", [], data, **tile)
        yield Form(f"stmatrix.{form}", f"{address} stmatrix.{form} [x], {vector(data)};", [data], None, **tile)
    name = "movmatrix.sync.aligned.m8n8.trans.b16"
    yield Form(name, f"{name} d0, a0;", [("a", "f16", 1)], ("d", "f16", 1), computes=False)


def descriptor(register, start, swizzle, base):
    fields = 2048 >> 4 << 16 | (1024 if swizzle else 384) >> 4 << 32 | base << 49 | swizzle << 62
    return (f"add.u32 x, tile, {start}; bfe.u32 x, x, 4, 14; cvt.u64.u32 {register}, x; "
            f"or.b64 {register}, {register}, {fields:#x};")


def async_multiply(kind="f16", total="f32", n=16, swizzle=0, in_registers=False, adds=1, signs=(1, 1),
                   transposed=(0, 0), start=0, base=0, b=None, more=""):
    k = 32 // BYTES[kind]
    name = f"wgmma.mma_async.sync.aligned.m64n{n}k{k}{more}.{total}.{kind}.{b or kind}"
    a, d = fragment("a", kind, 16 * k), fragment("d", total, 16 * n)
    flags = [*(signs if total != "s32" else ()), *(transposed[in_registers:] if BYTES[kind] == 2 else ())]
    operands = ", ".join([vector(d), vector(a) if in_registers else "da", "db", "p", *map(str, flags)])
    code = (f"{descriptor('da', start, swizzle, base)} {descriptor('db', 16384 + start, swizzle, base)} "
            f"setp.ne.u32 p, {adds}, 0; wgmma.fence.sync.aligned; {name} {operands}; "
            "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;")
    details = f"/{'rs' if in_registers else 'ss'}/swizzle{swizzle}+{start},{base}/{adds},{','.join(map(str, flags))}"
    return Form(name + details, code, [d, a] if in_registers else [d], d, kind, TILE_WORDS, 128)


def wgmma():
    for swizzle in range(4):
        yield async_multiply(swizzle=swizzle, n=24)
        yield async_multiply("bf16", swizzle=swizzle, transposed=(1, 0), signs=(-1, 1))
        yield async_multiply(swizzle=swizzle, n=72, transposed=(0, 1), in_registers=True, signs=(1, -1))
        yield async_multiply(swizzle=swizzle, start=32, n=8)
        yield async_multiply(swizzle=swizzle, start=384, n=8)
        yield async_multiply(swizzle=swizzle, start=384, n=8, transposed=(1, 1))
        for base in (1, 3) if swizzle else ():
            yield async_multiply(swizzle=swizzle, start=384, base=base, n=8)
    yield async_multiply("bf16", n=256, in_registers=True)
    yield async_multiply(adds=0)
    for in_registers in (False, True):
        yield async_multiply(total="f16", in_registers=in_registers, signs=(-1, -1))
        yield async_multiply("tf32", in_registers=in_registers, swizzle=1)
        yield async_multiply("s8", "s32", in_registers=in_registers, swizzle=2)
        yield async_multiply("e4m3", in_registers=in_registers, swizzle=3)
    yield async_multiply("u8", "s32", b="s8", more=".satfinite")
    yield async_multiply("e5m2", b="e4m3", signs=(-1, 1))
    yield async_multiply("e5m2")
    yield async_multiply("e4m3", "f16")


def conversions():
    def each(name, source, pattern):
        code = " ".join(pattern.format(name=name, i=i, j=7 - i) for i in range(8))
        return Form(name, code, [("a", source, 8)], ("d", "f32", 8))

    for small, relu in product(("e4m3", "e5m2"), ("", ".relu")):
        yield each(f"cvt.rn.satfinite{relu}.{small}x2.f32", "f32", "{name} h, a{i}, a{j}; cvt.u32.u16 d{i}, h;")
        yield each(f"cvt.rn.satfinite{relu}.{small}x2.f16x2", "f16", "{name} h, a{i}; cvt.u32.u16 d{i}, h;")
        yield each(f"cvt.rn{relu}.f16x2.{small}x2", small, "cvt.u16.u32 h, a{i}; {name} d{i}, h;")
    for how in ("rna", "rna.satfinite", "rn", "rz", "rn.relu"):
        yield each(f"cvt.{how}.tf32.f32", "f32", "{name} d{i}, a{i};")
    for pair in ("f16x2", "bf16x2"):
        yield each(f"cvt.rn.satfinite.{pair}.f32", "f32", "{name} d{i}, a{i}, a{j};")


FORMS = [form for family in (mma, wmma_multiply, wmma_memory, rows, wgmma, conversions) for form in family()]
