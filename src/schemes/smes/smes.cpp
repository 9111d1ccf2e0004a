#include "schemes/smes/smes.hpp"

namespace pkx {

std::unique_ptr<Scheme> make_smes(std::string_view /*parameters*/) {
    return nullptr;
}

} // namespace pkx
