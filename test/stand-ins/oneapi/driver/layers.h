// Turns the findings of the loader's validation layer into violations.
#pragma once

namespace standin {

inline thread_local bool callReachedDriver;

// The layer refuses a call by returning an error, silently. From above it, the loader's tracing layer sees each error
// that did not come from the driver. This can start only once the loader has finished starting.
void watchForRejectedCalls();

// The leak checker prints a table on std::cerr at exit, even when all is well. This keeps only the leaks.
void watchLeakChecker();

}  // namespace standin
