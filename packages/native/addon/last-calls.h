#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <map>

#include "foreign-calls.h"

// Calls into libraries that are made when this object ends, from the highest rank down. `../src/will.ts` says why.
class LastCalls {
 public:
  static constexpr size_t kMaxArguments = 6;

  ~LastCalls() {
    for (const auto& [rank, call] : calls_) {
      foreign::invoke(call.routine, call.words.data(), std::make_index_sequence<kMaxArguments>());
    }
  }

  void add(int64_t rank, uint64_t routine, const uint64_t* words, size_t count) {
    Call& call = calls_[rank] = {routine, {}};
    std::copy_n(words, std::min(count, kMaxArguments), call.words.begin());
  }

  void remove(int64_t rank) { calls_.erase(rank); }

 private:
  struct Call {
    uint64_t routine;
    std::array<uint64_t, kMaxArguments> words;
  };

  std::map<int64_t, Call, std::greater<>> calls_;
};
