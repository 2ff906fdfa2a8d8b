// The device's memory. device/memory.cu and emulator/emulator.cpp each provide it.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

// Returns the number of warps that fill the device.
int start_device(bool searches);
void* allocate_zeroed(std::size_t bytes);
void release(void* memory);
// Waits for the kernels, and throws if one has failed.
void copy_bytes(void* to, const void* from, std::size_t bytes);

template <class T> class OnDevice {
  public:
    explicit OnDevice(std::size_t count = 1)
        : values(static_cast<T*>(allocate_zeroed(count * sizeof(T))), release), count(count) {}
    explicit OnDevice(const std::vector<T>& from) : OnDevice(from.size()) {
        copy_bytes(get(), from.data(), from.size() * sizeof(T));
    }

    T* get() const { return values.get(); }
    std::size_t size() const { return count; }

    std::vector<T> read() const { return read(count); }
    std::vector<T> read(std::size_t first) const {
        std::vector<T> to(first);
        copy_bytes(to.data(), get(), first * sizeof(T));
        return to;
    }

  private:
    std::unique_ptr<T, void (*)(void*)> values;
    std::size_t count;
};
