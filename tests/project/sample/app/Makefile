NVCC ?= nvcc
ARCH ?= -arch=sm_75

app: main.o data.o lib/libcuda_parts.a lib/libpeek.so
	$(NVCC) $(ARCH) -o $@ main.o data.o -Llib -lcuda_parts -lpeek -lcufft
	strip $@

main.o: main.cu
	$(NVCC) $(ARCH) -O3 -Xcompiler -O3 -dc $<

data.o: CFLAGS = -O3 -std=c99

lib/libcuda_parts.a: lib/device.cu
	cd lib && $(NVCC) $(ARCH) -I../include -DSTEP=2 -dc device.cu && ar rcs libcuda_parts.a device.o

lib/libpeek.so: lib/shared.cpp
	$(CXX) -O2 -flto -s -shared -fPIC -o $@ $<
