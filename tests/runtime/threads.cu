// flags: -std=c++20 --default-stream per-thread -Xcompiler -fopenmp
// Ordering between host threads. In most, one thread waits for a kernel and passes that on to another.
#include "scenario.h"

#include <atomic>
#include <barrier>
#include <condition_variable>
#include <future>
#include <iomanip>
#include <iostream>
#include <latch>
#include <omp.h>
#include <semaphore>
#include <semaphore.h>
#include <shared_mutex>
#include <thread>
#include <unistd.h>
#include <vector>

using namespace std::chrono_literals;

// The producer signals after its kernel is done if the scenario is fixed, and before that if not.
template <typename Signal, typename Await> static void hand_over(Signal signal, Await await)
{
    int *data = zeroed_pinned();
    std::thread producer([&] {
        fill<<<1, N>>>(data, 1);
        if (fixed)
            cudaStreamSynchronize(nullptr);
        signal();
    });
    await();
    int seen = data[3];
    producer.join();
    REQUIRE(seen == 1);
}

template <typename Mutex, typename Guard = std::lock_guard<Mutex>> static void hand_over_under()
{
    Mutex mutex;
    bool ready = false;
    auto is_ready = [&] { Guard guard(mutex); return ready; };
    hand_over([&] { std::lock_guard guard(mutex); ready = true; }, [&] { while (!is_ready()) {} });
}

// expect: host-race, may still be writing
SCENARIO(mutex)
{
    hand_over_under<std::mutex>();
}

// expect: host-race, may still be writing
SCENARIO(recursive_mutex)
{
    hand_over_under<std::recursive_timed_mutex>();
}

// expect: host-race, may still be writing
SCENARIO(shared_mutex)
{
    hand_over_under<std::shared_mutex, std::shared_lock<std::shared_mutex>>();
}

// expect: host-race, may still be writing
SCENARIO(condition_variable)
{
    std::mutex mutex;
    std::condition_variable changed;
    bool ready = false;
    hand_over([&] { std::lock_guard guard(mutex); ready = true; changed.notify_one(); },
              [&] { std::unique_lock lock(mutex); REQUIRE(changed.wait_for(lock, 5s, [&] { return ready; })); });
}

// expect: host-race, may still be writing
SCENARIO(posix_semaphore)
{
    sem_t tokens;
    sem_init(&tokens, 0, 0);
    hand_over([&] { sem_post(&tokens); }, [&] { sem_wait(&tokens); });
}

// expect: host-race, may still be writing
SCENARIO(posix_barrier)
{
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, nullptr, 2);
    hand_over([&] { pthread_barrier_wait(&barrier); }, [&] { pthread_barrier_wait(&barrier); });
}

// expect: host-race, may still be writing
SCENARIO(standard_semaphore)
{
    std::binary_semaphore tokens(0);
    hand_over([&] { tokens.release(); }, [&] { tokens.acquire(); });
}

// expect: host-race, may still be writing
SCENARIO(latch)
{
    std::latch done(1);
    hand_over([&] { done.count_down(); }, [&] { done.wait(); });
}

// expect: host-race, may still be writing
SCENARIO(standard_barrier)
{
    std::barrier both(2);
    hand_over([&] { both.arrive_and_wait(); }, [&] { both.arrive_and_wait(); });
}

// expect: host-race, may still be writing
SCENARIO(future)
{
    std::promise<void> promise;
    std::future<void> done = promise.get_future();
    hand_over([&] { promise.set_value(); }, [&] { while (done.wait_for(0s) != std::future_status::ready) {} });
}

// expect: host-race, may still be writing
SCENARIO(atomic_wait)
{
    std::atomic<int> flag(0);
    hand_over([&] { flag = 1; flag.notify_all(); }, [&] { flag.wait(0); });
}

// expect: host-race, may still be writing
SCENARIO(fences)
{
    std::atomic<bool> flag(false);
    hand_over([&] { std::atomic_thread_fence(std::memory_order_release); flag.store(true, std::memory_order_relaxed); },
              [&] {
                  while (!flag.load(std::memory_order_relaxed))
                      std::this_thread::sleep_for(1ms);
                  std::atomic_thread_fence(std::memory_order_acquire);
              });
}

// expect: host-race, Only host thread 1 waits
SCENARIO(relaxed_flag_passes_nothing_on)
{
    int *data = zeroed_pinned();
    std::atomic<bool> flag(false);
    std::jthread producer([&] {
        fill<<<1, N>>>(data, 1);
        cudaDeviceSynchronize();
        flag.store(true, fixed ? std::memory_order_release : std::memory_order_relaxed);
    });
    while (!flag.load(std::memory_order_acquire)) {
    }
    REQUIRE(data[3] == 1); // !
}

// expect: stream-race, per-thread
SCENARIO(readers_are_not_ordered)
{
    int *data = zeroed_pinned();
    std::shared_mutex mutex;
    auto work = [&] {
        fixed ? mutex.lock() : mutex.lock_shared();
        add<<<1, N>>>(data, 1); // !
        cudaStreamSynchronize(nullptr);
        fixed ? mutex.unlock() : mutex.unlock_shared();
    };
    std::jthread first(work), second(work);
}

// expect: host-race, per-thread
SCENARIO(join_does_not_wait_for_the_device)
{
    int *data = zeroed_pinned();
    std::thread([&] { fill<<<1, N>>>(data, 1); }).join();
    fixed ? cudaDeviceSynchronize() : cudaStreamSynchronize(nullptr); // !
    REQUIRE(data[3] == 1);
}

// expect: host-race, may still be
SCENARIO(race_on_one_lock_order_only)
{
    int *data = zeroed_pinned();
    std::mutex mutex;
    std::jthread reader([&] {
        std::lock_guard guard(mutex);
        REQUIRE(data[3] <= 1); // !
    });
    {
        std::lock_guard guard(mutex);
    }
    if (fixed)
        reader.join();
    fill<<<1, N>>>(data, 1);
}

SCENARIO(call_once_and_statics)
{
    static std::once_flag once;
    static int *first;
    auto filled = [] {
        int *data = zeroed_pinned();
        fill<<<1, N>>>(data, 1);
        cudaStreamSynchronize(nullptr);
        return data;
    };
    auto work = [&] {
        std::call_once(once, [&] { first = filled(); });
        static int *second = filled();
        REQUIRE(first[3] + second[3] == 2);
    };
    std::jthread a(work), b(work), c(work);
}

SCENARIO(detached_threads_and_thread_locals)
{
    static std::atomic<int> ended;
    struct Counter {
        ~Counter() { ended++; }
    };
    for (int i = 0; i < 20; i++)
        std::thread([] { thread_local Counter counter; }).detach();
    std::thread([] { for (;;) std::this_thread::sleep_for(1s); }).detach();
    while (ended < 20)
        std::this_thread::yield();
}

SCENARIO(time_is_virtual)
{
    auto start = std::chrono::steady_clock::now();
    std::timed_mutex mutex;
    std::lock_guard guard(mutex);
    std::thread([&] { REQUIRE(!mutex.try_lock_for(1h)); }).join();
    std::this_thread::sleep_for(1h);
    auto passed = std::chrono::steady_clock::now() - start;
    REQUIRE(passed >= 2h && passed < 2h + 1s);
}

// expect: deadlock, host thread 1 waits for a mutex
SCENARIO(lock_order)
{
    std::mutex a, b;
    std::latch both(fixed ? 0 : 2);
    auto take = [&](std::mutex &outer, std::mutex &inner) {
        std::lock_guard first(outer);
        if (!fixed)
            both.arrive_and_wait();
        std::lock_guard second(inner); // !
    };
    std::jthread other([&] { fixed ? take(a, b) : take(b, a); });
    take(a, b);
}

// expect: deadlock, A host function holds back
SCENARIO(host_function_needs_a_held_mutex)
{
    static std::mutex mutex;
    std::unique_lock lock(mutex);
    cudaLaunchHostFunc(nullptr, [](void *) { std::lock_guard guard(mutex); }, nullptr); // !
    if (fixed)
        lock.unlock();
    cudaStreamSynchronize(nullptr); // !
}

// expect: api-error, must not call CUDA
SCENARIO(host_function_calls_cuda)
{
    cudaLaunchHostFunc(nullptr, [](void *) { cudaFree(nullptr); }, nullptr); // !
    cudaDeviceSynchronize();
}

// expect: host-race, pageable host memory
SCENARIO(host_function_writes_ordinary_memory)
{
    static int result;
    cudaLaunchHostFunc(nullptr, [](void *) { result = 1; }, nullptr); // !
    if (fixed)
        cudaStreamSynchronize(nullptr);
    int seen = result; // !
    cudaDeviceSynchronize();
    REQUIRE(seen == 1);
}

// expect: host-race, Different streams
SCENARIO(host_functions_in_two_streams)
{
    static int total;
    static std::atomic<int> atomic_total;
    for (int i = 0; i < 2; i++)
        cudaLaunchHostFunc(new_stream(), [](void *) { fixed ? atomic_total++ : total++; }, nullptr); // !
    cudaDeviceSynchronize();
}

SCENARIO(host_functions_reuse_freed_memory_and_print)
{
    auto work = [](void *) {
        std::vector<int> scratch(N, 1);
        std::cout << std::setw(4) << std::hex << scratch[3] << '\n';
    };
    for (int i = 0; i < 4; i++) {
        cudaLaunchHostFunc(new_stream(), work, nullptr);
        work(nullptr);
    }
    cudaDeviceSynchronize();
}

// expect: host-race, may still be
SCENARIO(openmp_barrier)
{
    int *data = zeroed_pinned(), sum = 0;
#pragma omp parallel num_threads(4) reduction(+ : sum)
    {
        int self = omp_get_thread_num();
        fill<<<1, N / 4>>>(data + self * N / 4, 1);
        cudaStreamSynchronize(nullptr);
        if (fixed) {
#pragma omp barrier
        }
        sum += data[(self + 1) % 4 * N / 4]; // !
    }
    REQUIRE(sum == 4);
}

SCENARIO(openmp_shares_work)
{
    int *data = zeroed_pinned(), singles = 0, sections = 0, sum = 0;
#pragma omp parallel for schedule(dynamic, 3)
    for (int i = N - 1; i >= 0; i--)
        data[i] += i;
#pragma omp parallel
    {
#pragma omp for schedule(guided)
        for (int i = 0; i < N; i += 2) {
#pragma omp critical
            sum += data[i] + data[i + 1];
        }
#pragma omp single
        singles++;
#pragma omp sections reduction(+ : sections)
        {
            sections += 1;
#pragma omp section
            sections += 2;
        }
    }
    REQUIRE(sum == N * (N - 1) / 2 && singles == 1 && sections == 3);
}

// expect: stream-race, not ordered with
SCENARIO(sleep_for_the_record)
{
    int *data = zeroed_device();
    cudaEvent_t event = new_event();
    std::jthread worker([&] {
        fill<<<1, N>>>(data, 1); // !
        cudaEventRecord(event);
    });
    if (fixed)
        worker.join();
    std::this_thread::sleep_for(50ms);
    cudaStreamWaitEvent(0, event);
    add<<<1, N>>>(data, 1); // !
}

SCENARIO(pipe_hands_over)
{
    int ends[2];
    char byte = 0;
    REQUIRE(pipe(ends) == 0);
    hand_over([&] { REQUIRE(write(ends[1], "x", 1) == 1); }, [&] { REQUIRE(read(ends[0], &byte, 1) == 1); });
}
