// A payload: a plaintext sealed in chunks, on all cores and in constant memory.
#pragma once

#include "core/peek_source.hpp"
#include "core/progress.hpp"
#include "stream/chunk_coder.hpp"
#include "stream/pipeline.hpp"

namespace pkx {

class PublicKey;

void encrypt_payload(const PayloadCipher& cipher, Source& plaintext, Sink& out,
                     Progress& progress = Progress::ignored());

/// Only authenticated bytes leave it, and all that come before any damage do. One of the methods
/// that give plaintext may be called, once.
class PayloadReader {
public:
    /// `position` is where the chunks start in their file, for error messages.
    PayloadReader(std::unique_ptr<const PayloadCipher> cipher, Source& chunks,
                  std::uint64_t position)
        : cipher_(std::move(cipher)), source_(chunks), position_(position) {}
    virtual ~PayloadReader() = default;

    /// The key whose signature covers each byte that is released; null if it is not signed.
    [[nodiscard]] virtual const PublicKey* sender() { return nullptr; }

    /// The same, but also null if the chunk that holds the key is lost.
    [[nodiscard]] const PublicKey* surviving_sender();

    /// With random access it reads only the chunks that the range needs. A range is clipped at the
    /// plaintext's end; one that starts beyond it is a usage Error.
    void decrypt(Sink& out, ByteRange range = {}, Progress& progress = Progress::ignored());

    /// Writes the same plaintext under another cipher, which may chunk it differently.
    virtual void reencrypt(const PayloadCipher& to, Sink& out,
                           Progress& progress = Progress::ignored());

    /// The plaintext, opened by whichever thread reads it.
    [[nodiscard]] std::unique_ptr<Source> plaintext();

    /// Goes on past any damage. With `signers`, it keeps only what one of them signed.
    [[nodiscard]] Salvaged salvage(Sink& out, const std::vector<PublicKey>* signers = nullptr,
                                   Progress& progress = Progress::ignored());

protected:
    /// What is released as a whole: a chunk, unless something more covers several.
    struct Unit {
        std::size_t size;
        std::size_t sealed_size;
        std::size_t preamble = 0; ///< bytes at the start of the first that are not plaintext
    };
    [[nodiscard]] virtual Unit unit() const;

    /// As ChunkCoder's, but on a batch of units. sender() has been called.
    virtual void open(const ChunkCoder& coder, const Batch& batch, MutableByteView out,
                      const ChunkCoder::OnOpened& on_opened) const;
    using Salvager = std::function<Salvaged(const ChunkCoder&, const Batch&, MutableByteView)>;
    [[nodiscard]] virtual Salvager salvager(const std::vector<PublicKey>* signers);

    [[nodiscard]] const PayloadCipher& cipher() const { return *cipher_; }
    [[nodiscard]] PeekSource& chunks() { return source_; }
    [[nodiscard]] std::uint64_t position() const { return position_; }

private:
    class Plaintext;
    [[nodiscard]] Pipeline pipeline(std::function<Transform()> make_transform) const;

    std::unique_ptr<const PayloadCipher> cipher_;
    PeekSource source_;
    std::uint64_t position_;
};

} // namespace pkx
