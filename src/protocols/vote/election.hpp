// What an election fixes before anyone posts: a group, a question and a roster of signing keys.
#pragma once

#include "core/error.hpp"
#include "schemes/signature.hpp"

namespace pkx::vote {

constexpr std::string_view election_type = "vote-election";

/// Every voter verifies L^2 shares.
constexpr std::size_t most_voters = 1000;
constexpr std::size_t most_question_bytes = 4 * KiB;
constexpr std::size_t most_name_bytes = 256;
[[nodiscard]] Error too_many_voters();

struct Voter {
    std::string name; ///< as the organiser gave it; it may be empty
    PublicKey key;
};

/// Voters go by their index here, and by that plus one in posts and messages.
class Election {
public:
    /// `scheme` is an elgamal one. A fresh nonce makes the election unlike any other.
    [[nodiscard]] static Election create(const Scheme& scheme, std::string_view question,
                                         std::span<const Voter> roster, Rng& rng);
    /// Validates the body and every key in it.
    Election(const Scheme& scheme, ByteView body);

    [[nodiscard]] const Scheme& scheme() const { return *scheme_; }
    [[nodiscard]] ByteView body() const { return body_; }
    /// The checksum of the election as an object. Every post and every proof is bound to it.
    [[nodiscard]] const Digest& id() const { return id_; }
    [[nodiscard]] const std::string& question() const { return question_; }
    [[nodiscard]] std::span<const Voter> roster() const { return roster_; }
    [[nodiscard]] std::size_t size() const { return roster_.size(); }
    [[nodiscard]] const Verifier& verifier(std::size_t voter) const { return *verifiers_[voter]; }

    /// A wrong-key Error if the key is not on the roster.
    [[nodiscard]] std::size_t index_of(const Fingerprint& key) const;
    /// As in "voter 2 (bob)".
    [[nodiscard]] std::string describe(std::size_t voter) const;

private:
    const Scheme* scheme_;
    Bytes body_;
    Digest id_;
    std::string question_;
    std::vector<Voter> roster_;
    std::vector<std::shared_ptr<const Verifier>> verifiers_;
};

} // namespace pkx::vote
