// The C++ side of python_module.py. For each line of input it makes the call of that name, and prints the seconds.
// Usage: clbuf-bench-calls MESH_A MESH_B

#include <clbuf/mesh.hpp>

#include <chrono>
#include <functional>
#include <iostream>
#include <map>
#include <random>

int main(int argc, char** argv) try {
    using namespace clbuf;
    if (argc != 3) {
        throw ArgumentError("usage: clbuf-bench-calls MESH_A MESH_B");
    }
    const Context context;
    std::vector<std::uint32_t> host(std::size_t{1} << 24);
    std::ranges::generate(host, [random = std::mt19937()]() mutable { return static_cast<std::uint32_t>(random()); });
    BufferGPU<std::uint32_t> values(context, host);
    BufferGPU<std::uint32_t> results(context, host);
    const mesh::Mesh a = mesh::read_mesh(argv[1]);
    const mesh::Mesh b = mesh::read_mesh(argv[2]);
    const std::map<std::string, std::function<void()>> calls{
        {"upload", [&] { values.upload(host); }},
        {"download", [&] { values.download(host); }},
        {"sort", [&] { results.copy_from(values), sort(results); }},
        {"scan", [&] { inclusive_scan(values, results); }},
        {"reduce", [&] { reduce(values); }},
        {"compare", [&] { mesh::compare(context, a, b, {.is_signed = true}); }},
    };
    for (std::string name; std::getline(std::cin, name);) {
        const std::function<void()>& call = calls.at(name);
        const auto start = std::chrono::steady_clock::now();
        call();
        context.finish();
        std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << std::endl;
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
