#pragma once

namespace waymark::os {

// Whether a line on standard error can be written over.
bool errors_go_to_terminal();

}  // namespace waymark::os
