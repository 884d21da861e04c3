#include "kernel/cache_entry.hpp"

namespace clbuf::detail {
namespace {

/// Turns values into bytes or, when `Reads`, the bytes back into values.
template <bool Reads>
class Archive {
public:
    explicit Archive(std::string& bytes) : bytes_(bytes) {}

    template <class... Values>
    void operator()(Values&... values) {
        (transfer(values), ...);
    }

private:
    void transfer(Program& program) { (*this)(program.kernels, program.warnings); }
    void transfer(KernelInfo& kernel) {
        (*this)(kernel.name, kernel.parameters, kernel.local_memory, kernel.private_memory, kernel.max_work_group_size,
                kernel.safe_work_group_size, kernel.required_group);
    }
    void transfer(Parameter& parameter) {
        (*this)(parameter.name, parameter.type_name, parameter.resolved_name, parameter.space, parameter.is_const,
                parameter.type.scalar, parameter.type.lanes, parameter.type.size, parameter.access,
                parameter.image_dimensions, parameter.is_sampler);
    }
    template <class T>
    void transfer(std::vector<T>& items) {
        transfer_size(items);
        std::ranges::for_each(items, std::ref(*this));
    }
    void transfer(std::string& text) {
        transfer_size(text);
        transfer_bytes(text.data(), text.size());
    }
    template <DeviceValue T>
    void transfer(T& value) {
        transfer_bytes(reinterpret_cast<char*>(&value), sizeof value);
    }

    void transfer_size(auto& items) {
        std::size_t size = items.size();
        transfer(size);
        items.resize(size);
    }
    void transfer_bytes(char* data, std::size_t size) {
        if constexpr (Reads) {
            read_ += bytes_.copy(data, size, read_);
        } else {
            bytes_.append(data, size);
        }
    }

    std::string& bytes_;
    std::size_t read_ = 0;
};

} // namespace

std::string pack(CacheEntry entry) {
    std::string bytes;
    Archive<false>{bytes}(entry.program, entry.binary);
    return bytes;
}

CacheEntry unpack(std::string bytes) {
    CacheEntry entry;
    Archive<true>{bytes}(entry.program, entry.binary);
    return entry;
}

} // namespace clbuf::detail
