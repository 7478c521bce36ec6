// Asks the CUDA driver what it has, in a process of its own: the driver may be missing, slow or broken.
// With no argument it prints "absent WORDS", "failed WORDS", or "driver VERSION" and a line for each device:
//     device ARCHITECTURE EXCLUSIVE UUID NAME
// With any argument it tries to take some memory on the first device, and prints "ready" or "failed WORDS".
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>

namespace
{

enum { stub_library = 34, no_device = 100 };
enum { compute_mode = 20, capability_major = 75, capability_minor = 76 };
constexpr size_t room_needed = 256 << 20;

void *library;

template <class... Arguments> void call(const char *function, Arguments... arguments)
{
    auto entry = reinterpret_cast<int (*)(Arguments...)>(dlsym(library, function));
    if (!entry) {
        printf("absent the driver is too old to have %s\n", function);
        exit(EXIT_SUCCESS);
    }
    if (int status = entry(arguments...)) {
        const char *words = nullptr;
        if (auto explain = reinterpret_cast<int (*)(int, const char **)>(dlsym(library, "cuGetErrorString")))
            explain(status, &words);
        printf("%s %s\n", status == no_device || status == stub_library ? "absent" : "failed",
               words ? words : "the driver gave an unknown error");
        exit(EXIT_SUCCESS);
    }
}

int attribute(int which, int device)
{
    int value = 0;
    call("cuDeviceGetAttribute", &value, which, device);
    return value;
}

int device_at(int ordinal)
{
    int device = 0;
    call("cuDeviceGet", &device, ordinal);
    return device;
}

void describe(int device)
{
    char name[256] = "";
    unsigned char uuid[16] = {};
    call("cuDeviceGetName", name, int(sizeof name), device);
    call("cuDeviceGetUuid_v2", uuid, device);
    int architecture = attribute(capability_major, device) * 10 + attribute(capability_minor, device);
    printf("device %d %d ", architecture, attribute(compute_mode, device) != 0);
    for (unsigned char byte : uuid)
        printf("%02x", byte);
    printf(" %s\n", name);
}

void take_memory()
{
    void *context = nullptr;
    unsigned long long memory = 0;
    call("cuDevicePrimaryCtxRetain", &context, device_at(0));
    call("cuCtxSetCurrent", context);
    call("cuMemAlloc_v2", &memory, room_needed);
    puts("ready");
}

} // namespace

int main(int argc, char **)
{
    if (!(library = dlopen("libcuda.so.1", RTLD_NOW)))
        return puts("absent no NVIDIA driver is installed") < 0;
    call("cuInit", 0U);
    if (argc > 1)
        return take_memory(), EXIT_SUCCESS;
    int version = 0, count = 0;
    call("cuDriverGetVersion", &version);
    call("cuDeviceGetCount", &count);
    printf("driver %d\n", version);
    for (int i = 0; i < count; i++)
        describe(device_at(i));
}
