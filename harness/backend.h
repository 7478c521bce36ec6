// What the harness's files share. A backend is the part that differs between the simulator and a GPU.
//
// The results channel is descriptor 4. Each record is a line:
//     start
//     begin SEED CASE
//     output KIND LANE_SIZE LANES ROWS COLUMNS ANY_ORDER ABSOLUTE RELATIVE NAME      (its bytes follow)
//     end
// and, when the harness gives up, one of:
//     kernel NAME WORDS      the learner's kernel is missing, or its parameters are not the driver's
//     author WORDS           the driver is at fault
//     fault WORDS            a CUDA call failed
//     unavailable WORDS      the GPU cannot be had
#pragma once
#include "warpbook.h"

namespace wb::detail
{

constexpr int poison = 0xF5; // in every byte: far from any likely integer or float

[[noreturn]] void give_up(const char *record, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Whether the mangled symbol is a kernel of that name.
bool symbol_is_named(const char *symbol, const char *name);

// Whether its parameters, of those sizes, are of the arguments' kinds. `sizes` may be null.
bool symbol_takes(const char *symbol, const size_t *sizes, size_t size_count, const Argument *arguments,
                  size_t count);

[[noreturn]] void give_up_on_kernel(const char *name, const char *near_miss, const Argument *arguments,
                                    size_t count);

// Weak, since a reference is linked with no backend.
namespace backend
{
// The paths are empty in a program exercise.
void start(const char *module, const char *ptx) __attribute__((weak));
void begin_round() __attribute__((weak));
void launch(const char *name, const Launch &shape, bool cooperative, const Argument *arguments, size_t count,
            void **values) __attribute__((weak));
} // namespace backend

} // namespace wb::detail
