#pragma once

namespace waymark::cli {

// Starts three throwaway members on loopback, each behind a real waymark-host, plays a search on one, and
// shows what it does to another's results. Leaves no process or file behind.
void demo(bool as_json);

}  // namespace waymark::cli
