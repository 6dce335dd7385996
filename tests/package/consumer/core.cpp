#include <targetry/targetry.hpp>

#include <cstdio>

int main() { std::puts(targetry::runtime_slug(targetry::Ptx{.arch = "sm_90"}).c_str()); }
