package dev.weir.server.console;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The machine's own Chromium, headless. No browser is ever downloaded. */
final class Chromium implements AutoCloseable {
  private final Playwright playwright;
  private final BrowserContext context;

  Chromium() {
    playwright =
        Playwright.create(
            new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    Browser browser =
        playwright
            .chromium()
            .launch(
                new BrowserType.LaunchOptions()
                    .setExecutablePath(program().orElseThrow())
                    .setArgs(List.of("--disable-gpu", "--disable-lcd-text")));
    context = browser.newContext(new Browser.NewContextOptions().setViewportSize(1200, 720));
  }

  static boolean isInstalled() {
    return program().isPresent();
  }

  private static Optional<Path> program() {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> Path.of(folder, "chromium"))
        .filter(Files::isExecutable)
        .findFirst();
  }

  /** Returns a new tab. Tabs share a cache, which saves loading the libraries for each test. */
  Page newPage() {
    context.setOffline(false);
    return context.newPage();
  }

  @Override
  public void close() {
    playwright.close();
  }
}
