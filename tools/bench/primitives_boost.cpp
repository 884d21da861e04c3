#include "primitives_boost.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/equal.hpp>
#include <boost/compute/algorithm/exclusive_scan.hpp>
#include <boost/compute/algorithm/fill.hpp>
#include <boost/compute/algorithm/gather.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/min_element.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/reduce_by_key.hpp>
#include <boost/compute/algorithm/scatter.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/sort_by_key.hpp>
#include <boost/compute/algorithm/unique_copy.hpp>
#include <boost/compute/detail/meta_kernel.hpp>
#include <boost/compute/lambda.hpp>

namespace clbuf::bench {
namespace {

namespace compute = boost::compute;

/// A view as Boost.Compute's iterators and queue.
template <class T>
struct Wrapped {
    explicit Wrapped(const RawView& view)
        : queue(Queue::current(view.context()).native()), buffer(view.native()), begin(buffer, 0),
          end(buffer, view.size_bytes() / sizeof(T)) {}

    compute::command_queue queue;
    compute::buffer buffer;
    compute::buffer_iterator<T> begin;
    compute::buffer_iterator<T> end;
};

template <class T, class Operator>
T boost_reduce(const BufferGPU<T>& values, Operator combine) {
    Wrapped<T> in(values);
    T result{};
    compute::reduce(in.begin, in.end, &result, combine, in.queue);
    return result;
}

} // namespace

template <class T>
T Boost<T>::sum(const Values& values) {
    return boost_reduce(values, compute::plus<T>());
}

template <class T>
T Boost<T>::min(const Values& values) {
    return boost_reduce(values, compute::min<T>());
}

template <class T>
T Boost<T>::max(const Values& values) {
    return boost_reduce(values, compute::max<T>());
}

template <class T>
std::size_t Boost<T>::min_element(const Values& values) {
    Wrapped<T> in(values);
    return compute::min_element(in.begin, in.end, in.queue) - in.begin;
}

template <class T>
void Boost<T>::inclusive_scan(const Values& input, Values& output) {
    Wrapped<T> in(input);
    compute::inclusive_scan(in.begin, in.end, Wrapped<T>(output).begin, in.queue);
}

template <class T>
void Boost<T>::exclusive_scan(const Values& input, Values& output) {
    Wrapped<T> in(input);
    compute::exclusive_scan(in.begin, in.end, Wrapped<T>(output).begin, in.queue);
}

template <class T>
void Boost<T>::sort(Values& keys) {
    Wrapped<T> in(keys);
    compute::sort(in.begin, in.end, in.queue);
}

template <class T>
void Boost<T>::sort_by_key(Values& keys, Indices& values) {
    Wrapped<T> in(keys);
    compute::sort_by_key(in.begin, in.end, Wrapped<std::uint32_t>(values).begin, in.queue);
}

template <class T>
std::size_t Boost<T>::copy_positive(const Values& input, Values& output) {
    Wrapped<T> in(input);
    const Wrapped<T> out(output);
    return compute::copy_if(in.begin, in.end, out.begin, compute::lambda::_1 > 0, in.queue) - out.begin;
}

template <class T>
std::size_t Boost<T>::unique(const Values& input, Values& output) {
    Wrapped<T> in(input);
    const Wrapped<T> out(output);
    return compute::unique_copy(in.begin, in.end, out.begin, in.queue) - out.begin;
}

template <class T>
std::size_t Boost<T>::sum_by_key(const Indices& keys, const Values& values, Indices& unique_keys, Values& sums) {
    Wrapped<std::uint32_t> in(keys);
    const Wrapped<std::uint32_t> out(unique_keys);
    const auto ends =
        compute::reduce_by_key(in.begin, in.end, Wrapped<T>(values).begin, out.begin, Wrapped<T>(sums).begin, in.queue);
    return ends.first - out.begin;
}

template <class T>
T Boost<T>::value_at_rank(Values& values, std::size_t rank) {
    sort(values);
    Wrapped<T> in(values);
    return (in.begin + static_cast<std::ptrdiff_t>(rank)).read(in.queue);
}

template <class T>
void Boost<T>::gather(const Values& input, const Indices& indices, Values& output) {
    Wrapped<std::uint32_t> map(indices);
    compute::gather(map.begin, map.end, Wrapped<T>(input).begin, Wrapped<T>(output).begin, map.queue);
}

template <class T>
void Boost<T>::scatter(const Values& input, const Indices& indices, Values& output) {
    Wrapped<T> in(input);
    compute::scatter(in.begin, in.end, Wrapped<std::uint32_t>(indices).begin, Wrapped<T>(output).begin, in.queue);
}

template <class T>
void Boost<T>::count_bytes(const Values& values, Indices& counts) {
    Wrapped<T> in(values);
    const Wrapped<std::uint32_t> out(counts);
    compute::fill(out.begin, out.end, 0, in.queue);
    compute::detail::meta_kernel kernel("count_bytes");
    kernel << "const uint bin = " << in.begin[kernel.get_global_id(0)] << ";\n"
           << "atomic_inc(&" << out.begin[kernel.var<compute::uint_>("bin")] << ");\n";
    kernel.exec_1d(in.queue, 0, values.count());
}

template struct Boost<std::int32_t>;
template struct Boost<std::uint32_t>;
template struct Boost<std::int64_t>;
template struct Boost<std::uint64_t>;
template struct Boost<float>;
template struct Boost<double>;

void copy_with_kernel(const RawView& source, const RawView& destination) {
    Wrapped<std::uint32_t> words(source);
    compute::detail::copy_on_device(words.begin, words.end, Wrapped<std::uint32_t>(destination).begin, words.queue,
                                    compute::wait_list());
}

bool same_bytes(const RawView& first, const RawView& second) {
    Wrapped<std::uint32_t> words(first);
    return first.size_bytes() == second.size_bytes() &&
           compute::equal(words.begin, words.end, Wrapped<std::uint32_t>(second).begin, words.queue);
}

} // namespace clbuf::bench
