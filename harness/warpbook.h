// What an exercise's driver is written against. A driver is plain C++17 that defines one function:
//
//     void drive(wb::Case &c)
//     {
//         int n = c.integer("n");
//         auto in = c.input<int>("in", n).random(-99, 99);
//         auto out = c.output<int>("out", n);
//         c.reference([&] { for (int i = 0; i < n; i++) out[i] = in[n - 1 - i]; });
//         c.attempt([&] { c.launch("reverse", {1, n, n * sizeof(int)}, in, out, n); });
//     }
//
// It is called once for each case, in two processes with the same seed. One runs `reference` and holds no
// learner's code; the other runs `attempt`. Only `attempt` may call CUDA or the learner's functions.
#pragma once
#include <cstddef>
#include <cstdint>
#include <cuda_runtime_api.h>
#include <type_traits>

#include "warpbook_sim.h"

namespace wb
{

enum Memory { device, pinned, pageable, managed };

namespace detail
{

enum Role { input = 1, output = 2, inout = 3, scratch = 0 };

// An element is `lanes` numbers of one kind: 'i'nteger, 'u'nsigned or 'f'loating.
struct Element {
    char kind;
    unsigned lane_size, lanes;
};

struct Storage {
    const char *name;
    Element element;
    size_t rows, columns;
    Role role;
    Memory memory;
    bool any_order;
    double absolute, relative; // negative: the exercise's tolerance
    void *values;              // what the driver's own code indexes
    void *address;             // what the learner's code gets, during `attempt`
};

struct Argument {
    char kind; // 'p'ointer, 'i'nteger, 'f'loating or 's'tructure
    size_t size;
    const void *value;
};

template <class T> constexpr Element element_of()
{
    if constexpr (std::is_arithmetic_v<T>)
        return {std::is_floating_point_v<T> ? 'f' : std::is_signed_v<T> ? 'i' : 'u', sizeof(T), 1};
    else if constexpr (std::is_same_v<T, float2> || std::is_same_v<T, float3> || std::is_same_v<T, float4>)
        return {'f', sizeof(float), sizeof(T) / sizeof(float)};
    else if constexpr (std::is_same_v<T, double2>)
        return {'f', sizeof(double), 2};
    else if constexpr (sizeof(T) % sizeof(int) == 0)
        return {'i', sizeof(int), sizeof(T) / sizeof(int)};
    else
        return {'u', 1, sizeof(T)};
}

template <class T> constexpr Argument argument_of(const T &value)
{
    char kind = std::is_pointer_v<T>          ? 'p'
                : std::is_floating_point_v<T> ? 'f'
                : std::is_scalar_v<T>         ? 'i'
                                              : 's';
    return {kind, sizeof(T), &value};
}

Storage *add_storage(const char *name, Element element, size_t rows, size_t columns, Role role);
Storage *add_result(const char *name, Element element, size_t rows, size_t columns, const void *values);
void *address_of(Storage *storage);
void fetch(Storage *storage);
void randomise(Storage *storage, double low, double high);
bool in_reference();
void begin_attempt();
void end_attempt();

} // namespace detail

// A handle on an array that the case owns. Indexing reaches the driver's own copy: fill inputs through it
// before `attempt`, and write expected outputs through it in `reference`. The learner's code gets `get()`.
// Structures other than float2, float3, float4 and double2 are compared as words, so give them no padding.
template <class T> class Buffer
{
  public:
    explicit Buffer(detail::Storage *storage) : storage(storage)
    {
    }

    T &operator[](size_t index) const
    {
        return begin()[index];
    }
    T &operator()(size_t row, size_t column) const
    {
        return begin()[row * storage->columns + column];
    }
    T *begin() const
    {
        return static_cast<T *>(storage->values);
    }
    T *end() const
    {
        return begin() + size();
    }
    size_t size() const
    {
        return storage->rows * storage->columns;
    }

    // The address for the learner's code, inside `attempt`.
    T *get() const
    {
        return static_cast<T *>(detail::address_of(storage));
    }

    // Inside `attempt`: waits for the device, then brings what `get()` points at into the driver's copy.
    Buffer fetch() const
    {
        return detail::fetch(storage), *this;
    }

    // Seeded values; whole numbers include both ends.
    Buffer random(double low, double high) const
    {
        return detail::randomise(storage, low, high), *this;
    }

    Buffer fill(const T &value) const
    {
        for (T &element : *this)
            element = value;
        return *this;
    }

    // Where the learner's copy lives; device memory unless this is called. Pinned memory is also mapped.
    Buffer in(Memory memory) const
    {
        return storage->memory = memory, *this;
    }

    // Graded as a multiset of elements.
    Buffer any_order() const
    {
        return storage->any_order = true, *this;
    }

    // Replaces the exercise's tolerance, which applies to floating-point outputs only.
    Buffer tolerance(double absolute, double relative) const
    {
        return storage->absolute = absolute, storage->relative = relative, *this;
    }

  private:
    detail::Storage *storage;
};

// dim3 that takes any integer in braces.
struct Extent : dim3 {
    Extent(long long x, long long y = 1, long long z = 1) : dim3(unsigned(x), unsigned(y), unsigned(z))
    {
    }
    Extent(dim3 extent) : dim3(extent)
    {
    }
};

struct Launch {
    Extent grid, block;
    size_t shared; // dynamic shared memory; ask for enough that a fix may add a second buffer
    cudaStream_t stream;

    Launch(Extent grid, Extent block, size_t shared = 0, cudaStream_t stream = nullptr)
        : grid(grid), block(block), shared(shared), stream(stream)
    {
    }
};

class Case
{
  public:
    // The case's parameters in exercise.yaml. A missing one is the author's error.
    int integer(const char *name) const;
    int integer(const char *name, int otherwise) const;

    // Seeded, and the same in both processes as long as they are drawn outside `reference` and `attempt`.
    int random(int low, int high); // both ends included
    double uniform(double low, double high);

    // Each takes a length, or rows and columns. Names are string literals and appear in the verdict.
    // Zeroed for the driver to fill; not graded.
    template <class T, class... Size> Buffer<T> input(const char *name, Size... size)
    {
        return make<T>(name, detail::input, size...);
    }
    // Poisoned and graded. A cell that `reference` leaves alone must be left alone by the learner too.
    template <class T, class... Size> Buffer<T> output(const char *name, Size... size)
    {
        return make<T>(name, detail::output, size...);
    }
    // Filled like an input, graded like an output.
    template <class T, class... Size> Buffer<T> inout(const char *name, Size... size)
    {
        return make<T>(name, detail::inout, size...);
    }
    // Unwritten and not graded.
    template <class T, class... Size> Buffer<T> scratch(const char *name, Size... size)
    {
        return make<T>(name, detail::scratch, size...);
    }

    // Grades values that are in no buffer: a return value, or something worked out from fetched data.
    // `reference` and `attempt` must give the same names in the same order. The values are copied at once.
    template <class T> Buffer<T> result(const char *name, const T *values, size_t rows, size_t columns)
    {
        return Buffer<T>(detail::add_result(name, detail::element_of<T>(), rows, columns, values));
    }
    template <class T> Buffer<T> result(const char *name, const T *values, size_t length)
    {
        return result(name, values, 1, length);
    }
    template <class T> Buffer<T> result(const char *name, const T &value)
    {
        return result(name, &value, 1, 1);
    }

    // Plain CPU code that writes the expected values into the outputs.
    template <class Body> void reference([[maybe_unused]] Body body)
    {
#ifndef WARPBOOK_WITHOUT_REFERENCE
        if (detail::in_reference())
            body();
#endif
    }

    // Uploads the buffers and waits; runs `body`; collects the outputs. Outputs in host-visible memory are
    // read as soon as `body` returns, with no wait unless it used `launch`, so a learner's missing wait is a
    // race. Outputs in device memory are read after a device-wide wait. Call it once, after making buffers.
    template <class Body> void attempt(Body body)
    {
        if (detail::in_reference())
            return;
        detail::begin_attempt();
        body();
        detail::end_attempt();
    }

    // Queues the learner's kernel of that name, in a kernel exercise. A Buffer stands for its `get()`.
    // The kernel's parameters must agree with the arguments in number, size and kind.
    template <class... Arguments> void launch(const char *kernel, Launch shape, const Arguments &...arguments)
    {
        start(kernel, shape, false, unwrap(arguments)...);
    }
    template <class... Arguments>
    void launch_cooperative(const char *kernel, Launch shape, const Arguments &...arguments)
    {
        start(kernel, shape, true, unwrap(arguments)...);
    }

  private:
    template <class T> Buffer<T> make(const char *name, detail::Role role, size_t rows, size_t columns)
    {
        return Buffer<T>(detail::add_storage(name, detail::element_of<T>(), rows, columns, role));
    }
    template <class T> Buffer<T> make(const char *name, detail::Role role, size_t length)
    {
        return make<T>(name, role, 1, length);
    }

    template <class T> static T *unwrap(const Buffer<T> &buffer)
    {
        return buffer.get();
    }
    template <class T> static const T &unwrap(const T &value)
    {
        return value;
    }

    template <class... Values>
    void start(const char *kernel, const Launch &shape, bool cooperative, const Values &...values)
    {
        const detail::Argument list[] = {detail::argument_of(values)..., {}};
        submit(kernel, shape, cooperative, list, sizeof...(values));
    }
    void submit(const char *kernel, const Launch &shape, bool cooperative, const detail::Argument *arguments,
                size_t count);
};

// How many blocks of `size` cover `count` items.
constexpr int blocks(int count, int size)
{
    return (count + size - 1) / size;
}

} // namespace wb

void drive(wb::Case &c);
