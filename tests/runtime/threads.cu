// flags: -std=c++20 --default-stream per-thread -Xcompiler -fopenmp
// Ordering between host threads. In most, one thread waits for a kernel and passes that on to another.
#include "fixtures.h"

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

SCENARIO_AND_FIX(mutex, "host-race", "may still be writing")
{
    hand_over_under<std::mutex>();
}

SCENARIO_AND_FIX(recursive_mutex, "host-race", "may still be writing")
{
    hand_over_under<std::recursive_timed_mutex>();
}

SCENARIO_AND_FIX(shared_mutex, "host-race", "may still be writing")
{
    hand_over_under<std::shared_mutex, std::shared_lock<std::shared_mutex>>();
}

SCENARIO_AND_FIX(condition_variable, "host-race", "may still be writing")
{
    std::mutex mutex;
    std::condition_variable changed;
    bool ready = false;
    hand_over([&] { std::lock_guard guard(mutex); ready = true; changed.notify_one(); },
              [&] { std::unique_lock lock(mutex); REQUIRE(changed.wait_for(lock, 5s, [&] { return ready; })); });
}

SCENARIO_AND_FIX(posix_semaphore, "host-race", "may still be writing")
{
    sem_t tokens;
    sem_init(&tokens, 0, 0);
    hand_over([&] { sem_post(&tokens); }, [&] { sem_wait(&tokens); });
}

SCENARIO_AND_FIX(posix_barrier, "host-race", "may still be writing")
{
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, nullptr, 2);
    hand_over([&] { pthread_barrier_wait(&barrier); }, [&] { pthread_barrier_wait(&barrier); });
}

SCENARIO_AND_FIX(standard_semaphore, "host-race", "may still be writing")
{
    std::binary_semaphore tokens(0);
    hand_over([&] { tokens.release(); }, [&] { tokens.acquire(); });
}

SCENARIO_AND_FIX(latch, "host-race", "may still be writing")
{
    std::latch done(1);
    hand_over([&] { done.count_down(); }, [&] { done.wait(); });
}

SCENARIO_AND_FIX(standard_barrier, "host-race", "may still be writing")
{
    std::barrier both(2);
    hand_over([&] { both.arrive_and_wait(); }, [&] { both.arrive_and_wait(); });
}

SCENARIO_AND_FIX(future, "host-race", "may still be writing")
{
    std::promise<void> promise;
    std::future<void> done = promise.get_future();
    hand_over([&] { promise.set_value(); }, [&] { while (done.wait_for(0s) != std::future_status::ready) {} });
}

SCENARIO_AND_FIX(atomic_wait, "host-race", "may still be writing")
{
    std::atomic<int> flag(0);
    hand_over([&] { flag = 1; flag.notify_all(); }, [&] { flag.wait(0); });
}

SCENARIO_AND_FIX(fences, "host-race", "may still be writing")
{
    std::atomic<bool> flag(false);
    hand_over([&] { std::atomic_thread_fence(std::memory_order_release); flag.store(true, std::memory_order_relaxed); },
              [&] {
                  while (!flag.load(std::memory_order_relaxed))
                      std::this_thread::sleep_for(1ms);
                  std::atomic_thread_fence(std::memory_order_acquire);
              });
}

SCENARIO_AND_FIX(relaxed_flag_passes_nothing_on, "host-race/other-thread-waits", "Only host thread 1 waits")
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

SCENARIO_AND_FIX(readers_are_not_ordered, "stream-race/per-thread-default-stream", "per-thread")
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

SCENARIO_AND_FIX(join_does_not_wait_for_the_device, "host-race/per-thread-default-stream", "per-thread")
{
    int *data = zeroed_pinned();
    std::thread([&] { fill<<<1, N>>>(data, 1); }).join();
    fixed ? cudaDeviceSynchronize() : cudaStreamSynchronize(nullptr); // !
    REQUIRE(data[3] == 1);
}

SCENARIO_AND_FIX(race_on_one_lock_order_only, "host-race", "may still be")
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

SCENARIO(call_once_and_statics, "clean")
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

SCENARIO(detached_threads_and_thread_locals, "clean")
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

SCENARIO(time_is_virtual, "clean")
{
    auto start = std::chrono::steady_clock::now();
    std::timed_mutex mutex;
    std::lock_guard guard(mutex);
    std::thread([&] { REQUIRE(!mutex.try_lock_for(1h)); }).join();
    std::this_thread::sleep_for(1h);
    auto passed = std::chrono::steady_clock::now() - start;
    REQUIRE(passed >= 2h && passed < 2h + 1s);
}

SCENARIO_AND_FIX(lock_order, "deadlock/host-threads-deadlock", "host thread 1 waits for a mutex")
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

SCENARIO_AND_FIX(host_function_needs_a_held_mutex, "deadlock/host-function-blocks-stream", "A host function holds back")
{
    static std::mutex mutex;
    std::unique_lock lock(mutex);
    cudaLaunchHostFunc(nullptr, [](void *) { std::lock_guard guard(mutex); }, nullptr); // !
    if (fixed)
        lock.unlock();
    cudaStreamSynchronize(nullptr); // !
}

SCENARIO(host_function_calls_cuda, "api-error", "must not call CUDA")
{
    cudaLaunchHostFunc(nullptr, [](void *) { cudaFree(nullptr); }, nullptr); // !
    cudaDeviceSynchronize();
}

SCENARIO_AND_FIX(host_function_writes_ordinary_memory, "host-race", "pageable host memory")
{
    static int result;
    cudaLaunchHostFunc(nullptr, [](void *) { result = 1; }, nullptr); // !
    if (fixed)
        cudaStreamSynchronize(nullptr);
    int seen = result; // !
    cudaDeviceSynchronize();
    REQUIRE(seen == 1);
}

SCENARIO_AND_FIX(host_functions_in_two_streams, "host-race/streams-not-ordered", "Different streams")
{
    static int total;
    static std::atomic<int> atomic_total;
    for (int i = 0; i < 2; i++)
        cudaLaunchHostFunc(new_stream(), [](void *) { fixed ? atomic_total++ : total++; }, nullptr); // !
    cudaDeviceSynchronize();
}

SCENARIO(host_functions_reuse_freed_memory_and_print, "clean")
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

SCENARIO_AND_FIX(openmp_barrier, "host-race", "may still be")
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

SCENARIO(openmp_shares_work, "clean")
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

SCENARIO_AND_FIX(sleep_for_the_record, "stream-race", "not ordered with")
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

SCENARIO(pipe_hands_over, "clean")
{
    fixed = true;
    int ends[2];
    char byte = 0;
    REQUIRE(pipe(ends) == 0);
    hand_over([&] { REQUIRE(write(ends[1], "x", 1) == 1); }, [&] { REQUIRE(read(ends[0], &byte, 1) == 1); });
}

SCENARIO_AND_FIX(host_function_waits_for_an_unordered_one, "deadlock/host-functions-run-in-turn")
{
    static std::atomic<bool> ready;
    cudaStream_t waiting = new_stream(), signalling = new_stream();
    auto wait = [](void *) { ready.wait(false); }; // !
    auto signal = [](void *) { ready = true, ready.notify_all(); };
    if (fixed)
        cudaLaunchHostFunc(waiting, signal, nullptr);
    cudaLaunchHostFunc(waiting, wait, nullptr);
    cudaLaunchHostFunc(signalling, signal, nullptr);
    cudaDeviceSynchronize();
}

SCENARIO_AND_FIX(join_orders_only_the_launches, "stream-race/only-calls-are-ordered")
{
    int *data = zeroed_device();
    cudaStream_t first = new_stream(), second = fixed ? first : new_stream();
    std::thread([&] { fill<<<1, N, 0, first>>>(data, 1); }).join();
    add<<<1, N, 0, second>>>(data, 1);
    cudaDeviceSynchronize();
}

SCENARIO_AND_FIX(two_threads_write_pinned_memory, "host-race/host-threads-not-ordered")
{
    int *data = zeroed_pinned();
    std::jthread other([&] { data[0] = 1; }); // !
    if (fixed)
        other.join();
    data[0] = 2; // !
}
