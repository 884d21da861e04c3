#include "commands.hpp"
#include "messages.hpp"

#include <clbuf/context.hpp>
#include <clbuf/error.hpp>
#include <clbuf/verify.hpp>
#ifdef CLBUF_HAS_MESH
#include <clbuf/mesh/verify.hpp>
#endif

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <iostream>

namespace clbuf::cli {
namespace {

/// The names of the quirks that hold.
std::vector<std::string> names_of(const Quirks& quirks) {
    std::vector<std::string> names;
    for (const auto& [name, holds] : {std::pair{"aborts_on_late_allocation", quirks.aborts_on_late_allocation},
                                      {"allocates_on_root_write", quirks.allocates_on_root_write},
                                      {"image_copies_need_root", quirks.image_copies_need_root},
                                      {"minds_overlaps", quirks.minds_overlaps},
                                      {"needs_a_parameter", quirks.needs_a_parameter},
                                      {"builds_one_at_a_time", quirks.builds_one_at_a_time},
                                      {"compiles_for_binary", quirks.compiles_for_binary},
                                      {"hides_private_memory", quirks.hides_private_memory},
                                      {"groups_share_a_stack", quirks.groups_share_a_stack},
                                      {"runs_a_kernel_singly", quirks.runs_a_kernel_singly},
                                      {"misreads_image_typedefs", quirks.misreads_image_typedefs},
                                      {"mappings_persist", quirks.mappings_persist},
                                      {"groups_keep_running", quirks.groups_keep_running}}) {
        if (holds) {
            names.emplace_back(name);
        }
    }
    return names;
}

nlohmann::ordered_json facts_of(const Device& device) {
    return {{"number", device.number},
            {"name", device.name},
            {"description", device.description()},
            {"type", to_string(device.type)},
            {"vendor", device.vendor},
            {"platform", device.platform},
            {"driver_version", device.driver_version},
            {"opencl_version", fmt::format("{}.{}", device.opencl_version.major, device.opencl_version.minor)},
            {"compute_units", device.compute_units},
            {"local_memory", device.local_memory},
            {"constant_memory", device.constant_memory},
            {"global_memory", device.global_memory},
            {"max_allocation", device.max_allocation},
            {"max_work_group_size", device.max_work_group_size},
            {"max_work_item_sizes", device.max_work_item_sizes},
            {"base_alignment", device.base_alignment},
            {"printf_buffer_size", device.printf_buffer_size},
            {"fp64", device.fp64},
            {"shares_host_memory", device.shares_host_memory},
            {"extensions", device.extensions},
            {"tested", device.quirks.tested},
            {"quirks", names_of(device.quirks)},
            {"refusal", device.quirks.refusal}};
}

std::string plain_text(const nlohmann::ordered_json& value) {
    if (!value.is_array()) {
        return value.is_string() ? value.get<std::string>() : value.dump();
    }
    std::string text;
    for (const auto& item : value) {
        text += (text.empty() ? "" : " ") + plain_text(item);
    }
    return text;
}

/// The device that a context would take. A wrong CLBUF_DEVICE must not hide the list that helps to mend it.
std::optional<Device> default_choice() {
    try {
        return select_device();
    } catch (const ArgumentError& error) {
        tell(fmt::format("clbuf: {}", error.what()));
        return std::nullopt;
    }
}

void list_devices(bool as_json) {
    const std::optional<Device> chosen = default_choice();
    const std::vector<Device> allowed = allowed_devices();
    auto list = nlohmann::ordered_json::array();
    for (const Device& device : devices()) {
        auto& facts = list.emplace_back(facts_of(device));
        facts["allowed"] = std::ranges::count(allowed, device) > 0;
        facts["default"] = chosen == device;
        if (!as_json) {
            std::cout << device << (chosen == device ? "  [default]\n" : "\n");
            for (const char* shown_above : {"number", "name", "description", "default"}) {
                facts.erase(shown_above);
            }
            for (const auto& fact : facts.items()) {
                if (const std::string text = plain_text(fact.value()); !text.empty()) {
                    std::cout << fmt::format("    {:<21}{}\n", fact.key(), text);
                }
            }
        }
    }
    if (as_json) {
        std::cout << list.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
    }
}

void verify_device() {
#ifdef CLBUF_HAS_MESH
    const Verification verification = mesh::verify_all(Context());
#else
    const Verification verification = verify(Context());
#endif
    std::cout << "clbuf    " CLBUF_VERSION "\n" << verification << std::flush;
    if (!verification.passed()) {
        throw Error(fmt::format("{} failed the self-test", verification.device.name));
    }
}

} // namespace

void add_devices(CLI::App& app) {
    CLI::App* command = app.add_subcommand("devices", "List the OpenCL devices and their facts (sizes in bytes)");
    CLI::Option* const json = command->add_flag("--json")->description("Print JSON");
    const CLI::Option* verifies =
        command->add_flag("--verify")->description("Check that the default device gives right answers")->excludes(json);
    command->callback([json, verifies] { verifies->count() > 0 ? verify_device() : list_devices(json->count() > 0); });
}

} // namespace clbuf::cli
