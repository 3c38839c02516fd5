package dev.weir.lang.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A place in a script. Lines and columns count from 1, in the text that the user wrote. */
public record Position(Source source, int offset) {
  /** Returns this place or, inside an expanded macro, the place in its definition. */
  public Position written() {
    return source.madeFrom().map(text -> text.positionOf(offset).written()).orElse(this);
  }

  public int line() {
    Position written = written();
    return written.source.lineOf(written.offset);
  }

  public int column() {
    Position written = written();
    int lineStart = written.source.line(line()).start();
    return written.source.content().codePointCount(lineStart, written.offset) + 1;
  }

  public Position plus(int characters) {
    return source.at(offset + characters);
  }

  /** Returns the includes and calls that led here, innermost first. */
  public List<CallSite> callSites() {
    List<CallSite> callSites = new ArrayList<>();
    for (Optional<CallSite> site = source.site();
        site.isPresent();
        site = site.get().place().source.site()) {
      callSites.add(site.get());
    }
    return callSites;
  }

  /** Returns the place in the script itself that led here. */
  public Position outermost() {
    return source.site().map(site -> site.place().outermost()).orElse(this);
  }

  @Override
  public String toString() {
    return "%s, line %d, column %d".formatted(written().source.name(), line(), column());
  }
}
