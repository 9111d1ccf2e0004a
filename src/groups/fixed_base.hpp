// Tables that are built only when they are needed.
#pragma once

#include "core/lazy.hpp"

#include <atomic>

namespace pkx {

/// A group's FixedBase. Copies share one table.
template <class Element, class Table>
class TabledBase {
public:
    explicit TabledBase(const Element& base) { shared_->base = base; }

    [[nodiscard]] const Element& base() const { return shared_->base; }

    /// Null for the first uses, which together cost about as much as the table will.
    template <class Make>
    [[nodiscard]] const Table* table(std::size_t uses_before, const Make& make) const {
        if (shared_->uses >= uses_before) return &shared_->table.get(make);
        ++shared_->uses;
        return nullptr;
    }

private:
    struct Shared {
        Element base;
        std::atomic<std::size_t> uses = 0;
        MadeOnce<Table> table;
    };
    std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
};

} // namespace pkx
