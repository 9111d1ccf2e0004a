// The three parties as threads, over links that record their bytes and can damage them.
#pragma once

#include "protocols/calc/owner.hpp"
#include "protocols/calc/servers.hpp"
#include "schemes/registry.hpp"
#include "support/test.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace pkx::test {

using namespace calc;

inline KeyPair calc_keys(std::string_view scheme = "calc", std::uint64_t seed = 0) {
    Rng rng = seeded(seed);
    return generate_keys(find_scheme(scheme), rng);
}

struct StoredTable {
    TableHead head;
    Bytes payload;
};

inline StoredTable encrypted(const KeyPair& keys, const Layout& layout, const Lanes& lanes,
                             Rng& rng, const Dictionary& dictionary = {}) {
    NewHeader header(keys.public_key, rng);
    const TableHead head = TableHead::create(keys.public_key.scheme(), header, layout, dictionary);
    MemorySink payload;
    TableWriter writer(head, keys.public_key, std::move(header.key), rng, payload);
    writer.write(lanes);
    writer.finish();
    return {head, to_bytes(payload.view())};
}

struct CollectedRows final : RowSink {
    void write(const Lanes& rows) override {
        lanes.resize(rows.size());
        for (std::size_t i = 0; i < rows.size(); ++i) {
            lanes[i].insert(lanes[i].end(), rows[i].begin(), rows[i].end());
        }
    }

    Lanes lanes;
};

/// One direction of a link.
class Pipe final : public Source, public Sink {
public:
    std::size_t read(MutableByteView out) override {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return closed_ || bytes.size() - taken_ >= out.size(); });
        const std::size_t size = MemorySource(ByteView(bytes).subspan(taken_)).read(out);
        taken_ += size;
        return size;
    }

    void write(ByteView more) override {
        const std::scoped_lock lock(mutex_);
        append(bytes, more);
        if (flip_at < bytes.size()) bytes[std::exchange(flip_at, SIZE_MAX)] ^= 1;
        changed_.notify_all();
    }

    void close() {
        const std::scoped_lock lock(mutex_);
        closed_ = true;
        changed_.notify_all();
    }

    /// The bodies of the messages of one kind that went through.
    [[nodiscard]] std::vector<Bytes> messages(Message kind) const {
        std::vector<Bytes> found;
        for (ByteReader reader(bytes, "a transcript"); reader.remaining() != 0;) {
            ByteReader head(reader.raw(32), "a head");
            const bool is_wanted = static_cast<Message>(head.u8()) == kind;
            const ByteView body = reader.raw(head.u32());
            if (is_wanted) found.push_back(to_bytes(body));
        }
        return found;
    }

    Bytes bytes;
    std::size_t flip_at = SIZE_MAX;

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::size_t taken_ = 0;
    bool closed_ = false;
};

/// One query. The tables are named "0", "1" and so on.
struct Parties {
    /// The answers of the first group; all are left in `groups`.
    std::vector<Answer> run(const SecretKey& key, const std::vector<StoredTable>& tables,
                            const std::vector<std::string>& texts, std::uint64_t seed = 0) {
        std::vector<WantedTable> names;
        Question question{.by = by};
        for (std::size_t i = 0; i < tables.size(); ++i) names.push_back({std::to_string(i)});
        for (const std::string& text : texts)
            question.expressions.push_back(parse_expression(text));
        if (!where.empty()) question.where.push_back(parse_condition(where));
        const TableStore store = [&](const std::string& name) {
            const StoredTable& table = tables.at(std::stoul(name));
            return OpenTable{table.head, std::make_shared<MemorySource>(table.payload)};
        };

        const std::jthread transformation([&] {
            Channel client(to_transformation, from_transformation, "the calculation server");
            Rng rng = seeded(3 * seed + 1);
            serve(client, [&] { serve_transformation(key, client, rng); });
            from_transformation.close();
        });
        const std::jthread calculation([&] {
            Channel client(from_owner, to_owner, "the owner");
            Channel other(from_transformation, to_transformation, "the transformation server");
            Rng rng = seeded(3 * seed + 2);
            serve(client, [&] { serve_calculation(store, client, other, rng); });
            to_owner.close();
            to_transformation.close();
        });
        const std::shared_ptr<Pipe> closer(&from_owner, [](Pipe* pipe) { pipe->close(); });
        Channel channel(to_owner, from_owner, "the calculation server");
        Query query(key, names, question, channel);
        new_table = query.new_table();
        Rng rng = seeded(3 * seed + 3);
        if (question.expressions[0].is_new_column()) {
            query.write_rows(rng, rows);
        } else {
            groups = query.answers(rng);
        }
        return groups.empty() ? std::vector<Answer>() : groups[0].answers;
    }

    static void serve(Channel& client, const std::function<void()>& work) {
        try {
            work();
        } catch (const Error& error) {
            client.send_failure(error);
        }
    }

    std::vector<std::string> by;
    std::string where;
    Pipe from_owner, to_owner, from_transformation, to_transformation;
    std::vector<GroupAnswers> groups;
    Layout new_table;
    CollectedRows rows;
};

/// The cause of the Error that `action` throws, or nothing.
inline std::string cause_of(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.cause();
    }
    return "";
}

inline bool mentions(std::string_view text, std::string_view words) {
    return text.find(words) != std::string::npos;
}

} // namespace pkx::test
