// PTX text in, variables and decoded functions out.
#pragma once
#include "sim/base/instruction.h"

#include <stddef.h>

typedef struct PtxProgram PtxProgram; // all the modules of a process
typedef struct PtxModule PtxModule;
typedef struct PtxType PtxType; // a source-level type, from the debug sections

typedef struct {
    const char *symbol;
    const char *name; // as in the source
    Space space;      // global, const or shared
    size_t size, alignment;
    bool is_dynamic; // extern __shared__
    bool is_managed;
    bool is_reserved;    // shared memory that the driver provides, zeroed, on top of what a kernel declares
    const PtxType *type; // NULL if unknown
    const SourceLine *where; // NULL if unknown
    uint64_t address;        // in its space
} PtxVariable;

typedef struct {
    const char *name; // as in the source, or NULL
    size_t offset, size;
    const PtxType *pointee; // NULL unless it is a pointer to a known type
} PtxParameter;

// A variable in a function's local memory that can be indexed.
typedef struct {
    const char *name;
    const PtxType *type;
    uint64_t offset, size;
} PtxLocalArray;

typedef struct PtxFunction {
    const char *symbol;
    const char *name; // as in the source
    const SourceLine *where;
    unsigned architecture; // of its module: 90 for sm_90 and sm_90a
    bool is_kernel;
    bool is_external; // defined by no module: malloc, vprintf and the like

    // Kernels only. OP_LOAD in SPACE_PARAM reads these offsets.
    const PtxParameter *parameters;
    size_t parameter_count, parameter_bytes;
    uint32_t max_threads;               // from __launch_bounds__, or 0
    uint32_t min_blocks, max_registers; // likewise, and from __maxnreg__
    uint32_t cluster[3];                // from __cluster_dims__, or zeros
    uint32_t max_cluster_blocks;        // or 0
    bool needs_cluster;                 // it may be launched only with a cluster size

    // Valid after ptx_decode. Blocks keep their source order, so the lowest index is the one to run first.
    const Instruction *code;
    uint32_t code_length, register_count;
    uint32_t argument_count; // a direct call passes this many; an indirect one must be checked
    const Row *constants;
    size_t local_bytes; // a multiple of 16
    const Operand *results;
    uint32_t result_count;
    PtxVariable *const *shared; // the shared variables that this body names
    size_t shared_count;
    const PtxLocalArray *arrays; // a pointer into one has its index plus 1 added at ARRAY_TAG_SHIFT
    size_t array_count;
    bool may_sync_block; // it can reach __syncthreads()

    struct PtxBody *body; // the reader's own
} PtxFunction;

// How the reader learns where variables live.
typedef struct {
    // Sets the address and returns zeroed storage for the initialiser; NULL for a shared variable.
    void *(*place)(void *context, PtxVariable *variable);
    void *context;
    void (*note_target)(unsigned architecture); // may be NULL
} PtxLoader;

typedef struct {
    unsigned line;
    char message[200];
} PtxError;

PtxProgram *ptx_program_new(PtxLoader loader);
void ptx_program_free(PtxProgram *program);

// Functions are optimised unless this says otherwise; the plain decoding is what the optimiser is tested
// against.
void ptx_program_set_optimising(PtxProgram *program, bool optimising);

// Reads declarations and initialisers; bodies wait for ptx_decode. The text must outlive the program.
PtxModule *ptx_read(PtxProgram *program, const char *text, size_t length, PtxError *error);

// Never fails: what cannot be decoded becomes OP_UNSUPPORTED. Does nothing the second time.
void ptx_decode(PtxFunction *function);

PtxFunction *ptx_find_function(const PtxModule *module, const char *symbol);
PtxVariable *ptx_find_variable(const PtxModule *module, const char *symbol);
PtxFunction *ptx_kernel(const PtxModule *module, size_t index); // NULL past the last

// The function that a device function pointer names, or NULL.
PtxFunction *ptx_function_at(const PtxProgram *program, uint64_t address);
PtxFunction *ptx_address_taken(const PtxProgram *program, size_t index); // NULL past the last

// Spells the way to the `size` bytes at `offset` of an object, such as "[3][17]" or ".x"; empty for a scalar.
// With `in_array`, the object is an array of that type, of any length.
void ptx_spell_element(const PtxType *type, bool in_array, int64_t offset, size_t size, char *text,
                       size_t room);

// Spells those bytes' value as their type has it (signed, float, ...); as an integer if `type` is NULL.
void ptx_spell_value(const PtxType *type, bool in_array, int64_t offset, size_t size, uint64_t bits,
                     char *text, size_t room);

// The PTX in the wrapper that __cudaRegisterFatBinary is given; NULL if it holds none.
const char *ptx_from_fat_binary(const void *wrapper, size_t *length, PtxError *error);
