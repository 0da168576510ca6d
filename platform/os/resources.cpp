#include "os/resources.hpp"

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

namespace waymark::os {

void keep_little_free_memory() {
  mallopt(M_TRIM_THRESHOLD, 1 << 20);
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
}

void release_free_memory() { malloc_trim(0); }

void allow_many_descriptors() {
  constexpr rlim_t kEnough = 16384;
  if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < kEnough) {
    limit.rlim_cur = std::min(kEnough, limit.rlim_max);
    setrlimit(RLIMIT_NOFILE, &limit);
  }
}

void lower_thread_priority() {
  constexpr int kNice = 10;
  setpriority(PRIO_PROCESS, gettid(), kNice);
}

}  // namespace waymark::os
