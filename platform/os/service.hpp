// What a service manager wants to hear. Without one these do nothing.
#pragma once

namespace waymark::os {

void report_ready();
void report_stopping();

}  // namespace waymark::os
