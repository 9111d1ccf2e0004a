// The recipients of a file, within the limits of one header.
#pragma once

#include "containers/recipient.hpp"

#include <functional>
#include <map>

namespace pkx {

/// pkx forgives untidy armor, and lets a key that resists quantum computers stand beside one that
/// does not. age does neither.
enum class Rules { pkx, age };

class RecipientList {
public:
    /// A key that is there already counts once.
    void add(std::unique_ptr<Recipient> recipient);

    [[nodiscard]] const Recipients& members() const { return members_; }
    /// Each member's holder, from 1. Spellings of one key, such as an xwing key and its SSH half,
    /// have the same holder.
    [[nodiscard]] std::vector<std::uint32_t> holders() const;
    /// Those among the holders whose stanzas `identity` opens.
    [[nodiscard]] std::set<std::uint32_t> holders_opened_by(const Identity& identity) const;
    /// Whether anyone was named by an age or SSH key, and so may have only age.
    [[nodiscard]] bool wants_age() const { return wants_age_; }

    /// Refuses a list that the container cannot hold, and then asks for any passphrase.
    void prepare(Container container) const;
    [[nodiscard]] Header wrap_for_pkx(const FileKey& key, Rng& rng) const;
    /// With a key of its own for each member.
    [[nodiscard]] Header wrap_for_pkx(const std::function<const FileKey&(std::size_t)>& key_of,
                                      Rng& rng) const;
    [[nodiscard]] age::Stanzas wrap_for_age(const age::FileKey& key, Rules rules, Rng& rng) const;

private:
    Recipients members_;
    std::set<std::string> ids_;
    std::map<std::string, std::size_t> count_by_kind_;
    std::size_t header_bytes_ = sizeof(std::uint32_t);
    bool wants_age_ = false;
};

} // namespace pkx
