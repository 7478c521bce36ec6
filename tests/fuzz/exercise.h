// Puts arbitrary bytes through all of the reader, and aborts if what comes out could upset the interpreter.
#pragma once
#include "sim/alu/alu.h"
#include "sim/ptx/optimise/draft.h"
#include "sim/ptx/read/fat_binary.h"
#include "sim/ptx/read/module.h"

#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "broken: %s\n", #condition), abort()))

static void spell(const PtxType *type)
{
    static const int64_t offsets[] = {0, 1, 12, 72, -4, INT64_MAX, INT64_MIN};
    char text[24];
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        ptx_spell_element(type, i & 1, offsets[i], 1U << i % 4, text, sizeof text);
        REQUIRE(strlen(text) < sizeof text);
        ptx_spell_value(type, i & 2, offsets[i], 8U >> i % 4, UINT64_C(0x7ff1234580003c00), text,
                        sizeof text);
        REQUIRE(text[0] != '\0');
    }
}

static void *place_anywhere(void *arena, PtxVariable *variable)
{
    REQUIRE(variable->name && __builtin_popcountll(variable->alignment) == 1);
    spell(variable->type);
    variable->address = 4096;
    return variable->space == SPACE_SHARED || variable->size > 65536 ? NULL
                                                                     : arena_zeroed(arena, variable->size);
}

static void check_operands(const PtxFunction *function, Instruction *in)
{
    Draft view = {.result_count = function->result_count, .results = (Operand *)function->results};
    Operand *operand;
    uint32_t *target;
    for (uint32_t i = 0; (operand = read_at(&view, in, i)); i++) {
        REQUIRE(*operand < (int64_t)function->register_count);
        if (is_constant(*operand))
            REQUIRE(function->constants[~*operand].lane[0] ==
                    function->constants[~*operand].lane[WARP_SIZE - 1]);
    }
    for (uint32_t i = 0; (operand = written_at(in, i)); i++)
        REQUIRE(!is_constant(*operand) && *operand < (int64_t)function->register_count);
    for (uint32_t i = 0; (target = target_at(in, i)); i++)
        REQUIRE(*target < function->code_length);
}

static void check_instruction(const PtxFunction *function, Instruction *in, Row *registers)
{
    static const uint64_t values[MAX_SOURCES] = {UINT64_MAX, 0x80000000, 70, 3},
                          undefined[MAX_SOURCES] = {0xf0};
    uint64_t results[MAX_RESULTS];
    REQUIRE(in->op <= OP_UNSUPPORTED && in->where);
    check_operands(function, in);
    if (in->op == OP_LOAD || in->op == OP_STORE || in->op == OP_ATOMIC) {
        REQUIRE(in->sources[0] != NO_OPERAND && in->size <= 8 && in->result_size <= 8 &&
                in->count <= MAX_RESULTS);
        REQUIRE(__builtin_popcount(in->size * in->count) == 1);
    }
    if (in->op == OP_ATOMIC)
        alu_atomic(in, values[0], values[1], values[2]);
    if (in->op == OP_ALU && registers) {
        in->alu(in, registers, function->constants, 0x80000001);
        alu_undefined(in, values, undefined, results);
    }
}

static void check_function(PtxFunction *function)
{
    ptx_decode(function);
    REQUIRE(function->code_length > 0 && function->code[function->code_length - 1].op == OP_RETURN);
    REQUIRE(function->register_count >= function->argument_count && function->local_bytes % 16 == 0);
    for (size_t i = 0; i < function->parameter_count; i++)
        spell(function->parameters[i].pointee);
    Arena arena = {0};
    Row *registers =
        function->register_count < 1000 ? ARENA_ARRAY(&arena, Row, function->register_count) : NULL;
    for (uint32_t i = 0; i < function->code_length; i++)
        check_instruction(function, (Instruction *)&function->code[i], registers);
    arena_free(&arena);
}

// Gives whether the text could be read.
static bool exercise_text(const char *text, size_t length, bool optimising)
{
    Arena storage = {0};
    PtxError error;
    PtxProgram *program = ptx_program_new((PtxLoader){.place = place_anywhere, .context = &storage});
    ptx_program_set_optimising(program, optimising);
    const PtxModule *module = ptx_read(program, text, length, &error);
    REQUIRE(module || (error.line > 0 && error.message[0]));
    for (size_t i = 0; module && i < module->symbols.room; i++) {
        const Name *name = module->symbols.slots[i].value;
        if (name && name->value && ((const Symbol *)name->value)->function)
            check_function(((const Symbol *)name->value)->function);
    }
    ptx_program_free(program);
    arena_free(&storage);
    return module;
}

// The bytes are taken as a fat binary if they are one, and otherwise as PTX.
static bool exercise(const void *bytes, size_t size)
{
    PtxError error;
    size_t length = size;
    const char *text = ptx_from_fat_image(bytes, size, &length, &error);
    return text ? exercise_text(text, length, true) : exercise_text(bytes, size, size % 4 != 0);
}
