#include "tests/support/browser.hpp"

#include <fmt/core.h>

#include <fstream>

#include "bench/process.hpp"
#include "tests/support/folders.hpp"

namespace mb::test {

std::string evaluate_in_browser(std::string page, std::string_view expression) {
  // The answer takes the place of the whole document, in an element whose text is not escaped.
  page += fmt::format(R"(<script>(() => {{
    const answer = document.createElement('xmp');
    answer.textContent = {};
    document.documentElement.replaceChildren(answer);
  }})()</script>)",
                      expression);
  const ScratchFolder folder;
  std::ofstream(folder / "page.html") << page;

  Command command{.arguments = {"chromium", "--headless", "--no-sandbox", "--disable-gpu", "--no-first-run",
                                "--disable-background-networking", "--disable-component-update", "--disable-sync",
                                "--host-resolver-rules=MAP * ~NOTFOUND", "--enable-logging=stderr",
                                "--window-size=1280,1000", "--user-data-dir=" + (folder / "profile").string(),
                                "--dump-dom", "file://" + (folder / "page.html").string()},
                  .environment = {{"HOME", folder.path()}, {"TMPDIR", folder.path()}},
                  .timeout_seconds = 180};
  if (run_process({.arguments = {"unshare", "-rn", "true"}}).succeeded()) {
    command.arguments.insert(command.arguments.begin(), {"unshare", "-rn"});
  }
  const Outcome outcome = run_process(command);
  const std::size_t start = outcome.out.find("<xmp>");
  const std::size_t end = outcome.out.rfind("</xmp>");
  // The page's own policy refuses every request, and says so on the console.
  if (outcome.err.find("source: file:") != std::string::npos || start == std::string::npos ||
      end == std::string::npos) {
    throw std::runtime_error(fmt::format("the page failed ({}):\n{}", outcome.ending(), outcome.err));
  }
  return outcome.out.substr(start + 5, end - start - 5);
}

}  // namespace mb::test
