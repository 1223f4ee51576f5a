#pragma once

#include <mapfold/formats/column_names.hpp>
#include <mapfold/parquet/file_types.ipp>
#include <mapfold/parquet/leaf_decoder.ipp>
#include <mapfold/parquet/reader.hpp>

#include <parquet/file_reader.h>

namespace mapfold::detail::columnar {

/// A job's columns, found in one file's schema, and put together from its leaves.
class Projection {
public:
    static constexpr std::size_t batch_rows = 2048;

    /// Throws `Error` if the file cannot give the columns. `memory` is the most that one list may take.
    Projection(const std::vector<Field>& columns, const parquet::SchemaDescriptor& schema,
               const InputFile& file, std::size_t memory)
        : schema_(&schema), file_name_(file.name()), memory_(memory), arrays_(columns.size()) {
        Members members;
        members.add_nested(*schema.group_node(), "", {});
        for (std::size_t i = 0; i < columns.size(); ++i) {
            arrays_[i].name = columns[i].name;
            const std::optional<FolderValue> value = folder_value(file.path(), columns[i].name);
            if (value && !find_column(file_name_, columns[i].name, members.names)) {
                bind_folder(columns[i], *value, arrays_[i]);
            } else {
                nodes_.push_back(bind_member(columns[i], members, arrays_[i]));
            }
        }
    }

    [[nodiscard]] std::span<const ColumnArray> arrays() const { return arrays_; }

    void start(parquet::RowGroupReader& group, arrow::MemoryPool& pool) {
        for (LeafDecoder& leaf : leaves_) {
            leaf.start(group.GetColumnPageReader(leaf.index()), pool);
        }
    }

    void finish() {
        for (LeafDecoder& leaf : leaves_) {
            leaf.finish();
        }
    }

    /// Decodes at least one row and at most `rows`, and returns how many.
    std::size_t decode(std::size_t rows) {
        for (LeafDecoder& leaf : leaves_) {
            rows = std::min(rows, leaf.available(leaf.is_repeated() ? batch_rows : rows));
        }
        for (LeafDecoder& leaf : leaves_) {
            leaf.take(rows);
        }
        for (const Node& node : nodes_) {
            assemble(node, rows);
        }
        return rows;
    }

private:
    using FileNode = parquet::schema::Node;

    /// What a leaf's levels say of a field on the way to it.
    struct Depth {
        /// The least definition level at which the field has a slot, and at which it is not null.
        int slot = 0;
        int defined = 0;
        /// The greatest repetition level that begins a new slot.
        int repetition = 0;

        [[nodiscard]] Depth in(const FileNode& node) const {
            return {slot, defined + (node.is_optional() ? 1 : 0), repetition};
        }
        [[nodiscard]] Depth element() const { return {defined + 1, defined + 1, repetition + 1}; }
        [[nodiscard]] bool begins_slot(const Levels& levels, std::size_t at) const {
            return levels.repetition[at] <= repetition && levels.definition[at] >= slot;
        }
    };

    struct Node {
        const Field* field;
        ColumnArray* array;
        Depth depth;
        /// The first leaf below it, whose levels are enough to tell its slots.
        std::size_t leaf;
        std::vector<Node> children{};
    };

    /// The fields of a group, and by names such as "address.city" those of the groups in it.
    struct Members {
        std::vector<std::string> names;
        std::vector<std::pair<const FileNode*, Depth>> nodes;

        void add_nested(const parquet::schema::GroupNode& group, const std::string& prefix, Depth depth) {
            for (int i = 0; i < group.field_count(); ++i) {
                const FileNode& node = *group.field(i);
                names.push_back(prefix + node.name());
                nodes.emplace_back(&node, depth);
                if (node.is_group() && !node.is_repeated() && repeated_in(node) == nullptr) {
                    add_nested(as_group(node), prefix + node.name() + ".", depth.in(node));
                }
            }
        }
    };

    Node bind_member(const Field& field, const Members& members, ColumnArray& array) {
        const std::optional<std::size_t> found = find_column(file_name_, field.name, members.names);
        if (!found) {
            refuse_column(file_name_, "no", field.name, members.names,
                          array.name == field.name ? "" : concat({"; it is wanted as \"", array.name, "\""}));
        }
        const auto& [node, depth] = members.nodes[*found];
        return bind(field, *node, depth, array);
    }

    /// A folder's value is the same in every row, so its array is made once.
    void bind_folder(const Field& field, FolderValue value, ColumnArray& array) {
        require(field.is_leaf(), array, "a folder's name", "std::string_view");
        array.states = {value.is_null ? ColumnArray::State::null : ColumnArray::State::present};
        array.values<StoredText>() = {StoredText::of(folder_texts_.emplace_back(std::move(value.text)))};
        Conversion({.kind = Kind::text}, field)(array);
        const auto repeat = [](auto& items) {
            if (!items.empty()) {
                items.resize(batch_rows, items.front());
            }
        };
        repeat(array.states);
        repeat(array.problems);
        static constexpr std::array<std::int32_t, batch_rows> zeros{};
        array.indices = zeros.data();
    }

    /// A repeated node is first a list, and then `as_element` the element of that list.
    Node bind(const Field& field, const FileNode& node, Depth outer, ColumnArray& array,
              bool as_element = false) {
        Node bound{&field, &array, outer.in(node), leaves_.size()};
        array.children.resize(field.children.size());
        const FileNode* const repeated = node.is_repeated() && !as_element ? &node : repeated_in(node);
        if (repeated != nullptr) {
            const bool is_map = node.logical_type()->is_map();
            require(field.is_list(), array, is_map ? "a nested map" : "a nested list",
                    is_map ? "a std::map" : "a std::vector");
            const FileNode& element = repeated == &node ? node : element_in(*repeated);
            array.children[0].name = array.name + "[]";
            bound.children.push_back(bind(field.children[0], element, bound.depth.element(),
                                          array.children[0], &element == repeated));
        } else if (node.is_group()) {
            bind_group(as_group(node), bound);
        } else {
            bind_leaf(field, node, array);
        }
        return bound;
    }

    void bind_group(const parquet::schema::GroupNode& group, Node& bound) {
        const std::vector<Field>& fields = bound.field->children;
        const bool by_name = !fields.empty() && !fields[0].name.empty();
        require(bound.field->kind == Kind::group && (by_name || std::ssize(fields) == group.field_count()),
                *bound.array, "a nested struct",
                concat({"a Hana struct, or a tuple of ", std::to_string(group.field_count())}));
        Members members;
        members.add_nested(group, "", bound.depth);
        for (std::size_t i = 0; i < fields.size(); ++i) {
            const FileNode* const nth = by_name ? nullptr : group.field(static_cast<int>(i)).get();
            ColumnArray& array = bound.array->children[i];
            array.name = concat({bound.array->name, ".", by_name ? fields[i].name : nth->name()});
            bound.children.push_back(by_name ? bind_member(fields[i], members, array)
                                             : bind(fields[i], *nth, bound.depth, array));
        }
    }

    void bind_leaf(const Field& field, const FileNode& node, const ColumnArray& array) {
        const int index = schema_->GetColumnIndex(static_cast<const parquet::schema::PrimitiveNode&>(node));
        const parquet::ColumnDescriptor& column = *schema_->Column(index);
        const Field given = file_field(column);
        if (given.kind == Kind::unknown) {
            refuse(
                array,
                concat({"has the type ", column.logical_type()->ToString(), ", which has no C++ type here"}));
        }
        require(field.is_leaf() && (converts(given, field) || column.logical_type()->is_null()), array,
                "of another type than the job's", cpp_type(given));
        leaves_.emplace_back(column, index, Conversion(given, field), memory_);
    }

    void require(bool suits, const ColumnArray& array, std::string_view what, std::string_view type) const {
        if (!suits) {
            refuse(array, concat({"is ", what, "; read it as ", type}));
        }
    }

    [[noreturn]] void refuse(const ColumnArray& array, std::string_view cause) const {
        throw_as<Error>({file_name_, ": column \"", printable(array.name), "\" ", cause});
    }

    void assemble(const Node& node, std::size_t slots) {
        LeafDecoder& leaf = leaves_[node.leaf];
        ColumnArray& array = *node.array;
        if (leaf.levels().is_plain) {
            array.states.assign(slots, ColumnArray::State::present);
        } else {
            find_slots(node, leaf.levels(), leaf.is_repeated());
        }
        if (array.states.size() != slots) {
            throw parquet::ParquetException("the fields of a list's elements differ in number");
        }
        if (node.children.empty()) {
            leaf.fill(array);
        }
        for (const Node& child : node.children) {
            assemble(child, node.field->is_list() ? array.offsets.back() : slots);
        }
    }

    static void find_slots(const Node& node, const Levels& levels, bool is_repeated) {
        using State = ColumnArray::State;
        const Depth depth = node.depth;
        std::vector<State>& states = node.array->states;
        states.resize(levels.definition.size());
        std::ranges::transform(levels.definition, states.begin(), [defined = depth.defined](int level) {
            return level >= defined ? State::present : State::null;
        });
        if (is_repeated) {
            std::size_t slots = 0;
            for (std::size_t at = 0; at < levels.definition.size(); ++at) {
                states[slots] = states[at];
                slots += depth.begins_slot(levels, at) ? 1U : 0U;
            }
            states.resize(slots);
        }
        if (node.field->is_list()) {
            std::vector<std::size_t>& offsets = node.array->offsets;
            offsets.clear();
            std::size_t elements = 0;
            for (std::size_t at = 0; at < levels.definition.size(); ++at) {
                if (depth.begins_slot(levels, at)) {
                    offsets.push_back(elements);
                }
                elements += depth.element().begins_slot(levels, at) ? 1U : 0U;
            }
            offsets.push_back(elements);
        }
    }

    const parquet::SchemaDescriptor* schema_;
    std::string file_name_;
    std::size_t memory_;
    std::vector<ColumnArray> arrays_;
    std::deque<std::string> folder_texts_;
    std::vector<Node> nodes_;
    std::vector<LeafDecoder> leaves_;
};

} // namespace mapfold::detail::columnar
