package dev.weir.server.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import dev.weir.server.Client;
import dev.weir.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Uses the console in Chromium, against a real server, each time as a new user with no grants. */
@EnabledIf("dev.weir.server.console.Chromium#isInstalled")
class ConsoleTest {
  private static final String MARKUP = "<img src=x onerror=alert(1)><b>bold</b>";

  /** Its last row comes after its window has fired. */
  private static final String WINDOWED_STREAM =
      """
      set streamName="%s";
      select timestamp('2025-03-14T09:00:00Z') + make_dt_interval(0, 0, minute) as time
      from values (1), (10), (0) t(minute) as history;
      load replay.`history` where rowsPerBatch="1" as clicks;
      register WaterMarkInPlace.`clicks` as clicks
        where eventTimeCol="time" and delayThreshold="1 minute";
      select count(*) as clicks from clicks group by window(time, '1 minute') as counts;
      save append counts as memory.`counted`;
      """;

  private static Chromium chromium;

  private final List<String> requests = new ArrayList<>();
  private final List<String> faults = new ArrayList<>();
  private final String address = TestServer.URL + "/";
  private Client user;
  private Page page;
  private ConsolePage console;

  @BeforeAll
  static void startBrowser() {
    chromium = new Chromium();
    PlaywrightAssertions.setDefaultAssertionTimeout(30_000);
  }

  @AfterAll
  static void stopBrowser() {
    if (chromium != null) {
      chromium.close();
    }
  }

  @BeforeEach
  void openTheLink() {
    user = TestServer.newUser();
    page = chromium.newPage();
    page.onRequest(request -> requests.add(request.url()));
    page.onPageError(faults::add);
    page.onConsoleMessage(message -> {
      // The browser logs a refused call too, and the tests of refusals make those.
      if (message.type().equals("error") && !message.location().contains("/weir/")) {
        faults.add(message.text());
      }
    });
    console = new ConsolePage(page);
    page.navigate(address + "#token=" + user.token());
    assertThat(console.editor()).isFocused();
  }

  /** The policy's violations are among the faults, so a blocked request fails a test too. */
  @AfterEach
  void pageHadNoFaultAndAskedNoOtherHost() {
    page.evaluate("localStorage.clear()");
    page.close();
    assertThat(faults).isEmpty();
    assertThat(requests).allSatisfy(url -> assertThat(url).startsWith(address));
  }

  @Test
  void tokenLeavesTheAddressBarAndIsAskedForAfterSigningOut() {
    assertThat(page).hasURL(address);

    console.button("Sign out").click();
    console.field("Token").fill("wrong");
    console.press("Enter");
    assertThat(console.signInForm().locator(console.alert())).containsText("token");

    console.field("Token").fill(user.token());
    console.press("Enter");
    assertThat(console.signInForm()).isHidden();
    console.run("select 1 as one as result;");
  }

  @Test
  void exampleRunsAndAnEditedDraftOutlastsAReload() {
    console.button("Run").click();
    console.awaitSuccess();
    assertThat(console.rowCount()).hasText("14 rows");

    console.write("select '草稿' as draft;");
    page.reload();
    assertThat(console.editor()).hasText("select '草稿' as draft;");
    assertThat(console.editor()).isFocused();
  }

  @Test
  void highlightsByWhatEachQuoteMeans() {
    console.write(
        """
        set code='''it's -- ${x} select''';
        /* from */ SELECT 'a\\'b', '''c', 1.5 -- where
        ;!show tables;\
        """);

    assertThat(page.locator(".tok-keyword")).hasText(texts("set", "SELECT"));
    assertThat(page.locator(".tok-string"))
        .hasText(texts("'''it's --", "select'''", "'a\\'b'", "'''c'"));
    assertThat(page.locator(".tok-variableName")).hasText("${x}");
    assertThat(page.locator(".tok-comment")).hasText(texts("/* from */", "-- where"));
    assertThat(page.locator(".tok-number")).hasText("1.5");
    assertThat(page.locator(".tok-meta")).hasText("!show");
  }

  @Test
  void listsAndCompletesWhatTheSessionHolds() {
    switchTo(TestServer.newUser("developer"));
    console.run(
        """
        set region="北区" where scope="session";
        register ScriptUDF.`` as twice where lang="java" and code='''
          public class UDF { public int apply(int n) { return 2 * n; } }''';
        select 1L as quantity as orders;
        """);

    assertThat(console.list("Variables")).containsText("region北区");
    assertThat(console.list("Functions")).containsText("twice");
    console.list("Tables").getByText("orders").click();
    assertThat(console.list("Tables").getByTitle("quantity: bigint")).isVisible();

    console.write("select '😀' from ord");
    assertThat(page.locator(".cm-tooltip-autocomplete li")).hasText("orderstable");
    page.locator(".cm-tooltip-autocomplete li").click();
    assertThat(console.editor()).hasText("select '😀' from orders");
  }

  @Test
  void runsOnlyTheSelection() {
    console.write("select broken;\nselect 2 as two as result;\nselect 3 as three as result;");
    console.press("ArrowUp", "Home", "Shift+End");
    console.button("Run selection").click();

    console.awaitSuccess();
    assertThat(console.cells()).hasText(texts("2"));
  }

  @Test
  void marksAnErrorInASelectionAtItsPlaceInTheEditor() {
    String selected = "select '😀', ${missing} as result;";
    console.write("select 1 as first;\n\n/* 😀 */ " + selected);
    selected.codePoints().forEach(character -> console.press("Shift+ArrowLeft"));
    console.press("ControlOrMeta+Enter");

    assertThat(console.status()).hasText("Failed at line 3");
    assertThat(console.alert()).containsText("undefined variable 'missing'");
    assertThat(console.errorMark()).hasText("${missing}");

    console.run("select 1 as one as result;");
    assertThat(console.errorMark()).hasCount(0);
  }

  @Test
  void checkRunsNothingAndADryRunResolvesQueries() {
    console.write("select 1 as one as first;\nselect absent from first as second;");

    console.button("Check").click();
    assertThat(console.status()).containsText("Check passed");

    console.button("Dry run").click();
    assertThat(console.status()).hasText("Failed at line 2");
    assertThat(console.errorMark()).hasText("absent");
  }

  @Test
  void gridShowsTypesEveryDigitAndNulls() {
    console.run(
        """
        select 9007199254740993L as big, '北京' as `城市`, string(null) as absent, 'null' as word,
               'two\\nlines' as text as result;
        """);

    assertThat(console.headers().locator("small"))
        .hasText(texts("bigint", "string", "string", "string", "string"));
    assertThat(console.headers().nth(1)).containsText("城市");
    assertThat(console.cells())
        .hasText(texts("9007199254740993", "北京", "null", "null", "two↵lines"));
    assertThat(console.cells().nth(2)).hasCSS("font-style", "italic");
    assertThat(console.cells().nth(3)).hasCSS("font-style", "normal");

    console.cells().nth(3).click();
    console.press("ArrowRight");
    assertThat(console.field("Value of the selected cell").textContent()).isEqualTo("two\nlines");
  }

  @Test
  void largeResultIsDrawnOnlyWhereItIsSeenAndSaysThatItWasCut() throws IOException {
    console.run("select id, '行' || id as name from range(10001) order by id as result;");
    assertThat(console.rowCount()).hasText("First 10,000 rows; there are more");

    console.cells().first().click();
    // The grid may draw its cells anew at any moment, so one is found and measured in one step.
    Object height = page.evaluate("document.querySelector('#grid tbody td').offsetHeight");
    page.mouse().wheel(0, 5000.0 * (Integer) height);
    assertThat(page.getByText("行5003")).isInViewport();

    console.press("End");
    assertThat(console.cells().last()).hasText("行9999");
    assertThat(console.cells().last()).isInViewport();
    assertThat(console.cells().count()).isLessThan(100);

    Download download = console.download();
    assertThat(download.suggestedFilename()).isEqualTo("result-partial.csv");
    assertThat(Files.readAllLines(download.path())).hasSize(1 + 10_000);
  }

  @Test
  void chartsTheChosenColumns() {
    console.run(
        "select * from values ('a', 1, 10), ('a', null, 20), ('b', 3, 40) t(k, m, n) as result;");
    console.tab("Chart").click();
    assertThat(console.field("Chart of m, n by k")).isVisible();
    assertThat(console.chart()).isEqualTo("bar; m: a=1 a=null b=3; n: a=10 a=20 b=40");

    console.choice("Kind").selectOption("Lines");
    console.choice("X axis").selectOption("n");
    console.field("n").uncheck();
    assertThat(console.field("Chart of m by n")).isVisible();
    assertThat(console.chart()).isEqualTo("line; m: 10=1 20=null 40=3");
  }

  @Test
  void downloadHoldsNoFormula() throws IOException {
    console.run(
        """
        select * from values ('=1+1', -5), ('+A1', -1.5), ('-1+A1', null), ('@SUM(A1)', 0),
          (' =A1', 1), ('\\t1', 2), ('＝A1', 3), ('a,"b"\\n北京', 4), ('', 5), ('-7', 6)
        t(`=name`, n) as result;
        """);

    Download download = console.download();
    assertThat(download.suggestedFilename()).isEqualTo("result.csv");
    assertThat(Files.readString(download.path()).split("\r\n"))
        .containsExactly(
            "\uFEFF'=name,n",
            "'=1+1,-5.0",
            "'+A1,-1.5",
            "'-1+A1,",
            "'@SUM(A1),0.0",
            "' =A1,1.0",
            "\"'\t1\",2.0",
            "'＝A1,3.0",
            "\"a,\"\"b\"\"\n北京\",4.0",
            "\"\",5.0",
            "-7,6.0");
  }

  @Test
  void markupInDataNamesAndErrorsStaysText() {
    console.run(
        """
        set markup="%s" where scope="session";
        select '${markup}' as `${markup}`, 1 as n as marked;
        """
            .formatted(MARKUP));
    console.cells().first().click();
    assertThat(console.cells().first()).hasText(MARKUP);
    assertThat(console.headers().first()).containsText(MARKUP);
    assertThat(console.field("Value of the selected cell")).hasText(MARKUP);
    assertThat(console.list("Tables")).containsText(MARKUP);
    assertThat(console.list("Variables")).containsText(MARKUP);
    console.tab("Chart").click();
    assertThat(console.choice("X axis")).containsText(MARKUP);

    console.start("select `%s` from range(1) as result;".formatted(MARKUP));
    assertThat(console.alert()).containsText(MARKUP);
    page.locator(".cm-lint-marker-error").hover();
    assertThat(page.locator(".cm-diagnostic")).containsText(MARKUP);
  }

  @Test
  void browserRefusesToParseMarkup() {
    Object outcome =
        page.evaluate(
            "text => { try { document.body.innerHTML = text } catch (e) { return e.name } }",
            "<b>bold</b>");

    assertThat(outcome).isEqualTo("TypeError");
    page.waitForCondition(() -> faults.removeIf(fault -> fault.contains("TrustedHTML")));
  }

  @Test
  void showsProgressAndCancels() {
    console.start("set rows=\"1000000000000\";\nselect max(hash(id)) from range(${rows}) as slow;");
    assertThat(console.status()).hasText(Pattern.compile("Running line 2.* tasks done: 0 of \\d+"));
    assertThat(console.field("Tasks done")).isVisible();
    assertThat(console.button("Run")).isDisabled();

    console.button("Cancel").click();
    assertThat(console.status()).hasText("Cancelled");
    console.run("select count(*) from range(10) as quick;");
  }

  @Test
  void streamingSelectKeepsItsNewestRowsUntilCancelled() {
    console.choice("Row limit").selectOption("100");
    console.start(
        """
        select id from range(0, 150, 1, 2) as numbers;
        save overwrite numbers as parquet.`two_files`;
        load parquet.`two_files` where stream="true" and maxFilesPerTrigger="1" as live;
        select id from live as result;
        """);

    assertThat(console.rowCount()).hasText("Newest 100 rows of 150");
    assertThat(console.headers()).containsText(texts("_op", "_batch", "id"));

    console.button("Cancel").click();
    assertThat(console.status()).hasText("Cancelled");
    assertThat(console.cells().first()).hasText("+I");
  }

  @Test
  void selectionStaysWithItsRowWhenOlderOnesAreDropped() {
    user.rows("select id from range(0, 80, 1, 1) as numbers; save numbers as parquet.`growing`;");
    console.choice("Row limit").selectOption("100");
    console.start(
        "load parquet.`growing` where stream='true' as live; select id from live as result;");
    assertThat(console.rowCount()).hasText("80 rows");
    console.cells().last().click();
    console.press("End");
    assertThat(console.field("Value of the selected cell")).hasText("79");

    user.rows(
        "select id from range(80, 130, 1, 1) as more; save append more as parquet.`growing`;");
    assertThat(console.rowCount()).hasText("Newest 100 rows of 130");
    assertThat(console.field("Value of the selected cell")).hasText("79");
    console.button("Cancel").click();
    assertThat(console.status()).hasText("Cancelled");
  }

  @Test
  void showsAStreamsFiguresAndStopsIt() {
    console.run(WINDOWED_STREAM.formatted(MARKUP));

    Locator streams = console.list("Streams");
    assertThat(streams.locator("strong")).hasText(MARKUP);
    assertThat(figure("Late rows")).hasText("1");
    assertThat(figure("Watermark")).hasText("2025-03-14 09:09:00 UTC");
    assertThat(figure("Throughput")).hasText(Pattern.compile("^[\\d,.]+ rows/s$"));

    console.button("Stop " + MARKUP).click();
    assertThat(streams).isEmpty();
  }

  @Test
  void answerThatBreaksOffIsAFailureWithNoRows() {
    String cutShort =
        """
        {"columns":[{"name":"n","type":"int"}]}
        {"cells":["1"]}
        {"cel\
        """;
    page.route("**/weir/run", route -> route.fulfill(new Route.FulfillOptions().setBody(cutShort)));

    console.button("Run").click();
    assertThat(console.alert()).hasText("The server's answer stopped before the script ended.");
    assertThat(console.button("Download CSV")).isDisabled();
  }

  @Test
  void saysWhileTheServerIsAway() {
    page.context().setOffline(true);
    assertThat(console.alert()).hasText("The server does not answer.");

    page.context().setOffline(false);
    assertThat(console.alert()).hasCount(0);
  }

  @Test
  @EnabledIfSystemProperty(named = "screenshot", matches = "write")
  void renewsTheScreenshot() {
    switchTo(TestServer.ADMIN);
    String example = String.join("\n", page.locator(".cm-line").allTextContents()).strip();
    console.run(WINDOWED_STREAM.formatted("clicks"));
    assertThat(figure("Late rows")).hasText("1");
    console.run(example);
    console.list("Tables").getByText("daily").click();
    console.tab("Chart").click();
    assertThat(console.field("Chart of members, visitors by day")).isVisible();

    page.screenshot(new Page.ScreenshotOptions().setPath(Path.of("../docs/images/console.png")));
    console.button("Stop clicks").click();
    assertThat(console.list("Streams")).isEmpty();
  }

  private void switchTo(Client other) {
    page.navigate(address + "#token=" + other.token());
    assertThat(page.getByRole(AriaRole.BANNER)).containsText(other.name());
  }

  private Locator figure(String name) {
    return console.list("Streams").locator("dt:text-is('%s') + dd".formatted(name));
  }

  private static String[] texts(String... texts) {
    return texts;
  }
}
