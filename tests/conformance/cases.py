"""The instructions and library functions whose results are held to a GPU's."""

from dataclasses import dataclass
from itertools import product
from typing import Optional

from operands import COUNT, bits_of

INTEGERS = ["u16", "u32", "u64", "s16", "s32", "s64"]
WORDS = ["u32", "s32"]
ROUNDINGS = [".rn", ".rz", ".rm", ".rp"]
HALVES = ["f16", "f16x2"]
BRAINS = ["bf16", "bf16x2"]
FTZ, SAT = ["", ".ftz"], ["", ".sat"]
ORDERED = ["eq", "ne", "lt", "le", "gt", "ge"]
FLOAT_TESTS = ORDERED + [test + "u" for test in ORDERED] + ["num", "nan"]
INEXACT_COUNT = 192


@dataclass(frozen=True)
class Tolerance:
    """Results may differ by this many units in the last place, or by this much, for |operand| up to `domain`."""

    ulps: int
    absolute: float = 0.0
    domain: float = float("inf")


@dataclass(frozen=True)
class Case:
    name: str
    result: str
    kinds: tuple
    code: str  # C++ that sets `r` from `a`, `b`, `c` and `d`, all 64 bits wide
    tolerance: Optional[Tolerance] = None

    @property
    def count(self):
        return INEXACT_COUNT if self.tolerance else COUNT


def register(kind):
    bits = max(16, bits_of(kind))
    return {16: "h", 32: "r", 64: "l"}[bits], f"uint{bits}_t"


def assembly(name, text, result, *kinds, tolerance=None):
    """In `text`, %0 is the result and %1 on are the operands; p, q and t are predicates, x and y words."""
    letter, holder = register(result)
    inputs = ", ".join(f'"{register(kind)[0]}"(({register(kind)[1]}){value})' for kind, value in zip(kinds, "abcd"))
    text = f"{{ .reg .pred p, q, t; .reg .b32 x, y; {text}; }}"
    code = f'{holder} v; asm volatile("{text}" : "={letter}"(v) : {inputs} : "memory"); r = v;'
    return Case(name, result, kinds, code, tolerance)


def plain(name, result, *kinds, tolerance=None):
    places = ", ".join(f"%{i}" for i in range(len(kinds) + 1))
    return assembly(name, f"{name} {places}", result, *kinds, tolerance=tolerance)


def uniform(arity, stems, types, tolerance=None):
    for stem, kind in product(stems, types):
        yield plain(f"{stem}.{kind}", kind, *[kind] * arity, tolerance=tolerance)


def joined(*parts):
    return ["".join(choice) for choice in product(*parts)]


def integer_arithmetic():
    yield from uniform(2, ["add", "sub", "mul.lo", "mul.hi", "div", "rem", "min", "max"], INTEGERS)
    yield from uniform(3, ["mad.lo", "mad.hi", "sad"], INTEGERS)
    yield from uniform(1, ["abs", "neg"], INTEGERS[3:])
    yield from uniform(2, ["add.sat", "sub.sat"], ["s32"])
    yield from uniform(3, ["mad.hi.sat", "mad24.hi.sat"], ["s32"])
    yield from uniform(2, ["mul24.lo", "mul24.hi"], WORDS)
    yield from uniform(3, ["mad24.lo", "mad24.hi"], WORDS)
    for kind, wide in [("u16", "u32"), ("s16", "s32"), ("u32", "u64"), ("s32", "s64")]:
        yield plain(f"mul.wide.{kind}", wide, kind, kind)
        yield plain(f"mad.wide.{kind}", wide, kind, kind, wide)
    for stem, a, b in product(["dp4a", "dp2a.lo", "dp2a.hi"], WORDS, WORDS):
        yield plain(f"{stem}.{a}.{b}", "u32", "u32", "u32", "u32")


def carry_chains():
    for kind in ["u32", "s32", "u64"]:
        firsts = [f"{stem}.cc.{kind} s, %1, %2" for stem in ["add", "sub"]]
        firsts += [f"mad.{half}.cc.{kind} s, %1, %2, %3" for half in ["lo", "hi"]]
        seconds = [f"{stem}.cc.{kind} u, %3, %1" for stem in ["addc", "subc"]]
        seconds += [f"madc.{half}.cc.{kind} u, %3, %1, %2" for half in ["lo", "hi"]]
        for first, second in product(firsts, seconds):
            text = f".reg .{kind} s, u; {first}; {second}; addc.{kind} s, s, 0; mad.lo.{kind} %0, s, 5, u"
            yield assembly(f"{first.split()[0]}+{second.split()[0]}", text, kind, kind, kind, kind)


def bit_operations():
    yield from uniform(2, ["and", "or", "xor"], ["b16", "b32", "b64"])
    yield from uniform(1, ["not", "cnot"], ["b16", "b32", "b64"])
    yield from uniform(1, ["brev"], ["b32", "b64"])
    for name in joined(["popc", "clz"], [".b32", ".b64"]):
        yield plain(name, "u32", name[-3:])
    for name in joined(["bfind", "bfind.shiftamt"], [".u32", ".s32", ".u64", ".s64"]):
        yield plain(name, "u32", name[-3:])
    for name in joined(["shl.b"], ["16", "32", "64"]) + joined(["shr."], INTEGERS):
        yield plain(name, name[-3:], name[-3:], "count")
    for name in joined(["shf.l", "shf.r"], [".clamp", ".wrap"], [".b32"]):
        yield plain(name, "u32", "u32", "u32", "count")
    for mode in [".clamp", ".wrap"]:
        yield plain(f"bmsk{mode}.b32", "u32", "count", "count")
        yield from (plain(f"szext{mode}.{kind}", kind, kind, "count") for kind in WORDS)
    for kind in ["u32", "s32", "u64", "s64"]:
        text = f"and.b32 x, %2, 255; and.b32 y, %3, 255; bfe.{kind} %0, %1, x, y"
        yield assembly(f"bfe.{kind}", text, kind, kind, "count", "count")
    for kind in ["b32", "b64"]:
        text = f"and.b32 x, %3, 255; and.b32 y, %4, 255; bfi.{kind} %0, %1, %2, x, y"
        yield assembly(f"bfi.{kind}", text, kind, kind, kind, "count", "count")
    text = "and.b32 x, %2, 31; rem.u32 y, %3, 41; sub.s32 y, y, 20; fns.b32 %0, %1, x, y"
    yield assembly("fns.b32", text, "u32", "u32", "count", "count")
    for name in joined(["prmt.b32"], ["", ".f4e", ".b4e", ".rc8", ".ecl", ".ecr", ".rc16"]):
        yield plain(name, "u32", "u32", "u32", "u32")
    for table in [0x00, 0x1B, 0x80, 0x96, 0xCA, 0xE8, 0xFE]:
        yield assembly(f"lop3.b32:{table:#x}", f"lop3.b32 %0, %1, %2, %3, {table}", "u32", "u32", "u32", "u32")
    yield assembly("mov.b64:pack", "mov.b64 %0, {%1, %2}", "u64", "u32", "u32")
    yield assembly("mov.b64:pack4", "mov.b64 %0, {%1, %2, %3, %4}", "u64", "u16", "u16", "u16", "u16")
    yield assembly("mov.b64:unpack", "mov.b64 {x, y}, %1; sub.u32 %0, x, y", "u32", "u64")
    yield assembly("mov.b32:unpack", "mov.b32 {_, %0}, %1", "u16", "u32")


def video(name, places="%0, %1, %2, %3", second="u32"):
    selectors = "".join("." + part.partition(".")[2] for part in places.split(", ")[:3]) if "." in places else ""
    return assembly(name + (":" + selectors if selectors else ""), f"{name} {places}", "u32", "u32", second, "u32")


def video_instructions():
    signs = [".u32.u32.u32", ".s32.s32.s32", ".u32.s32.u32"]
    stems = ["vadd", "vsub", "vabsdiff", "vmin", "vmax"]
    for name in joined(stems + ["vavrg"], ["2", "4"], signs, ["", ".sat", ".add"]):
        yield video(name)
    for name in joined(["vset2", "vset4"], [".u32.u32.", ".s32.s32."], ORDERED):
        yield video(name)
    yield video("vadd4.u32.u32.u32", "%0.b20, %1.b7013, %2.b2654, %3")
    yield video("vsub2.s32.s32.s32.add", "%0.h1, %1.h03, %2.h21, %3")
    for name in joined(stems, signs):
        yield video(name, "%0, %1, %2")
        yield video(name + ".sat", "%0, %1, %2")
        yield video(name + ".add", "%0, %1.h1, %2.b2, %3")
    for name in joined(["vshl", "vshr"], [".u32.u32.u32", ".s32.s32.u32"], [".clamp", ".wrap"]):
        yield video(name + ".add", second="count")
    for name in joined(["vset"], [".u32.u32.", ".s32.s32."], ORDERED):
        yield video(name, "%0, %1, %2")
    for name in joined(["vadd", "vmin"], signs[:2], [".min", ".max"]):
        yield video(name, "%0, %1.h0, %2.h1, %3")


def float_arithmetic():
    yield from uniform(2, joined(["add", "sub", "mul"], ROUNDINGS, FTZ, SAT), ["f32"])
    yield from uniform(3, joined(["fma"], ROUNDINGS, FTZ, SAT) + ["mad.rn"], ["f32"])
    yield from uniform(2, joined(["div"], ROUNDINGS, FTZ), ["f32"])
    yield from uniform(1, joined(["sqrt", "rcp"], ROUNDINGS, FTZ) + joined(["abs", "neg"], FTZ), ["f32"])
    yield from uniform(2, joined(["min", "max"], FTZ, ["", ".NaN"]), ["f32"] + HALVES)
    yield from uniform(2, joined(["add", "sub", "mul", "div"], ROUNDINGS) + ["min", "max"], ["f64"])
    yield from uniform(3, joined(["fma"], ROUNDINGS), ["f64"])
    yield from uniform(1, joined(["sqrt", "rcp"], ROUNDINGS) + ["abs", "neg"], ["f64"])
    yield from uniform(2, ["copysign"], ["f32", "f64"])
    yield from uniform(2, joined(["add", "sub", "mul"], FTZ, SAT), HALVES)
    yield from uniform(3, joined(["fma.rn"], FTZ, ["", ".sat", ".relu"]), HALVES)
    yield from uniform(1, joined(["abs", "neg"], FTZ), HALVES)
    yield from uniform(3, ["fma.rn", "fma.rn.relu"], BRAINS)
    yield from uniform(2, joined(["min", "max"], ["", ".NaN"]), BRAINS)
    yield from uniform(1, ["abs", "neg"], BRAINS)


def approximations():
    """The tolerances are the PTX manual's bounds, plus one unit for our own rounding."""
    yield from uniform(1, joined(["rcp.approx", "sqrt.approx"], FTZ), ["f32"], Tolerance(2))
    yield from uniform(1, joined(["rsqrt.approx", "ex2.approx"], FTZ), ["f32"], Tolerance(3))
    yield from uniform(2, joined(["div.approx", "div.full"], FTZ), ["f32"], Tolerance(3))
    yield from uniform(1, joined(["lg2.approx"], FTZ), ["f32"], Tolerance(5, 2**-22))
    yield from uniform(1, ["tanh.approx"], ["f32"], Tolerance(1 << 13))
    yield from uniform(1, ["ex2.approx", "tanh.approx"], HALVES, Tolerance(2))
    yield from uniform(1, ["rcp.approx.ftz", "rsqrt.approx.ftz"], ["f64"], Tolerance(2 << 32))
    yield from uniform(1, ["rsqrt.approx"], ["f64"], Tolerance(2))
    for name in joined(["sin.approx", "cos.approx"], FTZ, [".f32"]):
        yield plain(name, "f32", "tame32", tolerance=Tolerance(1, 2**-20.5, 3.1416))


def comparisons():
    def test(name, kind, results="p"):
        text = f"{name} {results}, %1, %2" + (", !t" if name.count(".") > 2 and "ftz" not in name else "")
        text = f"setp.ne.u32 t, %3, 0; mov.pred q, 0; {text}; selp.u32 x, 2, 0, q; selp.u32 y, 1, 0, p; or.b32 %0, x, y"
        return assembly(name, text, "u32", kind, kind, "pred")

    for how, kind in product(ORDERED, INTEGERS):
        yield test(f"setp.{how}.{kind}", kind, "p|q")
    for how in ["lo", "ls", "hi", "hs"]:
        yield test(f"setp.{how}.u32", "u32")
    for how, kind in product(FLOAT_TESTS, ["f32", "ftz.f32", "f64", "f16", "f16x2"]):
        yield test(f"setp.{how}.{kind}", kind.split(".")[-1], "p" if kind == "f16" else "p|q")
    for how, kind in product(["and", "or", "xor"], ["s32", "f32"]):
        yield test(f"setp.lt.{how}.{kind}", kind, "p|q")
    pairs = list(product(["u32", "f32"], ["s32", "f32", "f64"])) + [("f16", "f16"), ("f16", "f32"), ("u32", "f16")]
    for how, (result, kind) in product(["eq", "lt"], pairs + [("f16x2", "f16x2"), ("u32", "f16x2")]):
        yield plain(f"set.{how}.{result}.{kind}", result, kind, kind)
    for how, kind in product(["finite", "infinite", "number", "notanumber", "normal", "subnormal"], ["f32", "f64"]):
        yield assembly(f"testp.{how}.{kind}", f"testp.{how}.{kind} p, %1; selp.u32 %0, 1, 0, p", "u32", kind)
    for kind in ["b16", "f32", "b64"]:
        yield assembly(f"selp.{kind}", f"setp.ne.u32 p, %3, 0; selp.{kind} %0, %1, %2, p", kind, kind, kind, "pred")
    for name in ["slct.u32.s32", "slct.u32.f32", "slct.ftz.u32.f32"]:
        yield plain(name, "u32", "u32", "u32", name[-3:])


def conversion(modifiers, to, source):
    """A byte lies in a wider register, which shows how it is extended and that the rest is ignored."""
    wider = {"u8": "u16", "s8": "s16", "tf32": "f32"}
    return plain(f"cvt{modifiers}.{to}.{source}", wider.get(to, to), wider.get(source, source))


def holds(to, source):
    if to[0] == source[0]:
        return bits_of(to) >= bits_of(source)
    return to[0] == "s" and bits_of(to) > bits_of(source)


def conversions():
    integers, floats = ["u8", "s8"] + INTEGERS, ["f16", "f32", "f64"]
    whole = [rounding + "i" for rounding in ROUNDINGS]
    for to, source in product(integers, integers):
        yield from (conversion(sat, to, source) for sat in SAT[: 1 if holds(to, source) else 2])
    for rounding, real, integer in product(ROUNDINGS, floats, integers):
        yield conversion(rounding, real, integer)
        yield conversion(rounding + "i", integer, real)
    for rounding, kind in product(whole + [".sat"], floats):
        yield conversion(rounding, kind, kind)
    for rounding, (to, source) in product(ROUNDINGS, [("f16", "f32"), ("f16", "f64"), ("f32", "f64")]):
        yield from (conversion(rounding + sat, to, source) for sat in SAT)
    for to, source in [("f32", "f16"), ("f64", "f16"), ("f64", "f32"), ("f32", "bf16")]:
        yield conversion("", to, source)
    for rounding in ROUNDINGS:
        yield conversion(rounding + ".ftz", "f32", "f64")
        yield conversion(rounding + "i.ftz", "s32", "f32")
        yield conversion(rounding + "i.ftz", "f32", "f32")
    yield from (conversion(*form, "f32") for form in [(".ftz", "f32"), (".ftz", "f64"), (".ftz.sat", "f32")])
    yield conversion(".rna", "tf32", "f32")
    yield conversion(".rna.satfinite", "tf32", "f32")
    for modifiers in joined([".rn", ".rz"], ["", ".relu", ".satfinite"]):
        yield conversion(modifiers, "bf16", "f32")
        yield from (plain(f"cvt{modifiers}.{to}.f32", to, "f32", "f32") for to in ["f16x2", "bf16x2"])
    for kind in ["u16", "s16"]:
        yield plain(f"cvt.pack.sat.{kind}.s32", "u32", "s32", "s32")
    for kind in ["u8", "s8", "u4", "s4", "u2", "s2"]:
        yield plain(f"cvt.pack.sat.{kind}.s32.b32", "u32", "s32", "s32", "u32")


def atomics():
    forms = [(how, kind) for how in ["min", "max"] for kind in ["u32", "s32", "u64", "s64"]]
    forms += [(how, kind) for how in ["and", "or", "xor", "exch", "cas"] for kind in ["b32", "b64"]]
    forms += [("add", kind) for kind in ["u32", "s32", "u64", "f32", "f64"]] + [("add.noftz", kind) for kind in HALVES]
    forms += [("inc", "u32"), ("dec", "u32"), ("cas", "b16")]
    for (how, kind), cell in product(forms, ["global", "shared"]):
        letter, holder = register(kind)
        inputs = ", ".join(f'"{letter}"(({holder}){value})' for value in ("bc" if how == "cas" else "b"))
        text = f"atom.{how}.{kind} %0, [%1], %2{', %3' * (how == 'cas')};"
        code = (
            f"*{cell} = a; {holder} old; "
            f'asm volatile("{text}" : "={letter}"(old) : "l"({cell}), {inputs} : "memory"); '
            f"r = *{cell} ^ (old ^ a);"
        )
        yield Case(f"atom.{how}.{kind}:{cell}", kind, (kind,) * 3, code)


def warp_instructions():
    for mode in ["up", "down", "bfly", "idx"]:
        text = f"and.b32 y, %3, 0x1f1f; shfl.sync.{mode}.b32 x|p, %1, %2, y, -1; selp.u32 y, 1, 0, p"
        yield assembly(f"shfl.sync.{mode}.b32", text + "; mov.b64 %0, {x, y}", "u64", "u32", "count", "u32")
    # The last operand parts the warp into two teams, each with a mask of its own.
    teams = "setp.ne.u32 t, %2, 0; vote.sync.ballot.b32 y, t, -1; @!t not.b32 y, y; "
    for name in ["vote.sync.all.pred", "vote.sync.any.pred", "vote.sync.uni.pred"]:
        for sign in ["", "!"]:
            text = f"{teams}setp.gt.u32 q, %1, 2; {name} p, {sign}q, y; selp.u32 %0, 1, 0, p"
            yield assembly(name + sign, text, "u32", "count", "pred")
    text = f"{teams}setp.lt.s32 q, %1, 0; vote.sync.ballot.b32 %0, q, y"
    yield assembly("vote.sync.ballot.b32", text, "u32", "u32", "pred")
    for kind in ["b32", "b64"]:
        few = f"{teams}.reg .{kind} v; shr.{kind} v, %1, {bits_of(kind) - 2}; shl.{kind} v, v, {bits_of(kind) - 2}; "
        yield assembly(f"match.any.sync.{kind}", f"{few}match.any.sync.{kind} %0, v, y", "u32", kind, "pred")
        text = f"{few}@t mov.{kind} v, 5; match.all.sync.{kind} x|p, v, y; selp.u32 y, 1, 0, p; mov.b64 %0, {{x, y}}"
        yield assembly(f"match.all.sync.{kind}", text, "u64", kind, "pred")
    for name in joined(["add.", "min.", "max."], WORDS) + ["and.b32", "or.b32", "xor.b32"]:
        yield assembly(f"redux.sync.{name}", f"{teams}redux.sync.{name} %0, %1, y", "u32", "u32", "pred")


def library():
    """These are built on approximate instructions, so they may differ from the GPU's by a few units."""
    unary = "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 exp10 expm1 log log2 log10 log1p"
    unary += " sqrt rsqrt cbrt rcbrt erf erfc erfinv normcdf tgamma lgamma sinpi cospi floor ceil round rint trunc logb"
    binary = "pow atan2 hypot fmod remainder fdim nextafter"
    for names, arity in [(unary, 1), (binary, 2)]:
        for name, (suffix, bits) in product(names.split(), [("f", 32), ("", 64)]):
            arguments = ", ".join(f"real{bits}({value})" for value in "ab"[:arity])
            code = f"r = bits_of({name}{suffix}({arguments}));"
            yield Case(name + suffix, f"f{bits}", (f"tame{bits}",) * arity, code, Tolerance(4 if suffix else 2))


FAMILIES = [
    integer_arithmetic,
    carry_chains,
    bit_operations,
    video_instructions,
    float_arithmetic,
    approximations,
    comparisons,
    conversions,
    atomics,
    warp_instructions,
    library,
]
CASES = [case for family in FAMILIES for case in family()]
