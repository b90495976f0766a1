#include "meeting.h"

#include <sys/file.h>

#include <cstring>
#include <fstream>
#include <map>
#include <sstream>
#include <utility>

#include "../driver/context.h"
#include "environment.h"

namespace standin {
namespace {

constexpr unsigned POLL_MICROSECONDS = 500;

std::string runFolder() {
  std::string library = libraryPath();
  return library.substr(0, library.rfind('/'));
}

void requireSystem(bool hasWorked, const std::string &path) {
  if (!hasWorked) throw Violation{CUDA_ERROR_UNKNOWN, "the stand-in cannot use " + path + ": " + std::strerror(errno)};
}

}  // namespace

std::string Meeting::arrange() {
  std::string path = runFolder() + "/nccl-XXXXXX";
  requireSystem(mkdtemp(path.data()), path);
  return path.substr(path.rfind('/') + 1);
}

Meeting::Meeting(const std::string &name, int rank, int size, int device)
    : rank(rank), size(size), folder(runFolder() + "/" + name) {
  require(name.starts_with("nccl-") && has("."), "the id is not one that ncclGetUniqueId gave");
  place = open(pathOf(text("place-%d", rank)).c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600);
  require(place >= 0, "that rank has joined with this id already");
  flock(place, LOCK_EX);
  try {
    greet(device);
  } catch (...) {
    close(place);
    throw;
  }
}

Meeting::~Meeting() { close(place); }

void Meeting::greet(int device) const {
  post(text("greeting-%d", rank), text("%d %d", size, device));
  std::map<int, int> rankByDevice;
  Patience patience;
  for (int peer = 0; peer < size; peer++) {
    std::optional<std::string> greeting;
    for (; !(greeting = read(text("greeting-%d", peer))); usleep(POLL_MICROSECONDS))
      patience.require(text("rank %d to join", peer));
    int peerSize = 0, peerDevice = 0;
    std::istringstream(*greeting) >> peerSize >> peerDevice;
    if (peerSize != size)
      throw Violation{CUDA_ERROR_ILLEGAL_STATE, text("rank %d counts %d ranks, and not %d", peer, peerSize, size)};
    if (auto [first, isNew] = rankByDevice.emplace(peerDevice, peer); !isNew) {
      throw Violation{CUDA_ERROR_ILLEGAL_STATE,
                      text("ranks %d and %d are both on device %d", first->second, peer, peerDevice)};
    }
  }
}

void Meeting::post(const std::string &file, const std::string &contents) const {
  std::string draft = pathOf(text("draft-%d", rank));
  std::ofstream stream(draft, std::ios::binary);
  stream << contents;
  stream.close();
  requireSystem(stream && std::rename(draft.c_str(), pathOf(file).c_str()) == 0, draft);
}

bool Meeting::has(const std::string &file) const { return access(pathOf(file).c_str(), F_OK) == 0; }

std::optional<std::string> Meeting::read(const std::string &file) const {
  std::ifstream stream(pathOf(file), std::ios::binary | std::ios::ate);
  if (!stream) return std::nullopt;
  std::string contents(stream.tellg(), 0);
  stream.seekg(0).read(contents.data(), contents.size());
  return contents;
}

std::optional<std::string> Meeting::take(const std::string &file) const {
  std::optional<std::string> contents = read(file);
  if (contents) unlink(pathOf(file).c_str());
  return contents;
}

bool Meeting::hasLeft(int peer) const {
  int file = open(pathOf(text("place-%d", peer)).c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return true;
  bool isFree = flock(file, LOCK_SH | LOCK_NB) == 0;
  close(file);
  return isFree;
}

void Meeting::adjourn() const {
  post(text("farewell-%d", rank), "");
  Patience patience;
  for (int peer = 0; peer < size; peer++) {
    for (; !has(text("farewell-%d", peer)) && !hasLeft(peer); usleep(POLL_MICROSECONDS))
      patience.require(text("rank %d to destroy its communicator too", peer));
  }
}

void Meeting::nudge(int peer) const {
  if (!has(text("nudge-%d", peer))) post(text("nudge-%d", peer), "");
}

bool Meeting::wasNudged() const { return take(text("nudge-%d", rank)).has_value(); }

void Patience::require(const std::string &awaited) {
  auto now = std::chrono::steady_clock::now();
  if (now - std::exchange(last, now) > std::chrono::seconds(5)) start = now;
  double seconds = numberSetting("STAND_IN_NCCL_SECONDS", 60);
  if (now - start < std::chrono::duration<double>(seconds)) return;
  throw Violation{CUDA_ERROR_LAUNCH_TIMEOUT, text("deadlock: waited %g s for ", seconds) + awaited};
}

}  // namespace standin
