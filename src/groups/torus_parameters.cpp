#include "groups/torus_parameters.hpp"

#include "arith/tower/tower.hpp"
#include "core/topic.hpp"

#include <cmath>

namespace pkx {
namespace {

using tower::bit_length;
using tower::is_prime;

/// The least of three costs: the tower number field sieve, L(1/3, (48/9)^(1/3)) on the scale where
/// BN254 has 100 bits; Pollard's rho in the subgroup, on classes of 30 conjugates; and the search
/// for a short exponent.
unsigned estimate_security(const mpz_class& q, const mpz_class& l) {
    const double log_field = 30 * std::log(q.get_d());
    const double sieve =
        std::cbrt(48.0 / 9 * log_field * std::pow(std::log(log_field), 2)) / std::log(2) - 10;
    const std::size_t generic =
        bit_length(l) > longest_full_exponent ? 128 : (bit_length(l) - 5) / 2;
    return static_cast<unsigned>(std::min(sieve, static_cast<double>(generic)));
}

std::optional<mpz_class> parse_decimal(std::string_view text) {
    if (text.empty() || text.front() == '0' ||
        text.find_first_not_of("0123456789") != std::string_view::npos) {
        return std::nullopt;
    }
    // Base 10 takes more than 3 bits a digit, so this is past every limit without being parsed.
    if (text.size() > 8 * most_q_bits / 3) return std::nullopt;
    return mpz_class(std::string(text));
}

} // namespace

mpz_class torus_order(std::size_t n, const mpz_class& q) {
    const auto phi6 = [](const mpz_class& x) -> mpz_class { return x * x - x + 1; };
    return n == 6 ? phi6(q) : phi6(q * q * q * q * q) / phi6(q);
}

const std::vector<TorusParameters>& named_tori() {
    // docs/schemes/tori.md gives the rules behind the last three, and the tests follow them.
    static const mpz_class q128 = (mpz_class(1) << 128) - 206543;
    static const std::vector<TorusParameters> sets{
        {"t30-q32", 30, 2229155309_mpz, 931607823866669709267930039057677132828697751771_mpz, 65},
        {"t30-q32-2", 30, 2527138379_mpz, 963373263959318090938089232997832791220899903311_mpz, 65},
        {"t30-q32-3", 30, 2559356147_mpz, 922800311037389261880873570251585702571121590451_mpz, 65},
        {"t30-q32-4", 30, 2925130259_mpz, 899122187666688780457417063691715267976198516591_mpz, 65},
        {"t30-q32-5", 30, 3020282723_mpz, 734463532846449031549478184170595775906318188901_mpz, 65},
        {"t30-q32-6", 30, 3734718203_mpz, 789572131486790156853093352977895757720566978441_mpz, 65},
        {"t30-q64", 30, 9909125592335111369_mpz,
         1056384871088595423227115173568048528184621140903052910805301_mpz, 90},
        {"t30-q64-2", 30, 10640772970658245433_mpz,
         3170119585137777422832938014760851013504258723575431018642871_mpz, 90},
        {"t30-q64-3", 30, 11042402719715204339_mpz,
         1179345732085674283659621603717770735788409366766144466686061_mpz, 90},
        {"t30-q64-4", 30, 11391285666382073129_mpz,
         1293678412210548537320558698939727346786705884728706067133651_mpz, 90},
        {"t30-q64-5", 30, 11868436123416952031_mpz,
         1230352242796051691760643717809792393751225110105630495113071_mpz, 90},
        {"t30-q64-6", 30, 17174393702711641469_mpz,
         1070675878645369998848869455205552403869773154208635001001721_mpz, 90},
        {"t30-q128", 30, q128, torus_order(30, q128), 112},
        {"t6-q176", 6, 75890242894640458166026363414077195411954360650723483_mpz,
         993193335754933797118314178888153828594854512011_mpz, 70},
        {"t6-q1024", 6,
         mpz_class(
             "14119048864730642695149794793967942497493137936919969014644012656246640929161975"
             "82344104304920877361729073908882905635082641557204090545555975088470139326243036"
             "33293809435642998784554044791800749147419391451535419226934226116157193855635090"
             "306541198810673942286608696907216742982359924821777652204570178348081"),
         mpz_class(
             "14515536863919769484568017999367886187079197389689479569999297965831216971288744"
             "65400872041660217"),
         155},
    };
    return sets;
}

TorusParameters t30_parameters(const mpz_class& q, const mpz_class& l) {
    for (const TorusParameters& set : named_tori()) {
        if (set.n == 30 && set.q == q && set.l == l) return set;
    }
    const auto require = [](bool holds, const std::string& rule) {
        if (holds) return;
        throw Error(Fault::usage, "not a valid T30 set: " + rule,
                    "check the name, or use a new set", Topic::new_torus);
    };
    require(bit_length(q) >= least_q_bits && bit_length(q) <= most_q_bits,
            "q must have " + std::to_string(least_q_bits) + " to " + std::to_string(most_q_bits) +
                " bits");
    require(is_prime(q), "q must be prime");
    require(tower::suits_tower(q, 5), "q must be 2 or 5 modulo 9, and not 0, 1 or 10 modulo 11");
    require(bit_length(l) >= least_l_bits,
            "l must have at least " + std::to_string(least_l_bits) + " bits");
    const mpz_class order = torus_order(30, q);
    require(order % l == 0, "l must divide Phi_30(q)");
    require(is_prime(l), "l must be prime");
    return {.name = "t30-" + q.get_str() + (l == order ? "" : "-" + l.get_str()),
            .q = q,
            .l = l,
            .security_bits = estimate_security(q, l)};
}

std::optional<TorusParameters> find_torus(std::string_view name) {
    for (const TorusParameters& set : named_tori()) {
        if (set.name == name) return set;
    }
    if (!name.starts_with("t30-")) return std::nullopt;
    name.remove_prefix(4);
    const std::size_t dash = name.find('-');
    const std::optional<mpz_class> q = parse_decimal(name.substr(0, dash));
    if (!q) return std::nullopt;
    const std::optional<mpz_class> l =
        dash == std::string_view::npos ? torus_order(30, *q) : parse_decimal(name.substr(dash + 1));
    if (!l) return std::nullopt;
    return t30_parameters(*q, *l);
}

} // namespace pkx
