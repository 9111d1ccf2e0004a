// What each subcommand of vote does.
#pragma once

#include "cli/command.hpp"

namespace pkx::cli {

// In vote_create.cpp.
void create_election(const Arguments& arguments);

// In vote_posts.cpp.
void register_voter(const Arguments& arguments);
void prepare_voter(const Arguments& arguments);
void set_up_trustee(const Arguments& arguments);
void cast_ballot(const Arguments& arguments);
void open_ballots(const Arguments& arguments);

// In vote_reports.cpp.
void count_votes(const Arguments& arguments);
void show_election(const Arguments& arguments);

} // namespace pkx::cli
