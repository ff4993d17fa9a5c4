find_package(nlohmann_json REQUIRED)
multibeam_library(page formats nlohmann_json::nlohmann_json)
multibeam_embed(page page.css page.js plot.js)
