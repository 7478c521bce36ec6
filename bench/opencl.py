"""Times an OpenCL kernel on PoCL, which compiles it for the CPU and checks nothing."""

import ctypes
import os
import random
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

DEVICE_TYPE_CPU = 2
COPY_HOST_POINTER = 32


@dataclass
class Launch:
    """The kernel NAME in NAME.cl takes buffers of these sizes in bytes, and then `n`."""

    name: str
    n: int
    buffers: list[int]
    threads: list[int]
    block: list[int]
    times: int = 1


def call(function: Any, *arguments: Any) -> None:
    if status := function(*arguments):
        raise OSError(f"{function.__name__} gave {status}")


def create(function: Any, *arguments: Any) -> ctypes.c_void_p:
    function.restype = ctypes.c_void_p
    if not (handle := function(*arguments, None)):
        raise OSError(f"{function.__name__} failed")
    return ctypes.c_void_p(handle)


def contents(size: int, any_bytes: bool) -> bytes:
    """Words are the float 1, since subnormal numbers would slow the peer down."""
    return random.Random(1).randbytes(size) if any_bytes else b"\0\0\x80\x3f" * (size // 4)


def cpu_seconds(launch: Launch, repeats: int) -> float:
    """The least processor time of the launches alone. Raises OSError if PoCL is not installed."""
    os.environ["OCL_ICD_VENDORS"] = "pocl.icd"
    cl = ctypes.CDLL("libOpenCL.so.1")
    platform, device, size = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_size_t
    call(cl.clGetPlatformIDs, 1, ctypes.byref(platform), None)
    call(cl.clGetDeviceIDs, platform, ctypes.c_uint64(DEVICE_TYPE_CPU), 1, ctypes.byref(device), None)
    context = create(cl.clCreateContext, None, 1, ctypes.byref(device), None, None)
    queue = create(cl.clCreateCommandQueueWithProperties, context, device, None)
    source = ctypes.c_char_p(Path(__file__).with_name(f"{launch.name}.cl").read_bytes())
    program = create(cl.clCreateProgramWithSource, context, 1, ctypes.byref(source), None)
    call(cl.clBuildProgram, program, 0, None, None, None, None)
    kernel = create(cl.clCreateKernel, program, launch.name.encode())
    flags = ctypes.c_uint64(COPY_HOST_POINTER)
    arguments: list[Any] = [
        create(cl.clCreateBuffer, context, flags, size(length), contents(length, launch.name == "histogram"))
        for length in launch.buffers
    ]
    for index, argument in enumerate([*arguments, ctypes.c_int(launch.n)]):
        call(cl.clSetKernelArg, kernel, index, size(ctypes.sizeof(argument)), ctypes.byref(argument))
    shape = size * len(launch.threads)

    def once() -> float:
        start = time.process_time()
        for _ in range(launch.times):
            threads, block = shape(*launch.threads), shape(*launch.block)
            call(cl.clEnqueueNDRangeKernel, queue, kernel, len(threads), None, threads, block, 0, None, None)
        call(cl.clFinish, queue)
        return time.process_time() - start

    once()  # compiles the kernel for this block size
    return min(once() for _ in range(repeats))
