// Files that hold private data for a while. Every failure throws "cannot ACTION: REASON".
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string_view>

#include "os/descriptor.hpp"

namespace waymark::os {

// A file with no name, which therefore goes when it is closed or its process is killed.
Descriptor unnamed_file(const std::filesystem::path& folder);

// Returns less than `into` holds only at the end of the file.
std::size_t read_at(const Descriptor& file, std::int64_t offset, std::span<char> into);
void write_at(const Descriptor& file, std::int64_t offset, std::string_view bytes);
std::int64_t size_of(const Descriptor& file);
void resize(const Descriptor& file, std::int64_t size);

// Has `fill` write a file for its owner alone, which then takes the place of `path` whole. The shareable path
// of an unnamed file is written in place.
void replace_file(const std::filesystem::path& path, const std::function<void(const Descriptor&)>& fill);

}  // namespace waymark::os
