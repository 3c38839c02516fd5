package dev.weir.bench.databases;

import dev.weir.bench.WeirContender;
import java.util.stream.Collectors;

/** Weir with its defaults. Each write is one transaction. */
record WeirDatabases(WeirContender weir) implements Contender {
  public static void main(String[] arguments) throws Exception {
    try (WeirContender weir = new WeirContender()) {
      for (Work work : Work.matching(arguments[0])) {
        work.measure(new WeirDatabases(weir)).print();
      }
    }
  }

  @Override
  public void append(String rows, String url, String table) {
    weir.run(
        "%s as rows; save append rows as jdbc.`%s` where url='%s';".formatted(rows, table, url));
  }

  @Override
  public void upsert(String rows, String url, String table) {
    weir.run(
        "%s as rows; save append rows as jdbc.`%s` where url='%s' and idCols='id';"
            .formatted(rows, table, url));
  }

  @Override
  public String read(String query, String url, String table, long rows) {
    String options =
        Work.partitioning(rows).entrySet().stream()
            .map(option -> " and %s='%s'".formatted(option.getKey(), option.getValue()))
            .collect(Collectors.joining());

    return weir.run(
            "load jdbc.`%s` where url='%s'%s as orders; %s;".formatted(table, url, options, query))
        .lines()
        .toList()
        .get(1);
  }
}
