// flags: -arch=sm_90
// flags: -lcublas
// Prints what an H100 says about itself, and what cluster launches, batches of copies and cuBLAS answer.
// hopper_answers.txt is its output on an H200 with CUDA 13.0 and driver 580.178.04, less cuBLAS's own messages.
#include <cstdio>
#include <cublas_v2.h>
#include <initializer_list>

#if CUDART_VERSION < 13000
int main() { std::puts("needs CUDA 13"); }
#else
#define SHOW(...) (std::printf("%s: %s\n", #__VA_ARGS__, name_of(__VA_ARGS__)), cudaGetLastError())
#define SHOW_NUMBER(...) std::printf("%s: %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))

static const char *name_of(cudaError_t error) { return cudaGetErrorName(error); }
static const char *name_of(cublasStatus_t status) { return cublasGetStatusName(status); }

__global__ void idle() {}
__global__ void told() {}
__global__ void __cluster_dims__(2, 1, 1) paired() {}
__global__ void __cluster_dims__() clustered() {}
__global__ void __launch_bounds__(32, 1, 2) bounded() {}

static cudaStream_t stream;
static cublasHandle_t blas;
static float *a, *b, *c;

static int attribute(cudaDeviceAttr which)
{
    int value = -1;
    cudaDeviceGetAttribute(&value, which, 0);
    return value;
}

static int blocks_per_sm(int threads, int shared)
{
    int blocks = -1;
    cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize, shared);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, idle, threads, shared);
    return blocks;
}

static void properties()
{
    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    SHOW_NUMBER(device.major * 10 + device.minor);
    SHOW_NUMBER(device.multiProcessorCount);
    SHOW_NUMBER(device.sharedMemPerMultiprocessor);
    SHOW_NUMBER(device.sharedMemPerBlockOptin);
    SHOW_NUMBER(device.clusterLaunch);
    SHOW_NUMBER(attribute(cudaDevAttrClusterLaunch));
    SHOW_NUMBER(blocks_per_sm(96, 0));
    SHOW_NUMBER(blocks_per_sm(128, 37888));
    SHOW_NUMBER(blocks_per_sm(128, 37889));
    SHOW_NUMBER(blocks_per_sm(128, 232448));
    SHOW(cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize, 232449));
    cudaFuncAttributes built;
    cudaFuncGetAttributes(&built, paired);
    SHOW_NUMBER(built.ptxVersion);
    SHOW_NUMBER(built.clusterDimMustBeSet);
    SHOW_NUMBER(built.requiredClusterWidth);
    SHOW_NUMBER(built.requiredClusterDepth);
}

// A cluster whose x is 0 stands for no attribute.
static cudaLaunchConfig_t *configure(dim3 grid, dim3 cluster)
{
    static cudaLaunchAttribute shape = {cudaLaunchAttributeClusterDimension};
    static cudaLaunchConfig_t config;
    shape.val.clusterDim = {cluster.x, cluster.y, cluster.z};
    config = {grid, 32, 0, stream, &shape, cluster.x ? 1u : 0u};
    return &config;
}

static int largest_cluster(void (*kernel)())
{
    int size = -1;
    cudaOccupancyMaxPotentialClusterSize(&size, kernel, configure(16, 0));
    return size;
}

static void clusters()
{
    int count = 0;
    SHOW(cudaLaunchKernelEx(configure(8, 8), idle));
    SHOW(cudaLaunchKernelEx(configure(6, 3), idle));
    SHOW(cudaLaunchKernelEx(configure(3, 2), idle));
    SHOW(cudaLaunchKernelEx(configure(4, dim3(2, 2)), idle));
    SHOW(cudaLaunchKernelEx(configure(4, dim3(2, 0, 1)), idle));
    SHOW(cudaLaunchKernelEx(configure(16, 16), idle));
    SHOW_NUMBER(largest_cluster(idle));
    SHOW(cudaFuncSetAttribute(idle, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    SHOW_NUMBER(largest_cluster(idle));
    SHOW(cudaLaunchKernelEx(configure(16, 16), idle));
    SHOW(cudaLaunchKernelEx(configure(32, 32), idle));
    SHOW(cudaLaunchKernelEx(configure(4, 0), paired));
    SHOW(cudaLaunchKernelEx(configure(3, 0), paired));
    SHOW(cudaLaunchKernelEx(configure(4, 2), paired));
    SHOW(cudaLaunchKernelEx(configure(4, 4), paired));
    SHOW(cudaLaunchKernelEx(configure(4, 0), clustered));
    SHOW(cudaLaunchKernelEx(configure(4, 4), clustered));
    SHOW(cudaLaunchKernelEx(configure(4, 4), bounded));
    SHOW(cudaFuncSetAttribute(paired, cudaFuncAttributeRequiredClusterWidth, 4));
    SHOW(cudaFuncSetAttribute(told, cudaFuncAttributeClusterDimMustBeSet, 1));
    SHOW(cudaFuncSetAttribute(told, cudaFuncAttributeRequiredClusterWidth, 2));
    SHOW(cudaFuncSetAttribute(told, cudaFuncAttributeRequiredClusterHeight, 1));
    SHOW(cudaFuncSetAttribute(told, cudaFuncAttributeRequiredClusterDepth, 1));
    SHOW(cudaLaunchKernelEx(configure(3, 0), told));
    SHOW(cudaFuncSetAttribute(told, cudaFuncAttribute(99), 1));
    SHOW(cudaOccupancyMaxActiveClusters(&count, idle, configure(4, 0)));
    SHOW(cudaOccupancyMaxActiveClusters(&count, idle, configure(4, 2)));
    SHOW_NUMBER(count > 0);
}

static cudaError_t batch(size_t count, int order, size_t first, cudaStream_t in)
{
    void *to[] = {b, c};
    const void *from[] = {a, a};
    size_t sizes[] = {16, 16};
    cudaMemcpyAttributes attributes = {cudaMemcpySrcAccessOrder(order)};
    return cudaMemcpyBatchAsync(to, from, sizes, count, &attributes, &first, 1, in);
}

static cudaError_t captured_batch()
{
    cudaGraph_t graph;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaError_t error = batch(2, 1, 0, stream);
    cudaStreamEndCapture(stream, &graph);
    return error;
}

static void batches()
{
    SHOW(batch(2, 1, 0, stream));
    SHOW(batch(0, 1, 0, stream));
    SHOW(batch(2, 0, 0, stream));
    SHOW(batch(2, 1, 1, stream));
    SHOW(batch(2, 1, 0, nullptr));
    SHOW(captured_batch());
    cudaDeviceSynchronize();
}

// Prints C, and gives all three operands their first values back.
static void show_and_reset()
{
    float values[12];
    cudaMemcpy(values, c, sizeof values, cudaMemcpyDeviceToHost);
    for (float value : values) std::printf(" %g", value);
    std::puts("");
    for (float *operand : {a, b, c}) {
        for (int i = 0; i < 12; i++) values[i] = (i * (operand == a ? 2 : operand == b ? 3 : 5)) % 7 - 2.5f;
        cudaMemcpy(operand, values, sizeof values, cudaMemcpyHostToDevice);
    }
}

#define COMPUTE(...) (SHOW(__VA_ARGS__), show_and_reset())

static void cublas()
{
    const cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T;
    const cudaDataType F32 = CUDA_R_32F, F16 = CUDA_R_16F;
    const float two = 2, half = 0.5f, zero = 0;
    float product = 9;
    cublasCreate(&blas);
    show_and_reset();
    COMPUTE(cublasSgemm(blas, N, N, 2, 3, 4, &two, a, 3, b, 4, &half, c, 4));
    COMPUTE(cublasSgemm(blas, T, T, 3, 2, 3, &two, a, 4, b, 2, &zero, c, 3));
    COMPUTE(cublasSgemm(blas, N, N, 2, 2, 0, &two, a, 2, b, 1, &half, c, 2));
    COMPUTE(cublasSgemm(blas, N, N, 2, 2, 2, &zero, a, 2, b, 2, &two, c, 2));
    COMPUTE(cublasSgemmStridedBatched(blas, N, T, 2, 2, 2, &two, a, 2, 4, b, 2, 0, &half, c, 2, 4, 3));
    COMPUTE(cublasSgemmEx(blas, T, N, 2, 2, 3, &two, a, F32, 3, b, F32, 3, &half, c, F32, 2));
    COMPUTE(cublasSgemv(blas, N, 3, 2, &two, a, 4, b, -2, &half, c, 3));
    COMPUTE(cublasSgemv(blas, T, 3, 2, &two, a, 4, b, 1, &zero, c, -1));
    COMPUTE(cublasSgemv(blas, N, 3, 0, &two, a, 4, b, 1, &half, c, 1));
    COMPUTE(cublasSaxpy(blas, 4, &two, a, -3, c, 2));
    COMPUTE(cublasSaxpy(blas, 4, &two, a, 0, c, 1));
    COMPUTE(cublasSscal(blas, 4, &half, c, 3));
    COMPUTE(cublasSscal(blas, 4, &half, c, -1));
    COMPUTE(cublasScopy(blas, 4, a, -1, c, 2));
    SHOW(cublasSdot(blas, 4, a, 3, b, -2, &product));
    SHOW_NUMBER(product * 4);
    SHOW(cublasSdot(blas, -1, a, 1, b, 1, &product));
    SHOW_NUMBER(product);
    SHOW(cublasSgemm(blas, N, N, 0, 2, 2, &two, a, 1, b, 2, &half, c, 1));
    SHOW(cublasSgemm(blas, N, N, -1, 2, 2, &two, a, 2, b, 2, &half, c, 2));
    SHOW(cublasSgemm(blas, N, N, 2, 2, 3, &two, a, 2, b, 2, &half, c, 2));
    SHOW(cublasSgemm(blas, N, N, 2, 2, 2, nullptr, a, 2, b, 2, &half, c, 2));
    SHOW(cublasSgemm(blas, cublasOperation_t(7), N, 2, 2, 2, &two, a, 2, b, 2, &half, c, 2));
    SHOW(cublasSgemm(nullptr, N, N, 2, 2, 2, &two, a, 2, b, 2, &half, c, 2));
    SHOW(cublasSgemmStridedBatched(blas, N, N, 2, 2, 2, &two, a, 2, 4, b, 2, 0, &half, c, 2, 4, -1));
    SHOW(cublasGemmEx(blas, N, N, 2, 2, 2, &two, a, F16, 2, b, F32, 2, &half, c, F32, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    SHOW(cublasGemmEx(blas, N, N, 2, 2, 2, &two, a, F32, 2, b, F32, 2, &half, c, F16, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    SHOW(cublasGemmEx(blas, N, N, 2, 2, 2, &two, a, F16, 2, b, F16, 2, &half, c, F32, 2, CUBLAS_COMPUTE_16F, CUBLAS_GEMM_DEFAULT));
    SHOW(cublasGemmEx(blas, N, N, 2, 2, 2, &two, a, F16, 2, b, F16, 2, &half, c, F32, 2, CUBLAS_COMPUTE_32F_FAST_16F, CUBLAS_GEMM_DEFAULT));
    SHOW(cublasGemmEx(blas, N, N, 2, 2, 2, &two, a, F16, 2, b, F16, 2, &half, c, F16, 2, CUBLAS_COMPUTE_32F_FAST_TF32, CUBLAS_GEMM_DEFAULT));
    SHOW(cublasSgemv(blas, N, 2, 2, &two, a, 2, b, 0, &half, c, 1));
    SHOW(cublasSaxpy(blas, -1, &two, a, 1, c, 1));
    SHOW(cublasSetPointerMode(blas, cublasPointerMode_t(2)));
    SHOW(cublasSetMathMode(blas, CUBLAS_TF32_TENSOR_OP_MATH));
    SHOW(cublasSetVector(2, 4, &two, 0, a, 1));
    SHOW(cublasDestroy(blas));
}

int main()
{
    cudaStreamCreate(&stream);
    for (float **operand : {&a, &b, &c}) cudaMalloc(operand, 48), cudaMemset(*operand, 0, 48);
    properties();
    clusters();
    batches();
    cublas();
}
#endif
