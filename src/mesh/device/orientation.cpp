#include "orientation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clbuf::mesh::detail {
namespace {

/// cl/mesh/device/orient.cl describes it.
struct Probe {
    std::array<float, 3> origin;
    std::array<float, 3> direction;
    float clearance;
    float area;
    std::uint32_t body;
    std::int32_t agreement;
    std::int32_t own, others_ahead, others_behind;
};

struct OrientKernels {
    explicit OrientKernels(const Context& context) : module(load_module(context, "mesh/device/orient.cl")) {}

    Module module;
    TypedKernel<In<float>, In<std::uint32_t>, In<std::uint32_t>, In<std::uint32_t>, In<std::int8_t>, Count,
                In<BodyRule>, float, Out<Probe>, Count, Out<std::uint32_t>>
        send_probes{module, "send_probes"};
    TypedKernel<In<float>, In<std::uint32_t>, In<std::int8_t>, In<BodyRule>, Out<Probe>, Count> cast_probes{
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

    bool encloses(bool is_open) const { return is_open ? std::abs(outward) > least_enclosure * triangles : met > 0; }
};

class Jury {
public:
    Jury(const Context& context, std::span<const Body> bodies, const PieceTour& tour)
        : context_(context), bodies_(bodies), tour_(tour), areas_(bodies.size()), senses_(bodies.size()) {}

    BodyVerdicts judge(float scale) && {
        send_probes(scale);
        follow_majorities();
        find_solids();
        const std::vector<bool> is_cavity = find_cavities();

        BodyVerdicts verdicts;
        double solid_area = 0;
        double sheet_area = 0;
        for (std::size_t body = 0; body < bodies_.size(); ++body) {
            BodyRule& rule = rules_[body];
            (rule.counts != 0 ? solid_area : sheet_area) += areas_[body];
            if (rule.counts != 0) {
                rule.facing *= is_cavity[body] ? -senses_[body] : senses_[body];
                verdicts.solids += rule.group == body ? 1 : 0;
                verdicts.is_watertight = verdicts.is_watertight && bodies_[body].is_open == 0;
            }
        }
        verdicts.has_sheets = 2 * sheet_area >= solid_area;
        verdicts.rules = std::move(rules_);
        return verdicts;
    }

private:
    /// Each body gets up to 1,024 probes, and fewer where there are many. Even then a large one keeps its share.
    void send_probes(float scale) {
        constexpr double all_probes = 1 << 18;
        const double all_triangles = std::transform_reduce(bodies_.begin(), bodies_.end(), 0.0, std::plus(),
                                                           [](const Body& body) { return body.triangles; });
        double expected = 0;
        for (std::uint32_t body = 0; body < bodies_.size(); ++body) {
            const double triangles = bodies_[body].triangles;
            const double share = std::max(1 / static_cast<double>(bodies_.size()), triangles / all_triangles);
            const double quota = std::clamp(all_probes * share, std::min(triangles, 16.0), 1024.0);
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
                                 scale, probes, probes.count(), count);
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

    /// The probes with their crossings, under the present rules.
    std::vector<Probe> cast() const {
        const BufferGPU<BodyRule> rules(context_, rules_);
        BufferGPU<Probe> probes(context_, probes_, {.name = "probes"});
        tour_([&](const LabelledPiece& piece) {
            kernels_.cast_probes(bvh::shared_range(context_, probes.count()), piece.mesh.bvh().data(), piece.labels,
                                 piece.agreement, rules, probes, probes.count());
        });
        return probes.download();
    }

    /// Finds which way each group that counts encloses anything: outwards, inwards or not at all.
    void find_senses() {
        std::vector<Enclosure> groups(bodies_.size());
        for (const Probe& probe : cast()) {
            if (const BodyRule& rule = rules_[probe.body]; rule.counts != 0) {
                Enclosure& group = groups[rule.group];
                const double outward = std::clamp(probe.own, -1, 1) / double{rule.rate};
                group = {group.triangles + 1 / double{rule.rate}, group.met + std::abs(outward),
                         group.outward + outward};
            }
        }
        for (std::size_t body = 0; body < bodies_.size(); ++body) {
            const Enclosure& group = groups[rules_[body].group];
            const bool is_open = bodies_[body].is_open != 0 || rules_[body].group == pool_;
            senses_[body] = rules_[body].counts == 0 || !group.encloses(is_open) ? 0 : group.outward < 0 ? -1 : 1;
        }
    }

    /// Leaves `counts` set for the solids alone.
    void find_solids() {
        // An open body that only repeats another would count its holes twice.
        for (std::size_t body = 0; body < bodies_.size(); ++body) {
            rules_[body].counts = bodies_[body].is_open == 0 || areas_[body] > 0 ? 1 : 0;
        }
        find_senses();

        // Patches with cracks between them are each a sheet, but may enclose something together.
        std::size_t sheets = 0;
        for (std::uint32_t body = 0; body < bodies_.size(); ++body) {
            if (senses_[body] == 0 && rules_[body].counts != 0) {
                pool_ = std::min(pool_, body);
                rules_[body].group = pool_;
                ++sheets;
            }
        }
        if (sheets > 1) {
            find_senses();
        }
        for (std::size_t body = 0; body < bodies_.size(); ++body) {
            rules_[body].counts = senses_[body] != 0 ? 1 : 0;
        }
    }

    /// A cavity is a solid that is wholly surrounded by what the others, which face the opposite way, enclose.
    std::vector<bool> find_cavities() const {
        const bool is_mixed = std::ranges::count(senses_, 1) > 0 && std::ranges::count(senses_, -1) > 0;
        if (!is_mixed) {
            return std::vector<bool>(bodies_.size());
        }
        // Rays leak through holes, so where a solid is open a quarter of the probes may miss. Else only a fluke may.
        bool has_holes = false;
        for (std::size_t body = 0; body < bodies_.size(); ++body) {
            has_holes = has_holes || (senses_[body] != 0 && bodies_[body].is_open != 0);
        }
        std::vector<double> balance(bodies_.size());
        for (const Probe& probe : cast()) {
            const BodyRule& rule = rules_[probe.body];
            const int sense = senses_[probe.body];
            const int around = probe.agreement * rule.facing * sense > 0 ? probe.others_ahead : probe.others_behind;
            balance[rule.group] += around * sense < 0 ? 1 : has_holes ? -3 : -300;
        }
        std::vector<bool> is_cavity(bodies_.size());
        for (std::size_t body = 0; body < bodies_.size(); ++body) {
            is_cavity[body] = balance[rules_[body].group] > 0;
        }
        return is_cavity;
    }

    Context context_;
    const OrientKernels& kernels_ = context_.cached<OrientKernels>();
    std::span<const Body> bodies_;
    const PieceTour& tour_;
    std::vector<BodyRule> rules_;
    std::vector<Probe> probes_;
    /// For each body, an estimate of its area without duplicates.
    std::vector<double> areas_;
    /// For each body, 1 if it faces away from what it encloses, -1 if towards it, and 0 for a sheet.
    std::vector<int> senses_;
    /// The group that the sheets have been pooled in.
    std::uint32_t pool_ = none;
};

} // namespace

void load_orient_kernels(const Context& context) {
    context.cached<OrientKernels>();
}

BodyVerdicts judge_bodies(const Context& context, std::span<const Body> bodies, float scale, const PieceTour& tour) {
    return Jury(context, bodies, tour).judge(scale);
}

Orientation orient(const LabelledPiece& piece, const BodyVerdicts& verdicts) {
    const Context context = piece.mesh.context();
    const std::size_t count = piece.labels.count();
    Orientation result{{context, count, uninitialized, {.name = "mesh facing"}},
                       {context, count, uninitialized, {.name = "winding weights"}},
                       verdicts.solids,
                       verdicts.is_watertight,
                       verdicts.has_sheets};
    context.cached<OrientKernels>().apply_rules(bvh::shared_range(context, count), piece.mesh.positions(),
                                                piece.mesh.triangles(), piece.mesh.neighbours().originals, piece.labels,
                                                piece.agreement, count, BufferGPU<BodyRule>(context, verdicts.rules),
                                                result.facing, result.weights);
    return result;
}

} // namespace clbuf::mesh::detail
