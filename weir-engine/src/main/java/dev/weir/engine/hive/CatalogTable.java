package dev.weir.engine.hive;

import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Lake;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.files.Claims;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;

/** The table of the catalog that a path names. */
record CatalogTable(Rendered written, String database, String table) {
  static final Option<Boolean> IN_CATALOG =
      Option.choice(
          "storage",
          "With hive, the table is the catalog's even where the lake stands in for it.",
          Map.of("hive", true));

  private static final String LAKE_STANDS_IN = "spark.mlsql.datalake.overwrite.hive";
  private static final Pattern NAME = Pattern.compile("(?:(\\w+)\\.)?(\\w+)");

  static boolean isInLake(Invocation invocation) {
    return invocation.options().find(IN_CATALOG).isEmpty()
        && invocation.caller().setting(Lake.SETTING).isPresent()
        && invocation.caller().setting(LAKE_STANDS_IN).map(Boolean::parseBoolean).orElse(false);
  }

  static CatalogTable of(Invocation invocation) {
    Rendered path = invocation.path();
    Matcher name = NAME.matcher(path.text().strip());
    if (!name.matches()) {
      throw new ScriptException(
          path.position(),
          "a table of the catalog is named database.table, in letters, digits and underscores");
    }
    return new CatalogTable(
        path,
        Optional.ofNullable(name.group(1)).orElseGet(invocation.caller()::database),
        name.group(2));
  }

  String accessName() {
    return "hive:" + database + "." + table;
  }

  /** With its database, it is never taken for a script's table of the same name. */
  String identifier() {
    return Tables.quoted(database) + "." + Tables.quoted(table);
  }

  /** Returns the table that holds the new rows of an overwrite until they are complete. */
  CatalogTable draft() {
    return new CatalogTable(written, database, table + "_weir_new");
  }

  /** Two overwrites at once would fill the same draft. */
  Claims claims(Workspace workspace) throws IOException {
    Path folder;
    try {
      folder =
          new Path(workspace.spark().catalog().getDatabase(Tables.quoted(database)).locationUri());
    } catch (AnalysisException dropped) {
      throw new IOException(dropped);
    }
    String name = table.toLowerCase(Locale.ROOT);
    return new Claims(
        folder.getFileSystem(workspace.sql().hadoop()),
        new Path(folder, name),
        List.of(new Path(folder, ".weir-claims-" + name)));
  }

  private CatalogTable replaced() {
    return new CatalogTable(written, database, table + "_weir_old");
  }

  boolean exists(SparkSession spark) {
    if (!isListed(spark) && replaced().isListed(spark)) {
      // An overwrite was cut off between its two renames.
      replaced().renameTo(spark, this);
    }
    return isListed(spark);
  }

  private boolean isListed(SparkSession spark) {
    return spark.catalog().tableExists(identifier());
  }

  void takeOverDraft(SparkSession spark) {
    replaced().drop(spark);
    renameTo(spark, replaced());
    draft().renameTo(spark, this);
    replaced().drop(spark);
  }

  private void renameTo(SparkSession spark, CatalogTable other) {
    spark.sql("alter table %s rename to %s".formatted(identifier(), other.identifier()));
  }

  void drop(SparkSession spark) {
    spark.sql("drop table if exists " + identifier());
  }
}
