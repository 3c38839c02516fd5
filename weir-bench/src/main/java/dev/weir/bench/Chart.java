package dev.weir.bench;

import java.awt.Color;
import java.io.IOException;
import java.nio.file.Path;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.List;
import java.util.Locale;
import org.jfree.chart.ChartFactory;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.labels.StandardCategoryItemLabelGenerator;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.plot.PlotOrientation;
import org.jfree.chart.renderer.category.BarRenderer;
import org.jfree.chart.renderer.category.StandardBarPainter;
import org.jfree.data.category.DefaultCategoryDataset;

/** Draws each engine's time as a share of Spark's. */
final class Chart {
  private static final int WIDTH = 900;
  private static final int ROW_HEIGHT = 36;
  private static final int MARGINS = 110;

  private Chart() {}

  static void write(List<Comparison> rows, Path png) throws IOException {
    DefaultCategoryDataset shares = new DefaultCategoryDataset();
    for (Comparison row : rows) {
      shares.addValue((double) row.weir() / row.spark(), "Weir", row.work());
      row.duck()
          .ifPresent(millis ->
              shares.addValue((double) millis / row.spark(), "DuckDB's built-ins", row.work()));
    }
    JFreeChart chart =
        ChartFactory.createBarChart(
            null,
            null,
            "Time as a share of Spark's; shorter is faster",
            shares,
            PlotOrientation.HORIZONTAL,
            true,
            false,
            false);
    CategoryPlot plot = chart.getCategoryPlot();
    plot.setBackgroundPaint(Color.WHITE);
    plot.setRangeGridlinePaint(Color.GRAY);
    plot.setOutlineVisible(false);
    plot.getRangeAxis().setUpperBound(Math.max(1, plot.getRangeAxis().getUpperBound()));
    plot.getDomainAxis().setMaximumCategoryLabelWidthRatio(0.5f);
    plot.getDomainAxis().setLowerMargin(0.01);
    plot.getDomainAxis().setUpperMargin(0.01);
    BarRenderer bars = (BarRenderer) plot.getRenderer();
    bars.setBarPainter(new StandardBarPainter());
    bars.setItemMargin(0);
    bars.setSeriesPaint(0, new Color(0x1f6f8b));
    bars.setSeriesPaint(1, Color.LIGHT_GRAY);
    bars.setDefaultItemLabelGenerator(
        new StandardCategoryItemLabelGenerator(
            "{2}", new DecimalFormat("0.00", DecimalFormatSymbols.getInstance(Locale.ROOT))));
    bars.setDefaultItemLabelsVisible(true);
    ChartUtils.saveChartAsPNG(png.toFile(), chart, WIDTH, MARGINS + ROW_HEIGHT * rows.size());
  }
}
