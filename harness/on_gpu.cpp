// A kernel exercise's device code is loaded through the driver's API, so none of the learner's host code is
// here.
#include "backend.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>

extern "C" {
void warpbook_sim_output(const void *, size_t, const char *)
{
}
int warpbook_sim_has_waited_for(void *)
{
    return 1;
}
int warpbook_sim_streams_ordered(void *, void *)
{
    return 1;
}
void warpbook_sim_measure(const char *, long long)
{
}
}

namespace wb::detail::backend
{
namespace
{

constexpr size_t room_needed = 256 << 20;

const char *module_path;
char *ptx_text; // for the names of its kernels
void *module;

template <class... Arguments> void call(const char *record, const char *function, Arguments... arguments)
{
    static void *library = dlopen("libcuda.so.1", RTLD_NOW);
    auto entry = reinterpret_cast<int (*)(Arguments...)>(library ? dlsym(library, function) : nullptr);
    if (!entry)
        give_up("unavailable", "its driver lacks %s", function);
    if (int status = entry(arguments...)) {
        const char *words = "an unknown error";
        reinterpret_cast<int (*)(int, const char **)>(dlsym(library, "cuGetErrorString"))(status, &words);
        give_up(status == cudaErrorMemoryAllocation ? "unavailable" : record, "%s", words);
    }
}

char *read_text(const char *path)
{
    char *text = nullptr;
    size_t room = 0;
    FILE *file = fopen(path, "r");
    if (!file || getdelim(&text, &room, '\0', file) < 0)
        give_up("unavailable", "%s cannot be read", path);
    fclose(file);
    return text;
}

void *find_kernel(const char *name, const Argument *arguments, size_t count)
{
    for (const char *at = ptx_text; at && (at = strstr(at, ".entry ")); at++) {
        char symbol[4096];
        if (sscanf(at, ".entry %4095[^( \n]", symbol) == 1 && symbol_is_named(symbol, name) &&
            symbol_takes(symbol, nullptr, 0, arguments, count)) {
            void *function = nullptr;
            call("fault", "cuModuleGetFunction", &function, module, static_cast<const char *>(symbol));
            return function;
        }
    }
    give_up_on_kernel(name, nullptr, arguments, count);
}

} // namespace

// Trouble here, before any of the learner's code has run, is the device's.
void start(const char *path, const char *ptx)
{
    void *room = nullptr;
    if (cudaError_t status = cudaMalloc(&room, room_needed))
        give_up("unavailable", "%s", cudaGetErrorString(status));
    cudaFree(room);
    module_path = path;
    ptx_text = *ptx ? read_text(ptx) : nullptr;
}

// Loading afresh gives __device__ variables their first values, as each run on the simulator does.
void begin_round()
{
    if (module)
        call("fault", "cuModuleUnload", module);
    if (*module_path)
        call("unavailable", "cuModuleLoad", &module, module_path);
}

void launch(const char *name, const Launch &shape, bool cooperative, const Argument *arguments, size_t count,
            void **values)
{
    void *function = find_kernel(name, arguments, count);
    dim3 grid = shape.grid, block = shape.block;
    auto shared = unsigned(shape.shared);
    if (cooperative)
        call("fault", "cuLaunchCooperativeKernel", function, grid.x, grid.y, grid.z, block.x, block.y,
             block.z, shared, shape.stream, values);
    else
        call("fault", "cuLaunchKernel", function, grid.x, grid.y, grid.z, block.x, block.y, block.z, shared,
             shape.stream, values, static_cast<void **>(nullptr));
}

} // namespace wb::detail::backend
