#include "schemes/calc/calc.hpp"

#include "schemes/calc/same_r.hpp"
#include "schemes/registry.hpp"

namespace pkx {
namespace {

SchemeInfo for_tables(SchemeInfo info) {
    info.name = "calc:ristretto255";
    info.uses = {Use::calc};
    return info;
}

/// Cramer-Shoup under another name. A server holds this key, so it must open nothing but tables;
/// the name enters every derived key, which keeps the two apart.
class Calc final : public Scheme {
public:
    explicit Calc(const Scheme& kem) : Scheme(for_tables(kem.info())), kem_(kem) {}

    SecretBytes generate_secret(Rng& rng, Progress& progress) const override {
        return kem_.generate_secret(rng, progress);
    }
    [[nodiscard]] Buffer derive_public(ByteView secret_key) const override {
        return kem_.derive_public(secret_key);
    }
    [[nodiscard]] std::unique_ptr<RawEncapsulator> encapsulator(ByteView key) const override {
        return kem_.encapsulator(key);
    }
    [[nodiscard]] std::unique_ptr<RawDecapsulator> decapsulator(ByteView key) const override {
        return kem_.decapsulator(key);
    }

private:
    const Scheme& kem_;
};

} // namespace

std::unique_ptr<Scheme> make_calc(std::string_view parameters) {
    if (parameters == "ristretto255") return std::make_unique<Calc>(find_scheme("cs:ristretto255"));
    if (parameters == "same-r-1024") return calc::make_same_r(1024);
    if (parameters == "same-r-2048") return calc::make_same_r(2048);
    return nullptr;
}

} // namespace pkx
