// Where a profile lives, and the lock and socket through which one agent serves it.
#pragma once

#include <chrono>
#include <filesystem>
#include <vector>

#include "os/descriptor.hpp"

namespace waymark::os {

// WAYMARK_HOME, or else "waymark" in the XDG data folder.
std::filesystem::path profile_folder();

// Creates the folder for its owner alone; so will be every file that this process creates from now on.
void prepare_profile_folder(const std::filesystem::path& folder);

// Held until the descriptor closes. Empty if another agent has it.
Descriptor lock_profile(const std::filesystem::path& folder);

// A service's claim to be the profile's agent, which keeps others from starting while it takes over. Held
// until the descriptor closes. Empty if another has it, or is asking `is_claimed` at this moment.
Descriptor claim_profile(const std::filesystem::path& folder);
bool is_claimed(const std::filesystem::path& folder);

// The profile's files for which other users have some permission.
std::vector<std::filesystem::path> open_to_others(const std::filesystem::path& folder);

// The caller holds the lock.
Descriptor listen_for_clients(const std::filesystem::path& folder);
void remove_socket(const std::filesystem::path& folder);

// Blocks. Empty if the connection came from another user.
Descriptor accept_client(const Descriptor& listener);

// Empty if no agent is running.
Descriptor connect_to_agent(const std::filesystem::path& folder);

// For a connection to an agent.
int process_behind(const Descriptor& socket);
void ask_to_stop(const Descriptor& socket);
bool readable_within(const Descriptor& socket, std::chrono::milliseconds patience);

// Tells the other end that no more requests will come, while its replies still can.
void finish_sending(const Descriptor& socket);

}  // namespace waymark::os
