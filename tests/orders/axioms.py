"""A naive enumerator of a litmus program's outcomes, written from the axioms of the PTX ISA's chapter 8.

It shares nothing with the simulator: it tries every reads-from relation, coherence order and Fence-SC order, and keeps
those that the axioms allow. All accesses to a location are morally strong, so there are no races.
"""

from dataclasses import dataclass
from itertools import permutations, product

RELEASES = ("release", "acq_rel", "sc")
ACQUIRES = ("acquire", "acq_rel", "sc")


@dataclass(frozen=True, eq=False)
class Operation:
    """`kind` is ld, st, exch, add, cas or fence. With `only_if`, it runs only if its thread last read that value."""

    thread: int
    kind: str
    order: str
    scope: str
    location: int = -1
    value: int = 0
    expected: int = 0
    only_if: int | None = None
    is_blind: bool = False  # an update whose result the thread ignores

    @property
    def reads(self):
        return self.kind not in ("st", "fence")

    @property
    def has_result(self):
        return self.reads and not self.is_blind


@dataclass(frozen=True)
class Litmus:
    blocks: tuple  # the block of each thread
    operations: tuple  # thread by thread, in program order
    locations: int


def closure(pairs):
    after = {}
    for a, b in pairs:
        after.setdefault(a, set()).add(b)
    for middle in list(after):
        for successors in after.values():
            if middle in successors:
                successors |= after[middle]
    return {(a, b) for a, successors in after.items() for b in successors}


def is_acyclic(pairs):
    return all(a is not b for a, b in closure(pairs))


def compose(first, second):
    return {(a, d) for a, b in first for c, d in second if b is c}


def in_order(sequence):
    return {(a, b) for i, a in enumerate(sequence) for b in sequence[i + 1:]}


class Execution:
    """The operations that ran, with the write that each read took (None for the initial 0)."""

    def __init__(self, litmus, events, source, written):
        self.litmus, self.events, self.source, self.written = litmus, events, source, written
        self.program_order = {(a, b) for a, b in in_order(events) if a.thread == b.thread}
        self.reads_from = {(write, read) for read, write in source.items() if write}
        self.observation = closure(self.reads_from)  # 8.9.2: only an update is both a read and a write
        self.synchronises = {
            (release, acquire)
            for write, read in self.observation
            for release in self.release_heads(write)
            for acquire in self.acquire_tails(read)
            if self.morally_strong(release, acquire)
        }

    def morally_strong(self, a, b):  # 8.7
        return self.litmus.blocks[a.thread] == self.litmus.blocks[b.thread] or a.scope == b.scope == "gpu"

    def release_heads(self, write):  # 8.8
        earlier = [a for a, b in self.program_order if b is write] + [write]
        return [a for a in earlier if a.order in RELEASES
                and (a.kind == "fence" or (a.location == write.location and a in self.written))]

    def acquire_tails(self, read):
        later = [read] + [b for a, b in self.program_order if a is read]
        return [b for b in later if b.order in ACQUIRES and (b.kind == "fence" or b.location == read.location)]

    def fence_orders(self):  # 8.9.3
        fences = [e for e in self.events if e.order == "sc"]
        return {frozenset(pair for pair in in_order(order) if self.morally_strong(*pair))
                for order in permutations(fences) if not {(b, a) for a, b in in_order(order)} & self.program_order}

    def causalities(self):  # 8.9.5
        for fence_order in self.fence_orders():
            base = closure(self.program_order | self.synchronises | fence_order)
            if all(a is not b for a, b in base):  # 8.10.2
                yield base | compose(self.observation, base)

    def is_coherent(self, location, order, causality):
        coherence = in_order(order)
        reads = {read: write for read, write in self.source.items() if read.location == location}
        from_reads = {(read, later) for read, write in reads.items()
                      for later in order[order.index(write) + 1 if write else 0:] if later is not read}
        reads_from = {(write, read) for read, write in reads.items() if write}
        same_location = {(a, b) for a, b in self.program_order if a.location == b.location == location}
        return (
            not any((b, a) in causality for a, b in coherence | from_reads | reads_from)  # 8.10.1, 8.10.6
            and not any((b, a) in coherence for a, b in from_reads)  # 8.10.3
            and is_acyclic(same_location | coherence | from_reads | reads_from)  # 8.10.5
        )

    def final_values(self):
        for causality in self.causalities():
            yield from product(*(
                {self.written[order[-1]] if order else 0
                 for order in permutations([w for w in self.written if w.location == location])
                 if self.is_coherent(location, order, causality)}
                for location in range(self.litmus.locations)
            ))


def thread_runs(operations, values):
    """Each way that a thread can go, given what it might read: a list of (operation, value read, value written)."""
    runs = [([], 0)]
    for op in operations:
        longer = []
        for steps, last in runs:
            if op.only_if not in (None, last):
                longer.append((steps, last))
                continue
            for read in values[op.location] if op.reads else [None]:
                writes = op.kind in ("st", "exch", "add") or (op.kind == "cas" and read == op.expected)
                written = (op.value + read if op.kind == "add" else op.value) if writes else None
                longer.append((steps + [(op, read, written)], read if op.has_result else last))
        runs = longer
    return [steps for steps, _ in runs]


def possible_values(litmus, location):
    operations = [op for op in litmus.operations if op.location == location]
    values = {0} | {op.value for op in operations if op.kind in ("st", "exch", "cas")}
    for op in operations:
        values |= {value + op.value for value in values if op.kind == "add"}
    return values


def outcomes(litmus, load_buffering=False):
    """Tuples of each result (-1 if its operation did not run), and then each location's final value."""
    values = [possible_values(litmus, location) for location in range(litmus.locations)]
    threads = [[op for op in litmus.operations if op.thread == t] for t in range(len(litmus.blocks))]
    found = set()
    for runs in product(*(thread_runs(thread, values) for thread in threads)):
        steps = [step for run in runs for step in run]
        written = {op: value for op, _, value in steps if value is not None}
        read = {op: value for op, value, _ in steps if value is not None}
        sources = [[w for w in written if w is not op and w.location == op.location and written[w] == value]
                   if value else [None] for op, value in read.items()]
        registers = tuple(read.get(op, -1) for op in litmus.operations if op.has_result)
        for chosen in product(*sources):
            execution = Execution(litmus, [op for op, _, _ in steps], dict(zip(read, chosen)), written)
            if load_buffering or is_acyclic(execution.program_order | execution.reads_from):
                found |= {registers + finals for finals in execution.final_values()}
    return found
