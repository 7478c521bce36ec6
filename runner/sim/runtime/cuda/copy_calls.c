// The many spellings of a copy and of a fill.
#include "sim/runtime/cuda/copies.h"

static CudaError copy(CopyEnd to, CopyEnd from, CopyExtent extent, CopyDirection direction, void *stream,
                      bool is_async)
{
    Work work;
    TRY(copy_work(to, from, extent, direction, &work));
    return transfer_submit(&work, direction, stream, is_async);
}

static CopyExtent line(size_t size)
{
    return (CopyExtent){size, 1, 1};
}

EXPORT CudaError cudaMemcpy(void *to, const void *from, size_t size, CopyDirection direction)
{
    ENTER();
    return copy(place_at(to, size), place_at(from, size), line(size), direction, NULL, false);
}

EXPORT CudaError cudaMemcpyAsync(void *to, const void *from, size_t size, CopyDirection direction,
                                 void *stream)
{
    ENTER();
    return copy(place_at(to, size), place_at(from, size), line(size), direction, stream, true);
}

EXPORT CudaError cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t size)
{
    ENTER();
    TRY(need_device(to_device ? to_device : from_device));
    return copy(place_at(to, size), place_at(from, size), line(size), DEVICE_TO_DEVICE, NULL, false);
}

EXPORT CudaError cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device, size_t size,
                                     void *stream)
{
    ENTER();
    TRY(need_device(to_device ? to_device : from_device));
    return copy(place_at(to, size), place_at(from, size), line(size), DEVICE_TO_DEVICE, stream, true);
}

EXPORT CudaError cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                              size_t height, CopyDirection direction)
{
    ENTER();
    return copy(place_at(to, to_pitch), place_at(from, from_pitch), (CopyExtent){width, height, 1}, direction,
                NULL, false);
}

EXPORT CudaError cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                                   size_t width, size_t height, CopyDirection direction, void *stream)
{
    ENTER();
    return copy(place_at(to, to_pitch), place_at(from, from_pitch), (CopyExtent){width, height, 1}, direction,
                stream, true);
}

static CudaError copy_3d(const Copy3D *request, void *stream, bool is_async)
{
    Work work;
    TRY(copy_work_3d(request, &work));
    return transfer_submit(&work, request->direction, stream, is_async);
}

EXPORT CudaError cudaMemcpy3D(const Copy3D *request)
{
    ENTER();
    return copy_3d(request, NULL, false);
}

EXPORT CudaError cudaMemcpy3DAsync(const Copy3D *request, void *stream)
{
    ENTER();
    return copy_3d(request, stream, true);
}

static CudaError to_symbol(const void *symbol, const void *from, size_t size, size_t offset,
                           CopyDirection direction, void *stream, bool is_async)
{
    CopyEnd to;
    TRY(symbol_place(symbol, offset, size, &to));
    if (direction == HOST_TO_HOST || direction == DEVICE_TO_HOST)
        return call_fail(cudaErrorInvalidMemcpyDirection, "the direction must lead to the device");
    return copy(to, place_at(from, size), line(size), direction, stream, is_async);
}

static CudaError from_symbol(void *to, const void *symbol, size_t size, size_t offset,
                             CopyDirection direction, void *stream, bool is_async)
{
    CopyEnd from;
    TRY(symbol_place(symbol, offset, size, &from));
    if (direction == HOST_TO_HOST || direction == HOST_TO_DEVICE)
        return call_fail(cudaErrorInvalidMemcpyDirection, "the direction must lead from the device");
    return copy(place_at(to, size), from, line(size), direction, stream, is_async);
}

EXPORT CudaError cudaMemcpyToSymbol(const void *symbol, const void *from, size_t size, size_t offset,
                                    CopyDirection direction)
{
    ENTER();
    return to_symbol(symbol, from, size, offset, direction, NULL, false);
}

EXPORT CudaError cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size, size_t offset,
                                         CopyDirection direction, void *stream)
{
    ENTER();
    return to_symbol(symbol, from, size, offset, direction, stream, true);
}

EXPORT CudaError cudaMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset,
                                      CopyDirection direction)
{
    ENTER();
    return from_symbol(to, symbol, size, offset, direction, NULL, false);
}

EXPORT CudaError cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset,
                                           CopyDirection direction, void *stream)
{
    ENTER();
    return from_symbol(to, symbol, size, offset, direction, stream, true);
}

static CudaError fill(CopyEnd to, CopyExtent extent, int value, void *stream, bool is_async)
{
    Work work;
    TRY(fill_work(to, extent, (uint8_t)value, 1, &work));
    return transfer_submit(&work, INFER_DIRECTION, stream, is_async);
}

EXPORT CudaError cudaMemset(void *to, int value, size_t size)
{
    ENTER();
    return fill(place_at(to, size), line(size), value, NULL, false);
}

EXPORT CudaError cudaMemsetAsync(void *to, int value, size_t size, void *stream)
{
    ENTER();
    return fill(place_at(to, size), line(size), value, stream, true);
}

EXPORT CudaError cudaMemset2D(void *to, size_t pitch, int value, size_t width, size_t height)
{
    ENTER();
    return fill(place_at(to, pitch), (CopyExtent){width, height, 1}, value, NULL, false);
}

EXPORT CudaError cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height,
                                   void *stream)
{
    ENTER();
    return fill(place_at(to, pitch), (CopyExtent){width, height, 1}, value, stream, true);
}

static CopyEnd volume_at(PitchedPointer pointer)
{
    return (CopyEnd){
        .start = pointer.start, .pitch = pointer.pitch, .slice_pitch = pointer.pitch * pointer.height};
}

EXPORT CudaError cudaMemset3D(PitchedPointer to, int value, CopyExtent extent)
{
    ENTER();
    return fill(volume_at(to), extent, value, NULL, false);
}

EXPORT CudaError cudaMemset3DAsync(PitchedPointer to, int value, CopyExtent extent, void *stream)
{
    ENTER();
    return fill(volume_at(to), extent, value, stream, true);
}
