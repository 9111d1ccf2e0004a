#include "schemes/calc/calc.hpp"

namespace pkx {

std::unique_ptr<Scheme> make_calc(std::string_view /*parameters*/) {
    return nullptr;
}

} // namespace pkx
