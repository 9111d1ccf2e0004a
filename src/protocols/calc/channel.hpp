// Checksummed, numbered messages between two of the three parties. Keeping a link secret and
// authentic is the transport's job.
#pragma once

#include "core/error.hpp"
#include "core/io.hpp"
#include "core/progress.hpp"

#include <chrono>

namespace pkx::calc {

constexpr std::size_t most_message_bytes = 32 * MiB;

enum class Message : std::uint8_t {
    failure,
    progress,
    open,
    table,
    challenge,
    request,
    result_header,
    openings,
    corrections,
    results,
    to_arithmetic,
    raise_degree,
    to_stored,
    converted,
    done,
    paused,
    tags,
    choices,
};

class Channel {
public:
    /// `peer` is for errors, as in "the owner". Each side may send progress while the other is
    /// sending too, so a write that has to wait must keep taking in what arrives.
    Channel(Source& in, Sink& out, std::string peer) : in_(in), out_(out), peer_(std::move(peer)) {}

    void send(Message kind, ByteView body);
    /// Passes an Error on, if the peer is still there to hear it.
    void send_failure(const Error& error) noexcept;

    struct Received {
        Message kind;
        ByteView body; ///< valid until the next is received
    };
    /// Skips progress and pauses, and throws the peer's failure.
    [[nodiscard]] Received receive();
    [[nodiscard]] ByteView receive(Message kind);
    [[nodiscard]] ByteView receive(Message kind, std::size_t size);

    /// Tells the peer, at most twice a second, how many rows are done, so that it keeps waiting.
    void keep_alive(std::uint64_t rows);
    /// Accepts the peer's progress, which must rise and stay within `rows`.
    void expect_rows(std::uint64_t rows, Progress& progress = Progress::ignored());

    /// Tells the peer, at most twice a second, that the work waits for whoever reads its results.
    void send_paused() noexcept;
    /// Accepts that from the peer, for as long as it likes. Only the party that asked for the work
    /// may hold it up, so no server can keep the owner waiting.
    void allow_pauses() { peer_may_pause_ = true; }

    /// While it lives, `other` hears that the work is paused whenever `slow` has to wait.
    class PauseRelay {
    public:
        PauseRelay(Channel& slow, Channel& other) : slow_(slow) { slow.held_up_ = &other; }
        PauseRelay(const PauseRelay&) = delete;
        ~PauseRelay() { slow_.held_up_ = nullptr; }

    private:
        Channel& slow_;
    };
    /// For the transport to call when the peer, having kept it waiting, shows a sign of life.
    void note_wait() {
        if (held_up_ != nullptr) held_up_->send_paused();
    }

    /// Whether the peer has shown that it speaks this protocol.
    [[nodiscard]] bool has_heard() const { return received_ != 0; }

    /// The Error for a message that makes no sense.
    [[nodiscard]] Error malformed(std::string_view how = "a malformed message") const;

private:
    using Clock = std::chrono::steady_clock;

    void write_message(Message kind, ByteView body);
    /// A failure to do so is left for the next message to report.
    void send_sign_of_life(Message kind, ByteView body) noexcept;
    [[nodiscard]] Received read_message();
    void read_exactly(MutableByteView out);
    [[nodiscard]] Error failure_in(ByteView body) const;

    Source& in_;
    Sink& out_;
    std::string peer_;
    std::uint64_t sent_ = 0;
    std::uint64_t received_ = 0;
    SecretBytes body_;

    Clock::time_point last_alive_ = Clock::now();
    bool peer_may_pause_ = false;
    Channel* held_up_ = nullptr;
    std::uint64_t rows_ = 0;
    std::uint64_t rows_done_ = 0;
    Progress* progress_ = &Progress::ignored();
};

} // namespace pkx::calc
