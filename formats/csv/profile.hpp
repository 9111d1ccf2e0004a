// What a pass over one column has seen, and what follows from it.
#pragma once

#include "formats/csv/dialect.hpp"
#include "protocols/calc/layout.hpp"

namespace pkx::csv {

/// The decimal marks that a file has shown itself to use.
struct MarksSeen {
    bool point = false;
    bool comma = false;
};

class ColumnProfile {
public:
    ColumnProfile(std::string name, std::size_t index, std::optional<unsigned> round)
        : name_(std::move(name)), index_(index), round_(round) {}

    void add(std::string_view cell, std::uint64_t row);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] std::size_t index() const { return index_; }
    [[nodiscard]] bool has_numbers() const { return numbers_ != 0; }
    [[nodiscard]] bool is_empty() const { return numbers_ == 0 && words_ == 0; }
    [[nodiscard]] bool is_text() const { return words_ > numbers_; }

    /// Says so, if its first word is a number with something around it.
    [[nodiscard]] std::optional<std::string> dressing() const;
    /// Names the first cell that is not a number, if there is one.
    void require_no_word() const;
    void report_marks(MarksSeen& seen) const;
    /// The given mark, or else that of its own cells, or else that of the rest of the file.
    [[nodiscard]] Mark mark(std::optional<Mark> given, MarksSeen seen, bool is_plain) const;
    /// An Error if a number needs more than 64 bits.
    [[nodiscard]] calc::Column column(Mark mark) const;

private:
    /// The first cell of some kind.
    struct Witness {
        std::uint64_t row = 0;
        std::string cell;

        void note(std::string_view text, std::uint64_t at);
        explicit operator bool() const { return row != 0; }
    };

    /// The column, as one decimal mark reads it.
    struct Extent {
        calc::Word largest = 0; ///< times 10^most_places
        std::uint64_t largest_row = 0;
        unsigned places = 0;
        Witness unreadable; ///< a number only with the other mark
        Witness too_long;
    };

    void measure(Extent& extent, const std::optional<Decimal>& number, std::string_view cell,
                 std::uint64_t row) const;
    [[nodiscard]] std::string where(std::uint64_t row) const;
    [[nodiscard]] std::string where(const Witness& witness) const;

    std::string name_;
    std::size_t index_;
    std::optional<unsigned> round_;
    std::uint64_t numbers_ = 0;
    std::uint64_t words_ = 0;
    bool has_missing_ = false;
    Witness word_;
    Witness two_way_point_; ///< as 1.234 is
    Witness two_way_comma_; ///< as 1,234 is
    Extent by_point_;
    Extent by_comma_;
};

} // namespace pkx::csv
