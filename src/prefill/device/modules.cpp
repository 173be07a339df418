#include <dlfcn.h>

#include <filesystem>

#include "base/fail.h"
#include "prefill/device/device.h"

namespace otro::prefill {

std::unique_ptr<Device> open_device(const std::string& kind) {
  const std::string file = join("libotro_", kind, ".so");
  const auto beside = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const auto& path : {beside / file, beside / OTRO_MODULE_FOLDER / file}) {
    if (!std::filesystem::exists(path)) continue;
    void* module = dlopen(path.c_str(), RTLD_NOW);  // For good: its libraries keep threads.
    void* entry = module == nullptr ? nullptr : dlsym(module, "otro_open_device");
    if (entry == nullptr) fail("the ", kind, " device cannot start: ", dlerror());
    std::unique_ptr<Device> device;
    reinterpret_cast<decltype(&otro_open_device)>(entry)(&device);
    return device;
  }
  fail("this otro has no ", kind, " device: ", file, " is built only where CMake finds ",
       kind == "cpu" ? "OpenBLAS" : "the CUDA Toolkit, cuDNN and cudnn_frontend.h");
}

}  // namespace otro::prefill
