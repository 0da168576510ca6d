#pragma once

namespace waymark::os {

// Whether a line on standard error can be written over.
bool errors_go_to_terminal();

// Whether standard output is a terminal whose user wants bold and colour.
bool output_takes_styles();

}  // namespace waymark::os
