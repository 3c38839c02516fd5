package dev.weir.engine.catalyst.guard;

import dev.weir.engine.access.Access;
import dev.weir.engine.files.Locations;
import java.util.List;
import java.util.Optional;

/** What the names of tables mean at one point of a script. */
public interface TableScope {
  boolean isTemporary(String name);

  /** Tells whether the catalog may have this table. */
  boolean exists(String database, String name);

  String database();

  /** Returns the folder of the lake that all users share, from the root. */
  Optional<String> sharedLake();

  /** Returns what a change to a temporary table would change, as far as that is known. */
  List<Access> beneath(String temporary);

  /** Returns the access that reads a table, or empty if it is the session's own or is missing. */
  default Optional<Access> toRead(List<String> name) {
    return name.size() == 1 && (isTemporary(name.get(0)) || !exists(database(), name.get(0)))
        ? Optional.empty()
        : Optional.of(access(name, false));
  }

  /** Returns the access to a table of the catalog, or to one such as {@code parquet.`path`}. */
  default Access access(List<String> name, boolean writes) {
    if (name.size() == 2 && SqlPaths.namesFiles(name.get(0))) {
      return ofFolder(name.get(1), writes);
    }
    List<String> inCatalog =
        name.size() == 3 && name.get(0).equalsIgnoreCase("spark_catalog")
            ? name.subList(1, 3)
            : name;
    String qualified = (name.size() == 1 ? database() + "." : "") + String.join(".", inCatalog);
    // Spark would take anything else for a path in the format that the first part names.
    if (!inCatalog.stream().allMatch(part -> part.matches("\\w+"))) {
      return new Access(Access.Kind.RUN_CODE, "a table named " + qualified);
    }
    return new Access(
        writes ? Access.Kind.WRITE_TABLE : Access.Kind.READ_TABLE, "hive:" + qualified);
  }

  /** A table of the lake is known by its name, however it was reached. */
  default Access ofFolder(String folder, boolean writes) {
    String path = Locations.withoutFileScheme(folder);
    return sharedLake()
        .filter(lake -> path.startsWith(lake + "/"))
        .map(lake -> path.substring(lake.length() + 1))
        .filter(rest -> rest.matches("[\\p{L}\\p{N}_-]+/[\\p{L}\\p{N}_-]+"))
        .map(rest ->
            new Access(
                writes ? Access.Kind.WRITE_TABLE : Access.Kind.READ_TABLE,
                "delta:" + rest.replace('/', '.')))
        .orElseGet(() -> new Access(writes ? Access.Kind.WRITE_PATH : Access.Kind.READ_PATH, path));
  }
}
