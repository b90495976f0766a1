#include "kernel-memory.h"

#include <cstring>

#include "poison.h"

namespace standin {
namespace {

constexpr const char *SPACE_NAMES[] = {"generic", "global", "shared", "local", "constant", "parameter"};
// Tracking who wrote each word doubles an allocation's cost, so the huge ones go without.
constexpr size_t LARGEST_TRACKED_BYTES = 32 << 20;
constexpr u32 MOST_FRUITLESS_POLLS = 1 << 22;

// Numbers every block ever run, so that the records of earlier launches never need clearing.
u32 blockSerial = 0;

const char *verb(u32 access) { return access & ACCESS_WRITE ? "a write" : "a read"; }

}  // namespace

KernelMemory::KernelMemory(Launch &launch) : firstBlockSerial(blockSerial + 1) {
  const Function &function = *launch.function;
  context = function.module->context;
  variables.resize(function.module->description->variableCount);
  for (u32 position = 0; position < function.kernel->variableCount; position++) {
    u32 index = function.kernel->variables[position];
    Variable &variable = variables[index];
    variable.description = &function.variable(position);
    variable.bytes = variable.description->bytes;
    u32 space = variable.description->space;
    if (space == SPACE_SHARED) {
      if (variable.bytes == 0) variable.bytes = launch.dynamicSharedBytes;
      variable.storage.resize(variable.bytes);
      variable.history.cover(variable.bytes);
      variable.data = variable.storage.data();
    } else if (space == SPACE_LOCAL) {
      variable.storage.resize(size_t(variable.bytes) * launch.threadsPerBlock());
      variable.data = variable.storage.data();
    } else {
      variable.data =
          (position < launch.arguments.size() ? launch.arguments[position] : function.module->contents[index]).data();
    }
  }
}

void KernelMemory::startBlock() {
  for (Variable &variable : variables) poison(variable.storage.data(), variable.storage.size());
  passBarrier();
  blockSerial++;
  fencedBlocks.push_back(false);
  fruitlessPolls = 0;
}

void *KernelMemory::locate(const Thread &thread, u64 address, u32 access, u32 bytes, u32 line) {
  if (address & (bytes - 1)) {
    throw Violation{CUDA_ERROR_MISALIGNED_ADDRESS,
                    text("%s of %u bytes at %#llx is misaligned", verb(access), bytes, address)};
  }
  u32 space = access & SPACE_MASK;
  char *data;
  if (space > SPACE_GLOBAL) data = locateVariable(thread, address, space, access, bytes);
  else if (address - GENERIC_WINDOW < 1ull << 32)
    data = locateVariable(thread, address - GENERIC_WINDOW, space, access, bytes);
  else data = locateAllocation(address, access, bytes, line);

  if (access & ACCESS_RELEASE) fence();
  if (access & ACCESS_ORDERED && access & ACCESS_READ) checkProgress(address, data, bytes);
  return data;
}

char *KernelMemory::locateVariable(const Thread &thread, u64 address, u32 space, u32 access, u32 bytes) {
  u64 index = (address >> VARIABLE_SHIFT) - 1;
  const VariableDescription *description = index < variables.size() ? variables[index].description : nullptr;
  if (!description || (space != SPACE_GENERIC && space != description->space)) {
    throw Violation{CUDA_ERROR_ILLEGAL_ADDRESS, text("%s at %#llx is out of bounds of every %s variable", verb(access),
                                                     address, SPACE_NAMES[space])};
  }
  Variable &variable = variables[index];
  s64 offset = address - VARIABLE_ADDRESS(index, description->alignment);
  if (offset < 0 || offset + bytes > variable.bytes) {
    throw Violation{
        CUDA_ERROR_ILLEGAL_ADDRESS,
        text("%s of %u bytes is out of bounds, at offset %lld of the %u bytes of %s variable %s", verb(access), bytes,
             offset, variable.bytes, SPACE_NAMES[description->space], description->name)};
  }
  if (description->space == SPACE_LOCAL) return variable.data + size_t(thread.rank) * variable.bytes + offset;
  if (description->space == SPACE_SHARED) checkSharedRace(variable, offset, bytes, access, thread.rank);
  if (description->space >= SPACE_CONST && access & ACCESS_WRITE) {
    throw Violation{CUDA_ERROR_ILLEGAL_ADDRESS, text("a write to the read-only variable %s", description->name)};
  }
  return variable.data + offset;
}

char *KernelMemory::locateAllocation(u64 address, u32 access, u32 bytes, u32 line) {
  // An instruction nearly always goes back to the allocation that it used last.
  Allocation *&allocation = recentByLine[line % recentByLine.size()];
  if (!allocation || !allocation->holds(address, bytes)) {
    allocation = &requireRange(address, bytes, CUDA_ERROR_ILLEGAL_ADDRESS, verb(access));
    if (allocation->kind == Allocation::DEVICE && allocation->context != context) {
      throw Violation{CUDA_ERROR_ILLEGAL_ADDRESS, text("%s of another device's memory", verb(access))};
    }
  }
  if (access & ACCESS_WRITE) allocation->deviceWrites++;
  if (!(access & ACCESS_ORDERED)) {
    fruitlessPolls = 0;
    checkBlockRace(*allocation, address - allocation->address, bytes, access);
  }
  return allocation->at(address);
}

bool KernelMemory::races(const Touch &earlier, const Touch &now) const {
  if (earlier.time < barrierTime || earlier.rank == now.rank || (earlier.ordered && now.ordered)) return false;
  u32 warp = now.rank / WARP_SIZE;
  return earlier.rank / WARP_SIZE != warp || earlier.time >= warpBarrierTimes[warp];
}

void KernelMemory::checkSharedRace(Variable &variable, u32 offset, u32 bytes, u32 access, u32 rank) {
  Touch now{clock, rank, (access & ACCESS_ORDERED) != 0};
  auto check = [&](const Touch &earlier, const char *action) {
    if (!races(earlier, now)) return;
    throw Violation{CUDA_ERROR_LAUNCH_FAILED,
                    text("a race on shared variable %s: %s at offset %u, which thread %u %s with no barrier between",
                         variable.description->name, verb(access), offset, earlier.rank, action)};
  };
  variable.history.visit(offset, bytes, [&](History &history) {
    check(history.write, "wrote");
    if (access & ACCESS_WRITE) {
      check(history.read, "read");
      check(history.otherRead, "read");
      history.write = now;
    } else {
      if (history.read.rank != rank) history.otherRead = history.read;
      history.read = now;
    }
  });
}

// A block may read what another wrote in the same launch only if the writer published it with a fence.
void KernelMemory::checkBlockRace(Allocation &allocation, u64 offset, u32 bytes, u32 access) {
  Shadow<uint32_t> &writers = allocation.lastWriterBlock;
  if (access & ACCESS_WRITE) {
    if (allocation.bytes > LARGEST_TRACKED_BYTES) return;
    if (writers.empty()) writers.cover(allocation.bytes);
    writers.visit(offset, bytes, [](uint32_t &writer) { writer = blockSerial; });
  } else if (!writers.empty()) {
    writers.visit(offset, bytes, [&](uint32_t writer) {
      if (writer < firstBlockSerial || writer == blockSerial || fencedBlocks[writer - firstBlockSerial]) return;
      throw Violation{
          CUDA_ERROR_LAUNCH_FAILED,
          text("a race between blocks: another block of this launch wrote what is read at offset %llu of ", offset) +
              allocation.describe()};
    });
  }
}

// Blocks run one at a time, as they may on a busy GPU, so one that waits for another would spin for ever.
void KernelMemory::checkProgress(u64 address, const char *data, u32 bytes) {
  u64 value = 0;
  std::memcpy(&value, data, std::min<size_t>(bytes, sizeof value));
  Poll &previous = recentPolls[address / 4 % recentPolls.size()];
  if (previous.address == address && previous.value == value && ++fruitlessPolls > MOST_FRUITLESS_POLLS) {
    throw Violation{CUDA_ERROR_LAUNCH_TIMEOUT,
                    "a thread spins on a value that does not change, so it relies on running order"};
  }
  previous = {address, value};
}

}  // namespace standin

using namespace standin;

void *ptx_locate(Thread *thread, u64 address, u32 access, u32 bytes, u32 line) {
  try {
    return static_cast<KernelMemory *>(thread->block->memory)->locate(*thread, address, access, bytes, line);
  } catch (Violation &violation) {
    violation.message += whereIs(*thread, line);
    throw;
  }
}

void ptx_fence(Thread *thread) { static_cast<KernelMemory *>(thread->block->memory)->fence(); }
