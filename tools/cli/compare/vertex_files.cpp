#include "vertex_files.hpp"

#include "../whole_file.hpp"

#include <clbuf/mesh/threads.hpp>

#include <spdlog/fmt/compile.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <future>
#include <system_error>

namespace clbuf::cli {

namespace {

/// A file whose records are made on several threads and written in order, so that few are in memory at once.
class RecordFile {
public:
    RecordFile(const std::filesystem::path& path, std::filesystem::path name)
        : out_(path, std::ios::binary), name_(std::move(name)) {}

    void write(std::string_view bytes) {
        if (!out_.write(bytes.data(), std::ssize(bytes)).flush()) {
            throw std::system_error(errno, std::generic_category(), "cannot write " + name_.string());
        }
    }

    /// `put(index, to)` puts a record of at most `longest` bytes at `to`, and returns its end.
    template <class Put>
    void write_records(std::size_t count, std::size_t longest, Put put) {
        const std::size_t grain = (std::size_t{1} << 20) / longest;
        std::vector<std::promise<void>> turns(count / grain + 2);
        std::vector<std::future<void>> waits(turns.size());
        std::transform(turns.begin(), turns.end(), waits.begin(), std::mem_fn(&std::promise<void>::get_future));
        turns[0].set_value();
        mesh::parallel_for(count, grain, [&](std::size_t begin, std::size_t end) {
            // If this chunk throws, the promise breaks, and the next chunk throws too instead of waiting for ever.
            std::promise<void> next_turn = std::move(turns[begin / grain + 1]);
            const auto buffer = std::make_unique_for_overwrite<char[]>((end - begin) * longest);
            char* to = buffer.get();
            for (std::size_t index = begin; index < end; ++index) {
                to = put(index, to);
            }
            waits[begin / grain].get();
            write({buffer.get(), to});
            next_turn.set_value();
        });
    }

private:
    std::ofstream out_;
    std::filesystem::path name_;
};

template <class... Values>
char* put_bytes(char* to, const Values&... values) {
    ((std::memcpy(to, &values, sizeof(values)), to += sizeof(values)), ...);
    return to;
}

} // namespace

void write_vertices_csv(const std::filesystem::path& path, const mesh::Mesh& mesh, const mesh::Deviation& deviation) {
    write_whole_with(path, [&](const std::filesystem::path& temporary) {
        RecordFile file(temporary, path);
        file.write("vertex,x,y,z,distance,overlap\n");
        // No number takes more than 24 characters.
        constexpr std::size_t longest_row = 128;
        file.write_records(mesh.vertices.size(), longest_row, [&](std::size_t vertex, char* to) {
            const auto [x, y, z] = mesh.vertices[vertex];
            const float distance = deviation.distances[vertex];
            to = fmt::format_to(to, FMT_COMPILE("{},{},{},{},"), vertex, x, y, z);
            return std::isnan(distance)
                       ? put_bytes(to, ',', '\n')
                       : fmt::format_to(to, FMT_COMPILE("{},{}\n"), distance, 1 - deviation.on_boundary[vertex]);
        });
    });
}

void write_vertices_ply(const std::filesystem::path& path, const mesh::Mesh& mesh, const mesh::Deviation& deviation,
                        const ColourMap& colours) {
    write_whole_with(path, [&](const std::filesystem::path& temporary) {
        RecordFile file(temporary, path);
        // MeshLab takes 'quality' as a vertex's scalar, and CloudCompare loads the properties named 'scalar_...'.
        file.write(fmt::format("ply\nformat binary_{}_endian 1.0\ncomment Made by clbuf compare\n"
                               "comment The colours run from {:g} to {:g}\n"
                               "element vertex {}\nproperty double x\nproperty double y\nproperty double z\n"
                               "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                               "property float quality\nproperty float scalar_distance\n"
                               "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
                               std::endian::native == std::endian::big ? "big" : "little", colours.lowest(),
                               colours.highest(), mesh.vertices.size(), mesh.triangles.size()));
        constexpr std::size_t vertex_size = sizeof(mesh::Point) + 3 + 2 * sizeof(float);
        file.write_records(mesh.vertices.size(), vertex_size, [&](std::size_t vertex, char* to) {
            const float distance = deviation.distances[vertex];
            const auto [red, green, blue] = colours.of(deviation, vertex);
            return put_bytes(to, mesh.vertices[vertex], to_srgb(red), to_srgb(green), to_srgb(blue), distance,
                             distance);
        });
        file.write_records(mesh.triangles.size(), 1 + sizeof(mesh::Triangle), [&](std::size_t triangle, char* to) {
            return put_bytes(to, std::uint8_t{3}, mesh.triangles[triangle]);
        });
    });
}

} // namespace clbuf::cli
