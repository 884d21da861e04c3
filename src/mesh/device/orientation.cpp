#include "orientation.hpp"

#include "survey.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

namespace clbuf::mesh::detail {
namespace {

/// cl/mesh/device/orient.cl describes it.
struct Probe {
    std::array<float, 3> origin;
    std::array<float, 3> direction;
    float clearance;
    float area;
    std::uint32_t body;
    std::uint32_t original_body;
    std::int32_t agreement;
    std::int32_t own_ahead, own_behind, others_ahead, others_behind;
};

struct OrientKernels {
    explicit OrientKernels(const Context& context) : module(load_module(context, "mesh/device/orient.cl")) {}

    Module module;
    TypedKernel<In<float>, In<std::uint32_t>, In<std::uint32_t>, In<std::uint32_t>, In<std::int8_t>, Count,
                In<BodyRule>, Fence, float, Out<Probe>, Count, Out<std::uint32_t>>
        send_probes{module, "send_probes"};
    TypedKernel<In<float>, In<std::uint32_t>, In<std::int8_t>, In<BodyRule>, double, Out<Probe>, Count> cast_probes{
        module, "cast_probes"};
    TypedKernel<In<float>, In<std::uint32_t>, In<std::uint32_t>, In<std::uint32_t>, In<std::int8_t>, Count,
                In<BodyRule>, Out<std::int8_t>, Out<std::int8_t>>
        apply_rules{module, "apply_rules"};
};

/// An open body is a solid if this share of the rays that enter it come out through it again. On a convex body that
/// leaves room for holes of a third of its area: a box without its lid is a solid, and a hemisphere is not.
constexpr double least_enclosure = 2.0 / 3;

/// What the probes of a group of bodies have met of that group.
struct Enclosure {
    double triangles = 0;
    /// The triangles whose probes met anything, and the same with the sign of what they met.
    double met = 0;
    double outward = 0;

    /// 1 for a closed surface that faces one way, and 0 for a flat one.
    double share() const { return triangles > 0 ? std::abs(outward) / triangles : 0; }
    bool encloses(bool is_open) const { return is_open ? share() > least_enclosure : met > 0; }
};

struct Cavities {
    /// Whether each group of bodies is one.
    std::vector<bool> groups;
    bool overlap = false;
};

class Jury {
public:
    Jury(const Context& context, std::span<const Body> bodies, const Bounds& core, const PieceTour& tour)
        : context_(context), bodies_(bodies), core_(core), tour_(tour), areas_(bodies.size()), senses_(bodies.size()) {}

    BodyVerdicts judge(float scale) && {
        send_probes(scale);
        follow_majorities();
        dismiss_copies();
        find_senses(cast(rules_));
        pool_sheets();
        BodyVerdicts verdicts{.has_sheets = sheets_matter()};
        for (std::size_t body = 0; body < bodies_.size(); ++body) {
            rules_[body].counts = senses_[body] != 0 ? 1 : 0;
        }

        const Cavities cavities = find_cavities();
        verdicts.cavities_overlap = cavities.overlap;
        for (std::size_t body = 0; body < bodies_.size(); ++body) {
            if (BodyRule& rule = rules_[body]; rule.counts != 0) {
                rule.facing *= cavities.groups[rule.group] ? -senses_[body] : senses_[body];
                verdicts.solids += rule.group == body ? 1 : 0;
                verdicts.is_watertight = verdicts.is_watertight && bodies_[body].is_open == 0;
            }
        }
        verdicts.rules = std::move(rules_);
        return verdicts;
    }

private:
    /// Each body gets up to 1,024 probes, and fewer where there are many. Even then a large one keeps its share.
    void send_probes(float scale) {
        constexpr double all_probes = 1 << 15;
        const double all_triangles = std::transform_reduce(bodies_.begin(), bodies_.end(), 0.0, std::plus(),
                                                           [](const Body& body) { return body.triangles; });
        double expected = 0;
        for (std::uint32_t body = 0; body < bodies_.size(); ++body) {
            const double triangles = bodies_[body].triangles;
            const double share = std::max(1 / static_cast<double>(bodies_.size()), triangles / all_triangles);
            const double quota =
                std::clamp(all_probes * share, std::min(triangles, 16.0), std::min(64 * triangles, 1024.0));
            rules_.push_back({static_cast<float>(quota / triangles), body, 1, 1});
            expected += quota;
        }
        const BufferGPU<BodyRule> rules(context_, rules_);
        BufferGPU<Probe> probes(context_, static_cast<std::size_t>(1.1 * expected) + 256, uninitialized,
                                {.name = "probes"});
        BufferGPU<std::uint32_t> count(context_, 1);
        tour_([&](const LabelledPiece& piece) {
            const std::size_t triangles = piece.labels.count();
            kernels_.send_probes(bvh::shared_range(context_, triangles), piece.mesh.positions(), piece.mesh.triangles(),
                                 piece.mesh.neighbours().originals, piece.labels, piece.agreement, triangles, rules,
                                 Fence(core_), scale, probes, probes.count(), count);
        });
        probes_ = probes.view(0, std::min<std::size_t>(read_one(count), probes.count())).download();
    }

    /// Starts each body off facing the way that most of its area does.
    void follow_majorities() {
        std::vector<double> leads(bodies_.size());
        for (const Probe& probe : probes_) {
            areas_[probe.body] += double{probe.area} / rules_[probe.body].rate;
            leads[probe.body] += double{probe.area} * probe.agreement;
        }
        for (std::size_t body = 0; body < bodies_.size(); ++body) {
            rules_[body].facing = leads[body] < 0 ? -1 : 1;
        }
    }

    /// A surface that is stored twice counts once. Either copy of a triangle may come first, so two bodies are one
    /// surface if the shares of each that duplicate the other add up to all.
    void dismiss_copies() {
        std::vector<double> probe_counts(bodies_.size());
        std::map<std::pair<std::uint32_t, std::uint32_t>, double> copied;
        for (const Probe& probe : probes_) {
            ++probe_counts[probe.body];
            if (probe.original_body != none && probe.original_body != probe.body) {
                ++copied[{probe.body, probe.original_body}];
            }
        }
        const auto share = [&](std::uint32_t copy, std::uint32_t original) {
            const auto found = copied.find({copy, original});
            return found != copied.end() ? found->second / probe_counts[copy] : 0;
        };
        for (const auto& [pair, count] : copied) {
            const auto [copy, original] = pair;
            const double own = share(copy, original);
            const double other = share(original, copy);
            if (own + other > 0.9 && std::pair(own, copy) > std::pair(other, original)) {
                rules_[copy].counts = 0;
                areas_[original] += std::exchange(areas_[copy], 0);
            }
        }
    }

    /// The probes with their crossings beyond `clearance`, among the bodies that count.
    std::vector<Probe> cast(const std::vector<BodyRule>& body_rules, double clearance = 0) const {
        const BufferGPU<BodyRule> rules(context_, body_rules);
        BufferGPU<Probe> probes(context_, probes_, {.name = "probes"});
        tour_([&](const LabelledPiece& piece) {
            kernels_.cast_probes(bvh::shared_range(context_, probes.count()), piece.mesh.bvh().data(), piece.labels,
                                 piece.agreement, rules, clearance, probes, probes.count());
        });
        return probes.download();
    }

    /// What each group that counts has met of itself.
    std::vector<Enclosure> enclosures(const std::vector<Probe>& probes) const {
        std::vector<Enclosure> groups(bodies_.size());
        for (const Probe& probe : probes) {
            if (const BodyRule& rule = rules_[probe.body]; rule.counts != 0) {
                Enclosure& group = groups[rule.group];
                const double outward = std::clamp(probe.own_ahead + probe.own_behind, -1, 1) / double{rule.rate};
                group = {group.triangles + 1 / double{rule.rate}, group.met + std::abs(outward),
                         group.outward + outward};
            }
        }
        return groups;
    }

    /// Finds which way each group that counts encloses anything: outwards, inwards or not at all.
    void find_senses(const std::vector<Probe>& probes) {
        const std::vector<Enclosure> groups = enclosures(probes);
        for (std::size_t body = 0; body < bodies_.size(); ++body) {
            const Enclosure& group = groups[rules_[body].group];
            const bool is_open = bodies_[body].is_open != 0 || rules_[body].group == pool_;
            senses_[body] = rules_[body].counts == 0 || !group.encloses(is_open) ? 0 : group.outward < 0 ? -1 : 1;
        }
    }

    /// Patches with cracks between them are each a sheet, but may enclose something together.
    void pool_sheets() {
        std::size_t sheets = 0;
        for (std::uint32_t body = 0; body < bodies_.size(); ++body) {
            if (senses_[body] == 0 && rules_[body].counts != 0) {
                pool_ = std::min(pool_, body);
                rules_[body].group = pool_;
                ++sheets;
            }
        }
        if (sheets < 2) {
            return;
        }
        const std::vector<Probe> as_stored = cast(rules_);
        const double share = enclosures(as_stored)[pool_].share();
        find_senses(as_stored);
        if (share > 0.95) {
            return;
        }
        // Some may face the wrong way. The clearance keeps two scans of one surface from passing for a thin solid.
        const double clearance = core_.diagonal() / 200;
        const std::vector<BodyRule> stored_rules = rules_;
        turn_by_parity(cast(rules_, clearance));
        if (const std::vector<Probe> turned = cast(rules_, clearance);
            enclosures(turned)[pool_].share() > std::max(share + 0.02, 0.85)) {
            find_senses(turned);
        } else {
            rules_ = stored_rules;
        }
    }

    /// Turns each pooled patch to the side from which rays cross the pool an even number of times: the outside.
    void turn_by_parity(const std::vector<Probe>& probes) {
        std::vector<int> votes(bodies_.size());
        for (const Probe& probe : probes) {
            votes[probe.body] += probe.agreement * ((probe.own_behind & 1) - (probe.own_ahead & 1));
        }
        for (std::size_t body = 0; body < bodies_.size(); ++body) {
            if (rules_[body].group == pool_ && votes[body] != 0) {
                rules_[body].facing = votes[body] < 0 ? -1 : 1;
            }
        }
    }

    /// See Orientation::has_sheets.
    bool sheets_matter() const {
        // The areas of sheets and of solids, and the triangles of the largest sheet and of all solids.
        std::array<double, 2> areas{};
        std::array<double, 2> triangles{};
        for (std::size_t body = 0; body < bodies_.size(); ++body) {
            const bool is_solid = senses_[body] != 0;
            areas.at(is_solid ? 1 : 0) += areas_[body];
            if (is_solid) {
                triangles[1] += bodies_[body].triangles;
            } else if (rules_[body].counts != 0) {
                triangles[0] = std::max<double>(triangles[0], bodies_[body].triangles);
            }
        }
        return 2 * areas[0] >= areas[1] || triangles[0] > triangles[1];
    }

    /// For each group, the share of its probes that start in what the others, which face the opposite way, enclose.
    std::vector<double> buried_shares(const std::vector<BodyRule>& rules) const {
        std::vector<double> buried(bodies_.size());
        std::vector<double> counts(bodies_.size());
        for (const Probe& probe : cast(rules)) {
            const BodyRule& rule = rules[probe.body];
            const int sense = senses_[probe.body];
            const int around = probe.agreement * rule.facing * sense > 0 ? probe.others_ahead : probe.others_behind;
            buried[rule.group] += around * sense < 0 ? 1 : 0;
            ++counts[rule.group];
        }
        std::ranges::transform(buried, counts, buried.begin(),
                               [](double part, double all) { return part / std::max(all, 1.0); });
        return buried;
    }

    /// Marks the groups that are wholly buried. Cavities that overlap open into each other, so each is buried only in
    /// part, but wholly once the others of its own sense are set aside.
    Cavities find_cavities() const {
        Cavities cavities{std::vector<bool>(bodies_.size())};
        if (std::ranges::count(senses_, 1) == 0 || std::ranges::count(senses_, -1) == 0) {
            return cavities;
        }
        bool has_holes = false;
        for (std::size_t body = 0; body < bodies_.size(); ++body) {
            has_holes = has_holes || (senses_[body] != 0 && bodies_[body].is_open != 0);
        }
        // One probe in 300 may err by chance, and one in seven where rays can leak out through holes.
        const double slack = has_holes ? 1.0 / 7 : 1.0 / 301;
        const std::vector<double> buried = buried_shares(rules_);
        std::map<int, std::vector<double>> buried_alone;
        for (std::size_t group = 0; group < bodies_.size(); ++group) {
            cavities.groups[group] = buried[group] > 1 - slack;
            if (cavities.groups[group] || buried[group] < 4 * slack) {
                continue;
            }
            const int sense = senses_[group];
            if (!buried_alone.contains(sense)) {
                buried_alone[sense] = buried_shares(rules_without(sense));
            }
            if (buried_alone[sense][group] > 1 - slack) {
                cavities.groups[group] = cavities.overlap = true;
            }
        }
        return cavities;
    }

    std::vector<BodyRule> rules_without(int sense) const {
        std::vector<BodyRule> rules = rules_;
        for (std::size_t body = 0; body < bodies_.size(); ++body) {
            rules[body].counts = senses_[body] == -sense ? 1 : 0;
        }
        return rules;
    }

    Context context_;
    const OrientKernels& kernels_ = context_.cached<OrientKernels>();
    std::span<const Body> bodies_;
    Bounds core_;
    const PieceTour& tour_;
    std::vector<BodyRule> rules_;
    std::vector<Probe> probes_;
    /// For each body, an estimate of its area without duplicates and spikes.
    std::vector<double> areas_;
    /// For each body, 1 if it faces away from what it encloses, -1 if towards it, and 0 for a sheet.
    std::vector<int> senses_;
    /// The group that the sheets have been pooled in.
    std::uint32_t pool_ = none;
};

} // namespace

BodyVerdicts judge_bodies(const Context& context, std::span<const Body> bodies, const Bounds& core, const Bounds& whole,
                          const PieceTour& tour) {
    return Jury(context, bodies, core, tour).judge(area_scale(core, whole));
}

Orientation orient(const LabelledPiece& piece, const BodyVerdicts& verdicts) {
    const Context context = piece.mesh.context();
    const std::size_t count = piece.labels.count();
    Orientation result{{context, count, uninitialized, {.name = "mesh facing"}},
                       {context, count, uninitialized, {.name = "winding weights"}},
                       verdicts.solids,
                       verdicts.is_watertight,
                       verdicts.has_sheets,
                       verdicts.cavities_overlap};
    context.cached<OrientKernels>().apply_rules(bvh::shared_range(context, count), piece.mesh.positions(),
                                                piece.mesh.triangles(), piece.mesh.neighbours().originals, piece.labels,
                                                piece.agreement, count, BufferGPU<BodyRule>(context, verdicts.rules),
                                                result.facing, result.weights);
    return result;
}

} // namespace clbuf::mesh::detail
