// Opens a page in Chromium, and asks it what it shows.
#pragma once

#include "sim/report/json.h"
#include "tests/tools/sweep_fixture.h"

namespace weft::test {

/// Chromium has no narrower window.
constexpr unsigned kNarrowWindow = 500;

class SlowPage : public SweepFixture {
 protected:
  void SetUp() override {
    if (!find_executable("chromium")) {
      GTEST_SKIP() << "it needs chromium";
    }
  }

  /// What `probe`, the body of a function, returns once the page's own script has run.
  /// Every page must fit the window's width without breaking a word.
  Json in_browser(const std::string& page, const std::string& probe, unsigned width = 1280) {
    constexpr const char* kBefore = R"(<head><script>
      const errors = [];
      addEventListener("error", (event) => errors.push(event.message), true);
      addEventListener("securitypolicyviolation", (event) => errors.push(event.blockedURI));
      const all = (selector) => Array.from(document.querySelectorAll(selector));
      const texts = (selector) => all(selector).map((element) => element.textContent);
      const one = (selector) => document.querySelector(selector);
      const press = (element, ...keys) => keys.forEach((key) =>
        element.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true })));
      const point = (element, type, pointerType, x, y) => {
        const { left, top } = element.getBoundingClientRect();
        element.dispatchEvent(new PointerEvent(
          type, { pointerType, clientX: left + x, clientY: top + y, bubbles: true }));
      };
      const tip = () => {
        const { left, top, right, bottom, width } = one("#tooltip").getBoundingClientRect();
        const fits = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
        return width === 0 ? "" : fits ? one("#tooltip").textContent : "off the screen";
      };
      const brokenWords = () => all("h1, dt, dd, td, td *").flatMap((element) =>
        Array.from(element.childNodes).filter((node) => node instanceof Text).flatMap((node) =>
          Array.from(node.data.matchAll(/\w{2,40}/g)).filter((word) => {
            const range = new Range();
            range.setStart(node, word.index);
            range.setEnd(node, word.index + word[0].length);
            return range.getClientRects().length > 1;
          }).map(String)));
      let strokes = 0;
      const fill = CanvasRenderingContext2D.prototype.fillRect;
      CanvasRenderingContext2D.prototype.fillRect = function (...box) {
        strokes += 1;
        fill.apply(this, box);
      };</script>)";
    constexpr const char* kAfter = R"js(<script>addEventListener("load", () => {
      const seen = (() => { PROBE })();
      const foreign = all("img, [src], link, iframe, [href]:not([href^='#'])").length;
      const overflow = document.documentElement.scrollWidth - document.documentElement.clientWidth;
      const json = JSON.stringify({ seen, errors, foreign, overflow, broken: brokenWords() });
      document.documentElement.textContent =
        `@@${json.replace(/[<>&]/g, (c) => "\\u00" + c.charCodeAt(0).toString(16))}@@`;
      });</script></body>)js";
    const std::string after = replaced(kAfter, "PROBE", probe);
    const std::string file =
        folder.write("probed.html", replaced(replaced(page, "<head>", kBefore), "</body>", after));
    const std::string output =
        run_tool({"chromium", "--headless", "--no-sandbox", "--disable-gpu", "--no-first-run",
                  "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
                  "--window-size=" + std::to_string(width) + ",900",
                  "--user-data-dir=" + folder.path("profile"), "--dump-dom", "file://" + file},
                 folder.path())
            .out;
    const std::size_t start = output.find("<html lang=\"en\">@@");
    if (start == std::string::npos) {
      throw std::runtime_error("the probe did not run: " + output.substr(0, 2000));
    }
    const std::size_t first = output.find('{', start);
    const Json json = Json::parse(output.substr(first, output.rfind("@@") - first));
    EXPECT_EQ(json.at("errors"), Json::array());
    EXPECT_EQ(json.at("foreign"), 0);
    EXPECT_EQ(json.at("overflow"), 0);
    EXPECT_EQ(json.at("broken"), Json::array());
    return json.at("seen");
  }
};

}  // namespace weft::test
