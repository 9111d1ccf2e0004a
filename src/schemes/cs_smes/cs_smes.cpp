#include "schemes/cs_smes/cs_smes.hpp"

namespace pkx {

std::unique_ptr<Scheme> make_cs_smes(std::string_view /*parameters*/) {
    return nullptr;
}

} // namespace pkx
