#include "formats/csv/options.hpp"

#include "formats/text.hpp"

namespace pkx::csv {

std::vector<std::string_view> parts_of(std::string_view item) {
    std::vector<std::string_view> parts;
    for (std::size_t start = 0; start <= item.size();) {
        const std::size_t end = std::min(item.find(',', start), item.size());
        parts.push_back(trim(item.substr(start, end - start), " \""));
        start = end + 1;
    }
    return parts;
}

} // namespace pkx::csv
