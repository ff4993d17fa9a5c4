find_package(pugixml REQUIRED)
multibeam_library(formats science pugixml::pugixml PkgConfig::XXHASH)
