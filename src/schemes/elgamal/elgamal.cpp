#include "schemes/elgamal/elgamal.hpp"

namespace pkx {

std::unique_ptr<Scheme> make_elgamal(std::string_view /*parameters*/) {
    return nullptr;
}

} // namespace pkx
