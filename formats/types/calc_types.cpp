#include "formats/types/types.hpp"
#include "protocols/calc/table.hpp"

namespace pkx {

std::vector<ObjectType> calc_types() {
    using enum Field::Kind;
    Field columns{
        "columns", list, {{"name", text}, {"bits", u32}, {"decimals", u32}, {"has_missing", u32}}};
    const ObjectType table{.code = 16,
                           .name = calc::table_type,
                           .most_body_bytes = 20 * MiB,
                           .fields = {recipients_field(), {"rows", u64}, columns},
                           .has_payload = true};
    columns.items.insert(columns.items.end(),
                         {{"limbs", u32}, {"categories", u32}, {"has_text", u32}});
    return {table,
            {.code = 17,
             .name = calc::data_table_type,
             .most_body_bytes = 20 * MiB + calc::most_dictionary_bytes,
             .fields = {recipients_field(),
                        {"rows", u64},
                        columns,
                        {"group_rows", u32},
                        {"dictionary", blob}},
             .has_payload = true}};
}

} // namespace pkx
