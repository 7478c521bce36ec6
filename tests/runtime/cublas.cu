// flags: -lcublas
// cuBLAS's results against plain loops, and its routines as work in a stream.
#include "fixtures.h"

#include <cublas_v2.h>

static const float ONE = 1, TWO = 2, ZERO = 0;

static cublasHandle_t new_handle()
{
    cublasHandle_t handle;
    cublasCreate(&handle);
    return handle;
}

// Small whole numbers, so that every type gives exact results.
template <typename T = float> static T *numbers(int count, int seed)
{
    T *values;
    cudaMallocManaged(&values, count * sizeof(T));
    for (int i = 0; i < count; i++) values[i] = T(float((i * seed + i / 3) % 7 - 3));
    return values;
}

SCENARIO(gemm_in_each_layout, "clean")
{
    constexpr int M = 3, COLUMNS = 4, K = 5, LD = 6, STRIDE = LD * LD;
    cublasHandle_t handle = new_handle();
    for (int form = 0; form < 4; form++) {
        cublasOperation_t a_op = cublasOperation_t(form & 1), b_op = cublasOperation_t(form >> 1);
        float *a = numbers(2 * STRIDE, 2), *b = numbers(2 * STRIDE, 3), *c = numbers(2 * STRIDE, 5), *old = numbers(2 * STRIDE, 5);
        cublasSgemmStridedBatched(handle, a_op, b_op, M, COLUMNS, K, &TWO, a, LD, STRIDE, b, LD, STRIDE, &ONE, c, LD, STRIDE, 2);
        cudaDeviceSynchronize();
        for (int at = 0; at < 2 * STRIDE; at++) {
            int start = at / STRIDE * STRIDE, row = at % LD, column = at % STRIDE / LD;
            float wanted = old[at];
            for (int i = 0; i < K && row < M && column < COLUMNS; i++)
                wanted += 2 * a[start + (a_op ? row * LD + i : i * LD + row)] * b[start + (b_op ? i * LD + column : column * LD + i)];
            REQUIRE(c[at] == wanted);
        }
    }
}

SCENARIO(gemm_in_other_types, "clean")
{
    cublasHandle_t handle = new_handle();
    float *exact = numbers(16, 1), *from_half = numbers(16, 1);
    __nv_bfloat16 *brain = numbers<__nv_bfloat16>(16, 1);
    int *whole = numbers<int>(16, 1), one = 1, zero = 0;
    cublasSgemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, 4, 4, 4, &ONE, numbers(16, 2), 4, numbers(16, 3), 4, &ZERO, exact, 4);
    auto multiply = [&](const void *a, const void *b, cudaDataType in, void *c, cudaDataType out, const void *alpha, const void *beta, auto compute) {
        cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, 4, 4, 4, alpha, a, in, 4, b, in, 4, beta, c, out, 4, compute, CUBLAS_GEMM_DEFAULT);
    };
    multiply(numbers<__half>(16, 2), numbers<__half>(16, 3), CUDA_R_16F, from_half, CUDA_R_32F, &ONE, &ZERO, CUDA_R_32F);
    multiply(numbers<__nv_bfloat16>(16, 2), numbers<__nv_bfloat16>(16, 3), CUDA_R_16BF, brain, CUDA_R_16BF, &ONE, &ZERO, CUBLAS_COMPUTE_32F);
    multiply(numbers<signed char>(16, 2), numbers<signed char>(16, 3), CUDA_R_8I, whole, CUDA_R_32I, &one, &zero, CUBLAS_COMPUTE_32I);
    cublasDestroy(handle);
    for (int i = 0; i < 16; i++) REQUIRE(from_half[i] == exact[i] && float(brain[i]) == exact[i] && whole[i] == exact[i]);
}

SCENARIO(vector_routines, "clean")
{
    cublasHandle_t handle = new_handle();
    const double matrix[] = {1, 2, 3, 4, 5, 6}, vector[] = {1, 0, 10}, two = 2, zero = 0;
    double *a, *x, *y, result[3], product;
    for (double **buffer : {&a, &x, &y}) cudaMalloc(buffer, sizeof matrix);
    cublasSetMatrix(2, 3, sizeof(double), matrix, 2, a, 2);
    cublasSetVector(2, sizeof(double), vector, 2, x, 1);
    cublasDgemv(handle, CUBLAS_OP_T, 2, 3, &two, a, 2, x, 1, &zero, y, 1); // 42, 86, 130
    cublasDaxpy(handle, 3, &two, a, -2, y, 1);                             // 52, 92, 132
    cublasDscal(handle, 2, &two, y, 2);
    cublasDdot(handle, 2, x, 1, y, 1, &product);
    cublasGetVector(3, sizeof(double), y, 1, result, 1);
    REQUIRE(result[0] == 104 && result[1] == 92 && result[2] == 264 && product == 1024);
}

__global__ void set(float *values, float value) { values[threadIdx.x] = value; }

SCENARIO_AND_FIX(handle_lacks_the_stream, "stream-race/non-blocking-stream", "cublasSscal in the default stream")
{
    cublasHandle_t handle = new_handle();
    cudaStream_t stream = new_stream();
    float *x = numbers(N, 1);
    if (fixed)
        cublasSetStream(handle, stream);
    set<<<1, N, 0, stream>>>(x, 3);
    cublasSscal(handle, N, &TWO, x, 1); // !
    cudaDeviceSynchronize();
    REQUIRE(x[N - 1] == 6);
}

SCENARIO_AND_FIX(dot_in_device_mode_does_not_wait, "host-race/host-does-not-wait")
{
    cublasHandle_t handle = new_handle();
    float *x = numbers(2, 1), *result = numbers(1, 1);
    cublasSetPointerMode(handle, fixed ? CUBLAS_POINTER_MODE_HOST : CUBLAS_POINTER_MODE_DEVICE);
    cublasSdot(handle, 2, x, 1, x, 1, result);
    REQUIRE(*result == 13); // !
}

SCENARIO_AND_FIX(beta_reads_an_unwritten_result, "uninitialized-read")
{
    float *c;
    cudaMallocManaged(&c, 4 * sizeof(float));
    cublasSgemm(new_handle(), CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 1, &ONE, numbers(2, 1), 2, numbers(2, 1), 1, fixed ? &ZERO : &ONE, c, 2); // !
    cudaDeviceSynchronize();
    REQUIRE(c[3] == 4);
}

SCENARIO_AND_FIX(leading_dimension_is_too_small, "api-error", "leading dimension of A is 2")
{
    cublasSgemv(new_handle(), CUBLAS_OP_N, 3, 2, &ONE, numbers(6, 1), fixed ? 3 : 2, numbers(2, 1), 1, &ZERO, numbers(3, 1), 1); // !
}

SCENARIO_AND_FIX(operand_is_too_short, "out-of-bounds", "cublasSaxpy reads 20 bytes")
{
    cublasSaxpy(new_handle(), 3, &ONE, numbers(fixed ? 5 : 4, 1), 2, numbers(3, 1), 1); // !
}

SCENARIO(operand_is_on_the_host, "out-of-bounds", "pageable host memory")
{
    float x[2] = {};
    cublasSscal(new_handle(), 2, &TWO, x, 1); // !
}

SCENARIO_AND_FIX(two_streams_share_a_workspace, "stream-race/streams-not-ordered", "cublasSscal")
{
    float *workspaces = numbers(128, 1);
    for (int i = 0; i < 2; i++) {
        cublasHandle_t handle = new_handle();
        cublasSetStream(handle, new_stream());
        cublasSetWorkspace(handle, workspaces + (fixed ? 64 * i : 0), 256);
        cublasSscal(handle, 2, &TWO, numbers(2, 1), 1); // !
    }
    cudaDeviceSynchronize();
}

SCENARIO_AND_FIX(a_routine_that_we_lack_is_reached, "unsupported", "cublasSnrm2")
{
    float norm;
    if (!fixed)
        cublasSnrm2(new_handle(), 2, numbers(2, 1), 1, &norm); // !
}
