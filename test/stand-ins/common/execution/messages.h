// Strings sent between a driver and its compiler.
#pragma once
#include <sys/socket.h>
#include <unistd.h>

#include <cstdint>
#include <optional>
#include <string>

namespace standin {

inline bool sendMessage(int socket, const std::string &message) {
  uint64_t size = message.size();
  std::string framed = std::string(reinterpret_cast<char *>(&size), sizeof size) + message;
  for (size_t sent = 0; sent < framed.size();) {
    ssize_t count = send(socket, framed.data() + sent, framed.size() - sent, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) sent += count;
  }
  return true;
}

inline bool receiveBytes(int socket, void *destination, size_t size) {
  for (size_t received = 0; received < size;) {
    ssize_t count = read(socket, static_cast<char *>(destination) + received, size - received);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    if (count > 0) received += count;
  }
  return true;
}

inline std::optional<std::string> receiveMessage(int socket) {
  uint64_t size;
  if (!receiveBytes(socket, &size, sizeof size)) return std::nullopt;
  std::string message(size, '\0');
  if (!receiveBytes(socket, message.data(), size)) return std::nullopt;
  return message;
}

}  // namespace standin
