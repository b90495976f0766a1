#pragma once
#include <chrono>
#include <optional>
#include <string>

namespace standin {

// One rank's view of the folder in which a communicator's ranks leave files for each other.
class Meeting {
 public:
  // Makes a folder beside the library, so that it goes when the run ends, and returns its name.
  static std::string arrange();

  // Takes a rank's place, and waits for the others.
  Meeting(const std::string &name, int rank, int size, int device);
  Meeting(const Meeting &) = delete;
  ~Meeting();

  // A file appears whole, or not at all.
  void post(const std::string &file, const std::string &contents) const;
  bool has(const std::string &file) const;
  // Reads a file and removes it, if it is there.
  std::optional<std::string> take(const std::string &file) const;

  // Whether a rank's process has ended, or its communicator.
  bool hasLeft(int peer) const;
  // Waits until every rank has come to the end, or has left.
  void adjourn() const;

  // Tells a rank that this one cannot go on until its stream does.
  void nudge(int peer) const;
  bool wasNudged() const;

  const int rank, size;

 private:
  std::string pathOf(const std::string &file) const { return folder + "/" + file; }
  std::optional<std::string> read(const std::string &file) const;
  void greet(int device) const;

  std::string folder;
  int place = -1;  // A file that this rank keeps locked, which the system undoes if it dies.
};

// Ends a wait that would otherwise never end. A wait that was broken off starts afresh.
class Patience {
 public:
  void require(const std::string &awaited);

 private:
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now(), last = start;
};

}  // namespace standin
