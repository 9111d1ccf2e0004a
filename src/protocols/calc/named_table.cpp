#include "protocols/calc/named_table.hpp"

#include "core/spelling.hpp"
#include "core/topic.hpp"

namespace pkx::calc {

NamedTable::NamedTable(std::string name, TableHead head, TableSecrets secrets)
    : name_(std::move(name)), head_(std::move(head)), secrets_(std::move(secrets)) {
    secrets_.dictionary.resize(head_.layout.columns.size());
    std::size_t lane = 0;
    for (const Column& column : head_.layout.columns) {
        places_.emplace(folded(column.name), Place{places_.size(), lane});
        lane += column.lanes();
    }
}

FoundColumn NamedTable::find(const std::string& column) const {
    const auto [first, last] = places_.equal_range(folded(column));
    for (auto each = first; each != last; ++each) {
        const auto [index, first_lane] = each->second;
        const Column& found = head_.layout.columns[index];
        if (found.name == column || std::next(first) == last) {
            return {found, first_lane, secrets_.dictionary[index]};
        }
    }
    throw unknown(column);
}

FoundColumn NamedTable::find_categories(const std::string& column) const {
    const FoundColumn found = find(column);
    if (!found.categories.empty()) return found;
    throw Error(Fault::usage,
                "in " + name_ + ", " + quote(found.column.name) +
                    " was not encrypted for grouping, comparing or ranking",
                "encrypt the table again, with that column among its categories",
                Topic::categories);
}

Error NamedTable::unknown(const std::string& column) const {
    const std::string cause = name_ + " has no column " + quote(column);
    std::vector<std::string> known;
    for (const Column& each : head_.layout.columns) {
        if (each.name.starts_with(column + '-')) {
            return {Fault::usage, cause,
                    "a bare '-' subtracts, so write \"" + each.name + "\" in double quotes"};
        }
        if (column.starts_with(each.name + ',')) {
            return {Fault::usage, cause, "name each column to group by on its own"};
        }
        known.push_back(each.name);
    }
    return {Fault::usage, cause, did_you_mean(column, known) + "check the name against the table",
            Topic::table_columns};
}

} // namespace pkx::calc
