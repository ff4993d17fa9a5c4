multibeam_library(report page)
multibeam_embed(report signal_cards.js report.js)
