#include "tool/commands.hpp"

int main(int argc, char** argv) { return mb::run_tool(argc, argv); }
