#include "stray_reads.hpp"

#include "os/program.hpp"

#include <algorithm>

namespace clbuf::cli {
namespace {

/// A kernel whose results are left to chance passes this many rounds once in 16,000 times at the very most.
constexpr int confirming_rounds = 7;

/// Tells whether a choice of margins changes a kernel's outputs.
class MarginExperiment {
public:
    MarginExperiment(Trial& trial, const Outputs& plain) : trial_(trial), plain_(plain) {
        for (std::size_t index = 0; index < plain.size(); ++index) {
            if (!trial.job().ignored.contains(plain[index].first)) {
                steady_.push_back(index);
            }
        }
    }

    /// What goes wrong under these margins in each of several rounds, and never under plain ones; or nothing.
    std::string effect_of(const MarginChoices& margins, int rounds) {
        std::vector<std::size_t> suspects = steady_;
        for (int round = 0; round < rounds && !suspects.empty(); ++round) {
            try {
                const Outputs varied = trial_.launch_guarded(margins);
                std::erase_if(suspects, [&](std::size_t index) { return is_as_plain(varied, index); });
            } catch (const OutOfBounds& error) {
                overrun_ = error.what();
                return "the place of a write";
            }
            if (!suspects.empty()) {
                const Outputs again = trial_.launch_guarded();
                const auto is_unsteady = [&](std::size_t index) { return !is_as_plain(again, index); };
                std::erase_if(suspects, is_unsteady);
                std::erase_if(steady_, is_unsteady);
            }
        }
        return suspects.empty() ? "" : fmt::format("'{}'", plain_[suspects.front()].first);
    }

    /// Guard mode's last complaint, if any.
    const std::string& overrun() const { return overrun_; }

private:
    bool is_as_plain(const Outputs& outputs, std::size_t index) const {
        return outputs[index].second.bytes == plain_[index].second.bytes;
    }

    Trial& trial_;
    const Outputs& plain_;
    /// The outputs that have not been seen to change by themselves.
    std::vector<std::size_t> steady_;
    std::string overrun_;
};

/// Changes one margin after another, and blames the first that has an effect.
void blame_margin(MarginExperiment& experiment, const Trial& trial, Margin margin) {
    MarginChoices margins;
    for (const Parameter* const parameter : trial.buffer_parameters()) {
        Margins& sides = margins[parameter->name] = plain_margins;
        for (Margin* const side : {&sides.after, &sides.before}) {
            *side = margin;
            const std::string effect = experiment.effect_of(margins, confirming_rounds);
            if (effect.empty()) {
                continue;
            }
            // A write that stored just what the plain margin held shows only now.
            if (experiment.overrun().find(fmt::format("'{}'", parameter->declaration())) != std::string::npos &&
                experiment.effect_of({{parameter->name, sides}}, 1) == effect) {
                throw OutOfBounds(experiment.overrun());
            }
            reject<OutOfBounds>("kernel '{}', parameter '{}': read {} of buffer '{}'; {} depends on what lies there",
                                trial.job().kernel, parameter->declaration(),
                                side == &sides.after ? "past the end" : "before the start", parameter->name, effect);
        }
    }
}

} // namespace

void check_for_stray_reads(Trial& trial, const Outputs& outputs) {
    const os::SilentOutput silent;
    MarginExperiment experiment(trial, outputs);
    // A kernel that takes a maximum notices only the first, and one that takes a minimum only the second.
    for (const Margin margin : {Margin::high, Margin::low}) {
        MarginChoices all;
        for (const Parameter* const parameter : trial.buffer_parameters()) {
            all[parameter->name] = {margin, margin};
        }
        if (!all.empty() && !experiment.effect_of(all, 1).empty()) {
            blame_margin(experiment, trial, margin);
        }
    }
}

} // namespace clbuf::cli
