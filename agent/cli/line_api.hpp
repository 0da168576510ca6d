#pragma once

namespace waymark::cli {

// Passes each line of standard input to the agent, and prints each reply and notification as a line. A
// request waits for the one before it, so a script sees the effect of its earlier lines.
void relay_lines();

}  // namespace waymark::cli
