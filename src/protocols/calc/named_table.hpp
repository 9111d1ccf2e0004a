// A table as its owner sees it: a head that the key has opened, and columns found by name.
#pragma once

#include "protocols/calc/table.hpp"

#include <map>

namespace pkx::calc {

struct FoundColumn {
    const Column& column;
    std::size_t first_lane;
    std::span<const Category> categories;

    [[nodiscard]] bool is_text() const { return column.limbs == 0; }
    [[nodiscard]] mpq_class number_of(const Category& category) const {
        return mpq_class(category.scaled) / power_of_ten(column.decimals);
    }
};

class NamedTable {
public:
    NamedTable(std::string name, TableHead head, TableSecrets secrets);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const TableHead& head() const { return head_; }
    [[nodiscard]] const FileKey& key() const { return secrets_.key; }

    /// By its exact name, or else in the only other letter case that it has; or a usage Error.
    [[nodiscard]] FoundColumn find(const std::string& column) const;
    /// Likewise, but it must have a lane for each of its values.
    [[nodiscard]] FoundColumn find_categories(const std::string& column) const;

private:
    struct Place {
        std::size_t index;
        std::size_t first_lane;
    };

    [[nodiscard]] Error unknown(const std::string& column) const;

    std::string name_;
    TableHead head_;
    TableSecrets secrets_;
    std::multimap<std::string, Place> places_; // by folded name
};

} // namespace pkx::calc
