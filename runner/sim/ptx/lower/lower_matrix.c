// The tensor cores' instructions.
#include "sim/ptx/lower/decoder.h"

bool decode_matrix_instruction(Decoder *d, TextSpan name);

bool decode_matrix_instruction(Decoder *d, TextSpan name)
{
    bool is_matrix = text_is(name, "mma") || text_is(name, "wmma") || text_is(name, "wgmma") ||
                     text_is(name, "ldmatrix") || text_is(name, "stmatrix") || text_is(name, "movmatrix");
    if (is_matrix)
        refuse(d, "tensor cores");
    return is_matrix;
}
