#include "stream/key_wrap.hpp"

#include "core/parallel.hpp"

#include <atomic>

namespace pkx {
namespace {

constexpr std::size_t wrap_tag_size = 16;
constexpr std::size_t wrapped_key_size = wrap_tag_size + FileKey::size;
/// Enough to fill a scheme's SIMD lanes; few enough that an early match saves most of the work.
constexpr std::size_t stanzas_per_trial = 8;

// The wrap is synthetic-IV: the tag is a hash of both keys, and selects the pad. So one passphrase
// key can serve many files, and checking a wrap takes no branch, as a library's AEAD would.
Digest wrap_tag(const SharedKey& key, const FileKey& file_key) {
    return Hash("wrap-tag").add(key.view()).add(file_key.view()).digest();
}

FileKey apply_pad(const SharedKey& key, ByteView tag, ByteView input) {
    auto output = Hash("wrap-pad").add(key.view()).add(tag).key<FileKey>();
    for (std::size_t i = 0; i < FileKey::size; ++i) output.mutable_view()[i] ^= input[i];
    return output;
}

Bytes wrap(const SharedKey& key, const FileKey& file_key) {
    Bytes wrapped = to_bytes(ByteView(wrap_tag(key, file_key)).first(wrap_tag_size));
    append(wrapped, apply_pad(key, wrapped, file_key.view()).view());
    ct::declassify(wrapped); // it is written to the header
    return wrapped;
}

std::optional<FileKey> try_stanzas(const Decapsulator& key, std::span<const Stanza* const> trial) {
    const std::size_t wraps = key.scheme().info().encapsulations;
    std::vector<ByteView> ciphertexts;
    for (const Stanza* stanza : trial) {
        for (const Wrap& each : stanza->wraps) ciphertexts.emplace_back(each.encapsulation);
    }
    const std::vector<SharedKey> keys = key.decapsulate(ciphertexts);
    for (std::size_t i = 0; i < trial.size(); ++i) {
        auto file_key = open_stanza(*trial[i], std::span(keys).subspan(i * wraps, wraps));
        if (file_key) return file_key;
    }
    return std::nullopt;
}

} // namespace

Stanza make_stanza(std::string_view scheme, std::span<const Encapsulation> sent,
                   const FileKey& file_key) {
    Stanza stanza{std::string(scheme)};
    for (const Encapsulation& each : sent) {
        stanza.wraps.push_back({each.ciphertext, wrap(each.key, file_key)});
    }
    return stanza;
}

Stanza make_stanza(const Encapsulator& recipient, const FileKey& file_key, Rng& rng) {
    const SchemeInfo& scheme = recipient.key().scheme().info();
    return make_stanza(scheme.name, recipient.encapsulate(scheme.encapsulations, rng), file_key);
}

std::size_t stanza_size(const SchemeInfo& scheme) {
    constexpr std::size_t two_lengths = 2 * sizeof(std::uint32_t);
    return two_lengths + scheme.name.size() +
           scheme.encapsulations * (two_lengths + scheme.ciphertext_bytes + wrapped_key_size);
}

void require_wraps(const Stanza& stanza, std::size_t count) {
    const auto fits = [](const Wrap& each) { return each.wrapped_key.size() == wrapped_key_size; };
    if (stanza.wraps.size() != count || !std::ranges::all_of(stanza.wraps, fits)) {
        throw damaged("a stanza has the wrong shape for " + stanza.scheme);
    }
}

std::optional<FileKey> open_stanza(const Stanza& stanza, std::span<const SharedKey> keys) {
    require_wraps(stanza, keys.size());
    FileKey file_key;
    ct::Mask found = ct::Mask::no();
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const ByteView wrapped = stanza.wraps[i].wrapped_key;
        const ByteView tag = wrapped.first(wrap_tag_size);
        const FileKey candidate = apply_pad(keys[i], tag, wrapped.subspan(wrap_tag_size));
        const ct::Mask opens =
            ct::equal(tag, ByteView(wrap_tag(keys[i], candidate)).first(wrap_tag_size));
        ct::copy_if(opens, file_key.mutable_view(), candidate.view());
        found |= opens;
    }
    // Whether a file opens is plain to anyone who watches.
    return ct::declassify(found) ? std::optional(std::move(file_key)) : std::nullopt;
}

std::optional<FileKey> unwrap_file_key(const Header& header, const Decapsulator& key,
                                       Progress& progress) {
    const SchemeInfo& scheme = key.scheme().info();
    const std::vector<const Stanza*> candidates = header.stanzas_of(scheme.name);
    if (candidates.size() > scheme.most_recipients) {
        throw too_many_recipients(scheme.most_recipients, scheme.name);
    }
    for (const Stanza* each : candidates) require_wraps(*each, scheme.encapsulations);

    std::vector<std::optional<FileKey>> results(
        divide_rounding_up(candidates.size(), stanzas_per_trial));
    std::atomic<std::size_t> opened = results.size();
    parallel_for(results.size(), Microseconds(1000), [&](std::size_t i) {
        if (i > opened) return;
        const auto rest = std::span(candidates).subspan(i * stanzas_per_trial);
        const auto trial = rest.first(std::min(stanzas_per_trial, rest.size()));
        results[i] = try_stanzas(key, trial);
        if (results[i]) opened = i;
        progress.advance(trial.size());
    });
    for (auto& result : results) {
        if (result) return std::move(result);
    }
    return std::nullopt;
}

} // namespace pkx
