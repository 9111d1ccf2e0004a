#include "schemes/cramer_shoup/cramer_shoup.hpp"

namespace pkx {

std::unique_ptr<Scheme> make_cs(std::string_view /*parameters*/) {
    return nullptr;
}

std::unique_ptr<Scheme> make_short_cs(std::string_view /*parameters*/) {
    return nullptr;
}

std::unique_ptr<Scheme> make_linear_cs(std::string_view /*parameters*/) {
    return nullptr;
}

std::unique_ptr<Scheme> make_fast_short_cs(std::string_view /*parameters*/) {
    return nullptr;
}

std::unique_ptr<Scheme> make_fast_linear_cs(std::string_view /*parameters*/) {
    return nullptr;
}

} // namespace pkx
