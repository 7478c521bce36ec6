#include "backend.h"

namespace wb::detail::backend
{

void start(const char *module, const char *)
{
    if (*module)
        warpbook_sim_load(module);
}

void begin_round()
{
}

// The simulator itself reports a launch that fails.
void launch(const char *name, const Launch &shape, bool cooperative, const Argument *arguments, size_t count,
            void **values)
{
    static const size_t no_sizes[1] = {};
    const char *near_miss = nullptr;
    WarpbookSimKernel kernel;
    for (size_t i = 0; warpbook_sim_kernel(i, &kernel); i++) {
        if (!symbol_is_named(kernel.symbol, name))
            continue;
        near_miss = kernel.symbol;
        if (!symbol_takes(kernel.symbol, kernel.parameter_count ? kernel.parameter_sizes : no_sizes,
                          kernel.parameter_count, arguments, count))
            continue;
        if (cooperative)
            cudaLaunchCooperativeKernel(kernel.function, shape.grid, shape.block, values, shape.shared,
                                        shape.stream);
        else
            cudaLaunchKernel(kernel.function, shape.grid, shape.block, values, shape.shared, shape.stream);
        return;
    }
    give_up_on_kernel(name, near_miss, arguments, count);
}

} // namespace wb::detail::backend
