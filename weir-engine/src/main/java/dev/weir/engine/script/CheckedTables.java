package dev.weir.engine.script;

import com.google.common.base.Splitter;
import dev.weir.engine.access.Access;
import dev.weir.engine.access.Guard;
import dev.weir.engine.catalyst.guard.CheckedSql;
import dev.weir.engine.catalyst.guard.TableScope;
import dev.weir.engine.catalyst.sql.SqlSyntax;
import dev.weir.engine.core.Lake;
import dev.weir.engine.core.Step;
import dev.weir.lang.syntax.Statement;
import dev.weir.lang.template.Renderer;
import dev.weir.lang.text.Rendered;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What the names of tables will mean at the point that a check has reached. */
final class CheckedTables implements TableScope {
  private static final String STAND_IN = "weir_unknown";

  private final ScriptContext script;
  private final Map<String, String> settings;
  private final Set<String> own = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final Set<String> possible = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, List<Access>> loadedFrom = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private Optional<String> database = Optional.empty();
  private boolean othersMayExist;

  /** The settings are those that the check keeps up to date. */
  CheckedTables(ScriptContext script, Map<String, String> settings) {
    this.script = script;
    this.settings = settings;
  }

  /** Returns the tables that the script has defined so far. */
  Set<String> own() {
    return own;
  }

  /** Notes what a statement will define. */
  void add(Statement statement, Step step, Renderer renderer) {
    if (step.table().isPresent()) {
      define(
          step.table().get().text(),
          statement instanceof Statement.Load ? step.access() : List.of());
    } else {
      addWords(statement, renderer);
    }
  }

  /** The same for a statement that depends on an unknown value. */
  void addUnknown(Statement statement, Renderer renderer) {
    Optional<Rendered> table = StatementParts.tableOf(statement).map(renderer::text);
    table.filter(Rendered::isKnown).ifPresent(name -> define(name.text(), List.of()));
    if (!table.map(Rendered::isKnown).orElse(!(statement instanceof Statement.Command))) {
      expectOthers();
    }
    addWords(statement, renderer);
  }

  /** A command, a watermark or a sink may define a table by any of its words. */
  private void addWords(Statement statement, Renderer renderer) {
    if (!(statement instanceof Statement.Sql || statement instanceof Statement.Connect)) {
      possible.addAll(renderer.rendered());
    }
  }

  private void define(String table, List<Access> needs) {
    own.add(table);
    loadedFrom.put(table, needs.stream().filter(need -> need.kind().reads()).toList());
  }

  /** Notes that the check has passed over something that may define a table. */
  void expectOthers() {
    othersMayExist = true;
  }

  /** Authorizes a table that a statement names as its input. */
  void useInput(Rendered table) {
    if (table.isKnown() && script.permissions().examinesSql()) {
      Guard guard = script.session().guard();
      toRead(
              isTemporary(table.text())
                  ? List.of(table.text())
                  : Splitter.on('.').splitToList(table.text()))
          .filter(read -> guard.onlyColumns(read).isEmpty())
          .ifPresent(read -> script.permissions().require(List.of(read), table.position()));
    }
  }

  /** Authorizes all that can be told of some SQL, even if a part of its text is unknown. */
  void use(Rendered sql) {
    Lake lake = new Lake(Optional.ofNullable(settings.get(Lake.SETTING)), script.locations());
    Optional<CheckedSql> parsed =
        SqlSyntax.examine(
            sql.withStandIns(STAND_IN),
            settings,
            (format, path) -> lake.pathInSql(format, path, sql.position()));
    if (parsed.isEmpty()) {
      script.permissions().noteUnknown("run SQL", sql.withStandIns("?"), sql.position());
      return;
    }
    List<Access> known = new ArrayList<>();
    for (Access need : parsed.get().needs(this, script.session().guard())) {
      if (need.name().contains(STAND_IN) || (!sql.isKnown() && need.name().equals("*"))) {
        script
            .permissions()
            .noteUnknown(need.kind().words(), need.name().replace(STAND_IN, "?"), sql.position());
      } else {
        known.add(need);
      }
    }
    parsed.get().temporaryView().ifPresent(view -> define(view, List.of()));
    database = parsed.get().database().or(() -> database);
    script.permissions().require(known, sql.position());
  }

  private Optional<TableScope> live() {
    return script.session().started().get().map(workspace -> workspace.sql().tables());
  }

  @Override
  public boolean isTemporary(String name) {
    return own.contains(name)
        || name.equalsIgnoreCase("command")
        || live().filter(session -> session.isTemporary(name)).isPresent();
  }

  @Override
  public boolean exists(String inDatabase, String name) {
    return name.contains(STAND_IN)
        || live()
            .map(session -> session.exists(inDatabase, name))
            .orElse(!othersMayExist && !possible.contains(name));
  }

  @Override
  public String database() {
    return database.or(() -> live().map(TableScope::database)).orElse("default");
  }

  @Override
  public Optional<String> sharedLake() {
    return script.locations().sharedLake();
  }

  @Override
  public List<Access> beneath(String temporary) {
    if (!own.contains(temporary)) {
      return live().map(session -> session.beneath(temporary)).orElse(List.of());
    }
    List<Access> reads = loadedFrom.getOrDefault(temporary, List.of());
    return reads.isEmpty()
        ? List.of(new Access(Access.Kind.WRITE_TABLE, STAND_IN + " beneath " + temporary))
        : reads.stream()
            .map(read ->
                new Access(
                    read.kind() == Access.Kind.READ_PATH
                        ? Access.Kind.WRITE_PATH
                        : Access.Kind.WRITE_TABLE,
                    read.name()))
            .toList();
  }
}
