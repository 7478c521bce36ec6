// Stands in for the CUDA driver and the few runtime calls of the harness. Every kernel that it launches
// reverses an array, as the test pack's `flip` should. The variable FAKE_GPU says how it misbehaves, and
// FAKE_GPU_LOG names a file that gets a line for each launch.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OUT_OF_MEMORY = 2, NO_DEVICE = 100, ILLEGAL_ADDRESS = 700, MISMATCH = 803 };
enum { CAPABILITY_MAJOR = 75 };

static int launches;

static bool is(const char *mode)
{
    const char *given = getenv("FAKE_GPU");
    return given && strcmp(given, mode) == 0;
}

// The callers pass further arguments, which the calling convention lets us ignore.
#define SUCCEEDS(name)                                                                                       \
    int name(void)                                                                                           \
    {                                                                                                        \
        return 0;                                                                                            \
    }
SUCCEEDS(cuDeviceGet)
SUCCEEDS(cuDevicePrimaryCtxRetain)
SUCCEEDS(cuCtxSetCurrent)
SUCCEEDS(cuMemAlloc_v2)
SUCCEEDS(cuModuleLoad)
SUCCEEDS(cuModuleGetFunction)

int cuInit(void)
{
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    return visible && !*visible ? NO_DEVICE : is("mismatched") ? MISMATCH : 0;
}

const char *cudaGetErrorString(int status)
{
    return status == OUT_OF_MEMORY ? "out of memory"
           : status == NO_DEVICE   ? "no device"
                                   : "something went wrong";
}

int cuGetErrorString(int status, const char **words)
{
    *words = cudaGetErrorString(status);
    return 0;
}

int cuDriverGetVersion(int *version)
{
    *version = is("old-driver") ? 11080 : 99000;
    return 0;
}

int cuDeviceGetCount(int *count)
{
    *count = 1;
    return 0;
}

int cuDeviceGetName(char *name, int size)
{
    return snprintf(name, (size_t)size, "Fake GPU") < 0;
}

// Each log has a device of its own, so that tests do not wait for one another.
int cuDeviceGetUuid_v2(unsigned char *uuid)
{
    const char *log = getenv("FAKE_GPU_LOG");
    for (size_t i = 0; log && log[i]; i++)
        uuid[i % 16] = (unsigned char)(uuid[i % 16] * 31 + log[i]);
    return 0;
}

int cuDeviceGetAttribute(int *value, int which)
{
    *value = which != CAPABILITY_MAJOR ? 0 : is("old-card") ? 6 : 8;
    return 0;
}

int cudaMalloc(void **address, size_t size)
{
    return is("full") || !(*address = malloc(size)) ? OUT_OF_MEMORY : 0;
}

int cudaFree(void *address)
{
    free(address);
    return 0;
}

int cudaMemcpy(void *to, const void *from, size_t size)
{
    memcpy(to, from, size);
    return 0;
}

int cudaDeviceSynchronize(void)
{
    return is("faulting") && launches > 0 ? ILLEGAL_ADDRESS : 0;
}

int cuLaunchKernel(void *function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by,
                   unsigned bz, unsigned shared, void *stream, void **arguments)
{
    (void)function, (void)gx, (void)gy, (void)gz, (void)bx, (void)by, (void)bz, (void)shared, (void)stream;
    const int *in = *(int **)arguments[0];
    int *out = *(int **)arguments[1], n = *(int *)arguments[2];
    for (int i = 0; i < n; i++)
        out[i] = in[n - 1 - i];
    if (++launches % 10 == 0 && is("flaky"))
        out[0]++;
    if (is("slow"))
        usleep(20000);
    const char *path = getenv("FAKE_GPU_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    return log && (fprintf(log, "%d\n", getpid()) < 0) + (fclose(log) != 0);
}
