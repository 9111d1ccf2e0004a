// The permissions of a file that takes another's place.
#pragma once

#include "cli/io/descriptor.hpp"

namespace pkx::cli {

/// Only root can give a file away; for anyone else it stays their own.
void copy_owner(const Descriptor& from, const Descriptor& to);

/// Gives `to`, so far its owner's alone, the group, mode and access list of `from`. Where one of
/// them cannot be carried over, rights are dropped, so that nobody gains any.
void copy_rights(const Descriptor& from, const Descriptor& to);

} // namespace pkx::cli
