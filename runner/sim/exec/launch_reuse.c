#include "sim/exec/launch_reuse.h"

#include "sim/exec/scheduling.h"

// A small launch whose order matters may be run many times over by the search.
bool launch_is_repeatable(const Launch *launch)
{
    bool may_be_searched =
        launch_fits_stepping(launch) && (launch->has_strong_access || launch->order_matters);
    return !launch->error && !may_be_searched && !launch_has_side_effects(launch);
}

uint64_t launch_instructions(const Launch *launch)
{
    return launch->instructions;
}
