package dev.weir.engine.hive;

import dev.weir.engine.core.Workspace;
import dev.weir.engine.files.Locations;
import dev.weir.lang.syntax.Script;
import dev.weir.lang.syntax.Statement;
import java.io.File;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.fs.Path;

/** Decides whether the catalog of tables is a Hive metastore, and which. */
public final class Metastore {
  public static final String SETTING = "streaming.enableHiveSupport";

  private static final String SPARKS_SETTING = "spark.sql.catalogImplementation";
  private static final String WAREHOUSE = "spark-warehouse";
  private static final String DATABASE = "_metastore";

  private Metastore() {}

  /**
   * Returns the settings to start Spark with. Unless they say otherwise, there is a metastore if
   * the first script saves a table into it, or if an earlier one has left one in the warehouse.
   */
  public static Map<String, String> settings(
      Map<String, String> given, Locations locations, boolean isNeeded) {
    File warehouse = new File(locations.home() + WAREHOUSE).getAbsoluteFile();
    File database = new File(warehouse, DATABASE);
    boolean isLocal = !locations.home().contains(":/");
    boolean wanted =
        given.containsKey(SETTING)
            ? Boolean.parseBoolean(given.get(SETTING))
            : given
                .getOrDefault(
                    SPARKS_SETTING, isLocal && (isNeeded || database.exists()) ? "hive" : "")
                .equals("hive");
    if (!wanted) {
      return given;
    }
    Map<String, String> settings = new HashMap<>(given);
    settings.put(SPARKS_SETTING, "hive");
    boolean namesItsOwn =
        Metastore.class.getResource("/hive-site.xml") != null
            || given.keySet().stream()
                .anyMatch(
                    key -> key.endsWith("hive.metastore.uris") || key.endsWith("ConnectionURL"));
    if (!namesItsOwn && isLocal) {
      settings.putIfAbsent("spark.sql.warehouse.dir", new Path(warehouse.toURI()).toString());
      settings.put(
          "spark.hadoop.javax.jdo.option.ConnectionURL",
          "jdbc:derby:;databaseName=" + database + ";create=true");
    }
    return settings;
  }

  public static boolean isNeededBy(Script script) {
    return script
        .allStatements()
        .anyMatch(statement ->
            statement instanceof Statement.Save save
                && save.sink().kind().text().equalsIgnoreCase("hive"));
  }

  static boolean isOn(Workspace workspace) {
    return workspace.spark().conf().get(SPARKS_SETTING).equals("hive");
  }
}
