// One query, as each server sees it. On an Error the caller should tell the party that started
// it, with Channel::send_failure.
#pragma once

#include "protocols/calc/table_cursor.hpp"

namespace pkx::calc {

/// It has the tables and no key. On an Error it tells the other server to stop, but not why.
void serve_calculation(const TableStore& store, Channel& owner, Channel& transformation, Rng& rng);

/// It has the key and no table.
void serve_transformation(const SecretKey& key, Channel& calculation, Rng& rng);

} // namespace pkx::calc
