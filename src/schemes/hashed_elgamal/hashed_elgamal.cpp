#include "schemes/hashed_elgamal/hashed_elgamal.hpp"

namespace pkx {

std::unique_ptr<Scheme> make_hashed_elgamal(std::string_view /*parameters*/) {
    return nullptr;
}

} // namespace pkx
