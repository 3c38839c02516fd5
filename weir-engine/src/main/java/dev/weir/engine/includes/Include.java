package dev.weir.engine.includes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engine.access.Access;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.run.Backend;
import dev.weir.lang.text.Position;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;

/** The place that an {@code include} takes its text from. */
public interface Include {
  int MOST_BYTES = 16 << 20;

  /** Returns the place for messages. */
  String name();

  /** Returns text that is the same for every way to spell this place. */
  String identity();

  Access access();

  /** Opens the text. Only a place that needs Hadoop asks for its settings. */
  InputStream open(Supplier<Configuration> hadoop) throws IOException;

  default Backend.Included read(Supplier<Configuration> hadoop, Position place) {
    try (InputStream in = open(hadoop)) {
      byte[] bytes = in.readNBytes(MOST_BYTES + 1);
      if (bytes.length > MOST_BYTES) {
        throw new IOException("it is larger than the limit of " + (MOST_BYTES >> 20) + " MB");
      }
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return new Backend.Included(identity(), name(), text);
    } catch (IOException failure) {
      String reason =
          failure instanceof CharacterCodingException
              ? "it is not UTF-8 text"
              : String.valueOf(failure.getMessage());
      throw new ScriptException(place, "cannot include " + name() + ": " + reason);
    }
  }

  /** Tells whether the client that sent the script named the place, which was authorized then. */
  default boolean isClients() {
    return false;
  }
}
