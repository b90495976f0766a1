#include "fault.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>

namespace standin {
namespace {

constexpr int SIGNALS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};

// The driver's lock lets only one thread at a time use these.
struct sigaction previousActions[NSIG];
pthread_t guardedThread;
sigjmp_buf recovery;
Fault caught;

void onSignal(int signal, siginfo_t *information, void *) {
  if (!pthread_equal(pthread_self(), guardedThread)) {
    // Another thread's fault happens again on return, and then goes to its usual handler.
    sigaction(signal, &previousActions[signal], nullptr);
    return;
  }
  caught = {signal, information->si_addr};
  siglongjmp(recovery, 1);
}

}  // namespace

std::optional<Fault> catchFault(const std::function<void()> &body) {
  struct sigaction action = {};
  action.sa_sigaction = onSignal;
  action.sa_flags = SA_SIGINFO | SA_NODEFER;
  guardedThread = pthread_self();
  caught = {};
  for (int signal : SIGNALS) sigaction(signal, &action, &previousActions[signal]);
  if (sigsetjmp(recovery, 0) == 0) body();
  for (int signal : SIGNALS) sigaction(signal, &previousActions[signal], nullptr);
  return caught.signal ? std::optional(caught) : std::nullopt;
}

}  // namespace standin
