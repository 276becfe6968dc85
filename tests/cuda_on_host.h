// Just enough of CUDA to run the kernels on the host. A block's threads are fibres, which take
// turns from one barrier to the next.
#include <algorithm>
#include <math.h>
#include <ucontext.h>
#include <utility>
#define __global__
#define __device__
#define __shared__ static
#define LAUNCHER(name) \
    extern "C" void launch_##name(int n_blocks, void** values) { launch(name, n_blocks, values); }

using std::min;
struct int2 { int x, y; };
struct float4 { float x, y, z, w; };
static struct { int x; } blockIdx, threadIdx;

constexpr int N_FIBRES = 256;
static ucontext_t scheduler, fibres[N_FIBRES];
static char stacks[N_FIBRES][1 << 15];
static void (*body)();
static bool is_waiting;

static void __syncthreads() {
    is_waiting = true;
    swapcontext(&fibres[threadIdx.x], &scheduler);
}

template <class... Types, size_t... I>
static void call(void (*kernel)(Types...), void** values, std::index_sequence<I...>) {
    kernel(*(Types*)values[I]...);
}

template <class... Types>
static void launch(void (*kernel)(Types...), int n_blocks, void** values) {
    static struct { void (*kernel)(Types...); void** values; } job;
    job = {kernel, values};
    body = [] { call(job.kernel, job.values, std::index_sequence_for<Types...>{}); };
    for (blockIdx.x = 0; blockIdx.x < n_blocks; blockIdx.x++) {
        for (int i = 0; i < N_FIBRES; i++) {
            getcontext(&fibres[i]);
            fibres[i].uc_stack = {stacks[i], 0, sizeof stacks[i]};
            fibres[i].uc_link = &scheduler;
            makecontext(&fibres[i], body, 0);
        }
        do {
            is_waiting = false;
            for (threadIdx.x = 0; threadIdx.x < N_FIBRES; threadIdx.x++)
                swapcontext(&scheduler, &fibres[threadIdx.x]);
        } while (is_waiting);
    }
}
