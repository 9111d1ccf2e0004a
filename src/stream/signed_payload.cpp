#include "stream/signed_payload.hpp"

namespace pkx {
namespace {

constexpr Chunking chunks_of_segment = cobblestone::chunking;
/// A segment and its signature fill this many chunks exactly, so each thread seals its own. The
/// last segment is the one that is short, and may be empty.
constexpr std::size_t chunks_per_segment = 16;
constexpr std::size_t signed_segment_size = chunks_per_segment * chunks_of_segment.size;
constexpr std::size_t sealed_segment_size = chunks_per_segment * chunks_of_segment.sealed_size();
static_assert(signed_segment_size == batch_size);

/// The bytes are hashed, and not their tags, which a recipient can make collide.
Digest segment_message(Hash binding, const Batch& place, ByteView segment) {
    return binding.add(place.first_unit)
        .add(std::uint64_t{place.last})
        .add(leaf_digest(segment))
        .digest();
}

class SignedReader final : public PayloadReader {
public:
    SignedReader(std::unique_ptr<const PayloadCipher> cipher, const Hash& binding,
                 const Scheme& scheme, Source& chunks, std::uint64_t position)
        : PayloadReader(std::move(cipher), chunks, position), binding_(binding), scheme_(scheme),
          signature_size_(scheme.info().signature_bytes) {}

    [[nodiscard]] const PublicKey* sender() override {
        if (!sender_) {
            PublicKey key = read_sender();
            verifiers_.emplace_back(key);
            sender_ = std::move(key);
        }
        return &*sender_;
    }

    void reencrypt(const PayloadCipher& to, Sink& out, Progress& progress) override {
        encrypt_payload(to, *plaintext(), out, progress);
    }

private:
    [[nodiscard]] Unit unit() const override {
        return {signed_segment_size - signature_size_, sealed_segment_size,
                scheme_.info().public_key_bytes};
    }

    PublicKey read_sender() {
        const ByteView chunk = bytes_of(chunks().peek(chunks_of_segment.sealed_size()));
        SecretBytes plain(chunk.size() + 1);
        ChunkCoder(cipher()).open(0, chunk, chunk.size() < chunks_of_segment.sealed_size(),
                                  position(), plain, [](std::size_t) {});
        if (chunk.size() < unit().preamble + signature_size_ + Aead::tag_size) throw forged(0);
        return {scheme_, Buffer(ByteView(plain).first(unit().preamble))};
    }

    [[nodiscard]] Error forged(std::uint64_t segment) const {
        return {Fault::bad_input,
                "the signature of the part at offset " +
                    std::to_string(position() + segment * sealed_segment_size) +
                    " is forged: someone who has the file's key altered it",
                "do not trust this file; ask its sender for it again"};
    }

    /// `opened` is a segment and its signature.
    [[nodiscard]] bool is_signed(const Batch& place, ByteView opened) const {
        if (opened.size() < signature_size_) return false;
        const Digest message =
            segment_message(binding_, place, opened.first(opened.size() - signature_size_));
        return std::ranges::any_of(verifiers_, [&](const Verifier& verifier) {
            return verifier.verify(message, opened.last(signature_size_));
        });
    }

    void open(const ChunkCoder& coder, const Batch& batch, MutableByteView out,
              const ChunkCoder::OnOpened& on_opened) const override {
        if (batch.input.empty() && !batch.last) return;
        std::size_t size = 0;
        coder.open(batch.first_unit * chunks_per_segment, batch.input, batch.last, position(), out,
                   [&](std::size_t opened) { size = opened; });
        if (!is_signed(batch, out.first(size))) throw forged(batch.first_unit);
        on_opened(size - signature_size_);
    }

    /// A segment that lacks a chunk cannot be verified. Its other chunks are as good as those of an
    /// unsigned file, so they are kept unless a signer is required.
    [[nodiscard]] Salvager salvager(const std::vector<PublicKey>* signers) override {
        if (signers != nullptr) {
            verifiers_.clear();
            for (const PublicKey& key : *signers) {
                if (&key.scheme() == &scheme_) verifiers_.emplace_back(key);
            }
        } else {
            std::ignore = surviving_sender();
        }
        return [this, needs_proof = signers != nullptr](const ChunkCoder& coder, const Batch& batch,
                                                        MutableByteView out) {
            Salvaged part =
                coder.salvage(batch.first_unit * chunks_per_segment, batch.input, batch.last, out);
            const MutableByteView opened = out.first(part.size);
            const bool can_verify = part.is_whole() && !verifiers_.empty();
            if (can_verify ? !is_signed(batch, opened) : needs_proof) {
                std::ranges::fill(opened, 0);
                part = {part.size, {{0, part.size}}, batch.last};
            }
            part.size -= std::min<std::uint64_t>(part.size, signature_size_);
            return part;
        };
    }

    Hash binding_;
    const Scheme& scheme_;
    std::size_t signature_size_;
    std::optional<PublicKey> sender_;
    std::vector<Verifier> verifiers_;
};

} // namespace

Hash segment_binding(const FileKey& key, const Digest& context, const cobblestone::Cipher& cipher) {
    // Without the secret part, anyone could test a guess at a segment against its signature.
    const auto secret = Hash("segment-binding").add(key.view()).key<Seed>();
    return Hash("signed-segment").add(context).add(cipher.commitment()).add(secret.view());
}

void encrypt_signed_payload(const PayloadCipher& cipher, const Hash& binding,
                            const Signatory& sender, Source& plaintext, Sink& out, Rng& rng,
                            Progress& progress) {
    const std::size_t signature_size = sender.key.scheme().info().signature_bytes;
    const Hash coins = Hash("segment-coins").add(rng.draw<Seed>().view());
    const auto make_transform = [&]() -> Transform {
        return [&, coder = ChunkCoder(cipher)](const Batch& batch, BatchOutput& output) {
            // Only the chunks that the signature reaches into need be copied.
            const std::size_t whole = batch.input.size() / chunks_of_segment.size;
            const ByteView head = batch.input.first(whole * chunks_of_segment.size);
            SecretBytes tail;
            tail.reserve(batch.input.size() - head.size() + signature_size);
            append(tail, batch.input.subspan(head.size()));
            Rng own_coins = Hash(coins).add(batch.first_unit).stream();
            append(tail,
                   sender.signer.sign(segment_message(binding, batch, batch.input), own_coins));

            const std::uint64_t first = batch.first_unit * chunks_per_segment;
            std::size_t size = coder.seal(first, head, false, output.space).size();
            size += coder.seal(first + whole, tail, batch.last, output.space.subspan(size)).size();
            output.ready = output.space.first(size);
        };
    };
    const Pipeline pipeline{.unit_size = signed_segment_size - signature_size,
                            .units_per_batch = 1,
                            .growth = signature_size + chunks_of_segment.growth(),
                            .make_transform = make_transform};
    PeekSource with_key(plaintext, sender.key.bytes());
    pipeline.run(with_key, out, progress);
}

std::unique_ptr<PayloadReader> read_signed_payload(std::unique_ptr<const PayloadCipher> cipher,
                                                   const Hash& binding, const Scheme& scheme,
                                                   Source& chunks, std::uint64_t position) {
    const SchemeInfo& info = scheme.info();
    if (!info.serves(Use::sign) ||
        info.public_key_bytes + info.signature_bytes > chunks_of_segment.size) {
        throw damaged("it claims a signature by a key of " + info.name + ", which cannot make one");
    }
    return std::make_unique<SignedReader>(std::move(cipher), binding, scheme, chunks, position);
}

} // namespace pkx
