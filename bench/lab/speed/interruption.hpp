// Turns a request to stop into an exception, so that gigabytes of scratch files are removed on the way out.
#pragma once

namespace waymark::lab {

void defer_interruption();
void throw_if_interrupted();

}  // namespace waymark::lab
