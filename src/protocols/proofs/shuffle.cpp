// The names are those of docs/proofs.md, but items count from zero here. Output i is input p(i).
#include "protocols/proofs/shuffle.hpp"

#include "core/long_vector.hpp"
#include "groups/ristretto255.hpp"
#include "groups/torus.hpp"
#include "protocols/proofs/check.hpp"
#include "protocols/proofs/permutation.hpp"

namespace pkx::proofs {
namespace {

using Scalars = std::vector<Scalar>;

/// The equations over whole lists, which come before one for each link of the chain.
constexpr std::size_t list_equations = 5;
/// x1 to x4.
constexpr std::size_t list_secrets = 4;

constexpr Microseconds scalar_cost(1);

template <class Make>
auto make_each(std::size_t count, Microseconds each, Progress& progress, const Make& make) {
    auto results = vector_with_room<decltype(make(0))>(count);
    results.resize(count);
    for_each_item(count, each, progress, [&](std::size_t i) { results[i] = make(i); });
    return results;
}

template <class Item>
std::vector<Item> copy_of(std::span<const Item> items) {
    auto copy = vector_with_room<Item>(items.size());
    copy.assign(items.begin(), items.end());
    return copy;
}

/// Bytes that stand for uniform scalars. In this form they can be permuted.
class WideScalars {
public:
    WideScalars(const ScalarField& field, std::size_t count, Rng& rng)
        : WideScalars(field, count, rng, field.encoded_size() + 16) {}
    /// Or for integers of `width` bytes.
    WideScalars(const ScalarField& field, std::size_t count, Rng& rng, std::size_t width)
        : field_(field), width_(width), bytes_(count * width_) {
        rng.fill(bytes_);
    }

    void permute(const Permutation& p) {
        std::vector<Movable> items;
        for (std::size_t at = 0; at < bytes_.size(); at += width_) {
            items.push_back({std::span(bytes_).subspan(at, width_)});
        }
        p.apply(items);
    }

    [[nodiscard]] Scalars reduced() const {
        return make_each(bytes_.size() / width_, scalar_cost, Progress::ignored(), [&](auto i) {
            return field_.reduce(std::span(bytes_).subspan(i * width_, width_));
        });
    }

private:
    const ScalarField& field_;
    std::size_t width_;
    SecretBytes bytes_;
};

Scalar inner_product(const ScalarField& field, const Scalars& a, const Scalars& b) {
    return fold_all(a.size(), scalar_cost, field.from_u64(0),
                    std::bind_front(&ScalarField::add, &field),
                    [&](std::size_t i) { return field.multiply(a[i], b[i]); });
}

/// Over every `stride`th base from `first`.
template <class Element>
Product<Element> powers_of(const std::vector<Element>& bases, const Scalars& exponents,
                           std::size_t first = 0, std::size_t stride = 1) {
    Product<Element> powers;
    powers.reserve(exponents.size() + 1);
    for (std::size_t i = 0; i < exponents.size(); ++i) {
        powers.push_back({bases[first + i * stride], exponents[i]});
    }
    return powers;
}

/// h, then one for each item. Nobody knows a relation among them, or a mixer could forge.
template <ProtocolGroup G>
Elements<G> mix_generators(const G& group, const Context& context, std::size_t count,
                           Progress& progress) {
    const Hash prefix = context.hash("mix-generator");
    return make_each(count + 1, group.power_cost(), progress,
                     [&](std::size_t i) { return group.hash_to_element(Hash(prefix).add(i)); });
}

template <ProtocolGroup G>
Digest mix_statement(const G& group, const Context& context, const typename G::Element& key,
                     const Ciphertexts<G>& input, const Ciphertexts<G>& output,
                     ByteView permutation_commitment) {
    Hash hash = context.hash("mix-statement");
    hash.add(input.size()).add(group.coordinates(key));
    return hash.add(input.encoding).add(output.encoding).add(permutation_commitment).digest();
}

WideScalars mix_weights(const ScalarField& field, const Digest& statement, std::size_t count) {
    Rng stream = Hash("mix-weights").add(statement).stream();
    return {field, count, stream};
}

Scalar mix_challenge(const ScalarField& field, const Digest& statement, ByteView chain,
                     ByteView commitments) {
    Rng stream = Hash("mix-challenge").add(statement).add(chain).add(commitments).stream();
    return field.random(stream);
}

/// Reports the prover's passes over the items as one.
class MeanProgress final : public Progress {
public:
    explicit MeanProgress(Progress& whole) : whole_(whole) {}
    void advance(std::uint64_t units) override {
        const std::uint64_t before = done_.fetch_add(units);
        whole_.advance((before + units) / passes - before / passes);
    }

private:
    static constexpr std::uint64_t passes = 5;
    Progress& whole_;
    std::atomic<std::uint64_t> done_ = 0;
};

template <ProtocolGroup G>
class ShuffleProver {
public:
    using Element = typename G::Element;

    ShuffleProver(const G& group, const Context& context, const Element& key, std::size_t count,
                  Rng& rng, Progress& progress)
        : group_(group), field_(group.scalars()), context_(context), key_(key), count_(count),
          rng_(rng), progress_(progress), p_(count, rng), g_(group.fixed_base(group.generator())),
          a_(group.fixed_base(key)), generators_(mix_generators(group, context, count, progress_)) {
    }

    Shuffled<G> run(const Ciphertexts<G>& input) {
        const Scalars rho = random_scalars(rng_);
        const Scalars r = random_scalars(rng_);
        Ciphertexts<G> output = reencrypt(input, rho);
        const Bytes c_list = commit_to_permutation(r);
        const Digest statement = mix_statement(group_, context_, key_, input, output, c_list);

        WideScalars weights = mix_weights(field_, statement, count_);
        const Scalar x3 = inner_product(field_, r, weights.reduced());
        weights.permute(p_);
        const Scalars v = weights.reduced();
        Scalar x1 = field_.from_u64(0);
        for (const Scalar& term : r) x1 = field_.add(x1, term);
        Scalars x{x1, field_.from_u64(0), x3, inner_product(field_, rho, v)};

        Rng coins = hedged_nonces(statement, x, rng_);
        const Chain chain = make_chain(v, coins);
        x[1] = chain.of_g.back();
        const Nonces w{WideScalars(field_, list_secrets, coins).reduced(), random_scalars(coins),
                       random_scalars(coins)};
        const Bytes k_list = links(chain);
        const Bytes t_list = commit(output, chain, w);

        const Scalar c = mix_challenge(field_, statement, k_list, t_list);
        ByteWriter proof;
        proof.blob(c_list).blob(k_list).blob(t_list);
        write_responses(proof, c, w.x, [&](std::size_t i) { return x[i]; });
        write_responses(proof, c, w.q, [&](std::size_t i) {
            return field_.subtract(chain.of_g[i + 1], field_.multiply(v[i], chain.of_g[i]));
        });
        write_responses(proof, c, w.v, [&](std::size_t i) { return v[i]; });
        return {std::move(output), to_bytes(proof.view())};
    }

private:
    /// K_i = g^of_g[i] h^of_h[i], from K_0 = h. So no link waits for the last, and all bases are
    /// fixed.
    struct Chain {
        Scalars of_g;
        Scalars of_h;
        typename G::FixedBase h;
    };

    /// One for each secret.
    struct Nonces {
        Scalars x;
        Scalars q;
        Scalars v;
    };

    [[nodiscard]] Scalars random_scalars(Rng& rng) const {
        return WideScalars(field_, count_, rng).reduced();
    }

    Ciphertexts<G> reencrypt(const Ciphertexts<G>& input, const Scalars& rho) {
        Elements<G> list = copy_of<Element>(input.elements);
        p_.apply(movables_of(list, 2));
        for_each_item(count_, group_.power_cost(), progress_, [&](std::size_t i) {
            list[2 * i] = group_.multiply(list[2 * i], group_.power(g_, rho[i]));
            list[2 * i + 1] = group_.multiply(list[2 * i + 1], group_.power(a_, rho[i]));
        });
        return Ciphertexts<G>::publish(group_, std::move(list));
    }

    /// C_p(i) = g^r_p(i) h_i
    Bytes commit_to_permutation(const Scalars& r) {
        Elements<G> list = copy_of(std::span<const Element>(generators_).subspan(1));
        p_.undo(movables_of(list, 1));
        for_each_item(count_, group_.power_cost(), progress_, [&](std::size_t j) {
            list[j] = group_.multiply(list[j], group_.power(g_, r[j]));
        });
        return publish_list(group_, list);
    }

    Chain make_chain(const Scalars& v, Rng& coins) const {
        Chain chain{random_scalars(coins), {field_.from_u64(1)}, group_.fixed_base(generators_[0])};
        chain.of_g.insert(chain.of_g.begin(), field_.from_u64(0));
        for (const Scalar& factor : v) {
            chain.of_h.push_back(field_.multiply(chain.of_h.back(), factor));
        }
        return chain;
    }

    [[nodiscard]] Element link(const Chain& chain, const Scalar& of_g, const Scalar& of_h) const {
        return group_.multiply(group_.power(g_, of_g), group_.power(chain.h, of_h));
    }

    Bytes links(const Chain& chain) {
        Elements<G> list = make_each(count_, group_.power_cost(), progress_, [&](std::size_t i) {
            return link(chain, chain.of_g[i + 1], chain.of_h[i + 1]);
        });
        return publish_list(group_, list);
    }

    /// The right side of each equation, with nonces for its secrets.
    Bytes commit(const Ciphertexts<G>& output, const Chain& chain, const Nonces& w) {
        const Element& g = group_.generator();
        const Scalar minus_w4 = field_.negate(w.x[3]);
        const std::array<Product<Element>, list_equations> sides{
            Product<Element>{{g, w.x[0]}}, Product<Element>{{g, w.x[1]}},
            with({g, w.x[2]}, powers_of(generators_, w.v, 1)),
            with({g, minus_w4}, powers_of(output.elements, w.v, 0, 2)),
            with({key_, minus_w4}, powers_of(output.elements, w.v, 1, 2))};
        auto list = vector_with_room<Element>(list_equations + count_);
        std::ranges::move(group_.products(sides), std::back_inserter(list));
        list.resize(list_equations + count_);
        for_each_item(count_, group_.power_cost(), progress_, [&](std::size_t i) {
            list[list_equations + i] =
                link(chain, field_.add(w.q[i], field_.multiply(chain.of_g[i], w.v[i])),
                     field_.multiply(chain.of_h[i], w.v[i]));
        });
        return publish_list(group_, list);
    }

    static Product<Element> with(const Power<Element>& power, Product<Element> powers) {
        powers.push_back(power);
        return powers;
    }

    template <class SecretAt>
    void write_responses(ByteWriter& proof, const Scalar& c, const Scalars& nonces,
                         const SecretAt& secret_at) const {
        const auto answer = [&](auto i) { return respond(field_, nonces[i], c, secret_at(i)); };
        for (const Scalar& z : make_each(nonces.size(), scalar_cost, Progress::ignored(), answer)) {
            publish_scalar(proof, field_, z);
        }
    }

    const G& group_;
    const ScalarField& field_;
    const Context& context_;
    const Element& key_;
    std::size_t count_;
    Rng& rng_;
    MeanProgress progress_;
    Permutation p_;
    typename G::FixedBase g_;
    typename G::FixedBase a_;
    Elements<G> generators_;
};

Scalars read_scalars(ByteReader& reader, const ScalarField& field, std::size_t count) {
    const ByteView bytes = reader.raw(count * field.encoded_size());
    return make_each(count, scalar_cost, Progress::ignored(), [&](std::size_t i) {
        ByteReader one(bytes.subspan(i * field.encoded_size()), "its proof");
        return read_scalar(one, field);
    });
}

/// T_i = g^zq_i K_(i-1)^zv_i K_i^c for each link, all in one product with random weights.
template <ProtocolGroup G>
bool chain_holds(const G& group, const typename G::Element& h, const Elements<G>& k,
                 const Elements<G>& t, const Scalar& c, const Scalars& zq, const Scalars& zv) {
    const ScalarField& field = group.scalars();
    Rng rng = Rng::system();
    const Scalars weights = WideScalars(field, k.size(), rng, sizeof(Challenge)).reduced();
    const Scalars of_k = make_each(k.size(), scalar_cost, Progress::ignored(), [&](std::size_t i) {
        const Scalar own = field.multiply(weights[i], c);
        return i + 1 == k.size() ? own : field.add(own, field.multiply(weights[i + 1], zv[i + 1]));
    });
    const Scalar of_g = inner_product(field, weights, zq);
    const Scalar of_h = field.multiply(weights[0], zv[0]);
    Product<typename G::Element> right = powers_of(k, of_k);
    right.push_back({group.generator(), of_g});
    right.push_back({h, of_h});
    return equal_vartime(group, product_vartime(group, powers_of(t, weights, list_equations)),
                         product_vartime(group, right));
}

} // namespace

template <ProtocolGroup G>
Shuffled<G> shuffle(const G& group, const Context& context, const typename G::Element& key,
                    const Ciphertexts<G>& input, Rng& rng, Progress& progress) {
    return ShuffleProver<G>(group, context, key, input.size(), rng, progress).run(input);
}

template <ProtocolGroup G>
bool verify_shuffle_vartime(const G& group, const Context& context, const typename G::Element& key,
                            const Ciphertexts<G>& input, const Ciphertexts<G>& output,
                            ByteView proof) {
    using Element = typename G::Element;
    const ScalarField& field = group.scalars();
    const std::size_t count = input.size();
    if (count == 0 || output.size() != count) return false;
    ByteReader reader(proof, "its proof");
    const ByteView c_list = reader.blob();
    const ByteView k_list = reader.blob();
    const ByteView t_list = reader.blob();
    const Scalars z = read_scalars(reader, field, list_secrets);
    const Scalars zq = read_scalars(reader, field, count);
    const Scalars zv = read_scalars(reader, field, count);
    reader.finish();
    const Elements<G> commitment = read_list(group, c_list, count);
    const Elements<G> k = read_list(group, k_list, count);
    const Elements<G> t = read_list(group, t_list, list_equations + count);

    const Digest statement = mix_statement(group, context, key, input, output, c_list);
    const Scalars u = mix_weights(field, statement, count).reduced();
    const Scalar c = mix_challenge(field, statement, k_list, t_list);
    const Elements<G> h = mix_generators(group, context, count, Progress::ignored());
    const Scalar all_u = fold_all(count, scalar_cost, field.from_u64(1),
                                  std::bind_front(&ScalarField::multiply, &field),
                                  [&](std::size_t i) -> const Scalar& { return u[i]; });

    const Element& g = group.generator();
    const auto over = [&](const Element& a, const Element& b) {
        return group.multiply(a, group.invert(b));
    };
    const auto raised = [&](const Elements<G>& bases, const Scalars& exponents, std::size_t first,
                            std::size_t stride) {
        return product_vartime(group, powers_of(bases, exponents, first, stride));
    };
    // T = base^z rest Y^c
    const auto holds = [&](std::size_t equation, const Element& y, const Power<Element>& first,
                           const Element& rest) {
        return equal_vartime(group, over(t[equation], rest),
                             product_vartime(group, {first, {y, c}}));
    };
    const Element all_c = multiply_all(group, commitment, 0, 1);
    const Scalar minus_z4 = field.negate(z[3]);
    return holds(0, over(all_c, multiply_all(group, h, 1, 1)), {g, z[0]}, group.identity()) &&
           holds(1, over(k.back(), power(group, h[0], all_u)), {g, z[1]}, group.identity()) &&
           holds(2, raised(commitment, u, 0, 1), {g, z[2]}, raised(h, zv, 1, 1)) &&
           holds(3, raised(input.elements, u, 0, 2), {g, minus_z4},
                 raised(output.elements, zv, 0, 2)) &&
           holds(4, raised(input.elements, u, 1, 2), {key, minus_z4},
                 raised(output.elements, zv, 1, 2)) &&
           chain_holds(group, h[0], k, t, c, zq, zv);
}

template Shuffled<Ristretto255> shuffle(const Ristretto255&, const Context&,
                                        const Ristretto255::Element&,
                                        const Ciphertexts<Ristretto255>&, Rng&, Progress&);
template Shuffled<Torus> shuffle(const Torus&, const Context&, const Torus::Element&,
                                 const Ciphertexts<Torus>&, Rng&, Progress&);
template bool verify_shuffle_vartime(const Ristretto255&, const Context&,
                                     const Ristretto255::Element&, const Ciphertexts<Ristretto255>&,
                                     const Ciphertexts<Ristretto255>&, ByteView);
template bool verify_shuffle_vartime(const Torus&, const Context&, const Torus::Element&,
                                     const Ciphertexts<Torus>&, const Ciphertexts<Torus>&,
                                     ByteView);

} // namespace pkx::proofs
