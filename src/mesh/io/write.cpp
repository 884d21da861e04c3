#include <clbuf/mesh/write.hpp>

#include "../geometry/primitives.hpp"
#include "formats.hpp"
#include "scanner.hpp"
#include "writers.hpp"

#include <clbuf/replace_file.hpp>

#include <spdlog/fmt/fmt.h>

#include <set>

namespace clbuf::mesh {

namespace {

using detail::FormatError;

struct WrittenFormat {
    std::string_view extension;
    WriteLosses (*write)(detail::RecordFile&, const detail::Contents&);
    bool has_triangles = false;
    bool has_values = false;
    bool has_colours = false;
    bool has_comments = false;
};

constexpr WrittenFormat written_formats[] = {
    {".ply", detail::write_ply, true, true, true, true},
    {".obj", detail::write_obj, true, false, true, true},
    {".stl", detail::write_stl, true},
    {".csv", detail::write_csv, false, true, true},
    {".xyz", detail::write_xyz, false, true, true},
    {".txt", detail::write_xyz, false, true, true},
    {".asc", detail::write_xyz, false, true, true},
    {".pts", detail::write_pts},
};

const WrittenFormat* find_written_format(const std::filesystem::path& path) {
    const auto* found = std::ranges::find_if(written_formats, [&](const WrittenFormat& format) {
        return detail::is_keyword(path.extension().string(), format.extension);
    });
    return found != std::end(written_formats) ? found : nullptr;
}

void check_place(const WrittenFormat& format, const detail::Contents& contents) {
    const auto refuse_if = [&](bool lacks, std::string_view what, std::string_view remedy) {
        if (lacks) {
            throw FormatError(fmt::format("a {} file has no place for {}: {}", format.extension, what, remedy));
        }
    };
    const WriteOptions& options = contents.options;
    refuse_if(!format.has_triangles && !contents.triangles.empty(), "triangles", "write a .ply, or set vertices_only");
    refuse_if(format.write == detail::write_stl && contents.triangles.empty(), "points without triangles",
              "write a .ply or a point list");
    refuse_if(!format.has_values && !options.values.empty(), "values", "write a .ply or a .csv");
    refuse_if(!format.has_colours && !options.colours.empty(), "colours", "write a .ply");
    refuse_if(!format.has_comments && !options.comments.empty(), "comments", "write a .ply");
    refuse_if((format.has_triangles || !format.has_values) && options.numbered, "the vertices' numbers",
              "write a .csv");
}

/// Such a name needs no quotes in any format, and no spreadsheet takes it for a formula.
bool is_plain_name(std::string_view name) {
    const auto is_letter = [](unsigned char c) { return (c >= 'a' && c <= 'z') || c == '_' || c >= 128; };
    const auto is_later = [&](char c) { return is_letter(c) || (c >= '0' && c <= '9') || c == '-' || c == '.'; };
    return !name.empty() && is_letter(name[0]) && std::ranges::all_of(name, is_later);
}

void check_vertex_data(std::size_t vertex_count, const WriteOptions& options) {
    const auto check_count = [&](std::size_t count, std::string_view what) {
        if (count != vertex_count) {
            throw FormatError(fmt::format("there are {} {} for {} vertices", count, what, vertex_count));
        }
    };
    std::set<std::string> names{"x", "y", "z", "vertex"};
    if (!options.colours.empty()) {
        check_count(options.colours.size(), "colours");
        names.insert({"red", "green", "blue"});
    }
    for (const auto& [name, values] : options.values) {
        const std::string lower = detail::lower_case(name);
        if (!is_plain_name(lower)) {
            throw FormatError(fmt::format("the name {} must be a letter or _, and then letters, digits, _, - or .",
                                          detail::quote(name)));
        }
        if (!names.insert(lower).second) {
            throw FormatError(fmt::format("the name {} is taken", detail::quote(name)));
        }
        check_count(std::visit([](auto span) { return span.size(); }, values), "values of " + detail::quote(name));
    }
    for (const std::string& comment : options.comments) {
        if (std::ranges::any_of(comment, [](unsigned char c) { return c < ' '; })) {
            throw FormatError(fmt::format("the comment {} holds a control character", detail::quote(comment)));
        }
    }
}

} // namespace

bool is_point_list(const std::filesystem::path& path) {
    const WrittenFormat* format = find_written_format(path);
    return format != nullptr && !format->has_triangles;
}

void check_written_format(const std::filesystem::path& path) {
    if (find_written_format(path) == nullptr) {
        throw ArgumentError(fmt::format("{}: the name of a file to write must end in {}", path.string(),
                                        detail::listed_extensions(written_formats)));
    }
}

WriteLosses write_mesh(const std::filesystem::path& path, const Mesh& mesh, const WriteOptions& options) {
    check_written_format(path);
    const WrittenFormat& format = *find_written_format(path);
    const detail::Contents contents{
        mesh.vertices, std::span(mesh.triangles).first(options.vertices_only ? 0 : mesh.triangles.size()), options};
    detail::check_indices(mesh);
    return detail::naming_errors(path, [&] {
        check_place(format, contents);
        check_vertex_data(mesh.vertices.size(), options);
        if (exists(path) && !is_regular_file(path)) {
            throw FormatError("only a regular file can be replaced");
        }
        WriteLosses losses;
        replace_file_with(path, [&](const std::filesystem::path& draft) {
            detail::RecordFile file(draft, path);
            losses = format.write(file, contents);
        });
        return losses;
    });
}

} // namespace clbuf::mesh
