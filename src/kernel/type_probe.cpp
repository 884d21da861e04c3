#include "kernel/type_probe.hpp"

#include "base/scalars.hpp"
#include "base/text.hpp"
#include "kernel/diagnostics.hpp"
#include "kernel/signature.hpp"

#include <algorithm>
#include <array>

namespace clbuf::detail {
namespace {

constexpr std::string_view probe_macros = "clbuf/type_probe.cl";
/// In diagnostics, line N of this is question N.
constexpr std::string_view probe_questions = "<clbuf's type probe>";
constexpr std::string_view probe_kernel = "clbuf_type_probe_";

/// A kernel can have at least 128 parameters.
constexpr std::size_t answers_per_kernel = 100;

// The codes of type_probe.cl. The first families are the values of Scalar.
constexpr std::array<std::string_view, 5> other_families{"half", "void", "sampler_t", "image2d_t", "image3d_t"};
constexpr std::size_t forms_per_family = 32;
constexpr std::size_t array_form = 17;
constexpr std::size_t enum_form = 18;

struct Answer {
    std::size_t size;
    std::size_t code;
};

/// Reads a parameter of type `char[size + 1][code + 1]`.
Answer answer_in(const Parameter& parameter) {
    const std::vector<std::size_t> lengths = split_array(parameter.type_name).lengths;
    if (lengths.size() != 2) {
        fail<Error>("cannot check typedefs and structs on this driver: it calls a pointer to an array '{}'",
                    parameter.type_name);
    }
    return {lengths[0] - 1, lengths[1] - 1};
}

void apply(const Answer& answer, Parameter& parameter) {
    const auto [declared, lengths] = split_array(parameter.type_name);
    const std::size_t family = answer.code / forms_per_family;
    const std::size_t form = answer.code % forms_per_family;
    // The host's enums may be signed where the device's are not, so memory that holds them goes by size.
    if (family == 0 || (form == enum_form && parameter.space != AddressSpace::none)) {
        set_type(parameter, parameter.type_name, {Scalar::none, 1, answer.size});
        return;
    }
    std::string name(family < scalar_facts.size() ? scalar_facts.at(family).name
                                                  : other_families.at(family - scalar_facts.size()));
    name += form > 1 && form < array_form ? std::to_string(form) : "";
    const ValueType element = built_in_type(name);
    name += parameter.type_name.substr(declared.size());
    name += form == array_form ? fmt::format("[{}]", answer.size / element.size) : "";
    set_type(parameter, std::move(name), element);
}

} // namespace

TypeProbe::TypeProbe(const Declarations& declared) : declared_(declared) {
    for (const std::string& type : declared.parameter_types) {
        if (needs_probe(type)) {
            ask(type, 1);
        }
    }
}

void TypeProbe::ask(const std::string& type, int tries) {
    questions_.push_back({type, declared_.maybe_incomplete.contains(type), tries});
}

std::string TypeProbe::text() const {
    if (questions_.empty()) {
        return "";
    }
    std::string text = line_directive(1, probe_macros) + builtin_kernels().files().find(probe_macros)->second;
    for (const Question& question : questions_) {
        // The module may have gone on to use the name for a macro.
        text += fmt::format("#undef {}\n", leading_word(question.type.substr(question.type.find(' ') + 1)));
    }
    text += line_directive(1, probe_questions);
    for (std::size_t index = 0; const Question& question : questions_) {
        text += fmt::format("CLBUF_ASK{}({}, {})\n", question.allows_incomplete ? "_INCOMPLETE" : "", index++,
                            question.type);
    }
    for (std::size_t first = 0; first < questions_.size(); first += answers_per_kernel) {
        std::vector<std::string> answers;
        for (std::size_t index = first; index < std::min(first + answers_per_kernel, questions_.size()); ++index) {
            answers.push_back(fmt::format("CLBUF_ANSWER({})", index));
        }
        text += fmt::format("__kernel void {}{}({}) {{}}\n", probe_kernel, first, joined(answers, ", "));
    }
    return text;
}

bool TypeProbe::mend(std::string_view log) {
    const auto blames = [&](const std::string& place) { return log.find('\n' + place) != std::string_view::npos; };
    std::vector<bool> failed;
    for (std::size_t line = 1; line <= questions_.size(); ++line) {
        failed.push_back(blames(fmt::format("{}:{}:", probe_questions, line)));
    }
    // A brace that the module leaves open is noticed anywhere in the probe.
    if (std::ranges::count(failed, true) == 0) {
        failed.assign(failed.size(), blames(std::string(probe_questions)) || blames(std::string(probe_macros)));
    }
    for (std::size_t index = 0; Question & question : questions_) {
        if (failed[index++]) {
            question.allows_incomplete = !question.allows_incomplete;
            --question.tries_left;
        }
    }
    std::erase_if(questions_, [](const Question& question) { return question.tries_left == 0; });
    return std::ranges::count(failed, true) > 0;
}

bool TypeProbe::resolve(std::vector<KernelInfo>& kernels) {
    const auto is_probe = [](const KernelInfo& kernel) { return kernel.name.starts_with(probe_kernel); };
    std::map<std::string_view, Answer> answers;
    const std::vector<Question> asked = questions_;
    for (const KernelInfo& kernel : kernels) {
        if (is_probe(kernel)) {
            std::size_t index = parse_number(kernel.name.substr(probe_kernel.size())).value_or(0);
            for (const Parameter& parameter : kernel.parameters) {
                answers.emplace(asked.at(index++).type, answer_in(parameter));
            }
        }
    }
    std::erase_if(kernels, is_probe);

    for (KernelInfo& kernel : kernels) {
        for (Parameter& parameter : kernel.parameters) {
            const std::string type(split_array(parameter.type_name).element);
            if (const auto found = answers.find(type); found != answers.end()) {
                apply(found->second, parameter);
            } else if (needs_probe(type) && needed_.insert(type).second) {
                ask(type, 2);
            }
        }
    }
    return questions_.size() == asked.size();
}

} // namespace clbuf::detail
