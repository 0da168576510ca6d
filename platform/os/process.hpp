#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "os/descriptor.hpp"

namespace waymark::os {

// A program from the folder that holds the running one.
std::filesystem::path sibling_program(const std::string& name);

struct Launch {
  std::filesystem::path program;  // A bare name is looked up in PATH.
  std::vector<std::string> arguments;
  std::filesystem::path profile;  // Its WAYMARK_HOME.
  int input = -1;                 // Its standard streams; -1 for none.
  int output = -1;
  int error = -1;
};

// Starts a program in a session of its own, with no other descriptors, and returns its process id.
int spawn(const Launch& launch);

struct Pipe {
  Descriptor read;
  Descriptor write;
};
Pipe make_pipe();

// Makes writing to a closed pipe or socket an error instead of a signal.
void ignore_broken_pipes();

// Holds back SIGINT, SIGTERM and SIGHUP, in this thread and those that it starts, for the next function.
// Likewise SIGCONT, which continues the process all the same, for a NetworkWatch.
void block_stop_signals();
void wait_for_stop_signal();
bool stop_signal_pending();

// Leaves the working folder, and sends standard error to the end of `log` from now on.
void detach(const std::filesystem::path& log);

// A path through which another process of this user can read what this one has open, be it a pipe.
std::filesystem::path shareable_path(int fd);
// Opens a file for that. "-" is standard input, through a pipe, since a socket has no such path.
Descriptor open_to_share(const std::string& name);
// Opens such a path, or any other.
Descriptor open_for_reading(const std::filesystem::path& path, const std::string& name);

std::filesystem::path make_temporary_folder(const std::string& prefix);
int process_id();
bool input_is_terminal();
std::string login_name();

}  // namespace waymark::os
