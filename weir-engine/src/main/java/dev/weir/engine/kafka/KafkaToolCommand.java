package dev.weir.engine.kafka;

import static org.apache.spark.sql.functions.col;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engine.access.Access;
import dev.weir.engine.catalyst.stream.Checkpoint;
import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.Command;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.runtime.json.JsonColumn;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.template.Text;
import dev.weir.lang.text.Rendered;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/** {@code !kafkaTool}. */
public final class KafkaToolCommand implements Command {
  private static final Pattern SAMPLING =
      Pattern.compile("(sampledata|schemainfer|registerschema) (\\d{1,7}) records from");

  @Override
  public String name() {
    return "kafkaTool";
  }

  @Override
  public String usage() {
    return "sampleData|schemaInfer|registerSchema N records from SERVERS TOPIC | streamOffset CHECKPOINT";
  }

  @Override
  public String description() {
    return "A topic's latest records, or their JSON schema, which later loads can use; or a checkpoint's offsets.";
  }

  @Override
  public Optional<Step> prepare(List<Rendered> arguments, Catalog catalog, Caller caller) {
    if (arguments.size() == 2 && arguments.get(0).text().equalsIgnoreCase("streamOffset")) {
      return Optional.of(offsets(arguments.get(1), caller));
    }
    Matcher form =
        SAMPLING.matcher(
            arguments.stream()
                .limit(4)
                .map(Rendered::text)
                .collect(Collectors.joining(" "))
                .toLowerCase(Locale.ROOT));
    if (arguments.size() != 6 || !form.matches()) {
      return Optional.empty();
    }
    Brokers brokers = new Brokers(arguments.get(4));
    Rendered topic = arguments.get(5);
    Step.Action action =
        workspace -> {
          Dataset<Row> sample = latest(workspace, brokers, topic, Integer.parseInt(form.group(2)));
          if (form.group(1).equals("sampledata")) {
            return Optional.of(sample);
          }
          String schema = schemaOf(workspace, sample, topic).toDDL();
          if (form.group(1).equals("registerschema")) {
            caller.turn().define(ValueOptions.variableFor(topic.text()), Text.ofData(schema));
          }
          return Optional.of(workspace.textTable(List.of("value"), List.of(List.of(schema))));
        };
    return Optional.of(brokers.authorizing(Step.of(action), Access.Kind.READ_TOPIC, topic.text()));
  }

  private static Dataset<Row> latest(
      Workspace workspace, Brokers brokers, Rendered topic, int count) {
    ObjectNode offsets = JsonNodeFactory.instance.objectNode();
    ObjectNode partitions = offsets.putObject(topic.text());
    brokers
        .offsetsOfLast(count, topic)
        .forEach((partition, offset) -> partitions.put(partition.toString(), offset));
    return workspace
        .spark()
        .read()
        .format("kafka")
        .options(brokers.optionsForReading())
        .option("subscribe", topic.text())
        .option("startingOffsets", offsets.toString())
        .load()
        .orderBy(col("timestamp").desc(), col("offset").desc())
        .limit(count)
        .orderBy("timestamp", "offset")
        .select(col("key").cast("string"), col("value").cast("string"));
  }

  private static StructType schemaOf(Workspace workspace, Dataset<Row> sample, Rendered topic) {
    StructType schema =
        JsonColumn.inferSchema(
            sample.select("value").na().drop().as(Encoders.STRING()),
            workspace.sql().timeZone().getId());
    if (schema.isEmpty()) {
      throw new ScriptException(
          topic.position(),
          "the topic '%s' has no records to learn a schema from".formatted(topic));
    }
    return schema;
  }

  /** Spark's log has a file for each batch: two lines about it, then one for each source. */
  private static Step offsets(Rendered checkpoint, Caller caller) {
    String folder = caller.locations().resolve(checkpoint);
    return Step.of(
            workspace -> {
              Path log = new Path(Checkpoint.filesIn(new Path(folder)), "offsets");
              FileSystem files = log.getFileSystem(workspace.sql().hadoop());
              Path last =
                  Stream.of(files.exists(log) ? files.listStatus(log) : new FileStatus[0])
                      .map(FileStatus::getPath)
                      .filter(file -> StringUtils.isNumeric(file.getName()))
                      .max(Comparator.comparingLong(file -> Long.parseLong(file.getName())))
                      .orElseThrow(() ->
                          new ScriptException(
                              checkpoint.position(),
                              "no stream has logged a batch in this checkpoint"));
              try (InputStream in = files.open(last)) {
                List<String> lines = IOUtils.readLines(in, StandardCharsets.UTF_8);
                // The last source is the one that Weir adds to end a stream.
                return Optional.of(
                    workspace.textTable(
                        List.of("offsets"),
                        lines.subList(2, lines.size() - 1).stream().map(List::of).toList()));
              }
            })
        .needing(Access.Kind.READ_PATH, folder);
  }
}
