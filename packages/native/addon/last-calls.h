#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>

#include "foreign-calls.h"

// Calls into libraries that are made when this object ends, from the highest rank down. `../src/will.ts` says why.
class LastCalls {
 public:
  static constexpr size_t kMaxArguments = 6;

  ~LastCalls() {
    if (inMaking_) settle(made_ != 0);
    for (const auto& [rank, call] : calls_) call.make();
  }

  void add(int64_t rank, uint64_t routine, const uint64_t* words, size_t count) {
    calls_.insert_or_assign(rank, Call(routine, words, count));
  }

  // Adds a call whose next word is a handle that a library is about to write to the returned place.
  uint64_t* expect(int64_t rank, uint64_t routine, const uint64_t* words, size_t count) {
    add(rank, routine, words, count);
    inMaking_ = rank;
    madeAt_ = std::min(count, kMaxArguments - 1);
    made_ = 0;
    return &made_;
  }

  // Returns that handle, and keeps its call if told to.
  uint64_t settle(bool keeps) {
    if (keeps) calls_.at(*inMaking_).words[madeAt_] = made_;
    else calls_.erase(*inMaking_);
    inMaking_.reset();
    return made_;
  }

  // Makes one call and, unless that gives null, adds another, whose first word is the result. Each begins with its routine.
  uint64_t begin(int64_t rank, const uint64_t* first, size_t firstCount, const uint64_t* last, size_t lastCount) {
    const uint64_t result = Call(first[0], first + 1, firstCount - 1).make();
    Call call(last[0], last, lastCount);
    call.words[0] = result;
    if (result) calls_.insert_or_assign(rank, call);
    return result;
  }

  void makeNow(int64_t rank) {
    if (const auto entry = calls_.extract(rank)) entry.mapped().make();
  }

  void remove(int64_t rank) { calls_.erase(rank); }

 private:
  struct Call {
    uint64_t routine;
    std::array<uint64_t, kMaxArguments> words{};

    Call(uint64_t address, const uint64_t* given, size_t count) : routine(address) {
      std::copy_n(given, std::min(count, kMaxArguments), words.begin());
    }

    uint64_t make() const { return foreign::invoke(routine, words.data(), std::make_index_sequence<kMaxArguments>()); }
  };

  std::map<int64_t, Call, std::greater<>> calls_;
  std::optional<int64_t> inMaking_;
  size_t madeAt_ = 0;
  uint64_t made_ = 0;
};
