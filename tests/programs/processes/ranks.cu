// A process for each GPU. It takes a topic.
#include <array>
#include <chrono>
#include <csignal>
#include <map>
#include <random>
#include <string>
#include <thread>

#include "tests/programs/checks.h"
#include "tests/programs/processes/team.h"

namespace {

using Clock = std::chrono::steady_clock;

__global__ void put_late(int* word, int value, unsigned cycles) {
  pause_for(cycles);
  *word = value;
}

__global__ void relay(const volatile int* from, volatile int* to) {
  while (*from == 0) {
  }
  *to = *from + 1;
}

/// Takes a different real time in each run, and no simulated time.
void compute() {
  for (volatile unsigned left = std::random_device{}() % 2'000'000; left != 0; left = left - 1) {
  }
}

/// Each rank passes a number to the next, three times.
void ring(Team::Waits waits) {
  constexpr int kRanks = 4;
  struct Offer {
    cudaIpcMemHandle_t memory;
    cudaIpcEventHandle_t event;
    int got;
  };
  auto& offers = shared_by_all<std::array<Offer, kRanks>>();
  Team team(kRanks, waits);
  team.run([&](int rank) {
    compute();
    check(cudaSetDevice(rank));
    int* const own = on_device<int>(1);
    cudaEvent_t sent = new_event(cudaEventDisableTiming | cudaEventInterprocess);
    check(cudaIpcGetMemHandle(&offers[rank].memory, own));
    check(cudaIpcGetEventHandle(&offers[rank].event, sent));
    check(cudaDeviceSynchronize());
    team.meet();
    void* next = nullptr;
    cudaEvent_t arrived = nullptr;
    check(cudaIpcOpenMemHandle(&next, offers[(rank + 1) % kRanks].memory,
                               cudaIpcMemLazyEnablePeerAccess));
    check(cudaIpcOpenEventHandle(&arrived, offers[(rank + kRanks - 1) % kRanks].event));
    int number = rank;
    for (int round = 0; round < 3; ++round) {
      compute();
      put_late<<<1, 1>>>(static_cast<int*>(next), 10 * number + 1, 20'000 * (rank + 1));
      check(cudaEventRecord(sent));
      team.meet();
      check(cudaStreamWaitEvent(nullptr, arrived));
      number = fetch(own);
      team.meet();
    }
    offers[rank].got = number;
    check(cudaIpcCloseMemHandle(next));
  });
  for (const Offer& offer : offers) {
    std::printf("%d ", offer.got);
  }
}

/// Prints for how many microseconds a rank without work has waited for one with some.
void bystander() {
  Team team(2, Team::Waits::Yielding);
  team.run([&](int rank) {
    check(cudaSetDevice(rank));
    int* const word = on_device<int>(1);
    put_late<<<1, 1>>>(word, 1, 0);
    check(cudaDeviceSynchronize());
    team.meet();
    const auto start = Clock::now();
    if (rank == 0) {
      put_late<<<1, 1>>>(word, 1, 40'000'000);
      check(cudaDeviceSynchronize());
    }
    team.meet();
    if (rank == 1) {
      std::printf("%.0f", std::chrono::duration<double, std::micro>(Clock::now() - start).count());
    }
  });
}

void sleeper() {
  Team team(2);
  team.run([&](int rank) {
    check(cudaSetDevice(rank));
    int* const word = on_device<int>(1);
    team.meet();
    if (rank == 1) {
      usleep(300);
    }
    put_late<<<1, 1>>>(word, 1, rank == 0 ? 2'000'000 : 0);
    check(cudaDeviceSynchronize());
  });
}

/// As in MPI_Finalize, all but one wait for it in short sleeps.
void dozers() {
  auto& is_done = shared_by_all<std::atomic<bool>>();
  Team team(4);
  team.run([&](int rank) {
    check(cudaSetDevice(rank));
    int* const word = on_device<int>(1);
    team.meet();
    for (int turn = 0; rank == 0 && turn < 50; ++turn) {
      put_late<<<1, 1>>>(word, turn, 0);
      is_done = fetch(word) == 49;
    }
    while (!is_done) {
      usleep(100);
    }
  });
}

/// As NCCL does without peer access: through pages that both have pinned, and a thread that polls.
void through_host() {
  auto& words = shared_by_all<std::array<int, 1024>>();
  volatile int* const flags = words.data();
  Team team(2);
  team.run([&](int rank) {
    check(cudaSetDevice(rank));
    check(cudaHostRegister(words.data(), sizeof(words), cudaHostRegisterMapped));
    if (rank == 0) {
      put_late<<<1, 1>>>(words.data(), 1, 10'000);
      relay<<<1, 1>>>(&words[64], &words[96]);
      check(cudaDeviceSynchronize());
      std::printf("%d", flags[96]);
      return;
    }
    std::thread proxy([&] {
      while (flags[32] == 0) {
        sched_yield();
      }
      flags[64] = flags[32] + 1;
    });
    relay<<<1, 1>>>(words.data(), &words[32]);
    check(cudaDeviceSynchronize());
    proxy.join();
  });
}

void stranger() {
  int*& pointer = shared_by_all<int*>();
  Team team(2);
  team.run([&](int rank) {
    pointer = rank == 0 ? on_device<int>(1) : pointer;
    team.meet();
    if (rank == 1) {
      int word = 0;
      std::printf("%s ", cudaGetErrorName(cudaMemcpy(&word, pointer, 4, cudaMemcpyDeviceToHost)));
      put_late<<<1, 1>>>(pointer, 1, 0);
      std::printf("%s", cudaGetErrorName(cudaDeviceSynchronize()));
    }
    team.meet();
  });
}

/// One is killed in the midst of a wait. The other goes on with its memory, and may then wait for
/// it.
void dies(bool is_missed) {
  struct Offer {
    cudaIpcMemHandle_t memory;
    pid_t owner;
  };
  auto& offer = shared_by_all<Offer>();
  Team team(2);
  team.run([&](int rank) {
    check(cudaSetDevice(rank));
    int* words = on_device<int>(2);
    if (rank == 1) {
      offer.owner = getpid();
      check(cudaIpcGetMemHandle(&offer.memory, words));
      team.meet();
      put_late<<<1, 1>>>(words, 41, 400'000);
      check(cudaDeviceSynchronize());
      std::printf("still alive");
      return;
    }
    team.meet();
    check(cudaIpcOpenMemHandle(reinterpret_cast<void**>(&words), offer.memory,
                               cudaIpcMemLazyEnablePeerAccess));
    put_late<<<1, 1>>>(on_device<int>(1), 0, 100'000);
    check(cudaDeviceSynchronize());
    kill(offer.owner, SIGKILL);
    relay<<<1, 1>>>(is_missed ? words + 1 : words, words + 1);
    std::printf("%d", fetch(words + 1));
  });
}

/// The parent has a machine before its child, which runs this program anew, comes to it.
void parent(const char* program) {
  int* const word = on_device<int>(1);
  cudaIpcMemHandle_t handle;
  check(cudaIpcGetMemHandle(&handle, word));
  std::FILE* const child = popen((std::string{program} + " child").c_str(), "w");
  std::fwrite(&handle, sizeof(handle), 1, child);
  std::fflush(child);
  int* const answer = pinned<int>(1);
  relay<<<1, 1>>>(word, answer);
  check(cudaDeviceSynchronize());
  pclose(child);
  std::printf("%d", *answer);
}

void child() {
  cudaIpcMemHandle_t handle;
  void* word = nullptr;
  if (std::fread(&handle, sizeof(handle), 1, stdin) == 1) {
    check(cudaSetDevice(1));
    check(cudaIpcOpenMemHandle(&word, handle, cudaIpcMemLazyEnablePeerAccess));
    put_late<<<1, 1>>>(static_cast<int*>(word), 6, 1000);
    check(cudaDeviceSynchronize());
  }
}

/// Takes most of the GPU's memory, and does not free it.
void hoard() {
  std::size_t free = 0;
  std::size_t total = 0;
  void* memory = nullptr;
  check(cudaMemGetInfo(&free, &total));
  check(cudaMalloc(&memory, total / 4 * 3));
  put_late<<<1, 1>>>(static_cast<int*>(memory), 1, 0);
  std::printf("%d ", fetch(static_cast<int*>(memory)));
}

/// Leaves a child behind, whose ID it prints.
void abandon(bool is_killed) {
  Team team(2);
  if (fork() == 0) {
    on_device<int>(1);
    std::printf("%d", getpid());
    team.meet();
    pause();
  }
  team.meet();
  if (is_killed) {
    std::raise(SIGKILL);
  }
}

}  // namespace

int main(int count, char** words) {
  const std::map<std::string, std::function<void()>> topics{
      {"blocking", [] { ring(Team::Waits::Blocking); }},
      {"yielding", [] { ring(Team::Waits::Yielding); }},
      {"spinning", [] { ring(Team::Waits::Spinning); }},
      {"bystander", bystander},
      {"sleeper", sleeper},
      {"dozers", dozers},
      {"through-host", through_host},
      {"stranger", stranger},
      {"dies", [] { dies(false); }},
      {"missed", [] { dies(true); }},
      {"parent", [&] { parent(words[0]); }},
      {"child", child},
      {"hoard", hoard},
      {"abandon", [] { abandon(true); }},
      {"leave", [] { abandon(false); }}};
  const auto topic = topics.find(count == 2 ? words[1] : "");
  if (topic == topics.end()) {
    return 2;
  }
  topic->second();
}
