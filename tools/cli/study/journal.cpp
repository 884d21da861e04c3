#include "journal.hpp"

#include "../messages.hpp"

#include <sstream>

namespace clbuf::cli {

Journal::Journal(const BatchRequest& request)
    : path_(request.out + ".clbuf-resume"),
      // Records are bytes from memory, so a build with another layout must not read them.
      header_(fmt::format("clbuf {} batch journal, layout 1/{}: {} by {}{}\n", CLBUF_VERSION, sizeof(mesh::BatchMember),
                          request.measure, request.by, request.overlap_only ? " of overlap" : "")) {
    std::error_code unreadable;
    if (is_regular_file(symlink_status(path_, unreadable))) {
        read();
    }
}

std::uint64_t Journal::key_of(const mesh::PlacedMesh& placed) {
    return hash_of(ByteWriter().value(placed.digest).value(placed.pose.matrix()).bytes());
}

void Journal::read() {
    std::ifstream file(path_, std::ios::binary);
    std::string header(header_.size(), '\0');
    if (!file.read(header.data(), std::ssize(header)) || header != header_) {
        return;
    }
    std::ostringstream rest;
    rest << file.rdbuf();
    ByteReader records(std::move(rest).str());
    try {
        while (true) {
            sound_bytes_ = header_.size() + records.offset();
            auto bytes = records.list<std::string>();
            if (records.value<std::uint64_t>() != checksum(bytes)) {
                return;
            }
            if (ByteReader record(std::move(bytes)); record.value<Kind>() == Kind::member) {
                const auto name = record.list<std::string>();
                members_[name] = record.value<mesh::BatchMember>();
            } else {
                auto& column = columns_[record.value<std::uint64_t>()];
                for (const auto [row, value] : record.list<std::vector<Cell>>()) {
                    column[row] = value;
                }
            }
        }
    } catch (const std::out_of_range&) { // NOLINT(bugprone-empty-catch): the end, or a record that a kill cut short.
    }
}

std::optional<mesh::BatchMember> Journal::member(const std::string& file) const {
    const auto found = members_.find(file);
    return found != members_.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<double> Journal::cell(std::uint64_t row, std::uint64_t column) const {
    if (const auto cells = columns_.find(column); cells != columns_.end()) {
        if (const auto found = cells->second.find(row); found != cells->second.end()) {
            return found->second;
        }
    }
    return std::nullopt;
}

void Journal::add(const std::string& file, const mesh::BatchMember& member) {
    append(ByteWriter().value(Kind::member).list(file).value(member));
}

void Journal::add(std::uint64_t column, std::span<const Cell> cells) {
    append(ByteWriter().value(Kind::cells).value(column).list(cells));
}

void Journal::append(const ByteWriter& record) {
    if (file_.fail()) {
        return;
    }
    if (!file_.is_open()) {
        std::error_code error;
        if (sound_bytes_ > 0) {
            resize_file(path_, sound_bytes_, error);
        } else {
            remove(path_, error);
        }
        if (!error) {
            file_.open(path_, std::ios::binary | std::ios::app);
        }
        file_ << (sound_bytes_ > 0 ? "" : header_);
    }
    if (!(file_ << ByteWriter().list(record.bytes()).value(checksum(record.bytes())).bytes() << std::flush)) {
        tell(fmt::format("clbuf: cannot write {}, so this batch could not resume from here on",
                         printable(path_.string())));
    }
}

void Journal::discard() {
    if (file_.is_open() || sound_bytes_ > 0) {
        file_.close();
        std::error_code ignored;
        remove(path_, ignored);
    }
}

} // namespace clbuf::cli
