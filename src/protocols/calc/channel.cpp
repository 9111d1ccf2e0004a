#include "protocols/calc/channel.hpp"

#include "core/codec.hpp"
#include "core/hash.hpp"

namespace pkx::calc {
namespace {

// A head is the kind, the length, the body's checksum, and a checksum of those three, without
// which a damaged length would leave the reader waiting for bytes that never come.
constexpr std::size_t body_check_size = 16;
constexpr std::size_t head_check_size = 11;
constexpr std::size_t checked_size = 1 + 4 + body_check_size;
constexpr std::size_t head_size = checked_size + head_check_size;

constexpr std::size_t most_failure_bytes = 4 * KiB;
constexpr std::chrono::milliseconds alive_interval(500);

Digest body_check(ByteView body) {
    return Hash("calc-message").add(body).digest();
}

/// Its label holds the version of the protocol, so that two versions part at the first message.
Digest head_check(std::uint64_t number, ByteView head) {
    return Hash("calc-message-head-2").add(number).add(head.first(checked_size)).digest();
}

bool starts_with(const Digest& digest, ByteView prefix) {
    return std::equal(prefix.begin(), prefix.end(), digest.begin());
}

} // namespace

void Channel::send(Message kind, ByteView body) {
    if (body.size() > most_message_bytes) {
        throw Error(Fault::usage, "a message to " + peer_ + " would be past the limit of 32 MiB",
                    "query fewer tables or columns at a time");
    }
    try {
        write_message(kind, body);
    } catch (const Error&) {
        // A peer that left may have said why, after the tags of the slice that it was in.
        if (receive().kind == Message::tags) (void)receive();
        throw;
    }
}

void Channel::write_message(Message kind, ByteView body) {
    ByteWriter head;
    head.u8(static_cast<std::uint8_t>(kind)).count(body.size());
    head.raw(ByteView(body_check(body)).first(body_check_size));
    head.raw(ByteView(head_check(sent_++, head.view())).first(head_check_size));
    out_.write(head.view());
    out_.write(body);
}

void Channel::send_failure(const Error& error) noexcept {
    try {
        ByteWriter body;
        body.u8(static_cast<std::uint8_t>(error.fault()));
        body.text(error.cause().substr(0, most_failure_bytes));
        body.text(error.remedy().substr(0, most_failure_bytes));
        write_message(Message::failure, body.view());
    } catch (...) { // NOLINT(bugprone-empty-catch): the caller still has the first error to report
    }
}

void Channel::read_exactly(MutableByteView out) {
    if (in_.read(out) == out.size()) return;
    throw Error(Fault::system, peer_ + " stopped before the work was done",
                "check the command that starts it, and anything that it printed above");
}

Channel::Received Channel::read_message() {
    std::array<std::uint8_t, head_size> head{};
    read_exactly(head);
    if (!starts_with(head_check(received_, head), ByteView(head).last(head_check_size))) {
        if (received_ != 0) throw malformed("a corrupted message");
        throw Error(Fault::bad_input, peer_ + " sent something that is not this protocol's",
                    "check that both ends run the same release of pkx, and that nothing else, "
                    "such as a login script, prints to standard output");
    }
    ++received_;
    ByteReader fields(head, "a message");
    const auto kind = static_cast<Message>(fields.u8());
    const std::size_t size = fields.u32();
    if (size > most_message_bytes) throw malformed("a message past the limit of 32 MiB");
    if (body_.size() < size) body_.resize(size);
    const MutableByteView body = MutableByteView(body_).first(size);
    read_exactly(body);
    if (!starts_with(body_check(body), fields.raw(body_check_size))) {
        throw malformed("a corrupted message");
    }
    return {kind, body};
}

Error Channel::failure_in(ByteView body) const {
    ByteReader reader(body, "a server's error message");
    const auto fault = static_cast<Fault>(reader.u8());
    const std::string cause(reader.text().substr(0, most_failure_bytes));
    const std::string remedy(reader.text().substr(0, most_failure_bytes));
    if (fault < Fault::system || fault > Fault::bad_input) return malformed();
    return Error(fault, cause, remedy).about(peer_);
}

Channel::Received Channel::receive() {
    for (;;) {
        const Received message = read_message();
        if (message.kind == Message::failure) throw failure_in(message.body);
        if (message.kind == Message::paused) {
            if (!peer_may_pause_ || !message.body.empty()) throw malformed();
            continue;
        }
        if (message.kind != Message::progress) return message;
        if (message.body.size() != sizeof(std::uint64_t)) throw malformed();
        const std::uint64_t done = ByteReader(message.body, "progress").u64();
        if (done <= rows_done_ || done > rows_) throw malformed();
        progress_->advance(done - rows_done_);
        rows_done_ = done;
    }
}

ByteView Channel::receive(Message kind) {
    const Received message = receive();
    if (message.kind != kind) throw malformed("a message out of turn");
    return message.body;
}

ByteView Channel::receive(Message kind, std::size_t size) {
    const ByteView body = receive(kind);
    if (body.size() != size) throw malformed("a message of the wrong size");
    return body;
}

void Channel::keep_alive(std::uint64_t rows) {
    send_sign_of_life(Message::progress, ByteWriter().u64(rows).view());
}

void Channel::send_paused() noexcept {
    send_sign_of_life(Message::paused, {});
}

void Channel::send_sign_of_life(Message kind, ByteView body) noexcept {
    if (Clock::now() - last_alive_ < alive_interval) return;
    last_alive_ = Clock::now();
    try {
        write_message(kind, body);
    } catch (...) { // NOLINT(bugprone-empty-catch): a peer that has done its part may have left
    }
}

void Channel::expect_rows(std::uint64_t rows, Progress& progress) {
    rows_ = rows;
    progress_ = &progress;
    progress.expect(rows);
}

Error Channel::malformed(std::string_view how) const {
    return {Fault::bad_input, peer_ + " sent " + std::string(how),
            "try again; if it happens again, check the link, and that both ends run the same "
            "release of pkx"};
}

} // namespace pkx::calc
