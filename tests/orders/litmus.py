"""Seeded litmus programs, and the CUDA source that runs them."""

import random
from dataclasses import replace

from axioms import Litmus, Operation

ORDERS = {
    "ld": ["relaxed", "relaxed", "acquire"],
    "st": ["relaxed", "relaxed", "release"],
    "fence": ["acq_rel", "sc", "sc"],
}
UPDATES = {"R": ["cas"], "W": ["exch"], "U": ["exch", "add", "cas"], "B": ["add", "add", "exch"]}
UPDATE_ORDERS = ["relaxed", "relaxed", "acquire", "release", "acq_rel"]
# Each thread's accesses, as kind and location. Random programs are seldom interesting, so half follow these.
SHAPES = [
    ["Wx Wy", "Ry Rx"], ["Wx Ry", "Wy Rx"], ["Wx Wy", "Wy Wx"], ["Wx Wy", "Ry Wx"], ["Wx Wy", "Wy Rx"],
    ["Rx Wy", "Ry Wx"], ["Wx", "Rx Wy", "Ry Rx"], ["Wx", "Rx Ry", "Wy Rx"], ["Wx Wy", "Ry Wz", "Rz Rx"],
    ["Wx Ry", "Wy Rz", "Wz Rx"], ["Wx Wy", "Uy", "Ry Rx"], ["Wx Wy Wy", "Wy", "Ry Rx"], ["Wx Wy", "Wy", "Ry Ry Rx"],
    ["Wx", "Wy", "Rx Ry", "Ry Rx"],
]
# B is an update whose result is ignored.
BLIND_SHAPES = [
    ["Bx Wy", "Ry Wx"], ["Bx Wy", "Ry Ux"], ["Bx By", "Uy Ux"], ["Bx Wy", "Ry Bx Rx"], ["Bx Wy", "Ry Wx Rx"],
    ["Bx Uy", "Bx Uy Ux"], ["Bx Wy", "Ry Wz", "Rz Ux"], ["Bx Wy", "Bx", "Ry Ux"], ["Bx Ry", "By Ux"],
    ["Bx By", "By Bx"], ["Ux By", "By Ux"], ["Rx By Rz", "Wz By Wx"], ["Rx By", "By Wx", "Ry"],
    ["Bx Wy", "Ry Wx", "Rx Rx"], ["Bx Wy", "Wz Ry Wx", "Rx Rz"],
]


def random_shape(draw):
    threads = draw.choice([2, 2, 3])
    return [" ".join(draw.choice("RRWWU") + draw.choice("xy") for _ in range(draw.randint(1, 5 - threads)))
            for _ in range(threads)]


def access(draw, thread, word, value):
    kind = {"R": "ld", "W": "st"}.get(word[0])
    if not kind or draw.random() < 0.15:
        kind = draw.choice(UPDATES[word[0]])
    return Operation(thread, kind, draw.choice(ORDERS.get(kind, UPDATE_ORDERS)), "gpu", "xyz".index(word[1]),
                     16 << value if kind == "add" else value, draw.choice([0, 0, 1, 2]), is_blind=word[0] == "B")


def generate(seed, shapes=None):
    draw = random.Random(seed)
    shape = draw.choice(shapes or SHAPES) if shapes or seed % 2 else random_shape(draw)
    blocks = tuple(draw.randrange(2) if seed % 3 == 0 else thread for thread in range(len(shape)))
    fence_chance = draw.choice([0, 0.5, 1])
    operations = []
    for thread, words in enumerate(shape):
        has_read = False
        for index, word in enumerate(words.split()):
            if index and draw.random() < fence_chance:
                scope = draw.choice(["gpu", "gpu", "gpu", "cta"])
                operations.append(Operation(thread, "fence", draw.choice(ORDERS["fence"]), scope))
            op = access(draw, thread, word, 1 + sum(other.kind != "fence" for other in operations))
            operations.append(replace(op, only_if=draw.randrange(3)) if has_read and draw.random() < 0.15 else op)
            has_read |= op.has_result
    for index, op in enumerate(operations):
        users = {blocks[other.thread] for other in operations if other.location == op.location}
        if op.kind != "fence" and len(users) == 1 and draw.random() < 0.5:
            operations[index] = replace(op, scope="cta")
    return Litmus(blocks, tuple(operations), 1 + max(op.location for op in operations))


def statement(op, slot):
    where = f'"l"(memory + {op.location} * stride)'
    mode = f"{op.order}.{op.scope}"
    text = {
        "fence": f'"fence.{mode};" ::',
        "ld": f'"ld.{mode}.b32 %0, [%1];" : "=r"(last) : {where}',
        "st": f'"st.{mode}.b32 [%0], {op.value};" :: {where}',
        "exch": f'"atom.{mode}.exch.b32 %0, [%1], {op.value};" : "=r"(last) : {where}',
        "add": f'"atom.{mode}.add.u32 %0, [%1], {op.value};" : "=r"(last) : {where}',
        "cas": f'"atom.{mode}.cas.b32 %0, [%1], {op.expected}, {op.value};" : "=r"(last) : {where}',
    }[op.kind]
    body = f'asm volatile({text} : "memory");' + (f" r{slot} = last;" if op.has_result else "")
    if op.is_blind:
        body = f"{{ int last; {body} }}"
    return body if op.only_if is None else f"if (last == {op.only_if}) {{ {body} }}"


def thread_body(litmus, thread):
    slots = {op: slot for slot, op in enumerate(op for op in litmus.operations if op.has_result)}
    own = [op for op in litmus.operations if op.thread == thread]
    kept = [slots[op] for op in own if op.has_result]
    return " ".join([*(f"int r{slot} = -1;" for slot in kept), *(statement(op, slots.get(op)) for op in own),
                     *(f"results[{slot}] = r{slot};" for slot in kept)])


def source(programs, main):
    """A function `litmus_N(block, thread, memory, stride, results)` for each program, and a table for `main`."""
    lines = []
    for number, litmus in enumerate(programs):
        lines.append(f"struct Litmus{number} {{ static __device__ void run(int block, int thread, int *memory, "
                     "size_t stride, int *results) { int last = 0;")
        for thread, block in enumerate(litmus.blocks):
            place = litmus.blocks[:thread].count(block)
            lines.append(f"    if (block == {block} && thread == {place}) {{ {thread_body(litmus, thread)} }}")
        lines.append("} };")
    rows = (f"ROW({number}, {max(p.blocks) + 1}, {max(map(p.blocks.count, p.blocks))}, "
            f"{sum(op.has_result for op in p.operations)}, {p.locations})" for number, p in enumerate(programs))
    return "\n".join([*lines, f"#define EACH_LITMUS {' '.join(rows)}", main])
