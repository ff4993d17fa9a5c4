find_package(pugixml REQUIRED)
multibeam_library(formats science system pugixml::pugixml PkgConfig::XXHASH)
