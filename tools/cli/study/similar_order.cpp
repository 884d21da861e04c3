#include "similar_order.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace clbuf::cli {
namespace {

using Cluster = std::vector<std::size_t>;

/// Appends `second` to `first`, with each turned so that their most similar ends meet.
void join_clusters(Cluster& first, Cluster second, const std::function<double(std::size_t, std::size_t)>& distance) {
    const auto gap_from = [&](std::size_t end) {
        return std::min(distance(end, second.front()), distance(end, second.back()));
    };
    if (gap_from(first.front()) < gap_from(first.back())) {
        std::ranges::reverse(first);
    }
    if (distance(first.back(), second.back()) < distance(first.back(), second.front())) {
        std::ranges::reverse(second);
    }
    first.insert(first.end(), second.begin(), second.end());
}

} // namespace

std::vector<std::size_t> similar_order(std::size_t count,
                                       const std::function<double(std::size_t, std::size_t)>& distance) {
    // A cluster has the number of its lowest member, so cluster 0 is never emptied.
    std::vector<Cluster> clusters(count);
    std::vector<std::vector<double>> linkage(count, std::vector<double>(count));
    for (std::size_t a = 0; a < count; ++a) {
        clusters[a] = {a};
        for (std::size_t b = 0; b < a; ++b) {
            linkage[a][b] = linkage[b][a] = distance(a, b);
        }
    }
    // The nearest-neighbour chain: follow each cluster to its nearest until two are each other's, and merge those.
    std::vector<std::size_t> chain;
    while (count > 0 && clusters[0].size() < count) {
        if (chain.empty()) {
            chain.push_back(0);
        }
        const std::size_t last = chain.back();
        const std::size_t before = chain.size() > 1 ? chain[chain.size() - 2] : count;
        std::size_t nearest = before;
        for (std::size_t other = 0; other < count; ++other) {
            if (other != last && !clusters[other].empty() &&
                (nearest == count || linkage[last][other] < linkage[last][nearest])) {
                nearest = other;
            }
        }
        if (nearest != before) {
            chain.push_back(nearest);
            continue;
        }
        chain.resize(chain.size() - 2);
        const auto [kept, merged] = std::minmax(last, before);
        const double share = static_cast<double>(clusters[merged].size()) /
                             static_cast<double>(clusters[kept].size() + clusters[merged].size());
        for (std::size_t other = 0; other < count; ++other) {
            linkage[kept][other] = linkage[other][kept] =
                std::lerp(linkage[kept][other], linkage[merged][other], share);
        }
        join_clusters(clusters[kept], std::exchange(clusters[merged], {}), distance);
    }
    return count > 0 ? clusters[0] : Cluster();
}

} // namespace clbuf::cli
