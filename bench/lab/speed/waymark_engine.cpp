#include <stdexcept>

#include "lab/speed/engine.hpp"

namespace waymark::lab {

Engine waymark_engine() {
  throw std::runtime_error("Waymark has no index to time; leave it out with --engines");
}

}  // namespace waymark::lab
