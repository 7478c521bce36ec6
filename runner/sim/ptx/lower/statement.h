// An instruction as it is written.
#pragma once
#include "sim/ptx/read/module.h"

typedef enum {
    BOUND_REGISTER,         // `first`, and the following ones if it is a vector
    BOUND_REGISTER_RANGE,   // %r<N>
    BOUND_SLOTS,            // a parameter or result of a call, in the registers from `first`
    BOUND_KERNEL_PARAMETER, // at `offset`
    BOUND_LOCAL,            // at `offset`
    BOUND_SYMBOL,
} BindingKind;

// What a name means within a body.
typedef struct NameBinding {
    BindingKind kind;
    Declaration declaration;
    Operand first;
    uint64_t offset;
    const Symbol *symbol;
    uint32_t scope;
    Name *name;
    struct NameBinding *shadowed;
} NameBinding;

typedef enum {
    ARGUMENT_NONE, // `_`, or an address with no base
    ARGUMENT_REGISTER,
    ARGUMENT_NUMBER,
    ARGUMENT_SPECIAL,
    ARGUMENT_ADDRESS_OF, // `binding`, plus `displacement`
    ARGUMENT_VECTOR,
} ArgumentKind;

typedef struct Argument {
    ArgumentKind kind;
    bool is_negated;
    bool in_brackets; // the memory at this value plus `displacement`
    Operand operand;  // of a register
    unsigned bits;    // of a register or special register
    Special special;
    unsigned special_shift;
    Number number;
    const NameBinding *binding;
    int64_t displacement;
    TextSpan selector;            // the "b0" of %r1.b0
    const struct Argument *items; // of a vector, or the coordinates that follow a tensor map in brackets
    unsigned count;
} Argument;

// X(name, spelling). Runs of these are in the order of the enumerations that they are lowered to.
// clang-format off
#define MODIFIERS(X)                                                                                         \
    X(RN, "rn") X(RZ, "rz") X(RM, "rm") X(RP, "rp") X(RNA, "rna")                                            \
    X(RNI, "rni") X(RZI, "rzi") X(RMI, "rmi") X(RPI, "rpi")                                                  \
    X(FTZ, "ftz") X(SAT, "sat") X(APPROX, "approx") X(FULL, "full") X(RELU, "relu")                          \
    X(SATFINITE, "satfinite") X(KEEP_NAN, "NaN") X(NOFTZ, "noftz") X(WIDE, "wide") X(CC, "cc")               \
    X(LT, "lt") X(EQ, "eq") X(LE, "le") X(GT, "gt") X(NE, "ne") X(GE, "ge") X(NUM, "num") X(IS_NAN, "nan")   \
    X(LTU, "ltu") X(EQU, "equ") X(LEU, "leu") X(GTU, "gtu") X(NEU, "neu") X(GEU, "geu")                      \
    X(LO, "lo") X(LS, "ls") X(HI, "hi") X(HS, "hs")                                                          \
    X(ADD, "add") X(MIN, "min") X(MAX, "max") X(AND, "and") X(OR, "or") X(XOR, "xor")                        \
    X(EXCH, "exch") X(CAS, "cas") X(INC, "inc") X(DEC, "dec")                                                \
    X(FINITE, "finite") X(INFINITE, "infinite") X(NUMBER, "number") X(NOTANUMBER, "notanumber")              \
    X(NORMAL, "normal") X(SUBNORMAL, "subnormal")                                                            \
    X(F4E, "f4e") X(B4E, "b4e") X(RC8, "rc8") X(ECL, "ecl") X(ECR, "ecr") X(RC16, "rc16")                    \
    X(LEFT, "l") X(RIGHT, "r") X(CLAMP, "clamp") X(WRAP, "wrap") X(SHIFTAMT, "shiftamt")                     \
    X(PACK, "pack") X(U2, "u2") X(S2, "s2") X(U4, "u4") X(S4, "s4") X(V2, "v2") X(V4, "v4")                  \
    X(GLOBAL, "global") X(SHARED, "shared") X(LOCAL, "local") X(CONST, "const") X(PARAM, "param")            \
    X(WEAK, "weak") X(VOLATILE, "volatile") X(RELAXED, "relaxed") X(ACQUIRE, "acquire")                      \
    X(RELEASE, "release") X(ACQ_REL, "acq_rel") X(SC, "sc") X(MMIO, "mmio") X(PROXY, "proxy")                \
    X(ALIAS, "alias") X(CTA, "cta") X(CLUSTER, "cluster") X(GPU, "gpu") X(SYS, "sys") X(GL, "gl") X(TO, "to") \
    X(NC, "nc") X(CA, "ca") X(CG, "cg") X(CS, "cs") X(LU, "lu") X(CV, "cv") X(WB, "wb") X(WT, "wt")          \
    X(CACHE_HINT, "L2::cache_hint") X(UNI, "uni") X(ALIGNED, "aligned") X(SYNC, "sync") X(WARP, "warp")      \
    X(ARRIVE, "arrive") X(RED, "red") X(POPC, "popc") X(ALL, "all") X(ANY, "any") X(BALLOT, "ballot")        \
    X(UP, "up") X(DOWN, "down") X(BFLY, "bfly") X(IDX, "idx")                                                \
    X(ASYNC, "async") X(COMMIT_GROUP, "commit_group") X(WAIT_GROUP, "wait_group") X(WAIT_ALL, "wait_all")    \
    X(MBARRIER, "mbarrier") X(NOINC, "noinc") X(INIT, "init") X(INVAL, "inval")                              \
    X(ARRIVE_DROP, "arrive_drop") X(NO_COMPLETE, "noComplete") X(TEST_WAIT, "test_wait")                     \
    X(TRY_WAIT, "try_wait") X(EXPECT_TX, "expect_tx") X(COMPLETE_TX, "complete_tx") X(WAIT, "wait")          \
    X(BULK, "bulk") X(REDUCE, "reduce") X(PREFETCH, "prefetch") X(TENSOR, "tensor") X(TILE, "tile")          \
    X(1D, "1d") X(2D, "2d") X(3D, "3d") X(4D, "4d") X(5D, "5d") X(READ, "read") X(L2, "L2")                  \
    X(BULK_GROUP, "bulk_group") X(COMPLETE_BYTES, "mbarrier::complete_tx::bytes")                            \
    X(MULTICAST, "multicast::cluster") X(SHARED_CLUSTER, "shared::cluster")                                  \
    X(MBARRIER_INIT, "mbarrier_init") X(TENSOR_MAP_PROXY, "tensormap::generic")                              \
    X(SYNC_RESTRICT, "sync_restrict::shared::cta") X(LAUNCH_DEPENDENTS, "launch_dependents")                 \
    X(PARITY, "parity") X(PENDING_COUNT, "pending_count")
// clang-format on

#define NAME_MODIFIER(name, spelling) MOD_##name,
typedef enum { MODIFIERS(NAME_MODIFIER) MODIFIER_COUNT } Modifier;

enum { MAX_TYPES = 3, MAX_ARGUMENTS = 6 };

// Lowering takes the parts that it understands. If any is left, the instruction is unsupported, never
// misread.
typedef struct {
    bool modifiers[MODIFIER_COUNT];
    ValueType types[MAX_TYPES];
    Argument arguments[MAX_ARGUMENTS];
    Argument second; // the p of d|p
    unsigned type_count, types_taken, argument_count, arguments_taken;
    bool has_second;
} Statement;

static inline bool take(Statement *st, Modifier modifier)
{
    bool present = st->modifiers[modifier];
    st->modifiers[modifier] = false;
    return present;
}

// Takes the first that is present of a run of modifiers, and gives its place in the run; -1 if there is none.
static inline int take_among(Statement *st, Modifier first, Modifier last)
{
    for (unsigned modifier = first; modifier <= last; modifier++)
        if (take(st, modifier))
            return (int)(modifier - first);
    return -1;
}
