// Where a profile lives, and the lock and socket through which one agent serves it.
#pragma once

#include <filesystem>

#include "os/descriptor.hpp"

namespace waymark::os {

// WAYMARK_HOME, or else "waymark" in the XDG data folder.
std::filesystem::path profile_folder();

// Creates the folder for its owner alone; so will be every file that this process creates from now on.
void prepare_profile_folder(const std::filesystem::path& folder);

// Held until the descriptor closes. Empty if another agent has it.
Descriptor lock_profile(const std::filesystem::path& folder);

// The caller holds the lock.
Descriptor listen_for_clients(const std::filesystem::path& folder);
void remove_socket(const std::filesystem::path& folder);

// Blocks. Empty if the connection came from another user.
Descriptor accept_client(const Descriptor& listener);

// Empty if no agent is running.
Descriptor connect_to_agent(const std::filesystem::path& folder);

// Tells the other end that no more requests will come, while its replies still can.
void finish_sending(const Descriptor& socket);

}  // namespace waymark::os
