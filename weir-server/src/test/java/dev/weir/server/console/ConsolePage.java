package dev.weir.server.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import java.util.List;

/** The console as a user meets it. Parts are found by role and label wherever they have one. */
record ConsolePage(Page page) {
  Locator editor() {
    return named(AriaRole.TEXTBOX, "Script");
  }

  Locator button(String name) {
    return named(AriaRole.BUTTON, name);
  }

  Locator tab(String name) {
    return page.getByRole(AriaRole.TAB, new Page.GetByRoleOptions().setName(name));
  }

  Locator field(String label) {
    return page.getByLabel(label, new Page.GetByLabelOptions().setExact(true));
  }

  Locator choice(String label) {
    return named(AriaRole.COMBOBOX, label);
  }

  Locator list(String heading) {
    return named(AriaRole.LIST, heading);
  }

  Locator status() {
    return page.getByRole(AriaRole.STATUS);
  }

  Locator alert() {
    return page.getByRole(AriaRole.ALERT);
  }

  Locator signInForm() {
    return named(AriaRole.DIALOG, "Sign in to Weir");
  }

  Locator headers() {
    return named(AriaRole.GRID, "Result").locator("thead th");
  }

  Locator cells() {
    return named(AriaRole.GRID, "Result").locator("tbody td");
  }

  Locator rowCount() {
    return page.locator("#row-count");
  }

  Locator errorMark() {
    return page.locator(".cm-lintRange-error");
  }

  /** Replaces the script. */
  void write(String script) {
    editor().press("ControlOrMeta+a");
    // Chromium styles text that is typed over coloured text, which the policy blocks and reports.
    press("Backspace");
    page.keyboard().insertText(script);
  }

  void press(String... keys) {
    List.of(keys).forEach(page.keyboard()::press);
  }

  void start(String script) {
    write(script);
    press("ControlOrMeta+Enter");
  }

  /** Runs a script, and waits until it has succeeded. */
  void run(String script) {
    start(script);
    awaitSuccess();
  }

  void awaitSuccess() {
    assertThat(button("Cancel")).isDisabled();
    assertThat(alert()).hasText(new String[0]);
    assertThat(status()).containsText("Done in");
  }

  Download download() {
    return page.waitForDownload(button("Download CSV")::click);
  }

  /** Returns what Chart.js has drawn: its kind, then each series with its points. */
  String chart() {
    return (String)
        page.evaluate(
            """
            async () => {
              const { Chart } = await import("chart.js");
              const chart = Chart.getChart("chart-canvas");
              const series = chart.data.datasets.map(({ label }, index) => {
                const { controller, data } = chart.getDatasetMeta(index);
                const points = data.map((_, point) => controller.getParsed(point));
                const name = (x) => chart.scales.x.getLabelForValue(x);
                return `${label}: ${points.map(({ x, y }) => `${name(x)}=${y}`).join(" ")}`;
              });
              return [chart.config.type, ...series].join("; ");
            }
            """);
  }

  private Locator named(AriaRole role, String name) {
    return page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true));
  }
}
