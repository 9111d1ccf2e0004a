// The five Cramer-Shoup schemes.
#pragma once

#include "schemes/scheme.hpp"

namespace pkx {

[[nodiscard]] std::unique_ptr<Scheme> make_cs(std::string_view parameters);
[[nodiscard]] std::unique_ptr<Scheme> make_short_cs(std::string_view parameters);
[[nodiscard]] std::unique_ptr<Scheme> make_linear_cs(std::string_view parameters);
[[nodiscard]] std::unique_ptr<Scheme> make_fast_short_cs(std::string_view parameters);
[[nodiscard]] std::unique_ptr<Scheme> make_fast_linear_cs(std::string_view parameters);

} // namespace pkx
