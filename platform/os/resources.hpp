// Keeps a long-running process out of the way.
#pragma once

namespace waymark::os {

// To be called first. By default the allocator keeps tens of megabytes for each thread that once needed them.
void keep_little_free_memory();
// Gives the memory that has been freed back to the system.
void release_free_memory();

// A member who listens needs a descriptor for each other member, and the usual limit is 1,024.
void allow_many_descriptors();

// Lets every other thread go first, for good.
void lower_thread_priority();

}  // namespace waymark::os
