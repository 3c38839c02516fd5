package dev.weir.engine.runtime.python;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import dev.weir.engine.runtime.UserCode;
import dev.weir.engine.runtime.UserCodeException;
import java.util.List;

/** Python code failed, or its worker did. */
public final class PythonException extends RuntimeException {
  private final int line;
  private final List<String> notes;

  private PythonException(String message, int line, List<String> notes) {
    super(message);
    this.line = line;
    this.notes = notes;
  }

  PythonException(String message, String... notes) {
    this(message, 0, List.of(notes));
  }

  static PythonException reportedIn(JsonNode reply) {
    return new PythonException(
        reply.path("error").asText(),
        reply.path("line").asInt(),
        Streams.stream(reply.path("notes")).map(JsonNode::asText).toList());
  }

  /** Returns the line within the source, or 0 if the failure did not come from there. */
  public int line() {
    return line;
  }

  public List<String> notes() {
    return notes;
  }

  UserCodeException in(UserCode code) {
    return new UserCodeException(code, line, String.valueOf(getMessage()), notes);
  }
}
