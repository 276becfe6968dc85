// The CUDA forms of the primitives, and the matrix product that traced updates are built on.
// cuda.py defines THREADS and the constants of formulas.py.

typedef unsigned long long Key;

__device__ inline float uniform(Key key, long long index) {
    Key z = key + (Key)index * GOLDEN_GAMMA;
    z = (z ^ (z >> 30)) * FIRST_MIXER;
    z = (z ^ (z >> 27)) * SECOND_MIXER;
    return (int)(z >> 40) / 16777216.0f;
}

__device__ inline float logistic(float a) {
    return 1.0f / (1.0f + expf(a < -60.0f ? 60.0f : -a));
}

__device__ inline void momentum_update(
    float gradient, float& weight, float& velocity, float rate, float momentum, float decay
) {
    velocity = momentum * velocity + rate * (gradient - decay * weight);
    weight += velocity;
}

__device__ inline void adam_update(
    float gradient, float& weight, float& mean, float& square, float rate, float momentum,
    float decay
) {
    gradient -= decay * weight;
    mean = gradient + momentum * (mean - gradient);
    square += ADAM_SQUARE_RATE * (gradient * gradient - square);
    weight += rate * mean / (sqrtf(square) + ADAM_EPSILON);
}

// One block's ROWS x COLUMNS of a HEIGHT x WIDTH sum of products. A thread holds 4 x 4 sums. The
// paper's matrices have too few of those to fill a GPU, so the threads also split the depth into
// slices, which are added in a fixed order.
template <int HEIGHT, int WIDTH, int ROWS, int COLUMNS>
struct Tile {
    static constexpr int SLICES = 16 * THREADS / (ROWS * COLUMNS), CHUNK = 16 * THREADS / COLUMNS;
    static constexpr int ACROSS = (WIDTH + COLUMNS - 1) / COLUMNS;
    const int top = blockIdx.x / ACROSS * ROWS, left = blockIdx.x % ACROSS * COLUMNS;
    const int slice = threadIdx.x / (THREADS / SLICES);
    const int row = threadIdx.x % (THREADS / SLICES) / (COLUMNS / 4) * 4;
    const int column = threadIdx.x % (COLUMNS / 4) * 4;
    float sums[4][4] = {};

    __device__ static float* memory() {
        __shared__ float4 values[CHUNK * (ROWS + COLUMNS + 8) / 4];
        return (float*)values;
    }

    // Which (index, depth) of a strip SIDE wide a thread takes on its turn, such that neighbouring
    // threads read neighbouring addresses and write different banks.
    template <int SIDE, bool DEPTH_FIRST>
    __device__ static int2 place(int turn) {
        int i = turn * THREADS + threadIdx.x;
        return DEPTH_FIRST ? int2{i / 8 % SIDE, i % 8 + i / (8 * SIDE) * 8}
                           : int2{i % SIDE, i / SIDE};
    }

    // Add a @ b, which are functions of (row, column). The next chunk of the depth is on its way
    // to registers while this one is multiplied.
    template <int DEPTH, bool A_DEPTH_FIRST, bool B_DEPTH_FIRST, class A, class B>
    __device__ void add(A a, B b) {
        constexpr int CHUNKS = (DEPTH + CHUNK - 1) / CHUNK;
        constexpr int STEP = ((DEPTH + CHUNKS - 1) / CHUNKS + 15) / 16 * 16;
        constexpr int A_TURNS = STEP * ROWS / THREADS, B_TURNS = STEP * COLUMNS / THREADS;
        float *as = memory(), *bs = as + CHUNK * (ROWS + 4), next_a[A_TURNS], next_b[B_TURNS];
        auto fetch = [&](int start) {
#pragma unroll
            for (int turn = 0; turn < A_TURNS; turn++) {
                int2 at = place<ROWS, A_DEPTH_FIRST>(turn);
                float value = a(min(top + at.x, HEIGHT - 1), min(start + at.y, DEPTH - 1));
                next_a[turn] = start + at.y < DEPTH ? value : 0.0f;
            }
#pragma unroll
            for (int turn = 0; turn < B_TURNS; turn++) {
                int2 at = place<COLUMNS, B_DEPTH_FIRST>(turn);
                next_b[turn] = b(min(start + at.y, DEPTH - 1), min(left + at.x, WIDTH - 1));
            }
        };
        fetch(0);
#pragma unroll 1
        for (int start = 0; start < DEPTH; start += STEP) {
#pragma unroll
            for (int turn = 0; turn < A_TURNS; turn++) {
                int2 at = place<ROWS, A_DEPTH_FIRST>(turn);
                as[at.y * (ROWS + 4) + at.x] = next_a[turn];
            }
#pragma unroll
            for (int turn = 0; turn < B_TURNS; turn++) {
                int2 at = place<COLUMNS, B_DEPTH_FIRST>(turn);
                bs[at.y * (COLUMNS + 4) + at.x] = next_b[turn];
            }
            __syncthreads();
            if (start + STEP < DEPTH) fetch(start + STEP);
#pragma unroll 16
            for (int k = 0; k < STEP; k += SLICES) {
                float4 u = *(float4*)(as + (k + slice) * (ROWS + 4) + row);
                float4 v = *(float4*)(bs + (k + slice) * (COLUMNS + 4) + column);
                float us[] = {u.x, u.y, u.z, u.w}, vs[] = {v.x, v.y, v.z, v.w};
#pragma unroll
                for (int i = 0; i < 16; i++) sums[i / 4][i % 4] += us[i / 4] * vs[i % 4];
            }
            __syncthreads();
        }
    }

    template <class Use>
    __device__ void finish(Use use) {
        float* totals = memory();
#pragma unroll
        for (int i = 0; i < 4; i++)
            *(float4*)(totals + (slice * ROWS + row + i) * COLUMNS + column) =
                float4{sums[i][0], sums[i][1], sums[i][2], sums[i][3]};
        __syncthreads();
#pragma unroll
        for (int turn = 0; turn < ROWS * COLUMNS / THREADS; turn++) {
            int i = turn * THREADS + threadIdx.x, r = top + i / COLUMNS, c = left + i % COLUMNS;
            float total = 0.0f;
#pragma unroll
            for (int s = 0; s < SLICES; s++) total += totals[s * ROWS * COLUMNS + i];
            if (r < HEIGHT && c < WIDTH) use(r, c, total);
        }
    }
};

// The rest take a thread for each of the n elements of `out`. While an update is being recorded,
// its random keys come by address.
#define KERNEL(name, ...) extern "C" __global__ void name(long long n, float* out, __VA_ARGS__)
#define EACH(i) long long i = (long long)blockIdx.x * THREADS + threadIdx.x; if (i < n)

KERNEL(fill_uniform, const Key* slot, Key key) {
    EACH(i) out[i] = uniform(slot ? *slot : key, i);
}

KERNEL(fill_dots, const Key* slot, Key key, float density) {
    EACH(i) out[i] = uniform(slot ? *slot : key, i) < density;
}

KERNEL(sigmoid, const float* inputs, const float* bias, int width) {
    EACH(i) out[i] = logistic(inputs[i] + bias[i % width]);
}

KERNEL(roll, const float* images, const long long* down, const long long* right, int h, int w) {
    EACH(i) {
        long long image = i / (h * w), r = (i / w - down[image]) % h, c = (i - right[image]) % w;
        out[i] = images[(image * h + (r + h) % h) * w + (c + w) % w];
    }
}

// For the shallow products of streams, since cuBLAS cannot be recorded.
KERNEL(product, const float* a, const float* b, int width, int depth) {
    EACH(i) {
        float total = 0.0f;
        for (int k = 0; k < depth; k++) total += a[i / width * depth + k] * b[k * width + i % width];
        out[i] = total;
    }
}

// Here n counts 32 threads for each row, which they read together.
KERNEL(sigmoid_error, const float* inputs, const float* bias, const float* targets, int rows,
       int width) {
    __shared__ float totals[THREADS];
    float total = 0.0f;
    EACH(i) {
        const float *row = inputs + i / 32 * width, *target = targets + i / 32 / rows * width;
        for (int j = i % 32; j < width; j += 32) {
            float error = logistic(row[j] + bias[j]) - target[j];
            total += error * error;
        }
    }
    totals[threadIdx.x] = total;
    __syncthreads();
    if (i < n && i % 32 == 0) {
        for (int j = 1; j < 32; j++) total += totals[threadIdx.x + j];
        out[i / 32] = total;
    }
}
