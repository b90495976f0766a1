#pragma once

#include <napi.h>

#include <cstdint>
#include <cstring>
#include <string>
#include <utility>

// A C function that JavaScript can call. `../src/prototypes.ts` has the letters for its types.
//
// It uses only those parts of Node-API that go on working in a worker that is being terminated. koffi uses others, and
// ends the process when they fail.
class ForeignFunction {
 public:
  // The result's letter comes first.
  ForeignFunction(uint64_t routine, std::string letters) : routine_(routine), letters_(std::move(letters)) {}

  static napi_value call(napi_env env, napi_callback_info info) {
    napi_value given[kMostWords];
    size_t count = kMostWords;
    void* self = nullptr;
    napi_get_cb_info(env, info, &count, given, nullptr, &self);
    const auto& function = *static_cast<ForeignFunction*>(self);
    Frame frame;
    bool isSound = count == function.letters_.size() - 1 && count <= kMostWords;
    for (size_t at = 0; isSound && at < count; at++) isSound = frame.take(env, function.letters_[at + 1], given[at]);
    if (!isSound) {
      napi_throw_type_error(env, nullptr, "A C function got arguments that do not fit it. This is a fault in Lanewise.");
      return nullptr;
    }
    const uint64_t result =
        frame.invoke(function.routine_, std::make_index_sequence<kFloats>(), std::make_index_sequence<kMostWords>());
    return valueOf(env, function.letters_[0], result);
  }

 private:
  // On x86-64 and arm64, whole numbers and floats fill registers of their own, further whole numbers take a word of the
  // stack each, and a function ignores what it does not take. Apple packs the stack's narrower ones, which no binding has.
#if defined(__x86_64__)
  static constexpr size_t kRegisters = 6;
#elif defined(__aarch64__)
  static constexpr size_t kRegisters = 8;
#endif
  static constexpr size_t kFloats = 8;
  static constexpr size_t kMostWords = 24;

  struct Frame {
    uint64_t words[kMostWords] = {};
    double floats[kFloats] = {};
    size_t inRegisters = 0, onStack = 0, floatCount = 0;

    bool take(napi_env env, char letter, napi_value value) {
      if (letter == 'd') return floatCount < kFloats && napi_get_value_double(env, value, &floats[floatCount++]) == napi_ok;
      uint64_t word = 0;
      if (!readWord(env, value, word)) return false;
#if defined(__x86_64__)
      // A structure of over 16 bytes goes on the stack. On arm64 its address is passed, and the function may change it.
      if (letter == 'm') {
        size_t bytes = 0;
        if (napi_get_typedarray_info(env, value, nullptr, &bytes, nullptr, nullptr, nullptr) != napi_ok) return false;
        if (kRegisters + onStack + (bytes + 7) / 8 > kMostWords) return false;
        memcpy(&words[kRegisters + onStack], reinterpret_cast<void*>(word), bytes);
        onStack += (bytes + 7) / 8;
        return true;
      }
#endif
      if (inRegisters < kRegisters) words[inRegisters++] = word;
      else if (kRegisters + onStack < kMostWords) words[kRegisters + onStack++] = word;
      else return false;
      return true;
    }

    template <size_t... Float, size_t... Word>
    uint64_t invoke(uint64_t routine, std::index_sequence<Float...>, std::index_sequence<Word...>) const {
      using Routine = uint64_t (*)(decltype(double(Float))..., decltype(uint64_t(Word))...);
      return reinterpret_cast<Routine>(routine)(floats[Float]..., words[Word]...);
    }
  };

  // A number, a bigint, a boolean, null, or a typed array for its address.
  static bool readWord(napi_env env, napi_value value, uint64_t& word) {
    napi_valuetype type = napi_undefined;
    napi_typeof(env, value, &type);
    bool flag = false;
    int64_t whole = 0;
    void* data = nullptr;
    switch (type) {
      case napi_number: napi_get_value_int64(env, value, &whole); word = whole; return true;
      case napi_bigint: napi_get_value_bigint_uint64(env, value, &word, &flag); return true;
      case napi_boolean: napi_get_value_bool(env, value, &flag); word = flag; return true;
      case napi_null: return true;
      default:
        if (napi_get_typedarray_info(env, value, nullptr, nullptr, &data, nullptr, nullptr) != napi_ok) return false;
        word = reinterpret_cast<uintptr_t>(data);
        return true;
    }
  }

  // Only the bits of the result's own type are defined.
  static napi_value valueOf(napi_env env, char letter, uint64_t word) {
    napi_value value = nullptr;
    switch (letter) {
      case 'b': napi_get_boolean(env, uint8_t(word) != 0, &value); break;
      case 'c': napi_create_int32(env, int8_t(word), &value); break;
      case 'i': napi_create_int32(env, int32_t(word), &value); break;
      case 'u': napi_create_uint32(env, uint32_t(word), &value); break;
      case 'l': napi_create_int64(env, int64_t(word), &value); break;
      case 'p':
      case 's': word ? napi_create_bigint_uint64(env, word, &value) : napi_get_null(env, &value); break;
    }
    return value;
  }

  const uint64_t routine_;
  const std::string letters_;
};
