// Tags the address of each local array, so that an index that leaves it is caught even where another variable
// lies. At -G, nvcc forms such an address by adding the array's own offset to the frame's address, and adds
// any index afterwards.
#include "sim/ptx/optimise/draft.h"

static bool is_frame_address(const Definitions *definitions, Operand operand)
{
    const Instruction *writer = is_register(operand) ? definitions->writer[operand] : NULL;
    return writer && writer->op == OP_LOCAL_ADDRESS && writer->space == SPACE_GENERIC && writer->offset == 0;
}

// False if a larger variable has the same place.
static bool has_own_place(const Draft *draft, const PtxLocalArray *array)
{
    for (size_t i = 0; i < draft->locals.count; i++)
        if (draft->locals.items[i].offset == array->offset && draft->locals.items[i].size != array->size)
            return false;
    return array->size <= draft->local_bytes - array->offset;
}

void draft_tag_arrays(Draft *draft)
{
    if (draft->arrays.count > MAX_TAGGED_ARRAYS)
        draft->arrays.count = MAX_TAGGED_ARRAYS;
    if (draft->arrays.count == 0)
        return;
    Definitions definitions = draft_definitions(draft);
    for (Instruction *in = draft->code.items; in < draft->code.items + draft->code.count; in++) {
        if (!is_alu(in, ALU_ADD) || !is_frame_address(&definitions, in->sources[0]) ||
            !is_constant(in->sources[1]))
            continue;
        uint64_t offset = draft_value(draft, in->sources[1]), index = 0;
        while (index < draft->arrays.count && draft->arrays.items[index].offset != offset)
            index++;
        if (index < draft->arrays.count && has_own_place(draft, &draft->arrays.items[index]))
            in->sources[1] = draft_constant(draft, offset + ((index + 1) << ARRAY_TAG_SHIFT));
    }
}
