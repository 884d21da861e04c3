#pragma once

#include "bytes.hpp"
#include "requests.hpp"

#include <clbuf/mesh/batch_work.hpp>

#include <filesystem>
#include <fstream>
#include <unordered_map>

namespace clbuf::cli {

/// The work that a batch has finished, kept beside its matrix for a later run. A distance is filed under the contents
/// and poses of its two meshes, so it is found whatever has happened to their names, and never after they have changed.
/// The file is disposable: what is damaged, or is from other options or another version, is ignored.
class Journal {
public:
    struct Cell {
        std::uint64_t row;
        /// NaN if there was nothing to measure.
        double value;
    };

    /// Reads what earlier runs have left.
    explicit Journal(const BatchRequest& request);

    static std::uint64_t key_of(const mesh::PlacedMesh& placed);

    std::optional<mesh::BatchMember> member(const std::string& file) const;
    std::optional<double> cell(std::uint64_t row, std::uint64_t column) const;

    /// These give the record to the operating system at once. If that fails, they say so and the batch goes on.
    void add(const std::string& file, const mesh::BatchMember& member);
    void add(std::uint64_t column, std::span<const Cell> cells);

    /// Deletes the file.
    void discard();

    const std::filesystem::path& path() const noexcept { return path_; }

private:
    enum class Kind : std::uint8_t { member, cells };

    void read();
    void append(const ByteWriter& record);
    std::uint64_t checksum(const std::string& record) const { return hash_of(header_ + record); }

    std::filesystem::path path_;
    /// The first line, which names the version and the options.
    std::string header_;
    /// How much of the earlier file is whole.
    std::size_t sound_bytes_ = 0;
    std::unordered_map<std::string, mesh::BatchMember> members_;
    std::unordered_map<std::uint64_t, std::unordered_map<std::uint64_t, double>> columns_;
    std::ofstream file_;
};

} // namespace clbuf::cli
