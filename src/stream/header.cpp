#include "stream/header.hpp"

#include "core/parallel.hpp"

#include <atomic>
#include <map>

namespace pkx {
namespace {

constexpr std::size_t wrap_tag_size = 16;
constexpr std::size_t wrapped_key_size = wrap_tag_size + FileKey::size;
constexpr std::size_t length_size = sizeof(std::uint32_t);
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

/// Tries every wrap of a stanza with its key, and does not reveal which one opened.
std::optional<FileKey> unwrap_stanza(const Stanza& stanza, std::span<const SharedKey> keys) {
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

void require_wraps(const Stanza& stanza, std::size_t count) {
    const auto fits = [](const Wrap& each) { return each.wrapped_key.size() == wrapped_key_size; };
    if (stanza.wraps.size() != count || !std::ranges::all_of(stanza.wraps, fits)) {
        throw damaged("a stanza has the wrong shape for " + stanza.scheme);
    }
}

void require_few_enough(const SchemeInfo& scheme, std::size_t recipients) {
    if (recipients <= scheme.most_recipients) return;
    throw Error(Fault::bad_input,
                "the file is past the limit of " + std::to_string(scheme.most_recipients) +
                    " recipients of " + scheme.name,
                "encrypt a copy for each smaller group");
}

std::optional<FileKey> try_stanzas(const Decapsulator& key, std::span<const Stanza* const> trial) {
    const std::size_t wraps = key.scheme().info().encapsulations;
    std::vector<ByteView> ciphertexts;
    for (const Stanza* stanza : trial) {
        for (const Wrap& each : stanza->wraps) ciphertexts.emplace_back(each.encapsulation);
    }
    const std::vector<SharedKey> keys = key.decapsulate(ciphertexts);
    for (std::size_t i = 0; i < trial.size(); ++i) {
        auto file_key = unwrap_stanza(*trial[i], std::span(keys).subspan(i * wraps, wraps));
        if (file_key) return file_key;
    }
    return std::nullopt;
}

std::size_t stanza_size(std::string_view scheme, std::size_t wraps, std::size_t encapsulation) {
    return 2 * length_size + scheme.size() +
           wraps * (2 * length_size + encapsulation + wrapped_key_size);
}

} // namespace

Error too_many_recipients() {
    return {Fault::bad_input, "the file is past the limit of 1,024 recipients",
            "encrypt a copy for each smaller group"};
}

Header::Header(const FileKey& file_key, std::span<const Encapsulator> recipients, Rng& rng,
               const PassphraseKey* passphrase)
    : stanzas_(recipients.size()) {
    std::size_t size = length_size;
    if (passphrase != nullptr) {
        ByteWriter parameters;
        passphrase->parameters.write(parameters);
        stanzas_.push_back({std::string(passphrase_scheme),
                            {{to_bytes(parameters.view()), wrap(passphrase->key, file_key)}}});
        size += stanza_size(passphrase_scheme, 1, parameters.view().size());
    }
    if (stanzas_.size() > most_recipients) throw too_many_recipients();
    std::vector<Rng> coins;
    std::map<const SchemeInfo*, std::size_t> counts;
    for (const Encapsulator& recipient : recipients) {
        const SchemeInfo& info = recipient.key().scheme().info();
        size += stanza_size(info.name, info.encapsulations, info.ciphertext_bytes);
        require_few_enough(info, ++counts[&info]);
        coins.push_back(rng.fork());
    }
    if (size > most_header_bytes) {
        throw Error(Fault::bad_input, "the header would be past the limit of 16 MiB",
                    "encrypt a copy for each smaller group of recipients");
    }
    parallel_for(recipients.size(), Microseconds(200), [&](std::size_t i) {
        const SchemeInfo& info = recipients[i].key().scheme().info();
        stanzas_[i].scheme = info.name;
        for (Encapsulation& each : recipients[i].encapsulate(info.encapsulations, coins[i])) {
            stanzas_[i].wraps.push_back({std::move(each.ciphertext), wrap(each.key, file_key)});
        }
    });
}

Header::Header(ByteReader& reader) {
    constexpr std::size_t most_wraps = 8;
    const std::size_t count = reader.u32();
    if (count > most_recipients) throw too_many_recipients();
    if (count == 0) throw damaged("the header has no recipient");
    stanzas_.resize(count);
    for (Stanza& stanza : stanzas_) {
        stanza.scheme = reader.text();
        const std::size_t wraps = reader.u32();
        if (wraps > most_wraps) throw damaged("a stanza is past the limit of 8 wraps");
        for (std::size_t i = 0; i < wraps; ++i) {
            stanza.wraps.push_back({to_bytes(reader.blob()), to_bytes(reader.blob())});
        }
    }
    if (stanzas_of(passphrase_scheme).size() > 1) {
        throw damaged("the header is past the limit of one passphrase stanza");
    }
}

Header Header::decode(ByteView bytes) {
    ByteReader reader(bytes, "the header");
    Header header(reader);
    reader.finish();
    return header;
}

SecretBytes Header::encode() const {
    ByteWriter writer;
    writer.count(stanzas_.size());
    for (const Stanza& stanza : stanzas_) {
        writer.text(stanza.scheme).count(stanza.wraps.size());
        for (const Wrap& each : stanza.wraps)
            writer.blob(each.encapsulation).blob(each.wrapped_key);
    }
    return writer.take();
}

std::vector<const Stanza*> Header::stanzas_of(std::string_view scheme) const {
    std::vector<const Stanza*> found;
    for (const Stanza& stanza : stanzas_) {
        if (stanza.scheme == scheme) found.push_back(&stanza);
    }
    return found;
}

bool Header::has_scheme(std::string_view scheme) const {
    return !stanzas_of(scheme).empty();
}

std::optional<Argon2Parameters> Header::passphrase_parameters() const {
    const auto found = stanzas_of(passphrase_scheme);
    if (found.empty()) return std::nullopt;
    require_wraps(*found[0], 1);
    ByteReader reader(found[0]->wraps[0].encapsulation, "the passphrase stanza");
    const Argon2Parameters parameters = Argon2Parameters::read(reader);
    reader.finish();
    return parameters;
}

std::optional<FileKey> Header::unwrap(const PassphraseKey& key) const {
    if (passphrase_parameters() != key.parameters) return std::nullopt;
    return unwrap_stanza(*stanzas_of(passphrase_scheme)[0], {&key.key, 1});
}

std::optional<FileKey> Header::unwrap(const Decapsulator& key) const {
    const std::vector<const Stanza*> candidates = stanzas_of(key.scheme().name());
    require_few_enough(key.scheme().info(), candidates.size());
    for (const Stanza* each : candidates) require_wraps(*each, key.scheme().info().encapsulations);

    std::vector<std::optional<FileKey>> results(
        divide_rounding_up(candidates.size(), stanzas_per_trial));
    std::atomic<std::size_t> opened = results.size();
    parallel_for(results.size(), Microseconds(1000), [&](std::size_t i) {
        if (i > opened) return;
        const auto rest = std::span(candidates).subspan(i * stanzas_per_trial);
        results[i] = try_stanzas(key, rest.first(std::min(stanzas_per_trial, rest.size())));
        if (results[i]) opened = i;
    });
    for (auto& result : results) {
        if (result) return std::move(result);
    }
    return std::nullopt;
}

} // namespace pkx
