#include "formats/types/types.hpp"
#include "protocols/calc/table.hpp"

namespace pkx {

std::vector<ObjectType> calc_types() {
    using enum Field::Kind;
    const Field columns{
        "columns", list, {{"name", text}, {"bits", u32}, {"decimals", u32}, {"has_missing", u32}}};
    return {{.code = 16,
             .name = calc::table_type,
             .most_body_bytes = 20 * MiB,
             .fields = {recipients_field(), {"rows", u64}, columns},
             .has_payload = true}};
}

} // namespace pkx
