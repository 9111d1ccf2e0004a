#include "fuzz/fuzzer.hpp"
#include "schemes/registry.hpp"

namespace pkx::fuzz {

void consume(ByteView input) {
    const Scheme& scheme = find_scheme(text_of(input));
    require(&find_stored_scheme(scheme.name()) == &scheme);
    require(scheme.info().public_key_bytes != 0);
    require(scheme.info().security_bits >= 112 || scheme.info().tier == Tier::weak);
}

} // namespace pkx::fuzz
