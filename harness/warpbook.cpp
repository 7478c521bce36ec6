// The harness's main program: calls the driver for each case and sends its results to the judge.
// Usage: driver reference|attempt|quiet SEED RUNS MODULE PTX "CASE NAME=VALUE..."...
#include "backend.h"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unistd.h>

namespace wb::detail
{
namespace
{

constexpr size_t max_storages = 256, max_arguments = 64;
enum Phase { preparing, attempting, attempted };

bool reference_mode;
int results_fd = 4;

// One call of the driver.
struct {
    const char *parameters;
    uint64_t random_state;
    Phase phase;
    bool launched;
    Storage storages[max_storages];
    size_t storage_count;
} current;

struct Storages {
    Storage *begin() const
    {
        return current.storages;
    }
    Storage *end() const
    {
        return current.storages + current.storage_count;
    }
};

size_t bytes_in(const Storage &storage)
{
    return storage.rows * storage.columns * storage.element.lanes * storage.element.lane_size;
}

// SplitMix64, which gives the same numbers with any compiler and library.
uint64_t next_random()
{
    uint64_t z = current.random_state += 0x9E3779B97F4A7C15;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
}

double next_real(double low, double high)
{
    return low + (high - low) * double(next_random() >> 11) * 0x1p-53;
}

long long next_integer(long long low, long long high)
{
    if (low > high)
        give_up("author", "a random range runs from %lld down to %lld", low, high);
    return low + static_cast<long long>(next_random() % (uint64_t(high - low) + 1));
}

void check(cudaError_t status)
{
    if (status != cudaSuccess)
        give_up(status == cudaErrorMemoryAllocation ? "unavailable" : "fault", "%s",
                cudaGetErrorString(status));
}

void *host_memory(size_t size)
{
    void *memory = calloc(size + 1, 1);
    if (!memory)
        give_up("fault", "out of host memory");
    return memory;
}

void upload(Storage &storage)
{
    size_t size = bytes_in(storage), room = size ? size : 1;
    switch (storage.memory) {
    case device:
        check(cudaMalloc(&storage.address, room));
        break;
    case pinned:
        check(cudaHostAlloc(&storage.address, room, cudaHostAllocMapped));
        break;
    case managed:
        check(cudaMallocManaged(&storage.address, room));
        break;
    case pageable:
        storage.address = host_memory(room);
        break;
    }
    if (storage.role != scratch && storage.memory == device)
        check(cudaMemcpy(storage.address, storage.values, size, cudaMemcpyHostToDevice));
    else if (storage.role != scratch)
        memcpy(storage.address, storage.values, size);
}

void download(Storage &storage)
{
    if (storage.memory == device)
        check(cudaMemcpy(storage.values, storage.address, bytes_in(storage), cudaMemcpyDeviceToHost));
    else
        memcpy(storage.values, storage.address, bytes_in(storage));
}

void collect(bool on_device)
{
    for (Storage &storage : Storages())
        if ((storage.role & output) && storage.address && (storage.memory == device) == on_device) {
            warpbook_sim_output(storage.address, bytes_in(storage), storage.name);
            download(storage);
        }
}

void release(Storage &storage)
{
    if (storage.address && storage.memory == pageable)
        free(storage.address);
    else if (storage.address && storage.memory == pinned)
        cudaFreeHost(storage.address);
    else if (storage.address)
        cudaFree(storage.address);
    free(storage.values);
}

void send(const Storage &storage)
{
    dprintf(results_fd, "output %c %u %u %zu %zu %d %.17g %.17g %s\n", storage.element.kind,
            storage.element.lane_size, storage.element.lanes, storage.rows, storage.columns,
            storage.any_order, storage.absolute, storage.relative, storage.name);
    const char *at = static_cast<const char *>(storage.values), *end = at + bytes_in(storage);
    for (ssize_t size = 0; at < end && (size = write(results_fd, at, size_t(end - at))) > 0;)
        at += size;
}

void play(uint32_t seed, const char *parameters)
{
    unsigned long index = strtoul(parameters, nullptr, 10);
    current = {parameters, uint64_t(seed) << 32 | index, preparing, false, {}, 0};
    dprintf(results_fd, "begin %u %lu\n", seed, index);
    if (!reference_mode)
        backend::begin_round();
    Case c;
    drive(c);
    if (!reference_mode && current.phase != attempted)
        give_up("author", "drive() did not call attempt()");
    for (const Storage &storage : Storages())
        if (storage.role & output)
            send(storage);
    dprintf(results_fd, "end\n");
    for (Storage &storage : Storages())
        release(storage);
}

const char *find_parameter(const char *name)
{
    size_t length = strlen(name);
    for (const char *at = current.parameters; (at = strchr(at, ' ')); at++)
        if (strncmp(at + 1, name, length) == 0 && at[1 + length] == '=')
            return at + length + 2;
    return nullptr;
}

Storage *new_storage(const char *name, Element element, size_t rows, size_t columns, Role role)
{
    if (current.storage_count == max_storages)
        give_up("author", "a case may have at most %zu buffers and results", max_storages);
    Storage *storage = &current.storages[current.storage_count++];
    *storage = {name, element, rows, columns, role, device, false, -1, -1, nullptr, nullptr};
    storage->values = host_memory(bytes_in(*storage));
    return storage;
}

} // namespace

void give_up(const char *record, const char *format, ...)
{
    char words[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    if (reference_mode)
        fprintf(stderr, "%s\n", words);
    dprintf(results_fd, "%s %s\n", record, words);
    exit(EXIT_FAILURE);
}

Storage *add_storage(const char *name, Element element, size_t rows, size_t columns, Role role)
{
    if (current.phase != preparing)
        give_up("author", "the buffer %s must be made before attempt()", name);
    Storage *storage = new_storage(name, element, rows, columns, role);
    if (role == output)
        memset(storage->values, poison, bytes_in(*storage));
    return storage;
}

Storage *add_result(const char *name, Element element, size_t rows, size_t columns, const void *values)
{
    Storage *storage = new_storage(name, element, rows, columns, output);
    if (bytes_in(*storage) > 0)
        memcpy(storage->values, values, bytes_in(*storage));
    return storage;
}

void *address_of(Storage *storage)
{
    if (!storage->address)
        give_up("author", "%s has no address outside attempt()", storage->name);
    return storage->address;
}

void fetch(Storage *storage)
{
    address_of(storage);
    check(cudaDeviceSynchronize());
    download(*storage);
}

void randomise(Storage *storage, double low, double high)
{
    Element element = storage->element;
    auto *at = static_cast<char *>(storage->values);
    for (char *end = at + bytes_in(*storage); at < end; at += element.lane_size) {
        if (element.kind != 'f') {
            long long value = next_integer(static_cast<long long>(low), static_cast<long long>(high));
            memcpy(at, &value, element.lane_size);
        } else if (element.lane_size == sizeof(float)) {
            *reinterpret_cast<float *>(at) = float(next_real(low, high));
        } else {
            *reinterpret_cast<double *>(at) = next_real(low, high);
        }
    }
}

bool in_reference()
{
    return reference_mode;
}

void begin_attempt()
{
    if (current.phase != preparing)
        give_up("author", "attempt() may be called once in a case");
    current.phase = attempting;
    for (Storage &storage : Storages())
        upload(storage);
    check(cudaDeviceSynchronize());
}

void end_attempt()
{
    if (current.launched)
        check(cudaDeviceSynchronize());
    collect(false);
    check(cudaDeviceSynchronize());
    collect(true);
    current.phase = attempted;
}

} // namespace wb::detail

using namespace wb::detail;

int wb::Case::integer(const char *name, int otherwise) const
{
    const char *value = find_parameter(name);
    return value ? int(strtol(value, nullptr, 10)) : otherwise;
}

int wb::Case::integer(const char *name) const
{
    if (!find_parameter(name))
        give_up("author", "a case in exercise.yaml has no parameter '%s'", name);
    return integer(name, 0);
}

int wb::Case::random(int low, int high)
{
    return int(next_integer(low, high));
}

double wb::Case::uniform(double low, double high)
{
    return next_real(low, high);
}

void wb::Case::submit(const char *kernel, const Launch &shape, bool cooperative, const Argument *arguments,
                      size_t count)
{
    if (current.phase != attempting || count > max_arguments)
        give_up("author", "%s must be launched inside attempt(), with at most %zu arguments", kernel,
                max_arguments);
    void *values[max_arguments];
    for (size_t i = 0; i < count; i++)
        values[i] = const_cast<void *>(arguments[i].value);
    current.launched = true;
    backend::launch(kernel, shape, cooperative, arguments, count, values);
}

// Runs before any constructor of the learner's, so the judge can tell a program that ended itself from one
// that never started.
static void announce_start(int argc, char **argv, char **)
{
    if (argc > 1 && argv[1][0] == 'q')
        results_fd = -1;
    dprintf(results_fd, "start\n");
}
__attribute__((used, section(".preinit_array"))) static auto *const at_start = announce_start;

int main(int argc, char **argv)
{
    enum { mode = 1, seed, runs, module, ptx, first_case };
    if (argc <= first_case)
        give_up("author", "the driver was given no cases");
    reference_mode = strcmp(argv[mode], "reference") == 0;

    if (!reference_mode)
        backend::start(argv[module], argv[ptx]);
    for (unsigned long run = 0; run < strtoul(argv[runs], nullptr, 10); run++)
        for (int i = first_case; i < argc; i++)
            play(uint32_t(strtoul(argv[seed], nullptr, 10) + run), argv[i]);
}
