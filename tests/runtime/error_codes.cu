// Prints what the runtime answers to calls at and past the edge. error_codes.txt is its output on an H200
// with CUDA 13.0 and driver 580.178.04.
#include <cstdio>
#include <cstdlib>

#define SHOW(...) (show(#__VA_ARGS__, (__VA_ARGS__)), cudaGetLastError())
#define SHOW_AS(state, ...) (std::printf(state ", "), SHOW(__VA_ARGS__))
#define SHOW_LAUNCH(...) ((__VA_ARGS__), show(#__VA_ARGS__, cudaGetLastError()))

static void show(const char *call, cudaError_t error)
{
    std::printf("%s: %s\n", call, cudaGetErrorName(error));
}

__device__ int table[4];
__global__ void idle() {}
__global__ void __launch_bounds__(64) bounded() {}
__global__ void store(int *to) { *to = 1; }
__global__ void lend(int **to) { *to = static_cast<int *>(malloc(64)); }

static int host[64];
static int *device, *other, *pinned;
static cudaStream_t stream, side, loose;
static cudaEvent_t event, fresh, untimed;
static cudaGraph_t graph;

static void launches()
{
    SHOW_LAUNCH(idle<<<0, 1>>>());
    SHOW_LAUNCH(idle<<<1, 0>>>());
    SHOW_LAUNCH(idle<<<1, 1025>>>());
    SHOW_LAUNCH(idle<<<1, dim3(32, 33)>>>());
    SHOW_LAUNCH(idle<<<1, dim3(1, 1, 65)>>>());
    SHOW_LAUNCH(idle<<<dim3(1, 65536), 1>>>());
    SHOW_LAUNCH(idle<<<1, 1, 49152>>>());
    SHOW_LAUNCH(idle<<<1, 1, 49153>>>());
    SHOW_LAUNCH(bounded<<<1, 65>>>());
    SHOW(cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
    SHOW(cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
    SHOW_LAUNCH(idle<<<1, 1, 65536>>>());
    SHOW(cudaLaunchCooperativeKernel((void *)idle, 100000, 32, nullptr));
    SHOW(cudaLaunchKernel((void *)launches, 1, 1, nullptr));
    int blocks = -1;
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, idle, 0, 0));
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, idle, 2048, 0));
    SHOW(cudaSetDevice(64));
}

static void memory()
{
    void *pointer;
    SHOW(cudaMalloc(&pointer, 0));
    SHOW(cudaMallocHost(&pointer, 0));
    SHOW(cudaMallocAsync(&pointer, 0, stream));
    SHOW(cudaMalloc(&pointer, size_t(1) << 45));
    SHOW(cudaMalloc((void **)nullptr, 4));
    SHOW(cudaFree(nullptr));
    SHOW(cudaFreeHost(nullptr));
    SHOW(cudaFreeAsync(nullptr, stream));
    SHOW(cudaFree(host));
    SHOW(cudaFree(device + 1));
    SHOW(cudaFreeHost(device));
    SHOW(cudaFreeHost(host));
    cudaMallocHost(&pointer, 64);
    SHOW_AS("pinned", cudaFree(pointer));
    cudaMalloc(&pointer, 64);
    SHOW_AS("from cudaMalloc", cudaFreeAsync(pointer, stream));
    cudaMalloc(&pointer, 64);
    cudaFree(pointer);
    SHOW_AS("again", cudaFree(pointer));
    SHOW_AS("freed", cudaMemset(pointer, 0, 4));
    SHOW(cudaHostUnregister(host));
    SHOW(cudaHostGetDevicePointer(&pointer, host, 0));
    SHOW(cudaHostRegister(host, sizeof host, 0));
    SHOW(cudaHostRegister(host, sizeof host, 0));
    SHOW(cudaHostUnregister(host));
    SHOW(cudaHostRegister(pinned, 64, 0));
    cudaPointerAttributes attributes;
    SHOW(cudaPointerGetAttributes(&attributes, host));
    SHOW(cudaPointerGetAttributes(&attributes, nullptr));
}

static void copies()
{
    SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(nullptr, host, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, nullptr, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, host, 132, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(host, device, 132, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(host, device, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(host, device, 4, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(device, other, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, other, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(device, other, 4, cudaMemcpyHostToHost));
    SHOW(cudaMemcpy(device, host, 4, cudaMemcpyHostToHost));
    SHOW(cudaMemcpy(host, host + 1, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(host, host + 1, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, pinned, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(pinned, device, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(pinned, device, 4, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(device, host, 4, (cudaMemcpyKind)7));
    SHOW(cudaMemcpy2D(device, 8, host, 16, 16, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 8, host, 16, 16, 1, cudaMemcpyHostToDevice));
    SHOW(cudaMemset(host, 0, 4));
    SHOW(cudaMemset(pinned, 0, 4));
    SHOW(cudaMemset(device, 0, 132));
    SHOW(cudaMemset(nullptr, 0, 0));
    SHOW(cudaMemset2D(device, 8, 0, 16, 2));
    SHOW(cudaMemcpyToSymbol(table, host, 20));
    SHOW(cudaMemcpyToSymbol(host, host, 4));
    SHOW(cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpyToSymbol(table, device, 4));
    SHOW(cudaMemcpyFromSymbol(host, table, 4, 0, cudaMemcpyHostToDevice));
    int *lent;
    lend<<<1, 1>>>(reinterpret_cast<int **>(other));
    cudaMemcpy(&lent, other, sizeof lent, cudaMemcpyDeviceToHost);
    SHOW(cudaMemcpy(host, lent, 4, cudaMemcpyDeviceToHost));
}

static void events()
{
    float time;
    cudaEventRecord(event, stream);
    cudaEventRecord(untimed, stream);
    cudaDeviceSynchronize();
    SHOW(cudaEventQuery(fresh));
    SHOW(cudaEventSynchronize(fresh));
    SHOW(cudaStreamWaitEvent(stream, fresh));
    SHOW(cudaEventElapsedTime(&time, event, fresh));
    SHOW(cudaEventElapsedTime(&time, event, untimed));
    SHOW(cudaEventElapsedTime(&time, event, event));
    SHOW(cudaEventRecord(nullptr, stream));
    SHOW(cudaEventDestroy(nullptr));
    SHOW(cudaStreamDestroy(nullptr));
    cudaLaunchHostFunc(stream, [](void *) { SHOW_AS("in a host function", cudaStreamQuery(side)); }, nullptr);
    cudaDeviceSynchronize();
}

#define IN_CAPTURE(on, ...)                                                                                  \
    (cudaStreamBeginCapture(on, cudaStreamCaptureModeGlobal), std::printf("capturing " #on ", "),            \
     SHOW(__VA_ARGS__), std::printf("  then "), SHOW(cudaStreamEndCapture(on, &graph)))

static void captures()
{
    void *pointer;
    cudaStreamCaptureStatus status;
    SHOW(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
    SHOW(cudaStreamEndCapture(stream, &graph));
    IN_CAPTURE(stream, cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    IN_CAPTURE(stream, cudaStreamSynchronize(stream));
    IN_CAPTURE(stream, cudaStreamQuery(stream));
    IN_CAPTURE(stream, cudaStreamSynchronize(side));
    IN_CAPTURE(stream, cudaStreamQuery(side));
    IN_CAPTURE(stream, cudaEventSynchronize(event));
    IN_CAPTURE(stream, cudaEventQuery(event));
    IN_CAPTURE(stream, cudaDeviceSynchronize());
    IN_CAPTURE(stream, cudaMalloc(&pointer, 4));
    IN_CAPTURE(stream, cudaMallocHost(&pointer, 4));
    IN_CAPTURE(stream, cudaMemcpy(device, host, 4, cudaMemcpyHostToDevice));
    IN_CAPTURE(loose, cudaMemcpy(device, host, 4, cudaMemcpyHostToDevice));
    IN_CAPTURE(stream, cudaMemsetAsync(device, 0, 4, nullptr));
    IN_CAPTURE(stream, cudaMemsetAsync(device, 0, 4, side));
    IN_CAPTURE(stream, cudaMemcpyAsync(device, host, 4, cudaMemcpyHostToDevice, stream));
    IN_CAPTURE(stream, cudaMemcpyAsync(host, device, 4, cudaMemcpyDeviceToHost, stream));
    IN_CAPTURE(stream, cudaStreamWaitEvent(stream, event));
    IN_CAPTURE(stream, cudaStreamWaitEvent(stream, fresh));
    IN_CAPTURE(stream, cudaStreamIsCapturing(nullptr, &status));
    IN_CAPTURE(stream, cudaStreamAddCallback(stream, [](cudaStream_t, cudaError_t, void *) {}, nullptr, 0));
    IN_CAPTURE(stream, (cudaEventRecord(untimed, stream), cudaEventQuery(untimed)));
    IN_CAPTURE(stream, (cudaEventRecord(untimed, stream), cudaStreamWaitEvent(side, untimed)));
    SHOW_AS("captured", cudaEventSynchronize(untimed));
    SHOW_AS("captured", cudaStreamWaitEvent(side, untimed));
    cudaGraphExec_t executable;
    cudaGraphInstantiate(&executable, graph, 0);
    IN_CAPTURE(stream, cudaGraphLaunch(executable, stream));
    SHOW(cudaGraphDestroy(nullptr));
    SHOW(cudaGraphLaunch(nullptr, stream));
}

static void after_a_fault()
{
    int number;
    void *pointer;
    store<<<1, 1>>>(nullptr);
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaGetLastError());
    SHOW(cudaMalloc(&pointer, 4));
    SHOW(cudaFree(device));
    SHOW(cudaGetDevice(&number));
    SHOW(cudaGetDeviceCount(&number));
    SHOW(cudaSetDevice(0));
    SHOW(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 0));
    SHOW(cudaStreamDestroy(side));
    SHOW(cudaDeviceReset());
}

int main()
{
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    cudaMalloc(&device, 128);
    cudaMalloc(&other, 128);
    cudaMallocHost(&pinned, 128);
    cudaStreamCreate(&stream);
    cudaStreamCreate(&side);
    cudaStreamCreateWithFlags(&loose, cudaStreamNonBlocking);
    cudaEventCreate(&event);
    cudaEventCreate(&fresh);
    cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
    launches();
    memory();
    copies();
    events();
    captures();
    after_a_fault();
}
