// A forked child starts with LLVM loaded and the database read, where a new
// process would repeat both for every file.

#include "run/Workers.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/thread.h"
#include <csignal>
#include <cstring>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>
#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __linux__
#include <sys/prctl.h>
#endif

using namespace llvm;
using Clock = std::chrono::steady_clock;

namespace cuda_tidy {
namespace {

struct Worker {
  size_t Task;
  pid_t Process;
  int Pipe;
  Clock::time_point Start;
  std::string Output;
};

} // namespace

unsigned WorkerLimits::processes(uint64_t Peak) const {
  // What a PyTorch extension takes once its headers are precompiled.
  constexpr uint64_t Usual = 1 << 30;
  return Memory == 0 ? Processes
                     : std::clamp<uint64_t>(Memory / std::max(Peak, Usual), 1,
                                            Processes);
}

uint64_t freeMemory() {
  const auto NumberIn = [](StringRef File, StringRef Label, uint64_t Unit) {
    const auto Text = MemoryBuffer::getFileAsStream(File);
    StringRef Rest = Text ? (*Text)->getBuffer() : "";
    Rest = Rest.substr(Rest.find(Label)).substr(Label.size()).ltrim();
    uint64_t Number = 0;
    return Rest.consumeInteger(10, Number) ? UINT64_MAX : Number * Unit;
  };
  const uint64_t Bytes = std::min(
      {NumberIn("/proc/meminfo", "MemAvailable:", 1024),
       NumberIn("/sys/fs/cgroup/memory.max", "", 1),
       NumberIn("/sys/fs/cgroup/memory/memory.limit_in_bytes", "", 1)});
  return Bytes == UINT64_MAX ? 0 : Bytes;
}

[[noreturn]] static void runChild(pid_t Parent, int Pipe,
                                  function_ref<std::string()> Work) {
#ifdef __linux__
  // However the parent ends, no worker outlives it.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  if (getppid() != Parent)
    _exit(EXIT_FAILURE);
#ifdef __GLIBC__
  // A thread's own heap grows by a system call for each page or two.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, 16 << 20);
#endif
  // Clang recurses on long expressions; untouched stack costs nothing.
  constexpr unsigned StackSize = 256 << 20;
  raw_fd_ostream Out(Pipe, /*shouldClose=*/false);
  thread(std::optional(StackSize), [&] { Out << Work(); }).join();
  Out.flush();
  outs().flush();
  _exit(EXIT_SUCCESS);
}

static Expected<Worker> start(size_t Task,
                              function_ref<std::string(size_t)> Work) {
  int Ends[2];
  if (pipe(Ends) != 0)
    return createStringError("cannot start a worker: " + sys::StrError());
  outs().flush();
  const pid_t Parent = getpid(), Child = fork();
  if (Child == 0)
    runChild(Parent, Ends[1], [&] { return Work(Task); });
  const std::string Problem = Child < 0 ? sys::StrError() : "";
  close(Ends[1]);
  if (Child > 0)
    return Worker{Task, Child, Ends[0], Clock::now(), {}};
  close(Ends[0]);
  return createStringError("cannot start a worker: " + Problem);
}

/// False once the child has closed its end.
static bool receive(Worker &W) {
  char Chunk[1 << 16];
  const ssize_t Size =
      sys::RetryAfterSignal(-1, ::read, W.Pipe, &Chunk[0], sizeof Chunk);
  if (Size > 0)
    W.Output.append(Chunk, Size);
  return Size > 0;
}

static Expected<std::string> finish(Worker &W, bool IsLate, WorkerLimits Limits,
                                    uint64_t &Peak) {
  if (IsLate)
    kill(W.Process, SIGKILL);
  close(W.Pipe);
  int Status = 0;
  rusage Used{};
  sys::RetryAfterSignal(-1, wait4, W.Process, &Status, 0, &Used);
  Peak = std::max(Peak, uint64_t(Used.ru_maxrss) << 10);
  if (IsLate)
    return createStringError(formatv("it timed out after {0} s",
                                     format("%g", Limits.Timeout.count()))
                                 .str());
  if (WIFSIGNALED(Status))
    return createStringError(CrashPrefix + Twine(strsignal(WTERMSIG(Status))) +
                             ")");
  if (WEXITSTATUS(Status) != EXIT_SUCCESS)
    return createStringError(CrashPrefix + "exit status " +
                             Twine(WEXITSTATUS(Status)) + ")");
  return std::move(W.Output);
}

void runInWorkers(size_t Count, WorkerLimits Limits,
                  function_ref<std::string(size_t)> Work,
                  function_ref<void(size_t, Expected<std::string>)> Done) {
  constexpr int TickMilliseconds = 20;
  std::vector<Worker> Running;
  uint64_t Peak = 0;
  for (size_t Next = 0; Next < Count || !Running.empty();) {
    for (; Next < Count && Running.size() < Limits.processes(Peak); ++Next) {
      if (Expected<Worker> W = start(Next, Work))
        Running.push_back(std::move(*W));
      else
        Done(Next, W.takeError());
    }
    std::vector<pollfd> Pipes;
    Pipes.reserve(Running.size());
    for (const Worker &W : Running)
      Pipes.push_back({W.Pipe, POLLIN, 0});
    poll(Pipes.data(), Pipes.size(), TickMilliseconds);
    for (size_t I = Running.size(); I-- > 0;) {
      Worker &W = Running[I];
      const bool HasEnded = Pipes[I].revents != 0 && !receive(W);
      const bool IsLate = !HasEnded && Limits.Timeout.count() > 0 &&
                          Clock::now() - W.Start > Limits.Timeout;
      if (!HasEnded && !IsLate)
        continue;
      Done(W.Task, finish(W, IsLate, Limits, Peak));
      Running.erase(Running.begin() + static_cast<std::ptrdiff_t>(I));
    }
  }
}

void surviveClosedStreams() {
  // Otherwise a pipe or a file could take the number of a closed stream.
  std::ignore = sys::Process::FixupStandardFileDescriptors();
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
}

void runUninterrupted(function_ref<void()> Work) {
  sigset_t Held, Before;
  sigemptyset(&Held);
  for (const int Signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT})
    sigaddset(&Held, Signal);
  sigprocmask(SIG_BLOCK, &Held, &Before);
  Work();
  sigprocmask(SIG_SETMASK, &Before, nullptr);
}

} // namespace cuda_tidy
