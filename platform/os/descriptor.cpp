#include "os/descriptor.hpp"

#include <sys/eventfd.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace waymark::os {

Descriptor::~Descriptor() {
  if (fd_ >= 0) ::close(fd_);
}

int check(int result, const std::string& action) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), "cannot " + action);
  return result;
}

Wakeup::Wakeup() : event_(check(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "create an event")) {}

void Wakeup::signal() const { ::eventfd_write(event_.get(), 1); }

void Wakeup::clear() const {
  eventfd_t count = 0;
  ::eventfd_read(event_.get(), &count);
}

}  // namespace waymark::os
