#include "os/service.hpp"

#include <systemd/sd-daemon.h>

namespace waymark::os {

void report_ready() { ::sd_notify(0, "READY=1"); }

void report_stopping() { ::sd_notify(0, "STOPPING=1"); }

}  // namespace waymark::os
