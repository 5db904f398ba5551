// `--html`, as a browser shows it.
#include <fmt/format.h>

#include "sim/html/chart.h"
#include "sim/html/run_page.h"
#include "sim/report/csv.h"
#include "sim/report/json.h"
#include "tests/tools/sweep_fixture.h"

namespace weft::test {
namespace {

using testing::Contains;
using testing::Not;

const std::string kHostileName = "</script><img src=x onerror=\"errors.push('ran')\">&amp;";

TEST(Markup, UsersTextStaysText) {
  EXPECT_EQ(html::markup("<b title='{}'>{}</b>", "'\"", "<i>&\xff").code(),
            "<b title='&#39;&#34;'>&#60;i&#62;&#38;\xef\xbf\xbd</b>");
  EXPECT_EQ(csv_text(" =1+\"a\""), "\"' =1+\"\"a\"\"\"");
}

TEST(Chart, MarksLieWhereTheirValuesSay) {
  const auto plain = [](double number) { return fmt::format("{}", number); };
  const std::string svg =
      html::chart_svg(
          {"",
           "",
           {"", plain, true},
           {"", plain},
           {{"", html::Series::Kind::Line, 0, 0, {{0, 9}, {1, 0}, {10, 50}, {100, 100}}}}})
          .code();
  // 440 by 320, with margins of 6%; a logarithmic axis has no place for zero.
  EXPECT_THAT(svg, HasSubstr("points='23.6,320.0 220.0,169.1 416.4,18.1 '"));
}

class SlowPage : public SweepFixture {
 protected:
  void SetUp() override {
    if (!program::find_executable("chromium")) {
      GTEST_SKIP() << "it needs chromium";
    }
  }

  /// What `probe`, the body of a function, returns once the page's own script has run.
  Json in_browser(const std::string& page, const std::string& probe) {
    constexpr const char* kBefore = R"(<head><script>
      const errors = [];
      addEventListener("error", (event) => errors.push(event.message), true);
      addEventListener("securitypolicyviolation", (event) => errors.push(event.blockedURI));
      const all = (selector) => Array.from(document.querySelectorAll(selector));
      const texts = (selector) => all(selector).map((element) => element.textContent);
      let strokes = 0;
      const fill = CanvasRenderingContext2D.prototype.fillRect;
      CanvasRenderingContext2D.prototype.fillRect = function (...box) {
        strokes += 1;
        fill.apply(this, box);
      };</script>)";
    constexpr const char* kAfter = R"js(<script>addEventListener("load", () => {
      const seen = (() => { PROBE })();
      const foreign = all("img, [src], link, iframe, [href]:not([href^='#'])").length;
      const json = JSON.stringify({ seen, errors, foreign });
      document.documentElement.textContent =
        `@@${json.replace(/[<>&]/g, (c) => "\\u00" + c.charCodeAt(0).toString(16))}@@`;
      });</script></body>)js";
    const std::string after = replaced(kAfter, "PROBE", probe);
    const std::string file =
        folder.write("probed.html", replaced(replaced(page, "<head>", kBefore), "</body>", after));
    const std::string output =
        run_tool({"chromium", "--headless", "--no-sandbox", "--disable-gpu", "--no-first-run",
                  "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
                  "--window-size=1280,900", "--user-data-dir=" + folder.path("profile"),
                  "--dump-dom", "file://" + file},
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
    return json.at("seen");
  }
};

TEST_F(SlowPage, ARunsPageHasEveryPartAndChangesNoTime) {
  const Strings settings{"workload.size=32KiB", "workload.chunk=16KiB", "system.gpu.sms=3",
                         "system.gpu.name=" + kHostileName};
  const Outcome plain = weftsim({"run", "aes-pipeline", "--json", folder.path("a")}, settings);
  const Outcome paged = weftsim(
      {"run", "aes-pipeline", "--json", folder.path("b"), "--html", folder.path("page")}, settings);
  ASSERT_EQ(plain.status + paged.status, 0) << paged.err;
  for (const Json& change :
       Json::diff(Json::parse(folder.read("a")), Json::parse(folder.read("b")))) {
    EXPECT_THAT(change.at("path").get<std::string>(), testing::StartsWith("/host/"));
  }

  const Json seen = in_browser(folder.read("page"), R"(
    const canvas = document.querySelector("#tracks canvas");
    const whole = [canvas.toDataURL(), texts("#stretch")[0]];
    document.getElementById("zoom-in").click();
    const zoomed = [canvas.toDataURL(), texts("#stretch")[0]];
    canvas.dispatchEvent(new KeyboardEvent("keydown", { key: "0" }));
    return { headings: texts("h2"), verdict: texts("#verdict.good"), facts: texts("dd").join(),
             redrawn: zoomed[0] !== whole[0] && zoomed[1] !== whole[1],
             restored: texts("#stretch")[0] === whole[1],
             nodes: texts("#topology svg text"), hot: texts("#hot-instructions code").join() };)");
  EXPECT_THAT(
      seen.at("headings").get<Strings>(),
      ElementsAre("Findings", "Timeline", "Utilisation", "Topology", "Stalls", "Caches and DRAM",
                  "Roofline", "Kernels", "Hot instructions", "Settings"));
  EXPECT_THAT(seen.at("verdict").get<Strings>(), ElementsAre(HasSubstr("verified")));
  EXPECT_THAT(seen.at("facts").get<std::string>(), HasSubstr(kHostileName));
  EXPECT_THAT(seen.at("nodes").get<Strings>(), Contains("gpu3"));
  EXPECT_THAT(seen.at("hot").get<std::string>(),
              AllOf(HasSubstr("aes_mix_columns"), HasSubstr("steps.cuh:")));
  EXPECT_EQ(seen.at("redrawn"), true);
  EXPECT_EQ(seen.at("restored"), true);
}

TEST_F(SlowPage, DrawingCostsNoMoreThanThePixelsWithAHundredThousandEvents) {
  Result result;
  result.activity.duration = 100'000_us;
  result.activity.gpus.resize(1);
  for (std::int64_t index = 0; index < 100'000; ++index) {
    result.activity.spans.push_back(
        {"gpu0", "copy 0", kHostileName, {1_us * index, 1_us * index + 500_ns}});
  }
  const std::string page = html::run_page(result);
  EXPECT_LT(page.size(), 3'000'000U);
  const Json seen = in_browser(page, R"(
    const canvas = document.querySelector("#tracks canvas");
    const box = canvas.getBoundingClientRect();
    canvas.dispatchEvent(
      new PointerEvent("pointermove", { clientX: box.left + 600, clientY: box.top + 30 }));
    return { strokes, stretch: texts("#stretch")[0], tooltip: texts("#tooltip")[0] };)");
  EXPECT_THAT(seen.at("strokes").get<unsigned>(), AllOf(testing::Gt(500U), testing::Lt(5000U)));
  EXPECT_THAT(seen.at("stretch").get<std::string>(), HasSubstr("100,000 events"));
  EXPECT_THAT(seen.at("tooltip").get<std::string>(), HasSubstr(kHostileName + "\n500 ns"));
}

TEST_F(SlowPage, ASweepsPageHasItsPlotAndSorts) {
  const std::string axes =
      fmt::format("axes:\n  system.gpu.l2.size: [2 MiB, 512 KiB, 1 MiB]\n  system.gpu.name: [{}]",
                  json_text(kHostileName));
  const Outcome outcome = run_sweep(kSmallSweep + axes, {"--html", folder.path("page")});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Json seen = in_browser(folder.read("page"), R"(
    document.querySelector("#points th").click();
    return { sizes: texts("#points td:first-child"), labels: texts("#plots text"),
             dots: texts("#plots circle").filter(Boolean).length };)");
  EXPECT_THAT(seen.at("sizes").get<Strings>(), ElementsAre("512 KiB", "1 MiB", "2 MiB"));
  EXPECT_THAT(seen.at("labels").get<Strings>(), Contains(kHostileName));
  EXPECT_EQ(seen.at("dots"), 3);
}

TEST_F(SlowPage, AComparisonsPageHasARowAndADotForEachCase) {
  const Outcome outcome =
      weftsim({"compare", data_directory() / "configs/measurements/h100.json", "--only",
               "field-mul-aos-1k", "--html", folder.path("page"), "--json", folder.path("json")});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Json seen = in_browser(folder.read("page"), R"(
    return [all("#cases tbody tr").length, texts("#plot circle").filter(Boolean).length];)");
  const std::size_t cases = Json::parse(folder.read("json")).at("cases").size();
  EXPECT_EQ(seen, Json({cases, cases}));
  EXPECT_THAT(cases, Not(0U));
}

}  // namespace
}  // namespace weft::test
