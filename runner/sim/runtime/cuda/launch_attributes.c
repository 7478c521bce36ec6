#include "sim/runtime/cuda/launch_attributes.h"

#include "sim/model/target.h"
#include "sim/report/findings.h"
#include "sim/runtime/cuda/graphs.h"
#include "sim/runtime/cuda/modules.h"

enum { COOPERATIVE = 2, CLUSTER_SHAPE = 4, STARTS_EARLY = 6, PROGRAMMATIC_EVENT = 7, COMPLETION_EVENT = 12 };

typedef union {
    int flag;
    Dim3 cluster;
    uint64_t room[8];
} AttributeValue;

typedef struct LaunchAttribute {
    int id;
    AttributeValue value;
} LaunchAttribute;

// The other attributes are hints. Only Hopper can start a kernel early.
static void apply(LaunchOptions *options, int id, const AttributeValue *value)
{
    if (id == COOPERATIVE)
        options->cooperative = value->flag;
    if (id == CLUSTER_SHAPE)
        options->cluster = value->cluster;
    if (id == STARTS_EARLY)
        options->starts_early = value->flag && gpu_target()->architecture >= HOPPER_ARCHITECTURE;
    if (id == PROGRAMMATIC_EVENT || id == COMPLETION_EVENT)
        stop_unsupported(call_site(), "an event that a kernel triggers before it ends");
}

CudaError launch_config_read(const LaunchConfig *config, LaunchShape *shape)
{
    TRY(need_pointer(config));
    if (config->attribute_count)
        TRY(need_pointer(config->attributes));
    *shape = (LaunchShape){config->grid, config->block, config->dynamic_shared, .stream = config->stream};
    for (unsigned i = 0; i < config->attribute_count; i++)
        apply(&shape->options, config->attributes[i].id, &config->attributes[i].value);
    return cudaSuccess;
}

EXPORT CudaError cudaLaunchKernelExC(const LaunchConfig *config, const void *host_function, void **arguments)
{
    TRY(call_enter("cudaLaunchKernelEx", CALLER, CALLERS_STACK));
    LaunchShape shape;
    TRY(launch_config_read(config, &shape));
    return kernel_launch(host_function, &shape, arguments);
}

EXPORT CudaError cudaGraphKernelNodeSetAttribute(GraphNode *node, int id, const AttributeValue *value)
{
    ENTER();
    TRY(need_kernel_node(node));
    TRY(need_pointer(value));
    if (id == STARTS_EARLY)
        return call_fail(cudaErrorInvalidValue, "in a graph, a programmatic edge lets a kernel start early");
    apply(&node->work.kernel.options, id, value);
    return cudaSuccess;
}

EXPORT CudaError cudaGraphKernelNodeGetAttribute(const GraphNode *node, int id, AttributeValue *value)
{
    ENTER();
    TRY(need_kernel_node(node));
    TRY(need_pointer(value));
    if (id == COOPERATIVE)
        value->flag = node->work.kernel.options.cooperative;
    else if (id == CLUSTER_SHAPE)
        value->cluster = node->work.kernel.options.cluster;
    else
        stop_unsupported(call_site(), "asking for this attribute of a kernel node");
    return cudaSuccess;
}
