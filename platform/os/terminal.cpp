#include "os/terminal.hpp"

#include <unistd.h>

namespace waymark::os {

bool errors_go_to_terminal() { return ::isatty(STDERR_FILENO) == 1; }

}  // namespace waymark::os
