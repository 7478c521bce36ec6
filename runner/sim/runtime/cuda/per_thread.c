// With --default-stream per-thread, the headers rename each call that can take the null stream. Those names
// raise a flag and jump to the plain call, so that its arguments and its return address stay as they are.
#include "sim/runtime/cuda/api.h"

#ifdef __aarch64__
#define RAISE_AND_JUMP                                                                                       \
    "hint 34\n" /* bti c */ "adrp x16, next_call_is_per_thread\n mov w17, #1\n strb w17, [x16, "             \
    ":lo12:next_call_is_per_thread]\n b "
#define THROUGH_TABLE ""
#else
#define RAISE_AND_JUMP "endbr64\n movb $1, next_call_is_per_thread(%rip)\n jmp "
#define THROUGH_TABLE "@PLT"
#endif

#define ENTRY(name, target)                                                                                  \
    __asm__(".pushsection .text\n .balign 16\n .globl " name "\n .type " name ", %function\n" name           \
            ":\n" RAISE_AND_JUMP target THROUGH_TABLE "\n .popsection")
#define PTDS(call) ENTRY(#call "_ptds", #call)
#define PTSZ(call) ENTRY(#call "_ptsz", #call)

PTDS(cudaMemcpy);
PTDS(cudaMemcpy2D);
PTDS(cudaMemcpy3D);
PTDS(cudaMemcpyFromSymbol);
PTDS(cudaMemcpyToSymbol);
PTDS(cudaMemset);
PTDS(cudaMemset2D);
PTDS(cudaMemset3D);
PTSZ(__cudaLaunchKernel);
PTSZ(cudaEventRecord);
PTSZ(cudaEventRecordWithFlags);
PTSZ(cudaFreeAsync);
PTSZ(cudaGraphInstantiateWithParams);
PTSZ(cudaGraphLaunch);
PTSZ(cudaGraphUpload);
PTSZ(cudaLaunchCooperativeKernel);
PTSZ(cudaLaunchHostFunc);
PTSZ(cudaLaunchKernel);
PTSZ(cudaLaunchKernelExC);
PTSZ(cudaMallocAsync);
PTSZ(cudaMallocFromPoolAsync);
PTSZ(cudaMemPrefetchAsync);
PTSZ(cudaMemPrefetchAsync_v2);
PTSZ(cudaMemcpy2DAsync);
PTSZ(cudaMemcpy3DAsync);
PTSZ(cudaMemcpyAsync);
PTSZ(cudaMemcpyBatchAsync);
PTSZ(cudaMemcpyFromSymbolAsync);
PTSZ(cudaMemcpyToSymbolAsync);
PTSZ(cudaMemset2DAsync);
PTSZ(cudaMemset3DAsync);
PTSZ(cudaMemsetAsync);
PTSZ(cudaStreamAddCallback);
PTSZ(cudaStreamAttachMemAsync);
PTSZ(cudaStreamBeginCapture);
PTSZ(cudaStreamEndCapture);
PTSZ(cudaStreamGetCaptureInfo);
PTSZ(cudaStreamGetCaptureInfo_v2);
PTSZ(cudaStreamGetDevice);
PTSZ(cudaStreamGetFlags);
PTSZ(cudaStreamGetId);
PTSZ(cudaStreamGetPriority);
PTSZ(cudaStreamIsCapturing);
PTSZ(cudaStreamQuery);
PTSZ(cudaStreamSetAttribute);
PTSZ(cudaStreamSynchronize);
PTSZ(cudaStreamWaitEvent);
