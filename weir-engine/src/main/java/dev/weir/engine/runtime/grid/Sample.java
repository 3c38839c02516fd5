package dev.weir.engine.runtime.grid;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The first rows of a grid, from which its layout is found.
 *
 * @param rows those that are not gaps
 */
public record Sample(List<Line> rows) {
  private static final int ROWS = 100;

  /** A row, and whether a gap lies just above it. */
  public record Line(long number, List<String> values, boolean followsGap) {
    public int width() {
      return values.size();
    }

    boolean hasValueAt(int place) {
      return place < values.size() && !values.get(place).isBlank();
    }

    public int filled() {
      return (int) IntStream.range(0, width()).filter(this::hasValueAt).count();
    }

    /** Returns the width without the blank cells at the end. */
    public int extent() {
      int extent = width();
      while (extent > 0 && !hasValueAt(extent - 1)) {
        extent--;
      }
      return extent;
    }
  }

  /** Gathers the rows of a sample. */
  public static final class Builder {
    private final List<Line> rows = new ArrayList<>();
    private boolean afterGap;

    public boolean wantsMore() {
      return rows.size() < ROWS;
    }

    public void addGap() {
      afterGap = true;
    }

    public void add(long number, Cells row) {
      if (!row.isGap()) {
        rows.add(new Line(number, row.values(), afterGap));
      }
      afterGap = row.isGap();
    }

    public Sample build() {
      return new Sample(List.copyOf(rows));
    }
  }

  /** Returns the sample with blank cells added, so that no row is narrower than this. */
  public Sample paddedTo(int width) {
    return new Sample(
        rows.stream()
            .map(row ->
                new Line(
                    row.number,
                    IntStream.range(0, Math.max(width, row.width()))
                        .mapToObj(place -> place < row.width() ? row.values.get(place) : "")
                        .toList(),
                    row.followsGap))
            .toList());
  }
}
