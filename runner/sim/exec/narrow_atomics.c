// libcu++ makes an atomic of one or two bytes out of wider ones, which leave the neighbouring bytes as they
// are. The checker is told of the bytes that the program named, which the library's call still holds.
#include "sim/exec/access.h"

void frame_note_narrow_atomic(Frame *frame)
{
    const char *tag = strstr(frame->function->symbol, "__atomic_cuda_operand_tag");
    if (tag && frame->call->call->argument_count)
        frame->narrow_size = strstr(tag, "ELm8EEE") ? 1 : strstr(tag, "ELm16EEE") ? 2 : 0;
    frame->narrow_atomic = frame->narrow_size ? frame : frame->caller->narrow_atomic;
}

size_t narrow_access(const Step *step, unsigned lane, size_t offset, Access *access)
{
    for (const Frame *frame = step->frame->narrow_atomic; frame; frame = frame->caller->narrow_atomic) {
        uint64_t named = register_read(step->warp, frame->caller, frame->call->call->arguments[0], lane).bits;
        uint64_t within = named - (access->allocation->address + offset);
        if (within < access->size && frame->narrow_size < access->size) {
            access->size = frame->narrow_size;
            offset += within;
        }
    }
    return offset;
}
