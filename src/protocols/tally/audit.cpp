#include "protocols/tally/audit.hpp"

#include "protocols/proofs/knowledge.hpp"
#include "protocols/proofs/shuffle.hpp"
#include "schemes/elgamal/keys.hpp"
#include "schemes/signature.hpp"

namespace pkx::tally {
namespace {

/// Lists are decoded, checked and summed about this many ciphertexts at a time, which bounds the
/// memory that a sum takes.
constexpr std::size_t batch_ciphertexts = std::size_t{1} << 17;
/// Shorter lists share the cores; a longer one has them all.
constexpr std::size_t least_long_list = 256;

Error false_step(const std::string& cause) {
    return {Fault::bad_input, cause,
            "do not use it: get an intact copy, or have whoever made it make it again"};
}

/// Tells one ciphertext from every other by its d.
struct Mark {
    std::array<std::uint64_t, 4> d; ///< its digest, in words that are quick to compare
    std::uint32_t step;
    std::uint32_t index;
};

template <ProtocolGroup G>
class Auditor {
public:
    using List = proofs::Ciphertexts<G>;

    Auditor(const G& group, std::span<const Transcript> transcripts, Wanted wanted,
            Progress& progress)
        : group_(group), wanted_(wanted), progress_(progress) {
        for (const Transcript& transcript : transcripts) {
            if (transcript.key) key_ = elgamal::public_element(group, *transcript.key, Use::tally);
            for (const Step& step : transcript.steps) add_node(step);
        }
        for (const std::size_t root : roots_) nodes_[root].wanted = wanted;
    }

    List run() {
        std::vector<std::size_t> leaves;
        for (std::size_t i = 0; i < nodes_.size(); ++i) {
            if (!nodes_[i].step->is_derived()) leaves.push_back(i);
        }
        for (std::span<const std::size_t> rest = leaves; !rest.empty();) {
            std::size_t size = 0;
            for (std::size_t count = 0; size < rest.size() && count < batch_ciphertexts; ++size) {
                count += nodes_[rest[size]].step->list.count;
            }
            take_leaves(rest.first(size));
            rest = rest.subspan(size);
        }
        require_distinct(leaves);
        for (std::size_t i = 0; i < nodes_.size(); ++i) {
            if (nodes_[i].step->is_derived()) concerning(nodes_[i].step->name, [&] { derive(i); });
        }
        // An unproved list could be another transcript's result.
        if (roots_.size() > 1 && leaves != roots_) require_distinct(roots_);
        return gather(roots_, wanted_);
    }

private:
    struct Node {
        const Step* step;
        std::vector<std::size_t> inputs;
        Wanted wanted = Wanted::sum; ///< by whatever takes it
        List value;
        std::vector<Mark> marks;
    };

    void add_node(const Step& step) {
        const auto first = roots_.end() - static_cast<std::ptrdiff_t>(step.inputs);
        nodes_.push_back({&step, {first, roots_.end()}});
        roots_.erase(first, roots_.end());
        roots_.push_back(nodes_.size() - 1);
        if (step.origin != Origin::mix) return;
        for (const std::size_t input : nodes_.back().inputs) nodes_[input].wanted = Wanted::list;
    }

    /// The signature comes first, so that nobody is blamed for what another changed.
    [[nodiscard]] List open(const Node& node) const {
        const Step& step = *node.step;
        std::vector<const Step*> taken;
        for (const std::size_t input : node.inputs) taken.push_back(nodes_[input].step);
        if (step.signer && !Verifier(*step.signer).verify(step.digest(taken), step.signature)) {
            throw false_step("its signature is false, so it is not as that key's holder made it");
        }
        return List::read(group_, step.list.elements, step.list.count);
    }

    /// Takes the marks and the sum, where they are needed.
    void note(std::size_t index, const List& list) {
        Node& node = nodes_[index];
        if (!node.step->is_derived() || std::ranges::binary_search(roots_, index)) {
            node.marks.resize(list.size());
            for_each_item(list.size(), Microseconds(0.05), Progress::ignored(), [&](std::size_t i) {
                node.marks[i] = {std::bit_cast<decltype(Mark::d)>(digest_of_d(list, i)),
                                 static_cast<std::uint32_t>(index), static_cast<std::uint32_t>(i)};
            });
        }
        if (node.wanted == Wanted::sum) node.value = {sum_of(list.elements)};
        progress_.advance(node.step->list.count);
    }

    void keep(std::size_t index, List list) {
        if (nodes_[index].wanted == Wanted::list) nodes_[index].value = std::move(list);
    }

    [[nodiscard]] Digest digest_of_d(const List& list, std::size_t i) const {
        if constexpr (G::has_plain_lists) {
            return leaf_digest(
                ByteView(list.encoding).subspan(group_.list_size(2 * i), group_.list_size(1)));
        }
        return leaf_digest(group_.coordinates(list.d(i)));
    }

    [[nodiscard]] Elements<G> sum_of(const Elements<G>& list) const {
        return {multiply_all(group_, list, 0, 2), multiply_all(group_, list, 1, 2)};
    }

    void take_leaves(std::span<const std::size_t> leaves) {
        std::vector<proofs::Check<G>> checks(leaves.size());
        std::vector<List> lists(leaves.size()); // the checks borrow from them
        const auto step_at = [&](std::size_t i) -> const Step& { return *nodes_[leaves[i]].step; };
        const auto take = [&](std::size_t i) {
            const Step& step = step_at(i);
            concerning(step.name, [&] {
                const List& list = lists[i] = open(nodes_[leaves[i]]);
                if (step.origin == Origin::contribution) {
                    checks[i] = proofs::check_knowledge(group_, step.context(), list, step.proof);
                }
                note(leaves[i], list);
            });
        };
        const auto is_long = [&](std::size_t i) {
            return step_at(i).list.count >= least_long_list;
        };
        parallel_for(leaves.size(), group_.power_cost(), [&](std::size_t i) {
            if (!is_long(i)) take(i);
        });
        for (std::size_t i = 0; i < leaves.size(); ++i) {
            if (is_long(i)) take(i);
        }
        const std::vector<std::size_t> failures = proofs::failures_vartime(group_, checks);
        if (!failures.empty()) {
            throw false_step("its proof of knowledge is false: it was altered, or made from the "
                             "ciphertexts of others")
                .about(step_at(failures.front()).name);
        }
        // A list that is not kept is wiped, which takes time too.
        parallel_for(leaves.size(), Microseconds(1),
                     [&](std::size_t i) { keep(leaves[i], std::move(lists[i])); });
    }

    void derive(std::size_t index) {
        const Node& node = nodes_[index];
        const Step& step = *node.step;
        List list = open(node);
        if (step.origin == Origin::mix) {
            require_shuffle(step, gather(node.inputs, Wanted::list), list);
        } else if (list.size() != 1 || list.encoding != gather(node.inputs, Wanted::sum).encoding) {
            throw false_step("it is not the sum of its inputs");
        }
        note(index, list);
        keep(index, std::move(list));
    }

    void require_shuffle(const Step& step, const List& input, const List& output) const {
        if (input.size() != output.size()) {
            throw false_step("it takes " + std::to_string(input.size()) + " values and gives " +
                             std::to_string(output.size()));
        }
        if (!proofs::verify_shuffle_vartime(group_, step.context(), key_, input, output,
                                            step.proof)) {
            throw false_step("its proof of shuffle is false, so values may have been replaced");
        }
    }

    /// Takes the nodes' values.
    List gather(std::span<const std::size_t> indices, Wanted wanted) {
        List all = std::move(nodes_[indices.front()].value);
        for (const std::size_t index : indices.subspan(1)) {
            List part = std::move(nodes_[index].value);
            std::ranges::move(part.elements, std::back_inserter(all.elements));
            append(all.encoding, part.encoding);
        }
        if (wanted == Wanted::sum) return List::publish(group_, sum_of(all.elements));
        if (indices.size() == 1 || G::has_plain_lists) return all;
        return List::publish(group_, std::move(all.elements));
    }

    void require_distinct(std::span<const std::size_t> indices) const {
        // Equal marks fall in one share. Their number is fixed, so that the error is too.
        constexpr std::size_t shares = 8;
        std::size_t count = 0;
        for (const std::size_t index : indices) count += nodes_[index].marks.size();
        const Microseconds each(0.1 * static_cast<double>(count) / shares);
        parallel_for(shares, each, [&](std::size_t share) {
            std::vector<Mark> marks;
            for (const std::size_t index : indices) {
                std::ranges::copy_if(nodes_[index].marks, std::back_inserter(marks),
                                     [&](const Mark& mark) { return mark.d[0] % shares == share; });
            }
            reject_repeats(std::move(marks));
        });
    }

    void reject_repeats(std::vector<Mark> marks) const {
        std::ranges::sort(marks, {}, [](const Mark& m) { return std::tie(m.d, m.step, m.index); });
        const auto first = std::ranges::adjacent_find(marks, {}, &Mark::d);
        if (first == marks.end()) return;
        const auto place = [&](const Mark& mark) {
            return "ciphertext " + std::to_string(mark.index + 1) + " of " +
                   nodes_[mark.step].step->name;
        };
        throw Error(Fault::bad_input, place(first[1]) + " repeats " + place(first[0]),
                    "give each list once, alone or within one transcript: a copy would count "
                    "twice, and could reveal the original");
    }

    const G& group_;
    Wanted wanted_;
    Progress& progress_;
    typename G::Element key_;
    std::vector<Node> nodes_;
    std::vector<std::size_t> roots_; ///< the nodes that no step takes, in order
};

} // namespace

template <ProtocolGroup G>
proofs::Ciphertexts<G> audit(const G& group, std::span<const Transcript> transcripts, Wanted wanted,
                             Progress& progress) {
    return Auditor<G>(group, transcripts, wanted, progress).run();
}

template proofs::Ciphertexts<Ristretto255> audit(const Ristretto255&, std::span<const Transcript>,
                                                 Wanted, Progress&);
template proofs::Ciphertexts<Torus> audit(const Torus&, std::span<const Transcript>, Wanted,
                                          Progress&);

} // namespace pkx::tally
