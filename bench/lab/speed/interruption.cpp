#include "lab/speed/interruption.hpp"

#include <csignal>
#include <initializer_list>
#include <stdexcept>

namespace waymark::lab {
namespace {

volatile std::sig_atomic_t interrupted = 0;

}  // namespace

void defer_interruption() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { interrupted = 1; });
}

void throw_if_interrupted() {
  if (interrupted != 0) throw std::runtime_error("interrupted");
}

}  // namespace waymark::lab
